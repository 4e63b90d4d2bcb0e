//! The steps that may follow a path, each after a `|`.

use super::select::{check_deadline, timed_out};
use super::{Item, Path, Quantity, QueryError, Selection, Surroundings};
use crate::long_json::Syntax;
use crate::{Found, pattern};
use base64::Engine;
use base64::engine::general_purpose::URL_SAFE_NO_PAD;
use serde_json::Value;
use voiden_ls_format::Span;
use voiden_ls_xpath::Selected;

/// One step, with what an editor says about it.
#[derive(Debug)]
pub struct StepType {
    pub name: &'static str,
    /// What is written after it, if anything.
    pub argument: Option<&'static str>,
    pub help: &'static str,
    kind: StepKind,
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum StepKind {
    Count,
    Any,
    First,
    Last,
    Regex,
    XPath,
    Json,
    Base64,
    Jwt,
}

const fn step(name: &'static str, argument: Option<&'static str>, kind: StepKind, help: &'static str) -> StepType {
    StepType { name, argument, help, kind }
}

#[rustfmt::skip]
pub static STEPS: &[StepType] = &[
    step("count", None, StepKind::Count, "How many items were selected, or how many a list or an object has."),
    step("any", None, StepKind::Any, "The row passes if it holds for one of the items, and need not for all."),
    step("first", None, StepKind::First, "The first item."),
    step("last", None, StepKind::Last, "The last item."),
    step("regex", Some("PATTERN"), StepKind::Regex, "The first group of the first match of a JavaScript pattern, or the whole match if it has no group."),
    step("xpath", Some("QUERY"), StepKind::XPath, "What an XPath 1.0 query finds in XML or HTML."),
    step("json", Some("PATH"), StepKind::Json, "Reads a text as JSON, and follows a path in it."),
    step("base64", None, StepKind::Base64, "Decodes Base64, in either alphabet, to text."),
    step("jwt", Some("PATH"), StepKind::Jwt, "Follows a path in the claims of a JWT. The signature is not checked."),
];

#[derive(Debug)]
pub(super) struct Step<'a> {
    step_type: &'static StepType,
    argument: &'a str,
    argument_span: Span,
    /// The argument of `json` and `jwt`.
    path: Path<'a>,
}

/// Where the name of the step `piece` is.
pub(super) fn name_in(text: &str, piece: Span) -> Span {
    Span::new(piece.start, piece.start + text[piece.range()].split_whitespace().next().unwrap_or_default().len())
}

pub(super) fn step_type(text: &str, piece: Span) -> Result<&'static StepType, QueryError> {
    let span = name_in(text, piece);
    let name = &text[span.range()];
    STEPS.iter().find(|it| it.name.eq_ignore_ascii_case(name)).ok_or_else(|| {
        let mut error = QueryError::unknown(span, name, "step", STEPS.iter().map(|it| it.name));
        if name.is_empty() {
            "a step is missing after `|`".clone_into(&mut error.message);
        }
        error
    })
}

impl<'a> Step<'a> {
    pub(super) fn parse(text: &'a str, piece: Span) -> Result<Self, QueryError> {
        let (step_type, name_span) = (step_type(text, piece)?, name_in(text, piece));
        let argument = text[name_span.end..piece.end].trim_start();
        let (name, argument_span) = (step_type.name, Span::new(piece.end - argument.len(), piece.end));
        let path = match (step_type.kind, step_type.argument) {
            (StepKind::Json | StepKind::Jwt, _) => Path::parse(text, argument_span)?,
            (_, Some(wanted)) if argument.is_empty() => {
                return Err(QueryError::new(
                    name_span,
                    format!("`{name}` needs more"),
                    format!("write `{name} {wanted}`"),
                ));
            }
            (_, None) if !argument.is_empty() => {
                let help = "an operator and its value have cells of their own";
                return Err(QueryError::new(argument_span, format!("`{name}` takes nothing after it"), help));
            }
            _ => Path::default(),
        };
        Ok(Self { step_type, argument, argument_span, path })
    }

