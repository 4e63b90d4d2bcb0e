//! What the Voiden app would break or drop when it opens and saves a file, each with a spelling that survives.

mod attributes;
mod children;
mod tables;
mod texts;

use voiden_ls_analysis::View;
use voiden_ls_format::inherited::InheritedTable;
use voiden_ls_format::{Block, Code, Document, Node, Problem, Span, TextEdit};
use voiden_ls_model::Plan;
use voiden_ls_project::Section;

/// A block that the file itself has, with its section.
struct Place<'a> {
    view: &'a View,
    document: &'a Document,
    section: &'a Section,
    plan: &'a Plan,
    block: &'a Block,
    node: &'a Node,
}

/// `plans` has one for each section of the view.
pub(crate) fn problems(view: &View, plans: &[Plan]) -> Vec<Problem> {
    let inherited = view.sources.inherited_tables(view.files());
    let document = &**view.document();
    let mut problems = Vec::new();
    let mut previous = None;
    for (section, plan) in view.sections.iter().zip(plans) {
        // The sections that one link brings in share their blocks.
        if previous.replace(section.extent) == Some(section.extent) {
            continue;
        }
        for block in view.own_blocks(section).iter().filter(|block| !block.may_hide_blocks) {
            let Some(node) = block.node.as_deref() else { continue };
            let place = Place { view, document, section, plan, block, node };
            children::check(&place, &mut problems);
            tables::check(&place, &mut problems);
            texts::check(&place, &mut problems);
            attributes::check(&place, &mut problems);
        }
        problems.extend(inherited.iter().filter_map(|table| tables::hidden_rows(view, section, table)));
    }
    problems
}

impl Place<'_> {
    fn tables_to_keep(&self) -> Vec<InheritedTable> {
        self.section.tables_to_keep(&self.view.sources, self.view.files())
    }

    /// Edits inside the block, as one, if they leave it readable. Aliases can put a value elsewhere than it seems.
    fn sound(&self, edits: Vec<TextEdit>) -> Option<Vec<TextEdit>> {
        self.document.tried(self.block, &edits)?;
        Some(vec![self.document.merged(edits)?])
    }
}

/// `remedy` is the title of the fix, and says what to do where there is none.
fn damage(span: Span, message: impl Into<String>, remedy: &str, edits: Option<Vec<TextEdit>>) -> Problem {
    let (first, rest) = remedy.split_at(1);
    let problem = Problem::warning(Code::AppWouldDamage, span, message).with_help(first.to_lowercase() + rest);
    match edits {
        Some(edits) => problem.with_fix(remedy, edits),
        None => problem,
    }
}
