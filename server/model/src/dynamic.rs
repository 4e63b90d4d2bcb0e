//! The variables that other clients make up for each request, such as `{{$guid}}`.

use jiff::Timestamp;

/// Each name, with the faker call that gives a value of the same kind.
const FAKER_CALLS: &[(&str, &str)] = &[
    ("$guid", "string.uuid()"),
    ("$randomAbbreviation", "helpers.arrayElement(['HTTP', 'JSON', 'SQL', 'TCP', 'XML'])"),
    ("$randomAdjective", "company.buzzAdjective()"),
    ("$randomAlphaNumeric", "string.alphanumeric({length: 1, casing: 'lower'})"),
    ("$randomAvatarImage", "image.avatar()"),
    ("$randomBankAccount", "finance.accountNumber(8)"),
    ("$randomBankAccountBic", "finance.bic()"),
    ("$randomBankAccountName", "helpers.arrayElement(['Checking Account', 'Savings Account'])"),
    ("$randomBoolean", "datatype.boolean()"),
    ("$randomBs", "company.buzzPhrase()"),
    ("$randomBsAdjective", "company.buzzAdjective()"),
    ("$randomBsBuzz", "company.buzzVerb()"),
    ("$randomBsNoun", "company.buzzNoun()"),
    ("$randomCatchPhrase", "company.catchPhrase()"),
    ("$randomCatchPhraseAdjective", "company.catchPhraseAdjective()"),
    ("$randomCatchPhraseDescriptor", "company.catchPhraseDescriptor()"),
    ("$randomCatchPhraseNoun", "company.catchPhraseNoun()"),
    ("$randomCity", "location.city()"),
    ("$randomColor", "helpers.arrayElement(['red', 'green', 'blue', 'grey', 'orange', 'teal'])"),
    ("$randomCommonFileExt", "system.fileExt()"),
    ("$randomCommonFileName", "system.fileName()"),
    ("$randomCompanyName", "company.name()"),
    ("$randomCompanySuffix", "helpers.arrayElement(['Group', 'Inc', 'LLC'])"),
    ("$randomCountry", "location.country()"),
    ("$randomCountryCode", "location.countryCode()"),
    ("$randomCreditCardMask", "string.numeric(4)"),
    ("$randomCurrencyCode", "finance.currencyCode()"),
    ("$randomCurrencyName", "finance.currencyName()"),
    ("$randomCurrencySymbol", "finance.currencySymbol()"),
    ("$randomDateFuture", "date.future()"),
    ("$randomDatePast", "date.past()"),
    ("$randomDateRecent", "date.recent()"),
    ("$randomDepartment", "commerce.department()"),
    ("$randomDirectoryPath", "system.directoryPath()"),
    ("$randomDomainName", "internet.domainName()"),
    ("$randomDomainSuffix", "internet.domainSuffix()"),
    ("$randomDomainWord", "internet.domainWord()"),
    ("$randomEmail", "internet.email()"),
    ("$randomExampleEmail", "internet.exampleEmail()"),
    ("$randomFileExt", "system.fileExt()"),
    ("$randomFileName", "system.fileName()"),
    ("$randomFilePath", "system.filePath()"),
    ("$randomFirstName", "person.firstName()"),
    ("$randomFullName", "person.fullName()"),
    ("$randomHexColor", "color.rgb()"),
    ("$randomIP", "internet.ipv4()"),
    ("$randomIPV6", "internet.ipv6()"),
    ("$randomImageUrl", "image.url()"),
    ("$randomInt", "number.int({min: 0, max: 1000})"),
    ("$randomJobArea", "person.jobArea()"),
    ("$randomJobDescriptor", "person.jobDescriptor()"),
    ("$randomJobTitle", "person.jobTitle()"),
    ("$randomJobType", "person.jobType()"),
    ("$randomLastName", "person.lastName()"),
    ("$randomLatitude", "location.latitude()"),
    ("$randomLocale", "helpers.arrayElement(['de', 'en', 'es', 'fr', 'ja'])"),
    ("$randomLongitude", "location.longitude()"),
    ("$randomLoremLines", "lorem.lines()"),
    ("$randomLoremParagraph", "lorem.paragraph()"),
    ("$randomLoremParagraphs", "lorem.paragraphs()"),
    ("$randomLoremSentence", "lorem.sentence()"),
    ("$randomLoremSentences", "lorem.sentences()"),
    ("$randomLoremSlug", "lorem.slug()"),
    ("$randomLoremText", "lorem.text()"),
    ("$randomLoremWord", "lorem.word()"),
    ("$randomLoremWords", "lorem.words()"),
    ("$randomMACAddress", "internet.mac()"),
    ("$randomMimeType", "system.mimeType()"),
    ("$randomMonth", "date.month()"),
    ("$randomNamePrefix", "person.prefix()"),
    ("$randomNameSuffix", "person.suffix()"),
    ("$randomNoun", "company.buzzNoun()"),
    ("$randomPassword", "internet.password()"),
    ("$randomPhoneNumber", "helpers.replaceSymbols('2##-###-####')"),
    ("$randomPhoneNumberExt", "helpers.replaceSymbols('1#-2##-###-####')"),
    ("$randomPhrase", "lorem.sentence()"),
    ("$randomPrice", "commerce.price()"),
    ("$randomProduct", "commerce.product()"),
    ("$randomProductAdjective", "commerce.productAdjective()"),
    ("$randomProductMaterial", "commerce.productMaterial()"),
    ("$randomProductName", "commerce.productName()"),
    ("$randomProtocol", "internet.protocol()"),
    ("$randomSemver", "system.semver()"),
    ("$randomStreetAddress", "location.streetAddress()"),
    ("$randomStreetName", "location.street()"),
    ("$randomTransactionType", "helpers.arrayElement(['deposit', 'invoice', 'payment', 'withdrawal'])"),
    ("$randomUUID", "string.uuid()"),
    ("$randomUrl", "internet.url()"),
    ("$randomUserAgent", "internet.userAgent()"),
    ("$randomUserName", "internet.username()"),
    ("$randomVerb", "company.buzzVerb()"),
    ("$randomWeekday", "date.weekday()"),
    ("$randomWord", "lorem.word()"),
    ("$randomWords", "lorem.words()"),
    ("$uuid", "string.uuid()"),
];

pub fn faker_call(name: &str) -> Option<&'static str> {
    FAKER_CALLS.iter().find(|(known, _)| *known == name).map(|(_, call)| *call)
}

/// The value of a variable that tells the time, which no faker call does.
pub(crate) fn time(name: &str) -> Option<String> {
    match name {
        "$timestamp" => Some(Timestamp::now().as_second().to_string()),
        "$timestampMs" => Some(Timestamp::now().as_millisecond().to_string()),
        "$isoTimestamp" => Some(format!("{:.3}", Timestamp::now())),
        _ => None,
    }
}

pub fn is_known(name: &str) -> bool {
    name.starts_with('$') && (faker_call(name).is_some() || time(name).is_some())
}

#[cfg(test)]
mod tests {
    #[test]
    fn each_call_is_one_that_the_faker_takes() {
        for (name, call) in super::FAKER_CALLS {
            assert!(voiden_ls_faker::check(call).is_ok(), "{name}");
        }
    }
}
