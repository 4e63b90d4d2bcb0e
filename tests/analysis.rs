//! After any edits and changes on disk, what is cached gives the same answers as a fresh analysis.

use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use std::path::Path;
use std::sync::Arc;
use std::time::{Duration, Instant};
use voiden_ls_analysis::{Snapshot, Source};
use voiden_ls_format::{Span, TextEdit};
use voiden_ls_ide as ide;
use voiden_ls_store::{Client, Event, Policy, Session, StateDir, Store, real_path};

const FILE: &str = "api/a.void";

/// The files around it, each with the texts that it takes turns with. An empty one removes the file.
const NEIGHBOURS: [(&str, [&str; 3]); 7] = [
    (".env", ["HOST=a.test\nAUTH={{process.id}}", "HOST=b.test\nAPI_TOKEN=hunter2-private", ""]),
    ("api/.env", ["HOTS=c.test", "broken line", ""]),
    (".voiden/env-public.yaml", ["local:\n  variables:\n    PORT: \"1\"", "a: [", ""]),
    (".voiden-inherited.void", ["<headers>", "<broken>", ""]),
    ("shared.void", ["<headers>", "<one><capture><two>", ""]),
    ("tools.void", ["<one><tool>", "<two>", ""]),
    ("upload.bin", ["a", "b", ""]),
];

/// Whole blocks, by the names that stand for them in the texts of this file.
const BLOCKS: [(&str, &str); 15] = [
    ("<start>", "type: request-separator\nattrs: { label: One }"),
    (
        "<get>",
        "type: request\nattrs: { uid: r }\ncontent: [{ type: method, content: GET }, { type: url, content: \"{{HOST}}/{{process.id}}/{{AUTH}}\" }]",
    ),
    ("<other>", "type: request-separator\nattrs: { label: Two, uid: two }"),
    ("<capture>", "type: runtime-variables\ncontent: [{ type: table, rows: [{ row: [id, \"{{$res.body.id}}\"] }] }]"),
    (
        "<headers>",
        "type: headers-table\nattrs: { uid: h }\ncontent: [{ type: table, rows: [{ row: [X-Id, \"{{id}}\"] }, { row: [X-Empty, \"\"] }] }]",
    ),
    (
        "<auth>",
        "type: headers-table\ncontent: [{ type: table, rows: [{ row: [Authorization, \"Bearer {{HOST}}\"] }] }]",
    ),
    ("<script>", "type: post_script\nattrs: { body: 'voiden.variables.set(\"id\", 1)' }"),
    ("<link>", "type: linkedBlock\nattrs: { originalFile: shared.void, blockUid: h }"),
    ("<own link>", "type: linkedBlock\nattrs: { originalFile: api/a.void, blockUid: h }"),
    ("<file link>", "type: linkedFile\nattrs: { originalFile: shared.void }"),
    ("<upload>", "type: restFile\ncontent: [{ type: fileLink, attrs: { filePath: upload.bin } }]"),
    ("<record>", "type: response\nattrs: { requestUid: r, body: a.test b.test hunter2-private }"),
    ("<tool>", "type: tool\nattrs: { name: find, requestSectionLabel: Two }"),
    ("<stitch>", "type: stitch\nattrs: { uid: s, include: [tools.void] }"),
    ("<broken>", "type: [headers-table"),
];

const KEYSTROKES: [&str; 8] = ["x", "", "\n", "\r\n", "```\n", "{{", "\n<<<<<<< a\n", "\ncurl '\n"];

#[derive(Clone, Debug)]
enum Step {
    /// Puts a block in place of some others.
    Blocks {
        at: usize,
        removed: usize,
        block: usize,
    },
    Type {
        at: usize,
        removed: usize,
        text: usize,
    },
    Write {
        file: usize,
        text: usize,
    },
}

fn step() -> impl Strategy<Value = Step> {
    prop_oneof![
        4 => (0..64_usize, 0..2_usize, 0..BLOCKS.len()).prop_map(|(at, removed, block)| Step::Blocks { at, removed, block }),
        2 => (0..8192_usize, 0..3_usize, 0..KEYSTROKES.len()).prop_map(|(at, removed, text)| Step::Type { at, removed, text }),
        2 => (0..NEIGHBOURS.len(), 0..3_usize).prop_map(|(file, text)| Step::Write { file, text }),
    ]
}

fn spelt_out(text: &str) -> String {
    let mut text = text.replace("<one>", "<start><get>").replace("<two>", "<other><get>");
    for (name, yaml) in BLOCKS {
        text = text.replace(name, &format!("```void\n---\n{yaml}\n---\n```\n\n"));
    }
    text
}

