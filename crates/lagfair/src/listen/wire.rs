//! The datagrams between a probe and the games on its machine. `docs/probe.md` gives the layout.

use std::net::{IpAddr, Ipv6Addr};
use std::time::Duration;

use crate::{Compensator, MAX_LATENCY_MS, Source};

/// The loopback port on which a probe waits for games.
pub const PROBE_PORT: u16 = 44445;
/// The port to which the 2024 study's fork of Sunshine sends.
pub const FORK_PORT: u16 = 44444;
/// What a game sends to a probe, again and again, to be sent readings.
pub const SUBSCRIBE: &[u8] = b"LGF1?";

const READING: &[u8] = b"LGF1=";
const READING_BYTES: usize = 35;

/// Where a latency comes from.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum Origin {
    /// The probe, timing the control stream of Sunshine, Apollo, Wolf or Moonshine.
    Enet = 1,
    /// The probe, following Steam Remote Play's log.
    SteamLog = 2,
    /// The probe, polling a Prometheus gauge.
    Gauge = 3,
    /// The probe, replaying a recording.
    Replay = 4,
    /// The 2024 study's fork of Sunshine.
    Fork = 5,
}

impl Origin {
    /// How its samples behave.
    pub fn source(self) -> Source {
        match self {
            Self::Enet | Self::Gauge | Self::Replay => Source::default(),
            // Steam logs about every five seconds.
            Self::SteamLog => Source { timeout: Some(Duration::from_secs(20)), smoothed: true },
            // The fork speaks only when its figure changes.
            Self::Fork => Source { timeout: Some(Duration::MAX), smoothed: true },
        }
    }
}

impl std::fmt::Display for Origin {
    /// A name for a settings screen.
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(match self {
            Self::Enet => "Moonlight stream",
            Self::SteamLog => "Steam Remote Play",
            Self::Gauge => "host metrics",
            Self::Replay => "recorded trace",
            Self::Fork => "Sunshine fork",
        })
    }
}

/// One round trip of one client.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Reading {
    /// How it was measured.
    pub origin: Origin,
    /// The host's own number for the client, which outlasts a change of address and a restart of
    /// the probe. Sources that know only one client call it 0.
    pub client: u32,
    /// The client's address, where the source knows it.
    pub address: Option<IpAddr>,
    /// The round trip.
    pub rtt_ms: f64,
}

impl Reading {
    /// Gives the sample to the player whom it belongs to.
    pub fn apply(&self, now: Duration, player: &mut Compensator) {
        player.set_source(self.origin.source());
        player.sample(now, self.rtt_ms);
    }

    /// The datagram that a probe sends.
    pub fn encode(&self) -> Vec<u8> {
        let address = match self.address {
            Some(IpAddr::V4(address)) => address.to_ipv6_mapped(),
            Some(IpAddr::V6(address)) => address,
            None => Ipv6Addr::UNSPECIFIED,
        };
        let rtt_ms = self.rtt_ms.min(MAX_LATENCY_MS).to_le_bytes();
        [READING, &[self.origin as u8, 0], &self.client.to_le_bytes(), &rtt_ms, &address.octets()]
            .concat()
    }

    /// The reading in a probe's datagram, if it is one.
    pub fn decode(datagram: &[u8]) -> Option<Self> {
        let (&[origin, _], rest) =
            datagram.get(..READING_BYTES)?.strip_prefix(READING)?.split_first_chunk()?;
        let (client, rest) = rest.split_first_chunk()?;
        let (rtt_ms, address) = rest.split_first_chunk()?;
        let address = Ipv6Addr::from(*address.first_chunk::<16>()?);
        let mut origins =
            [Origin::Enet, Origin::SteamLog, Origin::Gauge, Origin::Replay].into_iter();
        Some(Self {
            origin: origins.find(|known| *known as u8 == origin)?,
            client: u32::from_le_bytes(*client),
            address: (!address.is_unspecified()).then(|| address.to_canonical()),
            rtt_ms: plausible(f64::from_le_bytes(*rtt_ms))?,
        })
    }

    pub(super) fn from_fork(datagram: &[u8]) -> Option<Self> {
        let rtt_ms = plausible(u32::from_le_bytes(datagram.try_into().ok()?).into())?;
        Some(Self { origin: Origin::Fork, client: 0, address: None, rtt_ms })
    }
}

fn plausible(rtt_ms: f64) -> Option<f64> {
    (0.0..=MAX_LATENCY_MS).contains(&rtt_ms).then_some(rtt_ms)
}
