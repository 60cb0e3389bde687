use std::collections::HashMap;
use std::io;
use std::net::{Ipv4Addr, SocketAddr, UdpSocket};
use std::time::Duration;

use lagfair::listen::{Reading, SUBSCRIBE};

use crate::Error;

/// Games ask again four times a second, but not while they load a level.
const SUBSCRIPTION: Duration = Duration::from_secs(5);
const MOST_GAMES: usize = 256;
const MOST_PER_POLL: usize = 4096;

/// Hands readings to every game on this machine that has asked for them.
pub struct Feed {
    socket: UdpSocket,
    /// When each last asked.
    games: HashMap<SocketAddr, Duration>,
}

impl Feed {
    /// Waits for games on a loopback port. With 0, the system picks one.
    pub fn bind(port: u16) -> Result<Self, Error> {
        let bound = UdpSocket::bind((Ipv4Addr::LOCALHOST, port))
            .and_then(|socket| socket.set_nonblocking(true).map(|()| socket));
        let socket = bound.map_err(|error| match error.kind() {
            io::ErrorKind::AddrInUse => Error::at(
                format_args!("port {port}"),
                "it is taken. Is another probe running? If not, choose a --feed-port",
            ),
            _ => Error::at(format_args!("port {port}"), error),
        })?;
        Ok(Self { socket, games: HashMap::new() })
    }

    /// The port that it waits on.
    pub fn port(&self) -> u16 {
        self.socket.local_addr().map_or(0, |address| address.port())
    }

    /// Takes in new games and forgets those that have gone. Returns how many there are.
    pub fn poll(&mut self, now: Duration) -> usize {
        self.games.retain(|_, asked_at| now.saturating_sub(*asked_at) < SUBSCRIPTION);
        let mut buffer = [0; 64];
        for _ in 0..MOST_PER_POLL {
            match self.socket.recv_from(&mut buffer) {
                Ok((length, game))
                    if &buffer[..length] == SUBSCRIBE
                        && (self.games.len() < MOST_GAMES || self.games.contains_key(&game)) =>
                {
                    self.games.insert(game, now);
                }
                Err(error) if error.kind() == io::ErrorKind::WouldBlock => break,
                // Junk, or Windows reporting a game that has closed.
                _ => {}
            }
        }
        self.games.len()
    }

    /// Sends a reading to every game.
    pub fn publish(&mut self, now: Duration, reading: &Reading) {
        self.poll(now);
        let datagram = reading.encode();
        for game in self.games.keys() {
            let _ = self.socket.send_to(&datagram, game);
        }
    }

    /// Sends the Sunshine fork's datagram to a port on this machine.
    pub fn send_as_fork(&self, port: u16, rtt_ms: f64) {
        let _ = self
            .socket
            .send_to(&(rtt_ms.round() as u32).to_le_bytes(), (Ipv4Addr::LOCALHOST, port));
    }
}
