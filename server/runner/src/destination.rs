//! Where a request went, and whether it would still go there. What it left behind counts only while it would.

use crate::flow::{self, script_names};
use crate::memory::{Variables, values_at};
use std::collections::HashMap;
use std::path::Path;
use uuid::Uuid;
use voiden_ls_analysis::references::{captured_paths, is_named_by};
use voiden_ls_analysis::{Destination, Reroute, View};
use voiden_ls_format::{Kind, Span, Text};
use voiden_ls_model::{Interpolator, Outcome, Plan};
use voiden_ls_project::{Environment, Files, Section};
use voiden_ls_store::{Session, request_files_in};

/// Where the request would go now.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum OriginNow {
    Same,
    Elsewhere,
    /// Its URL needs a variable that has no value now.
    Unknown,
}

/// What has been worked out for one set of variables.
#[derive(Clone, Default)]
pub(crate) struct OriginCache {
    pub(crate) known: HashMap<Destination, OriginNow>,
    /// For a request and another origin, whether a request to that origin captures the same names.
    twins: HashMap<(Destination, String), bool>,
}

/// Where the section with this index has sent its request.
pub(crate) fn destination_of(view: &View, index: usize, environment: &Environment, outcome: &Outcome) -> Destination {
    let section = &view.sections[index];
    Destination {
        file: view.project().name_of(view.path()),
        title: section.title(),
        request_uid: section.request_uid().map(str::to_owned),
        index: Some(index),
        names: outcome.captures.iter().map(|(name, _)| name.to_lowercase()).collect(),
        url: Plan::url_of(section).value,
        origin: outcome.origin.clone(),
        reroute: outcome.rerouted_host().map(|host| reroute_to(host, section, environment)),
    }
}

/// Labels, uids and URLs repeat and change, so the section that shares the most with the destination is taken.
fn section_of<'a>(destination: &Destination, view: &'a View) -> Option<&'a Section> {
    let Destination { request_uid, title, url, names, .. } = destination;
    let (mut best, mut best_score) = (None, 0);
    for (index, section) in view.runnable() {
        let likenesses = [
            (8, flow::sets_any(section, names)),
            (2, request_uid.is_some() && section.request_uid() == request_uid.as_deref()),
            (2, section.title() == *title),
            (2, Plan::url_of(section).value == *url),
            (1, destination.index == Some(index)),
        ];
        let score = likenesses.iter().filter(|(_, is_alike)| *is_alike).map(|(weight, _)| weight).sum();
        if score > best_score {
            (best, best_score) = (Some(section), score);
        }
    }
    best
}

fn reroute_to(host: &str, section: &Section, environment: &Environment) -> Reroute {
    let mut variables = script_names(&pre_script(section), "env.get").names;
    let naming_host = environment.variables.iter().filter(|(_, variable)| variable.value.contains(host));
    variables.extend(naming_host.map(|(name, _)| name.clone()));
    Reroute { digest: digest(&variables, section, environment), variables }
}

fn pre_script(section: &Section) -> String {
    section.blocks_of(Kind::PreScript).filter_map(|block| block.node.attr("body")).map(|body| body.value).collect()
}

fn digest(variables: &[String], section: &Section, environment: &Environment) -> String {
    let mut text = pre_script(section);
    for name in variables {
        text.extend(["\n", environment.variables.get(name).map_or("", |variable| &variable.value)]);
    }
    Uuid::new_v5(&Uuid::NAMESPACE_URL, text.as_bytes()).simple().to_string()
}

/// Works out where earlier requests would go now, as seen from the one that is about to be sent.
pub(crate) struct OriginCheck<'a> {
    pub(crate) session: &'a Session,
    pub(crate) view: &'a View,
    /// The view's, with what the caller has laid over it.
    pub(crate) environment: &'a Environment,
    pub(crate) captures: &'a Variables,
    pub(crate) cache: &'a mut OriginCache,
}

