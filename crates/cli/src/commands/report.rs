use std::path::{Path, PathBuf};

use anyhow::{Result, anyhow, ensure};
use lagfair_analysis::{Analysis, Columns, Data};
use lagfair_study::Results;
use lagfair_table::Decimal;

use crate::{output, parse};

const FIGURES: &str = "figures";

/// Work out the statistics and figures of a study, or of any table of rounds
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  lagfair report study.db
  lagfair report study.db --score-column accuracy --by latency_ms,scaling --confidence 90
  lagfair report rounds.csv --player-column id --score-column hits --by latency,help --rating-column fun")]
pub struct Report {
    /// A study's results file, or a table with a row for each round
    file: PathBuf,
    /// The column that tells people apart, in a table
    #[arg(long, value_name = "NAME", default_value = "player")]
    player_column: String,
    /// The column or measure to report first [default: score]
    #[arg(long, value_name = "NAME")]
    score_column: Option<String>,
    /// The factors, at most three [default: a study's own]
    #[arg(long, value_name = "NAME", value_delimiter = ',')]
    by: Vec<String>,
    /// A table's columns of ratings: numbers, or yes and no
    #[arg(long, value_name = "NAME", value_delimiter = ',')]
    rating_column: Vec<String>,
    /// A table's two columns of where a shot landed from the target's centre: right, and down
    #[arg(long, value_name = "X,Y", value_delimiter = ',')]
    shot_columns: Vec<String>,
    /// The confidence of the intervals, in percent
    #[arg(long, value_name = "PERCENT", default_value = "95", value_parser = confidence)]
    confidence: f64,
    /// Keep a study's rounds that missed their latency or lost focus
    #[arg(long)]
    keep_flagged: bool,
    /// The decimal mark, where a table leaves it unclear: point or comma
    #[arg(long, value_name = "MARK")]
    decimal: Option<Decimal>,
    /// The folder for report.html and the figures
    #[arg(long, short, value_name = "DIR", default_value = "report")]
    out: PathBuf,
    /// Print only JSON
    #[arg(long)]
    json: bool,
}

/// 90, 90% and 0.9 are the same.
fn confidence(text: &str) -> Result<f64> {
    let number = parse::number(text.trim_end_matches('%')).map_err(|cause| anyhow!(cause))?;
    let share = if number < 1.0 { number } else { number / 100.0 };
    ensure!((0.5..=0.9999).contains(&share), "it must be from 50 to 99.99");
    Ok(share)
}

impl Report {
    pub fn run(self) -> Result<()> {
        let analysis = Analysis::new(self.data()?, self.confidence)
            .map_err(|cause| anyhow!("{}: {cause}", self.file.display()))?;
        save(&analysis, &self.out)?;
        if self.json {
            return output::json(&analysis);
        }
        print(&analysis)?;
        output::say(format_args!(
            "\nWrote {}, and its figures as SVG beside it",
            self.out.join(output::REPORT).display()
        ))
    }

    fn data(&self) -> Result<Data> {
        let mut names: Vec<String> = self.by.iter().map(|name| name.to_lowercase()).collect();
        names.sort();
        ensure!(names.windows(2).all(|pair| pair[0] != pair[1]), "--by names a factor twice");
        if Results::is_at(&self.file) {
            let mut data = Results::open(&self.file)?.data(
                &self.by,
                self.score_column.as_deref(),
                self.keep_flagged,
            )?;
            if data.notes.iter().any(|note| note.contains("left out")) {
                data.notes.push("--keep-flagged keeps those rounds.".to_owned());
            }
            return Ok(data);
        }
        let shot = (!self.shot_columns.is_empty())
            .then(|| self.shot_columns.clone().try_into())
            .transpose();
        let columns = Columns {
            player: self.player_column.clone(),
            score: self.score_column.clone().unwrap_or("score".to_owned()),
            by: self.by.clone(),
            ratings: self.rating_column.clone(),
            shot: shot.map_err(|_| anyhow!("--shot-columns takes two names"))?,
            decimal: self.decimal,
        };
        let data = Data::from_table(&self.file, &columns)?;
        ensure!(!self.by.is_empty(), "name the columns of the conditions with --by");
        Ok(data)
    }
}

pub fn save(analysis: &Analysis, folder: &Path) -> Result<()> {
    let (report, figures) = (analysis.report(), folder.join(FIGURES));
    output::make_folder(&figures)?;
    for figure in &report.figures {
        output::write_file(&figures.join(&figure.file_name), &figure.text)?;
    }
    output::write_file(&folder.join(output::REPORT), report.html)
}

pub fn print(analysis: &Analysis) -> Result<()> {
    output::say(format_args!("{}\n", analysis.basis()))?;
    output::sheet(analysis.means_sheet(&analysis.score))?;
    let effects = analysis.score.effects_sheet();
    if !effects.rows.is_empty() {
        output::say("")?;
        output::sheet(effects)?;
    }
    analysis.omitted.iter().chain(&analysis.score.notes).try_for_each(output::say)
}
