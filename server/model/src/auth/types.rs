//! The auth types. The engine has an arm for each [`AuthMethod`].

use super::oauth2::Flow;
use super::{AuthType, invalid};

pub static AUTH_TYPES: &[&AuthType] =
    &[&BEARER, &BASIC, &API_KEY, &OAUTH2, &OAUTH1, &DIGEST, &NTLM, &AWS, &HAWK, &ASAP, &NETRC];

/// How a request is authenticated, once the rows of its `auth` block have been checked.
#[derive(Clone, Copy, Debug)]
pub enum AuthMethod {
    Bearer,
    Basic,
    ApiKey { in_query: bool },
    OAuth2(Flow),
    OAuth1(SignatureMethod),
    Digest,
    Ntlm,
    Aws,
    Hawk(HawkAlgorithm),
    Asap,
    Netrc,
}

/// The `algorithm` of Hawk.
#[derive(Clone, Copy, Debug)]
pub enum HawkAlgorithm {
    Sha256,
    Sha1,
}

/// The `signature_method` of OAuth 1.
#[derive(Clone, Copy, Debug)]
pub enum SignatureMethod {
    HmacSha1,
    HmacSha256,
    HmacSha512,
    Plaintext,
}

impl SignatureMethod {
    const ALL: [Self; 4] = [Self::HmacSha1, Self::HmacSha256, Self::HmacSha512, Self::Plaintext];

    pub fn name(self) -> &'static str {
        match self {
            Self::HmacSha1 => "HMAC-SHA1",
            Self::HmacSha256 => "HMAC-SHA256",
            Self::HmacSha512 => "HMAC-SHA512",
            Self::Plaintext => "PLAINTEXT",
        }
    }
}

static BEARER: AuthType = AuthType {
    name: "bearer",
    help: "Sends `Authorization: Bearer <token>`.",
    rows: &["token"],
    secret_rows: &["token"],
    aliases: &[],
    read: |settings| {
        settings.require(&["token"])?;
        Ok(AuthMethod::Bearer)
    },
};

static BASIC: AuthType = AuthType {
    name: "basic",
    help: "Sends the user name and password in an `Authorization: Basic` header.",
    rows: &["username", "password"],
    secret_rows: &["password"],
    aliases: &[],
    read: |settings| {
        // Some APIs take a key as the user name, and some as the password.
        if settings.get("password").is_none() {
            settings.require(&["username"])?;
        }
        Ok(AuthMethod::Basic)
    },
};

static API_KEY: AuthType = AuthType {
    name: "apiKey",
    help: "Sends `value` under the name `key`; `add_to` is `header` or `query`.",
    rows: &["key", "value", "add_to"],
    secret_rows: &["value"],
    aliases: &[],
    read: |settings| {
        settings.require(&["key", "value"])?;
        Ok(AuthMethod::ApiKey { in_query: settings.choice("add_to", &[("header", false), ("query", true)])? })
    },
};

pub static OAUTH2: AuthType = AuthType {
    name: "oauth2",
    help: "Gets a token by the `grantType` in `oauth2Config`, keeps it, and sends it.",
    rows: &[
        "auth_url",
        "token_url",
        "client_id",
        "client_secret",
        "scope",
        "callback_url",
        "state",
        "username",
        "password",
    ],
    secret_rows: &["client_secret", "password"],
    aliases: &[],
    read: |settings| Ok(AuthMethod::OAuth2(Flow::read(settings)?)),
};

static OAUTH1: AuthType = AuthType {
    name: "oauth1",
    help: "Signs the method, the URL and a form body by OAuth 1.0.",
    rows: &[
        "consumer_key",
        "consumer_secret",
        "access_token",
        "token_secret",
        "signature_method",
        "realm",
        "callback",
        "verifier",
    ],
    secret_rows: &["consumer_secret", "access_token", "token_secret", "verifier"],
    aliases: &[],
    read: |settings| {
        settings.require(&["consumer_key"])?;
        let methods = SignatureMethod::ALL.map(|method| (method.name(), method));
        Ok(AuthMethod::OAuth1(settings.choice("signature_method", &methods)?))
    },
};

static DIGEST: AuthType = AuthType {
    name: "digest",
    help: "Answers the server's Digest challenge. `realm` and `algorithm` choose among several.",
    rows: &["username", "password", "realm", "algorithm"],
    secret_rows: &["password"],
    aliases: &[],
    read: |settings| {
        settings.require(&["username"])?;
        Ok(AuthMethod::Digest)
    },
};

static NTLM: AuthType = AuthType {
    name: "ntlm",
    help: "Logs in by NTLMv2. The user name may be written `DOMAIN\\user`.",
    rows: &["username", "password", "domain", "workstation"],
    secret_rows: &["password"],
    aliases: &[],
    read: |settings| {
        settings.require(&["username"])?;
        Ok(AuthMethod::Ntlm)
    },
};

static AWS: AuthType = AuthType {
    name: "awsSignature",
    help: "Signs the request by AWS Signature Version 4.",
    rows: &["access_key", "secret_key", "region", "service", "session_token"],
    secret_rows: &["access_key", "secret_key", "session_token"],
    aliases: &[
        ("accessKey", "access_key"),
        ("secretKey", "secret_key"),
        ("sessionToken", "session_token"),
        ("signing_service", "service"),
        ("signingService", "service"),
    ],
    read: |settings| {
        settings.require(&["access_key", "secret_key"])?;
        Ok(AuthMethod::Aws)
    },
};

static HAWK: AuthType = AuthType {
    name: "hawk",
    help: "Signs the method, the URL and the body by Hawk; `algorithm` is `sha256` or `sha1`.",
    rows: &["hawk_id", "hawk_key", "algorithm", "ext"],
    secret_rows: &["hawk_key"],
    aliases: &[("id", "hawk_id"), ("key", "hawk_key")],
    read: |settings| {
        settings.require(&["hawk_id", "hawk_key"])?;
        let algorithms = [("sha256", HawkAlgorithm::Sha256), ("sha1", HawkAlgorithm::Sha1)];
        Ok(AuthMethod::Hawk(settings.choice("algorithm", &algorithms)?))
    },
};

static ASAP: AuthType = AuthType {
    name: "atlassianAsap",
    help: "Sends a JWT that is signed with `private_key`, or with the key in `private_key_file`.",
    rows: &["issuer", "subject", "audience", "key_id", "private_key", "private_key_file"],
    secret_rows: &["private_key"],
    aliases: &[],
    read: |settings| {
        let key_row = if settings.get("private_key_file").is_some() { "private_key_file" } else { "private_key" };
        settings.require(&["issuer", "audience", "key_id", key_row])?;
        if let Some((file, _)) = settings.get("private_key_file").zip(settings.get("private_key")) {
            return Err(invalid(file, "this block has two private keys").with_help("keep one of the rows"));
        }
        Ok(AuthMethod::Asap)
    },
};

static NETRC: AuthType = AuthType {
    name: "netrc",
    help: "Sends Basic credentials from these rows or, without a `password`, from the host's entry in `~/.netrc`.",
    rows: &["machine", "login", "password"],
    secret_rows: &["password"],
    aliases: &[],
    read: |settings| {
        if settings.get("password").is_some() {
            settings.require(&["login"])?;
        }
        Ok(AuthMethod::Netrc)
    },
};
