//! The `gqlquery` block.

use super::graphql_document;
use crate::options;
use crate::plan::{Body, Plan};
use crate::request::invalid;
use serde_json::Value;
use voiden_ls_format::{Code, Kind, Node, Problem, Text};
use voiden_ls_project::Section;

/// A GraphQL operation. Its variables are the plan's body.
#[derive(Clone, Debug)]
pub struct GraphQl {
    pub query: Text,
    pub operation_name: Option<Text>,
}

impl GraphQl {
    pub(super) fn read(section: &Section, block: &Node, plan: &mut Plan) -> Self {
        // Older files have the attributes on the block itself, and the oldest have the URL in a `request` beside it.
        let attr = |name| block.child(Kind::GraphQlBody).and_then(|body| body.attr(name)).or_else(|| block.attr(name));
        if plan.url.is_empty() {
            let paired = section
                .nodes()
                .filter_map(|node| node.child(Kind::Url))
                .map(Node::plain_text)
                .find(|it| !it.is_empty());
            plan.url = paired.or_else(|| attr("schemaUrl")).unwrap_or_else(|| plan.url.clone());
        }
        let query = attr("body").filter(|it| !it.value.trim().is_empty());
        plan.problems.extend(match &query {
            Some(query) => graphql_document::syntax_error(query),
            None => Some(invalid(
                block.type_name.span,
                "the GraphQL query is empty",
                "write it as the `body` of a `gqlbody`",
            )),
        });
        let variables = variables_of(block, section, &mut plan.problems);
        plan.body = Body::from_attr(variables, "body", &mut plan.problems);
        plan.problems.extend(Body::unsent(section, "GraphQL takes its values from `gqlvariables`"));
        let operation_name = attr("operationName").or_else(|| options::operation_name(&plan.options));
        Self { query: query.unwrap_or_default(), operation_name }
    }

    pub(super) fn whole_body(&self, plan: &Plan) -> Text {
        let (query, variables) = (Value::from(&*self.query.value), plan.body.text().map_or("{}", |it| &it.value));
        let name = self.operation_name.iter().map(|name| format!(",\"operationName\":{}", Value::from(&*name.value)));
        let text = format!("{{\"query\":{query},\"variables\":{variables}{}}}", name.collect::<String>());
        Text::new(text, self.query.span)
    }
}

/// The nearest block after the query that comes before any other query, or else the nearest before it.
fn variables_of<'a>(query: &Node, section: &'a Section, problems: &mut Vec<Problem>) -> Option<&'a Node> {
    let nodes: Vec<&Node> =
        section.nodes().filter(|node| node.is(Kind::GraphQl) || node.is(Kind::GraphQlVariables)).collect();
    let position = nodes.iter().position(|node| std::ptr::eq(*node, query))?;
    let neighbours = [nodes.get(position + 1), nodes[..position].last()];
    let chosen = neighbours.into_iter().flatten().copied().find(|node| node.is(Kind::GraphQlVariables));
    let others = section.blocks_of(Kind::GraphQlVariables).filter(|it| !it.is_imported).map(|it| &*it.node);
    problems.extend(others.filter(|node| chosen.is_none_or(|it| !std::ptr::eq(it, *node))).map(|node| {
        Problem::warning(
            Code::SurplusBlock,
            node.type_name.span,
            "these variables are not those of the query that is sent",
        )
        .with_help("keep one `gqlvariables`, right below its query")
    }));
    chosen
}
