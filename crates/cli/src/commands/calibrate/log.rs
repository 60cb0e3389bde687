//! The options of `lagfair calibrate --log`, and the reading of that log.

use std::path::PathBuf;

use anyhow::{Result, bail, ensure};
use lagfair::Profile;
use lagfair::spec::Mode;
use lagfair_lab::{
    Calibration, Error, LogError, LogFile, LogOptions, LogProblem, RoundLog, ScaleColumns,
    calibrate_misses, calibrate_rounds,
};
use lagfair_study::Results;
use lagfair_table::{Decimal, Filter, ReadOptions, TableFiles};

use crate::parse;
use crate::rows::RowArgs;

/// `--split` gives at most this many parts. A column with more values was probably named by
/// mistake.
const MAX_PARTS: usize = 60;

#[derive(clap::Args)]
#[command(next_help_heading = "From people's play")]
pub struct LogArgs {
    /// Calibrate from people's play: tables with a row for each shot or round, a folder of such
    /// tables, or a study's results. If a game is named too, its simulated players give a first
    /// curve, which people's rounds then correct
    #[arg(long, value_name = "FILE", num_args = 1..)]
    log: Vec<PathBuf>,
    /// The column of latencies. They are in ms, unless its name has another unit, as lag_s does
    #[arg(long, value_name = "NAME", default_value = "latency_ms", requires = "log")]
    latency_column: String,
    /// The column that says who played
    #[arg(long, value_name = "NAME", default_value = "player", requires = "log")]
    player_column: String,
    /// The column that says how far each shot landed from the target's centre
    #[arg(
        long,
        value_name = "NAME",
        requires_all = ["log", "radius"],
        conflicts_with_all = ["score_column", "scale_column", "game", "exec", "lower_is_better", "span"]
    )]
    miss_column: Option<String>,
    /// The radius of the hitbox, in the same unit as --miss-column
    #[arg(long, requires = "miss_column", value_parser = parse::number)]
    radius: Option<f64>,
    /// The column of each round's score
    #[arg(long, value_name = "NAME", requires = "log")]
    score_column: Option<String>,
    /// The column of each round's factor, such as 1.5 for a hitbox half as large again
    #[arg(long, value_name = "NAME", requires = "score_column")]
    scale_column: Option<String>,
    /// The base value, if --scale-column holds real values such as pixels instead of factors
    #[arg(
        long,
        value_name = "VALUE",
        requires = "scale_column",
        allow_negative_numbers = true,
        value_parser = parse::number
    )]
    base: Option<f64>,
    /// The column that gives each person's order of play [default: one called round, turn, trial
    /// or order]
    #[arg(long, value_name = "NAME", requires = "log")]
    order_column: Option<String>,
    /// Count latency up to this as local play, and subtract it from every row
    #[arg(
        long,
        value_name = "MS",
        default_value_t = 0.0,
        requires = "log",
        value_parser = parse::latency
    )]
    pub local_latency: f64,
    /// Keep the rows whose values look mistyped. By default they are listed and left out
    #[arg(long, requires = "log")]
    pub keep_outliers: bool,
    #[command(flatten)]
    rows: RowArgs,
}

/// What a log holds.
pub enum PeoplesPlay {
    /// Shots at a hitbox of this radius. `group` is the name of the group that gets the curve.
    Shots { log: RoundLog, radius: f64, group: String },
    /// Scored rounds in which the help varied.
    Rounds(RoundLog),
    /// Scored rounds without help, which only a game's simulated players can turn into a curve.
    Unhelped(RoundLog),
}

impl PeoplesPlay {
    pub fn score_name(&self) -> &str {
        let (Self::Shots { log, .. } | Self::Rounds(log) | Self::Unhelped(log)) = self;
        &log.score.name
    }

    pub fn calibrate(self, options: &LogOptions) -> Result<Calibration> {
        Ok(match self {
            Self::Shots { log, radius, group } => calibrate_misses(log, radius, &group, options)?,
            Self::Rounds(log) | Self::Unhelped(log) => calibrate_rounds(log, options)?,
        })
    }
}

