//! Checks the round trips that the tap measures from ENet packets.

use std::net::SocketAddr;
use std::time::Duration;

use lagfair::link::{DelayLine, Link, LinkSpec};
use lagfair_net::{ClientSample, Datagram, HostFilter, Tap};

use crate::address;
use crate::support::{Peer, ack, ping};

const HOST: &str = "192.0.2.1:47999";
const CLIENT: &str = "192.0.2.7:5000";

/// A tap, and the samples that it has given.
struct TapRecorder {
    tap: Tap,
    samples: Vec<ClientSample>,
}

impl TapRecorder {
    fn new() -> Self {
        Self { tap: Tap::new(HostFilter::default()), samples: Vec::new() }
    }

    /// Shows the tap one datagram.
    fn see(&mut self, at_ms: u64, from: SocketAddr, to: SocketAddr, payload: &[u8]) {
        let datagram = Datagram { at: Duration::from_millis(at_ms), from, to, payload };
        self.tap.observe(&datagram, |sample| self.samples.push(sample));
    }

    fn host_sends(&mut self, at_ms: u64, to: &str, payload: &[u8]) {
        self.see(at_ms, address(HOST), address(to), payload);
    }

    fn host_receives(&mut self, at_ms: u64, from: &str, payload: &[u8]) {
        self.see(at_ms, address(from), address(HOST), payload);
    }

    /// Returns each sample so far, as its client's name and its round trip in ms.
    fn samples(&self) -> Vec<(&str, f64)> {
        self.samples.iter().map(|sample| (sample.client.as_str(), sample.reading.rtt_ms)).collect()
    }
}

/// A real ENet client, and its lossy link in each direction.
struct LinkedClient {
    address: SocketAddr,
    rtt_ms: f64,
    peer: Peer,
    up: Link,
    down: Link,
}

impl LinkedClient {
    /// Creates a client with a steady round trip, which loses a tenth of its packets each way.
    fn new(address: SocketAddr, rtt_ms: f64) -> Self {
        let spec = LinkSpec { delay_ms: rtt_ms / 2.0, loss: 0.1, ..Default::default() };
        Self {
            address,
            rtt_ms,
            peer: Peer::client(crate::address(HOST)),
            up: Link::new(spec.clone(), 1),
            down: Link::new(spec, 2),
        }
    }
}

#[test]
fn real_peers_are_timed_exactly_through_loss_and_a_wrap_of_their_clock() {
    let mut clients = [
        LinkedClient::new(address("192.0.2.7:5000"), 20.0),
        LinkedClient::new(address("[2001:db8::8]:5000"), 120.0),
    ];
    let mut host = Peer::host();
    let mut recorder = TapRecorder::new();
    let mut up = DelayLine::default();
    let mut down = DelayLine::<(usize, Vec<u8>)>::default();
    // ENet's timestamps have 16 bits, so they wrap after about 65 seconds.
    for now_ms in 0..90_000 {
        let now = Duration::from_millis(now_ms);
        while let Some((index, payload)) = down.pop_due(now) {
            clients[index].peer.receive(address(HOST), &payload);
        }
        for client in &mut clients {
            for (_, payload) in client.peer.service(now) {
                if !client.up.loses() {
                    up.push(client.up.send(now).due, (client.address, payload));
                }
            }
        }
        while let Some((from, payload)) = up.pop_due(now) {
            recorder.see(now_ms, from, address(HOST), &payload);
            host.receive(from, &payload);
        }
        for (to, payload) in host.service(now) {
            recorder.see(now_ms, address(HOST), to, &payload);
            let index = clients.iter().position(|client| client.address == to).unwrap();
            let link = &mut clients[index].down;
            if !link.loses() {
                down.push(link.send(now).due, (index, payload));
            }
        }
    }
    let ids = clients.map(|client| {
        let name = client.address.to_string();
        let samples: Vec<_> =
            recorder.samples.iter().filter(|sample| sample.client == name).collect();
        assert!(samples.len() > 90, "{}", samples.len());
        assert!(samples.last().unwrap().at.as_secs() > 85);
        let id = samples[0].reading.client;
        for sample in samples {
            assert_eq!(sample.reading.rtt_ms, client.rtt_ms);
            assert_eq!(sample.reading.client, id);
        }
        id
    });
    assert_ne!(ids[0], ids[1]);
}

