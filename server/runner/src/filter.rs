//! The tags and the excluded files that narrow a run. They also hold for the files that a stitch runs.

use std::path::Path;
use voiden_ls_analysis::Pattern;
use voiden_ls_model::options::RunOptions;
use voiden_ls_project::Section;
use voiden_ls_store::real_path;

/// What a run leaves out.
#[derive(Clone, Debug, Default)]
pub struct Filter {
    /// If there are any, a section has to have one of them.
    pub(crate) tags: Vec<String>,
    pub(crate) skipped_tags: Vec<String>,
    pub(crate) exclusions: Vec<Exclusion>,
}

/// A file, a folder or a pattern that is not to run.
#[derive(Clone, Debug)]
pub(crate) struct Exclusion {
    pub(crate) written: String,
    pattern: Pattern,
}

impl Filter {
    /// The paths in `excluded` start at `folder`.
    pub fn new(tags: &[String], skipped_tags: &[String], excluded: &[String], folder: &Path) -> Self {
        // As in the option `tags`, a space separates two of them.
        let in_lower_case =
            |tags: &[String]| tags.iter().flat_map(|tag| tag.split_whitespace()).map(str::to_lowercase).collect();
        let exclusions = excluded.iter().map(|written| Exclusion::new(written, folder)).collect();
        Self { tags: in_lower_case(tags), skipped_tags: in_lower_case(skipped_tags), exclusions }
    }

    pub(crate) fn has_tags(&self) -> bool {
        !self.tags.is_empty() || !self.skipped_tags.is_empty()
    }

    pub(crate) fn is_narrowing(&self) -> bool {
        self.has_tags() || !self.exclusions.is_empty()
    }

    /// `file` is a real path.
    pub(crate) fn excludes(&self, file: &Path) -> bool {
        self.exclusions.iter().any(|exclusion| exclusion.covers(file))
    }

    /// Whether the section must not run, even where another needs it.
    pub(crate) fn forbids(&self, section: &Section) -> bool {
        has_any(section, &self.skipped_tags)
    }

    pub(crate) fn admits(&self, section: &Section) -> bool {
        (self.tags.is_empty() || has_any(section, &self.tags)) && !self.forbids(section)
    }

    /// The filter for the files of a stitch. One that has a wanted tag itself runs all of their sections.
    pub(crate) fn inside(&self, stitch: &Section) -> Self {
        let tags = if has_any(stitch, &self.tags) { Vec::new() } else { self.tags.clone() };
        Self { tags, ..self.clone() }
    }
}

fn has_any(section: &Section, tags: &[String]) -> bool {
    !tags.is_empty() && RunOptions::fixed(section).tags.iter().any(|tag| tags.contains(tag))
}

impl Exclusion {
    fn new(written: &str, folder: &Path) -> Self {
        // As in a `.gitignore`, a bare name is found at any depth.
        let is_bare = !written.trim_end_matches(['/', '\\']).contains(['/', '\\']) && !matches!(written, "." | "..");
        let path = if is_bare { folder.join("**").join(written) } else { folder.join(written) };
        Self { written: written.to_owned(), pattern: Pattern::new(&real_path(&path).to_string_lossy()) }
    }

    pub(crate) fn covers(&self, file: &Path) -> bool {
        let matches =
            |path: &Path| self.pattern.matches(path.to_string_lossy().replace('\\', "/").trim_start_matches('/'));
        file.ancestors().any(matches)
    }
}
