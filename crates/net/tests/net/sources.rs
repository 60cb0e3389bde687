use std::fs;
use std::io::{BufRead, BufReader, Write};
use std::net::TcpListener;

use lagfair_net::{Gauge, SteamLog};

fn ping_line(rtt_ms: u32) -> String {
    format!(
        "[2026-03-01 18:00:06] CLIENT: SteamNetworkingSockets connection: Connected Ping: {rtt_ms}ms IN: 1500.0kbit\r\n"
    )
}

#[test]
fn steams_log_is_followed_as_it_grows_empties_and_rotates() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("streaming_log.txt");
    let append = |text: &str| {
        fs::OpenOptions::new()
            .append(true)
            .create(true)
            .open(&path)
            .unwrap()
            .write_all(text.as_bytes())
            .unwrap()
    };
    append(&ping_line(1));
    let mut log = SteamLog::follow(&path).unwrap();
    let mut poll =
        || log.poll().unwrap().iter().map(|sample| sample.reading.rtt_ms).collect::<Vec<_>>();

    let line = ping_line(84);
    let (start, end) = line.split_at(line.find("4ms").unwrap());
    append(start);
    assert!(poll().is_empty());
    append(end);
    assert_eq!(poll(), [84.0]);
    fs::write(&path, ping_line(30)).unwrap();
    assert_eq!(poll(), [30.0]);
    append(&ping_line(31));
    fs::rename(&path, folder.path().join("previous.txt")).unwrap();
    assert_eq!(poll(), [31.0]);
    append(&ping_line(40).repeat(3));
    assert_eq!(poll(), [40.0; 3]);
    assert!(SteamLog::follow(&folder.path().join("no/such.txt")).is_err());
}

#[test]
fn a_gauge_is_fetched_with_its_password_which_no_error_shows() {
    let server = TcpListener::bind("127.0.0.1:0").unwrap();
    let mut gauge = Gauge::new(
        &format!("http://me:secret@{}/api/metrics", server.local_addr().unwrap()),
        "latency",
    )
    .unwrap();
    let pages = [
        "# TYPE latency gauge\nlatency_total 9\nlatency 23.5\nlatency{who=\"a} b\"} 1.2e2 1700000000\nlatency{who=\"c\"} NaN\n",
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
        .poll()
        .unwrap()
        .iter()
        .map(|sample| (sample.reading.client, sample.reading.rtt_ms))
        .collect();
    assert_eq!(readings, [(0, 23.5), (1, 120.0)]);
    assert!(
        gauge
            .poll()
            .unwrap_err()
            .to_string()
            .ends_with("/api/metrics: there is no value for the gauge `latency`")
    );
    assert!(serving.join().unwrap()[0].contains("Basic bWU6c2VjcmV0"));
    assert!(!gauge.poll().unwrap_err().to_string().contains("secret"));
}
