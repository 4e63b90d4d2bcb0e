//! Percent-encoding, in the two strengths that requests use.

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};

const RESERVED: &AsciiSet = &NON_ALPHANUMERIC.remove(b'-').remove(b'_').remove(b'.').remove(b'~');
const COMPONENT: &AsciiSet = &RESERVED.remove(b'!').remove(b'*').remove(b'(').remove(b')').remove(b'\'');

/// Encodes as JavaScript's `encodeURIComponent`, which Voiden uses.
pub fn encoded(text: &str) -> String {
    utf8_percent_encode(text, COMPONENT).to_string()
}

/// Encodes all but the unreserved characters of RFC 3986.
pub fn encoded_strictly(text: &str) -> String {
    utf8_percent_encode(text, RESERVED).to_string()
}
