//! Every block type and built-in plugin, described once.

mod tables;

pub use tables::{Table, TableRules};

use Role::{Child, Link, Part, Prose, Record, Request, Separator, Tool};

#[derive(Debug, PartialEq, Eq)]
pub struct Plugin {
    pub id: &'static str,
    /// The newest version whose files we read.
    pub version: &'static str,
}

const REST: Plugin = Plugin { id: "voiden-rest-api", version: "1.4.14" };
const AUTH: Plugin = Plugin { id: "voiden-advanced-auth", version: "2.0.10" };
const ASSERTIONS: Plugin = Plugin { id: "simple-assertions", version: "1.1.0" };
const SCRIPTING: Plugin = Plugin { id: "voiden-scripting", version: "1.1.11" };
const GRAPHQL: Plugin = Plugin { id: "voiden-graphql", version: "1.0.9" };
const SOCKETS: Plugin = Plugin { id: "voiden-sockets-grpcs", version: "1.1.9" };
const MCP_CLIENT: Plugin = Plugin { id: "voiden-mcp-client", version: "0.1.7" };
pub const MCP_TOOL: Plugin = Plugin { id: "voiden-mcp-tool", version: "0.1.5" };
const STITCH: Plugin = Plugin { id: "voiden-stitch", version: "1.4.8" };
pub const FAKER: Plugin = Plugin { id: "voiden-faker", version: "1.1.1" };

pub const PLUGINS: &[Plugin] =
    &[ASSERTIONS, AUTH, FAKER, GRAPHQL, MCP_CLIENT, MCP_TOOL, REST, SCRIPTING, SOCKETS, STITCH];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    /// Starts a section.
    Separator,
    /// Stands for blocks of another file.
    Link,
    /// Makes its section something to run.
    Request,
    /// Adds to the request beside it.
    Part,
    /// Only has meaning inside another block.
    Child,
    /// Describes a request for publishing, and leaves it as it is.
    Tool,
    /// The result of an earlier run, and never an input.
    Record,
    Prose,
}

impl Role {
    pub fn affects_request(self) -> bool {
        matches!(self, Request | Part | Child | Link)
    }
}

#[derive(Debug, PartialEq, Eq)]
pub struct BlockType {
    pub name: &'static str,
    pub role: Role,
    pub owner: Option<&'static Plugin>,
    /// Besides `uid` and the plugin stamp.
    pub attrs: &'static [&'static str],
    pub children: &'static [&'static str],
    /// Which table it holds, if any.
    pub table: Option<Table>,
    /// The columns of its table, if it has one.
    pub columns: &'static [&'static str],
    pub help: &'static str,
    /// The YAML of a new block, from the line after its `uid`. `«...»` marks a place to type, with its default.
    pub snippet: Option<&'static str>,
}

const fn block(name: &'static str, role: Role, help: &'static str) -> BlockType {
    BlockType { name, role, owner: None, attrs: &[], children: &[], table: None, columns: &[], help, snippet: None }
}

const fn table(table: Table, help: &'static str) -> BlockType {
    BlockType {
        table: Some(table),
        columns: table.rules().columns,
        children: &["table"],
        ..block(table.block(), Part, help)
    }
}

impl BlockType {
    const fn of(self, owner: &'static Plugin) -> Self {
        Self { owner: Some(owner), ..self }
    }

    const fn attrs(self, attrs: &'static [&'static str]) -> Self {
        Self { attrs, ..self }
    }

    const fn children(self, children: &'static [&'static str]) -> Self {
        Self { children, ..self }
    }

    const fn snippet(self, snippet: &'static str) -> Self {
        Self { snippet: Some(snippet), ..self }
    }
}

macro_rules! one_row {
    ($cells:literal) => {
        concat!("content:\n  - type: table\n    rows:\n      - row: [", $cells, "]")
    };
}

const BODY: &[&str] = &["body"];
const SCRIPT: &[&str] = &["body", "language"];

