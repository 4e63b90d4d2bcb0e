//! Stands between a client's lines and `rmcp`. It hands on the messages of a batch one by one, and joins their replies.

use crate::messages::{self, Sent};
use bytes::Bytes;
use futures_util::{sink, stream};
use parking_lot::Mutex;
use rmcp::model::ClientJsonRpcMessage;
use rmcp::transport::async_rw::DEFAULT_MAX_LINE_LENGTH;
use serde_json::Value;
use std::collections::HashSet;
use std::io;
use std::sync::Arc;
use tokio::io::{AsyncBufReadExt, AsyncRead, AsyncReadExt, AsyncWrite, AsyncWriteExt, BufReader};
use tokio_util::io::{CopyToBytes, SinkWriter, StreamReader};

struct LineReader<R, W> {
    reader: BufReader<R>,
    /// Whether the last read has stopped inside a line that is too long, which `rmcp` will refuse.
    is_inside_line: bool,
    output: Arc<Output<W>>,
}

struct Output<W> {
    writer: tokio::sync::Mutex<W>,
    batches: Mutex<Vec<PendingBatch>>,
}

#[derive(Default)]
struct PendingBatch {
    /// The ids of its requests that have no reply yet.
    awaited: HashSet<Value>,
    replies: Vec<Value>,
}

/// Gives the input and the output for `rmcp`.
pub(crate) fn adapt(
    input: impl AsyncRead + Send + Unpin + 'static,
    output: impl AsyncWrite + Send + Unpin + 'static,
) -> (impl AsyncRead + Send + Unpin + 'static, impl AsyncWrite + Send + Unpin + 'static) {
    let output = Arc::new(Output { writer: tokio::sync::Mutex::new(output), batches: Mutex::default() });
    let input = LineReader { reader: BufReader::new(input), is_inside_line: false, output: Arc::clone(&output) };
    let incoming = stream::try_unfold(input, |mut input| async move {
        let lines = input.next().await?;
        io::Result::Ok(lines.map(|lines| (lines, input)))
    });
    let outgoing = sink::unfold(output, |output, lines: Bytes| async move {
        output.send(&lines).await?;
        io::Result::Ok(output)
    });
    (StreamReader::new(Box::pin(incoming)), SinkWriter::new(CopyToBytes::new(Box::pin(outgoing))))
}

impl<R: AsyncRead + Unpin, W: AsyncWrite + Unpin> LineReader<R, W> {
    /// What the client's next line becomes.
    async fn next(&mut self) -> io::Result<Option<Bytes>> {
        let mut line = Vec::new();
        if (&mut self.reader).take(DEFAULT_MAX_LINE_LENGTH as u64).read_until(b'\n', &mut line).await? == 0 {
            return Ok(None);
        }
        let is_cut = line.len() == DEFAULT_MAX_LINE_LENGTH && !line.ends_with(b"\n");
        let was_inside_line = std::mem::replace(&mut self.is_inside_line, is_cut);
        if was_inside_line || is_cut {
            return Ok(Some(line.into()));
        }
        let lines = match Sent::read(line.into()) {
            Sent::One(line) => line,
            Sent::Batch(batch) => {
                self.output.await_replies(&batch);
                batch.iter().flat_map(messages::line).collect()
            }
        };
        self.output.note_cancellations(&lines).await?;
        Ok(Some(lines))
    }
}

impl<W: AsyncWrite + Unpin> Output<W> {
    /// What is no valid request is not waited for, since `rmcp` refuses it without its id.
    fn await_replies(&self, messages: &[Value]) {
        let mut batch = PendingBatch::default();
        for message in messages {
            if let Ok(ClientJsonRpcMessage::Request(_)) = serde_json::from_value(message.clone()) {
                batch.awaited.extend(messages::request_id(message).cloned());
            }
        }
        if !batch.awaited.is_empty() {
            self.batches.lock().push(batch);
        }
    }

    /// A cancelled request gets no reply, so its batch must not wait for one.
    async fn note_cancellations(&self, lines: &[u8]) -> io::Result<()> {
        for line in lines.split_inclusive(|byte| *byte == b'\n') {
            let message = self.read_if_waiting(line);
            if message["method"] == "notifications/cancelled" {
                self.settle(&message["params"]["requestId"], None).await?;
            }
        }
        Ok(())
    }

    async fn send(&self, lines: &[u8]) -> io::Result<()> {
        for line in lines.split_inclusive(|byte| *byte == b'\n') {
            let message = self.read_if_waiting(line);
            if !(messages::is_reply(&message) && self.settle(&message["id"], Some(&message)).await?) {
                self.write(line).await?;
            }
        }
        Ok(())
    }

    /// The line as JSON, or null while no batch is waiting, which is nearly always.
    fn read_if_waiting(&self, line: &[u8]) -> Value {
        if self.batches.lock().is_empty() { Value::Null } else { serde_json::from_slice(line).unwrap_or_default() }
    }

    /// Says whether the request belongs to a batch. If it is the last one there, the replies are written.
    async fn settle(&self, id: &Value, reply: Option<&Value>) -> io::Result<bool> {
        let replies = {
            let mut batches = self.batches.lock();
            let Some(index) = batches.iter().position(|batch| batch.awaited.contains(id)) else { return Ok(false) };
            batches[index].awaited.remove(id);
            batches[index].replies.extend(reply.cloned());
            if batches[index].awaited.is_empty() { batches.remove(index).replies } else { Vec::new() }
        };
        if !replies.is_empty() {
            self.write(&messages::line(&replies.into())).await?;
        }
        Ok(true)
    }

    async fn write(&self, line: &[u8]) -> io::Result<()> {
        let mut writer = self.writer.lock().await;
        writer.write_all(line).await?;
        writer.flush().await
    }
}
