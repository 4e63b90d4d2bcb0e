//! Fills in a plan. Every missing variable is reported, not only the first.

use crate::http::Scheme;
use crate::protocols::{self, Shaping};
use crate::{Context, auth, uploads};
use http::Method;
use voiden_ls_format::{Code, Problem, Text};
use voiden_ls_model::dialect::Dialect;
use voiden_ls_model::options::{Options, PART_DISPOSITION, PART_FILENAME, PART_TYPE, part_option};
use voiden_ls_model::place::{Place, place_for};
use voiden_ls_model::plan::{Body, Pair, Plan};
use voiden_ls_model::request::payload::{self, Part, PartContent, Payload, Upload};
use voiden_ls_model::request::{address, check_header, invalid, parse_method, values_of};
use voiden_ls_model::{Interpolator, Request};

const DEFAULT_HEADERS: [(&str, &str); 3] = [
    ("User-Agent", concat!("voiden-ls/", env!("CARGO_PKG_VERSION"))),
    ("Accept", "*/*"),
    ("Accept-Encoding", "gzip, deflate, br, zstd"),
];

/// Fills in the rows and the body of a plan, and gathers the problems on the way.
struct Builder<'a, 'run> {
    interpolator: &'a mut Interpolator<'run>,
    context: &'a Context<'a>,
    is_postman: bool,
    problems: Vec<Problem>,
}

/// The request, and the scheme that authenticates it.
type Built = (Request, Option<Box<dyn Scheme>>);

pub(crate) fn build(
    plan: &Plan,
    interpolator: &mut Interpolator<'_>,
    context: &Context<'_>,
) -> Result<Built, Vec<Problem>> {
    let is_postman = plan.dialect == Some(Dialect::Postman);
    let mut builder = Builder { interpolator, context, is_postman, problems: Vec::new() };
    let url = Text::new(builder.interpolator.fill(&plan.url, Place::Url, &mut builder.problems), plan.url.span);
    let [headers, query, path, cookies, option_rows] =
        [&plan.headers, &plan.query, &plan.path, &plan.cookies, &Vec::from_iter(plan.sending_options().cloned())]
            .map(|rows| builder.fill_pairs(rows));
    let content_type = headers
        .iter()
        .rfind(|(key, _)| key.value.eq_ignore_ascii_case("content-type"))
        .map(|(_, it)| it.value.as_str());
    let mut options = Options::default();
    let wrong_options: Vec<_> =
        option_rows.iter().filter_map(|(name, value)| options.set(&name.value, value).err()).collect();
    let sent_body = if options.withholds_body { &Body::None } else { &plan.body };
    let body = builder.body(sent_body, content_type.filter(|_| plan.protocol.is_http()), &option_rows);
    // Of these texts, only a GraphQL document has quotes or comments.
    let texts = plan
        .protocol
        .templates()
        .into_iter()
        .map(|it| builder.interpolator.fill(it, Place::GraphQl, &mut builder.problems));
    let texts = texts.collect();
    let Builder { interpolator, mut problems, .. } = builder;
    let scheme = plan.auth.as_ref().and_then(|auth| auth::scheme(auth, interpolator, &mut problems));
    if !problems.is_empty() {
        return Err(problems);
    }

    problems.extend(wrong_options);
    problems.extend(headers.iter().filter_map(|(name, value)| check_header(name, value).err()));
    problems.extend(cookies.iter().filter_map(|(name, value)| check_cookie(name, value).err()));
    problems.extend(headers.iter().filter_map(|(name, value)| check_length(name, value, &body.payload).err()));
    let (method, (mut url, url_scheme)) =
        match (parse_method(&plan.method), address::parse(&url, &path, plan.protocol.schemes())) {
            (Ok(method), Ok(url)) if problems.is_empty() => (method, url),
            (method, url) => return Err(problems.into_iter().chain(method.err()).chain(url.err()).collect()),
        };

    let FilledBody { payload, content_type, form_fields } = body;
    let login = address::take_login(&mut url);
    let mut request = Request {
        method,
        url,
        headers: strings(headers),
        payload,
        options,
        path_parameters: strings(path),
        form_fields,
    };
    let mut omitted_headers = request.options.omitted_headers.clone();
    omitted_headers.retain(|name| request.header(name).is_none());
    for (name, value) in &query {
        request.add_query(&name.value, &value.value);
    }
    add_cookies(&mut request, &cookies);
    if let Some(login) = login {
        if request.header("authorization").is_some() {
            let message = "the URL holds a user name, and there is also an `Authorization` row";
            return Err(vec![invalid(plan.url.span, message, "remove one of them")]);
        }
        request.set_header("Authorization", login);
    }
    // A range counts the bytes of the encoded body, so servers that compress ignore it.
    if request.header("range").is_some() {
        request.default_header("Accept-Encoding", "identity");
    }
    match content_type {
        // The boundary is ours, so a typed `Content-Type` as it stands could not match the body.
        Some(content_type) if matches!(plan.body, Body::Multipart(_)) => {
            request.set_header("Content-Type", content_type);
        }
        Some(content_type) => request.default_header("Content-Type", content_type),
        None => {}
    }
    protocols::shape(&mut request, &mut Shaping { plan, interpolator, url_scheme, texts })
        .map_err(|problem| vec![problem])?;
    if let Some(credential) = scheme.as_ref().and_then(|scheme| scheme.credential()) {
        // In Postman, the auth takes the place of a row with its name.
        if is_postman {
            credential.remove_from(&mut request);
        }
        credential.add_to(&mut request, &mut interpolator.secrets);
    }
    for (name, value) in DEFAULT_HEADERS {
        request.default_header(name, value);
    }
    for name in omitted_headers {
        request.remove_header(name);
    }
    // Postman gives the length for a method that it does not know, too.
    let is_usual = ["GET", "HEAD", "DELETE", "OPTIONS", "TRACE"].contains(&request.method.as_str());
    let expects_body =
        matches!(request.method, Method::POST | Method::PUT | Method::PATCH) || (plan.dialect.is_some() && !is_usual);
    if request.payload.length() > 0 || (expects_body && request.payload.messages.is_empty()) {
        request.default_header("Content-Length", request.payload.length().to_string());
    }
    Ok((request, scheme))
}

