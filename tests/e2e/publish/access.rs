use super::*;

const SECRET: &str = "only-the-operator-knows";
/// The example of RFC 7636.
const VERIFIER: &str = "dBjftJeZ4CVP-mB92K27uhbUJU1p1r_wW1gFWFOEjXk";
const PKCE: &str = "code_challenge=E9Melhoa2OwvFrEMTJguCHaoeK1t8URWbuGJSstw-cM&code_challenge_method=S256";
const BACK: &str = "http://127.0.0.1:1/back";

struct OAuth {
    server: Publisher,
    client: String,
}

impl OAuth {
    fn start(sandbox: &Sandbox, flags: &[&str]) -> Self {
        let server =
            Publisher::of(Publisher::command(sandbox, flags).arg("--oauth").env("VOIDEN_PUBLISH_OAUTH_SECRET", SECRET));
        let registered = server.send("POST /register", &[], &json!({ "redirect_uris": [BACK] }).to_string());
        Self { client: text(&registered, "client_id"), server }
    }

    fn post(&self, path: &str, fields: &str) -> Page {
        self.server.send(&format!("POST {path}"), &[], &format!("client_id={}&{fields}", self.client))
    }

    fn code(&self) -> String {
        let back = self.post("/authorize", &format!("response_type=code&{PKCE}&secret={SECRET}")).header("location");
        url::Url::parse(&back).unwrap().query_pairs().find(|(name, _)| name == "code").unwrap().1.into_owned()
    }

    fn exchange(&self, code: &str, verifier: &str) -> Page {
        self.post("/token", &format!("grant_type=authorization_code&code={code}&code_verifier={verifier}"))
    }

    fn token(&self) -> String {
        text(&self.exchange(&self.code(), VERIFIER), "access_token")
    }
}

#[track_caller]
fn text(answer: &Page, key: &str) -> String {
    answer.json()[key].as_str().unwrap_or_else(|| panic!("{}", answer.text)).to_owned()
}

#[test]
fn a_generated_key_is_shown_once_and_on_request() {
    let sandbox = Sandbox::new();
    let key = Publisher::start(&sandbox, &["--api-key"]).logged("API key: ");
    let server = Publisher::start(&sandbox, &["--api-key"]);
    assert_eq!([&key[..], &key[1..], ""].map(|key| server.admits(key)), [200, 401, 401]);
    assert_lacks(server.log(), &key);
    assert_eq!(
        server.send("GET /.well-known/oauth-authorization-server", &[], "").json(),
        json!({ "error": "not_found" })
    );
    assert_eq!(Publisher::start(&sandbox, &["--api-key", "--show-secrets"]).logged("API key: "), key);
}

#[test]
fn approval_needs_the_secret_and_pkce_and_a_registered_address() {
    let sandbox = Sandbox::new();
    let oauth = OAuth::start(&sandbox, &["--api-key=a-callers-key"]);
    let asked = format!("response_type=code&{PKCE}");
    for (fields, status, location) in [
        (asked.clone(), 403, ""),
        (format!("{asked}&secret=a-callers-key"), 403, ""),
        (format!("{asked}&secret={SECRET}&redirect_uri=https://other.example/"), 400, ""),
        (format!("{asked}&redirect_uri=http://127.0.0.1:2/back&decision=deny"), 302, ":2/back?error=access_denied"),
        (format!("response_type=code&secret={SECRET}"), 302, "error=invalid_request"),
        (format!("{asked}&secret={SECRET}&resource=https://other.example/mcp"), 302, "error=invalid_target"),
    ] {
        let answer = oauth.post("/authorize", &fields);
        assert_eq!(answer.status, status, "{fields}");
        assert_has(answer.header("location"), location);
        assert_lacks(answer.header("location"), "code=");
    }
    let by_link =
        oauth.server.send(&format!("GET /authorize?client_id={}&{asked}&secret={SECRET}", oauth.client), &[], "");
    assert_eq!((by_link.status, by_link.header("location")), (200, String::new()));
    assert_eq!(oauth.server.send("POST /register", &[], r#"{"redirect_uris":["javascript:1"]}"#).status, 400);

    let code = oauth.code();
    assert_eq!(oauth.exchange(&code, "another-verifier").status, 400);
    let token = text(&oauth.exchange(&code, VERIFIER), "access_token");
    assert_eq!([oauth.server.admits(&token), oauth.server.admits("a-callers-key")], [200, 200]);
    assert_eq!([oauth.exchange(&code, VERIFIER).status, oauth.server.admits(&token)], [400, 401]);
}

#[test]
fn wrong_expired_revoked_and_other_servers_tokens_get_401() {
    let sandbox = Sandbox::new();
    let (oauth, other) = (OAuth::start(&sandbox, &[]), OAuth::start(&sandbox, &["--token-lifetime", "1ms"]));
    let token = oauth.token();
    assert_eq!(
        [oauth.server.admits(&token), oauth.server.admits("wrong"), other.server.admits(&token)],
        [200, 401, 401]
    );
    assert_has(oauth.server.initialize(&[]).header("www-authenticate"), "oauth-protected-resource/mcp");
    let projects = std::fs::read_dir(sandbox.state().join("projects")).unwrap();
    for file in projects.flat_map(|project| std::fs::read_dir(project.unwrap().path()).unwrap()) {
        assert_lacks(std::fs::read_to_string(file.unwrap().path()).unwrap(), &token);
    }
    assert_eq!([oauth.post("/revoke", &format!("token={token}")).status, oauth.server.admits(&token)], [200, 401]);
    let brief = other.token();
    eventually("the token to expire", || (other.server.admits(&brief) == 401).then_some(()));
}

#[test]
fn a_session_belongs_to_its_grant_through_a_refresh() {
    let sandbox = Sandbox::new();
    let oauth = OAuth::start(&sandbox, &[]);
    let first = oauth.exchange(&oauth.code(), VERIFIER);
    let bearer = |token: String| format!("Bearer {token}");
    let session =
        oauth.server.initialize(&[("Authorization", &bearer(text(&first, "access_token")))]).header("mcp-session-id");
    let ping = |token| {
        oauth.server.ask(&[("Authorization", &bearer(token)), ("Mcp-Session-Id", &session)], "ping", &json!({})).status
    };
    let refresh =
        || oauth.post("/token", &format!("grant_type=refresh_token&refresh_token={}", text(&first, "refresh_token")));
    assert_eq!([ping(text(&refresh(), "access_token")), ping(oauth.token()), refresh().status], [200, 404, 400]);
}

#[test]
fn replicas_that_share_their_state_and_address_share_tokens() {
    let sandbox = Sandbox::with(&[("other/a.void", "")]);
    let flags = ["--public-url", "https://mcp.example"];
    let (first, second) = (OAuth::start(&sandbox, &flags), OAuth::start(&sandbox, &flags));
    let second = OAuth { client: first.client.clone(), ..second };
    let token = text(&second.exchange(&first.code(), VERIFIER), "access_token");
    let other_project = OAuth::start(&sandbox, &[&["other"][..], &flags].concat());
    assert_eq!([&first, &second, &other_project].map(|it| it.server.admits(&token)), [200, 200, 401]);
}
