//! Puts other people's text into Markdown so that it stays text.

fn longest_backtick_run(text: &str) -> usize {
    text.split(|c| c != '`').map(str::len).max().unwrap_or(0)
}

pub(crate) fn code(text: &str) -> String {
    let text = text.replace(char::is_control, " ");
    let marks = "`".repeat(longest_backtick_run(&text) + 1);
    let padding = if text.is_empty() || text.contains('`') { " " } else { "" };
    format!("{marks}{padding}{text}{padding}{marks}")
}

pub fn fenced(language: &str, text: &str) -> String {
    let marks = "`".repeat((longest_backtick_run(text) + 1).max(3));
    format!("{marks}{language}\n{}\n{marks}", text.trim_end_matches('\n'))
}

/// A description's Markdown without its links, images and HTML, which an editor would load.
pub(crate) fn prose(text: &str) -> String {
    const MAX_CHARACTERS: usize = 1500;
    let start: String = text.trim().chars().take(MAX_CHARACTERS).collect();
    let ending = if start.len() < text.trim().len() { "…" } else { "" };
    start.replace('\\', "\\\\").replace('[', "\\[").replace('<', "\\<") + ending
}
