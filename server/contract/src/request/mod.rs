//! Checks a request as it is written. Whatever is not known yet fits.

mod body;
mod parameters;
mod reads;

pub use body::{WrittenJson, json_problems};
pub use reads::{Read, reads};

use crate::{Description, Location, Lookup, Operation, Route};
use voiden_ls_format::{Code, Problem, Span, Text, quoted_list, template};
use voiden_ls_model::assertions::Assertion;
use voiden_ls_model::plan::Pair;
use voiden_ls_model::{Field, Found, Plan};
use voiden_ls_project::Sources;

/// What people call the variable that holds their own API's address, in lower case and without signs.
const BASE_NAMES: [&str; 10] =
    ["baseurl", "baseuri", "base", "url", "host", "server", "api", "apiurl", "apibaseurl", "endpoint"];
const SUCCESSES: [u16; 13] = [200, 201, 202, 204, 205, 206, 207, 301, 302, 303, 304, 307, 308];

/// A request, with all that it takes to judge it.
#[derive(Clone, Copy)]
pub struct Request<'a> {
    pub plan: &'a Plan,
    pub sources: &'a Sources,
    /// The value of a variable that is known now and is no secret.
    pub value_of: &'a dyn Fn(&str) -> Option<String>,
}

/// What a check has found.
#[derive(Default)]
pub struct Findings {
    pub problems: Vec<Problem>,
    /// The problems that a new row would mend, which takes the document to write.
    pub missing_rows: Vec<(Problem, Location, Pair)>,
}

impl Request<'_> {
    pub fn route(self) -> Route {
        Route::of(&self.plan.url.value, self.value_of)
    }

    /// `is_inherited` says that the description holds for a whole folder, whose requests may also go to other servers.
    pub fn check(self, description: &Description, is_inherited: bool) -> Findings {
        let (plan, mut findings) = (self.plan, Findings::default());
        if expects_refusal(plan) || self.script_mentions(&["url", "method"]) {
            return findings;
        }
        let unknown = |span, message| Problem::warning(Code::UnknownOperation, span, message);
        match description.find(&plan.method.value, &self.route()) {
            Lookup::Found(operation, path_values) => {
                if operation.is_deprecated() {
                    findings.problems.push(deprecated(plan.url.span, &format!("`{}`", operation.name())));
                }
                parameters::check(self, operation, &path_values, &mut findings);
                findings.problems.extend(body::check(self, operation));
                findings.problems.extend(reads::check(self, operation));
            }
            Lookup::OtherMethods(others) => {
                let methods: Vec<String> = others.iter().map(|it| it.method.to_uppercase()).collect();
                let problem = unknown(plan.method.span, format!("`{}` has no `{}`", others[0].path, plan.method.value));
                findings.problems.push(match &methods[..] {
                    [only] if self.span_in(&plan.method, &plan.method.value).is_some() => {
                        problem.with_respelling(plan.method.span, only)
                    }
                    _ => problem.with_help(format!("it has {}", quoted_list(&methods))),
                });
            }
            Lookup::Missing(None) if is_inherited && !self.goes_to_api(description) => {}
            Lookup::Missing(respelling) => {
                let problem = unknown(plan.url.span, "the description has no such path".to_owned());
                let place = respelling
                    .and_then(|(segment, meant)| Some((self.span_in(&plan.url, &format!("/{segment}"))?, meant)));
                findings.problems.push(match place {
                    Some((span, meant)) => {
                        let span = Span::new(span.start + 1, span.end);
                        Problem { span, ..problem }.with_respelling(span, meant)
                    }
                    None => problem.with_help("if it belongs to another API, set the option `contract` to `off`"),
                });
            }
            Lookup::Unsure => {}
        }
        findings
    }

    /// The operation, if there is no doubt about it.
    pub fn operation(self, description: &Description) -> Option<Operation<'_>> {
        match description.find(&self.plan.method.value, &self.route()) {
            Lookup::Found(operation, _) => Some(operation),
            _ => None,
        }
    }

    fn goes_to_api(self, description: &Description) -> bool {
        let Some(variable) = template::references(self.plan.url.value.trim()).next().filter(|it| it.span.start == 0)
        else {
            return self.route().has_known_host(description);
        };
        BASE_NAMES.contains(&variable.name.to_lowercase().replace(['_', '-'], "").as_str())
    }

    /// Whether a pre script names the request and one of these members, and so may change it.
    fn script_mentions(self, members: &[&str]) -> bool {
        let source = self.plan.pre_script.as_ref().map(|script| script.source().to_lowercase()).unwrap_or_default();
        source.contains("request") && members.iter().any(|member| source.contains(member))
    }

    /// Where the last `part` of a text is written.
    fn span_in(self, text: &Text, part: &str) -> Option<Span> {
        let start = self.written(text.span).rfind(part)?;
        Some(Span::new(start, start + part.len()).after(text.span.start))
    }

    fn written(&self, span: Span) -> &str {
        let location = self.sources.locate(span);
        location.document.slice(location.span)
    }

    /// The text with its variables filled in, if they are all known.
    fn known(self, text: &str) -> Option<String> {
        let (mut filled, mut done) = (String::new(), 0);
        for reference in template::references(text) {
            filled += &template::unescaped(&text[done..reference.span.start]);
            filled += &(self.value_of)(reference.name)?;
            done = reference.span.end;
        }
        Some(filled + &template::unescaped(&text[done..]))
    }
}

