//! The faults that a study can have whatever its game.

use std::collections::HashSet;

use lagfair::UnknownName;

use super::{After, Condition, Factor, Kind, Level, Offer, Question, StudyFile};
use crate::require;
use crate::tables::OWN_COLUMNS;

const MOST_CONDITIONS: usize = 600;
const MOST_ROUNDS: usize = 2000;
const MOST_QUESTIONS: usize = 200;

fn at(place: impl std::fmt::Display) -> impl Fn(String) -> String {
    move |cause| format!("{place}: {cause}")
}

fn all_differ(what: &str, names: impl IntoIterator<Item = String>) -> Result<(), String> {
    let mut seen = HashSet::new();
    names.into_iter().try_for_each(|name| {
        require(seen.insert(name.to_lowercase()), format_args!("the {what} `{name}` is used twice"))
    })
}

impl StudyFile {
    pub(super) fn check(&self) -> Result<(), String> {
        require(self.game.is_some() != self.command.is_some(), "give either `game` or `command`")?;
        require(!self.consent.trim().is_empty(), "`consent` is empty")?;
        require(
            self.factors.is_empty() == self.adaptive.is_some(),
            "give either some [[factor]] tables or [adaptive]",
        )?;
        require(
            (1..=10_000).contains(&self.participants),
            "`participants` must be from 1 to 10,000",
        )?;
        require(
            self.round_seconds > 0.0 && self.round_seconds < 1e6,
            "`round_seconds` must be above 0",
        )?;
        require(self.tolerance_ms >= 0.0, "`tolerance_ms` cannot be below 0")?;
        self.check_size()?;
        self.check_names()?;
        self.every_round.check(false, false).map_err(at("[every_round]"))?;
        self.practice
            .iter()
            .try_for_each(|practice| practice.check(false, true))
            .map_err(at("[practice]"))?;
        for (number, extra) in (1..).zip(&self.extras) {
            extra.check(true, true).map_err(at(format_args!("[[extra]] {number}")))?;
        }
        for factor in &self.factors {
            factor.check().map_err(at(format_args!("factor `{}`", factor.name)))?;
        }
        for (after, question) in self.all_questions() {
            self.check_question(after, question)
                .map_err(at(format_args!("question `{}`", question.name)))?;
        }
        Ok(())
    }

    fn check_size(&self) -> Result<(), String> {
        let product = |between: bool| {
            self.factors
                .iter()
                .filter(|factor| between || !factor.between)
                .fold(1_usize, |count, factor| count.saturating_mul(factor.levels.len()))
        };
        require(
            product(true) <= MOST_CONDITIONS,
            format_args!("a study may have at most {MOST_CONDITIONS} conditions"),
        )?;
        let own = self
            .adaptive
            .as_ref()
            .map_or(product(false).saturating_mul(self.repeats), |adaptive| adaptive.rounds);
        require(
            own > 0,
            "there are no rounds: `repeats` and `rounds` must be at least 1, and a factor needs levels",
        )?;
        let rounds = self
            .practice
            .iter()
            .chain(&self.extras)
            .fold(own, |count, more| count.saturating_add(more.rounds.unwrap_or(1)));
        require(
            rounds <= MOST_ROUNDS,
            format_args!("a participant may have at most {MOST_ROUNDS} rounds"),
        )?;
        require(
            self.all_questions().count() <= MOST_QUESTIONS,
            format_args!("a study may have at most {MOST_QUESTIONS} questions"),
        )?;
        let Some(adaptive) = &self.adaptive else { return Ok(()) };
        require(
            (10.0..=2000.0).contains(&adaptive.max_latency_ms),
            "[adaptive]: `max_latency_ms` must be from 10 to 2000",
        )?;
        require(
            self.extras.is_empty() && self.repeats == 1,
            "[adaptive] goes with neither [[extra]] nor `repeats`",
        )
    }

