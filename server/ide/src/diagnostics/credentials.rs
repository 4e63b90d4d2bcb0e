//! Credentials that are written into the file, and so go wherever the file goes.

use crate::cursor;
use voiden_ls_engine::auth::AUTH_TYPES;
use voiden_ls_engine::plan::Pair;
use voiden_ls_engine::{Plan, Secrets};
use voiden_ls_format::{Code, Problem, Text, template};
use voiden_ls_project::has_secret_name;
use voiden_ls_workspace::View;

pub(crate) struct Literal {
    pub(crate) cell: Text,
    /// The credential itself, which ends the cell. `Bearer ` may stand before it.
    pub(crate) secret: String,
    /// A name for its variable, which marks that as a secret.
    pub(crate) name: String,
}

impl Literal {
    pub(crate) fn problem(&self) -> Problem {
        Problem::warning(
            Code::LiteralCredential,
            self.cell.span,
            "this credential is shared with whoever gets the file",
        )
        .with_help("keep it in the private environment file, and write a variable here")
    }
}

pub(crate) fn literals(view: &View, plan: &Plan) -> Vec<Literal> {
    let of_auth = plan.auth.iter().flat_map(|auth| {
        let is_secret =
            |row: &&Pair| auth.auth_type.secret_rows.iter().any(|it| it.eq_ignore_ascii_case(&row.key.value));
        auth.rows.iter().filter(is_secret).map(|row| match row.key.value.to_ascii_lowercase().as_str() {
            "value" => literal(row, &row.value.value, "API_KEY"),
            key @ ("token" | "password") => literal(row, &row.value.value, &format!("API_{key}")),
            key => literal(row, &row.value.value, key),
        })
    });
    let rows = plan.headers.iter().chain(&plan.query).chain(plan.body.rows());
    let of_tables = rows.filter_map(|row| match row.key.value.as_str() {
        key if key.eq_ignore_ascii_case("authorization") => {
            Some(literal(row, row.value.value.split_once(' ').map_or(&row.value.value, |(_, rest)| rest), "API_TOKEN"))
        }
        key => has_secret_name(key).then(|| literal(row, &row.value.value, key)),
    });
    let is_literal =
        |it: &Literal| it.secret.len() >= Secrets::MIN_LENGTH && template::references(&it.cell.value).next().is_none();
    of_auth.chain(of_tables).filter(|it| is_literal(it) && view.sources.is_own(it.cell.span)).collect()
}

/// Goes by the text alone, so it also finds them in disabled rows and in blocks that do not parse.
pub(crate) fn written_in(block: &str) -> Vec<&str> {
    let values: Vec<&str> = cursor::values_in(block).collect();
    let of_auth = AUTH_TYPES.iter().flat_map(|it| it.secret_rows).filter(|_| values.contains(&"auth"));
    let names: Vec<&str> = of_auth.copied().chain(["authorization", "cookie"]).collect();
    let credentials = values.windows(2).filter_map(|pair| match pair[0] {
        name if name.eq_ignore_ascii_case("authorization") => pair[1].splitn(2, ' ').last(),
        name => (has_secret_name(name) || names.iter().any(|it| it.eq_ignore_ascii_case(name))).then_some(pair[1]),
    });
    credentials.filter(|it| it.len() >= Secrets::MIN_LENGTH && !it.contains("{{")).collect()
}

fn literal(row: &Pair, secret: &str, name: &str) -> Literal {
    let name = name.to_ascii_uppercase().replace(|c: char| !c.is_ascii_alphanumeric(), "_");
    let name = if has_secret_name(&name) { name } else { name + "_SECRET" };
    Literal { cell: row.value.clone(), secret: secret.to_owned(), name }
}
