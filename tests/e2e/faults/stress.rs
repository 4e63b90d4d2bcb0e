//! Two editors type while eight agents run and record. One types in a source and one in a short form. Each has a file,
//! since two unsaved texts of one file are a conflict for an agent; a third file is only on disk.

use super::*;
use std::time::{Duration, Instant};

const SEED: u64 = 7;
const FILES: [&str; 3] = ["one.void", "two.void", "disk.void"];
const AGENTS: usize = 8;
/// A record replaces the last one of its section, so each has a section to itself.
const RECORDS_PER_AGENT: usize = 6;
/// Typing goes on ahead of these, above and below all records.
const CURSORS: [&str; 2] = ["<top>", "<bottom>"];

struct Dice(u64);

impl Dice {
    fn below(&mut self, limit: usize) -> usize {
        self.0 = self.0.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1_442_695_040_888_963_407);
        (self.0 >> 33) as usize % limit
    }
}

/// Each agent's files and labels.
fn plans() -> Vec<Vec<(&'static str, String)>> {
    let mut dice = Dice(SEED);
    let mut plan = |agent| (0..RECORDS_PER_AGENT).map(|n| (FILES[dice.below(3)], format!("{agent}-{n}"))).collect();
    (0..AGENTS).map(&mut plan).collect()
}

/// Gives the records that were acknowledged.
fn record_all(sandbox: &Sandbox, plan: &[(&'static str, String)]) -> Vec<(&'static str, String)> {
    let mut agent = sandbox.agent();
    let is_acknowledged = |(file, label): &&(&str, String)| {
        agent.run(file, label);
        let reply = agent.call("write_result", &section_of(file, label));
        // A record may lose every race to the typing, as long as it says so.
        assert!(!reply.is_error || reply.text.contains("kept changing"), "{}", reply.text);
        !reply.is_error
    };
    plan.iter().filter(is_acknowledged).cloned().collect()
}

/// Gives what was typed at each cursor.
fn keep_typing(editor: &mut Editor, file: &str, mut dice: Dice, is_done: impl Fn() -> bool) -> [String; 2] {
    let mut typed = [String::new(), String::new()];
    while !is_done() {
        for _ in 0..=dice.below(3) {
            let (cursor, key) = (dice.below(2), ["a", " b", "é", "😀", "\n// c"][dice.below(5)]);
            editor.type_before(file, CURSORS[cursor], key);
            typed[cursor] += key;
        }
        // However slow the machine is, typing never gets more than a burst ahead of the hub.
        editor.diagnostics_when(file, |_| true);
        let until = Instant::now() + Duration::from_millis(dice.below(20) as u64);
        editor.serve_until(|| Instant::now() >= until);
    }
    typed
}

#[test]
fn every_keystroke_and_every_acknowledged_record_is_kept() {
    let (api, sandbox, plans) = (Api::echo(), Sandbox::new(), plans());
    for file in FILES {
        let labels = plans.iter().flatten().filter(|(name, _)| *name == file).map(|(_, label)| label);
        let sections: String = labels.map(|label| section(label, "GET", &api.url(&format!("/{label}")))).collect();
        sandbox.write(file, format!("Top:<top>\n\n{sections}{}Bottom:<bottom>\n", separator("Notes")));
    }
    let mut editors = [sandbox.editor(), sandbox.editor()];
    editors[0].open(FILES[0]);
    editors[1].calls_stale_edits_applied = true;
    let names = [FILES[0].to_owned(), editors[1].open_short(FILES[1])];
    for (editor, name) in editors.iter_mut().zip(&names) {
        editor.replace(name, "Top:", "Unsaved. Top:");
    }

    let (acknowledged, typed) = std::thread::scope(|scope| {
        let agents: Vec<_> = plans.iter().map(|plan| scope.spawn(|| record_all(&sandbox, plan))).collect();
        let is_done = || agents.iter().all(|agent| agent.is_finished());
        let [one, two] = &mut editors;
        let typed = std::thread::scope(|scope| {
            let second = scope.spawn(|| keep_typing(two, &names[1], Dice(SEED + 2), is_done));
            [keep_typing(one, FILES[0], Dice(SEED + 1), is_done), second.join().unwrap()]
        });
        (agents.into_iter().flat_map(|agent| agent.join().unwrap()).collect::<Vec<_>>(), typed)
    });

    let mut reader = sandbox.agent();
    let mut text_of = |file| reader.ok("read_document", &json!({ "filePath": file }))["text"].take();
    for (((editor, file), name), [top, bottom]) in editors.iter_mut().zip(FILES).zip(&names).zip(typed) {
        editor.diagnostics_when(name, |_| true);
        assert_has(editor.text(name), &format!("Top:{top}<top>"));
        assert_has(editor.text(name), &format!("Bottom:{bottom}<bottom>"));
        let in_hub = text_of(file);
        editor.save(name);
        editor.serve_until(|| sandbox.read(file) == in_hub);
    }
    assert_eq!(sandbox.cli(&["show", FILES[1]]).stdout, editors[1].text(&names[1]));
    for file in FILES {
        let (text, records) = (sandbox.read(file), acknowledged.iter().filter(|(name, _)| *name == file));
        assert_ne!(records.clone().count(), 0, "no record of {file} was acknowledged");
        assert_eq!(text.matches("type: response").count(), records.clone().count(), "{text}");
        for (_, label) in records {
            let own_section = text.split("type: request-separator").find(|it| it.contains(&format!("s-{label}")));
            assert_has(own_section.unwrap(), &format!("\"target\":\"/{label}\""));
        }
        assert_eq!(sandbox.check(&text, &[]), [""; 0]);
    }
    assert_no_panic(&sandbox);
}

#[test]
fn the_source_and_the_short_form_of_one_file_both_keep_their_keystrokes() {
    let (api, sandbox) = (Api::echo(), Sandbox::new());
    let sections: String = (0..6).map(|n| section(&n.to_string(), "GET", &api.url("/"))).collect();
    sandbox.write("a.void", format!("Top:<top>\n\n{sections}{}Bottom:<bottom>\n", separator("Notes")));
    let (mut source, mut short, mut agent) = (sandbox.editor(), sandbox.editor(), sandbox.agent());
    source.open("a.void");
    let (view, mut typed) = (short.open_short("a.void"), String::new());
    for round in 0..6 {
        let (key, label) = (["é", " a", "😀"][round % 3], round.to_string());
        typed += key;
        source.type_before("a.void", "<top>", key);
        short.type_before(&view, "<bottom>", key);
        source.diagnostics_when("a.void", |_| true);
        short.diagnostics_when(&view, |_| true);
        assert_has(agent.refused("run_request", &section_of("a.void", &label)), "conflict");

        short.save(&view);
        source.wait_for_text("a.void", &format!("Bottom:{typed}<"));
        source.diagnostics_when("a.void", <[_]>::is_empty);
        eventually("the end of the conflict", || {
            (!agent.call("run_request", &section_of("a.void", &label)).is_error).then_some(())
        });
        source.racing_keystrokes = vec!["x"];
        source.during(&mut agent, "write_result", &section_of("a.void", &label)).ok();
    }
    source.save("a.void");
    short.wait_for_text(&view, &format!("xxxxxxTop:{typed}<"));
    assert_has(sandbox.read("a.void"), &format!("Bottom:{typed}<"));
    assert_eq!(short.text(&view).matches("@record 200").count(), 6);
    assert_eq!(sandbox.cli(&["show", "a.void"]).stdout, short.text(&view));
}
