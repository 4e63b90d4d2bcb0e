//! What a browser has recorded, without what only a browser asks for.

use super::collection::{Collection, Folder, Note, Part, Request, Variable};
use super::source::{Loose, ReadError, SourceFile};
use super::templates::reference;
use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use percent_encoding::percent_decode_str;
use serde_json::Value;
use url::Url;
use voiden_ls_format::template::escaped;
use voiden_ls_model::assertions::Assertion;
use voiden_ls_model::plan::{Body, Pair, Plan};

/// The headers that a browser adds itself, besides those that start with `:` or `sec-`.
const BROWSER_HEADERS: [&str; 20] = [
    "accept-encoding",
    "accept-language",
    "cache-control",
    "connection",
    "content-length",
    "dnt",
    "host",
    "if-modified-since",
    "if-none-match",
    "keep-alive",
    "origin",
    "postman-token",
    "pragma",
    "priority",
    "proxy-connection",
    "referer",
    "te",
    "transfer-encoding",
    "upgrade-insecure-requests",
    "user-agent",
];
/// What Chrome and Firefox call the parts of a page.
const ASSET_KINDS: [&str; 6] = ["image", "stylesheet", "script", "font", "media", "manifest"];
const ASSET_TYPES: [&str; 7] = ["image/", "font", "audio/", "video/", "text/css", "javascript", "application/wasm"];
const ASSET_ENDINGS: [&str; 14] =
    ["js", "mjs", "css", "map", "png", "jpg", "jpeg", "gif", "svg", "ico", "webp", "woff", "woff2", "ttf"];

/// All files are one collection, with a file for each.
pub(super) fn read(files: &[SourceFile]) -> Result<Vec<Collection>, ReadError> {
    let (mut collection, mut origins) = (Collection::default(), Vec::new());
    for file in files {
        let har = file.json()?;
        let entries =
            har["log"]["entries"].as_array().ok_or_else(|| file.error("is no HAR file: it has no `log.entries`"))?;
        let mut folder = Folder { part: Part::new(&file.stem(), ""), items: Vec::new() };
        for (index, entry) in entries.iter().enumerate() {
            let place = format!("{} › entry {}", file.place(), index + 1);
            let url = Url::parse(&entry["request"]["url"].text());
            let url =
                url.map_err(|error| ReadError { place: place.clone(), cause: format!("has no valid URL: {error}") })?;
            if url.scheme().starts_with("ws") {
                collection.notes.push(Note::remark(place, "a WebSocket is left out"));
            } else if url.scheme().starts_with("http") && !is_for_browser(entry, &url) {
                let part = request(entry, &with_base(&url, &mut origins), place);
                folder.add_request(Request { part, source: file.path.clone(), ..Request::default() });
            }
        }
        let count = entries.len() - folder.items.len();
        if count > 0 {
            collection.notes.push(Note::remark(
                file.place(),
                format!("{count} of its {} entries are left out as static assets and the like", entries.len()),
            ));
        }
        if collection.name().is_empty() {
            collection.root.part.name = file.stem();
        }
        if !folder.items.is_empty() {
            collection.root.add_folder(folder);
        }
    }
    collection.variables =
        origins.iter().enumerate().map(|(index, origin)| Variable::new(base_name(index), origin.as_str())).collect();
    Ok(if collection.has_no_request() { Vec::new() } else { vec![collection] })
}

fn base_name(index: usize) -> String {
    if index == 0 { "BASE_URL".to_owned() } else { format!("BASE_URL_{}", index + 1) }
}

fn with_base(url: &Url, origins: &mut Vec<String>) -> String {
    let origin = url.origin().ascii_serialization();
    let index = origins.iter().position(|known| *known == origin).unwrap_or(origins.len());
    if index == origins.len() {
        origins.push(origin);
    }
    reference(&base_name(index)) + &escaped(&url[url::Position::BeforePath..url::Position::AfterQuery])
}

fn header<'a>(request: &'a Value, name: &str) -> Option<&'a str> {
    request["headers"].items().iter().find(|it| it["name"].text().eq_ignore_ascii_case(name))?["value"].as_str()
}

