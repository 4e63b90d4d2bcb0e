//! Tells the `{{references}}` that a script means from those that it has only copied, as from a response.

use crate::run::SectionRun;
use std::collections::HashSet;
use voiden_ls_format::catalog::Role;
use voiden_ls_format::template;
use voiden_ls_model::plan::ScriptBlock;
use voiden_ls_model::scoped;

/// The names that stand between braces in what people have written: scripts, the request and variables.
pub(super) struct Intended {
    names: HashSet<String>,
    /// A script puts references together, as in `"{{" + name + "}}"`, so any name may be meant.
    is_open: bool,
}

impl Intended {
    pub(super) fn by(blocks: &[ScriptBlock], run: &SectionRun<'_>) -> Self {
        let mut texts: Vec<&str> = blocks.iter().map(ScriptBlock::source).collect();
        let is_open = texts.iter().any(|source| ["{{\"", "{{'", "{{${"].iter().any(|start| source.contains(start)));
        let places = run.section.nodes().filter(|node| node.role().is_some_and(Role::affects_request));
        texts.extend(places.map(|node| run.context.sources.locate(node.span)).map(|it| it.document.slice(it.span)));
        texts.extend(run.context.environment.variables.values().map(|variable| variable.value.as_str()));
        let set_by_scripts = run.interpolator.captured.entries().filter(|(key, _)| scoped::split(key).is_some());
        texts.extend(set_by_scripts.filter_map(|(_, value)| value.as_str()));
        let names = texts.into_iter().flat_map(template::references).map(|it| it.name.to_owned()).collect();
        Self { names, is_open }
    }

    /// The template in which only the intended references of `text` are filled in.
    pub(super) fn template_of(&self, text: &str) -> String {
        let text = template::with_escapes_as(text, scoped::BACKSLASH);
        let is_meant = |name: &str| {
            self.is_open || self.names.contains(name) || scoped::BACKSLASH.contains(&format!("{{{name}}}"))
        };
        template::escaped_where(&text, |name| !is_meant(name))
    }
}
