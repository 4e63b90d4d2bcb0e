//! Splits a file at its `###` lines, and sorts the lines between them.

/// What stands between two separators.
#[derive(Default)]
pub(super) struct Block<'a> {
    pub(super) title: &'a str,
    /// The number of its request line.
    pub(super) line: usize,
    pub(super) comments: Vec<&'a str>,
    /// Comments such as `# @name login`, each as its word and the rest.
    pub(super) settings: Vec<(&'a str, &'a str)>,
    /// Each `@name = value`, with its line.
    pub(super) variables: Vec<(usize, &'a str, &'a str)>,
    /// The request line and the headers. Without them, the block has no request.
    pub(super) head: Vec<&'a str>,
    pub(super) body: Vec<&'a str>,
    /// Each with whether it runs before the request.
    pub(super) scripts: Vec<(bool, Script<'a>)>,
    /// The lines that save a response, or name a saved one.
    pub(super) outputs: Vec<&'a str>,
    /// JetBrains' `import` and `run` lines, each with its number.
    pub(super) commands: Vec<(usize, &'a str)>,
    /// What could not be read.
    pub(super) errors: Vec<String>,
}

pub(super) enum Script<'a> {
    Inline(String),
    File(&'a str),
}

type Lines<'a> = std::iter::Peekable<std::iter::Enumerate<std::str::Lines<'a>>>;

/// Which part of a block a line is in.
#[derive(PartialEq)]
enum Stage {
    Above,
    Head,
    Body,
    Below,
}

pub(super) fn split(text: &str) -> Vec<Block<'_>> {
    let (mut blocks, mut lines) = (Vec::new(), text.lines().enumerate().peekable());
    while lines.peek().is_some() {
        let title = lines.next_if(|(_, line)| is_separator(line)).map_or("", |(_, line)| words_of(line));
        blocks.push(Block { title, ..Block::default() }.read(&mut lines));
    }
    blocks
}

fn is_separator(line: &str) -> bool {
    line.trim_start().starts_with("###")
}

fn comment_of(line: &str) -> Option<&str> {
    line.trim_start().strip_prefix('#').or_else(|| line.trim_start().strip_prefix("//"))
}

/// A comment without the marks around it. A rule of dashes has no words.
fn words_of(comment: &str) -> &str {
    let words = comment.trim_matches(|c: char| c == '#' || c.is_whitespace());
    if words.contains(char::is_alphanumeric) { words } else { "" }
}

fn variable_of(line: &str) -> Option<(&str, &str)> {
    let (name, value) = line.trim().strip_prefix('@')?.split_once('=')?;
    Some((name.trim(), value.trim())).filter(|(name, _)| !name.is_empty() && !name.contains(' '))
}

impl<'a> Block<'a> {
    /// What `# @name` calls it.
    pub(super) fn name(&self) -> Option<&'a str> {
        self.settings.iter().rfind(|(word, _)| *word == "name").map(|(_, name)| *name)
    }

    fn read(mut self, lines: &mut Lines<'a>) -> Self {
        let (mut stage, mut body) = (Stage::Above, Vec::new());
        while let Some((index, line)) = lines.next_if(|(_, line)| !is_separator(line)) {
            let trimmed = line.trim();
            if line.starts_with(">>") || line.starts_with("<> ") {
                self.outputs.push(trimmed);
                stage = Stage::Below;
            } else if let Some(rest) =
                line.strip_prefix('>').filter(|it| it.trim_start().starts_with("{%") || it.trim_end().ends_with(".js"))
            {
                self.add_script(false, rest, lines);
                stage = Stage::Below;
            } else if stage == Stage::Body {
                body.push((index, line));
            } else if trimmed.is_empty() {
                stage = if stage == Stage::Head { Stage::Body } else { stage };
            } else if self.add_aside(index, line) {
                continue;
            } else if let Some(rest) = trimmed.strip_prefix('<').filter(|_| stage == Stage::Above) {
                self.add_script(true, rest, lines);
            } else if stage == Stage::Above && (line.starts_with("import ") || line.starts_with("run ")) {
                self.commands.push((index + 1, trimmed));
            } else if stage == Stage::Below {
                self.errors.push(format!("line {}, which follows the request", index + 1));
            } else {
                self.line = if stage == Stage::Above { index + 1 } else { self.line };
                self.head.push(trimmed);
                stage = Stage::Head;
            }
        }
        self.set_body(body);
        self
    }

    /// Takes a comment or a variable, and says whether the line was one.
    fn add_aside(&mut self, index: usize, line: &'a str) -> bool {
        if let Some((name, value)) = variable_of(line) {
            self.variables.push((index + 1, name, value));
            return true;
        }
        let Some(comment) = comment_of(line) else { return false };
        match comment.trim().strip_prefix('@').filter(|it| variable_of(comment).is_none() || it.starts_with("name")) {
            Some(setting) => {
                let (word, rest) = setting.split_once([' ', '=']).unwrap_or((setting, ""));
                self.settings.push((word, rest.trim_matches([' ', '='])));
            }
            None => self.comments.extend(Some(words_of(comment)).filter(|words| !words.is_empty())),
        }
        true
    }

    /// Comments and variables may follow a body. Inside one, a comment counts only where it cannot be meant as text.
    fn set_body(&mut self, mut lines: Vec<(usize, &'a str)>) {
        let is_text = |line: &str| !line.trim().is_empty() && comment_of(line).is_none() && variable_of(line).is_none();
        let head = self.head.join("\n").to_ascii_lowercase();
        let first_text = lines.iter().map(|(_, line)| line.trim()).find(|line| is_text(line)).unwrap_or_default();
        let assumed = if first_text.starts_with(['{', '[']) { "json" } else { "" };
        let content_type =
            head.split_once("content-type:").and_then(|(_, rest)| rest.lines().next()).unwrap_or(assumed);
        let has_comments = content_type.contains("json") || content_type.contains("urlencoded");
        let mut end = lines.iter().rposition(|(_, line)| is_text(line)).map_or(0, |last| last + 1);
        // Plain text goes on to the next blank line.
        if end > 0 && content_type.contains("text/") && !content_type.contains("xml") {
            end += lines[end..].iter().take_while(|(_, line)| !line.trim().is_empty()).count();
        }
        for (index, line) in lines.split_off(end) {
            self.add_aside(index, line);
        }
        for (index, line) in lines.into_iter().skip_while(|(_, line)| line.trim().is_empty()) {
            if has_comments && comment_of(line).is_some() {
                self.add_aside(index, line);
            } else if !self.body.is_empty() || !line.trim().is_empty() {
                self.body.push(line);
            }
        }
    }

    /// `start` follows the `<` or the `>`.
    fn add_script(&mut self, is_before: bool, start: &'a str, lines: &mut Lines<'a>) {
        let Some(mut line) = start.trim().strip_prefix("{%") else {
            return self.scripts.push((is_before, Script::File(start.trim())));
        };
        let mut source = Vec::new();
        loop {
            if let Some(last) = line.trim_end().strip_suffix("%}") {
                source.push(last);
                break;
            }
            source.push(line);
            let Some((_, next)) = lines.next_if(|(_, line)| !is_separator(line)) else {
                self.errors.push("a script that is never closed with `%}`".to_owned());
                break;
            };
            line = next;
        }
        self.scripts.push((is_before, Script::Inline(source.join("\n").trim_start_matches([' ', '\n']).to_owned())));
    }
}
