//! What stands between braces in one file: its own variables, earlier responses, and dynamic variables.

use super::blocks::Block;
use crate::import::collection::Variable;
use crate::import::responses::{Wanted, body_query};
use crate::import::source::{Disk, SourceFile};
use crate::import::templates::{faker, reference, translated};
use std::collections::HashMap;
use voiden_ls_model::dynamic;
use voiden_ls_project::dotenv;

/// A variable that the file defines.
struct FileVariable {
    /// What it is called in the project.
    name: String,
    written: String,
    /// What it holds that could not be carried over.
    gaps: Vec<String>,
}

pub(super) struct References<'a> {
    file: &'a SourceFile,
    disk: &'a dyn Disk,
    blocks: &'a [Block<'a>],
    wanted: &'a mut Wanted,
    variables: HashMap<String, FileVariable>,
    /// The values that `$dotenv` has asked for.
    pub(super) from_dotenv: Vec<Variable>,
}

impl<'a> References<'a> {
    pub(super) fn new(
        file: &'a SourceFile,
        disk: &'a dyn Disk,
        blocks: &'a [Block<'a>],
        wanted: &'a mut Wanted,
    ) -> Self {
        Self { file, disk, blocks, wanted, variables: HashMap::new(), from_dotenv: Vec::new() }
    }

    /// What tells a named request from its namesakes in other files.
    pub(super) fn id_of(&self, name: &str) -> String {
        format!("{}#{name}", self.file.place())
    }

    pub(super) fn has_variable(&self, name: &str) -> bool {
        self.variables.contains_key(name)
    }

    pub(super) fn written_value(&self, name: &str) -> Option<&str> {
        self.variables.get(name).map(|variable| variable.written.as_str())
    }

    pub(super) fn add_variable(&mut self, name: &str, own_name: String, written: &str, gaps: Vec<String>) {
        self.variables.insert(name.to_owned(), FileVariable { name: own_name, written: written.to_owned(), gaps });
    }

    /// Whether some request has the variable alone on a line of its headers.
    pub(super) fn is_used_as_line(&self, name: &str) -> bool {
        self.blocks.iter().flat_map(|block| block.head.iter().skip(1)).any(|line| *line == reference(name))
    }

    /// A line of a request's head, or the header that its only variable stands for.
    pub(super) fn header_in<'l>(&'l self, line: &'l str) -> &'l str {
        let name =
            line.strip_prefix("{{").and_then(|it| it.strip_suffix("}}")).filter(|name| self.is_used_as_line(name));
        name.and_then(|name| self.written_value(name)).unwrap_or(line)
    }

    /// The text with our references, and what could not be carried over.
    pub(super) fn translated_with_gaps(&mut self, text: &str) -> (String, Vec<String>) {
        let mut gaps = Vec::new();
        let new_text = translated(text, |name| match self.variables.get(name) {
            Some(variable) => {
                gaps.extend(variable.gaps.iter().cloned());
                Some(reference(&variable.name))
            }
            None => self.other(name).unwrap_or_else(|gap| {
                gaps.push(gap);
                None
            }),
        });
        (new_text, gaps)
    }

    fn other(&mut self, name: &str) -> Result<Option<String>, String> {
        if let Some(variable) = name.strip_prefix("$dotenv ").map(str::trim).filter(|it| !it.starts_with('%')) {
            let text = self.disk.text(&self.file.path.with_file_name(".env")).unwrap_or_default();
            let entries = dotenv::lines(&text).into_iter().filter_map(|(_, entry)| entry.ok());
            let values =
                entries.filter(|entry| entry.name == variable).map(|entry| Variable::new(variable, entry.value));
            // People keep that file out of Git.
            self.from_dotenv.extend(values.map(|variable| Variable { is_secret: true, ..variable }));
            return Ok(Some(reference(variable)));
        }
        if name.starts_with('$') {
            return Ok(dynamic_reference(name));
        }
        if name.starts_with('%') {
            return Err(format!("`{name}`, which encodes a variable"));
        }
        let &[request, side @ ("request" | "response"), part, ref path @ ..] =
            &name.splitn(4, '.').collect::<Vec<_>>()[..]
        else {
            return Ok(None);
        };
        if !self.blocks.iter().any(|block| block.name() == Some(request)) {
            return Err(format!("`{name}`, since no request of the file has the name `{request}`"));
        }
        let (side, path) = (if side == "request" { "$req" } else { "$res" }, path.first().copied().unwrap_or_default());
        let query =
            if part == "body" { body_query(side, path) } else { format!("{side}.{part}.{}", path.to_lowercase()) };
        self.wanted.reference(&self.id_of(request), request, &query).map(Some)
    }
}

/// Our reference for a dynamic variable. One that has none stays as it is, and is reported with its request.
pub(super) fn dynamic_reference(name: &str) -> Option<String> {
    let words: Vec<&str> = name.split([' ', '(', ',', ')']).filter(|word| !word.is_empty()).collect();
    // The upper bound is left out in those clients.
    let between = |least: &str, bound: &str| {
        let (least, bound) = (least.parse::<i64>().ok()?, bound.parse::<i64>().ok()?);
        (least < bound).then(|| faker(&format!("number.int({{min: {least}, max: {}}})", bound - 1)))
    };
    match words[..] {
        ["$processEnv" | "$shared", variable] if !variable.starts_with('%') => Some(reference(variable)),
        [whole] if whole.starts_with("$env.") => Some(reference(&whole["$env.".len()..])),
        ["$randomInt" | "$random.integer", least, bound] => between(least, bound),
        ["$random.integer"] => between("0", "1000"),
        ["$datetime", "iso8601"] => Some(reference("$isoTimestamp")),
        ["$random.alphabetic", length] if length.parse::<u8>().is_ok() => {
            Some(faker(&format!("string.alpha({length})")))
        }
        ["$random.alphanumeric", length] if length.parse::<u8>().is_ok() => {
            Some(faker(&format!("string.alphanumeric({length})")))
        }
        ["$random.hexadecimal", length] if length.parse::<u8>().is_ok() => {
            Some(faker(&format!("string.hexadecimal({{length: {length}, prefix: ''}})")))
        }
        ["$random.uuid"] => Some(faker("string.uuid()")),
        // JetBrains has names such as `$random.email` and `$random.name.firstName`, which Postman has too.
        [whole] if whole.starts_with("$random.") => {
            let last = whole.rsplit('.').next()?;
            dynamic::faker_call(&format!("$random{}{}", last.get(..1)?.to_uppercase(), &last[1..])).map(faker)
        }
        _ => None,
    }
}
