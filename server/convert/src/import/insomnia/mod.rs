//! Insomnia's exports. Format 4 is a flat list of resources, and format 5 a tree with other names for some members.

mod environments;
mod tags;

use super::collection::{Collection, Folder, Note, Part, Request, row_of};
use super::source::{Loose, ReadError, SourceFile};
use super::{auth, templates};
use serde_json::Value;
use std::collections::HashMap;
use tags::Translator;
use voiden_ls_model::dialect::Dialect;
use voiden_ls_model::plan::protocol::WebSocket;
use voiden_ls_model::plan::{Body, Pair, Plan, Protocol};

const ID: &[&str] = &["/meta/id", "/_id"];
/// Resources name their parents by id, and so could do so in a circle.
const MAX_DEPTH: usize = 50;

pub(super) fn read(files: &[SourceFile]) -> Result<Vec<Collection>, ReadError> {
    let (mut collections, mut globals) = (Vec::new(), Collection::default());
    for file in files
        .iter()
        .filter(|file| file.is_named || file.text.contains("insomnia") || file.text.contains("__export_format"))
    {
        let export = file.json_or_yaml()?;
        let kind = export["type"].text();
        if let Some(resources) = export["resources"].as_array() {
            collections.extend(workspaces(resources).iter().map(|workspace| collection(workspace, file)));
        } else if kind.starts_with("environment.insomnia.rest/5") {
            environments::add(&export["environments"], file, &mut Translator::default(), &mut globals);
        } else if kind.contains(".insomnia.rest/5") {
            collections.push(collection(&export, file));
        } else {
            file.pass_over("is no export of Insomnia in format 4 or 5")?;
        }
    }
    collections.retain(|collection| !collection.has_no_request());
    if let Some(first) = collections.first_mut() {
        first.notes.append(&mut globals.notes);
    }
    for collection in &mut collections {
        collection.globals.splice(0..0, globals.variables.clone());
        if collection.environments.is_empty() {
            collection.environments.clone_from(&globals.environments);
        } else if !globals.environments.is_empty() {
            collection.notes.push(Note::remark(
                collection.name(),
                "the global sub-environments are left out, since it has its own",
            ));
        }
    }
    Ok(collections)
}

/// The workspaces of format 4, as format 5 has them.
fn workspaces(resources: &[Value]) -> Vec<Value> {
    fn children(
        id: &str,
        by_parent: &HashMap<String, Vec<&Value>>,
        depth: usize,
        is_wanted: fn(&str) -> bool,
    ) -> Vec<Value> {
        let own = by_parent.get(id).filter(|_| depth < MAX_DEPTH).into_iter().flatten();
        let with_children = |resource: &&Value| {
            let mut resource = (*resource).clone();
            let member = if resource["_type"] == "environment" { "subEnvironments" } else { "children" };
            resource[member] = children(&resource["_id"].text(), by_parent, depth + 1, is_wanted).into();
            resource
        };
        own.filter(|resource| is_wanted(&resource["_type"].text())).map(with_children).collect()
    }
    let mut by_parent: HashMap<String, Vec<&Value>> = HashMap::new();
    for resource in resources.iter().filter(|it| it.is_object() && it["_type"] != "workspace") {
        by_parent.entry(resource["parentId"].text()).or_default().push(resource);
    }
    // A part of a collection may be exported without its workspace.
    let is_inner = |id: &str| resources.iter().any(|it| it["_id"] == id && it["_type"] != "workspace");
    let mut ids: Vec<String> =
        resources.iter().filter(|it| it["_type"] != "workspace").map(|it| it["parentId"].text()).collect();
    let mut seen = std::collections::HashSet::new();
    ids.retain(|id| seen.insert(id.clone()) && !is_inner(id));
    let workspace = |id: &String| {
        let own = resources.iter().find(|it| it["_id"] == id.as_str()).unwrap_or(&Value::Null);
        serde_json::json!({
            "name": own["name"],
            "description": own["description"],
            "collection": children(id, &by_parent, 0, |kind| kind.contains("request") || kind == "websocket_payload"),
            "environments": children(id, &by_parent, 0, |kind| kind == "environment").first(),
            "cookieJar": children(id, &by_parent, 0, |kind| kind == "cookie_jar").first(),
            "testSuites": children(id, &by_parent, 0, |kind| kind == "unit_test_suite"),
        })
    };
    ids.iter().map(workspace).collect()
}

