//! The shell API, and the supervision that all child processes share.

use std::path::Path;
use std::time::Duration;

use serde_json::json;
use tokio::io::AsyncReadExt;
use tokio::net::unix::pipe;
use voiden_ls_script::{Effects, Host, Input, Language};

use crate::support::{
    BODY, after_receiving, before_sending, check_error, effects, host, logs, pair, passing, verdicts,
};

async fn shell(source: &str, input: &Input) -> Effects {
    effects(Language::Shell, source, input, &host()).await
}

#[tokio::test]
async fn reading_leaves_everything_exactly_as_it_was() {
    let input = after_receiving(BODY);
    let source = r#"
        set -euo pipefail
        voiden.log "$(voiden.response.body)"
        voiden.log "$(voiden.response.status)" "$(voiden.response.time)" "$(voiden.response.size)"
        voiden_log "$(voiden.env.get a-b)" "$(voiden_env_get a.b)" "$(voiden.env.get none)" "$(voiden.variables.get user)"
        voiden.log "$(voiden.request.queryParams)" "$(printenv VOIDEN_REQUEST_METHOD)"
    "#;
    let effects = passing(shell(source, &input).await);
    assert_eq!(
        logs(&effects),
        [
            r#"log: {"id":12345678901234567890,"total":1.50,"items":["a","b"],"note":null}"#,
            "log: 201 12 80",
            r#"log: dash $(dot) `x`  {"id":12345678901234567890}"#,
            r#"log: [{"key":"page","value":"1","enabled":true}] POST"#,
        ]
    );
    assert_eq!((effects.request, effects.response), (input.request, input.response));
}

#[tokio::test]
async fn edits_survive_exit_and_the_scripts_own_trap() {
    let input = after_receiving(BODY);
    let source = r#"
        trap 'echo bye' EXIT
        voiden.request.method = PUT
        VOIDEN_REQUEST_URL=https://other.test
        voiden.request.headers.push X-Odd $'a\\b"c\n\t&]'
        voiden.request.queryParams '{"a": 1}'
        voiden.request.queryParams.push b 2
        voiden.request.pathParams id 7
        voiden.request.body ''
        voiden.response.status 200
        (exit 0)
        exit
        voiden.request.method NEVER
    "#;
    let effects = passing(shell(source, &input).await);
    assert_eq!(logs(&effects), ["log: bye"]);
    let request = effects.request;
    assert_eq!((&*request.method, &*request.url, request.body.as_deref()), ("PUT", "https://other.test", Some("")));
    assert_eq!(request.headers, [input.request.headers, vec![pair("X-Odd", "a\\b\"c\n\t&]")]].concat());
    assert_eq!((request.query, request.path), (vec![pair("a", "1"), pair("b", "2")], vec![pair("id", "7")]));
    assert_eq!(effects.response.unwrap().status, 200);
}

#[tokio::test]
async fn variables_are_stored() {
    let source =
        "voiden.variables.set a $'1\\n2'\r\nvoiden_variables_set b \"$(voiden.variables.get a)\"\r\nvoiden.cancel";
    let effects = passing(shell(source, &before_sending()).await);
    assert_eq!(effects.variables, [("a".to_owned(), json!("1\n2")), ("b".to_owned(), json!("1\n2"))]);
    assert!(effects.cancelled);
}

#[tokio::test]
async fn a_large_body_can_be_piped_and_replaced() {
    let input = after_receiving(&"x".repeat(1_000_000));
    let source = r#"voiden.response.body "$(voiden.response.body | tr x y)"; voiden.response.body | wc -c"#;
    let effects = passing(shell(source, &input).await);
    assert_eq!(effects.logs[0].message.trim(), "1000000");
    assert!(effects.response.unwrap().body == "y".repeat(1_000_000));
}

#[tokio::test]
async fn assertions_compare_text_and_numbers() {
    let source = r#"set -e
        voiden.assert 200 == 200 "is fine"
        voiden.assert 10.5 ">" 9
        voiden.assert 12345678901234567891 gte 12345678901234567892
        voiden.assert abc "<" 1
        voiden_assert abc matches '^a[b-c]+$'
        voiden.assert abc regex '^b'
        voiden.assert 'a*c' contains '*'
        voiden.assert "" falsy
        voiden.assert 1 equals 1"#;
    let effects = shell(source, &before_sending()).await;
    assert_eq!(verdicts(&effects), [true, true, false, false, true, false, true, true, false]);
    assert_eq!((&*effects.assertions[0].message, effects.assertions[0].line), ("is fine", Some(2)));
    assert_eq!(effects.assertions[3].reason.as_deref(), Some("both values must be numbers"));
    assert_eq!(effects.assertions[4].line, Some(6));
}

