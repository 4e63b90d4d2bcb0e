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
    pub kind: Kind,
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

const fn block(role: Role, help: &'static str) -> BlockType {
    BlockType {
        kind: Kind::Other,
        name: "",
        role,
        owner: None,
        attrs: &[],
        children: &[],
        table: None,
        columns: &[],
        help,
        snippet: None,
    }
}

const fn table(table: Table, help: &'static str) -> BlockType {
    BlockType { table: Some(table), columns: table.rules().columns, children: &["table"], ..block(Part, help) }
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

/// Makes [`Kind`] and [`BLOCK_TYPES`] of one list, so that neither can lack an entry of the other.
macro_rules! block_types {
    ($($kind:ident = $name:literal: $facts:expr,)*) => {
        /// The `type` of a block or of one of its children.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        pub enum Kind {
            $($kind,)*
            /// A type that the catalog does not have, such as a plugin's.
            Other,
        }

        impl Kind {
            pub fn named(name: &str) -> Self {
                match name {
                    $($name => Self::$kind,)*
                    _ => Self::Other,
                }
            }

            pub const fn name(self) -> &'static str {
                match self {
                    $(Self::$kind => $name,)*
                    Self::Other => "",
                }
            }
        }

        pub static BLOCK_TYPES: &[BlockType] = &[$(BlockType { kind: Kind::$kind, name: $name, ..$facts },)*];
    };
}

