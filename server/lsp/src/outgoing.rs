//! Hands the library's messages to the editor, with each URI as the editor spells it.

use crate::{framing, uri};
use serde::{Deserialize, Serialize};
use serde_json::Value;
use std::io;
use std::sync::LazyLock;
use tokio::io::{AsyncRead, AsyncReadExt, AsyncWrite, BufReader};
use voiden_ls_format::compose;

/// Marks a result that is JSON already. It is random, so that no text of a user has it.
static PREWRITTEN: LazyLock<String> = LazyLock::new(compose::new_uid);

/// Until the library has ended, or the editor has gone.
pub(crate) async fn forward(library: impl AsyncRead + Unpin, output: impl AsyncWrite) -> io::Result<()> {
    let (mut library, mut output) = (BufReader::new(library), std::pin::pin!(output));
    while let Some(length) = framing::body_length(&mut library).await? {
        let mut body = String::new();
        (&mut library).take(length).read_to_string(&mut body).await?;
        framing::send(&uri::unwrap_all(with_result_unpacked(body)), &mut output).await?;
    }
    Ok(())
}

/// A long result, written as JSON at once. The library would first build a tree of it, which takes four times as long.
pub(crate) fn prewritten(result: &impl Serialize) -> Option<String> {
    Some(format!("{}{}", *PREWRITTEN, serde_json::to_string(result).ok()?))
}

/// Puts a prewritten result in the place of the string that has carried it through the library.
fn with_result_unpacked(body: String) -> String {
    #[derive(Deserialize)]
    struct Reply {
        id: Value,
        result: String,
    }
    if !body.contains(PREWRITTEN.as_str()) {
        return body;
    }
    let Ok(Reply { id, result }) = serde_json::from_str(&body) else { return body };
    format!(r#"{{"jsonrpc":"2.0","id":{id},"result":{}}}"#, &result[PREWRITTEN.len()..])
}
