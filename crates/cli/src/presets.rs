//! The profiles that come with the command, and finding a profile by file or by name.

use std::path::Path;

use anyhow::{Context, Result, anyhow};
use lagfair::Profile;
use lagfair_lab::ProfileFile;

/// A profile that can be named wherever a profile's file can.
pub struct Preset {
    pub name: &'static str,
    /// The profile as TOML.
    pub text: &'static str,
    /// True if it holds the values that a published study used for one of the reference games.
    pub is_from_paper: bool,
}

/// Every preset. The first is the default of `lagfair init`.
pub const PRESETS: [Preset; 4] = [
    Preset { name: "hitbox", text: include_str!("../presets/hitbox.toml"), is_from_paper: false },
    Preset {
        name: "platformer",
        text: include_str!("../presets/platformer.toml"),
        is_from_paper: false,
    },
    Preset {
        name: "aim-2024",
        text: include_str!("../presets/aim-2024.toml"),
        is_from_paper: true,
    },
    Preset {
        name: "flappy-2020",
        text: include_str!("../presets/flappy-2020.toml"),
        is_from_paper: true,
    },
];

/// Loads the profile at `path` or, if there is no such file, the preset with that name.
pub fn load_profile(path: &Path) -> Result<Profile> {
    Ok(load_profile_file(path)?.profile().clone())
}

/// Loads a profile as [`load_profile`] does, together with its text.
pub fn load_profile_file(path: &Path) -> Result<ProfileFile> {
    let text = match PRESETS.iter().find(|preset| path == preset.name && !path.is_file()) {
        Some(preset) => preset.text.to_owned(),
        None => Profile::read_text(path).with_context(|| path.display().to_string())?,
    };
    ProfileFile::parse(text.clone()).map_err(|error| {
        let excerpt = error.excerpt(&text).map(|lines| format!("\n{lines}")).unwrap_or_default();
        anyhow!("{}: {error}{excerpt}", path.display())
    })
}