fn collection(export: &Value, file: &SourceFile) -> Collection {
    let (mut collection, mut translator) = (Collection::default(), Translator::default());
    add_titles(&export["collection"], &mut translator.titles);
    environments::add(&export["environments"], file, &mut translator, &mut collection);
    for (member, what) in
        [(&export["testSuites"], "its test suites are"), (&export["cookieJar"]["cookies"], "its stored cookies are")]
    {
        if !member.items().is_empty() {
            collection.notes.push(Note::remark(file.place(), format!("{what} left out")));
        }
    }
    let name = export["name"].as_str().map_or_else(|| file.stem(), str::to_owned);
    let mut part = Part { place: file.place(), description: description(export), ..Part::new(&name, "") };
    part.add_option("cookie_jar", "true");
    let mut reader = WorkspaceReader { file, translator, collection: &mut collection };
    let root = reader.folder(part, &export["collection"], &[]);
    let wanted = reader.translator.wanted;
    collection.root = root;
    wanted.add_captures(&mut collection.root);
    collection.dialect = collection.root.has_scripts().then_some(Dialect::Insomnia);
    collection
}

fn add_titles(entries: &Value, titles: &mut HashMap<String, String>) {
    for entry in entries.items() {
        titles.insert(entry.first_of(ID).text(), entry["name"].text());
        add_titles(&entry["children"], titles);
    }
}

fn description(entry: &Value) -> String {
    entry.first_of(&["/meta/description", "/description"]).text()
}

struct WorkspaceReader<'a> {
    file: &'a SourceFile,
    translator: Translator,
    collection: &'a mut Collection,
}

