//! gRPC: the `json_body` is the message, and the schema comes from a proto file or from the server.

mod answer;
mod edition_source;
mod editions;
mod frames;
mod limits;
mod plain_json;
mod pool;
mod reflection;
mod schema;
mod types;

use super::events::{Events, deadline_after};
use super::{Link, Shaping, json_body};
use crate::failure::{Failure, address};
use crate::http::{Credential, Live};
use frames::{FrameReader, Status};
use http::Method;
use plain_json::PlainJson;
use prost_reflect::prost::Message;
use prost_reflect::{DescriptorPool, DynamicMessage, MessageDescriptor, MethodDescriptor};
use reflection::Reflection;
use serde_json::{Map, Value, json};
use std::time::{Duration, Instant};
use types::Types;
use url::Url;
use voiden_ls_format::{Code, Problem, Text};
use voiden_ls_model::options::HttpVersion;
use voiden_ls_model::plan::protocol::Grpc;
use voiden_ls_model::request::invalid;
use voiden_ls_model::request::payload::Payload;
use voiden_ls_model::response::ServerError;
use voiden_ls_model::{Request, Response};

/// The longest deadline, since `grpc-timeout` has at most eight digits.
const MAX_DEADLINE_MS: u128 = 99_999_999;
/// The server then gives up a moment after we do, so that a timeout always reads the same.
const DEADLINE_MARGIN: Duration = Duration::from_millis(250);

pub(super) fn shape(request: &mut Request, shaping: &mut Shaping<'_, '_>) -> Result<(), Problem> {
    if request.url.query().is_some() {
        let help = "gRPC has headers only, so move the parameter to one";
        return Err(invalid(shaping.plan.url.span, "a gRPC call cannot have a query", help));
    }
    let message = json_body(request, shaping.plan, "the message")?;
    request.payload = Payload::later(vec![message.to_string()]);
    request.method = Method::POST;
    request.options.http_version = HttpVersion::Http2;
    request.options.stop_at_redirect = true;
    request.set_header("Content-Type", "application/grpc");
    request.set_header("te", "trailers");
    request.default_header("grpc-accept-encoding", frames::ACCEPTED_ENCODINGS);
    Ok(())
}

pub(super) async fn perform(grpc: &Grpc, mut link: Link<'_>) -> Result<Response, Problem> {
    if let Some(Credential::Query(name, _)) = link.scheme.as_ref().map(|scheme| scheme.outline()) {
        let message = format!("a gRPC call cannot have a query, so `{name}` cannot be sent");
        return Err(invalid(link.place, message, "have the `auth` block send it as a header"));
    }
    let Some((service, method)) = &grpc.service_and_method else { return check_channel(link).await };
    cut_method(&mut link.request.url, &service.value, &method.value);
    let mut reflection = Reflection::new(link.request);
    let package = grpc.package.as_ref().map(|package| package.value.as_str());
    let pool = match &grpc.file {
        Some(file) => schema::compile(file, &link.wire.context)?,
        None => reflection.describe(&service.value, package, &mut link).await?,
    };
    let method = find_method(grpc, &pool, service, method)?;
    let mut types = Types::new(pool, reflection);
    let messages = encode(grpc, &method, &mut types, &mut link).await?;
    aim(link.request, &format!("{}/{}", method.parent_service().full_name(), method.name()), messages);
    call(&method, types, link).await
}

/// A service may be named with or without its package.
fn is_named(full_name: &str, written: &str) -> bool {
    full_name.strip_suffix(written).is_some_and(|package| package.is_empty() || package.ends_with('.'))
}

fn find_method(grpc: &Grpc, pool: &DescriptorPool, service: &Text, method: &Text) -> Result<MethodDescriptor, Problem> {
    let unknown = |kind: &str, written: &Text, known: Vec<String>| {
        Problem::error(Code::InvalidRequest, written.span, format!("there is no {kind} `{}`", written.value))
            .with_choices(written, known.iter().map(String::as_str))
    };
    let in_package =
        grpc.package.as_ref().and_then(|it| pool.get_service_by_name(&format!("{}.{}", it.value, service.value)));
    let found = (in_package.or_else(|| pool.services().find(|it| is_named(it.full_name(), &service.value))))
        .ok_or_else(|| unknown("service", service, pool.services().map(|it| it.name().to_owned()).collect()))?;
    let wanted = found.methods().find(|it| it.name() == method.value);
    wanted.ok_or_else(|| unknown("method", method, found.methods().map(|it| it.name().to_owned()).collect()))
}

async fn encode(
    grpc: &Grpc,
    method: &MethodDescriptor,
    types: &mut Types,
    link: &mut Link<'_>,
) -> Result<Vec<Vec<u8>>, Problem> {
    let input = method.input();
    let mismatch = |error: String| {
        let fields = voiden_ls_format::quoted_list(input.fields().map(|it| it.name().to_owned()));
        let message = format!("the message is not a `{}`: {error}", input.full_name());
        invalid(grpc.message_span, message, format!("its fields are {fields}"))
    };
    let json = serde_json::from_str(&link.request.payload.messages[0]).map_err(|it| mismatch(it.to_string()))?;
    types.look_up_in(&json, link).await;
    // The library looks for the type of an `Any` in the pool that the message's own type is from.
    let with_all_types = types.get(input.full_name()).unwrap_or_else(|| input.clone());
    let messages = match json {
        Value::Array(messages) if method.is_client_streaming() => messages,
        message => vec![message],
    };
    let encode = |message| pool::guarded(|| encode_message(message, &with_all_types)).map_err(mismatch);
    messages.iter().map(encode).collect()
}

