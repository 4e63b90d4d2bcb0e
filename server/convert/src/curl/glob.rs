//! The sets `{a,b}` and ranges `[1-3]` of a URL, for each of which curl sends a request.

use voiden_ls_format::template;

const MAX_URLS: usize = 100;

/// The URLs that `pattern` stands for. What curl would refuse, such as `filter[name]`, is kept as it is written, and so
/// are variables and a `{name}` for a path row. Braces that were escaped come back as text.
pub(super) fn expand(pattern: &str) -> Result<Vec<String>, String> {
    let mut urls = vec![String::new()];
    let mut rest = pattern;
    while !rest.is_empty() {
        let (choices, length) = next_piece(rest);
        rest = &rest[length..];
        if let [only] = &choices[..] {
            for url in &mut urls {
                url.push_str(only);
            }
            continue;
        }
        if urls.len() * choices.len() > MAX_URLS {
            return Err(format!("its URL stands for more than {MAX_URLS} requests; if it is meant as one, add `-g`"));
        }
        urls = urls.iter().flat_map(|url| choices.iter().map(move |choice| format!("{url}{choice}"))).collect();
    }
    Ok(urls)
}

/// What the start of `text` stands for, and its length.
fn next_piece(text: &str) -> (Vec<String>, usize) {
    let one = |piece: &str, length| (vec![piece.to_owned()], length);
    let first = text.chars().next().map_or(0, char::len_utf8);
    let inside = |closing: char| {
        let end = text[1..].find(['{', '}', '[', ']'])? + 1;
        text[end..].starts_with(closing).then(|| &text[1..end])
    };
    if text.starts_with("\\{\\{") {
        return one("\\{{", 4);
    }
    if text.starts_with('\\') && text[1..].starts_with(['{', '}', '[', ']']) {
        return one(&text[1..2], 2);
    }
    if text.starts_with("{{") {
        let length = template::references(text).next().filter(|it| it.span.start == 0).map_or(2, |it| it.span.end);
        return one(&text[..length], length);
    }
    if text.starts_with('{')
        && let Some(set) = inside('}').filter(|set| set.contains(','))
    {
        return (set.split(',').map(str::to_owned).collect(), set.len() + 2);
    }
    if text.starts_with('[')
        && let Some(written) = inside(']')
        && let Some(values) = range(written)
    {
        return (values, written.len() + 2);
    }
    one(&text[..first], first)
}

/// The values of a range such as `1-3`, `01-10:2` or `a-c`. It ends early once it is longer than the limit.
fn range(written: &str) -> Option<Vec<String>> {
    let (bounds, step) = written.split_once(':').unwrap_or((written, "1"));
    let ((from, to), step) = (bounds.split_once('-')?, step.parse().ok().filter(|step| *step > 0)?);
    let values: Vec<String> = match (from.as_bytes(), to.as_bytes()) {
        ([from], [to]) if from.is_ascii_alphabetic() && to.is_ascii_alphabetic() => {
            (*from..=*to).step_by(step).map(|letter| char::from(letter).to_string()).collect()
        }
        _ => {
            let width = if from.starts_with('0') { from.len().min(MAX_URLS) } else { 0 };
            let numbers = (from.parse::<u64>().ok()?..=to.parse().ok()?).step_by(step).take(MAX_URLS + 1);
            numbers.map(|number| format!("{number:0width$}")).collect()
        }
    };
    (!values.is_empty()).then_some(values)
}

#[cfg(test)]
mod tests {
    use super::expand;

    #[test]
    fn what_is_no_pattern_is_kept() {
        for url in
            ["http://[::1]/{id}", "{{BASE}}/a?f[]=1&f[name]=2&g[3-1]", "h/{{$faker.number.int({min: 1, max: 2})}}"]
        {
            assert_eq!(expand(url), Ok(vec![url.to_owned()]));
        }
    }

    #[test]
    fn a_long_range_is_refused() {
        assert!(expand("h/[1-99999999999]").is_err());
        assert!(expand("h/[1-20]/[a-z]").is_err());
    }
}
