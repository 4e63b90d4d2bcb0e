//! Finds the operation that a route leads to.

use super::fitting::{UNKNOWN, fit, is_open, may_fit, score, segments_of};
use super::{Route, server_bases};
use crate::operation::operations_of;
use crate::{Description, Operation};
use voiden_ls_format::closest;

/// What a description has for a request.
pub enum Lookup<'a> {
    /// With each path parameter whose value is known.
    Found(Operation<'a>, Vec<(&'a str, String)>),
    /// The path is there, with these operations only.
    OtherMethods(Vec<Operation<'a>>),
    /// With a segment that may be misspelt, and what it would be.
    Missing(Option<(String, &'a str)>),
    /// Too little is known to tell.
    Unsure,
}

impl Description {
    pub fn find(&self, method: &str, route: &Route) -> Lookup<'_> {
        if route.has_unknown_start && route.segments.is_empty() {
            return Lookup::Unsure;
        }
        let shared_bases = server_bases(self.root());
        let shared_rests = route.rests(&shared_bases);
        let (mut best, mut is_tied, mut others) = (None, false, Vec::new());
        let open_count = route.segments.iter().filter(|segment| is_open(segment) || segment.contains('%')).count();
        for (path, item) in self.paths().filter(|(path, _)| may_fit(&route.segments, open_count, path)) {
            for operation in operations_of(path, item) {
                let own_servers = [operation.node, item].into_iter().find(|node| node.get("servers").is_some());
                let own_rests = own_servers.map(|node| route.rests(&server_bases(node)));
                let rests = own_rests.as_ref().unwrap_or(&shared_rests).iter();
                let Some((score, rest)) =
                    rests.filter_map(|rest| Some((score(rest, path)?, *rest))).max_by_key(|it| it.0)
                else {
                    continue;
                };
                if !operation.method.eq_ignore_ascii_case(method) {
                    others.push((score, operation));
                    continue;
                }
                match best {
                    Some((so_far, _, _)) if score < so_far => {}
                    Some((so_far, _, _)) if score == so_far => is_tied = true,
                    _ => (best, is_tied) = (Some((score, operation, rest)), false),
                }
            }
        }
        let best_other = others.iter().map(|it| it.0).max();
        others.retain(|(score, _)| Some(*score) == best_other);
        match best {
            Some(_) if is_tied => Lookup::Unsure,
            // It fits only if a variable holds a word of the template, and another path needs no such luck.
            Some((score, operation, _)) if Some(score) < best_other && !may_fit(&route.segments, 0, operation.path) => {
                Lookup::Unsure
            }
            Some((_, operation, rest)) => Lookup::Found(operation, path_values(rest, operation.path)),
            None if self.may_lead_anywhere(route) => Lookup::Unsure,
            None if others.is_empty() => Lookup::Missing(self.respelling(&shared_rests)),
            // Servers answer these on their own.
            None if ["HEAD", "OPTIONS"].contains(&method) => Lookup::Unsure,
            None => Lookup::OtherMethods(others.into_iter().map(|it| it.1).collect()),
        }
    }

    /// Whether an unknown start may hold the rest of some path, or a broken reference hide the one that is meant.
    fn may_lead_anywhere(&self, route: &Route) -> bool {
        let ends_like_route = |path: &str| {
            let fits = |(wanted, segment): (&str, &String)| fit(segment, wanted).is_some();
            let template = segments_of(path).rev();
            template.clone().count() > route.segments.len() && template.zip(route.segments.iter().rev()).all(fits)
        };
        self.root().get("paths").is_none_or(|paths| paths.get("$ref").is_some())
            || self.paths().any(|(path, item)| {
                (route.has_unknown_start && ends_like_route(path))
                    || (item.resolved().is_none() && path_is_part_of(route, path))
            })
    }

    /// A segment that would fit a path with a few letters changed.
    fn respelling(&self, rests: &[&[String]]) -> Option<(String, &str)> {
        for (rest, (path, _)) in rests.iter().flat_map(|rest| self.paths().map(move |path| (rest, path))) {
            let template: Vec<&str> = segments_of(path).collect();
            let mut misfits = rest.iter().zip(&template).filter(|(segment, wanted)| fit(segment, wanted).is_none());
            if template.len() == rest.len()
                && let (Some((segment, wanted)), None) = (misfits.next(), misfits.next())
                && let Some(meant) = closest(segment, [*wanted])
            {
                return Some((segment.clone(), meant));
            }
        }
        None
    }
}

fn path_is_part_of(route: &Route, path: &str) -> bool {
    (0..=route.segments.len()).any(|start| score(&route.segments[start..], path).is_some())
}

fn path_values<'a>(segments: &[String], template: &'a str) -> Vec<(&'a str, String)> {
    let template: Vec<&str> = segments_of(template).collect();
    let mut values = Vec::new();
    for (segment, wanted) in segments.iter().zip(&template).filter(|_| template.len() == segments.len()) {
        let name = wanted.strip_prefix('{').and_then(|it| it.strip_suffix('}')).filter(|name| !name.contains('}'));
        if let Some(name) = name.filter(|_| !segment.contains(UNKNOWN)) {
            values.push((name, segment.clone()));
        }
    }
    values
}
