//! The short form: its notation by examples, and its laws over generated files.

mod files;
mod laws;
mod notation;

use std::sync::Arc;
use voiden_ls_convert::short::{self, ShortForm};
use voiden_ls_format::Document;

fn show(source: &str) -> String {
    short::show(&Arc::new(Document::parse(source.to_owned())))
}

fn edited(source: &str, view: &str) -> ShortForm {
    ShortForm::of(&Document::parse(source.to_owned())).edited(Document::plain(view.to_owned()))
}

/// The source after a view that has no problem is applied.
#[track_caller]
fn apply(source: &str, view: &str) -> String {
    let form = edited(source, view);
    assert_eq!(form.problems(), [], "{view}\nover\n{source}");
    form.source().text().to_owned()
}
