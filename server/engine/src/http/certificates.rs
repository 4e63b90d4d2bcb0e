//! `.voiden/certificates.yaml`: which client certificate and which authority go with a host.

use super::Failure;
use super::identity::{CredentialFile, Identity, IdentityFiles};
use crate::allowed_hosts::host_matches;
use crate::{Context, uploads};
use voiden_ls_format::yaml::{self, Yaml};
use voiden_ls_format::{Span, Text, quoted_list};
use voiden_ls_model::options::CertificateChoice;
use voiden_ls_model::place::Place;
use voiden_ls_model::{Interpolator, Request};
use voiden_ls_project::FileError;

const FILE: &str = ".voiden/certificates.yaml";
const KEYS: [&str; 6] = ["hosts", "cert", "key", "pfx", "ca", "passphrase"];

/// The authority and the client identity that a profile gives to a request.
#[derive(Default)]
pub(super) struct Material {
    pub(super) authority: Option<CredentialFile>,
    pub(super) identity: Option<Identity>,
}

/// One profile of `.voiden/certificates.yaml`.
struct Profile<'a> {
    name: &'a str,
    hosts: Vec<&'a str>,
    /// Text under the other [`KEYS`].
    settings: &'a Yaml,
}

/// The text of the file, for saying where an error is.
#[derive(Clone, Copy)]
struct SourceText<'a>(&'a str);

pub(super) fn material_for(request: &Request, context: &Context<'_>) -> Result<Material, Failure> {
    let text = match context.files.text(&context.sources.project.root.join(FILE)) {
        Err(FileError::Missing) => String::new(),
        read => read.map_err(|error| Failure::new(format!("`{FILE}` {error}"), "mend or remove it"))?,
    };
    let source = SourceText(text.trim_start_matches('\u{feff}'));
    let tree = yaml::parse(source.0).map_err(|error| {
        source.error_at(error.span, &format!("this is not valid YAML: {}", error.message), "mend it")
    })?;
    let profiles = source.profiles(&tree)?;

    let choice = &request.options.client_certificate;
    let profile = match choice {
        CertificateChoice::Profile(name) => {
            Some(profiles.iter().find(|it| it.name == name).ok_or_else(|| unknown(name, &profiles))?)
        }
        _ => profiles.iter().find(|it| it.hosts.iter().any(|pattern| host_matches(pattern, &request.url))),
    };
    let Some(profile) = profile else { return Ok(Material::default()) };
    let interpolator = Interpolator::new(context.sources, context.environment, context.captured, None);
    let mut reader = ProfileReader { source, settings: profile.settings, interpolator, context };
    Ok(Material {
        authority: reader.file("ca")?,
        identity: if *choice == CertificateChoice::NoCertificate { None } else { reader.identity()? },
    })
}

