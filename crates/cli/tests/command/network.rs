//! Tests `lagfair probe` and `impair`, on loopback.

use std::io::{BufRead, BufReader, Lines, Write};
use std::net::{SocketAddr, UdpSocket};
use std::process::{Child, ChildStdout, Stdio};
use std::time::{Duration, Instant};

use lagfair::listen::{Listener, Origin};
use lagfair::{Compensator, Profile};
use lagfair_net::wall_clock;
use serde_json::{Value, json};

use crate::support::{
    Peer, RAW_IP, ack, ip_packet, loopback_socket, pcap_header, pcap_record, ping,
};
use crate::{WorkDir, number, wait_until};

/// A command that runs until it is dropped.
struct RunningCommand {
    child: Child,
    lines: Lines<BufReader<ChildStdout>>,
}

impl RunningCommand {
    /// Starts the command with `--json`.
    fn start(dir: &WorkDir, line: &str) -> Self {
        let mut child = dir
            .command(&format!("{line} --json"))
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .spawn()
            .unwrap();
        let lines = BufReader::new(child.stdout.take().unwrap()).lines();
        Self { child, lines }
    }

    /// Writes to the command's standard input.
    fn send(&mut self, bytes: &[u8]) {
        self.child.stdin.as_mut().unwrap().write_all(bytes).unwrap();
    }

    /// Waits for the next line of JSON that the command prints.
    fn next(&mut self) -> Value {
        serde_json::from_str(&self.lines.next().unwrap().unwrap()).unwrap()
    }
}

impl Drop for RunningCommand {
    fn drop(&mut self) {
        let _ = self.child.kill().and_then(|()| self.child.wait());
    }
}

/// Returns a loopback port that nothing is using.
fn free_port() -> u16 {
    loopback_socket().local_addr().unwrap().port()
}

/// A game that listens to the probe. Its factor is 1 plus a hundredth of the latency in ms.
struct Game {
    listener: Listener,
    player: Compensator,
    started: Instant,
}

impl Game {
    fn new(feed_port: u16) -> Self {
        let profile =
            Profile::from_toml("version = 1\n[[group]]\nname = 'size'\ncurve.points = [[300, 4]]")
                .unwrap();
        Self {
            listener: Listener::on_port(feed_port),
            player: Compensator::new(profile),
            started: Instant::now(),
        }
    }

    /// Runs one frame, and returns the factor.
    fn frame(&mut self) -> f64 {
        self.listener.feed(self.started.elapsed(), &mut self.player);
        self.player.scale("size", 1.0)
    }
}

/// Has real ENet peers talk through `impair`, while `probe` watches the host and two games follow
/// its readings. The probe captures packets itself if `is_live`, and otherwise reads them from a
/// pipe.
fn follow_a_stream(is_live: bool) {
    let dir = WorkDir::new();
    let host_socket = loopback_socket();
    let client_socket = loopback_socket();
    let feed_port = free_port();
    let host_address = host_socket.local_addr().unwrap();
    let mut games = [Game::new(feed_port), Game::new(feed_port)];
    let mut impair = RunningCommand::start(
        &dir,
        &format!("impair --udp --listen 127.0.0.1:0 --to {host_address} --delay 20"),
    );
    let proxy_address: SocketAddr =
        impair.next()["routes"][0]["listen"].as_str().unwrap().parse().unwrap();
    let source = if is_live { "" } else { "--pcap -" };
    let mut probe = RunningCommand::start(
        &dir,
        &format!(
            "probe {source} --host 127.0.0.1 --port {} --feed-port {feed_port}",
            host_address.port()
        ),
    );
    probe.send(&pcap_header(RAW_IP));

    let mut host = Peer::host();
    let mut client = Peer::client(proxy_address);
    let started = Instant::now();
    // `impair` takes commands on its standard input. Each delay must bring the factor into a range.
    for (change, factors) in
        [("", 1.19..1.35), ("delay 120\n", 2.19..2.35), ("delay 0\n", 1.0..1.15)]
    {
        impair.send(change.as_bytes());
        wait_until(|| {
            client.pump(&client_socket, started.elapsed(), |_, _, _| {});
            host.pump(&host_socket, started.elapsed(), |from, to, payload| {
                if !is_live {
                    probe.send(&pcap_record(wall_clock(), &ip_packet(from, to, payload)));
                }
            });
            let found = games.each_mut().map(Game::frame);
            found.iter().all(|factor| factors.contains(factor))
        });
    }
    assert_eq!(games[0].listener.live().unwrap().origin, Origin::Enet);
    assert!(number(&probe.next()["rtt_ms"]) >= 19.9);
    // An empty line asks `impair` for its counts.
    impair.send(b"\n");
    assert!(impair.next()["down"]["packets"].as_u64().unwrap() > 5);
    if is_live && cfg!(target_os = "linux") {
        // Once the capture is open, the probe must have given up its privileges.
        let status = std::fs::read_to_string(format!("/proc/{}/status", probe.child.id())).unwrap();
        assert!(status.contains("CapPrm:\t0000000000000000"), "{status}");
        assert!(status.contains("NoNewPrivs:\t1"), "{status}");
    }
    // Without a probe, the help ends.
    drop(probe);
    wait_until(|| games[0].frame() == 1.0 && games[0].player.latency_ms().is_none());
}

#[test]
fn a_games_help_follows_a_piped_capture_of_a_real_stream() {
    follow_a_stream(false);
}

#[test]
#[ignore = "needs permission to capture, and on Windows Npcap"]
fn a_games_help_follows_a_live_capture_of_a_real_stream() {
    follow_a_stream(true);
}

