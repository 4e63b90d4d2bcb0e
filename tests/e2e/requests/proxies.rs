use super::*;
use crate::support::proxy::{socks, tunnel};
use crate::support::tls::{Certificate, server};

#[test]
fn plain_http_goes_to_the_proxy_with_its_whole_url_and_the_proxys_password() {
    let (api, proxy) = (Api::echo(), Api::echo());
    let with_password = format!("http://me:p%40ss@{}", proxy.address);
    for (name, address) in
        [("http_proxy", &proxy.address.to_string()), ("ALL_PROXY", &proxy.url("")), ("HTTP_PROXY", &with_password)]
    {
        assert_passed(&run_with(&Sandbox::new(), &[(name, address)], &get(&api.url("/a?b"))));
    }
    assert_eq!((proxy.targets(), api.targets().len()), (vec![api.url("/a?b"); 3], 0));
    assert_eq!(proxy.last().header("proxy-authorization"), Some("Basic bWU6cEBzcw=="));
}

#[test]
fn https_is_tunnelled() {
    let authority = Certificate::authority("ca");
    let api = server(&authority.issue("localhost"), None, Reply::echo);
    let proxy =
        tunnel(api.address, |it| Reply::status(if it.header("proxy-authorization").is_some() { 200 } else { 407 }));
    let sandbox = Sandbox::with(&[("ca.pem", &authority.pem())]);
    let text = get(&https_url("localhost", &api)) + &auth("bearer", &[["token", "t"]]);
    let run = |address: &str| run_with(&sandbox, &[("HTTPS_PROXY", address), ("SSL_CERT_FILE", "ca.pem")], &text);

    assert_has(error_of(&run(&proxy.url(""))), "(from `HTTPS_PROXY`): tunnel error: proxy authorization required");
    assert_passed(&run(&format!("http://me:pw@{}", proxy.address)));
    assert_eq!((&*proxy.last().method, proxy.last().target), ("CONNECT", format!("localhost:{}", api.address.port())));
    assert_eq!([proxy.last().header("authorization"), api.last().header("proxy-authorization")], [None, None]);
    assert_eq!(api.last().header("authorization"), Some("Bearer t"));
}

#[test]
fn socks_is_spoken() {
    let api = Api::echo();
    let (proxy, authority) = (socks(api.address), format!("shop.localhost:{}", api.address.port()));
    let variables = [("ALL_PROXY", &*format!("socks5h://{}", proxy.address))];
    assert_passed(&run_with(&Sandbox::new(), &variables, &get(&format!("{authority}/a"))));
    assert_eq!([proxy.targets(), api.targets()], [[authority], ["/a".to_owned()]]);
}

#[test]
fn no_proxy_exempts_hosts_domains_networks_and_ports() {
    let (api, proxy) = (Api::echo(), Api::echo());
    let port = api.address.port();
    for (host, list, is_direct) in [
        ("127.0.0.1", "*", true),
        ("127.0.0.1", "a.test, 127.0.0.0/8", true),
        ("127.0.0.1", &format!("127.0.0.1:{port}"), true),
        ("127.0.0.1", "127.0.0.1:1", false),
        ("a.shop.localhost", "shop.localhost", true),
        ("a.shop.localhost", "*.shop.localhost", true),
        ("myshop.localhost", ".shop.localhost", false),
    ] {
        let variables = [("HTTP_PROXY", &*proxy.url("")), ("NO_PROXY", list)];
        let result = run_with(&Sandbox::new(), &variables, &get(&format!("{host}:{port}/")));
        assert_eq!(result["body"].as_str().unwrap().contains(r#""target":"/""#), is_direct, "{host} with {list}");
    }
}

#[test]
fn a_proxy_that_is_down_or_misspelt_is_named_and_never_passed_over() {
    let (api, (_reserved, closed)) = (Api::echo(), closed_port());
    let run = |address: String| error_of(&run_with(&Sandbox::new(), &[("http_proxy", &address)], &get(&api.url("/"))));
    let error = run(format!("http://me:hunter2@{closed}"));
    assert_has(&error, &format!("connection refused by the proxy {closed} (from `http_proxy`)"));
    assert_lacks(&error, "hunter2");
    assert_has(run(format!("htp://{closed}")), "`http_proxy` is not a proxy's URL");
    assert_eq!(api.targets(), [""; 0]);
}

#[test]
fn each_client_of_the_hub_has_its_own_proxy() {
    let (api, proxy) = (Api::echo(), Api::echo());
    let sandbox = Sandbox::with(&[("a.void", &section("A", "GET", &api.url("/")))]);
    let mut command = sandbox.command(&["--mcp"]);
    command.env("HTTP_PROXY", proxy.url(""));
    let mut first = Agent::start(command);
    first.run("a.void", "A");
    sandbox.agent().run("a.void", "A");
    assert_eq!([proxy.targets().len(), api.targets().len()], [1, 1]);
}
