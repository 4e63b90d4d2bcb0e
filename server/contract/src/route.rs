//! Finds the operation that a URL leads to, also where parts of the URL are not known yet.

use crate::operation::operations_of;
use crate::{Description, Node, Operation};
use percent_encoding::percent_decode_str;
use url::Url;
use voiden_ls_format::{closest, template};

/// Takes the place of a variable that has no value yet.
const UNKNOWN: char = '\u{fffc}';
/// A parameter whose name ends so often holds slashes, which OpenAPI has no way to say.
const SPANNING_ENDINGS: [&str; 10] =
    ["path", "filename", "ref", "branch", "tag", "basehead", "archive", "proxy", "*", "+"];

/// The path of a request.
#[derive(Debug)]
pub struct Route {
    /// Whether it starts with a variable that has no value, and so may lack its first segments.
    has_unknown_start: bool,
    /// The scheme, host and port, if they are known.
    origin: Option<String>,
    segments: Vec<String>,
    /// How many of the segments a leading variable has brought.
    base_length: usize,
}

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

impl Route {
    /// `url` is a template, and `value_of` gives the variables that are known.
    pub fn of(url: &str, value_of: &dyn Fn(&str) -> Option<String>) -> Self {
        let url = url.trim();
        let leading = template::references(url).next().filter(|reference| reference.span.start == 0);
        let base = leading.map(|reference| filled(&url[reference.span.range()], value_of));
        let mut whole = filled(url, value_of);
        // A variable right behind the base may hold any part of the path.
        if let Some(rest) =
            base.as_ref().and_then(|base| whole.strip_prefix(base.as_str())).filter(|it| it.starts_with(UNKNOWN))
        {
            return Self::of(rest, &|_| None);
        }
        if split(&whole).0.ends_with(UNKNOWN) {
            whole.replace_range(..split(&whole).0.len(), &UNKNOWN.to_string());
        }
        let (origin, segments) = split(&whole);
        Self {
            has_unknown_start: whole.starts_with(UNKNOWN),
            origin: Url::parse(origin).ok().map(|url| url.origin().ascii_serialization()),
            base_length: base.map_or(0, |base| split(&base).1.len()).min(segments.len()),
            segments,
        }
    }

    /// The route of the URL that was really sent for this one.
    #[must_use]
    pub fn as_sent(&self, url: &str) -> Self {
        let mut sent = Self::of(&template::escaped(url), &|_| None);
        if self.has_unknown_start {
            sent.base_length = sent.segments.len().saturating_sub(self.segments.len());
        } else if sent.segments.starts_with(&self.segments[..self.base_length]) {
            sent.base_length = self.base_length;
        }
        sent
    }

    /// Whether its host is this machine, or one of the description's servers.
    pub fn has_known_host(&self, description: &Description) -> bool {
        let Some(origin) = &self.origin else { return false };
        let is_local = ["://localhost", "://127.", "://[::1]"].iter().any(|host| origin.contains(host));
        let root = description.root();
        let mut servers = root.list("servers").filter_map(|it| it.text("url")).chain(root.text("host"));
        is_local
            || servers
                .any(|server| origin.ends_with(split(server).0.trim_start_matches("//")) && !server.starts_with('/'))
    }

    /// What a path of the description needs ahead of it, behind a URL that ends here.
    pub fn missing_base(&self, description: &Description) -> String {
        let base = server_bases(description.root()).into_iter().next().unwrap_or_default();
        let is_whole = self.has_unknown_start || !self.segments.is_empty() || base.iter().any(|it| it.contains('{'));
        if is_whole { String::new() } else { base.iter().map(|segment| format!("/{segment}")).collect() }
    }

    /// What may be left of the path once a server's own is taken off.
    fn rests(&self, bases: &[Vec<String>]) -> Vec<&[String]> {
        let written = &self.segments[self.base_length..];
        let mut rests = Vec::new();
        for base in bases {
            rests.extend(behind(&self.segments, base));
            if self.has_unknown_start || self.base_length > 0 {
                rests.extend((0..base.len()).filter_map(|start| behind(written, &base[start..])));
            }
        }
        rests.push(written);
        rests.dedup();
        rests
    }
}

fn filled(template: &str, value_of: &dyn Fn(&str) -> Option<String>) -> String {
    let (mut text, mut done) = (String::new(), 0);
    for reference in template::references(template) {
        text.push_str(&template[done..reference.span.start]);
        text.push_str(&value_of(reference.name).unwrap_or_else(|| UNKNOWN.to_string()));
        done = reference.span.end;
    }
    text + &template[done..]
}

/// All ahead of the path, and the path's segments.
fn split(url: &str) -> (&str, Vec<String>) {
    let url = url.split(['?', '#']).next().unwrap_or(url);
    let host_start =
        url.find("//").filter(|at| !url[..*at].contains('/')).filter(|at| *at == 0 || url[..*at].ends_with(':'));
    let host_start = host_start.map_or(0, |at| at + "//".len());
    let (origin, path) = url.split_at(url[host_start..].find('/').map_or(url.len(), |slash| host_start + slash));
    (origin, segments_of(path).map(str::to_owned).collect())
}

