//! Credentials that are written into the file, or kept where Git takes them, and so go wherever the project goes.

use crate::{cursor, occurrences};
use voiden_ls_analysis::{Context, Exposure};
use voiden_ls_format::catalog::Role;
use voiden_ls_format::{Block, Code, Document, Kind, Problem, Span};
use voiden_ls_model::auth::AUTH_TYPES;
use voiden_ls_model::{CredentialPlace, Secrets, credential_places};
use voiden_ls_project::has_secret_name;

pub(crate) struct Literal {
    pub(crate) place: CredentialPlace,
    /// Of the credential itself in the file, unless it is written there with escapes.
    pub(crate) own_span: Option<Span>,
    /// What is marked: the cell, or in a text of several lines the credential.
    pub(crate) span: Span,
    /// A name for its variable, which marks that as a secret.
    pub(crate) name: String,
}

impl Literal {
    fn new(place: CredentialPlace, is_in_auth: bool, document: &Document) -> Self {
        let (secret, whole) = (place.value(), place.text.span);
        let written = document.slice(whole);
        let earlier_twins = place.text.value[..place.range.start].matches(secret).count();
        let start = written.match_indices(secret).nth(earlier_twins).map(|(start, _)| whole.start + start);
        let own_span = start.map(|start| Span::new(start, start + secret.len()));
        let name = match place.name.to_ascii_uppercase().replace(|c: char| !c.is_ascii_alphanumeric(), "_").as_str() {
            "AUTHORIZATION" => "API_TOKEN".to_owned(),
            "VALUE" | "USERNAME" if is_in_auth => "API_KEY".to_owned(),
            name @ ("TOKEN" | "PASSWORD") if is_in_auth => format!("API_{name}"),
            name if has_secret_name(name) => name.to_owned(),
            name => format!("{name}_SECRET").trim_start_matches('_').to_owned(),
        };
        Self { span: own_span.filter(|_| written.contains('\n')).unwrap_or(whole), own_span, name, place }
    }

    pub(crate) fn problem(&self) -> Problem {
        Problem::warning(Code::LiteralCredential, self.span, "this credential is shared with whoever gets the file")
            .with_help("keep it in the private environment file, and write a variable here")
    }
}

/// A script is left out, since it takes no `{{NAME}}`.
pub(crate) fn literals(document: &Document, blocks: &[Block]) -> Vec<Literal> {
    let mut literals = Vec::new();
    for block in blocks.iter().filter(|block| !occurrences::is_script(block)) {
        let Some(node) = block.node.as_deref().filter(|node| node.role().is_some_and(Role::affects_request)) else {
            continue;
        };
        let places = credential_places(node).into_iter().filter(|place| place.is_literal() && !place.is_placeholder());
        literals.extend(places.map(|place| Literal::new(place, node.is(Kind::Auth), document)));
    }
    literals
}

/// A script takes no `{{NAME}}`, so these have no quick fix. A string without a digit is too often a name or a message.
pub(super) fn in_scripts(document: &Document, blocks: &[Block]) -> Vec<Problem> {
    let mut problems = Vec::new();
    for node in blocks.iter().filter(|it| occurrences::is_script(it)).filter_map(|it| it.node.as_deref()) {
        for place in credential_places(node).into_iter().filter(|it| it.is_literal() && !it.is_placeholder()) {
            if place.value().contains(|c: char| c.is_ascii_digit()) && !place.value().contains(['$', '(', '[']) {
                let problem = Literal::new(place, false, document).problem();
                problems.push(
                    problem
                        .with_help("keep it in the private environment file, and have the script read that variable"),
                );
            }
        }
    }
    problems
}

/// Goes by the text alone, for a block that does not parse.
pub(crate) fn written_in(block: &str) -> Vec<&str> {
    let values: Vec<&str> = cursor::values_in(block).collect();
    let of_auth = AUTH_TYPES.iter().flat_map(|it| it.secret_rows).filter(|_| values.contains(&"auth"));
    let names: Vec<&str> = of_auth.copied().chain(["authorization", "cookie"]).collect();
    let has_cookies = values.contains(&"cookies-table");
    let credentials = values.windows(2).filter_map(|pair| match pair[0] {
        name if name.eq_ignore_ascii_case("authorization") => pair[1].splitn(2, ' ').last(),
        _ if has_cookies && pair[1].contains(|c: char| c.is_ascii_digit()) && pair[0] != "uid" => Some(pair[1]),
        name => (has_secret_name(name) || names.iter().any(|it| it.eq_ignore_ascii_case(name))).then_some(pair[1]),
    });
    credentials.filter(|it| Secrets::is_long_enough(it) && !it.contains("{{")).collect()
}

/// The files that hold secrets and are shared. The problems stand at `head`.
pub(super) fn exposed_files(context: &Context, head: Span) -> Vec<Problem> {
    let problem = |(file, exposure): (String, Exposure)| {
        let (standing, remedy) = match exposure {
            Exposure::NotIgnored => ("does not ignore", String::new()),
            Exposure::Tracked => ("tracks", format!("run `git rm --cached {file}`, replace those secrets, and ")),
        };
        let message = format!("`{file}` holds secrets, and Git {standing} it");
        Problem::warning(Code::PrivateFileNotIgnored, head, message)
            .with_help(format!("{remedy}add the line `/{file}` to the project's `.gitignore`"))
    };
    let mut problems: Vec<Problem> = context.exposed_files().into_iter().map(problem).collect();
    for (name, file) in context.public_secrets() {
        let message = format!("`{name}` in `{file}` holds a secret, and that file is meant to be shared");
        problems
            .push(Problem::warning(Code::InvalidEnvironment, head, message).with_help("move it to the private file"));
    }
    problems
}
