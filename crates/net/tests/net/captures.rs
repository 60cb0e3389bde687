//! Checks reading captures in each format, whole and damaged.

use std::io::Read;
use std::time::Duration;

use lagfair_net::{CaptureSummary, Error, HostFilter, Tap, read_capture};
use proptest::prelude::*;

use crate::support::{ETHERNET, RAW_IP, ack, ip_packet, pcap_header, pcap_record, ping};
use crate::{address, seeded};

// These are more of pcap's link types.
const BSD_LOOPBACK: u32 = 0;
const LINUX_COOKED: u32 = 113;
const LINUX_COOKED_V2: u32 = 276;
const WIFI_RADIOTAP: u32 = 127;

// These are pcapng's block types.
const SECTION_HEADER: u32 = 0x0A0D_0D0A;
const INTERFACE_DESCRIPTION: u32 = 1;
const ENHANCED_PACKET: u32 = 6;

/// One captured packet.
struct Frame {
    /// The time since the Unix epoch.
    at: Duration,
    bytes: Vec<u8>,
}

/// Returns two round trips, of 20.5 and 120 ms, as IP packets that each follow `prefix`.
fn frames(is_ipv6: bool, prefix: &[u8]) -> Vec<Frame> {
    let [host, client] = if is_ipv6 {
        ["[2001:db8::1]:47999", "[2001:db8::7]:5000"]
    } else {
        ["192.0.2.1:47999", "192.0.2.7:5000"]
    }
    .map(address);
    let packets = [
        (0, host, client, ping(1, 5)),
        (20_500, client, host, ack(0, 1, 5)),
        (999_000, host, client, ping(2, 9)),
        (1_119_000, client, host, ack(0, 2, 9)),
    ];
    let start = Duration::from_secs(1_800_000_000);
    let frame = |(after_us, from, to, payload): (u64, _, _, Vec<u8>)| Frame {
        at: start + Duration::from_micros(after_us),
        bytes: [prefix, &ip_packet(from, to, &payload)].concat(),
    };
    packets.map(frame).into()
}

/// Returns a pcap file of these frames.
fn pcap(link_type: u32, frames: &[Frame]) -> Vec<u8> {
    let mut file = pcap_header(link_type);
    for frame in frames {
        file.extend(pcap_record(frame.at, &frame.bytes));
    }
    file
}

/// Returns a pcapng file in which every other packet is on a second interface that counts
/// nanoseconds.
fn pcapng(frames: &[Frame]) -> Vec<u8> {
    // A block is its type, its length, its body padded to four bytes, and its length again.
    let block = |kind: u32, words: &[u32], tail: &[u8]| {
        let mut body: Vec<u8> =
            words.iter().flat_map(|word| word.to_le_bytes()).chain(tail.iter().copied()).collect();
        body.resize(body.len().next_multiple_of(4), 0);
        let length = (body.len() as u32 + 12).to_le_bytes();
        [&kind.to_le_bytes()[..], &length, &body, &length].concat()
    };
    // The section gives the byte order, version 1.0, and an unknown length.
    let section = block(SECTION_HEADER, &[0x1A2B_3C4D, 1, u32::MAX, u32::MAX], &[]);
    let interfaces = [
        block(INTERFACE_DESCRIPTION, &[RAW_IP, 0], &[]),
        // Option 9, which is one byte long, sets the timestamps to nine decimal places.
        block(INTERFACE_DESCRIPTION, &[RAW_IP, 0, 0x0001_0009, 9, 0], &[]),
    ];
    let packets = frames.iter().zip([0, 1, 0, 1]).map(|(Frame { at, bytes }, interface)| {
        let ticks = if interface == 0 { at.as_micros() } else { at.as_nanos() } as u64;
        let length = bytes.len() as u32;
        let header = [interface, (ticks >> 32) as u32, ticks as u32, length, length];
        block(ENHANCED_PACKET, &header, bytes)
    });
    [section].into_iter().chain(interfaces).chain(packets).flatten().collect()
}

/// A pipe that gives a few bytes at a time.
struct SlowPipe<'a>(&'a [u8]);

