//! A script's source and language.

/// The language of a script.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Default)]
pub enum Language {
    #[default]
    JavaScript,
    Python,
    Shell,
}

impl Language {
    pub(crate) const ALL: [Self; 3] = [Self::JavaScript, Self::Python, Self::Shell];

    pub fn named(name: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|it| it.name().eq_ignore_ascii_case(name))
    }

    /// Its name in the `language` of a block.
    pub fn name(self) -> &'static str {
        match self {
            Self::JavaScript => "javascript",
            Self::Python => "python",
            Self::Shell => "shell",
        }
    }
}

/// The code of a script, with its language.
#[derive(Debug, Clone, PartialEq, Eq, Default)]
pub struct Script {
    pub language: Language,
    pub source: String,
}

impl Script {
    /// Whether the source holds only comments and whitespace.
    pub fn is_blank(&self) -> bool {
        let mut rest = self.source.trim_start();
        while let Some(after) = self.skip_comment(rest) {
            rest = after.trim_start();
        }
        rest.is_empty()
    }

    fn skip_comment<'a>(&self, text: &'a str) -> Option<&'a str> {
        let next_line = |comment: &'a str| comment.split_once('\n').map_or("", |(_, after)| after);
        match self.language {
            Language::JavaScript => match text.strip_prefix("/*") {
                Some(comment) => comment.split_once("*/").map(|(_, after)| after),
                None => text.strip_prefix("//").map(next_line),
            },
            Language::Python | Language::Shell => text.strip_prefix('#').map(next_line),
        }
    }
}

/// A line that a script or a plugin has logged.
#[derive(Debug, Clone, PartialEq, Eq, Default, serde::Deserialize)]
pub struct Log {
    /// The level: `log`, `info`, `debug`, `warn` or `error`.
    pub level: String,
    pub message: String,
}
