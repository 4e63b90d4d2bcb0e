//! Rows of data from a JSON, YAML or CSV file, the last as spreadsheets save it.

use super::{DataRow, Purpose, list};
use crate::View;
use encoding_rs::UTF_8;
use std::collections::HashSet;
use voiden_ls_format::yaml;

/// The first that the header holds. A comma is last, since the others' files leave one in a name unquoted.
const DELIMITERS: [char; 3] = ['\t', ';', ','];

/// An error continues a sentence about the attribute.
pub(crate) fn read(view: &View, written: &str, purpose: Purpose) -> Result<Vec<DataRow>, String> {
    let rows = text_of(view, written).and_then(|text| {
        match written.rsplit('.').next().unwrap_or_default().to_ascii_lowercase().as_str() {
            "json" => {
                list::read_list(&serde_json::from_str(&text).map_err(|it| format!("is not JSON: {it}"))?, purpose)
            }
            "yaml" | "yml" => {
                let line_of = |offset: usize| text[..offset].matches('\n').count() + 1;
                let tree = yaml::parse(&text)
                    .map_err(|it| format!("is not YAML at line {}: {}", line_of(it.span.start), it.message))?;
                list::read_list(&list::as_written(&tree), purpose)
            }
            _ => from_table(&text, purpose),
        }
    });
    let any = |found: Vec<DataRow>| {
        if found.is_empty() { Err(format!("has no {} to run", purpose.noun())) } else { Ok(found) }
    };
    rows.and_then(any).map_err(|error| format!("names `{written}`, which {error}"))
}

pub(super) fn text_of(view: &View, written: &str) -> Result<String, String> {
    let path = view.project().locate_upload(written, view.path(), view.files());
    let bytes = path.and_then(|path| view.context.inputs.bytes(&path)).map_err(|error| error.to_string())?;
    decoded(&bytes)
}

pub(super) fn decoded(bytes: &[u8]) -> Result<String, String> {
    // A byte-order mark picks UTF-16. A legacy code page cannot be told from the bytes, and a guess would be sent.
    let (text, _, is_malformed) = UTF_8.decode(bytes);
    if is_malformed || text.contains('\0') {
        return Err("is not UTF-8 text; in a spreadsheet, save it as \"CSV UTF-8\"".to_owned());
    }
    Ok(text.replace("\r\n", "\n").replace('\r', "\n"))
}

fn from_table(text: &str, purpose: Purpose) -> Result<Vec<DataRow>, String> {
    let mut rows = rows_of(text)?.into_iter();
    let (_, header) = rows.next().unwrap_or_default();
    let mut seen = HashSet::new();
    if let Some(repeated) = header.iter().find(|name| !name.is_empty() && !seen.insert(*name)) {
        return Err(format!("has two columns named `{repeated}`"));
    }
    let column = |wanted: &str| header.iter().position(|name| name.eq_ignore_ascii_case(wanted));
    let name_column = column("__name__").or_else(|| column("name"));
    let label_only_column = if purpose == Purpose::Stitch { name_column } else { column("__name__") };
    let row = |(position, (line, cells)): (usize, (u64, Vec<String>))| {
        if cells.iter().enumerate().any(|(at, cell)| !cell.is_empty() && header.get(at).is_none_or(String::is_empty)) {
            return Err(format!(
                "has a value with no column name at line {line}; quote a value that holds the delimiter"
            ));
        }
        // A row that ends early defines nothing for its last columns, so no request goes out with an empty value.
        let name = name_column.and_then(|at| cells.get(at).cloned()).unwrap_or_default();
        let pairs = header.iter().cloned().zip(cells).enumerate();
        let variables = pairs.filter(|(at, (key, _))| Some(*at) != label_only_column && !key.is_empty());
        Ok(DataRow::new(&name, position, purpose, variables.map(|(_, pair)| pair)))
    };
    rows.enumerate().map(row).collect()
}

/// The rows that are not blank, each with its line.
pub(super) fn rows_of(text: &str) -> Result<Vec<(u64, Vec<String>)>, String> {
    let first_line = text.lines().find(|line| !line.trim().is_empty()).unwrap_or_default();
    let declared = first_line.strip_prefix("sep=").and_then(|rest| rest.chars().next()).filter(char::is_ascii);
    let unquoted: String = first_line.split('"').step_by(2).collect();
    let in_header = DELIMITERS.into_iter().find(|delimiter| unquoted.contains(*delimiter));

    let mut builder = csv::ReaderBuilder::new();
    builder.delimiter(declared.or(in_header).map_or(b',', |it| it as u8));
    let reader = builder.has_headers(false).flexible(true).trim(csv::Trim::All).from_reader(text.as_bytes());
    let mut rows = Vec::new();
    for record in reader.into_records().skip(if declared.is_some() { 1 } else { 0 }) {
        let record = record.map_err(|error| format!("is not CSV: {error}"))?;
        if record.iter().any(|cell| !cell.is_empty()) {
            let start = record.position().map_or(0, |it| it.byte() as usize);
            let start = text.len() - text[start..].trim_start_matches('\n').len();
            rows.push((start, record.iter().map(str::to_owned).collect::<Vec<_>>()));
        }
    }
    let (mut line, mut counted) = (1, 0);
    let mut line_at = |offset: usize| {
        line += text[std::mem::replace(&mut counted, offset)..offset].matches('\n').count() as u64;
        line
    };
    // A quote that is never closed takes in all the rows below it.
    if let Some((start, cells)) = rows.last()
        && text[*start..].matches('"').count() % 2 == 1
        && cells.iter().any(|cell| cell.contains('\n'))
    {
        return Err(format!("has a quote that is not closed at line {}", line_at(*start)));
    }
    Ok(rows.into_iter().map(|(start, cells)| (line_at(start), cells)).collect())
}
