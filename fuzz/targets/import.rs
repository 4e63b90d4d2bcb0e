//! A source is refused, or becomes files without errors whose names stay in the folder. Its first line names it.

#![no_main]

use libfuzzer_sys::fuzz_target;
use std::path::{Component, Path, PathBuf};
use voiden_ls_convert::import::{Disk, Format, Placement, SourceFile, Upload, lay_out};
use voiden_ls_format::Document;

struct EmptyDisk;

impl Disk for EmptyDisk {
    fn text(&self, _: &Path) -> Result<String, String> {
        Err("does not exist".to_owned())
    }

    fn find(&self, _: &str, _: &Path) -> Option<Upload> {
        None
    }

    fn find_above(&self, _: &str, _: &Path) -> Option<PathBuf> {
        None
    }

    fn real_path(&self, path: &Path) -> PathBuf {
        Path::new("/source").join(path)
    }
}

fuzz_target!(|input: &str| {
    let Some((name, text)) = input.split_once('\n') else { return };
    let Some(format) = name.split('.').next().and_then(Format::named) else { return };
    if text.contains('\0') {
        return;
    }
    let file = SourceFile { path: name.into(), text: text.to_owned(), is_named: true };
    let placement = Placement { root: Path::new("/project"), earlier_files: &[], taken_names: &[], data: None };
    for collection in format.read(vec![file], &EmptyDisk).unwrap_or_default() {
        for (name, text) in lay_out(collection, &placement, &EmptyDisk).files {
            assert!(Path::new(&name).components().all(|step| matches!(step, Component::Normal(_))), "{name}");
            let document = Document::parse(text);
            let mut problems = document.blocks().iter().flat_map(|block| &block.problems);
            assert_eq!(problems.find(|problem| problem.is_error()), None, "{}", document.text());
        }
    }
});
