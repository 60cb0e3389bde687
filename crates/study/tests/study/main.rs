//! Tests studies through the crate's public interface.
#![allow(clippy::unwrap_used)]

mod mistakes;
mod reports;
mod results;
mod schedule;

use lagfair_study::{Materials, Study};

/// The first four lines of every study in these tests.
const REQUIRED_KEYS: &str = "version = 1\ntitle = 't'\ngame = 'aim'\nconsent = 'c'\n";
/// A factor of two latencies, which is enough to make a study valid.
const LATENCY: &str = "[[factor]]\nname = 'latency_ms'\nlevels = [0, 60]\n";

/// Builds a study of the aim game, which may use the profiles `double` and `blended`.
fn try_study(body: &str) -> lagfair_study::Result<Study> {
    let greeting = lagfair_games::by_name("aim").unwrap().greeting().clone();
    let doubling = "version = 1\n[[group]]\nname = 'hitbox'\ncurve.points = [[120, 2]]".to_owned();
    let mut materials = Materials::new(greeting);
    materials.profiles.insert("double".to_owned(), doubling);
    let blended = "version = 1\n[[group]]\nname = 'hitbox'\ncurve.blend = { variable = 'target_speed', \
        stops = [{ at = 0, curve.points = [[60, 1.5]] }, { at = 4, curve.points = [[60, 3]] }] }";
    materials.profiles.insert("blended".to_owned(), blended.to_owned());
    Study::new(format!("{REQUIRED_KEYS}{body}"), materials)
}

/// Builds a study as [`try_study`] does, and panics if it is not valid.
fn study(body: &str) -> Study {
    try_study(body).unwrap()
}
