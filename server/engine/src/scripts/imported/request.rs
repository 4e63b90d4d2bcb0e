//! A request as `messages.js` takes and gives it, which is the shape that Postman has for one.

use serde::{Deserialize, Serialize};
use serde_json::Value;
use voiden_ls_format::{Kind, Span, Text, template};
use voiden_ls_model::auth::Auth;
use voiden_ls_model::dialect::{Dialect, METHODS_WITHOUT_BODY};
use voiden_ls_model::options::{OMIT_HEADERS, SEND_BODY};
use voiden_ls_model::place::{Place, place_for};
use voiden_ls_model::plan::{Body, Pair, Plan, Protocol};
use voiden_ls_model::request::address::placeholders;
use voiden_ls_model::{Interpolator, Request, percent};
use voiden_ls_project::Section;

#[derive(Default, Serialize, Deserialize)]
pub(super) struct ShownRequest {
    method: String,
    url: String,
    /// The values of the URL's `:name` steps. A script hands the URL back with them filled in.
    #[serde(default)]
    variable: Vec<Row>,
    header: Vec<Row>,
    body: Option<ShownBody>,
    auth: Option<ShownAuth>,
}

#[derive(Serialize, Deserialize, PartialEq)]
struct Row {
    key: String,
    value: String,
    /// The files of a part.
    #[serde(skip_serializing_if = "Option::is_none")]
    src: Option<Value>,
}

#[derive(Serialize, Deserialize, PartialEq)]
#[serde(tag = "mode", rename_all = "lowercase")]
enum ShownBody {
    Raw {
        raw: String,
        #[serde(rename = "type", skip_serializing_if = "Option::is_none")]
        content_type: Option<String>,
    },
    Urlencoded {
        urlencoded: Vec<Row>,
    },
    Formdata {
        formdata: Vec<Row>,
    },
    File {
        file: Source,
    },
    Graphql {
        graphql: Query,
    },
}

#[derive(Serialize, Deserialize, PartialEq)]
struct Source {
    src: String,
}

#[derive(Serialize, Deserialize, PartialEq)]
struct Query {
    query: String,
    variables: String,
}

#[derive(Serialize, Deserialize, PartialEq)]
struct ShownAuth {
    #[serde(rename = "type")]
    name: String,
    rows: Vec<Row>,
}

type Fill<'a> = &'a mut dyn FnMut(&Text, Place) -> String;

impl Row {
    fn new(key: impl Into<String>, value: impl Into<String>) -> Self {
        Self { key: key.into(), value: value.into(), src: None }
    }

    fn all_of(rows: &[Pair], fill: Fill<'_>) -> Vec<Self> {
        let mut shown = Vec::new();
        for row in rows {
            let src = (!row.files.is_empty()).then(|| row.files.iter().map(|path| path.value.as_str()).collect());
            shown.push(Self { src, ..Self::new(fill(&row.key, Place::Plain), fill(&row.value, Place::Plain)) });
        }
        shown
    }
}

impl ShownRequest {
    /// With its `{{NAME}}` not filled in yet, and its path and query rows in its URL.
    pub(super) fn of_plan(plan: &Plan, interpolator: &mut Interpolator<'_>) -> Self {
        let mut fill = |text: &Text, place| interpolator.fill_for_script(text, place);
        let written = fill(&plan.url, Place::Plain);
        let (mut url, mut variable) = (written.clone(), Vec::new());
        for (span, name) in placeholders(&written).into_iter().rev() {
            let Some(row) = plan.path.iter().rfind(|row| row.key.value == name) else { continue };
            let value = encoded_around_references(&fill(&row.value, Place::Plain));
            let step = written[span.start..].split(['/', '?', '#']).next().unwrap_or_default();
            if plan.dialect == Some(Dialect::Postman) && step.strip_prefix(':') == Some(name) {
                variable.insert(0, Row::new(name, value));
            } else {
                url.replace_range(span.range(), &value);
            }
        }
        for Row { key, value, .. } in Row::all_of(&plan.query, &mut fill) {
            let separator = if url.contains('?') { '&' } else { '?' };
            url += &format!("{separator}{}={}", encoded_around_references(&key), encoded_around_references(&value));
        }
        let header = Row::all_of(&plan.headers, &mut fill);
        Self {
            method: plan.method.value.clone(),
            url,
            variable,
            header,
            body: body_of(plan, &mut fill),
            auth: auth_of(plan, &mut fill),
        }
    }

