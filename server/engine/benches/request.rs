//! What a run costs outside the network: its whole time against a loopback server, less the time of the exchange.

use futures_util::future::BoxFuture;
use std::io::{BufRead, BufReader, Write};
use std::net::{SocketAddr, TcpListener};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::{Duration, Instant};
use voiden_ls_engine::auth::Token;
use voiden_ls_engine::{Caller, Context, Engine};
use voiden_ls_format::Document;
use voiden_ls_model::Presentation;
use voiden_ls_project::{Environment, FileError, Files, Gate, Origin, Project, Sources, resolve};

const RUNS: usize = 3000;
const BODY: &str = r#"{"id": 41, "total": 19.5, "items": [{"sku": "a-1", "count": 2}]}"#;
const BLOCKS: [&str; 5] = [
    "type: request\ncontent: [{type: method, content: GET}, {type: url, content: '{{BASE}}/orders/41'}]",
    "type: headers-table\ncontent: [{type: table, rows: [{row: [Authorization, 'Bearer {{API_TOKEN}}']}]}]",
    "type: runtime-variables\ncontent: [{type: table, rows: [{row: [order_id, '{{$res.body.id}}']}]}]",
    "type: assertions-table\ncontent: [{type: table, rows: [{row: [null, status, equals, '200']}]}]",
    "type: assertions-table\ncontent: [{type: table, rows: [{row: [null, 'body.items[0].count', gt, '1']}]}]",
];
const SCRIPT: &str = "type: post_script\nattrs:\n  body: |-
    const order = voiden.response.body;
    voiden.assert(order.total, '>', 0, 'order has a total');
    voiden.variables.set('sku', order.items[0].sku);";

#[tokio::main(flavor = "current_thread")]
async fn main() -> std::io::Result<()> {
    let address = serve()?;
    measure("a capture and two assertions", &BLOCKS, address).await;
    measure("the same, and a small script", &[&BLOCKS[..], &[SCRIPT]].concat(), address).await;
    Ok(())
}

#[expect(clippy::print_stdout)]
async fn measure(title: &str, blocks: &[&str], address: SocketAddr) {
    let text = blocks.iter().map(|yaml| format!("```void\n---\n{yaml}\n---\n```\n")).collect();
    let root = Path::new("/project");
    let project = Project::find(root, root, None, &Nothing);
    let document = Arc::new(Document::parse(text));
    let sources = Sources::new(project, root.join("a.void"), Arc::clone(&document));
    let resolved = resolve(sources, document.chunks(), 0, &Nothing, &Gate::default());
    let mut environment = Environment::default();
    environment.set("BASE", &format!("http://{address}"), Origin::Argument);
    environment.set("API_TOKEN", "c2VjcmV0LXZhbHVlLW9mLXRoZS1iZW5jaA", Origin::Argument);
    let context = Context {
        credentials: &Default::default(),
        arguments: &Default::default(),
        sources: &resolved.sources,
        files: &Nothing,
        environment: &environment,
        captured: &Default::default(),
        os_environment: &Default::default(),
        allowed_hosts: &Default::default(),
        timeout: None,
        faker: None,
        cookie_jar: &Default::default(),
        sandbox: &Default::default(),
        iteration: Default::default(),
        caller: &Nothing,
    };

    let engine = Engine::default();
    let (mut running, mut reporting) = (Vec::new(), Vec::new());
    for _ in 0..RUNS {
        let started = Instant::now();
        let outcome = engine.run(&resolved.sections[0], context).await;
        let ran = started.elapsed();
        let result = outcome.report(Presentation::default());
        reporting.push(started.elapsed() - ran);
        assert!(result.success && result.report_entries.len() >= 2 && !outcome.captures.is_empty(), "{result:?}");
        running.extend(outcome.response.map(|response| ran - response.duration));
    }
    println!("{title}\n  run:           {}\n  masked report: {}", spread(running), spread(reporting));
}

fn spread(mut times: Vec<Duration>) -> String {
    times.sort();
    format!("median {:.1?}, 95th percentile {:.1?}", times[RUNS / 2], times[RUNS * 95 / 100])
}

fn serve() -> std::io::Result<SocketAddr> {
    let listener = TcpListener::bind("127.0.0.1:0")?;
    let address = listener.local_addr()?;
    let reply =
        format!("HTTP/1.1 200 OK\r\nContent-Type: application/json\r\nContent-Length: {}\r\n\r\n{BODY}", BODY.len());
    std::thread::spawn(move || {
        for stream in listener.incoming().flatten() {
            let reply = reply.clone();
            std::thread::spawn(move || {
                let mut request_ends = BufReader::new(&stream).lines().map_while(Result::ok).filter(String::is_empty);
                request_ends.try_for_each(|_| (&stream).write_all(reply.as_bytes()))
            });
        }
    });
    Ok(address)
}

/// A project without files, and a caller who allows nothing.
struct Nothing;

impl Files for Nothing {
    fn locate(&self, _: &Path) -> Result<PathBuf, FileError> {
        Err(FileError::Missing)
    }

    fn document(&self, _: &Path) -> Result<Arc<Document>, FileError> {
        Err(FileError::Missing)
    }

    fn text(&self, _: &Path) -> Result<String, FileError> {
        Err(FileError::Missing)
    }

    fn settings_in(&self, _: &Path) -> Vec<String> {
        Vec::new()
    }
}

impl Caller for Nothing {
    fn allow_scripts<'a>(&'a self, _: &'a str) -> BoxFuture<'a, Result<(), String>> {
        Box::pin(async { refusal() })
    }

    fn kept_token(&self, _: &str) -> Result<Option<Token>, String> {
        refusal()
    }

    fn keep_token(&self, _: &str, _: &Token) -> Result<(), String> {
        refusal()
    }

    fn allow_login(&self, _: &str) -> Result<(), String> {
        refusal()
    }

    fn open_login_page<'a>(&'a self, _: &'a str) -> BoxFuture<'a, Result<(), String>> {
        Box::pin(async { refusal() })
    }
}

fn refusal<T>() -> Result<T, String> {
    Err("this is not measured".to_owned())
}
