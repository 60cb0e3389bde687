//! The screens, worked by keyboard and mouse.

use std::path::Path;
use std::time::Duration;

use bevy::input::ButtonState;
use bevy::input::keyboard::{Key, KeyboardInput};
use bevy::prelude::*;
use bevy::state::app::StatesPlugin;
use bevy_lagfair::BotInput;
use parkour::game::Phase;
use parkour::records::{self, Records};
use parkour::screens::{self, Screen};
use parkour_board::Client;

use crate::Game;

impl Game {
    fn with_screens(folder: &Path) -> Self {
        Self::with(|app| {
            app.insert_resource(Records::new(Client::open(folder, None).unwrap()));
            app.add_plugins((StatesPlugin, screens::plugin, records::plugin));
        })
    }

    fn type_text(&mut self, text: &str) {
        self.0.world_mut().resource_mut::<BotInput>().send(KeyboardInput {
            key_code: KeyCode::KeyR,
            logical_key: Key::Character(text.into()),
            state: ButtonState::Pressed,
            text: Some(text.into()),
            repeat: false,
            window: Entity::PLACEHOLDER,
        });
        self.key(KeyCode::KeyR, false);
        self.wait(2);
    }

    fn text(&mut self) -> String {
        let mut texts = self.0.world_mut().query::<&Text>();
        texts.iter(self.0.world()).map(|text| format!("{}\n", text.0)).collect()
    }

    /// Waits in real time for a text to appear, since the board answers from another thread.
    #[track_caller]
    fn wait_for_text(&mut self, wanted: &str) {
        for _ in 0..3000 {
            self.wait(1);
            if self.text().contains(wanted) {
                self.wait(1);
                return;
            }
            std::thread::sleep(Duration::from_millis(5));
        }
        panic!("no `{wanted}` in:\n{}", self.text());
    }

    fn click(&mut self, label: &str) {
        let mut texts = self.0.world_mut().query::<(&Text, &ChildOf)>();
        let found = texts.iter(self.0.world()).find(|(text, _)| text.contains(label));
        let button = found.unwrap().1.parent();
        for interaction in [Interaction::Pressed, Interaction::None] {
            // The button is gone if pressing it has changed the screen.
            if let Some(mut current) = self.0.world_mut().get_mut::<Interaction>(button) {
                *current = interaction;
            }
            self.wait(2);
        }
    }

    fn screen(&self) -> Screen {
        *self.0.world().resource::<State<Screen>>().get()
    }

    fn signed_up(mut self) -> Self {
        self.type_text("climber");
        self.tap(KeyCode::Tab);
        self.type_text("correct horse");
        self.click("Create account");
        self.wait_for_text("Lantern Walk");
        self
    }

    fn finish_after(&mut self, frames: u32) {
        self.wait_until(|game| game.run().phase == Phase::Running);
        self.wait(frames);
        self.drop_onto(self.course().checkpoints[self.run().segment + 1]);
        assert_eq!(self.screen(), Screen::Results);
    }
}

#[test]
fn a_login_is_remembered_until_logging_out() {
    let folder = tempfile::tempdir().unwrap();
    drop(Game::with_screens(folder.path()).signed_up());
    let mut game = Game::with_screens(folder.path());
    game.click("Controls");
    game.wait_for_text("Catch and hold a rope");
    game.click("Back");
    game.click("Log out");
    game.wait_for_text("Create account");

    game.type_text("climber");
    game.tap(KeyCode::Enter);
    game.type_text("correct hors");
    game.tap(KeyCode::Enter);
    game.wait_for_text("Wrong name or password");
    assert!(game.text().contains("************_") && !game.text().contains("correct"));
    game.type_text("e");
    game.tap(KeyCode::Enter);
    game.wait_for_text("Lantern Walk");
}

#[test]
fn a_run_ends_on_its_difference_from_the_best_and_records_its_help() {
    let folder = tempfile::tempdir().unwrap();
    let mut game = Game::with_screens(folder.path()).signed_up().helped_as_at(60.0);
    game.click("Lantern Walk");
    game.finish_after(60);
    game.wait_for_text("Your first time");
    game.wait_for_text("1 climber");
    let best = game.0.world().resource::<Records>().best(0).unwrap().clone();
    assert!(best.latency_ms == Some(60.0) && best.help["platforms"] > 1.0, "{best:?}");

    game.tap(KeyCode::KeyR);
    game.finish_after(90);
    game.wait_for_text("+0.50 on your best");
    game.click("Restart");
    game.finish_after(30);
    game.wait_for_text("-0.50 New best");

    game.click("Next segment");
    game.wait_for_text("The Hanging Gallery");
    game.wait(200);
    game.tap(KeyCode::KeyR);
    assert_eq!((game.run().segment, game.run().phase), (1, Phase::Countdown));
    game.tap(KeyCode::KeyM);
    game.wait(1);
    assert_eq!((game.screen(), game.run().phase), (Screen::Menu, Phase::Idle));
}
