use super::*;

fn description(api: &Api, more_paths: &str) -> String {
    format!(
        r"openapi: 3.0.3
info: {{ title: Shop, version: '1' }}
servers: [{{ url: '{}' }}]
security: [{{ key: [] }}]
components:
  securitySchemes:
    key: {{ type: apiKey, in: header, name: X-Api-Key }}
paths:
  /orders:
    post:
      summary: Place an order
      requestBody:
        content:
          application/json: {{ example: {{ item: tea }} }}
      responses: {{ '200': {{ description: Placed }} }}
  /users/{{id}}:
    get:
      summary: Read a user
      security: []
      parameters:
        - {{ name: id, in: path, required: true, example: 7, schema: {{ type: integer }} }}
        - {{ name: expand, in: query, schema: {{ type: string }} }}
      responses: {{ '200': {{ description: Found }} }}
{more_paths}",
        api.url("/v1")
    )
}

#[test]
fn each_operation_is_a_linked_section_with_its_auth_and_example() {
    let api = Api::start(|_| Reply::status(200));
    let sandbox = Sandbox::with(&[("shop.yaml", &description(&api, ""))]);
    assert_has(import(&sandbox, &["openapi", "shop.yaml"]), "Give these a value");
    assert_has(sandbox.cli(&["run", "api/01-orders.void"]).stdout, "- row: [value, \"{{API_KEY}}\"]");
    assert_passes(&sandbox, &["--env-var", "API_KEY=k3y"]);
    assert_eq!(api.targets(), ["/v1/orders", "/v1/users/7"]);
    let [order, user] = api.received().try_into().unwrap();
    assert_eq!(serde_json::from_slice::<Value>(&order.body).unwrap(), json!({ "item": "tea" }));
    assert_eq!([order.header("x-api-key"), user.header("x-api-key")], [Some("k3y"), None]);
    let users = sandbox.read("api/02-users.void");
    for part in ["{{BASE_URL}}", "openapispecLink", "expand"] {
        assert_has(&users, part);
    }
}

#[test]
fn importing_again_adds_new_operations_and_keeps_every_edit() {
    let api = Api::start(|_| Reply::status(200));
    let sandbox = Sandbox::with(&[("shop.yaml", &description(&api, ""))]);
    import(&sandbox, &["openapi", "shop.yaml"]);
    let edited = sandbox.read("api/01-orders.void").replace("tea", "coffee") + "\nMy note.\n";
    sandbox.write("api/01-orders.void", &edited);
    std::fs::remove_file(sandbox.root.join("api/02-users.void")).unwrap();

    let operation = "get: { responses: { '200': { description: Found } } }";
    sandbox.write(
        "shop.yaml",
        description(&api, &format!("  /orders/open:\n    {operation}\n  /stock:\n    {operation}")),
    );
    assert_has(import(&sandbox, &["openapi", "shop.yaml"]), "Imported 2 requests");
    assert!(sandbox.read("api/01-orders.void").starts_with(&edited));
    assert_has(import(&sandbox, &["openapi", "shop.yaml"]), "no new request");
    assert_passes(&sandbox, &["--env-var", "API_KEY=k3y"]);
    assert_eq!(api.targets(), ["/v1/orders", "/v1/orders/open", "/v1/stock"]);
}

/// An operation at `path`, whose example has this password.
fn login(path: &str, password: &str) -> String {
    let body = format!("{{ content: {{ application/json: {{ example: {{ password: {password} }} }} }} }}");
    format!("  {path}: {{ post: {{ requestBody: {body}, responses: {{ '200': {{ description: In }} }} }} }}\n")
}

#[test]
fn a_new_operation_gets_its_own_secret_and_another_api_of_the_same_title_its_own_folder() {
    let api = Api::start(|_| Reply::status(200));
    let head =
        |name| format!("openapi: 3.0.3\ninfo: {{ title: API }}\nservers: [{{ url: '{}' }}]\npaths:\n", api.url(name));
    let sandbox = Sandbox::with(&[("users.yaml", &(head("/users") + &login("/in", "first-pw1")))]);
    import(&sandbox, &["openapi", "users.yaml"]);
    sandbox.write("users.yaml", sandbox.read("users.yaml") + &login("/up", "second-pw2"));
    sandbox.write("bills.yaml", head("/bills") + &login("/in", "third-pw3"));
    for name in ["users.yaml", "bills.yaml"] {
        assert_has(import(&sandbox, &["openapi", name]), "Imported 1 request");
    }
    assert_passes(&sandbox, &[]);
    assert_eq!(api.targets(), ["/users/in", "/users/up", "/bills/in"]);
    for (request, password) in api.received().iter().zip(["first-pw1", "second-pw2", "third-pw3"]) {
        assert_has(request.text(), password);
    }
}

#[test]
fn a_list_is_sent_in_its_style_to_the_operations_own_server() {
    let api = Api::start(|_| Reply::status(200));
    let list = |name, more| format!("{{ name: {name}, in: query, required: true, example: [3, 4], {more} }}");
    let operation = format!(
        "  /files: {{ get: {{ servers: [{{ url: 'http://files.test' }}], parameters: [{}, {}], responses: {{ '200': {{}} }} }} }}",
        list("a", "explode: true"),
        list("b", "style: pipeDelimited")
    );
    let sandbox = Sandbox::with(&[("shop.yaml", &description(&api, &operation))]);
    import(&sandbox, &["openapi", "shop.yaml"]);
    assert_passes(
        &sandbox,
        &["--env-var", "API_KEY=k3y", "--env-var", &format!("BASE_URL_FILES_TEST={}", api.url(""))],
    );
    assert_eq!(api.last().target, "/files?a=3&a=4&b=3%7C4");
}

#[test]
fn more_new_operations_than_a_file_takes_are_all_added() {
    let api = Api::start(|_| Reply::status(200));
    let sandbox = Sandbox::with(&[("shop.yaml", &description(&api, ""))]);
    import(&sandbox, &["openapi", "shop.yaml"]);
    let more: String =
        (0..250).map(|number| format!("  /orders/{number}: {{ get: {{ responses: {{}} }} }}\n")).collect();
    sandbox.write("shop.yaml", description(&api, &more));
    import(&sandbox, &["openapi", "shop.yaml"]);
    assert_eq!(sandbox.read("api/01-orders.void").matches("type: request\n").count(), 251);
}
