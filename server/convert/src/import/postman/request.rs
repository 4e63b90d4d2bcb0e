//! The request of an item.

use crate::import::collection::{Part, row_of};
use crate::import::source::Loose;
use crate::import::templates::{self, encoded};
use serde_json::{Map, Value};
use voiden_ls_model::dialect::METHODS_WITHOUT_BODY;
use voiden_ls_model::options::{OMIT_HEADERS, OMITTABLE_HEADERS, OPERATION_NAME, SEND_BODY};
use voiden_ls_model::plan::{Body, JSON_WITH_COMMENTS, Pair, Plan};

/// `request` is an object, or only a URL. `settings` is its `protocolProfileBehavior`.
pub(super) fn read(request: &Value, settings: &Map<String, Value>, part: &mut Part) {
    let method = request["method"].as_str().filter(|it| !it.is_empty()).unwrap_or("GET");
    part.plan = Plan::new(if method.contains("{{") { method.to_owned() } else { method.to_uppercase() }, "");
    set_url(if request.is_string() { request } else { &request["url"] }, part);
    part.plan.headers = match &request["header"] {
        Value::String(lines) => lines.lines().filter_map(header_line).collect(),
        rows => rows.items().iter().filter_map(|it| it.as_str().map_or_else(|| Some(row(it)), header_line)).collect(),
    };
    set_body(&request["body"], part);
    let is_pruned = METHODS_WITHOUT_BODY.contains(&part.plan.method.value.as_str())
        && settings.get("disableBodyPruning") != Some(&true.into());
    let has_body = part.plan.body.text().is_some() || !part.plan.body.rows().is_empty();
    if has_body && (is_pruned || request["body"].is_off()) {
        part.add_option(SEND_BODY, "false");
        part.add_option(OMIT_HEADERS, "Content-Type");
    }
    for (name, value) in settings {
        add_setting(name, value, part);
    }
}

fn row(entry: &Value) -> Pair {
    row_of(entry, &mut templates::plain)
}

/// Older exports disable a header by making a comment of it.
fn header_line(line: &str) -> Option<Pair> {
    let (name, value) = line.split_once(':')?;
    let pair = Pair::new(templates::plain(name.trim_start_matches("//").trim()), templates::plain(value.trim()));
    Some(Pair { is_disabled: name.starts_with("//"), ..pair })
}

/// Postman goes by the parts of a URL where it has them. The query stays in the URL, since a row would be encoded again.
fn set_url(url: &Value, part: &mut Part) {
    let joined = |parts: &Value, separator| match parts {
        Value::Array(parts) => {
            Vec::from_iter(parts.iter().map(|it| it.get("value").unwrap_or(it).text())).join(separator)
        }
        other => other.text(),
    };
    let with =
        |start: &str, value: String, end: &str| if value.is_empty() { value } else { format!("{start}{value}{end}") };
    let mut parameters = Vec::new();
    for entry in url["query"].items() {
        let pair = row(entry);
        if pair.is_disabled {
            part.plan.query.push(pair);
            continue;
        }
        let key = encoded(&entry["key"].text(), |c| "&#=".contains(c));
        parameters.push(if entry["value"].is_null() {
            key
        } else {
            format!("{key}={}", encoded(&entry["value"].text(), |c| "&#".contains(c)))
        });
        part.describe_row(&pair);
    }
    let text = if url["host"].is_null() {
        url.get("raw").unwrap_or(url).as_str().unwrap_or_default().to_owned()
    } else {
        let login = url["auth"]["user"].text() + &with(":", url["auth"]["password"].text(), "");
        let origin = with("", url["protocol"].text(), "://") + &with("", login, "@") + &joined(&url["host"], ".");
        let path = match &url["path"] {
            Value::Null => String::new(),
            Value::String(path) => format!("/{}", path.trim_start_matches('/')),
            Value::Array(steps) if steps.is_empty() => String::new(),
            steps => format!("/{}", joined(steps, "/")),
        };
        origin
            + &with(":", url["port"].text(), "")
            + &path
            + &with("?", parameters.join("&"), "")
            + &with("#", url["hash"].text(), "")
    };
    part.plan.url.value = templates::plain(text.trim()).replace('\n', "%0A").replace('\r', "%0D").replace('\t', "%09");
    for entry in url["variable"].items() {
        part.set_path_parameter(Pair { is_disabled: false, ..row(entry) });
    }
}

