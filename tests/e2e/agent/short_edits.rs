//! `read_document` and `edit_document` in the short form, by section, and on older versions.

use super::{create, read_short};
use crate::support::void::*;
use crate::support::*;
use serde_json::{Value, json};

const THREE: &str = "### A\nGET http://h/a\n?? status equals 200\n\n### B\nGET http://h/b\n?? status equals 200\n\n\
    ### C\nGET http://h/c\n?? status equals 200\n";

/// The arguments for an edit of the short form that `reply` is about.
fn editing(reply: &Value, more: &Value) -> Value {
    let mut arguments = more.clone();
    (arguments["filePath"], arguments["form"], arguments["version"]) =
        (FILE.into(), "short".into(), reply["version"].clone());
    arguments
}

fn replacing(reply: &Value, old: &str, new: &str) -> Value {
    editing(reply, &json!({ "edits": [{ "oldText": old, "newText": new }] }))
}

#[test]
fn one_section_is_read_changed_replaced_and_deleted() {
    let sandbox = Sandbox::new();
    let mut agent = sandbox.agent();
    create(&mut agent, FILE, THREE);
    let source = sandbox.read(FILE);
    let read = agent.ok("read_document", &json!({ "filePath": FILE, "form": "short", "sectionLabel": "B" }));
    assert_eq!(
        (&read["text"], &read["fromLine"]),
        (&json!("### B\nGET http://h/b\n?? status equals 200\n\n"), &json!(5))
    );
    let in_source = agent.ok("read_document", &section_of(FILE, "B"))["text"].as_str().unwrap().to_owned();
    assert!(source.contains(&in_source) && in_source.contains("/b") && !in_source.contains("/c"));

    let edits = json!({ "sectionLabel": "B", "edits": [{ "oldText": "200", "newText": "204" }] });
    let reply = agent.ok("edit_document", &editing(&read, &edits));
    assert_eq!(sandbox.read(FILE).replace("\"204\"", "\"200\""), source);
    let reply =
        agent.ok("edit_document", &editing(&reply, &json!({ "sectionLabel": "C", "text": "PUT http://h/new" })));
    agent.ok("edit_document", &editing(&reply, &json!({ "sectionIndex": 0, "text": "" })));
    assert_eq!(
        read_short(&mut agent)["text"],
        "### B\nGET http://h/b\n?? status equals 204\n\n### C\nPUT http://h/new\n"
    );
}

#[test]
fn lines_count_in_the_text_that_was_read() {
    let sandbox = Sandbox::new();
    let mut agent = sandbox.agent();
    let created = create(&mut agent, FILE, THREE);
    assert_has(agent.refused("edit_document", &replacing(&created, "200", "201")), "at lines [3, 7, 11]");
    let edits = json!([
        { "oldText": "\n?? status", "newText": "\nX-Trace: 1\n?? status", "replaceAll": true },
        { "oldText": "200", "newText": "201", "line": 7 },
        { "oldText": "200", "newText": "202", "line": 11 },
    ]);
    agent.ok("edit_document", &editing(&created, &json!({ "edits": edits })));
    let expected = THREE
        .replace("\n??", "\nX-Trace: 1\n??")
        .replacen("200", "#", 1)
        .replacen("200", "201", 1)
        .replace("200", "202");
    assert_eq!(read_short(&mut agent)["text"], expected.replace("equals #", "equals 200"));
}

#[test]
fn the_next_edit_finds_what_the_agent_has_typed() {
    let sandbox = Sandbox::new();
    let mut agent = sandbox.agent();
    let created = create(
        &mut agent,
        FILE,
        "### A\n\n\nhttp://h/a HTTP/1.1\n\n\n?? status equals 200\n@capture a = body.{{NONE}}\n",
    );
    let reply = agent.ok(
        "edit_document",
        &replacing(&created, "HTTP/1.1\n\n\n?? status equals 200", "HTTP/1.1\n\n\n?? status equal 201"),
    );
    assert!(each(reply["diagnostics"].as_array().unwrap(), "code").contains(&"undefined-variable"));
    assert_eq!(reply["diagnostics"].as_array().unwrap().last().unwrap()["line"], 8);
}

#[test]
fn diagnostics_and_their_fixes_are_in_the_form_that_is_asked_for() {
    let sandbox = Sandbox::with(&[LOCAL]);
    let mut agent = sandbox.agent();
    let reply = create(&mut agent, FILE, "### A\nGET {{BAS}}/a\n");
    let problem = &reply["diagnostics"][0];
    assert_eq!((&problem["line"], &problem["column"]), (&json!(2), &json!(5)));
    assert_eq!(agent.ok("check_file", &json!({ "filePath": FILE, "form": "short" })), reply);
    assert_eq!(
        agent.ok("edit_document", &editing(&reply, &json!({ "edits": problem["fix"]["edits"] })))["diagnostics"],
        json!([])
    );
}

