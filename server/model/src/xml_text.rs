//! Writes a value into XML so that the document stays well formed.

const ENTITIES: [&str; 5] = ["amp", "lt", "gt", "quot", "apos"];

/// Where in a document a place is.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
enum State {
    #[default]
    Content,
    Tag,
    /// The value of an attribute, with the quote that ends it.
    Attribute(char),
    Cdata,
    Comment,
}

/// Follows a document piece by piece.
#[derive(Default)]
pub(crate) struct XmlTracker {
    state: State,
    /// The names of the elements that are open, outermost first.
    open: Vec<String>,
    has_stray_markup: bool,
}

impl XmlTracker {
    pub(crate) fn pass(&mut self, mut text: &str) {
        while let Some(first) = text.chars().next() {
            let length = match self.state {
                State::Content if first == '<' => self.enter_markup(text),
                State::Tag if text.starts_with("/>") => {
                    self.open.pop();
                    self.move_to(State::Content, 2)
                }
                State::Tag if first == '>' => self.move_to(State::Content, 1),
                State::Tag if first == '"' || first == '\'' => self.move_to(State::Attribute(first), 1),
                State::Attribute(quote) if first == quote => self.move_to(State::Tag, 1),
                State::Cdata if text.starts_with("]]>") => self.move_to(State::Content, 3),
                State::Comment if text.starts_with("-->") => self.move_to(State::Content, 3),
                _ => first.len_utf8(),
            };
            text = &text[length..];
        }
    }

    fn move_to(&mut self, state: State, length: usize) -> usize {
        self.state = state;
        length
    }

    /// Reads the markup that `text` starts with, and gives the length that was read.
    fn enter_markup(&mut self, text: &str) -> usize {
        for (opening, state) in [("<![CDATA[", State::Cdata), ("<!--", State::Comment)] {
            if text.starts_with(opening) {
                return self.move_to(state, opening.len());
            }
        }
        if let Some(rest) = text.strip_prefix("</") {
            self.has_stray_markup |= self.open.pop().as_deref() != Some(name_at(rest));
        } else if !text.starts_with("<?") && !text.starts_with("<!") {
            let name = name_at(&text[1..]);
            self.has_stray_markup |= !name.starts_with(|c: char| c.is_alphabetic() || c == '_');
            self.open.push(name.to_owned());
        }
        self.move_to(State::Tag, 1)
    }

    /// Gives `value` as text at this place. Outside the root element or inside a tag, it can only be meant as markup.
    pub(crate) fn escaped(&self, value: String) -> String {
        match self.state {
            State::Content if self.open.is_empty() => value,
            State::Tag => value,
            State::Content => value.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;"),
            State::Attribute(_) => escaped(&value),
            State::Cdata => value.replace("]]>", "]]]]><![CDATA[>"),
            State::Comment => value.replace("--", "- -"),
        }
    }

    /// Whether `value` can stand at this place as it is.
    pub(crate) fn fits(&self, value: &str) -> bool {
        match self.state {
            State::Attribute(quote) => !value.contains([quote, '<']) && has_only_entities(value),
            State::Content => is_fragment(value),
            State::Tag | State::Cdata | State::Comment => false,
        }
    }
}

fn name_at(text: &str) -> &str {
    text.split(|c: char| c.is_whitespace() || c == '>' || c == '/').next().unwrap_or(text)
}

/// Whether `text` is whole elements and text.
fn is_fragment(text: &str) -> bool {
    let mut tracker = XmlTracker::default();
    let mut sections = text.split("<![CDATA[");
    let mut outside_cdata = sections.next().into_iter().chain(sections.filter_map(|it| Some(it.split_once("]]>")?.1)));
    tracker.pass(text);
    tracker.state == State::Content
        && tracker.open.is_empty()
        && !tracker.has_stray_markup
        && outside_cdata.all(|part| has_only_entities(part) && !part.contains("]]>"))
}

/// Whether each `&` starts an entity that XML knows.
fn has_only_entities(text: &str) -> bool {
    text.split('&').skip(1).all(|rest| {
        let Some((name, _)) = rest.split_once(';') else { return false };
        match name.strip_prefix('#') {
            Some(number) => match number.strip_prefix('x') {
                Some(hex) => u32::from_str_radix(hex, 16).is_ok(),
                None => number.parse::<u32>().is_ok(),
            },
            None => ENTITIES.contains(&name),
        }
    })
}

/// Gives `text` as it can stand in an element and in either kind of attribute.
pub(crate) fn escaped(text: &str) -> String {
    let mut escaped = String::with_capacity(text.len());
    for character in text.chars() {
        match character {
            '&' => escaped.push_str("&amp;"),
            '<' => escaped.push_str("&lt;"),
            '>' => escaped.push_str("&gt;"),
            '"' => escaped.push_str("&quot;"),
            '\'' => escaped.push_str("&apos;"),
            // In an attribute, a parser would turn a line break into a space.
            control if control.is_control() => escaped.push_str(&format!("&#{};", u32::from(control))),
            other => escaped.push(other),
        }
    }
    escaped
}

#[cfg(test)]
mod tests {
    use super::XmlTracker;

    fn after(text: &str) -> XmlTracker {
        let mut tracker = XmlTracker::default();
        tracker.pass(text);
        tracker
    }

    #[test]
    fn a_value_is_escaped_for_its_place() {
        for (before, expected) in [
            ("<p>", "a&amp;\"]]&gt;"),
            ("<p a='>' b=\"", "a&amp;&quot;]]&gt;"),
            ("<p><![CDATA[", "a&\"]]]]><![CDATA[>"),
            ("<?xml version=\"1.0\"?><!-- <p> -->", "a&\"]]>"),
            ("<p><q/></p>", "a&\"]]>"),
        ] {
            assert_eq!(after(before).escaped("a&\"]]>".to_owned()), expected, "{before}");
        }
    }

    #[test]
    fn only_what_is_well_formed_fits() {
        for value in ["a &amp; b", "&#233;", "1 > 0", "<a x='1'>b</a><c/>", "<![CDATA[a&b]]>"] {
            assert!(after("<p>").fits(value), "{value}");
        }
        for value in ["a&b", "a&b;c", "a<b", "a<b>c", "<a></b>", "</p><p>", "1 <2> </2>", "]]>"] {
            assert!(!after("<p>").fits(value), "{value}");
        }
    }
}
