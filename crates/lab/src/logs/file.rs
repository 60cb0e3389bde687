//! Reads people's rounds from a table.

use std::path::PathBuf;

use lagfair::spec::Mode;
use lagfair::trial::{HelpRange, Score, Wiring};
use lagfair::{MAX_LATENCY_MS, Profile};
use lagfair_table::{Column, Decimal, Table};

use super::error::LogProblem;
use super::record::{LoggedScale, RoundLog, RoundRecord};
use crate::error::{Result, require};
use crate::measure::LARGEST_SCORE;
use crate::result::Source;

/// A column with one of these names gives the order of play.
const ORDER_NAMES: [&str; 6] = ["order", "round", "turn", "trial", "round_number", "trial_number"];
const JITTER_NAME: &str = "jitter_ms";
const LARGEST_SCALE: f64 = 1e6;

const PLAYER: usize = 0;
const LATENCY: usize = 1;
const SCORE: usize = 2;
const ORDER: usize = 3;
const JITTER: usize = 4;
const FIRST_SCALE: usize = 5;

/// A table with one row for each round or shot, and the columns that every such table has.
#[derive(Debug, Clone, Default)]
pub struct LogFile {
    /// The file.
    pub path: PathBuf,
    /// The column of latencies, in ms.
    pub latency_column: String,
    /// The column that tells people apart.
    pub player_column: String,
    /// The column that gives the order of play. By default it is one called `round`, `turn`,
    /// `trial` or `order`. If there is none, practice is not allowed for.
    pub order_column: Option<String>,
    /// The decimal mark, where the file leaves it unclear.
    pub decimal: Option<Decimal>,
}

/// Where a table has the help of each round.
#[derive(Debug, Clone, Copy)]
pub enum ScaleColumns<'a> {
    /// The rounds had no help.
    None,
    /// One column has it.
    One {
        /// The name of the column.
        column: &'a str,
        /// The name of the group that gets the curve.
        group: &'a str,
        /// The column's value without help, if the column is in real units such as pixels.
        base: Option<f64>,
        /// Whether the group multiplies that base value or adds to it.
        mode: Mode,
    },
    /// Each group of this profile that was varied has a column of its name, as in a playtest.
    Groups(&'a Profile),
}

impl LogFile {
    /// Reads the table.
    ///
    /// # Errors
    ///
    /// Fails if the file cannot be read, lacks a column, or has a value that makes no sense.
    pub fn read(&self, score_column: &str, scales: ScaleColumns) -> Result<RoundLog> {
        let (headings, mut logged): (Vec<&str>, Vec<LoggedScale>) =
            wanted_scales(scales).into_iter().unzip();
        let table =
            self.open(score_column, &headings, matches!(scales, ScaleColumns::Groups(_)))?;
        let mut scale_columns = Vec::new();
        let mut columns = FIRST_SCALE..;
        let group_names = logged.iter().map(|scale| scale.name.clone()).collect();
        logged.retain(|_| {
            let column = columns.next().filter(|&column| !table.numbers(column).is_empty());
            scale_columns.extend(column);
            column.is_some()
        });
        let convert = converter(scales)?;
        let round = |row: usize| RoundRecord {
            player: table.labels(PLAYER)[row],
            order: table.numbers(ORDER).get(row).copied(),
            latency_ms: table.numbers(LATENCY)[row],
            jitter_ms: table.numbers(JITTER).get(row).copied().unwrap_or(0.0),
            scales: (0..logged.len())
                .map(|scale| convert(table.numbers(scale_columns[scale])[row]))
                .collect(),
            score: table.numbers(SCORE)[row],
            line: Some(table.line(row)),
        };
        let mut log = RoundLog {
            name: self.path.file_name().unwrap_or_default().to_string_lossy().into_owned(),
            source: Source::Logged,
            score: Score::higher(score_column),
            players: table.label_names(PLAYER).to_vec(),
            scales: logged.clone(),
            rounds: (0..table.labels(PLAYER).len()).map(round).collect(),
            notes: table.omissions().into_iter().collect(),
        };
        if log.scales.is_empty() && !headings.is_empty() {
            return Err(log.error(None, LogProblem::NoGroupColumn(group_names)));
        }
        if let ScaleColumns::Groups(profile) = scales {
            apply_target_limits(&mut log, profile)?;
        }
        Ok(log)
    }

