//! From the text of a call to a function and its named arguments.

use serde_json::{Map, Value};

use crate::arguments::Arguments;
use crate::error::{FakerError, Result, quoted};
use crate::function::Function;
use crate::lookup;

/// The JSON5 parser recurses without a limit, so deep nesting would overflow the stack.
const MAX_BRACKETS: usize = 200;

pub(crate) fn parse(call: &str) -> Result<(&'static Function, Arguments)> {
    let (name, rest) = call.split_once('(').unwrap_or((call, ""));
    let function = lookup::find(name.trim())?;
    let Some(list) = rest.trim_end().strip_suffix(')') else {
        return Err(function.misuse(format!("a call of `{}` must end with a pair of parentheses", function.name)));
    };
    let named = name_values(function, parse_values(function, list)?)?;
    Ok((function, Arguments::new(function, named)))
}

fn parse_values(function: &Function, list: &str) -> Result<Vec<Value>> {
    let name = function.name;
    if list.matches(['[', '{']).count() > MAX_BRACKETS {
        return Err(function.misuse(format!("the arguments of `{name}` may open at most {MAX_BRACKETS} brackets")));
    }
    // The line break keeps a `//` comment from swallowing the bracket.
    json5::from_str(&format!("[{list}\n]")).map_err(|error| {
        // The code alone, because the position would count from the added bracket.
        let reason = error.code().map_or_else(|| error.to_string(), |code| code.to_string());
        FakerError {
            message: format!("the arguments of `{name}` are not JSON values: {reason}"),
            help: "separate values with commas and put text in quotes; expressions are not evaluated".to_owned(),
            suggestion: None,
        }
    })
}

fn name_values(function: &Function, values: Vec<Value>) -> Result<Map<String, Value>> {
    let (name, positional, options) = (function.name, function.positional_names(), function.option_names());
    if let [Value::Object(given)] = values.as_slice()
        && !options.is_empty()
    {
        return match given.keys().find(|key| !options.contains(&key.as_str())) {
            Some(key) => Err(function.misuse(format!("`{name}` has no option `{key}`, only {}", quoted(options)))),
            None => Ok(given.clone()),
        };
    }
    if values.len() > positional.len() {
        let accepted = match (positional.is_empty(), options.is_empty()) {
            (true, true) => "no arguments".to_owned(),
            (true, false) => "one object of options".to_owned(),
            (false, true) => format!("only {}", quoted(positional.iter().copied())),
            (false, false) => format!("either {} or one object of options", quoted(positional.iter().copied())),
        };
        let extra = &values[positional.len()];
        return Err(function.misuse(format!("`{name}` takes {accepted}, so `{extra}` is not expected")));
    }
    Ok(positional.into_iter().map(str::to_owned).zip(values).collect())
}
