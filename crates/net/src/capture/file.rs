use std::io::Read;
use std::time::Duration;

use pcap_parser::pcapng::Block;
use pcap_parser::{PcapBlockOwned, PcapError};

use super::{Datagram, Framing};
use crate::Error;

/// The largest block that is read: several times the most that capture tools keep of a packet.
const BUFFER_BYTES: usize = 1 << 20;
const PCAP_HEADER_BYTES: usize = 24;
const PCAPNG_MAGIC: [u8; 4] = [0x0A, 0x0D, 0x0D, 0x0A];
const MOST_INTERFACES: usize = 4096;
const DAMAGED: &str = "the capture is damaged here";

/// How a capture ended.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct CaptureEnd {
    /// How many whole packets it had.
    pub packets: u64,
    /// It stopped in the middle of another.
    pub truncated: bool,
}

impl CaptureEnd {
    /// Says that the capture in `file` was cut short, if it was.
    pub fn truncation(&self, file: &str) -> Option<String> {
        self.truncated.then(|| {
            format!(
                "{file}: the capture is truncated; its {} complete packets were read.",
                self.packets
            )
        })
    }
}

#[derive(Clone, Copy)]
struct Interface {
    link_type: i32,
    ticks_per_second: u64,
    offset_s: i64,
}

/// Reads a pcap or pcapng stream as it comes, in constant memory.
#[derive(Default)]
pub struct Capture {
    interfaces: Vec<Interface>,
    first_at: Option<Duration>,
    end: CaptureEnd,
    readable: bool,
}

impl Capture {
    /// Whether a file that starts with these bytes is a capture.
    pub(crate) fn recognises(start: &[u8]) -> bool {
        let Some(&magic) = start.first_chunk() else { return false };
        let is_pcap = |magic| matches!(magic, 0xA1B2_C3D4 | 0xA1B2_3C4D | 0xA1B2_CD34);
        magic == PCAPNG_MAGIC
            || is_pcap(u32::from_le_bytes(magic))
            || is_pcap(u32::from_be_bytes(magic))
    }

    /// Hands on each UDP datagram, with the time of the capture's first packet. Errors call the
    /// stream `file`.
    pub fn read(
        file: &str,
        mut input: impl Read + Send,
        mut on_datagram: impl FnMut(&Datagram, Duration),
    ) -> Result<CaptureEnd, Error> {
        let header = whole_header(&mut input).map_err(|cause| Error::at(file, cause))?;
        let mut reader =
            pcap_parser::create_reader(BUFFER_BYTES, header.as_slice().chain(input))
                .map_err(|_| Error::at(file, "the capture's header is damaged or cut short"))?;
        let mut capture = Self::default();
        loop {
            let consumed = reader.consumed();
            let damaged = |capture: &Self, cause| {
                Error::at(
                    format_args!("{file}: byte {consumed}, after packet {}", capture.end.packets),
                    cause,
                )
            };
            if header.starts_with(&PCAPNG_MAGIC) && is_undersized(reader.data()) {
                return Err(damaged(&capture, DAMAGED));
            }
            match reader.next() {
                Ok((length, block)) => {
                    capture
                        .take(block, &mut on_datagram)
                        .map_err(|cause| damaged(&capture, cause))?;
                    reader.consume_noshift(length);
                }
                Err(PcapError::Incomplete(_)) => {
                    if reader.data().len() >= BUFFER_BYTES {
                        return Err(damaged(&capture, DAMAGED));
                    }
                    reader.refill().map_err(|_| damaged(&capture, "the rest cannot be read"))?;
                }
                Err(PcapError::Eof | PcapError::UnexpectedEof) => {
                    capture.end.truncated = !reader.data().is_empty();
                    return capture.finish(file);
                }
                Err(_) => return Err(damaged(&capture, DAMAGED)),
            }
        }
    }