    /// These names become columns, so they must be plain and different.
    fn check_names(&self) -> Result<(), String> {
        let factors = self.factors.iter().map(|factor| factor.name.as_str());
        let questions = self.all_questions().map(|(_, question)| question.name.as_str());
        let names: Vec<&str> = factors.chain(questions).chain(self.offers().into_keys()).collect();
        for name in &names {
            let is_plain = name.starts_with(|letter: char| letter.is_ascii_alphabetic())
                && name.chars().all(|letter| letter.is_ascii_alphanumeric() || letter == '_');
            require(
                is_plain && name.len() <= 60,
                format_args!(
                    "the name `{name}` must be a letter, and then up to 59 letters, digits or underscores"
                ),
            )?;
            require(
                !OWN_COLUMNS.contains(&&*name.to_lowercase()),
                format_args!(
                    "the results have a column `{name}` of their own: choose another name"
                ),
            )?;
        }
        all_differ("name", names.into_iter().map(str::to_owned))?;
        all_differ(
            "extra condition's name",
            self.extras.iter().filter_map(|extra| extra.name.clone()),
        )
    }

    fn check_question(&self, after: After, question: &Question) -> Result<(), String> {
        let Question { kind, scale: [low, high], choices, repeats, levels, .. } = question;
        let (has_choices, steps) =
            (matches!(kind, Kind::Single | Kind::Multiple), i64::from(*high) - i64::from(*low));
        require(
            has_choices != choices.is_empty(),
            "`choices` go with the kinds `single` and `multiple`, which need them",
        )?;
        all_differ("choice", choices.iter().cloned())?;
        require(
            steps > 0 && (*kind != Kind::Likert || steps <= 10),
            "`scale` must rise, and for `likert` by at most 10",
        )?;
        require(
            after == After::Rounds || (repeats.is_empty() && levels.is_empty()),
            "`repeats` and `levels` go only with questions after rounds",
        )?;
        let most =
            self.extras.iter().filter_map(|extra| extra.rounds).fold(self.repeats, usize::max);
        require(
            repeats.iter().all(|repeat| (1..=most).contains(repeat)),
            format_args!("`repeats` must be from 1 to {most}"),
        )?;
        let known = self.factors.iter().flat_map(|factor| &factor.levels).map(Level::name);
        let known: Vec<String> =
            known.chain(self.extras.iter().filter_map(|extra| extra.name.clone())).collect();
        let unknown = levels.iter().find(|level| !known.contains(level));
        unknown.map_or(Ok(()), |level| {
            Err(UnknownName::new("level", level, known.iter().map(String::as_str)).to_string())
        })
    }
}

impl Factor {
    fn check(&self) -> Result<(), String> {
        require((1..=60).contains(&self.levels.len()), "it must have from 1 to 60 levels")?;
        for (number, level) in (1..).zip(&self.levels) {
            if let Level::Named(condition) = level {
                condition.check(true, false).map_err(at(format_args!("level {number}")))?;
            }
        }
        all_differ("level", self.levels.iter().map(Level::name))
    }
}

impl Condition {
    fn check(&self, has_name: bool, has_rounds: bool) -> Result<(), String> {
        let is_named = self.name.as_ref().is_some_and(|name| !name.trim().is_empty());
        require(
            is_named == has_name,
            if has_name { "it needs a `name`" } else { "it takes no `name`" },
        )?;
        require(
            has_rounds || self.rounds.is_none(),
            "`rounds` goes only in [practice] and [[extra]]",
        )?;
        require(
            self.profile.is_none() || self.technique.is_none(),
            "give `profile` or `technique`, not both",
        )?;
        self.offer
            .iter()
            .try_for_each(|offer| offer.check().map_err(at(format_args!("offer `{}`", offer.name))))
    }
}

impl Offer {
    fn check(&self) -> Result<(), String> {
        let is_number = self.choices.is_empty();
        require(
            self.min.is_some() == is_number && self.max.is_some() == is_number,
            "give either `min` and `max`, or `choices`",
        )?;
        let [low, high] = self.range();
        let fits = (low..=high).contains(&self.default)
            && (high - low).is_finite()
            && (is_number || self.default.fract() == 0.0);
        require(fits, format_args!("`default` must be from {low} to {high}"))
    }
}
