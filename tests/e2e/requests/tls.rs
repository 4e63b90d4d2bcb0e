//! Which servers are trusted, and which version of HTTP is spoken.

use super::*;
use crate::support::tls::{Certificate, cleartext_http2, server};

fn expired(params: &mut rcgen::CertificateParams) {
    params.not_after = rcgen::date_time_ymd(2001, 1, 1);
}

fn trusting(authority: &Certificate, text: &str) -> Value {
    run_with(&Sandbox::with(&[("ca.pem", &authority.pem())]), &[("SSL_CERT_FILE", "ca.pem")], text)
}

#[test]
fn an_unknown_authority_is_refused_until_it_is_named_or_verification_is_off() {
    let authority = Certificate::authority("ca");
    let api = server(&authority.issue("localhost"), None, Reply::echo);
    let (text, sandbox) = (get(&https_url("localhost", &api)), Sandbox::with(&[("ca.pem", &authority.pem())]));
    let error = error_of(&trusting(&Certificate::authority("other"), &text));
    assert_has(error, &format!("TLS with localhost:{} failed: its certificate is not signed by", api.address.port()));
    assert_eq!(api.targets().len(), 0);

    assert_passed(&run_with(&sandbox, &[("SSL_CERT_FILE", "ca.pem")], &text));
    assert_passed(&run_with(&sandbox, &[("NODE_EXTRA_CA_CERTS", "ca.pem")], &text));
    assert_has(error_of(&run_with(&sandbox, &[("SSL_CERT_FILE", "gone.pem")], &text)), "gone.pem` cannot be read");
    assert_eq!(api.targets().len(), 2);
}

#[test]
fn turning_verification_off_holds_for_that_request_alone() {
    let api = server(&Certificate::authority("ca").issue_with("other.test", expired), None, Reply::echo);
    let url = https_url("localhost", &api);
    let text = get(&url) + &options(&[["disable_tls_verification", "true"]]) + &section("Strict", "GET", &url);
    let results = Sandbox::new().run(&text, &[]);
    assert_eq!([&results[0]["success"], &results[1]["success"]], [true, false]);
    assert_eq!(api.targets().len(), 1);
}

#[test]
fn a_wrong_name_or_date_is_named() {
    let authority = Certificate::authority("ca");
    for (certificate, expected) in [
        (authority.issue("other.test"), "not valid for name \"localhost\""),
        (authority.issue_with("localhost", expired), "certificate expired"),
    ] {
        let api = server(&certificate, None, Reply::echo);
        assert_has(error_of(&trusting(&authority, &get(&https_url("localhost", &api)))), expected);
    }
}

#[test]
fn a_self_signed_certificate_can_be_trusted_for_its_own_name_and_dates() {
    let run = |trusted: &Certificate, served: &Certificate, host| {
        trusting(trusted, &get(&https_url(host, &server(served, None, Reply::echo))))
    };
    let [own, impostor] = ["localhost"; 2].map(Certificate::authority);
    let old = Certificate::authority_with("localhost", expired);
    assert_passed(&run(&own, &own, "localhost"));
    assert_has(error_of(&run(&own, &impostor, "localhost")), "its certificate is self-signed");
    assert_has(error_of(&run(&own, &own, "other.localhost")), "not valid for name");
    assert_has(error_of(&run(&old, &old, "localhost")), "certificate expired");
}

#[test]
fn http_2_is_taken_where_it_is_offered_unless_the_request_needs_1_1() {
    let authority = Certificate::authority("ca");
    let api = server(&authority.issue("127.0.0.1"), None, Reply::echo);
    let post = request("POST", &(https_url("127.0.0.1", &api) + "a?b=c")) + &body("json_body", "[1]");
    for (blocks, version, host) in [
        (String::new(), "HTTP/2.0", None),
        (options(&[["http_version", "1.1"]]), "HTTP/1.1", Some(&*api.address.to_string())),
        (headers(&[["Host", "shop.test"]]), "HTTP/1.1", Some("shop.test")),
    ] {
        assert_passed(&trusting(&authority, &(post.clone() + &blocks + &headers(&[["X-A", "1"], ["X-A", "2"]]))));
        let last = api.last();
        assert_eq!((last.header(":version"), last.header("host")), (Some(version), host));
        assert_eq!((&*last.target, last.all("x-a"), &*last.text()), ("/a?b=c", vec!["1", "2"], "[1]"));
    }
}

#[test]
fn large_response_headers_arrive_over_http_2() {
    let (authority, policy) = (Certificate::authority("ca"), "x".repeat(40_000));
    let api = server(&authority.issue("localhost"), None, move |_| Reply::status(200).header("X-Policy", &policy));
    let result = trusting(&authority, &get(&https_url("localhost", &api)));
    assert_eq!(result["responseHeaders"]["x-policy"].as_str().map(str::len), Some(40_000), "{}", result["error"]);
}

#[test]
fn http_2_can_be_demanded_without_tls() {
    let (api, http2) = (cleartext_http2(), options(&[["http_version", "2"]]));
    assert_passed(&Sandbox::new().run_one(&(get(&api.url("/")) + &http2)));
    assert_eq!(api.last().header(":version"), Some("HTTP/2.0"));
    assert_has(
        refused("/", &(http2 + &headers(&[["Connection", "close"]]))),
        "`Connection` cannot be sent over HTTP/2",
    );
}

#[test]
fn response_headers_beyond_256_kib_fail_over_http_2() {
    let (authority, policy) = (Certificate::authority("ca"), "x".repeat(256 << 10));
    let api = server(&authority.issue("localhost"), None, move |_| Reply::status(200).header("X-Policy", &policy));
    assert_has(error_of(&trusting(&authority, &get(&https_url("localhost", &api)))), "broke off");
}

#[test]
fn the_days_of_the_servers_certificate_are_a_field() {
    let authority = Certificate::authority("ca");
    let in_thirty_days = |params: &mut rcgen::CertificateParams| {
        params.not_after = (std::time::SystemTime::now() + std::time::Duration::from_secs(30 * 86_400 + 3600)).into();
    };
    let api = server(&authority.issue_with("localhost", in_thirty_days), None, Reply::echo);
    let text = get(&https_url("localhost", &api)) + &assertions(&[["response.certificateDays", "equals", "30"]]);
    assert_passed(&trusting(&authority, &text));
    // A name in lower case goes through the other library.
    assert_passed(&trusting(&authority, &(text + &headers(&[["x-lower", "a"]]))));
}
