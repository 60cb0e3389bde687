//! Where the driver's profile comes from.

use std::path::PathBuf;

use lagfair::{Profile, ProfileWatcher};

use super::Driver;
use crate::Mode;

impl Driver {
    /// Changes profile, unless the environment named the present one or rounds are being played by it.
    pub fn set_profile(&mut self, profile: Profile) {
        if self.rounds.is_none() && !self.is_profile_given {
            self.player.set_profile(profile);
        }
    }

    /// Loads a profile's file now. In development, loads it again whenever it changes.
    pub fn load(&mut self, path: PathBuf) {
        if self.is_profile_given {
            return;
        }
        let watches = self.settings.development && self.settings.mode == Mode::Play;
        self.watcher = watches.then(|| ProfileWatcher::new(&path).ok()).flatten();
        match Profile::load(&path) {
            Ok(profile) => self.set_profile(profile),
            // A watcher finds the same fault, and reports it.
            Err(_) if self.watcher.is_some() => {}
            Err(fault) => self.report_profile(fault),
        }
    }

    /// Logs that the game's own profile cannot be used.
    pub fn report_profile(&mut self, fault: impl std::fmt::Display) {
        if !self.is_profile_given {
            self.note_fault(fault);
        }
    }

    pub(super) fn note_fault(&mut self, fault: impl std::fmt::Display) {
        let has_none = self.player.profile().groups().is_empty();
        let result =
            if has_none { "The game runs unscaled" } else { "The last good profile stays" };
        self.notices.push(format!("{fault}. {result}"));
    }
}