fn unknown(name: &str, profiles: &[Profile<'_>]) -> Failure {
    let help = match profiles {
        [] => format!("define it in `{FILE}`"),
        _ => format!("`{FILE}` has {}", quoted_list(profiles.iter().map(|it| it.name))),
    };
    Failure::new(format!("there is no certificate profile `{name}`"), help)
}

impl SourceText<'_> {
    fn error_at(self, span: Span, message: &str, help: &str) -> Failure {
        let line = self.0[..span.start].matches('\n').count() + 1;
        Failure::new(format!("`{FILE}:{line}`: {message}"), help)
    }

    /// All are checked, since a broken one may be the one that was meant for this host.
    fn profiles(self, tree: &Yaml) -> Result<Vec<Profile<'_>>, Failure> {
        let listed = tree.entries().iter().find(|(key, _)| key.value == "profiles").map_or(tree, |(_, it)| it);
        if !listed.is_null() && (std::ptr::eq(listed, tree) || !listed.is_map()) {
            let help = "start with `profiles:`, and put each profile under its name";
            return Err(self.error_at(listed.span, "no map of profiles is here", help));
        }
        listed.entries().iter().map(|(name, settings)| self.profile(name, settings)).collect()
    }

    fn profile<'a>(self, name: &'a Text, settings: &'a Yaml) -> Result<Profile<'a>, Failure> {
        let refuse =
            |what: &str, help| Err(self.error_at(name.span, &format!("the profile `{}` {what}", name.value), help));
        for (key, value) in settings.entries() {
            if !KEYS.contains(&key.value.as_str()) {
                let message = format!("`{}` is not a key of a profile", key.value);
                return Err(self.error_at(key.span, &message, &format!("use {}", quoted_list(KEYS))));
            }
            if key.value != "hosts" && !value.is_null() && value.as_str().is_none() {
                return Err(self.error_at(value.span, &format!("`{}` is not text", key.value), "put it in quotes"));
            }
        }
        if ["auto", "none"].iter().any(|it| it.eq_ignore_ascii_case(&name.value)) {
            return refuse("has a reserved name", "rename it");
        }
        let listed = settings.get("hosts").map(|it| it.as_list().unwrap_or(std::slice::from_ref(it)));
        let hosts: Option<Vec<&str>> = listed.unwrap_or_default().iter().map(Yaml::as_str).collect();
        let is_host =
            |host: &&str| !host.is_empty() && !host.strip_prefix("*.").unwrap_or(host).contains(['/', '*', '{', ',']);
        let Some(hosts) = hosts.filter(|hosts| !hosts.is_empty() && hosts.iter().all(is_host)) else {
            return refuse("needs a list of `hosts`", "write each as `host`, `host:port` or `*.domain`");
        };
        match ["cert", "key", "pfx", "ca"].map(|key| settings.get(key).is_some()) {
            [true, true, false, _] | [false, false, true, _] | [false, false, false, true] => {
                Ok(Profile { name: &name.value, hosts, settings })
            }
            _ => refuse("needs either `cert` and `key`, or `pfx`", "to trust an authority and no more, give only `ca`"),
        }
    }
}

/// Fills in the settings of one profile, and reads the files that they name.
struct ProfileReader<'a> {
    source: SourceText<'a>,
    settings: &'a Yaml,
    interpolator: Interpolator<'a>,
    context: &'a Context<'a>,
}

impl ProfileReader<'_> {
    fn identity(&mut self) -> Result<Option<Identity>, Failure> {
        let files = match (self.file("cert")?.zip(self.file("key")?), self.file("pfx")?) {
            (Some((certificate, key)), _) => IdentityFiles::Pair { certificate, key },
            (None, Some(archive)) => IdentityFiles::Pkcs12(archive),
            (None, None) => return Ok(None),
        };
        Ok(Some(Identity { files, passphrase: self.text("passphrase")?.unwrap_or_default().value }))
    }

    fn text(&mut self, key: &str) -> Result<Option<Text>, Failure> {
        let Some(Text { value, span }) = self.settings.get(key).and_then(Yaml::to_text) else { return Ok(None) };
        let mut problems = Vec::new();
        // An interpolator takes spans for places in a `.void` file.
        let filled = self.interpolator.fill(&Text::new(value, Span::default()), Place::Plain, &mut problems);
        match problems.first() {
            Some(problem) => {
                Err(self.source.error_at(span, &problem.message, problem.help.as_deref().unwrap_or_default()))
            }
            None => Ok(Some(Text::new(filled, span))),
        }
    }

    fn file(&mut self, key: &str) -> Result<Option<CredentialFile>, Failure> {
        let Some(Text { value: name, span }) = self.text(key)? else { return Ok(None) };
        match uploads::locate(&name, self.context).and_then(|path| Ok(std::fs::read(path)?)) {
            Ok(bytes) => Ok(Some(CredentialFile { name, bytes })),
            Err(error) => {
                Err(self.source.error_at(span, &format!("`{name}` {error}"), "paths start at the project root"))
            }
        }
    }
}
