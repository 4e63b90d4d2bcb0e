//! The text of each request, and of what a folder hands down.

use super::names::relative;
use crate::import::collection::{Note, Part, Request};
use crate::import::secrets::SecretKeeper;
use std::path::Path;
use std::sync::Arc;
use voiden_ls_format::inherited::InheritedTable;
use voiden_ls_format::{Document, Kind, compose, template};
use voiden_ls_model::dialect::Dialect;
use voiden_ls_model::options::NOT_IMPORTED;
use voiden_ls_model::{Plan, write};
use voiden_ls_project::INHERITED_FILE;

/// What the folders above a request hand down to it.
#[derive(Clone, Default)]
pub(super) struct Inherited {
    /// The options of the whole collection, which a request with options of its own has to link to.
    options: Option<InheritedTable>,
    /// Whether a bearer token replaces a header only when the request is sent, and only if it has a value by then.
    is_postman: bool,
    has_auth: bool,
    /// Whether that auth sets the header `Authorization`.
    authorizes: bool,
    auth_gap: Option<String>,
    gaps: Vec<String>,
}

impl Inherited {
    pub(super) fn at_root(dialect: Option<Dialect>) -> Self {
        Self { is_postman: dialect == Some(Dialect::Postman), ..Self::default() }
    }

    fn take_in(&mut self, part: &mut Part) {
        let plan = &mut part.plan;
        if plan.auth.is_some() || plan.is_auth_off {
            plan.is_auth_off &= self.has_auth;
            let authorizes = plan.auth.as_ref().is_some_and(|auth| match auth.auth_type.name {
                "apiKey" => false,
                "bearer" => !self.is_postman,
                _ => true,
            });
            (self.has_auth, self.authorizes, self.auth_gap) = (plan.auth.is_some(), authorizes, part.auth_gap.take());
        }
        for gap in part.gaps.drain(..) {
            if !self.gaps.contains(&gap) {
                self.gaps.push(gap);
            }
        }
    }
}

pub(super) struct SectionWriter<'a> {
    root: &'a Path,
    keeper: SecretKeeper,
    notes: Vec<Note>,
}

impl<'a> SectionWriter<'a> {
    pub(super) fn new(root: &'a Path, keeper: SecretKeeper, notes: Vec<Note>) -> Self {
        Self { root, keeper, notes }
    }

    pub(super) fn finish(self) -> (SecretKeeper, Vec<Note>) {
        (self.keeper, self.notes)
    }

    /// The blocks of a folder, which may be none. They are added to what is `inherited`.
    pub(super) fn shared_blocks(&mut self, part: &mut Part, inherited: &mut Inherited) -> String {
        inherited.take_in(part);
        let (text, document) = self.without_secrets(part, |plan| write::other_blocks(plan, &[]).join("\n\n"));
        if let Some(node) = document.blocks().iter().filter_map(|it| it.node.as_ref()).find(|it| it.is(Kind::Options)) {
            let (file, uid) = (format!("/{INHERITED_FILE}"), node.uid().map(str::to_owned));
            inherited.options = Some(InheritedTable { file, node: Arc::clone(node), uid });
        }
        text
    }

    pub(super) fn section(&mut self, request: Request, inherited: &Inherited) -> String {
        let (Request { mut part, id, description_file, .. }, mut inherited) = (request, inherited.clone());
        inherited.take_in(&mut part);
        for gap in inherited.gaps.into_iter().chain(inherited.auth_gap) {
            part.add_option(NOT_IMPORTED, template::escaped(&gap));
            self.notes.push(Note { place: part.place.clone(), message: gap, fails: true });
        }
        // In other clients the auth replaces such a header, while here a row would win.
        for row in part.plan.headers.iter_mut().filter(|row| inherited.authorizes && row.is_named("authorization")) {
            row.is_disabled = true;
        }
        // A script may name the next request by its id.
        let uid = id.filter(|id| uuid::Uuid::try_parse(id).is_ok()).unwrap_or_else(compose::new_uid);
        let blocks_of = |plan: &Plan| {
            [vec![write::request_block(plan, &uid)], write::other_blocks(plan, &[])].concat().join("\n\n")
        };
        let (blocks, document) = self.without_secrets(&mut part, blocks_of);

        let mut texts = vec![compose::separator(&part.label()), prose("", &part.description) + &blocks];
        if document.blocks().iter().filter_map(|block| block.node.as_ref()).any(|node| node.is(Kind::Options)) {
            texts.extend(inherited.options.and_then(|table| table.keeping_block(&[])));
        }
        texts.extend(description_file.map(|path| write::description_link(&relative(self.root, &path))));
        texts.join("\n\n")
    }

    /// The text of a part's blocks once its credentials are variables, and those blocks as they were first written.
    fn without_secrets(&mut self, part: &mut Part, blocks_of: impl Fn(&Plan) -> String) -> (String, Document) {
        let document = Document::parse(blocks_of(&part.plan));
        let findings = self.keeper.take_from(&mut part.plan, &document);
        if findings.is_in_script {
            part.remarks
                .push("a script seems to hold a credential; move that to the private environment file".to_owned());
        }
        self.notes.extend(part.remarks.drain(..).map(|remark| Note::remark(&part.place, remark)));
        if !findings.has_changed_plan {
            return (document.text().to_owned(), document);
        }
        let text = blocks_of(&part.plan);
        // Each block has a new uid now, and a link needs that of the options.
        let document = if part.plan.options.is_empty() { document } else { Document::parse(text.clone()) };
        (text, document)
    }
}

/// A title and a description, each followed by a blank line. A description that could be taken for blocks is quoted.
pub(super) fn prose(title: &str, description: &str) -> String {
    let mut text =
        if title.is_empty() { String::new() } else { format!("# {}\n\n", title.replace(char::is_control, " ")) };
    let description =
        description.replace("\r\n", "\n").replace(|c: char| c.is_control() && c != '\n' && c != '\t', " ");
    let is_syntax = |line: &str| {
        ["```", "~~~", "---", "<<<<<<<", ">>>>>>>", "<!--"].iter().any(|it| line.trim_start().starts_with(it))
    };
    let is_quoted = description.lines().any(is_syntax);
    for line in description.trim().lines() {
        text += &format!("{}\n", if is_quoted { format!("> {line}") } else { line.to_owned() }.trim_end());
    }
    if description.trim().is_empty() { text } else { text + "\n" }
}
