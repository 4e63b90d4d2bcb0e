//! What a value can be, whichever of a schema's alternatives it takes.

use super::Step;
use super::keywords::{allowed_values, declared_types, matches};
use crate::Node;
use voiden_ls_format::yaml::Yaml;

/// How many schemas are gathered for one value. With more it may be anything.
const MAX_PARTS: usize = 500;
const MAX_DEPTH: usize = 64;

/// All the schemas that may apply to one value.
#[derive(Clone)]
pub struct Shape<'a> {
    /// Each with whether it always applies, and not only as an alternative.
    parts: Vec<(Node<'a>, bool)>,
    /// Those that it was made from.
    origins: Vec<Node<'a>>,
    /// Whether an object has no members but those that the parts list.
    is_closed: bool,
}

/// What a shape says about a name.
pub enum Member<'a> {
    Known(Shape<'a>),
    /// It may be there, with any value.
    Open,
    Absent,
}

/// What one schema says about the members of an object. The greater one wins where both hold.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Listing {
    Silent,
    Complete,
    Open,
}

pub(super) fn alternatives(schema: Node<'_>) -> impl Iterator<Item = Node<'_>> {
    schema.list("oneOf").chain(schema.list("anyOf"))
}

/// The schema that a discriminator chooses for one of its values.
pub(super) fn mapped<'a>(schema: Node<'a>, kind: &str) -> Option<Node<'a>> {
    let written = schema.get("discriminator")?.get("mapping").and_then(|it| it.text(kind));
    if let Some(reference) = written.filter(|it| it.contains(['/', '#'])) {
        return schema.follow(reference);
    }
    let (name, root) = (written.unwrap_or(kind), schema.description.root());
    let named = root.get("components").and_then(|it| it.get("schemas")).or(root.get("definitions"))?.get(name)?;
    // A schema of that name counts only if it is one of the family.
    let is_same = |one: Node<'_>, other: Node<'_>| one.resolved().zip(other.resolved()).is_some_and(|(a, b)| a.is(b));
    let is_related =
        alternatives(schema).any(|it| is_same(it, named)) || named.list("allOf").any(|it| is_same(it, schema));
    (written.is_some() || is_related).then_some(named)
}

impl<'a> Shape<'a> {
    pub fn of(schema: Node<'a>) -> Self {
        Self::of_any(&[schema])
    }

    /// `schemas` is not empty.
    pub(crate) fn of_any(schemas: &[Node<'a>]) -> Self {
        let mut shape = Self { parts: Vec::new(), origins: schemas.to_vec(), is_closed: true };
        let mut listings = Vec::new();
        for schema in schemas {
            let listing = shape.gather(*schema, schemas.len() == 1, false, 0, &mut listings);
            shape.is_closed &= listing == Listing::Complete;
        }
        shape
    }

    /// `listings` has one for each of the parts.
    fn gather(
        &mut self,
        schema: Node<'a>,
        is_certain: bool,
        is_parent: bool,
        depth: usize,
        listings: &mut Vec<Listing>,
    ) -> Listing {
        if let Some(known) = self.parts.iter().position(|(part, _)| part.is(schema)) {
            return listings[known];
        }
        if self.parts.len() == MAX_PARTS || depth == MAX_DEPTH {
            return Listing::Open;
        }
        let index = self.parts.len();
        self.parts.push((schema, is_certain));
        listings.push(Listing::Silent);

        let mut listing = own_listing(schema);
        let mut gather = |part, is_certain, is_parent| self.gather(part, is_certain, is_parent, depth + 1, listings);
        if let Some(reference) = schema.text("$ref") {
            listing =
                listing.max(schema.follow(reference).map_or(Listing::Open, |it| gather(it, is_certain, is_parent)));
        }
        let is_wrapper = schema.list("allOf").count() == 1 && schema.get("properties").is_none();
        for part in schema.list("allOf") {
            listing = listing.max(gather(part, is_certain, is_parent || !is_wrapper));
        }
        let of_each: Vec<Listing> = alternatives(schema).map(|it| gather(it, false, false)).collect();
        if of_each.contains(&Listing::Open) {
            listing = Listing::Open;
        } else if let Some(least) = of_each.iter().min() {
            listing = listing.max(*least);
        }
        let conditional = ["if", "then", "else"].into_iter().filter_map(|key| schema.get(key));
        for part in conditional.chain(schema.map("dependentSchemas").map(|it| it.1)) {
            if gather(part, false, false) == Listing::Open {
                listing = Listing::Open;
            }
        }
        // The children of a parent may be anywhere, and may add any member.
        if let Some(discriminator) = schema.get("discriminator").filter(|_| of_each.is_empty() && !is_parent) {
            for child in discriminator.map("mapping").filter_map(|(kind, _)| mapped(schema, kind)) {
                gather(child, false, true);
            }
            listing = Listing::Open;
        }
        listings[index] = listing;
        listing
    }

    fn nodes(&self) -> impl Iterator<Item = Node<'a>> {
        self.parts.iter().map(|(part, _)| *part)
    }