fn set_body(body: &Value, part: &mut Part) {
    let mode = body["mode"].text();
    let content = &body[&mode];
    match mode.as_str() {
        "" | "none" => {}
        "raw" => {
            let content_type = match body["options"]["raw"]["language"].as_str() {
                Some("json") => JSON_WITH_COMMENTS,
                Some("xml") => "application/xml",
                Some("html") => "text/html",
                Some("javascript") => "application/javascript",
                None if part.plan.header("content-type").is_some_and(|row| row.value.value.contains("json")) => {
                    JSON_WITH_COMMENTS
                }
                _ => "text/plain",
            };
            part.set_text_body(&templates::plain(&content.text()), content_type);
        }
        "urlencoded" if content.is_string() => {
            part.set_text_body(&templates::plain(&content.text()), "application/x-www-form-urlencoded");
        }
        "urlencoded" if !content.items().is_empty() => {
            part.plan.body = Body::Form(content.items().iter().map(row).collect());
        }
        "formdata" if !content.items().is_empty() => {
            part.plan.body = Body::Multipart(content.items().iter().map(|entry| form_part(entry, part)).collect());
        }
        "urlencoded" | "formdata" => {}
        "file" => match content.get("src").unwrap_or(content).as_str().filter(|path| !path.is_empty()) {
            Some(path) => part.plan.body = Body::of_file(path),
            None => part.set_text_body(&templates::plain(&content["content"].text()), "text/plain"),
        },
        "graphql" => {
            let [query, variables] = ["query", "variables"].map(|name| templates::plain(&content[name].text()));
            part.set_graphql(&query, &variables);
            if let Some(name) = content["operationName"].as_str().filter(|name| !name.is_empty()) {
                part.add_option(OPERATION_NAME, name);
            }
        }
        other => part.gaps.push(format!("a body of the mode `{other}`")),
    }
}

fn form_part(entry: &Value, part: &mut Part) -> Pair {
    let mut pair = row(entry);
    for (member, option) in [("contentType", "part_type"), ("fileName", "part_filename")] {
        if !entry[member].text().is_empty() && !pair.is_disabled {
            part.add_option(&format!("{option}.{}", pair.key.value), templates::plain(&entry[member].text()));
        }
    }
    if entry["type"] == "file" {
        let paths = entry["src"].as_array().map_or(std::slice::from_ref(&entry["src"]), Vec::as_slice);
        let paths = paths.iter().map(Loose::text).filter(|path| !path.is_empty());
        (pair.files, pair.value) = (paths.flat_map(|path| Pair::of_file("", path).files).collect(), Default::default());
        if pair.files.is_empty() && !pair.is_disabled {
            pair.is_disabled = true;
            part.gaps.push(format!("the file of the part `{}`, which the export does not name", pair.key.value));
        }
    }
    pair
}

fn add_setting(name: &str, value: &Value, part: &mut Part) {
    match (name, value.as_bool()) {
        ("followRedirects", Some(false)) => part.add_option("follow_redirects", "false"),
        ("followOriginalHttpMethod", Some(true)) => part.add_option("redirect_method", "keep"),
        ("removeRefererHeaderOnRedirect", Some(true)) => part.add_option("redirect_referer", "false"),
        ("strictSSL", Some(false)) => part.add_option("disable_tls_verification", "true"),
        ("disableCookies", Some(true)) => part.add_option("cookie_jar", "false"),
        ("maxRedirects", _) if value.is_u64() => part.add_option("max_redirects", value.text()),
        ("protocolVersion", _) if value == "http2" => part.add_option("http_version", "2"),
        ("disabledSystemHeaders", _) => {
            let omitted: Vec<&str> =
                OMITTABLE_HEADERS.into_iter().filter(|it| value[it.to_lowercase()] == true).collect();
            if !omitted.is_empty() {
                part.add_option(OMIT_HEADERS, omitted.join(", "));
            }
            for header in
                ["host", "content-length"].into_iter().filter(|it| value[it] == true && part.plan.header(it).is_none())
            {
                part.gaps.push(format!("leaving out the header `{header}`"));
            }
        }
        ("followAuthorizationHeader", Some(true)) => {
            part.remarks.push(
                "`followAuthorizationHeader` has no effect: credentials never follow a redirect to another origin"
                    .to_owned(),
            );
        }
        ("disableUrlEncoding", Some(true)) => {
            part.remarks.push(
                "`disableUrlEncoding` has no effect: what a URL cannot hold, such as a space, is always encoded"
                    .to_owned(),
            );
        }
        _ if name.starts_with("tls") => part.gaps.push(format!("the setting `{name}`")),
        _ => {}
    }
}
