use lagfair_net::{Trace, TraceFormat};
use proptest::prelude::*;

use crate::seeded;

fn read_as(bytes: &[u8], format: &TraceFormat) -> Result<Vec<(f64, f64)>, String> {
    let trace = Trace::read("trace", bytes, format).map_err(|error| error.to_string())?;
    Ok(trace
        .samples
        .iter()
        .map(|sample| (trace.offset(sample).as_millis() as f64, sample.rtt_ms))
        .collect())
}

fn read(text: &str) -> Vec<(f64, f64)> {
    read_as(text.as_bytes(), &TraceFormat::default()).unwrap()
}

const LINUX: &str = "PING host (192.0.2.1) 56(84) bytes of data.
64 bytes from 192.0.2.1: icmp_seq=65535 ttl=64 time=14 ms
64 bytes from 192.0.2.1: icmp_seq=65535 ttl=64 time=15 ms (DUP!)
From 192.0.2.9 icmp_seq=0 Destination Host Unreachable
64 bytes from 192.0.2.1: icmp_seq=1 ttl=64 time=0.5 ms

3 packets transmitted, 2 received, 33% packet loss, time 2003ms
rtt min/avg/max/mdev = 0.5/7.2/14/6.7 ms
";

const WINDOWS: &str = "\r
Pinging 192.0.2.1 with 32 bytes of data:\r
Reply from 192.0.2.1: bytes=32 time=14ms TTL=64\r
Request timed out.\r
Reply from 192.0.2.1: bytes=32 time<1ms TTL=64\r
\r
    Minimum = 0ms, Maximum = 14ms, Average = 7ms\r
";

const STEAM: &str = "[2026-03-01 23:59:58] Streaming started
[2026-03-01 23:59:59] Setting target framerate: 60.00 [timing: game 2.10, encode 6.40, network 48.30, decode 0.90, display 0.00 (network)]
[2026-03-02 00:00:02] CLIENT: SteamNetworkingSockets connection: Connected UDP@192.0.2.7:50000 Ping: 84ms IN: 1500.0kbit
[2026-03-02 00:00:03] Setting target framerate: 30.00 [timing: network 11.00, decode 0.90]
";

#[test]
fn ping_reads_the_same_from_every_system() {
    let macos = "PING host: 56 data bytes\n64 bytes from ::1: icmp_seq=0 hlim=64 time=14.000 ms\nRequest timeout for icmp_seq 1\n64 bytes from ::1: icmp_seq=2 hlim=64 time=0.500 ms\nround-trip min/avg/max/stddev = 0.5/7.2/14.0/6.7 ms\n";
    let stamped = "[1723489200.25] 64 bytes from ::1: icmp_seq=1 ttl=64 time=14 ms\n[1723489202.25] 64 bytes from ::1: icmp_seq=9 ttl=64 time=0.5 ms\n";
    for text in [
        LINUX,
        macos,
        stamped,
        WINDOWS,
        &WINDOWS.replace("time", "Zeit"),
        &LINUX.replace('\n', "\r"),
    ] {
        assert_eq!(read(text), [(0.0, 14.0), (2000.0, 0.5)], "{text}");
    }
    let powershell: Vec<u8> =
        format!("\u{feff}{WINDOWS}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    let faster = TraceFormat { interval_ms: Some(200.0), ..Default::default() };
    assert_eq!(read_as(&powershell, &faster).unwrap(), [(0.0, 14.0), (400.0, 0.5)]);
}

#[test]
fn steams_ping_is_preferred_to_its_frame_timing() {
    assert_eq!(read(STEAM), [(0.0, 48.3), (3000.0, 84.0)]);
}

#[test]
fn a_table_with_a_time_in_its_title_is_still_a_table() {
    assert_eq!(
        read("Run with delay=60ms\ntime_ms,rtt_ms\n0,20\n500,30\n"),
        [(0.0, 20.0), (500.0, 30.0)]
    );
}

#[test]
fn several_clients_are_never_mixed() {
    let text = b"time_ms,client,rtt_ms\n0,a,20\n10,b,120\n500,a,21\n";
    assert!(
        read_as(text, &TraceFormat::default())
            .unwrap_err()
            .contains("choose one with --client, such as `a`, `b`")
    );
    let only_a = TraceFormat { client: Some("a".to_owned()), ..Default::default() };
    assert_eq!(read_as(text, &only_a).unwrap(), [(0.0, 20.0), (500.0, 21.0)]);
}

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn a_damaged_log_gives_an_error_or_finite_samples(
        log in prop::sample::select(vec![LINUX, WINDOWS, STEAM]),
        at: prop::sample::Index,
        junk in "[-0-9e.=<\\[\\]\n\u{43c}]{0,12}",
    ) {
        let mut text = log.to_owned();
        text.insert_str(at.index(log.len()), &junk);
        let samples = read_as(text.as_bytes(), &TraceFormat::default()).unwrap_or_default();
        prop_assert!(samples.is_sorted_by(|a, b| a.0 <= b.0) && samples.iter().all(|sample| sample.1 >= 0.0 && sample.1.is_finite()));
    }
}
