//! `set_variables`.

use crate::support::void::*;
use crate::support::*;
use serde_json::json;

const PUBLIC_FILE: &str = ".voiden/env-public.yaml";
const PRIVATE_FILE: &str = ".voiden/env-private.yaml";

#[test]
fn a_first_environment_is_made_and_its_secret_is_not_sent_until_it_is_filled_in() {
    let api = Api::echo();
    let sandbox = Sandbox::with(&[(
        FILE,
        &(section("A", "GET", "{{BASE_URL}}/{{N}}") + &auth("bearer", &[["token", "{{API_TOKEN}}"]])),
    )]);
    let mut agent = sandbox.agent();
    let arguments = json!({ "variables": { "BASE_URL": api.url(""), "N": 7 }, "secrets": ["API_TOKEN"] });
    let to_fill_in = json!({ "names": ["API_TOKEN"], "file": PRIVATE_FILE });
    assert_eq!(
        agent.ok("set_variables", &arguments),
        json!({ "environment": "local", "created": true, "file": PUBLIC_FILE, "askPersonToFillIn": to_fill_in })
    );
    agent.ok("set_variables", &arguments);
    assert_eq!(sandbox.read(PRIVATE_FILE), "local:\n  variables:\n    API_TOKEN: \n");
    assert_has(agent.refused("run_request", &section_of(FILE, "A")), "`API_TOKEN` has no value");

    sandbox.write(PRIVATE_FILE, sandbox.read(PRIVATE_FILE).replace("TOKEN: ", "TOKEN: filled-in"));
    assert_eq!(agent.ok("set_variables", &arguments), json!({ "environment": "local", "file": PUBLIC_FILE }));
    agent.run(FILE, "A");
    assert_eq!((api.targets(), api.last().header("authorization")), (vec!["/7".to_owned()], Some("Bearer filled-in")));
}

