//! The `.http` and `.rest` files of REST Client, JetBrains and Visual Studio.
//!
//! What only those clients have is taken out of each request here. The rest is read as the short form is.

mod blocks;
mod environments;
mod references;

use super::collection::{Collection, Folder, Note, Part, Request, Variable};
use super::responses::Wanted;
use super::source::{Disk, ReadError, SourceFile};
use super::templates;
use crate::{curl, short};
use blocks::{Block, Script};
use references::References;
use voiden_ls_format::template;
use voiden_ls_model::dialect::Dialect;
use voiden_ls_model::options::OMIT_HEADERS;
use voiden_ls_model::plan::{Body, parse_duration};

/// All files are one collection, with a file for each.
pub(super) fn read(files: &[SourceFile], disk: &dyn Disk) -> Result<Vec<Collection>, ReadError> {
    let (settings, sources): (Vec<_>, Vec<_>) = files.iter().partition(|file| environments::is_file(&file.name()));
    let (mut collection, mut wanted) = (Collection::default(), Wanted::default());
    environments::read(&settings, &sources, disk, &mut collection)?;
    for file in sources {
        let folder = folder_of(file, disk, &mut collection, &mut wanted)?;
        if collection.name().is_empty() {
            collection.root.part.name = file.stem();
        }
        if !folder.items.is_empty() {
            collection.root.add_folder(folder);
        }
    }
    if collection.has_no_request() {
        return Ok(Vec::from_iter((!collection.environments.is_empty()).then_some(collection)));
    }
    wanted.add_captures(&mut collection.root);
    collection.root.part.add_option("cookie_jar", "true");
    collection.dialect = collection.root.has_scripts().then_some(Dialect::JetBrains);
    Ok(vec![collection])
}

fn folder_of(
    file: &SourceFile,
    disk: &dyn Disk,
    collection: &mut Collection,
    wanted: &mut Wanted,
) -> Result<Folder, ReadError> {
    let blocks = blocks::split(&file.text);
    let mut references = References::new(file, disk, &blocks, wanted);
    let mut folder = Folder { part: Part::new(&file.stem(), ""), items: Vec::new() };
    // A variable also holds above its first definition.
    for (line, name, value) in blocks.iter().flat_map(|block| &block.variables) {
        if !references.has_variable(name) {
            define(name, value, &format!("{}:{line}", file.place()), &mut references, collection);
        }
    }
    let (mut comments, mut unread) = (Vec::new(), None);
    for block in &blocks {
        for (line, name, value) in &block.variables {
            define(name, value, &format!("{}:{line}", file.place()), &mut references, collection);
        }
        for (line, command) in &block.commands {
            let message = format!("`{command}` is left out; each imported request runs once, in its own file");
            collection.notes.push(Note::remark(format!("{}:{line}", file.place()), message));
        }
        if block.head.is_empty() {
            let title = Some(block.title).filter(|title| !title.is_empty());
            comments.extend(title.into_iter().chain(block.comments.iter().copied()));
            continue;
        }
        let mut part = part_of(block, file, disk, &mut references);
        part.description = comments.drain(..).chain([part.description.as_str()]).collect::<Vec<_>>().join("\n");
        if part.plan.url.is_empty() {
            let cause = part.gaps.first().map_or("it has no URL", String::as_str);
            unread.get_or_insert_with(|| file.error_at(block.line, format!("is no request: {cause}")));
        }
        let id = block.name().map(|name| references.id_of(name));
        folder.add_request(Request { part, id, source: file.path.clone(), description_file: None });
    }
    collection.variables.append(&mut references.from_dotenv);
    if !comments.is_empty() {
        folder.part.description = comments.join("\n");
    }
    // A file in which nothing is a request is of another kind.
    match unread.filter(|_| folder.requests_mut().iter().all(|request| request.part.plan.url.is_empty())) {
        Some(error) => Err(error),
        None => Ok(folder),
    }
}

fn define(name: &str, written: &str, place: &str, references: &mut References<'_>, collection: &mut Collection) {
    if references.written_value(name) == Some(written) {
        return;
    }
    let (value, gaps) = references.translated_with_gaps(written);
    collection
        .notes
        .extend(gaps.iter().map(|gap| Note::remark(place, format!("`{name}` holds {gap}, which is not carried over"))));
    // A whole header is put where it is used.
    let is_header =
        written.split_once(": ").is_some_and(|(start, _)| start.chars().all(|c| c.is_ascii_alphanumeric() || c == '-'));
    let own_name = if is_header && references.is_used_as_line(name) {
        name.to_owned()
    } else {
        collection.define_locally(Variable::new(name, value), place)
    };
    references.add_variable(name, own_name, written, gaps);
}