    pub(super) fn as_sent(request: &Request, plan: &Plan, interpolator: &mut Interpolator<'_>) -> Self {
        let mut header: Vec<Row> = request.headers.iter().map(|(name, value)| Row::new(name, value)).collect();
        if request.header("host").is_none() {
            header.push(Row::new("Host", request.url.authority()));
        }
        let mut fill = |text: &Text, place| interpolator.fill(text, place, &mut Vec::new());
        let mut body = body_of(plan, &mut fill);
        // The time may have moved on since a `{{$timestamp}}` was filled in.
        if let (Some(ShownBody::Raw { raw, .. }), Some(sent)) = (&mut body, &request.payload.summary) {
            raw.clone_from(sent);
        }
        Self {
            method: request.method.to_string(),
            url: request.url.to_string(),
            variable: Row::all_of(&plan.path, &mut fill),
            header,
            body,
            auth: auth_of(plan, &mut fill),
        }
    }

    /// A request of the script's own, in which nothing is filled in.
    pub(super) fn into_plan(self, span: Span) -> Result<Plan, String> {
        let mut plan = Plan::default();
        self.apply_to(&mut plan, &Self::default(), span, &template::escaped)?;
        Ok(plan)
    }

    /// Writes into a plan what differs from `before`. `span` is the script's place.
    pub(super) fn apply_to(
        self,
        plan: &mut Plan,
        before: &Self,
        span: Span,
        template_of: &dyn Fn(&str) -> String,
    ) -> Result<(), String> {
        let text = |value: &str| Text::new(template_of(value), span);
        let pairs = |rows: &[Row]| -> Vec<Pair> {
            let pair = |row: &Row| Pair {
                key: text(&row.key),
                value: text(&row.value),
                files: files_of(row, span),
                ..Pair::default()
            };
            rows.iter().map(pair).collect()
        };
        if self.method != before.method {
            plan.method = Text::new(&self.method, span);
        }
        if self.url != before.url {
            (plan.url, plan.path, plan.query) = (text(&self.url), Vec::new(), Vec::new());
        }
        if self.header != before.header {
            plan.headers = pairs(&self.header);
        }
        if self.auth != before.auth {
            plan.auth = match self.auth.filter(|auth| auth.name != "noauth") {
                Some(auth) => Some(auth_from(&auth.name, pairs(&auth.rows), span)?),
                None => None,
            };
        }
        if plan.dialect == Some(Dialect::Postman) {
            prune_body(plan, &before.method, &self.method);
        }
        if self.body == before.body {
            return Ok(());
        }
        // The row may only be there for the body that has been replaced.
        plan.headers.retain(|row| match &self.body {
            _ if !row.is_named("content-type") => true,
            Some(ShownBody::Urlencoded { .. }) => row.value.value.contains("urlencoded"),
            Some(ShownBody::Raw { content_type: Some(_), .. }) => row.value.value != "text/plain",
            _ => true,
        });
        let own_type = if let Body::Text { content_type, .. } = &plan.body { content_type } else { "text/plain" };
        let text_body =
            |value: &str, content_type: &str| Body::Text { text: text(value), content_type: content_type.to_owned() };
        plan.body = match (self.body, &mut plan.protocol) {
            (Some(ShownBody::Graphql { graphql }), Protocol::GraphQl(call)) => {
                call.query = text(&graphql.query);
                text_body(&graphql.variables, "application/json")
            }
            (Some(ShownBody::Graphql { graphql: Query { query, variables } }), _) => {
                let variables = if variables.trim().is_empty() { "{}" } else { &variables };
                text_body(
                    &format!("{{\"query\":{},\"variables\":{variables}}}", Value::from(query)),
                    "application/json",
                )
            }
            (Some(ShownBody::Raw { raw, content_type }), _) => {
                plan.is_body_rewritten = true;
                text_body(&raw, content_type.as_deref().unwrap_or(own_type))
            }
            (Some(ShownBody::Urlencoded { urlencoded }), _) => Body::Form(pairs(&urlencoded)),
            (Some(ShownBody::Formdata { formdata }), _) => Body::Multipart(pairs(&formdata)),
            (Some(ShownBody::File { file }), _) => Body::File(Text::new(file.src, span)),
            (None, _) => Body::None,
        };
        Ok(())
    }
}

