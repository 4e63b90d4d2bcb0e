use crate::support::*;

#[test]
fn a_new_project_checks_and_runs_and_is_made_once() {
    let api = Api::echo();
    let sandbox = Sandbox::new();
    assert_eq!(sandbox.cli(&["init", "api", "--base-url", &api.url("/")]).code, 0);
    assert_has(sandbox.cli(&["check", "api"]).stdout, "1 file checked: 0 errors, 0 warnings");
    assert_eq!((sandbox.cli(&["run", "api"]).code, api.targets()), (0, vec!["/".to_owned()]));
    assert_eq!(sandbox.read("api/.gitignore"), "/.voiden/env-private.yaml\n");

    let files = || {
        ["requests.void", ".voiden/env-public.yaml", ".voiden/env-private.yaml"]
            .map(|it| sandbox.read(&format!("api/{it}")))
    };
    let before = files();
    assert_lacks(sandbox.cli(&["init", "api"]).stdout, "Created");
    assert_eq!(files(), before);
}

#[test]
fn dotenv_files_are_left_in_charge() {
    let sandbox = Sandbox::with(&[(".env", "OTHER=1")]);
    sandbox.cli(&["init"]);
    assert!(!sandbox.root.join(".voiden").exists());
    assert_has(sandbox.cli(&["check"]).stdout, "1 file checked: 0 errors, 0 warnings");
}