impl Read for SlowPipe<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> std::io::Result<usize> {
        (&mut self.0).take(3).read(buffer)
    }
}

/// Reads a capture through a [`SlowPipe`]. Each sample is returned as its time in microseconds
/// since the first packet, and its round trip in ms.
fn read(file: &[u8]) -> Result<(Vec<(u128, f64)>, CaptureSummary), Error> {
    let mut tap = Tap::new(HostFilter::default());
    let mut samples = Vec::new();
    let summary = read_capture("test.pcap", SlowPipe(file), |datagram, first_at| {
        tap.observe(datagram, |sample| {
            samples.push((sample.at.saturating_sub(first_at).as_micros(), sample.reading.rtt_ms))
        });
    })?;
    Ok((samples, summary))
}

/// What [`read`] gives for [`frames`].
const EXPECTED: [(u128, f64); 2] = [(20_500, 20.5), (1_119_000, 120.0)];

#[test]
fn every_usual_link_type_and_both_formats_give_the_same_samples() {
    for (is_ipv6, ether_type) in [(false, [0x08, 0x00]), (true, [0x86, 0xDD])] {
        let prefixes = [
            (ETHERNET, [&[0; 12][..], &ether_type].concat()),
            // This one has a VLAN tag.
            (ETHERNET, [&[0; 12][..], &[0x81, 0, 0, 5], &ether_type].concat()),
            (BSD_LOOPBACK, vec![if is_ipv6 { 30 } else { 2 }, 0, 0, 0]),
            (LINUX_COOKED, [&[0; 14][..], &ether_type].concat()),
            (LINUX_COOKED_V2, [&ether_type[..], &[0; 18]].concat()),
            (RAW_IP, vec![]),
        ];
        let files = prefixes.map(|(link_type, prefix)| pcap(link_type, &frames(is_ipv6, &prefix)));
        for file in files.into_iter().chain([pcapng(&frames(is_ipv6, &[]))]) {
            let (samples, summary) = read(&file).unwrap();
            assert_eq!(samples, EXPECTED);
            assert_eq!(summary, CaptureSummary { packets: 4, truncated: false });
        }
    }
}

#[test]
fn a_truncated_capture_gives_its_complete_packets_and_says_so() {
    for file in [pcap(RAW_IP, &frames(false, &[])), pcapng(&frames(false, &[]))] {
        for cut in 1..50 {
            let (samples, summary) = read(&file[..file.len() - cut]).unwrap();
            assert_eq!(samples, EXPECTED[..1]);
            assert_eq!(summary, CaptureSummary { packets: 3, truncated: true });
        }
    }
}

#[test]
fn an_unreadable_capture_gives_an_error_with_its_name_and_cause() {
    let mut absurd = pcap(RAW_IP, &frames(false, &[]));
    // This is the top byte of the first packet's length, which becomes about 2 GiB.
    absurd[35] = 0x7F;
    for (file, cause) in [
        (vec![], "it is empty"),
        (b"time_ms,rtt_ms".into(), "not a pcap"),
        (pcap(WIFI_RADIOTAP, &frames(false, &[])), "link type 127"),
        (absurd, "byte 24, after packet 0"),
    ] {
        let error = read(&file).unwrap_err().to_string();
        assert!(error.starts_with("test.pcap"), "{error}");
        assert!(error.contains(cause), "{error}");
    }
}

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn a_damaged_capture_gives_an_error_or_plausible_samples(
        is_pcapng: bool,
        damage in prop::collection::vec(any::<(prop::sample::Index, u8)>(), 1..5),
    ) {
        let mut file =
            if is_pcapng { pcapng(&frames(true, &[])) } else { pcap(RAW_IP, &frames(false, &[])) };
        for (index, byte) in damage {
            *index.get_mut(&mut file) = byte;
        }
        let samples = read(&file).map(|(samples, _)| samples).unwrap_or_default();
        prop_assert!(samples.len() <= 2);
        prop_assert!(samples.iter().all(|(_, rtt_ms)| (0.0..=10_000.0).contains(rtt_ms)));
    }
}
