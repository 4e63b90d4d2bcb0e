//! Queries and their variables against a GraphQL schema.

use crate::fixture::*;
use voiden_ls_model::Outcome;

const SCHEMA: &str = r#"type Query { pet(id: ID!): Pet, pets(kind: Kind, where: Where): [Pet!]! @cost(weight: 1) }
type Mutation { add(pet: NewPet!): Pet }
type Pet { id: ID!, "What it answers to." name: String, nick: String @deprecated(reason: "Use `name`."), owner: Owner }
type Owner { mail: String }
enum Kind { CAT DOG }
input Where { kinds: [Kind!], older: Int }
input NewPet { name: String!, kind: Kind = CAT }
"#;

fn with_query<T>(query: &str, variables: &str, work: impl FnOnce(Fixture<'_>) -> T) -> T {
    let mut text = block(&format!(
        "type: gqlquery\nattrs: {{ uid: q }}\ncontent:\n  - type: gqlurl\n    content: http://h/graphql\n  \
        - type: gqlbody\n    attrs:\n      schemaFilePath: pets.graphql\n      body: |-\n        {query}"
    ));
    if !variables.is_empty() {
        text += &block(&format!("type: gqlvariables\nattrs:\n  body: |-\n    {variables}"));
    }
    work(&[("pets.graphql", SCHEMA), ("a.void", &text)])
}

#[test]
fn a_query_and_its_variables_are_checked() {
    let add = "mutation($pet: NewPet!) { add(pet: $pet) { id } }";
    for (query, variables, marks) in [
        ("{ pets(kind: CAT) { name owner { mail } } }", "", &[][..]),
        ("{ pet(id: {{process.id}}) { {{process.fields}} } }", "", &[]),
        (add, "{\"pet\": {\"name\": \"{{process.name}}\", \"kind\": null}}", &[]),
        ("query($where: Where) { pets(where: $where) { id } }", "{\"where\": {\"kinds\": \"CAT\"}}", &[]),
        ("{ pets { nmae } }", "", &["invalid-graphql nmae"]),
        ("{ pet(id: {{process.id}}) { id colour } }", "", &["invalid-graphql colour"]),
        ("{ pets(kind: COW) { id } }", "", &["invalid-graphql COW"]),
        ("{ pets { nick } }", "", &["deprecated nick"]),
        (add, "{\"pet\": {\"name\": \"Rex\", \"kind\": \"COW\"}}", &["invalid-body \"COW\""]),
        (add, "{\"pet\": {}}", &["invalid-body \"pet\""]),
        (add, "", &["invalid-body http://h/graphql"]),
    ] {
        assert_eq!(with_query(query, variables, contract_marks), marks, "{query} {variables}");
    }
}

#[test]
fn completion_follows_the_types() {
    for (query, variables, expected) in [
        ("{ $0 }", "", &["pet", "pets", "__typename"][..]),
        ("mutation { a$0", "", &["add", "__typename"]),
        ("{ first: pet(id: \"}\") { owner { mail } ... on Pet { owner { $0", "", &["mail", "__typename"]),
        ("{ pets(where: { older: 1 }, $0", "", &["kind", "where"]),
        ("{ pets(where: { kinds: [CAT, $0", "", &["CAT", "DOG"]),
        ("{ pets(where: { older: 1 }) { n$0", "", &["id", "name", "nick", "owner", "__typename"]),
        ("mutation($pet: NewPet!) { add(pet: $pet) { id } }", "{\"pet\": {$0}}", &["name", "kind"]),
    ] {
        let (snapshot, offset) = with_query(query, variables, open);
        assert_eq!(
            Vec::from_iter(voiden_ls_ide::completions(&snapshot, offset).iter().map(|it| &it.label)),
            expected,
            "{query}"
        );
    }
}

#[test]
fn a_field_completes_at_the_start_of_a_line_of_the_short_form() {
    for line in ["$0", "ow$0"] {
        let text = format!(
            "@option schema pets.graphql\nGRAPHQL http://h/graphql\n\n{{\n  pets {{\n    id\n    {line}\n  }}\n}}"
        );
        assert_eq!(
            short_completions(&[("pets.graphql", SCHEMA)], &text),
            ["id", "name", "nick", "owner", "__typename"]
        );
    }
}

#[test]
fn a_field_has_a_hover_and_a_definition() {
    let (snapshot, offset) = with_query("{ pets { na$0me } }", "", open);
    let hover = voiden_ls_ide::hover(&snapshot, offset, &|_, _| Outcome::default()).unwrap();
    assert_eq!(hover.markdown, "`name: String`\n\nWhat it answers to.");
    assert_eq!(voiden_ls_ide::definitions(&snapshot, offset)[0].span.start, SCHEMA.find("name: String").unwrap());
}
