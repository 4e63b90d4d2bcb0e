//! What a section asks for, with its templates not yet filled in.

mod body;
mod captures;
mod checks;
pub mod protocol;
mod script_block;

pub use crate::options::{OPTIONS, parse_duration};
pub use crate::rows::Pair;
pub(crate) use body::TEXT_BLOCKS;
pub use body::{Body, JSON_WITH_COMMENTS};
pub use protocol::Protocol;
pub use script_block::{Chain, ScriptBlock};

use crate::assertions::Assertion;
use crate::auth::{Auth, AuthChoice};
use crate::dialect::Dialect;
use crate::interpolator::Interpolator;
use crate::options;
use crate::place::Place;
use crate::request::address;
use crate::rows::{self, unplaced};
use voiden_ls_format::catalog::{Role, Table};
use voiden_ls_format::template::{self, Source};
use voiden_ls_format::{Code, Kind, Node, Problem, Span, Text};
use voiden_ls_project::Section;

/// Blocks that would change what is sent or checked, and that the engine cannot honour.
const UNSUPPORTED: [(Kind, &str); 2] =
    [(Kind::OldPreScript, "rewrite it as a `pre_script`"), (Kind::OldPostScript, "rewrite it as a `post_script`")];

/// The request of one section, with its checks, captures and scripts. Its texts are still templates.
#[derive(Clone, Debug, Default)]
pub struct Plan {
    pub method: Text,
    pub url: Text,
    pub headers: Vec<Pair>,
    pub query: Vec<Pair>,
    pub path: Vec<Pair>,
    pub cookies: Vec<Pair>,
    pub options: Vec<Pair>,
    pub body: Body,
    /// The rows that are left out because their value is typed empty.
    pub empty_rows: Vec<Pair>,
    /// Whether a pre script or a plugin has replaced the body.
    pub is_body_rewritten: bool,
    pub protocol: Protocol,
    pub auth: Option<Auth>,
    /// Whether an `auth` block says `none`, which also keeps an inherited one out.
    pub is_auth_off: bool,
    pub assertions: Vec<Assertion>,
    pub captures: Vec<Pair>,
    pub pre_script: Option<ScriptBlock>,
    pub post_script: Option<ScriptBlock>,
    /// The client that the section was imported from, by the option `dialect`.
    pub dialect: Option<Dialect>,
    /// With a dialect, all the scripts that run. The two above are then the last of them.
    pub chain: Option<Chain>,
    /// What is wrong whatever the variables hold. An error stops the section.
    pub problems: Vec<Problem>,
}

impl Plan {
    /// An HTTP request that is yet to be written, with nothing but its method and URL.
    pub fn new(method: impl Into<String>, url: impl Into<String>) -> Self {
        Self { method: unplaced(method), url: unplaced(url), ..Self::default() }
    }

    /// Reads what a section asks for. It never fails: what is wrong ends up in `problems`.
    pub fn read(section: &Section) -> Self {
        let mut problems = Vec::new();
        let (method, url) = method_and_url_of(section);
        let mut plan = Self { method, url, ..Self::default() };
        for table in Table::all() {
            if let Some(rows) = plan.rows_mut(table) {
                *rows = rows::pooled(section, table, &mut problems);
            }
        }
        match Auth::choose(section, &mut problems) {
            AuthChoice::Unsaid => {}
            AuthChoice::Off => plan.is_auth_off = true,
            AuthChoice::Use(auth) => plan.auth = Some(auth),
        }
        plan.assertions = Assertion::read_all(section, &mut problems);
        plan.dialect = options::dialect(&plan.options);
        plan.chain = plan
            .dialect
            .map(|dialect| Chain::read(section, dialect, options::has_sandwich_flow(&plan.options), &mut problems));
        (plan.pre_script, plan.post_script) = match &plan.chain {
            Some(chain) => (chain.before.last().cloned(), chain.after.last().cloned()),
            None => {
                [Kind::PreScript, Kind::PostScript].map(|kind| ScriptBlock::choose(section, kind, &mut problems)).into()
            }
        };
        // An empty `Content-Type` row has no say in which body is chosen, so those go first.
        plan.leave_out_empty_rows();
        plan.protocol = Protocol::read(section, &mut plan);
        plan.leave_out_empty_rows();
        problems.append(&mut plan.problems);
        if plan.url.is_empty() && !plan.protocol.is_http() {
            let problem = Problem::error(Code::InvalidRequest, plan.url.span, "this request has no URL");
            problems.push(problem.with_help("write it as the `content` of its `gqlurl`, `surl` or `mcpurl` child"));
        }
        problems.extend(unusable_blocks(section, &plan.url));
        problems.extend(options::check(&plan.options));
        problems.extend(options::not_imported(&plan.options));
        problems.extend(captures::check(&plan.captures));
        plan.captures.retain(|row| !row.value.is_empty());
        if !plan.url.is_empty() {
            problems.extend(checks::check(&plan));
        }
        plan.problems = problems;
        plan
    }

