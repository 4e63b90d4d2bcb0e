//! A request, and what it has in common with a folder.

use super::assertions;
use crate::import::collection::{Part, Variable, description_of, row_of};
use crate::import::source::Loose;
use crate::import::{auth, templates};
use serde_json::Value;
use voiden_ls_model::plan::protocol::WebSocket;
use voiden_ls_model::plan::{Body, JSON_WITH_COMMENTS, Pair, Plan, Protocol};

fn row(entry: &Value) -> Pair {
    row_of(entry, &mut templates::plain)
}

/// The headers of a request or a folder, behind those from above that they do not replace.
pub(super) fn headers(holder: &Value, outer: &[Pair]) -> Vec<Pair> {
    let own: Vec<Pair> = holder["headers"].items().iter().map(row).collect();
    let kept = outer.iter().filter(|it| !it.is_disabled && !own.iter().any(|row| row.is_named(&it.key.value)));
    kept.cloned().chain(own.iter().cloned()).collect()
}

/// The value of a variable, which is text unless it is marked as of another type.
pub(super) fn typed_value(entry: &Value) -> Value {
    let value = entry["value"].get("data").unwrap_or(&entry["value"]);
    let is_typed =
        ["number", "boolean", "object"].contains(&entry.first_of(&["/dataType", "/value/type"]).text().as_str());
    serde_json::from_str(&value.text()).ok().filter(|_| is_typed).unwrap_or_else(|| value.clone())
}

pub(super) fn set_variables(runtime: &Value, part: &mut Part) {
    for entry in runtime["variables"].items().iter().filter(|it| !it.is_off()) {
        let value = match typed_value(entry) {
            Value::String(text) => templates::plain(&text).into(),
            other => other,
        };
        part.variables.push(Variable::new(entry["name"].text().trim_start_matches('@'), value));
    }
}

/// Reads the description, the auth and the scripts. `runtime` is the member of `entry` that has the scripts.
pub(super) fn read_shared(entry: &Value, runtime: &Value, part: &mut Part) {
    part.description = description_of(entry.first_of(&["/docs", "/info/description"]));
    if part.plan.url.is_empty() {
        set_auth(&runtime["auth"], "inherit", part);
    }
    let add_scripts = |kind: &str, part: &mut Part| {
        for script in runtime["scripts"].items().iter().filter(|script| script["type"] == kind) {
            part.add_script(kind == "before-request", &script["code"].text());
        }
    };
    let setting = |action: &Value| {
        format!(
            "try {{ bru.setVar({}, {}); }} catch (error) {{ console.warn(error.message); }}\n",
            Value::from(action["variable"]["name"].text().trim_start_matches('@')),
            action["selector"]["expression"].text()
        )
    };
    add_scripts("before-request", part);
    part.add_script(
        false,
        &runtime["actions"].items().iter().filter(|it| !it.is_off()).map(setting).collect::<String>(),
    );
    add_scripts("after-response", part);
    assertions::add(runtime["assertions"].items(), part);
    add_scripts("tests", part);
}

/// `unsaid` is the kind that holds if the entry names none.
fn set_auth(entry: &Value, unsaid: &str, part: &mut Part) {
    let kind = entry.get("type").unwrap_or(entry).text();
    auth::set(part, if kind.is_empty() { unsaid } else { &kind }, entry, &mut templates::plain);
}

/// `kind` is the member of `entry` that has the request.
pub(super) fn read(entry: &Value, kind: &str, outer_headers: &[Pair], part: &mut Part) {
    let request = &entry[kind];
    let method = request["method"].as_str().unwrap_or(if kind == "graphql" { "POST" } else { "GET" }).to_uppercase();
    part.plan = Plan {
        headers: headers(request, outer_headers),
        ..Plan::new(method, templates::plain(request["url"].text().trim()))
    };
    // The enabled query parameters are in the URL too, and Bruno sends that.
    for parameter in request["params"].items() {
        match row(parameter) {
            pair if parameter["type"] == "path" => part.set_path_parameter(pair),
            pair if pair.is_disabled => part.plan.query.push(pair),
            pair => part.describe_row(&pair),
        }
    }
    match kind {
        "grpc" => part.gaps.push("a gRPC call; write it as a gRPC section".to_owned()),
        "websocket" => set_messages(&request["message"], part),
        _ => set_body(&request["body"], part),
    }
    set_auth(&request["auth"], "none", part);
    let settings = &entry["settings"];
    if settings["encodeUrl"].text() == "true" && part.plan.protocol.is_http() {
        move_query_to_rows(part);
    }
    if settings["followRedirects"].text() == "false" || settings["maxRedirects"].text() == "0" {
        part.add_option("follow_redirects", "false");
    } else if settings["maxRedirects"].text().parse::<usize>().is_ok_and(|count| count != 5) {
        part.add_option("max_redirects", settings["maxRedirects"].text());
    }
    if settings["timeout"].text().parse::<u64>().is_ok_and(|milliseconds| milliseconds > 0) {
        part.add_option("timeout", settings["timeout"].text() + "ms");
    }
    let tags =
        Vec::from_iter(entry["info"]["tags"].items().iter().map(|tag| templates::identifier(&tag.text()))).join(", ");
    if !tags.is_empty() {
        part.add_option("tags", tags);
    }
    let parameters = std::mem::take(&mut part.description);
    set_variables(&entry["runtime"], part);
    read_shared(entry, &entry["runtime"], part);
    part.description += &parameters;
}