/// In Postman, the method that a script has left decides whether the body is sent.
fn prune_body(plan: &mut Plan, old_method: &str, new_method: &str) {
    match [old_method, new_method].map(|method| METHODS_WITHOUT_BODY.contains(&method)) {
        [false, true] => {
            plan.options.push(Pair::new(SEND_BODY, "false"));
            plan.headers.retain(|row| !row.is_named("content-type") || row.value.value != "text/plain");
        }
        [true, false] => {
            let omits_type = |row: &Pair| row.is_named(OMIT_HEADERS) && row.value.value == "Content-Type";
            plan.options.retain(|row| !row.is_named(SEND_BODY) && !omits_type(row));
        }
        _ => {}
    }
}

fn encoded_around_references(text: &str) -> String {
    let (mut encoded, mut done) = (String::new(), 0);
    for reference in template::references(text) {
        encoded += &format!("{}{}", percent::encoded(&text[done..reference.span.start]), &text[reference.span.range()]);
        done = reference.span.end;
    }
    format!("{encoded}{}", percent::encoded(&text[done..]))
}

fn files_of(row: &Row, span: Span) -> Vec<Text> {
    let paths = match &row.src {
        Some(Value::Array(paths)) => paths.as_slice(),
        other => other.as_slice(),
    };
    paths.iter().filter_map(Value::as_str).map(|path| Text::new(path, span)).collect()
}

fn body_of(plan: &Plan, fill: Fill<'_>) -> Option<ShownBody> {
    Some(match (&plan.protocol, &plan.body) {
        (Protocol::GraphQl(call), body) => {
            let variables = body.text().map(|text| fill(text, Place::Json)).unwrap_or_default();
            ShownBody::Graphql { graphql: Query { query: fill(&call.query, Place::GraphQl), variables } }
        }
        (_, Body::None) => return None,
        (_, Body::Text { text, content_type }) => {
            let content_type = plan.header("content-type").map_or(content_type, |row| &row.value.value);
            ShownBody::Raw { raw: fill(text, place_for(content_type)), content_type: None }
        }
        (_, Body::Form(rows)) => ShownBody::Urlencoded { urlencoded: Row::all_of(rows, fill) },
        (_, Body::Multipart(rows)) => ShownBody::Formdata { formdata: Row::all_of(rows, fill) },
        (_, Body::File(path)) => ShownBody::File { file: Source { src: path.value.clone() } },
    })
}

fn auth_of(plan: &Plan, fill: Fill<'_>) -> Option<ShownAuth> {
    let auth = plan.auth.as_ref()?;
    Some(ShownAuth { name: auth.auth_type.name.to_lowercase(), rows: Row::all_of(&auth.rows, fill) })
}

/// The types whose rows have the same names in Postman, but for the `in` of an API key.
fn auth_from(name: &str, mut rows: Vec<Pair>, span: Span) -> Result<Auth, String> {
    let auth =
        Auth::new(name, Vec::new()).ok().filter(|_| ["basic", "bearer", "digest", "ntlm", "apikey"].contains(&name));
    let auth = auth.ok_or_else(|| format!("a script cannot set `{name}` auth"))?;
    for row in rows.iter_mut().filter(|row| row.key.value == "in") {
        "add_to".clone_into(&mut row.key.value);
    }
    Ok(Auth { name: Text::new(name, span), rows, ..auth })
}

/// A script sees these too, and may enable one. Each is the name of its list, its own name and its value.
pub(super) fn disabled_rows(section: &Section) -> Vec<[String; 3]> {
    let mut rows = Vec::new();
    for (kind, list) in
        [(Kind::Headers, "header"), (Kind::Query, "query"), (Kind::Form, "field"), (Kind::Multipart, "field")]
    {
        let disabled = section.blocks_of(kind).flat_map(|block| block.node.table_rows()).filter(|row| row.disabled);
        rows.extend(disabled.map(|row| [list.to_owned(), row.text(0).value, row.text(1).value]));
    }
    rows
}
