//! Tests how a game receives readings. The tests play the probe, on loopback sockets.

use std::net::{SocketAddr, UdpSocket};
use std::time::Duration;

use lagfair::Compensator;
use lagfair::listen::{Listener, Origin, Reading, SUBSCRIBE};
use proptest::prelude::*;

use crate::{HITBOX, hitbox_factor, ms, profile, seeded_cases};

/// Binds a loopback socket. Port 0 picks any free port.
fn socket(port: u16) -> UdpSocket {
    let socket = UdpSocket::bind(("127.0.0.1", port)).unwrap();
    socket.set_read_timeout(Some(Duration::from_secs(30))).unwrap();
    socket
}

/// Returns a reading such as the probe makes from ENet packets.
fn reading(client: u32, rtt_ms: f64) -> Reading {
    Reading { client, address: Some([192, 0, 2, 7].into()), ..Reading::new(Origin::Enet, rtt_ms) }
}

/// A game that listens to the probe, with a clock that the test moves.
struct Game {
    listener: Listener,
    player: Compensator,
    now_ms: f64,
}

impl Game {
    fn new(port: u16) -> Self {
        Self {
            listener: Listener::on_port(port),
            player: Compensator::new(profile(HITBOX)),
            now_ms: 0.0,
        }
    }

    /// Advances the clock by `after_ms`, and takes in whatever has arrived.
    fn frame(&mut self, after_ms: f64) {
        self.now_ms += after_ms;
        self.listener.feed(ms(self.now_ms), &mut self.player);
    }

    /// Runs frames with the clock stopped, until the estimate is `latency_ms`.
    fn wait_for_latency(&mut self, latency_ms: f64) {
        for _ in 0..30_000 {
            std::thread::sleep(Duration::from_millis(1));
            self.frame(0.0);
            if self.player.latency_ms() == Some(latency_ms) {
                return;
            }
        }
        panic!("the estimate never became {latency_ms} ms");
    }

    /// Lets the game subscribe to `probe`, and returns the address at which it wants readings.
    fn subscribe(&mut self, probe: &UdpSocket) -> SocketAddr {
        self.frame(1000.0);
        let mut buffer = [0; 16];
        let (length, address) = probe.recv_from(&mut buffer).unwrap();
        assert_eq!(&buffer[..length], SUBSCRIBE);
        address
    }
}

fn free_port() -> u16 {
    socket(0).local_addr().unwrap().port()
}

#[test]
fn a_game_finds_a_probe_that_starts_late_and_restarts() {
    let port = free_port();
    let mut game = Game::new(port);
    for rtt_ms in [120.0, 60.0] {
        // Five seconds pass with no probe.
        for _ in 0..10 {
            game.frame(500.0);
        }
        assert_eq!(game.listener.live(), None);
        assert_eq!(hitbox_factor(&game.player), 1.0);
        let probe = socket(port);
        probe.send_to(&reading(0, rtt_ms).encode(), game.subscribe(&probe)).unwrap();
        game.wait_for_latency(rtt_ms);
        assert_eq!(game.listener.live(), Some(&reading(0, rtt_ms)));
    }
}

#[test]
fn junk_other_senders_and_other_clients_change_nothing() {
    let probe = socket(0);
    let mut game = Game::new(probe.local_addr().unwrap().port());
    let address = game.subscribe(&probe);
    probe.send_to(&reading(0, 100.0).encode(), address).unwrap();
    game.wait_for_latency(100.0);

    // A smoothed source needs no confirming, so any of these that got through would show at once.
    let source = lagfair::Source { timeout: None, smoothed: true };
    let datagram = |client, rtt_ms| Reading { source, ..reading(client, rtt_ms) }.encode();
    probe.send_to(&datagram(0, 60.0), address).unwrap();
    socket(0).send_to(&datagram(0, 1.0), address).unwrap();
    for junk in [
        vec![],
        vec![1; 4],
        vec![0xFF; 2000],
        datagram(0, -1.0),
        datagram(0, 1.0)[..30].into(),
        datagram(1, 1.0),
    ] {
        probe.send_to(&junk, address).unwrap();
    }
    game.wait_for_latency(60.0);
    game.frame(100.0);
    assert_eq!(game.player.latency_ms(), Some(60.0));
}

