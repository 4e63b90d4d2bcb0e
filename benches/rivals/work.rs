//! The same work, written for each program.

use crate::support::Sandbox;
use crate::support::tls::Certificate;
use crate::support::void::*;
use std::net::SocketAddr;
use std::process::Command;

pub(crate) struct Work {
    pub(crate) paths: Vec<String>,
    sandbox: Sandbox,
}

impl Work {
    pub(crate) fn gets(server: SocketAddr, count: usize) -> Self {
        Self::unchecked(server, (0..count).map(|number| format!("/after/{number}")).collect())
    }

    pub(crate) fn download(server: SocketAddr, megabytes: usize) -> Self {
        Self::unchecked(server, vec![format!("/bytes/{}", megabytes * 1_000_000)])
    }

    /// Finds one of 100,000 items by its name. curl only fetches.
    pub(crate) fn filter(server: SocketAddr) -> Self {
        let (work, url) = (Self::unchecked(server, vec!["/items/0".to_owned()]), format!("http://{server}/items/0"));
        let path = "$.items[?(@.name=='item 77777')].id";
        work.sandbox.write("work.void", section("Items", "GET", &url) + &assertions(&[[path, "equals", "77777"]]));
        work.sandbox.write("work.hurl", format!("GET {url}\nHTTP 200\n[Asserts]\njsonpath \"{path}\" == 77777\n"));
        work
    }

    /// Checks the end of 100 MB of JSON. curl only fetches.
    pub(crate) fn last_item(server: SocketAddr) -> Self {
        let (work, url) = (Self::unchecked(server, vec!["/items/1".to_owned()]), format!("http://{server}/items/1"));
        work.sandbox.write(
            "work.void",
            section("Items", "GET", &url) + &assertions(&[["$.items[999999].id", "equals", "999999"]]),
        );
        work.sandbox
            .write("work.hurl", format!("GET {url}\nHTTP 200\n[Asserts]\njsonpath \"$.items[999999].id\" == 999999\n"));
        work
    }

    /// Files of one request each, for [`Work::with_jobs`].
    pub(crate) fn files(base: &str, authority: &Certificate, count: usize) -> Self {
        let mut sandbox = Sandbox::with(&[("ca.pem", &authority.pem())]);
        sandbox.variables.push(("SSL_CERT_FILE", "ca.pem".to_owned()));
        for number in 0..count {
            let (url, checks) = (format!("{base}/{number}"), assertions(&[["status", "equals", "200"]]));
            sandbox.write(&format!("api/{number}.void"), section("Read", "GET", &url) + &checks);
            sandbox.write(&format!("api/{number}.hurl"), format!("GET {url}\nHTTP 200\n"));
        }
        Self { paths: Vec::new(), sandbox }
    }

    /// Ours and Hurl's.
    pub(crate) fn with_jobs(&self, jobs: &str) -> [Command; 2] {
        let hurl = self.rival("hurl", &["--test", "--jobs", jobs, "--cacert", "ca.pem", "api"]);
        [self.sandbox.command(&["run", "api", "--jobs", jobs]), hurl]
    }

    /// Each request uses what the one before has captured. curl can do neither that nor check, and only fetches.
    pub(crate) fn chain(server: SocketAddr, count: usize) -> Self {
        let work = Self::gets(server, count);
        let url = |step: usize, id: &str| format!("http://{server}/after/{}", if step == 0 { "0" } else { id });
        let void = |step: usize| {
            section(&format!("Step {step}"), "GET", &url(step, "{{process.id}}"))
                + &captures(&[["id", "{{$res.body.id}}"]])
                + &assertions(&[["status", "equals", "200"], ["body.id", "equals", &(step + 1).to_string()]])
        };
        let hurl = |step: usize| {
            let (url, id) = (url(step, "{{id}}"), step + 1);
            format!("GET {url}\nHTTP 200\n[Captures]\nid: jsonpath \"$.id\"\n[Asserts]\njsonpath \"$.id\" == {id}\n")
        };
        work.sandbox.write("work.void", (0..count).map(void).collect::<String>());
        work.sandbox.write("work.hurl", (0..count).map(hurl).collect::<String>());
        work
    }

    fn unchecked(server: SocketAddr, paths: Vec<String>) -> Self {
        let file = |entry: fn(&str, &str) -> String| {
            paths.iter().map(|path| entry(path, &format!("http://{server}{path}"))).collect::<String>()
        };
        let sandbox = Sandbox::with(&[
            ("work.void", &file(|path, url| section(path, "GET", url))),
            ("work.hurl", &file(|_, url| format!("GET {url}\n"))),
            ("work.curl", &file(|_, url| format!("url = {url}\n"))),
        ]);
        Self { paths, sandbox }
    }

    pub(crate) fn ours(&self) -> Command {
        self.sandbox.command(&["run", "work.void"])
    }

    pub(crate) fn hurl(&self) -> Command {
        self.rival("hurl", &["--no-output", "work.hurl"])
    }

    pub(crate) fn curl(&self) -> Command {
        self.rival("curl", &["--silent", "--fail", "--config", "work.curl"])
    }

    /// In the same folder and environment as ours.
    fn rival(&self, program: &str, arguments: &[&str]) -> Command {
        let mut command = Command::new(program);
        command.args(arguments).current_dir(&self.sandbox.root).env_clear();
        command.envs(self.ours().get_envs().filter_map(|(name, value)| Some((name, value?))));
        command
    }
}
