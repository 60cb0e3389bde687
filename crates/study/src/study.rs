//! A study that has been checked against its game, its profiles and its traces.

use lagfair::Profile;
use lagfair::trial::{HelpChoice, HelpRange, Trial, Values};

use crate::error::{Result, StudyFileError};
use crate::file::{Adaptive, After, Offer, Question, SENSITIVITY, StudyFile};
use crate::materials::Materials;
use crate::round::{Choices, ScheduledRound};
use crate::schedule::Scheduler;

/// The time that is allowed for answering one question.
const SECONDS_PER_QUESTION: f64 = 6.0;
/// The time that is allowed for a round's title card, countdown and results.
const SECONDS_AROUND_A_ROUND: f64 = 8.0;
/// The time that is allowed for reading the consent form.
const SECONDS_TO_CONSENT: f64 = 60.0;

/// A study in which every possible round is known to be playable.
///
/// Each participant holds a *place* in the study's order, counted from 0. The place decides their
/// group and the order of their rounds. The [crate's documentation](crate) has an example.
#[derive(Debug, Clone)]
pub struct Study {
    /// The text of the study's file.
    pub text: String,
    /// The parsed contents of the study's file.
    pub file: StudyFile,
    /// The game's greeting, and the profiles and traces that the file names.
    pub materials: Materials,
    /// The range of help that an adaptive study searches.
    pub(crate) adaptive_range: Option<HelpRange>,
}

impl Study {
    /// Parses a study's file, and checks every round that any participant could get.
    ///
    /// # Errors
    ///
    /// Returns [`Error::StudyFile`](crate::Error::StudyFile) if the file has a mistake, names
    /// something that is not in `materials`, or asks for something that the game does not have.
    pub fn new(text: String, materials: Materials) -> Result<Self> {
        let file = StudyFile::from_toml(&text)?;
        let adaptive_range = match &file.adaptive {
            Some(adaptive) => Some(adaptive_range(adaptive, &materials)?),
            None => None,
        };
        let study = Self { text, file, materials, adaptive_range };

        // The first places cover every group. Later places only reorder the same rounds.
        for place in 0..study.groups() {
            study.scheduler().schedule(place)?;
        }
        for offer in study.file.conditions().flat_map(|condition| &condition.offer) {
            study
                .check_offer(offer)
                .map_err(|error| error.inside(format_args!("offer `{}`", offer.name)))?;
        }
        Ok(study)
    }

    /// Returns how many groups the between-participant factors make. Without any, there is one.
    #[must_use]
    pub fn groups(&self) -> usize {
        self.file.group_count()
    }

    /// Returns the smallest number of participants that balances the order in every group.
    #[must_use]
    pub fn cycle(&self) -> usize {
        self.groups() * self.file.order.row_count(self.file.conditions_per_group())
    }

    /// Returns the rounds of the participant who holds `place`, which is counted from 0.
    ///
    /// The rounds of an adaptive study have no latency or help yet. The
    /// [`Conductor`](crate::Conductor) picks those just before each is played.
    #[must_use]
    pub fn schedule(&self, place: usize) -> Vec<ScheduledRound> {
        // This cannot fail, because `new` has checked every group's rounds.
        self.scheduler().schedule(place).unwrap_or_default()
    }

