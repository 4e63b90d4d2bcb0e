//! The layering that the compiler does not keep: modules without circles, and pure crates that stay pure.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::{Path, PathBuf};

const PURE_CRATES: [&str; 3] = ["model", "contract", "convert"];
/// The packages that async runtimes and network libraries are built on.
const IMPURE_PACKAGES: [&str; 8] =
    ["async-io", "futures-executor", "hyper", "mio", "reqwest", "rustls", "socket2", "tokio"];

/// Each name with the names that it depends on.
type Graph = BTreeMap<String, BTreeSet<String>>;

fn in_repository(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(path)
}

fn rust_files(folder: &Path) -> Vec<PathBuf> {
    let mut files = Vec::new();
    for entry in fs::read_dir(folder).expect("a folder") {
        let path = entry.expect("an entry").path();
        if path.is_dir() {
            files.extend(rust_files(&path));
        } else if path.extension().is_some_and(|it| it == "rs") {
            files.push(path);
        }
    }
    files
}

/// The text of a file without its comment lines.
fn code_of(file: &Path) -> String {
    let text = fs::read_to_string(file).expect("a file");
    text.lines().filter(|line| !line.trim_start().starts_with("//")).collect::<Vec<_>>().join("\n")
}

/// The first name of each path in the tree that `text` starts with: `a` and `c` for `{a::b, c::{d, e}}`.
fn first_names(text: &str) -> Vec<&str> {
    let name_at = |start: usize| text[start..].trim_start().split(|c: char| !c.is_alphanumeric() && c != '_').next();
    if !text.starts_with('{') {
        return Vec::from_iter(name_at(0));
    }
    let (mut names, mut depth) = (Vec::new(), 0);
    for (index, character) in text.char_indices() {
        match character {
            '{' => depth += 1,
            '}' if depth == 1 => break,
            '}' => depth -= 1,
            _ => {}
        }
        if depth == 1 && matches!(character, '{' | ',') {
            names.extend(name_at(index + 1));
        }
    }
    names.retain(|name| !name.is_empty());
    names
}

/// Which top-level modules of a crate import which. A name that `lib.rs` re-exports counts for its module.
fn module_graph(source: &Path) -> Graph {
    let root = code_of(&source.join("lib.rs"));
    let mut exporters = BTreeMap::new();
    for export in root.split("pub use ").skip(1) {
        let (module, tree) = export.split_once("::").expect("a path");
        exporters.extend(first_names(tree).into_iter().map(|name| (name, module)));
    }
    let mut graph = Graph::new();
    for file in rust_files(source).into_iter().filter(|file| *file != source.join("lib.rs")) {
        let relative = file.strip_prefix(source).expect("a file of the crate").with_extension("");
        let steps: Vec<&str> = relative.iter().filter_map(|step| step.to_str()).filter(|step| *step != "mod").collect();
        let (code, imports) = (code_of(&file), graph.entry(steps[0].to_owned()).or_default());
        for way_to_root in ["crate::".to_owned(), "super::".repeat(steps.len())] {
            for name in code.split(&way_to_root).skip(1).flat_map(first_names) {
                imports.insert(exporters.get(name).unwrap_or(&name).to_string());
            }
        }
        imports.remove(steps[0]);
    }
    graph
}

/// Which packages of `Cargo.lock` depend on which, whatever their versions.
fn package_graph() -> Graph {
    let mut graph = Graph::new();
    for package in code_of(&in_repository("Cargo.lock")).split("[[package]]").skip(1) {
        let name = package.split('"').nth(1).expect("a name");
        let needs = package.lines().filter_map(|line| line.strip_prefix(" \"")?.split([' ', '"']).next());
        graph.entry(name.to_owned()).or_default().extend(needs.map(str::to_owned));
    }
    // The lock file covers every target, and this package is built only for browsers.
    graph.remove("js-sys");
    // The GraphQL library can also execute a query, which nothing asks of it.
    graph.get_mut("apollo-compiler").expect("it is a dependency").remove("futures");
    graph
}

/// The shortest chain of dependencies from `start` to `goal`, with at least one step.
fn chain(graph: &Graph, start: &str, goal: &str) -> Option<String> {
    let mut pending = std::collections::VecDeque::from([(start, start.to_owned())]);
    let mut seen = BTreeSet::new();
    while let Some((name, so_far)) = pending.pop_front() {
        for next in graph.get(name).into_iter().flatten() {
            let longer = format!("{so_far} -> {next}");
            if next == goal {
                return Some(longer);
            }
            if seen.insert(next) {
                pending.push_back((next, longer));
            }
        }
    }
    None
}

fn circles(graph: &Graph) -> Vec<String> {
    graph.keys().filter_map(|module| chain(graph, module, module)).collect()
}

#[test]
fn modules_import_each_other_in_no_circle() {
    for name in ["model", "convert", "engine"] {
        assert_eq!(circles(&module_graph(&in_repository(&format!("server/{name}/src")))), [""; 0], "in `{name}`");
    }
}

#[test]
fn a_circle_is_found_however_its_imports_are_spelt() {
    let source = tempfile::tempdir().unwrap();
    fs::create_dir(source.path().join("b")).unwrap();
    for (path, text) in [
        ("lib.rs", "pub use c::{Other, Thing};"),
        ("a.rs", "use crate::{d::{c, e}, b::Inner};"),
        ("b/inner.rs", "fn f() { super::super::Thing::new() }"),
        ("c.rs", "use super::a;\n// crate::b"),
    ] {
        fs::write(source.path().join(path), text).unwrap();
    }
    assert_eq!(circles(&module_graph(source.path())), ["a -> b -> c -> a", "b -> c -> a -> b", "c -> a -> b -> c"]);
}

#[test]
fn the_pure_crates_depend_on_nothing_async_or_networked() {
    let graph = package_graph();
    assert!(chain(&graph, "voiden-ls-engine", "mio").is_some(), "`Cargo.lock` was not understood");
    for name in PURE_CRATES {
        let package = format!("voiden-ls-{name}");
        assert!(graph.contains_key(&package));
        for impure in IMPURE_PACKAGES {
            assert_eq!(chain(&graph, &package, impure), None);
        }
    }
}

#[test]
fn the_pure_crates_do_no_input_or_output() {
    for name in PURE_CRATES {
        for file in rust_files(&in_repository(&format!("server/{name}/src"))) {
            let code = code_of(&file);
            let mut modules = code.split("std::").skip(1).flat_map(first_names);
            assert_eq!(modules.find(|it| ["env", "fs", "net", "process"].contains(it)), None, "in {}", file.display());
            assert!(!code.contains("async ") && !code.contains(".await"), "async code in {}", file.display());
        }
    }
}
