//! The parts of an ENet datagram that are never encrypted. Integers are big-endian.

const HAS_SENT_TIME: u16 = 0x8000;
const COMPRESSED: u16 = 0x4000;
const PEER_ID: u16 = 0x0FFF;
const SESSION: u16 = 0x3000;
const WANTS_ACK: u8 = 0x80;
const ACK: u8 = 1;

/// One sending of one command. Its ACK repeats all three parts, and a second sending has a new time.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) struct Sending {
    channel: u8,
    sequence: u16,
    sent_time: u16,
}

/// The receiver's slot for the sender, and which use of that slot this is.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) struct Peer(u16);

impl Peer {
    pub(super) fn id(self) -> u16 {
        self.0 & PEER_ID
    }

    pub(super) fn is_connecting(self) -> bool {
        self.id() == PEER_ID
    }
}

pub(super) struct Packet<'a> {
    pub(super) peer: Peer,
    sent_time: Option<u16>,
    commands: &'a [u8],
}

fn word(bytes: &[u8], at: usize) -> Option<u16> {
    Some(u16::from_be_bytes(*bytes.get(at..)?.first_chunk()?))
}

fn command_length(command: &[u8]) -> Option<usize> {
    let with_data =
        |header: usize, length_at| Some(header + usize::from(word(command, length_at)?));
    match command.first()? & 0x0F {
        ACK | 4 => Some(8),
        2 => Some(48),
        3 => Some(44),
        5 => Some(4),
        6 => with_data(6, 4),
        7 | 9 => with_data(8, 6),
        8 | 12 => with_data(24, 6),
        10 => Some(12),
        11 => Some(16),
        _ => None,
    }
}

impl<'a> Packet<'a> {
    pub(super) fn parse(payload: &'a [u8]) -> Option<Self> {
        let flags = word(payload, 0).filter(|flags| flags & COMPRESSED == 0)?;
        let sent_time = if flags & HAS_SENT_TIME == 0 { None } else { Some(word(payload, 2)?) };
        let commands = &payload[if sent_time.is_some() { 4 } else { 2 }..];
        command_length(commands)?;
        Some(Self { peer: Peer(flags & (PEER_ID | SESSION)), sent_time, commands })
    }

    /// The bytes from each command's start. The last may have been cut short by the capture.
    fn commands(&self) -> impl Iterator<Item = &'a [u8]> + use<'a> {
        let all =
            std::iter::successors(Some(self.commands), |rest| rest.get(command_length(rest)?..));
        all.take_while(|rest| command_length(rest).is_some())
    }

    pub(super) fn wanting_acks(&self) -> impl Iterator<Item = Sending> + use<'a> {
        let sent_time = self.sent_time;
        self.commands().filter(|command| command[0] & WANTS_ACK != 0).filter_map(move |command| {
            Some(Sending {
                channel: *command.get(1)?,
                sequence: word(command, 2)?,
                sent_time: sent_time?,
            })
        })
    }

    pub(super) fn acks(&self) -> impl Iterator<Item = Sending> + use<'a> {
        self.commands().filter(|command| command[0] & 0x0F == ACK).filter_map(|command| {
            Some(Sending {
                channel: *command.get(1)?,
                sequence: word(command, 4)?,
                sent_time: word(command, 6)?,
            })
        })
    }
}
