//! The values of `--data` and `--data-urlencode`, and the body that sends the same bytes.

use super::Variables;
use voiden_ls_model::percent::encoded_strictly;
use voiden_ls_model::plan::Pair;

/// The value of one option.
#[derive(Clone)]
pub(super) struct Data {
    /// What goes on the wire, with variables still readable.
    pub(super) text: String,
    /// Whether curl percent-encodes the value of a variable in it.
    encodes_variables: bool,
}

impl Data {
    /// What `--data` sends.
    pub(super) fn raw(text: String) -> Self {
        Self { text, encodes_variables: false }
    }

    /// What `--data-urlencode` sends.
    pub(super) fn encoded(argument: &str, variables: &Variables) -> Result<Self, String> {
        let (name, value) = match argument.split_once('=') {
            Some(("", value)) => (String::new(), value),
            Some((name, value)) => (format!("{name}="), value),
            None if argument.contains('@') => {
                return Err("it encodes the text of a file; write that text itself".to_owned());
            }
            None => (String::new(), argument),
        };
        let text = name + &variables.with_literals(value, |literal| encoded_strictly(literal).replace("%20", "+"));
        Ok(Self { text, encodes_variables: variables.references(value).next().is_some() })
    }

    /// The rows of a form, if a `url-table` of them sends the very bytes that curl does.
    pub(super) fn as_form(all: &[Self], variables: &Variables) -> Option<Vec<Pair>> {
        let encoded_by_table = |text: &str| {
            variables.with_literals(text, |literal| form_urlencoded::byte_serialize(literal.as_bytes()).collect())
        };
        let mut rows = Vec::new();
        for data in all {
            // A table encodes the value of every variable.
            if !data.encodes_variables && variables.references(&data.text).next().is_some() {
                return None;
            }
            for field in data.text.split('&') {
                let (name, value) = form_urlencoded::parse(field.as_bytes()).next()?;
                let fits_cells = !name.is_empty() && name.trim() == name && value.trim() == value;
                if !fits_cells || format!("{}={}", encoded_by_table(&name), encoded_by_table(&value)) != field {
                    return None;
                }
                rows.push(Pair::new(name, value));
            }
        }
        Some(rows)
    }

    /// The body as one text. Nothing in that is encoded when it is sent.
    pub(super) fn as_text(all: &[Self], separator: &str) -> Result<String, String> {
        if all.iter().any(|data| data.encodes_variables) {
            let reason = "it encodes a variable in a body that form rows cannot send byte for byte";
            return Err(format!("{reason}; encode that variable's value yourself, and pass it with `--data`"));
        }
        Ok(all.iter().map(|data| data.text.as_str()).collect::<Vec<_>>().join(separator))
    }
}