#[test]
fn a_stored_capture_is_read_at_once_recorded_and_used_as_a_trace() {
    let dir = WorkDir::new();
    let [host, client] = ["192.0.2.1:47999", "192.0.2.7:5000"].map(|end| end.parse().unwrap());
    let packets = [
        (0, host, client, ping(1, 0)),
        (60, client, host, ack(0, 1, 0)),
        (90, host, client, ping(2, 90)),
    ];
    let records = packets.map(|(ms, from, to, payload)| {
        pcap_record(Duration::from_millis(5000 + ms), &ip_packet(from, to, &payload))
    });
    let file = [pcap_header(RAW_IP), records.concat()].concat();
    // The last packet is cut short.
    std::fs::write(dir.path().join("c.pcap"), &file[..file.len() - 5]).unwrap();

    let line = json!({"time_ms": 60.0, "client": "192.0.2.7:5000", "rtt_ms": 60.0});
    assert_eq!(dir.json("probe --pcap c.pcap --record r.csv"), line);
    assert_eq!(dir.json("eval hitbox --trace r.csv"), dir.json("eval hitbox --trace c.pcap"));
    let notes = dir.command("probe --pcap c.pcap").output().unwrap().stderr;
    assert!(String::from_utf8(notes).unwrap().contains("truncated; its 2 complete packets"));
    dir.assert_fails("probe --pcap c.pcap --record r.csv", &["cannot record to r.csv"]);
    dir.assert_fails("probe --pcap r.csv", &["r.csv: this is not a pcap"]);
}

#[test]
fn a_replayed_trace_reaches_games_and_listeners_for_the_sunshine_fork() {
    let dir = WorkDir::new().with("t.csv", "time_ms,rtt_ms\n0,80\n50,80\n");
    let feed_port = free_port();
    let fork = UdpSocket::bind("127.0.0.1:0").unwrap();
    let line = format!(
        "probe --trace t.csv --loop --feed-port {feed_port} --fork {}",
        fork.local_addr().unwrap().port()
    );
    let _probe = RunningCommand::start(&dir, &line);
    let mut game = Game::new(feed_port);
    let mut datagram = [0; 8];
    wait_until(|| game.frame() > 1.0 && game.player.latency_ms() == Some(80.0));
    // The fork's format is the latency in ms, as four little-endian bytes.
    assert_eq!(fork.recv(&mut datagram).unwrap(), 4);
    assert_eq!(datagram[0], 80);
    dir.assert_fails(&line, &["Is another probe running?"]);
}

#[test]
fn impair_listens_on_loopback_unless_told_and_names_mistakes() {
    let dir = WorkDir::new();
    let routes =
        RunningCommand::start(&dir, "impair --listen 0 --to localhost:9").next()["routes"].clone();
    assert_eq!(routes[0]["transport"], "udp");
    assert_eq!(routes[1]["transport"], "tcp");
    assert_eq!(routes[1]["to"], "127.0.0.1:9");
    assert!(routes[0]["listen"].as_str().unwrap().starts_with("127.0.0.1:"));
    for (options, cause) in [
        ("--to 9", "other than the proxy's own"),
        ("--to 127.0.0.1", "give the server's port"),
        ("--to 127.0.0.1 --ports 1-999", "at most 128"),
        ("--listen 5 --to 127.0.0.1 --sunshine", "no port"),
        ("--to 9 --delay -5", "from 0 to 10000"),
        ("--to 9 --loss 101", "from 0 to 100"),
        ("--to 9 --distribution paretto", "did you mean `pareto`?"),
    ] {
        dir.assert_fails(&format!("impair {options}"), &[cause]);
    }
}

/// This test runs itself a second time, as the game inside the container.
#[test]
#[ignore = "needs Linux, root and iproute2"]
fn a_game_in_a_container_follows_only_its_own_client() {
    const NAME: &str = "network::a_game_in_a_container_follows_only_its_own_client";
    if let Ok(folder) = std::env::var("CLIENT_FOLDER") {
        let dir = WorkDir::new();
        let _relay = RunningCommand::start(&dir, &format!("probe --shared '{folder}'"));
        let mut game = Game::new(lagfair::listen::PROBE_PORT);
        // This client's latency is 50 ms, and the other's is 200 ms.
        wait_until(|| game.frame() == 1.5);
        assert_eq!(game.listener.live().unwrap().address, Some([192, 0, 2, 8].into()));
        return;
    }
    let dir = WorkDir::new();
    let mut probe = RunningCommand::start(
        &dir,
        &format!("probe --pcap - --share clients --feed-port {}", free_port()),
    );
    probe.send(&pcap_header(RAW_IP));
    let folder = dir.path().join("clients/192.0.2.8");
    std::fs::create_dir_all(&folder).unwrap();
    let mut container = std::process::Command::new("unshare")
        .args(["--net", "sh", "-c", r#"ip link set lo up && exec "$@""#, "sh"])
        .arg(std::env::current_exe().unwrap())
        .args(["--ignored", "--exact", NAME])
        .env("CLIENT_FOLDER", folder)
        .spawn()
        .unwrap();

    let host = "192.0.2.1:47999".parse().unwrap();
    for sequence in 1.. {
        let now = wall_clock();
        for (client, peer, rtt_ms) in [("192.0.2.7:5000", 0, 200), ("192.0.2.8:5000", 1, 50)] {
            let client = client.parse().unwrap();
            let sent_at = now - Duration::from_millis(rtt_ms);
            probe.send(&pcap_record(sent_at, &ip_packet(host, client, &ping(sequence, sequence))));
            probe.send(&pcap_record(now, &ip_packet(client, host, &ack(peer, sequence, sequence))));
            probe.next();
        }
        if let Some(status) = container.try_wait().unwrap() {
            assert!(status.success());
            return;
        }
        std::thread::sleep(Duration::from_millis(250));
    }
}
