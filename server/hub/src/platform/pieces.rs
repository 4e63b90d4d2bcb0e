//! A named pipe cannot be closed in one direction alone, and a client has to end its input while replies are still due.
//! So its bytes travel in pieces, each after its length, and an empty piece ends them.

use futures_util::stream;
use std::io::{self, Cursor};
use tokio::io::{AsyncRead, AsyncReadExt, AsyncWrite, AsyncWriteExt};
use tokio_util::io::StreamReader;

pub(super) const MAX_BYTES: usize = u16::MAX as usize;

/// Copies until `from` ends, and then says so.
pub(super) async fn send(mut from: impl AsyncRead + Unpin, mut to: impl AsyncWrite + Unpin) -> io::Result<()> {
    let mut piece = vec![0; 2 + MAX_BYTES];
    loop {
        let length = from.read(&mut piece[2..]).await?;
        piece[..2].copy_from_slice(&(length as u16).to_be_bytes());
        to.write_all(&piece[..2 + length]).await?;
        if length == 0 {
            return Ok(());
        }
    }
}

/// The bytes that `send` was given. They also end where a client has gone between two pieces.
pub(super) fn receive(from: impl AsyncRead + Unpin) -> impl AsyncRead + Unpin {
    let pieces = stream::try_unfold(from, async |mut from| {
        let length = match from.read_u16().await {
            Ok(0) => return Ok(None),
            Err(error) if error.kind() == io::ErrorKind::UnexpectedEof => return Ok(None),
            length => length?,
        };
        let mut piece = vec![0; length.into()];
        from.read_exact(&mut piece).await?;
        io::Result::Ok(Some((Cursor::new(piece), from)))
    });
    StreamReader::new(Box::pin(pieces))
}

#[cfg(test)]
mod tests {
    use super::*;

    async fn received(from: impl AsyncRead + Unpin) -> io::Result<Vec<u8>> {
        let mut bytes = Vec::new();
        receive(from).read_to_end(&mut bytes).await.map(|_| bytes)
    }

    #[tokio::test]
    async fn the_input_ends_while_the_pipe_stays_open() {
        let input: Vec<u8> = (0..=u8::MAX).cycle().take(3 * MAX_BYTES + 7).collect();
        let (mut client, mut hub) = tokio::io::duplex(1000);
        let (sent, bytes) = tokio::join!(send(&input[..], &mut client), received(&mut hub));
        sent.unwrap();
        assert_eq!(bytes.unwrap(), input);
    }

    #[tokio::test]
    async fn a_client_that_dies_ends_its_input() {
        assert_eq!(received(&b"\0\x02ab"[..]).await.unwrap(), b"ab");
        assert_eq!(received(&b"\0\x02a"[..]).await.unwrap_err().kind(), io::ErrorKind::UnexpectedEof);
    }
}
