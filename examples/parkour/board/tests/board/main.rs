//! The board, in a file and through a server.
#![allow(clippy::unwrap_used)]

mod client;
mod store;

use parkour_board::{Credentials, Time};

const PASSWORD: &str = "correct horse";

fn credentials(name: &str, password: &str) -> Credentials {
    Credentials { name: name.into(), password: password.into() }
}

fn time(segment: u8, ms: u32) -> Time {
    Time { segment, ms, latency_ms: Some(60.5), help: [("platforms".into(), 1.125)].into() }
}

fn file_contains(file: &std::path::Path, text: &str) -> bool {
    std::fs::read(file).unwrap().windows(text.len()).any(|bytes| bytes == text.as_bytes())
}
