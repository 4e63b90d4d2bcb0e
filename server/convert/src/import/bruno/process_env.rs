//! Bruno tells `{{process.env.NAME}}` from `{{NAME}}`, while here the process's variables share names with all others.

use crate::import::source::{Loose, ReadError, SourceFile};
use serde_json::Value;

/// What a variable of the process is called if the collection has another of its name.
pub(super) const PREFIX: &str = "ENV_";

/// Whether a variable is no more than the process's of the same name.
pub(super) fn only_passes_on(name: &str, value: &Value) -> bool {
    value.text().replace(' ', "") == format!("{{{{process.env.{name}}}}}")
}

/// The files with the prefix wherever it is needed, and the names that have got it.
pub(super) fn kept_apart(
    files: &[SourceFile],
    parse: fn(&SourceFile) -> Result<Value, ReadError>,
) -> (Vec<SourceFile>, Vec<String>) {
    let mut clashes = Vec::new();
    let users: Vec<&SourceFile> = files.iter().filter(|file| file.text.contains("process.env.")).collect();
    if users.is_empty() {
        return (files.to_vec(), clashes);
    }
    for entry in files.iter().filter_map(|file| parse(file).ok()) {
        let holders = [&entry, &entry["request"], &entry["runtime"]].into_iter();
        let variables = holders.chain(entry["config"]["environments"].items()).flat_map(|it| it["variables"].items());
        for variable in variables.filter(|it| !only_passes_on(&it["name"].text(), &it["value"])) {
            let name = variable["name"].text();
            let is_used = users.iter().any(|file| spellings(&name).iter().any(|it| file.text.contains(it)));
            if is_used && !clashes.contains(&name) {
                clashes.push(name);
            }
        }
    }
    let mut renamed = files.to_vec();
    for file in &mut renamed {
        for name in &clashes {
            for (old, new) in spellings(name).iter().zip(spellings(&format!("{PREFIX}{name}"))) {
                file.text = file.text.replace(old, &new);
            }
        }
    }
    (renamed, clashes)
}

fn spellings(name: &str) -> [String; 2] {
    [format!("process.env.{name}}}}}"), format!("process.env.{name} }}}}")]
}
