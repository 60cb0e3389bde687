//! Tests how `Director` times a round.

use std::time::Duration;

use lagfair::trial::Score;
use lagfair_plugin::{Director, Driver, Mode, Playtest, RoundError, Settings, Stage};

const FRAME: Duration = Duration::from_millis(20);

/// A game whose rounds end only at their time limit of one second, which is 50 frames.
struct Game {
    driver: Driver,
    is_paused: bool,
    /// The number of rounds that have finished.
    finishes: usize,
}

impl Stage for Game {
    fn with_driver<T>(&mut self, job: impl FnOnce(&mut Driver) -> T) -> T {
        job(&mut self.driver)
    }

    fn can_start(&self) -> bool {
        true
    }

    fn time_limit(&self) -> Option<Duration> {
        Some(Duration::from_secs(1))
    }

    fn set_paused(&mut self, paused: bool) {
        self.is_paused = paused;
    }

    fn start(&mut self) -> Result<(), RoundError> {
        Ok(())
    }

    fn has_begun(&mut self) -> bool {
        true
    }

    fn has_ended(&mut self) -> bool {
        false
    }

    fn finish(&mut self) -> Result<f64, RoundError> {
        self.finishes += 1;
        Ok(1.0)
    }

    fn quit(&mut self) {}
}

/// Returns how many frames the first round lasts. `clock` says how far the game's own clock moves
/// in each frame of the round.
fn frames_of_first_round(mode: Mode, clock: impl Fn(u32) -> Duration) -> u32 {
    let folder = tempfile::tempdir().unwrap();
    let playtest = Playtest { file: folder.path().join("log.csv"), ..Default::default() };
    let mut driver = Driver::new(Settings {
        development: true,
        mode,
        probe_port: None,
        playtest,
        ..Default::default()
    });
    driver.set_profile(crate::profile("[[group]]\nname = 'g'\ncurve.points = [[100, 2]]"));
    driver.declare_rounds(Score::higher("hits"));
    let mut game = Game { driver, is_paused: false, finishes: 0 };
    let mut director = Director::default();
    let mut played = 0;
    for frame in 0..10_000 {
        game.driver.update(FRAME * frame, false);
        played += u32::from(director.is_playing());
        assert!(!(director.is_playing() && game.is_paused));
        director.step(&mut game, clock(played));
        if game.finishes == 1 {
            break;
        }
    }
    played
}

#[test]
fn a_rounds_time_limit_follows_the_games_clock_through_pauses_and_slow_motion() {
    assert_eq!(frames_of_first_round(Mode::Playtest, |_| FRAME), 50);
    assert_eq!(frames_of_first_round(Mode::Playtest, |_| FRAME / 2), 100);
    let with_pause = |frame| if (10..510).contains(&frame) { Duration::ZERO } else { FRAME };
    assert_eq!(frames_of_first_round(Mode::Playtest, with_pause), 550);
}

#[test]
fn a_bots_round_ends_if_the_game_stays_paused() {
    let game_over = |frame| if frame > 10 { Duration::ZERO } else { FRAME };
    // The clock stops at the eleventh frame, and the director then waits two seconds, or 100
    // frames.
    assert_eq!(frames_of_first_round(Mode::Watch, game_over), 111);
}
