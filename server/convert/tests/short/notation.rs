//! Each spelling, and `.http` as other clients write it.

use crate::{apply, edited, show};
use voiden_ls_format::catalog::{BLOCK_TYPES, Role};
use voiden_ls_format::{Document, Kind};

const EVERYTHING: &str = r#"// # Orders

### Create an order
@auth bearer token={{process.token}}
@option retry 3
POST {{BASE_URL}}/orders/{shop}?notify=false
X-Trace: 1  // For the log
# X-Debug: a disabled row
X-Maybe?: {{MAYBE}}
@query tag = green tea
@path shop = 7
@cookie theme = $"two\nlines"

{
\### no section
// a comment
}

?? status equals 201
?? body.lines[?@.sku == 'a b'] | regex (\d+) | count greater-than 1
@capture order_id = body.id
@capture header = Bearer {{$res.body.token}}
< python {% voiden.log(1) %}
> {%
const a = 1;
\%}
%}

### Forms
POST http://a.test
@form name = Ann
@part photo < a.png < b.png
@link "/my shared.void" 41
@include /login.void

< files/a.bin

< old {% a() %}
> old {% b() %}

### Query
GRAPHQL http://a.test/graphql
Accept: application/json

query { me }

@variables
{ "a": 1 }

### Frames
WSS wss://a.test

<a/>

@body yaml
a: 1

### Call
GRPC a.test:50051
@proto file=a.proto service=Shop method=Get

{}

### Tool
MCP http://a.test/mcp
@call tool search

{ "q": "tea" }

### Notes
@openapi api.yaml
@file notes.void
@heading Title
@paragraph Text
@quote Said
@cells a | $"b|c"

@code json
[]
"#;

#[test]
fn every_block_has_a_spelling_that_comes_back() {
    let source = apply("", EVERYTHING);
    assert_eq!(show(&source), EVERYTHING);
    let document = Document::parse(source);
    assert_eq!(
        Vec::from_iter(document.blocks().iter().flat_map(|block| &block.problems)),
        [] as [&voiden_ls_format::Problem; 0]
    );
    let nodes = document.blocks().iter().filter_map(|block| block.node.as_deref()).flat_map(|node| node.descendants());
    let written: Vec<Kind> = nodes.map(|node| node.kind).collect();
    let one_line = [Kind::Tool, Kind::ToolParams, Kind::ToolVerifies, Kind::Stitch];
    for it in BLOCK_TYPES.iter().filter(|it| it.role != Role::Record && !one_line.contains(&it.kind)) {
        assert!(written.contains(&it.kind) || [Kind::Api, Kind::Text].contains(&it.kind), "{}", it.name);
    }
}

#[test]
fn what_other_clients_write_means_the_same() {
    for (typed, shown) in [
        ("https://a.test/x", "GET https://a.test/x\n"),
        (
            "#####\r\n# @name me\r\nget http://a.test HTTP/1.1\r\nAccept:*/*\r\n",
            "###\n// @name me\nget http://a.test\nAccept: */*\n",
        ),
        (
            "GET http://a.test/x\n    ?a=1%20\n    &b=2 HTTP/2",
            "GET http://a.test/x?a=1%20&b=2\n@option http_version 2\n",
        ),
        ("GET /a HTTP/1.1\nHost: a.test", "GET a.test/a\n"),
        ("GET a.test\nAuthorization: Basic ann {{PASS}}", "GET a.test\n@auth basic username=ann password={{PASS}}\n"),
        ("GET a.test\nAuthorization: Basic ann:a:b", "GET a.test\n@auth basic username=ann password=a:b\n"),
        ("GET a.test\nAuthorization: Basic YTpi", "GET a.test\nAuthorization: Basic YTpi\n"),
        (
            "PUT a.test\nContent-Type: text/x-sh\n\n#!/bin/sh\na\n#b\n# ?? status eq 1",
            "PUT a.test\nContent-Type: text/x-sh\n\n\\#!/bin/sh\na\n\\#b\n\n# ?? status eq 1\n",
        ),
        ("WEBSOCKET wss://a.test", "WSS wss://a.test\n"),
        ("GET http://a.test\n@capture next = header.link", "GET http://a.test\n@capture next = headers.link\n"),
        ("POST http://a.test\n\n\nplain text\n\n# after\n", "POST http://a.test\n\nplain text\n\n// after\n"),
        (
            "POST http://a.test\nContent-Type: application/x-www-form-urlencoded\n\na = 1\n&b=2",
            "POST http://a.test\nContent-Type: application/x-www-form-urlencoded\n\na=1&b=2\n",
        ),
        (
            "POST http://a.test\nX-REQUEST-TYPE: GraphQL\n\n{ me }\n\n{\n  \"a\": 1\n}",
            "GRAPHQL http://a.test\n\n{ me }\n\n@variables\n{\n  \"a\": 1\n}\n",
        ),
        (
            "POST http://a.test\nContent-Type: multipart/form-data; boundary=B\n\n--B\nContent-Disposition: form-data; name=\"a\"\n\n1\n--B\n\
             Content-Disposition: form-data; name=\"f\"; filename=\"x.png\"\nContent-Type: image/png\n\n< ./y.png\n--B--",
            "POST http://a.test\n@part a = 1\n@part f < ./y.png\n@option part_type.f image/png\n@option part_filename.f x.png\n",
        ),
    ] {
        assert_eq!(show(&apply("", typed)), shown);
    }
}

