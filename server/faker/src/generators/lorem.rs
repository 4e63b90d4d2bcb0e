use std::ops::RangeInclusive;

use fake::faker::lorem::en::Word;

use crate::arguments::Arguments;
use crate::error::Result;
use crate::source::RandomSource;

const WORDS_IN_A_SENTENCE: RangeInclusive<i64> = 3..=10;

pub(crate) fn word(source: &mut RandomSource) -> String {
    source.fake(Word())
}

pub(crate) fn words(source: &mut RandomSource, arguments: &Arguments) -> Result<String> {
    repeated(source, arguments, 3..=3, " ", word)
}

pub(crate) fn slug(source: &mut RandomSource, arguments: &Arguments) -> Result<String> {
    repeated(source, arguments, 3..=3, "-", word)
}

pub(crate) fn sentence(source: &mut RandomSource, arguments: &Arguments) -> Result<String> {
    repeated(source, arguments, WORDS_IN_A_SENTENCE, " ", word).map(|words| punctuated(&words))
}

pub(crate) fn sentences(source: &mut RandomSource, arguments: &Arguments) -> Result<String> {
    repeated(source, arguments, 2..=6, " ", any_sentence)
}

pub(crate) fn lines(source: &mut RandomSource, arguments: &Arguments) -> Result<String> {
    repeated(source, arguments, 1..=5, "\n", any_sentence)
}

pub(crate) fn paragraph(source: &mut RandomSource, arguments: &Arguments) -> Result<String> {
    repeated(source, arguments, 3..=3, " ", any_sentence)
}

pub(crate) fn paragraphs(source: &mut RandomSource, arguments: &Arguments) -> Result<String> {
    repeated(source, arguments, 3..=3, "\n", any_paragraph)
}

pub(crate) fn text(source: &mut RandomSource) -> String {
    let count = source.within(1..=3);
    source.joined(count, "\n", any_paragraph)
}

fn repeated(
    source: &mut RandomSource,
    arguments: &Arguments,
    default_count: RangeInclusive<i64>,
    separator: &str,
    part: fn(&mut RandomSource) -> String,
) -> Result<String> {
    let count = source.within(arguments.count("count", default_count)?);
    Ok(source.joined(count, separator, part))
}

fn any_sentence(source: &mut RandomSource) -> String {
    let count = source.within(WORDS_IN_A_SENTENCE);
    punctuated(&source.joined(count, " ", word))
}

fn any_paragraph(source: &mut RandomSource) -> String {
    source.joined(3, " ", any_sentence)
}

fn punctuated(words: &str) -> String {
    words.split_at_checked(1).map(|(first, rest)| format!("{}{rest}.", first.to_uppercase())).unwrap_or_default()
}
