//! The advice and caveats that follow a calibration's summary.

use lagfair::trial::Better;
use lagfair_report::numbers::{ms, percent, percent_change, rough_count, three_digits};

use crate::result::{
    Calibration, Check, CheckPoint, Contribution, Effect, Precision, Row, STRETCH_TOLERANCE,
    TOLERANCE, USEFUL_MARGIN, Verdict,
};

/// The table shows no intervals, so a score whose interval is wider than this gets a warning.
const MAX_UNMENTIONED_INTERVAL: f64 = 0.2;

/// Returns every finding, in a sentence or two each.
pub(crate) fn all(calibration: &Calibration) -> Vec<String> {
    let reach = &calibration.reach;
    let mut findings = Vec::new();
    if let Some(check) = &calibration.check {
        findings.push(advice_on_check(calibration, check));
    }
    if let Some(from_ms) = reach.uncertain_from_ms
        && 0.0 < from_ms
        && from_ms <= reach.reachable_up_to_ms
    {
        // A curve that rises at once has a point at 1 ms, although nobody played there.
        let start = if from_ms <= 1.0 {
            "Even at the lowest latencies,".to_owned()
        } else {
            format!("From {}", ms(from_ms))
        };
        findings.push(format!("{start} the data cannot tell how much help is right."));
    }
    findings.extend(precision(calibration));
    findings.extend(rough_scores_without_help(calibration));
    findings.extend(unhelpful_groups(&calibration.contributions));
    findings.extend(side_effects(calibration));
    findings.extend(adaptation(calibration));
    if let Some(span) = calibration.score.span {
        findings.push(format!(
            "Scores are 100% plus their difference from local play, where {span} counts as 100%."
        ));
    }
    let flat_from = ms(calibration.flat_from_ms);
    if calibration.flat_from_ms > reach.max_latency_ms {
        findings.push(format!(
            "The rounds end at {}. From there to {flat_from} the curve keeps the shape that it \
             started from.",
            ms(reach.max_latency_ms)
        ));
    }
    if !calibration.unchanged {
        findings.push(format!("Above {flat_from} the profile stays flat."));
    }
    findings.extend_from_slice(&calibration.notes);
    findings
}

fn advice_on_check(calibration: &Calibration, check: &Check) -> String {
    match check.verdict {
        Verdict::Pass => format!(
            "Where parity is claimed, the check held each row's 95% interval within {} of it, \
             and that of every short stretch between the rows within {}.",
            percent(TOLERANCE),
            percent(STRETCH_TOLERANCE)
        ),
        Verdict::Inconclusive => format!(
            "A --check of about {} might settle it. A larger --budget brings the curve closer to \
             parity, which makes that easier.",
            rough_count(check.trials_needed.unwrap_or(0))
        ),
        Verdict::Fail => cause_of_failure(calibration, check).to_owned(),
    }
}

fn cause_of_failure(calibration: &Calibration, check: &Check) -> &'static str {
    if check.under_jitter {
        return "The curve and the scores without help are for steady latency. Under this jitter \
            the game needs other help.";
    }
    let has_help = |worst: &CheckPoint| {
        let next = calibration.curve.iter().find(|point| point.latency_ms >= worst.to_ms);
        next.is_none_or(|point| point.position() > 0.0)
    };
    let Some(worst) = check.worst.filter(|worst| !has_help(worst)) else {
        return "If the score is noisy, a larger --budget may mend this. If it moves in steps, as \
             when a game rounds a value or delays by whole frames, or if it needs less help at a \
             higher latency, the curve cannot follow it.";
    };
    let is_too_easy = (worst.score.value > 1.0) == (calibration.score.better == Better::Higher);
    if is_too_easy {
        "The game is too easy there although the new curves give no help. Either latency makes \
         it easier, or a group that kept its curve gives too much."
    } else {
        "The profile gives no help there, because none was found to work. Try other attributes."
    }
}