#[tokio::test]
async fn errors_point_at_their_line() {
    let input = before_sending();
    for (source, message, line) in [
        ("voiden.request.url x\nif then\ntrue", "syntax error", Some(2)),
        ("voiden.request.url x\nexit 3\ntrue", "status 3", Some(2)),
        ("set -e\nfalse\ntrue", "status 1", Some(2)),
        ("set -u\necho $unset\ntrue", "status", Some(2)),
        ("true\nno-such-command", "status 127", Some(2)),
        ("voiden.request.url x\nexec true", "before it could report", None),
        ("voiden.request.headers oops", "`voiden.request.headers` takes", None),
    ] {
        let effects = shell(source, &input).await;
        check_error(&effects, message, line);
        assert_eq!(effects.request, input.request);
    }
}

#[tokio::test]
async fn output_becomes_bounded_logs() {
    let effects = passing(shell("voiden.log warning a b\nno-such-command\nprintf out", &before_sending()).await);
    assert_eq!(logs(&effects), ["warn: a b", "log: out", "error: script: line 2: no-such-command: command not found"]);
    assert_eq!(passing(shell("yes | head -c 3000000", &before_sending()).await).logs.len(), 1001);
}

#[tokio::test]
async fn endless_reporting_is_stopped() {
    let source = "while true; do voiden.variables.set a \"$VOIDEN_RESPONSE_BODY\"; done";
    check_error(&shell(source, &after_receiving(&"x".repeat(1_000_000))).await, "more than 64 MiB", None);
}

#[tokio::test]
async fn the_child_gets_only_the_given_environment() {
    assert!(std::env::var_os("CARGO_MANIFEST_DIR").is_some());
    passing(shell(r#"voiden.assert "$CARGO_MANIFEST_DIR" falsy"#, &before_sending()).await);
}

/// A pipe that a background process holds open, so that its end shows that the process is gone.
struct Lifeline(pipe::Receiver);

impl Lifeline {
    const HOLD: &str = "exec 3>lifeline; sleep 600 & printf . >&3";

    fn new(directory: &Path) -> Self {
        let path = directory.join("lifeline");
        assert!(std::process::Command::new("mkfifo").arg(&path).status().expect("mkfifo runs").success());
        Self(pipe::OpenOptions::new().open_receiver(path).expect("the pipe opens"))
    }

    async fn started(&mut self) {
        while self.0.read(&mut [0]).await.expect("the pipe is readable") == 0 {
            tokio::time::sleep(Duration::from_millis(5)).await;
        }
    }

    async fn ended(mut self) {
        let end = tokio::time::timeout(Duration::from_secs(60), self.0.read_to_end(&mut Vec::new())).await;
        assert!(matches!(end, Ok(Ok(_))), "a process outlived its script");
    }
}

#[tokio::test]
async fn background_processes_end_with_the_script() {
    let directory = tempfile::tempdir().unwrap();
    let lifeline = Lifeline::new(directory.path());
    let host = Host { working_directory: directory.path().to_owned(), ..host() };
    passing(effects(Language::Shell, Lifeline::HOLD, &before_sending(), &host).await);
    lifeline.ended().await;
}

#[tokio::test]
async fn dropping_the_run_kills_the_whole_group() {
    let directory = tempfile::tempdir().unwrap();
    let mut lifeline = Lifeline::new(directory.path());
    let host = Host { working_directory: directory.path().to_owned(), ..host() };
    let source = format!("{}; wait", Lifeline::HOLD);
    let running = tokio::spawn(async move { effects(Language::Shell, &source, &before_sending(), &host).await });
    lifeline.started().await;
    running.abort();
    lifeline.ended().await;
}

#[tokio::test]
async fn an_endless_loop_is_stopped() {
    let host = Host { time_limit: Duration::from_millis(100), ..host() };
    let effects = effects(Language::Shell, "while true; do sleep 600; done", &before_sending(), &host).await;
    check_error(&effects, "did not finish within 100ms", None);
}
