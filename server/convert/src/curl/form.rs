//! The arguments of `-F`.

use voiden_ls_model::plan::Pair;

/// The types that curl knows by a file's extension.
const KNOWN_TYPES: [(&str, &str); 10] = [
    ("gif", "image/gif"),
    ("jpg", "image/jpeg"),
    ("jpeg", "image/jpeg"),
    ("png", "image/png"),
    ("svg", "image/svg+xml"),
    ("txt", "text/plain"),
    ("htm", "text/html"),
    ("html", "text/html"),
    ("pdf", "application/pdf"),
    ("xml", "application/xml"),
];
const ANY_TYPE: &str = "application/octet-stream";

/// One part of a multipart form.
#[derive(Clone)]
pub(super) struct Part {
    /// Its name, and its text or file.
    pub(super) row: Pair,
    content_type: Option<String>,
    file_name: Option<String>,
}

impl Part {
    /// Reads the value of a `-F`. `is_literal` is for `--form-string`, whose value has no syntax.
    pub(super) fn read(argument: &str, is_literal: bool) -> Result<Self, String> {
        let (name, value) = argument.split_once('=').ok_or("a form field is not `name=value`")?;
        let refuse = |reason: &str| format!("the form field `{name}` {reason}");
        let mut part = Self { row: Pair::new(name, value), content_type: None, file_name: None };
        if !is_literal {
            part.read_syntax(name, value).map_err(|reason| refuse(&reason))?;
        }
        let text = &part.row.value.value;
        if text.trim() != text {
            return Err(refuse("has blanks around its text, which a row drops; leave them out"));
        }
        // A part without a type has its line breaks sent as CRLF. This type is what it has by default.
        if text.replace("\r\n", "").contains(['\r', '\n']) {
            part.content_type.get_or_insert_with(|| "text/plain".to_owned());
        }
        Ok(part)
    }

    fn read_syntax(&mut self, name: &str, value: &str) -> Result<(), String> {
        if value.starts_with('<') {
            return Err("takes its text from a file; write that text itself, or upload the file with `@`".to_owned());
        }
        let path = value.strip_prefix('@');
        let (content, mut rest) = word(path.unwrap_or(value));
        if path.is_some_and(|it| !it.starts_with('"')) && content.contains(',') {
            return Err("names several files; give each its own `-F`".to_owned());
        }
        let mut is_in_type = false;
        while let Some(next) = rest.strip_prefix(';') {
            let (parameter, after) = next.split_at(next.find(';').unwrap_or(next.len()));
            let (key, written) = parameter.split_once('=').unwrap_or((parameter, ""));
            rest = after;
            match (key.trim().to_ascii_lowercase().as_str(), &mut self.content_type) {
                ("filename", _) if path.is_some() => {
                    let (file_name, after) = word(next.get(key.len() + 1..).unwrap_or_default());
                    (self.file_name, rest, is_in_type) = (Some(file_name), after, false);
                }
                (key @ ("filename" | "headers" | "encoder"), _) => {
                    return Err(format!("has `;{key}=`, which a section has no place for; leave that out"));
                }
                (_, Some(content_type)) if is_in_type => *content_type += &format!(";{}", parameter.trim_end()),
                ("type", _) => (self.content_type, is_in_type) = (Some(written.trim().to_owned()), true),
                ("", _) => {}
                _ => return Err("has a `;` at which curl would cut it; use `--form-string`".to_owned()),
            }
        }
        self.row = match path {
            Some(_) => Pair::of_file(name, super::command::file(&content)?),
            None => Pair::new(name, content),
        };
        Ok(())
    }

    /// The type that curl sends, and the one that a section sends unasked.
    fn types(&self) -> (Option<&str>, Option<&str>) {
        let Some(file) = self.row.files.first() else { return (self.content_type.as_deref(), None) };
        let path = &file.value;
        let known = |name: &String| {
            let (_, extension) = name.rsplit_once('.')?;
            KNOWN_TYPES.iter().find(|(it, _)| it.eq_ignore_ascii_case(extension)).map(|(_, it)| *it)
        };
        let guessed = self.file_name.iter().chain([path]).find_map(known).unwrap_or(ANY_TYPE);
        let usual = mime_guess::from_path(self.file_name.as_ref().unwrap_or(path)).first_raw().unwrap_or(ANY_TYPE);
        (Some(self.content_type.as_deref().unwrap_or(guessed)), Some(usual))
    }
}

/// The options that make a section send these parts as curl does. Each holds for all the parts of one name.
/// `is_form` is false for a type such as `multipart/mixed`.
pub(super) fn options(parts: &[Part], is_form: bool) -> Result<Vec<Pair>, String> {
    let mut options = Vec::new();
    let mut add = |option: &str, part: &Part, value: Option<&str>| {
        let Some(value) = value else { return };
        let row = Pair::new(format!("{option}.{}", part.row.key.value), value);
        if !options.contains(&row) {
            options.push(row);
        }
    };
    for part in parts {
        add("part_disposition", part, (!is_form).then_some("attachment"));
        let (wanted, usual) = part.types();
        let content_type = wanted.filter(|_| wanted != usual);
        let mut namesakes = parts.iter().filter(|other| other.row.key == part.row.key);
        let differs = |other: &Part| {
            other.file_name != part.file_name || (content_type.is_some() && other.types().0 != content_type)
        };
        if namesakes.any(differs) {
            // A type that was only guessed is not worth a refusal.
            if part.content_type.is_none() && part.file_name.is_none() {
                continue;
            }
            return Err(format!(
                "the form fields `{}` differ in type or file name; give them the same",
                part.row.key.value
            ));
        }
        add("part_type", part, content_type);
        add("part_filename", part, part.file_name.as_deref());
    }
    Ok(options)
}

/// The text up to the next `;` outside quotes, and the rest.
fn word(text: &str) -> (String, &str) {
    let text = text.trim_start();
    let (word, rest) = quoted(text).map_or((None, text), |(word, rest)| (Some(word), rest));
    let (plain, rest) = rest.split_at(rest.find(';').unwrap_or(rest.len()));
    (word.unwrap_or_else(|| plain.trim_end().to_owned()), rest)
}

fn quoted(text: &str) -> Option<(String, &str)> {
    let mut characters = text.strip_prefix('"')?.chars();
    let mut word = String::new();
    loop {
        match characters.next()? {
            '"' => return Some((word, characters.as_str())),
            '\\' if characters.as_str().starts_with(['"', '\\']) => word.extend(characters.next()),
            other => word.push(other),
        }
    }
}
