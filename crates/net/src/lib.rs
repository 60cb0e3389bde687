//! Measures and makes latency for Lagfair.

mod trace;

pub use trace::{Trace, TraceFormat, TraceSample};
