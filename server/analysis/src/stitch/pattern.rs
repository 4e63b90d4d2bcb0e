//! Voiden's globs: `*`, `?` and `**`, against a whole path from the project root. Brackets and braces are plain text.

/// An entry of a stitch's `include` or `exclude`.
#[derive(Clone, Debug)]
pub struct Pattern(Vec<Token>);

#[derive(Clone, Copy, Debug)]
enum Token {
    /// `**/`: any folders, or none.
    Folders,
    /// `**`
    Anything,
    /// `*`
    WithinName,
    /// `?`
    One,
    Exactly(char),
}

/// A path as people write it, in the form that it is matched in.
pub(super) fn from_root(written: &str) -> String {
    written.trim().replace('\\', "/").trim_start_matches("./").trim_start_matches('/').to_owned()
}

impl Pattern {
    pub fn new(written: &str) -> Self {
        let characters: Vec<char> = from_root(written).chars().collect();
        let (mut rest, mut tokens) = (&characters[..], Vec::new());
        while let Some(&first) = rest.first() {
            let starts_name = matches!(tokens.last(), None | Some(Token::Folders | Token::Exactly('/')));
            let (token, length) = match rest {
                ['*', '*', '/', ..] if starts_name => (Token::Folders, 3),
                ['*', '*', ..] => (Token::Anything, 2),
                ['*', ..] => (Token::WithinName, 1),
                ['?', ..] => (Token::One, 1),
                _ => (Token::Exactly(first), 1),
            };
            tokens.push(token);
            rest = &rest[length..];
        }
        Self(tokens)
    }

    /// A pattern for a label, in which a slash is a character like any other.
    pub fn of_label(written: &str) -> Self {
        let token = |character| match character {
            '*' => Token::Anything,
            '?' => Token::One,
            other => Token::Exactly(other),
        };
        Self(written.chars().map(token).collect())
    }

    pub fn matches(&self, path: &str) -> bool {
        let path: Vec<char> = path.chars().collect();
        // For each length, whether the tokens so far can cover that much of the path. Nothing backtracks.
        let mut covers: Vec<bool> = (0..=path.len()).map(|length| length == 0).collect();
        for token in &self.0 {
            let before = covers.clone();
            covers[0] &= !matches!(token, Token::One | Token::Exactly(_));
            let mut has_started = false;
            for (at, &character) in path.iter().enumerate() {
                has_started |= before[at];
                covers[at + 1] = match *token {
                    Token::Folders => before[at + 1] || (has_started && character == '/'),
                    Token::Anything => before[at + 1] || has_started,
                    Token::WithinName => before[at + 1] || (covers[at] && character != '/'),
                    Token::One => before[at] && character != '/',
                    Token::Exactly(wanted) => before[at] && character == wanted,
                };
            }
        }
        covers[path.len()]
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn patterns_match_whole_paths() {
        for (pattern, fitting, other) in [
            ("**/*.void", "a.void", "a.voids"),
            ("**/a.void", "x/y/a.void", "x/ba.void"),
            ("x/**/a.void", "x/a.void", "xa.void"),
            ("x/**", "x/y/a.void", "y/x/a.void"),
            ("x/**.void", "x/y/a.void", "X/a.void"),
            ("*.void", "a.void", "x/a.void"),
            ("x?a.void", "xéa.void", "x/a.void"),
            ("[id]/{a,b}.void", "[id]/{a,b}.void", "i/a.void"),
            (".\\x\\*.void", "x/a.void", "a.void"),
        ] {
            assert!(Pattern::new(pattern).matches(fitting), "{pattern} {fitting}");
            assert!(!Pattern::new(pattern).matches(other), "{pattern} {other}");
        }
    }
}
