use super::finance;
use crate::arguments::Arguments;
use crate::error::Result;
use crate::source::RandomSource;

pub(crate) const ADJECTIVES: &str =
    "Classic Compact Durable Elegant Foldable Handmade Lightweight Modern Portable Rugged Slim Vintage";
pub(crate) const MATERIALS: &str = "Aluminum Bamboo Canvas Ceramic Copper Cotton Glass Leather Oak Rubber Steel Wool";
pub(crate) const PRODUCTS: &str =
    "Backpack Basket Bench Bottle Bowl Chair Clock Desk Helmet Jacket Kettle Keyboard Lamp Mug Shelf Wallet";
pub(crate) const DEPARTMENTS: &str =
    "Automotive Beauty Books Clothing Electronics Furniture Garden Grocery Kitchen Music Office Pets Sports Toys";

pub(crate) fn product_name(source: &mut RandomSource) -> String {
    [ADJECTIVES, MATERIALS, PRODUCTS].map(|words| source.word(words)).join(" ")
}

pub(crate) fn price(source: &mut RandomSource, arguments: &Arguments) -> Result<String> {
    finance::money(source, arguments, 1.0)
}
