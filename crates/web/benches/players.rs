//! Measures the host with many players at once, over loopback: `cargo bench -p lagfair-web`.
//!
//! The players run on the same cores as the host, and their work counts against it.
#![allow(clippy::unwrap_used)]

use std::net::{SocketAddr, TcpStream};
use std::time::{Duration, Instant};

use lagfair_games::GAMES;
use lagfair_web::{PlayOptions, Server};
use serde_json::{Value, json};
use tungstenite::WebSocket;

/// Nothing is measured until the countdown is over.
const WARM_UP: Duration = Duration::from_secs(4);
const RUN_LENGTH: Duration = Duration::from_secs(14);
/// Players join this far apart, so that their ticks do not all fall together.
const JOIN_INTERVAL: Duration = Duration::from_micros(3700);

struct Scenario {
    players: usize,
    screen_hz: u32,
    /// The rate at which the host ticks for such a screen.
    tick_hz: f64,
}

const SCENARIOS: [Scenario; 5] = [
    Scenario { players: 1, screen_hz: 60, tick_hz: 120.0 },
    Scenario { players: 6, screen_hz: 240, tick_hz: 240.0 },
    Scenario { players: 50, screen_hz: 60, tick_hz: 120.0 },
    Scenario { players: 50, screen_hz: 144, tick_hz: 144.0 },
    Scenario { players: 50, screen_hz: 240, tick_hz: 240.0 },
];

/// The fields of a frame that come before its picture.
#[derive(serde::Deserialize)]
struct FrameHeader {
    number: u64,
    inputs: u64,
    waited_ms: f64,
    late_ms: f64,
}

#[derive(Default)]
struct Timings {
    /// How late each tick began.
    tick_lateness_ms: Vec<f64>,
    /// The time from each input to the frame that shows it, less its wait for a tick.
    host_delay_ms: Vec<f64>,
}

fn main() {
    println!("players  screen   ticks  late  lateness p99  host's share: median     p99");
    for Scenario { players, screen_hz, tick_hz } in SCENARIOS {
        let Timings { tick_lateness_ms, host_delay_ms } = measure(players, screen_hz);
        // A tick counts as late once the next is due.
        let late_ticks = tick_lateness_ms.iter().filter(|&&ms| ms >= 1000.0 / tick_hz).count();
        println!(
            "{players:7} {screen_hz:4} Hz {:7} {late_ticks:5} {:10.2} ms {:18.2} ms {:4.2} ms",
            tick_lateness_ms.len(),
            quantile(&tick_lateness_ms, 0.99),
            quantile(&host_delay_ms, 0.5),
            quantile(&host_delay_ms, 0.99)
        );
    }
}

/// Runs a server with this many players, who take the games in turn. Returns their sorted timings.
fn measure(players: usize, screen_hz: u32) -> Timings {
    let server = Server::start(([127, 0, 0, 1], 0).into(), PlayOptions::default(), None).unwrap();
    let address = server.address();
    let mut threads = Vec::new();
    for game in GAMES.iter().cycle().take(players) {
        std::thread::sleep(JOIN_INTERVAL);
        threads.push(std::thread::spawn(move || play(join(address, game.name, screen_hz))));
    }

    let mut all = Timings::default();
    for thread in threads {
        let timings = thread.join().unwrap();
        all.tick_lateness_ms.extend(timings.tick_lateness_ms);
        all.host_delay_ms.extend(timings.host_delay_ms);
    }
    all.tick_lateness_ms.sort_by(f64::total_cmp);
    all.host_delay_ms.sort_by(f64::total_cmp);
    all
}

/// Connects to a game, and switches on help and gauges so that the host has work to do.
fn join(address: SocketAddr, game: &str, screen_hz: u32) -> WebSocket<TcpStream> {
    let stream = TcpStream::connect(address).unwrap();
    stream.set_nodelay(true).unwrap();
    let url = format!("ws://{address}/play/{game}/socket");
    let (mut socket, _) = tungstenite::client(url, stream).unwrap();
    let manual = json!({ "magnetism": 0.5, "predictive_steering": 0.5 });
    let controls = json!({ "help": "manual", "manual": manual, "gauges": true });
    for message in [json!({ "controls": controls }), json!({ "screen_hz": screen_hz })] {
        socket.send(message.to_string().into()).unwrap();
    }
    socket
}

/// Acknowledges every frame, and sends the next input as soon as a frame shows the last.
fn play(mut socket: WebSocket<TcpStream>) -> Timings {
    let start = Instant::now();
    let mut timings = Timings::default();
    let mut inputs_sent = 0;
    let mut pending_input_sent_at: Option<Instant> = None;
    while start.elapsed() < RUN_LENGTH {
        let message = socket.read().unwrap();
        let arrived_at = Instant::now();
        let Some(frame) = parse_frame_header(message.to_text().unwrap()) else { continue };

        let shown_input_sent_at = pending_input_sent_at.take_if(|_| frame.inputs == inputs_sent);
        if start.elapsed() > WARM_UP {
            timings.tick_lateness_ms.push(frame.late_ms);
            if let Some(sent_at) = shown_input_sent_at {
                let delay_ms = (arrived_at - sent_at).as_secs_f64() * 1000.0;
                timings.host_delay_ms.push(delay_ms - frame.waited_ms);
            }
        }

        socket.write(json!({ "ack": frame.number }).to_string().into()).unwrap();
        if pending_input_sent_at.is_none() {
            socket.write(json!({ "input": input(inputs_sent) }).to_string().into()).unwrap();
            pending_input_sent_at = Some(Instant::now());
            inputs_sent += 1;
        }
        socket.flush().unwrap();
    }
    timings
}

/// Parses the start of a message, if it is a frame. The picture is skipped, because a real browser
/// would parse that on another machine.
fn parse_frame_header(message: &str) -> Option<FrameHeader> {
    let (header, _picture) = message.strip_prefix("{\"frame\":")?.split_once(",\"cursor\"")?;
    Some(serde_json::from_str(&format!("{header}}}")).unwrap())
}

/// Returns the input with this index, for a player who sweeps the mouse and clicks now and then.
fn input(index: u64) -> Value {
    match index % 40 {
        0 => json!({ "press": "fire" }),
        20 => json!({ "release": "fire" }),
        _ => json!({ "point": [index % 960, 200] }),
    }
}

fn quantile(sorted: &[f64], share: f64) -> f64 {
    sorted[(sorted.len() as f64 * share) as usize]
}
