//! The rows that an imported collection is run with. Unlike other data they have types, since its scripts read them.

use super::file;
use crate::View;
use serde_json::{Map, Value};

type Row = Map<String, Value>;

/// The rows of the file that the option `iterations` names. An error continues a sentence about that file.
pub fn iteration_rows(view: &View, written: &str) -> Result<Vec<Row>, String> {
    read(&file::text_of(view, written)?)
}

/// The same, from the file's bytes.
pub fn iterations_in(bytes: &[u8]) -> Result<Vec<Row>, String> {
    read(&file::decoded(bytes)?)
}

fn read(text: &str) -> Result<Vec<Row>, String> {
    let rows = match text.trim_start().starts_with(['[', '{']) {
        true => serde_json::from_str(text).map_err(|error| format!("is not a JSON list of objects: {error}"))?,
        false => from_table(text)?,
    };
    if rows.is_empty() { Err("has no row to run".to_owned()) } else { Ok(rows) }
}

/// As in Postman, a number without quotes around it is a number.
fn from_table(text: &str) -> Result<Vec<Row>, String> {
    let (lines, mut records) = (Vec::from_iter(text.lines()), file::rows_of(text)?.into_iter());
    let (_, header) = records.next().unwrap_or_default();
    let mut rows = Vec::new();
    for (line, cells) in records {
        if cells.iter().skip(header.len()).any(|cell| !cell.is_empty()) {
            return Err(format!(
                "has a value with no column name at line {line}; quote a value that holds the delimiter"
            ));
        }
        let written = lines.get(line as usize - 1).copied().unwrap_or_default();
        let value_of = |cell: String| match cell.parse() {
            Ok(number) if !written.contains(&format!("\"{cell}\"")) => Value::Number(number),
            // The library takes quotes for text if a space stands before them.
            _ if cell.len() > 1
                && cell.starts_with('"')
                && cell.ends_with('"')
                && written.contains(&format!(" {cell}")) =>
            {
                cell[1..cell.len() - 1].into()
            }
            _ => cell.into(),
        };
        rows.push(header.iter().cloned().zip(cells.into_iter().map(value_of)).collect());
    }
    Ok(rows)
}
