//! The limits of embedded JavaScript, and when it hands over to Node.

use std::time::Duration;

use voiden_ls_script::{Host, Language, NeedsTrust, run};

use crate::support::{before_sending, check_error, effects, passing, script};
use crate::{javascript, untrusted};

#[tokio::test]
async fn touching_what_only_node_has_needs_trust() {
    for (source, feature) in [
        ("vd.variables.set('a', 1); require('fs')", "require"),
        ("try { await fetch } catch {}", "fetch"),
        ("if (typeof Buffer !== 'undefined') {}", "Buffer"),
        ("while (true) try { globalThis['pro' + 'cess'] } catch {}", "process"),
        ("crypto.randomUUID()", "crypto"),
        ("await new Promise((resolve) => setTimeout(resolve))", "setTimeout"),
        ("new URL(vd.request.url)", "URL"),
        ("import('node:os').catch(() => {})", "import()"),
        ("(1234.5).toLocaleString('de')", "toLocaleString"),
    ] {
        let result = run(&script(Language::JavaScript, source), &before_sending(), &untrusted()).await;
        assert_eq!(result, Err(NeedsTrust { interpreter: "Node", reason: Some(format!("uses `{feature}`")) }));
    }
}

#[tokio::test]
async fn a_name_that_only_looks_like_nodes_stays_embedded() {
    let source = "const process = 'require'; URL = 1; if (false) fetch(); vd.assert(btoa(URL), '===', 'MQ==')";
    passing(javascript(source, &before_sending()).await);
}

#[tokio::test]
async fn an_endless_loop_is_stopped() {
    let host = Host { time_limit: Duration::from_millis(50), ..untrusted() };
    for source in ["while (true) try { while (true); } catch {}", "while (true) await 1"] {
        let effects = effects(Language::JavaScript, source, &before_sending(), &host).await;
        check_error(&effects, "did not finish within 50ms", None);
    }
}

#[tokio::test]
async fn endless_allocation_is_stopped() {
    let source = "const kept = [];\nwhile (true) kept.push(new ArrayBuffer(1 << 24))";
    check_error(&javascript(source, &before_sending()).await, "out of memory", None);
}

#[tokio::test]
async fn logs_are_bounded() {
    let source = "vd.log('é'.repeat(10000)); for (let i = 0; i < 1100; i++) console.log(i)";
    let logs = passing(javascript(source, &before_sending()).await).logs;
    assert_eq!(logs[0].message, "é".repeat(4096) + "…");
    assert_eq!((logs.len(), &*logs[1000].message), (1001, "only the first 1000 log entries are kept"));
}