/// A static asset, or the question that a browser asks ahead of a request to another origin.
fn is_for_browser(entry: &Value, url: &Url) -> bool {
    let (request, kind) = (&entry["request"], entry["_resourceType"].text());
    if request["method"] != "GET" {
        return request["method"] == "OPTIONS" && header(request, "access-control-request-method").is_some();
    }
    let (media_type, ending) =
        (entry["response"]["content"]["mimeType"].text(), url.path().rsplit('.').next().unwrap_or_default());
    let is_by_code = ["xhr", "fetch"].contains(&kind.as_str());
    ASSET_KINDS.contains(&kind.as_str())
        || (!is_by_code && ASSET_ENDINGS.contains(&ending.to_ascii_lowercase().as_str()))
        || (!is_by_code && ASSET_TYPES.iter().any(|it| media_type.contains(it)))
}

fn request(entry: &Value, url: &str, place: String) -> Part {
    let request = &entry["request"];
    let mut part = Part { place, plan: Plan::new(request["method"].text().to_uppercase(), url), ..Part::default() };
    let row = |entry: &Value| Pair::new(escaped(&entry["name"].text()), escaped(&entry["value"].text()));
    let is_own = |row: &Pair| {
        let name = row.key.value.to_ascii_lowercase();
        let asks_for_page = name == "accept" && row.value.value.starts_with("text/html,application/xhtml+xml");
        !name.starts_with(':')
            && !name.starts_with("sec-")
            && !BROWSER_HEADERS.contains(&name.as_str())
            && !asks_for_page
    };
    part.plan.headers = request["headers"].items().iter().map(row).filter(is_own).collect();

    set_body(request, &mut part);

    // A 304 answered a header that is left out, and a redirect's target is an entry of its own.
    let status = entry["response"]["status"].as_u64().filter(|status| *status >= 200 && *status != 304);
    if status.is_some_and(|status| (300..400).contains(&status)) {
        part.add_option("follow_redirects", "false");
    }
    part.plan.assertions.extend(status.and_then(|status| Assertion::new("status", "equals", &status.to_string()).ok()));
    part
}

fn set_body(request: &Value, part: &mut Part) {
    let (sent, mut text) = (&request["postData"], request["postData"]["text"].text());
    let (media_type, fields) = (sent["mimeType"].text(), sent["params"].items());
    if sent["encoding"] == "base64" {
        match STANDARD.decode(&text).ok().and_then(|bytes| String::from_utf8(bytes).ok()) {
            Some(decoded) => text = decoded,
            None => return part.gaps.push("its body, which is not text".to_owned()),
        }
    }
    let is_multipart = media_type.starts_with("multipart/");
    let has_file = is_multipart && (text.contains("filename=") || fields.iter().any(|it| it["fileName"].is_string()));
    if has_file {
        part.gaps.push("the files of its form, which a HAR file does not hold".to_owned());
    }
    let rows = |read: fn(String) -> String| {
        let cell = move |value: &Value| escaped(&read(value.text()));
        fields.iter().map(move |field| Pair::new(cell(&field["name"]), cell(&field["value"]))).collect()
    };
    // As rows, the fields of a form are searched for secrets.
    let in_text = if is_multipart { form_fields(&text, &media_type) } else { None };
    if let Some(rows) = in_text.or_else(|| (is_multipart && !fields.is_empty()).then(|| rows(|text| text))) {
        part.plan.headers.retain(|row| !row.is_named("content-type"));
        part.plan.body = Body::Multipart(rows);
    } else if !text.is_empty() {
        part.set_text_body(&escaped(&text), if media_type.is_empty() { "text/plain" } else { &media_type });
    } else if !fields.is_empty() {
        // Chrome writes them as they were sent.
        part.plan.body =
            Body::Form(rows(|text| percent_decode_str(&text.replace('+', " ")).decode_utf8_lossy().into_owned()));
    } else if request["bodySize"].as_i64().is_some_and(|size| size > 0) {
        part.gaps.push("its body, which was not recorded".to_owned());
    }
}

/// The parts of a multipart body, if each has no more than a name and a value.
fn form_fields(text: &str, media_type: &str) -> Option<Vec<Pair>> {
    let boundary = format!("--{}", media_type.strip_prefix("multipart/form-data")?.split_once("boundary=")?.1);
    let field = |part: &str| {
        let rest = part.strip_prefix("\r\nContent-Disposition: form-data; name=\"")?.strip_suffix("\r\n")?;
        let (name, value) = rest.split_once("\"\r\n\r\n").filter(|(name, _)| !name.contains('"'))?;
        Some(Pair::new(escaped(name), escaped(value)))
    };
    let inner = text.strip_prefix(&boundary)?.trim_end().strip_suffix("--")?.strip_suffix(&boundary)?;
    inner.split(&boundary).map(field).collect()
}
