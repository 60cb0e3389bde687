//! The studies that come with the command, and reading a study with all that it refers to.

use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow};
use lagfair::trial::Greeting;
use lagfair::{Profile, UnknownName};
use lagfair_net::{Trace, TraceFormat};
use lagfair_study::file::StudyFile;
use lagfair_study::{Materials, Study};
use lagfair_web::Arcade;

use crate::presets::{PRESETS, load_profile};

/// Each with its name.
pub const STUDIES: [(&str, &str); 7] = [
    ("playtest", include_str!("../studies/playtest.toml")),
    ("adaptive", include_str!("../studies/adaptive.toml")),
    ("aim-2024", include_str!("../studies/aim-2024.toml")),
    ("spectres-2024", include_str!("../studies/spectres-2024.toml")),
    ("flappy-2020", include_str!("../studies/flappy-2020.toml")),
    ("pong-2006", include_str!("../studies/pong-2006.toml")),
    ("tanks-2009", include_str!("../studies/tanks-2009.toml")),
];

/// A study's file, before its game is known.
pub struct Draft {
    pub path: PathBuf,
    pub file: StudyFile,
    text: String,
}

impl Draft {
    /// Whether a name that could also be a game's is a study's.
    pub fn is_named(name: &str) -> bool {
        Path::new(name).is_file()
            || name.ends_with(".toml")
            || STUDIES.iter().any(|(known, _)| *known == name)
    }

    /// The study in this file or, where there is no such file, the one of this name.
    pub fn read(path: &Path) -> Result<Self> {
        let shipped = STUDIES.iter().find(|(name, _)| path == *name && !path.is_file());
        let read = || {
            std::io::read_to_string(lagfair_table::decode(
                File::open(path)?.take(2 * StudyFile::MAX_BYTES as u64),
            ))
        };
        let text = shipped
            .map_or_else(read, |(_, text)| Ok((*text).to_owned()))
            .with_context(|| path.display().to_string())?;
        let file = StudyFile::from_toml(&text).with_context(|| path.display().to_string())?;
        Ok(Self { path: path.to_owned(), file, text })
    }

    /// Where its command runs, and its files are found.
    pub fn folder(&self) -> &Path {
        self.path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(".".as_ref())
    }

    /// Gathers its profiles and traces, and checks it against its game.
    pub fn study(&self, greeting: &Greeting) -> Result<Study> {
        let (profiles, techniques, traces) = Default::default();
        let mut materials = Materials { greeting: greeting.clone(), profiles, techniques, traces };
        let mut gather = || {
            for condition in self.file.conditions() {
                if let Some(name) = &condition.profile {
                    materials.profiles.insert(name.clone(), self.profile(name)?);
                }
                if let Some(name) = &condition.technique {
                    materials.techniques.insert(name.clone(), self.technique(greeting, name)?);
                }
                if let Some(name) =
                    condition.trace.as_ref().filter(|name| !materials.traces.contains_key(*name))
                {
                    let trace = Trace::open(&self.folder().join(name), &TraceFormat::default())?;
                    materials.traces.insert(name.clone(), trace.median_and_jitter());
                }
            }
            Ok::<_, anyhow::Error>(Study::new(self.text.clone(), materials.clone())?)
        };
        gather().with_context(|| self.path.display().to_string())
    }

    fn profile(&self, name: &str) -> Result<String> {
        let path = self.folder().join(name);
        match PRESETS.iter().find(|preset| preset.name == name && !path.is_file()) {
            Some(preset) => Ok(preset.text.to_owned()),
            None => load_profile(&path).and_then(|_| Ok(Profile::read_text(&path)?)),
        }
    }

    fn technique(&self, greeting: &Greeting, name: &str) -> Result<String> {
        self.file
            .game
            .as_ref()
            .context("`technique` is for the reference games. Give your game's `profile`")?;
        let known = greeting
            .techniques
            .iter()
            .map(|technique| technique.name.as_str())
            .chain(greeting.techniques.is_empty().then_some("scaling"));
        Arcade::calibrated(&greeting.game, name)
            .map(str::to_owned)
            .ok_or_else(|| anyhow!(UnknownName::new("technique", name, known)))
    }
}
