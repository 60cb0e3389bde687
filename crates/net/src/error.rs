//! The errors of this crate.

use std::io;
use std::path::PathBuf;

use lagfair::UnknownName;
use lagfair_table::TableError;

/// The reason why latency could not be measured, read or added.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// A file, a socket or an address could not be used.
    #[error("{place}: {problem}")]
    At {
        /// What was being used, such as a file's name or `port 47999`.
        place: String,
        /// What went wrong.
        problem: Problem,
    },
    /// A trace's table could not be read.
    #[error(transparent)]
    Table(#[from] TableError),
}

impl Error {
    pub(crate) fn at(place: impl ToString, problem: impl Into<Problem>) -> Self {
        Self::At { place: place.to_string(), problem: problem.into() }
    }
}

/// What went wrong, in an [`Error::At`]. Where there is a remedy, the message gives it.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Problem {
    /// Another program is using the port on which games look for the probe.
    #[error(
        "this port is in use. Is another probe running? If not, choose another with --feed-port"
    )]
    FeedPortInUse,
    /// A proxy's route has no usable server, or leads back to the proxy.
    #[error("the server must have a real address and port, other than the proxy's own")]
    BadRoute,

    /// The process is not allowed to capture packets.
    #[error(
        "it needs permission to see packets. Grant that once with:\n    \
         sudo setcap cap_net_raw=ep '{}'",
        .program.display().to_string().replace('\'', r"'\''")
    )]
    CaptureNotPermitted {
        /// The running program, which needs the permission.
        program: PathBuf,
    },
    /// A capture has no bytes at all.
    #[error("it is empty")]
    EmptyCapture,
    /// A file does not start as a capture does.
    #[error("this is not a pcap or pcapng capture")]
    NotACapture,
    /// A capture's header cannot be parsed.
    #[error("the capture's header is damaged or cut short")]
    DamagedHeader,
    /// A block in a capture cannot be parsed.
    #[error("the capture is damaged here")]
    DamagedBlock,
    /// Reading failed partway through a capture.
    #[error("the rest of the capture cannot be read")]
    ReadFailed,
    /// A packet refers to an interface that its capture does not have.
    #[error("this packet's interface was never described")]
    UnknownInterface,
    /// An interface's timestamps have a resolution that does not fit in 64 bits.
    #[error("this interface's timestamps have an impossibly fine resolution")]
    BadTimeResolution,
    /// A capture describes far more interfaces than any machine has.
    #[error("the capture has too many interfaces")]
    TooManyInterfaces,
    /// No packet in a capture has a supported link-layer header.
    #[error(
        "link type {0} is not supported; capture as Ethernet, raw IP, loopback or Linux cooked"
    )]
    UnsupportedLinkType(i32),
    /// A capture has no ENet traffic that could be timed.
    #[error("its {packets} packets hold no ENet round trip on port {port}")]
    NoRoundTrips {
        /// The number of packets in the capture.
        packets: u64,
        /// The control port that was looked for.
        port: u16,
    },

    /// A file is not a trace of any known kind. This holds the reason why it is not a table.
    #[error(
        "this is not a trace in a known format. A trace can be a table such as time_ms,rtt_ms, \
         the output of ping, a Steam streaming log with `Ping:` or `[timing:` lines, or a pcap or \
         pcapng capture. If it is a table: {} (--time-column or --column)",
        .0.cause
    )]
    UnknownTraceFormat(TableError),
    /// The output of `ping` switches back and forth between hosts.
    #[error("it mixes the replies of several hosts. Keep only one host's lines")]
    MixedHosts,
    /// A trace has samples from several clients, and none was chosen.
    #[error("it has {count} clients; choose one with --client, such as `{}`", .examples.join("`, `"))]
    SeveralClients {
        /// The number of clients.
        count: usize,
        /// The names of the first few.
        examples: Vec<String>,
    },
    /// The chosen client is not in the trace.
    #[error(transparent)]
    UnknownClient(UnknownName),
    /// A trace has no samples.
    #[error("it has no samples")]
    NoSamples,

    /// A folder was given in place of Steam's log.
    #[error("this is a folder; give the path of the log inside it")]
    LogIsFolder,
    /// The address of a page of metrics is not a plain HTTP URL.
    #[error("it must be a URL that starts with http://")]
    NotHttpUrl,
    /// The server of the metrics answered with this HTTP status, which is 401 or 403.
    #[error(
        "the server wants a user and a password (HTTP {0}). Put them in the URL, as in \
         http://USER:PASSWORD@HOST. For Selkies they are its --basic-auth-user and \
         --basic-auth-password, and it also needs --enable-metrics-http=true"
    )]
    PasswordNeeded(u16),
    /// The server has no page of metrics at that address.
    #[error(
        "there is no such page (HTTP 404). Selkies serves /api/metrics only with \
         --enable-metrics-http=true"
    )]
    NoMetricsPage,
    /// The page of metrics has no usable value for the gauge of this name.
    #[error("there is no value for the gauge `{0}`")]
    NoGaugeValue(String),

    /// A client's shared folder does not exist.
    #[error("there is no such folder. Mount one client's folder from the host's --share")]
    NoSharedFolder,
    /// The folder of all clients was given in place of one client's folder.
    #[error("this holds every client's folder. Name one of them, such as {}", .example.display())]
    NotOneClientsFolder {
        /// One client's folder.
        example: PathBuf,
    },

    /// The operating system reported an error.
    #[error(transparent)]
    Io(#[from] io::Error),
    /// A library, such as the HTTP client or Npcap, reported an error.
    #[error(transparent)]
    Library(Box<dyn std::error::Error + Send + Sync>),
}
