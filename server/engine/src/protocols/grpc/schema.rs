//! Compiles a proto file with its imports. Each is read as the caller may read it, so an agent stays in its root.

use super::depth::{self, MAX_PROTO_DEPTH};
use crate::protocols::invalid;
use crate::{Context, payload};
use prost_reflect::DescriptorPool;
use protox::file::{ChainFileResolver, File, FileResolver, GoogleFileResolver};
use std::collections::HashMap;
use std::path::{Path, PathBuf};
use voiden_ls_format::{Problem, Text};
use voiden_ls_project::FileError;

/// The compiler recurses once for each import in a chain.
const MAX_FILES: usize = 300;

struct Parsed(HashMap<String, File>);

impl FileResolver for Parsed {
    fn open_file(&self, name: &str) -> Result<File, protox::Error> {
        self.0.get(name).cloned().ok_or_else(|| protox::Error::file_not_found(name))
    }
}

pub(super) fn compile(written: &Text, context: &Context<'_>) -> Result<DescriptorPool, Problem> {
    let project = &context.sources.project;
    // Only the debug form has the file, line and column.
    let faulty = |error: protox::Error| {
        let help = "imports are looked for in the proto file's folder and those above it";
        invalid(written.span, format!("the proto file cannot be compiled: {error:?}"), help)
    };
    let main = payload::locate(&written.value, context).map_err(|error| project.broken_link(written, &error))?;
    let main_name = project.name_of(&main).trim_start_matches('/').to_owned();
    let mut files = HashMap::new();
    let mut pending = vec![(main_name.clone(), main.clone())];
    while let Some((name, path)) = pending.pop() {
        let unreadable = |name: &str, error: FileError| project.broken_link(&Text::new(name, written.span), &error);
        let source = context.files.text(&path).map_err(|error| unreadable(&name, error))?;
        if depth::is_too_deep(&source) {
            let message = format!("the proto file `{name}` nests deeper than the limit of {MAX_PROTO_DEPTH} levels");
            return Err(invalid(written.span, message, "flatten its options"));
        }
        let file = File::from_source(&name, source.trim_start_matches('\u{feff}')).map_err(faulty)?;
        if files.len() >= MAX_FILES {
            let message = format!("the proto file and its imports are more than the limit of {MAX_FILES} files");
            return Err(invalid(
                written.span,
                message,
                "leave `filePath` out, so that the server is asked by reflection",
            ));
        }
        let imports = file.file_descriptor_proto().dependency.clone();
        files.insert(name, file);
        for import in imports.into_iter().filter(|it| !files.contains_key(it) && !it.starts_with("google/protobuf/")) {
            let found = locate_import(&import, &main, context).map_err(|error| unreadable(&import, error))?;
            pending.extend(found.map(|path| (import, path)));
        }
    }
    let mut resolver = ChainFileResolver::new();
    resolver.add(Parsed(files));
    resolver.add(GoogleFileResolver::new());
    Ok(protox::Compiler::with_file_resolver(resolver).open_file(main_name).map_err(faulty)?.descriptor_pool())
}

/// The compiler reports a missing one, with the line that imports it.
fn locate_import(name: &str, main: &Path, context: &Context<'_>) -> Result<Option<PathBuf>, FileError> {
    let root = &context.sources.project.root;
    let folders = main.ancestors().skip(1).take_while(|folder| folder.starts_with(root) || !main.starts_with(root));
    let mut attempts = folders.map(|folder| context.files.locate(&folder.join(name)));
    attempts.find(|attempt| attempt != &Err(FileError::Missing)).transpose()
}
