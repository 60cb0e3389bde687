//! Everything that the rest of Lagfair needs to know about one reference game.

use std::sync::LazyLock;

use lagfair::Profile;
use lagfair::trial::{Game, Greeting, Outcome};

use crate::live::game::StartFn;

/// A game that several threads can play at once.
pub type SharedGame = Box<dyn Game + Send + Sync>;

/// One of the games that come with Lagfair: how to play it, and the words that describe it.
///
/// ```
/// let pong = lagfair_games::find("pong")?;
/// let river = pong.technique("river").expect("Pong has a river");
/// let profile = lagfair::Profile::from_toml(river.profile)?;
/// assert!(pong.unused_parts(&profile).is_empty());
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Debug)]
pub struct ReferenceGame {
    /// The game's name, as in its greeting and on the command line.
    pub name: &'static str,
    /// What the player tries to do, as a sentence.
    pub goal: &'static str,
    /// Which keys and buttons the player uses, as sentences.
    pub controls: &'static str,
    /// The kinds of help that the game offers. The first is the usual one.
    pub techniques: &'static [TechniqueProfile],
    /// A plain name for each attribute in the greeting.
    pub attributes: &'static [AttributeLabel],
    /// The figures on the card at the end of a round. The first is the score.
    pub figures: &'static [Figure],
    /// How the game is set up for a blind comparison, if its rounds are short and even enough.
    pub comparison: Option<ComparisonPlan>,
    /// Makes the headless game, which answers trials.
    pub(crate) headless: fn() -> SharedGame,
    /// The game's attributes, scores and settings.
    pub(crate) greeting: &'static LazyLock<Greeting>,
    /// Starts a round in real time.
    pub(crate) start: StartFn,
}

/// One kind of help in a reference game, with the profile that Lagfair ships for it.
#[derive(Debug)]
pub struct TechniqueProfile {
    /// The technique's name, as on the command line and in study files.
    pub name: &'static str,
    /// The name that a web page shows for the technique.
    pub label: &'static str,
    /// What the technique does for the player, as a sentence.
    pub about: &'static str,
    /// The TOML text of the profile that gives this help.
    pub profile: &'static str,
}

/// What a page calls one of a game's attributes.
#[derive(Debug)]
pub struct AttributeLabel {
    /// The attribute's name in the greeting and in profiles.
    pub name: &'static str,
    /// The name that a web page shows for the attribute.
    pub label: &'static str,
    /// The unit of the attribute's factor or offset.
    pub unit: Unit,
}

/// One number that tells how a round went.
#[derive(Debug)]
pub struct Figure {
    /// The name of the metric that the figure shows, or `None` if it shows the score.
    pub metric: Option<&'static str>,
    /// The name that the card of results shows for the figure.
    pub label: &'static str,
    /// The unit in which the figure is written.
    pub unit: Unit,
}

/// How a number is written for a player.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Unit {
    /// A whole number of things.
    Count,
    /// A share from 0 to 1, which is written as a percentage.
    Share,
    /// A multiple of the base value.
    Times,
    /// A time in milliseconds.
    Milliseconds,
}

/// The rounds of a blind comparison between local play, lag, and lag with help.
#[derive(Debug)]
pub struct ComparisonPlan {
    /// The setting that decides how long a round is.
    pub length_setting: &'static str,
    /// The value of the length setting for the practice round.
    pub practice_length: f64,
    /// The value of the length setting for the rounds that count.
    pub round_length: f64,
    /// The index in [`ReferenceGame::figures`] of the figure that the usual technique's profile
    /// was calibrated to restore.
    pub restored_figure: usize,
}

impl ReferenceGame {
    /// Returns the game's attributes, scores and settings.
    #[must_use]
    pub fn greeting(&self) -> &'static Greeting {
        self.greeting
    }

    /// Returns the technique with this name, if the game has one.
    #[must_use]
    pub fn technique(&self, name: &str) -> Option<&'static TechniqueProfile> {
        self.techniques.iter().find(|technique| technique.name == name)
    }

    /// Returns the label of the attribute with this name, if the game has one.
    #[must_use]
    pub fn attribute(&self, name: &str) -> Option<&'static AttributeLabel> {
        self.attributes.iter().find(|attribute| attribute.name == name)
    }

    /// Returns the attributes, objects and classes that `profile` targets and this game lacks.
    #[must_use]
    pub fn unused_parts<'a>(&self, profile: &'a Profile) -> Vec<&'a str> {
        let names = profile.targets().filter_map(|(_, target)| match target.attribute.as_deref() {
            Some(name) => self.attribute(name).is_none().then_some(name),
            None => target.object.as_deref().or(target.class.as_deref()),
        });
        names.collect()
    }
}

impl AttributeLabel {
    pub(crate) const fn new(name: &'static str, label: &'static str, unit: Unit) -> Self {
        Self { name, label, unit }
    }
}

impl Figure {
    /// Describes the game's score.
    pub(crate) const fn score(label: &'static str, unit: Unit) -> Self {
        Self { metric: None, label, unit }
    }

    /// Describes the metric called `name`.
    pub(crate) const fn metric(name: &'static str, label: &'static str, unit: Unit) -> Self {
        Self { metric: Some(name), label, unit }
    }

    /// Returns this figure's value in `outcome`, or `None` if the round did not measure it.
    #[must_use]
    pub fn value_in(&self, outcome: &Outcome) -> Option<f64> {
        match self.metric {
            Some(name) => outcome.metrics.get(name).copied(),
            None => Some(outcome.score),
        }
    }
}

impl Unit {
    /// Writes `value` with this unit, such as `62%` or `120 ms`.
    #[must_use]
    pub fn format(self, value: f64) -> String {
        match self {
            Self::Count => format!("{value:.0}"),
            Self::Share => format!("{:.0}%", value * 100.0),
            Self::Times => format!("{value:.2}\u{d7}"),
            Self::Milliseconds => format!("{value:.0} ms"),
        }
    }
}
