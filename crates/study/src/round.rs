//! One round in a participant's schedule.

use std::collections::BTreeMap;

use lagfair::Profile;
use lagfair::trial::Trial;

use crate::file::Offer;

/// The value that a participant has set each [`Offer`] to, by the offer's name.
pub type Choices = BTreeMap<String, f64>;

/// One round in a participant's schedule.
#[derive(Debug, Clone, Default)]
pub struct ScheduledRound {
    /// The round's position in the schedule, counted from 1.
    pub number: usize,
    /// Which repeat of its condition the round is, counted from 1. It is 0 for practice.
    pub repeat: usize,
    /// The level of each of the study's factors, by the factor's name. Practice has no levels.
    pub levels: BTreeMap<String, String>,
    /// The name of the round's extra condition, if it is one.
    pub extra: Option<String>,
    /// The latency, help and settings, before the participant's choices are applied.
    pub trial: Trial,
    /// The profile that gives the help, if the condition names a profile or a technique.
    pub profile: Option<Profile>,
    /// Whether that profile adjusts the help during the round, because the latency follows a trace.
    pub help_follows_latency: bool,
    /// The attributes whose factors the condition sets itself, whatever its profile gives.
    pub fixed_attributes: Vec<String>,
    /// In an adaptive study, the amount of help, from 0 for none to 1 for the most.
    pub help: Option<f64>,
    /// Text that the participant sees before the round.
    pub notice: Option<String>,
    /// What the participant may set before the round.
    pub offers: Vec<Offer>,
}

impl ScheduledRound {
    /// Returns true if this is a practice round, which reports leave out.
    #[must_use]
    pub fn is_practice(&self) -> bool {
        self.repeat == 0
    }

    /// Updates `choices` with a value for each of this round's offers.
    ///
    /// The value comes from `wanted`, or else from an earlier choice, or else from the offer's
    /// default. It is kept within the offer's limits.
    pub fn choose(&self, choices: &mut Choices, wanted: &Choices) {
        for offer in &self.offers {
            let [low, high] = offer.range();
            let requested = wanted.get(&offer.name).or(choices.get(&offer.name)).copied();
            let value = requested.filter(|value| value.is_finite()).unwrap_or(offer.default);
            let mut value = value.clamp(low, high);
            if !offer.is_number() {
                value = value.round();
            }
            choices.insert(offer.name.clone(), value);
        }
    }

    /// Returns the round's condition in words, such as `help on, latency_ms 60`.
    #[must_use]
    pub fn describe(&self) -> String {
        if self.is_practice() {
            return "practice".to_owned();
        }
        match &self.extra {
            Some(name) => name.clone(),
            None => describe_levels(&self.levels),
        }
    }
}

/// Returns a condition's levels in words. Only an adaptive study has conditions without levels.
pub(crate) fn describe_levels(levels: &BTreeMap<String, String>) -> String {
    if levels.is_empty() {
        return "adaptive".to_owned();
    }
    let parts: Vec<String> =
        levels.iter().map(|(factor, level)| format!("{factor} {level}")).collect();
    parts.join(", ")
}
