use std::path::PathBuf;

use anyhow::{Result, anyhow, ensure};
use lagfair::trial::Trial;
use lagfair_games::live::{TITLES, Title};
use lagfair_web::{Arcade, NamedTrace};

use crate::parse;
use crate::presets::load_profile;
use crate::serve::ServeArgs;
use crate::trace::TraceArgs;

/// Play the reference games in the browser, as cloud games, with and without help
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  lagfair play
  lagfair play flappy --profile calibration/profile.toml --delay 200
  lagfair play --listen 0.0.0.0:24815   # for another machine, over its real connection")]
pub struct Play {
    /// The game to open
    #[arg(default_value = "aim")]
    game: String,
    /// A profile to offer, and to start with: a file, or a preset's name
    #[arg(long)]
    profile: Option<PathBuf>,
    /// The added round trip to start with
    #[arg(long, value_name = "MS", default_value_t = 0.0, value_parser = |text: &str| parse::within(text, 0.0..=Arcade::MOST_ADDED_MS))]
    delay: f64,
    /// One of a game's settings
    #[arg(long, value_name = "NAME=VALUE", value_parser = parse::named)]
    set: Vec<(String, f64)>,
    #[command(flatten)]
    serve: ServeArgs,
    #[command(flatten, next_help_heading = "A trace to offer")]
    trace: TraceArgs,
}

impl Play {
    pub fn run(self) -> Result<()> {
        let title = Title::named(&self.game)?;
        let mut arcade = Arcade { delay_ms: self.delay, ..self.serve.arcade()? };
        for (name, value) in self.set {
            let trial = Trial { settings: [(name.clone(), value)].into(), ..Trial::default() };
            let has_it =
                |each: &&Title| each.greeting().settings.iter().any(|setting| setting.name == name);
            let takers: Vec<_> = TITLES.into_iter().filter(has_it).collect();
            for each in if takers.is_empty() { vec![title] } else { takers } {
                each.greeting().check_trial(&trial).map_err(|cause| anyhow!(cause))?;
            }
            arcade.settings.insert(name, value);
        }
        if let Some(path) = &self.profile {
            let (name, profile) = (path.display().to_string(), load_profile(path)?);
            ensure!(
                TITLES.iter().any(|each| each.greeting().is_driven_by(&profile)),
                "{name} drives no attribute of a reference game; `lagfair games` lists them"
            );
            arcade.profiles.retain(|(known, _)| *known != name);
            arcade.profiles.push((name.clone(), profile));
            arcade.first_profile = Some(name);
        }
        arcade.trace = self.trace.read()?.zip(self.trace.trace.as_ref()).map(|(trace, path)| {
            let (median_ms, jitter) = trace.median_and_jitter();
            NamedTrace { name: path.display().to_string(), median_ms, jitter }
        });
        self.serve.until_stopped(arcade, None, &format!("/play/{}", title.name))
    }
}
