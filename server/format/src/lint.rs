//! What can be said against one block without looking at any other.

use crate::catalog::{self, Role};
use crate::{Code, Node, Problem, TextEdit, compose};

/// `source` is the YAML that the node's spans refer to.
pub(crate) fn check(block: &Node, source: &str) -> Vec<Problem> {
    let name = &block.kind.value;
    match block.role() {
        // The version gate speaks for a block that names its plugin.
        None if block.attr("pluginId").is_some() && block.attr("pluginVersion").is_some() => Vec::new(),
        None => vec![unknown(block)],
        Some(Role::Child) => {
            let parent = catalog::BLOCK_TYPES.iter().find(|it| it.children.contains(&name.as_str()));
            let help = format!("move it into the `content` of a `{}` block", parent.map_or("request", |it| it.name));
            vec![
                Problem::error(Code::InvalidBlock, block.kind.span, format!("`{name}` is not a block of its own"))
                    .with_help(help),
            ]
        }
        Some(role) if role.affects_request() => {
            let children = block.children.iter().filter_map(|child| misplaced(child, block));
            children.chain(unquoted_cells(block, source)).chain(text_instead_of_children(block)).collect()
        }
        Some(_) => block.descendants().skip(1).filter_map(|child| nested(child, block)).collect(),
    }
}

fn unknown(block: &Node) -> Problem {
    let message = format!("`{}` is not a known block type, so it has no effect", block.kind.value);
    let problem = Problem::warning(Code::UnknownBlock, block.kind.span, message);
    match catalog::closest_block_type(&block.kind.value) {
        _ if block.is("text_body") => problem.with_help("send text as a `json_body` with a `Content-Type` header row"),
        Some(known) => problem.with_respelling(block.kind.span, known.name),
        None => problem.with_help("check its spelling; a plugin's block needs `pluginId` and `pluginVersion`"),
    }
}

fn nested(child: &Node, parent: &Node) -> Option<Problem> {
    matches!(child.role()?, Role::Request | Role::Part | Role::Separator).then(|| {
        let message = format!("`{}` is not read inside `{}`", child.kind.value, parent.kind.value);
        Problem::error(Code::NestedBlock, child.kind.span, message).with_help("give it a `void` fence of its own")
    })
}

fn misplaced(child: &Node, parent: &Node) -> Option<Problem> {
    let expected = parent.block_type?.children;
    let is_filler = child.role() == Some(Role::Prose) && child.plain_text().is_empty() && child.rows.is_empty();
    if expected.contains(&child.kind.value.as_str()) || child.is("linkedBlock") || is_filler {
        return None;
    }
    nested(child, parent).or_else(|| {
        let message = format!("`{}` has no meaning inside `{}`", child.kind.value, parent.kind.value);
        Some(match crate::closest(&child.kind.value, expected.iter().copied()) {
            Some(name) => {
                Problem::error(Code::InvalidBlock, child.kind.span, message).with_respelling(child.kind.span, name)
            }
            None => Problem::warning(Code::IgnoredContent, child.kind.span, message).with_help("remove it"),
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

fn unquoted_cells(block: &Node, source: &str) -> impl Iterator<Item = Problem> {
    block.table_rows().flat_map(|row| &row.cells).filter(|cell| cell.unquoted).map(move |cell| {
        let span = cell.text.span;
        Problem::warning(Code::UnquotedCell, span, "Voiden reads an unquoted number or boolean as an empty cell")
            .with_help("put it in quotes")
            .with_fix("Put the value in quotes", [TextEdit::replace(span, compose::quoted(&source[span.range()]))])
    })
}
