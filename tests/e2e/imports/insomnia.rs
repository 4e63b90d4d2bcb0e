use super::*;

const AFTER: &str = "{{ _.api.host }}/after/{% response 'body', 'req_1', '$.method' %}";

#[track_caller]
fn assert_logs_in_first(api: &Api, name: &str, export: &str) {
    let sandbox = Sandbox::with(&[(name, export)]);
    import(&sandbox, &["insomnia", name]);
    assert_passes(&sandbox, &[]);
    assert_eq!(api.targets(), ["/login", "/after/POST"]);
    assert_eq!(api.received()[0].header("authorization"), Some("Bearer s3cret-t0ken"));
    assert_lacks(shared_text(&sandbox), "s3cret");
}

#[test]
fn format_4_runs_by_its_sort_keys_with_a_response_tag_as_a_capture() {
    let api = Api::echo();
    let resources = json!([
        { "_id": "req_2", "_type": "request", "parentId": "wrk", "metaSortKey": 2, "method": "GET", "url": AFTER },
        {
            "_id": "req_1", "_type": "request", "parentId": "wrk", "metaSortKey": 1, "name": "Log in", "method": "POST",
            "url": "{{ _.api.host }}/login", "authentication": { "type": "bearer", "token": "s3cret-t0ken" },
        },
        { "_id": "wrk", "_type": "workspace", "name": "Shop" },
        { "_id": "env", "_type": "environment", "parentId": "wrk", "data": { "api": { "host": api.url("") } } },
    ]);
    assert_logs_in_first(&api, "a.json", &json!({ "__export_format": 4, "resources": resources }).to_string());
}

#[test]
fn format_5_runs_with_its_folders_auth() {
    let api = Api::echo();
    let export = format!(
        r#"type: collection.insomnia.rest/5.0
name: Shop
collection:
  - name: Session
    authentication: {{ type: bearer, token: s3cret-t0ken }}
    children:
      - {{ name: Log in, meta: {{ id: req_1 }}, method: POST, url: "{{{{ _.api.host }}}}/login" }}
      - {{ name: After, meta: {{ id: req_2 }}, method: GET, url: "{AFTER}" }}
environments:
  data: {{ api: {{ host: "{}" }} }}
"#,
        api.url("")
    );
    assert_logs_in_first(&api, "a.yaml", &export);
}

#[test]
fn a_folders_variable_reaches_those_built_from_it_and_an_unknown_tag_stops_its_users() {
    let api = Api::echo();
    let get = |url: &str| json!({ "name": "Get", "method": "GET", "url": url });
    let folder =
        json!({ "name": "Old", "environment": { "version": "v1" }, "children": [get("{{ _.root }}/{# no #}in")] });
    let export = json!({
        "type": "collection.insomnia.rest/5.0",
        "collection": [folder, get("{{ _.root }}/out"), get("{{ _.root }}/{{ _.sum }}")],
        "environments": { "data": { "version": "v2", "root": api.url("/{{ _.version }}"), "sum": "{% hash 'md5' %}" } },
    });
    let sandbox = Sandbox::with(&[("a.json", &export.to_string())]);
    assert_has(import(&sandbox, &["insomnia", "a.json"]), "the tag `hash` in `sum`");
    assert_has(&run(&sandbox, &[])[2], "`NOT_IMPORTED_sum` has no value");
    assert_eq!(api.targets(), ["/v1/in", "/v2/out"]);
}
