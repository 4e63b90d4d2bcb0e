//! Requests against an OpenAPI description. They are written in the short form, which is turned into blocks.

use crate::fixture::*;
use voiden_ls_model::Outcome;

const PETS: &str = r##"openapi: 3.0.3
servers: [{ url: "https://pets.test/v1" }]
paths:
  /pets:
    get:
      parameters:
        - { name: limit, in: query, description: "At most so [many](http://x).", schema: { type: integer, maximum: 100 } }
        - { name: kinds, in: query, style: pipeDelimited, schema: { type: array, items: { $ref: "#/components/schemas/Kind" } } }
        - { name: kind, in: query, schema: { $ref: "#/components/schemas/Kind" } }
        - { name: filter, in: query, style: deepObject, schema: { type: object } }
        - { name: ids, in: query, schema: { oneOf: [{ enum: [all] }, { type: array, items: { type: integer } }] } }
        - { name: page, in: query, deprecated: true, schema: { type: integer } }
      responses:
        200: { content: { application/json: { schema: { type: array, items: { $ref: "#/components/schemas/Pet" } } } } }
    post:
      summary: Add a pet
      requestBody: { required: true, content: { application/json: { schema: { $ref: "#/components/schemas/Pet" } } } }
      responses:
        201: { content: { application/json: { schema: { $ref: "#/components/schemas/Pet" } } } }
  /pets/mine: { get: { deprecated: true } }
  /pets/{id}:
    parameters: [{ name: id, in: path, required: true, schema: { type: integer } }]
    get: {}
    delete: { parameters: [{ name: X-Reason, in: header, required: true }, { name: force, in: query, required: true }] }
  /repos/{owner}/{repo}/contents/{filepath}: { get: {} }
  /profiles/{profileId}: { get: {} }
  /login:
    post:
      requestBody:
        content:
          application/x-www-form-urlencoded: { schema: { required: [user], properties: { user: {}, days: { type: integer } } } }
  /toys:
    post: { requestBody: { content: { application/json: { schema: { $ref: "toys.yaml#/Toy" } } } } }
components:
  securitySchemes: { key: { type: apiKey, in: query, name: appid } }
  schemas:
    Kind: { type: string, enum: [cat, dog] }
    Pet:
      type: object
      required: [id, name]
      properties:
        id: { type: integer, readOnly: true }
        name: { type: string, description: What it answers to. }
        age: { type: integer, minimum: 0, nullable: true }
        kind: { $ref: "#/components/schemas/Kind" }
        nick: { type: string, deprecated: true }
        extra: { type: object }
        parent: { $ref: "#/components/schemas/Pet" }
"##;
const TOYS: &str = r##"Toy:
  oneOf: [{ $ref: "#/Ball" }, { $ref: "#/Rope" }]
  discriminator: { propertyName: is, mapping: { ball: "#/Ball", rope: "#/Rope" } }
Ball: { required: [size], properties: { is: {}, size: { type: number } } }
Rope: { required: [length], properties: { is: {}, length: { type: number } } }
"##;

