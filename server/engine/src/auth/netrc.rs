//! Basic credentials for the request's host, from the block's own rows or from a `.netrc` file.

use crate::Context;
use crate::http::{Credential, Fallible, PENDING, Scheme, Wire, ready};
use std::path::{Path, PathBuf};
use voiden_ls_format::Problem;
use voiden_ls_model::Request;
use voiden_ls_model::auth::{Settings, invalid};

/// The scheme that sends the login which is stored for the request's host.
pub(super) struct Netrc {
    settings: Settings,
    entry: NetrcEntry,
}

/// One `machine` or `default` entry of a `.netrc` file.
#[derive(Default)]
struct NetrcEntry {
    /// The host name, which is absent for `default`.
    machine: Option<String>,
    login: String,
    password: String,
}

impl Scheme for Netrc {
    fn outline(&self) -> Credential {
        Credential::authorization("Basic", PENDING)
    }

    fn prepare<'a>(&'a mut self, request: &'a Request, wire: &'a mut Wire<'_>) -> Fallible<'a, ()> {
        let found = self.find(request.url.host_str().unwrap_or_default(), &wire.context);
        ready(found.map(|entry| {
            wire.secrets.add_credential(&entry.password);
            self.entry = entry;
        }))
    }

    fn authorize<'a>(&'a mut self, _: &'a mut Request) -> Fallible<'a, Option<Credential>> {
        ready(Ok(Some(Credential::basic(&self.entry.login, &self.entry.password))))
    }
}

impl Netrc {
    pub(super) fn new(settings: Settings) -> Self {
        Self { settings, entry: NetrcEntry::default() }
    }

    /// Always by the URL's host, so that a `.void` file cannot send one machine's password to another.
    fn find(&self, host: &str, context: &Context<'_>) -> Result<NetrcEntry, Problem> {
        let is_host =
            |machine: &str| machine.trim_matches(['[', ']']).eq_ignore_ascii_case(host.trim_matches(['[', ']']));
        if let Some(machine) = self.settings.get("machine").filter(|it| !is_host(&it.value)) {
            let message = format!("these credentials are for `{}`, but the request goes to `{host}`", machine.value);
            return Err(invalid(machine, message).with_help("write the host alone, or leave the row empty"));
        }
        let [login, password] = ["login", "password"].map(|row| self.settings.text(row).to_owned());
        if !password.is_empty() {
            return Ok(NetrcEntry { machine: None, login, password });
        }

        let path = location(context);
        let unusable = |reason: String| {
            invalid(&self.settings.name, format!("`{}` {reason}", path.display()))
                .with_help("fill in the `login` and `password` rows, or name another file in `NETRC`")
        };
        let text = context.files.text(&path).map_err(|error| unusable(error.to_string()))?;
        let fits = |entry: &NetrcEntry| {
            entry.machine.as_deref().is_none_or(is_host) && (login.is_empty() || entry.login == login)
        };
        let whose = if login.is_empty() { String::new() } else { format!("`{login}` at ") };
        let entry = entries(&text).into_iter().filter(fits).min_by_key(|entry| entry.machine.is_none());
        entry
            .filter(|it| !it.password.is_empty())
            .ok_or_else(|| unusable(format!("has no password for {whose}`{host}`")))
    }
}

fn location(Context { os_environment, .. }: &Context<'_>) -> PathBuf {
    let variable = |name: &str| os_environment.get(name).filter(|it| !it.is_empty()).map(Path::new);
    let home = variable("HOME").or_else(|| variable("USERPROFILE")).unwrap_or(Path::new("~"));
    variable("NETRC").map_or_else(|| home.join(if cfg!(windows) { "_netrc" } else { ".netrc" }), Path::to_owned)
}

fn entries(text: &str) -> Vec<NetrcEntry> {
    let mut entries: Vec<NetrcEntry> = Vec::new();
    let mut rest = text.trim_start_matches('\u{feff}');
    while let Some(keyword) = next_word(&mut rest) {
        let mut value = || next_word(&mut rest).unwrap_or_default();
        match (keyword.as_str(), entries.last_mut()) {
            ("machine", _) => entries.push(NetrcEntry { machine: Some(value()), ..NetrcEntry::default() }),
            ("default", _) => entries.push(NetrcEntry::default()),
            ("login", Some(entry)) => entry.login = value(),
            ("password", Some(entry)) => entry.password = value(),
            ("account", _) => drop(value()),
            ("macdef", _) => {
                let lines = rest.split_inclusive('\n').take_while(|line| !line.trim().is_empty());
                rest = &rest[lines.map(str::len).sum::<usize>()..];
            }
            (comment, _) if comment.starts_with('#') => rest = rest.trim_start_matches(|it| it != '\n'),
            _ => {}
        }
    }
    entries
}

/// A word ends at white space, unless it is in double quotes, where `\` escapes the next character.
fn next_word(rest: &mut &str) -> Option<String> {
    let text = rest.trim_start();
    let Some(quoted) = text.strip_prefix('"') else {
        let word = text.split_whitespace().next()?;
        *rest = &text[word.len()..];
        return Some(word.to_owned());
    };
    let (mut characters, mut word) = (quoted.chars(), String::new());
    while let Some(character) = characters.next().filter(|it| *it != '"') {
        word.extend(if character == '\\' { characters.next() } else { Some(character) });
    }
    *rest = characters.as_str();
    Some(word)
}
