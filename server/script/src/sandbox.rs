//! Runs the scripts that were written for other clients. Unlike those for `voiden`, the scripts of one run share a
//! QuickJS context: as in Postman, a global that one defines is there for the next, and a library is loaded once.
//!
//! The context lives on a thread of its own. It asks for all that lies outside it, and whoever runs it answers.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{self, Receiver, Sender};
use std::time::{Duration, Instant};

use rquickjs::loader::{BuiltinLoader, ImportAttributes, Resolver};
use rquickjs::{Context, Ctx, Error, Function, Module, Object, Persistent, Runtime};
use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::{Value, json};
use tokio::sync::mpsc::{UnboundedReceiver, UnboundedSender, unbounded_channel};

use crate::embedded::{UnhandledRejections, compile_as, explain, interrupt_when};
use crate::limits::{self, EMBEDDED_MEMORY, REPORT_BYTES};
use crate::workers::SCRIPT_STACK;
use crate::{Log, ScriptError};

macro_rules! modules {
    ($($name:literal),*) => {
        [$((concat!("./", $name, ".js"), include_str!(concat!("preludes/imported/", $name, ".js")))),*]
    };
}

const MODULES: [(&str, &str); 22] = modules![
    "assert",
    "bruno",
    "buffer",
    "crypto",
    "expect",
    "http_words",
    "jetbrains",
    "legacy",
    "list",
    "locales",
    "main",
    "messages",
    "modules",
    "phase",
    "platform",
    "pm",
    "schema",
    "scopes",
    "url",
    "values",
    "web_url",
    "words"
];

/// A context with the interfaces of the other clients. Dropping it stops the script that is running.
pub struct Sandbox {
    jobs: Sender<Job>,
    should_stop: Arc<AtomicBool>,
}

/// Scripts that run one after another, before a request or after its response.
struct Job {
    sources: Vec<String>,
    /// What `phase.js` takes as its `input`, as JSON.
    input: String,
    /// The response's body.
    body: String,
    messages: UnboundedSender<Message>,
    answers: Receiver<String>,
}

enum Message {
    Question(String),
    Report(rquickjs::Result<String>),
}

/// A job that is under way.
pub struct Running {
    messages: UnboundedReceiver<Message>,
    answers: Sender<String>,
    time_limit: Duration,
    /// The time that the scripts have computed for. What they spend waiting for an answer does not count.
    time_used: Duration,
}

/// What a job has come to: a question `Q` that needs an answer, or its end with the report `R`.
pub enum Progress<Q, R> {
    Asks(Q),
    Done(R),
}

/// The logs of a report, within the limits that hold for all scripts.
#[derive(Deserialize)]
pub struct Logs(Vec<Log>);

impl Logs {
    pub fn bounded(self) -> Vec<Log> {
        let mut recorder = crate::recorder::Recorder::default();
        for Log { level, message } in self.0 {
            recorder.log(&level, message);
        }
        recorder.take_logs()
    }
}

impl Sandbox {
    pub fn start() -> Result<Self, ScriptError> {
        let ((jobs, queue), should_stop) = (mpsc::channel(), Arc::new(AtomicBool::new(false)));
        let (thread, flag) = (std::thread::Builder::new().stack_size(2 * SCRIPT_STACK), Arc::clone(&should_stop));
        match thread.name("script".to_owned()).spawn(move || serve(&queue, flag)) {
            Ok(_) => Ok(Self { jobs, should_stop }),
            Err(error) => Err(ScriptError::new(format!("cannot start the script: {error}"))),
        }
    }

    pub fn run(&self, sources: Vec<String>, input: &Value, body: String, time_limit: Duration) -> Running {
        let ((messages, inbox), (outbox, answers)) = (unbounded_channel(), mpsc::channel());
        // If the thread is gone, the job's channel closes, and that is reported.
        let _ = self.jobs.send(Job { sources, input: input.to_string(), body, messages, answers });
        Running { messages: inbox, answers: outbox, time_limit, time_used: Duration::ZERO }
    }
}

impl Drop for Sandbox {
    fn drop(&mut self) {
        self.should_stop.store(true, Ordering::Relaxed);
    }
}

