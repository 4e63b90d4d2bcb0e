//! The options of `curl` that are understood. Any other is refused, since it may change the request.

/// The long name, the letter, and whether a value follows.
type Known = (&'static str, Option<char>, bool);

#[rustfmt::skip]
const MEANINGFUL: &[Known] = &[
    ("request", Some('X'), true), ("head", Some('I'), false), ("get", Some('G'), false),
    ("url", None, true), ("url-query", None, true), ("globoff", Some('g'), false), ("next", Some(':'), false),
    ("header", Some('H'), true), ("user-agent", Some('A'), true), ("referer", Some('e'), true),
    ("cookie", Some('b'), true), ("range", Some('r'), true),
    ("data", Some('d'), true), ("data-ascii", None, true), ("data-binary", None, true), ("data-raw", None, true),
    ("data-urlencode", None, true), ("json", None, true), ("upload-file", Some('T'), true),
    ("form", Some('F'), true), ("form-string", None, true),
    ("user", Some('u'), true), ("oauth2-bearer", None, true), ("netrc", Some('n'), false),
    ("basic", None, false), ("digest", None, false), ("ntlm", None, false),
    ("insecure", Some('k'), false), ("max-time", Some('m'), true),
];

/// The options that are about curl's output, or that ask for what a section does anyway.
#[rustfmt::skip]
const WITHOUT_EFFECT: &[Known] = &[
    ("silent", Some('s'), false), ("show-error", Some('S'), false), ("verbose", Some('v'), false),
    ("include", Some('i'), false), ("show-headers", None, false), ("no-buffer", Some('N'), false),
    ("progress-bar", Some('#'), false), ("no-progress-meter", None, false),
    ("fail", Some('f'), false), ("fail-with-body", None, false),
    ("output", Some('o'), true), ("remote-name", Some('O'), false), ("write-out", Some('w'), true),
    ("dump-header", Some('D'), true),
    ("location", Some('L'), false), ("compressed", None, false),
    ("connect-timeout", None, true), ("http1.1", None, false), ("http2", None, false),
];

/// Each meaningful option by its long name, with its value. A bare word is a `url`.
pub(super) fn read(words: &[String]) -> Result<Vec<(&'static str, String)>, String> {
    let find = |written: String, is_it: &dyn Fn(&Known) -> bool| {
        let known = MEANINGFUL.iter().chain(WITHOUT_EFFECT).find(|known| is_it(known));
        known.ok_or_else(|| format!("`{written}` has no counterpart in a section; leave it out"))
    };
    let mut options = Vec::new();
    let mut words = words.iter().cloned();
    while let Some(word) = words.next() {
        let mut value_of = |name: &str| words.next().ok_or_else(|| format!("`--{name}` has no value"));
        if let Some(long) = word.strip_prefix("--") {
            let (long, attached) = long.split_once('=').map_or((long, None), |(name, value)| (name, Some(value)));
            let &(name, _, takes_value) = find(format!("--{long}"), &|known| known.0 == long)?;
            let value = if takes_value && attached.is_none() { value_of(name)? } else { attached.unwrap_or("").into() };
            options.push((name, value));
        } else if let Some(letters) = word.strip_prefix('-') {
            for (index, letter) in letters.char_indices() {
                let &(name, _, takes_value) = find(format!("-{letter}"), &|known| known.1 == Some(letter))?;
                let attached = if takes_value { &letters[index + 1..] } else { "" };
                options
                    .push((name, if takes_value && attached.is_empty() { value_of(name)? } else { attached.into() }));
                if takes_value {
                    break;
                }
            }
        } else {
            options.push(("url", word));
        }
    }
    options.retain(|(name, _)| MEANINGFUL.iter().any(|known| known.0 == *name));
    Ok(options)
}