    /// The field that takes the pooled rows of a table. There is none for a table that has its own reader.
    fn rows_mut(&mut self, table: Table) -> Option<&mut Vec<Pair>> {
        match table {
            Table::Headers => Some(&mut self.headers),
            Table::Query => Some(&mut self.query),
            Table::Path => Some(&mut self.path),
            Table::Cookies => Some(&mut self.cookies),
            Table::Options => Some(&mut self.options),
            Table::Captures => Some(&mut self.captures),
            Table::Form | Table::Multipart | Table::Auth | Table::Assertions => None,
        }
    }

    /// Leaves them out as the Voiden app does, whose OpenAPI importer writes an empty row for each optional parameter.
    fn leave_out_empty_rows(&mut self) {
        if options::sends_empty_values(&self.options) {
            return;
        }
        let mut tables = vec![&mut self.headers, &mut self.query, &mut self.cookies];
        if let Body::Form(rows) | Body::Multipart(rows) = &mut self.body {
            tables.push(rows);
        }
        for rows in tables {
            self.empty_rows.extend(rows.extract_if(.., |row| row.is_empty()));
        }
    }

    /// The scripts that run before the request, in order.
    pub fn scripts_before(&self) -> &[ScriptBlock] {
        self.chain.as_ref().map_or(self.pre_script.as_slice(), |chain| &chain.before)
    }

    /// The scripts that run after the response, in order.
    pub fn scripts_after(&self) -> &[ScriptBlock] {
        self.chain.as_ref().map_or(self.post_script.as_slice(), |chain| &chain.after)
    }

    /// The URL, the body and the value of each row with that row's name, for a caller that rewrites them.
    pub fn values_mut(&mut self) -> Vec<(Option<&str>, &mut Text)> {
        let mut values = vec![(None, &mut self.url)];
        let mut tables = vec![&mut self.headers, &mut self.query, &mut self.path, &mut self.cookies];
        tables.extend(self.auth.as_mut().map(|auth| &mut auth.rows));
        match &mut self.body {
            Body::Text { text, .. } => values.push((None, text)),
            Body::Form(rows) | Body::Multipart(rows) => tables.push(rows),
            Body::None | Body::File(_) => {}
        }
        match &mut self.protocol {
            Protocol::GraphQl(call) => values.push((None, &mut call.query)),
            Protocol::WebSocket(socket) => {
                for frame in &mut socket.later_frames {
                    if let Body::Text { text, .. } = frame {
                        values.push((None, text));
                    }
                }
            }
            Protocol::Http | Protocol::Grpc(_) | Protocol::Mcp(_) => {}
        }
        values.extend(tables.into_iter().flatten().map(|row| (Some(row.key.value.as_str()), &mut row.value)));
        values
    }

    /// Gives a text body the line ends that the option `line_ends` asks for.
    pub fn apply_line_ends(&mut self) {
        if let Body::Text { text, .. } = &mut self.body
            && options::sends_crlf(&self.options)
        {
            text.value = text.value.replace("\r\n", "\n").replace('\n', "\r\n");
        }
    }

    /// Every text that has to be filled in, except in rows that drop out when they cannot be.
    pub fn required_templates(&self) -> impl Iterator<Item = &Text> {
        let auth_rows = self.auth.iter().flat_map(Auth::templates);
        let tables =
            [&self.headers, &self.query, &self.path, &self.cookies].into_iter().flatten().chain(self.sending_options());
        let rows = tables.chain(auth_rows).chain(self.body.rows()).filter(|row| !row.omit_if_unresolved);
        let cells = rows.flat_map(|row| [&row.key, &row.value].into_iter().chain(&row.files));
        [&self.url].into_iter().chain(cells).chain(self.body.text()).chain(self.protocol.templates())
    }

