//! A server's message as JSON.
//!
//! The library writes all of it but an `Any`, since it gives up the whole message over one whose type it lacks.

use super::limits::{Bounded, ShallowJson};
use super::pool;
use super::types::{self, Types};
use crate::failure::Failure;
use crate::protocols::Link;
use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use bytes::Bytes;
use prost_reflect::{DynamicMessage, MapKey, MessageDescriptor, ReflectMessage, SerializeOptions, Value};
use serde::ser::{Error as _, Serialize, SerializeMap, Serializer};
use std::cell::RefCell;
use std::collections::BTreeSet;

/// How a message becomes JSON. As in the Voiden app, fields keep the names of the proto file, and those at their
/// default are filled in.
const OPTIONS: SerializeOptions = SerializeOptions::new().use_proto_field_name(true).skip_default_fields(false);

/// The types in `google.protobuf` that have a JSON form of their own, which an `Any` holds as its `value`.
const WITH_OWN_FORM: [&str; 17] = [
    "Any",
    "BoolValue",
    "BytesValue",
    "DoubleValue",
    "Duration",
    "Empty",
    "FieldMask",
    "FloatValue",
    "Int32Value",
    "Int64Value",
    "ListValue",
    "StringValue",
    "Struct",
    "Timestamp",
    "UInt32Value",
    "UInt64Value",
    "Value",
];

pub(super) async fn as_json(
    bytes: Bytes,
    output: &MessageDescriptor,
    types: &mut Types,
    link: &mut Link<'_>,
) -> Result<String, Failure> {
    let mismatch = |error: String| {
        let message = format!("the answer is not a `{}`: {error}", output.full_name());
        Failure::new(message, "check that the proto file is the server's")
    };
    let decode = || DynamicMessage::decode(output.clone(), bytes).map_err(|error| error.to_string());
    let message = Value::Message(pool::guarded(decode).map_err(mismatch)?);
    // A type that is found may hold a further `Any`.
    loop {
        let (json, unknown_types) = pool::guarded(|| write(&message, types)).map_err(mismatch)?;
        let mut knows_more = false;
        for name in unknown_types {
            knows_more |= types.look_up(&name, link).await;
        }
        if !knows_more {
            return Ok(json);
        }
    }
}

/// Gives the JSON, and the names of the types that it had to do without.
fn write(value: &Value, types: &Types) -> Result<(String, BTreeSet<String>), String> {
    let unknown_types = RefCell::default();
    let mut serializer = serde_json::Serializer::with_formatter(Bounded::default(), ShallowJson::default());
    Json { value, types, unknown_types: &unknown_types }.serialize(&mut serializer).map_err(|it| it.to_string())?;
    let json = String::from_utf8(serializer.into_inner().0).map_err(|error| error.to_string())?;
    Ok((json, unknown_types.into_inner()))
}

/// A message, or a list or map of messages.
#[derive(Clone, Copy)]
struct Json<'a> {
    value: &'a Value,
    types: &'a Types,
    unknown_types: &'a RefCell<BTreeSet<String>>,
}

impl Serialize for Json<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match self.value {
            Value::List(items) => serializer.collect_seq(items.iter().map(|value| Json { value, ..*self })),
            Value::Map(entries) => {
                serializer.collect_map(entries.iter().map(|(key, value)| (key_text(key), Json { value, ..*self })))
            }
            Value::Message(message) if holds_any(self.value) => {
                let mut object = serializer.serialize_map(None)?;
                if is_any(message) {
                    self.write_any(message, &mut object)?;
                } else {
                    self.write_fields(message, &mut object)?;
                }
                object.end()
            }
            Value::Message(message) => WithoutAny(message).serialize(serializer),
            _ => Err(S::Error::custom("a message was expected")),
        }
    }
}

impl Json<'_> {
    fn write_any<M: SerializeMap>(&self, any: &DynamicMessage, object: &mut M) -> Result<(), M::Error> {
        let (type_url, bytes) = (any.get_field_by_number(1), any.get_field_by_number(2));
        let (Some(Value::String(type_url)), Some(Value::Bytes(bytes))) = (type_url.as_deref(), bytes.as_deref()) else {
            return Err(M::Error::custom("its `google.protobuf.Any` is not the standard one"));
        };
        if type_url.is_empty() && bytes.is_empty() {
            return Ok(());
        }
        object.serialize_entry("@type", type_url)?;
        let name = types::name_in(type_url);
        let descriptor = self.types.get(name);
        if descriptor.is_none() {
            self.unknown_types.borrow_mut().insert(name.to_owned());
        }
        let has_own_form = name.strip_prefix("google.protobuf.").is_some_and(|name| WITH_OWN_FORM.contains(&name));
        match descriptor.and_then(|descriptor| DynamicMessage::decode(descriptor, bytes.clone()).ok()) {
            Some(content) if has_own_form => {
                object.serialize_entry("value", &Json { value: &Value::Message(content), ..*self })
            }
            Some(content) => self.write_fields(&content, object),
            None => object.serialize_entry("value", &STANDARD.encode(bytes)),
        }
    }

    /// Writes the fields that hold messages itself, and has the library write the others.
    fn write_fields<M: SerializeMap>(&self, message: &DynamicMessage, object: &mut M) -> Result<(), M::Error> {
        let descriptor = message.descriptor();
        let mut scalars = DynamicMessage::new(descriptor.clone());
        for (field, value) in message.fields().filter(|(_, value)| !has_messages(value)) {
            scalars.set_field(&field, value.clone());
        }
        for (extension, value) in message.extensions().filter(|(_, value)| !has_messages(value)) {
            scalars.set_extension(&extension, value.clone());
        }
        let scalars = serde_json::to_value(WithoutAny(&scalars)).map_err(M::Error::custom)?;

        let mut write_member = |name: &str, value: &Value, is_set: bool| {
            if is_set && has_messages(value) {
                return object.serialize_entry(name, &Json { value, ..*self });
            }
            match scalars.get(name) {
                Some(scalar) => object.serialize_entry(name, scalar),
                None => Ok(()),
            }
        };
        for field in descriptor.fields() {
            write_member(field.name(), &message.get_field(&field), message.has_field(&field))?;
        }
        for (extension, value) in message.extensions() {
            write_member(extension.json_name(), value, true)?;
        }
        Ok(())
    }
}

struct WithoutAny<'a>(&'a DynamicMessage);

impl Serialize for WithoutAny<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.0.serialize_with_options(serializer, &OPTIONS)
    }
}

fn is_any(message: &DynamicMessage) -> bool {
    message.descriptor().full_name() == "google.protobuf.Any"
}

fn holds_any(value: &Value) -> bool {
    match value {
        Value::Message(message) => {
            is_any(message)
                || message.fields().any(|(_, value)| holds_any(value))
                || message.extensions().any(|(_, value)| holds_any(value))
        }
        Value::List(items) => items.iter().any(holds_any),
        Value::Map(entries) => entries.values().any(holds_any),
        _ => false,
    }
}

fn has_messages(value: &Value) -> bool {
    let first = match value {
        Value::List(items) => items.first(),
        Value::Map(entries) => entries.values().next(),
        single => Some(single),
    };
    matches!(first, Some(Value::Message(_)))
}

fn key_text(key: &MapKey) -> String {
    match key {
        MapKey::Bool(key) => key.to_string(),
        MapKey::I32(key) => key.to_string(),
        MapKey::I64(key) => key.to_string(),
        MapKey::U32(key) => key.to_string(),
        MapKey::U64(key) => key.to_string(),
        MapKey::String(key) => key.clone(),
    }
}
