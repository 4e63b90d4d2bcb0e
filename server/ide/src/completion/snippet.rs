/// Text to insert, with places to type. Editors that know snippets jump from one to the next.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Snippet(pub Vec<Piece>);

#[derive(Clone, Debug, PartialEq)]
pub enum Piece {
    Fixed(String),
    /// With its default.
    Placeholder(String),
}

impl Snippet {
    pub(crate) fn fixed(text: impl Into<String>) -> Self {
        Self(vec![Piece::Fixed(text.into())])
    }

    /// From one of our own templates, where `«...»` is a placeholder. Users' text is added by [`Snippet::then`].
    pub(crate) fn marked(template: &str) -> Self {
        let piece = |(index, text): (usize, &str)| match index % 2 {
            0 => Piece::Fixed(text.to_owned()),
            _ => Piece::Placeholder(text.to_owned()),
        };
        Self(template.split(['«', '»']).enumerate().map(piece).collect())
    }

    pub(crate) fn then(mut self, piece: Piece) -> Self {
        self.0.push(piece);
        self
    }

    /// With each placeholder at its default.
    pub fn text(&self) -> String {
        self.0.iter().map(|(Piece::Fixed(text) | Piece::Placeholder(text))| text.as_str()).collect()
    }
}
