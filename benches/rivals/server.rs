//! The one server that all programs talk to, and the least that a client of it can do.

use std::io::{self, BufRead, BufReader, Read, Write};
use std::net::{SocketAddr, TcpListener, TcpStream};
use std::sync::LazyLock;

const PIECE: usize = 256 << 10;

static ITEMS: [LazyLock<String>; 2] = [LazyLock::new(|| items(100_000)), LazyLock::new(|| items(1_000_000))];

fn items(count: usize) -> String {
    let item = |id| {
        format!(
            r#"{{"id":{id},"name":"item {id}","state":"open","price":12.5,"tags":["tea","green"],"note":"in stock"}}"#
        )
    };
    format!(r#"{{"items":[{}]}}"#, Vec::from_iter((0..count).map(item)).join(","))
}

/// `/after/N` answers with the id N + 1, `/bytes/N` with N bytes of text, `/items/0` with a list of 10 MB, and
/// `/items/1` with one of 100 MB.
pub(crate) fn start() -> io::Result<SocketAddr> {
    let listener = TcpListener::bind("127.0.0.1:0")?;
    let address = listener.local_addr();
    std::thread::spawn(move || {
        listener.incoming().flatten().for_each(|stream| drop(std::thread::spawn(move || serve(&stream))));
    });
    address
}

fn serve(mut stream: &TcpStream) -> io::Result<()> {
    let head =
        |kind: &str, size: usize| format!("HTTP/1.1 200 OK\r\nContent-Type: {kind}\r\nContent-Length: {size}\r\n\r\n");
    stream.set_nodelay(true)?;
    let mut reader = BufReader::new(stream);
    while let Some(request) = read_head(&mut reader).first() {
        let (route, number) = request.split(' ').nth(1).and_then(|path| path.rsplit_once('/')).unwrap_or_default();
        let number: usize = number.parse().map_err(io::Error::other)?;
        if route == "/bytes" {
            stream.write_all(head("text/plain", number).as_bytes())?;
            let piece = vec![b'x'; PIECE];
            (0..number).step_by(PIECE).try_for_each(|sent| stream.write_all(&piece[..PIECE.min(number - sent)]))?;
        } else if route == "/items" {
            stream.write_all(head("application/json", ITEMS[number].len()).as_bytes())?;
            stream.write_all(ITEMS[number].as_bytes())?;
        } else {
            let body = format!(r#"{{"id":{},"item":"tea","quantity":2}}"#, number + 1);
            stream.write_all((head("application/json", body.len()) + &body).as_bytes())?;
        }
    }
    Ok(())
}

fn read_head(reader: &mut impl BufRead) -> Vec<String> {
    reader.lines().map_while(Result::ok).take_while(|line| !line.is_empty()).collect()
}

/// Asks for each path in turn on one connection, and drops the answers.
pub(crate) fn fetch_all(address: SocketAddr, paths: &[String]) -> io::Result<()> {
    let mut reader = BufReader::with_capacity(PIECE, TcpStream::connect(address)?);
    for path in paths {
        reader.get_mut().write_all(format!("GET {path} HTTP/1.1\r\nHost: {address}\r\n\r\n").as_bytes())?;
        let size = read_head(&mut reader).iter().find_map(|line| line.strip_prefix("Content-Length: ")?.parse().ok());
        io::copy(&mut reader.by_ref().take(size.ok_or(io::ErrorKind::InvalidData)?), &mut io::sink())?;
    }
    Ok(())
}
