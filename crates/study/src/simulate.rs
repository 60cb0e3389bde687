use lagfair_lab::{Progress, Runner};

use crate::{Choices, Conductor, Played, Result, Results, Study};

/// Has simulated participants play a study. They leave offers as they are, and answer no questions.
pub fn simulate(
    study: &Study,
    runner: &mut dyn Runner,
    participants: usize,
    progress: Progress,
) -> Result<Results> {
    let mut conductor = Conductor::new(Results::in_memory(study)?);
    for _ in 0..participants {
        let participant = conductor.results.join(0)?;
        let (schedule, mut choices) = (study.schedule(participant.place), Choices::new());
        // An adaptive round depends on all before it.
        for rounds in
            schedule.chunks(if study.file.adaptive.is_some() { 1 } else { schedule.len() })
        {
            let mut planned = Vec::new();
            for round in rounds {
                round.choose(&mut choices, &Choices::new());
                planned.push((
                    conductor.planned(participant.place, &schedule, round.clone())?,
                    choices.clone(),
                ));
            }
            let trials: Vec<_> =
                planned.iter().map(|(round, choices)| study.trial_with(round, choices).0).collect();
            for ((round, choices), outcome) in
                planned.into_iter().zip(runner.play(&trials, progress)?)
            {
                let played = Played {
                    outcome,
                    achieved_ms: round.trial.latency_ms,
                    choices,
                    ..Played::default()
                };
                conductor.results.finish_round(&participant.id, &round, &played)?;
            }
        }
    }
    Ok(conductor.results)
}
