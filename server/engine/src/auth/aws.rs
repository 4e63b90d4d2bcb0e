//! AWS Signature Version 4, in the `Authorization` header.

use super::signing::{self, hex};
use crate::http::{Credential, Fallible, PENDING, Scheme};
use jiff::Timestamp;
use ring::digest::{Context, SHA256, digest};
use ring::hmac::HMAC_SHA256;
use std::collections::BTreeMap;
use url::Position;
use voiden_ls_format::Problem;
use voiden_ls_model::Request;
use voiden_ls_model::auth::Settings;
use voiden_ls_model::percent::encoded_strictly;

const ALGORITHM: &str = "AWS4-HMAC-SHA256";
const CONTENT_HASH: &str = "X-Amz-Content-Sha256";
const UNSIGNED_PAYLOAD: &str = "UNSIGNED-PAYLOAD";
/// The services whose paths are the keys of objects.
const S3_SERVICES: [&str; 4] = ["s3", "s3-object-lambda", "s3-outposts", "s3express"];
/// VPC Lattice, which refuses a request whose body is signed.
const LATTICE: &str = "vpc-lattice-svcs";
/// The services besides S3 that require [`CONTENT_HASH`].
const CONTENT_HASH_SERVICES: [&str; 3] = ["aoss", "glacier", LATTICE];
/// The headers that are signed besides `host` and every `x-amz-*`. Proxies may change the others.
const SIGNED_HEADERS: [&str; 4] = ["content-type", "content-md5", "date", "range"];

/// The scheme that signs a request for one AWS region and service.
pub(super) struct Aws {
    settings: Settings,
    region: String,
    service: String,
}

impl Scheme for Aws {
    fn outline(&self) -> Credential {
        Credential::authorization(ALGORITHM, PENDING)
    }

    fn yields_to_row(&self) -> bool {
        false
    }

    fn authorize<'a>(&'a mut self, request: &'a mut Request) -> Fallible<'a, Option<Credential>> {
        Box::pin(
            async move { Ok(Some(Credential::authorization(ALGORITHM, &self.sign(request, Timestamp::now()).await?))) },
        )
    }
}

impl Aws {
    pub(super) fn new(settings: Settings) -> Self {
        let [region, service] = [("region", "us-east-1"), ("service", "execute-api")]
            .map(|(row, default)| settings.get(row).map_or(default, |it| it.value.trim()).to_ascii_lowercase());
        let service = if service == "cloudwatch" { "monitoring".to_owned() } else { service };
        Self { settings, region, service }
    }

    fn is_s3(&self) -> bool {
        S3_SERVICES.contains(&self.service.as_str())
    }

    /// Adds the `X-Amz-*` headers, and gives the fields of `Authorization`.
    async fn sign(&self, request: &mut Request, now: Timestamp) -> Result<String, Problem> {
        let [access_key, secret_key, session_token] =
            ["access_key", "secret_key", "session_token"].map(|row| self.settings.text(row).trim());
        let time = now.strftime("%Y%m%dT%H%M%SZ").to_string();
        request.set_header("X-Amz-Date", &time);
        if !session_token.is_empty() {
            request.set_header("X-Amz-Security-Token", session_token);
        }
        let content_hash = self.content_hash(request).await?;
        let needs_hash = self.is_s3() || CONTENT_HASH_SERVICES.contains(&self.service.as_str());
        if needs_hash || request.header(CONTENT_HASH).is_some() {
            request.set_header(CONTENT_HASH, &content_hash);
        }
        // Servers disagree on whether a bare `+` is a space, and the signature would only suit some.
        let query = request.url.query().map(|query| query.replace('+', "%2B"));
        request.url.set_query(query.as_deref());
        if self.is_s3() {
            let path = request.url.path().replace('+', "%2B");
            request.url.set_path(&path);
        }

        let headers = signed_headers(request);
        let names = headers.keys().map(String::as_str).collect::<Vec<_>>().join(";");
        let canonical = [
            request.method.as_str(),
            &self.canonical_path(request.url.path()),
            &signing::canonical_query(&query.unwrap_or_default()),
            &headers.iter().map(|(name, values)| format!("{name}:{}\n", values.join(","))).collect::<String>(),
            &names,
            &content_hash,
        ];
        let scope = [&time[..8], &self.region, &self.service, "aws4_request"];
        let derive = |key: Vec<u8>, part: &&str| signing::hmac(HMAC_SHA256, key, part).as_ref().to_vec();
        let key = scope.iter().fold(format!("AWS4{secret_key}").into_bytes(), derive);
        let (scope, hash) = (scope.join("/"), hex(digest(&SHA256, canonical.join("\n").as_bytes())));
        let signature = hex(signing::hmac(HMAC_SHA256, key, &format!("{ALGORITHM}\n{time}\n{scope}\n{hash}")));
        Ok(format!("Credential={access_key}/{scope}, SignedHeaders={names}, Signature={signature}"))
    }

