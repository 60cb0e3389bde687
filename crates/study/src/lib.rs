//! Runs studies with people: it reads a study's file, schedules each participant's rounds, and
//! stores and exports the results.
//!
//! This crate serves no page and plays no game. Most people use it through `lagfair study`.
//!
//! | Type | Job |
//! |---|---|
//! | [`file::StudyFile`] | Holds what the study's TOML file says. |
//! | [`Study`] | Checks that file against its game, and gives each participant's rounds. |
//! | [`Conductor`] | Says what a participant does next. |
//! | [`Results`] | Stores participants, rounds and answers in one SQLite file. |
//! | [`Snapshot`] | Holds a copy of the results, for exports and calibrations. |
//! | [`Power`] | Estimates how many participants the study needs. |
//!
//! # Example
//!
//! ```
//! use lagfair::trial::Outcome;
//! use lagfair_study::{Conductor, Materials, Played, Results, Step, Study};
//!
//! let text = r#"
//!     version = 1
//!     title = "Aiming"
//!     game = "aim"
//!     consent = "You may stop at any time."
//!
//!     [[factor]]
//!     name = "latency_ms"
//!     levels = [0, 60, 120]
//! "#;
//! let greeting = lagfair_games::by_name("aim")?.greeting().clone();
//! let study = Study::new(text.to_owned(), Materials::new(greeting))?;
//! assert_eq!(study.schedule(0).len(), 3);
//!
//! let mut conductor = Conductor::new(Results::in_memory(&study)?);
//! let participant = conductor.results.join(0)?;
//! if let Step::Round(round, _) = conductor.step(&participant)? {
//!     let played = Played { outcome: Outcome::new(17.0), ..Played::default() };
//!     conductor.results.finish_round(&participant.id, &round, &played)?;
//! }
//! assert_eq!(conductor.results.snapshot()?.records.len(), 1);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod answers;
mod columns;
mod conductor;
mod error;
pub mod file;
mod materials;
mod order;
mod power;
mod results;
mod round;
mod round_builder;
mod schedule;
mod simulate;
mod study;
mod tables;
mod warnings;

pub use conductor::{Conductor, Step};
pub use error::{Error, ParticipantError, Result, ResultsError, StudyFileError};
pub use materials::Materials;
pub use power::{Power, PowerRow};
pub use results::{
    Event, Flags, Form, Links, Participant, Played, Record, Results, Snapshot, is_secret,
    new_secret,
};
pub use round::{Choices, ScheduledRound};
pub use simulate::simulate;
pub use study::Study;
pub use warnings::warnings;
