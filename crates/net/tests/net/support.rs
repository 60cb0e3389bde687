//! Real ENet peers, and captures of made-up packets. The command's tests and the benchmarks use
//! these too.
#![allow(dead_code)]

use std::convert::Infallible;
use std::net::{SocketAddr, UdpSocket};
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::time::Duration;

use etherparse::PacketBuilder;
use rusty_enet::{Host, HostSettings, Packet, ReadWrite};

/// One end of an ENet connection, on a clock and a network that the caller supplies.
pub struct Peer {
    host: Host<ReadWrite<SocketAddr, Infallible>>,
    clock_us: Arc<AtomicU64>,
    /// A client sends input ten times a second, as Moonlight does.
    next_input: Option<Duration>,
}

impl Peer {
    /// Creates a peer that waits for clients.
    pub fn host() -> Self {
        let clock_us = Arc::new(AtomicU64::new(0));
        let clock = Arc::clone(&clock_us);
        let time = Box::new(move || Duration::from_micros(clock.load(Relaxed)));
        let settings = HostSettings {
            peer_limit: 4,
            channel_limit: 2,
            time,
            seed: Some(1),
            ..Default::default()
        };
        Self { host: Host::new(ReadWrite::new(), settings).unwrap(), clock_us, next_input: None }
    }

    /// Creates a peer that connects to `host`.
    pub fn client(host: SocketAddr) -> Self {
        let mut client = Self { next_input: Some(Duration::ZERO), ..Self::host() };
        client.host.connect(host, 2, 0).unwrap();
        client
    }

    /// Hands the peer a datagram that has arrived.
    pub fn receive(&mut self, from: SocketAddr, payload: &[u8]) {
        self.host.socket_mut().write(from, payload.into());
    }

    /// Runs the protocol, and returns the datagrams that it sends.
    pub fn service(&mut self, now: Duration) -> Vec<(SocketAddr, Vec<u8>)> {
        self.clock_us.store(now.as_micros() as u64, Relaxed);
        if let Some(next) = self.next_input.as_mut().filter(|next| **next <= now) {
            *next = now + Duration::from_millis(100);
            self.host.broadcast(1, &Packet::reliable(&b"input"[..]));
        }
        while self.host.service().unwrap().is_some() {}
        std::iter::from_fn(|| self.host.socket_mut().read()).collect()
    }

    /// Runs the protocol once on a real, non-blocking socket. `watch` is given the sender, the
    /// receiver and the payload of each datagram.
    pub fn pump(
        &mut self,
        socket: &UdpSocket,
        now: Duration,
        mut watch: impl FnMut(SocketAddr, SocketAddr, &[u8]),
    ) {
        let local_address = socket.local_addr().unwrap();
        let mut buffer = [0; 2048];
        while let Ok((length, from)) = socket.recv_from(&mut buffer) {
            watch(from, local_address, &buffer[..length]);
            self.receive(from, &buffer[..length]);
        }
        for (to, payload) in self.service(now) {
            watch(local_address, to, &payload);
            socket.send_to(&payload, to).unwrap();
        }
    }

    /// Returns ENet's own smoothed round-trip time in ms.
    pub fn smoothed_ms(&mut self) -> Option<f64> {
        self.host.connected_peers().next().map(|peer| peer.round_trip_time().as_secs_f64() * 1000.0)
    }
}

/// Binds a non-blocking loopback socket on a free port.
pub fn loopback_socket() -> UdpSocket {
    let socket = UdpSocket::bind("127.0.0.1:0").unwrap();
    socket.set_nonblocking(true).unwrap();
    socket
}

/// Returns an ENet datagram with one ping, which must be acknowledged.
pub fn ping(sequence: u16, sent_time: u16) -> Vec<u8> {
    // The header says that a time of sending follows. The command is a ping, on the control
    // channel.
    let header = [0x80, 0];
    let command = [0x85, 0xFF];
    [header, sent_time.to_be_bytes(), command, sequence.to_be_bytes()].concat()
}

/// Returns the ENet datagram with which `peer` acknowledges a ping.
pub fn ack(peer: u16, sequence: u16, sent_time: u16) -> Vec<u8> {
    // The command is an acknowledgement, on the control channel. It has a sequence number of its
    // own, and then repeats the ping's number and time.
    let command = [0x01, 0xFF];
    let sequence = sequence.to_be_bytes();
    [peer.to_be_bytes(), command, sequence, sequence, sent_time.to_be_bytes()].concat()
}

/// Wraps `payload` in UDP and IP headers.
pub fn ip_packet(from: SocketAddr, to: SocketAddr, payload: &[u8]) -> Vec<u8> {
    let ip = match (from, to) {
        (SocketAddr::V4(from), SocketAddr::V4(to)) => {
            PacketBuilder::ipv4(from.ip().octets(), to.ip().octets(), 64)
        }
        (SocketAddr::V6(from), SocketAddr::V6(to)) => {
            PacketBuilder::ipv6(from.ip().octets(), to.ip().octets(), 64)
        }
        _ => panic!("mixed families"),
    };
    let mut packet = Vec::new();
    ip.udp(from.port(), to.port()).write(&mut packet, payload).unwrap();
    packet
}

/// The pcap link type of Ethernet frames.
pub const ETHERNET: u32 = 1;
/// The pcap link type of frames that start at their IP header.
pub const RAW_IP: u32 = 101;

/// Returns the header of a pcap file with timestamps in microseconds.
pub fn pcap_header(link_type: u32) -> Vec<u8> {
    // The fields are the magic number, version 2.4, two unused ones, and the longest packet.
    [0xA1B2_C3D4, 0x0004_0002, 0, 0, 65_535, link_type].map(u32::to_le_bytes).concat()
}

/// Returns one packet of a pcap file.
pub fn pcap_record(at: Duration, frame: &[u8]) -> Vec<u8> {
    let header = [at.as_secs() as u32, at.subsec_micros(), frame.len() as u32, frame.len() as u32];
    [&header.map(u32::to_le_bytes).concat(), frame].concat()
}
