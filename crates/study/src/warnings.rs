//! Finds conditions that can be played, but are probably not what the study's author meant.
//!
//! A later key overrides an earlier one, and an extra condition builds on each factor's first level.
//! Both make it easy to write a condition that differs from its name.

use std::collections::BTreeSet;

use crate::file::Level;
use crate::round::ScheduledRound;
use crate::study::Study;

/// Returns a sentence for each doubtful condition of `study`.
#[must_use]
pub fn warnings(study: &Study) -> Vec<String> {
    let mut warnings = BTreeSet::new();
    // The first places cover every group. Later places only reorder the same rounds.
    for round in (0..study.groups()).flat_map(|place| study.schedule(place)) {
        warnings.extend(overridden_levels(study, &round));
        warnings.extend(inexact_local_play(study, &round));
    }
    warnings.into_iter().collect()
}

/// Warns of each numeric level that the round is labelled with, but is not played at.
fn overridden_levels(study: &Study, round: &ScheduledRound) -> Vec<String> {
    let trial = &round.trial;
    let mut warnings = Vec::new();
    for factor in &study.file.factors {
        let name = factor.name.as_str();
        let level = round.levels.get(name).and_then(|level| factor.level_named(level));
        let played = match name {
            "latency_ms" => Some(trial.latency_ms),
            "jitter_ms" => Some(trial.jitter.as_ref().map_or(0.0, |jitter| jitter.sd_ms)),
            _ => trial.settings.get(name).or(trial.scales.get(name)).copied(),
        };
        if let (Some(&Level::Number(labelled)), Some(played)) = (level, played)
            && labelled != played
        {
            warnings.push(format!(
                "The condition with {} is really played with {name} {played}, because a later \
                 factor sets that too.",
                round.describe()
            ));
        }
    }
    warnings
}

/// Warns if an extra condition asks for no latency, but inherits jitter, a trace or fixed help.
fn inexact_local_play(study: &Study, round: &ScheduledRound) -> Option<String> {
    let name = round.extra.as_ref()?;
    let extra = study.file.extras.iter().find(|extra| extra.name == round.extra)?;
    if extra.latency_ms != Some(0.0) {
        return None;
    }
    let asks_for_jitter = extra.trace.is_some() || extra.jitter_ms.is_some_and(|ms| ms > 0.0);
    let inherits_help = study.materials.greeting.attributes.iter().any(|attribute| {
        let factor = round.trial.scales.get(&attribute.name);
        round.fixed_attributes.contains(&attribute.name)
            && !extra.scales.contains_key(&attribute.name)
            && factor != Some(&attribute.neutral)
    });
    let inherited = if round.trial.jitter.is_some() && !asks_for_jitter {
        "jitter or a trace"
    } else if inherits_help {
        "fixed help"
    } else {
        return None;
    };
    Some(format!(
        "The extra condition `{name}` is not local play, because it inherits {inherited} from \
         `every_round` or from a factor's first level."
    ))
}