impl Running {
    /// After an error the sandbox is of no more use.
    pub async fn advance<Q: DeserializeOwned, R: DeserializeOwned>(&mut self) -> Result<Progress<Q, R>, ScriptError> {
        let started = Instant::now();
        let message = tokio::time::timeout(self.time_limit.saturating_sub(self.time_used), self.messages.recv()).await;
        self.time_used += started.elapsed();
        let progress = match message {
            Ok(Some(Message::Report(Ok(report)))) if report.len() > REPORT_BYTES => {
                return Err(limits::report_too_large());
            }
            Ok(Some(Message::Report(Ok(report)))) => serde_json::from_str(&report).map(Progress::Done),
            Ok(Some(Message::Report(Err(error)))) => return Err(explain(&error)),
            Ok(Some(Message::Question(question))) if self.time_used < self.time_limit => {
                serde_json::from_str(&question).map(Progress::Asks)
            }
            Ok(None) => return Err(ScriptError::new("the JavaScript engine crashed")),
            Ok(Some(Message::Question(_))) | Err(_) => return Err(limits::out_of_time(self.time_limit)),
        };
        progress.map_err(|error| ScriptError::new(format!("the script gave a value that cannot be read: {error}")))
    }

    /// An error is thrown in the script.
    pub fn answer(&self, answer: Result<Value, String>) {
        let answer = match answer {
            Ok(value) => json!({ "value": value }),
            Err(error) => json!({ "error": error }),
        };
        // If the thread is gone, the next step says so.
        let _ = self.answers.send(answer.to_string());
    }
}

fn serve(jobs: &Receiver<Job>, should_stop: Arc<AtomicBool>) {
    // A job that is dropped reports a crash.
    let Ok(context) = Runtime::new().and_then(|runtime| Context::full(&runtime)) else { return };
    let runtime = context.runtime();
    runtime.set_memory_limit(EMBEDDED_MEMORY);
    runtime.set_max_stack_size(SCRIPT_STACK);
    let loader = MODULES.iter().fold(BuiltinLoader::default(), |loader, (name, text)| loader.with_module(*name, *text));
    runtime.set_loader(ByName, loader);
    interrupt_when(&context, move || should_stop.load(Ordering::Relaxed));
    let rejections = UnhandledRejections::track(runtime);
    let load =
        |ctx: Ctx<'_>| Ok::<_, Error>(Persistent::save(&ctx, Module::import(&ctx, "./main.js")?.finish::<Object>()?));
    let Ok(main) = context.with(load) else { return };
    for (number, job) in jobs.iter().enumerate() {
        let messages = job.messages.clone();
        let report = context.with(|ctx| work(&ctx, &main.clone().restore(&ctx)?, job, number, &rejections));
        // Nobody may be waiting any more.
        let _ = messages.send(Message::Report(report));
    }
}

/// `number` tells the scripts of this job from the functions that earlier ones have left behind.
fn work<'js>(
    ctx: &Ctx<'js>,
    main: &Object<'js>,
    job: Job,
    number: usize,
    rejections: &UnhandledRejections,
) -> rquickjs::Result<String> {
    let Job { sources, input, body, messages, answers } = job;
    let function = |name: &str| main.get::<_, Function>(name);
    let ask = move |question: String| {
        messages.send(Message::Question(question)).map_err(|_| Error::Unknown)?;
        answers.recv().map_err(|_| Error::Unknown)
    };
    function("begin")?.call::<_, ()>((input, body, Function::new(ctx.clone(), ask)?))?;
    for (index, source) in sources.into_iter().enumerate() {
        let file_name = format!("script-{number}-{index}.js");
        let name = file_name.clone();
        let compile =
            Function::new(ctx.clone(), move |ctx: Ctx<'js>, code: String| compile_as(&ctx, &name, "", &code))?;
        function("run")?.call::<_, ()>((index, file_name, source, compile))?;
        loop {
            if let Err(error) = ctx.drain_jobs() {
                function("fail")?.call::<_, ()>((error.into_value(ctx)?,))?;
            }
            if !function("step")?.call::<_, bool>(())? {
                break;
            }
        }
        if let Some(reason) = rejections.take_first(ctx)? {
            function("fail")?.call::<_, ()>((reason,))?;
        }
        if !function("end")?.call::<_, bool>(())? {
            break;
        }
    }
    function("report")?.call(())
}

/// All modules are in one folder, so a name is the same from each of them.
struct ByName;

impl Resolver for ByName {
    fn resolve<'js>(
        &mut self,
        _: &Ctx<'js>,
        _: &str,
        name: &str,
        _: Option<ImportAttributes<'js>>,
    ) -> rquickjs::Result<String> {
        Ok(name.to_owned())
    }
}
