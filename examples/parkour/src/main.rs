//! Parkour Escape, in a window.

use std::path::PathBuf;

use bevy::prelude::*;
use bevy_lagfair::prelude::*;
use clap::Parser;
use parkour::game::{self, COUNTDOWN_S, SEGMENTS, StartRun};
use parkour::records::{self, Records};
use parkour::{rounds, screens, view};
use parkour_board::{Address, Client};

/// Climb out of a crystal mine against the clock
#[derive(Parser)]
struct Args {
    /// A shared board, such as https://board.example [default: one on this machine]
    #[arg(long, value_name = "URL")]
    server: Option<Address>,
    /// Where to keep the login and times [default: parkour-escape, in the system's data folder]
    #[arg(long, value_name = "DIR")]
    data: Option<PathBuf>,
    /// The segment that a playtest or a study plays
    #[arg(long, default_value_t = 1, value_parser = clap::value_parser!(u8).range(1..=SEGMENTS.len() as i64))]
    segment: u8,
}

fn main() -> AppExit {
    let Args { server, data, segment } = Args::parse();
    let default_folder = || dirs::data_local_dir().unwrap_or_default().join("parkour-escape");
    let client = match Client::open(&data.unwrap_or_else(default_folder), server) {
        Ok(client) => client,
        Err(error) => {
            eprintln!("{error}");
            return AppExit::error();
        }
    };
    let start_round = move |mut commands: Commands| {
        commands.insert_resource(screens::Supervised);
        commands.trigger(StartRun { segment: usize::from(segment) - 1, countdown_s: COUNTDOWN_S });
    };
    let window = Window { title: "Parkour Escape".to_owned(), ..default() };
    let mut lagfair = LagfairPlugin::default();
    // Lagfair would otherwise count each rope that the climber passes as an attempt to catch it.
    lagfair.settings.measures_attempts = false;
    App::new()
        .add_plugins(DefaultPlugins.set(WindowPlugin { primary_window: Some(window), ..default() }))
        .insert_resource(Records::new(client))
        .add_plugins((game::plugin, view::plugin, screens::plugin, records::plugin))
        .add_plugins(lagfair)
        .declare_rounds(rounds::rounds().started_by(start_round))
        .run()
}