    /// The options but for `data`, whose references are filled in row by row.
    pub fn sending_options(&self) -> impl Iterator<Item = &Pair> {
        self.options.iter().filter(|row| !row.key.value.eq_ignore_ascii_case(options::DATA))
    }

    /// The variables of its own token that a request uses. One that the `auth` block needs can only be an earlier token's.
    pub fn own_token_variables(&self) -> Vec<String> {
        let Some(auth) = &self.auth else { return Vec::new() };
        let mut names = auth.token_variables();
        names.retain(|name| {
            let uses = |text: &Text| {
                template::references(&text.value)
                    .any(|it| matches!(it.source(), Source::Captured(path) if path == name))
            };
            self.required_templates().any(uses) && !auth.templates().any(|row| uses(&row.value))
        });
        names
    }

    /// The scheme, host and port that the URL leads to, as far as the variables tell.
    pub fn origin(&self, interpolator: &mut Interpolator<'_>) -> Option<String> {
        // What has no value yet is left as it is written, and only matters if it is in the host.
        let mut fill = |text: &Text| {
            let value = interpolator.replace(text, Place::Url, |interpolator, reference| match reference.source() {
                Source::Environment(_) | Source::Captured(_) => interpolator.value_of(text, reference).ok(),
                Source::Faker(_) | Source::Exchange => None,
            });
            Text::new(value, text.span)
        };
        let mut parameters: Vec<_> = self.path.iter().map(|row| (fill(&row.key), fill(&row.value))).collect();
        parameters.retain(|(_, value)| !value.is_empty());
        let (url, _) = address::parse(&fill(&self.url), &parameters, self.protocol.schemes()).ok()?;
        Some(url.origin().ascii_serialization()).filter(|origin| !origin.contains('{'))
    }

    /// A section's URL as it is written, for much less than reading all of the section.
    pub fn url_of(section: &Section) -> Text {
        method_and_url_of(section).1
    }

    pub fn of_url(url: Text) -> Self {
        Self { url, ..Self::default() }
    }

    /// Where the body is written, or else the URL.
    pub fn body_span(&self) -> Span {
        self.body.text().unwrap_or(&self.url).span
    }

    pub fn header(&self, name: &str) -> Option<&Pair> {
        self.headers.iter().find(|row| row.is_named(name))
    }
}

fn method_and_url_of(section: &Section) -> (Text, Text) {
    section.plugin_address.clone().or_else(|| section.request().map(method_and_url)).unwrap_or_default()
}

fn method_and_url(request: &Node) -> (Text, Text) {
    let text_of = |kinds: &[Kind]| {
        kinds.iter().find_map(|kind| request.child(*kind)).map(Node::plain_text).filter(|it| !it.is_empty())
    };
    let fixed_method = match request.kind {
        Kind::GraphQl => "POST",
        Kind::Mcp => "MCP",
        _ => "GET",
    };
    let method =
        text_of(&[Kind::Method, Kind::SocketMethod]).unwrap_or_else(|| Text::new(fixed_method, request.type_name.span));
    let url =
        text_of(&[Kind::Url, Kind::GraphQlUrl, Kind::SocketUrl, Kind::McpUrl]).or_else(|| request.attr("endpoint"));
    (Text::new(method.value.to_uppercase(), method.span), url.unwrap_or_else(|| Text::new("", request.type_name.span)))
}

fn unusable_blocks(section: &Section, url: &Text) -> impl Iterator<Item = Problem> {
    // An older GraphQL query takes its URL from a `request`.
    let gives_url = |node: &Node| node.child(Kind::Url).is_some_and(|child| child.plain_text() == *url);
    section.nodes().filter_map(move |node| {
        let Text { value: kind, span } = &node.type_name;
        if let Some((_, help)) = UNSUPPORTED.iter().find(|(kind, _)| node.is(*kind)) {
            let message = format!("voiden-ls cannot run `{kind}` blocks");
            return Some(Problem::error(Code::UnsupportedBlock, *span, message).with_help(*help));
        }
        let is_surplus =
            node.role() == Some(Role::Request) && !std::ptr::eq(node, section.request()?) && !gives_url(node);
        is_surplus.then(|| {
            Problem::warning(Code::SurplusBlock, *span, "a section sends one request, and it is not this one")
                .with_help("put a `request-separator` above it")
        })
    })
}
