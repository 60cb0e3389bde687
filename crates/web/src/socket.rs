//! A page's WebSocket, with limits on the size and the rate of its messages.

use std::time::{Duration, Instant};

use axum::extract::ws::{CloseFrame, Message, WebSocket, WebSocketUpgrade, close_code};
use serde::de::DeserializeOwned;

const MAX_MESSAGE_BYTES: usize = 16 * 1024;
/// Messages from a page are small, so each socket needs only a small buffer.
const READ_BUFFER_BYTES: usize = 4096;
/// This is well above what a fast mouse and a fast screen send together.
const MAX_MESSAGES_PER_SECOND: f64 = 2000.0;
/// After a stall, a network may hand over several seconds of messages at once.
const MAX_BURST_MESSAGES: f64 = 5.0 * MAX_MESSAGES_PER_SECOND;
const SEND_TIMEOUT: Duration = Duration::from_secs(30);
const CLOSE_TIMEOUT: Duration = Duration::from_secs(1);
/// A WebSocket's closing message has no room for a longer reason.
const MAX_REASON_BYTES: usize = 120;

/// The reason why a socket can no longer be used.
#[derive(Debug, thiserror::Error)]
pub(crate) enum SocketError {
    #[error("closed")]
    Closed,
    #[error(transparent)]
    Transport(#[from] axum::Error),
    #[error("more than {MAX_MESSAGES_PER_SECOND} messages a second")]
    TooManyMessages,
    #[error("bad message: {0}")]
    BadMessage(#[from] serde_json::Error),
    #[error("the page stopped reading")]
    SendTimedOut,
}

/// Applies the limit on a message's size.
pub(crate) fn with_size_limits(upgrade: WebSocketUpgrade) -> WebSocketUpgrade {
    upgrade
        .max_message_size(MAX_MESSAGE_BYTES)
        .max_frame_size(MAX_MESSAGE_BYTES)
        .read_buffer_size(READ_BUFFER_BYTES)
}

pub(crate) struct Socket {
    socket: WebSocket,
    /// The token bucket that limits the rate: how many more messages may come at once.
    allowance: f64,
    counted_at: Instant,
}

impl Socket {
    pub(crate) fn new(socket: WebSocket) -> Self {
        Self { socket, allowance: MAX_BURST_MESSAGES, counted_at: Instant::now() }
    }

    /// Returns the next message. Nothing is lost if this is cancelled.
    pub(crate) async fn receive<T: DeserializeOwned>(&mut self) -> Result<T, SocketError> {
        loop {
            let message = self.socket.recv().await.ok_or(SocketError::Closed)??;
            self.count_message()?;
            if let Message::Text(text) = message {
                return Ok(serde_json::from_str(&text)?);
            }
        }
    }

    pub(crate) async fn send(&mut self, text: String) -> Result<(), SocketError> {
        let sent = tokio::time::timeout(SEND_TIMEOUT, self.socket.send(text.into())).await;
        Ok(sent.map_err(|_| SocketError::SendTimedOut)??)
    }

    /// Closes the socket. The page shows the reason.
    pub(crate) async fn close(mut self, reason: String) {
        let reason = reason[..reason.floor_char_boundary(MAX_REASON_BYTES)].into();
        let message = Message::Close(Some(CloseFrame { code: close_code::POLICY, reason }));
        // The page may have gone already, and then there is nobody to tell.
        let _ = tokio::time::timeout(CLOSE_TIMEOUT, self.socket.send(message)).await;
    }

    fn count_message(&mut self) -> Result<(), SocketError> {
        let now = Instant::now();
        let elapsed = now - self.counted_at;
        self.counted_at = now;
        let refilled = self.allowance + MAX_MESSAGES_PER_SECOND * elapsed.as_secs_f64();
        self.allowance = refilled.min(MAX_BURST_MESSAGES) - 1.0;
        if self.allowance < 0.0 { Err(SocketError::TooManyMessages) } else { Ok(()) }
    }
}
