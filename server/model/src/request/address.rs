//! The URL: its scheme, its path parameters and the login in it.

use super::invalid;
use crate::percent::encoded;
use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use percent_encoding::percent_decode_str;
use url::Url;
use voiden_ls_format::{Problem, Span, Text, template};

const SECURE_SCHEMES: [&str; 3] = ["https", "wss", "grpcs"];

/// Each `{name}`, and each `:name` that starts a path segment, outside of double braces.
pub fn placeholders(url: &str) -> Vec<(Span, &str)> {
    let path_end = url.find('?').unwrap_or(url.len());
    let is_in_reference = |start| template::references(url).any(|reference| reference.span.contains(start));
    let placeholder = |(start, opener): (usize, &str)| {
        let rest = &url[start + 1..];
        let (name, length) = match opener {
            "{" if url[..start].ends_with('{') && rest.split_once('}')?.1.starts_with('}') => return None,
            "{" => {
                rest.split_once('}').map(|(name, _)| (name, name.len() + 2)).filter(|(name, _)| !name.contains('{'))?
            }
            _ if start < path_end && url[..start].ends_with('/') => rest
                .split(|c: char| !c.is_alphanumeric() && c != '_' && c != '-')
                .next()
                .map(|name| (name, name.len() + 1))?,
            _ => return None,
        };
        (!name.is_empty() && !is_in_reference(start)).then_some((Span::new(start, start + length), name))
    };
    url.match_indices(['{', ':']).filter_map(placeholder).collect()
}

pub(crate) fn empty_parameter(name: &str, span: Span) -> Problem {
    invalid(span, format!("the path parameter `{name}` is empty, which would lead to another path"), "give it a value")
}

/// The HTTP URL, and the one of `schemes` that it is written with.
pub fn parse(
    text: &Text,
    parameters: &[(Text, Text)],
    schemes: &[&'static str],
) -> Result<(Url, &'static str), Problem> {
    let refuse = |message: String, help: &str| Err(invalid(text.span, message, help));
    let mut url = text.value.trim().to_owned();
    for (span, name) in placeholders(text.value.trim()).into_iter().rev() {
        let Some((_, value)) = parameters.iter().rfind(|(key, _)| key.value == name) else { continue };
        if value.value.trim().is_empty() {
            return Err(empty_parameter(name, value.span));
        }
        if matches!(value.value.as_str(), "." | "..") {
            return Err(invalid(
                value.span,
                format!("`{}` would lead to another path", value.value),
                "use another value",
            ));
        }
        url.replace_range(span.range(), &encoded(&value.value));
    }
    if url.contains(char::is_control) {
        return refuse("the URL holds a line break or a control character".to_owned(), "check the variables in it too");
    }
    let scheme = url
        .split_once("://")
        .map(|(scheme, _)| scheme.to_ascii_lowercase())
        .filter(|it| it.chars().all(char::is_alphanumeric));
    let (scheme, rest) = match scheme.as_deref() {
        None if url.starts_with('/') => {
            return refuse(format!("`{url}` has no host"), "start the URL with its scheme and host");
        }
        None => (schemes[0], &url[..]),
        Some(written) => match schemes.iter().find(|scheme| **scheme == written) {
            Some(scheme) => (*scheme, &url[scheme.len() + "://".len()..]),
            None => {
                let help = format!("use `{}://` or `{}://`", schemes[0], schemes[1]);
                return refuse(format!("this request cannot be sent to a `{written}://` URL"), &help);
            }
        },
    };
    let url = format!("{}://{rest}", if SECURE_SCHEMES.contains(&scheme) { "https" } else { "http" });
    match Url::parse(&url) {
        Ok(url) => Ok((url, scheme)),
        Err(error) => refuse(format!("`{url}` is not a valid URL: {error}"), "check its host and port"),
    }
}

/// Takes `user:password@` out of the URL, and gives it as the value of an `Authorization` header.
pub fn take_login(url: &mut Url) -> Option<String> {
    if url.username().is_empty() && url.password().is_none() {
        return None;
    }
    let login = format!("{}:{}", url.username(), url.password().unwrap_or_default());
    url.set_username("").and_then(|()| url.set_password(None)).ok()?;
    Some(format!("Basic {}", STANDARD.encode(percent_decode_str(&login).collect::<Vec<u8>>())))
}

/// The path of a URL as it is written: without its query, and without its host or the variable that stands for that.
pub fn path_of(url: &str) -> &str {
    let url = url.split(['?', '#']).next().unwrap_or(url);
    let from_host = url.split_once("://").map_or(url, |(_, rest)| rest);
    from_host.find('/').map_or(url, |slash| &from_host[slash..])
}
