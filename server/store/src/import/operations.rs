//! Which operations of a description a project has already, so that importing it again adds only the new ones.

use crate::request_files_in;
use std::collections::HashSet;
use std::path::{Path, PathBuf};
use voiden_ls_convert::import::{Collection, slug};
use voiden_ls_project::Project;

/// It has a line for the description's title, one for its file, and one for each operation that has been imported.
pub(super) const FILE: &str = ".voiden/imported-operations.txt";

/// Where a description's requests go.
pub(super) struct Place {
    pub(super) root: PathBuf,
    /// If it has been imported there before, the `.void` files that new requests may join.
    pub(super) earlier_files: Vec<String>,
    /// What that project's list has to hold.
    pub(super) lines: Vec<String>,
}

/// Finds the project, and takes the operations that it has out of the collection. With `is_first`, a new project is
/// `into` itself. Other descriptions of the same import have the roots that are `taken`.
pub(super) fn place(collection: &mut Collection, into: &Path, is_first: bool, taken: &[PathBuf]) -> Place {
    let (title, operations) = (collection.name().to_owned(), collection.request_ids());
    let (name, mut number, mut root) = (slug(&title), 0, into.to_owned());
    loop {
        let file = collection.description_from(&root).unwrap_or_default();
        let text = std::fs::read_to_string(root.join(FILE)).unwrap_or_default();
        let known: HashSet<&str> = text.lines().collect();
        // Any one of these may change, and may also be the same for another API.
        let has_most = 2 * operations.iter().filter(|it| known.contains(it.as_str())).count() > known.len();
        let signs = [known.contains(title.as_str()), known.contains(file.as_str()), has_most];
        let is_repeat = signs.into_iter().filter(|sign| *sign).count() >= 2;
        let is_free = if number == 0 { is_first } else { !root.exists() };
        if (is_repeat || is_free) && !taken.contains(&root) {
            let mut earlier_files = Vec::new();
            if is_repeat {
                collection.remove_requests(&|id| known.contains(id));
                let own = request_files_in(&root).filter(|file| file.parent() == Some(&root));
                earlier_files.extend(own.map(|file| Project::name_in(&root, &file)));
            }
            return Place { root, earlier_files, lines: [vec![title, file], operations].concat() };
        }
        number += 1;
        root = into.join(if number == 1 { name.clone() } else { format!("{name}-{number}") });
    }
}