#[test]
fn only_the_values_change_in_a_file_as_people_write_it() {
    let yaml = "\u{feff}# Ours\r\ndev:\r\n  variables: { A: old, B: b }\r\n  children:\r\n    eu:\r\n      variables:\r\n        A: old # why\r\n";
    let sandbox = Sandbox::with(&[(PUBLIC_FILE, yaml)]);
    let mut agent = sandbox.agent();
    assert_has(agent.refused("set_variables", &json!({ "variables": { "A": "x" } })), "`dev`, `dev.eu`");
    agent.ok("set_variables", &json!({ "environment": "dev", "variables": { "A": "a: \"1\"" } }));
    agent.ok("select_environment", &json!({ "environment": "dev.eu" }));
    agent.ok("set_variables", &json!({ "variables": { "A": "007", "C": "c" } }));
    agent.ok("set_variables", &json!({ "environment": "prod", "variables": { "A": "p" } }));
    let expected = yaml.replace("A: old,", r#"A: "a: \"1\"","#).replace("old # why", "\"007\" # why");
    assert_eq!(sandbox.read(PUBLIC_FILE), expected + "        C: \"c\"\r\nprod:\r\n  variables:\r\n    A: \"p\"\r\n");
}

#[test]
fn a_project_of_dotenv_files_stays_one() {
    let sandbox = Sandbox::with(&[(".env", "export A=old # why\r\nPASSWORD='hunter2-x'")]);
    let mut agent = sandbox.agent();
    agent
        .ok("set_variables", &json!({ "variables": { "A": "pa$word", "B": "b" }, "secrets": ["PASSWORD", "API_KEY"] }));
    assert_eq!(sandbox.read(".env"), "export A=\"pa$word\" # why\r\nPASSWORD='hunter2-x'\r\nB=\"b\"\r\n# API_KEY=\r\n");
    agent.ok("set_variables", &json!({ "environment": "stage", "variables": { "A": "s" } }));
    assert_eq!(sandbox.read(".env.stage"), "A=\"s\"\n");
}

#[test]
fn a_secret_is_never_written_changed_or_quoted() {
    let public = "local:\n  variables:\n    USED: opensesame\n    DB: postgres://ann:hunter2-x@h/db\n";
    let private = "local:\n  variables:\n    HIDDEN: hunter2-x\n";
    let text = get("http://h") + &auth("basic", &[["username", "ann"], ["password", "{{USED}}"]]);
    let sandbox = Sandbox::with(&[(PUBLIC_FILE, public), (PRIVATE_FILE, private), (FILE, &text)]);
    let mut agent = sandbox.agent();
    let jwt = "eyJhbGciOiJIUzI1NiJ9.eyJzdWIiOiJhbm4ifQ.c2lnbmF0dXJlLXNpZ25hdHVyZQ";
    for (name, value) in [("HIDDEN", "x"), ("API_TOKEN", "x"), ("USED", "x"), ("DB", "x"), ("NOTE", jwt)] {
        let refusal = agent.refused("set_variables", &json!({ "variables": { "FINE": "1", name: value } }));
        assert_has(&refusal, &format!("`{name}` is a secret"));
        assert_lacks(refusal, "hunter2");
    }
    for (arguments, reason) in [
        (json!({}), "pass variables"),
        (json!({ "variables": { "A: b\nC": "1" } }), "no name for a variable"),
        (json!({ "variables": { "A": "***" } }), "only stand in"),
        (json!({ "variables": { "A": "1" }, "environment": "../up" }), "no name for a new environment"),
        (json!({ "variables": { "A": "1" }, "environment": "Local" }), "the environments are `local`"),
    ] {
        assert_has(agent.refused("set_variables", &arguments), reason);
    }
    assert_eq!([sandbox.read(PUBLIC_FILE), sandbox.read(PRIVATE_FILE)], [public, private]);
}

#[test]
fn no_file_outside_the_root_is_written() {
    let sandbox = Sandbox::with(&[LOCAL]);
    std::fs::write(sandbox.home.join("elsewhere.yaml"), "").unwrap();
    std::os::unix::fs::symlink(sandbox.home.join("elsewhere.yaml"), sandbox.root.join(PRIVATE_FILE)).unwrap();
    assert_has(sandbox.agent().refused("set_variables", &json!({ "secrets": ["API_TOKEN"] })), "outside the root");
    assert_eq!(std::fs::read(sandbox.home.join("elsewhere.yaml")).unwrap(), b"");
}

#[test]
fn the_file_for_a_secret_is_kept_out_of_git() {
    let sandbox = Sandbox::with(&[LOCAL, ("old/.voiden/.keep", ""), ("old/.env", "A=1\n")]);
    for arguments in [&["init", "--quiet"][..], &["add", "old/.env"]] {
        assert!(
            std::process::Command::new("git").args(arguments).current_dir(&sandbox.root).status().unwrap().success()
        );
    }
    let mut agent = sandbox.agent();
    agent.ok("set_variables", &json!({ "secrets": ["API_TOKEN"] }));
    assert_eq!(sandbox.read(".gitignore"), format!("/{PRIVATE_FILE}\n"));
    assert_has(
        agent.refused("set_variables", &json!({ "secrets": ["API_TOKEN"], "filePath": "old" })),
        "Git tracks `.env`",
    );
}

#[test]
fn no_other_environment_changes_with_the_one_that_is_named() {
    let aliased = "dev:\n  variables: &shared\n    A: a\nprod:\n  variables: *shared\n";
    let sandbox = Sandbox::with(&[(PUBLIC_FILE, aliased)]);
    assert_has(
        sandbox.agent().refused("set_variables", &json!({ "environment": "prod", "variables": { "A": "p" } })),
        "by hand",
    );
    assert_eq!(sandbox.read(PUBLIC_FILE), aliased);

    let sandbox = Sandbox::with(&[LOCAL, (FILE, &get("{{BASE}}"))]);
    let mut agent = sandbox.agent();
    assert_has(
        agent.ok("set_variables", &json!({ "environment": "prod", "variables": { "A": "p" } })),
        "have to select one",
    );
    assert_eq!(agent.ok("run_request", &json!({ "filePath": FILE, "dryRun": true }))["environment"], "local");
}
