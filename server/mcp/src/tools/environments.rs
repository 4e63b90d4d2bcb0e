//! `list_environments` and `select_environment`. Neither ever returns a value.

use super::{Answer, Call, Effect, Tool, view, without_nulls};
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::{Value, json};
use voiden_ls_project::{Profile, Profiles, Project};
use voiden_ls_store::Session;

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub(super) struct ListEnvironments {
    /// Any file of the project, if the root holds several projects.
    file_path: Option<String>,
}

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub(super) struct SelectEnvironment {
    profile: Option<String>,
    /// A dotted path from list_environments. Needed if the profile has several.
    environment: Option<String>,
    /// Any file of the project, if the root holds several projects.
    file_path: Option<String>,
}

fn project(session: &Session, file_path: Option<&str>) -> Result<Project, String> {
    match file_path {
        Some(path) => Ok(view(session, path)?.sources.project),
        None => session
            .main_project()
            .map_err(|roots| format!("the root holds several projects ({roots}); pass a filePath from one")),
    }
}

impl Tool for ListEnvironments {
    const NAME: &str = "list_environments";
    const TITLE: Option<&str> = Some("List env profiles and environments");
    const DESCRIPTION: &str = "Lists the project's profiles and their environments.";
    const EFFECT: Effect = Effect::Reads;

    async fn call(self, Call { session, .. }: Call<'_>) -> Answer {
        let profiles = Profiles::load(&project(session, self.file_path.as_deref())?, session);
        profiles.profiles.iter().try_for_each(Profile::check)?;
        let describe = |profile: &Profile| {
            let (name, environments) = (&profile.name, profiles.environments_of(profile));
            without_nulls(if profile.is_yaml() {
                let [public, private] = [&profile.public_file, &profile.private_file]
                    .map(|it| it.as_ref().map(|path| path.to_string_lossy()));
                json!({ "name": name, "source": "yaml", "publicFile": public, "privateFile": private, "environments": environments })
            } else {
                let files: Value = profiles.dotenv_files.iter().map(|path| path.to_string_lossy()).collect();
                let environments = Some(environments).filter(|names| !names.is_empty());
                json!({ "name": name, "source": "legacy-dotenv", "dotEnvFiles": files, "environments": environments })
            })
        };
        Ok(profiles.profiles.iter().map(describe).collect::<Value>().into())
    }
}

impl Tool for SelectEnvironment {
    const NAME: &str = "select_environment";
    const TITLE: Option<&str> = Some("Select an env profile/environment");
    const DESCRIPTION: &str = "Selects the environment for this agent's later runs, and lists its variable names.";
    const EFFECT: Effect = Effect::Selects;

    async fn call(self, Call { session, .. }: Call<'_>) -> Answer {
        let project = project(session, self.file_path.as_deref())?;
        let wanted = self.environment.as_deref().filter(|name| !name.is_empty());
        let selection = Profiles::load(&project, session).select(self.profile.as_deref(), wanted)?;
        session.select(&project, selection.clone())?;
        let names: Vec<String> = session.environment_in(&project, &project.root).variables.into_keys().collect();
        let reply = json!({
            "profile": selection.profile,
            "environment": selection.environment,
            "variableKeys": names,
            "variableCount": names.len(),
        });
        Ok(without_nulls(reply).into())
    }
}
