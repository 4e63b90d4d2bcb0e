//! What a description adds in an editor: problems, completions, and the text and place of what the cursor is on.

mod completion;
mod json_completion;
mod new_sections;
mod problems;
mod subject;

pub(crate) use completion::{Typing, cell_choices, completions};
pub(crate) use new_sections::{in_prose, in_short_form};
pub use new_sections::{new_section, usual_base};
pub(crate) use problems::{problems, report_once};
pub(crate) use subject::subject_at;

use std::sync::Arc;
use voiden_ls_analysis::View;
use voiden_ls_analysis::contract::{Link, SchemaSource, is_checked, with_request};
use voiden_ls_contract::{Description, File, Operation};
use voiden_ls_format::Kind;
use voiden_ls_model::Plan;
use voiden_ls_model::plan::Protocol;
use voiden_ls_model::plan::protocol::GraphQl;

/// The section at the cursor, with what describes it.
pub(crate) struct Described<'a> {
    view: &'a View,
    plan: Plan,
    description: Option<Arc<Description>>,
    schema: Option<Arc<File>>,
}

impl<'a> Described<'a> {
    /// Absent, and cheaply so, for a section that nothing describes.
    pub(crate) fn at(view: &'a View, offset: usize) -> Option<Self> {
        let (_, section) = view.sections_at(offset).next()?;
        let link = Link::of(view, section);
        if link.is_none() && section.blocks_of(Kind::GraphQl).next().is_none() {
            return None;
        }
        let plan = Plan::read(section);
        let link = link.filter(|_| is_checked(&plan));
        let description = link.and_then(|link| link.description(view, view.environment()).ok());
        let schema = SchemaSource::of(view, section, &plan).and_then(|source| source.file(view).ok());
        Some(Self { view, plan, description, schema })
    }

    pub(crate) fn operation(&self) -> Option<Operation<'_>> {
        let description = self.description.as_deref()?;
        with_request(self.view, &self.plan, |request| request.operation(description))
    }

    fn graphql(&self) -> Option<(&GraphQl, &voiden_ls_contract::graphql::Schema)> {
        let Protocol::GraphQl(graphql) = &self.plan.protocol else { return None };
        Some((graphql, self.schema.as_ref()?.graphql().ok()?))
    }

    /// The schema of a GraphQL query's variables.
    fn variables(&self) -> Option<Description> {
        let (graphql, schema) = self.graphql()?;
        schema.variables(&graphql.query.value, graphql.operation_name.as_ref().map(|it| it.value.as_str()))
    }
}
