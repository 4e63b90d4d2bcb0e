//! Atlassian's service-to-service protocol: a short-lived JWT, signed with the issuer's private key.

use super::signing;
use crate::Context;
use crate::http::{Credential, Fallible, PENDING, Scheme, Wire, ready};
use base64::Engine;
use base64::engine::general_purpose::{STANDARD, URL_SAFE_NO_PAD};
use jiff::Timestamp;
use percent_encoding::percent_decode_str;
use ring::error::Unspecified;
use ring::rand::SystemRandom;
use ring::signature::{self, EcdsaKeyPair, RsaKeyPair};
use serde_json::json;
use voiden_ls_format::{Problem, Text};
use voiden_ls_model::Request;
use voiden_ls_model::auth::{Settings, invalid};

const LIFETIME_SECONDS: i64 = 60;

/// The scheme that sends a JWT signed with the issuer's key.
pub(super) struct Asap {
    settings: Settings,
    key: Option<Key>,
}

/// A private key of a kind that can sign the JWT.
enum Key {
    Rsa(RsaKeyPair),
    Ecdsa(&'static str, EcdsaKeyPair),
}

impl Scheme for Asap {
    fn outline(&self) -> Credential {
        Credential::authorization("Bearer", PENDING)
    }

    fn prepare<'a>(&'a mut self, _: &'a Request, wire: &'a mut Wire<'_>) -> Fallible<'a, ()> {
        ready(self.read_key(&wire.context).map(|key| self.key = Some(key)))
    }

    /// A server may refuse a token that it has seen, so each attempt has its own.
    fn authorize<'a>(&'a mut self, _: &'a mut Request) -> Fallible<'a, Option<Credential>> {
        let credential = |key| Ok(Credential::authorization("Bearer", &self.token(key)?));
        ready(self.key.as_ref().map(credential).transpose())
    }
}

impl Asap {
    pub(super) fn new(settings: Settings) -> Self {
        Self { settings, key: None }
    }

    fn read_key(&self, Context { sources, files, .. }: &Context<'_>) -> Result<Key, Problem> {
        let text = match self.settings.get("private_key_file") {
            Some(path) => {
                let found = sources.project.locate_upload(&path.value, sources.path(), *files);
                let text = found.and_then(|found| files.text(&found));
                Text::new(text.map_err(|error| sources.project.broken_link(path, &error))?, path.span)
            }
            None => self.settings.get("private_key").cloned().unwrap_or_default(),
        };
        der_of(&text.value).and_then(|der| Key::parse(&der)).ok_or_else(|| {
            invalid(&text, "this is not an unencrypted RSA (2048 to 4096 bits), P-256 or P-384 private key")
                .with_help("convert it with `openssl pkcs8 -topk8 -nocrypt`; a path goes in `private_key_file`")
        })
    }

    fn token(&self, key: &Key) -> Result<String, Problem> {
        let [issuer, subject, audience, key_id] =
            ["issuer", "subject", "audience", "key_id"].map(|row| self.settings.text(row));
        let audiences: Vec<&str> = audience.split(',').map(str::trim).collect();
        let now = Timestamp::now().as_second();
        let header = json!({ "alg": key.algorithm(), "typ": "JWT", "kid": key_id });
        let claims = json!({
            "iss": issuer,
            "sub": if subject.is_empty() { issuer } else { subject },
            "aud": if audiences.len() == 1 { json!(audience) } else { json!(audiences) },
            "iat": now,
            "exp": now + LIFETIME_SECONDS,
            "jti": signing::nonce(),
        });
        let message = [header, claims].map(|part| URL_SAFE_NO_PAD.encode(part.to_string())).join(".");
        let signature = key.sign(message.as_bytes());
        let signature = signature.map_err(|_| invalid(&self.settings.name, "the private key cannot sign"))?;
        Ok(format!("{message}.{}", URL_SAFE_NO_PAD.encode(signature)))
    }
}

/// Decodes a key from PEM, bare Base64 or a `data:` URI. A cell or a variable often has lost PEM's line breaks, or
/// spells them `\n`.
fn der_of(text: &str) -> Option<Vec<u8>> {
    let base64 = text.split("-----").nth(2).or_else(|| text.rsplit(',').next())?.replace("\\n", "").replace("\\r", "");
    STANDARD.decode(percent_decode_str(&base64).filter(|it| !it.is_ascii_whitespace()).collect::<Vec<_>>()).ok()
}

impl Key {
    fn parse(der: &[u8]) -> Option<Self> {
        let ecdsa =
            |name, curve| Some(Self::Ecdsa(name, EcdsaKeyPair::from_pkcs8(curve, der, &SystemRandom::new()).ok()?));
        (RsaKeyPair::from_pkcs8(der).or_else(|_| RsaKeyPair::from_der(der)).ok().map(Self::Rsa))
            .or_else(|| ecdsa("ES256", &signature::ECDSA_P256_SHA256_FIXED_SIGNING))
            .or_else(|| ecdsa("ES384", &signature::ECDSA_P384_SHA384_FIXED_SIGNING))
    }

    fn algorithm(&self) -> &'static str {
        match self {
            Self::Rsa(_) => "RS256",
            Self::Ecdsa(name, _) => name,
        }
    }

    fn sign(&self, message: &[u8]) -> Result<Vec<u8>, Unspecified> {
        match self {
            Self::Rsa(key) => {
                let mut signed = vec![0; key.public().modulus_len()];
                key.sign(&signature::RSA_PKCS1_SHA256, &SystemRandom::new(), message, &mut signed).map(|()| signed)
            }
            Self::Ecdsa(_, key) => key.sign(&SystemRandom::new(), message).map(|signed| signed.as_ref().to_vec()),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn rfc_7515_appendix_a_2() {
        let key = Key::parse(&der_of(include_str!("rfc_7515_example_key.txt")).unwrap()).unwrap();
        let message = "eyJhbGciOiJSUzI1NiJ9.\
            eyJpc3MiOiJqb2UiLA0KICJleHAiOjEzMDA4MTkzODAsDQogImh0dHA6Ly9leGFtcGxlLmNvbS9pc19yb290Ijp0cnVlfQ";
        assert_eq!(key.algorithm(), "RS256");
        assert_eq!(
            URL_SAFE_NO_PAD.encode(key.sign(message.as_bytes()).unwrap()),
            "cC4hiUPoj9Eetdgtv3hF80EGrhuB__dzERat0XF9g2VtQgr9PJbu3XOiZj5RZmh7AAuHIm4Bh-0Qc_lF5YKt_O8W2Fp5jujGbds9\
             uJdbF9CUAr7t1dnZcAcQjbKBYNX4BAynRFdiuB--f_nZLgrnbyTyWzO75vRK5h6xBArLIARNPvkSjtQBMHlb1L07Qe7K0GarZRmB\
             _eSN9383LcOLn6_dO--xi12jzDwusC-eOkHWEsqtFZESc6BfI7noOPqvhJ1phCnvWh6IeYI2w9QOYEUipUTI8np6LbgGY9Fs98rq\
             Vt5AXLIhWkWywlVmtVrBp0igcN_IoypGlUPQGe77Rw"
        );
    }
}