#[test]
fn a_retransmission_is_timed_from_the_sending_that_was_answered() {
    let mut recorder = TapRecorder::new();
    recorder.host_sends(0, CLIENT, &ping(1, 65_500));
    recorder.host_sends(100, CLIENT, &ping(1, 64));
    recorder.host_receives(130, CLIENT, &ack(0, 1, 64));
    recorder.host_receives(400, CLIENT, &ack(0, 1, 65_500));
    assert_eq!(recorder.samples(), [(CLIENT, 30.0), (CLIENT, 400.0)]);
}

#[test]
fn a_packet_seen_twice_counts_once_and_an_ack_is_found_behind_input() {
    let mut recorder = TapRecorder::new();
    // This is an ENet header and a reliable command, whose three bytes of data look like the start
    // of an acknowledgement. The real one follows it, without a header of its own.
    let input = [0x80, 0, 0, 9, 0x86, 1, 0, 4, 0, 3, 0x01, 0xFF, 0];
    let both = [&input[..], &ack(0, 1, 7)[2..]].concat();
    for at_ms in [0, 1] {
        recorder.host_sends(at_ms, CLIENT, &ping(1, 7));
    }
    for at_ms in [50, 51] {
        recorder.host_receives(at_ms, CLIENT, &both);
    }
    assert_eq!(recorder.samples(), [(CLIENT, 50.0)]);
}

#[test]
fn a_client_that_roams_keeps_its_name_and_a_new_one_gets_its_own() {
    let mut recorder = TapRecorder::new();
    let roamed = "198.51.100.9:6000";
    let newcomer = "192.0.2.8:5000";
    recorder.host_sends(0, CLIENT, &ping(1, 0));
    recorder.host_receives(20, CLIENT, &ack(2, 1, 0));
    recorder.host_sends(500, CLIENT, &ping(2, 500));
    recorder.host_receives(580, roamed, &ack(2, 2, 500));
    recorder.host_sends(1100, roamed, &ping(3, 1100));
    recorder.host_receives(1190, roamed, &ack(2, 3, 1100));
    // Someone else connects, and is given the same slot.
    let connect = [&[0x8F, 0xFF, 0, 0, 0x82, 0xFF, 0, 1][..], &[0; 44]].concat();
    recorder.host_receives(9000, newcomer, &connect);
    recorder.host_sends(9001, newcomer, &ping(1, 9001));
    recorder.host_receives(9011, newcomer, &ack(2, 1, 9001));
    assert_eq!(
        recorder.samples(),
        [(CLIENT, 20.0), (CLIENT, 80.0), (CLIENT, 90.0), (newcomer, 10.0)]
    );
    assert_eq!(recorder.samples[2].reading.address, Some(address(roamed).ip()));
}

#[test]
fn packets_from_many_unknown_addresses_do_not_push_a_client_out() {
    let mut recorder = TapRecorder::new();
    recorder.host_sends(0, CLIENT, &ping(1, 0));
    recorder.host_receives(20, CLIENT, &ack(0, 1, 0));
    recorder.host_sends(500, CLIENT, &ping(2, 500));
    for port in 1..20_000 {
        recorder.host_receives(510, &format!("203.0.113.5:{port}"), &ack(3, 2, 500));
    }
    recorder.host_receives(520, CLIENT, &ack(0, 2, 500));
    assert_eq!(recorder.samples(), [(CLIENT, 20.0), (CLIENT, 20.0)]);
}
