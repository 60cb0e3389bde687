//! What every open page and connected game shares.

use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::Relaxed};
use std::sync::mpsc::SyncSender;

use lagfair::edit::{Project, Sample, Status};
use lagfair_editor::{Document, Matches, Reference, Tree};
use parking_lot::Mutex;

pub(super) type SharedWorkbench = Arc<Mutex<Workbench>>;

#[derive(Debug)]
pub(super) struct Workbench {
    pub(super) document: Document,
    /// Why the file on disk cannot be followed.
    pub(super) disk_error: Option<String>,
    /// The games that are connected. The last is the one that is shown.
    pub(super) games: Vec<ConnectedGame>,
    /// The last game that said how to run its bot. It can be calibrated after it has left.
    pub(super) linked_game: Option<LinkedGame>,
    /// Why the last game was turned away.
    pub(super) link_error: Option<String>,
    /// The objects of the game that is shown. The last game's tree stays after it has left.
    pub(super) tree: Tree,
    /// Whether a game has sent that tree.
    pub(super) has_catalogue: bool,
    /// A count that rises whenever the tree's rows change.
    pub(super) tree_version: u64,
    /// How often the games have been asked for a catalogue.
    pub(super) catalogue_requests: u64,
    /// What each of the profile's targets matches in the tree.
    pub(super) matches: Matches,
    /// The latency that linked games try out, in ms. At 0, they use their real latency.
    pub(super) sample_ms: f64,
    pub(super) help_is_on: bool,
    /// The calibrated profile that the open one is compared with.
    pub(super) reference: Option<Reference>,
    pub(super) calibration: Option<RunningCalibration>,
}

#[derive(Debug)]
pub(super) struct ConnectedGame {
    pub(super) id: usize,
    pub(super) name: String,
    pub(super) status: Status,
    /// Wakes the thread that brings the game up to date. A slow game skips to the newest state.
    pub(super) wake: SyncSender<()>,
}

/// A game of the user's own, and how to run its bot.
#[derive(Debug, Clone)]
pub(super) struct LinkedGame {
    pub(super) name: String,
    pub(super) folder: PathBuf,
    pub(super) command: String,
}

/// A calibration in progress. Dropping this stops it.
#[derive(Debug)]
pub(super) struct RunningCalibration {
    pub(super) max_trials: usize,
    pub(super) progress: Progress,
}

/// What a calibration's thread shares with the editor. Clones share it.
#[derive(Debug, Clone, Default)]
pub(super) struct Progress {
    pub(super) played: Arc<AtomicUsize>,
    pub(super) stopped: Arc<AtomicBool>,
}

impl Drop for RunningCalibration {
    fn drop(&mut self) {
        self.progress.stopped.store(true, Relaxed);
    }
}

impl Workbench {
    pub(super) fn new(document: Document) -> Self {
        Self {
            document,
            disk_error: None,
            games: Vec::new(),
            linked_game: None,
            link_error: None,
            tree: Tree::default(),
            has_catalogue: false,
            tree_version: 0,
            catalogue_requests: 0,
            matches: Matches::default(),
            sample_ms: 0.0,
            help_is_on: true,
            reference: None,
            calibration: None,
        }
    }

    /// Returns the latency that games should try out.
    pub(super) fn sample(&self) -> Sample {
        let help_at_ms = if !self.help_is_on {
            Some(0.0)
        } else if self.sample_ms > 0.0 {
            Some(self.sample_ms)
        } else {
            None
        };
        Sample { delay_ms: self.sample_ms, help_at_ms }
    }

    /// Returns true if the game that is shown gives no help although the editor asks for it.
    pub(super) fn game_has_help_off(&self) -> bool {
        let latency_ms = self.games.last().and_then(|game| game.status.latency_ms);
        self.help_is_on && latency_ms == Some(0.0)
    }

    pub(super) fn add_game(&mut self, game: ConnectedGame, project: Option<Project>) {
        if let Some(Project { folder, trial_command: Some(command) }) = project {
            self.linked_game = Some(LinkedGame { name: game.name.clone(), folder, command });
        }
        // Another game's tree must not be shown under this one's name.
        if self.games.last().is_some_and(|shown| shown.name != game.name) {
            self.clear_tree();
        }
        self.games.push(game);
        self.link_error = None;
        self.notify_games();
    }

    pub(super) fn remove_game(&mut self, id: usize) {
        let was_shown = self.is_shown(id);
        self.games.retain(|game| game.id != id);
        if was_shown && !self.games.is_empty() {
            self.clear_tree();
            self.catalogue_requests += 1;
            self.notify_games();
        }
    }

    pub(super) fn is_shown(&self, id: usize) -> bool {
        self.games.last().is_some_and(|shown| shown.id == id)
    }

    pub(super) fn set_tree(&mut self, tree: Tree) {
        // Pages keep what they have picked for as long as the rows stay the same.
        if !tree.has_rows_of(&self.tree) {
            self.tree_version += 1;
        }
        self.tree = tree;
        self.matches = Matches::default();
        self.has_catalogue = true;
    }

    fn clear_tree(&mut self) {
        self.set_tree(Tree::default());
        self.has_catalogue = false;
    }

    /// Has every game sent whatever has changed for it.
    pub(super) fn notify_games(&self) {
        for game in &self.games {
            // If the channel is full, the game is about to be brought up to date anyway.
            let _ = game.wake.try_send(());
        }
    }

    /// Takes up any change that another program has made to the profile's file.
    pub(super) fn follow_disk(&mut self) {
        let followed = self.document.follow_disk();
        if matches!(followed, Ok(true)) {
            self.notify_games();
        }
        self.disk_error = followed.err().map(|error| error.to_string());
    }
}
