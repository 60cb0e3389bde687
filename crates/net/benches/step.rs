//! Measures how soon a game's help follows a step from 20 to 120 ms, beside ENet's own smoothed
//! round trip on the same connections: `cargo bench -p lagfair-net --bench step`.
#![allow(clippy::unwrap_used)]

#[path = "../tests/net/support.rs"]
mod support;

use std::time::{Duration, Instant};

use lagfair::link::LinkSpec;
use lagfair::listen::Listener;
use lagfair::{Compensator, Profile};
use lagfair_net::{Datagram, Feed, HostFilter, Impairment, Proxy, Route, Tap, Transport};
use support::{Peer, loopback_socket};

const PROFILE: &str = "version = 1\n[[group]]\nname = 'size'\ncurve.points = [[200, 3]]";
/// This latency is nine tenths of the way through the step.
const NEARLY_THERE_MS: f64 = 110.0;
/// The profile gives this factor at that latency.
const NEARLY_THERE_FACTOR: f64 = 2.1;

/// Returns an impairment that adds this round trip, half in each direction.
fn round_trip(ms: f64) -> Impairment {
    let link = LinkSpec { delay_ms: ms / 2.0, ..Default::default() };
    Impairment { up: link.clone(), down: link }
}

/// How long each figure took to cover nine tenths of the step, in seconds.
struct ResponseTimes {
    lagfair_s: f64,
    enet_s: f64,
}

/// Runs one connection whose latency steps up at `step_at`, until both figures have followed.
fn run(step_at: Duration) -> ResponseTimes {
    let host_socket = loopback_socket();
    let client_socket = loopback_socket();
    let to = host_socket.local_addr().unwrap();
    let route = Route { transport: Transport::Udp, listen: ([127, 0, 0, 1], 0).into(), to };
    let proxy = Proxy::start(&[route], round_trip(20.0), 1, 1 << 20).unwrap();
    let mut host = Peer::host();
    let mut client = Peer::client(proxy.routes()[0].listen);
    let mut tap = Tap::new(HostFilter { port: to.port(), address: None });
    let mut feed = Feed::bind(0).unwrap();
    let mut listener = Listener::on_port(feed.port());
    let mut player = Compensator::new(Profile::from_toml(PROFILE).unwrap());

    let started = Instant::now();
    let mut lagfair_took = None;
    let mut enet_took = None;
    loop {
        let now = started.elapsed();
        proxy.set_impairment(round_trip(if now < step_at { 20.0 } else { 120.0 }));
        client.pump(&client_socket, now, |_, _, _| {});
        host.pump(&host_socket, now, |from, to, payload| {
            tap.observe(&Datagram { at: now, from, to, payload }, |sample| {
                feed.publish(now, &sample.reading)
            });
        });
        listener.feed(now, &mut player);
        // This is `None` before the step.
        let since_step = now.checked_sub(step_at);
        if player.scale("size", 1.0) >= NEARLY_THERE_FACTOR {
            lagfair_took = lagfair_took.or(since_step);
        }
        if host.smoothed_ms() >= Some(NEARLY_THERE_MS) {
            enet_took = enet_took.or(since_step);
        }
        if let (Some(lagfair), Some(enet)) = (lagfair_took, enet_took) {
            return ResponseTimes { lagfair_s: lagfair.as_secs_f64(), enet_s: enet.as_secs_f64() };
        }
        std::thread::sleep(Duration::from_millis(1));
    }
}

fn main() {
    // The steps fall evenly across one interval between the host's pings.
    let runs: Vec<_> = (0..8)
        .map(|phase| std::thread::spawn(move || run(Duration::from_millis(8000 + 65 * phase))))
        .collect();
    for run in runs {
        let ResponseTimes { lagfair_s, enet_s } = run.join().unwrap();
        println!(
            "Lagfair's factor {lagfair_s:.2} s, ENet's smoothed value {enet_s:.2} s: \
             {:.1} times sooner",
            enet_s / lagfair_s
        );
    }
}
