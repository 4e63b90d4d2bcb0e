use voiden_ls_model::Plan;
use voiden_ls_workspace::{Session, View};

/// The auth types whose credential is known before the request is sent.
const FIXED_CREDENTIALS: [&str; 3] = ["bearer", "basic", "apiKey"];

/// A section as a `curl` command. A comment above it names what the command cannot do as the section does.
pub fn curl_command(session: &Session, view: &View, index: usize) -> Result<String, String> {
    let command = session.preview(view, index).as_curl(session.reveals_secrets())?;
    let plan = Plan::read(&view.sections[index]);
    let auth = plan.auth.map(|auth| auth.auth_type.name).filter(|name| !FIXED_CREDENTIALS.contains(name));
    let notes = [
        auth.map(|name| format!("# {name} auth is worked out for each request, so this holds only a placeholder.\n")),
        plan.pre_script.map(|_| "# The section's pre_script has not been applied.\n".to_owned()),
    ];
    Ok(notes.into_iter().flatten().chain([command]).collect())
}