/// Some descriptions tell the operations of one path apart by a query or a fragment.
fn segments_of(path: &str) -> impl DoubleEndedIterator<Item = &str> + Clone {
    let end = path.bytes().position(|byte| byte == b'?' || byte == b'#').unwrap_or(path.len());
    path[..end].split('/').filter(|it| !it.is_empty())
}

/// The path of each server. A variable of a server takes its default, and may also be any one segment.
fn server_bases(holder: Node<'_>) -> Vec<Vec<String>> {
    let mut bases = Vec::from_iter(holder.text("basePath").map(|path| split(path).1));
    for server in holder.list("servers") {
        let written = server.text("url").unwrap_or_default();
        let mut url = written.to_owned();
        for (name, variable) in server.map("variables") {
            url = url.replace(&format!("{{{name}}}"), variable.text("default").unwrap_or_default());
        }
        bases.extend([split(&url).1, split(written).1]);
    }
    bases.dedup();
    if bases.is_empty() { vec![Vec::new()] } else { bases }
}

fn behind<'a>(segments: &'a [String], base: &[String]) -> Option<&'a [String]> {
    let (start, rest) = segments.split_at_checked(base.len())?;
    start.iter().zip(base).all(|(segment, wanted)| fit(segment, wanted).is_some()).then_some(rest)
}

fn is_open(segment: &str) -> bool {
    segment.contains([UNKNOWN, '{']) || segment.starts_with(':')
}

/// How well one segment fits one of a template. A literal counts for more than a parameter.
fn fit(segment: &str, wanted: &str) -> Option<i32> {
    let Some((start, _)) = wanted.split_once('{') else {
        let is_same =
            segment == wanted || (segment.contains('%') && percent_decode_str(segment).decode_utf8_lossy() == wanted);
        let may_be_same =
            is_open(segment) && wanted.starts_with(segment.split([UNKNOWN, '{', ':']).next().unwrap_or_default());
        return if is_same { Some(100) } else { may_be_same.then_some(1) };
    };
    let mut literals = wanted.split('}').skip(1).map(|piece| piece.split('{').next().unwrap_or_default());
    let is_bare = start.is_empty() && literals.clone().all(str::is_empty);
    if is_bare {
        Some(10)
    } else if segment.starts_with(start) && literals.all(|literal| segment.contains(literal)) {
        Some(20)
    } else {
        is_open(segment).then_some(2)
    }
}

fn may_hold_slashes(parameter: &str) -> bool {
    let name = parameter.strip_prefix('{').and_then(|it| it.strip_suffix('}')).unwrap_or_default().to_ascii_lowercase();
    ["key", "file"].contains(&name.as_str())
        || name.starts_with(['*', '+'])
        || SPANNING_ENDINGS.iter().any(|it| name.ends_with(it))
}

/// Rules out most templates for little: each word of one has to be a segment, or else take an open one.
fn may_fit(segments: &[String], open_count: usize, template: &str) -> bool {
    let mut lacking =
        segments_of(template).filter(|it| !it.contains('{') && segments.iter().all(|segment| segment != it));
    lacking.nth(open_count).is_none()
}

/// How well a path fits a template. A variable may hold several segments, and so may some parameters.
fn score(segments: &[String], template: &str) -> Option<i32> {
    // The best score for each number of segments that the template so far has taken.
    let mut scores = vec![None; segments.len() + 1];
    scores[0] = Some(0);
    for wanted in segments_of(template) {
        let earlier = std::mem::replace(&mut scores, vec![None; segments.len() + 1]);
        for (index, segment) in segments.iter().enumerate() {
            let one_to_one = earlier[index].and_then(|so_far: i32| Some(so_far + fit(segment, wanted)?));
            let in_same_variable = earlier[index + 1].filter(|_| segment.contains(UNKNOWN) && wanted.contains('{'));
            let in_same_parameter = scores[index].filter(|_| may_hold_slashes(wanted));
            scores[index + 1] = one_to_one.max(in_same_variable.max(in_same_parameter).map(|so_far| so_far - 15));
        }
        scores.iter().flatten().next()?;
    }
    scores[segments.len()]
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
        let has_unknown = route.segments.iter().any(|segment| segment.contains(UNKNOWN));
        let best_other = others.iter().map(|it| it.0).max();
        others.retain(|(score, _)| Some(*score) == best_other);
        match best {
            Some(_) if is_tied => Lookup::Unsure,
            // It fits only if a variable holds a word of the template, and another path needs no such luck.
            Some((score, ..)) if has_unknown && Some(score) < best_other && route.has_unknown_start => Lookup::Unsure,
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
