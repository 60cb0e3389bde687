//! The fuzz targets' entry point to free play and the blind comparison.

use std::sync::Arc;

use super::options::EDITOR_KEY;
use super::{ComparisonSession, PlayOptions, PlaySession};
use crate::fuzzing::run_session;

/// Plays a game. The first line is the game's name, and each other line is a message from its page.
pub fn play(text: &str) {
    let mut lines = text.lines();
    let game = lines.next().and_then(|name| lagfair_games::find(name).ok());
    // The editor's profile would open a socket.
    let Some(game) = game.filter(|_| !text.contains(EDITOR_KEY)) else { return };
    let session = PlaySession::new(game, Arc::default(), 1).expect("it has no settings");
    run_session(session, lines.clone());
    if let Some(plan) = &game.comparison {
        let session = ComparisonSession::new(game, plan, &PlayOptions::default(), 1);
        run_session(session.expect("its settings are the game's own"), lines);
    }
}
