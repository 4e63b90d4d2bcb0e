//! The grammar of XPath 1.0.

use super::ast::{Axis, Expr, NodeTest, Operator, Query, Step};
use super::lexer::{self, Token, TokenKind};
use super::quoting::unescaped;
use super::vocabulary::{self, NODE_TYPES};

const MAX_KIB: usize = 64;
/// How deeply brackets may nest. Parsing and evaluation both recurse on them, so this bounds the stack.
const MAX_DEPTH: usize = 32;

/// Parses `query`, or says what is wrong with it.
pub(crate) fn parse(query: &str) -> Result<Query<'_>, String> {
    if query.len() > MAX_KIB * 1024 {
        return Err(format!("the query is longer than {MAX_KIB} KiB"));
    }
    let tokens = lexer::tokens(query)?;
    if tokens.is_empty() {
        return Err("the query is empty".to_owned());
    }
    let mut parser = Parser { tokens, position: 0, depth: 0, prefixes: Vec::new(), uses_namespace_axis: false };
    let expr = parser.chain(0)?;
    if parser.peek(0).kind != TokenKind::End {
        return Err(format!("unexpected `{}`", unescaped(parser.peek(0).text)));
    }
    Ok(Query { expr, prefixes: parser.prefixes, uses_namespace_axis: parser.uses_namespace_axis })
}

struct Parser<'q> {
    tokens: Vec<Token<'q>>,
    position: usize,
    depth: usize,
    prefixes: Vec<&'q str>,
    uses_namespace_axis: bool,
}

