//! Lowers a file with a Protobuf edition to a proto2 or proto3 descriptor that has the same wire format and JSON.
//!
//! The libraries know no editions. Such a descriptor can say all that matters to a client: which fields have
//! presence, which lists are packed, and which messages are written as groups.

use super::pool;
use prost_reflect::prost::{self, Message};
use prost_reflect::prost_types::field_descriptor_proto::{Label, Type};
use prost_reflect::prost_types::{
    DescriptorProto, EnumDescriptorProto, EnumValueDescriptorProto, FieldDescriptorProto, FileDescriptorProto,
    UninterpretedOption,
};

/// Each with its number in `descriptor.proto`. They agree on the defaults of the features in [`Features`].
const EDITIONS: [(&str, i32); 3] = [("2023", 1000), ("2024", 1001), ("2026", 1002)];

/// The values of `FeatureSet` that are not the default. Each feature's default has the number 1.
const IMPLICIT: i32 = 2;
const EXPANDED: i32 = 2;
const DELIMITED: i32 = 2;
const DEFAULT: i32 = 1;

/// The parts of a `FileDescriptorProto` that editions added, which the library's own type leaves out.
#[derive(Clone, Message)]
#[prost(prost_path = "prost")]
struct FileAdditions {
    #[prost(message, repeated, tag = "4")]
    messages: Vec<MessageAdditions>,
    #[prost(message, repeated, tag = "7")]
    extensions: Vec<FieldAdditions>,
    #[prost(message, optional, tag = "8")]
    options: Option<FileOptions>,
    #[prost(int32, tag = "14")]
    edition: i32,
}

#[derive(Clone, Message)]
#[prost(prost_path = "prost")]
struct MessageAdditions {
    #[prost(message, repeated, tag = "2")]
    fields: Vec<FieldAdditions>,
    #[prost(message, repeated, tag = "3")]
    messages: Vec<MessageAdditions>,
    #[prost(message, repeated, tag = "6")]
    extensions: Vec<FieldAdditions>,
}

#[derive(Clone, Copy, Message)]
#[prost(prost_path = "prost")]
struct FieldAdditions {
    #[prost(message, optional, tag = "8")]
    options: Option<FieldOptions>,
}

#[derive(Clone, Copy, Message)]
#[prost(prost_path = "prost")]
struct FileOptions {
    #[prost(message, optional, tag = "50")]
    features: Option<Features>,
}

#[derive(Clone, Copy, Message)]
#[prost(prost_path = "prost")]
struct FieldOptions {
    #[prost(message, optional, tag = "21")]
    features: Option<Features>,
}

/// The features that change what is sent or shown. Only a file or a field can set them.
#[derive(Clone, Copy, Message)]
#[prost(prost_path = "prost")]
struct Features {
    #[prost(int32, optional, tag = "1")]
    field_presence: Option<i32>,
    #[prost(int32, optional, tag = "3")]
    repeated_field_encoding: Option<i32>,
    #[prost(int32, optional, tag = "5")]
    message_encoding: Option<i32>,
}

/// Lowers a file that a server has sent as `encoded`.
pub(super) fn lower_decoded(file: &mut FileDescriptorProto, encoded: &[u8]) -> Result<(), String> {
    let additions = FileAdditions::decode(encoded).map_err(|error| error.to_string())?;
    if !EDITIONS.iter().any(|(_, number)| *number == additions.edition) {
        return Err(unknown_edition(file, &format!("number {}", additions.edition)));
    }
    lower(file, &additions)
}

/// Lowers a file that was parsed from its source, where features are options that are not interpreted yet.
pub(super) fn lower_parsed(file: &mut FileDescriptorProto, edition: &str) -> Result<(), String> {
    if !EDITIONS.iter().any(|(name, _)| *name == edition) {
        return Err(unknown_edition(file, &format!("`{edition}`")));
    }
    lower(file, &FileAdditions::default())?;
    // Its other options may name features that the built-in `descriptor.proto` lacks.
    pool::strip_options(file);
    Ok(())
}

fn unknown_edition(file: &FileDescriptorProto, edition: &str) -> String {
    let known = EDITIONS.map(|(name, _)| name).join(", ");
    format!("`{}` has Protobuf edition {edition}, and the known editions are {known}", file.name())
}

fn lower(file: &mut FileDescriptorProto, additions: &FileAdditions) -> Result<(), String> {
    let mut features = additions.options.and_then(|options| options.features).unwrap_or_default();
    if let Some(options) = &file.options {
        features.read(&options.uninterpreted_option)?;
    }
    lower_messages(&mut file.message_type, &additions.messages, features)?;
    lower_fields(&mut file.extension, &additions.extensions, features, &[])?;
    // Only proto3 has fields without presence, but it refuses some enums and names that an edition allows.
    if has_implicit_presence(&file.message_type) {
        file.syntax = Some("proto3".to_owned());
        start_at_zero(&mut file.enum_type, &mut file.message_type);
    } else {
        file.syntax = Some("proto2".to_owned());
    }
    Ok(())
}