    fn certain_nodes(&self) -> impl Iterator<Item = Node<'a>> {
        self.parts.iter().filter(|(_, is_certain)| *is_certain).map(|(part, _)| *part)
    }

    /// Where it is first written.
    pub fn node(&self) -> Node<'a> {
        self.origins[0]
    }

    pub(crate) fn sole_schema(&self) -> Option<Node<'a>> {
        (self.origins.len() == 1).then(|| self.node())
    }

    /// The nearest value of a keyword.
    pub(crate) fn keyword(&self, name: &str) -> Option<Node<'a>> {
        self.nodes().find_map(|part| part.get(name))
    }

    pub fn description(&self) -> Option<&'a str> {
        self.certain_nodes().chain([self.node()]).find_map(|part| part.text("description").or(part.text("title")))
    }

    pub fn is_deprecated(&self) -> bool {
        self.certain_nodes().any(|part| part.has_flag("deprecated"))
    }

    pub fn is_read_only(&self) -> bool {
        self.nodes().any(|part| part.has_flag("readOnly"))
    }

    pub fn is_write_only(&self) -> bool {
        self.nodes().any(|part| part.has_flag("writeOnly"))
    }

    /// Each type that some part names, once.
    pub fn types(&self) -> Vec<&'a str> {
        let mut types = Vec::new();
        for name in self.nodes().flat_map(declared_types) {
            if !types.contains(&name) {
                types.push(name);
            }
        }
        types
    }

    /// The values that its parts list.
    pub fn choices(&self) -> Vec<&'a Yaml> {
        self.nodes().flat_map(allowed_values).collect()
    }

    pub fn requires(&self, name: &str) -> bool {
        self.certain_nodes().any(|part| part.list("required").any(|it| it.value.as_str() == Some(name)))
    }

    pub fn member_names(&self) -> Vec<&'a str> {
        let mut names = Vec::new();
        for (name, _) in self.nodes().flat_map(|part| part.map("properties")) {
            if !names.contains(&name) {
                names.push(name);
            }
        }
        names
    }

    pub fn members(&self) -> Vec<(&'a str, Self)> {
        self.member_names().into_iter().filter_map(|name| Some((name, self.listed(name)?))).collect()
    }

    fn listed(&self, name: &str) -> Option<Self> {
        let schemas: Vec<Node<'a>> = self.nodes().filter_map(|part| part.get("properties")?.get(name)).collect();
        (!schemas.is_empty()).then(|| Self::of_any(&schemas))
    }

    pub fn member(&self, name: &str) -> Member<'a> {
        if let Some(listed) = self.listed(name) {
            return Member::Known(listed);
        }
        let is_mentioned = |part: Node<'_>| {
            part.map("patternProperties").any(|(pattern, _)| matches(pattern, name) != Some(false))
                || part.list("required").any(|it| it.value.as_str() == Some(name))
                || part.get("discriminator").and_then(|it| it.text("propertyName")) == Some(name)
        };
        match self.keyword("additionalProperties").filter(|it| it.value.is_map()) {
            _ if self.nodes().any(is_mentioned) => Member::Open,
            Some(others) if self.certain_nodes().any(|it| it.get("additionalProperties").is_some()) => {
                Member::Known(Self::of(others))
            }
            _ if self.is_closed => Member::Absent,
            _ => Member::Open,
        }
    }

    /// What any item of a list can be.
    pub fn item(&self) -> Option<Self> {
        let mut schemas = Vec::new();
        for part in self.nodes() {
            schemas.extend(part.list("prefixItems").chain(part.list("items")));
            schemas.extend(part.get("items").filter(|it| it.value.is_map()));
        }
        (!schemas.is_empty()).then(|| Self::of_any(&schemas))
    }

    /// The shape of a part of the value, if it is known.
    pub fn at(self, path: &[Step]) -> Option<Self> {
        path.iter().try_fold(self, |shape, step| match step {
            Step::Index(_) => shape.item(),
            Step::Key(name) => match shape.member(name) {
                Member::Known(member) => Some(member),
                Member::Open | Member::Absent => None,
            },
        })
    }
}

/// Few descriptions forbid other members, but one that lists some and says nothing of others means that list.
fn own_listing(schema: Node<'_>) -> Listing {
    let others = schema.get("additionalProperties").or(schema.get("unevaluatedProperties"));
    let types = declared_types(schema);
    match others {
        Some(others) if others.value.as_bool() == Some(false) => Listing::Complete,
        Some(_) => Listing::Open,
        None if schema.map("properties").next().is_some() => Listing::Complete,
        None if !types.is_empty() && !types.contains(&"object") => Listing::Complete,
        None => Listing::Silent,
    }
}
