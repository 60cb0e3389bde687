use std::path::PathBuf;

use anyhow::{Context, Result, ensure};
use clap::builder::{PossibleValue, PossibleValuesParser};

use crate::output;
use crate::presets::PRESETS;

/// Write a commented starter profile
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  lagfair init
  lagfair init platformer --out assets/lagfair.toml")]
pub struct Init {
    /// The profile to start from. Each says where its numbers come from
    #[arg(default_value = PRESETS[0].name, value_parser = preset_names())]
    preset: String,
    /// The file to write
    #[arg(long, short, value_name = "FILE", default_value = "lagfair.toml")]
    out: PathBuf,
    /// Replace the file if it exists
    #[arg(long)]
    force: bool,
}

fn preset_names() -> PossibleValuesParser {
    let summary =
        |text: &'static str| text.lines().next().unwrap_or_default().trim_start_matches("# ");
    PossibleValuesParser::new(
        PRESETS.iter().map(|preset| PossibleValue::new(preset.name).help(summary(preset.text))),
    )
}

impl Init {
    pub fn run(self) -> Result<()> {
        let (preset, out) = (
            PRESETS.iter().find(|preset| preset.name == self.preset).context("no such preset")?,
            self.out.display(),
        );
        ensure!(
            self.force || !self.out.exists(),
            "{out} exists already; choose another --out, or add --force to replace it"
        );
        output::write_file(&self.out, preset.text)?;
        output::say(format_args!("Wrote {out}. Preview it with: lagfair eval {out}"))
    }
}
