//! An editor that does not take an edit. One that disconnects is in `store::recording`.

use super::*;

/// An agent's record into an edited buffer. The fields are dropped in order.
struct Recording {
    editor: Editor,
    agent: Agent,
    sandbox: Sandbox,
}

impl Recording {
    fn prepare() -> Self {
        let sandbox = project(&Api::echo());
        let (mut editor, mut agent) = (sandbox.editor(), sandbox.agent());
        editor.open(FILE);
        editor.replace(FILE, "", "Typed.\n\n");
        agent.run(FILE, "A");
        Self { editor, agent, sandbox }
    }

    /// Gives the agent's call, and the edit that the editor has yet to answer.
    fn begin(&mut self) -> (u64, Value) {
        let call = self.agent.begin("write_result", &section_of(FILE, "A"));
        let mut messages = std::iter::repeat_with(|| self.editor.peer.next());
        (call, messages.find(|message| message["method"] == "workspace/applyEdit").unwrap())
    }

    #[track_caller]
    fn refusal(&mut self, call: u64) -> String {
        let reply = self.agent.finish(call);
        assert!(reply.is_error, "{}", reply.text);
        reply.text
    }

    #[track_caller]
    fn assert_next_record_works(mut self) {
        self.editor.during(&mut self.agent, "write_result", &section_of(FILE, "A")).ok();
        assert_eq!(self.editor.text(FILE).matches("type: response").count(), 1);
        assert_lacks(self.sandbox.read(FILE), "response");
        assert_no_panic(&self.sandbox);
    }
}

#[test]
fn a_refusal_reaches_the_agent_with_its_reason() {
    let mut recording = Recording::prepare();
    let (call, edit) = recording.begin();
    recording.editor.peer.send(json!({ "id": edit["id"], "result": { "applied": false, "failureReason": "locked" } }));
    assert_has(recording.refusal(call), "the editor refused the edit (locked)");
    recording.assert_next_record_works();
}

#[test]
fn silence_ends_at_the_time_limit_and_a_late_edit_is_not_doubled() {
    let mut recording = Recording::prepare();
    let (call, edit) = recording.begin();
    recording.agent.run(FILE, "A");
    assert_has(recording.refusal(call), "did not confirm the edit within 5s");

    let editor = &mut recording.editor;
    editor.apply(&editor.uri(FILE), edit["params"]["edit"]["documentChanges"][0]["edits"].as_array().unwrap());
    editor.peer.send(json!({ "id": edit["id"], "result": { "applied": true } }));
    editor.diagnostics_when(FILE, |_| true);
    recording.assert_next_record_works();
}

#[test]
fn an_edit_that_loses_twenty_races_is_given_up() {
    let mut recording = Recording::prepare();
    recording.editor.racing_keystrokes = vec!["x"; 21];
    let reply = recording.editor.during(&mut recording.agent, "write_result", &section_of(FILE, "A"));
    assert_has(reply.text, "kept changing");
    assert_eq!(recording.editor.racing_keystrokes.len(), 1);
    recording.assert_next_record_works();
}
