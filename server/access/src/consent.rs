//! The page on which the operator lets a client in. All that it shows of a client is that client's own claim.

use crate::HttpReply;
use crate::wire::{self, Form, OAuthError, with_header};
use http::StatusCode;
use http::header::{CONTENT_SECURITY_POLICY, REFERRER_POLICY};
use url::{Position, Url};

const CARRIED_FIELDS: [&str; 7] =
    ["response_type", "client_id", "redirect_uri", "state", "code_challenge", "code_challenge_method", "resource"];

pub(crate) struct ConsentPage<'a> {
    pub(crate) project: &'a str,
    pub(crate) client: &'a str,
    pub(crate) back: &'a Url,
    pub(crate) form: &'a Form,
    pub(crate) was_wrong: bool,
}

impl ConsentPage<'_> {
    pub(crate) fn page(&self) -> HttpReply {
        let carried = CARRIED_FIELDS.iter().filter_map(|name| Some((name, escaped(self.form.get(name)?))));
        let hidden: String =
            carried.map(|(name, value)| format!(r#"<input type="hidden" name="{name}" value="{value}">"#)).collect();
        let (project, client) = (escaped(self.project), escaped(self.client));
        // Without a user name, which could pose as a host.
        let back =
            escaped(&format!("{}://{}", self.back.scheme(), &self.back[Position::BeforeHost..Position::AfterPort]));
        let alert = if self.was_wrong { r#"<p role="alert">That is not the approval secret.</p>"# } else { "" };
        let main = format!(
            r#"<h1>Let this client use the tools of “<bdi>{project}</bdi>”?</h1>
<dl><dt>It calls itself</dt><dd><bdi>{client}</bdi></dd><dt>Access goes to</dt><dd>{back}</dd></dl>
<p>It could call every published tool, with this server’s credentials. Allow it only if you have just started this yourself.</p>
<form method="post" action="/authorize">{hidden}
<label for="secret">Approval secret</label>
<input id="secret" name="secret" type="password" autocomplete="current-password" aria-describedby="hint" required autofocus>
{alert}<p id="hint">Whoever runs this server has it.</p>
<button name="decision" value="allow">Allow</button> <button name="decision" value="deny" formnovalidate>Deny</button>
</form>"#
        );
        page(if self.was_wrong { StatusCode::FORBIDDEN } else { StatusCode::OK }, &main)
    }
}

pub(crate) fn refusal(error: &OAuthError) -> HttpReply {
    page(
        error.status,
        &format!(r#"<h1>This request cannot be approved</h1><p role="alert">{}</p>"#, escaped(&error.description)),
    )
}

fn page(status: StatusCode, main: &str) -> HttpReply {
    let reply =
        wire::reply(status, "text/html; charset=utf-8", include_str!("consent.html").replace("<!-- main -->", main));
    let policy = "default-src 'none'; style-src 'unsafe-inline'; base-uri 'none'; frame-ancestors 'none'";
    with_header(with_header(reply, CONTENT_SECURITY_POLICY, policy), REFERRER_POLICY, "no-referrer")
}

fn escaped(text: &str) -> String {
    text.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;").replace('"', "&quot;")
}
