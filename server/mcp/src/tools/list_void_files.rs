use super::{Answer, Call, Effect, Tool};
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::Value;
use voiden_ls_store::void_files_in;

#[derive(Deserialize, JsonSchema)]
pub(super) struct ListVoidFiles {}

impl Tool for ListVoidFiles {
    const NAME: &str = "list_void_files";
    const TITLE: Option<&str> = Some("List .void files");
    const DESCRIPTION: &str = "Lists the project's .void files, as paths from its root.";
    const EFFECT: Effect = Effect::Reads;

    async fn call(self, Call { session, .. }: Call<'_>) -> Answer {
        let files = void_files_in(session.root(), false)?;
        let paths = files.iter().filter_map(|file| file.strip_prefix(session.root()).ok());
        Ok(paths.map(|path| path.to_string_lossy()).collect::<Value>().into())
    }
}
