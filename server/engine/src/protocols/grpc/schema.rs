//! Compiles a proto file with its imports. Each is read as the caller may read it, so an agent stays in its root.

use super::limits::{self, MAX_PROTO_DEPTH};
use super::{edition_source, editions, pool};
use crate::{Context, uploads};
use prost_reflect::DescriptorPool;
use prost_reflect::prost_types::FileDescriptorProto;
use protox::file::{ChainFileResolver, File, FileResolver, GoogleFileResolver};
use std::collections::HashMap;
use std::path::{Path, PathBuf};
use voiden_ls_format::{Problem, Text};
use voiden_ls_model::request::invalid;
use voiden_ls_project::FileError;

/// The compiler recurses once for each import in a chain.
const MAX_FILES: usize = 300;

/// The proto files that have been parsed, by their names.
struct Parsed(HashMap<String, File>);

impl FileResolver for Parsed {
    fn open_file(&self, name: &str) -> Result<File, protox::Error> {
        self.0.get(name).cloned().ok_or_else(|| protox::Error::file_not_found(name))
    }
}

pub(super) fn compile(written: &Text, context: &Context<'_>) -> Result<DescriptorPool, Problem> {
    let project = &context.sources.project;
    let compile_error = |reason: String| {
        let help = "imports are looked for in the proto file's folder and those above it";
        invalid(written.span, format!("the proto file cannot be compiled: {reason}"), help)
    };
    let main = uploads::locate(&written.value, context).map_err(|error| project.broken_link(written, &error))?;
    let main_name = project.name_of(&main).trim_start_matches('/').to_owned();
    let mut files = HashMap::new();
    let mut pending = vec![(main_name.clone(), main.clone())];
    while let Some((name, path)) = pending.pop() {
        let unreadable = |name: &str, error: FileError| project.broken_link(&Text::new(name, written.span), &error);
        let source = context.files.text(&path).map_err(|error| unreadable(&name, error))?;
        if limits::is_too_deep(&source) {
            let message = format!("the proto file `{name}` nests deeper than the limit of {MAX_PROTO_DEPTH} levels");
            return Err(invalid(written.span, message, "flatten its options"));
        }
        let file = parse(&name, source.trim_start_matches('\u{feff}')).map_err(compile_error)?;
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
    let mut compiler = protox::Compiler::with_file_resolver(resolver);
    let compiled = pool::guarded(|| Ok(compiler.open_file(main_name).map_err(|it| located(&it))?.descriptor_pool()));
    let compiled = compiled.map_err(compile_error)?;
    pool::check_maps(&compiled).map_err(compile_error)?;
    Ok(compiled)
}

fn parse(name: &str, source: &str) -> Result<File, String> {
    let Some(rewritten) = edition_source::as_proto3(source) else {
        return File::from_source(name, source).map_err(|error| located(&error));
    };
    let file = File::from_source(name, &rewritten.source).map_err(|error| located(&error))?;
    let mut descriptor = FileDescriptorProto::from(file);
    editions::lower_parsed(&mut descriptor, &rewritten.edition)?;
    Ok(descriptor.into())
}

/// The text of an error. Only the debug form of an error has the file, line and column.
fn located(error: &protox::Error) -> String {
    format!("{error:?}")
}

/// The compiler reports a missing one, with the line that imports it.
fn locate_import(name: &str, main: &Path, context: &Context<'_>) -> Result<Option<PathBuf>, FileError> {
    let root = &context.sources.project.root;
    let folders = main.ancestors().skip(1).take_while(|folder| folder.starts_with(root) || !main.starts_with(root));
    let mut attempts = folders.map(|folder| context.files.locate(&folder.join(name)));
    attempts.find(|attempt| attempt != &Err(FileError::Missing)).transpose()
}