    async fn content_hash(&self, request: &Request) -> Result<String, Problem> {
        if self.service == LATTICE || request.header(CONTENT_HASH) == Some(UNSIGNED_PAYLOAD) {
            return Ok(UNSIGNED_PAYLOAD.to_owned());
        }
        let mut hash = Context::new(&SHA256);
        signing::read_body(request, self.settings.name.span, |chunk| hash.update(chunk)).await?;
        Ok(hex(hash.finish()))
    }

    /// S3 takes a path as an object's key. The other services normalise it, and encode its escapes again.
    fn canonical_path(&self, path: &str) -> String {
        if self.is_s3() {
            return path.split('/').map(signing::reencoded).collect::<Vec<_>>().join("/");
        }
        let segments = path.split('/').filter(|it| !it.is_empty()).chain(path.ends_with('/').then_some(""));
        segments.map(|segment| format!("/{}", encoded_strictly(segment))).collect()
    }
}

fn signed_headers(request: &Request) -> BTreeMap<String, Vec<String>> {
    let host = request.header("host").unwrap_or(&request.url[Position::BeforeHost..Position::AfterPort]);
    let mut signed = BTreeMap::from([("host".to_owned(), vec![host.to_owned()])]);
    for (name, value) in &request.headers {
        let name = name.to_ascii_lowercase();
        if name.starts_with("x-amz-") || SIGNED_HEADERS.contains(&name.as_str()) {
            signed.entry(name).or_default().push(value.split_ascii_whitespace().collect::<Vec<_>>().join(" "));
        }
    }
    signed
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::auth::fixtures::{request, settings};

    const SUITE_KEY: &str = "wJalrXUtnFEMI/K7MDENG+bPxRfiCYEXAMPLEKEY";

    async fn signature(rows: &[(&str, &str)], mut request: Request, time: &str) -> String {
        let aws = Aws::new(settings("awsSignature", &[&[("access_key", "AKIDEXAMPLE")], rows].concat()));
        aws.sign(&mut request, time.parse().unwrap()).await.unwrap().rsplit('=').next().unwrap().to_owned()
    }

    #[tokio::test]
    async fn the_aws_signing_test_suite() {
        let token = "6e86291e8372ff2a2260956d9b8aae1d763fbf315fa00fa31553b73ebf194267";
        for (line, token, expected) in [
            ("GET /", "", "5fa00fa31553b73ebf1942676e86291e8372ff2a2260956d9b8aae1d763fbf31"),
            ("GET /", token, "07ec1639c89043aa0e3e2de82b96708f198cceab042d4a97044c66dd9f74e7f8"),
            ("GET //example//", "", "9a624bd73a37c9a373b5312afbebe7a714a789de108f0bdfe846570885f57e84"),
            ("GET /?ሴ=bar", "", "2cdec8eed098649ff3a119c94853b13c643bcf08f8b0a1d91e12c9027818dd04"),
            ("POST /?Param1=value1", "", "28038455d6de14eafc1f9222cf5aa6f1a96197d7deb8263271d420d138af7f11"),
            (
                "GET /?Param-3=Value3&Param=Value2&%E1%88%B4=Value1",
                "",
                "371d3713e185cc334048618a97f809c9ffe339c62934c032af5a0e595648fcac",
            ),
        ] {
            let (method, target) = line.split_once(' ').unwrap();
            let request = request(method, &format!("https://example.amazonaws.com{target}"), &[], "");
            let rows = [("secret_key", SUITE_KEY), ("service", "service"), ("session_token", token)];
            assert_eq!(signature(&rows, request, "2015-08-30T12:36:00Z").await, expected, "{line}");
        }
    }

    #[tokio::test]
    async fn the_suites_case_of_a_path_that_is_encoded_twice() {
        let function = "arn%3Aaws%3Alambda%3Aus-west-2%3A892717189312%3Afunction%3Amy-rusty-fun";
        let url = format!("https://lambda.us-east-2.amazonaws.com/2015-03-31/functions/{function}/invocations");
        let rows = [("secret_key", SUITE_KEY), ("service", "lambda"), ("region", "us-east-2")];
        assert_eq!(
            signature(&rows, request("POST", &url, &[], ""), "2021-05-11T15:40:45Z").await,
            "4b93abbcc68be32bd64c18e2c71150660ab4c29bbd6c32a383a7517a88fc1804"
        );
    }

    #[tokio::test]
    async fn the_put_object_example_of_the_s3_reference() {
        let headers = [("Date", "Fri, 24 May 2013 00:00:00 GMT"), ("x-amz-storage-class", "REDUCED_REDUNDANCY")];
        let url = "https://examplebucket.s3.amazonaws.com/test$file.text";
        let rows = [("secret_key", "wJalrXUtnFEMI/K7MDENG/bPxRfiCYEXAMPLEKEY"), ("service", "s3")];
        assert_eq!(
            signature(&rows, request("PUT", url, &headers, "Welcome to Amazon S3."), "2013-05-24T00:00:00Z").await,
            "98ad721746da40c64f1a55b78f14c238d841ea1380cd77a1b5971af0ece108bd"
        );
    }
}
