//! The profiles and traces that players can pick from, and the choices that a page starts with.

use std::path::PathBuf;

use lagfair::Profile;
use lagfair::link::Jitter;
use lagfair::trial::Values;
use lagfair_games::ReferenceGame;

/// The key of the choice of profile that connects a game to the editor.
pub(super) const EDITOR_KEY: &str = "editor";
/// The key of the profile that the user gave on the command line.
const OWN_KEY: &str = "own";

/// The profiles and traces that the games offer besides their own, and the choices that a page
/// starts with.
#[derive(Debug, Clone, Default)]
pub struct PlayOptions {
    /// Profiles from published studies, with their names. Each is offered by the games that it
    /// drives.
    pub published_profiles: Vec<(String, Profile)>,
    /// The user's profile, which its game starts with.
    pub own_profile: Option<OwnProfile>,
    /// Whether every game starts with the profile that is open in the editor.
    pub starts_with_editor: bool,
    /// A recording of latency, which a page starts with.
    pub trace: Option<NamedTrace>,
    /// The added round trip that a page starts with, in ms.
    pub delay_ms: f64,
    /// The games' settings. Each game takes those that it has.
    pub settings: Values,
    /// The loopback port on which games look for the editor.
    pub link_port: u16,
}

/// A profile that the user gave for one game.
#[derive(Debug, Clone)]
pub struct OwnProfile {
    /// The only game that offers the profile.
    pub game: &'static ReferenceGame,
    /// The name that the page shows for the profile.
    pub name: String,
    /// The profile as it was when the server started.
    pub profile: Profile,
    /// The profile's file, which is read again whenever it changes. A preset has none.
    pub file: Option<PathBuf>,
}

/// A latency that changes with time.
#[derive(Debug, Clone)]
pub struct NamedTrace {
    /// The name that the page shows for the trace.
    pub name: String,
    /// The median round trip, in ms.
    pub median_ms: f64,
    /// How the round trip varies around its median.
    pub jitter: Jitter,
}

/// One entry in a game's list of profiles.
#[derive(Debug, Clone, Default)]
pub(super) struct ProfileChoice {
    /// What the page sends to pick it.
    pub(super) key: String,
    pub(super) label: String,
    /// What it does for the player, as a sentence.
    pub(super) about: &'static str,
    origin: ProfileOrigin,
    /// The file that is read again whenever it changes.
    pub(super) file: Option<PathBuf>,
}

/// Where a choice's profile comes from.
#[derive(Debug, Clone, Default)]
enum ProfileOrigin {
    /// There is no profile, or none until the editor sends one.
    #[default]
    Empty,
    /// The profile's TOML text, which is parsed only if this choice is picked.
    Text(&'static str),
    Parsed(Profile),
}

impl ProfileChoice {
    /// Returns the profile that this choice starts with.
    pub(super) fn profile(&self) -> Profile {
        match &self.origin {
            ProfileOrigin::Empty => Profile::default(),
            ProfileOrigin::Text(text) => Profile::from_toml(text).unwrap_or_default(),
            ProfileOrigin::Parsed(profile) => profile.clone(),
        }
    }
}

impl PlayOptions {
    /// The most latency that can be added, in ms. Held frames take memory, and no game is playable
    /// beyond it.
    pub const MAX_ADDED_MS: f64 = 2000.0;

    /// Returns the profiles that `game` offers. The user's own comes first, and the editor's last.
    pub(super) fn profile_choices(&self, game: &ReferenceGame) -> Vec<ProfileChoice> {
        let own = self.own_profile.as_ref().filter(|own| own.game.name == game.name);
        let mut choices = Vec::new();
        choices.extend(own.map(|own| ProfileChoice {
            key: OWN_KEY.to_owned(),
            label: own.name.clone(),
            about: "This is the profile that you gave on the command line.",
            origin: ProfileOrigin::Parsed(own.profile.clone()),
            file: own.file.clone(),
        }));
        choices.extend(game.techniques.iter().map(|technique| ProfileChoice {
            key: technique.name.to_owned(),
            label: technique.label.to_owned(),
            about: technique.about,
            origin: ProfileOrigin::Text(technique.profile),
            file: None,
        }));
        for (name, profile) in &self.published_profiles {
            if game.greeting().is_driven_by(profile) && own.is_none_or(|own| own.name != *name) {
                choices.push(ProfileChoice {
                    key: name.clone(),
                    label: format!("Published: {name}"),
                    about: "These are the values that a published study chose by hand.",
                    origin: ProfileOrigin::Parsed(profile.clone()),
                    file: None,
                });
            }
        }
        choices.push(ProfileChoice {
            key: EDITOR_KEY.to_owned(),
            label: "From the editor".to_owned(),
            about: "The game follows the profile that is open in lagfair edit.",
            ..ProfileChoice::default()
        });
        choices
    }

    /// Returns those of the user's settings that `game` has.
    pub(super) fn settings_for(&self, game: &ReferenceGame) -> Values {
        let mut settings = self.settings.clone();
        settings.retain(|name, _| game.greeting().settings.iter().any(|each| each.name == *name));
        settings
    }

    /// Returns the traces to pick from. The user's own comes first.
    pub(super) fn traces(&self) -> impl Iterator<Item = NamedTrace> {
        let built_in = |name: &str, trace: &[[f64; 2]]| NamedTrace {
            name: name.to_owned(),
            median_ms: 0.0,
            jitter: Jitter { trace: trace.into(), ..Default::default() },
        };
        self.trace.clone().into_iter().chain([
            built_in("A step of 120 ms every 5 s", &[[0.0, 0.0], [5000.0, 120.0]]),
            built_in("A short spike every 3 s", &[[0.0, 250.0], [200.0, 0.0], [2000.0, 0.0]]),
        ])
    }
}