fn has_implicit_presence(messages: &[DescriptorProto]) -> bool {
    messages.iter().any(|message| {
        message.field.iter().any(|field| field.proto3_optional == Some(false))
            || has_implicit_presence(&message.nested_type)
    })
}

/// A closed enum may start at any number. Its fields have presence, so which value comes first never shows.
fn start_at_zero(enums: &mut [EnumDescriptorProto], messages: &mut [DescriptorProto]) {
    for enumeration in enums {
        match enumeration.value.iter().position(|value| value.number() == 0) {
            Some(index) => enumeration.value.swap(0, index),
            None => {
                let name = Some(format!("0 (not in {})", enumeration.name()));
                enumeration.value.insert(0, EnumValueDescriptorProto { name, number: Some(0), options: None });
            }
        }
    }
    for message in messages {
        start_at_zero(&mut message.enum_type, &mut message.nested_type);
    }
}

fn lower_messages(
    messages: &mut [DescriptorProto],
    additions: &[MessageAdditions],
    of_file: Features,
) -> Result<(), String> {
    let none = MessageAdditions::default();
    for (index, message) in messages.iter_mut().enumerate() {
        // A map is written the same way whatever the features are.
        if pool::is_map_entry(message) {
            continue;
        }
        let additions = additions.get(index).unwrap_or(&none);
        lower_fields(&mut message.field, &additions.fields, of_file, &message.nested_type)?;
        lower_fields(&mut message.extension, &additions.extensions, of_file, &[])?;
        lower_messages(&mut message.nested_type, &additions.messages, of_file)?;
    }
    Ok(())
}

/// Lowers the features of these fields. `siblings` are the types that are declared beside the fields.
fn lower_fields(
    fields: &mut [FieldDescriptorProto],
    additions: &[FieldAdditions],
    of_file: Features,
    siblings: &[DescriptorProto],
) -> Result<(), String> {
    for (index, field) in fields.iter_mut().enumerate() {
        let mut own = additions.get(index).and_then(|it| it.options?.features).unwrap_or_default();
        if let Some(options) = &field.options {
            own.read(&options.uninterpreted_option)?;
        }
        if field.label() == Label::Repeated {
            let encoding = own.repeated_field_encoding.or(of_file.repeated_field_encoding);
            field.options.get_or_insert_default().packed = Some(encoding != Some(EXPANDED));
        } else {
            field.proto3_optional = Some(own.field_presence.or(of_file.field_presence) != Some(IMPLICIT));
        }
        // In a source, a named type may yet turn out to be an enum. The library then ignores this.
        let is_delimited = own.message_encoding.or(of_file.message_encoding) == Some(DELIMITED);
        if is_delimited && !field.type_name().is_empty() && !is_map(field, siblings) {
            field.set_type(Type::Group);
        }
    }
    Ok(())
}

/// The map `item_counts` has entries of the type `ItemCountsEntry`, which is declared beside it.
fn is_map(field: &FieldDescriptorProto, siblings: &[DescriptorProto]) -> bool {
    let entry = format!("{}Entry", field.name().replace('_', ""));
    field.label() == Label::Repeated
        && siblings.iter().any(|message| pool::is_map_entry(message) && message.name().eq_ignore_ascii_case(&entry))
}

impl Features {
    /// Takes in `features.name = VALUE` and `features = { name: VALUE }`.
    fn read(&mut self, options: &[UninterpretedOption]) -> Result<(), String> {
        for option in options {
            let name: Vec<&str> = option.name.iter().map(|part| part.name_part.as_str()).collect();
            if option.name.iter().any(|part| part.is_extension) {
                continue;
            }
            match name[..] {
                ["features", feature] => self.set(feature, option.identifier_value())?,
                ["features"] => {
                    let words = option.aggregate_value().split(|it: char| !it.is_alphanumeric() && it != '_');
                    let words: Vec<&str> = words.filter(|word| !word.is_empty()).collect();
                    for pair in words.windows(2) {
                        self.set(pair[0], pair[1])?;
                    }
                }
                _ => {}
            }
        }
        Ok(())
    }

    fn set(&mut self, feature: &str, value: &str) -> Result<(), String> {
        match (feature, value) {
            ("field_presence", "EXPLICIT" | "LEGACY_REQUIRED") => self.field_presence = Some(DEFAULT),
            ("field_presence", "IMPLICIT") => self.field_presence = Some(IMPLICIT),
            ("repeated_field_encoding", "PACKED") => self.repeated_field_encoding = Some(DEFAULT),
            ("repeated_field_encoding", "EXPANDED") => self.repeated_field_encoding = Some(EXPANDED),
            ("message_encoding", "LENGTH_PREFIXED") => self.message_encoding = Some(DEFAULT),
            ("message_encoding", "DELIMITED") => self.message_encoding = Some(DELIMITED),
            ("field_presence" | "repeated_field_encoding" | "message_encoding", _) => {
                return Err(format!("`{value}` is not a value of the feature `{feature}`"));
            }
            _ => {}
        }
        Ok(())
    }
}
