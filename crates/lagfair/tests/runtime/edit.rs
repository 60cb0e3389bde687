//! Tests a game's link to the editor. The test itself plays the editor, on a loopback socket.

use std::io::BufReader;
use std::net::TcpListener;
use std::time::Duration;

use lagfair::Compensator;
use lagfair::edit::*;

use crate::{HITBOX, hitbox_factor, ms, profile};

/// Polls the link until `condition` holds. Panics if that takes more than a minute.
fn poll_until(
    link: &mut EditorLink,
    player: &mut Compensator,
    condition: impl Fn(&EditorLink, &Compensator) -> bool,
) {
    for _ in 0..60_000 {
        std::thread::sleep(Duration::from_millis(1));
        link.poll([&mut *player]);
        player.settle();
        if condition(link, player) {
            return;
        }
    }
    panic!("the link never reached the expected state");
}

#[test]
fn an_editor_tunes_a_game_and_its_input_delay_ends_when_it_disconnects() {
    let editor = TcpListener::bind("127.0.0.1:0").unwrap();
    let mut link = EditorLink::on_port("darts", editor.local_addr().unwrap().port()).unwrap();
    let mut player = Compensator::new(profile(""));
    // The second pass shows that the game connects again.
    for _connection in 0..2 {
        let (mut stream, _) = editor.accept().unwrap();
        let mut lines = BufReader::new(stream.try_clone().unwrap());
        let mut receive = || read_message::<FromGame>(&mut lines).unwrap();
        assert_eq!(receive(), FromGame::Hello { game: "darts".into(), version: 1, project: None });

        // The broken profile must not replace the good one before it.
        let good = FromEditor::Profile(format!("version = 1\n{HITBOX}"));
        let broken = FromEditor::Profile("version = ?".to_owned());
        let sample = FromEditor::Sample(Sample { delay_ms: 60.0, help_at_ms: Some(60.0) });
        for message in [good, broken, FromEditor::List, sample] {
            write_message(&mut stream, &message).unwrap();
        }
        poll_until(&mut link, &mut player, |_, player| hitbox_factor(player) == 1.5);
        assert_eq!(link.input_delay(), ms(60.0));

        let attributes =
            vec![Property { name: "hitbox".into(), value: vec![2.0, f64::INFINITY], fix: None }];
        link.list_if_asked(|| Catalogue { attributes, objects: Vec::new() });
        link.list_if_asked(|| unreachable!("the editor asked only once"));
        for now_ms in [0.0, 200.0] {
            link.report_if_due(ms(now_ms), &player, Vec::new);
        }
        assert!(matches!(receive(), FromGame::Catalogue(_)));
        let FromGame::Status(status) = receive() else { panic!("expected a status") };
        // The base value of 2 is scaled by 1.5.
        assert_eq!(status.values[0].effective[0], 3.0);

        drop(stream);
        drop(lines);
        poll_until(&mut link, &mut player, |link, _| !link.is_connected());
        assert_eq!(link.input_delay(), Duration::ZERO);
        assert_eq!(hitbox_factor(&player), 1.0);
    }
}
