use crate::support::void::*;
use crate::support::*;
use serde_json::{Value, json};
use std::os::unix::fs::PermissionsExt;

const SECRET: &str = "s3cret\"#: value";
const PRIVATE_FILE: &str = ".voiden/env-private.yaml";

fn with_literal(api: &Api, files: &[(&str, &str)]) -> Opened {
    open(&(section("A", "GET", &api.url("/")) + &headers(&[["Authorization", &format!("Bearer {SECRET}")]])), files)
}

impl Opened {
    fn move_it(&mut self) -> Value {
        self.act("Bearer$0", "Move it to the private environment file")
    }

    #[track_caller]
    fn assert_still_sends(&mut self, api: &Api) {
        assert_lacks(self.editor.text(FILE), "s3cret");
        assert_eq!(self.editor.run(FILE, "A")["success"], true);
        assert_eq!(api.last().header("authorization"), Some(format!("Bearer {SECRET}").as_str()));
    }
}

#[test]
fn a_literal_moves_to_a_private_file_that_git_ignores() {
    let api = Api::echo();
    let mut opened = with_literal(&api, &[LOCAL, (".gitignore", "target")]);
    assert_eq!(each(&opened.diagnostics(), "code"), ["literal-credential"]);
    assert_eq!(opened.move_it(), json!({ "moved": true }));
    opened.assert_still_sends(&api);
    assert_has(opened.editor.text(FILE), "\"Bearer {{API_TOKEN}}\"");
    assert_eq!(opened.sandbox.read(".gitignore"), "target\n/.voiden/env-private.yaml\n");
    assert_eq!(opened.sandbox.root.join(PRIVATE_FILE).metadata().unwrap().permissions().mode() & 0o777, 0o600);
}

#[test]
fn it_joins_what_is_there_and_changes_none_of_it() {
    let api = Api::echo();
    let public = (".voiden/env-public.yaml", "dev:\n  intermediate: true\n  children:\n    eu: {}\n");
    for private in [
        "# note\r\ndev:\r\n    variables:\r\n        API_TOKEN: other # mine",
        "\u{feff}dev:\n  children:\n    eu:\n      variables:\n",
    ] {
        let mut opened = with_literal(&api, &[public, (PRIVATE_FILE, private)]);
        opened.move_it();
        opened.assert_still_sends(&api);
        let after = opened.sandbox.read(PRIVATE_FILE);
        private.lines().for_each(|line| assert_has(&after, line));
    }
}

#[test]
fn a_project_of_dotenv_files_stays_one() {
    let api = Api::echo();
    let mut opened = with_literal(&api, &[(".env", "A=1")]);
    opened.move_it();
    opened.assert_still_sends(&api);
    assert_eq!(opened.sandbox.read(".env"), format!("A=1\nAPI_TOKEN=\"{SECRET}\"\n"));
    assert!(!opened.sandbox.root.join(".voiden").exists());
}

#[test]
fn it_stays_where_it_is_while_no_environment_is_selected() {
    let api = Api::echo();
    let mut undecided = with_literal(&api, &[(".voiden/env-public.yaml", "dev:\nprod:\n")]);
    assert_has(&undecided.move_it()["error"], "select an environment first");
}