#[test]
fn polling_tells_clients_apart_and_takes_a_bounded_number_without_allocating() {
    let probe = socket(0);
    let mut game = Game::new(probe.local_addr().unwrap().port());
    let address = game.subscribe(&probe);
    for client in 0..100 {
        probe.send_to(&reading(client, 20.0).encode(), address).unwrap();
    }
    let mut clients = Vec::with_capacity(100);
    let counted = allocation_counter::measure(|| {
        for _ in 0..30_000 {
            let readings = game.listener.poll(ms(2000.0));
            // This is the listener's limit for one frame.
            assert!(readings.len() <= 64);
            clients.extend(readings.iter().map(|reading| reading.client));
            if clients.len() == 100 {
                break;
            }
            std::thread::sleep(Duration::from_millis(1));
        }
    });
    assert!(clients.into_iter().eq(0..100));
    assert!(counted.count_total == 0);
}

#[test]
fn a_reading_from_the_sunshine_fork_lasts_through_silence_until_a_probe_replaces_it() {
    let probe = socket(0);
    let fork = SocketAddr::from(([127, 0, 0, 1], free_port()));
    let mut game = Game::new(probe.local_addr().unwrap().port());
    game.listener.listen_to_fork_at(fork).unwrap();
    let address = game.subscribe(&probe);
    // The fork sends the latency in ms as four bytes, with nothing else.
    socket(0).send_to(&120_u32.to_le_bytes(), fork).unwrap();
    game.wait_for_latency(120.0);
    for junk in [&b"junk"[..], &[5, 0, 0], &[5, 0, 0, 0, 0]] {
        socket(0).send_to(junk, fork).unwrap();
    }
    for _ in 0..100 {
        game.frame(1000.0);
    }
    assert_eq!(hitbox_factor(&game.player), 2.0);
    assert_eq!(game.listener.live().unwrap().origin, Origin::Fork);

    probe.send_to(&reading(0, 30.0).encode(), address).unwrap();
    game.wait_for_latency(30.0);
    assert_eq!(game.listener.live().unwrap().origin, Origin::Enet);
}

proptest! {
    #![proptest_config(seeded_cases(500))]

    #[test]
    fn a_reading_survives_encoding_and_a_damaged_one_is_refused_or_plausible(
        client: u32,
        rtt_ms in 0.0..1e4,
        at in 0..35_usize,
        byte: u8,
    ) {
        let mut datagram = reading(client, rtt_ms).encode();
        prop_assert_eq!(Reading::decode(&datagram), Some(reading(client, rtt_ms)));
        datagram[at] = byte;
        prop_assert!(
            Reading::decode(&datagram).is_none_or(|damaged| (0.0..=1e4).contains(&damaged.rtt_ms))
        );
    }
}

#[test]
fn a_reading_from_an_unknown_kind_of_source_is_decoded_with_its_own_timeout() {
    let source =
        lagfair::Source { timeout: Some(std::time::Duration::from_secs(30)), smoothed: true };
    let mut datagram = Reading { source, ..reading(3, 80.0) }.encode();
    // Byte 6 is the origin. A later probe may send a new one, and more fields after the known ones.
    datagram[6] = 77;
    datagram.extend(b"and more");
    assert_eq!(
        Reading::decode(&datagram),
        Some(Reading { origin: Origin::Other, source, ..reading(3, 80.0) })
    );
    // A game from 0.1.0 reads 35 bytes, and takes source 2 as smoothed and good for 20 s.
    assert_eq!(datagram[5], 2);
    datagram.truncate(35);
    datagram[6] = 0;
    assert_eq!(
        Reading::decode(&datagram).map(|old| (old.origin, old.rtt_ms)),
        Some((Origin::SteamLog, 80.0))
    );
}
