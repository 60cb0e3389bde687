//! Checks reading traces from the output of `ping`, from logs and from tables.

use lagfair_net::{Error, Trace, TraceFormat};
use proptest::prelude::*;

use crate::seeded;

/// Returns each sample's time since the first, and its round-trip time, both in ms.
fn read_as(bytes: &[u8], format: &TraceFormat) -> Result<Vec<(f64, f64)>, Error> {
    let trace = Trace::read("trace", bytes, format)?;
    Ok(trace
        .samples
        .iter()
        .map(|sample| (trace.offset(sample).as_millis() as f64, sample.rtt_ms))
        .collect())
}

/// Reads a trace that must be valid, as [`read_as`] does with the default format.
fn read(text: &str) -> Vec<(f64, f64)> {
    read_as(text.as_bytes(), &TraceFormat::default()).unwrap()
}

/// Reads a trace that must be refused, and returns the error's message.
fn error_of(text: &str) -> String {
    read_as(text.as_bytes(), &TraceFormat::default()).unwrap_err().to_string()
}

/// The output of `ping` on Linux, with a duplicate reply, a lost one and a wrap of the sequence
/// number.
const LINUX: &str = "PING host (192.0.2.1) 56(84) bytes of data.
64 bytes from 192.0.2.1: icmp_seq=65535 ttl=64 time=14 ms
64 bytes from 192.0.2.1: icmp_seq=65535 ttl=64 time=15 ms (DUP!)
From 192.0.2.9 icmp_seq=0 Destination Host Unreachable
64 bytes from 192.0.2.1: icmp_seq=1 ttl=64 time=0.5 ms

3 packets transmitted, 2 received, 33% packet loss, time 2000ms
rtt min/avg/max/mdev = 0.5/7.2/14/6.7 ms
";

/// Two round trips, as `ping` prints them on macOS.
const MACOS: &str = "PING host: 56 data bytes
64 bytes from ::1: icmp_seq=0 hlim=64 time=14.000 ms
Request timeout for icmp_seq 1
64 bytes from ::1: icmp_seq=2 hlim=64 time=0.500 ms
round-trip min/avg/max/stddev = 0.5/7.2/14.0/6.7 ms
";

/// Two round trips from `ping -D`, whose timestamps win over the sequence numbers.
const TIMESTAMPED: &str = "[1723489200.25] 64 bytes from ::1: icmp_seq=1 ttl=64 time=14 ms
[1723489202.25] 64 bytes from ::1: icmp_seq=9 ttl=64 time=0.5 ms
";

/// Two round trips from `ping` on Windows, where `<1ms` counts as half a millisecond.
const WINDOWS: &str = "\r
Pinging 192.0.2.1 with 32 bytes of data:\r
Reply from 192.0.2.1: bytes=32 time=14ms TTL=64\r
Request timed out.\r
Reply from 192.0.2.1: bytes=32 time<1ms TTL=64\r
\r
    Minimum = 0ms, Maximum = 14ms, Average = 7ms\r
";

/// Steam's streaming log, with a ping between two frame timings.
const STEAM: &str = "[2026-03-01 23:59:58] Streaming started
[2026-03-01 23:59:59] Setting target framerate: 60.00 [timing: game 2.10, encode 6.40, network 48.30, decode 0.90, display 0.00 (network)]
[2026-03-02 00:00:02] CLIENT: SteamNetworkingSockets connection: Connected UDP@192.0.2.7:50000 Ping: 84ms IN: 1500.0kbit
[2026-03-02 00:00:03] Setting target framerate: 30.00 [timing: network 11.00, decode 0.90]
";

