//! The path of a request and the operation that it leads to, also where parts of its URL are not known yet.

mod fitting;
mod lookup;

pub use lookup::Lookup;

use crate::{Description, Node};
use fitting::{UNKNOWN, fit, segments_of};
use url::Url;
use voiden_ls_format::template;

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
