//! The names that XPath 1.0 gives to axes, functions and operators.

use super::ast::{Axis, Comparison, Expr, Function, Operator};

const AXES: [(&str, Axis); 13] = [
    ("ancestor", Axis::Ancestor),
    ("ancestor-or-self", Axis::AncestorOrSelf),
    ("attribute", Axis::Attribute),
    ("child", Axis::Child),
    ("descendant", Axis::Descendant),
    ("descendant-or-self", Axis::DescendantOrSelf),
    ("following", Axis::Following),
    ("following-sibling", Axis::FollowingSibling),
    ("namespace", Axis::Namespace),
    ("parent", Axis::Parent),
    ("preceding", Axis::Preceding),
    ("preceding-sibling", Axis::PrecedingSibling),
    ("self", Axis::Itself),
];

/// Each function, with the least and the most arguments that it takes.
const FUNCTIONS: [(&str, Function, usize, usize); 27] = [
    ("boolean", Function::Boolean, 1, 1),
    ("ceiling", Function::Ceiling, 1, 1),
    ("concat", Function::Concat, 2, usize::MAX),
    ("contains", Function::Contains, 2, 2),
    ("count", Function::Count, 1, 1),
    ("false", Function::False, 0, 0),
    ("floor", Function::Floor, 1, 1),
    ("id", Function::Id, 1, 1),
    ("lang", Function::Lang, 1, 1),
    ("last", Function::Last, 0, 0),
    ("local-name", Function::LocalName, 0, 1),
    ("name", Function::Name, 0, 1),
    ("namespace-uri", Function::NamespaceUri, 0, 1),
    ("normalize-space", Function::NormalizeSpace, 0, 1),
    ("not", Function::Not, 1, 1),
    ("number", Function::Number, 0, 1),
    ("position", Function::Position, 0, 0),
    ("round", Function::Round, 1, 1),
    ("starts-with", Function::StartsWith, 2, 2),
    ("string", Function::String, 0, 1),
    ("string-length", Function::StringLength, 0, 1),
    ("substring", Function::Substring, 2, 3),
    ("substring-after", Function::SubstringAfter, 2, 2),
    ("substring-before", Function::SubstringBefore, 2, 2),
    ("sum", Function::Sum, 1, 1),
    ("translate", Function::Translate, 3, 3),
    ("true", Function::True, 0, 0),
];

/// The node tests that are written like calls.
pub(super) const NODE_TYPES: [&str; 4] = ["comment", "node", "processing-instruction", "text"];

/// Functions of later versions of XPath that people often try. A similar name would be a misleading suggestion.
const LATER_FUNCTIONS: [&str; 12] = [
    "abs",
    "avg",
    "distinct-values",
    "empty",
    "ends-with",
    "exists",
    "lower-case",
    "matches",
    "max",
    "min",
    "replace",
    "upper-case",
];

/// Returns the operator written `word` and its precedence, where a higher one binds tighter.
pub(super) fn operator(word: &str) -> Option<(Operator, u8)> {
    Some(match word {
        "or" => (Operator::Or, 1),
        "and" => (Operator::And, 2),
        "=" => (Operator::Compare(Comparison::Equal), 3),
        "!=" => (Operator::Compare(Comparison::NotEqual), 3),
        "<" => (Operator::Compare(Comparison::Less), 4),
        "<=" => (Operator::Compare(Comparison::LessOrEqual), 4),
        ">" => (Operator::Compare(Comparison::Greater), 4),
        ">=" => (Operator::Compare(Comparison::GreaterOrEqual), 4),
        "+" => (Operator::Add, 5),
        "-" => (Operator::Subtract, 5),
        "*" => (Operator::Multiply, 6),
        "div" => (Operator::Divide, 6),
        "mod" => (Operator::Modulo, 6),
        _ => return None,
    })
}

/// Returns the axis called `name`.
pub(super) fn axis(name: &str) -> Result<Axis, String> {
    match AXES.iter().find(|(known, _)| *known == name) {
        Some((_, axis)) => Ok(*axis),
        None => Err(unknown("axis", name, &AXES.map(|(known, _)| known))),
    }
}

/// Returns the call of the function `name`, if it takes these arguments. An argument that may be left out in favour
/// of the context node is filled in.
pub(super) fn call<'q>(name: &str, mut arguments: Vec<Expr<'q>>) -> Result<Expr<'q>, String> {
    let Some(&(_, function, least, most)) = FUNCTIONS.iter().find(|(known, ..)| *known == name) else {
        if LATER_FUNCTIONS.contains(&name) {
            return Err(format!("unknown function `{name}`; it is not part of XPath 1.0"));
        }
        let mut known = FUNCTIONS.map(|(known, ..)| known).to_vec();
        known.extend(NODE_TYPES);
        return Err(unknown("function", name, &known));
    };
    if !(least..=most).contains(&arguments.len()) {
        let expected = match (least, most) {
            (0, 0) => "no arguments".to_owned(),
            (0, 1) => "at most 1 argument".to_owned(),
            (1, 1) => "1 argument".to_owned(),
            (_, usize::MAX) => format!("at least {least} arguments"),
            _ if least == most => format!("{least} arguments"),
            _ => format!("{least} or {most} arguments"),
        };
        return Err(format!("`{name}` takes {expected}, not {}", arguments.len()));
    }
    if arguments.is_empty() && most == 1 {
        arguments.push(Expr::Context);
    }
    let takes_nodes = matches!(
        function,
        Function::Count | Function::Sum | Function::Name | Function::LocalName | Function::NamespaceUri
    );
    if takes_nodes && !arguments.iter().all(Expr::is_node_set) {
        return Err(format!("`{name}` takes nodes, such as `//item`"));
    }
    Ok(Expr::Call(function, arguments))
}

/// Says that `name` is unknown, and suggests the nearest known name if one is near.
fn unknown(what: &str, name: &str, known: &[&str]) -> String {
    let lower = name.to_lowercase();
    let mut nearest = None;
    let mut least_distance = (name.len() / 3).clamp(1, 3) + 1;
    for candidate in known {
        if candidate.len().abs_diff(lower.len()) >= least_distance {
            continue;
        }
        let distance = strsim::osa_distance(&lower, candidate);
        if distance < least_distance {
            least_distance = distance;
            nearest = Some(candidate);
        }
    }
    match nearest {
        Some(nearest) => format!("unknown {what} `{name}`; did you mean `{nearest}`?"),
        None => format!("unknown {what} `{name}`"),
    }
}
