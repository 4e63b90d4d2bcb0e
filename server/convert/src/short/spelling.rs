//! How each kind of block is spelt in a view, and where its values are in the source.

use voiden_ls_format::Kind;
use voiden_ls_format::template;
use voiden_ls_model::plan::protocol::CAPABILITIES;

/// A line that starts with `@` and a word.
#[derive(Debug)]
pub struct Directive {
    pub word: &'static str,
    pub kind: Kind,
    /// What follows the word. `«...»` marks a place to type, with its default.
    pub usage: &'static str,
}

const fn directive(word: &'static str, kind: Kind, usage: &'static str) -> Directive {
    Directive { word, kind, usage }
}

pub static DIRECTIVES: &[Directive] = &[
    directive("capture", Kind::Captures, "«id» = «body.id»"),
    directive("auth", Kind::Auth, "«bearer» «token»=«{{API_TOKEN}}»"),
    directive("option", Kind::Options, "«timeout» «30s»"),
    directive("query", Kind::Query, "«name» = «value»"),
    directive("path", Kind::Path, "«name» = «value»"),
    directive("cookie", Kind::Cookies, "«name» = «value»"),
    directive("form", Kind::Form, "«name» = «value»"),
    directive("part", Kind::Multipart, "«name» < «path»"),
    directive("header", Kind::Headers, "«Accept»: «application/json»"),
    directive("body", Kind::JsonBody, "«json»"),
    directive("variables", Kind::GraphQlVariables, ""),
    directive("proto", Kind::Proto, "file=«path» service=«Service» method=«Method»"),
    directive("call", Kind::McpOperation, "«tool» «name»"),
    directive("link", Kind::LinkedBlock, "«path» «uid»"),
    directive("include", Kind::LinkedFile, "«path»"),
    directive("openapi", Kind::OpenApiLink, "«path»"),
    directive("file", Kind::FileLink, "«path»"),
    directive("code", Kind::CodeBlock, "«json»"),
    directive("cells", Kind::Table, "«a» | «b»"),
    directive("paragraph", Kind::Paragraph, "«text»"),
    directive("heading", Kind::Heading, "«text»"),
    directive("quote", Kind::Blockquote, "«text»"),
];

/// The words of the lines that stand for a whole block.
pub(super) const OPAQUE_WORDS: [&str; 4] = ["record", "tool", "stitch", "block"];
/// The words after `@body`.
pub(super) const BODY_WORDS: [(&str, Kind); 3] =
    [("json", Kind::JsonBody), ("xml", Kind::XmlBody), ("yaml", Kind::YamlBody)];
/// The keys of `@proto`, for the values of a socket that follow its method and URL.
pub(super) const PROTO_KEYS: [&str; 4] = ["file", "package", "service", "method"];
/// The attribute of an `auth` block, which is written like one of its rows.
pub(super) const OAUTH2_CONFIG: &str = "oauth2Config";
/// Stands where a script's language does, for the older blocks.
pub(super) const OLD_SCRIPT: &str = "old";

pub(super) fn directive_named(word: &str) -> Option<&'static Directive> {
    DIRECTIVES.iter().find(|it| it.word.eq_ignore_ascii_case(word))
}

pub(super) fn word_of(kind: Kind) -> &'static str {
    DIRECTIVES.iter().find(|it| it.kind == kind).map_or("", |it| it.word)
}

/// Whether each row of such a block is a line of its own.
pub(super) fn has_row_lines(kind: Kind) -> bool {
    kind == Kind::Table || (kind != Kind::Auth && kind.block_type().is_some_and(|it| it.table.is_some()))
}

