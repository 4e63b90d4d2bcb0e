use super::add_request::from_curl;
use super::results::Detail;
use super::running::{self, Job};
use super::schema::Scalar;
use super::texts::Form;
use super::{Answer, Call, Effect, Tool, project};
use schemars::JsonSchema;
use serde::Deserialize;
use std::collections::BTreeMap;
use std::sync::Arc;
use voiden_ls_analysis::Snapshot;
use voiden_ls_format::template;
use voiden_ls_ide::{EditError, curl_variables, stand_ins_in};
use voiden_ls_model::write;
use voiden_ls_runner::{BatchOptions, Suite};

/// How many characters of a body a brief reply has.
const BODY_LIMIT: usize = 4000;

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub(super) struct SendRequest {
    curl: Option<String>,
    /// In the short form, instead.
    text: Option<String>,
    env_vars: Option<BTreeMap<String, Scalar>>,
    /// With full, headers too.
    detail: Option<Detail>,
    /// Only if the root holds several projects.
    file_path: Option<String>,
}

impl Tool for SendRequest {
    const NAME: &str = "send_request";
    const DESCRIPTION: &str =
        "Sends a request that is in no file, with the project's {{VARIABLES}} but no inherited blocks. Writes no file.";
    const EFFECT: Effect = Effect::Sends;

    async fn call(self, call: Call<'_>) -> Answer {
        let session = call.session;
        let folder = project(session, self.file_path.as_deref())?.folder;
        let empty = session.view_of_unsaved(&folder, String::new());
        let mut options = BatchOptions::default();
        running::add_variables(&mut options, self.env_vars);
        let source = match [self.curl, self.text].map(|it| it.filter(|text| !text.trim().is_empty())) {
            [Some(commands), None] => {
                // Nobody looks at the section before it is sent, so a name without a value must stop it.
                let mut variables = curl_variables(&empty);
                variables.names.extend(template::references(&commands).map(|reference| reference.name.to_owned()));
                variables.values.retain(|(name, _)| !options.overrides.variables.contains_key(name));
                write::text_of(&from_curl(&commands, &variables)?, &[])
            }
            [None, Some(text)] => Form::Short
                .text_of(session, &Snapshot::of(&empty), None)
                .with_text(&text, None)?
                .source
                .text()
                .to_owned(),
            _ => return Err("pass either curl or text".into()),
        };
        if stand_ins_in(&source) > 0 {
            return Err(EditError::StandIn.into());
        }
        let view = Arc::new(session.view_of_unsaved(&folder, source));
        let indexes: Vec<usize> = view.runnable().map(|(index, _)| index).collect();
        if indexes.is_empty() {
            return Err("that text has no request; write one as in `GET {{BASE_URL}}/orders`".into());
        }
        let (suite, detail) = (Suite::of_sections(&view, indexes), self.detail.or(Some(Detail::Brief)));
        Ok(Job { suite, options, view: Some(&view), detail, body_limit: Some(BODY_LIMIT) }.run(call).await)
    }
}
