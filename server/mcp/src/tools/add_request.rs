use super::check_file::standing;
use super::schema::Scalar;
use super::texts::Form;
use super::{Answer, Call, Effect, Tool, view, view_or_empty};
use indexmap::IndexMap;
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::Value;
use std::sync::Arc;
use voiden_ls_analysis::{Snapshot, Source, View};
use voiden_ls_convert::curl::{self, Variables};
use voiden_ls_format::{Code, Document, Problem};
use voiden_ls_model::plan::{Body, Pair, Plan};
use voiden_ls_model::write::{self, NewSection};
use voiden_ls_model::{assertions, json_text};
use voiden_ls_store::Session;

#[derive(Clone, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub(super) struct AddRequest {
    file_path: String,
    label: String,
    /// A whole command, instead of method, url and body.
    curl: Option<String>,
    /// Keeps what send_request has sent, instead.
    run_id: Option<String>,
    method: Option<String>,
    /// May hold {{VARIABLES}}, as may any value.
    url: Option<String>,
    headers: Option<IndexMap<String, Scalar>>,
    /// JSON or other text.
    #[schemars(extend("type" = "string"))]
    body: Option<Value>,
    assertions: Option<Vec<Assertion>>,
    /// Name to path, as in {"id": "body.id"}; used later as {{process.id}}.
    captures: Option<IndexMap<String, String>>,
}

#[derive(Clone, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct Assertion {
    /// status, body.items[0].id, header.etag, responseTime
    field: String,
    /// equals (default), contains, matches, exists, less-than, type-is...
    operator: Option<String>,
    expected: Option<Scalar>,
}

impl Tool for AddRequest {
    const NAME: &str = "add_request";
    const DESCRIPTION: &str = "Adds a section to a file, which is created if need be. Sends nothing.";
    const EFFECT: Effect = Effect::Adds;

    async fn call(self, call: Call<'_>) -> Answer {
        let session = call.session;
        let (file_path, before) = (self.file_path.clone(), view_or_empty(session, &self.file_path)?);
        let mut drafts = self.drafts(session, &before)?;
        if self.label.trim().is_empty() || before.labels().contains(&self.label) {
            return Err(
                "a section needs a label that no other in the file has; edit_document changes one that is there".into(),
            );
        }
        write::number_labels(&mut drafts, before.labels());
        let text = write::text_of(&drafts, &[]);
        if voiden_ls_ide::stand_ins_in(&text) > 0 {
            return Err(voiden_ls_ide::EditError::StandIn.into());
        }
        let alone = session.view_of(before.path(), &Arc::new(Document::parse(text)), Source::Disk);
        // What is wrong with the project is no fault of the arguments.
        let is_own =
            |it: &Problem| matches!(it.code, Code::InvalidAssertion | Code::InvalidRequest | Code::InvalidFaker);
        if let Some(problem) =
            voiden_ls_ide::diagnostics(&Snapshot::of(&alone)).into_iter().find(|it| it.is_error() && is_own(it))
        {
            return Err(format!("nothing was written: {problem}").into());
        }

        session.append(before.path(), &drafts).await?;
        let after = view(session, &file_path)?;
        let added = after.sections.iter().rfind(|section| section.label.as_ref() == Some(&self.label));
        let mut reply = standing(call, &after, Form::Source, None).await;
        reply["sectionLabel"] = self.label.into();
        if drafts.len() > 1 {
            reply["sectionLabels"] = drafts.into_iter().map(|draft| draft.label).collect();
        }
        reply["requestUid"] = added.and_then(|section| section.request_uid()).into();
        Ok(reply.into())
    }
}

impl AddRequest {
    fn drafts(&self, session: &Session, view: &View) -> Result<Vec<NewSection>, String> {
        let [curl, run_id, url] =
            [&self.curl, &self.run_id, &self.url].map(|it| it.as_deref().filter(|text| !text.trim().is_empty()));
        let is_whole = self.method.is_none() && self.body.is_none();
        let drafts = match (curl, run_id, url) {
            (Some(commands), None, None) if is_whole => from_curl(commands, &voiden_ls_ide::curl_variables(view))?,
            (None, Some(id), None) if is_whole => {
                let run =
                    session.run_by_id(id).ok_or("there is no such run; only recent ones are kept, so send it again")?;
                let text = run.unsaved_text.clone().ok_or("that run is of a section that is in a file already")?;
                let sent = session.view_of_unsaved(&view.project().folder, text);
                let draft = |(_, section)| NewSection { label: self.label.clone(), plan: Plan::read(section) };
                sent.runnable().map(draft).collect()
            }
            (None, None, Some(url)) => {
                let method = self.method.as_deref().unwrap_or(if self.body.is_some() { "POST" } else { "GET" });
                vec![NewSection { label: self.label.clone(), plan: Plan::new(method.to_uppercase(), url) }]
            }
            _ => return Err("pass either curl, a runId, or a url with its method and body".to_owned()),
        };
        drafts.into_iter().map(|draft| self.clone().completed(draft)).collect()
    }

    fn completed(self, mut draft: NewSection) -> Result<NewSection, String> {
        draft.label = self.label;
        let plan = &mut draft.plan;
        plan.headers.extend(self.headers.into_iter().flatten().map(|(name, value)| Pair::new(name, value.text())));
        let is_form = plan.header("content-type").is_some_and(|row| row.value.value.contains("x-www-form-urlencoded"));
        if let Some(Value::Object(fields)) = self.body.clone().filter(|_| is_form) {
            let rows = fields.into_iter().map(|(name, value)| Pair::new(name, Scalar(value).text()));
            plan.body = Body::Form(rows.collect());
        } else if let Some(body) = self.body {
            let mut text = body.as_str().map_or_else(|| format!("{body:#}"), str::to_owned);
            match plan.header("content-type") {
                Some(_) => {}
                // As in a `json_body`, comments are not sent.
                None if text.trim_start().starts_with(['{', '[']) => text = json_text::without_comments(&text),
                None => plan.headers.push(Pair::new("Content-Type", "text/plain")),
            }
            plan.body = Body::of_text(text);
        }
        for Assertion { field, operator, expected } in self.assertions.into_iter().flatten() {
            let expected = expected.map(Scalar::text).unwrap_or_default();
            if expected.trim() != expected {
                return Err(format!("a cell drops the blanks around its text, so test `{field}` with `matches`"));
            }
            let assertion = assertions::Assertion::new(&field, operator.as_deref().unwrap_or("equals"), &expected);
            plan.assertions.push(assertion.map_err(|problem| format!("nothing was written: {problem}"))?);
        }
        plan.captures
            .extend(self.captures.into_iter().flatten().map(|(name, path)| Pair::new(name, expression(&path))));
        Ok(draft)
    }
}

pub(super) fn from_curl(commands: &str, variables: &Variables) -> Result<Vec<NewSection>, String> {
    curl::parse_all(commands, variables).map_err(|reason| format!("that command cannot become a section: {reason}"))
}

/// Takes a path as an assertion or `read_result` spells it, too.
fn expression(path: &str) -> String {
    let reference = match path.split_once('.').unwrap_or((path, "")) {
        _ if path.contains("{{") => return path.to_owned(),
        ("$res" | "$req", _) => path.to_owned(),
        ("header" | "headers", name) => format!("$res.headers.{name}"),
        ("$", inner) => format!("$res.body.{inner}"),
        (root, _) if path == "status" || root == "body" || root.starts_with("body[") => format!("$res.{path}"),
        _ => format!("$res.body.{path}"),
    };
    format!("{{{{{reference}}}}}")
}
