//! The `mcp-connection` block.

use crate::plan::{Body, Plan};
use voiden_ls_format::{Code, Kind, Node, Problem, Text};
use voiden_ls_project::Section;

/// A kind of thing that an MCP server offers.
#[derive(Debug)]
pub struct Capability {
    pub name: &'static str,
    /// The attribute that names one, and the parameter that it becomes.
    pub attr: &'static str,
    pub parameter: &'static str,
    pub verb: &'static str,
}

pub static CAPABILITIES: [Capability; 3] = [
    Capability { name: "tool", attr: "toolName", parameter: "name", verb: "call" },
    Capability { name: "resource", attr: "resourceUri", parameter: "uri", verb: "read" },
    Capability { name: "prompt", attr: "promptName", parameter: "name", verb: "get" },
];

/// An MCP call, or without a target a listing. Its arguments are the plan's body.
#[derive(Clone, Debug)]
pub struct Mcp {
    pub capability: &'static Capability,
    pub target: Option<Text>,
}

impl Mcp {
    pub(super) fn read(section: &Section, block: &Node, plan: &mut Plan) -> Self {
        let operation = block.child(Kind::McpOperation);
        let mut capability = &CAPABILITIES[0];
        if let Some(written) = operation.and_then(|it| it.attr("capabilityType")) {
            match CAPABILITIES.iter().find(|it| it.name.eq_ignore_ascii_case(&written.value)) {
                Some(named) => capability = named,
                None => plan.problems.push(
                    Problem::warning(
                        Code::InvalidBlock,
                        written.span,
                        format!("`{}` is taken for `tool`", written.value),
                    )
                    .with_choices(&written, CAPABILITIES.iter().map(|it| it.name)),
                ),
            }
        }
        let target = operation.and_then(|it| it.attr(capability.attr));
        let other =
            CAPABILITIES.iter().find_map(|it| Some((it, operation?.attr(it.attr)?))).filter(|_| target.is_none());
        plan.problems.extend(other.map(|(other, name)| {
            let message = format!("`{}` has no effect, so this only lists the {}s", other.attr, capability.name);
            Problem::warning(Code::IgnoredContent, name.span, message)
                .with_help(format!("set `capabilityType` to `{}`, or remove it", other.name))
        }));
        let takes_arguments = target.is_some() && capability.name != "resource";
        plan.body = Body::from_attr(operation.filter(|_| takes_arguments), "args", &mut plan.problems);
        plan.problems.extend(Body::unsent(section, "an MCP call takes its values from `args`"));
        Self { capability, target }
    }

    /// Voiden's name for the operation.
    pub fn operation(&self) -> String {
        let Capability { name, verb, .. } = self.capability;
        if self.target.is_some() { format!("{verb}_{name}") } else { format!("list_{name}s") }
    }
}
