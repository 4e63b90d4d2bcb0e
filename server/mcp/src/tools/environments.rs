//! `list_environments` and `select_environment`. Neither ever returns a value.

use super::{Answer, Call, Effect, Tool, project, without_nulls};
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::{Value, json};
use voiden_ls_project::{Profile, Profiles};

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub(super) struct ListEnvironments {
    /// Only if the root holds several projects.
    file_path: Option<String>,
}

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub(super) struct SelectEnvironment {
    profile: Option<String>,
    /// A dotted path from list_environments. Needed if the profile has several.
    environment: Option<String>,
    /// Only if the root holds several projects.
    file_path: Option<String>,
}

impl Tool for ListEnvironments {
    const NAME: &str = "list_environments";
    const TITLE: Option<&str> = Some("List env profiles and environments");
    const DESCRIPTION: &str =
        "Lists the project's profiles, their environments, and the one that the person has selected.";
    const EFFECT: Effect = Effect::Reads;

    async fn call(self, Call { session, .. }: Call<'_>) -> Answer {
        let project = project(session, self.file_path.as_deref())?;
        let (profiles, by_person) = (Profiles::load(&project, session), session.selected_by_person(&project));
        profiles.profiles.iter().try_for_each(Profile::check)?;
        let describe = |profile: &Profile| {
            let (name, environments) = (&profile.name, profiles.environments_of(profile));
            let selected = by_person.as_ref().filter(|it| it.profile == *name).and_then(|it| it.environment.clone());
            let selected = selected.filter(|environment| environments.contains(environment));
            let mut entry = if profile.is_yaml() {
                let [public, private] = [&profile.public_file, &profile.private_file]
                    .map(|it| it.as_ref().map(|path| path.to_string_lossy()));
                json!({ "name": name, "source": "yaml", "publicFile": public, "privateFile": private, "environments": environments })
            } else {
                let files: Value = profiles.dotenv_files.iter().map(|path| path.to_string_lossy()).collect();
                let environments = Some(environments).filter(|names| !names.is_empty());
                json!({ "name": name, "source": "legacy-dotenv", "dotEnvFiles": files, "environments": environments })
            };
            entry["selectedByPerson"] = selected.into();
            without_nulls(entry)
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