    fn take(
        &mut self,
        block: PcapBlockOwned,
        on_datagram: &mut impl FnMut(&Datagram, Duration),
    ) -> Result<(), &'static str> {
        let (interface, seconds, ticks, frame) = match &block {
            PcapBlockOwned::Legacy(packet) => {
                (0, packet.ts_sec.into(), packet.ts_usec.into(), packet.data)
            }
            PcapBlockOwned::NG(Block::EnhancedPacket(packet)) => {
                let frame = packet.data.get(..packet.caplen as usize).unwrap_or(packet.data);
                (
                    packet.if_id as usize,
                    0,
                    u64::from(packet.ts_high) << 32 | u64::from(packet.ts_low),
                    frame,
                )
            }
            other => return self.describe(other),
        };
        let Interface { link_type, ticks_per_second, offset_s } =
            *self.interfaces.get(interface).ok_or("this packet's interface was never described")?;
        let seconds =
            u64::saturating_add(seconds, ticks / ticks_per_second).saturating_add_signed(offset_s);
        let nanos =
            u128::from(ticks % ticks_per_second) * 1_000_000_000 / u128::from(ticks_per_second);
        let at = Duration::new(seconds, nanos as u32);
        let first_at = *self.first_at.get_or_insert(at);
        self.end.packets += 1;
        if let Some(framing) = Framing::of(link_type) {
            self.readable = true;
            framing.datagram(at, frame).inspect(|datagram| on_datagram(datagram, first_at));
        }
        Ok(())
    }

    fn describe(&mut self, block: &PcapBlockOwned) -> Result<(), &'static str> {
        match block {
            PcapBlockOwned::LegacyHeader(header) => self.interfaces.push(Interface {
                // The upper bits describe the frames' checksums.
                link_type: header.network.0 & 0xFFFF,
                ticks_per_second: if header.is_nanosecond_precision() {
                    1_000_000_000
                } else {
                    1_000_000
                },
                offset_s: 0,
            }),
            PcapBlockOwned::NG(Block::SectionHeader(_)) => self.interfaces.clear(),
            PcapBlockOwned::NG(Block::InterfaceDescription(interface)) => {
                let (base, power) = (
                    if interface.if_tsresol & 0x80 == 0 { 10_u64 } else { 2 },
                    interface.if_tsresol & 0x7F,
                );
                let ticks_per_second = base
                    .checked_pow(power.into())
                    .ok_or("this interface's clock is impossibly fine")?;
                self.interfaces.push(Interface {
                    link_type: interface.linktype.0,
                    ticks_per_second,
                    offset_s: interface.ts_offset(),
                });
            }
            _ => {}
        }
        if self.interfaces.len() > MOST_INTERFACES {
            Err("there are too many interfaces")
        } else {
            Ok(())
        }
    }

    fn finish(self, file: &str) -> Result<CaptureEnd, Error> {
        match self.interfaces.first() {
            Some(Interface { link_type, .. }) if self.end.packets > 0 && !self.readable => {
                Err(Error::at(
                    file,
                    format_args!(
                        "link type {link_type} is not supported; capture as Ethernet, raw IP, loopback or Linux cooked"
                    ),
                ))
            }
            _ => Ok(self.end),
        }
    }
}

/// A pcapng block that claims to be shorter than its own framing overflows the parser's arithmetic.
fn is_undersized(block: &[u8]) -> bool {
    let length = block.get(4..).and_then(<[u8]>::first_chunk);
    length.is_some_and(|&length| u32::from_le_bytes(length).min(u32::from_be_bytes(length)) < 12)
}

/// The parser wants the whole header in its first read, which a pipe does not promise.
fn whole_header(input: &mut impl Read) -> std::io::Result<Vec<u8>> {
    let mut header = Vec::new();
    input.take(PCAP_HEADER_BYTES as u64).read_to_end(&mut header)?;
    if !Capture::recognises(&header) {
        return Err(std::io::Error::other(if header.is_empty() {
            "it is empty"
        } else {
            "this is not a pcap or pcapng capture"
        }));
    }
    if let Some(&[a, b, c, d, order]) =
        header.strip_prefix(&PCAPNG_MAGIC).and_then(<[u8]>::first_chunk)
    {
        let length = if order == 0x1A {
            u32::from_be_bytes([a, b, c, d])
        } else {
            u32::from_le_bytes([a, b, c, d])
        };
        let rest = (length as usize).min(BUFFER_BYTES).saturating_sub(header.len());
        input.take(rest as u64).read_to_end(&mut header)?;
    }
    Ok(header)
}
