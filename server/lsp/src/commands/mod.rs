//! `workspace/executeCommand`. Each command takes one object, which names the file as `uri`.

mod activities;
mod describe_file;
mod fetch_description;
mod fixes;
mod import;
mod new_request;
mod pages;
mod record_result;
mod run;
mod select_environment;
mod short_form;
mod show;
mod verify_tool;
mod viewer;

pub(crate) use activities::Activities;
pub(crate) use pages::{PAGE_LANGUAGE, Pages};

use crate::connection::Connection;
use crate::convert::Converter;
use crate::schedule::{self, BufferText};
use crate::short_forms;
use crate::uri::file_path;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use std::fmt::Display;
use std::sync::Arc;
use tower_lsp_server::jsonrpc;
use tower_lsp_server::ls_types::{Command, ExecuteCommandParams, MessageType, Uri};
use voiden_ls_analysis::{SectionChoice, View};
use voiden_ls_format::merge::Merging;
use voiden_ls_format::{Span, TextEdit};
use voiden_ls_ide::{Action, Addition};

const COMMANDS: [(&str, Action); 27] = [
    ("voiden.runSection", Action::RunSection),
    ("voiden.recordResult", Action::RecordResult),
    ("voiden.runFile", Action::RunFile),
    ("voiden.showResponse", Action::ShowResponse),
    ("voiden.selectEnvironment", Action::SelectEnvironment),
    ("voiden.cancel", Action::Cancel),
    ("voiden.copyAsCurl", Action::CopyAsCurl),
    ("voiden.compareResponse", Action::CompareResponse),
    ("voiden.moveCredential", Action::MoveCredential),
    ("voiden.ignorePrivateFiles", Action::IgnorePrivateFiles),
    ("voiden.enablePlugin", Action::EnablePlugin),
    ("voiden.describeFile", Action::DescribeFile),
    ("voiden.verifyTool", Action::VerifyTool),
    ("voiden.runWithNeeded", Action::RunWithNeeded),
    ("voiden.openShort", Action::OpenShort),
    ("voiden.readShort", Action::ReadShort),
    ("voiden.saveShort", Action::SaveShort),
    ("voiden.applyFix", Action::ApplyFix),
    ("voiden.newRequest", Action::NewRequest),
    ("voiden.newEnvironment", Action::NewEnvironment),
    ("voiden.listFiles", Action::ListFiles),
    ("voiden.readResponse", Action::ReadResponse),
    ("voiden.saveResponse", Action::SaveResponse),
    ("voiden.assertValue", Action::AssertValue),
    ("voiden.captureValue", Action::CaptureValue),
    ("voiden.fetchDescription", Action::FetchDescription),
    ("voiden.import", Action::Import),
];

type Failure = Box<dyn std::error::Error + Send + Sync>;
/// A failure is shown to the person, since not every editor shows an error reply.
type Answer = Result<Value, Failure>;

#[derive(Debug, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct Arguments {
    pub(crate) uri: Uri,
    #[serde(flatten)]
    pub(crate) choice: SectionChoice,
    /// Counted from zero. Without a choice, it means the section that holds this line.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) line: Option<u32>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) character: Option<u32>,
    /// The title of a quick fix.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) title: Option<String>,
    /// The text of a short form that is being saved, a new request, or the URL of a new environment.
    #[serde(default, skip_serializing)]
    pub(crate) text: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) profile: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) environment: Option<String>,
    #[serde(flatten, skip_serializing)]
    pub(crate) response: viewer::ResponseArguments,
    #[serde(flatten, skip_serializing)]
    pub(crate) import: import::ImportArguments,
    /// The caller presents the answer itself, so no page is opened and no message shown.
    #[serde(default, skip_serializing)]
    pub(crate) quiet: bool,
}

/// One command, on the file as the person saw it when they asked: they keep typing while a request is in flight.
struct Call<'a> {
    connection: &'a Connection,
    view: Arc<View>,
    arguments: Arguments,
}

pub(crate) fn names() -> Vec<String> {
    COMMANDS.iter().map(|(name, _)| (*name).to_owned()).collect()
}

pub(crate) fn name_of(action: Action) -> &'static str {
    COMMANDS.iter().find(|(_, known)| *known == action).map_or("", |(name, _)| name)
}

/// In a short form, the command that opens it leads back.
pub(crate) fn title_for(action: Action, usual: String, converter: &Converter<'_>) -> String {
    if action == Action::OpenShort && converter.form.is_some() { "Open source".to_owned() } else { usual }
}

impl Arguments {
    pub(crate) fn new(uri: &Uri) -> Self {
        let choice = SectionChoice::default();
        Self {
            uri: uri.clone(),
            choice,
            line: None,
            character: None,
            title: None,
            text: None,
            profile: None,
            environment: None,
            response: viewer::ResponseArguments::default(),
            import: import::ImportArguments::default(),
            quiet: false,
        }
    }

    pub(crate) fn command(&self, title: String, action: Action) -> Command {
        Command::new(title, name_of(action).to_owned(), Some(vec![json!(self)]))
    }
}

