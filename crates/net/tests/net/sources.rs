//! Checks Steam's log, Prometheus gauges and shared folders as sources of samples.

use std::fs;
use std::io::{BufRead, BufReader, Write};
use std::net::TcpListener;
use std::time::Duration;

use lagfair_net::{Gauge, SteamLog};

/// Returns a line of Steam's streaming log that reports this round trip.
fn ping_line(rtt_ms: u32) -> String {
    format!(
        "[2026-03-01 18:00:06] CLIENT: SteamNetworkingSockets connection: Connected \
         Ping: {rtt_ms}ms IN: 1500.0kbit\r\n"
    )
}

#[test]
fn steams_log_is_followed_as_it_grows_empties_and_rotates() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("streaming_log.txt");
    let append = |text: &str| {
        let mut file = fs::OpenOptions::new().append(true).create(true).open(&path).unwrap();
        file.write_all(text.as_bytes()).unwrap();
    };
    // What the log held before it was opened is not a sample.
    append(&ping_line(1));
    let mut log = SteamLog::follow(&path).unwrap();
    let mut poll =
        || log.poll().unwrap().iter().map(|sample| sample.reading.rtt_ms).collect::<Vec<_>>();

    // Half of a line gives nothing until the rest arrives.
    let line = ping_line(84);
    let (start, end) = line.split_at(line.find("4ms").unwrap());
    append(start);
    assert!(poll().is_empty());
    append(end);
    assert_eq!(poll(), [84.0]);
    // Steam empties the log and starts again.
    fs::write(&path, ping_line(30)).unwrap();
    assert_eq!(poll(), [30.0]);
    // Steam renames the log and starts a new one.
    append(&ping_line(31));
    fs::rename(&path, folder.path().join("previous.txt")).unwrap();
    assert_eq!(poll(), [31.0]);
    append(&ping_line(40).repeat(3));
    assert_eq!(poll(), [40.0; 3]);

    assert!(SteamLog::follow(&folder.path().join("no/such.txt")).is_err());
}

#[test]
fn a_gauge_is_fetched_with_its_password_and_no_error_shows_the_password() {
    let server = TcpListener::bind("127.0.0.1:0").unwrap();
    let url = format!("http://me:secret@{}/api/metrics", server.local_addr().unwrap());
    let mut gauge = Gauge::new(&url, "latency").unwrap();
    let pages = [
        "# TYPE latency gauge\n\
         latency_total 9\n\
         latency 23.5\n\
         latency{who=\"a} b\"} 1.2e2 1700000000\n\
         latency{who=\"c\"} NaN\n",
        "fps 60\n",
    ];
    let serving = std::thread::spawn(move || {
        pages.map(|page| {
            let mut stream = server.accept().unwrap().0;
            let request: String = BufReader::new(&stream)
                .lines()
                .map(Result::unwrap)
                .take_while(|line| !line.is_empty())
                .collect();
            write!(
                stream,
                "HTTP/1.1 200 OK\r\nConnection: close\r\nContent-Length: {}\r\n\r\n{page}",
                page.len()
            )
            .unwrap();
            request
        })
    });
    let readings: Vec<_> = gauge
        .poll(Duration::ZERO)
        .unwrap()
        .iter()
        .map(|sample| (sample.reading.client, sample.reading.rtt_ms))
        .collect();
    assert_eq!(readings, [(0, 23.5), (1, 120.0)]);

    let error = gauge.poll(Duration::ZERO).unwrap_err().to_string();
    assert!(error.ends_with("/api/metrics: there is no value for the gauge `latency`"));

    // This is `me:secret` in Base64.
    assert!(serving.join().unwrap()[0].contains("Basic bWU6c2VjcmV0"));

    // The server has gone now.
    let error = gauge.poll(Duration::ZERO).unwrap_err().to_string();
    assert!(!error.contains("secret"));
}

#[test]
fn a_gauge_that_is_zero_or_has_stopped_changing_gives_no_samples() {
    let mut gauge = Gauge::new("http://127.0.0.1:1/", "latency").unwrap();
    let mut is_live = |second, value: f64| {
        !gauge.parse(&format!("latency {value}"), Duration::from_secs(second)).is_empty()
    };
    assert!(!is_live(0, 0.0));
    assert!(is_live(1, 178.0));
    // A value that has stayed the same for more than 11 s no longer counts.
    assert!(is_live(11, 178.0));
    assert!(!is_live(13, 178.0));
    assert!(!is_live(500, 178.0));
    assert!(is_live(501, 21.5));
}

#[test]
fn a_refusal_from_selkies_names_the_setting_that_fixes_it() {
    for (status, setting) in [(401, "--basic-auth-password"), (404, "--enable-metrics-http=true")] {
        let server = TcpListener::bind("127.0.0.1:0").unwrap();
        let mut gauge =
            Gauge::new(&format!("http://{}/api/metrics", server.local_addr().unwrap()), "latency")
                .unwrap();
        let serving = std::thread::spawn(move || {
            let mut stream = server.accept().unwrap().0;
            // Read the request up to its empty line.
            BufReader::new(&stream).lines().map(Result::unwrap).find(String::is_empty);
            write!(stream, "HTTP/1.1 {status} No\r\nContent-Length: 0\r\n\r\n").unwrap();
        });
        assert!(gauge.poll(Duration::ZERO).unwrap_err().to_string().contains(setting));
        serving.join().unwrap();
    }
}

#[test]
fn each_shared_folder_gives_only_its_own_clients_new_readings() {
    use lagfair::listen::{Origin, Reading};
    use lagfair_net::{ClientSample, SharedFolder, SharedFolders};

    let root = tempfile::tempdir().unwrap();
    let mut folders = SharedFolders::create(root.path()).unwrap();
    let mut publish = |second, client: &str, rtt_ms| {
        let reading = Reading::new(Origin::Enet, rtt_ms);
        let at = Duration::from_secs(second);
        folders.publish(&ClientSample { at, client: client.to_owned(), reading }).unwrap();
    };
    publish(1, "192.0.2.7:5000", 80.0);
    let mut own = SharedFolder::follow(&root.path().join("192.0.2.7")).unwrap();
    let mut poll = || own.poll().unwrap().map(|sample| sample.reading.rtt_ms);
    publish(2, "[2001:db8::1]:5000", 200.0);
    assert_eq!(poll(), None);
    publish(3, "192.0.2.7:5000", 80.0);
    assert_eq!(poll(), Some(80.0));
    assert_eq!(poll(), None);
    assert!(root.path().join("2001-db8--1").is_dir());
}
