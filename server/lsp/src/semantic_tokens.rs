//! Each `{{reference}}` is a `variable` with one modifier.

use crate::connection::Connection;
use crate::outgoing::prewritten;
use tower_lsp_server::ls_types::*;
use voiden_ls_analysis::Snapshot;
use voiden_ls_ide::VariableStanding;

const MODIFIERS: [(VariableStanding, &str); 4] = [
    (VariableStanding::Defined, "defined"),
    (VariableStanding::Captured, "captured"),
    (VariableStanding::Secret, "secret"),
    (VariableStanding::Undefined, "undefined"),
];

pub(crate) fn options() -> SemanticTokensOptions {
    let legend = SemanticTokensLegend {
        token_types: vec![SemanticTokenType::VARIABLE],
        token_modifiers: MODIFIERS.map(|(_, name)| SemanticTokenModifier::new(name)).into(),
    };
    SemanticTokensOptions { legend, full: Some(SemanticTokensFullOptions::Bool(true)), ..Default::default() }
}

pub(crate) fn answer(connection: &Connection, snapshot: &Snapshot) -> Option<String> {
    let converter = connection.converter(&snapshot.document);
    let highlights = voiden_ls_ide::highlights(snapshot).into_iter();
    let mut shown: Vec<_> =
        highlights.filter_map(|(span, standing)| Some((converter.exact_range(span)?, standing))).collect();
    // A short form has some blocks in another order.
    shown.sort_by_key(|(range, _)| range.start);
    let mut previous = Position::default();
    let convert = |(Range { start, end }, standing)| {
        let Position { line, character } = std::mem::replace(&mut previous, start);
        SemanticToken {
            delta_line: start.line - line,
            delta_start: start.character - if start.line == line { character } else { 0 },
            length: end.character.saturating_sub(start.character),
            token_type: 0,
            token_modifiers_bitset: MODIFIERS
                .iter()
                .position(|(known, _)| *known == standing)
                .map_or(0, |bit| 1 << bit),
        }
    };
    prewritten(&SemanticTokens { result_id: None, data: shown.into_iter().map(convert).collect() })
}
