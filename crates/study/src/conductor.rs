//! Decides what each participant does next.
//!
//! The next step follows from the results file alone, so restarting the server loses nothing.

use lagfair::trial::Better;
use lagfair_fit::{Planner, PlayedRound, Prior, Scoring};
use rand::RngExt;

use crate::answers::parse_answers;
use crate::error::Result;
use crate::file::{After, Question};
use crate::results::{Form, Participant, Results, Snapshot};
use crate::round::ScheduledRound;
use crate::schedule::rng_for_place;
use crate::study::Study;

/// What a participant does next.
#[derive(Debug, Clone)]
pub enum Step {
    /// The participant answers this page of questions.
    Questions(Form, Vec<Question>),
    /// The participant plays this round. The number says how many rounds they have in all.
    Round(Box<ScheduledRound>, usize),
    /// The participant has finished, or has been excluded.
    Done,
}

/// Leads participants through a study, one [`Step`] at a time.
///
/// The [crate's documentation](crate) has an example.
#[derive(Debug)]
pub struct Conductor {
    /// The file that stores everything the participants do.
    pub results: Results,
    /// Picks each round's latency and help. Only an adaptive study has one.
    planner: Option<Planner>,
}

impl Conductor {
    /// Creates a conductor that continues from whatever `results` already holds.
    #[must_use]
    pub fn new(results: Results) -> Self {
        let score = &results.study.materials.greeting.score;
        let scoring = Scoring { lower_is_better: score.better == Better::Lower, span: score.span };
        let planner = results.study.file.adaptive.as_ref().map(|adaptive| {
            let max_latency_ms = adaptive.max_latency_ms;
            Planner::new(scoring, max_latency_ms, Prior::steady_rise(max_latency_ms))
        });
        Self { results, planner }
    }

    /// Returns what `participant` does next.
    ///
    /// Read the participant from the results again after each round, so that their count of rounds
    /// is current.
    ///
    /// # Errors
    ///
    /// Fails if the results file cannot be read.
    pub fn step(&mut self, participant: &Participant) -> Result<Step> {
        if participant.excluded {
            return Ok(Step::Done);
        }
        let study = &self.results.study;
        let schedule = study.schedule(participant.place);
        for page in pages_due(study, &schedule, participant.played) {
            if !self.results.has_answered(&participant.id, page.form)? {
                let questions = page.questions.into_iter().cloned().collect();
                return Ok(Step::Questions(page.form, questions));
            }
        }
        let Some(round) = schedule.get(participant.played) else {
            return Ok(Step::Done);
        };
        let history =
            if self.planner.is_some() { self.results.adaptive_history()? } else { Vec::new() };
        let round = self.plan_round(participant.place, &schedule, round.clone(), &history);
        Ok(Step::Round(Box::new(round), schedule.len()))
    }

    /// Stores a participant's answers to a page of questions.
    ///
    /// `form_number` is the page's [`Form::number`], and `fields` are the names and values that the
    /// web form sent. If that page is no longer due, as when a second browser tab sends it again,
    /// nothing changes.
    ///
    /// # Errors
    ///
    /// Returns [`Error::Refused`](crate::Error::Refused) if an answer is missing or impossible.
    /// Also fails if the results file cannot be written.
    pub fn answer(
        &mut self,
        participant: &Participant,
        form_number: i64,
        fields: &[(String, String)],
    ) -> Result<()> {
        let Step::Questions(form, questions) = self.step(participant)? else { return Ok(()) };
        if form.number() != form_number {
            return Ok(());
        }
        let mut rows = Vec::new();
        for question in questions {
            let values: Vec<&str> = fields
                .iter()
                .filter(|(name, _)| *name == question.name)
                .map(|(_, value)| value.as_str())
                .collect();
            let mut answers = parse_answers(&question, &values)?;
            // An empty answer records that the question was asked, so that it is not asked again.
            if answers.is_empty() {
                answers.push(String::new());
            }
            rows.extend(answers.into_iter().map(|answer| (question.name.clone(), answer)));
        }
        self.results.store_answers(&participant.id, form, &rows)
    }

    /// Gives a round of an adaptive study its latency and help. Other rounds come back unchanged.
    ///
    /// `history` has everyone's adaptive rounds so far, in the order of play.
    pub(crate) fn plan_round(
        &mut self,
        place: usize,
        schedule: &[ScheduledRound],
        mut round: ScheduledRound,
        history: &[PlayedRound],
    ) -> ScheduledRound {
        let Some(planner) = &mut self.planner else { return round };
        if round.is_practice() {
            return round;
        }
        let study = &self.results.study;
        let practice_rounds = schedule.iter().filter(|round| round.is_practice()).count();
        let round_index = round.number - practice_rounds - 1;
        let seed = rng_for_place(&study.file, place).random();
        let condition = planner.next(history, seed, round_index);

        if let Some(range) = &study.adaptive_range {
            // Attributes outside the range keep what the study's file gives them.
            let scales = range.scales_at(condition.help);
            for attribute in range.attributes() {
                round.trial.scales.insert(attribute.name.clone(), scales[&attribute.name]);
                round.fixed_attributes.push(attribute.name.clone());
            }
        }
        round.trial.latency_ms = condition.latency_ms;
        round.help = Some(condition.help);
        round
    }
}

impl Snapshot {
    /// Returns true if a participant, whose rounds are `schedule`, has questions to answer now.
    #[must_use]
    pub fn has_questions_due(
        &self,
        participant: &Participant,
        schedule: &[ScheduledRound],
    ) -> bool {
        // A page is stored whole, so its first question speaks for all of it.
        pages_due(&self.study, schedule, participant.played).iter().any(|page| {
            self.answers_to(&participant.id, page.form, &page.questions[0].name).is_empty()
        })
    }
}

/// One page of questions.
struct QuestionPage<'a> {
    form: Form,
    questions: Vec<&'a Question>,
}

/// Returns the pages that a participant must have answered before they go on. None is empty.
fn pages_due<'a>(
    study: &'a Study,
    schedule: &'a [ScheduledRound],
    rounds_played: usize,
) -> Vec<QuestionPage<'a>> {
    let questions = study.questions(After::Consent).collect();
    let mut pages = vec![QuestionPage { form: Form::Start, questions }];
    if let Some(last_round) = rounds_played.checked_sub(1).and_then(|index| schedule.get(index)) {
        let questions = study.questions_after(last_round).collect();
        pages.push(QuestionPage { form: Form::Round(rounds_played), questions });
    }
    if rounds_played >= schedule.len() {
        let questions = study.questions(After::Study).collect();
        pages.push(QuestionPage { form: Form::End, questions });
    }
    pages.retain(|page| !page.questions.is_empty());
    pages
}
