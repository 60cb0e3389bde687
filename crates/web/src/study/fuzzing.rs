//! The fuzz targets' entry point to a participant's round.

use lagfair_study::{Links, Results, Step, Study};

use super::StudyServer;
use super::session::StudySession;
use crate::fuzzing::run_session;

/// Plays the first round of `study`. Each line of `text` is a message from the participant's page.
///
/// # Panics
///
/// Panics if the study does not start with a round of a reference game, or if the session
/// misbehaves.
pub fn study(study: &Study, text: &str) {
    let mut results = Results::in_memory(study).expect("a database in memory should open");
    let participant = results.join(0).expect("a new study should have room");
    let links = Links::random().expect("the system should supply random numbers");
    let server = StudyServer::new(results, links, 0, None, |error| panic!("{error}"));
    let Ok(Step::Round(round, _)) = server.conductor.lock().step(&participant) else {
        panic!("the study should start with a round")
    };
    let session = StudySession::new(server, participant, *round)
        .expect("the study should be played in the browser");
    run_session(session, text.lines());
}
