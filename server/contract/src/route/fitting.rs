//! How well the segments of a path fit a template such as `/pets/{id}`.

use percent_encoding::percent_decode_str;

/// Takes the place of a variable that has no value yet.
pub(super) const UNKNOWN: char = '\u{fffc}';
/// A parameter whose name ends so often holds slashes, which OpenAPI has no way to say.
const SPANNING_ENDINGS: [&str; 10] =
    ["path", "filename", "ref", "branch", "tag", "basehead", "archive", "proxy", "*", "+"];

/// Some descriptions tell the operations of one path apart by a query or a fragment.
pub(super) fn segments_of(path: &str) -> impl DoubleEndedIterator<Item = &str> + Clone {
    let end = path.bytes().position(|byte| byte == b'?' || byte == b'#').unwrap_or(path.len());
    path[..end].split('/').filter(|it| !it.is_empty())
}

pub(super) fn is_open(segment: &str) -> bool {
    segment.contains([UNKNOWN, '{']) || segment.starts_with(':')
}

/// How well one segment fits one of a template. A literal counts for more than a parameter.
pub(super) fn fit(segment: &str, wanted: &str) -> Option<i32> {
    let Some((start, _)) = wanted.split_once('{') else {
        let is_same =
            segment == wanted || (segment.contains('%') && percent_decode_str(segment).decode_utf8_lossy() == wanted);
        let may_be_same =
            is_open(segment) && wanted.starts_with(segment.split([UNKNOWN, '{', ':']).next().unwrap_or_default());
        return if is_same { Some(100) } else { may_be_same.then_some(1) };
    };
    let mut literals = wanted.split('}').skip(1).map(|piece| piece.split('{').next().unwrap_or_default());
    let is_bare = start.is_empty() && literals.clone().all(str::is_empty);
    if is_bare {
        Some(10)
    } else if segment.starts_with(start) && literals.all(|literal| segment.contains(literal)) {
        Some(20)
    } else {
        is_open(segment).then_some(2)
    }
}

fn may_hold_slashes(parameter: &str) -> bool {
    let name = parameter.strip_prefix('{').and_then(|it| it.strip_suffix('}')).unwrap_or_default().to_ascii_lowercase();
    ["key", "file"].contains(&name.as_str())
        || name.starts_with(['*', '+'])
        || SPANNING_ENDINGS.iter().any(|it| name.ends_with(it))
}

/// Rules out most templates for little: each word of one has to be a segment, or else take an open one.
pub(super) fn may_fit(segments: &[String], open_count: usize, template: &str) -> bool {
    let mut lacking =
        segments_of(template).filter(|it| !it.contains('{') && segments.iter().all(|segment| segment != it));
    lacking.nth(open_count).is_none()
}

/// How well a path fits a template. A variable may hold several segments, and so may some parameters.
pub(super) fn score(segments: &[String], template: &str) -> Option<i32> {
    // The best score for each number of segments that the template so far has taken.
    let mut scores = vec![None; segments.len() + 1];
    scores[0] = Some(0);
    for wanted in segments_of(template) {
        let earlier = std::mem::replace(&mut scores, vec![None; segments.len() + 1]);
        for (index, segment) in segments.iter().enumerate() {
            let one_to_one = earlier[index].and_then(|so_far: i32| Some(so_far + fit(segment, wanted)?));
            let in_same_variable = earlier[index + 1].filter(|_| segment.contains(UNKNOWN) && wanted.contains('{'));
            let in_same_parameter = scores[index].filter(|_| may_hold_slashes(wanted));
            scores[index + 1] = one_to_one.max(in_same_variable.max(in_same_parameter).map(|so_far| so_far - 15));
        }
        scores.iter().flatten().next()?;
    }
    scores[segments.len()]
}
