//! What a developer tunes with: input delay, the editor and the overlay.

use std::fmt::Write;
use std::hash::Hash;
use std::time::Duration;

use lagfair::edit::EditorLink;
use lagfair::{MAX_LATENCY_MS, millis};

use super::Driver;
use crate::rounds::Rounds;
use crate::{Bindings, Mode, Scene};

impl Driver {
    /// In development, delays input by this much and helps as at that latency. 0 ends it.
    pub fn set_input_delay(&mut self, delay_ms: f64) {
        let allowed = self.settings.development && delay_ms > 0.0;
        self.chosen_delay_ms = if allowed { delay_ms.min(MAX_LATENCY_MS) } else { 0.0 };
    }

    /// How long to hold this frame's input.
    pub fn input_delay(&self) -> Duration {
        match (&self.rounds, self.sampling_editor()) {
            (Some(rounds), _) => rounds.input_delay(),
            (None, Some(editor)) => editor.input_delay(),
            (None, None) => millis(self.chosen_delay_ms),
        }
    }

    /// Whether `lagfair edit` is connected.
    pub fn is_being_edited(&self) -> bool {
        self.editor.as_ref().is_some_and(EditorLink::is_connected)
    }

    /// The scene has changed so much that the editor should list it again.
    pub fn relist(&mut self) {
        self.editor.iter_mut().for_each(EditorLink::relist);
    }

    /// Notes that the game's code asks for an attribute, so that the editor can list it.
    pub fn note_asked(&self, attribute: &str, base: &[f64]) {
        if self.editor.is_some() {
            self.asked.note(attribute, base);
        }
    }

    /// Gives the editor what it is waiting for.
    pub fn serve_editor<Id: Copy + Eq + Hash, Key: Clone + Eq + Hash>(
        &mut self,
        bindings: &Bindings<Id, Key>,
        scene: &mut impl Scene<Id = Id, Key = Key>,
    ) {
        let Some(editor) = &mut self.editor else { return };
        if self.asked.has_grown() {
            editor.relist();
        }
        editor.list_if_asked(|| {
            let mut catalogue = bindings.catalogue(scene);
            catalogue.attributes.extend(self.asked.list());
            catalogue
        });
        editor.report_if_due(self.now, &self.player, || bindings.live_values(scene));
    }

    /// What the development overlay should say. It is empty while there is nothing to tell, and
    /// never gives away a round's condition.
    pub fn overlay(&self) -> String {
        let tunes = self.settings.development && self.settings.mode == Mode::Play;
        let Some(latency_ms) = self.player.latency_ms().filter(|_| tunes) else {
            return self.rounds.as_ref().map(Rounds::caption).unwrap_or_default();
        };
        let delay_ms = self.input_delay().as_secs_f64() * 1000.0;
        let mut text = format!("Input delayed {delay_ms:.0} ms\nHelp as at {latency_ms:.0} ms");
        for (name, value) in self.player.factors().take(8) {
            let _ = write!(text, "\n{name} {value:.2}");
        }
        text
    }

    pub(crate) fn impose(&mut self) {
        let imposed_ms = match (&self.rounds, self.sampling_editor()) {
            (Some(rounds), _) => rounds.trial().map(|trial| trial.latency_ms),
            (None, Some(editor)) => editor.help_at_ms(),
            (None, None) => Some(self.chosen_delay_ms).filter(|&ms| ms > 0.0),
        };
        self.imposed_ms = [self.imposed_ms[1], imposed_ms];
        // Otherwise the override is the game's own to set.
        if self.imposed_ms != [None; 2] {
            self.player.set_override(imposed_ms);
        }
    }

    fn sampling_editor(&self) -> Option<&EditorLink> {
        let samples =
            |link: &&EditorLink| link.help_at_ms().is_some() || !link.input_delay().is_zero();
        self.editor.as_ref().filter(samples)
    }
}
