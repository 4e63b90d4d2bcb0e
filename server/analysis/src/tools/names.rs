//! The names under which tools and arguments are served. A host that refuses one name may drop every tool with it.

use super::{Parameter, RESERVED_NAMES, Tool};
use ring::digest::{SHA256, digest};

/// What hosts take in a name.
struct Rule {
    /// Besides ASCII letters and digits.
    signs: &'static str,
    max_length: usize,
    reserved: &'static [&'static str],
}

const TOOL: Rule = Rule { signs: "_-", max_length: 60, reserved: RESERVED_NAMES };
const ARGUMENT: Rule = Rule { signs: "_-.", max_length: 64, reserved: &[] };

pub fn name_tools(tools: &mut [Tool]) {
    let names = TOOL.replacements(&Vec::from_iter(tools.iter().map(|tool| tool.definition.name.as_str())));
    for (tool, name) in tools.iter_mut().zip(names) {
        tool.definition.served_name = name;
    }
}

pub(crate) fn name_arguments(parameters: &mut [Parameter]) {
    let arguments = Vec::from_iter(parameters.iter_mut().filter(|it| !it.is_hidden()));
    let names = ARGUMENT.replacements(&Vec::from_iter(arguments.iter().map(|it| it.name.as_str())));
    for (argument, name) in arguments.into_iter().zip(names) {
        argument.served_name = name;
    }
}

impl Rule {
    /// Another name for each that hosts refuse. One that would be empty, too long or not unique ends in a hash of the
    /// written name, so that it does not depend on their order.
    fn replacements(&self, written: &[&str]) -> Vec<Option<String>> {
        let plain: Vec<String> = written.iter().map(|name| self.plain(name)).collect();
        let mut replacements = Vec::new();
        for (written, name) in written.iter().zip(&plain) {
            let fits = name.len() <= self.max_length;
            if fits && name == written {
                replacements.push(None);
                continue;
            }
            let is_taken = self.reserved.contains(&name.as_str()) || plain.iter().filter(|it| *it == name).count() > 1;
            let is_usable = fits && !name.is_empty() && !is_taken;
            replacements.push(Some(if is_usable { name.clone() } else { self.with_hash(name, written) }));
        }
        replacements
    }

    /// The runs of allowed characters, joined by `_`.
    fn plain(&self, name: &str) -> String {
        let runs = name.split(|c: char| !c.is_ascii_alphanumeric() && !self.signs.contains(c));
        Vec::from_iter(runs.filter(|run| !run.is_empty())).join("_")
    }

    fn with_hash(&self, plain: &str, written: &str) -> String {
        let hash = digest(&SHA256, written.as_bytes());
        let hash: String = hash.as_ref()[..4].iter().map(|byte| format!("{byte:02x}")).collect();
        format!("{}_{hash}", &plain[..plain.len().min(self.max_length - hash.len() - 1)])
    }
}