fn encode_message(message: &Value, input: &MessageDescriptor) -> Result<Vec<u8>, String> {
    let decode = |message: Value| DynamicMessage::deserialize(input.clone(), PlainJson(message));
    decode(message.clone()).map(|message| message.encode_to_vec()).map_err(|error| {
        // The error names no field, so each is tried alone.
        let mut members = message.as_object().into_iter().flatten();
        let invalid_member = members.find(|(name, value)| decode(json!({ *name: value })).is_err());
        format!("{error}{}", invalid_member.map(|(name, _)| format!(", at `{name}`")).unwrap_or_default())
    })
}

/// A URL may end in the service and the method, which are then not repeated.
fn cut_method(url: &mut Url, service: &str, method: &str) {
    let before_method = url.path().strip_suffix(&format!("/{method}")).and_then(|path| path.rsplit_once('/'));
    if let Some((prefix, full_name)) = before_method
        && is_named(full_name, service)
    {
        let prefix = prefix.to_owned();
        url.set_path(&prefix);
    }
}

/// A path in the URL is kept as a prefix, for a gateway.
fn aim(request: &mut Request, path: &str, messages: Vec<Vec<u8>>) {
    let prefix = request.url.path().trim_end_matches('/');
    request.url.set_path(&format!("{prefix}/{path}"));
    request.remove_header("content-length");
    let body = frames::framed(messages, request.header("grpc-encoding"));
    request.payload = Payload::encoded(body, request.payload.summary.take());
}

async fn open(request: &mut Request, link: &mut Link<'_>) -> Result<(Response, Live), Problem> {
    match link.open_other(request).await? {
        (head, Some(live)) if head.is_grpc() => Ok((head, live)),
        (head, _) => {
            let message = format!("{} answered with HTTP status {}, not in gRPC", address(&request.url), head.status);
            Err(Failure::new(message, "check the port, and what a proxy before the server demands").at(link.place))
        }
    }
}

/// Any answer in gRPC will do, even that there is no such method.
async fn check_channel(mut link: Link<'_>) -> Result<Response, Problem> {
    let mut request = link.request.clone();
    cut_method(&mut request.url, "grpc.health.v1.Health", "Check");
    aim(&mut request, "grpc.health.v1.Health/Check", vec![Vec::new()]);
    let (head, _) = open(&mut request, &mut link).await?;
    let url = link.request.url.as_str().replacen("http", "grpc", 1);
    let protocol = url.split(':').next();
    let report = json!({ "connected": true, "protocol": protocol, "url": url, "durationMs": head.milliseconds() });
    let mut response = Response { status_text: "Connected".to_owned(), headers: Vec::new(), ..head };
    response.set_text(report.to_string());
    Ok(response)
}

async fn call(method: &MethodDescriptor, mut types: Types, mut link: Link<'_>) -> Result<Response, Problem> {
    let limit = link.wire.time_limit(link.request);
    let has_own_limit = link.request.options.timeout.or(link.wire.context.timeout).is_some();
    if !limit.is_zero() && (has_own_limit || !method.is_server_streaming()) {
        let milliseconds = limit.saturating_add(DEADLINE_MARGIN).as_millis().min(MAX_DEADLINE_MS);
        link.request.default_header("grpc-timeout", format!("{milliseconds}m"));
    }
    let deadline = deadline_after(limit);
    let mut request = link.request.clone();
    let opened = open(&mut request, &mut link).await;
    *link.request = request;
    let (mut head, live) = opened?;
    let mut reader = FrameReader::new(&head, live);

    if method.is_server_streaming() {
        let mut events = Events::start(&link, &head);
        while let Some(message) = events.wait_for(reader.next()).await {
            match answer::as_json(message, &method.output(), &mut types, &mut link).await {
                Ok(json) => events.add_data(&json, &[], &link),
                Err(failure) => events.fail(failure),
            }
        }
        let members = reader.finish(&mut head).map(|status| settle(&mut head, status)).unwrap_or_default();
        return Ok(events.finish(head, members, &mut link));
    }
    let opened = Instant::now();
    let sole_message = async {
        match (reader.next().await?, reader.next().await?) {
            (_, Some(_)) => Err(frames::broken("the server sent several messages, and the method has one")),
            (message, None) => Ok(message),
        }
    };
    let message = tokio::time::timeout_at(deadline, sole_message).await;
    let message = message.unwrap_or_else(|_| Err(link.wire.timed_out(link.request))).map_err(|it| it.at(link.place))?;
    head.duration += opened.elapsed();
    let members = reader.finish(&mut head).map(|status| settle(&mut head, status)).unwrap_or_default();
    let body = match message {
        _ if head.server_error.is_some() => Ok(Value::Object(members).to_string()),
        Some(message) => answer::as_json(message, &method.output(), &mut types, &mut link).await,
        None => Err(frames::broken("the server sent no message")),
    };
    head.set_text(body.map_err(|it| it.at(link.place))?);
    Ok(head)
}

/// Makes the call's status the response's, and gives it as members of the body.
fn settle(head: &mut Response, Status { code, name, http, details }: Status) -> Map<String, Value> {
    (head.status, head.status_text) = (http, name.to_owned());
    let mut members = Map::from_iter([("code".to_owned(), code.into())]);
    if code != 0 {
        let error = format!("{code} {name}: {details}");
        let fields = &["code", "error", "details", "status", "statusText", "grpc-status"];
        head.server_error = Some(ServerError { message: format!("gRPC status {error}"), fields });
        members.extend([("error".to_owned(), error.into()), ("details".to_owned(), details.into())]);
    }
    members
}
