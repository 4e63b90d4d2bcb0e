use fake::faker::name::en::{FirstName, LastName, Suffix, Title};

use crate::arguments::Arguments;
use crate::error::Result;
use crate::source::RandomSource;

/// The lists of `fake` do not tell the sexes apart.
#[derive(Clone, Copy)]
struct Sex {
    first_names: &'static str,
    prefixes: &'static str,
}

const FEMALE: Sex = Sex {
    first_names: "Abigail Aisha Alice Amelia Anna Beatrice Camila Charlotte Chloe Clara Diana Elena Emily Fatima \
                  Fiona Grace Hannah Ingrid Irene Julia Laura Leila Lucy Maria Mei Naomi Nora Olivia Priya Rosa \
                  Sofia Zoe",
    prefixes: "Ms. Mrs. Miss Dr.",
};
const MALE: Sex = Sex {
    first_names: "Aaron Ahmed Albert Arjun Benjamin Carlos Daniel David Edward Ethan Felix George Henry Hugo Isaac \
                  Ivan Jacob Kenji Leo Lucas Marcus Mateo Nathan Oliver Omar Oscar Peter Robert Samuel Thomas \
                  Victor William",
    prefixes: "Mr. Dr.",
};

fn sex(arguments: &Arguments) -> Result<Option<Sex>> {
    arguments.choice("sex", &[("female", FEMALE), ("male", MALE)])
}

pub(crate) fn first_name(source: &mut RandomSource, arguments: &Arguments) -> Result<String> {
    Ok(match (arguments.text("firstName")?, sex(arguments)?) {
        (Some(given), _) => given.to_owned(),
        (None, Some(sex)) => source.word(sex.first_names),
        (None, None) => source.fake(FirstName()),
    })
}

pub(crate) fn last_name(source: &mut RandomSource, arguments: &Arguments) -> Result<String> {
    // Any English surname suits either sex, but a misspelt one is still an error.
    sex(arguments)?;
    match arguments.text("lastName")? {
        Some(name) => Ok(name.to_owned()),
        None => Ok(source.fake(LastName())),
    }
}

pub(crate) fn prefix(source: &mut RandomSource, arguments: &Arguments) -> Result<String> {
    Ok(match sex(arguments)? {
        Some(sex) => source.word(sex.prefixes),
        None => source.fake(Title()),
    })
}

pub(crate) fn full_name(source: &mut RandomSource, arguments: &Arguments) -> Result<String> {
    let name = format!("{} {}", first_name(source, arguments)?, last_name(source, arguments)?);
    Ok(match source.within(1..=10) {
        // Without `sex` there is no telling which other prefix suits the name.
        1 => format!("{} {name}", source.word(sex(arguments)?.map_or("Dr.", |sex| sex.prefixes))),
        2 => format!("{name} {}", source.fake(Suffix())),
        _ => name,
    })
}
