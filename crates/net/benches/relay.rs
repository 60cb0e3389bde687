//! Compares the proxy's precision and throughput with those of a plain relay that sets a timer for
//! each packet:
//! `cargo bench -p lagfair-net --bench relay`.
#![allow(clippy::unwrap_used)]

use std::net::{SocketAddr, UdpSocket};
use std::sync::Arc;
use std::thread;
use std::time::{Duration, Instant};

use lagfair::link::LinkSpec;
use lagfair_net::{Impairment, Proxy, Route, Transport};

/// Binds a loopback socket, with a receive buffer large enough that the benchmark itself drops
/// nothing.
fn socket() -> UdpSocket {
    let socket = UdpSocket::bind("127.0.0.1:0").unwrap();
    socket.set_read_timeout(Some(Duration::from_secs(1))).unwrap();
    socket2::SockRef::from(&socket).set_recv_buffer_size(8 << 20).unwrap();
    socket
}

/// Starts Lagfair's proxy, and returns it with the address that it listens on.
fn start_proxy(to: SocketAddr, one_way: Duration) -> (Proxy, SocketAddr) {
    let link = LinkSpec { delay_ms: one_way.as_secs_f64() * 1000.0, ..Default::default() };
    let route = Route { transport: Transport::Udp, listen: ([127, 0, 0, 1], 0).into(), to };
    let proxy =
        Proxy::start(&[route], Impairment { up: link.clone(), down: link }, 1, 64 << 20).unwrap();
    let relay_address = proxy.routes()[0].listen;
    (proxy, relay_address)
}

/// Starts the relay to compare with, in which a Tokio task sleeps for each packet.
fn start_plain_relay(server: SocketAddr, one_way: Duration) -> SocketAddr {
    let socket = socket();
    let relay_address = socket.local_addr().unwrap();
    socket.set_nonblocking(true).unwrap();
    let relay = async move {
        let socket = Arc::new(tokio::net::UdpSocket::from_std(socket).unwrap());
        let mut buffer = [0; 2048];
        let mut client = server;
        while let Ok((length, from)) = socket.recv_from(&mut buffer).await {
            if from != server {
                client = from;
            }
            let socket = Arc::clone(&socket);
            let payload = buffer[..length].to_vec();
            let to = if from == server { client } else { server };
            tokio::spawn(async move {
                tokio::time::sleep(one_way).await;
                socket.send_to(&payload, to).await
            });
        }
    };
    thread::spawn(|| {
        tokio::runtime::Builder::new_current_thread().enable_all().build().unwrap().block_on(relay)
    });
    relay_address
}

/// Sends `packets` to `relay_address` at a steady pace, and returns how many ms each took to reach
/// `sink`.
fn measure(
    sender: &UdpSocket,
    relay_address: SocketAddr,
    sink: &UdpSocket,
    packets: u32,
    interval: Duration,
    bytes: usize,
) -> Vec<f64> {
    let started = Instant::now();
    let now_ms = || started.elapsed().as_secs_f64() * 1000.0;
    thread::scope(|scope| {
        scope.spawn(|| {
            let mut payload = vec![0; bytes];
            for packet in 0..packets {
                thread::sleep((interval * packet).saturating_sub(started.elapsed()));
                // Each packet carries the time at which it was sent.
                payload[..8].copy_from_slice(&now_ms().to_le_bytes());
                sender.send_to(&payload, relay_address).unwrap();
            }
        });
        let mut buffer = [0; 2048];
        let arrival = || {
            sink.recv(&mut buffer).ok()?;
            let sent_ms = f64::from_le_bytes(*buffer.first_chunk().unwrap());
            Some(now_ms() - sent_ms)
        };
        std::iter::from_fn(arrival).take(packets as usize).collect()
    })
}

/// Prints how far the times are from `expected_ms`, and returns the median of that error.
fn summarise(name: &str, mut times_ms: Vec<f64>, sent: u32, expected_ms: f64) -> f64 {
    for time_ms in &mut times_ms {
        *time_ms = (*time_ms - expected_ms).abs();
    }
    times_ms.sort_by(f64::total_cmp);
    let [median, p99] = [50, 99].map(|percent| times_ms[times_ms.len() * percent / 100]);
    println!(
        "  {name:8} error {median:.3} ms median, {p99:.3} ms p99; {} lost",
        sent as usize - times_ms.len()
    );
    median
}

/// Starts a server that sends every datagram back, and returns its address.
fn start_echo_server() -> SocketAddr {
    let echo = socket();
    let address = echo.local_addr().unwrap();
    thread::spawn(move || {
        let mut buffer = [0; 2048];
        loop {
            if let Ok((length, from)) = echo.recv_from(&mut buffer) {
                let _ = echo.send_to(&buffer[..length], from);
            }
        }
    });
    address
}

fn main() {
    measure_precision();
    measure_throughput();
}

/// Prints how exactly each relay adds 60 ms to a light stream of round trips.
fn measure_precision() {
    let server = start_echo_server();
    println!("Round trips of 60 ms, 140 a second, less a direct round trip:");
    let round_trips = |relay_address| {
        let client = socket();
        measure(&client, relay_address, &client, 2000, Duration::from_micros(7130), 64)
    };
    let direct_ms = summarise("direct", round_trips(server), 2000, 0.0);
    let one_way = Duration::from_millis(30);
    let (_proxy, relay_address) = start_proxy(server, one_way);
    summarise("lagfair", round_trips(relay_address), 2000, 60.0 + direct_ms);
    let plain_address = start_plain_relay(server, one_way);
    summarise("plain", round_trips(plain_address), 2000, 60.0 + direct_ms);
}

/// Prints how exactly each relay delays a stream as heavy as video, and how much of it is lost.
fn measure_throughput() {
    const PACKET_BYTES: usize = 1200;
    for mbit in [150, 600] {
        println!("{mbit} Mbit/s for 10 s, held for 200 ms:");
        let interval = Duration::from_nanos(PACKET_BYTES as u64 * 8 * 1000 / mbit);
        let delay = Duration::from_millis(200);
        let packets = (10.0 / interval.as_secs_f64()) as u32;
        let sink = socket();
        let (_proxy, relay_address) = start_proxy(sink.local_addr().unwrap(), delay);
        for (name, relay_address) in [
            ("lagfair", relay_address),
            ("plain", start_plain_relay(sink.local_addr().unwrap(), delay)),
        ] {
            let times_ms =
                measure(&socket(), relay_address, &sink, packets, interval, PACKET_BYTES);
            summarise(name, times_ms, packets, 200.0);
        }
    }
}