impl WorkspaceReader<'_> {
    /// `headers` are those of the folders above.
    fn folder(&mut self, part: Part, entries: &Value, headers: &[Pair]) -> Folder {
        let mut folder = Folder { part, items: Vec::new() };
        let mut entries: Vec<&Value> = entries.items().iter().collect();
        let position = |entry: &Value| entry.first_of(&["/meta/sortKey", "/metaSortKey"]).as_f64().unwrap_or(0.0);
        entries.sort_by(|one, other| position(one).total_cmp(&position(other)));
        for entry in entries {
            let mut part =
                Part { description: description(entry), ..Part::new(&entry["name"].text(), &folder.part.place) };
            let outer_names = self.translator.names.clone();
            environments::enter(&entry["environment"], &part.place, &mut self.translator, self.collection);
            let mut own_headers = self.rows(&entry["headers"]);
            let kept = headers.iter().filter(|outer| !own_headers.iter().any(|own| own.is_named(&outer.key.value)));
            own_headers.splice(0..0, kept.cloned().collect::<Vec<_>>());
            if entry.get("url").is_some() {
                self.read_request(entry, own_headers, &mut part);
                self.read_shared(entry, &mut part);
                let id = Some(entry.first_of(ID).text());
                folder.add_request(Request { part, id, source: self.file.path.clone(), description_file: None });
            } else {
                self.read_shared(entry, &mut part);
                folder.add_folder(self.folder(part, &entry["children"], &own_headers));
            }
            self.translator.names = outer_names;
        }
        folder
    }

    /// Reads what both a folder and a request may have.
    fn read_shared(&mut self, entry: &Value, part: &mut Part) {
        let values = &entry["authentication"];
        let kind = if values.is_off() { "none".to_owned() } else { values["type"].text() };
        auth::set(part, &kind, values, &mut |text| self.translator.text(text));
        part.add_script(true, &entry.first_of(&["/scripts/preRequest", "/preRequestScript"]).text());
        part.add_script(false, &entry.first_of(&["/scripts/afterResponse", "/afterResponseScript"]).text());
        if entry["settingTestScript"].is_string() {
            part.remarks.push("`settingTestScript` is left out, as Insomnia never runs it".to_owned());
        }
        part.gaps.append(&mut self.translator.gaps);
    }

    fn rows(&mut self, entries: &Value) -> Vec<Pair> {
        entries.items().iter().map(|entry| self.row(entry)).collect()
    }

    /// A disabled row is not sent, so what it holds fails nothing.
    fn row(&mut self, entry: &Value) -> Pair {
        let known = self.translator.gaps.len();
        let row = row_of(entry, &mut |text| self.translator.text(text));
        if row.is_disabled {
            self.translator.gaps.truncate(known);
        }
        row
    }

    fn read_request(&mut self, entry: &Value, headers: Vec<Pair>, part: &mut Part) {
        let (id, url) = (entry.first_of(ID).text(), self.translator.text(entry["url"].text().trim()));
        part.plan = Plan {
            headers,
            query: self.rows(&entry["parameters"]),
            ..Plan::new(entry["method"].as_str().unwrap_or("GET").to_uppercase(), url)
        };
        for mut row in self.rows(&entry["pathParameters"]) {
            row.value.value = templates::encoded(&row.value.value, |c| "/?#%".contains(c));
            part.set_path_parameter(row);
        }
        if id.starts_with("greq_") {
            part.gaps.push("a gRPC call; write it as a gRPC section".to_owned());
        } else if id.starts_with("ws-req_") {
            let is_secure = part.plan.url.value.starts_with("wss:");
            part.plan.protocol = Protocol::WebSocket(WebSocket { is_secure, later_frames: Vec::new() });
            part.set_text_body(&self.translator.text(&entry["children"][0]["value"].text()), "application/json");
        } else {
            self.read_body(entry, part);
        }
        if *entry.first_of(&["/settings/followRedirects", "/settingFollowRedirects"]) == "off" {
            part.add_option("follow_redirects", "false");
        }
        let is_off = |pointers| *entry.first_of(pointers) == false;
        match (
            is_off(&["/settings/cookies/send", "/settingSendCookies"]),
            is_off(&["/settings/cookies/store", "/settingStoreCookies"]),
        ) {
            (false, false) => {}
            (true, true) => part.add_option("cookie_jar", "false"),
            _ => part.gaps.push("only sending or only storing cookies; `cookie_jar` does both or neither".to_owned()),
        }
    }

    fn read_body(&mut self, entry: &Value, part: &mut Part) {
        let (body, media_type) = (&entry["body"], entry["body"]["mimeType"].text());
        let is_raw =
            entry["settings"]["renderRequestBody"] == false || entry["settingDisableRenderRequestBody"] == true;
        let written = body["text"].text();
        let call = serde_json::from_str::<Value>(&written)
            .ok()
            .filter(|it| media_type == "application/graphql" && it["operationName"].is_null());
        match (media_type.as_str(), call) {
            ("application/x-www-form-urlencoded", _) if written.is_empty() => {
                part.plan.body = Body::Form(self.rows(&body["params"]));
            }
            ("multipart/form-data", _) if written.is_empty() => {
                let mut rows = self.rows(&body["params"]);
                for (row, field) in
                    rows.iter_mut().zip(body["params"].items()).filter(|(_, field)| field["type"] == "file")
                {
                    (row.files, row.value) = (Pair::of_file("", field["fileName"].text()).files, Default::default());
                }
                part.plan.body = Body::Multipart(rows);
            }
            (_, Some(call)) => part.set_graphql(
                &self.translator.text(&call["query"].text()),
                &self.translator.text(&call["variables"].text()),
            ),
            _ if !body["fileName"].text().is_empty() => part.plan.body = Body::of_file(body["fileName"].text()),
            (media_type, None) => {
                let text =
                    if is_raw { voiden_ls_format::template::escaped(&written) } else { self.translator.text(&written) };
                let content_type = match media_type {
                    "" => "text/plain",
                    "application/graphql" => "application/json",
                    other => other,
                };
                part.set_text_body(&text, content_type);
            }
        }
    }
}
