//! The request and the response in the shapes that Voiden's hooks know.

use crate::plugin_host::{RequestState, Row};
use crate::run::SectionRun;
use crate::scripts::{Edits, request_for_script};
use base64::prelude::{BASE64_STANDARD, Engine as _};
use serde_json::{Value, json};
use voiden_ls_format::Text;
use voiden_ls_model::place::Place;
use voiden_ls_model::plan::{Body, Pair};
use voiden_ls_model::{Captured, Request, Response};
use voiden_ls_script as script;

impl RequestState {
    /// The run's request as plugins see it. As for a script, the environment is not filled in yet.
    pub(super) fn of(SectionRun { plan, interpolator, .. }: &mut SectionRun<'_>) -> Self {
        let script::Request { method, url, headers, query, path, body } = request_for_script(plan, interpolator);
        let [headers, query_params, path_params] = [headers, query, path].map(|pairs| {
            pairs
                .into_iter()
                .map(|script::Pair { key, value, enabled }| Row { key, value, enabled, kind: None })
                .collect()
        });
        let mut fill = |text| interpolator.fill_for_script(text, Place::Plain);
        let body_params = plan.body.rows().iter().map(|row| Row {
            key: fill(&row.key),
            value: fill(row.files.first().unwrap_or(&row.value)),
            enabled: true,
            kind: Some(if row.files.is_empty() { "text" } else { "file" }.to_owned()),
        });
        let body_params = body_params.collect();
        let (content_type, binary) = match &plan.body {
            Body::None => (None, None),
            Body::Text { content_type, .. } => (Some(content_type.clone()), None),
            Body::Form(_) => (Some("application/x-www-form-urlencoded".to_owned()), None),
            Body::Multipart(_) => (Some("multipart/form-data".to_owned()), None),
            Body::File(path) => (None, Some(fill(path))),
        };
        Self { method, url, headers, query_params, path_params, body_params, body, content_type, binary }
    }

    /// What is still as it was shown keeps its template.
    pub(super) fn apply(self, shown: &Self, shown_variables: &Captured, run: &mut SectionRun<'_>) {
        let SectionRun { plan, interpolator, outcome, .. } = run;
        let span = plan.url.span;
        let mut edits = Edits { interpolator, span, source: "", shown_variables, warnings: &mut outcome.problems };
        let planned = plan.body.rows().to_vec();
        edits.apply(plan, &shown.for_script(), self.for_script());

        let has_new_type = self.content_type != shown.content_type;
        if self.binary != shown.binary && (self.binary.is_some() || self.body.is_none()) {
            plan.body = self.binary.map_or(Body::None, |path| Body::File(edits.rewritten(None, path)));
        } else if self.body_params != shown.body_params || (has_new_type && self.body.is_none() && !planned.is_empty())
        {
            let pair = |row: Row| match shown.body_params.iter().position(|it| *it == row) {
                Some(index) => planned[index].clone(),
                None => {
                    let (key, value) = (edits.rewritten(None, row.key), edits.rewritten(None, row.value));
                    match row.kind.as_deref() {
                        Some("file") => Pair { key, value: Text::new("", span), files: vec![value], ..Pair::default() },
                        _ => Pair { key, value, ..Pair::default() },
                    }
                }
            };
            let rows: Vec<Pair> = self.body_params.into_iter().map(pair).collect();
            let says_multipart = self.content_type.as_ref().is_some_and(|it| it.starts_with("multipart/"));
            if says_multipart || rows.iter().any(|row| !row.files.is_empty()) {
                plan.body = Body::Multipart(rows);
            } else if !rows.is_empty() || self.body.is_none() {
                plan.body = Body::Form(rows);
            }
        }
        match (&mut plan.body, self.content_type.filter(|_| has_new_type)) {
            (Body::Text { content_type, .. }, Some(new)) => *content_type = new,
            (Body::File(_), Some(new))
                if !plan.headers.iter().any(|it| it.key.value.eq_ignore_ascii_case("content-type")) =>
            {
                let (key, value) = (Text::new("Content-Type", span), Text::new(new, span));
                plan.headers.push(Pair { key, value, ..Pair::default() });
            }
            _ => {}
        }
    }

    fn for_script(&self) -> script::Request {
        let [headers, query, path] = [&self.headers, &self.query_params, &self.path_params].map(|rows| {
            rows.iter()
                .map(|row| script::Pair { key: row.key.clone(), value: row.value.clone(), enabled: true })
                .collect()
        });
        script::Request {
            method: self.method.clone(),
            url: self.url.clone(),
            headers,
            query,
            path,
            body: self.body.clone(),
        }
    }
}

pub(super) fn response(request: Option<&Request>, response: &Response) -> Value {
    let rows = |pairs: &[(String, String)]| -> Value {
        pairs.iter().map(|(key, value)| json!({ "key": key, "value": value })).collect()
    };
    let (end, duration) = (jiff::Timestamp::now().as_millisecond(), response.milliseconds());
    json!({
        "status": response.status,
        "statusText": response.status_text,
        "headers": rows(&response.headers),
        "contentType": response.header("content-type"),
        "text": response.text(),
        "base64": response.is_binary().then(|| BASE64_STANDARD.encode(response.body.whole())),
        "bytesContent": response.body.size(),
        "url": response.url,
        "timing": { "start": end - duration as i64, "end": end, "duration": duration },
        "requestMeta": request.map(|request| json!({
            "method": request.method.as_str(),
            "url": request.url.as_str(),
            "headers": rows(&request.headers),
            "httpVersion": response.version,
        })),
        "requestHeaders": request.map(|request| rows(&request.headers)),
        "requestBody": request.and_then(|request| request.payload.summary.as_ref()),
    })
}
