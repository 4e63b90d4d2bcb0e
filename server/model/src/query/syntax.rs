//! The parts of a JSONPath, by the names that RFC 9535 gives them.

/// One move from each node to some of its children, or to some of its descendants.
#[derive(Debug)]
pub(super) struct Segment<'a> {
    pub(super) is_descendant: bool,
    pub(super) selectors: Vec<Selector<'a>>,
}

#[derive(Debug)]
pub(super) enum Selector<'a> {
    /// A plain step, which may be a name or an index.
    Plain(&'a str),
    Name(String),
    Index(i64),
    Wildcard,
    Slice {
        start: Option<i64>,
        end: Option<i64>,
        step: i64,
    },
    Filter(Test<'a>),
}

/// What a filter asks of each node.
#[derive(Debug)]
pub(super) enum Test<'a> {
    Any(Vec<Test<'a>>),
    All(Vec<Test<'a>>),
    Not(Box<Test<'a>>),
    Exists(Nodes<'a>),
    Compare(Operand<'a>, Comparison, Operand<'a>),
    /// `match` if the pattern has to cover all of the text, or else `search`.
    Pattern {
        text: Operand<'a>,
        pattern: Operand<'a>,
        is_whole: bool,
    },
}

#[derive(Clone, Copy, Debug)]
pub(super) enum Comparison {
    Equal,
    NotEqual,
    Less,
    LessOrEqual,
    Greater,
    GreaterOrEqual,
}

/// One value, or nothing.
#[derive(Debug)]
pub(super) enum Operand<'a> {
    /// A value as JSON text.
    Literal(String),
    /// The value of the only node.
    Value(Nodes<'a>),
    Count(Nodes<'a>),
    Length(Box<Operand<'a>>),
}

/// A path inside a filter, from `@` or from `$`.
#[derive(Debug)]
pub(super) struct Nodes<'a> {
    pub(super) is_absolute: bool,
    pub(super) segments: Vec<Segment<'a>>,
}

impl Segment<'_> {
    /// Whether it leads from one node to one at most.
    pub(super) fn is_singular(&self) -> bool {
        !self.is_descendant
            && matches!(self.selectors[..], [Selector::Plain(_) | Selector::Name(_) | Selector::Index(_)])
    }

    pub(super) fn has_filter(&self) -> bool {
        self.selectors.iter().any(|selector| matches!(selector, Selector::Filter(_)))
    }

    pub(super) fn as_plain(&self) -> String {
        match &self.selectors[..] {
            [Selector::Plain(name), ..] => format!("[\"{name}\"]"),
            [Selector::Name(name), ..] => format!("[\"{name}\"]"),
            _ => "[0]".to_owned(),
        }
    }
}
