//! What may be written at a place in a query. It goes by tokens, so it works while the query is half typed.

use super::Schema;
use apollo_compiler::ast::{FieldDefinition, InputValueDefinition, OperationType};
use apollo_compiler::schema::ExtendedType;
use apollo_compiler::{Name, Node};
use voiden_ls_format::Span;

/// A field, an argument, a value or a type.
pub struct Entry {
    pub name: String,
    /// Its arguments and its type.
    pub signature: String,
    pub description: Option<String>,
    /// Where the schema's file defines it.
    pub span: Option<Span>,
}

/// What a pair of brackets holds.
enum Frame<'a> {
    /// The fields of this type.
    Selection(Option<&'a str>),
    /// Arguments, or the members of an input.
    Inputs(Vec<&'a InputValueDefinition>),
    /// Values of this type.
    List(Option<&'a str>),
    Variables,
}

impl Schema {
    /// What can follow `before`, which ends where a name would start.
    pub fn choices(&self, before: &str) -> Vec<Entry> {
        let Some(tokens) = tokens(before) else { return Vec::new() };
        // The type that the next `{` opens, and the field that the next `(` belongs to.
        let (mut frames, mut next_type, mut field) =
            (Vec::new(), self.root(OperationType::Query), None::<&FieldDefinition>);
        for (index, token) in tokens.iter().copied().enumerate() {
            let previous = index.checked_sub(1).map_or("", |it| tokens[it]);
            match (token, frames.last()) {
                ("}" | ")", _) | ("]", Some(Frame::List(_))) => {
                    next_type = match frames.pop() {
                        Some(Frame::Selection(_)) if frames.is_empty() => self.root(OperationType::Query),
                        Some(Frame::Inputs(_)) if token == ")" => field.map(|it| it.ty.inner_named_type().as_str()),
                        _ => next_type,
                    };
                    if let Some(Frame::List(item)) = frames.last() {
                        next_type = *item;
                    }
                }
                ("{", None | Some(Frame::Selection(_))) => frames.push(Frame::Selection(next_type)),
                ("{", _) => frames.push(Frame::Inputs(self.input_members(next_type))),
                ("(", None) => frames.push(Frame::Variables),
                ("(", _) => {
                    let is_of_directive = index >= 2 && tokens[index - 2] == "@";
                    let arguments = field.filter(|_| !is_of_directive).into_iter().flat_map(|it| &it.arguments);
                    frames.push(Frame::Inputs(arguments.map(|it| &**it).collect()));
                }
                ("[", Some(Frame::Inputs(_) | Frame::List(_))) => frames.push(Frame::List(next_type)),
                (_, None | Some(Frame::Selection(_))) if previous == "on" => {
                    next_type = self.named(token).map(|it| it.name().as_str());
                }
                ("mutation", None) => next_type = self.root(OperationType::Mutation),
                ("subscription", None) => next_type = self.root(OperationType::Subscription),
                ("...", Some(Frame::Selection(own))) => next_type = *own,
                _ if !is_name(token) || ["$", "@", "..."].contains(&previous) => {}
                (_, Some(Frame::Selection(own))) => {
                    field = own.and_then(|own| self.types.type_field(own, token).ok()).map(|it| &***it);
                    next_type = field.map(|it| it.ty.inner_named_type().as_str());
                }
                (_, Some(Frame::Inputs(inputs))) if previous != ":" => {
                    next_type = inputs.iter().find(|it| it.name == token).map(|it| it.ty.inner_named_type().as_str());
                }
                _ => {}
            }
        }
        match (tokens.last().copied().unwrap_or_default(), frames.last()) {
            ("$" | "@" | "...", _) => Vec::new(),
            ("on", None | Some(Frame::Selection(_))) => self.types_that(|it| it.is_output_type() && !it.is_leaf()),
            (":" | "[", Some(Frame::Variables)) => self.types_that(ExtendedType::is_input_type),
            (_, Some(Frame::Selection(Some(own)))) => self.fields(own),
            (":", Some(Frame::Inputs(_))) | (_, Some(Frame::List(_))) => self.values(next_type),
            (_, Some(Frame::Inputs(inputs))) => {
                inputs.iter().map(|it| self.entry(&it.name, format!(": {}", it.ty), it.description.as_ref())).collect()
            }
            _ => Vec::new(),
        }
    }

    fn root(&self, kind: OperationType) -> Option<&str> {
        self.types.root_operation(kind).map(Name::as_str)
    }

    fn input_members(&self, name: Option<&str>) -> Vec<&InputValueDefinition> {
        let input = name.and_then(|name| self.types.get_input_object(name));
        input.into_iter().flat_map(|it| it.fields.values()).map(|it| &***it).collect()
    }

    fn entry(&self, name: &Name, signature: String, description: Option<&Node<str>>) -> Entry {
        let is_own = |id| self.types.sources.get(&id).is_some_and(|file| file.path().as_os_str() == "schema");
        let place = name.location().filter(|it| self.has_places && is_own(it.file_id()));
        let span = place.map(|it| Span::new(it.offset(), it.end_offset()));
        Entry { name: name.to_string(), signature, description: description.map(|it| String::from(&**it)), span }
    }

    fn types_that(&self, fits: impl Fn(&ExtendedType) -> bool) -> Vec<Entry> {
        let types = self.types.types.values().filter(|it| fits(it) && !it.name().starts_with("__"));
        types.map(|it| self.entry(it.name(), String::new(), it.description())).collect()
    }

    fn fields(&self, own: &str) -> Vec<Entry> {
        let listed = match self.named(own) {
            Some(ExtendedType::Object(it)) => Vec::from_iter(it.fields.values()),
            Some(ExtendedType::Interface(it)) => Vec::from_iter(it.fields.values()),
            _ => Vec::new(),
        };
        let mut entries = Vec::new();
        for field in listed.into_iter().chain(self.types.type_field(own, "__typename").ok()) {
            let arguments: Vec<String> = field.arguments.iter().map(|it| format!("{}: {}", it.name, it.ty)).collect();
            let arguments = if arguments.is_empty() { String::new() } else { format!("({})", arguments.join(", ")) };
            entries.push(self.entry(&field.name, format!("{arguments}: {}", field.ty), field.description.as_ref()));
        }
        entries
    }

    fn values(&self, name: Option<&str>) -> Vec<Entry> {
        let values = name.and_then(|name| self.types.get_enum(name)).into_iter().flat_map(|it| it.values.values());
        values.map(|it| self.entry(&it.value, String::new(), it.description.as_ref())).collect()
    }
}

fn is_name(token: &str) -> bool {
    token.starts_with(|c: char| c.is_ascii_alphabetic() || c == '_')
}

/// Absent if the text ends inside a string or a comment.
fn tokens(text: &str) -> Option<Vec<&str>> {
    let (mut tokens, mut rest) = (Vec::new(), text);
    while let Some(first) = rest.chars().next() {
        let length = match first {
            '#' => rest.find('\n')?,
            '"' if rest.starts_with("\"\"\"") => rest[3..].find("\"\"\"")? + 6,
            '"' => Some(voiden_ls_model::json_text::string_length(rest))
                .filter(|it| *it > 1 && rest[..*it].ends_with('"'))?,
            '.' if rest.starts_with("...") => 3,
            _ if first.is_ascii_alphanumeric() || first == '_' => {
                rest.find(|c: char| !c.is_ascii_alphanumeric() && c != '_').unwrap_or(rest.len())
            }
            _ => first.len_utf8(),
        };
        if !first.is_whitespace() && !",#".contains(first) {
            tokens.push(&rest[..length]);
        }
        rest = &rest[length..];
    }
    Some(tokens)
}
