use voiden_ls_analysis::View;
use voiden_ls_model::{Outcome, Plan};

/// The auth types whose credential is known before the request is sent.
const FIXED_CREDENTIALS: [&str; 3] = ["bearer", "basic", "apiKey"];

/// A section as a `curl` command. A comment above it names what the command cannot do as the section does.
pub fn curl_command(view: &View, index: usize, preview: &Outcome) -> Result<String, String> {
    let command = preview.as_curl(view.context.reveals_secrets)?;
    let plan = Plan::read(&view.sections[index]);
    let auth = plan.auth.map(|auth| auth.auth_type.name).filter(|name| !FIXED_CREDENTIALS.contains(name));
    let notes = [
        auth.map(|name| format!("# {name} auth is worked out for each request, so this holds only a placeholder.\n")),
        plan.pre_script.map(|_| "# The section's pre_script has not been applied.\n".to_owned()),
    ];
    Ok(notes.into_iter().flatten().chain([command]).collect())
}
