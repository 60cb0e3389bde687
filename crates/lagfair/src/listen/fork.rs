use std::io;
use std::net::{IpAddr, SocketAddr, UdpSocket};

use socket2::{Domain, Socket, Type};

use super::Reading;

/// Receives the broadcasts of the Sunshine fork on this machine, and ignores any other's.
#[derive(Debug)]
pub(super) struct ForkSocket {
    socket: UdpSocket,
    /// The last sender, and whether it was this machine.
    judged: Option<(IpAddr, bool)>,
}

impl ForkSocket {
    pub(super) fn bind(address: SocketAddr) -> io::Result<Self> {
        let socket = Socket::new(Domain::for_address(address), Type::DGRAM, None)?;
        // Every game that shares the port gets each broadcast.
        socket.set_reuse_address(true)?;
        #[cfg(target_vendor = "apple")]
        socket.set_reuse_port(true)?;
        socket.set_nonblocking(true)?;
        socket.bind(&address.into())?;
        Ok(Self { socket: socket.into(), judged: None })
    }

    /// Takes one datagram. Junk gives `Ok(None)`.
    pub(super) fn receive(&mut self, buffer: &mut [u8]) -> io::Result<Option<Reading>> {
        let (length, sender) = self.socket.recv_from(buffer)?;
        Ok(Reading::from_fork(&buffer[..length]).filter(|_| self.is_this_machine(sender)))
    }

    fn is_this_machine(&mut self, sender: SocketAddr) -> bool {
        // Connecting sends nothing. The route to one of our own addresses starts at that address.
        let routed_from = || {
            let socket = Socket::new(Domain::for_address(sender), Type::DGRAM, None).ok()?;
            socket.connect(&sender.into()).ok()?;
            Some(socket.local_addr().ok()?.as_socket()?.ip())
        };
        let known = self.judged.filter(|(address, _)| *address == sender.ip());
        let judged = known.unwrap_or_else(|| {
            (sender.ip(), sender.ip().is_loopback() || routed_from() == Some(sender.ip()))
        });
        self.judged.insert(judged).1
    }
}
