//! Streams are delayed but never lose anything: a full queue holds the sender back instead.

use std::io::{self, Read, Write};
use std::net::{Shutdown, SocketAddr, TcpListener, TcpStream};
use std::sync::Arc;
use std::time::Duration;

use socket2::SockRef;

use super::queue::Queue;
use super::{DOWN, MOST_CLIENTS, POLL, Shared, UP, spawn};

const CONNECT_TIMEOUT: Duration = Duration::from_secs(10);
const READ_BYTES: usize = 64 << 10;
/// For each stream and direction: 300 Mbit/s at 200 ms.
const MOST_QUEUED_BYTES: usize = 8 << 20;

/// Starts relaying, and returns the address that it listens on.
pub(super) fn start(
    shared: &Arc<Shared>,
    listen: SocketAddr,
    server: SocketAddr,
) -> io::Result<SocketAddr> {
    let (listener, shared, seats) = (TcpListener::bind(listen)?, Arc::clone(shared), Arc::new(()));
    let bound = listener.local_addr()?;
    SockRef::from(&listener).set_read_timeout(Some(POLL))?;
    spawn(move || {
        while shared.running() {
            match listener.accept() {
                Ok((client, _)) if Arc::strong_count(&seats) <= MOST_CLIENTS => {
                    let (shared, seat) = (Arc::clone(&shared), Arc::clone(&seats));
                    // If the server cannot be reached, the client sees its connection close.
                    let _ = spawn(move || drop((relay(&shared, &client, server), seat)));
                }
                Err(error) if error.kind() != io::ErrorKind::WouldBlock => std::thread::sleep(POLL),
                _ => {}
            }
        }
    })?;
    Ok(bound)
}

fn relay(shared: &Shared, client: &TcpStream, server: SocketAddr) -> io::Result<()> {
    let server = TcpStream::connect_timeout(&server, CONNECT_TIMEOUT)
        .inspect_err(|_| shared.directions[UP].count_drop())?;
    for stream in [client, &server] {
        stream.set_nodelay(true)?;
        stream.set_read_timeout(Some(POLL))?;
    }
    std::thread::scope(|scope| {
        scope.spawn(|| pump(shared, DOWN, &server, client));
        pump(shared, UP, client, &server);
    });
    Ok(())
}

/// Carries one direction until its end, which is passed on as an empty chunk.
fn pump(shared: &Shared, way: usize, mut from: &TcpStream, mut to: &TcpStream) {
    let direction = &shared.directions[way];
    let queue = Queue::new(direction.epoch, shared.queue_bytes.min(MOST_QUEUED_BYTES));
    let source = from;
    std::thread::scope(|scope| {
        scope.spawn(|| {
            while let Some((ticket, chunk)) =
                queue.take().filter(|(_, chunk): &(_, Box<[u8]>)| !chunk.is_empty())
            {
                if !direction.deliver(ticket, chunk.len(), || to.write_all(&chunk).is_ok()) {
                    let _ = source.shutdown(Shutdown::Read);
                    break;
                }
            }
            queue.close();
            let _ = to.shutdown(Shutdown::Write);
        });
        let (mut buffer, mut last_due) = (vec![0; READ_BYTES], Duration::ZERO);
        loop {
            let length = match from.read(&mut buffer) {
                _ if !shared.running() => break queue.close(),
                Err(error)
                    if matches!(
                        error.kind(),
                        io::ErrorKind::WouldBlock
                            | io::ErrorKind::TimedOut
                            | io::ErrorKind::Interrupted
                    ) =>
                {
                    continue;
                }
                read => read.unwrap_or(0),
            };
            let mut ticket = direction.schedule(Duration::ZERO);
            // A stream keeps its order even on a link that does not.
            last_due = last_due.max(ticket.arrival.due);
            ticket.arrival.due = last_due;
            if !queue.push(last_due, length, (ticket, buffer[..length].into())) || length == 0 {
                break;
            }
        }
    });
}
