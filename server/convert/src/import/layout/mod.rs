//! Makes the files of a project from a collection.
//!
//! A folder of plain requests becomes one file, and any other a folder. Each name starts with a number, so that a run
//! of the project keeps the source's order. What a folder hands down is in its `.voiden-inherited.void`.

mod names;
mod sections;
mod uploads;

pub use names::slug;

use super::collection::{Collection, Folder, Item, Note, Part, Request, Variable};
use super::environments::EnvironmentFiles;
use super::secrets::SecretKeeper;
use super::source::Disk;
use super::templates::BACKSLASH;
use super::{libraries, vetting};
use sections::{Inherited, SectionWriter, prose};
use std::collections::{BTreeMap, BTreeSet, HashSet};
use std::path::{Path, PathBuf};
use uploads::Uploads;
use voiden_ls_format::template::{self, Source};
use voiden_ls_model::options::{DIALECT, ITERATIONS, SCRIPT_VARIABLES};
use voiden_ls_model::plan::Pair;
use voiden_ls_project::INHERITED_FILE;

/// How many requests a file gets at most, so that an editor stays quick in it.
const MAX_SECTIONS: usize = 200;

/// Where a project goes.
pub struct Placement<'a> {
    /// The real path of its root.
    pub root: &'a Path,
    /// The `.void` files at that root which an earlier import of the same source has made. New requests join them.
    pub earlier_files: &'a [String],
    /// The variables that its environments have already.
    pub taken_names: &'a [String],
    /// The file of iteration data, by its path from the root, and the names of its columns.
    pub data: Option<(&'a str, &'a [String])>,
}

/// All that is to be written. Paths start at the project's root, and have `/`.
#[derive(Default)]
pub struct NewProject {
    /// The `.void` files with their texts. For one of the earlier files, the text is to be added.
    pub files: Vec<(String, String)>,
    /// The uploads and modules to copy, each with its real path.
    pub copies: Vec<(String, PathBuf)>,
    pub environments: EnvironmentFiles,
    /// The packages that scripts load, with their versions.
    pub packages: BTreeMap<&'static str, &'static str>,
    pub request_count: usize,
    /// The files that have scripts.
    pub scripted_files: Vec<String>,
    /// The variables that requests use, and that nothing gives a value.
    pub undefined: Vec<String>,
    pub notes: Vec<Note>,
}

pub fn lay_out(mut collection: Collection, placement: &Placement<'_>, disk: &dyn Disk) -> NewProject {
    let (mut project, mut uploads) = (NewProject::default(), Uploads::new(placement.root, disk));
    for request in collection.root.requests_mut() {
        vetting::vet(&mut request.part);
        uploads.settle(request);
        project.request_count += 1;
    }
    let mut keeper = SecretKeeper::new(placement.taken_names);
    keeper.take_from_parts(&mut collection.root.parts_mut());
    let source = collection.root.requests_mut().first().map(|request| request.source.clone()).unwrap_or_default();
    for part in collection.root.parts_mut() {
        part.script_variables();
        let modules = uploads.copy_modules(part.scripts(), &source);
        let sources = || part.scripts().chain(modules.iter().map(String::as_str));
        project.packages.extend(sources().flat_map(libraries::packages));
        let unknown: BTreeSet<&str> = sources().flat_map(libraries::unknown).collect();
        let remark = |name| {
            format!("a script loads `{name}`, and fails unless you add that, and it runs without Node's own modules")
        };
        let remarks: Vec<String> = unknown.into_iter().map(remark).collect();
        part.remarks.extend(remarks);
    }
    project.copies = uploads.copies;
    let (scripted, undefined) = names_without_value(&mut collection, placement);
    project.undefined = undefined;
    let root = &mut collection.root.part;
    root.plan.options.splice(0..0, collection.dialect.map(|dialect| Pair::new(DIALECT, dialect.name())));
    root.plan.options.extend(placement.data.map(|(path, _)| Pair::new(ITERATIONS, path)));
    if !scripted.is_empty() {
        root.add_option(SCRIPT_VARIABLES, scripted.join(", "));
    }

    let sections = SectionWriter::new(placement.root, keeper, std::mem::take(&mut collection.notes));
    let mut layout = Layout { project: &mut project, sections, earlier_files: placement.earlier_files };
    layout.add_folder(std::mem::take(&mut collection.root), "", Inherited::at_root(collection.dialect));
    let (mut keeper, notes): (SecretKeeper, _) = layout.sections.finish();
    collection.variables.append(&mut keeper.moved);
    keeper.follow(all_variables(&collection));
    (project.environments, project.notes) = (EnvironmentFiles::of(&mut collection, &keeper), notes);
    project
}

impl Collection {
    /// The path of its description, as a project at `root` links to it.
    pub fn description_from(&mut self, root: &Path) -> Option<String> {
        Some(names::relative(root, self.root.requests_mut().first()?.description_file.as_ref()?))
    }
}

fn all_variables(collection: &Collection) -> impl Iterator<Item = &Variable> {
    let in_environments = collection.environments.iter().flat_map(|(_, variables)| variables);
    collection.globals.iter().chain(&collection.variables).chain(in_environments)
}