/// A body with its variables filled in, and the content type that it implies.
#[derive(Default)]
struct FilledBody {
    payload: Payload,
    content_type: Option<String>,
    form_fields: Vec<(String, String)>,
}

impl Builder<'_, '_> {
    fn fill(&mut self, text: &Text) -> Text {
        Text::new(self.interpolator.fill(text, Place::Plain, &mut self.problems), text.span)
    }

    /// Postman escapes no value, and collections splice in JSON that way. So it is done here only to keep JSON valid.
    fn fill_body(&mut self, text: &Text, place: Place) -> String {
        let escaped = self.interpolator.fill(text, place, &mut self.problems);
        if !self.is_postman || place != Place::Json || !escaped.contains("\\\"") {
            return escaped;
        }
        let plain = self.interpolator.fill(text, Place::Plain, &mut Vec::new());
        if serde_json::from_str::<serde::de::IgnoredAny>(&plain).is_ok() { plain } else { escaped }
    }

    fn fill_path(&mut self, path: &Text) -> Text {
        Text::new(self.interpolator.fill_name(path, &mut self.problems), path.span)
    }

    fn fill_row(&mut self, row: &Pair) -> Option<Pair> {
        let earlier = self.problems.len();
        let (key, value) = (self.fill(&row.key), self.fill(&row.value));
        let files = row.files.iter().map(|path| self.fill_path(path)).collect();
        let is_complete = self.problems.len() == earlier;
        if row.omit_if_unresolved && self.problems[earlier..].iter().all(|it| it.code == Code::UndefinedVariable) {
            self.problems.truncate(earlier);
        }
        is_complete.then_some(Pair { key, value, files, ..Pair::default() })
    }

    fn fill_pairs(&mut self, rows: &[Pair]) -> Vec<(Text, Text)> {
        rows.iter().filter_map(|row| self.fill_row(row)).map(|row| (row.key, row.value)).collect()
    }

    fn body(&mut self, body: &Body, typed_content_type: Option<&str>, options: &[(Text, Text)]) -> FilledBody {
        let (payload, content_type, form_fields) = match body {
            Body::None => return FilledBody::default(),
            Body::Text { text, content_type } => {
                let place = place_for(typed_content_type.unwrap_or(content_type));
                (Payload::text(self.fill_body(text, place)), content_type.clone(), Vec::new())
            }
            Body::Form(rows) => {
                let fields = strings(self.fill_pairs(rows));
                let text = url::form_urlencoded::Serializer::new(String::new()).extend_pairs(&fields).finish();
                (Payload::text(text), "application/x-www-form-urlencoded".to_owned(), fields)
            }
            Body::Multipart(rows) => {
                let (parts, fields) = self.parts(rows, options);
                let (payload, boundary) = Payload::multipart(parts);
                (payload, multipart_type(typed_content_type, &boundary), fields)
            }
            Body::File(path) => {
                let row = self.fill_row(&Pair { files: vec![path.clone()], ..Pair::default() });
                let Some(upload) = row.and_then(|row| self.upload(&row.files[0])) else { return FilledBody::default() };
                let content_type = upload.content_type().to_owned();
                (Payload::file(upload), content_type, Vec::new())
            }
        };
        FilledBody { payload, content_type: Some(content_type), form_fields }
    }

