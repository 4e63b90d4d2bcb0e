//! Our entry in a host's list of servers. All else in the file stays as it is written, comments included.

use super::hosts::{AgentHost, SERVER_VARIABLES};
use anyhow::Context;
use jsonc_parser::ParseOptions;
use jsonc_parser::cst::{CstInputValue, CstObject, CstRootNode};
use toml_edit::{Array, DocumentMut, Item, Table};

const ENTRY: &str = "voiden-ls";

pub(super) struct ServerCommand {
    pub(super) program: String,
    pub(super) arguments: Vec<String>,
}

pub(super) struct Config<'a> {
    host: &'a AgentHost,
    original: &'a str,
    tree: Tree,
}

enum Tree {
    Json(CstRootNode),
    Toml(DocumentMut),
}

pub(super) fn read<'a>(host: &'a AgentHost, original: &'a str) -> anyhow::Result<Config<'a>> {
    let text = original.trim_start_matches('\u{feff}');
    let tree = if host.config.ends_with(".toml") {
        text.parse().map(Tree::Toml).map_err(anyhow::Error::from)
    } else {
        // Hosts take comments and trailing commas, but none of the parser's other leniencies that a typo could pass as.
        let options = ParseOptions {
            allow_loose_object_property_names: false,
            allow_missing_commas: false,
            allow_single_quoted_strings: false,
            ..ParseOptions::default()
        };
        CstRootNode::parse(text, &options).map(Tree::Json).map_err(anyhow::Error::from)
    };
    Ok(Config {
        host,
        original,
        tree: tree.with_context(|| format!("{} does not parse, and is left alone", host.config))?,
    })
}

impl Config<'_> {
    pub(super) fn launch(&self) -> Option<ServerCommand> {
        let (program, arguments) = match &self.tree {
            Tree::Json(root) => {
                let entry = root.object_value()?.object_value(self.host.servers)?.get(ENTRY)?.to_serde_value()?;
                (entry["command"].as_str().map(str::to_owned), serde_json::from_value(entry["args"].clone()).ok())
            }
            Tree::Toml(document) => {
                let entry = document.get(self.host.servers)?.get(ENTRY)?;
                let arguments = entry.get("args").and_then(Item::as_array);
                let arguments =
                    arguments.map(|all| all.iter().filter_map(|it| it.as_str().map(str::to_owned)).collect());
                (entry.get("command").and_then(Item::as_str).map(str::to_owned), arguments)
            }
        };
        Some(ServerCommand { program: program.unwrap_or_default(), arguments: arguments.unwrap_or_default() })
    }

    /// The new text. Other keys of the entry, such as `env`, stay.
    pub(super) fn with(mut self, ServerCommand { program, arguments }: &ServerCommand) -> anyhow::Result<String> {
        let AgentHost { config, servers, .. } = self.host;
        let misshapen = || format!("{config} does not list servers by name under `{servers}`, and is left alone");
        match &mut self.tree {
            Tree::Json(root) => {
                let entry = root
                    .object_value_or_create()
                    .and_then(|it| it.object_value_or_create(servers)?.object_value_or_create(ENTRY));
                let entry = entry.with_context(misshapen)?;
                set(&entry, "type", "stdio".into());
                set(&entry, "command", program.as_str().into());
                set(&entry, "args", arguments.clone().into());
            }
            Tree::Toml(document) => {
                let mut unwritten = Table::new();
                unwritten.set_implicit(true);
                let list = document.entry(servers).or_insert(unwritten.into());
                let empty =
                    if list.is_inline_table() { toml_edit::InlineTable::new().into() } else { toml_edit::table() };
                let entry =
                    list.as_table_like_mut().and_then(|it| it.entry(ENTRY).or_insert(empty).as_table_like_mut());
                let entry = entry.with_context(misshapen)?;
                *entry.entry("command").or_insert(Item::None) = toml_edit::value(program);
                *entry.entry("args").or_insert(Item::None) = toml_edit::value(Array::from_iter(arguments));
                let variables = entry.entry("env_vars").or_insert(toml_edit::value(Array::new())).as_array_mut();
                add_variables(
                    variables.with_context(|| format!("`env_vars` in {config} is no list, so it is left alone"))?,
                );
            }
        }
        Ok(self.text())
    }

    /// The new text, which is empty if the entry was all that the file held.
    pub(super) fn without(mut self) -> String {
        match &mut self.tree {
            Tree::Json(root) => {
                if let Some(list) = root.object_value().and_then(|it| it.get(self.host.servers)) {
                    if let Some(entry) = list.object_value().and_then(|it| it.get(ENTRY)) {
                        entry.remove();
                    }
                    if list.value().is_some_and(|it| is_bare(&it.to_string())) {
                        list.remove();
                    }
                }
            }
            Tree::Toml(document) => {
                if let Some(list) = document.get_mut(self.host.servers).and_then(Item::as_table_like_mut) {
                    list.remove(ENTRY);
                }
            }
        }
        let text = self.text();
        if is_bare(&text) { String::new() } else { text }
    }

    fn text(&self) -> String {
        let text = match &self.tree {
            Tree::Json(root) => root.to_string(),
            // It writes only line feeds.
            Tree::Toml(document) => voiden_ls_format::lines::like(self.original, &document.to_string()),
        };
        format!("{}{text}", if self.original.starts_with('\u{feff}') { "\u{feff}" } else { "" })
    }
}

/// Adds the variables that the host has to pass on. Those that the person has listed stay, whether as a name or as a
/// table with a `name`.
fn add_variables(listed: &mut Array) {
    for &name in SERVER_VARIABLES {
        let is_it = |item: &toml_edit::Value| {
            item.as_inline_table().and_then(|table| table.get("name")).unwrap_or(item).as_str() == Some(name)
        };
        if !listed.iter().any(is_it) {
            listed.push(name);
        }
    }
}

fn set(object: &CstObject, name: &str, value: CstInputValue) {
    match object.get(name) {
        Some(property) => property.set_value(value),
        None => drop(object.append(name, value)),
    }
}

fn is_bare(text: &str) -> bool {
    text.chars().all(|c| c.is_whitespace() || "{}\u{feff}".contains(c))
}
