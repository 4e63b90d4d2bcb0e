//! The kinds of text that a value can be written into.

/// Where a value is written, which decides how it is escaped.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Place {
    Plain,
    Json,
    GraphQl,
    Xml,
    /// The path and the steps of an assertion or a capture.
    Query,
    /// A URL or a form. Here and in YAML, only a tool's arguments are escaped.
    Url,
    Yaml,
}

/// The kind of text that a body of this content type is.
pub fn place_for(content_type: &str) -> Place {
    let markers = [
        ("json", Place::Json),
        ("xml", Place::Xml),
        ("html", Place::Xml),
        ("yaml", Place::Yaml),
        ("urlencoded", Place::Url),
    ];
    let essence = essence(content_type);
    markers.into_iter().find(|(marker, _)| essence.contains(marker)).map_or(Place::Plain, |(_, place)| place)
}

/// A content type without its parameters, in lower case.
pub fn essence(content_type: &str) -> String {
    content_type.split(';').next().unwrap_or_default().trim().to_ascii_lowercase()
}