/// The names that requests use and no file defines: those that a script or the data may set, and the others.
fn names_without_value(collection: &mut Collection, placement: &Placement<'_>) -> (Vec<String>, Vec<String>) {
    let mut pending = Vec::new();
    let mut settable: HashSet<String> =
        placement.data.iter().flat_map(|(_, columns)| columns.iter().cloned()).collect();
    let names_in = |text: &str| -> Vec<String> {
        let references = template::references(text).filter(|it| matches!(it.source(), Source::Environment(_)));
        references.filter(|it| !it.name.starts_with('$')).map(|it| it.name.to_owned()).collect()
    };
    for part in collection.root.parts_mut() {
        let rows = [&part.plan.headers, &part.plan.query].into_iter().flatten().chain(part.plan.body.rows());
        let unsent: Vec<&str> = rows.filter(|row| row.is_disabled).map(|row| row.value.value.as_str()).collect();
        pending.extend(
            part.plan
                .required_templates()
                .filter(|it| !unsent.contains(&it.value.as_str()))
                .flat_map(|it| names_in(&it.value)),
        );
        settable.extend(part.scripts().flat_map(|source| source.split(['"', '\'', '`'])).map(str::to_owned));
    }
    let mut used = BTreeSet::new();
    while let Some(name) = pending.pop() {
        if used.insert(name.clone()) {
            pending.extend(
                all_variables(collection)
                    .filter(|it| it.name == name)
                    .filter_map(|it| it.value.as_str())
                    .flat_map(names_in),
            );
        }
    }
    if used.contains(BACKSLASH)
        || all_variables(collection).any(|it| it.value.as_str().is_some_and(|text| text.contains(BACKSLASH)))
    {
        collection.variables.push(Variable::new(BACKSLASH, "\\"));
    }
    for variable in all_variables(collection).filter(|variable| !variable.value.is_null()) {
        used.remove(&variable.name);
    }
    used.into_iter().partition(|name| settable.contains(name) || settable.contains(template::captured_name(name)))
}

struct Layout<'a> {
    project: &'a mut NewProject,
    sections: SectionWriter<'a>,
    earlier_files: &'a [String],
}

/// What gets one number in a folder.
enum FileOrFolder {
    /// The requests of a file, with the part that has its title.
    File(Part, Vec<Request>),
    Folder(Folder),
}

impl Layout<'_> {
    /// `path` is empty, or ends in `/`.
    fn add_folder(&mut self, Folder { mut part, items }: Folder, path: &str, mut inherited: Inherited) {
        let blocks = self.sections.shared_blocks(&mut part, &mut inherited);
        let mut description = std::mem::take(&mut part.description);
        if !blocks.is_empty() {
            let text = format!("{}{blocks}\n", prose(&part.name, &std::mem::take(&mut description)));
            self.add_file(format!("{path}{INHERITED_FILE}"), text, part.scripts().next().is_some());
        }
        let entries = entries_of(&part.name, items);
        let width = (self.earlier_files.len() + entries.len()).to_string().len().max(2);
        let mut number = self.earlier_files.len();
        if !description.trim().is_empty() && self.earlier_files.is_empty() {
            self.add_file(
                format!("{path}{:0width$}-about.void", 0),
                prose(&part.name, &description).trim_end().to_owned() + "\n",
                false,
            );
        }
        for entry in entries {
            let mut numbered = |name: &str| {
                number += 1;
                format!("{path}{number:0width$}-{}", slug(name))
            };
            match entry {
                FileOrFolder::Folder(folder) => {
                    let inner = format!("{}/", numbered(&folder.part.name));
                    self.add_folder(folder, &inner, inherited.clone());
                }
                FileOrFolder::File(title, requests) => {
                    let ending = format!("{}.void", slug(&title.name));
                    let earlier =
                        self.earlier_files.iter().find(|name| name.split_once('-').is_some_and(|it| it.1 == ending));
                    let head = if earlier.is_some() { String::new() } else { prose(&title.name, &title.description) };
                    let file = earlier.cloned().unwrap_or_else(|| numbered(&title.name) + ".void");
                    let has_scripts = requests.iter().any(|request| request.part.scripts().next().is_some());
                    let texts: Vec<String> =
                        requests.into_iter().map(|it| self.sections.section(it, &inherited)).collect();
                    self.add_file(
                        file,
                        format!("{head}{}", texts.join("\n\n")).trim_end().to_owned() + "\n",
                        has_scripts,
                    );
                }
            }
        }
    }

    fn add_file(&mut self, path: String, text: String, has_scripts: bool) {
        if has_scripts {
            self.project.scripted_files.push(path.clone());
        }
        self.project.files.push((path, text));
    }
}

/// Requests that follow each other share a file, which has the `name` of their folder.
fn entries_of(name: &str, items: Vec<Item>) -> Vec<FileOrFolder> {
    let (mut entries, mut is_file_open) = (Vec::new(), false);
    for item in items {
        match (item, entries.last_mut()) {
            (Item::Request(request), Some(FileOrFolder::File(_, requests)))
                if is_file_open && requests.len() < MAX_SECTIONS =>
            {
                requests.push(*request);
            }
            (Item::Request(request), _) => {
                entries.push(FileOrFolder::File(Part::new(name, ""), vec![*request]));
                is_file_open = true;
            }
            (Item::Folder(folder), _) => {
                entries.push(entry_of(*folder));
                is_file_open = false;
            }
        }
    }
    entries
}

fn entry_of(folder: Folder) -> FileOrFolder {
    let Part { plan, gaps, remarks, .. } = &folder.part;
    let hands_down =
        plan.auth.is_some() || plan.is_auth_off || plan.chain.is_some() || !gaps.is_empty() || !remarks.is_empty();
    if hands_down
        || folder.items.len() > MAX_SECTIONS
        || folder.items.iter().any(|item| matches!(item, Item::Folder(_)))
    {
        return FileOrFolder::Folder(folder);
    }
    let requests = folder
        .items
        .into_iter()
        .filter_map(|item| if let Item::Request(request) = item { Some(*request) } else { None });
    FileOrFolder::File(folder.part, requests.collect())
}
