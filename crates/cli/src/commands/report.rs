//! `lagfair report`, which analyses people's rounds.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow, bail, ensure};
use clap::ValueEnum;
use lagfair_analysis::{
    Analysis, AnalysisError, AnalysisOptions, Average, Columns, Data, Svg, Transform,
};
use lagfair_study::Results;
use lagfair_table::{Decimal, TableError, TableErrorKind};

use crate::rows::RowArgs;
use crate::{output, parse};

const FIGURES_FOLDER: &str = "figures";
const TEXT_WIDTH: usize = 100;

/// Analyse a study's results, or any tables of rounds, and write a report with statistics and
/// figures
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  lagfair report study.db
  lagfair report study.db --score-column accuracy --by latency_ms,scaling --confidence 90
  lagfair report rounds.csv --player-column id --score-column hits --by latency,help --rating-column fun
  lagfair report laps/ --score-column time --by delay --lower-is-better --transform log --split track")]
pub struct Report {
    /// A study's results file, or tables with a row for each round, or folders of such tables
    #[arg(required = true, value_name = "FILE")]
    files: Vec<PathBuf>,
    /// The column that says who played. If several files are given, a file without it counts as one
    /// person's
    #[arg(long, value_name = "NAME", default_value = "player")]
    player_column: String,
    /// The column or measure that is the main score [default: score]
    #[arg(long, value_name = "NAME")]
    score_column: Option<String>,
    /// The columns that the experiment varied, such as latency,help [default: those of the study]
    #[arg(long, value_name = "NAME", value_delimiter = ',')]
    by: Vec<String>,
    /// The condition to compare the others with, such as latency=0,help=off [default: local play]
    #[arg(
        long,
        value_name = "FACTOR=LEVEL",
        value_delimiter = ',',
        value_parser = factor_and_level
    )]
    baseline: Vec<(String, String)>,
    /// How close to the baseline a score must be to count as equivalent
    #[arg(long, value_name = "PERCENT", default_value = "10", value_parser = margin)]
    margin: f64,
    /// Treat a lower score as better, as with lap times
    #[arg(long)]
    lower_is_better: bool,
    /// The difference in score that counts as 100%. A score that can average zero or less needs one
    #[arg(long, value_parser = span, conflicts_with = "transform")]
    span: Option<f64>,
    /// How to average each person's scores in a condition
    #[arg(long, value_name = "KIND", default_value = "mean")]
    average: AverageArg,
    /// How to transform the score before it is analysed
    #[arg(long, value_name = "SCALE", default_value = "none")]
    transform: TransformArg,
    /// The columns that hold ratings, which are numbers or yes and no
    #[arg(long, value_name = "NAME", value_delimiter = ',')]
    rating_column: Vec<String>,
    /// The column that gives each person's order of play [default: one called round, turn, trial
    /// or order]
    #[arg(long, value_name = "NAME")]
    order_column: Option<String>,
    /// The two columns that say how far each shot landed to the right of and below the target's
    /// centre
    #[arg(long, value_name = "X,Y", value_delimiter = ',')]
    shot_columns: Vec<String>,
    #[command(flatten)]
    rows: RowArgs,
    /// The confidence level of the intervals
    #[arg(long, value_name = "PERCENT", default_value = "95", value_parser = confidence)]
    confidence: f64,
    /// Keep a study's rounds in which the latency was off target or the window lost focus
    #[arg(long)]
    keep_flagged: bool,
    /// The decimal mark, if a table leaves it unclear: point or comma
    #[arg(long, value_name = "MARK")]
    decimal: Option<Decimal>,
    /// The folder for report.html and the figures
    #[arg(long, short, value_name = "DIR", default_value = "report")]
    out: PathBuf,
    /// Print only JSON
    #[arg(long)]
    json: bool,
}

#[derive(Clone, Copy, ValueEnum)]
enum AverageArg {
    /// The mean of the person's rounds
    Mean,
    /// The median, which a few very long times do not move
    Median,
}

#[derive(Clone, Copy, ValueEnum)]
enum TransformArg {
    /// Analyse the score as it is
    None,
    /// Analyse its logarithm, as suits times
    Log,
}

/// Parses a percentage into a share. 90, 90% and 0.9 all give 0.9.
fn parse_percentage(text: &str) -> Result<f64> {
    let number = parse::number(text.trim_end_matches('%')).map_err(|cause| anyhow!(cause))?;
    let is_share = number < 1.0 && !text.ends_with('%');
    Ok(if is_share { number } else { number / 100.0 })
}

fn confidence(text: &str) -> Result<f64> {
    let share = parse_percentage(text)?;
    ensure!((0.5..=0.9999).contains(&share), "it must be from 50 to 99.99");
    Ok(share)
}

fn margin(text: &str) -> Result<f64> {
    let share = parse_percentage(text)?;
    ensure!(share > 0.0 && share < 1.0, "it must be between 0 and 100");
    Ok(share)
}

fn span(text: &str) -> Result<f64> {
    parse::number(text).ok().filter(|&span| span > 0.0).context("it must be a number above 0")
}

fn factor_and_level(text: &str) -> Result<(String, String)> {
    let (factor, level) =
        text.split_once('=').context("write a factor and its level, as in latency=0")?;
    Ok((factor.trim().to_owned(), level.trim().to_owned()))
}

fn has_no_rounds(error: &anyhow::Error) -> bool {
    matches!(error.downcast_ref(), Some(AnalysisError::NoRounds(_)))
        || error
            .downcast_ref()
            .is_some_and(|error: &TableError| error.kind == TableErrorKind::NoRows)
}