fn write(path: &Path, text: &str) -> std::io::Result<()> {
    if text.is_empty() {
        return if path.exists() { std::fs::remove_file(path) } else { Ok(()) };
    }
    std::fs::create_dir_all(path.parent().unwrap_or(path))?;
    std::fs::write(path, spelt_out(text))
}

/// All that an editor shows of a snapshot. A fix may hold a new uid, so only its title and its places count.
fn shown(snapshot: &Snapshot) -> Vec<String> {
    let whole = Span::new(0, snapshot.document.text().len());
    let mut lines = Vec::new();
    for problem in ide::check(snapshot) {
        let fix = problem.fix.as_ref().map(|fix| (&fix.title, Vec::from_iter(fix.edits.iter().map(|edit| edit.span))));
        lines.push(format!("{:?} {:?} {:?} {problem} {fix:?}", problem.span, problem.code, problem.severity));
    }
    lines.extend([
        format!("{:?}", ide::lenses(snapshot, &[])),
        format!("{:?}", ide::folds(snapshot)),
        format!("{:?}", ide::highlights(snapshot)),
        format!("{:?}", ide::value_hints(snapshot, whole)),
        format!("{:?}", ide::empty_row_hints(snapshot, whole)),
        format!("{:?}", ide::outline(snapshot)),
        format!("{:?}", ide::file_links(snapshot)),
        format!("{:?}", Vec::from_iter(snapshot.sections().map(|it| (it.head, it.extent, it.fingerprint())))),
    ]);
    lines
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 40,
        rng_seed: RngSeed::Fixed(16),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn the_cached_analysis_equals_a_fresh_one(steps in prop::collection::vec(step(), 25)) {
        let folder = tempfile::tempdir()?;
        let root = real_path(folder.path()).join("project");
        std::fs::create_dir_all(root.join(".voiden"))?;
        let session = || {
            let store = Store::new(StateDir::at(folder.path().join("state")));
            Session::new(store, Policy::EDITOR, Client { root: root.clone(), ..Client::default() })
        };
        let open = |session: &Session, text| session.open_buffer(Path::new(FILE), 0, text, Box::new(|_| unreachable!()));
        for (name, texts) in NEIGHBOURS {
            write(&root.join(name), texts[0])?;
        }
        let editor = session();
        let buffer = open(&editor, spelt_out("<one><capture><headers><two><link><record><one><tool><two><upload>"));
        shown(&editor.snapshot(&buffer, &buffer.current().1));

        for (version, step) in (1..).zip(steps) {
            let document = buffer.current().1;
            let length = document.text().len();
            let mut is_searching = false;
            let edit = match step {
                Step::Blocks { at, removed, block } => {
                    let starts: Vec<usize> = document.blocks().iter().map(|it| it.span.start).chain([length]).collect();
                    let first = at % starts.len();
                    let span = Span::new(starts[first], starts[(first + removed).min(starts.len() - 1)]);
                    TextEdit::replace(span, spelt_out(BLOCKS[block].0))
                }
                Step::Type { at, removed, text } => {
                    let start = at % (length + 1);
                    TextEdit::replace(Span::new(start, length.min(start + removed)), KEYSTROKES[text])
                }
                Step::Write { file, text } => {
                    let (name, texts) = NEIGHBOURS[file];
                    write(&root.join(name), texts[text])?;
                    // Only a search of the whole project relies on the watcher.
                    if name == "tools.void" {
                        editor.store.note(&Event::Path(root.join(name)));
                        is_searching = true;
                    }
                    TextEdit::insert(0, "")
                }
            };
            buffer.change(version, Arc::new(document.edited(&edit)));
            let mut cached = editor.snapshot(&buffer, &buffer.current().1);

            let newcomer = session();
            let anew = open(&newcomer, cached.document.text().to_owned());
            let fresh = Snapshot::new(newcomer.context_in(&root.join("api")), anew.path(), &anew.current().1, Source::Buffer);
            // That search runs beside the editor, which shows what it has found a moment later.
            let deadline = Instant::now() + Duration::from_secs(30);
            while is_searching && shown(&cached) != shown(&fresh) && Instant::now() < deadline {
                std::thread::sleep(Duration::from_millis(2));
                cached = editor.snapshot(&buffer, &buffer.current().1);
            }
            prop_assert_eq!(shown(&cached), shown(&fresh));

            // A run resolves the whole file at once, and has to find the same sections.
            let by_chunks = cached.sections().map(|it| (it.head, it.fingerprint(), it.resolved().problems.len()));
            let at_once = fresh.view().sections.iter().map(|it| (it.head, it.fingerprint(), it.problems.len()));
            prop_assert_eq!(Vec::from_iter(by_chunks), Vec::from_iter(at_once));
        }
    }
}
