use crate::{Shift, Span, Text, TextEdit};
use std::fmt;

macro_rules! codes {
    ($($variant:ident = $name:literal,)*) => {
        /// What kind of problem it is. The names are stable; `docs/diagnostics.md` explains each.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        pub enum Code {
            $($variant,)*
        }

        impl Code {
            pub const ALL: &[Self] = &[$(Self::$variant,)*];

            pub fn name(self) -> &'static str {
                match self {
                    $(Self::$variant => $name,)*
                }
            }
        }
    };
}

codes! {
    AppWouldDamage = "app-would-damage",
    AssertionFailed = "assertion-failed",
    BrokenLink = "broken-link",
    CaptureFailed = "capture-failed",
    ContractViolated = "contract-violated",
    DanglingRequestReference = "dangling-request-reference",
    Deprecated = "deprecated",
    DuplicateName = "duplicate-name",
    HiddenInheritedRows = "hidden-inherited-rows",
    IgnoredContent = "ignored-content",
    InvalidAssertion = "invalid-assertion",
    InvalidAuth = "invalid-auth",
    InvalidBlock = "invalid-block",
    InvalidBody = "invalid-body",
    InvalidDescription = "invalid-description",
    InvalidEnvironment = "invalid-environment",
    InvalidFaker = "invalid-faker",
    InvalidGraphql = "invalid-graphql",
    InvalidJson = "invalid-json",
    InvalidOption = "invalid-option",
    InvalidParameter = "invalid-parameter",
    InvalidRequest = "invalid-request",
    InvalidScript = "invalid-script",
    InvalidShortForm = "invalid-short-form",
    InvalidStitch = "invalid-stitch",
    InvalidTool = "invalid-tool",
    LiteralCredential = "literal-credential",
    MergeConflict = "merge-conflict",
    MissingSection = "missing-section",
    MissingUid = "missing-uid",
    NestedBlock = "nested-block",
    NonportableFence = "nonportable-fence",
    NotImported = "not-imported",
    NotPortable = "not-portable",
    OutdatedRecord = "outdated-record",
    PluginDisabled = "plugin-disabled",
    PluginFailed = "plugin-failed",
    PluginIncompatible = "plugin-incompatible",
    PluginNotInstalled = "plugin-not-installed",
    PluginTooOld = "plugin-too-old",
    PrivateFileNotIgnored = "private-file-not-ignored",
    ReadonlyMutating = "readonly-mutating",
    RecordFailed = "record-failed",
    RecordedSecret = "recorded-secret",
    RequestFailed = "request-failed",
    ResponseDrifted = "response-drifted",
    ScriptFailed = "script-failed",
    StaleBuffer = "stale-buffer",
    SurplusBlock = "surplus-block",
    UnboundParam = "unbound-param",
    UnconvertibleCurl = "unconvertible-curl",
    UndefinedVariable = "undefined-variable",
    UnfetchedDescription = "unfetched-description",
    UnfilledPathParameter = "unfilled-path-parameter",
    UnknownBlock = "unknown-block",
    UnknownMember = "unknown-member",
    UnknownOperation = "unknown-operation",
    UnquotedCell = "unquoted-cell",
    UnreadableFile = "unreadable-file",
    UnresolvedPlaceholder = "unresolved-placeholder",
    UnsafeParam = "unsafe-param",
    UnsupportedBlock = "unsupported-block",
    VariableCycle = "variable-cycle",
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Severity {
    /// Stops its section.
    Error,
    Warning,
    /// Nothing is lost yet.
    Hint,
}

impl Severity {
    pub fn name(self) -> &'static str {
        match self {
            Self::Error => "error",
            Self::Warning => "warning",
            Self::Hint => "hint",
        }
    }
}

/// A fault with its place and remedy. The terminal, the editor and an agent all render this one value.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Problem {
    pub code: Code,
    pub severity: Severity,
    pub span: Span,
    pub message: String,
    pub help: Option<String>,
    pub fix: Option<Box<Fix>>,
    /// What it is about, for code that acts on it. The message is only for people.
    pub subject: Option<Box<Subject>>,
}

/// The thing that a problem is about.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Subject {
    /// An environment variable that has no value, and the defined name that it may be a misspelling of.
    Variable { name: String, closest: Option<String> },
    /// The name of a captured variable that has no value, without `process.` and without a path into it.
    Capture(String),
    /// A description that many sections share, so that one report of it is enough.
    Description,
    /// The id of a plugin.
    Plugin(String),
}

/// Edits that mend a problem in the file where it stands.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Fix {
    pub title: String,
    pub edits: Vec<TextEdit>,
}

impl Problem {
    pub fn error(code: Code, span: Span, message: impl Into<String>) -> Self {
        Self { code, severity: Severity::Error, span, message: message.into(), help: None, fix: None, subject: None }
    }

    pub fn warning(code: Code, span: Span, message: impl Into<String>) -> Self {
        Self::error(code, span, message).with_severity(Severity::Warning)
    }

    #[must_use]
    pub fn with_severity(self, severity: Severity) -> Self {
        Self { severity, ..self }
    }

    #[must_use]
    pub fn with_help(self, help: impl Into<String>) -> Self {
        Self { help: Some(help.into()), ..self }
    }

    #[must_use]
    pub fn with_fix(self, title: impl Into<String>, edits: impl IntoIterator<Item = TextEdit>) -> Self {
        Self { fix: Some(Box::new(Fix { title: title.into(), edits: edits.into_iter().collect() })), ..self }
    }

    #[must_use]
    pub fn with_subject(self, subject: Subject) -> Self {
        Self { subject: Some(Box::new(subject)), ..self }
    }

    pub fn subject(&self) -> Option<&Subject> {
        self.subject.as_deref()
    }

    /// Offers the known name that `written` is a misspelling of, or else lists them all.
    #[must_use]
    pub fn with_choices<'a>(self, written: &Text, known: impl IntoIterator<Item = &'a str> + Clone) -> Self {
        match crate::closest(&written.value, known.clone()) {
            Some(name) => self.with_respelling(written.span, name),
            None => self.with_help(format!("use one of {}", crate::quoted_list(known))),
        }
    }

    #[must_use]
    pub fn with_respelling(self, span: Span, name: &str) -> Self {
        self.with_help(format!("did you mean `{name}`?"))
            .with_fix(format!("Change to `{name}`"), [TextEdit::replace(span, name)])
    }

    pub fn is_error(&self) -> bool {
        self.severity == Severity::Error
    }
}

/// The message and its remedy, on one line.
impl fmt::Display for Problem {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.message)?;
        let separator = if self.message.contains('\n') { "\n" } else { "; " };
        self.help.iter().try_for_each(|help| write!(f, "{separator}{help}"))
    }
}

impl Shift for Problem {
    fn shift(&mut self, by: isize) {
        self.span.shift(by);
        if let Some(fix) = &mut self.fix {
            fix.edits.shift(by);
        }
    }
}
