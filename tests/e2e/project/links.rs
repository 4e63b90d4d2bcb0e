use crate::support::void::*;
use crate::support::*;

fn shared_headers(uid: &str, pairs: &[[&str; 2]]) -> String {
    block(&format!("type: headers-table\nattrs: {{ uid: {uid} }}\n{}", rows(pairs)))
}

#[test]
fn links_bring_in_a_block_a_section_or_a_file() {
    let api = Api::echo();
    let flow = section("One", "GET", &api.url("/1")) + &section("Two", "GET", &api.url("/2"));
    let sandbox =
        Sandbox::with(&[("lib/flow.void", &flow), ("lib/h.void", &shared_headers("h", &[["X-A", "linked"]]))]);
    let text = separator("All")
        + &linked_file("\\lib\\flow.void")
        + &separator("Part")
        + &block("type: linkedFile\nattrs: { originalFile: lib/flow.void, sectionUid: s-Two }")
        + &linked_block("/lib/h.void", "h");
    assert_eq!(each(&sandbox.run(&text, &[]), "label"), ["All", "Two", "Part"]);
    assert_eq!(
        (api.targets(), api.last().header("x-a")),
        (vec!["/1".into(), "/2".into(), "/2".into()], Some("linked"))
    );
}

#[test]
fn a_broken_link_stops_its_section_alone() {
    let api = Api::echo();
    let sandbox = Sandbox::with(&[("b.void", &linked_file("/test.void")), ("c.void", "")]);
    for (link, expected) in [
        (linked_file("/gone.void"), "`/gone.void` does not exist"),
        (linked_block("/c.void", "x"), "has no block with the uid `x`"),
        (linked_file("/b.void"), "form a cycle: test.void -> b.void -> test.void"),
        (block("type: [oops"), "invalid YAML"),
    ] {
        let results =
            sandbox.run(&(section("A", "GET", &api.url("/a")) + &link + &section("B", "GET", &api.url("/b"))), &[]);
        assert_has(&results[0]["error"], expected);
        assert_eq!(results[1]["success"], true);
    }
    assert_eq!(api.targets(), ["/b"; 4]);
}

#[test]
fn links_that_multiply_hit_a_limit() {
    let sandbox = Sandbox::with(&[("9.void", &headers(&[["a", "b"]]))]);
    (0..9).for_each(|n| sandbox.write(&format!("{n}.void"), linked_file(&format!("/{}.void", n + 1)).repeat(10)));
    assert_has(sandbox.check(&linked_file("/0.void"), &[]).join("\n"), "limit of 20000 blocks");
}

#[test]
fn each_block_type_is_inherited_from_the_nearest_folder_that_has_it() {
    let api = Api::echo();
    let top = headers(&[["X-Top", "1"]]) + &table("query-table", &[["top", "1"]]) + &auth("bearer", &[["token", "t"]]);
    let text = section("Plain", "GET", &api.url("/"))
        + &auth("inherit", &[])
        + &section("Own", "GET", &api.url("/"))
        + &headers(&[["X-Own", "1"]]);
    let sandbox = Sandbox::with(&[
        (".voiden-inherited.void", &top),
        ("sub/.voiden-inherited.void", &headers(&[["X-Sub", "1"]])),
        ("sub/a.void", &text),
    ]);
    assert_eq!(sandbox.cli(&["run", "."]).code, 0);
    let has = |sent: Received| ["x-top", "x-sub", "x-own", "authorization"].map(|name| sent.header(name).is_some());
    assert_eq!(
        api.received().into_iter().map(has).collect::<Vec<_>>(),
        [[false, true, false, true], [false, false, true, true]]
    );
    assert_eq!(api.targets(), ["/?top=1"; 2]);
}

#[test]
fn a_block_that_cannot_be_honoured_fails_by_name() {
    let api = Api::echo();
    let result = Sandbox::new().run_one(&(get(&api.url("/")) + &body("pre_request_block", "x")));
    assert_has(&result["error"], "cannot run `pre_request_block` blocks");
    assert_eq!(api.targets(), [""; 0]);
}
