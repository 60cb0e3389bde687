//! pcap and pcapng, through every link type, into the ENet tap.
#![no_main]

use lagfair_net::{Capture, HostFilter, Tap};

libfuzzer_sys::fuzz_target!(|file: &[u8]| {
    let mut tap = Tap::new(HostFilter::default());
    let _ = Capture::read("fuzz", file, |datagram, _| {
        tap.observe(datagram, |sample| assert!((0.0..=10_000.0).contains(&sample.reading.rtt_ms)));
    });
});
