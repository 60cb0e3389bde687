//! Turns the conditions in a study's file into a round that the game can play.

use std::collections::BTreeMap;

use lagfair::link::Jitter;
use lagfair::trial::Trial;
use lagfair::{Profile, UnknownName};

use crate::error::{StudyFileError, check_range};
use crate::file::{Condition, StudyFile};
use crate::materials::Materials;
use crate::round::ScheduledRound;

/// Delayed frames take memory, and no game is playable beyond this latency.
const MAX_LATENCY_MS: f64 = 2000.0;
const MAX_JITTER_MS: f64 = 200.0;

/// Builds the round that results from applying `[every_round]` and then each of `layers`.
///
/// The round has no number, levels or seed yet.
pub(crate) fn build_round(
    file: &StudyFile,
    materials: &Materials,
    layers: &[Condition],
) -> Result<ScheduledRound, StudyFileError> {
    let mut condition = Condition::default();
    condition.apply(&file.every_round);
    for layer in layers {
        condition.apply(layer);
    }

    let (trace_median_ms, trace_jitter) = match &condition.trace {
        Some(name) => look_up("trace", name, &materials.traces)?.clone(),
        None => (0.0, Jitter::default()),
    };
    let latency_ms = condition.latency_ms.unwrap_or(trace_median_ms);
    check_range("latency_ms", latency_ms, 0.0, MAX_LATENCY_MS)?;
    let jitter_ms = condition.jitter_ms.unwrap_or(0.0);
    check_range("jitter_ms", jitter_ms, 0.0, MAX_JITTER_MS)?;
    let jitter = Jitter { sd_ms: jitter_ms, ..trace_jitter };

    let greeting = &materials.greeting;
    let profile = profile_of(&condition, materials)?;
    let mut scales = match &profile {
        Some(profile) => greeting
            .scales_from(profile, latency_ms, &condition.settings)
            .map_err(StudyFileError::not_in_game)?,
        None => greeting.neutral_scales(),
    };
    // Help follows a trace's changing latency, unless the condition fixes some factors itself.
    let help_follows_latency = condition.trace.is_some() && condition.scales.is_empty();
    let fixed_attributes = condition.scales.keys().cloned().collect();
    scales.extend(condition.scales);

    let trial = Trial {
        latency_ms,
        scales,
        settings: condition.settings,
        jitter: jitter.varies().then_some(jitter),
        ..Trial::default()
    };
    greeting.check_trial(&trial).map_err(StudyFileError::not_in_game)?;
    Ok(ScheduledRound {
        trial,
        profile,
        help_follows_latency,
        fixed_attributes,
        notice: condition.notice,
        offers: condition.offer,
        ..ScheduledRound::default()
    })
}

/// Returns the profile that gives a condition its help, if it has one.
fn profile_of(
    condition: &Condition,
    materials: &Materials,
) -> Result<Option<Profile>, StudyFileError> {
    let text = match (&condition.profile, &condition.technique) {
        (Some(name), _) => look_up("profile", name, &materials.profiles)?,
        (None, Some(name)) => look_up("technique", name, &materials.techniques)?,
        (None, None) => return Ok(None),
    };
    Profile::from_toml(text).map(Some).map_err(|error| StudyFileError::Profile(error.into()))
}

fn look_up<'a, T>(
    kind: &'static str,
    name: &str,
    items: &'a BTreeMap<String, T>,
) -> Result<&'a T, UnknownName> {
    items.get(name).ok_or_else(|| UnknownName::new(kind, name, items.keys().map(String::as_str)))
}
