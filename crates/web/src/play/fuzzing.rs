use std::sync::Arc;

use lagfair_games::live::Title;

use super::Session;
use crate::fuzzing::converse;

/// A game's name, and then what its page says.
pub fn play(text: &str) {
    let mut lines = text.lines();
    let title = lines.next().and_then(|name| Title::named(name).ok());
    // The editor's profile would open a socket.
    if let Some(title) = title.filter(|_| !text.contains(super::Arcade::FROM_THE_EDITOR)) {
        converse(Session::new(title, Arc::default(), 1).expect("it has no settings"), lines);
    }
}
