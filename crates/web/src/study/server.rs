//! The state that all of a study's pages and rounds share.

use std::collections::HashMap;
use std::sync::Arc;

use lagfair_study::{Conductor, Error, Links, Participant, Results, Study};
use parking_lot::Mutex;

use super::error_page::ErrorPage;
use super::outside_game::OutsideGame;

/// A study in progress. Pass it to [`Server::start_study`](crate::Server::start_study).
pub struct StudyServer {
    pub(super) study: Study,
    pub(super) conductor: Mutex<Conductor>,
    pub(super) links: Links,
    pub(super) first_place: usize,
    pub(super) outside_game: Option<Mutex<OutsideGame>>,
    /// What participants are doing that the results do not show, by their ids.
    activities: Mutex<HashMap<String, Activity>>,
    /// The number of the last round that each participant may no longer play. A running game looks
    /// here rather than in the results, because it must not wait for the disk.
    closed_rounds: Mutex<HashMap<String, usize>>,
    /// The ids of those who have withdrawn since the server started, by the secrets in their links.
    withdrawn_ids: Mutex<HashMap<String, String>>,
    last_error: Mutex<Option<String>>,
    on_error: fn(&str),
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Activity {
    Playing,
    /// The participant's last round in an outside game could not be played or saved.
    Failed,
}

impl StudyServer {
    /// Creates a server that continues from whatever `results` already holds.
    ///
    /// New participants get places in the study's order from `first_place` on, counted from 0.
    /// Rounds are played in `outside_game` if there is one, and otherwise in the browser.
    /// `on_error` is called with the message of each error that the experimenter should know of.
    #[must_use]
    pub fn new(
        results: Results,
        links: Links,
        first_place: usize,
        outside_game: Option<OutsideGame>,
        on_error: fn(&str),
    ) -> Arc<Self> {
        Arc::new(Self {
            study: results.study.clone(),
            conductor: Mutex::new(Conductor::new(results)),
            links,
            first_place,
            outside_game: outside_game.map(Mutex::new),
            activities: Mutex::default(),
            closed_rounds: Mutex::default(),
            withdrawn_ids: Mutex::default(),
            last_error: Mutex::default(),
            on_error,
        })
    }

    /// Returns the path of the experimenter's page. It has a secret that participants must not see.
    #[must_use]
    pub fn live_path(&self) -> String {
        format!("/live/{}", self.links.live_secret)
    }

    pub(crate) fn join_token(&self) -> String {
        self.links.join_token.clone()
    }

    /// Runs `job` for a request's handler, and turns its error into the page to show.
    pub(super) fn with_conductor<T>(
        &self,
        job: impl FnOnce(&mut Conductor) -> lagfair_study::Result<T>,
    ) -> Result<T, ErrorPage> {
        // The disk may take a while, and the tasks that carry frames must not wait for it.
        match tokio::task::block_in_place(|| job(&mut self.conductor.lock())) {
            Ok(value) => Ok(value),
            Err(Error::Refused(reason)) => Err(ErrorPage::refused(reason)),
            Err(error) => {
                self.report_error(&error);
                Err(ErrorPage::not_saved())
            }
        }
    }

    /// Returns the participant whose own link, or spare link, has this secret.
    pub(super) fn find_participant(&self, secret: &str) -> Result<Option<Participant>, ErrorPage> {
        self.with_conductor(|conductor| match self.links.owner_of_spare(secret) {
            Some(id) => conductor.results.by_id(id),
            None => conductor.results.by_secret(secret),
        })
    }

    /// Erases the participant whose link has this secret, and returns the id that they had.
    ///
    /// A repeated request, as from a double click, succeeds although nobody is left to erase.
    pub(super) fn withdraw(&self, secret: &str) -> Result<String, ErrorPage> {
        if let Some(participant) = self.find_participant(secret)? {
            self.with_conductor(|conductor| {
                conductor.results.withdraw(&participant.id)?;
                // This is done under the lock, so that a repeated request finds one or the other.
                self.withdrawn_ids.lock().insert(secret.to_owned(), participant.id.clone());
                Ok(())
            })?;
            self.close_rounds_up_to(&participant.id, usize::MAX);
        }
        self.withdrawn_ids.lock().get(secret).cloned().ok_or_else(ErrorPage::unknown_link)
    }

    /// Excludes a participant and ends any round that they are in, or takes them back.
    pub(super) fn set_excluded(&self, id: &str, is_excluded: bool) -> Result<(), ErrorPage> {
        self.with_conductor(|conductor| conductor.results.set_excluded(id, is_excluded))?;
        let last_closed_round = if is_excluded { usize::MAX } else { 0 };
        self.close_rounds_up_to(id, last_closed_round);
        Ok(())
    }

    /// Tells the experimenter of an error, unless it is the same as the last one.
    pub(super) fn report_error(&self, error: &impl std::error::Error) {
        let message = error.to_string();
        let previous = self.last_error.lock().replace(message.clone());
        if previous.as_ref() != Some(&message) {
            (self.on_error)(&message);
        }
    }

    pub(super) fn last_error(&self) -> Option<String> {
        self.last_error.lock().clone()
    }

    pub(super) fn activity(&self, id: &str) -> Option<Activity> {
        self.activities.lock().get(id).copied()
    }

    pub(super) fn set_activity(&self, id: &str, activity: Option<Activity>) {
        let mut activities = self.activities.lock();
        match activity {
            Some(activity) => activities.insert(id.to_owned(), activity),
            None => activities.remove(id),
        };
    }

    /// Returns the id of a participant who is in a round now, if any is.
    pub(super) fn current_player(&self) -> Option<String> {
        find_player(&self.activities.lock()).cloned()
    }

    /// Marks a participant as playing unless anyone is already, and returns whether it did.
    pub(super) fn claim_outside_game(&self, id: &str) -> bool {
        let mut activities = self.activities.lock();
        let is_free = self.outside_game.is_some() && find_player(&activities).is_none();
        if is_free {
            activities.insert(id.to_owned(), Activity::Playing);
        }
        is_free
    }

    /// Makes each of a participant's pages move on if it shows a round up to this number.
    pub(super) fn close_rounds_up_to(&self, id: &str, last_round: usize) {
        self.closed_rounds.lock().insert(id.to_owned(), last_round);
    }

    pub(super) fn is_round_closed(&self, id: &str, round: usize) -> bool {
        self.closed_rounds.lock().get(id).is_some_and(|&last_round| round <= last_round)
    }
}

fn find_player(activities: &HashMap<String, Activity>) -> Option<&String> {
    activities.iter().find(|(_, activity)| **activity == Activity::Playing).map(|(id, _)| id)
}