pub(crate) async fn execute(
    connection: Arc<Connection>,
    params: ExecuteCommandParams,
) -> jsonrpc::Result<Option<Value>> {
    let name = &params.command;
    let invalid = jsonrpc::Error::invalid_params;
    let &(name, action) = COMMANDS
        .iter()
        .find(|(known, _)| known == name)
        .ok_or_else(|| invalid(format!("there is no command `{name}`")))?;
    let arguments = Arguments::deserialize(params.arguments.first().unwrap_or(&Value::Null))
        .map_err(|error| invalid(format!("`{name}` takes one object with the file's `uri`: {error}")))?;

    let is_quiet = arguments.quiet || action == Action::DescribeFile;
    let text = BufferText::take(&connection, &arguments.uri);
    let own = Arc::clone(&connection);
    let call = async move {
        // The text stays until the end, since places are converted by its short form.
        let view = match (&text, short_forms::source_of(&arguments.uri)) {
            (Some(text), _) => text.view(&own),
            (None, Some((source, _))) => own.session.view_or_empty(&source)?,
            (None, None) => {
                let path = file_path(&arguments.uri).ok_or("that document is not open")?;
                match own.session.folder(&path) {
                    Some(folder) => own.session.view_of_unsaved(&folder, String::new()),
                    None => own.session.view(&path)?,
                }
            }
        };
        Call { connection: &own, view: Arc::new(view), arguments }.dispatch(action).await
    };
    let call = schedule::command(Arc::clone(&connection), name, Box::pin(call)).await;

    let waits = connection.editor.waits_for_commands;
    let work = async move {
        let answer = connection.gone.run_until_cancelled(call).await?.unwrap_or_else(|panicked| Err(panicked.into()));
        Some(answer.unwrap_or_else(|error| {
            if !is_quiet {
                connection.editor.tell(MessageType::ERROR, &error);
            }
            json!({ "error": error.to_string() })
        }))
    };
    if waits {
        return schedule::in_own_task(work).await;
    }
    tokio::spawn(work);
    Ok(None)
}

impl Call<'_> {
    async fn dispatch(&self, action: Action) -> Answer {
        match action {
            Action::RunSection => match new_request::pasted(self)? {
                Some(pasted) => new_request::run_pasted(self, pasted).await,
                None => run::sections(self, vec![self.section()?]).await,
            },
            Action::NewRequest => new_request::add(self).await,
            Action::NewEnvironment => select_environment::create(self),
            Action::ListFiles => describe_file::list(self),
            Action::ReadResponse => viewer::read(self),
            Action::SaveResponse => viewer::save(self),
            Action::AssertValue => viewer::add_row(self, Addition::Assertion).await,
            Action::CaptureValue => viewer::add_row(self, Addition::Capture).await,
            Action::FetchDescription => fetch_description::execute(self).await,
            Action::Import => import::execute(self).await,
            Action::RunWithNeeded => run::with_needed(self).await,
            Action::RunFile => run::sections(self, SectionChoice::default().sections(&self.view)?).await,
            Action::Cancel => run::cancel(self),
            Action::RecordResult => record_result::execute(self).await,
            Action::ShowResponse => show::response(self).await,
            Action::CompareResponse => show::comparison(self).await,
            Action::CopyAsCurl => show::curl_command(self).await,
            Action::SelectEnvironment => select_environment::execute(self).await,
            Action::MoveCredential => fixes::move_credential(self).await,
            Action::IgnorePrivateFiles => fixes::ignore_private_files(self),
            Action::EnablePlugin => fixes::enable_plugin(self),
            Action::VerifyTool => verify_tool::execute(self).await,
            Action::OpenShort => short_form::switch(self).await,
            Action::ReadShort => short_form::read(self),
            Action::SaveShort => short_form::save(self).await,
            Action::ApplyFix => short_form::apply_fix(self).await,
            Action::DescribeFile => Ok(describe_file::execute(self)),
        }
    }

    fn line(&self) -> Option<Span> {
        Some(self.connection.converter(self.view.document()).line(self.arguments.line?))
    }

    /// The names that were given, or else the section at the line.
    fn choice(&self) -> Result<SectionChoice, Failure> {
        let mut choice = self.arguments.choice.clone();
        if let Some(line) = self.line().filter(|_| choice.is_empty()) {
            let here: Vec<usize> = self.view.sections_at(line.start).map(|(index, _)| index).collect();
            let position = self.view.runnable().position(|(index, _)| here.contains(&index));
            choice.section_index = Some(position.ok_or("the section under the cursor has no request")?);
        }
        Ok(choice)
    }

    fn section(&self) -> Result<usize, Failure> {
        Ok(self.choice()?.one(&self.view)?)
    }

    /// Makes edits of the text that the command was given, whatever has been typed elsewhere since.
    async fn edit(&self, edits: Vec<TextEdit>) -> Result<(), Failure> {
        let document = self.view.document();
        let (bases, text) =
            ([document.text()], document.merged(edits).ok_or("those edits overlap")?.applied_to(document.text()));
        let buffer = self.connection.buffer(&self.arguments.uri);
        self.connection.session.write(self.view.path(), buffer.as_ref(), &Merging::new(&bases, &text)).await?;
        Ok(())
    }

    fn tell(&self, kind: MessageType, message: impl Display) {
        if !self.arguments.quiet {
            self.connection.editor.tell(kind, message);
        }
    }
}
