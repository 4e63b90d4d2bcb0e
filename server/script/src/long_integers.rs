//! Carries integers that a JavaScript number would round. They travel as marked strings, which `api.js` makes BigInts.

use std::hash::{BuildHasher, RandomState};
use std::sync::LazyLock;

/// The prefix of a string that stands for a long integer. It is random, so that no response holds it by chance.
pub(crate) static MARK: LazyLock<String> = LazyLock::new(|| format!("bigint-{:x}:", RandomState::new().hash_one(0)));

const MAX_SAFE_INTEGER: &str = "9007199254740991";

/// Rewrites each long integer of valid `json` as a string that starts with [`MARK`].
pub(crate) fn mark(json: &str) -> String {
    let bytes = json.as_bytes();
    let mut marked = String::with_capacity(json.len());
    let (mut copied, mut index, mut in_string) = (0, 0, false);
    while let Some(&byte) = bytes.get(index) {
        let start = index;
        index += 1;
        match byte {
            b'"' => in_string = !in_string,
            b'\\' => index += 1,
            b'-' | b'0'..=b'9' if !in_string => {
                index += bytes[index..].iter().take_while(|byte| b"0123456789.eE+-".contains(byte)).count();
                let number = &json[start..index];
                if is_long_integer(number) {
                    marked.extend([&json[copied..start], "\"", &MARK, number, "\""]);
                    copied = index;
                }
            }
            _ => {}
        }
    }
    marked + &json[copied..]
}

fn is_long_integer(number: &str) -> bool {
    let digits = number.trim_start_matches('-');
    (digits.len(), digits) > (MAX_SAFE_INTEGER.len(), MAX_SAFE_INTEGER)
        && digits.bytes().all(|byte| byte.is_ascii_digit())
}
