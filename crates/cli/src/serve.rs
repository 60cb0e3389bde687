//! The options and the start-up that `lagfair play`, `edit` and `study run` share.

use std::io::ErrorKind;
use std::net::SocketAddr;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::time::Duration;

use anyhow::{Context, Result};
use lagfair::Profile;
use lagfair::edit::EDITOR_PORT;
use lagfair_web::{Editor, PlayOptions, Server};

use crate::presets::PRESETS;
use crate::{output, parse, stop};

const DEFAULT_PORT: u16 = 24_815;
/// How often a command that is serving checks whether Ctrl-C has been pressed.
const STOP_POLL_INTERVAL: Duration = Duration::from_millis(50);

#[derive(clap::Args)]
pub struct Listen {
    /// The address to serve on. If other machines can reach it, its links get a secret token
    /// [default: 127.0.0.1:24815]
    #[arg(long, value_name = "ADDR")]
    listen: Option<String>,
    /// Do not open the browser
    #[arg(long)]
    no_open: bool,
}

#[derive(clap::Args)]
pub struct ServeArgs {
    #[command(flatten)]
    listen: Listen,
    /// The loopback port on which games find the editor
    #[arg(long, value_name = "PORT", default_value_t = EDITOR_PORT)]
    pub link_port: u16,
}

/// The address that `--listen` asks for.
pub struct ListenAddress {
    pub address: SocketAddr,
    /// True if the user named the port, so that no other will do.
    is_port_chosen: bool,
}

impl ServeArgs {
    /// Returns the options that every command gives the games: the published studies' profiles,
    /// and the editor's port.
    pub fn options(&self) -> Result<PlayOptions> {
        let mut published_profiles = Vec::new();
        for preset in PRESETS.iter().filter(|preset| preset.is_from_paper) {
            published_profiles.push((preset.name.to_owned(), Profile::from_toml(preset.text)?));
        }
        Ok(PlayOptions { published_profiles, link_port: self.link_port, ..PlayOptions::default() })
    }

    /// Starts the server, opens the page at `path`, and returns when the user stops the command.
    pub fn until_stopped(
        &self,
        options: PlayOptions,
        editor: Option<Editor>,
        path: &str,
    ) -> Result<()> {
        let stop = stop::flag()?;
        let start = |address| Server::start(address, options.clone(), editor.clone());
        let ListenAddress { address, is_port_chosen } = self.listen.resolve()?;
        let started = match start(address) {
            // Another copy of the command may have the default port. Port 0 picks a free one.
            Err(error) if error.kind() == ErrorKind::AddrInUse && !is_port_chosen => {
                start(SocketAddr::new(address.ip(), 0))
            }
            started => started,
        };
        let server = started.with_context(|| format!("cannot listen on {address}"))?;
        let url = server.url(path);
        output::say(&url)?;
        self.listen.open_and_wait(&server, &url, &stop);
        Ok(())
    }
}

impl Listen {
    /// Looks up the address to serve on.
    pub fn resolve(&self) -> Result<ListenAddress> {
        let (host, port) = parse::resolve(self.listen.as_deref().unwrap_or("127.0.0.1"))?;
        let address = SocketAddr::new(host, port.unwrap_or(DEFAULT_PORT));
        Ok(ListenAddress { address, is_port_chosen: port.is_some() })
    }

    /// Opens `url` in the browser, unless the user said not to, and waits until `stop` is set.
    pub fn open_and_wait(&self, server: &Server, url: &str, stop: &AtomicBool) {
        if server.address().ip().is_unspecified() {
            output::note(
                "On another machine, put this machine's name or address in that link, and keep \
                 the token.",
            );
        }
        output::note("Ctrl-C stops it.");
        if !self.no_open && open::that_detached(url).is_err() {
            output::note("No browser could be opened: open that address yourself.");
        }
        while !stop.load(Relaxed) {
            std::thread::sleep(STOP_POLL_INTERVAL);
        }
    }
}
