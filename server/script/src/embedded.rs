//! Runs JavaScript in QuickJS, which has no files and no network. Each script gets a new runtime.

use std::cell::RefCell;
use std::mem;
use std::rc::Rc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, OnceLock};
use std::time::Duration;

use parking_lot::Mutex;
use rquickjs::context::EvalOptions;
use rquickjs::loader::{BuiltinLoader, ImportAttributes, Resolver};
use rquickjs::{Context, Ctx, Error, Function, Module, Object, Persistent, Runtime, Value, WriteOptions};
use tokio::sync::oneshot;

use crate::limits::{self, EMBEDDED_MEMORY};
use crate::recorder::Recorder;
use crate::view::ScriptView;
use crate::workers::{self, SCRIPT_STACK};
use crate::{Input, ScriptError, long_integers};

const PRELUDE: &str = concat!(include_str!("preludes/api.js"), include_str!("preludes/quickjs.js"));
/// The name that `api.js` looks for in a stack trace.
pub(crate) const SCRIPT_NAME: &str = "voiden-script.js";

pub(crate) enum Attempt {
    Ran(Recorder),
    NeedsNode { feature: String },
}

/// What the script's thread shares with the future that waits for it.
#[derive(Default)]
struct Shared {
    recorder: Mutex<Recorder>,
    node_feature: OnceLock<String>,
    should_stop: AtomicBool,
}

impl Shared {
    fn stop(&self) {
        self.should_stop.store(true, Ordering::Relaxed);
    }

    fn is_stopped(&self) -> bool {
        self.should_stop.load(Ordering::Relaxed)
    }

    fn abandon_for_node(&self, feature: String) {
        self.node_feature.get_or_init(|| feature);
        self.stop();
    }

    fn report(&self, event: &str) -> rquickjs::Result<()> {
        // Throwing ends most scripts sooner than the next interrupt would.
        if self.is_stopped() {
            return Err(Error::Unknown);
        }
        let mut recorder = self.recorder.lock();
        recorder.record_json(event.as_bytes());
        if recorder.has_failed() {
            self.stop();
        }
        Ok(())
    }
}

struct StopOnDrop(Arc<Shared>);

impl Drop for StopOnDrop {
    fn drop(&mut self) {
        self.0.stop();
    }
}

pub(crate) async fn run(source: &str, input: &Input, time_limit: Duration) -> Attempt {
    let shared = Arc::new(Shared::default());
    let _stop_on_drop = StopOnDrop(shared.clone());
    let (sender, finished) = oneshot::channel();
    let work = {
        let (source, input, shared) = (source.to_owned(), input.clone(), shared.clone());
        // The caller need not wait while the context is freed, and may have gone already.
        move |context: rquickjs::Result<Context>| match context {
            Ok(context) => drop(sender.send(evaluate(&context, &source, ScriptView::for_javascript(&input), &shared))),
            Err(error) => drop(sender.send(Err(error))),
        }
    };
    let error = match workers::in_new_context(Box::new(work)) {
        Ok(()) => match tokio::time::timeout(time_limit, finished).await {
            Ok(Ok(result)) => result.err().as_ref().map(explain),
            Ok(Err(_)) => Some(ScriptError::new("the JavaScript engine crashed")),
            Err(_) => Some(limits::out_of_time(time_limit)),
        },
        Err(error) => Some(ScriptError::new(format!("cannot start the script: {error}"))),
    };
    if let Some(feature) = shared.node_feature.get() {
        return Attempt::NeedsNode { feature: feature.clone() };
    }
    let mut recorder = mem::take(&mut *shared.recorder.lock());
    if let Some(error) = error {
        recorder.fail(error);
    }
    Attempt::Ran(recorder)
}

pub(crate) fn explain(error: &Error) -> ScriptError {
    match error {
        // The prelude reports the script's own exceptions, unless it has no memory left to do so.
        Error::Exception | Error::Allocation => ScriptError::new("InternalError: out of memory"),
        other => ScriptError::new(format!("cannot run the script: {other}")),
    }
}

fn evaluate(context: &Context, source: &str, view: ScriptView, shared: &Arc<Shared>) -> rquickjs::Result<()> {
    let runtime = context.runtime();
    runtime.set_memory_limit(EMBEDDED_MEMORY);
    runtime.set_max_stack_size(SCRIPT_STACK);
    runtime.set_loader(ImportNeedsNode(shared.clone()), BuiltinLoader::default());
    let rejections = UnhandledRejections::track(runtime);
    let watched = shared.clone();
    interrupt_when(context, move || watched.is_stopped());

    context.with(|ctx| {
        let start: Function = load_prelude(&ctx)?.get("start")?;
        let session: Object = start.call((host(&ctx, view, shared)?,))?;
        let call = |name: &str, argument| session.get::<_, Function>(name)?.call::<_, ()>((argument,));
        match compile_as(&ctx, SCRIPT_NAME, "", source) {
            Err(Error::Exception) => return call("fail", ctx.catch()),
            main => call("run", main?)?,
        }
        if let Err(error) = ctx.drain_jobs() {
            return call("fail", error.into_value(&ctx)?);
        }
        match rejections.take_first(&ctx)? {
            Some(reason) => call("fail", reason),
            None => call("finish", Value::new_undefined(ctx.clone())),
        }
    })
}

