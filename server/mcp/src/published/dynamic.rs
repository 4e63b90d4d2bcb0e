//! Two tools that stand for any number, so that a large project does not fill an agent's context.

use super::{Published, failure, verification};
use crate::tools::{Reply, schema, without_nulls};
use rmcp::model::{CallToolResult, JsonObject, Tool, ToolAnnotations};
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::{Value, json};
use voiden_ls_analysis::tools::Parameter;
use voiden_ls_publish::{Catalog, Entry};

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct SearchTools {
    /// Part of a name, title or description. Without it, all are listed.
    query: Option<String>,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct CallTool {
    name: String,
    /// By the names of its `params`.
    arguments: Option<JsonObject>,
}

pub(super) fn tools() -> Vec<Tool> {
    let search = Tool::new(
        "search_tools",
        "Finds the tools that are served now, with their parameters.",
        schema::of::<SearchTools>(),
    );
    let call = Tool::new("call_tool", "Calls a tool that search_tools has found.", schema::of::<CallTool>());
    vec![
        search.with_title("Search Tools").with_annotations(ToolAnnotations::new().read_only(true)),
        call.with_title("Call Tool"),
    ]
}

pub(super) async fn call(published: &Published, tool: &str, arguments: JsonObject) -> Option<CallToolResult> {
    Some(match tool {
        "search_tools" => match schema::arguments(tool, arguments) {
            Ok(SearchTools { query }) => {
                Reply::from(search(&*published.publisher.catalog().await, &query.unwrap_or_default())).into_result()
            }
            Err(error) => failure(error),
        },
        "call_tool" => match schema::arguments(tool, arguments) {
            Ok(CallTool { name, arguments }) => (published.run(&name, arguments.unwrap_or_default()).await)
                .unwrap_or_else(|| failure(format!("no tool `{name}` is served; call search_tools for the names"))),
            Err(error) => failure(error),
        },
        _ => return None,
    })
}

fn search(catalog: &Catalog, query: &str) -> Value {
    let query = query.trim().to_lowercase();
    let is_found = |entry: &&Entry| {
        let it = &entry.tool.definition;
        let texts = [&it.name, &it.description].into_iter().chain(&it.title).chain(&it.served_name);
        texts.map(|text| text.to_lowercase()).any(|text| text.contains(&query))
    };
    let parameter = |it: &Parameter| {
        without_nulls(json!({
            "name": it.public_name(),
            "type": it.kind,
            "required": it.required,
            "description": it.public_description(),
        }))
    };
    let describe = |entry: &Entry| {
        let it = &entry.tool.definition;
        without_nulls(json!({
            "name": it.public_name(),
            "title": it.title,
            "description": entry.description(),
            "params": it.arguments().map(parameter).collect::<Value>(),
            "annotations": it.annotations,
            "verification": verification(entry, catalog),
        }))
    };
    catalog.served().filter(is_found).map(describe).collect()
}