impl OriginCheck<'_> {
    /// Whether `section` may use what the request to `destination` left behind.
    pub(crate) fn allows(&mut self, section: &Section, destination: &Destination) -> bool {
        match self.origin_now(destination) {
            OriginNow::Same => !self.has_twin_here(destination),
            OriginNow::Elsewhere => false,
            // An isolated session holds only what its own calls got, whose arguments may have named the host.
            OriginNow::Unknown if self.session.is_isolated() => true,
            OriginNow::Unknown => self.origin(&Plan::read(section), self.view, self.environment) == destination.origin,
        }
    }

    /// Folders such as `prod/` and `staging/` may each have a `.env` file and a login of their own. Where there is no
    /// second login, the folders are services that share one.
    fn has_twin_here(&mut self, destination: &Destination) -> bool {
        let own_file = self.view.project().name_of(self.view.path());
        if destination.names.is_empty() || Path::new(&own_file).parent() == Path::new(&destination.file).parent() {
            return false;
        }
        let plan = Plan::of_url(Text::new(&destination.url, Span::default()));
        let here = self.origin(&plan, self.view, self.environment);
        let Some(here) = here.filter(|here| destination.origin.as_ref().is_some_and(|there| there != here)) else {
            return false;
        };
        let key = (destination.clone(), here);
        if let Some(known) = self.cache.twins.get(&key) {
            return *known;
        }
        let mut files = request_files_in(&self.view.project().root);
        let has_twin = files.any(|file| self.captures_from(&file, &destination.names, &key.1));
        self.cache.twins.insert(key, has_twin);
        has_twin
    }

    fn captures_from(&self, file: &Path, names: &[String], origin: &str) -> bool {
        let text = self.session.text(file).unwrap_or_default();
        let may_capture = ["variables", "linked"].iter().any(|word| text.contains(word));
        let Some(view) = may_capture.then(|| self.open(file)).flatten() else { return false };
        let environment = view.environment().beneath(&self.environment.given_by_caller());
        let goes_there = |section| self.origin(&Plan::read(section), &view, &environment).as_deref() == Some(origin);
        view.runnable().any(|(_, section)| flow::sets_any(section, names) && goes_there(section))
    }

    fn origin_now(&mut self, destination: &Destination) -> OriginNow {
        if let Some(known) = self.cache.known.get(destination) {
            return known.clone();
        }
        // A URL may use what its own request has captured, as the address of the next page does.
        self.cache.known.insert(destination.clone(), OriginNow::Unknown);
        let now = self.work_out(destination);
        self.cache.known.insert(destination.clone(), now.clone());
        now
    }

    fn work_out(&mut self, destination: &Destination) -> OriginNow {
        let is_own_file =
            !self.view.sources.is_unsaved() && self.view.project().name_of(self.view.path()) == destination.file;
        let other = if is_own_file { None } else { self.open(Path::new(&destination.file)) };
        let overlaid = other.as_ref().map(|other| other.environment().beneath(&self.environment.given_by_caller()));
        let (view, environment) = (other.as_ref().unwrap_or(self.view), overlaid.as_ref().unwrap_or(self.environment));
        let section = if is_own_file || other.is_some() { section_of(destination, view) } else { None };
        let plan = section.map_or_else(|| Plan::of_url(Text::new(&destination.url, Span::default())), Plan::read);

        if self.uses_stale_capture(&plan.url.value, environment) {
            return OriginNow::Elsewhere;
        }
        if let Some((reroute, section)) = destination.reroute.as_ref().zip(section)
            && digest(&reroute.variables, section, environment) != reroute.digest
        {
            return OriginNow::Elsewhere;
        }
        let now = self.origin(&plan, view, environment);
        // Where no origin was noted, the project's own variables are taken to have been in force.
        let Some(before) = destination.origin.clone().or_else(|| self.origin(&plan, view, view.environment())) else {
            return OriginNow::Same;
        };
        match now {
            Some(now) if now == before => OriginNow::Same,
            Some(_) => OriginNow::Elsewhere,
            None => OriginNow::Unknown,
        }
    }

    fn open(&self, file: &Path) -> Option<View> {
        let mut view = self.session.view(&self.view.project().root.join(file)).ok()?;
        if view.environment().selection != self.environment.selection {
            view.context = view.context.in_environment(&self.environment.key()).into();
        }
        Some(view)
    }

    fn uses_stale_capture(&mut self, url: &str, environment: &Environment) -> bool {
        let (captures, paths) = (self.captures, captured_paths(url, environment));
        let is_used = |name: &str| paths.iter().any(|path| is_named_by(path, name));
        let mut used = captures.iter().filter(|(name, _)| is_used(name));
        used.any(|(name, it)| self.origin_now(&it.capture.destination(name)) == OriginNow::Elsewhere)
    }

    fn origin(&self, plan: &Plan, view: &View, environment: &Environment) -> Option<String> {
        let texts = plan.path.iter().flat_map(|row| [&row.key, &row.value]).chain([&plan.url]);
        let paths: Vec<&str> = texts.flat_map(|text| captured_paths(&text.value, environment)).collect();
        plan.origin(&mut Interpolator::new(&view.sources, environment, &values_at(self.captures, &paths), None))
    }
}
