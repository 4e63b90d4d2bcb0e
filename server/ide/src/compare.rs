//! The last response against the recorded one, as a Markdown page.

use crate::markdown::{code, fenced};
use serde_json::Value;
use similar::TextDiff;
use voiden_ls_engine::Presentation;
use voiden_ls_format::Node;
use voiden_ls_workspace::{BODY_LIMIT, Run};

/// Compares the status and the body. Headers and timings differ from run to run.
pub fn comparison_page(recorded: &Node, run: &Run) -> String {
    // Masked and cut as a record is, so that neither shows as a difference.
    let latest = run.report(Presentation { reveal_secrets: false, body_limit: Some(BODY_LIMIT) });
    let attr = |name| recorded.attr(name).map(|text| text.value);
    let before = comparable(attr("status").as_deref(), attr("body"));
    let after = comparable(latest.status.map(|status| status.to_string()).as_deref(), latest.body);
    let verdict = match before == after {
        true => "The status and the body are as recorded.".to_owned(),
        false => {
            fenced("diff", &TextDiff::from_lines(&before, &after).unified_diff().header("recorded", "last").to_string())
        }
    };
    let when = attr("capturedAt").map(|time| format!(" of {}", code(&time))).unwrap_or_default();
    format!("# {} against its record{when}\n\n{verdict}\n", code(&run.title))
}

fn comparable(status: Option<&str>, body: Option<String>) -> String {
    let body = body.unwrap_or_default();
    let body = serde_json::from_str::<Value>(&body).map_or(body, |mut json| {
        json.sort_all_objects();
        format!("{json:#}")
    });
    format!("status {}\n\n{}\n", status.unwrap_or("none"), body.trim_end())
}
