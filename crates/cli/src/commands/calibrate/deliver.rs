//! A finished calibration, on disk and on the terminal.

use std::fs;
use std::path::Path;

use anyhow::{Context, Result};
use comfy_table::CellAlignment;
use lagfair_lab::{Calibration, Row};

use crate::output;

const PROFILE: &str = "profile.toml";
const REPORT: &str = "report.html";

pub fn save(calibration: &Calibration, folder: &Path) -> Result<()> {
    let (path, text) = (folder.join(PROFILE), calibration.profile_text());
    // The one already there may have been edited by hand, or cost hours of trials.
    if fs::read(&path).is_ok_and(|earlier| earlier != text.as_bytes())
        && let Some(kept) = (1..u32::MAX)
            .map(|number| folder.join(format!("profile.{number}.toml")))
            .find(|path| !path.exists())
    {
        fs::copy(&path, &kept).with_context(|| format!("cannot write {}", kept.display()))?;
        output::note(format_args!("Kept the earlier profile as {}.", kept.display()));
    }
    output::write_file(&path, &text)?;
    output::write_file(&folder.join(REPORT), &calibration.report_html())
}

pub fn print(calibration: &Calibration, folder: &Path) -> Result<()> {
    let Calibration { subject, rows, comparisons, .. } = calibration;
    let percent = |ratio: f64| format!("{:.1}%", ratio * 100.0);
    let header = ["latency", "without help", "with help"].map(str::to_owned).into_iter();
    let header = header
        .chain(rows[0].scales.keys().cloned())
        .chain(comparisons.iter().map(|series| format!("with {}", series.name)));
    let cells = |row: &Row| {
        let scores = [
            format!("{} ms", (row.latency_ms * 10.0).round() / 10.0),
            percent(row.uncompensated),
            percent(row.compensated),
        ];
        let scales = row.scales.values().map(|scale| format!("{scale:.2}"));
        scores
            .into_iter()
            .chain(scales)
            .chain(comparisons.iter().map(|series| percent(series.at(row.latency_ms).value)))
            .collect()
    };
    output::say(format_args!("{subject}: scores against local play\n{}\n", calibration.basis()))?;
    output::table(header, rows.iter().map(cells), CellAlignment::Right)?;
    output::say(format_args!(
        "\n{}\n{}",
        calibration.headline(),
        calibration.findings().join("\n")
    ))?;
    output::say(format_args!(
        "\nWrote {} and {}",
        folder.join(PROFILE).display(),
        folder.join(REPORT).display()
    ))
}
