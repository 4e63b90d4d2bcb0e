use super::string::LOWER;
use crate::arguments::Arguments;
use crate::error::Result;
use crate::source::RandomSource;

const MAX_PIXELS: i64 = 10_000;

pub(crate) fn url(source: &mut RandomSource, arguments: &Arguments) -> Result<String> {
    let mut side = |name| Ok(arguments.integer(name, 1..=MAX_PIXELS)?.unwrap_or_else(|| source.within(100..=2000)));
    let (width, height) = (side("width")?, side("height")?);
    Ok(format!("https://picsum.photos/seed/{}/{width}/{height}", source.characters(LOWER, 8)))
}

pub(crate) fn avatar(source: &mut RandomSource) -> String {
    format!("https://avatars.githubusercontent.com/u/{}", source.within(1..=100_000_000))
}
