//! Receives latency samples from `lagfair probe`, which runs on the same machine.
//!
//! ```no_run
//! # use lagfair::{Compensator, Profile, listen::Listener};
//! # let now = std::time::Duration::ZERO;
//! # let mut player = Compensator::new(Profile::default());
//! let mut listener = Listener::new();
//! // Once a frame:
//! listener.feed(now, &mut player);
//! ```
//!
//! Nothing here blocks or fails. A game may start before its probe, outlive it, and share it with
//! other games.

mod fork;
mod wire;

use std::io;
use std::net::{Ipv4Addr, SocketAddr, UdpSocket};
use std::time::Duration;

use fork::ForkSocket;
pub use wire::{FORK_PORT, Origin, PROBE_PORT, Reading, SUBSCRIBE};

use crate::Compensator;
use crate::clock::{Clock, millis};
use crate::spec::LatencySpec;

const SUBSCRIBE_INTERVAL: Duration = Duration::from_millis(250);
/// A frame reads at most this many datagrams from each socket, however many are waiting.
const MAX_DATAGRAMS_PER_POLL: usize = 64;
/// The receive buffer has room for a reading, and for fields that later probes may add.
const MAX_DATAGRAM_BYTES: usize = 128;

/// The game's end of the link to a probe.
#[derive(Debug)]
pub struct Listener {
    probe_port: u16,
    probe: Option<UdpSocket>,
    fork: Option<ForkSocket>,
    clock: Clock,
    now: Duration,
    subscribe_at: Duration,
    readings: Vec<Reading>,
    followed: Option<FollowedClient>,
}

/// The client whose latency [`Listener::feed`] passes on.
#[derive(Debug)]
struct FollowedClient {
    latest: Reading,
    expires_at: Duration,
}

impl Default for Listener {
    fn default() -> Self {
        Self::new()
    }
}

impl Listener {
    /// Creates a listener for a probe on the usual port.
    #[must_use]
    pub fn new() -> Self {
        Self::on_port(PROBE_PORT)
    }

    /// Creates a listener for a probe that was started with `--feed-port`.
    #[must_use]
    pub fn on_port(probe_port: u16) -> Self {
        Self {
            probe_port,
            probe: None,
            fork: None,
            clock: Clock::default(),
            now: Duration::ZERO,
            subscribe_at: Duration::ZERO,
            readings: Vec::with_capacity(2 * MAX_DATAGRAMS_PER_POLL),
            followed: None,
        }
    }

    /// Also listens to the 2024 study's fork of Sunshine.
    ///
    /// The fork broadcasts, so this binds every network interface, which may make a firewall ask
    /// for permission. Datagrams from other machines are ignored.
    ///
    /// # Errors
    ///
    /// Fails if the fork's port cannot be bound.
    pub fn listen_to_fork(&mut self) -> io::Result<()> {
        self.listen_to_fork_at((Ipv4Addr::UNSPECIFIED, FORK_PORT).into())
    }

    /// Also listens to the 2024 study's fork of Sunshine, at `address` in place of its usual port.
    ///
    /// # Errors
    ///
    /// Fails if the address cannot be bound.
    pub fn listen_to_fork_at(&mut self, address: SocketAddr) -> io::Result<()> {
        self.fork = Some(ForkSocket::bind(address)?);
        Ok(())
    }

    /// Gives the player the samples that have arrived, and updates the player. Call it once a frame
    /// in a game with one player.
    ///
    /// If several clients are connected, it follows one of them until that one's samples stop.
    pub fn feed(&mut self, now: Duration, player: &mut Compensator) {
        self.receive(now, |reading| reading.apply(now, player));
        player.update(now);
    }

    /// Returns every client's readings since the last call. Call it once a frame in a game with
    /// several players.
    ///
    /// Match each reading to a player by its `client` or `address`, and [`apply`](Reading::apply)
    /// it.
    #[must_use]
    pub fn poll(&mut self, now: Duration) -> &[Reading] {
        self.receive(now, |_| {});
        &self.readings
    }

    /// Returns the newest reading of the client that is being followed, unless it has expired.
    ///
    /// A settings screen can show it, or offer [`Compensator::set_override`] if there is none.
    #[must_use]
    pub fn live(&self) -> Option<&Reading> {
        let followed = self.followed.as_ref()?;
        (self.now < followed.expires_at).then_some(&followed.latest)
    }

    /// Collects the waiting readings, and calls `on_followed` for each of the followed client's.
    fn receive(&mut self, now: Duration, mut on_followed: impl FnMut(&Reading)) {
        self.now = self.clock.observe(now);
        if self.now >= self.subscribe_at {
            self.subscribe_at = self.now.saturating_add(SUBSCRIBE_INTERVAL);
            self.probe = self.probe.take().or_else(|| connect(self.probe_port).ok());
            // This fails while no probe is running, and is tried again soon.
            let _ = self.probe.as_ref().map(|socket| socket.send(SUBSCRIBE));
        }
        self.readings.clear();
        if let Some(socket) = &self.probe {
            drain(&mut self.readings, |buffer| {
                socket.recv(buffer).map(|length| Reading::decode(&buffer[..length]))
            });
        }
        if let Some(fork) = &mut self.fork {
            drain(&mut self.readings, |buffer| fork.receive(buffer));
        }
        for index in 0..self.readings.len() {
            let reading = self.readings[index];
            // A probe follows changes sooner than the fork, so it takes over from it.
            let is_replaced = |live: &Reading| {
                live.origin == Origin::Fork
                    || (live.origin, live.client) == (reading.origin, reading.client)
            };
            if self.live().is_none_or(is_replaced) {
                let timeout =
                    reading.source.timeout.unwrap_or(millis(LatencySpec::default().timeout_ms));
                let expires_at = self.now.saturating_add(timeout);
                self.followed = Some(FollowedClient { latest: reading, expires_at });
                on_followed(&reading);
            }
        }
    }
}

/// Opens a socket to the probe. Being connected, it receives only from that port on this machine.
fn connect(port: u16) -> io::Result<UdpSocket> {
    let socket = UdpSocket::bind((Ipv4Addr::LOCALHOST, 0))?;
    // The probe's port is among those that Linux assigns at random, and must stay free for the
    // probe.
    if socket.local_addr()?.port() == port {
        return Err(io::ErrorKind::AddrInUse.into());
    }
    socket.connect((Ipv4Addr::LOCALHOST, port))?;
    socket.set_nonblocking(true)?;
    Ok(socket)
}

/// Calls `receive` until no datagram is waiting, and adds the valid ones to `readings`.
fn drain(
    readings: &mut Vec<Reading>,
    mut receive: impl FnMut(&mut [u8]) -> io::Result<Option<Reading>>,
) {
    let mut buffer = [0; MAX_DATAGRAM_BYTES];
    for _ in 0..MAX_DATAGRAMS_PER_POLL {
        match receive(&mut buffer) {
            Err(error) if error.kind() == io::ErrorKind::WouldBlock => break,
            received => readings.extend(received.ok().flatten()),
        }
    }
}
