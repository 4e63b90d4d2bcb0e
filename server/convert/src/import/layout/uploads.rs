//! Finds the files that requests send and that scripts load, and gives each the path that it has in the project.

use super::names::relative;
use crate::import::collection::Request;
use crate::import::libraries;
use crate::import::source::{Disk, Upload};
use std::path::{Path, PathBuf};
use voiden_ls_model::plan::Body;

pub(super) struct Uploads<'a> {
    root: &'a Path,
    disk: &'a dyn Disk,
    /// Each path in the project, with the file that is to be copied there.
    pub(super) copies: Vec<(String, PathBuf)>,
}

impl<'a> Uploads<'a> {
    pub(super) fn new(root: &'a Path, disk: &'a dyn Disk) -> Self {
        Self { root, disk, copies: Vec::new() }
    }

    /// A file that is not found is left out of the request, which then fails.
    pub(super) fn settle(&mut self, request: &mut Request) {
        let (part, source) = (&mut request.part, &request.source);
        let mut is_found = |path: &mut String, is_sent: bool| match self.path_for(path, source, &mut part.remarks) {
            Some(new) => {
                *path = new;
                true
            }
            None => {
                let list = if is_sent { &mut part.gaps } else { &mut part.remarks };
                list.push(format!("the file `{path}`, which is not found"));
                false
            }
        };
        match &mut part.plan.body {
            Body::File(path) => {
                if !is_found(&mut path.value, true) {
                    part.plan.body = Body::None;
                }
            }
            Body::Multipart(rows) => {
                for row in rows.iter_mut().filter(|row| !row.files.is_empty()) {
                    row.files.retain_mut(|path| is_found(&mut path.value, !row.is_disabled));
                    row.is_disabled |= row.files.is_empty();
                }
            }
            Body::None | Body::Text { .. } | Body::Form(_) => {}
        }
    }

    /// Copies the collection's own modules that these scripts load, and gives the texts of the new ones.
    pub(super) fn copy_modules<'s>(&mut self, scripts: impl Iterator<Item = &'s str>, source: &Path) -> Vec<String> {
        let mut pending: Vec<String> = scripts.flat_map(|script| libraries::own_modules(script, "")).collect();
        let mut texts = Vec::new();
        while let Some(wanted) = pending.pop() {
            let mut names = ["", ".js", ".json", "/index.js"].into_iter().map(|ending| format!("{wanted}{ending}"));
            let found =
                names.find_map(|name| Some((self.disk.find(&name, source).filter(|it| it.may_copy)?.path, name)));
            let Some((path, name)) = found else { continue };
            if path != self.root.join(&name) && self.copies.iter().all(|(known, _)| *known != name) {
                let text = self.disk.text(&path).unwrap_or_default();
                pending.extend(libraries::own_modules(&text, name.rsplit_once('/').map_or("", |(folder, _)| folder)));
                texts.push(text);
                self.copies.push((name, path));
            }
        }
        texts
    }

    fn path_for(&mut self, written: &str, source: &Path, remarks: &mut Vec<String>) -> Option<String> {
        if written.contains("{{") {
            remarks.push(format!("the path `{written}` now starts at the folder that is imported into"));
            return Some(written.to_owned());
        }
        let Upload { path, may_copy } = self.disk.find(written, source)?;
        if !may_copy {
            remarks.push(format!(
                "it sends `{}`, which is not copied, since it does not belong with the source",
                path.display()
            ));
            return Some(path.to_string_lossy().into_owned());
        }
        if path.starts_with(self.root) {
            return Some(relative(self.root, &path));
        }
        if let Some((known, _)) = self.copies.iter().find(|(_, other)| *other == path) {
            return Some(known.clone());
        }
        // A file is sent under its own name, so a namesake gets a folder.
        let name = path.file_name()?.to_string_lossy();
        let numbered = (2..).map(|number| format!("uploads/{number}/{name}"));
        let is_free = |new: &String| self.copies.iter().all(|(taken, _)| !taken.eq_ignore_ascii_case(new));
        let new = [format!("uploads/{name}")].into_iter().chain(numbered).find(is_free)?;
        self.copies.push((new.clone(), path));
        Some(new)
    }
}
