//! RFC 7616, and the RFC 2069 form that has no `qop`.
//!
//! The answer is not made by `http-auth`, which refuses a realm outside of ASCII and omits the body's hash in `auth-int`.

use super::signing::{self, hex, quoted};
use super::warning;
use crate::http::{self, Credential, Fallible, PENDING, Scheme, Wire, header_text, ready};
use encoding_rs::mem::decode_latin1;
use md5::{Digest as _, Md5};
use ring::digest::{Context, SHA256, SHA512_256};
use voiden_ls_format::Problem;
use voiden_ls_model::auth::Settings;
use voiden_ls_model::percent::encoded_strictly;
use voiden_ls_model::{Request, Response};

/// The scheme that answers a server's Digest challenge.
pub(super) struct Digest {
    settings: Settings,
    challenge: Option<Challenge>,
    /// How often the challenge has been answered, which redirects make more than once.
    answers: u32,
}

/// The parameters of a Digest challenge that can be answered.
struct Challenge {
    realm: Vec<u8>,
    nonce: Vec<u8>,
    opaque: Option<Vec<u8>>,
    algorithm: Option<String>,
    hash: HashFunction,
    is_session: bool,
    qop: Option<&'static str>,
    hashes_user: bool,
    is_stale: bool,
}

/// The hash function that a challenge names.
#[derive(Clone)]
enum HashFunction {
    Md5(Md5),
    Sha(Context),
}

impl Scheme for Digest {
    fn outline(&self) -> Credential {
        Credential::authorization("Digest", PENDING)
    }

    fn authorize<'a>(&'a mut self, request: &'a mut Request) -> Fallible<'a, Option<Credential>> {
        Box::pin(async move {
            let Some(challenge) = &self.challenge else { return Ok(None) };
            self.answers += 1;
            let answer = challenge.answer(&self.settings, request, self.answers, &signing::nonce()).await?;
            Ok(Some(Credential::authorization("Digest", &answer)))
        })
    }

    fn retries<'a>(&'a mut self, response: &'a Response, wire: &'a mut Wire<'_>) -> Fallible<'a, bool> {
        let offer = self.preferred_challenge(response).filter(|_| response.status == 401);
        if offer.is_none() && self.challenge.is_none() && !(300..400).contains(&response.status) {
            let message = "the server made no Digest challenge that can be answered, so no credentials were sent";
            let help = "see its `WWW-Authenticate` header; MD5, SHA-256 and SHA-512-256 are supported";
            wire.warnings.push(warning(&self.settings.name, message).with_help(help));
        }
        // When the first answer to a challenge is refused, the password is wrong, and trying again may lock it.
        let Some(offer) = offer.filter(|it| self.answers != 1 || it.is_stale) else { return ready(Ok(false)) };
        (self.challenge, self.answers) = (Some(offer), 0);
        ready(Ok(true))
    }
}

impl Digest {
    pub(super) fn new(settings: Settings) -> Self {
        Self { settings, challenge: None, answers: 0 }
    }

    fn preferred_challenge(&self, response: &Response) -> Option<Challenge> {
        let offers = http::Challenge::all_in(response).into_iter().filter_map(|it| Challenge::read(&it));
        let differs = |row, offered: &str| !self.settings.text(row).eq_ignore_ascii_case(offered);
        offers.min_by_key(|it| {
            (differs("realm", &header_text(&it.realm)), differs("algorithm", it.algorithm.as_deref().unwrap_or("MD5")))
        })
    }
}

impl Challenge {
    fn read(offer: &http::Challenge) -> Option<Self> {
        let get = |name| offer.parameter(name).map(header_text);
        let flag = |name| get(name).is_some_and(|it| it.eq_ignore_ascii_case("true"));
        let algorithm = get("algorithm").map_or_else(|| "md5".to_owned(), |it| it.to_ascii_lowercase());
        let hash = match algorithm.trim_end_matches("-sess") {
            _ if !offer.is("digest") => return None,
            "md5" => HashFunction::Md5(Md5::new()),
            "sha-256" => HashFunction::Sha(Context::new(&SHA256)),
            "sha-512-256" => HashFunction::Sha(Context::new(&SHA512_256)),
            _ => return None,
        };
        let qop = match get("qop") {
            Some(list) => {
                let is_offered = |qop: &&str| list.split(',').any(|it| it.trim().eq_ignore_ascii_case(qop));
                Some(["auth", "auth-int"].into_iter().find(is_offered)?)
            }
            None => None,
        };
        Some(Self {
            realm: offer.parameter("realm")?.to_vec(),
            nonce: offer.parameter("nonce")?.to_vec(),
            opaque: offer.parameter("opaque").map(<[u8]>::to_vec),
            algorithm: get("algorithm"),
            hash,
            is_session: algorithm.ends_with("-sess"),
            qop,
            hashes_user: flag("userhash"),
            is_stale: flag("stale"),
        })
    }

