//! The game with no window, played by a simulated runner for `lagfair calibrate --exec`.

use bevy::prelude::*;
use bevy_lagfair::Mode;
use bevy_lagfair::prelude::*;
use clap::Parser;
use parkour::game::SEGMENTS;

/// Plays Parkour Escape over Lagfair's trial protocol
#[derive(Parser)]
struct Args {
    /// Play only this segment [default: each seed picks one]
    #[arg(long, value_parser = clap::value_parser!(u8).range(1..=SEGMENTS.len() as i64))]
    segment: Option<u8>,
}

fn main() -> AppExit {
    let segment = Args::parse().segment.map(|number| usize::from(number) - 1);
    let mut lagfair = LagfairPlugin::default().in_development();
    // Lagfair would otherwise count each rope that the climber passes as an attempt to catch it.
    lagfair.settings.measures_attempts = false;
    lagfair.settings.game = "parkour".to_owned();
    lagfair.settings.mode = Mode::Trials;
    parkour::runner::app(lagfair, segment).run()
}