#[rustfmt::skip]
pub static BLOCK_TYPES: &[BlockType] = &[
    block("request-separator", Separator, "Starts a section. One section is one request.").attrs(&["label", "colorIndex"])
        .snippet("  label: \"«Name»\""),
    block("request", Request, "An HTTP request: its method and URL.").of(&REST).children(&["method", "url"])
        .snippet("content:\n  - type: method\n    content: «GET»\n  - type: url\n    content: \"«https://example.com»\""),
    block("api", Request, "An older name of `request`.").of(&REST).children(&["method", "url"]),
    block("method", Child, "The HTTP method. Its `content` counts, not `attrs.method`.").of(&REST).children(&["text"]),
    block("url", Child, "The URL. Without a scheme it is `http://`.").of(&REST).children(&["text"]),
    table(Table::Headers, "Request headers.").of(&REST)
        .snippet(one_row!(r#""«Accept»", "«application/json»""#)),
    table(Table::Query, "Query parameters, encoded and added to the URL.").of(&REST)
        .snippet(one_row!(r#""«name»", "«value»""#)),
    table(Table::Path, "Values for `{name}` and `:name` in the URL.").of(&REST)
        .snippet(one_row!(r#""«name»", "«value»""#)),
    table(Table::Cookies, "Cookies to send.").of(&REST)
        .snippet(one_row!(r#""«name»", "«value»""#)),
    table(Table::Options, "How the request is sent: timeout, redirects, TLS.").of(&REST)
        .snippet(one_row!(r#"«timeout», "«30s»""#)),
    table(Table::Form, "A URL-encoded form as the body.").of(&REST)
        .snippet(one_row!(r#""«name»", "«value»""#)),
    table(Table::Multipart, "A multipart form as the body, with text and files.").of(&REST)
        .snippet(one_row!(r#""«name»", "«value»""#)),
    block("json_body", Part, "A JSON body. Comments are removed.").of(&REST).attrs(BODY)
        .snippet("  body: |-\n    { «\"name\": \"value\"» }"),
    block("xml_body", Part, "An XML body. With a `Content-Type` row, any text.").of(&REST).attrs(BODY)
        .snippet("  body: |-\n    «<name>value</name>»"),
    block("yml_body", Part, "A YAML body.").of(&REST).attrs(BODY)
        .snippet("  body: |-\n    «name: value»"),
    block("restFile", Part, "A file as the body, sent byte for byte.").children(&["fileLink", "file"])
        .snippet("content:\n  - type: fileLink\n    attrs:\n      filePath: \"«»\""),
    table(Table::Auth, "How the request is authenticated.").of(&AUTH).attrs(&["authType", "oauth2Config"])
        .snippet(concat!("  authType: «bearer»\n", one_row!(r#"«token», "«{{API_TOKEN}}»""#))),
    table(Table::Assertions, "Checks on the response. One that fails, fails the section.").of(&ASSERTIONS)
        .snippet(one_row!(r#""", "«status»", «equals», "«200»""#)),
    table(Table::Captures, "Captures values of the response, for use as `{{process.name}}`.")
        .snippet(one_row!(r#"«id», "{{$res.«body.id»}}""#)),
    block("pre_script", Part, "A script that runs before the request is sent.").of(&SCRIPTING).attrs(SCRIPT)
        .snippet("  language: javascript\n  body: |-\n    «voiden.log(voiden.request.url);»"),
    block("post_script", Part, "A script that runs after the response has arrived.").of(&SCRIPTING).attrs(SCRIPT)
        .snippet("  language: javascript\n  body: |-\n    «voiden.log(voiden.response.status);»"),
    block("pre_request_block", Part, "An older script block; `pre_script` replaces it.").attrs(&["body"]),
    block("post_request_block", Part, "An older script block; `post_script` replaces it.").attrs(&["body"]),
    block("linkedBlock", Link, "Stands for the block with `blockUid` in another file.").attrs(&["blockUid", "originalFile"])
        .snippet("  originalFile: \"«»\"\n  blockUid: \"«»\""),
    block("linkedFile", Link, "Stands for another file, or for its section with `sectionUid`.").attrs(&["originalFile", "sectionUid"])
        .snippet("  originalFile: \"«»\""),

    block("gqlquery", Request, "A GraphQL operation.").of(&GRAPHQL).attrs(&["body", "endpoint"]).children(&["gqlurl", "gqlbody"])
        .snippet("content:\n  - type: gqlurl\n    content: \"«https://example.com/graphql»\"\n  - type: gqlbody\n    attrs:\n      body: |-\n        «query { __typename }»"),
    block("gqlurl", Child, "The GraphQL endpoint.").children(&["text"]),
    block("gqlbody", Child, "The GraphQL document.").attrs(&["body"]),
    block("gqlvariables", Part, "The variables of a GraphQL operation, as JSON.").of(&GRAPHQL).attrs(&["body"])
        .snippet("  body: |-\n    { «\"name\": \"value\"» }"),
    block("socket-request", Request, "A WebSocket connection or a gRPC call.").of(&SOCKETS).children(&["smethod", "surl", "proto"])
        .snippet("content:\n  - type: smethod\n    content: «WSS»\n  - type: surl\n    content: \"«wss://example.com»\""),
    block("smethod", Child, "`WS`, `WSS`, `GRPC` or `GRPCS`.").of(&SOCKETS).children(&["text"]),
    block("surl", Child, "The address of the socket.").of(&SOCKETS).children(&["text"]),
    block("proto", Child, "The proto file, service and method of a gRPC call.").of(&SOCKETS)
        .attrs(&["filePath", "fileName", "packageName", "selectedService", "selectedMethod", "callType"]),
    block("mcp-connection", Request, "A call to an MCP server.").of(&MCP_CLIENT).children(&["mcpurl", "mcpoperation"])
        .snippet("content:\n  - type: mcpurl\n    content: \"«https://example.com/mcp»\"\n  - type: mcpoperation\n    attrs:\n      capabilityType: «tool»\n      toolName: \"«name»\"\n      args: |-\n        { «\"name\": \"value\"» }"),
    block("mcpurl", Child, "The address of the MCP server.").children(&["text"]),
    block("mcpoperation", Child, "The tool, resource or prompt to ask for. Without a name, it lists them.").of(&MCP_CLIENT)
        .attrs(&["capabilityType", "toolName", "resourceUri", "promptName", "args"]),
    block("stitch", Request, "Runs a set of files.").of(&STITCH)
        .attrs(&["include", "exclude", "fileOrder", "stopOnFailure", "delayBetweenFiles", "isolateFiles", "environment", "scenarios", "dataSource", "parallel"]),
    block("tool", Tool, "Publishes a request as an MCP tool.").of(&MCP_TOOL).children(&["toolparams", "toolverifies"])
        .attrs(&["name", "title", "description", "annotations", "enabled", "requestUid", "requestSectionLabel", "requestFilePath", "onFailure", "verificationStatus"])
        .snippet(concat!(
            "  name: «get_order»\n  description: \"«What it does, for an agent.»\"\ncontent:\n",
            "  - type: toolparams\n    attrs:\n      rows:\n",
            "        - { name: «id», binds: «order_id», type: «string», required: true, testValue: \"«41»\" }\n",
            "  - type: toolverifies\n    attrs:\n      rows:\n        - { sectionLabel: \"«»\", role: happy-path, cadence: «hourly» }",
        )),
    block("toolparams", Child, "The arguments of a published tool.").of(&MCP_TOOL),
    block("toolverifies", Child, "The requests that show that a published tool works.").of(&MCP_TOOL),

    block("response", Record, "A recorded response. It has no effect on later runs.").of(&REST),
    block("response-status", Record, "Part of the desktop app's response view.").of(&REST),
    block("response-headers", Record, "Part of the desktop app's response view.").of(&REST),
    block("response-body", Record, "Part of the desktop app's response view.").of(&REST),
    block("assertion-results", Record, "Part of the desktop app's response view."),
    block("messages-node", Record, "Part of the desktop app's response view.").of(&SOCKETS),
    block("grpc-messages-node", Record, "Part of the desktop app's response view.").of(&SOCKETS),
    block("gqlsubscriptionevents", Record, "Part of the desktop app's response view."),
    block("mcp-response", Record, "Part of the desktop app's response view.").of(&MCP_CLIENT),

    block("paragraph", Prose, "Prose, kept as a block so that it can be linked."),
    block("heading", Prose, "A heading, kept as a block so that it can be linked."),
    block("blockquote", Prose, "A quotation, kept as a block so that it can be linked."),
    block("codeBlock", Prose, "A code sample. It is never run."),
    block("table", Prose, "Rows of cells. On its own it is prose."),
    block("text", Prose, "A run of text."),
    block("openapispecLink", Prose, "The OpenAPI description that the Voiden app checks responses against. It has no effect here.")
        .attrs(&["filePath", "filename", "isExternal"]),
    block("fileLink", Prose, "A file, by its path from the project root.").attrs(&["filePath", "filename"]),
];

/// `socket-request` has two uses, and its own snippet is for the other.
#[rustfmt::skip]
pub static GRPC_REQUEST: BlockType = block("socket-request", Request, "A gRPC call. A `json_body` is its message.")
    .snippet(concat!(
        "content:\n  - type: smethod\n    content: «GRPCS»\n  - type: surl\n    content: \"«grpcs://example.com»\"\n",
        "  - type: proto\n    attrs:\n      filePath: \"«»\"\n      selectedService: «Service»\n      selectedMethod: «Method»",
    ));

/// What the blocks of an installed plugin count as, once a section is resolved.
pub static PLUGIN_REQUEST: BlockType = block("plugin request", Request, "A request that an installed plugin builds.");
pub static PLUGIN_PART: BlockType = block("plugin block", Part, "A block that an installed plugin reads.");

pub fn block_type(name: &str) -> Option<&'static BlockType> {
    BLOCK_TYPES.iter().find(|it| it.name == name)
}

/// The block type that `name` most likely misspells, or is short for.
pub fn closest_block_type(name: &str) -> Option<&'static BlockType> {
    let misspelt = crate::closest(name, BLOCK_TYPES.iter().map(|it| it.name)).and_then(block_type);
    misspelt.or_else(|| {
        let written = stem(name);
        BLOCK_TYPES.iter().find(|it| it.role == Part && stem(it.name) == written)
    })
}

/// `header` for `headers-table`, `Headers` and `headers_block`.
fn stem(name: &str) -> String {
    let letters = name.to_ascii_lowercase().replace(|c: char| !c.is_ascii_alphanumeric(), "");
    let endings = ["table", "body", "block", "params"];
    let stem = endings.iter().find_map(|ending| letters.strip_suffix(ending)).unwrap_or(&letters);
    stem.trim_end_matches('s').replace("yaml", "yml")
}

pub fn plugin(id: &str) -> Option<&'static Plugin> {
    PLUGINS.iter().find(|it| it.id == id)
}
