//! Hands the library only messages that it can read, since it ends the connection at the first that it cannot.

use crate::framing::{body_length, send};
use crate::uri;
use serde::Deserialize;
use serde_json::{Value, json};
use std::io;
use tokio::io::{AsyncBufReadExt, AsyncRead, AsyncReadExt, AsyncWrite, BufReader};
use tower_lsp_server::jsonrpc::{Error, Id, Request, Response};
use voiden_ls_model::without_lone_surrogates;

/// Takes the place of an unreadable message, so that the error goes out between the library's own replies.
pub(crate) const REFUSAL: &str = "voiden/refusal";
/// Other names for some methods, since the library's own types for them cannot carry a prewritten result.
pub(crate) const LENSES: &str = "voiden/codeLens";
pub(crate) const FOLDS: &str = "voiden/foldingRange";
pub(crate) const HINTS: &str = "voiden/inlayHint";
pub(crate) const TOKENS: &str = "voiden/semanticTokens";
/// Room for the largest file, with its escapes.
const MAX_BODY_MIB: u64 = 256;

/// Until the input ends, or has a message whose end cannot be found.
pub(crate) async fn forward(input: impl AsyncRead + Unpin, library: &mut (impl AsyncWrite + Unpin)) -> io::Result<()> {
    let mut input = BufReader::new(input);
    while !input.fill_buf().await?.is_empty() {
        let Some(length) = body_length(&mut input).await?.filter(|length| *length <= MAX_BODY_MIB << 20) else {
            let message = format!("a message needs a `Content-Length` of at most {MAX_BODY_MIB} MiB");
            return send(&refusal(&Id::Null, &Error { message: message.into(), ..Error::parse_error() }), library)
                .await;
        };
        let mut body = Vec::new();
        (&mut input).take(length).read_to_end(&mut body).await?;
        send(&adapted(readable(body)), library).await?;
    }
    Ok(())
}

/// The message with URIs that the library takes, and with the method that serves it.
fn adapted(text: String) -> String {
    let Ok(mut message) = serde_json::from_str::<Value>(&text) else { return text };
    let has_wrapped = uri::wrap_all(&mut message);
    match message["method"].as_str() {
        Some("textDocument/codeLens") => message["method"] = LENSES.into(),
        Some("textDocument/foldingRange") => message["method"] = FOLDS.into(),
        Some("textDocument/inlayHint") => message["method"] = HINTS.into(),
        Some("textDocument/semanticTokens/full") => message["method"] = TOKENS.into(),
        _ if !has_wrapped => return text,
        _ => {}
    }
    message.to_string()
}

/// A buffer may hold stray bytes or half a character. Dropping its change would leave the two texts apart for good.
fn readable(body: Vec<u8>) -> String {
    let text = String::from_utf8(body).unwrap_or_else(|error| String::from_utf8_lossy(error.as_bytes()).into_owned());
    if is_message(&text) {
        return text;
    }
    let mended = without_lone_surrogates(&text);
    match serde_json::from_str::<Value>(&mended) {
        Ok(_) if is_message(&mended) => mended,
        // The id of a broken response is one of ours, which the editor would take for one of its own.
        Ok(other) if other.get("method").is_some() => {
            refusal(&Id::deserialize(&other["id"]).unwrap_or(Id::Null), &Error::invalid_request())
        }
        Ok(_) => refusal(&Id::Null, &Error::invalid_request()),
        Err(_) => refusal(&Id::Null, &Error::parse_error()),
    }
}

fn is_message(text: &str) -> bool {
    /// As the library's own type, which is private.
    #[derive(Deserialize)]
    #[serde(untagged)]
    #[expect(dead_code, reason = "only whether it can be read matters")]
    enum Message {
        Response(Response),
        Request(Request),
    }
    serde_json::from_str::<Message>(text).is_ok()
}

fn refusal(id: &Id, error: &Error) -> String {
    json!({ "jsonrpc": "2.0", "id": id, "method": REFUSAL, "params": error }).to_string()
}
