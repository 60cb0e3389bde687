//! Everything that reaches a game's players from outside: latency, profiles and the editor.

use std::fmt::Write;
use std::hash::Hash;
use std::net::IpAddr;
use std::path::PathBuf;
use std::time::Duration;

use lagfair::edit::{EDITOR_PORT, EditorLink};
use lagfair::listen::{Listener, PROBE_PORT, Reading};
use lagfair::trial::PROFILE_VARIABLE;
use lagfair::{Compensator, MAX_LATENCY_MS, Profile, ProfileWatcher, millis};

use crate::asked::Asked;
use crate::rounds::Rounds;
use crate::{Bindings, Mode, Playtest, Scene};

/// A probe sends few readings, and asking for them is a system call.
const LISTEN_EVERY: Duration = Duration::from_millis(40);

/// How a plugin starts.
#[derive(Debug, Clone, PartialEq)]
pub struct Settings {
    /// The game's name.
    pub game: String,
    /// Where `lagfair probe` is, or `None` not to listen.
    pub probe_port: Option<u16>,
    /// Allows the editor, input delay and every mode but play. Any local program can then change
    /// the game's help.
    pub development: bool,
    /// Where `lagfair edit` is, or `None` not to connect.
    pub editor_port: Option<u16>,
    /// Who plays, unless the environment's `LAGFAIR_MODE` says.
    pub mode: Mode,
    /// How a playtest goes.
    pub playtest: Playtest,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            game: "game".to_owned(),
            probe_port: Some(PROBE_PORT),
            development: false,
            editor_port: Some(EDITOR_PORT),
            mode: Mode::Play,
            playtest: Playtest::default(),
        }
    }
}

/// One of the streaming clients that a probe measures.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Client {
    /// By the host's number for it.
    Number(u32),
    /// By its address.
    Address(IpAddr),
}

/// A game's local player, and what keeps that and any other player up to date.
#[derive(Debug)]
pub struct Driver {
    /// The player whom the shared world follows.
    pub player: Compensator,
    pub(crate) settings: Settings,
    pub(crate) now: Duration,
    pub(crate) rounds: Option<Rounds>,
    pub(crate) notices: Vec<String>,
    listener: Option<Listener>,
    listened_at: Option<Duration>,
    readings: Vec<Reading>,
    watcher: Option<ProfileWatcher>,
    /// The environment has named a profile, so the game's own is passed over.
    is_profile_given: bool,
    editor: Option<EditorLink>,
    asked: Asked,
    chosen_delay_ms: f64,
    /// The latency that development imposes on every player: in the last frame, and in this one.
    imposed_ms: [Option<f64>; 2],
}

impl Driver {
    /// A game with no profile yet, unless in development the environment's `LAGFAIR_PROFILE` names one.
    pub fn new(mut settings: Settings) -> Self {
        let mut notices = Vec::new();
        settings.mode = settings.mode.in_force(settings.development, &mut notices);
        let tunes = settings.development && settings.mode == Mode::Play;
        let editor = settings.editor_port.filter(|_| tunes).and_then(|port| {
            let failed = |error: &_| notices.push(format!("cannot look for the editor: {error}"));
            EditorLink::on_port(&settings.game, port).inspect_err(failed).ok()
        });
        let probe_port = settings.probe_port.filter(|_| settings.mode != Mode::Trials);
        let given = std::env::var_os(PROFILE_VARIABLE);
        let given = given.filter(|path| settings.development && !path.is_empty());
        let mut driver = Self {
            player: Compensator::new(Profile::default()),
            settings,
            now: Duration::ZERO,
            rounds: None,
            notices,
            listener: probe_port.map(Listener::on_port),
            listened_at: None,
            readings: Vec::new(),
            watcher: None,
            is_profile_given: false,
            editor,
            asked: Asked::default(),
            chosen_delay_ms: 0.0,
            imposed_ms: [None; 2],
        };
        if let Some(path) = given {
            driver.load(path.into());
            driver.is_profile_given = true;
        }
        driver
    }

    /// The settings in force.
    pub fn settings(&self) -> &Settings {
        &self.settings
    }

    /// The time of the last update.
    pub fn now(&self) -> Duration {
        self.now
    }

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

    fn note_fault(&mut self, fault: impl std::fmt::Display) {
        let has_none = self.player.profile().groups().is_empty();
        let result =
            if has_none { "The game runs unscaled" } else { "The last good profile stays" };
        self.notices.push(format!("{fault}. {result}"));
    }

    /// Starts a frame. With `several_players`, no client's latency reaches the local player, since
    /// that would scale the world that they share.
    pub fn update(&mut self, now: Duration, several_players: bool) {
        self.now = now;
        self.listen(several_players);
        if let Some(Err(fault)) = self.watcher.as_ref().map(|file| file.apply([&mut self.player])) {
            self.note_fault(fault);
        }
        if let Some(editor) = &mut self.editor {
            editor.poll([&mut self.player]);
        }
        if let Some(rounds) = &mut self.rounds {
            rounds.update(now, self.player.measured_ms());
        }
        self.impose();
        self.player.update(now);
    }

    /// Brings another player up to this frame: the profile, their client's readings, and whatever
    /// development imposes.
    pub fn tend(&self, other: &mut Compensator, client: Option<Client>) {
        if !other.profile().is(self.player.profile()) {
            other.set_profile(self.player.profile().clone());
        }
        let is_theirs = |reading: &&Reading| match client {
            Some(Client::Number(number)) => reading.client == number,
            Some(Client::Address(address)) => reading.address == Some(address),
            None => false,
        };
        self.readings.iter().filter(is_theirs).for_each(|reading| reading.apply(self.now, other));
        if self.imposed_ms != [None; 2] {
            other.set_override(self.imposed_ms[1]);
        }
        if self.rounds.is_some() && other.held() != self.player.held() {
            other.hold(self.player.held().cloned());
            other.settle();
        }
        other.update(self.now);
    }

    /// With several players: the probe's readings in this frame, by which to tell who is there.
    pub fn readings(&self) -> &[Reading] {
        &self.readings
    }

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

    /// Lines for the engine's log.
    pub fn take_notices(&mut self) -> Vec<String> {
        std::mem::take(&mut self.notices)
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

    fn listen(&mut self, several_players: bool) {
        self.readings.clear();
        let rested = self.listened_at.is_none_or(|then| self.now.abs_diff(then) >= LISTEN_EVERY);
        let Some(listener) = self.listener.as_mut().filter(|_| rested) else { return };
        self.listened_at = Some(self.now);
        if several_players {
            self.readings.extend(listener.poll(self.now));
        } else {
            listener.feed(self.now, &mut self.player);
        }
    }
}
