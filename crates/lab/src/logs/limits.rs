//! Deals with rounds in which a group went past the limits of all its targets.

use lagfair::Profile;
use lagfair::trial::HelpRange;

use super::file::MAX_SCALE;
use super::record::RoundLog;
use crate::error::Result;

/// Leaves out the rounds in which a group went past the limits of its targets.
///
/// If the playtest had those limits, the game stopped at them. If they were added later, it did
/// not. The log cannot tell which, so such rounds are kept only if no other round had help.
pub(super) fn apply_target_limits(log: &mut RoundLog, profile: &Profile) -> Result<()> {
    let lowest = HelpRange::within_target_limits(profile, -MAX_SCALE)?;
    let highest = HelpRange::within_target_limits(profile, MAX_SCALE)?;
    let limits: Vec<_> =
        log.scales.iter().map(|scale| lowest[&scale.name]..=highest[&scale.name]).collect();
    let is_within =
        |values: &[f64]| values.iter().zip(&limits).all(|(value, limits)| limits.contains(value));
    let beyond = log.rounds.iter().filter(|round| !is_within(log.scales_of(round))).count();
    if beyond == 0 {
        return Ok(());
    }

    let mut within =
        log.rounds.iter().map(|round| log.scales_of(round)).filter(|values| is_within(values));
    let first = within.next();
    if within.any(|values| Some(values) != first) {
        let mut rounds = std::mem::take(&mut log.rounds);
        rounds.retain(|round| is_within(log.scales_of(round)));
        log.rounds = rounds;
        log.notes.push(format!("Rounds left out for going past a limit in the profile: {beyond}."));
    } else {
        for (value, limits) in log.values.iter_mut().zip(limits.iter().cycle()) {
            *value = value.clamp(*limits.start(), *limits.end());
        }
        let note = "Every round with help went past a limit in the profile. The curve assumes that \
                    the game stopped at that limit.";
        log.notes.push(note.to_owned());
    }
    Ok(())
}
