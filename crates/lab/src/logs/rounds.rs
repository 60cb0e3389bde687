//! From scored rounds that people played at several latencies and scales.

use lagfair::trial::{Attribute, Easier, Score};

use super::{Levels, Log, LogOptions, Rows, SCALE};
use crate::calibrate::TABLE_ROWS;
use crate::calibrate::conclusion::{Conclusion, round_latencies};
use crate::calibrate::result::{Calibration, Series, Source};
use crate::error::Result;
use crate::measure::{Measure, ScoreChoice};
use crate::model::{Link, Observation, Surface};
use crate::path::HelpPath;
use crate::stats::{self, Estimate};

const FEWEST_PLAYERS_TO_SPLIT: usize = 6;

/// Finds the curve that keeps people's score at parity, never beyond the scales that they played.
///
/// `scale_column` holds each round's factor, or its offset if any is zero or less.
pub fn calibrate_rounds(
    log: &Log,
    score_column: &str,
    scale_column: &str,
    score: &ScoreChoice,
    options: &LogOptions,
) -> Result<Calibration> {
    let mut read = log.read(score_column, Some(scale_column))?;
    let top_ms = read.top_ms(options)?;
    let measure = Measure::named(Score::higher(score_column), score)?;
    measure.check_target(options.target)?;
    read.pool_if_unpaired();
    let (path, rows) = match &options.groups[..] {
        [] => easier_way(&read, &options.attribute, &measure)?,
        groups => along_groups(&read, groups)?,
    };

    let link = Link::new(&measure, &rows)?;
    let goal = options.target.map_or(Estimate::exact(0.0), |target| link.effect_of(target));
    let surface = Surface::near_goal(&rows, link, goal);
    let levels = Levels::of(&rows);
    let mut row_latencies_ms =
        if levels.binned { round_latencies(top_ms, TABLE_ROWS) } else { levels.latencies_ms };
    row_latencies_ms.retain(|&latency_ms| latency_ms < top_ms);
    row_latencies_ms.push(top_ms);

    let mut conclusion = Conclusion::new(&surface, &rows, top_ms);
    conclusion.expects_help = !options.groups.is_empty();
    let mut calibration =
        conclusion.calibration(&log.name(), Source::Logged, &measure, &path, &row_latencies_ms)?;
    calibration.by_skill = by_skill(&rows, &measure, &calibration).unwrap_or_default();
    calibration.notes.append(&mut read.notes);
    Ok(Calibration { trials: rows.len(), ..calibration })
}

/// The path toward whichever end of the logged scales helps, and the rows placed along it.
fn easier_way(read: &Rows, name: &str, measure: &Measure) -> Result<(HelpPath, Vec<Observation>)> {
    let scales = || read.rows.iter().map(|row| row.position);
    let (min, max) = (scales().fold(f64::MAX, f64::min), scales().fold(f64::MIN, f64::max));
    let neutral = if min > 0.0 { 1.0 } else { 0.0 };
    require_help_and_local_play(read, neutral)?;
    let toward = |easier| {
        let path = HelpPath::straight(vec![Attribute {
            easier,
            min,
            max,
            neutral,
            ..Attribute::larger(name, max)
        }]);
        placed(read, path)
    };
    if max == neutral {
        return Ok(toward(Easier::Smaller));
    }
    let larger: (HelpPath, Vec<Observation>) = toward(Easier::Larger);
    let helps = min == neutral
        || Surface::overall(&larger.1, Link::new(measure, &larger.1)?).ease_from_help(0.5).value
            >= 0.0;
    Ok(if helps { larger } else { toward(Easier::Smaller) })
}

/// The path of a profile's groups, as far as the log goes along it.
fn along_groups(read: &Rows, groups: &[Attribute]) -> Result<(HelpPath, Vec<Observation>)> {
    require_help_and_local_play(read, groups[0].neutral)?;
    let (_, rows) = placed(read, HelpPath::straight(groups.to_vec()));
    let furthest = rows.iter().map(|row| row.position).fold(0.0, f64::max);
    // The log's figures are rounded.
    if !(f64::MIN_POSITIVE..1.001).contains(&furthest) {
        let Attribute { name, min, max, .. } = &groups[0];
        let cause = format!(
            "the profile's `{name}` runs from {min} to {max}, and the log's does not. Give the profile that the playtest used"
        );
        return Err(read.table.fault(None, cause).into());
    }
    let cut = |group: &Attribute| match group.easier {
        Easier::Larger => Attribute { max: group.value_at(furthest), ..group.clone() },
        Easier::Smaller => Attribute { min: group.value_at(furthest), ..group.clone() },
    };
    Ok(placed(read, HelpPath::straight(groups.iter().map(cut).collect())))
}

fn placed(read: &Rows, path: HelpPath) -> (HelpPath, Vec<Observation>) {
    let place = |row: &Observation| Observation { position: path.position(row.position), ..*row };
    let rows = read.rows.iter().map(place).collect();
    (path, rows)
}

fn require_help_and_local_play(read: &Rows, neutral: f64) -> Result<()> {
    let fault = |cause: String| Err(read.table.fault(None, cause).into());
    let column = read.table.heading(SCALE);
    if !read.rows.iter().any(|row| row.latency_ms == 0.0 && row.position == neutral) {
        return fault(format!(
            "no row has zero latency and a `{column}` of {neutral}, so there is no local play to match"
        ));
    }
    if read.rows.iter().all(|row| row.position == neutral) {
        return fault(format!(
            "`{column}` is always {neutral}, so the log cannot tell what scaling does. With a game named, such a log can set its simulated players' adaptation"
        ));
    }
    Ok(())
}

/// Fits each half of the players on its own, and reads off its score on everyone's curve.
fn by_skill(
    rows: &[Observation],
    measure: &Measure,
    calibration: &Calibration,
) -> Option<Vec<Series>> {
    let mut players: Vec<&[Observation]> = rows.chunk_by(|a, b| a.block == b.block).collect();
    if players.len() < FEWEST_PLAYERS_TO_SPLIT {
        return None;
    }
    // Ranking by all of a person's rounds lets luck favour no condition over another.
    let skill = |rounds: &[Observation]| {
        measure.sign() * stats::average(rounds.iter().map(|round| round.score))
    };
    players.sort_by(|a, b| skill(a).total_cmp(&skill(b)));
    let in_table =
        |latency_ms: f64| calibration.rows[1..].iter().any(|row| row.latency_ms == latency_ms);
    let series = |(name, half): (&str, &[&[Observation]])| {
        let rows = half.concat();
        let link = Link::new(measure, &rows).ok()?;
        let surface = Surface::near_goal(&rows, link, link.effect_of_ratio(calibration.goal));
        let points = calibration.curve.iter().filter(|point| in_table(point.latency_ms));
        let points = points.map(|point| {
            (
                point.latency_ms,
                surface.effect(point.latency_ms, point.position()).map(|effect| link.ratio(effect)),
            )
        });
        Some(Series { name: name.to_owned(), points: points.collect() })
    };
    ["Weaker half", "Stronger half"]
        .into_iter()
        .zip(players.chunks(players.len().div_ceil(2)))
        .map(series)
        .collect()
}
