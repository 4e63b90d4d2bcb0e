//! Finds a syntax error in JavaScript without running any of it.

use rquickjs::context::intrinsic::{Eval, RegExpCompiler};
use rquickjs::{Context, Runtime};

use crate::embedded::{SCRIPT_NAME, compile_as};
use crate::limits::EMBEDDED_MEMORY;

/// The line and the message of the first error.
pub fn syntax_error(source: &str) -> Option<(usize, String)> {
    let (line, message) = compile(source)?;
    let ends: Vec<usize> = source.match_indices('\n').map(|(end, _)| end).collect();
    Some(match line {
        // The engine has come to the end of the function that the script is put into.
        Some(line) if line > ends.len() + 1 => (line, "it ends too early, or its brackets do not pair up".to_owned()),
        Some(line) => (line, message),
        // A faulty regular expression has no place. It is on the first line at which the same error arises.
        None => (1 + ends.partition_point(|end| compile(&source[..*end]).is_none_or(|it| it.1 != message)), message),
    })
}

fn compile(source: &str) -> Option<(Option<usize>, String)> {
    let runtime = Runtime::new().ok()?;
    runtime.set_memory_limit(EMBEDDED_MEMORY);
    Context::custom::<(Eval, RegExpCompiler)>(&runtime).ok()?.with(|ctx| {
        // All of a text is compiled before its first statement runs, and that one ends it.
        compile_as(&ctx, SCRIPT_NAME, "throw 0;", source).err()?;
        let thrown = ctx.catch().into_exception()?;
        let is_syntax = thrown.get::<_, String>("name").is_ok_and(|name| name == "SyntaxError");
        let (message, stack) = (thrown.message().filter(|_| is_syntax)?, thrown.stack().unwrap_or_default());
        let line = stack.split_once(SCRIPT_NAME).and_then(|(_, place)| place.split([':', '\n']).nth(1)?.parse().ok());
        Some((line, message))
    })
}
