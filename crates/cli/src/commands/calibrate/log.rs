use std::path::PathBuf;

use anyhow::{Result, bail};
use lagfair::trial::Better;
use lagfair_lab::{
    Calibration, Log, LogOptions, Playtest, ScoreChoice, Source, calibrate_misses, calibrate_rounds,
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
    /// The column that orders each person's rounds [default: one called round, turn, trial or
    /// order, or else the order of the rows]
    #[arg(long, value_name = "NAME", requires = "log")]
    order_column: Option<String>,
    /// Count latency up to this as local play, and take it off the rest
    #[arg(long, value_name = "MS", default_value_t = 0.0, requires = "log", value_parser = parse::latency)]
    local_latency: f64,
}

impl LogArgs {
    fn log(&self, decimal: Option<Decimal>) -> Option<Log> {
        Some(Log {
            path: self.log.clone()?,
            table: None,
            latency_column: self.latency_column.clone(),
            player_column: self.player_column.clone(),
            order_column: self.order_column.clone(),
            local_latency_ms: self.local_latency,
            decimal,
        })
    }

    pub fn playtest(&self, decimal: Option<Decimal>) -> Result<Option<Playtest>> {
        match (self.log(decimal), &self.score_column) {
            (Some(log), Some(score)) => Ok(Some(Playtest::read(&log, score)?)),
            (Some(_), None) => bail!("with a game named, --log needs --score-column"),
            (None, _) => Ok(None),
        }
    }

    pub fn calibrate(
        &self,
        decimal: Option<Decimal>,
        attributes: &[String],
        score: &ScoreChoice,
        options: LogOptions,
    ) -> Result<Calibration> {
        let Some(log) = self.log(decimal) else {
            bail!("name a game, such as `flappy`, or give --exec or --log")
        };
        if Results::is_at(&log.path) {
            return from_study(log, score, options);
        }
        if let Some(first) = options.groups.first() {
            let column = self.score_column.as_deref().unwrap_or("score");
            return Ok(calibrate_rounds(&log, column, &first.name, score, &options)?);
        }
        let named = |usual: &str| match attributes {
            [] => Ok(LogOptions { attribute: usual.to_owned(), ..options }),
            [name] => Ok(LogOptions { attribute: name.clone(), ..options }),
            _ => bail!("a log has one scale, so it takes one --attribute"),
        };
        Ok(match (&self.miss_column, self.radius, &self.score_column, &self.scale_column) {
            (Some(miss), Some(radius), ..) => {
                calibrate_misses(&log, miss, radius, &named("hitbox")?)?
            }
            (.., Some(column), Some(scale)) => {
                calibrate_rounds(&log, column, scale, score, &named(scale)?)?
            }
            _ => bail!(
                "--log needs either --miss-column with --radius, or --score-column with --scale-column. For an engine plugin's playtest, give its --profile"
            ),
        })
    }
}

fn from_study(log: Log, score: &ScoreChoice, options: LogOptions) -> Result<Calibration> {
    let results = Results::open(&log.path)?;
    let found = results.snapshot()?.calibration_log()?;
    let lower_is_better = score.lower_is_better || found.score.better == Better::Lower;
    let score =
        ScoreChoice { lower_is_better, span: score.span.or(found.score.span), metric: None };
    let (latency_column, player_column) = ("latency_ms".to_owned(), "player".to_owned());
    let log =
        Log { table: Some(found.table), latency_column, player_column, order_column: None, ..log };
    let mut calibration = calibrate_rounds(
        &log,
        "score",
        "scale",
        &score,
        &LogOptions { groups: found.attributes, ..options },
    )?;
    calibration.notes.extend(found.notes);
    if results.is_simulated {
        calibration.source = Source::Simulated;
    }
    Ok(calibration)
}
