use super::schema::Scalar;
use super::{Answer, Call, Effect, Tool, project, without_nulls};
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::json;
use std::collections::BTreeMap;
use voiden_ls_ide::{EditError, stand_ins_in};
use voiden_ls_model::HIDDEN;
use voiden_ls_store::NewVariables;

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub(super) struct SetVariables {
    /// Values that are no secret.
    variables: Option<BTreeMap<String, Scalar>>,
    /// Names for the person to fill in.
    secrets: Option<Vec<String>>,
    /// Created if need be. Without it, the selected one.
    environment: Option<String>,
    profile: Option<String>,
    /// Only if the root holds several projects.
    file_path: Option<String>,
}

impl Tool for SetVariables {
    const NAME: &str = "set_variables";
    const DESCRIPTION: &str = "Writes variables into an environment's files. It never reads or changes a secret.";
    const EFFECT: Effect = Effect::Rewrites;

    async fn call(self, Call { session, .. }: Call<'_>) -> Answer {
        let project = project(session, self.file_path.as_deref())?;
        let given = self.variables.into_iter().flatten();
        let values: BTreeMap<String, String> = given.map(|(name, value)| (name, value.text())).collect();
        let secrets = self.secrets.unwrap_or_default();
        if values.is_empty() && secrets.is_empty() {
            return Err(
                r#"pass variables, as in {"BASE_URL": "http://localhost:3000"}, or secrets, as in ["API_TOKEN"]"#
                    .into(),
            );
        }
        if values.values().any(|value| value == HIDDEN || stand_ins_in(value) > 0) {
            return Err(EditError::StandIn.into());
        }
        let [profile, environment] =
            [&self.profile, &self.environment].map(|it| it.as_deref().filter(|name| !name.is_empty()));
        let written = session
            .set_variables(&project, &NewVariables { profile, environment, values: &values, secrets: &secrets })?;
        let to_fill_in = json!({ "names": written.to_fill_in, "file": written.private_file });
        let reply = json!({
            "environment": written.selection.environment,
            "created": written.is_new.then_some(true),
            "note": written.has_ended_sole.then_some("with a second environment, the person's editor and `run` have to select one"),
            "file": (!values.is_empty()).then_some(written.public_file),
            "askPersonToFillIn": (!written.to_fill_in.is_empty()).then_some(to_fill_in),
        });
        Ok(without_nulls(reply).into())
    }
}
