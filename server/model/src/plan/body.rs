//! Which of a section's body blocks is sent, by the rules of Voiden's desktop app.

use crate::json_text;
use crate::place::{Place, essence, place_for};
use crate::request::payload::file_name;
use crate::rows::{self, Pair, has_references, unplaced};
use serde_json::Value;
use voiden_ls_format::catalog::Table;
use voiden_ls_format::{Code, Kind, Node, Problem, Text, template};
use voiden_ls_project::{Section, SectionBlock};

/// Each text block, and the content types that pick it. The first is its default.
pub(crate) const TEXT_BLOCKS: [(Kind, &[&str]); 3] = [
    (Kind::JsonBody, &["application/json", "application/hal+json", "text/json"]),
    (Kind::XmlBody, &["application/xml", "text/xml"]),
    (Kind::YamlBody, &["application/x-yaml", "application/yaml", "text/yaml", "text/x-yaml"]),
];

/// The `content_type` of JSON that is yet to be written, and whose comments are not to be sent.
pub const JSON_WITH_COMMENTS: &str = "application/jsonc";

/// The body of a request, as a template.
#[derive(Clone, Debug, Default)]
pub enum Body {
    #[default]
    None,
    /// Any text. `content_type` holds unless a header row sets one.
    Text {
        text: Text,
        content_type: String,
    },
    /// A URL-encoded form.
    Form(Vec<Pair>),
    Multipart(Vec<Pair>),
    /// The path of a file that is sent as it is.
    File(Text),
}

impl Body {
    /// A text that is yet to be written. It is JSON, unless a `Content-Type` row says otherwise.
    pub fn of_text(text: impl Into<String>) -> Self {
        Self::Text { text: unplaced(text), content_type: "application/json".to_owned() }
    }

    /// A file that is yet to be named in a block.
    pub fn of_file(path: impl Into<String>) -> Self {
        Self::File(unplaced(path))
    }

    pub fn choose(section: &Section, headers: &[Pair], problems: &mut Vec<Problem>) -> Self {
        let declared_type = declared_type(headers);
        let candidates: Vec<&SectionBlock> = section.blocks.iter().filter(|block| holds_body(&block.node)).collect();
        let chosen = winner(&candidates, declared_type);
        let kind = chosen.map(|block| block.node.kind);
        let mut used: Vec<&SectionBlock> =
            candidates.iter().copied().filter(|block| Some(block.node.kind) == kind).collect();

        let body = match chosen.map(|block| (block.node.kind, block)) {
            None => Self::None,
            Some((Kind::FileBody, _)) => files(used.iter().flat_map(|block| block.node.file_paths()).collect()),
            Some((Kind::Form, _)) => Self::Form(rows::pooled(section, Table::Form, problems)),
            Some((Kind::Multipart, _)) => Self::Multipart(rows::pooled(section, Table::Multipart, problems)),
            Some((kind, block)) => {
                let first = |is_imported| used.iter().copied().find(|block| block.is_imported == is_imported);
                used = match first(true).zip(first(false)) {
                    Some((imported, local)) if kind == Kind::JsonBody => vec![imported, local],
                    None if kind == Kind::JsonBody => vec![used[0]],
                    _ => vec![block],
                };
                text_body(&used, declared_type, problems)
            }
        };
        // An imported body that a local one overrides is meant to lose.
        let is_overridden = |block: &SectionBlock| block.is_imported && used.iter().any(|it| !it.is_imported);
        let unused = candidates
            .iter()
            .filter(|block| !used.iter().any(|it| std::ptr::eq(*it, **block)) && !is_overridden(block));
        problems.extend(unused.map(|block| surplus(&block.node, kind)));
        body
    }

    /// Every text block in order, for a protocol that sends several.
    pub(crate) fn each_text(section: &Section, problems: &mut Vec<Problem>) -> Vec<Self> {
        let blocks = section.blocks.iter().filter(|block| holds_body(&block.node));
        let (texts, others): (Vec<_>, Vec<_>) = blocks.partition(|block| is_text_block(&block.node));
        problems.extend(others.iter().map(|block| not_sent(&block.node, "only text blocks become frames")));
        let headers = rows::pooled(section, Table::Headers, &mut Vec::new());
        let mut frames = Vec::new();
        for block in texts {
            let declared = frame_type(&block.node, declared_type(&headers));
            let mut frame = text_body(&[block], declared, problems);
            if let (Self::Text { content_type, .. }, Some(declared)) = (&mut frame, declared) {
                content_type.clone_from(&declared.value);
            }
            frames.push(frame);
        }
        frames
    }

    /// The type that a text block of the section has only by its `contentType` attribute.
    pub fn type_from_attribute(section: &Section, block: &Node) -> Option<String> {
        let content_type = default_content_type(block);
        let has_effect = content_type != type_of_block(block) && type_from_row(section, block)?.is_none();
        has_effect.then_some(content_type)
    }

