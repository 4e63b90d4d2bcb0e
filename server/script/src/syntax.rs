//! Finds a syntax error in JavaScript without running any of it.

use rquickjs::context::intrinsic::{Eval, RegExpCompiler};
use rquickjs::{Context, Runtime};

use crate::embedded::{SCRIPT_NAME, compile_behind};
use crate::limits::EMBEDDED_MEMORY;

/// The line and the message of the first error.
pub fn syntax_error(source: &str) -> Option<(usize, String)> {
    let runtime = Runtime::new().ok()?;
    runtime.set_memory_limit(EMBEDDED_MEMORY);
    Context::custom::<(Eval, RegExpCompiler)>(&runtime).ok()?.with(|ctx| {
        // All of a text is compiled before its first statement runs, and that one ends it.
        compile_behind(&ctx, "throw 0;", source).err()?;
        let thrown = ctx.catch().into_exception()?;
        let is_syntax = thrown.get::<_, String>("name").is_ok_and(|name| name == "SyntaxError");
        let (message, stack) = (thrown.message().filter(|_| is_syntax)?, thrown.stack().unwrap_or_default());
        let line = stack.split_once(SCRIPT_NAME).and_then(|(_, place)| place.split([':', '\n']).nth(1)?.parse().ok());
        Some((line.unwrap_or(1), message))
    })
}