    /// Returns the questions that are asked after `round`.
    pub fn questions_after<'a>(
        &'a self,
        round: &'a ScheduledRound,
    ) -> impl Iterator<Item = &'a Question> {
        let has_level =
            |name: &String| round.levels.values().chain(&round.extra).any(|level| level == name);
        self.questions(After::Rounds).filter(move |question| {
            let Question { repeats, levels, .. } = question;
            let repeat_matches = repeats.is_empty() || repeats.contains(&round.repeat);
            let level_matches = levels.is_empty() || levels.iter().any(has_level);
            !round.is_practice() && repeat_matches && level_matches
        })
    }

    /// Returns the questions that are asked at one stage of the study.
    pub(crate) fn questions(&self, stage: After) -> impl Iterator<Item = &Question> {
        self.file
            .all_questions()
            .filter(move |(after, _)| *after == stage)
            .map(|(_, question)| question)
    }

    /// Estimates how many minutes a schedule takes, including consent and questions.
    #[must_use]
    pub fn minutes(&self, schedule: &[ScheduledRound]) -> f64 {
        let asked_once = self.questions(After::Consent).chain(self.questions(After::Study)).count();
        let asked_after_rounds: usize =
            schedule.iter().map(|round| self.questions_after(round).count()).sum();
        let questions_s = (asked_once + asked_after_rounds) as f64 * SECONDS_PER_QUESTION;
        let rounds_s = schedule.len() as f64 * (self.file.round_seconds + SECONDS_AROUND_A_ROUND);
        (SECONDS_TO_CONSENT + rounds_s + questions_s) / 60.0
    }

    /// Applies a participant's choices to a round.
    ///
    /// Returns the trial to play, and those of the choices that have an effect in this round. A
    /// number stays in effect after the round that offered it. A pick from a list does not.
    #[must_use]
    pub fn trial_with(&self, round: &ScheduledRound, choices: &Choices) -> (Trial, Choices) {
        let all_offers = self.file.offers();
        let mut trial = round.trial.clone();
        let mut in_effect = Choices::new();
        let mut picked_scales = Values::new();
        for (name, &value) in choices {
            let offered_now = round.offers.iter().find(|offer| offer.name == *name);
            let Some(offer) = offered_now.or(all_offers.get(name.as_str()).copied()) else {
                continue;
            };
            if self.is_mouse_sensitivity(offer) {
                // The server applies this to the mouse's movement, so the game never sees it.
            } else if offer.is_number() {
                // A condition's own setting outranks a choice that was made in an earlier round.
                if offered_now.is_none() && trial.settings.contains_key(name) {
                    continue;
                }
                trial.settings.insert(name.clone(), value);
            } else {
                if offered_now.is_none() {
                    continue;
                }
                let scales = offer.choices.get(value as usize - 1);
                picked_scales.extend(scales.cloned().unwrap_or_default());
            }
            in_effect.insert(name.clone(), value);
        }
        if trial.settings != round.trial.settings {
            trial.scales.extend(self.help_for_settings(round, &trial.settings));
        }
        trial.scales.extend(picked_scales);
        (trial, in_effect)
    }

    /// Works out the help of a round's profile again, because a blend may depend on a setting that
    /// the participant has changed.
    fn help_for_settings(&self, round: &ScheduledRound, settings: &Values) -> Values {
        let steady_profile = round.profile.as_ref().filter(|_| !round.help_follows_latency);
        let Some(profile) = steady_profile else { return Values::new() };
        // Building the round has shown that this profile fits the game.
        let greeting = &self.materials.greeting;
        let mut scales =
            greeting.scales_from(profile, round.trial.latency_ms, settings).unwrap_or_default();
        scales.retain(|name, _| !round.fixed_attributes.contains(name));
        scales
    }

    fn scheduler(&self) -> Scheduler<'_> {
        Scheduler { file: &self.file, materials: &self.materials }
    }

    /// Only reference games have this offer built in. In another game it is an ordinary setting.
    fn is_mouse_sensitivity(&self, offer: &Offer) -> bool {
        offer.is_number() && offer.name == SENSITIVITY && self.file.game.is_some()
    }

    /// Checks that the game accepts everything that a participant could set `offer` to.
    fn check_offer(&self, offer: &Offer) -> Result<(), StudyFileError> {
        let check_trial = |trial: Trial| {
            self.materials.greeting.check_trial(&trial).map_err(StudyFileError::not_in_game)
        };
        if self.is_mouse_sensitivity(offer) {
            let [low, _] = offer.range();
            if low <= 0.0 {
                return Err(StudyFileError::BadValue { key: "min", expected: "above 0" });
            }
        } else if offer.is_number() {
            for value in offer.range() {
                let settings = Values::from([(offer.name.clone(), value)]);
                check_trial(Trial { settings, ..Trial::default() })?;
            }
        } else {
            for scales in &offer.choices {
                check_trial(Trial { scales: scales.clone(), ..Trial::default() })?;
            }
        }
        Ok(())
    }
}

fn adaptive_range(adaptive: &Adaptive, materials: &Materials) -> Result<HelpRange, StudyFileError> {
    let choice = HelpChoice { attributes: adaptive.attributes.clone(), ..Default::default() };
    HelpRange::new(&materials.greeting, &Profile::default(), &choice)
        .map_err(|error| StudyFileError::not_in_game(error).inside("[adaptive]"))
}