fn part_of(block: &Block<'_>, file: &SourceFile, disk: &dyn Disk, references: &mut References<'_>) -> Part {
    let mut comments = block.comments.clone();
    let name = match (block.title, block.name()) {
        ("", Some(name)) => name,
        ("", None) if comments.first().is_some_and(|it| it.len() <= 80) => comments.remove(0),
        (title, _) => title,
    };
    let mut part = Part {
        place: format!("{}:{}", file.place(), block.line),
        description: comments.join("\n"),
        ..Part::new(name, "")
    };
    let beside = |path: &str, part: &mut Part| {
        let text = disk.text_beside(path, &file.path);
        part.gaps
            .extend(text.is_none().then(|| format!("the file `{path}`, which is hidden, or not beside the source")));
        text.unwrap_or_default()
    };
    let mut body = block.body.join("\n");
    // With `@`, the variables in the file are filled in.
    if let Some(rest) = body.strip_prefix("<@").filter(|rest| !rest.contains('\n')) {
        body = beside(rest.split_once(' ').map_or(rest, |(_, path)| path).trim(), &mut part);
    }
    read_request(block, &body, references, &mut part);
    for (is_before, script) in &block.scripts {
        let mut source = match script {
            Script::Inline(source) => source.clone(),
            Script::File(path) => beside(path, &mut part),
        };
        let is_import = |line: &str| line.trim_start().starts_with("import ");
        if source.lines().any(is_import) {
            part.gaps.push("a script's `import`, which is commented out; write `require` instead".to_owned());
            source = source.lines().flat_map(|line| [if is_import(line) { "// " } else { "" }, line, "\n"]).collect();
        }
        part.add_script(*is_before, &source);
    }
    for (name, value) in &block.settings {
        add_setting(name, value, &mut part);
    }
    part.remarks
        .extend(block.outputs.iter().map(|line| format!("`{line}` is left out; `run --record` keeps a response")));
    part.gaps.extend(block.errors.iter().cloned());
    part
}

fn read_request(block: &Block<'_>, body: &str, references: &mut References<'_>, part: &mut Part) {
    if curl::starts(block.head[0]) {
        let (command, gaps) = references.translated_with_gaps(&[&block.head.join("\n"), body].join("\n"));
        let names = template::references(&command).map(|it| it.name.to_owned()).collect();
        match curl::parse_all(&command, &curl::Variables { names, values: Vec::new() }) {
            Ok(sections) if sections.len() == 1 => part.plan = sections[0].plan.clone(),
            Ok(_) => part.gaps.push("a curl command that makes several requests".to_owned()),
            Err(reason) => part.gaps.push(format!("its curl command: {reason}")),
        }
        return part.gaps.extend(gaps);
    }
    let head = Vec::from_iter(block.head.iter().map(|line| references.header_in(line))).join("\n");
    let has_file = body.lines().any(|line| line.starts_with("< "));
    let is_multipart = head.to_ascii_lowercase().contains("multipart/form-data");
    if has_file && !is_multipart && body.contains('\n') {
        part.gaps.push("a body that joins a file with other text".to_owned());
    }
    let body = match body {
        _ if has_file || is_multipart => body.to_owned(),
        // A body that looks like a header has to be named as one.
        _ if body
            .lines()
            .next()
            .is_some_and(|line| line.split_once(": ").is_some_and(|it| !it.0.contains([' ', '"', '{', '<']))) =>
        {
            format!("@body xml\n{}", short::body_text(body))
        }
        _ => short::body_text(body),
    };
    let (text, gaps) = references.translated_with_gaps(&format!("{head}\n\n{body}"));
    let (plan, errors) = short::read_plan(&text);
    part.plan = plan;
    part.gaps.extend(gaps.into_iter().chain(errors));
    if part.plan.url.value == "*" {
        part.gaps.push("the request target `*`".to_owned());
    }
    let content_type = part.plan.header("content-type").map(|row| row.value.value.to_ascii_lowercase());
    match (&mut part.plan.body, content_type) {
        (Body::Text { text, .. }, Some(form)) if form.contains("urlencoded") => {
            text.value = templates::encoded(&text.value, |c| c == ' ');
        }
        (Body::Text { .. } | Body::File(_), None) if part.plan.protocol.is_http() => {
            part.add_option(OMIT_HEADERS, "Content-Type");
        }
        _ => {}
    }
}

/// Takes a comment such as `# @no-redirect`.
fn add_setting(name: &str, value: &str, part: &mut Part) {
    match name {
        "name" | "no-log" => {}
        "no-redirect" => part.add_option("follow_redirects", "false"),
        "no-cookie-jar" => part.add_option("cookie_jar", "false"),
        "timeout" if parse_duration(value).is_ok() => part.add_option("timeout", value),
        "prompt" => part.remarks.push(format!(
            "nothing asks for `{}`; give it a value, as with `--env-var`",
            value.split(' ').next().unwrap_or_default()
        )),
        // The client asks before it sends such a request.
        "note" => {
            part.add_option("skip", "true");
            part.remarks.push("it has the option `skip`, since nothing asks before a request is sent".to_owned());
        }
        _ => part.remarks.push(format!("`@{name}` has no effect")),
    }
}
