use super::*;

#[test]
fn requests_run_in_the_order_of_the_source_with_what_their_folders_hand_down() {
    let api = Api::echo();
    let note = |word: &str| events(&format!("pm.variables.set('via', (pm.variables.get('via') ?? '') + '{word}')"), "");
    let basic = json!({ "type": "basic", "basic": { "username": "ann", "password": "pw" } });
    let open = json!({ "name": "open", "request": { "url": "{{base}}/open", "auth": { "type": "noauth" } } });
    let sandbox = collection(
        &api,
        json!({
            "auth": { "type": "bearer", "bearer": [{ "key": "token", "value": "t0ken-of-all" }] },
            "event": events("pm.variables.set('via', 'root')", ""),
            "item": [
                item("z?via={{via}}", "", ""),
                { "name": "Outer", "auth": basic, "event": note("-outer"), "item": [
                    { "name": "Inner", "event": note("-inner"), "item": [item("y?via={{via}}", "", "")] },
                    open,
                ] },
                item("a?via={{via}}", "", ""),
            ],
        }),
    );
    assert_has(import(&sandbox, &["postman", "c.json"]), "The Voiden app will not run the scripts");
    assert_passes(&sandbox, &[]);
    assert_eq!(api.targets(), ["/z?via=root", "/y?via=root-outer-inner", "/open", "/a?via=root"]);
    let sent = api.received();
    let bearer = Some("Bearer t0ken-of-all");
    assert_eq!(
        sent.iter().map(|it| it.header("authorization")).collect::<Vec<_>>(),
        [bearer, Some("Basic YW5uOnB3"), None, bearer]
    );
}

#[test]
fn each_kind_of_body_is_sent_and_a_disabled_row_is_not() {
    let api = Api::echo();
    let post =
        |body: Value| json!({ "name": "post", "request": { "method": "POST", "url": "{{base}}", "body": body } });
    let off = json!({ "key": "off", "value": "1", "disabled": true });
    let items = json!([
        post(json!({ "mode": "raw", "raw": " a\r\n```\r\n" })),
        post(json!({ "mode": "raw", "raw": "{\"n\": {{n}} // note\n}", "options": { "raw": { "language": "json" } } })),
        post(json!({ "mode": "urlencoded", "urlencoded": [{ "key": "a", "value": "b&c" }, { "key": "e", "value": "" }, off] })),
        post(json!({ "mode": "file", "file": { "src": "note.txt" } })),
        post(json!({ "mode": "graphql", "graphql": { "query": "{ a }", "variables": "{\"n\": {{n}}}" } })),
        post(json!({ "mode": "formdata", "formdata": [{ "key": "f", "type": "file", "src": "note.txt" }, off] })),
        { "name": "get", "request": { "url": "{{base}}", "header": [off], "body": { "mode": "raw", "raw": "pruned" } } },
    ]);
    let sandbox = collection(&api, json!({ "item": items, "variable": [{ "key": "n", "value": "7" }] }));
    sandbox.write("note.txt", "a note");
    import(&sandbox, &["postman", "c.json"]);
    std::fs::remove_file(sandbox.root.join("note.txt")).unwrap();
    assert_passes(&sandbox, &[]);
    let sent = api.received();
    let json_of = |index: usize| serde_json::from_slice::<Value>(&sent[index].body).unwrap();
    assert_eq!([0, 2, 3, 6].map(|index| sent[index].text()), [" a\r\n```\r\n", "a=b%26c&e=", "a note", ""]);
    assert_eq!([json_of(1), json_of(4)], [json!({ "n": 7 }), json!({ "query": "{ a }", "variables": { "n": 7 } })]);
    assert_has(sent[5].text(), "filename=\"note.txt\"\r\nContent-Type: text/plain\r\n\r\na note");
    assert_lacks(sent[5].text(), "\"off\"");
    assert_eq!(sent[6].header("off"), None);
}

