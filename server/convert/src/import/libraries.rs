//! Which libraries a script loads.

use voiden_ls_model::dialect::mentions;

/// Each package, a version that behaves like the one in Postman, and the globals that stand for it there.
const PACKAGES: [(&str, &str, &[&str]); 7] = [
    ("ajv", "^6.12.6", &[]),
    ("cheerio", "1.0.0-rc.12", &["cheerio.", "cheerio("]),
    ("crypto-js", "3.3.0", &["CryptoJS"]),
    ("lodash", "^4.17.21", &["_.", "_("]),
    ("moment", "^2.30.1", &[]),
    ("tv4", "^1.3.0", &["tv4."]),
    ("xml2js", "^0.6.2", &["xml2Json("]),
];
/// What `require` gives without a package.
const BUILT_IN: [&str; 14] = [
    "assert",
    "atob",
    "axios",
    "btoa",
    "buffer",
    "chai",
    "crypto",
    "events",
    "nanoid",
    "postman-collection",
    "querystring",
    "timers",
    "url",
    "uuid",
];

/// The names in the script's calls of `require`.
fn required(source: &str) -> impl Iterator<Item = &str> {
    let code = source.lines().filter(|line| !line.trim_start().starts_with("//"));
    let arguments =
        code.flat_map(|line| line.split("require").skip(1)).filter_map(|rest| rest.trim_start().strip_prefix('('));
    let names =
        arguments.filter_map(|rest| rest.trim_start().strip_prefix(['"', '\'', '`'])?.split(['"', '\'', '`']).next());
    names.map(|name| name.trim_start_matches("node:").trim_start_matches("npm:"))
}

/// The paths, from the collection's root, of the files that a script in `folder` loads. None leads out of that root.
pub(super) fn own_modules(source: &str, folder: &str) -> Vec<String> {
    let path_of = |name: &str| {
        let mut steps = Vec::new();
        for step in folder.split('/').chain(name.split(['/', '\\'])) {
            match step {
                "" | "." => {}
                ".." => _ = steps.pop()?,
                _ if step.contains(':') => return None,
                _ => steps.push(step),
            }
        }
        Some(steps.join("/"))
    };
    required(source).filter(|name| name.starts_with('.')).filter_map(path_of).collect()
}

fn is_of(name: &str, package: &str) -> bool {
    name.split(['/', '@']).next() == Some(package)
}

/// The names and versions of the known packages that it needs.
pub(super) fn packages(source: &str) -> impl Iterator<Item = (&'static str, &'static str)> {
    let is_needed = |(package, _, globals): &(&str, &str, &[&str])| {
        required(source).any(|name| is_of(name, package)) || globals.iter().any(|global| mentions(source, global))
    };
    PACKAGES.into_iter().filter(is_needed).map(|(package, version, _)| (package, version))
}

/// What it loads besides. No package is added for that, since a source must not choose what gets installed.
pub(super) fn unknown(source: &str) -> impl Iterator<Item = &str> {
    required(source).filter(|name| {
        !name.starts_with('.') && !BUILT_IN.contains(name) && !PACKAGES.iter().any(|(package, ..)| is_of(name, package))
    })
}
