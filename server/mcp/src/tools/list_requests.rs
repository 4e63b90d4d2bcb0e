use super::{Answer, Call, Effect, Reply, Tool, view, without_nulls};
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::{Value, json};
use voiden_ls_analysis::Snapshot;
use voiden_ls_ide as ide;
use voiden_ls_model::Plan;
use voiden_ls_model::plan::Body;

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub(super) struct ListRequests {
    file_path: String,
    offset: Option<usize>,
}

impl Tool for ListRequests {
    const NAME: &str = "list_requests";
    const TITLE: Option<&str> = Some("List requests in a .void file");
    const DESCRIPTION: &str =
        "Lists a file's requests as they are written, with variables not filled in. Sends nothing.";
    const EFFECT: Effect = Effect::Reads;

    async fn call(self, Call { session, .. }: Call<'_>) -> Answer {
        let view = view(session, &self.file_path)?;
        let secrets = ide::secrets_with_literals(&Snapshot::of(&view));
        let mask = secrets.mask();
        let entries = Vec::from_iter(view.runnable()).into_iter().enumerate().map(|(position, (_, section))| {
            let plan = Plan::read(section);
            // A template is no secret, and tells the agent which variable the header needs.
            let shown = |name: &str, value: &str| {
                if value.contains("{{") { mask.text(value) } else { mask.header(name, value) }
            };
            let headers =
                plan.headers.iter().map(|row| (row.key.value.clone(), shown(&row.key.value, &row.value.value)));
            let error = section.problems.iter().chain(&plan.problems).find(|problem| problem.is_error());
            without_nulls(json!({
                "sectionLabel": section.label,
                "requestUid": section.request_uid(),
                "url": mask.text(&plan.url.value),
                "method": plan.method.value,
                "headers": headers.collect::<Value>(),
                "body": if let Body::Text { text, .. } = &plan.body { Some(mask.text(&text.value)) } else { None },
                "sectionIndex": position,
                "source": view.source,
                "error": error.map(|problem| format!("{}: {problem}", view.sources.describe(problem.span))),
            }))
        });
        Ok(Reply::page(entries, self.offset))
    }
}
