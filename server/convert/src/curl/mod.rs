//! Reads `curl` commands as sections that send the same requests.

use voiden_ls_model::write::NewSection;

mod command;
mod data;
mod form;
mod glob;
mod headers;
mod options;
mod shell;
mod variables;

pub use variables::Variables;

/// Whether a line starts a command, perhaps behind a prompt.
pub fn starts(line: &str) -> bool {
    without_prompt(line).split_once([' ', '\t']).is_some_and(|(program, _)| is_curl(program))
}

fn is_curl(program: &str) -> bool {
    program == "curl" || program.eq_ignore_ascii_case("curl.exe")
}

fn without_prompt(text: &str) -> &str {
    text.trim_start_matches('\u{feff}').trim_start().trim_start_matches("$ ")
}

/// Reads the command that `text` starts with, and gives its length. An error says why it cannot be carried over.
pub fn parse(text: &str, variables: &Variables) -> Result<(Vec<NewSection>, usize), String> {
    let command = without_prompt(text);
    let split = shell::split(command)?;
    let mut variables = variables.clone();
    variables.names.extend(split.variables);
    Ok((from_words(&split.words, &variables)?, text.len() - command.len() + split.length))
}

/// Reads a text that holds nothing but commands and comments. It gives at least one section.
pub fn parse_all(text: &str, variables: &Variables) -> Result<Vec<NewSection>, String> {
    let mut sections = Vec::new();
    let mut rest = without_comments(text);
    for number in 1.. {
        let parsed = parse(rest, variables);
        let (more, length) = parsed.map_err(|it| if number > 1 { format!("in command {number}, {it}") } else { it })?;
        sections.extend(more);
        rest = without_comments(&rest[length..]);
        if rest.is_empty() {
            break;
        }
        if !starts(rest) {
            return Err("more follows the command; end each of its lines but the last with `\\`".to_owned());
        }
    }
    Ok(sections)
}

fn without_comments(text: &str) -> &str {
    let mut rest = text.trim_start_matches('\u{feff}').trim_start();
    while rest.starts_with('#') {
        rest = rest.split_once('\n').map_or("", |(_, below)| below.trim_start());
    }
    rest
}

/// The words of a command that a shell has split already. The first may be `curl`.
pub fn from_words(words: &[String], variables: &Variables) -> Result<Vec<NewSection>, String> {
    let arguments = words.split_first().filter(|(first, _)| is_curl(first)).map_or(words, |(_, rest)| rest);
    let mut sections = Vec::new();
    for options in options::read(arguments)?.split(|(name, _)| *name == "next") {
        sections.extend(command::sections(options, variables)?);
    }
    Ok(sections)
}
