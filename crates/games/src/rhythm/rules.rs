//! The parts of the rhythm game that a trial can set.

/// The notes and their windows.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) struct Rules {
    /// The whole width of the window around a note, within which a press is a hit.
    pub(super) window_ms: f64,
    /// How long a note shows before it is due.
    pub(super) warning_ms: f64,
    /// The time between two notes that have no rest between them.
    pub(super) beat_ms: f64,
    /// The number of notes in a round.
    pub(super) notes: usize,
}
