//! Measures how many packets a second are read from a capture's file:
//! `cargo bench -p lagfair-net --bench capture`.
#![allow(clippy::unwrap_used)]

#[path = "../tests/net/support.rs"]
mod support;

use std::fs::File;
use std::io::{BufWriter, Write};
use std::net::SocketAddr;
use std::time::{Duration, Instant};

use lagfair_net::{HostFilter, Tap, read_capture};
use support::{ETHERNET, ack, ip_packet, pcap_header, pcap_record, ping};

/// An Ethernet header with empty addresses, which says that an IPv4 packet follows.
const ETHERNET_HEADER: [u8; 14] = [0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 8, 0];

/// Writes the round trips of eight clients, with `video` packets of video after each round trip.
fn write_capture(file: &File, packets: u32, video: u32) {
    let [host, video_port]: [SocketAddr; 2] =
        [47999, 47998].map(|port| ([192, 0, 2, 1], port).into());
    let mut out = BufWriter::new(file);
    out.write_all(&pcap_header(ETHERNET)).unwrap();
    for packet in 0..packets {
        let trip = packet / (2 + video);
        let peer = (trip % 8) as u16;
        let sequence = (trip / 8) as u16;
        let client = SocketAddr::from(([192, 0, 2, 10 + peer as u8], 5000));
        let ip = match packet % (2 + video) {
            0 => ip_packet(host, client, &ping(sequence, sequence)),
            1 => ip_packet(client, host, &ack(peer, sequence, sequence)),
            _ => ip_packet(video_port, client, &[0x90; 1024]),
        };
        let at = Duration::from_micros(100) * packet;
        let frame = [&ETHERNET_HEADER[..], &ip].concat();
        out.write_all(&pcap_record(at, &frame)).unwrap();
    }
}

/// Returns this process's peak memory use as Linux reports it, or "unknown" elsewhere.
fn peak_memory() -> String {
    let status = std::fs::read_to_string("/proc/self/status").unwrap_or_default();
    status
        .lines()
        .find_map(|line| line.strip_prefix("VmHWM:"))
        .unwrap_or("unknown")
        .trim()
        .to_owned()
}

fn main() {
    for (name, packets, video) in
        [("control only", 100_000, 0), ("control only", 5_000_000, 0), ("98% video", 1_000_000, 98)]
    {
        let file = tempfile::NamedTempFile::new().unwrap();
        write_capture(file.as_file(), packets, video);
        let mut tap = Tap::new(HostFilter::default());
        let mut samples = 0;
        let started = Instant::now();
        read_capture(name, file.reopen().unwrap(), |datagram, _| {
            tap.observe(datagram, |_| samples += 1)
        })
        .unwrap();
        let rate = f64::from(packets) / started.elapsed().as_secs_f64() / 1e6;
        println!(
            "{name}, {packets} packets: {rate:.1} million a second, {samples} samples, \
             peak memory {}",
            peak_memory()
        );
    }
}