/// Rows are encoded whole. One without a value would not be sent, so then the query is encoded where it stands.
fn move_query_to_rows(part: &mut Part) {
    let url = part.plan.url.value.clone();
    let Some((address, query)) = url.split_once('?') else { return };
    let pairs: Vec<_> = query.split('&').filter(|it| !it.is_empty()).map(|it| it.split_once('=').ok_or(it)).collect();
    if pairs.iter().all(|pair| pair.is_ok_and(|(name, value)| !name.is_empty() && !value.is_empty())) {
        part.plan.query.splice(0..0, pairs.into_iter().flatten().map(|(name, value)| Pair::new(name, value)));
        address.clone_into(&mut part.plan.url.value);
        return;
    }
    let encoded = |text: &str| templates::encoded(text, |c| !c.is_ascii_alphanumeric() && !"-_.!~*'()".contains(c));
    let parameters = pairs.into_iter().map(|pair| match pair {
        Ok((name, value)) => format!("{}={}", encoded(name), encoded(value)),
        Err(name) => encoded(name),
    });
    part.plan.url.value = format!("{address}?{}", Vec::from_iter(parameters).join("&"));
}

fn set_messages(messages: &Value, part: &mut Part) {
    let text_of = |entry: &Value| templates::plain(&entry.first_of(&["/message/data", "/data"]).text());
    let mut frames = messages.items().iter().map(text_of).filter(|text| !text.is_empty()).map(Body::of_text);
    part.plan.body = frames.next().unwrap_or_default();
    let is_secure = part.plan.url.value.starts_with("wss:");
    part.plan.protocol = Protocol::WebSocket(WebSocket { is_secure, later_frames: frames.collect() });
}

fn set_body(body: &Value, part: &mut Part) {
    // Of several variants, the selected one is sent.
    let body =
        body.as_array().and_then(|all| all.iter().find(|it| it["selected"] == true)).map_or(body, |it| &it["body"]);
    let (data, text) = (&body["data"], templates::plain(&body["data"].text()));
    match body["type"].text().as_str() {
        _ if body["query"].is_string() => {
            part.set_graphql(&templates::plain(&body["query"].text()), &templates::plain(&body["variables"].text()));
        }
        "" | "none" => {}
        "json" => part.set_text_body(&text, JSON_WITH_COMMENTS),
        "text" => part.set_text_body(&text, "text/plain"),
        "xml" => part.set_text_body(&text, "application/xml"),
        "sparql" => part.set_text_body(&text, "application/sparql-query"),
        "form-urlencoded" => part.plan.body = Body::Form(data.items().iter().map(row).collect()),
        "multipart-form" => {
            part.plan.body = Body::Multipart(data.items().iter().map(|entry| form_part(entry, part)).collect());
        }
        "file" => {
            let Some(entry) = data.items().iter().find(|it| !it.is_off() && it["selected"] != false) else { return };
            let (value, content_type) = with_content_type(entry);
            part.plan.body =
                Body::of_file(entry["filePath"].as_str().or(call_argument(&value, "@file(")).unwrap_or_default());
            if !content_type.is_empty() && part.plan.header("content-type").is_none() {
                part.plan.headers.push(Pair::new("Content-Type", content_type));
            }
        }
        other => part.gaps.push(format!("a body of the type `{other}`")),
    }
}

/// What stands in the brackets of a text such as `@file(a.png)`.
fn call_argument<'a>(text: &'a str, start: &str) -> Option<&'a str> {
    text.trim().strip_prefix(start)?.strip_suffix(')')
}

/// The value of a field, and its content type. A `.bru` file writes that behind the value.
fn with_content_type(entry: &Value) -> (String, String) {
    let value = entry["value"].text();
    match value
        .rfind("@contentType(")
        .and_then(|at| Some((value[..at].trim_end(), call_argument(&value[at..], "@contentType(")?)))
    {
        Some((value, content_type)) => (value.to_owned(), content_type.to_owned()),
        None => (value, entry["contentType"].text()),
    }
}

fn form_part(entry: &Value, part: &mut Part) -> Pair {
    let ((value, content_type), mut pair) = (with_content_type(entry), row(entry));
    let paths: Vec<String> = match (&entry["value"], call_argument(&value, "@file(")) {
        (Value::Array(paths), _) => paths.iter().map(Loose::text).collect(),
        (_, Some(paths)) => paths.split('|').map(str::to_owned).collect(),
        _ if entry["type"] == "file" => vec![value.clone()],
        _ => Vec::new(),
    };
    pair.value.value = if paths.is_empty() { templates::plain(&value) } else { String::new() };
    pair.files = paths.into_iter().flat_map(|path| Pair::of_file("", path).files).collect();
    if !content_type.is_empty() && !pair.is_disabled {
        part.add_option(&format!("part_type.{}", pair.key.value), content_type);
    }
    pair
}
