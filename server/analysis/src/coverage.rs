//! Which operations of a description some request reaches.

use crate::View;
use crate::contract::{Link, with_request};
use std::collections::HashSet;
use std::sync::Arc;
use voiden_ls_contract::{Description, Operation};
use voiden_ls_format::Problem;
use voiden_ls_model::Plan;
use voiden_ls_model::options::RunOptions;

/// The descriptions that some files link to. It goes by the text of their requests, and sends nothing.
#[derive(Default)]
pub struct Coverage {
    pub descriptions: Vec<Covered>,
    /// Why a description could not be read, once for each.
    pub problems: Vec<Problem>,
}

/// One description, and what is reached of it.
pub struct Covered {
    /// Its link, as that is first written.
    pub name: String,
    pub description: Arc<Description>,
    /// What the first request that reaches it has ahead of an operation's path.
    pub base: Option<String>,
    reached: HashSet<String>,
}

impl Covered {
    pub fn missing(&self) -> impl Iterator<Item = Operation<'_>> {
        self.description.operations().filter(|operation| !self.reached.contains(&operation.name()))
    }
}

impl Coverage {
    pub fn add(&mut self, view: &View) {
        for section in &view.sections {
            let Some(link) = Link::of(view, section) else { continue };
            let Some(covered) = self.entry(view, &link) else { continue };
            let plan = Plan::read(section);
            let is_sent = section.is_runnable() && plan.protocol.is_http() && !RunOptions::fixed(section).is_skipped;
            if let Some(operation) =
                with_request(view, &plan, |it| it.operation(&covered.description)).filter(|_| is_sent)
            {
                covered.reached.insert(operation.name());
                covered.base = covered.base.take().or_else(|| base_of(&plan.url.value, operation.path));
            }
        }
    }

    pub fn entry(&mut self, view: &View, link: &Link) -> Option<&mut Covered> {
        let loaded = link.address(view, view.environment()).and_then(|address| {
            match self.descriptions.iter().position(|it| *it.description.address() == address) {
                Some(index) => Ok(index),
                None => {
                    let (name, description) = (link.written.value.clone(), view.context.fresh_description(&address)?);
                    self.descriptions.push(Covered { name, description, base: None, reached: HashSet::new() });
                    Ok(self.descriptions.len() - 1)
                }
            }
        });
        match loaded {
            Ok(index) => Some(&mut self.descriptions[index]),
            Err(unloaded) => {
                let problem = link.problem(&unloaded);
                if self.problems.iter().all(|known| known.message != problem.message) {
                    self.problems.push(problem);
                }
                None
            }
        }
    }

    pub fn operation_count(&self) -> usize {
        self.descriptions.iter().map(|it| it.description.operations().count()).sum()
    }

    /// The names of the operations that nothing reaches.
    pub fn missing(&self) -> Vec<String> {
        self.descriptions.iter().flat_map(Covered::missing).map(Operation::name).collect()
    }
}

/// What `url` has ahead of as many segments as `path` has.
pub fn base_of(url: &str, path: &str) -> Option<String> {
    let url = url.split('?').next()?.trim_end_matches('/');
    let count = path.split('/').filter(|it| !it.is_empty()).count();
    let end = if count == 0 { url.len() } else { url.rmatch_indices('/').nth(count - 1)?.0 };
    Some(url[..end].to_owned()).filter(|base| !base.is_empty() && !base.ends_with(['/', ':']))
}