#[test]
fn text_that_cannot_be_applied_is_marked_and_kept() {
    for (typed, marked, reason) in [
        ("@host = a.test\nGET http://a.test", "@host = a.test", "put `host` in an environment"),
        ("GET http://a.test\n@captur a = body.a", "@captur a = body.a", "did you mean `@capture`?"),
        ("GET http://a.test\n{ }", "{ }", "leave a blank line"),
        ("GET http://a.test\n\nGET http://b.test", "GET http://b.test", "put a line with `###` above"),
        ("GET http://a.test\n\nAccept: text/html", "Accept: text/html", "right below the request line"),
        ("# @no-redirect\nGET http://a.test", "# @no-redirect", "follow_redirects"),
        ("PUT a.test\n\n{}\n\nGET http://b.test", "GET http://b.test", "put a line with `###` above"),
        ("GET a.test  // why", "GET a.test  // why", "a line of its own"),
        ("some words", "some words", "no request line"),
        ("GET http://a.test\n> {%", "> {%", "never closed"),
        ("@auth bearer {{T}}", "@auth bearer {{T}}", "not `name=value`"),
        ("@record 200 #00000000", "@record 200 #00000000", "stands for no block"),
        ("### A\n// ```js\nGET http://a.test", "// ```js\nGET http://a.test", "opens a code fence"),
    ] {
        let form = edited("", typed);
        let [problem] = &form.problems()[..] else { panic!("{typed}: {:?}", form.problems()) };
        assert_eq!(&typed[problem.span.range()], marked);
        assert!(problem.message.contains(reason), "{}", problem.message);
        assert!(form.formatted().contains(marked));
    }
}

#[test]
fn a_record_moves_and_goes_with_its_line() {
    let record = "## Response recorded\n\n```void\n---\ntype: response\nattrs: { uid: r, status: 200 }\n---\n```\n";
    let source = apply("", "### A\nGET http://a.test\n\n### B\nGET http://b.test\n") + "\n" + record;
    let view = show(&source);
    let (rest, line) = view.split_at(view.find("@record 200 #").unwrap());
    assert_eq!(apply(&source, rest), source.replace(&format!("\n{record}"), ""));
    let moved = apply(&source, &rest.replace("### B", &format!("{line}### B")));
    assert!(moved.find(record).unwrap() < moved.find("label: B").unwrap());
}

#[test]
fn a_change_of_the_source_leaves_the_typed_spacing() {
    let form = edited("", "### A\nGET   http://a.test\n\n\n?? status  equals 200 \n");
    let source = form.source().text().to_owned() + "\nSome prose\n";
    let next = form.following(Document::parse(source.clone()));
    assert_eq!(next.view().text(), "### A\nGET   http://a.test\n\n\n?? status  equals 200 \n// Some prose\n");
    assert_eq!(next.source().text(), source);
}

#[test]
fn a_new_block_keeps_its_uid_while_it_is_typed() {
    let first = edited("", "### A\nGET http://a.test/1\n");
    let second =
        first.edited(Document::plain("### New\nPUT http://b.test\n\n### A\nGET http://a.test/12\n".to_owned()));
    assert!(second.source().text().ends_with(&first.source().text().replace("/1", "/12")));
}

#[test]
fn a_section_that_is_pasted_back_after_a_save_is_the_same() {
    let source = apply("", "### A\nGET http://a.test\n\n### B\nGET http://b.test\n");
    let cut = edited(&source, "### B\nGET http://b.test\n");
    let saved = cut.following((**cut.source()).clone());
    assert_eq!(saved.edited(Document::plain(show(&source))).source().text(), source);
}

#[test]
fn a_changed_section_beside_a_new_one_keeps_its_uids() {
    let source = apply("", "### Two\nGET http://a.test/two\n?? status equals 200\n");
    let result =
        apply(&source, "### New\nGET http://a.test/new\n\n### Dos\nGET http://a.test/dos\n?? status equals 200\n");
    assert!(result.ends_with(&source.replace("Two", "Dos").replace("/two", "/dos")), "{result}");
}