impl Report {
    pub fn run(self) -> Result<()> {
        let analysis = match self.analyse() {
            // An earlier report may show people who have since withdrawn.
            Err(error) if has_no_rounds(&error) && self.out.join(output::REPORT).exists() => {
                write_report(
                    lagfair_analysis::Report::empty("No results", "There are no rounds to report."),
                    &self.out,
                )?;
                return Err(error);
            }
            analysed => analysed?,
        };
        save(&analysis, &self.out)?;
        if self.json {
            return output::json(&analysis);
        }
        print(&analysis)?;
        output::say(format_args!(
            "\nWrote {}, and its figures as SVG in the folder `figures` beside it",
            self.out.join(output::REPORT).display()
        ))
    }

    fn analyse(&self) -> Result<Analysis> {
        let mut names: Vec<String> = self.by.iter().map(|name| name.to_lowercase()).collect();
        names.sort();
        ensure!(names.windows(2).all(|pair| pair[0] != pair[1]), "--by names a factor twice");
        let mut data = match self.files.iter().find(|path| Results::is_at(path)) {
            Some(path) => self.read_study(path)?,
            None => self.read_tables()?,
        };
        data.lower_is_better |= self.lower_is_better;
        data.span = self.span.or(data.span);
        let options = AnalysisOptions {
            confidence: self.confidence,
            margin: self.margin,
            average: match self.average {
                AverageArg::Mean => Average::Mean,
                AverageArg::Median => Average::Median,
            },
            transform: match self.transform {
                TransformArg::None => Transform::None,
                TransformArg::Log => Transform::Log,
            },
            baseline: self.baseline.clone(),
        };
        Analysis::new(data, &options).with_context(|| self.files[0].display().to_string())
    }

    fn read_study(&self, path: &Path) -> Result<Data> {
        ensure!(
            self.files.len() == 1,
            "{} holds a study's results. Join several with `lagfair study merge` first",
            path.display()
        );
        let reading = self.rows.reading(None);
        ensure!(
            reading.missing_codes.is_empty(),
            "--missing is for tables, and a study's results have no codes"
        );
        let mut data =
            Results::open(path)?.data(self.score_column.as_deref(), self.keep_flagged)?;
        for filter in &reading.filters {
            data.filter(filter)?;
        }
        data.choose_factors(&self.by, self.rows.split.as_deref())?;
        Ok(data)
    }

    fn read_tables(&self) -> Result<Data> {
        let shot = match self.shot_columns.as_slice() {
            [] => None,
            [right, down] => Some([right.clone(), down.clone()]),
            _ => bail!("--shot-columns takes two names, as in --shot-columns x,y"),
        };
        let columns = Columns {
            player: self.player_column.clone(),
            score: self.score_column.clone().unwrap_or("score".to_owned()),
            by: self.by.clone(),
            split: self.rows.split.clone(),
            order: self.order_column.clone(),
            ratings: self.rating_column.clone(),
            shot,
        };
        let data = Data::from_tables(&self.files, &columns, &self.rows.reading(self.decimal))?;
        ensure!(!self.by.is_empty(), "name the columns of the conditions with --by");
        Ok(data)
    }
}

/// Writes the report and its figures into `folder`.
pub fn save(analysis: &Analysis, folder: &Path) -> Result<()> {
    write_report(analysis.report(), folder)
}

/// Writes a report, and removes the figures of any earlier one. Other files are left alone.
fn write_report(report: lagfair_analysis::Report, folder: &Path) -> Result<()> {
    let figures = folder.join(FIGURES_FOLDER);
    output::make_folder(&figures)?;
    for entry in
        fs::read_dir(&figures).with_context(|| format!("cannot read {}", figures.display()))?
    {
        let path = entry?.path();
        if fs::read_to_string(&path).is_ok_and(|text| Svg::is_figure(&path, &text)) {
            fs::remove_file(&path).with_context(|| format!("cannot remove {}", path.display()))?;
        }
    }
    for figure in &report.figures {
        // A figure can be made again at once, so it need not wait for the disk as other files do.
        let path = figures.join(&figure.file_name);
        fs::write(&path, &figure.text)
            .with_context(|| format!("cannot write {}", path.display()))?;
    }
    output::write_file(&folder.join(output::REPORT), report.html)
}

/// Prints the main results on standard output.
pub fn print(analysis: &Analysis) -> Result<()> {
    output::say(analysis.basis())?;
    analysis.omitted.iter().try_for_each(output::say)?;
    for part in &analysis.parts {
        output::say(format_args!("\n== {}\n", part.name()))?;
        print(&part.analysis)?;
    }
    let Some(score) = analysis.score.as_ref().filter(|_| analysis.parts.is_empty()) else {
        return Ok(());
    };
    if let Some(baseline) = &score.baseline {
        output::say(format_args!("Parity is against {baseline}."))?;
    }
    let sheets = [analysis.means_sheet(score), score.effects_sheet(), analysis.slopes_sheet(score)];
    for sheet in sheets.into_iter().filter(|sheet| !sheet.rows.is_empty()) {
        output::say("")?;
        output::sheet(sheet)?;
    }
    for text in [&analysis.paragraph].into_iter().chain(&score.notes) {
        output::say(format_args!("\n{}", textwrap::fill(text, TEXT_WIDTH)))?;
    }
    Ok(())
}