block_types! {
    Separator = "request-separator": block(Separator, "Starts a section. One section is one request.").attrs(&["label", "colorIndex"])
        .snippet("  label: \"«Name»\""),
    Request = "request": block(Request, "An HTTP request: its method and URL.").of(&REST).children(&["method", "url"])
        .snippet("content:\n  - type: method\n    content: «GET»\n  - type: url\n    content: \"«https://example.com»\""),
    Api = "api": block(Request, "An older name of `request`.").of(&REST).children(&["method", "url"]),
    Method = "method": block(Child, "The HTTP method. Its `content` counts, not `attrs.method`.").of(&REST).children(&["text"]),
    Url = "url": block(Child, "The URL. Without a scheme it is `http://`.").of(&REST).children(&["text"]),
    Headers = "headers-table": table(Table::Headers, "Request headers.").of(&REST)
        .snippet(one_row!(r#""«Accept»", "«application/json»""#)),
    Query = "query-table": table(Table::Query, "Query parameters, encoded and added to the URL.").of(&REST)
        .snippet(one_row!(r#""«name»", "«value»""#)),
    Path = "path-table": table(Table::Path, "Values for `{name}` and `:name` in the URL.").of(&REST)
        .snippet(one_row!(r#""«name»", "«value»""#)),
    Cookies = "cookies-table": table(Table::Cookies, "Cookies to send.").of(&REST)
        .snippet(one_row!(r#""«name»", "«value»""#)),
    Options = "options-table": table(Table::Options, "How the request is sent: timeout, retries, redirects, TLS, rows of data.").of(&REST)
        .snippet(one_row!(r#"«timeout», "«30s»""#)),
    Form = "url-table": table(Table::Form, "A URL-encoded form as the body.").of(&REST)
        .snippet(one_row!(r#""«name»", "«value»""#)),
    Multipart = "multipart-table": table(Table::Multipart, "A multipart form as the body, with text and files.").of(&REST)
        .snippet(one_row!(r#""«name»", "«value»""#)),
    JsonBody = "json_body": block(Part, "A JSON body. Comments are removed.").of(&REST).attrs(BODY)
        .snippet("  body: |-\n    { «\"name\": \"value\"» }"),
    XmlBody = "xml_body": block(Part, "An XML body. With a `Content-Type` row, any text.").of(&REST).attrs(BODY)
        .snippet("  body: |-\n    «<name>value</name>»"),
    YamlBody = "yml_body": block(Part, "A YAML body.").of(&REST).attrs(BODY)
        .snippet("  body: |-\n    «name: value»"),
    FileBody = "restFile": block(Part, "A file as the body, sent byte for byte.").children(&["fileLink", "file"])
        .snippet("content:\n  - type: fileLink\n    attrs:\n      filePath: \"«»\""),
    Auth = "auth": table(Table::Auth, "How the request is authenticated.").of(&AUTH).attrs(&["authType", "oauth2Config"])
        .snippet(concat!("  authType: «bearer»\n", one_row!(r#"«token», "«{{API_TOKEN}}»""#))),
    Assertions = "assertions-table": table(Table::Assertions, "Checks on the response. One that fails, fails the section.").of(&ASSERTIONS)
        .snippet(one_row!(r#""", "«status»", «equals», "«200»""#)),
    Captures = "runtime-variables": table(Table::Captures, "Captures values of the response, for use as `{{process.name}}`.")
        .snippet(one_row!(r#"«id», "{{$res.«body.id»}}""#)),
    PreScript = "pre_script": block(Part, "A script that runs before the request is sent.").of(&SCRIPTING).attrs(SCRIPT)
        .snippet("  language: javascript\n  body: |-\n    «voiden.log(voiden.request.url);»"),
    PostScript = "post_script": block(Part, "A script that runs after the response has arrived.").of(&SCRIPTING).attrs(SCRIPT)
        .snippet("  language: javascript\n  body: |-\n    «voiden.log(voiden.response.status);»"),
    OldPreScript = "pre_request_block": block(Part, "An older script block; `pre_script` replaces it.").attrs(&["body"]),
    OldPostScript = "post_request_block": block(Part, "An older script block; `post_script` replaces it.").attrs(&["body"]),
    LinkedBlock = "linkedBlock": block(Link, "Stands for the block with `blockUid` in another file.").attrs(&["blockUid", "originalFile"])
        .snippet("  originalFile: \"«»\"\n  blockUid: \"«»\""),
    LinkedFile = "linkedFile": block(Link, "Stands for another file, or for its section with `sectionUid`.").attrs(&["originalFile", "sectionUid"])
        .snippet("  originalFile: \"«»\""),

    GraphQl = "gqlquery": block(Request, "A GraphQL operation.").of(&GRAPHQL).attrs(&["body", "endpoint"]).children(&["gqlurl", "gqlbody"])
        .snippet("content:\n  - type: gqlurl\n    content: \"«https://example.com/graphql»\"\n  - type: gqlbody\n    attrs:\n      body: |-\n        «query { __typename }»"),
    GraphQlUrl = "gqlurl": block(Child, "The GraphQL endpoint.").children(&["text"]),
    GraphQlBody = "gqlbody": block(Child, "The GraphQL document.").attrs(&["body"]),
    GraphQlVariables = "gqlvariables": block(Part, "The variables of a GraphQL operation, as JSON.").of(&GRAPHQL).attrs(&["body"])
        .snippet("  body: |-\n    { «\"name\": \"value\"» }"),
    Socket = "socket-request": block(Request, "A WebSocket connection or a gRPC call.").of(&SOCKETS).children(&["smethod", "surl", "proto"])
        .snippet("content:\n  - type: smethod\n    content: «WSS»\n  - type: surl\n    content: \"«wss://example.com»\""),
    SocketMethod = "smethod": block(Child, "`WS`, `WSS`, `GRPC` or `GRPCS`.").of(&SOCKETS).children(&["text"]),
    SocketUrl = "surl": block(Child, "The address of the socket.").of(&SOCKETS).children(&["text"]),
    Proto = "proto": block(Child, "The proto file, service and method of a gRPC call.").of(&SOCKETS)
        .attrs(&["filePath", "fileName", "packageName", "selectedService", "selectedMethod", "callType"]),
    Mcp = "mcp-connection": block(Request, "A call to an MCP server.").of(&MCP_CLIENT).children(&["mcpurl", "mcpoperation"])
        .snippet("content:\n  - type: mcpurl\n    content: \"«https://example.com/mcp»\"\n  - type: mcpoperation\n    attrs:\n      capabilityType: «tool»\n      toolName: \"«name»\"\n      args: |-\n        { «\"name\": \"value\"» }"),
    McpUrl = "mcpurl": block(Child, "The address of the MCP server.").children(&["text"]),
    McpOperation = "mcpoperation": block(Child, "The tool, resource or prompt to ask for. Without a name, it lists them.").of(&MCP_CLIENT)
        .attrs(&["capabilityType", "toolName", "resourceUri", "promptName", "args"]),
    Stitch = "stitch": block(Request, "Runs a set of files.").of(&STITCH)
        .attrs(&["include", "exclude", "fileOrder", "stopOnFailure", "delayBetweenFiles", "isolateFiles", "environment", "scenarios", "dataSource", "parallel"]),
    Tool = "tool": block(Tool, "Publishes a request as an MCP tool.").of(&MCP_TOOL).children(&["toolparams", "toolverifies"])
        .attrs(&["name", "title", "description", "annotations", "enabled", "requestUid", "requestSectionLabel", "requestFilePath", "onFailure", "verificationStatus"])
        .snippet(concat!(
            "  name: «get_order»\n  description: \"«What it does, for an agent.»\"\ncontent:\n",
            "  - type: toolparams\n    attrs:\n      rows:\n",
            "        - { name: «id», binds: «order_id», type: «string», required: true, testValue: \"«41»\" }\n",
            "  - type: toolverifies\n    attrs:\n      rows:\n        - { sectionLabel: \"«»\", role: happy-path, cadence: «hourly» }",
        )),
    ToolParams = "toolparams": block(Child, "The arguments of a published tool.").of(&MCP_TOOL),
    ToolVerifies = "toolverifies": block(Child, "The requests that show that a published tool works.").of(&MCP_TOOL),

    Response = "response": block(Record, "A recorded response. It has no effect on later runs.").of(&REST),
    ResponseStatus = "response-status": block(Record, "Part of the desktop app's response view.").of(&REST),
    ResponseHeaders = "response-headers": block(Record, "Part of the desktop app's response view.").of(&REST),
    ResponseBody = "response-body": block(Record, "Part of the desktop app's response view.").of(&REST),
    AssertionResults = "assertion-results": block(Record, "Part of the desktop app's response view."),
    SocketMessages = "messages-node": block(Record, "Part of the desktop app's response view.").of(&SOCKETS),
    GrpcMessages = "grpc-messages-node": block(Record, "Part of the desktop app's response view.").of(&SOCKETS),
    GraphQlEvents = "gqlsubscriptionevents": block(Record, "Part of the desktop app's response view."),
    McpResponse = "mcp-response": block(Record, "Part of the desktop app's response view.").of(&MCP_CLIENT),

    Paragraph = "paragraph": block(Prose, "Prose, kept as a block so that it can be linked."),
    Heading = "heading": block(Prose, "A heading, kept as a block so that it can be linked."),
    Blockquote = "blockquote": block(Prose, "A quotation, kept as a block so that it can be linked."),
    CodeBlock = "codeBlock": block(Prose, "A code sample. It is never run."),
    Table = "table": block(Prose, "Rows of cells. On its own it is prose."),
    Text = "text": block(Prose, "A run of text."),
    OpenApiLink = "openapispecLink": block(Prose, "The OpenAPI description that the request and its response are checked against.")
        .attrs(&["filePath", "filename", "isExternal"])
        .snippet("  filePath: «openapi.yaml»"),
    FileLink = "fileLink": block(Prose, "A file, by its path from the project root.").attrs(&["filePath", "filename"]),
}

impl Kind {
    pub fn block_type(self) -> Option<&'static BlockType> {
        BLOCK_TYPES.get(self as usize)
    }
}

impl std::fmt::Display for Kind {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(self.name())
    }
}

/// `socket-request` has two uses, and its own snippet is for the other.
#[rustfmt::skip]
pub static GRPC_REQUEST: BlockType = BlockType { kind: Kind::Socket, name: Kind::Socket.name(), ..block(Request, "A gRPC call. A `json_body` is its message.") }
    .snippet(concat!(
        "content:\n  - type: smethod\n    content: «GRPCS»\n  - type: surl\n    content: \"«grpcs://example.com»\"\n",
        "  - type: proto\n    attrs:\n      filePath: \"«»\"\n      selectedService: «Service»\n      selectedMethod: «Method»",
    ));

/// The heading that stands above a `response` block.
pub const RECORD_HEADING: &str = "## Response recorded";

/// The type of the block that holds a line of an unsaved short form which cannot be applied. It stops its section, and
/// is never saved.
pub const UNAPPLIED: &str = "unapplied-text";

/// What the blocks of an installed plugin count as, once a section is resolved.
pub static PLUGIN_REQUEST: BlockType = block(Request, "A request that an installed plugin builds.");
pub static PLUGIN_PART: BlockType = block(Part, "A block that an installed plugin reads.");

pub fn block_type(name: &str) -> Option<&'static BlockType> {
    Kind::named(name).block_type()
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
