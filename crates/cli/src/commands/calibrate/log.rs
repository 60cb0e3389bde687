use std::path::PathBuf;

use anyhow::{Result, bail, ensure};
use lagfair::spec::Mode;
use lagfair_lab::{
    Calibration, LogFile, LogOptions, Playtest, ScaleColumns, calibrate_misses, calibrate_rounds,
};
use lagfair_study::Results;
use lagfair_table::Decimal;

use crate::parse;

#[derive(clap::Args)]
#[command(next_help_heading = "From people's play")]
pub struct LogArgs {
    /// A table with a row for each shot or round, or a study's results. With a game named as well, its rounds have no
    /// help, and set the simulated players' adaptation
    #[arg(long, value_name = "FILE")]
    log: Option<PathBuf>,
    /// The column of added latencies, in ms
    #[arg(long, value_name = "NAME", default_value = "latency_ms", requires = "log")]
    latency_column: String,
    /// The column that tells people apart
    #[arg(long, value_name = "NAME", default_value = "player", requires = "log")]
    player_column: String,
    /// The column of each shot's distance from the target's centre
    #[arg(long, value_name = "NAME", requires_all = ["log", "radius"], conflicts_with_all = ["score_column", "scale_column", "game", "exec", "lower_is_better", "span"])]
    miss_column: Option<String>,
    /// The hitbox's radius, in the unit of the misses
    #[arg(long, requires = "miss_column", value_parser = parse::number)]
    radius: Option<f64>,
    /// The column of each round's score
    #[arg(long, value_name = "NAME", requires = "log")]
    score_column: Option<String>,
    /// The column of each round's factor
    #[arg(long, value_name = "NAME", requires = "score_column", conflicts_with_all = ["game", "exec"])]
    scale_column: Option<String>,
    /// The scale column's value without help, if that column is in real units such as pixels
    #[arg(long, value_name = "VALUE", requires = "scale_column", allow_negative_numbers = true, value_parser = parse::number)]
    base: Option<f64>,
    /// The column that gives each person's order of play [default: one called round, turn, trial
    /// or order]
    #[arg(long, value_name = "NAME", requires = "log")]
    order_column: Option<String>,
    /// Count latency up to this as local play, and take it off the rest
    #[arg(long, value_name = "MS", default_value_t = 0.0, requires = "log", value_parser = parse::latency)]
    pub local_latency: f64,
    /// Keep the rows whose values look mistyped. By default they are named and left out
    #[arg(long, requires = "log")]
    pub keep_outliers: bool,
}

impl LogArgs {
    fn file(&self, decimal: Option<Decimal>) -> Option<LogFile> {
        Some(LogFile {
            path: self.log.clone()?,
            latency_column: self.latency_column.clone(),
            player_column: self.player_column.clone(),
            order_column: self.order_column.clone(),
            decimal,
        })
    }

    /// Reads the rounds without help that set the simulated players' adaptation, if there are any.
    pub fn playtest(
        &self,
        decimal: Option<Decimal>,
        options: &LogOptions,
    ) -> Result<Option<Playtest>> {
        match (self.file(decimal), &self.score_column) {
            (Some(file), Some(score)) => {
                Ok(Some(Playtest::new(file.read(score, ScaleColumns::None)?, options)?))
            }
            (Some(_), None) => bail!("with a game named, --log needs --score-column"),
            (None, _) => Ok(None),
        }
    }

    pub fn calibrate(
        &self,
        decimal: Option<Decimal>,
        attributes: &[String],
        options: &LogOptions,
    ) -> Result<Calibration> {
        let Some(file) = self.file(decimal) else {
            bail!("name a game, such as `flappy`, or give --exec or --log")
        };
        let profile = options.profile.profile();
        if let (Some(column), Some(radius)) = (&self.miss_column, self.radius) {
            let group = group_name(attributes, "hitbox", options)?;
            return Ok(calibrate_misses(
                file.read(column, ScaleColumns::None)?,
                radius,
                group,
                options,
            )?);
        }
        if let (Some(score), Some(column)) = (&self.score_column, &self.scale_column) {
            let group = group_name(attributes, column, options)?;
            let in_profile = profile.groups().iter().find(|each| each.name == group);
            let mode = in_profile.map_or(Mode::Factor, |group| group.mode);
            let log =
                file.read(score, ScaleColumns::One { column, group, base: self.base, mode })?;
            return Ok(calibrate_rounds(log, options)?);
        }

        let log = if Results::is_at(&file.path) {
            let name = file.path.file_name().unwrap_or_default().to_string_lossy();
            Results::open(&file.path)?.snapshot()?.round_log(&name)?
        } else if !profile.groups().is_empty() {
            file.read(
                self.score_column.as_deref().unwrap_or("score"),
                ScaleColumns::Groups(profile),
            )?
        } else {
            bail!(
                "--log needs either --miss-column with --radius, or --score-column with --scale-column. For an engine plugin's playtest, give its --profile"
            )
        };
        ensure!(
            attributes.is_empty(),
            "the groups of a playtest or a study moved together, so --attribute cannot pick among them"
        );
        Ok(calibrate_rounds(log, options)?)
    }
}

/// Returns the name of the group that gets the curve from a log with one scale.
fn group_name<'a>(
    attributes: &'a [String],
    usual: &'a str,
    options: &'a LogOptions,
) -> Result<&'a str> {
    match (attributes, options.profile.profile().groups()) {
        ([name], _) => Ok(name),
        ([], [only]) => Ok(&only.name),
        ([], _) => Ok(usual),
        _ => bail!("a log has one scale, so it takes one --attribute"),
    }
}
