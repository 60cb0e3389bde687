//! Results in words, as a profile's text, and as pages.

mod chart;
mod comparison;
mod findings;
mod frame;
mod page;
mod profile;
mod replication;
mod words;

pub use frame::Sheet;
