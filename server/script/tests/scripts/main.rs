//! Everything that needs no interpreter but bash.

mod embedded;
#[path = "../support/javascript_api.rs"]
mod javascript_api;
#[cfg(unix)]
mod shell;
#[path = "../support/mod.rs"]
mod support;

use support::{before_sending, check_error, effects, host, script};
use voiden_ls_script::{Effects, Host, Input, Language, NeedsTrust, run};

fn untrusted() -> Host {
    Host { trusted: false, ..host() }
}

async fn javascript(source: &str, input: &Input) -> Effects {
    effects(Language::JavaScript, source, input, &untrusted()).await
}

#[test]
fn a_script_of_comments_is_blank() {
    assert!(script(Language::JavaScript, " // a\n/* b\n*/\n").is_blank());
    assert!(script(Language::Python, "# a\n\n  # b").is_blank());
    assert!(script(Language::Shell, "#!/bin/bash\n").is_blank());
    assert!(!script(Language::JavaScript, "/* a */ go() // b").is_blank());
    assert!(!script(Language::JavaScript, "/* unclosed").is_blank());
    assert!(!script(Language::Shell, "# a\n//bin/true").is_blank());
}

#[tokio::test]
async fn python_and_shell_need_trust() {
    for (language, interpreter) in [(Language::Python, "Python"), (Language::Shell, "bash")] {
        let result = run(&script(language, "x=1"), &before_sending(), &untrusted()).await;
        assert_eq!(result, Err(NeedsTrust { interpreter, reason: None }));
    }
}

#[tokio::test]
async fn a_missing_interpreter_is_named() {
    let empty = tempfile::tempdir().unwrap();
    let os_environment = std::sync::Arc::new([("PATH".to_owned(), empty.path().display().to_string())].into());
    let host = Host { os_environment, ..host() };
    for (language, message) in [
        (Language::JavaScript, "needs Node because it uses `require`, but there is no `node` on PATH"),
        (Language::Python, "needs Python, but there is no `python3` or `python` on PATH"),
        (Language::Shell, "needs bash, but there is no `bash` on PATH"),
    ] {
        check_error(&effects(language, "require", &before_sending(), &host).await, message, None);
    }
}