pub(crate) fn interrupt_when(context: &Context, is_stopped: impl Fn() -> bool + 'static) {
    let raw_runtime = context.get_runtime_ptr();
    context.runtime().set_interrupt_handler(Some(Box::new(move || {
        let is_stopped = is_stopped();
        if is_stopped {
            // `new Promise` swallows an interrupt, so a loop around it would spin on. With no stack, nothing is called.
            // SAFETY: only the live runtime calls this handler, on its own thread, and the call just stores a number.
            // The safe setter would need the lock that the running script holds.
            #[expect(unsafe_code)]
            unsafe {
                rquickjs::qjs::JS_SetMaxStackSize(raw_runtime, 1);
            }
        }
        is_stopped
    })));
}

fn load_prelude<'js>(ctx: &Ctx<'js>) -> rquickjs::Result<Object<'js>> {
    // Parsing the prelude takes longer than all the rest of a small script.
    static BYTECODE: OnceLock<Vec<u8>> = OnceLock::new();
    let module = if let Some(bytecode) = BYTECODE.get() {
        // SAFETY: this same QuickJS wrote the bytes from our own prelude, and they live as long as the process.
        #[expect(unsafe_code)]
        unsafe {
            Module::load(ctx.clone(), bytecode)?
        }
    } else {
        let module = Module::declare(ctx.clone(), "prelude", PRELUDE)?;
        let bytecode = module.write(WriteOptions { strip_source: true, strip_debug: true, ..Default::default() })?;
        BYTECODE.get_or_init(|| bytecode);
        module
    };
    module.eval()?.0.namespace()
}

/// The `host` argument of `start` in `quickjs.js`.
fn host<'js>(ctx: &Ctx<'js>, view: ScriptView, shared: &Arc<Shared>) -> rquickjs::Result<Object<'js>> {
    let ScriptView { input, body } = view;
    let (reporting, abandoning) = (shared.clone(), shared.clone());
    let host = Object::new(ctx.clone())?;
    host.set("input", input)?;
    host.set("mark", long_integers::MARK.as_str())?;
    host.set("readBody", Function::new(ctx.clone(), move || body.clone())?)?;
    host.set("report", Function::new(ctx.clone(), move |event: String| reporting.report(&event))?)?;
    host.set("needNode", Function::new(ctx.clone(), move |feature: String| abandoning.abandon_for_node(feature))?)?;
    Ok(host)
}

/// The script as a function. `statement` is evaluated before that is made.
pub(crate) fn compile_as<'js>(
    ctx: &Ctx<'js>,
    file_name: &str,
    statement: &str,
    source: &str,
) -> rquickjs::Result<Value<'js>> {
    let mut options = EvalOptions::default();
    options.strict = false;
    options.filename = Some(file_name.to_owned());
    // The source starts on the first line, so line numbers need no correction.
    ctx.eval_with_options(format!("{statement}(async function () {{{source}\n}})"), options)
}

struct ImportNeedsNode(Arc<Shared>);

impl Resolver for ImportNeedsNode {
    fn resolve<'js>(
        &mut self,
        _: &Ctx<'js>,
        base: &str,
        name: &str,
        _: Option<ImportAttributes<'js>>,
    ) -> rquickjs::Result<String> {
        self.0.abandon_for_node("import()".to_owned());
        Err(Error::new_resolving(base, name))
    }
}

type Saved = Persistent<Value<'static>>;

/// Rejected promises that nothing handles, with their reasons. Node fails a script for one, so we do too.
pub(crate) struct UnhandledRejections(Rc<RefCell<Vec<(Saved, Saved)>>>);

impl UnhandledRejections {
    pub(crate) fn track(runtime: &Runtime) -> Self {
        let rejections = Rc::new(RefCell::new(Vec::new()));
        // Weak, because the saved values must be freed before the runtime is.
        let tracked = Rc::downgrade(&rejections);
        runtime.set_host_promise_rejection_tracker(Some(Box::new(move |ctx, promise, reason, is_handled| {
            let Some(tracked) = tracked.upgrade() else { return };
            let promise = Persistent::save(&ctx, promise);
            if is_handled {
                tracked.borrow_mut().retain(|(rejected, _)| *rejected != promise);
            } else {
                tracked.borrow_mut().push((promise, Persistent::save(&ctx, reason)));
            }
        })));
        Self(rejections)
    }

    /// Gives the reason of the first, and forgets them all.
    pub(crate) fn take_first<'js>(&self, ctx: &Ctx<'js>) -> rquickjs::Result<Option<Value<'js>>> {
        self.0.take().into_iter().next().map(|(_, reason)| reason.restore(ctx)).transpose()
    }
}