/// Says how much more play by people would make the result precise.
pub(crate) fn precision(calibration: &Calibration) -> Option<String> {
    let Precision { margin, is_attainable, more_rounds, more_people } = calibration.precision?;
    let wanted = percent(USEFUL_MARGIN);
    let rounds = rough_count(more_rounds);
    let people = rough_count(more_people);
    let Some(margin) = margin else {
        return Some(format!(
            "A playtest of about {rounds} rounds, such as by {people} people, would find \
             people's curve within {wanted}."
        ));
    };
    let known = format!("The score with help is known within {}", percent(margin));
    Some(if !is_attainable {
        format!(
            "{known}. More rows like these would not bring it within {wanted}. Add rounds with a \
             little more and a little less help than the new curve gives, at each latency."
        )
    } else if more_rounds == 0 {
        format!("{known}, so no more rounds are needed to bring it within {wanted}.")
    } else {
        let noun = if people == 1 { "person" } else { "people" };
        format!(
            "{known}. About {rounds} more rows like these, such as from {people} more {noun}, \
             would bring it within {wanted}."
        )
    })
}

/// Returns true if a row's score without help is too vague to be stated without its interval.
pub(crate) fn is_rough_without_help(row: &Row) -> bool {
    row.intervals.uncompensated.high - row.intervals.uncompensated.low > MAX_UNMENTIONED_INTERVAL
}

/// Warns if the scores without help are vague, as they are when most trials went to the curve.
fn rough_scores_without_help(calibration: &Calibration) -> Option<String> {
    let width = |row: &Row| row.intervals.uncompensated.high - row.intervals.uncompensated.low;
    let vaguest = calibration.rows.iter().max_by(|a, b| width(a).total_cmp(&width(b)))?;
    let score = vaguest.intervals.uncompensated;
    (is_rough_without_help(vaguest) && width(vaguest).is_finite()).then(|| {
        format!(
            "The scores without help are only rough: at {}, the 95% interval is {} to {}.",
            ms(vaguest.latency_ms),
            percent(score.low),
            percent(score.high)
        )
    })
}

fn unhelpful_groups(contributions: &[Contribution]) -> Vec<String> {
    let mut harmful = Vec::new();
    let mut useless = Vec::new();
    let mut kept_anyway = Vec::new();
    for group in contributions {
        match (group.kept, group.effect) {
            (false, Effect::Harms) => harmful.push(group.name.as_str()),
            (false, _) => useless.push(group.name.as_str()),
            (true, Effect::Harms | Effect::Useless) => kept_anyway.push(group.name.as_str()),
            (true, Effect::Helps | Effect::Unclear) => {}
        }
    }
    let lists = [
        ("Left out for making the game harder", harmful),
        ("Left out for doing little or nothing", useless),
        ("Kept only as part of the whole, and of no help by itself", kept_anyway),
    ];
    lists
        .into_iter()
        .filter(|(_, names)| !names.is_empty())
        .map(|(reason, names)| format!("{reason}: `{}`.", names.join("`, `")))
        .collect()
}

/// Returns a sentence for each of the game's other measures that the profile clearly changes.
pub(crate) fn side_effects(calibration: &Calibration) -> Vec<String> {
    let mut sentences = Vec::new();
    for metric in &calibration.metrics {
        let name = &metric.name;
        if let Some(ratio) = metric.notable_ratio() {
            let [value, low, high] = [ratio.value, ratio.low, ratio.high].map(percent_change);
            sentences.push(format!(
                "With the profile, {name} differs from local play by {value} ({low} to {high}) \
                 on average."
            ));
        } else if let Some((latency_ms, mean)) = metric.notable_mean() {
            sentences.push(format!(
                "With the profile, {name} goes from {} in local play to {} at {}.",
                three_digits(metric.local.value),
                three_digits(mean.value),
                ms(latency_ms)
            ));
        }
    }
    sentences
}

/// Says how the factor at the end of the reach depends on the simulated players' adaptation.
fn adaptation(calibration: &Calibration) -> Option<String> {
    let band = calibration.adaptation.as_ref()?;
    let reach_ms = calibration.reach.reachable_up_to_ms;
    let index = calibration.curve.iter().rposition(|point| point.latency_ms <= reach_ms)?;
    if index == 0 {
        return None;
    }
    let name = calibration.helping_attributes().next()?;
    Some(format!(
        "These players allow for {} of the delay. At {}, {name} would be {} if people allow for \
         {}, and {} if {}.",
        percent(band.share.value),
        ms(calibration.curve[index].latency_ms),
        three_digits(band.with_least[index][name]),
        percent(band.share.low),
        three_digits(band.with_most[index][name]),
        percent(band.share.high)
    ))
}
