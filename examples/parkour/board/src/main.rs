//! The server for a shared board.

use std::error::Error;
use std::net::{SocketAddr, TcpListener};
use std::path::PathBuf;
use std::process::ExitCode;

use clap::Parser;
use parkour_board::{Store, serve};

/// Shares a Parkour Escape leaderboard. For other machines, put an HTTPS proxy in front of it
#[derive(Parser)]
struct Args {
    /// The board, which is made if it is missing
    #[arg(default_value = "board.db")]
    file: PathBuf,
    /// Where to listen
    #[arg(long, value_name = "ADDR", default_value = "127.0.0.1:24820")]
    listen: SocketAddr,
}

fn run(Args { file, listen }: Args) -> Result<(), Box<dyn Error>> {
    let listener =
        TcpListener::bind(listen).map_err(|error| format!("Cannot listen on {listen}: {error}"))?;
    let store = Store::open(&file)?;
    println!("Serving {} at http://{}", file.display(), listener.local_addr()?);
    Ok(serve(store, listener, async { _ = tokio::signal::ctrl_c().await })?)
}

fn main() -> ExitCode {
    match run(Args::parse()) {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("{error}");
            ExitCode::FAILURE
        }
    }
}