    async fn answer(
        &self,
        settings: &Settings,
        request: &Request,
        count: u32,
        cnonce: &str,
    ) -> Result<String, Problem> {
        let Self { realm, nonce, .. } = self;
        let (username, uri, count) = (settings.text("username"), signing::target(request), format!("{count:08x}"));
        let mut secret = self.hash.of(&[&username, realm, &settings.text("password")]);
        if self.is_session {
            secret = self.hash.of(&[&secret, nonce, &cnonce]);
        }
        let message = if self.qop == Some("auth-int") {
            let mut body = self.hash.clone();
            signing::read_body(request, settings.name.span, |chunk| body.update(chunk)).await?;
            self.hash.of(&[&request.method.as_str(), &uri, &body.finish()])
        } else {
            self.hash.of(&[&request.method.as_str(), &uri])
        };
        let response = match self.qop {
            Some(qop) => self.hash.of(&[&secret, nonce, &count, &cnonce, &qop, &message]),
            None => self.hash.of(&[&secret, nonce, &message]),
        };

        let user = match username {
            _ if self.hashes_user => quoted("username", &self.hash.of(&[&username, realm])) + ", userhash=true",
            _ if username.is_ascii() => quoted("username", username),
            _ => format!("username*=UTF-8''{}", encoded_strictly(username)),
        };
        // The header goes out as Latin-1, so these are the server's own bytes again.
        let repeated = |name, bytes| quoted(name, &decode_latin1(bytes));
        let mut fields = vec![user, repeated("realm", realm), repeated("nonce", nonce), quoted("uri", uri)];
        fields.extend(self.algorithm.iter().map(|algorithm| format!("algorithm={algorithm}")));
        fields.extend(self.qop.map(|qop| format!("qop={qop}, nc={count}")));
        fields.extend((self.qop.is_some() || self.is_session).then(|| quoted("cnonce", cnonce)));
        fields.push(quoted("response", &response));
        fields.extend(self.opaque.iter().map(|opaque| repeated("opaque", opaque)));
        Ok(fields.join(", "))
    }
}

impl HashFunction {
    fn update(&mut self, bytes: &[u8]) {
        match self {
            Self::Md5(state) => state.update(bytes),
            Self::Sha(state) => state.update(bytes),
        }
    }

    fn finish(self) -> String {
        match self {
            Self::Md5(state) => hex(state.finalize()),
            Self::Sha(state) => hex(state.finish()),
        }
    }

    fn of(&self, parts: &[&dyn AsRef<[u8]>]) -> String {
        let parts: Vec<&[u8]> = parts.iter().map(|part| part.as_ref()).collect();
        let mut hash = self.clone();
        hash.update(&parts.join(&b':'));
        hash.finish()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::auth::fixtures::{request, settings};

    async fn answer(header: &str, password: &str, cnonce: &str) -> String {
        let challenge = Challenge::read(&http::Challenge::parse(header.as_bytes())[0]).unwrap();
        let settings = settings("digest", &[("username", "Mufasa"), ("password", password)]);
        challenge
            .answer(&settings, &request("GET", "http://example.org/dir/index.html", &[], ""), 1, cnonce)
            .await
            .unwrap()
    }

    #[tokio::test]
    async fn rfc_7616_section_3_9_1() {
        for (algorithm, response) in [
            ("MD5", "8ca523f5e9506fed4657c9700eebdbec"),
            ("SHA-256", "753927fa0e85d155564e2e272a28d1802ca10daf4496794697cf8db5856cb6c1"),
        ] {
            let header = format!(
                r#"Digest realm="http-auth@example.org", qop="auth, auth-int", algorithm={algorithm}, nonce="{}""#,
                "7ypf/xlj9XXwfDPEoM4URrv/xwf94BcCAzFZH4GiTo0v"
            );
            let answer = answer(&header, "Circle of Life", "f2/wE4q74E6zIJEtWaHKaf5wv/H5QzzpXusqGemxURZJ").await;
            assert!(answer.contains(&quoted("response", response)), "{answer}");
        }
    }

    /// With the values of its erratum: the printed ones come from a truncated SHA-512.
    #[tokio::test]
    async fn rfc_7616_section_3_9_2() {
        let nonce = "5TsQWLVdgBdmrQ0XsxbDODV+57QdFR34I9HAbC/RVvkK";
        let settings = settings("digest", &[("username", "Jäsøn Doe"), ("password", "Secret, or not?")]);
        let request = request("GET", "http://api.example.org/doe.json", &[], "");
        for (userhash, user) in [
            (true, r#"username="793263caabb707a56211940d90411ea4a575adeccb7e360aeb624ed06ece9b0b""#),
            (false, "username*=UTF-8''J%C3%A4s%C3%B8n%20Doe"),
        ] {
            let header = format!(
                r#"Digest realm="api@example.org", qop=auth, algorithm=SHA-512-256, nonce="{nonce}", userhash={userhash}"#
            );
            let challenge = Challenge::read(&http::Challenge::parse(header.as_bytes())[0]).unwrap();
            let cnonce = "NTg6RKcb9boFIAS3KrFK9BGeh+iDa/sm6jUMp2wds69v";
            let answer = challenge.answer(&settings, &request, 1, cnonce).await.unwrap();
            assert!(answer.starts_with(user), "{answer}");
            assert!(answer.contains("3798d4131c277846293534c3edc11bd8a5e4cdcbff78b05db9d95eeb1cec68a5"), "{answer}");
        }
    }

    #[tokio::test]
    async fn rfc_2617_section_3_5() {
        let header =
            r#"Digest realm="testrealm@host.com", qop="auth,auth-int", nonce="dcd98b7102dd2f0e8b11d0f600bfb0c093""#;
        let answer = answer(header, "Circle Of Life", "0a4f113b").await;
        assert!(answer.contains(r#"response="6629fae49393a05397450978507c4ef1""#), "{answer}");
    }
}
