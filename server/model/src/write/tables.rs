//! The blocks that hold a table.

use super::bodies;
use crate::auth::config_json;
use crate::options::{self, OPERATION_NAME, SEND_EMPTY_VALUES};
use crate::plan::{Body, Pair, Plan, Protocol};
use serde_json::{Value, json};
use voiden_ls_format::catalog::Table;
use voiden_ls_format::compose::{self, NewRow, new_uid, sent_scalar};
use voiden_ls_format::inherited::InheritedTable;

/// The plan's block of this table, unless it would say nothing.
pub(super) fn block(plan: &Plan, table: Table, inherited: &[InheritedTable]) -> Option<String> {
    let rows = match (table, &plan.body) {
        (Table::Headers, _) => header_rows(plan, inherited),
        (Table::Query, _) => rows_of(&plan.query),
        (Table::Path, _) => rows_of(&plan.path),
        (Table::Cookies, _) => rows_of(&plan.cookies),
        (Table::Options, _) => option_rows(plan),
        (Table::Form, Body::Form(fields)) | (Table::Multipart, Body::Multipart(fields)) => rows_of(fields),
        (Table::Form | Table::Multipart, _) => Vec::new(),
        (Table::Auth, _) => return auth_block(plan),
        (Table::Assertions, _) => assertion_rows(plan),
        (Table::Captures, _) => rows_of(&plan.captures),
    };
    if rows.is_empty() { None } else { Some(compose::table(table.block(), Value::Null, &rows)) }
}

fn rows_of(pairs: &[Pair]) -> Vec<NewRow> {
    let mut rows = Vec::new();
    for Pair { key, value, files, omit_if_unresolved, is_disabled, description } in pairs {
        let value = if files.is_empty() {
            sent_scalar(&value.value)
        } else {
            compose::file_cell(files.iter().map(|path| path.value.as_str()))
        };
        let flag = match (is_disabled, omit_if_unresolved) {
            (true, _) => Some("disabled"),
            (false, true) => Some("omitIfUnresolved"),
            (false, false) => None,
        };
        let mut cells = vec![sent_scalar(&key.value), value];
        if !description.is_empty() {
            cells.push(sent_scalar(description));
        }
        rows.push(NewRow { cells, flag });
    }
    rows
}

/// The body's type gets a row where its block would give it another, or where an inherited row would.
fn header_rows(plan: &Plan, inherited: &[InheritedTable]) -> Vec<NewRow> {
    let mut rows = rows_of(&plan.headers);
    if plan.header("content-type").is_none()
        && !options::omits_header(&plan.options, "content-type")
        && let Some((content_type, comes_from_block)) = bodies::content_type(plan)
        && (!comes_from_block || has_content_type(inherited))
    {
        rows.push(NewRow::of(["Content-Type", content_type]));
    }
    rows
}

fn has_content_type(inherited: &[InheritedTable]) -> bool {
    let tables = inherited.iter().filter(|table| table.node.table() == Some(Table::Headers));
    let mut rows = tables.flat_map(|table| table.node.enabled_rows());
    rows.any(|row| row.text(0).value.eq_ignore_ascii_case("content-type"))
}

/// The plan's options, and those that say what the app's own blocks cannot.
fn option_rows(plan: &Plan) -> Vec<NewRow> {
    let mut rows = rows_of(&plan.options);
    let mut sent_rows = plan.headers.iter().chain(&plan.query).chain(&plan.cookies).chain(plan.body.rows());
    let has_empty_value =
        sent_rows.any(|row| !row.is_disabled && row.files.is_empty() && row.value.value.trim().is_empty());
    if has_empty_value && !options::sends_empty_values(&plan.options) {
        rows.push(NewRow::of([SEND_EMPTY_VALUES, "true"]));
    }
    if let Protocol::GraphQl(call) = &plan.protocol
        && let Some(name) = &call.operation_name
        && options::operation_name(&plan.options).is_none_or(|in_row| in_row.value != name.value)
    {
        rows.push(NewRow::of([OPERATION_NAME, &name.value]));
    }
    rows
}

fn auth_block(plan: &Plan) -> Option<String> {
    let (name, rows, config) = match &plan.auth {
        Some(auth) => (auth.auth_type.name, &auth.rows[..], &auth.config[..]),
        None if plan.is_auth_off => ("none", &[][..], &[][..]),
        None => return None,
    };
    let mut attrs = json!({ "uid": new_uid(), "authType": name });
    if !config.is_empty() {
        attrs["oauth2Config"] = config_json(config).into();
    }
    Some(compose::table(Table::Auth.block(), attrs, &rows_of(rows)))
}

fn assertion_rows(plan: &Plan) -> Vec<NewRow> {
    let rows = plan.assertions.iter();
    rows.map(|it| NewRow::of([&it.description, &it.field.value, &it.operator_as_written, &it.expected.value])).collect()
}
