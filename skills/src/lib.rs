//! The guides for agents: one on the workflow, and one on writing files, with a page for each enabled plugin.

/// The folders that the guides are installed as.
pub const SKILLS: [&str; 2] = ["voiden-ls", "voiden-ls-authoring"];

macro_rules! plugin_guides {
    ($($id:literal),*) => { &[$(($id, include_str!(concat!("../voiden-ls-authoring/plugins/", $id, ".md")))),*] };
}

const PLUGIN_GUIDES: &[(&str, &str)] = plugin_guides![
    "voiden-rest-api",
    "voiden-advanced-auth",
    "simple-assertions",
    "voiden-scripting",
    "voiden-faker",
    "voiden-mcp-tool",
    "voiden-graphql",
    "voiden-sockets-grpcs",
    "voiden-mcp-client",
    "voiden-stitch"
];

pub struct Guide {
    /// From the folder that holds all skills.
    pub path: String,
    /// When to read it.
    pub summary: String,
    pub text: String,
}

/// A skill's `SKILL.md` comes after the pages that it names.
/// `installed` has the id and the text of each third-party plugin's own guide.
pub fn guides(is_enabled: impl Fn(&str) -> bool, installed: &[(String, String)]) -> Vec<Guide> {
    let [workflow, authoring] = SKILLS;
    let mut authoring_text = include_str!("../voiden-ls-authoring/SKILL.md").to_owned();
    let mut guides = Vec::new();
    let installed = installed.iter().map(|(id, text)| (id.as_str(), text.as_str()));
    for (id, text) in PLUGIN_GUIDES.iter().copied().chain(installed).filter(|(id, _)| is_enabled(id)) {
        let mut guide = guide(page_of(id), text.to_owned(), "Read this for ");
        if guide.summary.is_empty() {
            guide.summary = format!("the blocks of the plugin `{id}`.");
        }
        authoring_text += &format!("- `plugins/{id}.md`: {}\n", guide.summary);
        guides.push(guide);
    }
    let skills = [(authoring, authoring_text), (workflow, include_str!("../voiden-ls/SKILL.md").to_owned())];
    guides.extend(skills.map(|(name, text)| guide(format!("{name}/SKILL.md"), text, "description: ")));
    guides
}

/// The path of a plugin's guide.
pub fn page_of(plugin: &str) -> String {
    format!("{}/plugins/{plugin}.md", SKILLS[1])
}

fn guide(path: String, text: String, summary_lead: &str) -> Guide {
    let summary = text.lines().find_map(|line| line.strip_prefix(summary_lead)).unwrap_or_default().to_owned();
    Guide { path, summary, text }
}
