//! The uid of a record, whose end is a digest of the request. The Voiden app would drop an attribute of ours.

use uuid::Uuid;
use voiden_ls_format::{Code, Node, Problem, Severity};
use voiden_ls_model::Plan;
use voiden_ls_model::plan::Body;

/// How many characters of a UUID stay random.
const RANDOM_LENGTH: usize = 28;
/// Version 8 is for UUIDs of one's own making, and tells these from the uids that other programs write.
const VERSION_AT: usize = 14;

/// The start of the uid of a new record.
pub fn new_uid_start() -> String {
    let mut uid = Uuid::new_v4().to_string();
    uid.replace_range(VERSION_AT..=VERSION_AT, "8");
    uid[..RANDOM_LENGTH].to_owned()
}

/// The rest of it, which changes with what is sent, and not with what is checked.
pub fn uid_end(plan: &Plan) -> String {
    let (mut tables, mut texts) =
        (vec![&plan.headers, &plan.query, &plan.path, &plan.cookies], vec![&plan.method, &plan.url]);
    match &plan.body {
        Body::None => {}
        Body::Text { text, .. } | Body::File(text) => texts.push(text),
        Body::Form(rows) | Body::Multipart(rows) => tables.push(rows),
    }
    texts.extend(tables.into_iter().flatten().flat_map(|row| [&row.key, &row.value]));
    // Formatting a body is no change of the request.
    let joined: String = texts.iter().flat_map(|text| text.value.split_whitespace().chain(["\n"])).collect();
    Uuid::new_v5(&Uuid::NAMESPACE_URL, joined.as_bytes()).to_string()[RANDOM_LENGTH..].to_owned()
}

pub fn outdated_record(record: &Node, plan: &Plan) -> Option<Problem> {
    let (start, end) = record.uid()?.split_at_checked(RANDOM_LENGTH)?;
    let is_ours = start.as_bytes()[VERSION_AT] == b'8' && Uuid::try_parse(record.uid()?).is_ok();
    (is_ours && end != uid_end(plan)).then(|| {
        Problem::warning(Code::OutdatedRecord, record.type_name.span, "the request has changed since this was recorded")
            .with_severity(Severity::Hint)
            .with_help("run the section, and record it again")
    })
}