impl<'q> Parser<'q> {
    fn peek(&self, ahead: usize) -> Token<'q> {
        self.tokens.get(self.position + ahead).copied().unwrap_or(Token { kind: TokenKind::End, text: "" })
    }

    /// Passes over `symbol` if it comes next.
    fn eat(&mut self, symbol: &str) -> bool {
        let found = self.peek(0).text == symbol;
        if found {
            self.position += 1;
        }
        found
    }

    fn expect(&mut self, symbol: &str) -> Result<(), String> {
        if self.eat(symbol) { Ok(()) } else { Err(self.expected(&format!("`{symbol}`"))) }
    }

    fn expected(&self, what: &str) -> String {
        let found = self.peek(0);
        match found.kind {
            TokenKind::End => format!("expected {what} at the end"),
            _ => format!("expected {what}, found `{}`", unescaped(found.text)),
        }
    }

    /// Parses an expression inside brackets.
    fn nested(&mut self) -> Result<Expr<'q>, String> {
        if self.depth == MAX_DEPTH {
            return Err(format!("the query is nested more than {MAX_DEPTH} levels deep"));
        }
        self.depth += 1;
        let expr = self.chain(0)?;
        self.depth -= 1;
        Ok(expr)
    }

    /// Parses operands and the operators between them whose precedence is higher than `above`.
    fn chain(&mut self, above: u8) -> Result<Expr<'q>, String> {
        let first = self.unary()?;
        let mut rest = Vec::new();
        while let Some((operator, precedence)) = vocabulary::operator(self.peek(0).text)
            && precedence > above
        {
            self.position += 1;
            rest.push((operator, self.chain(precedence)?));
        }
        Ok(if rest.is_empty() { first } else { Expr::Chain(Box::new(first), rest) })
    }

    fn unary(&mut self) -> Result<Expr<'q>, String> {
        let mut negations = Vec::new();
        while self.eat("-") {
            negations.push((Operator::Multiply, Expr::Number(-1.0)));
        }
        let operand = self.union()?;
        Ok(if negations.is_empty() { operand } else { Expr::Chain(Box::new(operand), negations) })
    }

    fn union(&mut self) -> Result<Expr<'q>, String> {
        let first = self.path()?;
        if self.peek(0).text != "|" {
            return Ok(first);
        }
        let mut parts = vec![node_set(first, "|")?];
        while self.eat("|") {
            parts.push(node_set(self.path()?, "|")?);
        }
        Ok(Expr::Union(parts))
    }

    fn path(&mut self) -> Result<Expr<'q>, String> {
        let mut steps = Vec::new();
        let start = if self.peek(0).text == "/" && !self.step_starts(1) && self.peek(1).text != "/" {
            self.position += 1;
            return Ok(Expr::Root);
        } else if matches!(self.peek(0).text, "/" | "//") {
            Expr::Root
        } else if self.step_starts(0) && !self.call_starts() {
            steps.push(self.step()?);
            Expr::Context
        } else {
            self.filter()?
        };
        loop {
            if self.eat("//") {
                steps.push(any_node(Axis::DescendantOrSelf));
            } else if !self.eat("/") {
                break;
            }
            steps.push(self.step()?);
        }
        Ok(if steps.is_empty() { start } else { Expr::Path(Box::new(node_set(start, "/")?), steps) })
    }

    fn step_starts(&self, ahead: usize) -> bool {
        let token = self.peek(ahead);
        token.kind == TokenKind::Name || matches!(token.text, "*" | "@" | "." | "..")
    }

    fn call_starts(&self) -> bool {
        let name = self.peek(0);
        name.kind == TokenKind::Name && self.peek(1).text == "(" && !NODE_TYPES.contains(&name.text)
    }

    fn filter(&mut self) -> Result<Expr<'q>, String> {
        let primary = self.primary()?;
        let predicates = self.predicates()?;
        if predicates.is_empty() {
            return Ok(primary);
        }
        Ok(Expr::Filter(Box::new(node_set(primary, "[…]")?), predicates))
    }

    fn primary(&mut self) -> Result<Expr<'q>, String> {
        if let Some(text) = self.literal() {
            return Ok(Expr::Text(text));
        }
        let token = self.peek(0);
        if token.kind == TokenKind::Number {
            self.position += 1;
            return Ok(Expr::Number(token.text.parse().unwrap_or(f64::NAN)));
        }
        if self.call_starts() {
            self.position += 2;
            return vocabulary::call(token.text, self.arguments()?);
        }
        if self.eat("(") {
            let inner = self.nested()?;
            self.expect(")")?;
            return Ok(inner);
        }
        if token.text == "$" && self.peek(1).kind == TokenKind::Name {
            return Err(format!("unknown variable `${}`", self.peek(1).text));
        }
        Err(self.expected("a path or a value"))
    }

    fn literal(&mut self) -> Option<String> {
        let Token { kind: TokenKind::Literal, text } = self.peek(0) else { return None };
        self.position += 1;
        Some(unescaped(&text[1..text.len() - 1]))
    }

    /// Parses what follows the opening parenthesis of a call.
    fn arguments(&mut self) -> Result<Vec<Expr<'q>>, String> {
        if self.eat(")") {
            return Ok(Vec::new());
        }
        let mut arguments = vec![self.nested()?];
        while self.eat(",") {
            arguments.push(self.nested()?);
        }
        self.expect(")")?;
        Ok(arguments)
    }

    fn predicates(&mut self) -> Result<Vec<Expr<'q>>, String> {
        let mut predicates = Vec::new();
        while self.eat("[") {
            predicates.push(self.nested()?);
            self.expect("]")?;
        }
        Ok(predicates)
    }

    fn step(&mut self) -> Result<Step<'q>, String> {
        if self.eat(".") {
            return Ok(any_node(Axis::Itself));
        }
        if self.eat("..") {
            return Ok(any_node(Axis::Parent));
        }
        let mut axis = Axis::Child;
        if self.eat("@") {
            axis = Axis::Attribute;
        } else if self.peek(0).kind == TokenKind::Name && self.peek(1).text == "::" {
            axis = vocabulary::axis(self.peek(0).text)?;
            self.position += 2;
        }
        self.uses_namespace_axis |= axis == Axis::Namespace;
        Ok(Step { axis, test: self.node_test()?, predicates: self.predicates()? })
    }

    fn node_test(&mut self) -> Result<NodeTest<'q>, String> {
        let Token { kind, text } = self.peek(0);
        if kind != TokenKind::Name && text != "*" {
            return Err(self.expected("a name"));
        }
        self.position += 1;
        if self.eat("(") {
            let test = match text {
                "node" => NodeTest::Node,
                "text" => NodeTest::Text,
                "comment" => NodeTest::Comment,
                "processing-instruction" => NodeTest::Instruction(self.literal()),
                _ => return Err(format!("`{text}()` cannot be a step of a path; a function goes around the path")),
            };
            self.expect(")")?;
            return Ok(test);
        }
        let (prefix, local) = match text.split_once(':') {
            Some((prefix, local)) => (Some(prefix), local),
            None => (None, text),
        };
        self.prefixes.extend(prefix);
        Ok(NodeTest::Name { prefix, local: if local == "*" { None } else { Some(local) } })
    }
}

fn any_node<'q>(axis: Axis) -> Step<'q> {
    Step { axis, test: NodeTest::Node, predicates: Vec::new() }
}

/// Returns `operand` if it is a node-set, which `symbol` needs.
fn node_set<'q>(operand: Expr<'q>, symbol: &str) -> Result<Expr<'q>, String> {
    if operand.is_node_set() { Ok(operand) } else { Err(format!("`{symbol}` works on nodes only")) }
}