impl LogArgs {
    /// Returns the column that the log is split by and each of its values, if it is split.
    pub fn parts(&self, decimal: Option<Decimal>) -> Result<Option<(&str, Vec<String>)>> {
        if self.rows.is_given() {
            ensure!(
                !self.log.is_empty(),
                "--where, --split and --missing can be used only with --log"
            );
            let message = "--where, --split and --missing work on tables, not on a study's \
                results. Run `lagfair study export`, and give its rounds.csv";
            ensure!(!self.log.iter().any(|path| Results::is_at(path)), message);
        }
        let Some(column) = &self.rows.split else { return Ok(None) };
        let files = TableFiles::find(&self.log)?;
        let values = files.values_of(column, &self.latency_column, &self.reading(decimal, None))?;
        ensure!(!values.is_empty(), "{} has no rows to split", files.name);
        ensure!(
            values.len() <= MAX_PARTS,
            "`{column}` has {} different values, and --split takes at most {MAX_PARTS}",
            values.len()
        );
        Ok(Some((column, values)))
    }

    /// Returns how to read the tables, or with a filter one part of them.
    pub fn reading(&self, decimal: Option<Decimal>, part: Option<Filter>) -> ReadOptions {
        let mut reading = self.rows.reading(decimal);
        reading.filters.extend(part);
        reading
    }

    /// Reads the log, if one was given. With `has_game`, its rounds need not have any help.
    pub fn read(
        &self,
        reading: ReadOptions,
        attributes: &[String],
        options: &LogOptions,
        has_game: bool,
    ) -> Result<Option<PeoplesPlay>> {
        if self.log.is_empty() {
            return Ok(None);
        }
        let file = LogFile {
            paths: self.log.clone(),
            latency_column: self.latency_column.clone(),
            player_column: self.player_column.clone(),
            order_column: self.order_column.clone(),
            reading,
        };
        let profile = options.profile.profile();
        if let (Some(column), Some(radius)) = (&self.miss_column, self.radius) {
            let group = group_name(attributes, "hitbox", options)?.to_owned();
            let log = file.read(column, ScaleColumns::None)?;
            return Ok(Some(PeoplesPlay::Shots { log, radius, group }));
        }
        let log = if let (Some(score), Some(column)) = (&self.score_column, &self.scale_column) {
            let group = group_name(attributes, column, options)?;
            let in_profile = profile.groups().iter().find(|each| each.name == group);
            let mode = in_profile.map_or(Mode::Factor, |group| group.mode);
            file.read(score, ScaleColumns::One { column, group, base: self.base, mode })?
        } else {
            let log = self.read_by_groups(&file, profile, has_game)?;
            let message = "the groups of a playtest or a study moved together, so --attribute \
                cannot pick among them";
            ensure!(attributes.is_empty() || (has_game && !log.varies_help()), message);
            log
        };
        Ok(Some(if log.varies_help() {
            PeoplesPlay::Rounds(log)
        } else {
            PeoplesPlay::Unhelped(log)
        }))
    }

    /// Reads a study's results, or a table that has a column for each group of the profile.
    fn read_by_groups(
        &self,
        file: &LogFile,
        profile: &Profile,
        has_game: bool,
    ) -> Result<RoundLog> {
        if let Some(path) = file.paths.iter().find(|path| Results::is_at(path)) {
            ensure!(
                file.paths.len() == 1,
                "{} holds a study's results. Join several with `lagfair study merge` first",
                path.display()
            );
            let name = path.file_name().unwrap_or_default().to_string_lossy();
            return Ok(Results::open(path)?.snapshot()?.round_log(&name)?);
        }
        let score = self.score_column.as_deref().unwrap_or("score");
        if profile.groups().is_empty() {
            ensure!(
                has_game,
                "--log needs either --miss-column with --radius, or --score-column with \
                 --scale-column. For an engine plugin's playtest, give its --profile"
            );
            ensure!(
                self.score_column.is_some(),
                "with a game named, --log needs --score-column or --profile"
            );
            return Ok(file.read(score, ScaleColumns::None)?);
        }
        match file.read(score, ScaleColumns::Groups(profile)) {
            Err(Error::Log(LogError { problem: LogProblem::NoGroupColumn(_), .. })) if has_game => {
                Ok(file.read(score, ScaleColumns::None)?)
            }
            read => Ok(read?),
        }
    }
}

/// Returns the name of the group that gets the curve from a log with one column of factors.
fn group_name<'a>(
    attributes: &'a [String],
    default_name: &'a str,
    options: &'a LogOptions,
) -> Result<&'a str> {
    match (attributes, options.profile.profile().groups()) {
        ([name], _) => Ok(name),
        ([], [only]) => Ok(&only.name),
        ([], _) => Ok(default_name),
        _ => bail!("this log has one column of factors, so it takes only one --attribute"),
    }
}
