//! Tells the operator each thing once: a tool's decision when it changes, and why.

use crate::output::{self, counted};
use crate::tool::{decision_lines, row_line};
use std::collections::HashSet;
use std::sync::Arc;
use tokio::sync::watch::Receiver;
use voiden_ls_publish::{Catalog, Decision};

pub(super) async fn changes(mut catalogs: Receiver<Arc<Catalog>>, is_verbose: bool) {
    let mut told = HashSet::new();
    while catalogs.changed().await.is_ok() {
        let current = messages(&Arc::clone(&catalogs.borrow_and_update()), is_verbose);
        for (key, message) in &current {
            if !told.contains(key) {
                output::note(message);
            }
        }
        told = current.into_iter().map(|(key, _)| key).collect();
    }
}

/// The messages about a catalog, each with a key that stays the same while it is no news.
fn messages(catalog: &Catalog, is_verbose: bool) -> Vec<(String, String)> {
    let plain = |message: String| (message.clone(), message);
    let mut all: Vec<_> = catalog.warnings.iter().map(|warning| plain(format!("warning: {warning}"))).collect();
    for entry in catalog.entries.iter().filter(|entry| entry.decision != Decision::Pending) {
        let tool = &entry.tool;
        for problem in &tool.problems {
            if !problem.is_error() {
                all.push(plain(format!("warning: {}: {problem}", tool.place(problem.span))));
            }
        }
        all.push(plain(decision_lines(entry)));
        for (row, outcome) in entry.verification.rows(tool).filter(|(_, outcome)| is_verbose || !outcome.passed()) {
            let occasion = if is_verbose { outcome.at.to_string() } else { format!("{:?}", outcome.result.status) };
            all.push((
                format!("{} {} {occasion}", tool.definition.name, row.label()),
                format!("      {}", row_line(row, outcome)),
            ));
        }
    }
    if catalog.is_settled() {
        all.push(plain(format!(
            "Serving {} of {}",
            catalog.count(Decision::Served),
            counted(catalog.entries.len(), "tool")
        )));
    }
    all
}
