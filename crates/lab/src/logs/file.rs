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
        let convert = converter(scales, &logged)?;
        let round = |row: usize| RoundRecord {
            player: table.labels(PLAYER)[row],
            order: table.numbers(ORDER).get(row).copied(),
            latency_ms: table.numbers(LATENCY)[row],
            jitter_ms: table.numbers(JITTER).get(row).copied().unwrap_or(0.0),
            scales: (0..logged.len())
                .map(|scale| convert(scale, table.numbers(scale_columns[scale])[row]))
                .collect(),
            score: table.numbers(SCORE)[row],
            line: Some(table.line(row)),
        };
        let log = RoundLog {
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
            Column::number([JITTER_NAME].into_iter().filter(is_free)).if_present(),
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

/// Returns a function that turns a cell of the scale at an index into the factor or offset in force.
fn converter(
    scales: ScaleColumns,
    logged: &[LoggedScale],
) -> Result<Box<dyn Fn(usize, f64) -> f64>> {
    Ok(match scales {
        ScaleColumns::One { base: Some(base), mode: Mode::Offset, .. } => {
            Box::new(move |_, value| value - base)
        }
        ScaleColumns::One { base: Some(base), mode: Mode::Factor, .. } => {
            require(
                base != 0.0,
                "a base value cannot be 0. Leave it out if the column holds offsets",
            )?;
            Box::new(move |_, value| value / base)
        }
        ScaleColumns::Groups(profile) => {
            // Past the limits of all its targets, a group's value changed nothing in the game.
            let wiring = Wiring::new(&HelpRange::attributes_of(profile), profile)?;
            let lowest = wiring.scales(&vec![-LARGEST_SCALE; profile.groups().len()]);
            let highest = wiring.scales(&vec![LARGEST_SCALE; profile.groups().len()]);
            let limits: Vec<[f64; 2]> =
                logged.iter().map(|scale| [lowest[&scale.name], highest[&scale.name]]).collect();
            Box::new(move |scale, value| value.clamp(limits[scale][0], limits[scale][1]))
        }
        ScaleColumns::One { base: None, .. } | ScaleColumns::None => Box::new(|_, value| value),
    })
}