    /// Whether a `json_body` of the section goes out as a type other than JSON, and so with its comments.
    pub fn keeps_comments(section: &Section, block: &Node) -> bool {
        let Some(declared) = type_from_row(section, block) else { return false };
        let content_type = declared.filter(|it| !has_references(it));
        place_for(&content_type.map_or_else(|| default_content_type(block), |it| it.value)) != Place::Json
    }

    /// The JSON in an attribute, such as the variables of a query. Unlike an HTTP body, it has to be valid.
    pub(crate) fn from_attr(block: Option<&Node>, name: &str, problems: &mut Vec<Problem>) -> Self {
        let Some((block, yaml)) = block.and_then(|it| Some((it, it.attrs.get(name)?))) else { return Self::None };
        let as_yaml =
            (yaml.is_map() || yaml.as_list().is_some()).then(|| Text::new(yaml.to_json().to_string(), yaml.span));
        let Some(mut text) = as_yaml.or_else(|| block.attr(name)) else { return Self::None };
        text.value = json_text::without_comments(&text.value);
        if text.value.trim().is_empty() {
            return Self::None;
        }
        if !has_references(&text)
            && let Err(error) =
                serde_json::from_str::<serde::de::IgnoredAny>(&template::with_escapes_as(&text.value, " "))
        {
            let problem = Problem::error(Code::InvalidJson, text.span, format!("`{name}` is not valid JSON: {error}"));
            problems.push(problem.with_help("write it as `{\"name\": value}`"));
        }
        Self::Text { text, content_type: "application/json".to_owned() }
    }

    /// Warnings for a protocol that sends no body block.
    pub fn unsent(section: &Section, reason: &str) -> Vec<Problem> {
        let blocks = section.blocks.iter().filter(|block| !block.is_imported && holds_body(&block.node));
        blocks.map(|block| not_sent(&block.node, reason)).collect()
    }

    pub fn rows(&self) -> &[Pair] {
        match self {
            Self::Form(rows) | Self::Multipart(rows) => rows,
            _ => &[],
        }
    }

    /// The text of the body, or the path of its file.
    pub fn text(&self) -> Option<&Text> {
        match self {
            Self::Text { text, .. } | Self::File(text) => Some(text),
            _ => None,
        }
    }

    pub fn uploads(&self) -> impl Iterator<Item = &Text> {
        let single = self.text().filter(|_| matches!(self, Self::File(_)));
        self.rows().iter().flat_map(|row| &row.files).chain(single)
    }
}

fn declared_type(headers: &[Pair]) -> Option<&Text> {
    let row = headers.iter().rfind(|row| row.key.value.eq_ignore_ascii_case("content-type"));
    row.map(|row| &row.value).filter(|value| !value.is_empty())
}

/// The frames of a socket may differ, so a `Content-Type` row is only for those that are not what their block says.
fn frame_type<'a>(block: &Node, declared: Option<&'a Text>) -> Option<&'a Text> {
    let body = block.attr("body").unwrap_or_default().value;
    let body = body.trim_start();
    let has_own_type = default_content_type(block) != type_of_block(block)
        || (block.is(Kind::JsonBody) && (body.is_empty() || body.starts_with(['{', '[', '"'])))
        || (block.is(Kind::XmlBody) && body.starts_with('<'));
    declared.filter(|it| !has_own_type && place_for(&it.value) != Place::Json)
}

/// The `Content-Type` row that counts for a text block. The outer `None` is for a protocol whose types are fixed.
fn type_from_row(section: &Section, block: &Node) -> Option<Option<Text>> {
    let headers = rows::pooled(section, Table::Headers, &mut Vec::new());
    let declared = declared_type(&headers);
    match section.request() {
        Some(request) if request.is(Kind::Socket) && request.child(Kind::Proto).is_none() => {
            Some(frame_type(block, declared).cloned())
        }
        Some(request) if !request.is(Kind::Request) && !request.is(Kind::Api) => None,
        _ => Some(declared.cloned()),
    }
}

fn is_text_block(node: &Node) -> bool {
    TEXT_BLOCKS.iter().any(|(kind, _)| node.is(*kind))
}

fn holds_body(node: &Node) -> bool {
    match node.kind {
        Kind::FileBody => node.file_paths().next().is_some(),
        Kind::Form | Kind::Multipart => node.enabled_rows().next().is_some(),
        _ => is_text_block(node) && node.attrs.get("body").is_some_and(|body| body.as_str() != Some("")),
    }
}

fn winner<'a>(candidates: &[&'a SectionBlock], declared_type: Option<&Text>) -> Option<&'a SectionBlock> {
    let latest_first = || candidates.iter().rev().copied();
    let declared = declared_type.map(|it| essence(&it.value)).unwrap_or_default();
    let family = TEXT_BLOCKS.iter().find(|(_, types)| types.contains(&declared.as_str()));
    latest_first().find(|block| block.node.is(Kind::FileBody)).or_else(|| match family {
        Some((kind, _)) => (latest_first().filter(|block| block.node.is(*kind)).min_by_key(|block| block.is_imported))
            .or_else(|| latest_first().find(|block| is_text_block(&block.node))),
        None => latest_first().next(),
    })
}

