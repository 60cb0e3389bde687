//! Carrying a request to a board, which may take seconds.

use std::fmt;
use std::net::{IpAddr, Ipv4Addr};
use std::path::Path;
use std::str::FromStr;
use std::time::{Duration, SystemTime};

use ureq::Agent;
use ureq::http::Uri;

use crate::messages::MOST_BYTES;
use crate::{Refusal, Reply, Request, Store};

const PATIENCE: Duration = Duration::from_secs(8);

/// A server that a password can be sent to: one with HTTPS, or one on this machine.
#[derive(Debug, Clone)]
pub struct Address(Uri);

impl FromStr for Address {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let address = Self(text.trim().parse().map_err(|error| format!("{error}"))?);
        match address.0.scheme_str() {
            Some("https") => Ok(address),
            Some("http") if address.is_local() => Ok(address),
            Some("http") => {
                Err("plain HTTP would show passwords to the network. Use https://".into())
            }
            _ => Err("it should start with https://, or http:// for this machine".into()),
        }
    }
}

impl Address {
    fn is_local(&self) -> bool {
        let host = self.0.host().unwrap_or_default().trim_matches(['[', ']']);
        host.eq_ignore_ascii_case("localhost")
            || host.parse().is_ok_and(|ip: IpAddr| ip.is_loopback())
    }
}

impl fmt::Display for Address {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        self.0.fmt(f)
    }
}

pub(super) enum Courier {
    File(Store),
    Server(Agent, Uri),
}

impl Courier {
    pub fn new(folder: &Path, server: Option<Address>) -> Result<Self, Refusal> {
        let Some(address) = server else {
            return Store::open(&folder.join("board.db")).map(Self::File);
        };
        let mut config = Agent::config_builder().timeout_global(Some(PATIENCE)).max_redirects(0);
        // A proxy from the environment would be shown the password.
        if address.is_local() {
            config = config.proxy(None);
        }
        Ok(Self::Server(config.build().into(), address.0))
    }

    pub fn carry(&mut self, request: &Request) -> Result<Reply, Refusal> {
        match self {
            Self::File(store) => {
                store.answer(request, Ipv4Addr::LOCALHOST.into(), SystemTime::now())
            }
            Self::Server(agent, address) => agent
                .post(&*address)
                .send_json(request)
                .and_then(|response| {
                    response.into_body().into_with_config().limit(8 * MOST_BYTES as u64).read_json()
                })
                .unwrap_or_else(|error| Err(Refusal::Unreachable(error.to_string()))),
        }
    }
}
