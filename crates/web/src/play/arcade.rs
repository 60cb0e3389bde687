//! The profiles and traces that players can pick from.

use include_dir::{Dir, include_dir};
use lagfair::Profile;
use lagfair::link::Jitter;
use lagfair::spec::{Curve, GroupSpec, LevelSpec, ProfileSpec};
use lagfair::trial::{Greeting, Values};

/// One for each technique of each game, as `GAME.TECHNIQUE.toml`.
static CALIBRATED: Dir = include_dir!("$CARGO_MANIFEST_DIR/profiles");

pub(super) const MANUAL: &str = "manual";

/// What the games offer besides their own.
#[derive(Debug, Clone, Default)]
pub struct Arcade {
    /// Profiles with their names. Each is offered by the games that it drives.
    pub profiles: Vec<(String, Profile)>,
    /// The name of the one that is picked at first, in place of the game's first technique.
    pub first_profile: Option<String>,
    /// A recording of latency, which is picked at first.
    pub trace: Option<NamedTrace>,
    /// The added latency at first.
    pub delay_ms: f64,
    /// The game's settings. Each game takes those that it has.
    pub settings: Values,
    /// Where games look for the editor.
    pub link_port: u16,
}

/// A latency that changes with time.
#[derive(Debug, Clone)]
pub struct NamedTrace {
    /// What the page calls it.
    pub name: String,
    /// Its usual round trip.
    pub median_ms: f64,
    /// How it varies around that.
    pub jitter: Jitter,
}

impl Arcade {
    /// The most latency that can be added. Held frames take memory, and no game is playable beyond it.
    pub const MOST_ADDED_MS: f64 = 2000.0;

    /// The name of the choice of profile that connects a game to the editor.
    pub const FROM_THE_EDITOR: &str = "editor";

    /// The text of the calibrated profile for one of a reference game's techniques.
    pub fn calibrated(game: &str, technique: &str) -> Option<&'static str> {
        CALIBRATED.get_file(format!("{game}.{technique}.toml"))?.contents_utf8()
    }

    pub(super) fn profiles_for(&self, greeting: &Greeting) -> Vec<(String, Profile)> {
        let techniques = greeting.techniques.iter().map(|technique| technique.name.as_str());
        let calibrated = techniques
            .chain(greeting.techniques.is_empty().then_some("scaling"))
            .filter_map(|name| {
                Some((
                    name.to_owned(),
                    Profile::from_toml(Self::calibrated(&greeting.game, name)?).ok()?,
                ))
            });
        let offered = self.profiles.iter().filter(|(_, profile)| greeting.is_driven_by(profile));
        calibrated.chain(offered.cloned()).collect()
    }

    pub(super) fn traces(&self) -> impl Iterator<Item = NamedTrace> {
        let made_up = |name: &str, trace: &[[f64; 2]]| NamedTrace {
            name: name.to_owned(),
            median_ms: 0.0,
            jitter: Jitter { trace: trace.into(), ..Default::default() },
        };
        self.trace.clone().into_iter().chain([
            made_up("A step of 120 ms every 5 s", &[[0.0, 0.0], [5000.0, 120.0]]),
            made_up("A short spike every 3 s", &[[0.0, 250.0], [200.0, 0.0], [2000.0, 0.0]]),
        ])
    }
}

/// A profile whose one level, [`MANUAL`], gives these values at any latency.
pub(super) fn manual_profile(greeting: &Greeting, chosen: &Values) -> Profile {
    let (mut groups, mut values) = (Vec::new(), Values::new());
    for attribute in &greeting.attributes {
        let Some(value) = chosen.get(&attribute.name).filter(|&&value| value != attribute.neutral)
        else {
            continue;
        };
        let (name, mode) = (&attribute.name, attribute.mode());
        groups.push(GroupSpec {
            mode,
            ..GroupSpec::new(name, Curve::Points(vec![[1.0, mode.neutral()]]))
        });
        values
            .insert(name.clone(), attribute.to_profile(value.clamp(attribute.min, attribute.max)));
    }
    let levels = vec![LevelSpec { name: MANUAL.to_owned(), latency_ms: None, values }];
    Profile::new(ProfileSpec { groups, levels, ..Default::default() }).unwrap_or_default()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_technique_of_every_game_has_a_profile_that_helps() {
        for game in lagfair_games::all() {
            let (greeting, arcade) = (game.greeting(), Arcade::default());
            assert_eq!(
                arcade.profiles_for(greeting).len(),
                greeting.techniques.len().max(1),
                "{}",
                greeting.game
            );
            for (name, profile) in arcade.profiles_for(greeting) {
                assert!(profile.attributes().all(|name| greeting.attribute(name).is_ok()));
                assert!(
                    profile
                        .groups()
                        .iter()
                        .any(|group| group.value_at(200.0, &|_| None) != group.mode.neutral()),
                    "{name}"
                );
            }
        }
    }
}
