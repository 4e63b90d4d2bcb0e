use super::results::{Detail, Results};
use super::running::{self, Job};
use super::schema::Scalar;
use super::{Answer, Call, Effect, Tool, view};
use schemars::JsonSchema;
use serde::Deserialize;
use std::collections::BTreeMap;
use std::path::Path;
use std::sync::Arc;
use voiden_ls_analysis::SectionChoice;
use voiden_ls_runner::{BatchOptions, Choice, Filter, Suite};
use voiden_ls_store::{Session, void_files_in};

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub(super) struct RunRequest {
    /// A file or folder.
    file_path: String,
    section_label: Option<String>,
    request_uid: Option<String>,
    /// As list_requests gives it.
    section_index: Option<usize>,
    /// A .env file in the project, laid over the selected environment.
    env_file: Option<String>,
    /// Laid over envFile.
    env_vars: Option<BTreeMap<String, Scalar>>,
    /// Give the request as it would be sent, and send nothing.
    dry_run: Option<bool>,
    /// Also run the sections that capture what it needs, and their clean-up.
    with_needed: Option<bool>,
    /// Only the sections that have one of these.
    tags: Option<Vec<String>>,
    /// After a failure, run only clean-up.
    bail: Option<bool>,
    /// Record each pass.
    record: Option<bool>,
    /// Fail where status or JSON shape differ from the record.
    compare: Option<bool>,
    /// Several sections are brief unless this is full.
    detail: Option<Detail>,
}

impl Tool for RunRequest {
    const NAME: &str = "run_request";
    const TITLE: Option<&str> = Some("Run a request");
    const DESCRIPTION: &str = "Sends one section of a file, chosen by label, uid or index, or else all of them in order. \
        A failed assertion fails the call. Captured variables carry over to later calls.";
    const EFFECT: Effect = Effect::Sends;

    async fn call(mut self, call: Call<'_>) -> Answer {
        let (session, with_needed) = (call.session, self.with_needed == Some(true));
        let options = self.options(session)?;
        let choice = SectionChoice {
            section_label: self.section_label,
            request_uid: self.request_uid,
            section_index: self.section_index,
        };
        if let Some(folder) = session.folder(self.file_path.as_ref()) {
            let suite = suite_in(&folder, choice, with_needed, session, &options)?;
            return Ok(Job { suite, options, view: None, detail: self.detail, body_limit: None }.run(call).await);
        }
        let view = Arc::new(view(session, &self.file_path)?);
        let indexes = match choice.sections(&view) {
            Ok(indexes) => indexes,
            Err(error) => {
                let mut results = Results::new(session, Detail::Full);
                results.add_failed_file(view.path(), &error.to_string());
                return Ok(running::reply(results, Some(&view), Detail::Full));
            }
        };
        let suite = Suite::choose_in(&view, indexes, with_needed, session, &options)?;
        Ok(Job { suite, options, view: Some(&view), detail: self.detail, body_limit: None }.run(call).await)
    }
}

impl RunRequest {
    fn options(&mut self, session: &Session) -> Result<BatchOptions, String> {
        let [dry_run, bail, record, compare] =
            [self.dry_run, self.bail, self.record, self.compare].map(|it| it == Some(true));
        if [dry_run, record, compare].into_iter().filter(|is_set| *is_set).count() > 1 {
            return Err("pass only one of dryRun, record and compare".to_owned());
        }
        if record && session.settings().read_only {
            return Err("this server is read-only, so leave out record".to_owned());
        }
        let filter = Filter::new(self.tags.as_deref().unwrap_or_default(), &[], &[], session.root());
        let mut options = BatchOptions { dry_run, bail, filter, compare, record, ..BatchOptions::default() };
        if let Some(path) = self.env_file.as_ref().filter(|path| !path.is_empty()) {
            options.add_env_file(path.as_ref(), session)?;
        }
        running::add_variables(&mut options, self.env_vars.take());
        Ok(options)
    }
}

/// The files below a folder, as `voiden-ls run` takes them.
fn suite_in(
    folder: &Path,
    choice: SectionChoice,
    with_needed: bool,
    session: &Session,
    options: &BatchOptions,
) -> Result<Suite, String> {
    if choice.section_index.is_some()
        || choice.request_uid.is_some()
        || choice.section_label.is_some_and(|it| !it.is_empty())
    {
        return Err("a section is named within a file; pass that as filePath, or choose by tags".to_owned());
    }
    let files = void_files_in(folder, false).map_err(|error| format!("that folder cannot be searched: {error}"))?;
    let choice = Choice { files: &files, arguments: &[], sections: &[], shard: None, with_needed };
    let suite = Suite::choose(session, &choice, options).map_err(|error| error.to_string())?;
    if suite.section_count(session) == 0 {
        return Err("that folder holds no request; call list_void_files for the paths".to_owned());
    }
    Ok(suite)
}
