//! Commands from other shells, several at once, and the variables that they meet. The outside suite has real curl judge
//! what an import sends.

use super::*;

/// Imports and runs the commands, and gives what arrives.
#[track_caller]
fn sent_by(sandbox: &Sandbox, commands: &str) -> Vec<Received> {
    let api = Api::echo();
    let imported = sandbox.cli(&["import", "curl", &commands.replace("HOST", &api.url(""))]);
    assert_eq!(imported.code, 0, "{imported:?} for {commands}");
    sandbox.write(FILE, &imported.stdout);
    run_passing(sandbox, FILE);
    api.received()
}

#[test]
fn each_shell_has_its_own_spelling_of_one_request() {
    let sandbox = Sandbox::with(&[(".env", "WHO=me")]);
    for command in [
        r#"curl 'HOST/a?f\[\]=%20&b' -H "X-A: $WHO" --data-raw $'{"a":"1%",\n"b":"it\'s"}'"#,
        concat!(
            "curl ^\"HOST/a?f^\\[^\\]=^%^20^&b^\" ^\r\n  -H ^\"X-A: %WHO%^\" ^\r\n",
            "  --data-raw ^\"^{^\\^\"a^\\^\":^\\^\"1^%^\\^\",^\r\n\r\n^\\^\"b^\\^\":^\\^\"it's^\\^\"^}^\"",
        ),
        "curl.exe -g \"HOST/a?f[]=%20&b\" `\r\n  -H \"X-A: $env:WHO\" `\r\n  -d \"{`\"a`\":`\"1%`\",`n`\"b`\":`\"it's`\"}\"",
        "curl.exe -g 'HOST/a?f[]=%20&b' -H \"X-A: ${env:WHO}\" -d '{\\\"a\\\":\\\"1%\\\",\n\\\"b\\\":\\\"it''s\\\"}'",
    ] {
        let [sent] = sent_by(&sandbox, command).try_into().unwrap();
        let parts = (&*sent.method, &*sent.target, sent.header("x-a"), &*sent.text());
        assert_eq!(parts, ("POST", "/a?f[]=%20&b", Some("me"), "{\"a\":\"1%\",\n\"b\":\"it's\"}"), "{command}");
    }
    let [sent] = sent_by(&sandbox, r#"curl.exe HOST -H "X-A: %WHO%" -d "{\"a\":\"c:\d\"}""#).try_into().unwrap();
    assert_eq!((sent.header("x-a"), &*sent.text()), (Some("me"), r#"{"a":"c:\d"}"#));
}

#[test]
fn several_commands_become_sections_with_labels_of_their_own() {
    for commands in [
        "curl 'HOST/a' ;\ncurl 'HOST/a' \\\n -I ;\ncurl 'HOST/a'",
        "curl ^\"HOST/a^\" &\r\ncurl ^\"HOST/a^\" ^\r\n -I &\r\ncurl ^\"HOST/a^\"",
        "# One.\ncurl HOST/a | jq . && curl -I HOST/a\n\n$ curl HOST/a > out.txt # Three.\n",
    ] {
        let sandbox = Sandbox::new();
        let methods: Vec<String> = sent_by(&sandbox, commands).into_iter().map(|it| it.method).collect();
        assert_eq!(methods, ["GET", "HEAD", "GET"]);
        let listed = sandbox.agent().ok("list_requests", &json!({ "filePath": FILE }));
        assert_eq!(each(listed.as_array().unwrap(), "sectionLabel"), ["GET /a", "HEAD /a", "GET /a (2)"]);
    }
}

#[test]
fn an_editor_and_an_agent_take_several_commands_too() {
    let api = Api::echo();
    let commands = format!("curl '{0}/a' \\\n  -I ;\ncurl '{0}/b' ;\ncurl '{0}/c'", api.url(""));
    for text in [format!("Before.\n\n{commands}\n\nAfter.\n"), format!("Before.\n\n```sh\n{commands}\n```\n\nAfter.\n")]
    {
        for cursor in ["-$0I", "/$0c'"] {
            let mut opened = open(&text, &[]);
            opened.act(cursor, "Turn these 3 curl requests");
            let text = opened.editor.text(FILE);
            assert!(text.starts_with("Before.\n\n```void") && text.ends_with("---\n```\n\nAfter.\n"), "{text}");
            assert_eq!(opened.sandbox.run(&text, &[]).len(), 3);
        }
    }
    let sandbox = Sandbox::new();
    let reply = sandbox.agent().ok("add_request", &json!({ "filePath": FILE, "label": "A", "curl": commands }));
    assert_eq!(reply["sectionLabels"], json!(["A", "A (2)", "A (3)"]));
    run_passing(&sandbox, FILE);
    assert_eq!(api.targets(), ["/a", "/b", "/c"].repeat(5));
}

#[test]
fn a_command_that_cannot_be_carried_over_stays_and_says_why() {
    let mut opened = open("curl http://h/a; curl.exe --proxy p http://h/b\n", &[]);
    opened.act("h/$0a", "Turn this");
    assert_has(opened.editor.text(FILE), "```\n\n curl.exe --proxy p http://h/b\n");
    assert_eq!(each(&opened.diagnostics(), "code"), ["unconvertible-curl"]);
}

#[test]
fn braces_are_a_variable_only_if_an_environment_has_it() {
    let environments = "a:\n  variables: { KEY: one }\nb:\n  variables: { OTHER: two }\n";
    let sandbox = Sandbox::with(&[(".voiden/env-public.yaml", environments)]);
    let imported = sandbox.cli(&["import", "curl", "curl h --json '[\"{{KEY}} {{OTHER}} {{name}} {{HOME}}\"]'"]);
    assert_has(imported.stdout, r"{{KEY}} {{OTHER}} \{{name}} \{{HOME}}");
}

#[test]
fn the_start_of_the_url_becomes_the_variable_that_holds_it() {
    let variables = "DOMAIN=api.test\nBASE_URL=https://{{DOMAIN}}/v1\nAUTH=http://login.test/";
    let mut sandbox = Sandbox::with(&[(".env", variables)]);
    sandbox.variables.push(("OF_THIS_MACHINE", "http://other.test".to_owned()));
    for (url, expected) in [
        ("https://api.test/v1/users?a=1", "{{BASE_URL}}/users?a=1"),
        ("https://api.test/v10", "https://{{DOMAIN}}/v10"),
        ("http://login.test/token", "{{AUTH}}token"),
        ("https://api.test.example/v1", "https://api.test.example/v1"),
        ("https://api.test:8443/v1", "https://api.test:8443/v1"),
        ("http://other.test/a", "http://other.test/a"),
    ] {
        assert_has(sandbox.cli(&["import", "curl", url]).stdout, &format!("content: \"{expected}\"\n"));
    }
    let command = "curl https://api.test/v1/users";
    sandbox.agent().ok("add_request", &json!({ "filePath": FILE, "label": "A", "curl": command }));
    let mut opened = open(command, &[(".env", variables)]);
    opened.act("cu$0rl", "Turn");
    for text in [sandbox.read(FILE), opened.editor.text(FILE)] {
        assert_has(text, "{{BASE_URL}}/users");
    }
}

#[test]
fn a_header_that_the_command_removes_is_not_sent() {
    let sandbox = Sandbox::new();
    for (arguments, name) in [
        ("-H 'Accept:'", "accept"),
        ("-H 'accept: ' --json 1", "accept"),
        ("-H 'User-Agent:' -A typed", "user-agent"),
        ("-A ''", "user-agent"),
        ("--compressed -H 'Accept-Encoding:'", "accept-encoding"),
        ("-d a=1 -H 'Content-Type:'", "content-type"),
        ("--json 1 -H 'Content-Type:'", "content-type"),
        ("-u a:b -H 'Authorization:'", "authorization"),
        ("-b a=1 -H 'Cookie:'", "cookie"),
        ("-e http://from -H 'Referer:'", "referer"),
    ] {
        let [sent] = sent_by(&sandbox, &format!("curl HOST {arguments}")).try_into().unwrap();
        assert_eq!(sent.header(name), None, "{arguments}");
    }
    let [sent] = sent_by(&sandbox, "curl HOST -H 'Accept:' -H 'Accept: a/b' -A ''").try_into().unwrap();
    assert_eq!(sent.all("accept"), ["a/b"]);
}

#[test]
fn a_form_is_sent_byte_for_byte_and_is_a_table_where_that_does_so() {
    let sandbox = Sandbox::with(&[(".env", "WHO=a%20b c")]);
    for (arguments, body, is_table) in [
        ("-d 'a=x%20y'", "a=x%20y", false),
        ("-d 'a=x y' -d b=me@h", "a=x y&b=me@h", false),
        ("-d a=%c3%a9", "a=%c3%a9", false),
        ("-d 'a=1&&b'", "a=1&&b", false),
        ("-d \"a=$WHO\"", "a=a%20b c", false),
        ("--data-urlencode 'a=~* '", "a=~%2A+", false),
        ("-d 'a=x+y%26&b='", "a=x+y%26&b=", true),
        ("-d a=1 --data-urlencode \"b=é $WHO\"", "a=1&b=%C3%A9+a%2520b+c", true),
    ] {
        let [sent] = sent_by(&sandbox, &format!("curl HOST {arguments}")).try_into().unwrap();
        assert_eq!((&*sent.text(), sent.header("content-type")), (body, Some("application/x-www-form-urlencoded")));
        assert_eq!(sandbox.read(FILE).contains("url-table"), is_table, "{arguments}");
    }
}
