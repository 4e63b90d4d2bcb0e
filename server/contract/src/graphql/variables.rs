//! The variables of a query as a JSON Schema, so that they get all that a JSON body gets.

use super::{Schema, parser};
use crate::{Description, File};
use apollo_compiler::ast::{Definition, InputValueDefinition, Type};
use apollo_compiler::schema::ExtendedType;
use serde_json::{Map, Value, json};
use std::path::PathBuf;
use std::sync::Arc;
use url::Url;
use voiden_ls_format::{Document, template};

impl Schema {
    /// Its root is the schema. Absent unless it is plain which operation is sent.
    pub fn variables(&self, query: &str, operation_name: Option<&str>) -> Option<Description> {
        let document =
            parser().parse_ast(template::with_stand_ins(query, "x"), "query").unwrap_or_else(|it| it.partial);
        let mut operations = document.definitions.iter().filter_map(Definition::as_operation_definition);
        let operation = match operation_name {
            Some(name) => operations.find(|it| it.name.as_deref() == Some(name))?,
            None => operations.next().filter(|_| operations.next().is_none())?,
        };
        let mut pending = Vec::new();
        let members = operation.variables.iter().map(|it| InputValueDefinition {
            description: None,
            name: it.name.clone(),
            ty: it.ty.clone(),
            default_value: it.default_value.clone(),
            directives: it.directives.clone(),
        });
        let (mut root, mut definitions) = (object(&members.collect::<Vec<_>>(), &mut pending), Map::new());
        while let Some(name) = pending.pop() {
            if !definitions.contains_key(&name) {
                let definition = self.definition(&name, &mut pending);
                definitions.insert(name, definition);
            }
        }
        root["$defs"] = definitions.into();
        let file = File::new(PathBuf::new(), Arc::new(Document::plain(root.to_string())));
        Some(Description::of_file(Url::parse("graphql:variables").ok()?, file))
    }

    fn definition(&self, name: &str, pending: &mut Vec<String>) -> Value {
        match (name, self.named(name)) {
            ("Int", _) => json!({ "type": "integer" }),
            ("Float", _) => json!({ "type": "number" }),
            ("String", _) => json!({ "type": "string" }),
            ("Boolean", _) => json!({ "type": "boolean" }),
            ("ID", _) => json!({ "type": ["string", "integer"] }),
            (_, Some(ExtendedType::Enum(it))) => {
                json!({ "enum": Vec::from_iter(it.values.keys().map(|it| it.as_str())) })
            }
            (_, Some(ExtendedType::InputObject(it))) => {
                object(&Vec::from_iter(it.fields.values().map(|it| (***it).clone())), pending)
            }
            _ => json!({}),
        }
    }
}

/// `pending` gets the types that it refers to.
fn object(members: &[InputValueDefinition], pending: &mut Vec<String>) -> Value {
    let mut properties = Map::new();
    for member in members {
        pending.push(member.ty.inner_named_type().to_string());
        let mut schema = of_type(&member.ty);
        schema["description"] = member.description.as_deref().into();
        schema["deprecated"] = member.directives.has("deprecated").into();
        properties.insert(member.name.to_string(), schema);
    }
    let required = members.iter().filter(|it| it.is_required()).map(|it| it.name.as_str());
    json!({ "type": "object", "properties": properties, "required": Vec::from_iter(required) })
}

fn of_type(ty: &Type) -> Value {
    let mut schema = match ty {
        Type::Named(name) | Type::NonNullNamed(name) => json!({ "$ref": format!("#/$defs/{name}") }),
        // GraphQL takes one item for a list of one.
        Type::List(item) | Type::NonNullList(item) => {
            let named = Type::NonNullNamed(item.inner_named_type().clone());
            json!({ "anyOf": [{ "type": "array", "items": of_type(item) }, of_type(&named)] })
        }
    };
    schema["nullable"] = (!ty.is_non_null()).into();
    schema
}
