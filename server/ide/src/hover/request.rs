//! On a method or URL: the request as it would be sent, and what of it comes from other files.

use super::Hover;
use crate::markdown::{code, fenced};
use voiden_ls_analysis::{Snapshot, View};
use voiden_ls_format::Kind;
use voiden_ls_format::catalog::Role;
use voiden_ls_model::{Outcome, Presentation};

const MAX_BODY_CHARACTERS: usize = 2000;

pub(super) fn hover(snapshot: &Snapshot, offset: usize, preview: &dyn Fn(&View, usize) -> Outcome) -> Option<Hover> {
    let (place, span) = snapshot.sections_at(offset).find_map(|place| {
        let texts = place.resolved().request()?.children.iter().map(|child| child.plain_text());
        let text = texts.filter(|text| !text.is_empty()).find(|text| text.span.contains(offset))?;
        Some((place, text.span))
    })?;
    let (view, section) = (place.chunk.view(), place.resolved());
    let presentation =
        Presentation { reveal_secrets: view.context.reveals_secrets, body_limit: Some(MAX_BODY_CHARACTERS) };
    let result = preview(snapshot.view(), place.index).report(presentation);
    let mut parts = vec![fenced("http", &result.request_text())];
    parts.extend(result.error.map(|error| format!("It cannot be sent:\n{}", fenced("text", &error))));
    parts.extend(section.blocks_of(Kind::PreScript).next().map(|_| "Its `pre_script` may still change it.".to_owned()));

    let imported = section
        .nodes()
        .filter(|node| !view.sources.is_own(node.span) && node.role().is_some_and(Role::affects_request));
    let origins: Vec<String> = imported
        .map(|node| {
            let how = if view.sources.own_span(node.span).is_some() { "linked" } else { "inherited" };
            format!("- {} is {how} from {}", code(&node.type_name.value), code(&view.sources.describe(node.span)))
        })
        .collect();
    parts.extend((!origins.is_empty()).then(|| origins.join("\n")));
    Some(Hover { span, markdown: parts.join("\n\n") })
}
