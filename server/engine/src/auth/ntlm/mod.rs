//! NTLMv2 over HTTP: two requests, which have to share one connection.

mod messages;

use super::{failed, signing, warning};
use crate::http::{Clients, Credential, Fallible, PENDING, Scheme, Wire, ready};
use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use jiff::Timestamp;
use messages::{Account, Challenge};
use voiden_ls_format::{Problem, Text};
use voiden_ls_model::auth::Settings;
use voiden_ls_model::{Request, Response, request};

/// The scheme that logs a connection in by NTLMv2.
pub(super) struct Ntlm {
    name: Text,
    account: Account,
    stage: Stage,
    connection: Clients,
}

/// How far the handshake has come.
enum Stage {
    Negotiating,
    /// The server has made its challenge, and this message answers it.
    Challenged(Vec<u8>),
    Done,
}

impl Scheme for Ntlm {
    fn outline(&self) -> Credential {
        Credential::authorization("NTLM", PENDING)
    }

    fn authorize<'a>(&'a mut self, request: &'a mut Request) -> Fallible<'a, Option<Credential>> {
        // This also rules out HTTP/2, over which NTLM is not defined.
        request.default_header("Connection", "keep-alive");
        let message = match std::mem::replace(&mut self.stage, Stage::Done) {
            Stage::Challenged(answer) => answer,
            Stage::Negotiating | Stage::Done => {
                (self.stage, self.connection) = (Stage::Negotiating, Clients::single_connection());
                messages::negotiate()
            }
        };
        ready(Ok(Some(Credential::authorization("NTLM", &STANDARD.encode(message)))))
    }

    fn retries<'a>(&'a mut self, response: &'a Response, wire: &'a mut Wire<'_>) -> Fallible<'a, bool> {
        if !matches!(self.stage, Stage::Negotiating) || (300..400).contains(&response.status) {
            return ready(Ok(false));
        }
        let offers = request::values_of(&response.headers, "www-authenticate").flat_map(|line| line.split(','));
        let offer = offers.filter_map(|it| it.trim().split_once(' ')).find(|it| it.0.eq_ignore_ascii_case("ntlm"));
        let Some((_, challenge)) = offer.filter(|_| response.status == 401) else {
            let message = "the server made no NTLM challenge, so no credentials were sent";
            wire.warnings.push(warning(&self.name, message).with_help("see its `WWW-Authenticate` header"));
            return ready(Ok(false));
        };
        ready(self.answer(challenge).map(|answer| self.stage = Stage::Challenged(answer)).map(|()| true))
    }

    fn own_clients(&self) -> Option<&Clients> {
        Some(&self.connection)
    }
}

impl Ntlm {
    pub(super) fn new(settings: Settings) -> Self {
        let (domain, user) = settings.text("username").split_once('\\').unwrap_or(("", settings.text("username")));
        let account = Account {
            user: user.to_owned(),
            password: settings.text("password").to_owned(),
            domain: settings.get("domain").map_or(domain, |it| &it.value).to_owned(),
            workstation: settings.text("workstation").to_owned(),
        };
        Self { name: settings.name, account, stage: Stage::Done, connection: Clients::default() }
    }

    fn answer(&self, challenge: &str) -> Result<Vec<u8>, Problem> {
        let message = STANDARD.decode(challenge.trim()).unwrap_or_default();
        let answer = Challenge::read(&message)
            .and_then(|it| it.authenticate(&self.account, signing::random(), messages::file_time(Timestamp::now())));
        answer.ok_or_else(|| {
            failed(&self.name, "the server's NTLM challenge is malformed").with_help("check the server's log")
        })
    }
}
