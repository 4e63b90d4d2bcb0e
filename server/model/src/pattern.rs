//! JavaScript patterns outside a script. QuickJS matches them, since it can be stopped while it backtracks.

use rquickjs::{CatchResultExt, CaughtError, Context, FromJs, Function, Runtime};
use std::cell::Cell;
use std::rc::Rc;
use std::time::{Duration, Instant};

const PATTERN_TIME: Duration = Duration::from_secs(2);
const PATTERN_MEMORY: usize = 256 << 20;

/// Of `(a)|(b)`, the group that has taken part counts.
const FUNCTIONS: &str = "
    function test(pattern, text) { return RegExp(pattern).test(text); }
    function group(pattern, text) {
        const match = RegExp(pattern).exec(text);
        const found = match && (match.length > 1 ? match.slice(1).find((it) => it !== undefined) : match[0]);
        return found?.toWellFormed();
    }";

thread_local! {
    /// An editor has every pattern of a file checked at each keystroke, so a runtime is kept for that.
    static MATCHER: rquickjs::Result<Matcher> = Matcher::new();
}

/// A JavaScript runtime that only matches patterns, with the time at which its last match began.
struct Matcher {
    context: Context,
    started: Rc<Cell<Instant>>,
}

/// Whether `text` holds a match. An error names the pattern, and says why there is no answer.
pub fn is_found(pattern: &str, text: &str) -> Result<bool, String> {
    call("test", pattern, text)
}

/// The first group of the first match, or all of that match if the pattern has no group.
pub(crate) fn first_group(pattern: &str, text: &str) -> Result<Option<String>, String> {
    call("group", pattern, text)
}

fn call<T: for<'js> FromJs<'js>>(function: &str, pattern: &str, text: &str) -> Result<T, String> {
    MATCHER.with(|matcher| {
        matcher.as_ref().map_err(|error| format!("`{pattern}` cannot be tried: {error}"))?.call(function, pattern, text)
    })
}

impl Matcher {
    fn new() -> rquickjs::Result<Self> {
        let runtime = Runtime::new()?;
        let context = Context::full(&runtime)?;
        context.with(|ctx| ctx.eval::<(), _>(FUNCTIONS))?;
        let started = Rc::new(Cell::new(Instant::now()));
        let clock = Rc::clone(&started);
        runtime.set_interrupt_handler(Some(Box::new(move || clock.get().elapsed() > PATTERN_TIME)));
        Ok(Self { context, started })
    }

    fn call<T: for<'js> FromJs<'js>>(&self, function: &str, pattern: &str, text: &str) -> Result<T, String> {
        // The text is copied in, at up to two bytes for each of its own.
        self.context.runtime().set_memory_limit(PATTERN_MEMORY + 2 * text.len());
        self.started.set(Instant::now());
        self.context.with(|ctx| {
            let found = ctx.globals().get::<_, Function>(function).and_then(|function| function.call((pattern, text)));
            found.catch(&ctx).map_err(|error| match error {
                CaughtError::Exception(it) if it.get::<_, String>("name").is_ok_and(|name| name == "SyntaxError") => {
                    format!("`{pattern}` is not a valid pattern: {}", it.message().unwrap_or_default())
                }
                _ => format!(
                    "`{pattern}` backtracks beyond the limit of {PATTERN_TIME:?} or of its memory; \
                     avoid a repeat inside a repeat, as in `(a+)+`"
                ),
            })
        })
    }
}
