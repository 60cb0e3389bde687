//! Keeps a cloud-streamed Bevy game as hard as its designer meant it to be.
//!
//! Add [`LagfairPlugin`], and the profile `assets/lagfair.toml` scales the game's reflected values
//! to the player's latency. Gameplay code does not change.
//!
//! ```
//! use bevy::prelude::*;
//! use bevy_lagfair::prelude::*;
//!
//! #[derive(Component, Reflect)]
//! #[reflect(Component)]
//! struct Enemy {
//!     speed: f32,
//! }
//!
//! let profile = Profile::from_toml(
//!     "version = 1
//!      [[group]]
//!      name = 'pace'
//!      curve.points = [[100, 0.5]]
//!      targets = [{ class = 'Enemy', property = 'speed' }]",
//! )?;
//! let mut app = App::new();
//! app.add_plugins((MinimalPlugins, LagfairPlugin::with_profile(profile))).register_type::<Enemy>();
//! let enemy = app.world_mut().spawn(Enemy { speed: 8.0 }).id();
//!
//! let mut lagfair = app.world_mut().resource_mut::<Lagfair>();
//! lagfair.set_override(Some(100.0));
//! lagfair.settle();
//! app.update();
//! assert_eq!(app.world().get::<Enemy>(enemy).map(|enemy| enemy.speed), Some(4.0));
//! # Ok::<(), lagfair::ProfileError>(())
//! ```
//!
//! | To | Use |
//! |---|---|
//! | Give latency, or read factors in code | The resource [`Lagfair`] |
//! | Have several players | The component [`LagfairPlayer`] |
//! | Help with aim, steering or timing | [`technique`] |
//! | Run a playtest, a study or a calibration | [`Rounds`] |
//! | Calibrate from the shipped game | [`Lagfair::begin_round`] and [`RoundRecorded`] |
//! | Have a bot without writing one | The component [`Autopilot`] |
//! | Write a bot | [`Round`], [`BotInput`] and [`players`] |

mod autopilot;
mod input;
#[cfg(feature = "overlay")]
mod overlay;
mod player;
mod profile;
mod rounds;
mod scaling;
mod scene;

pub use autopilot::{Autopilot, Plane};
use bevy::ecs::schedule::SingleThreadedExecutor;
use bevy::prelude::*;
use bevy::time::TimeSystems;
pub use input::BotInput;
use lagfair::edit::Project;
pub use lagfair::trial::Score;
pub use lagfair::{Exposure, FieldRecord, technique};
pub use lagfair_players as players;
pub use lagfair_players::autopilot::Style;
use lagfair_plugin::Driver;
pub use lagfair_plugin::{Client, Mode, Playtest, Settings};
pub use player::{Lagfair, LagfairPlayer, RoundRecorded};
pub use profile::{ProfileAsset, ProfileSource};
pub use rounds::{DeclareRounds, Round, Rounds};

/// The items that most games need.
pub mod prelude {
    pub use lagfair::Profile;

    pub use crate::{
        Autopilot, BotInput, DeclareRounds, Lagfair, LagfairPlayer, LagfairPlugin, LagfairSystems,
        Round, RoundRecorded, Rounds, Score,
    };
}

/// Makes the Rust examples in the manual into doctests.
#[cfg(doctest)]
#[doc = include_str!("../../../docs/bevy.md")]
struct Manual;

/// Scales the game to its players' latency. Add it after `DefaultPlugins` or `MinimalPlugins`.
#[derive(Debug, Clone)]
pub struct LagfairPlugin {
    /// The source of the profile. The default is the asset `lagfair.toml`.
    pub profile: ProfileSource,
    /// The plugin's settings. By default, `development` is on in debug builds and with the feature
    /// of that name.
    pub settings: Settings,
    /// The input delay in ms from the start of the game. It has no effect outside development.
    pub input_delay_ms: f64,
}

/// The plugin's system sets, for ordering a game's own systems against them.
#[derive(SystemSet, Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum LagfairSystems {
    /// Runs in `First`. It takes new samples and profiles, and updates every player's help.
    Update,
    /// Runs in `PostUpdate`, before transforms propagate. It writes the values that have changed.
    Scale,
}

impl Default for LagfairPlugin {
    fn default() -> Self {
        let program = std::env::current_exe()
            .ok()
            .and_then(|path| Some(path.file_stem()?.to_str()?.to_owned()));
        let defaults = Settings::default();
        let game = program.unwrap_or(defaults.game);
        let field_folder = dirs::data_local_dir().map(|data| data.join(&game).join("lagfair"));
        // Cargo sets this as it runs a game, and Bevy finds the assets by it too.
        let folder = std::env::var_os("CARGO_MANIFEST_DIR");
        let project = folder.map(|folder| Project { folder: folder.into(), trial_command: None });
        Self {
            profile: ProfileSource::Asset("lagfair.toml".into()),
            settings: Settings {
                game,
                field_folder,
                project,
                development: cfg!(any(debug_assertions, feature = "development")),
                ..defaults
            },
            input_delay_ms: 0.0,
        }
    }
}

impl LagfairPlugin {
    /// Creates the plugin with this profile, in place of an asset.
    #[must_use]
    pub fn with_profile(profile: lagfair::Profile) -> Self {
        Self { profile: ProfileSource::Given(profile), ..default() }
    }

    /// Allows the editor, input delay, playtests and trials in a release build too. Any local
    /// program can then change the game's help.
    #[must_use]
    pub fn in_development(mut self) -> Self {
        self.settings.development = true;
        self
    }
}

impl Plugin for LagfairPlugin {
    fn build(&self, app: &mut App) {
        let mut driver = Driver::new(self.settings.clone());
        if self.input_delay_ms > 0.0 {
            driver.set_input_delay(self.input_delay_ms);
        }
        app.insert_resource(Lagfair::new(driver))
            .configure_sets(First, LagfairSystems::Update.after(TimeSystems))
            .configure_sets(PostUpdate, LagfairSystems::Scale.before(TransformSystems::Propagate))
            .add_systems(First, player::update.in_set(LagfairSystems::Update))
            .add_plugins(scaling::plugin)
            .add_message::<RoundRecorded>()
            .init_resource::<BotInput>();
        self.profile.load(app);
        if self.settings.development {
            app.add_plugins((input::plugin, rounds::plugin, autopilot::plugin));
            #[cfg(feature = "overlay")]
            app.add_plugins(overlay::plugin);
        }
    }

    /// Runs a bot's trials on one thread. A calibration keeps every core busy with a copy of the
    /// game, so more threads within one copy only cost time.
    fn cleanup(&self, app: &mut App) {
        if app.world().resource::<Lagfair>().mode() == Mode::Trials {
            for (_, schedule) in app.world_mut().resource_mut::<Schedules>().iter_mut() {
                schedule.set_executor(SingleThreadedExecutor::new());
            }
        }
    }
}
