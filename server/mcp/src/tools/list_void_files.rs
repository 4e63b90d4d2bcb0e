use super::{Answer, Call, Effect, Reply, Tool, path_from_root};
use schemars::JsonSchema;
use serde::Deserialize;
use voiden_ls_store::void_files_in;

#[derive(Deserialize, JsonSchema)]
pub(super) struct ListVoidFiles {
    offset: Option<usize>,
}

impl Tool for ListVoidFiles {
    const NAME: &str = "list_void_files";
    const TITLE: Option<&str> = Some("List .void files");
    const DESCRIPTION: &str = "Lists the project's .void files, as paths from its root.";
    const EFFECT: Effect = Effect::Reads;

    async fn call(self, Call { session, .. }: Call<'_>) -> Answer {
        let files = void_files_in(session.root(), false)?;
        Ok(Reply::page(files.iter().map(|file| path_from_root(session, file).into()), self.offset))
    }
}
