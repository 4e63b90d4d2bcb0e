//! Assertions and captures that the last response suggests. Completion in a table offers all the others.

use crate::facts::{self, Fact};
use voiden_ls_analysis::View;
use voiden_ls_format::Fix;
use voiden_ls_format::Kind;
use voiden_ls_format::compose::NewRow;
use voiden_ls_model::assertions::Assertion;
use voiden_ls_model::write;
use voiden_ls_model::{Outcome, Plan};
use voiden_ls_project::{Section, has_secret_name};

const MAX_ASSERTED_FIELDS: usize = 20;
const MAX_CAPTURES: usize = 3;

/// What a value of a response is to become.
#[derive(Clone, Copy)]
pub enum Addition {
    Assertion,
    Capture,
}

/// Adds a row for the value at `path`, which starts with `body`. The title says what has been added.
pub fn addition_for(
    view: &View,
    section: &Section,
    outcome: &Outcome,
    path: &str,
    addition: Addition,
) -> Result<Fix, String> {
    let fact = facts::at(outcome, path).ok_or_else(|| format!("no row can name `{path}` in that response"))?;
    let (title, kind, row) = match addition {
        Addition::Assertion => {
            let cells = fact.assertion();
            let is_same =
                |it: &Assertion| [&it.field.value, &it.operator_as_written, &it.expected.value] == cells.each_ref();
            if Plan::read(section).assertions.iter().any(is_same) {
                return Err(format!("the section has the assertion `{}` already", cells.join(" ").trim_end()));
            }
            (
                format!("Added the assertion `{}`", cells.join(" ").trim_end()),
                Kind::Assertions,
                write::assertion_row(&cells),
            )
        }
        Addition::Capture => {
            let taken: Vec<String> =
                view.sections.iter().flat_map(|it| Plan::read(it).captures).map(|row| row.key.value).collect();
            let (mut name, mut number) = (fact.name(), 1);
            while taken.iter().any(|other| other.eq_ignore_ascii_case(&name)) {
                number += 1;
                name = format!("{}_{number}", fact.name());
            }
            (format!("Captured as {{{{process.{name}}}}}"), Kind::Captures, NewRow::of([name, fact.expression()]))
        }
    };
    let inherited = section.tables_to_keep(&view.sources, view.files());
    let edits = view.document().row_addition(view.own_blocks(section), kind, &[row], &inherited);
    Ok(Fix { title, edits: edits.ok_or("that section's table cannot be added to; write the row by hand")? })
}

pub(super) fn additions(view: &View, section: &Section, outcome: &Outcome) -> Vec<Fix> {
    let (facts, plan) = (facts::of(outcome).unwrap_or_default(), Plan::read(section));
    let inherited = section.tables_to_keep(&view.sources, view.files());
    let add = |title: String, kind, rows: Vec<NewRow>| {
        if rows.is_empty() {
            return None;
        }
        Some(Fix { title, edits: view.document().row_addition(view.own_blocks(section), kind, &rows, &inherited)? })
    };
    let is_in_body = |fact: &&Fact| fact.field.starts_with("body") && !fact.is_collection();

    let unasserted = || facts.iter().filter(|fact| plan.assertions.iter().all(|it| it.field.value != fact.field));
    let status = unasserted().find(|fact| fact.field == "status").map(Fact::assertion).and_then(|cells| {
        add(format!("Add assertion: {}", cells.join(" ")), Kind::Assertions, vec![write::assertion_row(&cells)])
    });
    let fields =
        unasserted().filter(is_in_body).take(MAX_ASSERTED_FIELDS).map(|it| write::assertion_row(&it.assertion()));
    let body = add("Add assertions for the body of the last response".to_owned(), Kind::Assertions, fields.collect());

    let is_new = |fact: &&Fact| {
        plan.captures.iter().all(|it| it.value.value != fact.expression() && it.key.value != fact.name())
    };
    let mut candidates: Vec<&Fact> = facts.iter().filter(is_in_body).filter(is_new).collect();
    // Later requests mostly need a token or an id.
    candidates.sort_by_key(|fact| !has_secret_name(&fact.field) && !fact.field.to_lowercase().ends_with("id"));
    let captures = candidates.into_iter().take(MAX_CAPTURES).filter_map(|fact| {
        let row = NewRow::of([fact.name(), fact.expression()]);
        add(format!("Capture {} as process.{}", fact.field, fact.name()), Kind::Captures, vec![row])
    });
    status.into_iter().chain(body).chain(captures).collect()
}