    pub(super) fn check(&self) -> Result<(), QueryError> {
        let (verdict, help) = match self.step_type.kind {
            StepKind::Regex => (pattern::first_group(self.argument, "").map(drop), "write it without slashes"),
            StepKind::XPath if is_one_literal(self.argument) => {
                (Err("in quotes, this is a text and no query".to_owned()), "write it without the quotes")
            }
            StepKind::XPath => {
                (voiden_ls_xpath::check(self.argument), "write XPath 1.0, such as `//item[@id='7']/name`")
            }
            _ => return Ok(()),
        };
        verdict.map_err(|message| QueryError::new(self.argument_span, message, help))
    }

    pub(super) fn is_any(&self) -> bool {
        self.step_type.kind == StepKind::Any
    }

    pub(super) fn is_jwt(&self) -> bool {
        self.step_type.kind == StepKind::Jwt
    }

    pub(super) fn drops_secret(&self) -> bool {
        matches!(self.step_type.kind, StepKind::Count | StepKind::Jwt)
    }

    pub(super) fn reads_text(&self) -> bool {
        matches!(self.step_type.kind, StepKind::Regex | StepKind::XPath | StepKind::Base64)
    }

    pub(super) fn apply<'j>(
        &self,
        mut selection: Selection<'j>,
        around: &mut Surroundings<'_, '_>,
    ) -> Result<Selection<'j>, String> {
        let kind = self.step_type.kind;
        if !matches!(kind, StepKind::Count | StepKind::Any | StepKind::First | StepKind::Last) {
            return self.map(selection, around);
        }
        if kind == StepKind::Count && selection.has_read_lists() {
            for item in &mut selection.items {
                item.value = item.value.take().map(|list| Value::from(list.items().count()).into());
            }
            selection.has_tail = false;
            return Ok(selection);
        }
        let mut selection = self.spread(selection)?;
        Ok(match kind {
            StepKind::Any => {
                selection.quantity = Quantity::Any;
                selection
            }
            StepKind::Count if selection.lacks_source => Selection::of_one(None),
            // There is no first of none, which has to fail as selecting none does.
            StepKind::First | StepKind::Last if selection.items.is_empty() => {
                selection.quantity = Quantity::Matches;
                selection.lacks_source = true;
                selection
            }
            StepKind::Count => {
                let count = selection.items.iter().filter(|item| item.value.is_some()).count();
                Selection::of_one(Some(Value::from(count).into()))
            }
            StepKind::First => Selection::of_one(selection.items.into_iter().next().and_then(|item| item.value)),
            _ => Selection::of_one(selection.items.pop().and_then(|item| item.value)),
        })
    }

    /// Makes items of one list or object, as a wildcard would.
    fn spread<'j>(&self, mut selection: Selection<'j>) -> Result<Selection<'j>, String> {
        if selection.quantity != Quantity::One {
            return Ok(selection);
        }
        let items = match selection.items.pop().and_then(|item| item.value).filter(|it| !it.outline().is_null()) {
            None => None,
            Some(value) if value.is_list() || value.is_object() => Some(value.into_children()),
            Some(_) => {
                return Err(format!(
                    "`{}` needs a list, and this is a single value; a text has a `.length`",
                    self.step_type.name
                ));
            }
        };
        let lacks_source = items.is_none();
        let items = items.into_iter().flatten().map(|value| Item { value: Some(value), offset: None }).collect();
        let mut spread = Selection::of_many(items, Quantity::All);
        spread.lacks_source = lacks_source;
        Ok(spread)
    }

    /// Applies the step to each value. What is missing or null stays missing.
    fn map<'j>(
        &self,
        mut selection: Selection<'j>,
        around: &mut Surroundings<'_, '_>,
    ) -> Result<Selection<'j>, String> {
        let was_one = selection.quantity == Quantity::One;
        for item in std::mem::take(&mut selection.items) {
            check_deadline(around.deadline)?;
            let Some(value) = item.value.filter(|it| !it.outline().is_null()) else {
                selection.items.push(Item { value: None, ..item });
                continue;
            };
            let made = self.convert(&value.text(), around)?;
            if was_one {
                return Ok(made);
            }
            // An item in which nothing is found has to fail the row, and not to drop out of it.
            if made.items.is_empty() {
                selection.items.push(Item { value: None, offset: item.offset });
            }
            selection.items.extend(made.items.into_iter().map(|inner| Item { offset: item.offset, ..inner }));
        }
        Ok(selection)
    }

    fn convert(&self, text: &str, around: &mut Surroundings<'_, '_>) -> Result<Selection<'static>, String> {
        let one_text = |text: Option<String>| Selection::of_one(text.map(|text| Value::from(text).into()));
        match self.step_type.kind {
            StepKind::Regex => {
                let found = pattern::first_group(self.argument, text)?;
                around.secrets.add_part(found.as_deref().unwrap_or_default());
                Ok(one_text(found))
            }
            StepKind::Base64 => {
                let decoded = decoded(text).ok_or("`base64` needs Base64 that decodes to UTF-8 text")?;
                around.secrets.add_decoded(text, &decoded);
                Ok(one_text(Some(decoded)))
            }
            StepKind::Jwt => {
                let token = text.split_whitespace().last().unwrap_or_default();
                let claims = match token.split('.').collect::<Vec<_>>()[..] {
                    [_, claims, _] => decoded(claims),
                    _ => None,
                };
                self.follow_path(&claims.ok_or("`jwt` needs a signed JWT, which has three parts")?, around)
            }
            StepKind::XPath => self.xpath(text, around),
            _ => self.follow_path(text, around),
        }
    }

    fn follow_path(&self, json: &str, around: &mut Surroundings<'_, '_>) -> Result<Selection<'static>, String> {
        let name = self.step_type.name;
        match Syntax::of(json) {
            Syntax::Json => {}
            Syntax::TooDeep => return Err(format!("`{name}` needs JSON that nests no deeper than 127 levels")),
            _ => return Err(format!("`{name}` needs JSON, and this text is none")),
        }
        around.secrets.learn_received(&[json], []);
        let (root, steps) = (Found::in_text(json), self.path.head_in_body());
        let head = root.clone().find(steps, around.matching);
        if head.is_none()
            && let Some(reason) = root.obstacle(steps)
        {
            return Err(reason);
        }
        let found = self.path.select(head, Some(json), around.matching, around.deadline)?;
        let items = found.items.into_iter().map(|item| Item { offset: None, ..item.into_owned() }).collect();
        let mut selection = Selection::of_many(items, found.quantity);
        selection.lacks_source = found.lacks_source;
        Ok(selection)
    }

    fn xpath(&self, document: &str, around: &mut Surroundings<'_, '_>) -> Result<Selection<'static>, String> {
        let selected = voiden_ls_xpath::select(document, around.is_html, self.argument, around.deadline);
        let value = match selected {
            Ok(Selected::Nodes(texts)) => {
                let last_name = self.argument.rsplit(['/', '@', ':']).next().unwrap_or_default();
                let mut items = Vec::new();
                for text in texts {
                    // A cell cannot hold the white space that indents a document.
                    let value = Value::from(text.trim());
                    around.secrets.add_read_at(last_name, &value);
                    items.push(Item { value: Some(value.into()), offset: None });
                }
                return Ok(Selection::of_many(items, Quantity::Matches));
            }
            Ok(Selected::Text(text)) => {
                around.secrets.add_part(&text);
                Some(text.into())
            }
            Ok(Selected::Number(number)) => number.to_string().parse().ok().map(Value::Number),
            Ok(Selected::Boolean(flag)) => Some(flag.into()),
            Err(voiden_ls_xpath::Error::TimedOut) => return Err(timed_out()),
            Err(voiden_ls_xpath::Error::Invalid(reason)) => return Err(reason),
        };
        Ok(Selection::of_one(value.map(Into::into)))
    }
}

fn is_one_literal(xpath: &str) -> bool {
    ['"', '\'']
        .iter()
        .any(|&quote| xpath.starts_with(quote) && xpath.ends_with(quote) && xpath.matches(quote).count() == 2)
}

/// Servers use both alphabets, with and without padding, and some break the lines.
fn decoded(base64: &str) -> Option<String> {
    let url_safe = base64.replace('+', "-").replace('/', "_").replace(char::is_whitespace, "");
    String::from_utf8(URL_SAFE_NO_PAD.decode(url_safe.trim_end_matches('=')).ok()?).ok()
}