#[test]
fn what_cannot_be_applied_changes_nothing() {
    let sandbox = Sandbox::new();
    let mut agent = sandbox.agent();
    let created = create(&mut agent, FILE, THREE);
    let source = sandbox.read(FILE);
    let in_source = |more: Value| {
        let mut arguments = editing(&created, &more);
        arguments["form"].take();
        arguments
    };
    for (arguments, reason) in [
        (
            replacing(&created, "GET http://h/b", "GET http://h/b\n@captur a = b"),
            "line 7 of the new text, `@captur a = b`",
        ),
        (replacing(&created, "GET http://h/b", "GET http://h/b\n@record 200 OK #1f3a9c20"), "line 7"),
        (editing(&created, &json!({ "sectionLabel": "D", "text": "" })), "the sections are"),
        (in_source(json!({ "text": THREE })), "pass form: \"short\""),
        (in_source(json!({ "sectionLabel": "B", "text": get("http://h") })), "`request-separator`"),
    ] {
        assert_has(agent.refused("edit_document", &arguments), reason);
    }
    assert_eq!(sandbox.read(FILE), source);
}

#[test]
fn a_secret_in_the_short_form_is_stood_in_for_and_put_back() {
    let secret = "it's-a-\"s3cret\"-value";
    let sandbox = Sandbox::with(&[(FILE, &(section("A", "GET", "http://h") + &headers(&[["X-Api-Key", secret]])))]);
    let (mut agent, source) = (sandbox.agent(), sandbox.read(FILE));
    let read = read_short(&mut agent);
    assert_lacks(&read, "s3cret");
    agent
        .ok("edit_document", &editing(&read, &json!({ "text": read["text"].as_str().unwrap().replace("GET", "PUT") })));
    assert_eq!(sandbox.read(FILE), source.replace("GET", "PUT"));
}

#[test]
fn an_edit_of_an_older_version_is_merged_or_refused_with_the_present_text() {
    let sandbox = Sandbox::new();
    let (mut editor, mut agent) = (sandbox.editor(), sandbox.agent());
    let old = create(&mut agent, FILE, THREE);
    editor.open(FILE);
    editor.replace(FILE, "http://h/b", "http://h/typed");

    editor.racing_keystrokes = vec!["Racing.\n\n"];
    let merged = editor
        .during(&mut agent, "edit_document", &replacing(&old, "### C", "### New\nGET http://h/new\n\n### C"))
        .ok();
    assert_eq!((&merged["source"], &merged["changedByOthers"]), (&json!("buffer"), &json!(true)));
    editor.during(&mut agent, "edit_document", &replacing(&merged, "http://h/new", "http://h/newer")).ok();
    let expected = THREE.replace("/b", "/typed").replace("### C", "### New\nGET http://h/newer\n\n### C");
    assert_eq!(read_short(&mut agent)["text"], format!("// Racing.\n\n{expected}"));

    let typed = editor.text(FILE);
    for arguments in
        [replacing(&old, "http://h/b", "http://h/ours"), editing(&old, &json!({ "sectionLabel": "B", "text": "" }))]
    {
        let refusal = editor.during(&mut agent, "edit_document", &arguments).text;
        assert_has(&refusal, "\nGET http://h/typed");
        assert_has(&refusal, read_short(&mut agent)["version"].as_str().unwrap());
    }
    assert_eq!(editor.text(FILE), typed);
}

#[test]
fn a_stand_in_means_the_same_secret_in_every_version() {
    let keyed =
        |label: &str| section(label, "GET", "http://h") + &headers(&[["X-Api-Key", &format!("key-of-{label}-123")]]);
    let sandbox = Sandbox::with(&[(FILE, &(keyed("A") + &keyed("B") + &keyed("C")))]);
    let mut agent = sandbox.agent();
    let read = read_short(&mut agent);
    assert_has(&read["text"], "### B\\nGET http://h\\nX-Api-Key: <secret-2>");
    let reply = agent.ok("edit_document", &editing(&read, &json!({ "sectionLabel": "A", "text": "" })));
    agent.ok(
        "edit_document",
        &editing(&reply, &json!({ "sectionLabel": "B", "text": "PUT http://h\nX-Api-Key: <secret-2>" })),
    );
    assert_eq!(["A", "B", "C"].map(|label| sandbox.read(FILE).matches(&format!("key-of-{label}")).count()), [0, 1, 1]);
}

#[test]
fn an_edit_of_a_section_reaches_no_other_and_is_not_made_twice() {
    let sandbox = Sandbox::new();
    let mut agent = sandbox.agent();
    let created = create(&mut agent, FILE, THREE);
    let above = "@auth bearer token={{Q}}\n### B";
    for more in [json!({ "text": above }), json!({ "edits": [{ "oldText": "### B", "newText": above }] })] {
        let mut arguments = editing(&created, &more);
        arguments["sectionLabel"] = "B".into();
        assert_has(agent.refused("edit_document", &arguments), "has to start with its `###` line");
    }
    let insertion =
        editing(&created, &json!({ "sectionLabel": "B", "text": "GET http://h/b\n\n### New\nGET http://h/new" }));
    agent.ok("edit_document", &insertion);
    assert_has(agent.refused("edit_document", &insertion), "### New");
}
