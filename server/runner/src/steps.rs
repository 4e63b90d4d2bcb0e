//! Goes through sections in their order, or in the one that their scripts choose.

use crate::{Batch, Observer};
use voiden_ls_analysis::View;
use voiden_ls_model::Next;
use voiden_ls_model::options::{Collection, RunOptions};
use voiden_ls_project::Section;

/// A section that is to run, by its file and its index.
#[derive(Clone, Copy)]
pub(crate) struct Stop<'a> {
    pub(crate) view: &'a View,
    pub(crate) index: usize,
}

impl Stop<'_> {
    fn section(&self) -> &Section {
        &self.view.sections[self.index]
    }
}

impl Batch<'_> {
    /// Runs these sections of a file.
    pub(crate) async fn run_file(&mut self, view: &View, indexes: &[usize], observer: &dyn Observer) {
        let stops: Vec<Stop<'_>> = indexes.iter().map(|&index| Stop { view, index }).collect();
        for warning in &view.environment().warnings {
            observer.warn(warning);
        }
        self.run_stops(&stops, true, observer).await;
    }

    /// Once the run is stopped, or a script has ended it, only the clean-up runs.
    pub(crate) async fn run_stops(&mut self, stops: &[Stop<'_>], follows_jumps: bool, observer: &dyn Observer) {
        let (mut position, mut jumps, mut has_ended) = (0, 0, false);
        while let Some(&stop) = stops.get(position) {
            let is_cleanup = || RunOptions::fixed(stop.section()).is_cleanup;
            let mut next = None;
            if !has_ended || is_cleanup() {
                if !self.is_stopped() || is_cleanup() {
                    observer.starting(stop.view, stop.index).await;
                }
                next = self.run_section(stop.view, stop.index, observer).await.and_then(|run| run.outcome.next.clone());
            }
            position += 1;
            match next.filter(|_| follows_jumps && !has_ended && !self.is_stopped()) {
                Some(Next::Section(name)) => match self.jump(stops, position - 1, &name, &mut jumps, observer) {
                    Some(target) => position = target,
                    None => has_ended = true,
                },
                Some(Next::End) => has_ended = true,
                None => {}
            }
            if stops.get(position).is_none_or(|following| !std::ptr::eq(following.view, stop.view)) {
                self.write_records(stop.view, observer).await;
            }
        }
    }

    /// The position that a script has named, unless the run has to end. As in Postman, the last of a name counts.
    fn jump(
        &mut self,
        stops: &[Stop<'_>],
        from: usize,
        name: &str,
        jumps: &mut usize,
        observer: &dyn Observer,
    ) -> Option<usize> {
        let is_named = |stop: &Stop<'_>| {
            stop.section().label.as_deref() == Some(name.trim()) || stop.section().request_uid() == Some(name)
        };
        let (section, target) = (stops[from].section(), stops.iter().rposition(is_named));
        let Some(target) = target else {
            observer.warn(&format!(
                "the script of \"{}\" names a next request that is not in this run, so it ends",
                section.title()
            ));
            return None;
        };
        if target <= from {
            *jumps += 1;
        }
        let limit = Collection::max_jumps_of(section);
        if *jumps > limit {
            self.note_failure();
            let message = format!(
                "`setNextRequest` in \"{}\" leads back more than the limit of {limit} times; end the loop, or raise `max_jumps`",
                section.title()
            );
            observer.file_failed(stops[from].view.path(), message);
            return None;
        }
        Some(target)
    }

    async fn write_records(&mut self, view: &View, observer: &dyn Observer) {
        for error in self.records.finish(&self.runner.session).await {
            self.note_failure();
            observer.file_failed(view.path(), format!("a response is not recorded: {error}"));
        }
    }
}
