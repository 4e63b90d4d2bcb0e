use crate::support::void::*;
use crate::support::*;

#[test]
fn each_layer_overrides_the_weaker_ones() {
    let api = Api::echo();
    let from = |first: usize, value: &str| (first..=6).map(|n| format!("V{n}={value}\n")).collect::<String>();
    let yaml = "dev:\n  variables: { V3: yaml, V4: yaml, V5: yaml, V6: yaml }";
    let text = get(&api.url("/{{V1}}/{{V2}}/{{V3}}/{{V4}}/{{V5}}/{{V6}}"));
    let files = [
        (".env", from(2, "root")),
        (".voiden/env-public.yaml", yaml.into()),
        ("sub/.env", from(4, "folder")),
        ("x.env", from(5, "file")),
        ("sub/a.void", text),
    ];
    let sandbox = Sandbox::new();
    files.iter().for_each(|(name, text)| sandbox.write(name, text));
    Finished::of(
        sandbox.command(&["run", "sub", "--env", "x.env", "--env-var", "V6=flag"]).envs([("V1", "os"), ("V2", "os")]),
    );
    assert_eq!(api.targets(), ["/os/root/yaml/folder/file/flag"]);
}

#[test]
fn environments_nest_and_are_never_mixed() {
    let api = Api::echo();
    let public = "stage:\n  variables: { A: stage, B: stage }\n  children:\n    eu:\n      variables: { B: eu }\nprod:\n  variables: { C: prod }";
    let sandbox = Sandbox::with(&[
        (".voiden/env-public.yaml", public),
        (".voiden/env-private.yaml", "stage:\n  variables: { A: mine }"),
        (".voiden/env-team-public.yaml", "only:\n  variables: { A: team, B: team }"),
    ]);
    let text = get(&api.url("/{{A}}/{{B}}"));
    assert_has(
        &sandbox.run_one(&text)["error"],
        "select an environment that defines it: `stage`, `stage.eu`, `team/only`",
    );
    sandbox.run(&text, &["--environment", "stage.eu"]);
    sandbox.run(&text, &["--profile", "team"]);
    assert_eq!(api.targets(), ["/mine/eu", "/team/team"]);
    let unknown = sandbox.cli(&["run", "test.void", "--environment", "qa"]);
    assert_eq!(unknown.code, 2);
    assert_has(unknown.stderr, "there is no environment `qa`");
}

#[test]
fn a_lone_dotenv_environment_is_not_selected_unasked() {
    let api = Api::echo();
    let sandbox = Sandbox::with(&[(".env.production", "A=live")]);
    assert_eq!(sandbox.run_one(&get(&api.url("/{{A}}")))["success"], false);
    sandbox.run(&get(&api.url("/{{A}}")), &["--environment", "production"]);
    assert_eq!(api.targets(), ["/live"]);
}

#[test]
fn a_broken_environment_file_stops_everything() {
    let api = Api::echo();
    let sandbox = Sandbox::with(&[(".voiden/env-public.yaml", "dev:\n  variables:\n    A: [")]);
    sandbox.write("a.void", get(&api.url("/")));
    let run = sandbox.cli(&["run", "a.void"]);
    assert_eq!(run.code, 2);
    assert_has(run.stderr, "`.voiden/env-public.yaml:3` is not valid YAML");
    assert_eq!(api.targets(), [""; 0]);
}

#[test]
fn captures_last_for_their_environment_unless_there_is_no_session() {
    let api = Api::echo();
    let sandbox = Sandbox::with(&[(".voiden/env-public.yaml", "dev:\nprod:\n")]);
    let (capture, use_it) =
        (|value| get(&api.url("/")) + &captures(&[["id", value]]), get(&api.url("/{{process.id}}")));
    sandbox.run(&capture("kept"), &["--environment", "dev"]);
    sandbox.run(&capture("dropped"), &["--environment", "dev", "--no-session"]);
    assert_eq!(sandbox.run(&use_it, &["--environment", "prod"])[0]["success"], false);
    assert_eq!(sandbox.run(&use_it, &["--environment", "dev", "--no-session"])[0]["success"], false);
    sandbox.run(&use_it, &["--environment", "dev"]);
    assert_eq!(api.targets(), ["/", "/", "/kept"]);
}
