//! The syntax tree of a query.

/// A valid query, with what it needs from a document.
pub(crate) struct Query<'q> {
    pub(crate) expr: Expr<'q>,
    /// The prefixes of its name tests.
    pub(crate) prefixes: Vec<&'q str>,
    pub(crate) uses_namespace_axis: bool,
}

/// An expression. Repetition is kept in lists, so the tree is only as deep as the query's brackets.
pub(crate) enum Expr<'q> {
    Number(f64),
    Text(String),
    /// The root of the document.
    Root,
    /// The context node.
    Context,
    Call(Function, Vec<Expr<'q>>),
    /// A first operand, and the operations that are applied to it from left to right.
    Chain(Box<Expr<'q>>, Vec<(Operator, Expr<'q>)>),
    Union(Vec<Expr<'q>>),
    /// A node-set and its predicates.
    Filter(Box<Expr<'q>>, Vec<Expr<'q>>),
    /// A node-set and the steps that are taken from it.
    Path(Box<Expr<'q>>, Vec<Step<'q>>),
}

impl Expr<'_> {
    /// Whether the value is a node-set. Without variables, that is known before evaluation.
    pub(crate) fn is_node_set(&self) -> bool {
        match self {
            Self::Root | Self::Context | Self::Union(_) | Self::Filter(..) | Self::Path(..) => true,
            Self::Call(function, _) => *function == Function::Id,
            Self::Number(_) | Self::Text(_) | Self::Chain(..) => false,
        }
    }
}

/// A location step, such as `child::item[1]`.
pub(crate) struct Step<'q> {
    pub(crate) axis: Axis,
    pub(crate) test: NodeTest<'q>,
    pub(crate) predicates: Vec<Expr<'q>>,
}

/// What a step asks of the nodes on its axis.
pub(crate) enum NodeTest<'q> {
    /// A name test, in which `*` leaves the local name open.
    Name {
        prefix: Option<&'q str>,
        local: Option<&'q str>,
    },
    Node,
    Text,
    Comment,
    /// A processing instruction, with the given target if there is one.
    Instruction(Option<String>),
}

/// The direction of a step.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Axis {
    Ancestor,
    AncestorOrSelf,
    Attribute,
    Child,
    Descendant,
    DescendantOrSelf,
    Following,
    FollowingSibling,
    Itself,
    Namespace,
    Parent,
    Preceding,
    PrecedingSibling,
}

/// A binary operator other than `|`.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Operator {
    Or,
    And,
    Compare(Comparison),
    Add,
    Subtract,
    Multiply,
    Divide,
    Modulo,
}

/// An operator that compares two values.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Comparison {
    Equal,
    NotEqual,
    Less,
    LessOrEqual,
    Greater,
    GreaterOrEqual,
}

/// A function of the core library.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Function {
    Boolean,
    Ceiling,
    Concat,
    Contains,
    Count,
    False,
    Floor,
    Id,
    Lang,
    Last,
    LocalName,
    Name,
    NamespaceUri,
    NormalizeSpace,
    Not,
    Number,
    Position,
    Round,
    StartsWith,
    String,
    StringLength,
    Substring,
    SubstringAfter,
    SubstringBefore,
    Sum,
    Translate,
    True,
}
