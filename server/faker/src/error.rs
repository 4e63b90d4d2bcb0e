/// Why a call has no value.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[error("{message}")]
pub struct FakerError {
    pub message: String,
    pub help: String,
    /// The known function closest to a misspelt name.
    pub suggestion: Option<&'static str>,
}

pub(crate) type Result<T> = std::result::Result<T, FakerError>;

/// Lists names for a message: `` `a`, `b`, `c` ``.
pub(crate) fn quoted<'a>(names: impl IntoIterator<Item = &'a str>) -> String {
    names.into_iter().map(|name| format!("`{name}`")).collect::<Vec<_>>().join(", ")
}
