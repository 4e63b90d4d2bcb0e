//! JSON Schema as OpenAPI uses it.
//!
//! A validator from a library would need all of a description as its own tree, and knows neither values that are not
//! known yet, nor `readOnly`, `nullable` and discriminators. Where a description is loose, this one lets a value pass.

mod keywords;
mod shape;
mod validator;

pub use shape::{Member, Shape};
pub use validator::{Direction, violations};

use voiden_ls_format::Span;

/// One step from a value to a part of it.
#[derive(Clone, Debug, PartialEq)]
pub enum Step {
    Key(String),
    Index(usize),
}

/// One way in which a value breaks its schema.
#[derive(Clone, Debug, PartialEq)]
pub struct Violation {
    pub path: Vec<Step>,
    /// Where the value is in its text.
    pub span: Span,
    /// Both continue the words "expected" and "got".
    pub expected: String,
    pub actual: String,
    pub remedy: Remedy,
}

/// What would mend a violation, where that is plain.
#[derive(Clone, Debug, PartialEq)]
pub enum Remedy {
    None,
    /// This JSON in the value's place.
    Replace(String),
    /// A member of this name in the object.
    Add(String),
    /// The member has to go.
    Remove,
}

/// `body.items[0].id`, as an assertion writes it.
pub fn path_text(root: &str, path: &[Step]) -> String {
    let mut text = root.to_owned();
    for step in path {
        text += &match step {
            Step::Index(index) => format!("[{index}]"),
            Step::Key(key) if !key.is_empty() && key.chars().all(|c| c.is_alphanumeric() || "_-@$".contains(c)) => {
                format!(".{key}")
            }
            Step::Key(key) => format!("[{}]", serde_json::Value::from(key.as_str())),
        };
    }
    text
}