/// Where a block has one of its values.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Slot {
    Attr(&'static str),
    ChildAttr(Kind, &'static str),
    /// The `content` of the block itself.
    Text,
    ChildText(Kind),
    /// The path of the one file that is linked in it.
    File,
}

/// The values of a kind of block besides its rows. Absent if it has no short spelling. `capability` is that of an MCP call.
pub(super) fn slots(kind: Kind, capability: &str) -> Option<Vec<Slot>> {
    use Slot::{Attr, ChildAttr, ChildText};
    Some(match kind {
        Kind::Separator => vec![Attr("label")],
        Kind::Request | Kind::Api => vec![ChildText(Kind::Method), ChildText(Kind::Url)],
        Kind::GraphQl => vec![ChildText(Kind::GraphQlUrl), ChildAttr(Kind::GraphQlBody, "body")],
        Kind::Socket => {
            let proto = ["filePath", "packageName", "selectedService", "selectedMethod"]
                .map(|name| ChildAttr(Kind::Proto, name));
            [&[ChildText(Kind::SocketMethod), ChildText(Kind::SocketUrl)][..], &proto].concat()
        }
        Kind::Mcp => {
            let named = CAPABILITIES.iter().find(|it| it.name.eq_ignore_ascii_case(capability));
            let operation = ["capabilityType", named.unwrap_or(&CAPABILITIES[0]).attr, "args"];
            [&[ChildText(Kind::McpUrl)][..], &operation.map(|name| ChildAttr(Kind::McpOperation, name))].concat()
        }
        Kind::JsonBody | Kind::XmlBody | Kind::YamlBody => vec![Attr("body"), Attr("contentType")],
        Kind::PreScript | Kind::PostScript | Kind::CodeBlock => vec![Attr("body"), Attr("language")],
        Kind::GraphQlVariables | Kind::OldPreScript | Kind::OldPostScript => vec![Attr("body")],
        Kind::FileBody => vec![Slot::File],
        Kind::Auth => vec![Attr("authType"), Attr(OAUTH2_CONFIG)],
        Kind::LinkedBlock => vec![Attr("originalFile"), Attr("blockUid")],
        Kind::LinkedFile => vec![Attr("originalFile"), Attr("sectionUid")],
        Kind::FileLink | Kind::OpenApiLink => vec![Attr("filePath")],
        Kind::Paragraph | Kind::Heading | Kind::Blockquote => vec![Slot::Text],
        Kind::Headers
        | Kind::Query
        | Kind::Path
        | Kind::Cookies
        | Kind::Options
        | Kind::Form
        | Kind::Multipart
        | Kind::Assertions
        | Kind::Captures
        | Kind::Table => Vec::new(),
        // These are one line that stands for the block.
        Kind::Stitch
        | Kind::Tool
        | Kind::Response
        | Kind::ResponseStatus
        | Kind::ResponseHeaders
        | Kind::ResponseBody
        | Kind::AssertionResults
        | Kind::SocketMessages
        | Kind::GrpcMessages
        | Kind::GraphQlEvents
        | Kind::McpResponse
        | Kind::Other => return None,
        // These are no blocks of their own.
        Kind::Method
        | Kind::Url
        | Kind::GraphQlUrl
        | Kind::GraphQlBody
        | Kind::SocketMethod
        | Kind::SocketUrl
        | Kind::Proto
        | Kind::McpUrl
        | Kind::McpOperation
        | Kind::ToolParams
        | Kind::ToolVerifies
        | Kind::Text => return None,
    })
}

/// The cell for what follows the `=` of a capture, which is a path unless it has references of its own.
pub(super) fn capture_cell(written: &str) -> String {
    if written.is_empty() || written.starts_with("{{") || written.contains("{{$") {
        written.to_owned()
    } else if written.starts_with('$') {
        format!("{{{{{written}}}}}")
    } else if let Some(name) = written.strip_prefix("header.") {
        // An assertion takes this spelling, so people type it here too.
        format!("{{{{$res.headers.{name}}}}}")
    } else {
        format!("{{{{$res.{written}}}}}")
    }
}

/// How a capture's cell is shown: `body.id` for `{{$res.body.id}}`.
pub fn shown_capture(cell: &str) -> &str {
    let whole = template::references(cell).find(|it| it.span.range().len() == cell.len());
    let Some(name) = whole.map(|it| it.name) else { return cell };
    let spellings = [name.strip_prefix("$res.").unwrap_or(name), name];
    spellings.into_iter().find(|shown| capture_cell(shown) == cell).unwrap_or(cell)
}
