//! The variables that a `curl` command meets when it is imported into a file.

use voiden_ls_analysis::View;
use voiden_ls_convert::curl::Variables;
use voiden_ls_model::{Captured, Interpolator};
use voiden_ls_project::Origin;

/// The operating system's are left out, since the file is meant to work on other machines too.
pub fn curl_variables(view: &View) -> Variables {
    let captured = Captured::default();
    let mut scope = Interpolator::new(&view.sources, view.environment(), &captured, None);
    let mut values = Vec::new();
    for (name, variable) in &view.environment().variables {
        if variable.origin != Origin::OperatingSystem {
            values.push((name.clone(), scope.environment_text(name)));
        }
    }
    Variables { names: view.environment().defined_names().cloned().collect(), values }
}
