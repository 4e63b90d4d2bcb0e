//! The other clients whose scripts run as they are written.

/// Postman sends no body with these, unless it is told to.
pub const METHODS_WITHOUT_BODY: [&str; 5] = ["GET", "HEAD", "COPY", "PURGE", "UNLOCK"];

/// The client that a section, or a script, was written for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Dialect {
    Postman,
    Bruno,
    Insomnia,
    JetBrains,
}

impl Dialect {
    pub const ALL: [Self; 4] = [Self::Postman, Self::Bruno, Self::Insomnia, Self::JetBrains];

    pub fn named(name: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|it| it.name().eq_ignore_ascii_case(name))
    }

    /// Its name in the option `dialect`.
    pub fn name(self) -> &'static str {
        match self {
            Self::Postman => "postman",
            Self::Bruno => "bruno",
            Self::Insomnia => "insomnia",
            Self::JetBrains => "jetbrains",
        }
    }

    /// Whether the client's own runner passes a response that no test has looked at, whatever its status.
    pub fn passes_untested_status(self) -> bool {
        matches!(self, Self::Postman | Self::Bruno)
    }

    /// What only a script for this client would say.
    fn markers(self) -> &'static [&'static str] {
        match self {
            Self::Postman => &["pm.", "postman.", "tests[", "responseBody", "responseCode."],
            Self::Bruno => &["bru."],
            Self::Insomnia => &["insomnia."],
            Self::JetBrains => &["client.test(", "client.assert(", "client.global."],
        }
    }

    /// Whose interface some JavaScript gets, in a section of this dialect or of none. No answer means `voiden`.
    pub fn of_script(source: &str, section: Option<Self>) -> Option<Self> {
        let is_marked = |dialect: &Self| dialect.markers().iter().any(|marker| mentions(source, marker));
        match section {
            Some(dialect) if is_marked(&dialect) => Some(dialect),
            _ if mentions(source, "voiden") || mentions(source, "vd.") => None,
            Some(dialect) => Some(dialect),
            None => Self::ALL.into_iter().find(is_marked),
        }
    }
}

/// Whether some code names a global that starts so. It passes over comment lines, and members of that name.
pub fn mentions(source: &str, start: &str) -> bool {
    source.match_indices(start).any(|(at, _)| {
        let before = &source[..at];
        let is_inside_word = before.ends_with(|c: char| c.is_alphanumeric() || "_$./-@\"'".contains(c));
        !is_inside_word && !before.rsplit('\n').next().unwrap_or_default().trim_start().starts_with("//")
    })
}

#[cfg(test)]
mod tests {
    use super::Dialect::{self, Bruno, JetBrains, Postman};

    #[test]
    fn a_script_gets_the_interface_that_it_names() {
        for (source, section, expected) in [
            ("pm.test('a')", None, Some(Postman)),
            ("if (1) client.global.set('a', 1)", None, Some(JetBrains)),
            ("// pm.test('a')\nconsole.log(rpm.value, 'https://postman.com')", None, None),
            ("const pm = {}; pm.a = voiden.response", None, None),
            ("test('a', () => {})", Some(Bruno), Some(Bruno)),
            ("voiden.assert(1, '==', 1)", Some(Postman), None),
            ("pm.test('uses voiden')", Some(Postman), Some(Postman)),
        ] {
            assert_eq!(Dialect::of_script(source, section), expected, "{source}");
        }
    }
}
