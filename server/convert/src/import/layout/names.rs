//! The names of files, and the paths between them.

use std::path::{Component, Path};

const MAX_NAME_BYTES: usize = 60;

/// A name for a file or a folder, of letters, digits and dashes alone. So it can never lead to another folder.
pub fn slug(name: &str) -> String {
    let mut slug = String::new();
    for letter in name.to_lowercase().chars() {
        if slug.len() + letter.len_utf8() > MAX_NAME_BYTES {
            break;
        } else if letter.is_alphanumeric() {
            slug.push(letter);
        } else if !slug.is_empty() && !slug.ends_with('-') {
            slug.push('-');
        }
    }
    if slug.is_empty() { "requests".to_owned() } else { slug.trim_end_matches('-').to_owned() }
}

/// The way from a folder to a file, with `/`. Both are real paths. On another drive, it is the whole path.
pub(super) fn relative(from: &Path, to: &Path) -> String {
    let shared = from.components().zip(to.components()).take_while(|(one, other)| one == other).count();
    if shared == 0 {
        return to.to_string_lossy().into_owned();
    }
    let steps = from.components().skip(shared).map(|_| Component::ParentDir).chain(to.components().skip(shared));
    Vec::from_iter(steps.map(|step| step.as_os_str().to_string_lossy())).join("/")
}
