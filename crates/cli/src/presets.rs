//! The profiles that come with the command, and finding a profile by file or by name.

use std::path::Path;

use anyhow::{Result, anyhow};
use lagfair::{LoadError, Location, Profile};

pub struct Preset {
    pub name: &'static str,
    pub text: &'static str,
    /// It holds a study's values for one of the reference games.
    pub is_a_papers: bool,
}

pub const PRESETS: [Preset; 4] = [
    Preset { name: "hitbox", text: include_str!("../presets/hitbox.toml"), is_a_papers: false },
    Preset {
        name: "platformer",
        text: include_str!("../presets/platformer.toml"),
        is_a_papers: false,
    },
    Preset { name: "aim-2024", text: include_str!("../presets/aim-2024.toml"), is_a_papers: true },
    Preset {
        name: "flappy-2020",
        text: include_str!("../presets/flappy-2020.toml"),
        is_a_papers: true,
    },
];

/// The profile in this file or, where there is no such file, the preset of this name.
pub fn load_profile(path: &Path) -> Result<Profile> {
    if let Some(preset) = PRESETS.iter().find(|preset| path == preset.name && !path.is_file()) {
        return Ok(Profile::from_toml(preset.text)?);
    }
    Profile::load(path).map_err(|error| match &error {
        LoadError::Invalid { fault, text, .. } => {
            anyhow!(
                "{error}{}",
                fault.location.as_ref().map(|at| excerpt(text, at)).unwrap_or_default()
            )
        }
        LoadError::Unreadable { .. } => error.into(),
    })
}

/// The faulty line, with a mark under the fault.
fn excerpt(text: &str, at: &Location) -> String {
    let hidden = at.column.saturating_sub(60);
    let line: String =
        text.lines().nth(at.line - 1).unwrap_or_default().chars().skip(hidden).take(100).collect();
    format!("\n    {line}\n    {:>width$}", "^", width = at.column - hidden)
}
