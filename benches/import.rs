//! Importing a large Postman collection, and running a small one beside newman, which has to be on PATH.

#![expect(clippy::print_stdout, reason = "the figures are the output")]

mod support;

use serde_json::{Value, json};
use std::process::Command;
use support::*;

const REQUESTS_IN_A_FOLDER: usize = 20;
const ROUNDS: usize = 5;

const BEFORE: &str = "pm.variables.set('sent_at', new Date().toISOString());";
const AFTER: &str = r#"const order = pm.response.json();
pm.test("it is accepted", () => pm.response.to.have.status(200));
pm.test("it has an id", () => pm.expect(order).to.have.property("id").that.is.a("number"));
pm.collectionVariables.set("id", order.id);"#;

fn script(event: &str, source: &str) -> Value {
    json!([{ "listen": event, "script": { "exec": Vec::from_iter(source.lines()) } }])
}

fn request(number: usize) -> Value {
    let body = format!("{{\n  \"item\": \"tea {number}\",\n  \"at\": \"{{{{sent_at}}}}\"\n}}");
    json!({
        "name": format!("Order {number}"),
        "event": script("test", AFTER),
        "request": {
            "method": "POST",
            "description": "Places an order after the one before it.",
            "url": "{{base}}/orders?after={{id}}",
            "header": [{ "key": "Accept", "value": "application/json" }],
            "body": { "mode": "raw", "raw": body, "options": { "raw": { "language": "json" } } },
        },
    })
}

/// A folder with the collection `shop.json`.
fn source(api: &Api, requests: usize) -> Sandbox {
    let requests = Vec::from_iter((0..requests).map(request));
    let folders = requests.chunks(REQUESTS_IN_A_FOLDER).map(|items| json!({ "name": items[0]["name"], "item": items }));
    let collection = json!({
        "info": { "name": "Shop" },
        "auth": { "type": "bearer", "bearer": [{ "key": "token", "value": "0f3a9c1d7e5b42a8" }] },
        "event": script("prerequest", BEFORE),
        "variable": [{ "key": "base", "value": api.url("") }, { "key": "id", "value": "0" }],
        "item": Vec::from_iter(folders),
    });
    Sandbox::with(&[("shop.json", &format!("{collection:#}"))])
}

fn import(sandbox: &Sandbox, into: &str) -> Command {
    sandbox.command(&["import", "postman", "shop.json", "--into", into])
}

fn main() {
    let api = Api::start(|_| Reply::json(r#"{"id": 41, "item": "tea"}"#));
    for requests in [5000, 50_000] {
        let sandbox = source(&api, requests);
        let time = median((0..ROUNDS).map(|round| time_of(&mut import(&sandbox, &round.to_string()))));
        println!("importing {requests:>6} requests: {time:>8.2?}, {:.0} MiB", peak_of(&import(&sandbox, "last")));
    }
    for requests in [100, 1000] {
        let sandbox = source(&api, requests);
        time_of(&mut import(&sandbox, "api"));
        let mut commands = [sandbox.command(&["run", "api"]), Command::new("newman")];
        commands[1].args(["run", "shop.json"]).current_dir(&sandbox.root).env("HOME", &sandbox.home);
        // In turns, so that a busy machine weighs on both alike.
        let rounds = [(); ROUNDS].map(|()| commands.each_mut().map(time_of));
        let [ours, newman] = [0, 1].map(|program| median(rounds.map(|round| round[program])));
        println!(
            "running {requests:>5} requests: {ours:>8.2?}, newman {newman:>8.2?}: {:.3}",
            ours.div_duration_f64(newman)
        );
    }
}