fn surplus(block: &Node, sent: Option<Kind>) -> Problem {
    let (reason, help) = match sent {
        None => ("the `Content-Type` row asks for a text body".to_owned(), "remove or disable that row"),
        Some(Kind::JsonBody) if block.is(Kind::JsonBody) => ("only the first one is".to_owned(), "remove one of them"),
        Some(sent) => (format!("a request has one body, and here it is a `{sent}`"), "remove one of them"),
    };
    not_sent(block, &reason).with_help(help)
}

fn not_sent(block: &Node, reason: &str) -> Problem {
    Problem::warning(
        Code::SurplusBlock,
        block.type_name.span,
        format!("this `{}` is not sent: {reason}", block.type_name.value),
    )
    .with_help("remove it")
}

/// Several files go out as a multipart form, each under its own name.
fn files(mut paths: Vec<Text>) -> Body {
    if paths.len() == 1 {
        return Body::File(paths.remove(0));
    }
    let part = |path: Text| {
        let key = Text::new(file_name(&path.value), path.span);
        Pair { key, files: vec![path], ..Pair::default() }
    };
    Body::Multipart(paths.into_iter().map(part).collect())
}

/// The body of a text block. `blocks` is the one to send, after the imported one to merge it into, if any.
fn text_body(blocks: &[&SectionBlock], declared_type: Option<&Text>, problems: &mut Vec<Problem>) -> Body {
    let Some((block, imported)) = blocks.split_last() else { return Body::None };
    let content_type = default_content_type(&block.node);
    let mut text = body_text(&block.node, problems);
    // A content type that comes from a variable is taken to suit the block.
    let effective_type = declared_type.filter(|it| !has_references(it)).map_or(&content_type, |it| &it.value);
    if block.node.is(Kind::JsonBody) && place_for(effective_type) == Place::Json {
        text.value = json_text::without_comments(&text.value);
        if let Some(imported) = imported.first() {
            let base = json_text::without_comments(&body_text(&imported.node, problems).value);
            match merged(&base, &text.value) {
                Some(merged) => text.value = merged,
                None => problems.push(
                    Problem::warning(
                        Code::SurplusBlock,
                        imported.node.type_name.span,
                        "this body is not merged into the local one",
                    )
                    .with_help("both must be valid JSON before variables are filled in"),
                ),
            }
        }
        problems.extend(not_json(&text, &block.node).filter(|_| essence(effective_type).ends_with("/json")));
    }
    Body::Text { text, content_type }
}

fn type_of_block(block: &Node) -> &'static str {
    TEXT_BLOCKS.iter().find(|(kind, _)| block.is(*kind)).map_or("text/plain", |(_, types)| types[0])
}

fn default_content_type(block: &Node) -> String {
    match block.attr("contentType").unwrap_or_default().value.as_str() {
        "text" => "text/plain",
        "html" => "text/html",
        full if full.contains('/') => full,
        _ => type_of_block(block),
    }
    .to_owned()
}

fn body_text(block: &Node, problems: &mut Vec<Problem>) -> Text {
    let Some(body) = block.attrs.get("body").filter(|body| body.as_str().is_none()) else {
        return block.attr("body").unwrap_or_default();
    };
    if !block.is(Kind::JsonBody) {
        problems.push(
            Problem::error(Code::InvalidBlock, body.span, "`body` is not text").with_help("write `body: |-` above it"),
        );
    }
    Text::new(format!("{:#}", body.to_json()), body.span)
}

fn merged(base: &str, overlay: &str) -> Option<String> {
    // JSON has no escape for braces, so a noncharacter holds its place.
    const ESCAPE: &str = "\u{fdd0}";
    let parse = |text| serde_json::from_str::<Value>(&template::with_escapes_as(text, ESCAPE)).ok();
    let mut value = parse(base)?;
    json_text::merge(&mut value, parse(overlay)?);
    Some(format!("{value:#}").replace(&format!("{ESCAPE}{{{{"), "\\{{"))
}

fn not_json(text: &Text, block: &Node) -> Option<Problem> {
    // A number can stand wherever a reference does.
    let stand_in = template::with_stand_ins(&text.value, "1");
    let error = serde_json::from_str::<serde::de::IgnoredAny>(&stand_in).err()?;
    crate::json_template::fault(&text.value)?;
    let problem =
        Problem::warning(Code::InvalidJson, block.type_name.span, format!("this body is not valid JSON: {error}"));
    if text.value.trim_start().starts_with(['{', '[']) {
        return Some(problem.with_help("it is sent as it is"));
    }
    Some(problem.with_help("it is sent as it is; for plain text, use an `xml_body` with a `Content-Type` header row"))
}
