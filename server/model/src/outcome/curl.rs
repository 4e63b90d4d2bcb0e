//! A request as a `curl` command for a POSIX shell.

use crate::options::HttpVersion;
use crate::outcome::{Outcome, Presentation};
use crate::request::payload::{Part, PartContent};

impl Outcome {
    /// An error says why there is none.
    pub fn as_curl(&self, reveal_secrets: bool) -> Result<String, String> {
        let request =
            self.request.as_ref().ok_or_else(|| self.report(Presentation::default()).error.unwrap_or_default())?;
        if !matches!(self.protocol, "rest" | "graphql") || !request.payload.messages.is_empty() {
            return Err("this is more than one HTTP request, so `curl` cannot make it".to_owned());
        }
        let (mask, payload, options) = (self.mask(reveal_secrets), &request.payload, &request.options);
        let option = |name: &str, value: &str| format!("{name} {}", quoted(value));

        let mut first_line = vec!["curl".to_owned()];
        first_line.extend(match request.method.as_str() {
            "HEAD" => Some("--head".to_owned()),
            // With `-X POST`, curl would keep the method across a redirect.
            "POST" if payload.summary.is_some() => None,
            "GET" if payload.summary.is_none() => None,
            method => Some(option("-X", method)),
        });
        let url = self.url(reveal_secrets);
        if url.contains(['[', '{']) {
            first_line.push("--globoff".to_owned());
        }
        if !options.stop_at_redirect {
            first_line.push("-L".to_owned());
        }
        if options.skip_tls_verification {
            first_line.push("--insecure".to_owned());
        }
        if let Some(time) = options.timeout {
            first_line.push(format!("--max-time {}", time.as_secs_f64()));
        }
        first_line.extend(match options.http_version {
            HttpVersion::Negotiated => None,
            HttpVersion::Http1 => Some("--http1.1".to_owned()),
            HttpVersion::Http2 => Some("--http2-prior-knowledge".to_owned()),
        });
        first_line.push(quoted(&url));

        let mut lines = vec![first_line.join(" ")];
        for (name, value) in &request.headers {
            match name.to_ascii_lowercase().as_str() {
                "content-length" => {}
                "content-type" if value.starts_with("multipart/form-data; boundary=") && !payload.parts.is_empty() => {}
                "content-type" if !payload.parts.is_empty() => {
                    let (without_boundary, _) = value.rsplit_once(';').unwrap_or_default();
                    lines.push(option("-H", &format!("{name}: {without_boundary}")));
                }
                "accept-encoding" if value != "identity" => lines.push("--compressed".to_owned()),
                _ if value.is_empty() => lines.push(option("-H", &format!("{name};"))),
                _ => lines.push(option("-H", &format!("{name}: {}", mask.header(name, value)))),
            }
        }
        for name in options.omitted_headers.iter().filter(|name| request.header(name).is_none()) {
            lines.push(option("-H", &format!("{name}:")));
        }
        let is_form = request.header("content-type").is_some_and(|it| it.starts_with("multipart/form-data"));
        for part @ Part { name, content_type, disposition, content } in &payload.parts {
            let mut typed = content_type.as_ref().map(|it| format!(";type={it}")).unwrap_or_default();
            // curl chooses the disposition by the type of the whole.
            if disposition != if is_form { "form-data" } else { "attachment" } {
                typed += &format!(";headers={}", form_quoted(&mask.text(&part.disposition_header())));
            }
            lines.push(match content {
                PartContent::Text(text) if typed.is_empty() => {
                    option("--form-string", &format!("{name}={}", mask.text(text)))
                }
                PartContent::Text(text) => option("-F", &format!("{name}={}{typed}", form_quoted(&mask.text(text)))),
                PartContent::File(upload) => {
                    let mut file = form_quoted(&upload.path.to_string_lossy());
                    if !upload.path.ends_with(&upload.name) {
                        file += &format!(";filename={}", form_quoted(&mask.text(&upload.name)));
                    }
                    option("-F", &format!("{name}=@{file}{typed}"))
                }
            });
        }
        lines.extend(match (payload.upload(), &payload.summary) {
            (Some(upload), _) => Some(option("--data-binary", &format!("@{}", upload.path.display()))),
            (None, Some(text)) if payload.parts.is_empty() => Some(option("--data-raw", &mask.text(text))),
            _ => None,
        });
        Ok(lines.join(" \\\n  "))
    }
}

/// Quotes a value of `-F` that may hold that option's own syntax.
fn form_quoted(text: &str) -> String {
    format!("\"{}\"", text.replace('\\', "\\\\").replace('"', "\\\""))
}

fn quoted(word: &str) -> String {
    let is_plain = !word.is_empty() && word.chars().all(|c| c.is_ascii_alphanumeric());
    if is_plain { word.to_owned() } else { format!("'{}'", word.replace('\'', r"'\''")) }
}
