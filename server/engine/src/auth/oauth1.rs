//! RFC 5849.

use super::signing::{self, quoted};
use crate::http::{Credential, Fallible, PENDING, Scheme};
use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use jiff::Timestamp;
use ring::hmac::{self, HMAC_SHA1_FOR_LEGACY_USE_ONLY, HMAC_SHA256, HMAC_SHA512};
use voiden_ls_format::Problem;
use voiden_ls_model::Request;
use voiden_ls_model::auth::{Settings, SignatureMethod};
use voiden_ls_model::percent::encoded_strictly;

/// The scheme that signs a request by OAuth 1.0.
pub(super) struct OAuth1 {
    settings: Settings,
    method: &'static str,
    /// The HMAC of the signature method, which is absent for `PLAINTEXT`.
    algorithm: Option<hmac::Algorithm>,
}

impl Scheme for OAuth1 {
    fn outline(&self) -> Credential {
        Credential::authorization("OAuth", PENDING)
    }

    fn authorize<'a>(&'a mut self, request: &'a mut Request) -> Fallible<'a, Option<Credential>> {
        Box::pin(async move {
            let (now, nonce) = (Timestamp::now().as_second().to_string(), signing::nonce());
            let mut parameters = self.parameters(&now, &nonce);
            parameters.push(("oauth_version", "1.0"));
            let signature = self.signature(request, &parameters).await?;
            parameters.push(("oauth_signature", &signature));
            let realm = self.settings.get("realm").map(|realm| quoted("realm", &realm.value));
            let fields = parameters.iter().map(|(name, value)| quoted(name, &encoded_strictly(value)));
            let fields: Vec<_> = realm.into_iter().chain(fields).collect();
            Ok(Some(Credential::authorization("OAuth", &fields.join(", "))))
        })
    }
}

impl OAuth1 {
    pub(super) fn new(settings: Settings, method: SignatureMethod) -> Self {
        let algorithm = match method {
            SignatureMethod::HmacSha1 => Some(HMAC_SHA1_FOR_LEGACY_USE_ONLY),
            SignatureMethod::HmacSha256 => Some(HMAC_SHA256),
            SignatureMethod::HmacSha512 => Some(HMAC_SHA512),
            SignatureMethod::Plaintext => None,
        };
        Self { settings, method: method.name(), algorithm }
    }

    fn parameters<'a>(&'a self, timestamp: &'a str, nonce: &'a str) -> Vec<(&'static str, &'a str)> {
        let all = [
            ("oauth_consumer_key", self.settings.text("consumer_key")),
            ("oauth_token", self.settings.text("access_token")),
            ("oauth_callback", self.settings.text("callback")),
            ("oauth_verifier", self.settings.text("verifier")),
            ("oauth_signature_method", self.method),
            ("oauth_timestamp", timestamp),
            ("oauth_nonce", nonce),
        ];
        all.into_iter().filter(|(_, value)| !value.is_empty()).collect()
    }

    async fn signature(&self, request: &Request, parameters: &[(&str, &str)]) -> Result<String, Problem> {
        let key = ["consumer_secret", "token_secret"].map(|row| encoded_strictly(self.settings.text(row))).join("&");
        let Some(algorithm) = self.algorithm else { return Ok(key) };
        Ok(STANDARD.encode(signing::hmac(algorithm, key, &self.base_string(request, parameters).await?)))
    }

    async fn base_string(&self, request: &Request, parameters: &[(&str, &str)]) -> Result<String, Problem> {
        let mut form = Vec::new();
        if signing::media_type(request) == "application/x-www-form-urlencoded" {
            signing::read_body(request, self.settings.name.span, |chunk| form.extend_from_slice(chunk)).await?;
        }
        let mut pairs: Vec<_> =
            parameters.iter().map(|(name, it)| format!("{name}={}", encoded_strictly(it))).collect();
        pairs.extend([request.url.query().unwrap_or_default().to_owned(), String::from_utf8_lossy(&form).into_owned()]);
        let address = signing::origin(request).origin().ascii_serialization() + request.url.path();
        let parts = [request.method.as_str(), &address, &signing::canonical_query(&pairs.join("&"))];
        Ok(parts.map(encoded_strictly).join("&"))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::auth::fixtures::{request, settings};

    #[tokio::test]
    async fn rfc_5849_section_1_2() {
        let rows = [
            ("consumer_key", "dpf43f3p2l4k3l03"),
            ("consumer_secret", "kd94hf93k423kf44"),
            ("access_token", "nnch734d00sl2jdk"),
            ("token_secret", "pfkkdhi9sl3r4s00"),
        ];
        let signer = OAuth1::new(settings("oauth1", &rows), SignatureMethod::HmacSha1);
        let photo = request("GET", "http://photos.example.net/photos?file=vacation.jpg&size=original", &[], "");
        let signature = signer.signature(&photo, &signer.parameters("137131202", "chapoH")).await;
        assert_eq!(signature.unwrap(), "MdpQcU8iPSUjWoN/UDMsK2sui9I=");

        let rows = [rows[0], rows[1], ("callback", "http://printer.example.com/ready")];
        let signer = OAuth1::new(settings("oauth1", &rows), SignatureMethod::HmacSha1);
        let initiate = request("POST", "https://photos.example.net/initiate", &[], "");
        let signature = signer.signature(&initiate, &signer.parameters("137131200", "wIjqoS")).await;
        assert_eq!(signature.unwrap(), "74KNZJeDHnMBp0EMJ9ZHt/XKycU=");
    }

    #[tokio::test]
    async fn rfc_5849_section_3_4_1_1() {
        let rows = [("consumer_key", "9djdj82h48djs9d2"), ("access_token", "kkk9d7dh3k39sjv7")];
        let signer = OAuth1::new(settings("oauth1", &rows), SignatureMethod::HmacSha1);
        let url = "http://example.com/request?b5=%3D%253D&a3=a&c%40=&a2=r%20b";
        let form = request("POST", url, &[("Content-Type", "application/x-www-form-urlencoded")], "c2&a3=2+q");
        assert_eq!(
            signer.base_string(&form, &signer.parameters("137131201", "7d8f3e4a")).await.unwrap(),
            "POST&http%3A%2F%2Fexample.com%2Frequest&a2%3Dr%2520b%26a3%3D2%2520q%26a3%3Da%26b5%3D%253D%25253D\
             %26c%2540%3D%26c2%3D%26oauth_consumer_key%3D9djdj82h48djs9d2%26oauth_nonce%3D7d8f3e4a\
             %26oauth_signature_method%3DHMAC-SHA1%26oauth_timestamp%3D137131201%26oauth_token%3Dkkk9d7dh3k39sjv7"
        );
    }
}
