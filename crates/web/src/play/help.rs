//! The help that a player gets in free play: none, a profile's, or the values of the sliders.

use std::time::Duration;

use lagfair::edit::{Catalogue, EditorLink, Property};
use lagfair::spec::{Curve, GroupSpec, LevelSpec, ProfileSpec};
use lagfair::trial::{Greeting, Values};
use lagfair::{Compensator, Profile, ProfileWatcher};
use lagfair_games::ReferenceGame;
use lagfair_games::live::Round;

use super::messages::HelpMode;
use super::options::{EDITOR_KEY, PlayOptions, ProfileChoice};

const MANUAL_LEVEL: &str = "manual";

pub(super) struct Help {
    game: &'static ReferenceGame,
    pub(super) mode: HelpMode,
    /// One player for each mode. All are kept up to date, so that a switch shows at once.
    players: [Compensator; 3],
    choice: ProfileChoice,
    editor: Option<EditorLink>,
    watcher: Option<ProfileWatcher>,
    /// Why the chosen profile's file cannot be used as it is now.
    file_error: Option<String>,
}

impl Help {
    pub(super) fn new(game: &'static ReferenceGame, settings: &Values) -> Self {
        Self {
            game,
            mode: HelpMode::Off,
            players: std::array::from_fn(|_| {
                game.greeting().player_with(&Profile::default(), settings)
            }),
            choice: ProfileChoice::default(),
            editor: None,
            watcher: None,
            file_error: None,
        }
    }

    /// Returns the player whose help is in force.
    pub(super) fn player(&self) -> &Compensator {
        &self.players[self.mode as usize]
    }

    pub(super) fn player_mut(&mut self) -> &mut Compensator {
        &mut self.players[self.mode as usize]
    }

    pub(super) fn sample(&mut self, at: Duration, round_trip_ms: f64) {
        for player in &mut self.players {
            player.sample(at, round_trip_ms);
        }
    }

    /// Makes automatic help follow the profile with this key.
    pub(super) fn choose_profile(&mut self, key: &str, options: &PlayOptions) {
        if key == self.choice.key {
            return;
        }
        let choices = options.profile_choices(self.game);
        self.choice = choices.into_iter().find(|choice| choice.key == key).unwrap_or_default();
        let automatic = &mut self.players[HelpMode::Automatic as usize];
        automatic.set_override(None);
        automatic.set_profile(self.choice.profile());
        self.file_error = None;
        self.watcher = self.choice.file.as_ref().and_then(|file| ProfileWatcher::new(file).ok());
        self.editor = None;
        if key == EDITOR_KEY {
            self.editor = EditorLink::on_port(self.game.name, options.link_port).ok();
        }
    }

    /// Makes manual help give these values at any latency.
    pub(super) fn set_manual_values(&mut self, values: &Values) {
        let manual = &mut self.players[HelpMode::Manual as usize];
        manual.set_profile(manual_profile(self.game.greeting(), values));
        // The profile was just made with this level.
        let _ = manual.set_level(Some(MANUAL_LEVEL));
    }

    /// Takes up any change of the profile's file or from the editor, and moves help on to `now`.
    pub(super) fn update(&mut self, now: Duration, round: &Round) {
        if let Some(watcher) = &self.watcher {
            match watcher.apply([&mut self.players[HelpMode::Automatic as usize]]) {
                Ok(true) => self.file_error = None,
                Ok(false) => {}
                Err(error) => self.file_error = Some(error.to_string()),
            }
        }
        self.serve_editor(now, round);
        for player in &mut self.players {
            player.update(now);
        }
    }

    /// Returns the latency that the editor asks to be added, in ms.
    pub(super) fn editor_delay_ms(&self) -> f64 {
        self.editor.as_ref().map_or(0.0, |editor| editor.input_delay().as_secs_f64() * 1000.0)
    }

