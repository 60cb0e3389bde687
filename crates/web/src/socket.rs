//! A page's WebSocket, with its limits.

use std::time::{Duration, Instant};

use axum::extract::ws::{CloseFrame, Message, WebSocket, WebSocketUpgrade, close_code};
use serde::de::DeserializeOwned;

const MOST_BYTES: usize = 16 << 10;
/// Well above a fast mouse and a fast screen together.
const MOST_A_SECOND: f64 = 2000.0;
/// A stalled network hands over this many seconds of messages at once.
const BURST_S: f64 = 5.0;
const GIVE_UP_SENDING: Duration = Duration::from_secs(30);

pub(crate) fn limited(upgrade: WebSocketUpgrade) -> WebSocketUpgrade {
    upgrade.max_message_size(MOST_BYTES).max_frame_size(MOST_BYTES).read_buffer_size(4096)
}

pub(crate) struct Socket {
    socket: WebSocket,
    allowance: f64,
    counted_at: Instant,
}

impl Socket {
    pub(crate) fn new(socket: WebSocket) -> Self {
        Self { socket, allowance: MOST_A_SECOND * BURST_S, counted_at: Instant::now() }
    }

    /// The next message, or why there will be no more. Nothing is lost if this is cancelled.
    pub(crate) async fn receive<T: DeserializeOwned>(&mut self) -> Result<T, String> {
        loop {
            let message =
                self.socket.recv().await.ok_or("closed")?.map_err(|error| error.to_string())?;
            let elapsed = std::mem::replace(&mut self.counted_at, Instant::now()).elapsed();
            self.allowance = (self.allowance + MOST_A_SECOND * elapsed.as_secs_f64())
                .min(MOST_A_SECOND * BURST_S)
                - 1.0;
            if self.allowance < 0.0 {
                return Err(format!("more than {MOST_A_SECOND} messages a second"));
            }
            if let Message::Text(text) = message {
                return serde_json::from_str(&text)
                    .map_err(|error| format!("bad message: {error}"));
            }
        }
    }

    pub(crate) async fn send(&mut self, text: String) -> Result<(), String> {
        let sent = tokio::time::timeout(GIVE_UP_SENDING, self.socket.send(text.into())).await;
        sent.map_err(|_| "the page stopped reading")?.map_err(|error| error.to_string())
    }

    pub(crate) async fn close(mut self, reason: &str) {
        // The protocol has room for no more.
        let reason = reason[..reason.floor_char_boundary(120)].into();
        let goodbye = Message::Close(Some(CloseFrame { code: close_code::POLICY, reason }));
        let _ = tokio::time::timeout(Duration::from_secs(1), self.socket.send(goodbye)).await;
    }
}
