//! Tests the proxy on real loopback sockets. The tests check that nothing arrives early. How late
//! things arrive depends on the machine, so that is left to the benchmark.

use std::io::{Read, Write};
use std::net::{Shutdown, SocketAddr, TcpListener, TcpStream, UdpSocket};
use std::time::{Duration, Instant};

use lagfair::link::{Jitter, LinkSpec};
use lagfair_net::{Impairment, Proxy, ProxyReport, Route, Transport};

use crate::address;

/// Binds a loopback socket on a free port.
fn socket() -> UdpSocket {
    let socket = UdpSocket::bind("127.0.0.1:0").unwrap();
    socket.set_read_timeout(Some(Duration::from_secs(30))).unwrap();
    socket
}

/// Returns one direction of a link, with a steady delay.
fn link(delay_ms: f64) -> LinkSpec {
    LinkSpec { delay_ms, ..Default::default() }
}

/// Starts a proxy in front of `to`, and returns it with the address that it listens on.
fn start_proxy(
    transport: Transport,
    to: SocketAddr,
    up: LinkSpec,
    down: LinkSpec,
    queue_bytes: usize,
) -> (Proxy, SocketAddr) {
    let route = Route { transport, listen: address("127.0.0.1:0"), to };
    let proxy = Proxy::start(&[route], Impairment { up, down }, 1, queue_bytes).unwrap();
    let listen = proxy.routes()[0].listen;
    (proxy, listen)
}

/// Waits for a datagram, and returns its payload and its sender.
fn receive(socket: &UdpSocket) -> (Vec<u8>, SocketAddr) {
    let mut buffer = vec![0; 65_536];
    let (length, from) = socket.recv_from(&mut buffer).unwrap();
    (buffer[..length].into(), from)
}

/// Waits until `condition` holds. Panics after 30 seconds or more.
#[track_caller]
fn wait_until(condition: impl Fn() -> bool) {
    for _ in 0..30_000 {
        std::thread::sleep(Duration::from_millis(1));
        if condition() {
            return;
        }
    }
    panic!("the condition never held");
}

#[test]
fn each_direction_has_its_delay_and_each_client_its_own_replies() {
    let server = socket();
    let clients = [socket(), socket()];
    let (proxy, proxy_address) =
        start_proxy(Transport::Udp, server.local_addr().unwrap(), link(30.0), link(10.0), 1 << 20);
    for (client, payload) in clients.iter().zip([vec![], vec![7; 9000]]) {
        let sent = Instant::now();
        client.send_to(&payload, proxy_address).unwrap();
        let (request, upstream_address) = receive(&server);
        assert!(sent.elapsed() >= Duration::from_millis(29));
        assert!(request == payload);
        // The proxy must pass on only what comes from the server.
        socket().send_to(b"from a stranger", upstream_address).unwrap();
        server.send_to(&payload, upstream_address).unwrap();
        assert!(receive(client) == (payload, proxy_address));
        assert!(sent.elapsed() >= Duration::from_millis(39));
    }
    wait_until(|| proxy.report().down.packets == 2);
    let ProxyReport { up, down } = proxy.report();
    assert_eq!(up.requested_ms, 30.0);
    assert_eq!(down.requested_ms, 10.0);
    assert_eq!(up.bytes, 9000);
    assert!(up.achieved_ms >= 30.0);
}

#[test]
fn packets_keep_their_order_under_jitter_and_a_falling_delay_unless_reordering_is_allowed() {
    for reorder in [false, true] {
        let server = socket();
        let client = socket();
        let jittery = |delay_ms| LinkSpec {
            jitter: Jitter { sd_ms: 20.0, ..Default::default() },
            reorder,
            ..link(delay_ms)
        };
        let (proxy, proxy_address) = start_proxy(
            Transport::Udp,
            server.local_addr().unwrap(),
            jittery(100.0),
            link(0.0),
            1 << 20,
        );
        for number in 0..100 {
            client.send_to(&[number], proxy_address).unwrap();
            proxy.set_impairment(Impairment {
                up: jittery(100.0 - f64::from(number)),
                down: link(0.0),
            });
        }
        let payloads: Vec<_> = (0..100).map(|_| receive(&server).0).collect();
        assert_eq!(payloads.is_sorted(), !reorder);
    }
}

#[test]
fn losses_and_a_full_queue_are_counted() {
    let server = socket();
    let client = socket();
    let (proxy, proxy_address) = start_proxy(
        Transport::Udp,
        server.local_addr().unwrap(),
        link(10_000.0),
        link(0.0),
        11_000,
    );
    for _ in 0..30 {
        client.send_to(&[0; 1000], proxy_address).unwrap();
    }
    // The queue has room for ten of these, and none leaves it for ten seconds.
    wait_until(|| proxy.report().up.dropped == 20);
    proxy.set_impairment(Impairment { up: LinkSpec { loss: 1.0, ..link(0.0) }, down: link(0.0) });
    for _ in 0..5 {
        client.send_to(&[0], proxy_address).unwrap();
    }
    wait_until(|| proxy.report().up.lost == 5);
}

#[test]
fn a_stream_larger_than_the_queue_arrives_whole_and_its_end_is_passed_on() {
    let server = TcpListener::bind("127.0.0.1:0").unwrap();
    // A TCP stream must come through whole, even on a link that would lose and reorder datagrams.
    let unreliable = LinkSpec {
        jitter: Jitter { sd_ms: 2.0, ..Default::default() },
        loss: 0.5,
        reorder: true,
        ..link(5.0)
    };
    let (_proxy, proxy_address) =
        start_proxy(Transport::Tcp, server.local_addr().unwrap(), unreliable, link(20.0), 100_000);
    let upload: Vec<u8> = (0..2_000_000_u32).map(|index| (index % 251) as u8).collect();
    std::thread::scope(|scope| {
        scope.spawn(|| {
            let mut stream = server.accept().unwrap().0;
            let mut received = Vec::new();
            stream.read_to_end(&mut received).unwrap();
            stream.write_all(if received == upload { b"whole" } else { b"wrong" }).unwrap();
        });
        let mut stream = TcpStream::connect(proxy_address).unwrap();
        let mut answer = String::new();
        stream.write_all(&upload).unwrap();
        let ended = Instant::now();
        stream.shutdown(Shutdown::Write).unwrap();
        stream.read_to_string(&mut answer).unwrap();
        assert!(answer == "whole");
        assert!(ended.elapsed() >= Duration::from_millis(20));
    });
}

#[test]
fn a_reset_from_either_end_arrives_as_a_reset_after_the_data_before_it() {
    for server_resets in [true, false] {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let route = Route {
            transport: Transport::Tcp,
            listen: ([127, 0, 0, 1], 0).into(),
            to: listener.local_addr().unwrap(),
        };
        let proxy = Proxy::start(&[route], Impairment::default(), 1, 1 << 20).unwrap();
        let client = TcpStream::connect(proxy.routes()[0].listen).unwrap();
        let server = listener.accept().unwrap().0;
        let (mut leaving, mut staying) =
            if server_resets { (server, client) } else { (client, server) };
        leaving.write_all(b"bye").unwrap();
        staying.read_exact(&mut [0; 3]).unwrap();
        // Closing a socket that may not linger sends a reset.
        socket2::SockRef::from(&leaving).set_linger(Some(Duration::ZERO)).unwrap();
        drop(leaving);
        assert_eq!(staying.read(&mut [0]).unwrap_err().kind(), std::io::ErrorKind::ConnectionReset);
    }
}
