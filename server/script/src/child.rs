//! Runs a script under Node, Python or bash.
//!
//! The child gets a private directory with its prelude, the script and the input, and appends its events to a
//! journal there. That leaves its standard streams to the script, and keeps user text off the command line.

pub(crate) mod process;
mod shell;

use std::io;
use std::path::{Path, PathBuf};

use tokio::fs;
use tokio::io::AsyncReadExt;
use tokio::process::Command;

use self::process::{Finished, ProcessEnd};
use crate::limits::{self, MIB, NODE_HEAP, REPORT_BYTES};
use crate::recorder::Recorder;
use crate::view::ScriptView;
use crate::{Host, Input, ScriptError, long_integers};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Interpreter {
    Node,
    Python,
    Bash,
}

impl Interpreter {
    pub(crate) fn name(self) -> &'static str {
        match self {
            Self::Node => "Node",
            Self::Python => "Python",
            Self::Bash => "bash",
        }
    }

    /// The interpreter's program names, in order of preference.
    fn programs(self) -> &'static [&'static str] {
        match self {
            Self::Node => &["node"],
            Self::Python => &["python3", "python"],
            Self::Bash => &["bash"],
        }
    }

    /// The file name and the text.
    fn prelude(self) -> (&'static str, &'static str) {
        match self {
            Self::Node => ("prelude.cjs", concat!(include_str!("preludes/api.js"), include_str!("preludes/node.js"))),
            Self::Python => ("prelude.py", include_str!("preludes/python.py")),
            Self::Bash => ("prelude.sh", include_str!("preludes/shell.sh")),
        }
    }

    fn input_files(self, input: &Input) -> Vec<(&'static str, String)> {
        let ScriptView { input, body } = match self {
            Self::Node => ScriptView::for_javascript(input),
            Self::Python => ScriptView::for_python(input),
            Self::Bash => return vec![("input", shell::input(input))],
        };
        vec![("input", input), ("body", body)]
    }

    fn command(self, program: &Path, prelude: &Path) -> Command {
        let mut command = Command::new(program);
        match self {
            Self::Node => {
                command.arg(format!("--max-old-space-size={}", NODE_HEAP / MIB)).arg(prelude).arg(&*long_integers::MARK)
            }
            // Unbuffered, UTF-8 in any locale, and no `__pycache__` in the project.
            Self::Python => command.args(["-u", "-X", "utf8", "-B"]).arg(prelude),
            Self::Bash => command.arg(prelude),
        };
        command
    }

    fn find(self, host: &Host) -> Option<PathBuf> {
        // Windows spells it `Path`.
        let is_path = |name: &str| name == "PATH" || (cfg!(windows) && name.eq_ignore_ascii_case("PATH"));
        let (_, path) = host.os_environment.iter().find(|(name, _)| is_path(name))?;
        self.programs().iter().find_map(|program| which::which_in(program, Some(path), &host.working_directory).ok())
    }
}

/// Runs a script in a child process. `reason` says why the script needs this interpreter, where that is not obvious.
pub(crate) async fn run(
    interpreter: Interpreter,
    reason: Option<&str>,
    source: &str,
    input: &Input,
    host: &Host,
) -> Recorder {
    let name = interpreter.name();
    let message = match interpreter.find(host) {
        Some(program) => match run_program(interpreter, &program, source, input, host).await {
            Ok(recorder) => return recorder,
            Err(error) => format!("cannot run {} in {}: {error}", program.display(), host.working_directory.display()),
        },
        None => {
            let because = reason.map(|reason| format!(" because it {reason}")).unwrap_or_default();
            let programs = interpreter.programs().join("` or `");
            format!("the script needs {name}{because}, but there is no `{programs}` on PATH")
        }
    };
    let mut recorder = Recorder::default();
    recorder.fail(ScriptError::new(message));
    recorder
}

async fn run_program(
    interpreter: Interpreter,
    program: &Path,
    source: &str,
    input: &Input,
    host: &Host,
) -> io::Result<Recorder> {
    let directory = private_directory()?;
    let file = |name| directory.path().join(name);
    let (prelude_name, prelude) = interpreter.prelude();
    // Bash takes a carriage return for part of a word.
    let source = source.replace("\r\n", "\n");
    let files = [(prelude_name, prelude.to_owned()), ("script", source), ("journal", String::new())];
    for (name, text) in files.into_iter().chain(interpreter.input_files(input)) {
        fs::write(file(name), text).await?;
    }

    let mut command = interpreter.command(program, &file(prelude_name));
    command.current_dir(&host.working_directory).env_clear().envs(host.os_environment.iter());
    let finished = process::run(command, &file("journal"), host.time_limit).await?;

    let mut journal = Vec::new();
    fs::File::open(file("journal")).await?.take(REPORT_BYTES as u64 + 1).read_to_end(&mut journal).await?;
    let script_path = file("script").to_string_lossy().into_owned();
    Ok(tokio::task::spawn_blocking(move || record(interpreter, &journal, &finished, &script_path)).await?)
}

/// The input holds secrets.
fn private_directory() -> io::Result<tempfile::TempDir> {
    let mut builder = tempfile::Builder::new();
    #[cfg(unix)]
    builder.permissions(std::os::unix::fs::PermissionsExt::from_mode(0o700));
    builder.prefix("voiden-script-").tempdir()
}

fn record(interpreter: Interpreter, journal: &[u8], finished: &Finished, script_path: &str) -> Recorder {
    let mut recorder = Recorder::default();
    if journal.len() > REPORT_BYTES {
        recorder.fail(limits::report_too_large());
    }
    let mut failed_line = None;
    if interpreter == Interpreter::Bash {
        failed_line = shell::replay(journal, script_path, &mut recorder);
    } else {
        // A killed child may leave half a line.
        let events = journal.split_inclusive(|&byte| byte == b'\n').filter(|line| line.ends_with(b"\n"));
        for event in events {
            recorder.record_json(event);
        }
    }

    let stderr = finished.stderr.replace(script_path, "script");
    for (level, output) in [("log", &finished.stdout), ("error", &stderr)] {
        for line in output.lines() {
            recorder.log(level, line.to_owned());
        }
    }

    match finished.ending {
        ProcessEnd::Exited(status) if status.success() => {}
        ProcessEnd::Exited(status) => recorder.fail(match status.code() {
            Some(code) => ScriptError {
                message: format!("the script exited with status {code}"),
                // An unset variable under `set -u` ends bash without a failed command.
                line: failed_line.or_else(|| Some(shell::locate(stderr.lines().last()?)?.0)),
            },
            None => ScriptError::new(format!("{} was stopped ({status}), perhaps out of memory", interpreter.name())),
        }),
        ProcessEnd::OutOfTime(limit) => recorder.fail(limits::out_of_time(limit)),
        ProcessEnd::JournalFull => recorder.fail(limits::report_too_large()),
    }
    recorder
}
