//! `voiden-ls init`. It only adds what is missing, so it is safe to run in any folder, and twice.

use crate::{Verdict, block_on, flags, git_diff, output};
use anyhow::Context;
use clap::Args;
use std::path::{Path, PathBuf};
use voiden_ls_format::compose;
use voiden_ls_model::Plan;
use voiden_ls_model::assertions::Assertion;
use voiden_ls_model::write::NewSection;
use voiden_ls_project::env_file::FIRST_ENVIRONMENT;
use voiden_ls_project::{Profile, Profiles};
use voiden_ls_store::{Session, Settings, real_path, void_files_in};

const FIRST_FILE: &str = "requests.void";
const PUBLIC_FILE: &str = ".voiden/env-public.yaml";

#[derive(Args)]
pub(crate) struct Init {
    /// The project's folder, which is created if need be
    #[arg(default_value = ".")]
    folder: PathBuf,
    /// Where the API is
    #[arg(long, value_name = "URL", default_value = "http://localhost:3000")]
    base_url: String,
    /// Only have `git diff` and `git log -p` show .void files in the short form
    #[arg(long)]
    git_diff: bool,
}

impl Init {
    pub(crate) fn execute(self) -> anyhow::Result<Verdict> {
        std::fs::create_dir_all(&self.folder)
            .with_context(|| format!("`{}` cannot be created", self.folder.display()))?;
        let folder = real_path(&std::path::absolute(&self.folder)?);
        let session = flags::session(std::slice::from_ref(&folder), Settings::default())?;
        if self.git_diff {
            return git_diff::set_up(&folder, &session).map(|()| Verdict::Passed);
        }
        let profiles = Profiles::load(&session.project_in(&folder), &*session);
        profiles.profiles.iter().try_for_each(Profile::check)?;

        // A YAML environment would take the place of `.env` files that are there.
        if profiles.dotenv_files.is_empty() && !profiles.profiles.iter().any(Profile::is_yaml) {
            self.create_environment(&session, &folder)?;
        }
        if void_files_in(&folder, false)?.is_empty() {
            let has_variable =
                session.environment_in(&session.project_in(&folder), &folder).variables.contains_key("BASE_URL");
            let base_url = if has_variable { "{{BASE_URL}}" } else { self.base_url.trim_end_matches('/') };
            let mut plan = Plan::new("GET", format!("{base_url}/"));
            plan.assertions.push(Assertion::new("status", "equals", "200").expect("this is a valid assertion"));
            let draft = NewSection { label: "First request".to_owned(), plan };
            block_on(async { Ok(session.append(&folder.join(FIRST_FILE), &[draft]).await?) })?;
            output::line(format!("Created {FIRST_FILE}"));
        }
        output::line(output::inert(format!("Ready. Send the requests with: voiden-ls run {}", self.folder.display())));
        Ok(Verdict::Passed)
    }

    fn create_environment(&self, session: &Session, folder: &Path) -> anyhow::Result<()> {
        let url = compose::quoted(self.base_url.trim_end_matches('/'));
        std::fs::create_dir_all(folder.join(".voiden"))?;
        let mut file = std::fs::File::options().create(true).append(true).open(folder.join(PUBLIC_FILE))?;
        std::io::Write::write_all(
            &mut file,
            format!("{FIRST_ENVIRONMENT}:\n  variables:\n    BASE_URL: {url}\n").as_bytes(),
        )?;
        output::line(format!("Created {PUBLIC_FILE}"));

        let project = session.project_in(folder);
        let private_file =
            session.define_privately(&project, &session.environment_in(&project, folder), "API_TOKEN", "")?;
        output::line(format!("Created {private_file} for secrets, and had Git ignore it"));
        Ok(())
    }
}