fn with_pets<T>(request: &str, work: impl FnOnce(Fixture<'_>) -> T) -> T {
    let (link, text) = (from_short("@openapi api/pets.yaml"), from_short(request));
    let variables = "BASE_URL=https://pets.test/v1\nROOT=https://pets.test\nAUTH=https://login.test\nMANY=500";
    let files =
        [(".env", variables), ("api/pets.yaml", PETS), ("api/toys.yaml", TOYS), (".voiden-inherited.void", &link)];
    work(&[&files[..], &[("a.void", &text)]].concat())
}

#[test]
fn what_may_be_right_gets_no_warning() {
    for request in [
        "GET {{BASE_URL}}/pets?limit=5&kinds=cat|dog&filter[age]=3&appid=x\nX-Other: 1",
        "GET {{ROOT}}/v1/pets/",
        "GET http://localhost:3000/pets/7",
        "GET {{BASE_URL}}/pets/{{process.id}}",
        "GET {{BASE_URL}}/pets/{id}\n@path id = {{process.id}}",
        "GET {{BASE_URL}}/pets?limit={{process.count}}&{{process.name}}=1",
        "GET {{BASE_URL}}/repos/{{process.full_name}}/contents/docs/a.md",
        "GET {{process.next_page}}",
        "GET {{BASE_URL}}{{process.next_page}}",
        "GET {{ROOT}}{{process.next_page}}/7",
        "GET {{BASE_URL}}/pets{{process.query}}",
        "GET {{BASE_URL}}/pets?ids=all",
        "POST {{BASE_URL}}/pets\n\n{}\n\n< {%\nconst it = voiden.request;\nit.body = '{}';\n%}",
        "HEAD {{BASE_URL}}/pets",
        "POST {{AUTH}}/token",
        "GET https://other.test/anything",
        "GET {{BASE_URL}}/nothing\n?? status equals 404",
        "GET {{BASE_URL}}/nothing\n@option contract off",
        "POST {{BASE_URL}}/pets\n\n{\"name\": 1}\n\n?? status one-of 400, 422",
        "POST {{BASE_URL}}/pets\n\n{\"name\": \"Rex\", \"age\": null, // none\n\"extra\": {\"any\": 1}}",
        "POST {{BASE_URL}}/pets\n\n{\"name\": {{process.name}}, \"age\": {{process.age}}, \"kind\": \"{{process.kind}}\"}",
        "POST {{BASE_URL}}/pets\n\n{ {{process.members}} }",
        "POST {{BASE_URL}}/pets\n\n{{process.pet}}",
        "POST {{BASE_URL}}/toys\n\n{\"is\": \"rope\", \"length\": 1.5}",
        "GET {{BASE_URL}}/pets\n?? body.length equals 1\n?? body[*].parent.name.length equals 1\n?? body[0].extra.any exists",
        "GET {{BASE_URL}}/pets\n?? body[0].gone not-exists\n@capture a = body[0].NAME\n@capture b = body.name",
    ] {
        assert_eq!(with_pets(request, contract_marks), [""; 0], "{request}");
    }
}

#[test]
fn what_is_wrong_is_marked_once_in_its_place() {
    for (request, mark) in [
        ("GET {{BASE_URL}}/petz/7", "unknown-operation petz"),
        ("GET {{BASE_URL}}/stores", "unknown-operation \"{{BASE_URL}}/stores\""),
        ("PUT {{BASE_URL}}/pets\n?? status less-than 500\n?? status not-equals 404", "unknown-operation PUT"),
        ("GET {{BASE_URL}}/profiles/1/more", "unknown-operation \"{{BASE_URL}}/profiles/1/more\""),
        ("POST {{BASE_URL}}/pets\n\n{\"name\": \"it's\", \"aeg\": 1}", "invalid-body \"aeg\""),
        ("PUT {{BASE_URL}}/pets", "unknown-operation PUT"),
        ("GET {{BASE_URL}}/pets/mine", "deprecated \"{{BASE_URL}}/pets/mine\""),
        ("GET {{BASE_URL}}/pets/rex", "invalid-parameter rex"),
        ("GET {{BASE_URL}}/pets/:key\n@path key = rex", "invalid-parameter rex"),
        ("GET {{BASE_URL}}/pets?limit=1&limt=5", "invalid-parameter limt"),
        ("GET {{BASE_URL}}/pets?limit={{MANY}}", "invalid-parameter {{MANY}}"),
        ("GET {{BASE_URL}}/pets?kinds=cat|cow", "invalid-parameter cat|cow"),
        ("GET {{BASE_URL}}/pets?page=2", "deprecated page"),
        ("DELETE {{BASE_URL}}/pets/7?force=1", "invalid-parameter \"{{BASE_URL}}/pets/7?force=1\""),
        ("POST {{BASE_URL}}/pets", "invalid-body \"{{BASE_URL}}/pets\""),
        ("POST {{BASE_URL}}/pets\n\n{\"nmae\": \"Rex\"}", "invalid-body \"nmae\""),
        ("POST {{BASE_URL}}/pets\n\n{\"name\": \"é\",\n \"parent\": {\"age\": 1}}", "invalid-body \"parent\""),
        ("POST {{BASE_URL}}/pets\n\n{\"name\": \"Rex\", /* é */ \"age\": -1}", "invalid-body -1"),
        ("POST {{BASE_URL}}/pets\n\n{\"name\": \"Rex\", \"nick\": \"R\"}", "deprecated \"nick\""),
        ("POST {{BASE_URL}}/pets\nContent-Type: text/plain\n\nRex", "invalid-body text/plain"),
        ("POST {{BASE_URL}}/toys\n\n{\"is\": \"ball\", \"length\": 1}", "invalid-body {"),
        ("POST {{BASE_URL}}/login\n@form user = a\n@form days = x", "invalid-body x"),
        ("GET {{BASE_URL}}/pets\n?? body[?@.id==1].parent.nmae equals Rex", "unknown-member nmae"),
        ("GET {{BASE_URL}}/pets\n?? body[?@.name=='@.x' && @.aeg>1].id exists", "unknown-member aeg"),
        ("GET {{BASE_URL}}/pets\n?? body.name equals Rex", "unknown-member name"),
        ("POST {{BASE_URL}}/pets\n\n{\"name\": \"Rex\"}\n\n@capture id = body.uuid", "unknown-member uuid"),
    ] {
        assert_eq!(with_pets(request, contract_marks), [mark], "{request}");
    }
}

#[test]
fn a_fix_leaves_no_warning() {
    for request in [
        "GET {{BASE_URL}}/petz/7",
        "GET {{BASE_URL}}/login",
        "GET {{BASE_URL}}/pets?limt=5",
        "GET {{BASE_URL}}/pets?kind=cta",
        "DELETE {{BASE_URL}}/pets/7?force=1",
        "POST {{BASE_URL}}/pets\n\n{\"nmae\": \"Rex\"}",
        "POST {{BASE_URL}}/pets\n\n{\n  \"age\": 1\n}",
        "POST {{BASE_URL}}/pets\n\n{}",
        "POST {{BASE_URL}}/pets\n\n{\"name\": \"Rex\", \"age\": \"3\"}",
        "POST {{BASE_URL}}/pets\n\n{\"name\": \"Rex\", \"kind\": \"Dog\"}",
        "GET {{BASE_URL}}/pets\n?? body[0].nmae exists",
    ] {
        with_pets(request, |files| {
            let (snapshot, _) = open(files);
            let fix = voiden_ls_ide::check(&snapshot).remove(0).fix.unwrap_or_else(|| panic!("no fix for {request}"));
            let text = snapshot.document.merged(fix.edits).unwrap().applied_to(snapshot.document.text());
            let (mended, _) = open(&[&files[..files.len() - 1], &[("a.void", &text)]].concat());
            assert_eq!(voiden_ls_ide::check(&mended), [], "{text}");
        });
    }
}

#[test]
fn completion_offers_what_the_description_has() {
    for (request, expected) in [
        ("GET {{BASE_URL}}/pe$0", &["/pets", "/pets/mine", "/pets/{id}"][..]),
        ("POST {{ROOT}}/t$0", &["/v1/pets", "/v1/toys"]),
        ("GET {{BASE_URL}}/repos/me/tea/c$0", &["/repos/me/tea/contents/{filepath}"]),
        ("GET {{BASE_URL}}/pets?limit=1&$0", &["limit", "kinds", "kind", "filter", "ids", "page"]),
        ("GET {{BASE_URL}}/pets?kind=$0", &["cat", "dog"]),
        ("DELETE {{BASE_URL}}/pets/7\nX$0: 1", &["X-Reason"]),
        ("POST {{BASE_URL}}/pets\n\n{\"age\": 1, \"parent\": {\"$0\"}}", &["name", "age", "kind"]),
        ("POST {{BASE_URL}}/pets\n\n{\n  \"name\": \"Rex\",\n  a$0\n}", &["age", "kind"]),
        ("POST {{BASE_URL}}/pets\n\n{\"kind\": $0}", &["cat", "dog"]),
        ("POST {{BASE_URL}}/pets\n?? $0 exists", &["status", "body", "header.content-type", "responseTime", "body.id"]),
        ("GET {{BASE_URL}}/pets\n?? body[*].$0 exists", &["id", "name"]),
    ] {
        let (snapshot, offset) = with_pets(request, open);
        let completions = voiden_ls_ide::completions(&snapshot, offset);
        assert_eq!(Vec::from_iter(completions.iter().take(expected.len()).map(|it| &it.label)), expected, "{request}");
    }
}

#[test]
fn a_half_typed_short_form_completes_too() {
    for (request, first) in [
        ("POST {{BASE_URL}}/pets\n\n{\n  \"name\": \"it's\",\n  $0\n}", "age"),
        ("POST {{BASE_URL}}/pets\n\n{\n  \"kind\": $0\n}", "cat"),
        ("POST {{BASE_URL}}/pets\n\n{\n  n$0\n}", "name"),
        ("POST {{BASE_URL}}/pets\n\n{\"name\": \"Rex\"}\n\n$0", "??"),
        ("GET {{BASE_URL}}/pe$0", "/pets"),
        ("GET {{BASE_URL}}/pets\n@query kind = $0", "cat"),
    ] {
        assert_eq!(
            with_pets("", |files| short_completions(files, request)).first().map(String::as_str),
            Some(first),
            "{request}"
        );
    }
}

#[test]
fn alternatives_in_alternatives_stay_quick() {
    let node = |op| format!("{{ properties: {{ left: {{ $ref: '#/Node' }}, op: {{ enum: [{op}] }} }} }}");
    let body = "{ content: { application/json: { schema: { $ref: '#/Node' } } } }";
    let nodes = ["x", "y", "z"].map(node).join(", ");
    let description =
        format!("openapi: 3.1.0\npaths: {{ /a: {{ post: {{ requestBody: {body} }} }} }}\nNode: {{ oneOf: [{nodes}] }}");
    for (innermost, count) in [("z", 0), ("q", 1)] {
        let value = format!("{}{{\"op\": \"{innermost}\"}}{}", "{\"left\": ".repeat(25), ", \"op\": \"z\"}".repeat(25));
        let text = from_short(&format!("@openapi api.yaml\nPOST http://h/a\n\n{value}"));
        assert_eq!(contract_marks(&[("api.yaml", &description), ("a.void", &text)]).len(), count);
    }
}

#[test]
fn each_operation_completes_to_a_section_that_fits_it() {
    with_pets("", |files| {
        let others = &files[..files.len() - 1];
        let (snapshot, offset) = open(&[others, &[("a.void", "$0")]].concat());
        let mut completions = voiden_ls_ide::completions(&snapshot, offset);
        completions.retain(|it| it.label.contains(" /") && it.label != "GET /pets/mine");
        assert_eq!(completions.len(), 8);
        for text in completions.iter().map(|it| it.insertion.text()) {
            assert!(text.contains("{{BASE_URL}}/"), "{text}");
            assert_eq!(voiden_ls_ide::check(&open(&[others, &[("a.void", &text)]].concat()).0), [], "{text}");
        }
    });
}

#[test]
fn a_hover_has_the_text_and_a_definition_the_line() {
    for (request, text, line) in [
        ("POST {{BASE_URL}}/pe$0ts", "Add a pet", "post:"),
        ("GET {{BASE_URL}}/pets?li$0mit=1", "At most so \\[many](http://x).", "- { name: limit"),
        ("POST {{BASE_URL}}/pets\n\n{\"parent\": {\"na$0me\": 1}}", "What it answers to.", "name: { type: string"),
        ("POST {{BASE_URL}}/toys\n\n{\"si$0ze\": 1}", "`body.size: number`", "Ball: "),
        ("GET {{BASE_URL}}/pets\n?? body[0].na$0me exists", "What it answers to.", "name: { type: string"),
    ] {
        let (snapshot, offset) = with_pets(request, open);
        let hover = voiden_ls_ide::hover(&snapshot, offset, &|_, _| Outcome::default()).unwrap();
        assert!(hover.markdown.contains(text), "{}", hover.markdown);
        let target = voiden_ls_ide::definitions(&snapshot, offset).remove(0);
        assert!(
            target.document.slice(target.document.line_at(target.span.start)).trim().starts_with(line),
            "{request}"
        );
    }
}

#[test]
fn a_faulty_part_is_reported_once_and_the_rest_works() {
    let description = "\u{feff}swagger: '2.0'\r\nbasePath: /api\r\npaths:\r\n  /a:\r\n    post:\r\n      parameters:\r\n        \
        - { in: body, name: b, schema: { properties: { x: { $ref: '#/definitions/Gone' }, y: { $ref: '#/definitions/Loop' }, z: { type: integer } } } }\r\n\
        definitions:\r\n  Loop: { $ref: '#/definitions/Loop' }\r\n";
    let section = "### A\n@openapi api.yaml\nPOST http://h/api/a\n\n{\"x\": 1, \"y\": 2, \"z\": true}\n\n";
    let (snapshot, _) = open(&[("api.yaml", description), ("a.void", &from_short(&section.repeat(2)))]);
    let mut messages: Vec<String> = voiden_ls_ide::check(&snapshot).into_iter().map(|it| it.message).collect();
    messages.sort();
    let expected = [
        "`api.yaml:7`: `#/definitions/Gone` leads nowhere",
        "`api.yaml:7`: `#/definitions/Loop` leads in a circle, or through more than the limit of 32 references",
        "`body.z`: expected an integer, got true",
        "`body.z`: expected an integer, got true",
    ];
    assert_eq!(messages, expected);
}

#[test]
fn a_link_that_can_have_no_effect_says_so() {
    let deep = format!("{{\"openapi\": \"3.1.0\", \"a\": {}", "[".repeat(100_000));
    for (description, short, said) in [
        (PETS, "@openapi gone.yaml\nGET http://h/pets", "does not exist"),
        ("a: 1", "@openapi api.yaml\nGET http://h/pets", "is neither OpenAPI 3 nor Swagger 2.0"),
        (&deep, "@openapi api.yaml\nGET http://h/pets", "limit of 128 levels"),
        (PETS, "@openapi https://h/api.yaml\nGET http://h/pets", "has not been fetched yet"),
        (PETS, "@openapi api.yaml\n\n### A\nGET http://h/pets", "holds for its own section"),
    ] {
        let problems = voiden_ls_ide::check(&open(&[("api.yaml", description), ("a.void", &from_short(short))]).0);
        assert!(problems.len() == 1 && problems[0].message.contains(said), "{problems:?}");
    }
}
