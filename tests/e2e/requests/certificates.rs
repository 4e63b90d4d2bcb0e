//! `.voiden/certificates.yaml`, against a server that demands a client certificate.

use super::*;
use crate::support::tls::{Certificate, server};

const FILE: &str = ".voiden/certificates.yaml";

struct Setup {
    sandbox: Sandbox,
    api: Api,
    authority: Certificate,
}

impl Setup {
    /// The project has `ca.crt`, and a `.crt` and a `.key` for `ann` and for `bob`. `/?URL` redirects there.
    fn new(profiles: &str) -> Self {
        let authority = Certificate::authority("ca");
        let api = server(&authority.issue("*.shop.localhost"), Some(&authority), |request| {
            request.target.strip_prefix("/?").map_or(Reply::status(200), |to| Reply::status(302).header("Location", to))
        });
        let profiles = profiles.replace("PORT", &api.address.port().to_string());
        let setup = Self { sandbox: Sandbox::with(&[(FILE, &profiles), ("ca.crt", &authority.pem())]), api, authority };
        ["ann", "bob"].into_iter().for_each(|name| setup.keep(name, &setup.authority.issue(name)));
        setup
    }

    fn keep(&self, name: &str, certificate: &Certificate) {
        self.sandbox.write(&format!("{name}.crt"), certificate.pem());
        self.sandbox.write(&format!("{name}.key"), certificate.key_pem());
    }

    fn url(&self, subdomain: &str) -> String {
        https_url(&format!("{subdomain}.shop.localhost"), &self.api)
    }

    fn run(&self, subdomain: &str, choice: &str) -> Value {
        self.sandbox.run_one(&(get(&self.url(subdomain)) + &options(&[["client_certificate", choice]])))
    }

    /// Whose certificate came with each request.
    fn clients(&self) -> Vec<&'static str> {
        let name_of = |request: &Received| {
            let is_it = |name: &&str| request.header(":client") == Some(&self.sandbox.read(&format!("{name}.crt")));
            ["ann", "bob"].into_iter().find(is_it).unwrap_or("another")
        };
        self.api.received().iter().map(name_of).collect()
    }
}

const TWO_PROFILES: &str = "profiles:
  elsewhere: {hosts: ['a.shop.localhost:1', shop.localhost], cert: gone.crt, key: gone.key}
  ann: {hosts: 'A.shop.localhost:PORT', cert: ann.crt, key: /ann.key, ca: ca.crt}
  bob: {hosts: ['*.localhost'], cert: bob.crt, key: bob.key, ca: ca.crt}
";

#[test]
fn the_first_profile_for_the_host_applies_unless_one_is_named() {
    let setup = Setup::new(&format!("\u{feff}{}", TWO_PROFILES.replace('\n', "\r\n")));
    for (subdomain, choice) in [("a", ""), ("b", "Auto"), ("a", "bob")] {
        assert_passed(&setup.run(subdomain, choice));
    }
    assert_has(error_of(&setup.run("a", "none")), "it demands a client certificate");
    assert_has(error_of(&setup.run("a", "eve")), "there is no certificate profile `eve`");
    assert_eq!(setup.clients(), ["ann", "bob", "bob"]);
}

#[test]
fn after_a_redirect_to_another_origin_the_host_chooses() {
    let setup = Setup::new(TWO_PROFILES);
    let url = format!("{}?{}", setup.url("b"), setup.url("c"));
    assert_passed(&setup.sandbox.run_one(&(get(&url) + &options(&[["client_certificate", "ann"]]))));
    assert_eq!(setup.clients(), ["ann", "bob"]);
}

#[test]
fn paths_take_variables_and_a_renewed_certificate_is_used_at_once() {
    let setup =
        Setup::new("profiles:\n  me: {hosts: '*.localhost', cert: '{{WHO}}.crt', key: '{{WHO}}.key', ca: ca.crt}");
    assert_has(error_of(&setup.run("a", "")), "certificates.yaml:2`: `WHO` has no value");
    setup.sandbox.write(".env", "WHO=bob");
    let mut agent = setup.sandbox.agent();
    agent.run("test.void", "");
    setup.keep("bob", &setup.authority.issue("bob"));
    agent.run("test.void", "");
    assert_eq!(setup.clients(), ["another", "bob"]);
}

#[test]
fn a_certificate_that_the_server_does_not_trust_is_named() {
    let setup = Setup::new(TWO_PROFILES);
    setup.keep("ann", &Certificate::authority("other").issue("ann"));
    assert_has(error_of(&setup.run("a", "")), "it refused the client certificate");
}

#[test]
fn a_profile_may_only_name_an_authority() {
    let setup = Setup::new("profiles:\n  dev: {hosts: localhost, ca: ca.crt}");
    let api = server(&setup.authority.issue("localhost"), None, Reply::echo);
    assert_passed(&setup.sandbox.run_one(&get(&https_url("localhost", &api))));
    assert_eq!(api.last().header(":client"), None);
}

#[test]
fn a_faulty_file_stops_https_requests_and_leaves_http_alone() {
    let setup = Setup::new("");
    for (profile, expected) in [
        ("me: {hosts: [", "this is not valid YAML"),
        ("- me", "no map of profiles is here"),
        ("me: {cert: ann.crt, key: ann.key}", ":2`: the profile `me` needs a list of `hosts`"),
        ("me: {hosts: 'https://a.test', ca: ca.crt}", "needs a list of `hosts`"),
        ("me: {hosts: a.test, cert: ann.crt}", "needs either `cert` and `key`, or `pfx`"),
        ("me: {hosts: a.test, cert: ann.crt, key: ann.key, pfx: a.p12}", "needs either"),
        ("me: {hosts: a.test, crt: ann.crt}", "`crt` is not a key of a profile"),
        ("None: {hosts: a.test, ca: ca.crt}", "has a reserved name"),
        ("me: {hosts: '*.localhost', cert: gone.crt, key: ann.key}", "`gone.crt` does not exist"),
        ("me: {hosts: '*.localhost', cert: ann.key, key: ann.key, ca: ca.crt}", "`ann.key` holds no certificate"),
        ("me: {hosts: '*.localhost', cert: ann.crt, key: ann.crt, ca: ca.crt}", "`ann.crt` holds no private key"),
        ("me: {hosts: '*.localhost', cert: ann.crt, key: bob.key, ca: ca.crt}", "does not match the certificate"),
        ("me: {hosts: '*.localhost', pfx: ann.crt, ca: ca.crt}", "`ann.crt` cannot be read as PKCS#12"),
    ] {
        setup.sandbox.write(FILE, format!("profiles:\n  {profile}\n"));
        assert_has(error_of(&setup.run("a", "")), expected);
    }
    assert_eq!(setup.clients(), [""; 0]);
    assert_eq!(sent_from(&setup.sandbox, "GET", "/plain", "").target, "/plain");
}

#[test]
fn an_agent_cannot_use_a_key_outside_its_root() {
    let setup = Setup::new("profiles:\n  me: {hosts: '*.localhost', cert: ann.crt, key: ../home/ann.key, ca: ca.crt}");
    std::fs::rename(setup.sandbox.root.join("ann.key"), setup.sandbox.home.join("ann.key")).unwrap();
    assert_passed(&setup.run("a", ""));
    assert_has(
        setup.sandbox.agent().refused("run_request", &json!({ "filePath": "test.void" })),
        "is outside the root",
    );
    assert_eq!(setup.clients(), ["ann"]);
}
