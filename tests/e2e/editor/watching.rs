//! The editor here watches no files for the server.

use crate::support::void::*;
use crate::support::*;

impl Opened {
    #[track_caller]
    fn expect_codes(&mut self, codes: &[&str]) {
        let found = self.editor.diagnostics_when(FILE, |all| each(all, "code") == codes);
        assert_eq!(each(&found, "code"), codes);
    }
}

#[test]
fn an_environment_is_noticed_also_in_a_folder_that_comes_and_goes() {
    let mut opened = open(&section("A", "GET", "{{BASE}}"), &[]);
    for _ in 0..2 {
        opened.expect_codes(&["undefined-variable"]);
        opened.sandbox.write(".voiden/env-public.yaml", "dev:\n  variables: { BASE: h }");
        opened.expect_codes(&[]);
        opened.sandbox.write(".voiden/env-public.yaml", "dev:\n  variables: { OTHER: h }");
        opened.expect_codes(&["undefined-variable"]);
        std::fs::remove_dir_all(opened.sandbox.root.join(".voiden")).unwrap();
    }
}

#[test]
fn a_linked_file_is_noticed_on_disk_and_in_its_buffer() {
    let mut opened = open(&linked_file("/deep/down/b.void"), &[]);
    opened.expect_codes(&["broken-link"]);
    opened.sandbox.write("deep/down/b.void", get("h"));
    opened.expect_codes(&[]);
    opened.editor.open("deep/down/b.void");
    opened.editor.replace("deep/down/b.void", "\"h\"", "\"{{NONE}}\"");
    opened.expect_codes(&["undefined-variable"]);
}

#[test]
fn an_upload_and_a_capture_from_the_shell_are_noticed() {
    let api = Api::echo();
    let upload = block("type: restFile\ncontent: [{ type: fileLink, attrs: { filePath: img/a.png } }]");
    let login = get(&api.url("/")) + &captures(&[["id", "1"]]);
    let mut opened = open(&(section("A", "PUT", "h/{{process.id}}") + &upload), &[("login.void", &login)]);
    opened.expect_codes(&["undefined-variable", "broken-link"]);
    opened.sandbox.write("img/a.png", "");
    opened.expect_codes(&["undefined-variable"]);
    opened.sandbox.cli(&["run", "login.void"]);
    opened.expect_codes(&[]);
}
