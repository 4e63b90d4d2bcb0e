//! Adding to a person's file without mixing line ends.

/// Lines that end in `\n`, with the line ends that `file` has.
pub fn like(file: &str, lines: &str) -> String {
    let uses_crlf = file.split_once('\n').is_some_and(|(first, _)| first.ends_with('\r'));
    if uses_crlf { lines.replace("\r\n", "\n").replace('\n', "\r\n") } else { lines.to_owned() }
}

/// `file` with `lines` at its end, starting on a line of their own.
pub fn appended(file: &str, lines: &str) -> String {
    let gap = if file.is_empty() || file.ends_with('\n') { "" } else { "\n" };
    file.to_owned() + &like(file, &format!("{gap}{lines}"))
}
