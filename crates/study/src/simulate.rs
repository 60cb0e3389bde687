//! Plays a study with simulated participants.

use lagfair_fit::PlayedRound;
use lagfair_lab::{Progress, Runner};

use crate::conductor::Conductor;
use crate::error::Result;
use crate::results::{Played, Results};
use crate::round::Choices;
use crate::study::Study;

/// Has simulated participants play `study`, and returns their results in memory.
///
/// They leave every offer at its default and answer no questions. `progress` is called after each
/// trial.
///
/// # Errors
///
/// Returns [`Error::Game`](crate::Error::Game) if `runner` fails to play a trial.
pub fn simulate(
    study: &Study,
    runner: &mut dyn Runner,
    participants: usize,
    progress: Progress,
) -> Result<Results> {
    let mut conductor = Conductor::new(Results::in_memory(study)?);
    // Reading the history from the results before every round would take quadratic time.
    let mut history = Vec::new();
    for player in 0..participants {
        let participant = conductor.results.join(0)?;
        let schedule = study.schedule(participant.place);
        let mut choices = Choices::new();
        // An adaptive round depends on the scores before it, so those are played one at a time.
        let batch_size = if study.file.adaptive.is_some() { 1 } else { schedule.len() };

        for batch in schedule.chunks(batch_size) {
            let mut planned = Vec::new();
            let mut trials = Vec::new();
            for round in batch {
                round.choose(&mut choices, &Choices::new());
                let round =
                    conductor.plan_round(participant.place, &schedule, round.clone(), &history);
                let (trial, _) = study.trial_with(&round, &choices);
                trials.push(trial);
                planned.push((round, choices.clone()));
            }
            let outcomes = runner.play(&trials, progress)?;
            for ((round, choices), outcome) in planned.into_iter().zip(outcomes) {
                let achieved_ms = round.trial.latency_ms;
                if let Some(help) = round.help {
                    let score = outcome.score;
                    history.push(PlayedRound { player, latency_ms: achieved_ms, help, score });
                }
                let played = Played { outcome, achieved_ms, choices, ..Played::default() };
                conductor.results.finish_round(&participant.id, &round, &played)?;
            }
        }
    }
    Ok(conductor.results)
}
