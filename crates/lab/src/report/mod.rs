//! A calibration in words, as a profile's text, and as a page.

mod chart;
mod findings;
mod page;
mod profile;