#[test]
fn a_row_of_data_beats_the_environment_which_beats_the_collection_and_the_globals() {
    let api = Api::echo();
    let values =
        |names: &str, value: &str| -> Value { names.chars().map(|it| json!({ "key": it, "value": value })).collect() };
    let items = [item("v?{{a}},{{b}},{{c}},{{d}}", "", "")];
    let sandbox = collection(&api, json!({ "item": items, "variable": values("abc", "collection") }));
    sandbox.write(
        "g.json",
        json!({ "values": values("abcd", "global"), "_postman_variable_scope": "globals" }).to_string(),
    );
    sandbox.write("e.json", json!({ "name": "staging", "values": values("ab", "staging") }).to_string());
    sandbox.write("rows.csv", "a\none\ntwo\n");
    import(&sandbox, &["postman", "c.json", "g.json", "e.json", "--data", "rows.csv"]);
    assert_passes(&sandbox, &[]);
    assert_eq!(api.targets(), ["/v?one,staging,collection,global", "/v?two,staging,collection,global"]);
}

#[test]
fn one_of_several_environments_is_selected_by_its_own_name() {
    let api = Api::echo();
    let sandbox = collection(&api, json!({ "item": [item("in?{{place}}", "", "")] }));
    for name in ["test", "live"] {
        sandbox.write(
            &format!("{name}.json"),
            json!({ "name": name, "values": [{ "key": "place", "value": name }] }).to_string(),
        );
    }
    assert_has(import(&sandbox, &["postman", "."]), "--environment NAME");
    assert_passes(&sandbox, &["--environment", "live"]);
    assert_eq!(api.targets(), ["/in?live"]);
}

#[test]
fn cookies_redirects_and_dynamic_variables_are_as_in_postman() {
    let api = Api::start(|request| match request.target.as_str() {
        "/login" => Reply::status(302).header("Location", "/home").header("Set-Cookie", "visit=1"),
        _ => Reply::echo(request),
    });
    let login = json!({ "name": "login", "request": { "method": "PUT", "url": "{{base}}/login" } });
    let sandbox = imported(&api, &[login, item("next?{{$guid}}&{{$timestamp}}", "", "")]);
    assert_passes(&sandbox, &[]);
    let [_, home, next] = api.received().try_into().unwrap();
    assert_eq!((home.method.as_str(), home.header("referer")), ("GET", Some(api.url("/login").as_str())));
    assert_eq!(next.header("cookie"), Some("visit=1"));
    let (guid, time) = next.target["/next?".len()..].split_once('&').unwrap();
    assert_eq!((guid.len(), time.len()), (36, 10));
}

#[test]
fn what_is_not_carried_over_is_listed_and_fails_its_section_unsent() {
    let api = Api::echo();
    let signed = json!({ "name": "signed", "request": { "url": "{{base}}/signed", "auth": { "type": "edgegrid" } } });
    let sandbox = collection(&api, json!({ "item": [signed, item("plain", "", "")] }));
    assert_has(import(&sandbox, &["postman", "c.json"]), "c.json › signed: `edgegrid` auth");
    let results = run(&sandbox, &[]);
    assert_has(&results[0], "this was not imported: `edgegrid` auth");
    assert_eq!([&results[0]["success"], &results[1]["success"]], [false, true]);
    assert_eq!(api.targets(), ["/plain"]);
}

#[test]
fn an_editor_has_it_as_a_command() {
    let api = Api::echo();
    let sandbox = collection(
        &api,
        json!({ "item": [item("one", "", "pm.environment.set('id', 41)"), item("two?{{id}}", "", "")] }),
    );
    let mut editor = sandbox.editor();
    let answer =
        editor.execute("voiden.import", "", &json!({ "format": "postman", "paths": ["c.json"], "into": "api" }));
    assert_eq!(answer["requests"], 2, "{answer}");
    let file = "api/01-shop.void";
    assert_eq!(answer["files"], json!([sandbox.root.join(file)]));
    assert_eq!(editor.open(file), Vec::<Value>::new());
    for label in ["one", "two"] {
        let run = editor.run(file, label);
        assert_eq!(run["success"], true, "{run}");
    }
    assert_eq!(api.targets(), ["/one", "/two?41"]);
}
