//! Receiving with the time of arrival. Where the kernel stamps packets, the time that a thread
//! takes to wake counts for nothing.

#[cfg(target_os = "linux")]
pub(crate) use linux::*;
#[cfg(not(target_os = "linux"))]
pub(crate) use portable::*;

#[cfg(target_os = "linux")]
mod linux {
    use std::io::{self, IoSliceMut};
    use std::net::{SocketAddr, UdpSocket};
    use std::os::fd::{AsFd, AsRawFd};
    use std::time::Duration;

    use nix::sys::socket::{
        ControlMessageOwned, MsgFlags, SockaddrStorage, recvmsg, setsockopt, sockopt,
    };

    /// A longer wait is more likely a step of the wall clock.
    const LONGEST_WAIT: Duration = Duration::from_millis(250);

    pub(crate) fn enable(socket: &impl AsFd) -> io::Result<()> {
        Ok(setsockopt(socket, sockopt::ReceiveTimestampns, &true)?)
    }

    /// Returns the length, the sender and the wall-clock time of arrival.
    pub(crate) fn receive_at(
        socket: &impl AsFd,
        buffer: &mut [u8],
    ) -> io::Result<(usize, Option<SockaddrStorage>, Duration)> {
        let (mut parts, mut control) =
            ([IoSliceMut::new(buffer)], nix::cmsg_space!(nix::sys::time::TimeSpec));
        let message =
            recvmsg(socket.as_fd().as_raw_fd(), &mut parts, Some(&mut control), MsgFlags::empty())?;
        let stamp = message.cmsgs()?.find_map(|control| match control {
            ControlMessageOwned::ScmTimestampns(stamp) => Some(stamp.into()),
            _ => None,
        });
        Ok((message.bytes, message.address, stamp.unwrap_or_else(crate::wall_clock)))
    }

    /// Returns the length, the sender and how long the datagram has waited.
    pub(crate) fn receive(
        socket: &UdpSocket,
        buffer: &mut [u8],
    ) -> io::Result<(usize, SocketAddr, Duration)> {
        let (length, sender, at) = receive_at(socket, buffer)?;
        let v4 = sender.and_then(|sender| Some(SocketAddr::V4((*sender.as_sockaddr_in()?).into())));
        let sender = v4.or_else(|| Some(SocketAddr::V6((*sender?.as_sockaddr_in6()?).into())));
        let waited = crate::wall_clock().checked_sub(at).filter(|waited| *waited < LONGEST_WAIT);
        Ok((length, sender.ok_or(io::ErrorKind::InvalidData)?, waited.unwrap_or_default()))
    }
}

#[cfg(not(target_os = "linux"))]
mod portable {
    use std::io;
    use std::net::{SocketAddr, UdpSocket};
    use std::time::Duration;

    pub(crate) fn enable(_: &UdpSocket) -> io::Result<()> {
        Ok(())
    }

    pub(crate) fn receive(
        socket: &UdpSocket,
        buffer: &mut [u8],
    ) -> io::Result<(usize, SocketAddr, Duration)> {
        socket.recv_from(buffer).map(|(length, sender)| (length, sender, Duration::ZERO))
    }
}
