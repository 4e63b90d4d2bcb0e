//! Hawk 1, with a hash of the body when there is one.

use super::signing::{self, quoted};
use crate::http::{Credential, Fallible, PENDING, Scheme};
use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use jiff::Timestamp;
use ring::digest::Context;
use ring::hmac::{self, HMAC_SHA1_FOR_LEGACY_USE_ONLY, HMAC_SHA256};
use voiden_ls_format::Problem;
use voiden_ls_model::Request;
use voiden_ls_model::auth::{HawkAlgorithm, Settings};

/// The scheme that signs a request by Hawk.
pub(super) struct Hawk {
    settings: Settings,
    algorithm: hmac::Algorithm,
}

impl Scheme for Hawk {
    fn outline(&self) -> Credential {
        Credential::authorization("Hawk", PENDING)
    }

    fn authorize<'a>(&'a mut self, request: &'a mut Request) -> Fallible<'a, Option<Credential>> {
        Box::pin(async move {
            let fields = self.fields(request, &Timestamp::now().as_second().to_string(), &signing::nonce()).await?;
            Ok(Some(Credential::authorization("Hawk", &fields)))
        })
    }
}

impl Hawk {
    pub(super) fn new(settings: Settings, algorithm: HawkAlgorithm) -> Self {
        let algorithm = match algorithm {
            HawkAlgorithm::Sha256 => HMAC_SHA256,
            HawkAlgorithm::Sha1 => HMAC_SHA1_FOR_LEGACY_USE_ONLY,
        };
        Self { settings, algorithm }
    }

    async fn fields(&self, request: &Request, timestamp: &str, nonce: &str) -> Result<String, Problem> {
        let [id, key, ext] = ["hawk_id", "hawk_key", "ext"].map(|row| self.settings.text(row));
        let hash = if request.payload.length() > 0 { self.payload_hash(request).await? } else { String::new() };
        let origin = signing::origin(request);
        let lines = [
            "hawk.1.header",
            timestamp,
            nonce,
            request.method.as_str(),
            signing::target(request),
            origin.host_str().unwrap_or_default(),
            &origin.port_or_known_default().unwrap_or_default().to_string(),
            &hash,
            &ext.replace('\\', "\\\\"),
        ];
        let mac = STANDARD.encode(signing::hmac(self.algorithm, key, &(lines.join("\n") + "\n")));
        let fields = [("id", id), ("ts", timestamp), ("nonce", nonce), ("hash", &hash), ("ext", ext), ("mac", &mac)];
        let present = fields.iter().filter(|(_, value)| !value.is_empty());
        Ok(present.map(|(name, value)| quoted(name, value)).collect::<Vec<_>>().join(", "))
    }

    async fn payload_hash(&self, request: &Request) -> Result<String, Problem> {
        let mut hash = Context::new(self.algorithm.digest_algorithm());
        hash.update(format!("hawk.1.payload\n{}\n", signing::media_type(request)).as_bytes());
        signing::read_body(request, self.settings.name.span, |chunk| hash.update(chunk)).await?;
        hash.update(b"\n");
        Ok(STANDARD.encode(hash.finish()))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::auth::fixtures::{request, settings};

    #[tokio::test]
    async fn the_examples_of_the_hawk_specification() {
        let key = "werxhqb98rpaxn39848xrunpaw3489ruxnpa98w4rxn";
        let hawk = Hawk::new(
            settings("hawk", &[("id", "dh37fgj492je"), ("key", key), ("ext", "some-app-ext-data")]),
            HawkAlgorithm::Sha256,
        );
        let url = "http://example.com:8000/resource/1?b=1&a=2";
        let start = r#"id="dh37fgj492je", ts="1353832234", nonce="j4h3g2""#;
        assert_eq!(
            hawk.fields(&request("GET", url, &[], ""), "1353832234", "j4h3g2").await.unwrap(),
            format!(r#"{start}, ext="some-app-ext-data", mac="6R4rV5iE+NPoym+WwjeHzjAGXUtLNIxmo1vpMofpLAE=""#)
        );
        let post = request("POST", url, &[("Content-Type", "text/plain")], "Thank you for flying Hawk");
        let hash = r#"hash="Yi9LfIIFRtBEPt74PVmbTF/xVAwPn7ub15ePICfgnuY=""#;
        assert_eq!(
            hawk.fields(&post, "1353832234", "j4h3g2").await.unwrap(),
            format!(r#"{start}, {hash}, ext="some-app-ext-data", mac="aSe1DERmZuRl3pI36/9BdZmnErTw3sNzOOAUlfeKjVw=""#)
        );
    }
}
