//! A finished calibration, on disk and on the terminal.

use std::fs;
use std::path::Path;

use anyhow::Result;
use lagfair_lab::Calibration;

use crate::output::{self, REPORT};

const PROFILE: &str = "profile.toml";

/// With a `base`, the profile is that file with new curves.
pub fn save(calibration: &Calibration, base: Option<&str>, folder: &Path) -> Result<()> {
    let whole = || Ok(calibration.profile_text());
    let text = base.map_or_else(whole, |base| calibration.profile_text_within(base))?;
    let path = folder.join(PROFILE);
    // The one already there may have been edited by hand, or cost hours of trials.
    if let Some(earlier) = fs::read(&path).ok().filter(|earlier| earlier != text.as_bytes())
        && let Some(kept) = (1..u32::MAX)
            .map(|number| folder.join(format!("profile.{number}.toml")))
            .find(|path| !path.exists())
    {
        output::write_file(&kept, earlier)?;
        output::note(format_args!("Kept the earlier profile as {}.", kept.display()));
    }
    output::write_file(&path, &text)?;
    output::write_file(&folder.join(REPORT), calibration.report_html())
}

pub fn print(calibration: &Calibration, folder: &Path) -> Result<()> {
    let (subject, basis) = (&calibration.subject, calibration.basis());
    output::say(format_args!("{subject}: scores against local play\n{basis}\n"))?;
    output::sheet(calibration.sheet())?;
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
