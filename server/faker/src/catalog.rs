//! Every function, one to a line. `docs/faker.md` has the same table.

use fake::faker::address::en::{CityName, CountryCode, CountryName, PostCode, StateName, StreetName, TimeZone};
use fake::faker::barcode::en::Isbn13;
use fake::faker::company::en::{
    Bs, BsAdj, BsNoun, BsVerb, Buzzword, BuzzwordMiddle, BuzzwordTail, CatchPhrase, CompanyName,
};
use fake::faker::currency::en::{CurrencyName, CurrencySymbol};
use fake::faker::filesystem::en::{DirPath, FileExtension, FileName, FilePath, MimeType, SemverStable};
use fake::faker::finance::en::Bic;
use fake::faker::internet::en::{DomainSuffix, IPv4, MACAddress, UserAgent};
use fake::faker::job::en::{Field, Position, Seniority, Title};
use fake::faker::name::en::Suffix;

use crate::function::{Function, plain, taking};
use crate::generators::string::{DIGITS, HEX};
use crate::generators::{
    commerce, date, finance, helpers, image, internet, location, lorem, number, person, phone, string,
};

/// Every known function, grouped by module.
pub fn functions() -> impl Iterator<Item = &'static Function> {
    FUNCTIONS.iter()
}

#[rustfmt::skip]
static FUNCTIONS: &[Function] = &[
    taking("person.firstName", "sex", "A first name", person::first_name),
    taking("person.middleName", "sex", "A middle name", person::first_name),
    taking("person.lastName", "sex", "A surname", person::last_name),
    taking("person.fullName", "{firstName, lastName, sex}", "A first name and surname, at times with a title", person::full_name),
    taking("person.prefix", "sex", "A title before a name, such as Dr.", person::prefix),
    plain("person.suffix", "A title after a name, such as Jr.", |s| s.fake(Suffix())),
    plain("person.sex", "Either female or male", |s| s.word("female male")),
    plain("person.jobTitle", "A job title", |s| s.fake(Title())),
    plain("person.jobDescriptor", "The rank in a job title, such as Senior", |s| s.fake(Seniority())),
    plain("person.jobArea", "The field in a job title, such as Marketing", |s| s.fake(Field())),
    plain("person.jobType", "The role in a job title, such as Engineer", |s| s.fake(Position())),

    taking("internet.email", "{firstName, lastName, provider}", "An address at a real mail provider", internet::email),
    taking("internet.exampleEmail", "{firstName, lastName}", "An address at a domain reserved for examples", internet::example_email),
    taking("internet.username", "{firstName, lastName}", "A login name", internet::username),
    taking("internet.userName", "{firstName, lastName}", "The older spelling of internet.username", internet::username),
    taking("internet.password", "{length, memorable, prefix}", "Letters, digits and underscores, 15 by default", internet::password),
    plain("internet.url", "An https URL", internet::url),
    plain("internet.domainName", "A domain name", internet::domain_name),
    plain("internet.domainWord", "A domain name without its suffix", internet::domain_word),
    plain("internet.domainSuffix", "A top-level domain, such as org", |s| s.fake(DomainSuffix())),
    plain("internet.ip", "An IPv4 or IPv6 address", internet::ip),
    plain("internet.ipv4", "An IPv4 address", |s| s.fake(IPv4())),
    plain("internet.ipv6", "An IPv6 address", internet::ipv6),
    plain("internet.mac", "A MAC address", |s| s.fake(MACAddress()).to_lowercase()),
    plain("internet.port", "A port from 1 to 65535", |s| s.within(1..=65535).to_string()),
    plain("internet.protocol", "Either http or https", |s| s.word("http https")),
    plain("internet.httpMethod", "GET, POST, PUT, PATCH or DELETE", |s| s.word("GET POST PUT PATCH DELETE")),
    plain("internet.userAgent", "The User-Agent of a browser", |s| s.fake(UserAgent())),

    taking("phone.number", "{style}", "A US phone number", phone::number),
    plain("phone.imei", "An IMEI with a valid check digit", phone::imei),

    plain("location.city", "An invented city", |s| s.fake(CityName())),
    plain("location.state", "A US state", |s| s.fake(StateName())),
    plain("location.country", "The name of a country", |s| s.fake(CountryName())),
    plain("location.countryCode", "A two-letter ISO 3166 country code", |s| s.fake(CountryCode())),
    plain("location.streetAddress", "A building number and street", location::street_address),
    plain("location.street", "The name of a street", |s| s.fake(StreetName())),
    plain("location.buildingNumber", "A building number", location::building_number),
    plain("location.secondaryAddress", "An apartment or suite", location::secondary_address),
    plain("location.zipCode", "A ZIP code of 5 or 5+4 digits", |s| s.fake(PostCode())),
    taking("location.latitude", "{min, max, precision}", "Degrees within ±90, to 4 places by default", location::latitude),
    taking("location.longitude", "{min, max, precision}", "Degrees within ±180, to 4 places by default", location::longitude),
    plain("location.timeZone", "An IANA time zone", |s| s.fake(TimeZone())),

    plain("string.uuid", "A version 4 UUID", string::uuid),
    taking("string.nanoid", "length | {min, max}", "A Nano ID, 21 characters by default", string::nanoid),
    taking("string.alpha", "length | {length, casing, exclude}", "Letters, 1 by default", string::alpha),
    taking("string.alphanumeric", "length | {length, casing, exclude}", "Letters and digits, 1 by default", string::alphanumeric),
    taking("string.numeric", "length | {length, allowLeadingZeros, exclude}", "Digits, 1 by default", string::numeric),
    taking("string.hexadecimal", "{length, casing, prefix}", "Hex digits, by default 1 after 0x", string::hexadecimal),
    taking("string.fromCharacters", "characters, length", "Some of the given characters, 1 by default", string::from_characters),

    taking("number.int", "max | {min, max, multipleOf}", "A whole number, from 0 to 2^53-1 by default", number::int),
    taking("number.float", "max | {min, max, fractionDigits, multipleOf}", "A decimal number, from 0 to 1 by default", number::float),
    taking("datatype.boolean", "probability | {probability}", "Either true or false, with even odds by default", number::boolean),

    taking("date.past", "{years, refDate}", "A time in the last years, 1 by default", date::past),
    taking("date.future", "{years, refDate}", "A time in the next years, 1 by default", date::future),
    taking("date.recent", "{days, refDate}", "A time in the last days, 1 by default", date::recent),
    taking("date.soon", "{days, refDate}", "A time in the next days, 1 by default", date::soon),
    taking("date.anytime", "{refDate}", "A time up to a year ago or ahead", date::anytime),
    taking("date.between", "{from, to}", "A time between two others", date::between),
    taking("date.birthdate", "{mode, min, max, refDate}", "A time of birth, for an age of 18 to 80 by default", date::birthdate),
    plain("date.month", "The name of a month", |s| s.word(date::MONTHS)),
    plain("date.weekday", "The name of a day of the week", |s| s.word(date::WEEKDAYS)),
    plain("date.timeZone", "An IANA time zone", |s| s.fake(TimeZone())),

    plain("lorem.word", "A Latin word", lorem::word),
    taking("lorem.words", "count | {min, max}", "Latin words, 3 by default", lorem::words),
    taking("lorem.slug", "count | {min, max}", "Latin words joined by hyphens, 3 by default", lorem::slug),
    taking("lorem.sentence", "count | {min, max}", "A sentence, of 3 to 10 words by default", lorem::sentence),
    taking("lorem.sentences", "count | {min, max}", "Sentences on one line, 2 to 6 by default", lorem::sentences),
    taking("lorem.lines", "count | {min, max}", "Sentences, one to a line, 1 to 5 by default", lorem::lines),
    taking("lorem.paragraph", "count | {min, max}", "A paragraph, of 3 sentences by default", lorem::paragraph),
    taking("lorem.paragraphs", "count | {min, max}", "Paragraphs, one to a line, 3 by default", lorem::paragraphs),
    plain("lorem.text", "1 to 3 paragraphs, one to a line", lorem::text),

    plain("company.name", "The name of a company", |s| s.fake(CompanyName())),
    plain("company.catchPhrase", "A slogan", |s| s.fake(CatchPhrase())),
    plain("company.catchPhraseAdjective", "The opening of a slogan", |s| s.fake(Buzzword())),
    plain("company.catchPhraseDescriptor", "The middle of a slogan", |s| s.fake(BuzzwordMiddle())),
    plain("company.catchPhraseNoun", "The end of a slogan", |s| s.fake(BuzzwordTail())),
    plain("company.buzzPhrase", "A phrase of business jargon", |s| s.fake(Bs())),
    plain("company.buzzVerb", "A verb of business jargon", |s| s.fake(BsVerb())),
    plain("company.buzzAdjective", "An adjective of business jargon", |s| s.fake(BsAdj())),
    plain("company.buzzNoun", "A noun of business jargon", |s| s.fake(BsNoun())),

    plain("commerce.product", "A kind of product, such as Lamp", |s| s.word(commerce::PRODUCTS)),
    plain("commerce.productName", "A product, such as Slim Oak Desk", commerce::product_name),
    plain("commerce.productAdjective", "An adjective for a product", |s| s.word(commerce::ADJECTIVES)),
    plain("commerce.productMaterial", "A material for a product", |s| s.word(commerce::MATERIALS)),
    plain("commerce.department", "A department of a shop", |s| s.word(commerce::DEPARTMENTS)),
    taking("commerce.price", "{min, max, dec, symbol}", "A price, from 1.00 to 1000.00 by default", commerce::price),
    plain("commerce.isbn", "An ISBN-13", |s| s.fake(Isbn13())),

    taking("finance.amount", "{min, max, dec, symbol, autoFormat}", "An amount, from 0.00 to 1000.00 by default", finance::amount),
    taking("finance.accountNumber", "length | {length}", "Digits, 8 by default", |s, a| string::digits(s, a, 8)),
    taking("finance.pin", "length | {length}", "Digits, 4 by default", |s, a| string::digits(s, a, 4)),
    taking("finance.creditCardNumber", "issuer | {issuer}", "A card number with a valid check digit", finance::credit_card_number),
    plain("finance.creditCardCVV", "A card's three-digit security code", |s| s.characters(DIGITS, 3)),
    plain("finance.creditCardIssuer", "A card network, such as visa", finance::credit_card_issuer),
    plain("finance.currencyCode", "An ISO 4217 currency code", finance::currency_code),
    plain("finance.currencyName", "The name of a currency", |s| s.fake(CurrencyName())),
    plain("finance.currencySymbol", "The symbol of a currency", |s| s.fake(CurrencySymbol())),
    plain("finance.bic", "A bank identifier of 8 or 11 characters", |s| s.fake(Bic())),

    taking("image.url", "{width, height}", "The URL of a picture at picsum.photos", image::url),
    plain("image.avatar", "The URL of a GitHub avatar", image::avatar),

    plain("system.fileName", "A file name with an extension", |s| s.fake(FileName())),
    plain("system.fileExt", "A file extension", |s| s.fake(FileExtension())),
    // `fake` joins with the separator of the host, and a seed should repeat everywhere.
    plain("system.filePath", "The Unix path of a file", |s| s.fake(FilePath()).replace('\\', "/")),
    plain("system.directoryPath", "The Unix path of a directory", |s| s.fake(DirPath()).replace('\\', "/")),
    plain("system.mimeType", "A media type", |s| s.fake(MimeType())),
    plain("system.semver", "A version, such as 2.14.3", |s| s.fake(SemverStable())),

    plain("color.rgb", "A color, such as #1fa03c", |s| format!("#{}", s.characters(HEX, 6))),
    plain("database.mongodbObjectId", "A MongoDB id of 24 hex digits", |s| s.characters(HEX, 24)),
    plain("git.commitSha", "A commit id of 40 hex digits", |s| s.characters(HEX, 40)),

    taking("helpers.arrayElement", "array", "One element of the array", helpers::array_element),
    taking("helpers.replaceSymbols", "pattern", "The pattern with # as a digit, ? as a capital and * as either", helpers::replace_symbols),
];