    /// The parts, and the names and values of those that are text.
    fn parts(&mut self, rows: &[Pair], options: &[(Text, Text)]) -> (Vec<Part>, Vec<(String, String)>) {
        let (mut parts, mut fields) = (Vec::new(), Vec::new());
        for row in rows {
            let Some(Pair { key, value, files, .. }) = self.fill_row(row) else { continue };
            let option = |kind| {
                let row = options.iter().rfind(|(name, _)| part_option(&name.value) == Some((kind, &key.value)));
                row.map(|(_, value)| value.value.clone()).filter(|it| !it.is_empty())
            };
            let (content_type, file_name) = (option(PART_TYPE), option(PART_FILENAME));
            let disposition = option(PART_DISPOSITION).unwrap_or_else(|| "form-data".to_owned());
            let part = |content| Part {
                name: key.value.clone(),
                content_type: content_type.clone(),
                disposition: disposition.clone(),
                content,
            };
            if files.is_empty() {
                fields.push((key.value.clone(), value.value.clone()));
                parts.push(part(PartContent::Text(value.value)));
            }
            for upload in files.iter().filter_map(|path| self.upload(path)) {
                let name = file_name.clone().unwrap_or(upload.name);
                parts.push(part(PartContent::File(Upload { name, ..upload })));
            }
        }
        (parts, fields)
    }

    fn upload(&mut self, written: &Text) -> Option<Upload> {
        let opened = uploads::locate(&written.value, self.context).and_then(|path| {
            let length = std::fs::File::open(&path)?.metadata()?.len();
            Ok(Upload { path, name: payload::file_name(&written.value).to_owned(), length })
        });
        if let Err(error) = &opened {
            self.problems.push(self.context.sources.project.broken_link(written, error));
        }
        opened.ok()
    }
}

/// A typed `multipart/...` keeps its subtype and parameters.
fn multipart_type(typed: Option<&str>, boundary: &str) -> String {
    let typed = typed.filter(|it| it.to_ascii_lowercase().starts_with("multipart/")).unwrap_or("multipart/form-data");
    let mut pieces: Vec<&str> = typed.split(';').map(str::trim).collect();
    pieces.retain(|piece| !piece.is_empty() && !piece.to_ascii_lowercase().starts_with("boundary="));
    format!("{}; boundary={boundary}", pieces.join("; "))
}

fn strings(pairs: Vec<(Text, Text)>) -> Vec<(String, String)> {
    pairs.into_iter().map(|(key, value)| (key.value, value.value)).collect()
}

fn add_cookies(request: &mut Request, cookies: &[(Text, Text)]) {
    if !cookies.is_empty() {
        let typed = values_of(&request.headers, "cookie").map(str::to_owned);
        let all: Vec<String> =
            typed.chain(cookies.iter().map(|(name, value)| format!("{}={}", name.value, value.value))).collect();
        request.set_header("Cookie", all.join("; "));
    }
}

fn check_cookie(name: &Text, value: &Text) -> Result<(), Problem> {
    let ends_cookie = |c: char| c == ';' || c.is_control();
    if name.value.contains(ends_cookie) || name.value.contains('=') || value.value.contains(ends_cookie) {
        let message =
            format!("the cookie `{}` holds a `;` or a line break, so it would arrive as something else", name.value);
        return Err(invalid(value.span, message, "percent-encode it, or give each cookie a row"));
    }
    Ok(())
}

fn check_length(name: &Text, value: &Text, payload: &Payload) -> Result<(), Problem> {
    if name.value.eq_ignore_ascii_case("content-length") && value.value != payload.length().to_string() {
        let message = format!("`Content-Length` says {}, but the body has {} bytes", value.value, payload.length());
        return Err(invalid(value.span, message, "remove the row; the length is worked out for you"));
    }
    Ok(())
}
