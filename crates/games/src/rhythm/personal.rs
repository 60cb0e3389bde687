//! Personal help, which shrinks for a player who does better than the designer intends.

use lagfair::spec::{PersonalSpec, ProfileSpec};
use lagfair::{Compensator, Profile};

/// A player's results are reported after each bar of this many notes.
pub(super) const NOTES_PER_BAR: usize = 8;

/// The settings that give a strong player less help.
#[derive(Debug, Clone, Copy)]
pub(super) struct PersonalHelp {
    /// How fast help shrinks. At 0, only a profile's own `[personal]` table shrinks it.
    pub(super) rate: f64,
    /// The share of notes that a player is meant to hit.
    pub(super) intended_hit_rate: f64,
}

impl PersonalHelp {
    pub(super) fn is_on(self) -> bool {
        self.rate > 0.0
    }

    /// Tells `player` how many notes of the last bar they hit.
    pub(super) fn report_bar(self, hits: usize, player: &mut Compensator) {
        let intended_hits = self.intended_hit_rate * NOTES_PER_BAR as f64;
        player.report_result(hits as f64 / intended_hits);
    }

    /// Puts the rate into the profile of `player`, unless it is 0 or is there already.
    pub(super) fn apply_rate(self, player: &mut Compensator) {
        let spec = player.profile().spec();
        let personal = Some(PersonalSpec { rate: self.rate, ..spec.personal.unwrap_or_default() });
        if !self.is_on() || spec.personal == personal {
            return;
        }
        // The setting's range is that of a valid rate, and only `[field]` could conflict with it.
        if let Ok(profile) = Profile::new(ProfileSpec { personal, field: None, ..spec.clone() }) {
            player.set_profile(profile);
        }
    }
}
