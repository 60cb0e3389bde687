//! `lagfair play`: the reference games in the browser.

use std::path::{Path, PathBuf};

use anyhow::{Result, bail};
use lagfair::Profile;
use lagfair::trial::Trial;
use lagfair_games::{GAMES, ReferenceGame};
use lagfair_web::{NamedTrace, OwnProfile, PlayOptions};

use crate::presets::load_profile;
use crate::serve::ServeArgs;
use crate::trace::TraceArgs;
use crate::{output, parse};

/// Play the reference games in the browser, as cloud games, with and without help
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  lagfair play
  lagfair play --compare                # a two-minute blind test of lag and help
  lagfair play flappy --profile calibration/profile.toml --delay 200
  lagfair play --listen 0.0.0.0:24815   # for another machine, over its real connection")]
pub struct Play {
    /// The game to open [default: the one that --profile fits best, or else aim]
    game: Option<String>,
    /// Start with the guided, blind comparison of local play, lag, and lag with help
    #[arg(long)]
    compare: bool,
    /// A profile for that game to start with: a file, which is reloaded when it changes, or a
    /// preset's name
    #[arg(long)]
    profile: Option<PathBuf>,
    /// The added round trip to start with
    #[arg(long, value_name = "MS", default_value_t = 0.0)]
    #[arg(value_parser = |text: &str| parse::within(text, 0.0..=PlayOptions::MAX_ADDED_MS))]
    delay: f64,
    /// Change one of a game's settings. `lagfair games` lists them
    #[arg(long, value_name = "NAME=VALUE", value_parser = parse::named)]
    set: Vec<(String, f64)>,
    #[command(flatten)]
    serve: ServeArgs,
    #[command(flatten, next_help_heading = "A trace to offer")]
    trace: TraceArgs,
}

impl Play {
    pub fn run(self) -> Result<()> {
        let named = self.game.as_deref().map(lagfair_games::find).transpose()?;
        let own_profile =
            self.profile.as_deref().map(|path| own_profile(path, named)).transpose()?;
        let game = own_profile.as_ref().map(|own| own.game).or(named).unwrap_or(GAMES[0]);
        if self.compare && game.comparison.is_none() {
            let others = GAMES.iter().filter(|other| other.comparison.is_some());
            let names: Vec<&str> = others.map(|other| other.name).collect();
            bail!("{} has no blind test. These games have one: {}", game.name, names.join(", "));
        }

        let mut options =
            PlayOptions { own_profile, delay_ms: self.delay, ..self.serve.options()? };
        for (name, value) in self.set {
            check_setting(&name, value, game)?;
            options.settings.insert(name, value);
        }
        if let (Some(trace), Some(path)) = (self.trace.read()?, &self.trace.trace) {
            let (median_ms, jitter) = trace.median_and_jitter();
            options.trace =
                Some(NamedTrace { name: path.display().to_string(), median_ms, jitter });
        }
        let page = if self.compare { "compare" } else { "play" };
        self.serve.until_stopped(options, None, &format!("/{page}/{}", game.name))
    }
}

/// Loads the user's profile for the game that they `named`, or else for the game that it fits best.
fn own_profile(path: &Path, named: Option<&'static ReferenceGame>) -> Result<OwnProfile> {
    let name = path.display().to_string();
    let profile = load_profile(path)?;
    let Some(best) = best_game_for(&profile) else {
        bail!("{name} drives no attribute of a reference game; `lagfair games` lists them");
    };
    let game = named.unwrap_or(best);
    if !game.greeting().is_driven_by(&profile) {
        bail!("{name} drives no attribute of {}. It fits the game {}", game.name, best.name);
    }
    let unused = game.unused_parts(&profile).join(", ");
    if !unused.is_empty() {
        output::note(format_args!(
            "{} has nothing for these parts of {name}: {unused}.",
            game.name
        ));
    }
    Ok(OwnProfile { game, name, profile, file: path.is_file().then(|| path.to_owned()) })
}

/// Returns the first of the games that leave the least of `profile` unused, if it drives any.
fn best_game_for(profile: &Profile) -> Option<&'static ReferenceGame> {
    let driven = GAMES.iter().copied().filter(|game| game.greeting().is_driven_by(profile));
    driven.min_by_key(|game| game.unused_parts(profile).len())
}

/// Checks a setting against every game that has it. If none has it, the error lists the settings of
/// the game that is `opened`.
fn check_setting(name: &str, value: f64, opened: &'static ReferenceGame) -> Result<()> {
    let has_setting =
        |game: &&ReferenceGame| game.greeting().settings.iter().any(|setting| setting.name == name);
    let mut games: Vec<_> = GAMES.iter().copied().filter(has_setting).collect();
    if games.is_empty() {
        games.push(opened);
    }
    let trial = Trial { settings: [(name.to_owned(), value)].into(), ..Trial::default() };
    for game in games {
        game.greeting().check_trial(&trial)?;
    }
    Ok(())
}