/// The text of a YAML scalar as it stands in its file, and where that starts. Absent if it has escapes.
pub fn written(scalar: Span, sources: &Sources) -> Option<(usize, &str)> {
    let location = sources.locate(scalar);
    let written = location.document.slice(location.span);
    let (skipped, text) = match written.chars().next()? {
        '|' | '>' => written.split_once('\n').map(|(head, text)| (head.len() + 1, text))?,
        // A doubled apostrophe is only ever inside a string or a comment, where it does no harm.
        '\'' => (1, written.get(1..written.len() - 1)?),
        '"' => (1, written.get(1..written.len() - 1).filter(|text| !text.contains('\\'))?),
        _ => (0, written),
    };
    Some((scalar.start + skipped, text))
}

fn deprecated(span: Span, what: &str) -> Problem {
    Problem::warning(Code::Deprecated, span, format!("{what} is deprecated"))
}

/// Whether the section tests how the API refuses a request, which then has to be a wrong one.
pub fn expects_refusal(plan: &Plan) -> bool {
    let is_refusal = |assertion: &Assertion| {
        let expected = &assertion.expected.value;
        let passes = |status: &str| assertion.operator.passes(Some(&Found::in_text(status)), expected) == Ok(true);
        expected.contains("{{")
            || client_errors_in(expected).any(passes)
            || !SUCCESSES.iter().any(|it| passes(&it.to_string()))
    };
    let script = plan.post_script.as_ref().map(|it| it.source()).filter(|it| it.to_lowercase().contains("status"));
    let mut lines = script.unwrap_or_default().lines().filter(|line| !line.contains('<'));
    lines.any(|line| client_errors_in(line).next().is_some())
        || plan.assertions.iter().filter(|it| Field::of(&it.field.value) == Field::Status).any(is_refusal)
}

fn client_errors_in(text: &str) -> impl Iterator<Item = &str> {
    text.split(|c: char| !c.is_ascii_digit()).filter(|number| number.len() == 3 && number.starts_with('4'))
}

/// Whether a post script replaces the body, which is then no longer what the server has sent.
pub fn rewrites_response(plan: &Plan) -> bool {
    let assigns = |rest: &str| rest.trim_start().strip_prefix('=').is_some_and(|rest| !rest.starts_with('='));
    let is_path = |c: char| c.is_alphanumeric() || "._[]\"'".contains(c);
    plan.post_script.iter().any(|script| {
        script.source().split("response.body").skip(1).any(|rest| assigns(rest.trim_start_matches(is_path)))
    })
}
