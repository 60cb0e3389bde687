//! Sending a request to a board, which may take seconds.

use std::fmt;
use std::net::{IpAddr, Ipv4Addr};
use std::path::Path;
use std::str::FromStr;
use std::time::{Duration, SystemTime};

use ureq::Agent;
use ureq::http::Uri;
use ureq::http::uri::InvalidUri;

use crate::messages::MAX_REQUEST_BYTES;
use crate::{BoardError, ConnectionError, Reply, Request, Store};

const TIMEOUT: Duration = Duration::from_secs(8);
/// A reply may be this large, since it holds the standings of every segment.
const MAX_REPLY_BYTES: u64 = 8 * MAX_REQUEST_BYTES as u64;

/// The address of a server that a password can safely be sent to: one with HTTPS, or one on this
/// machine.
#[derive(Debug, Clone)]
pub struct Address(Uri);

/// The reason why a text is not an [`Address`].
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum AddressError {
    /// The text is not a URL.
    #[error(transparent)]
    Invalid(#[from] InvalidUri),
    /// The URL uses plain HTTP, and is for another machine.
    #[error("plain HTTP would show passwords to the network. Use https://")]
    Insecure,
    /// The URL uses neither HTTP nor HTTPS.
    #[error("it should start with https://, or http:// for this machine")]
    UnknownScheme,
}

impl FromStr for Address {
    type Err = AddressError;

    fn from_str(text: &str) -> Result<Self, AddressError> {
        let address = Self(text.trim().parse()?);
        match address.0.scheme_str() {
            Some("https") => Ok(address),
            Some("http") if address.is_local() => Ok(address),
            Some("http") => Err(AddressError::Insecure),
            _ => Err(AddressError::UnknownScheme),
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

/// The connection to a board, which is either a local file or a server.
pub(super) enum Transport {
    File(Store),
    Server { agent: Agent, address: Uri },
}

impl Transport {
    /// Prepares to use `server`, or else opens the board in `folder`.
    pub fn new(folder: &Path, server: Option<Address>) -> Result<Self, BoardError> {
        let Some(address) = server else {
            return Store::open(&folder.join("board.db")).map(Self::File);
        };
        let mut config = Agent::config_builder().timeout_global(Some(TIMEOUT)).max_redirects(0);
        // A proxy from the environment would be shown the password.
        if address.is_local() {
            config = config.proxy(None);
        }
        Ok(Self::Server { agent: config.build().into(), address: address.0 })
    }

    /// Sends a request, and waits for its answer.
    pub fn send(&mut self, request: &Request) -> Result<Reply, BoardError> {
        match self {
            Self::File(store) => {
                store.answer(request, Ipv4Addr::LOCALHOST.into(), SystemTime::now())
            }
            Self::Server { agent, address } => {
                // The outer error is the connection's, and the inner one is the board's own.
                post(agent, address, request).map_err(classify)?
            }
        }
    }
}

fn post(
    agent: &Agent,
    address: &Uri,
    request: &Request,
) -> Result<Result<Reply, BoardError>, ureq::Error> {
    let response = agent.post(address).send_json(request)?;
    response.into_body().into_with_config().limit(MAX_REPLY_BYTES).read_json()
}

fn classify(error: ureq::Error) -> ConnectionError {
    match error {
        ureq::Error::Timeout(_) => ConnectionError::TimedOut,
        ureq::Error::StatusCode(status) => ConnectionError::HttpStatus(status),
        other => ConnectionError::Other(other.to_string()),
    }
}
