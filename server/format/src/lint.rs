//! What can be said against one block without looking at any other.

use crate::catalog::{self, Role};
use crate::{Cell, Code, Kind, Node, Problem, Row, Span, TextEdit, compose};

/// `source` is the YAML that the node's spans refer to.
pub(crate) fn check(block: &Node, source: &str) -> Vec<Problem> {
    let name = &block.type_name.value;
    match block.role() {
        None if block.is_named(catalog::UNAPPLIED) => {
            let message = block.attr("message").unwrap_or_default().value;
            vec![Problem::error(Code::InvalidShortForm, block.type_name.span, message)]
        }
        // The version gate speaks for a block that names its plugin.
        None if is_of_plugin(block) => Vec::new(),
        None => vec![unknown(block)],
        Some(Role::Child) => {
            let parent = catalog::BLOCK_TYPES.iter().find(|it| it.children.contains(&name.as_str()));
            let help = format!("move it into the `content` of a `{}` block", parent.map_or("request", |it| it.name));
            vec![
                Problem::error(Code::InvalidBlock, block.type_name.span, format!("`{name}` is not a block of its own"))
                    .with_help(help),
            ]
        }
        Some(role) if role.affects_request() => {
            let children = block.children.iter().filter_map(|child| misplaced(child, block));
            let cells = block.table_rows().flat_map(|row| unquoted_cells(block, row, source));
            children.chain(cells).chain(text_instead_of_children(block)).collect()
        }
        Some(_) => block.descendants().skip(1).filter_map(|child| nested(child, block)).collect(),
    }
}

/// A built-in plugin's stamp does not excuse a misspelling, since its types are known.
fn is_of_plugin(block: &Node) -> bool {
    let Some(id) = block.attr("pluginId").filter(|_| block.attr("pluginVersion").is_some()) else { return false };
    catalog::plugin(&id.value).is_none() || catalog::closest_block_type(&block.type_name.value).is_none()
}

/// A near miss is an error where the block that was meant would change what is sent or checked.
fn unknown(block: &Node) -> Problem {
    let (name, span) = (&block.type_name.value, block.type_name.span);
    let error = || Problem::error(Code::UnknownBlock, span, format!("`{name}` is not a known block type"));
    let warning = || {
        Problem::warning(Code::UnknownBlock, span, format!("`{name}` is not a known block type, so it has no effect"))
    };
    match catalog::closest_block_type(name) {
        _ if block.is_named("text_body") => {
            error().with_help("send text as an `xml_body` with a `Content-Type` header row")
        }
        Some(known) if matches!(known.role, Role::Prose | Role::Record) => warning().with_respelling(span, known.name),
        Some(known) => error().with_respelling(span, known.name),
        None => warning().with_help("check its spelling; a plugin's block needs `pluginId` and `pluginVersion`"),
    }
}

fn nested(child: &Node, parent: &Node) -> Option<Problem> {
    matches!(child.role()?, Role::Request | Role::Part | Role::Separator).then(|| {
        let message = format!("`{}` is not read inside `{}`", child.type_name.value, parent.type_name.value);
        Problem::error(Code::NestedBlock, child.type_name.span, message).with_help("give it a `void` fence of its own")
    })
}

fn misplaced(child: &Node, parent: &Node) -> Option<Problem> {
    let expected = parent.block_type?.children;
    let is_filler = child.role() == Some(Role::Prose) && child.plain_text().is_empty() && child.rows.is_empty();
    if expected.contains(&child.type_name.value.as_str()) || child.is(Kind::LinkedBlock) || is_filler {
        return None;
    }
    nested(child, parent).or_else(|| {
        let message = format!("`{}` has no meaning inside `{}`", child.type_name.value, parent.type_name.value);
        Some(match crate::closest(&child.type_name.value, expected.iter().copied()) {
            Some(name) => Problem::error(Code::InvalidBlock, child.type_name.span, message)
                .with_respelling(child.type_name.span, name),
            None => Problem::warning(Code::IgnoredContent, child.type_name.span, message).with_help("remove it"),
        })
    })
}

fn text_instead_of_children(block: &Node) -> Option<Problem> {
    let text = block.text.as_ref().filter(|text| !text.value.trim().is_empty())?;
    let block_type = block.block_type?;
    let help = match block_type.children.first() {
        _ if block_type.attrs.contains(&"body") => "put it under `attrs`, as `body`".to_owned(),
        Some(child) => format!("make `content` a list that starts with `- type: {child}`"),
        None => "remove it".to_owned(),
    };
    Some(
        Problem::error(Code::InvalidBlock, text.span, format!("`{}` takes no text as its `content`", block_type.name))
            .with_help(help),
    )
}

fn unquoted_cells(block: &Node, row: &Row, source: &str) -> Vec<Problem> {
    let quote = |span: Span| [TextEdit::replace(span, compose::quoted(&source[span.range()]))];
    let columns = block.block_type.map_or(0, |it| it.columns.len());
    if let Some(span) = split_value(row, columns, source) {
        let problem = Problem::error(Code::InvalidBlock, span, "YAML ends this value at its first comma")
            .with_help("put it in quotes; or, if a description follows the comma, put that in quotes");
        return vec![problem.with_fix("Put the value in quotes", quote(span))];
    }
    let warn = |cell: &Cell| {
        Problem::warning(Code::UnquotedCell, cell.span, "Voiden reads an unquoted number or boolean as an empty cell")
            .with_help("put it in quotes")
            .with_fix("Put the value in quotes", quote(cell.span))
    };
    row.cells.iter().filter(|cell| cell.unquoted).map(warn).collect()
}

/// The last value of a `[row]`, where unquoted commas have cut it into cells that nothing reads.
fn split_value(row: &Row, columns: usize, source: &str) -> Option<Span> {
    const PAIR: usize = 2;
    let cells = row.cells.get(columns.checked_sub(1)?..).filter(|_| !row.disabled)?;
    let is_plain = |cell: &Cell| !cell.text.is_empty() && source.get(cell.span.range()) == Some(&cell.text.value);
    let gap = |pair: &[Cell]| source.get(pair[0].span.end..pair[1].span.start).unwrap_or_default();
    let plain = cells.windows(2).take_while(|pair| pair.iter().all(is_plain) && gap(pair).trim() == ",");
    let pieces = plain.clone().count();
    let unspaced = plain.take_while(|pair| gap(pair) == ",").count();
    // A pair may have one description, and a description of several words may hold commas itself.
    let is_list = pieces > 1 && cells[1..=pieces].iter().all(|cell| !cell.text.value.contains(' '));
    let last = if columns > PAIR || is_list { pieces } else { unspaced };
    (last > 0).then(|| Span::new(cells[0].span.start, cells[last].span.end))
}