#[test]
fn ping_reads_the_same_from_every_system() {
    for text in [
        LINUX,
        MACOS,
        TIMESTAMPED,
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

/// Returns lines of `ping` with these sequence numbers, which all end in the text `time`.
fn replies(numbers: impl IntoIterator<Item = u32>, time: &str) -> String {
    numbers
        .into_iter()
        .map(|number| format!("64 bytes from 192.0.2.1: icmp_seq={number} ttl=60 {time}\n"))
        .collect()
}

/// Returns the time of each sample of a trace, in ms since the first.
fn times(text: &str) -> Vec<f64> {
    read(text).into_iter().map(|(time_ms, _)| time_ms).collect()
}

#[test]
fn the_summary_gives_the_interval_and_appended_runs_follow_each_other() {
    let summary = "\n--- 192.0.2.1 ping statistics ---\n\
                   3 packets transmitted, 2 received, 33,3333% packet loss, time 400ms\n";
    let run = replies([1, 3], "time=20 ms") + summary;
    assert_eq!(times(&run), [0.0, 400.0]);
    assert_eq!(times(&run.repeat(2)), [0.0, 400.0, 600.0, 1000.0]);
    assert_eq!(times(&replies([1, 2, 1, 2], "time=20 ms")), [0.0, 1000.0, 2000.0, 3000.0]);
    assert_eq!(times(&replies([1, 3, 2, 4], "time=20 ms")), [0.0, 1000.0, 2000.0, 3000.0]);
    assert_eq!(times(&replies([0, 30], "time=20 ms").replace("icmp_", "")), [0.0, 30_000.0]);
}

#[test]
fn a_round_trip_is_read_in_any_unit_and_a_timeout_is_not_one() {
    for (time, rtt_ms) in [
        ("Zeit=20,4 ms", 20.4),
        ("\u{65f6}\u{95f4}=20.1 \u{6beb}\u{79d2}", 20.1),
        ("rtt=1.25s rd=30.2ms", 1250.0),
        ("rtt=500\u{b5}s", 0.5),
    ] {
        assert_eq!(read(&replies([1], time)), [(0.0, rtt_ms)]);
    }
    let open = "Probing 192.0.2.1:80/tcp - Port is open - time=20ms\n";
    let lost = "Probing 192.0.2.1:80/tcp - No response - time=2001.3ms\n";
    assert_eq!(
        read(&[open, lost, open, open].concat()),
        [(0.0, 20.0), (2000.0, 20.0), (3000.0, 20.0)]
    );
}

#[test]
fn a_time_of_day_before_a_reply_is_its_timestamp() {
    let stamped = ["23:59:59.800", "2026-03-02 00:00:00"]
        .iter()
        .zip(1..)
        .map(|(stamp, number)| format!("{stamp} {}", replies([number], "time=20 ms")));
    assert_eq!(times(&stamped.collect::<String>()), [0.0, 200.0]);
}

#[test]
fn replies_from_two_hosts_are_refused() {
    let both = |number| {
        replies([number], "time=20 ms") + &replies([number], "time=120 ms").replace(".1:", ".2:")
    };
    let error = error_of(&(1..4).map(both).collect::<String>());
    assert!(error.contains("several hosts"), "{error}");
}

#[test]
fn an_unknown_format_is_refused_with_a_list_of_the_known_ones() {
    let other = "[1700000000.1] 192.0.2.1 : [0], 64 bytes, 20.5 ms (21.0 avg, 0% loss)\n".repeat(4);
    let error = error_of(&other);
    assert!(error.contains("not a trace in a known format"), "{error}");
    assert!(error.contains("ping"), "{error}");
}

#[test]
fn extra_cells_are_ignored_unless_a_name_could_have_shifted_the_rest() {
    assert_eq!(
        read("time_ms sub_ms delay(ms)\n0 28 28 7.5 x\n54 81 27 7.5 y\n"),
        [(0.0, 28.0), (54.0, 27.0)]
    );
    for shifted in ["0 0 20\n1 500 21\n2 1000 22", "0 20 ms\n500 1.2 s", "500 21\n1 000 22"] {
        let text = format!("time_ms rtt_ms\n{shifted}\n");
        assert!(read_as(text.as_bytes(), &TraceFormat::default()).is_err(), "{shifted}");
    }
    let name_with_space = b"time_ms client rtt_ms\n0 a 20\n10 room 2 30\n";
    assert!(read_as(name_with_space, &TraceFormat::default()).is_err());
}

#[test]
fn a_trace_with_a_sample_every_five_seconds_keeps_its_estimate_and_ignores_a_lone_spike() {
    let pings = [60, 60, 1500, 60, 60];
    let steam = pings
        .iter()
        .zip(0..)
        .map(|(ms, step)| format!("[2026-03-01 18:00:{:02}] CLIENT: Ping: {ms}ms\n", 5 * step));
    let table = pings.iter().zip(0..).map(|(ms, step)| format!("{},{ms}\n", 5000 * step));
    for text in [steam.collect(), "time_ms,rtt_ms\n".to_owned() + &table.collect::<String>()] {
        let trace = Trace::read("trace", text.as_bytes(), &TraceFormat::default()).unwrap();
        let mut player = lagfair::Compensator::new(Default::default());
        player.set_source(trace.source);
        for sample in &trace.samples {
            player.sample(trace.offset(sample), sample.rtt_ms);
            player.update(trace.offset(sample) + std::time::Duration::from_millis(4900));
            assert_eq!(player.latency_ms(), Some(60.0));
        }
    }
}

#[test]
fn steams_ping_is_preferred_to_its_frame_timing() {
    // Until there is a ping, the `network` figure stands in for one. It is typically 0.6 of the
    // ping.
    assert_eq!(read(STEAM), [(0.0, 48.3 / 0.6), (3000.0, 84.0)]);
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
    let text = "time_ms,client,rtt_ms\n0,a,20\n10,b,120\n500,a,21\n";
    assert!(error_of(text).contains("choose one with --client, such as `a`, `b`"));
    let only_a = TraceFormat { client: Some("a".to_owned()), ..Default::default() };
    assert_eq!(read_as(text.as_bytes(), &only_a).unwrap(), [(0.0, 20.0), (500.0, 21.0)]);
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
        prop_assert!(samples.is_sorted_by_key(|(time_ms, _)| time_ms));
        prop_assert!(samples.iter().all(|&(_, rtt_ms)| rtt_ms >= 0.0 && rtt_ms.is_finite()));
    }
}