    /// Returns a short name for the help in force, or `None` if there is none.
    pub(super) fn label(&self) -> Option<&str> {
        match self.mode {
            _ if !self.game.greeting().is_driven_by(self.player().profile()) => None,
            HelpMode::Automatic if self.editor_help_ms() == Some(0.0) => None,
            HelpMode::Automatic => Some(&self.choice.label),
            HelpMode::Manual => Some("Manual"),
            HelpMode::Off => None,
        }
    }

    /// Returns a sentence about what the help in force does.
    pub(super) fn about(&self) -> &'static str {
        match self.mode {
            HelpMode::Off => "The game plays as designed, whatever the latency.",
            HelpMode::Automatic => self.choice.about,
            HelpMode::Manual => "These values apply at any latency.",
        }
    }

    /// Returns a sentence for each reason why the game differs from what the panel's controls say.
    pub(super) fn warnings(&self) -> Vec<String> {
        let mut warnings = Vec::new();
        if self.editor_delay_ms() > 0.0 {
            warnings.push(format!("The editor adds {:.0} ms of latency.", self.editor_delay_ms()));
        }
        if self.mode != HelpMode::Automatic {
            return warnings;
        }
        if self.editor.as_ref().is_some_and(|editor| !editor.is_connected()) {
            warnings.push("No editor is connected. Start one with lagfair edit.".to_owned());
        }
        match self.editor_help_ms() {
            Some(0.0) => warnings.push("The editor has switched help off.".to_owned()),
            Some(ms) => warnings.push(format!("The editor sets the help for {ms:.0} ms.")),
            None => {}
        }
        if let Some(error) = &self.file_error {
            warnings.push(format!("An earlier version of the profile is in use. {error}"));
        }
        let unused = self.game.unused_parts(self.player().profile());
        if !unused.is_empty() {
            let list = unused.join(", ");
            warnings.push(format!("This game has nothing for these parts of the profile: {list}."));
        }
        warnings
    }

    /// Returns the latency that the editor wants help for, in ms. A value of 0 means no help.
    fn editor_help_ms(&self) -> Option<f64> {
        self.editor.as_ref()?.help_at_ms()
    }

    /// Takes the editor's changes, and answers it with the game's attributes and their values.
    fn serve_editor(&mut self, now: Duration, round: &Round) {
        let Some(editor) = &mut self.editor else { return };
        editor.poll([&mut self.players[HelpMode::Automatic as usize]]);
        editor.list_if_asked(|| {
            let attributes = self.game.greeting().attributes.iter().map(|attribute| Property {
                name: attribute.name.clone(),
                value: vec![round.base(&attribute.name)],
                fix: None,
            });
            Catalogue { attributes: attributes.collect(), objects: Vec::new() }
        });
        if self.mode == HelpMode::Automatic {
            editor.report_if_due(now, &self.players[self.mode as usize], Vec::new);
            return;
        }
        // The editor must show the values in force. A latency of 0 tells it that its help is off.
        // Neither of the other modes' factors depend on latency, so this changes no help.
        let in_force = &mut self.players[self.mode as usize];
        in_force.set_override(Some(0.0));
        editor.report_if_due(now, in_force, Vec::new);
        in_force.set_override(None);
    }
}

/// Returns a profile whose one level gives the chosen values at any latency.
fn manual_profile(greeting: &Greeting, chosen: &Values) -> Profile {
    let mut groups = Vec::new();
    let mut values = Values::new();
    for attribute in &greeting.attributes {
        let value = chosen.get(&attribute.name).copied().unwrap_or(attribute.neutral);
        if value == attribute.neutral {
            continue;
        }
        let mode = attribute.mode();
        let flat = Curve::Points(vec![[1.0, mode.neutral()]]);
        groups.push(GroupSpec { mode, ..GroupSpec::new(&attribute.name, flat) });
        let allowed = value.clamp(attribute.min, attribute.max);
        values.insert(attribute.name.clone(), attribute.to_profile(allowed));
    }
    let levels = vec![LevelSpec { name: MANUAL_LEVEL.to_owned(), latency_ms: None, values }];
    Profile::new(ProfileSpec { groups, levels, ..Default::default() }).unwrap_or_default()
}