    fn open(
        &self,
        score_column: &str,
        scale_headings: &[&str],
        may_lack_scales: bool,
    ) -> Result<Table> {
        // A column that the user gave another role cannot also be the order of play.
        let taken =
            [&[score_column, &self.player_column, &self.latency_column], scale_headings].concat();
        let is_free = |name: &&str| !taken.iter().any(|heading| heading.eq_ignore_ascii_case(name));
        let order = match &self.order_column {
            Some(name) => Column::number([name]),
            None => Column::number(ORDER_NAMES.into_iter().filter(is_free)).optional(),
        };
        let mut columns = vec![
            Column::label([&self.player_column]),
            Column::number([&self.latency_column]),
            Column::number([score_column]),
            order,
            Column::number([JITTER_NAME].into_iter().filter(is_free)).if_present().with_gaps(),
        ];
        for &heading in scale_headings {
            let column = Column::number([heading]);
            columns.push(if may_lack_scales { column.if_present() } else { column });
        }
        let table = Table::open(&self.path, &columns, self.decimal)?;
        table.require_within(LATENCY, 0.0..=MAX_LATENCY_MS)?;
        table.require_within(JITTER, 0.0..=MAX_LATENCY_MS)?;
        table.require_within(SCORE, -LARGEST_SCORE..=LARGEST_SCORE)?;
        for column in FIRST_SCALE..columns.len() {
            table.require_within(column, -LARGEST_SCALE..=LARGEST_SCALE)?;
        }
        Ok(table)
    }
}

/// Returns the heading of each column of help, with what that column stands for.
fn wanted_scales(scales: ScaleColumns<'_>) -> Vec<(&str, LoggedScale)> {
    match scales {
        ScaleColumns::None => Vec::new(),
        ScaleColumns::One { column, group, .. } => {
            vec![(column, LoggedScale { name: group.to_owned(), declared: None })]
        }
        ScaleColumns::Groups(profile) => {
            let groups = profile.groups().iter().zip(HelpRange::attributes_of(profile));
            let scale = |name: &str, declared| LoggedScale {
                name: name.to_owned(),
                declared: Some(declared),
            };
            groups
                .map(|(group, declared)| (group.name.as_str(), scale(&group.name, declared)))
                .collect()
        }
    }
}

/// Returns a function that turns a cell of help into a factor or an offset.
fn converter(scales: ScaleColumns) -> Result<Box<dyn Fn(f64) -> f64>> {
    Ok(match scales {
        ScaleColumns::One { base: Some(base), mode: Mode::Offset, .. } => {
            Box::new(move |value| value - base)
        }
        ScaleColumns::One { base: Some(base), mode: Mode::Factor, .. } => {
            let message = "a factor cannot have a base value of 0. If the column holds offsets, leave \
                           out --base, and give its group in the profile `mode = \"offset\"`";
            require(base != 0.0, message)?;
            Box::new(move |value| value / base)
        }
        _ => Box::new(|value| value),
    })
}

/// Deals with rounds in which a group went past the limits of all its targets.
///
/// If the playtest had those limits, the game stopped at them. If they were added since, it did not.
/// The log cannot tell which, so such rounds are left out, unless no other round had help.
fn apply_target_limits(log: &mut RoundLog, profile: &Profile) -> Result<()> {
    let attributes = HelpRange::attributes_of(profile);
    let wiring = Wiring::new(&attributes, profile)?;
    let lowest = wiring.scales(&vec![-LARGEST_SCALE; profile.groups().len()]);
    let highest = wiring.scales(&vec![LARGEST_SCALE; profile.groups().len()]);
    let limited = |round: &RoundRecord| -> Vec<f64> {
        let values = round.scales.iter().zip(&log.scales);
        values
            .map(|(value, scale)| value.clamp(lowest[&scale.name], highest[&scale.name]))
            .collect()
    };
    let is_within = |round: &RoundRecord| limited(round) == round.scales;
    let beyond = log.rounds.iter().filter(|round| !is_within(round)).count();
    if beyond == 0 {
        return Ok(());
    }

    let mut within = log.rounds.iter().filter(|round| is_within(round));
    let first = within.next().map(|round| &round.scales);
    if within.any(|round| Some(&round.scales) != first) {
        log.rounds.retain(is_within);
        log.notes.push(format!("Rounds left out for going past a limit in the profile: {beyond}."));
    } else {
        for round in &mut log.rounds {
            round.scales = limited(round);
        }
        let note = "Every round with help went past a limit in the profile. The curve assumes that \
                    the game stopped at that limit.";
        log.notes.push(note.to_owned());
    }
    Ok(())
}
