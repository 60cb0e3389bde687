//! What reaches the game from outside: assets, the probe, the editor and a playtest's log.

use std::io::BufReader;
use std::net::{TcpListener, UdpSocket};

use avian3d::prelude::{Position, SubstepCount};
use bevy::prelude::*;
use bevy_lagfair::{Client, Mode, Playtest, ProfileSource};
use lagfair::edit::{FromEditor, FromGame, Sample, read_message, write_message};
use lagfair::listen::{Origin, Reading};

use crate::*;

const SPEED: &str = "{ class = 'Enemy', property = 'speed' }";

#[test]
fn the_asset_reloads_and_a_broken_one_changes_nothing() {
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("lagfair.toml");
    let file_path = folder.path().to_str().unwrap().to_owned();
    std::fs::write(&file, "version = 1\n[[grup]]").unwrap();
    let assets = AssetPlugin { file_path, watch_for_changes_override: Some(true), ..default() };
    let profile = ProfileSource::Asset("lagfair.toml".into());
    let mut app = app_with((assets, LagfairPlugin { profile, ..plugin("version = 1") }));
    let enemy = app.world_mut().spawn(ENEMY).id();
    set_latency(&mut app, 100.0);
    run_until(&mut app, |app| {
        let server = app.world().resource::<AssetServer>();
        server.load_state(server.get_path_id("lagfair.toml").unwrap()).is_failed()
    });
    assert_eq!(speed(&app, enemy), 10.1);
    std::fs::write(&file, doubling_profile(SPEED)).unwrap();
    run_until(&mut app, |app| speed(app, enemy) == 20.2);
}

#[test]
fn the_probe_feeds_each_player_and_then_not_the_shared_world() {
    let probe = UdpSocket::bind("127.0.0.1:0").unwrap();
    let mut plugin = plugin("version = 1");
    plugin.settings.probe_port = Some(probe.local_addr().unwrap().port());
    let mut app = app_with(plugin);
    let second = app.world_mut().spawn(LagfairPlayer::streaming(Client::Number(2))).id();
    app.update();
    let game = probe.recv_from(&mut [0; 16]).unwrap().1;
    let send = |client, rtt_ms| {
        probe
            .send_to(&Reading { client, ..Reading::new(Origin::Enet, rtt_ms) }.encode(), game)
            .unwrap()
    };
    send(1, 30.0);
    send(2, 90.0);
    run_until(&mut app, |app| {
        app.world().get::<LagfairPlayer>(second).unwrap().latency_ms() == Some(90.0)
    });
    assert_eq!(lagfair(&mut app).latency_ms(), None);
    app.world_mut().despawn(second);
    send(1, 30.0);
    run_until(&mut app, |app| lagfair(app).latency_ms() == Some(30.0));
}

#[test]
fn the_editor_lists_base_values_and_what_cannot_be_scaled() {
    #[derive(Component, Reflect)]
    #[reflect(Component)]
    #[component(immutable)]
    struct Gravity(f32);

    let editor = TcpListener::bind("127.0.0.1:0").unwrap();
    let mut plugin = plugin("version = 1");
    plugin.settings.editor_port = Some(editor.local_addr().unwrap().port());
    let mut app = app_with(plugin);
    let orc = app
        .register_type::<Gravity>()
        .world_mut()
        .spawn((Name::new("Orc"), ENEMY, Gravity(9.8)))
        .id();
    let _ = lagfair(&mut app).scale("window", 80.0);
    app.register_type::<SubstepCount>().init_resource::<SubstepCount>();
    app.register_type::<Position>().world_mut().entity_mut(orc).insert(Position::default());

    let mut link = editor.accept().unwrap().0;
    let profile = doubling_profile(&format!("{SPEED}, {{ class = 'Gravity', property = '0' }}"));
    write_message(&mut link, &FromEditor::Profile(profile)).unwrap();
    write_message(
        &mut link,
        &FromEditor::Sample(Sample { delay_ms: 100.0, help_at_ms: Some(100.0) }),
    )
    .unwrap();
    run_until(&mut app, |app| speed(app, orc) == 20.2);
    write_message(&mut link, &FromEditor::List).unwrap();
    let reader = std::thread::spawn(move || {
        let mut link = BufReader::new(link);
        let catalogues = std::iter::from_fn(|| read_message(&mut link).ok()).filter_map(
            |message| match message {
                FromGame::Catalogue(catalogue) => Some(catalogue),
                _ => None,
            },
        );
        catalogues.take(2).last().unwrap()
    });
    run_until(&mut app, |_| reader.is_finished());

    let catalogue = reader.join().unwrap();
    assert!(catalogue.attributes.iter().map(|each| &each.name).eq(["game_speed", "window"]));
    let [orc] = &catalogue.objects[..] else { panic!("{:?}", catalogue.objects) };
    assert_eq!(orc.path, "/Orc");
    assert_eq!(orc.properties[0].value, [f64::from(10.1_f32)]);
    assert!(orc.properties[4].fix.as_ref().unwrap().contains("immutable"));
    assert!(orc.components.iter().map(|each| &each.name).eq(["Enemy", "Gravity"]));
}

#[test]
fn a_playtest_logs_each_rounds_own_score() {
    #[derive(Message)]
    struct Point;

    let folder = tempfile::tempdir().unwrap();
    let mut plugin = plugin(&doubling_profile("{ class = 'Enemy', property = 'lives' }"));
    let playtest = Playtest { file: folder.path().join("log.csv"), seed: Some(1), ..default() };
    plugin.settings =
        Settings { mode: Mode::Playtest, playtest: playtest.clone(), ..plugin.settings };
    let mut app = app_with(plugin);
    let rounds = Rounds::counting::<Point>(Score::higher("points"))
        .started_by(|mut commands: Commands| _ = commands.spawn(Enemy { lives: 100, ..ENEMY }))
        .ended_when(|enemies: Query<&Enemy>| enemies.is_empty());
    let score_lives = |mut commands: Commands,
                       enemy: Single<(Entity, &Enemy)>,
                       mut points: MessageWriter<Point>| {
        let (entity, enemy) = *enemy;
        points.write_batch((0..enemy.lives).map(|_| Point));
        commands.entity(entity).despawn();
    };
    app.add_message::<Point>().declare_rounds(rounds).add_systems(Update, score_lives);
    // This is enough for a practice round and 15 more, each with the pause before it.
    run_frames(&mut app, 16 * 77 + 10);

    let log = std::fs::read_to_string(playtest.file).unwrap();
    // Each row is cut down to its score and its factor.
    let rows: Vec<Vec<f64>> = log
        .lines()
        .skip(1)
        .map(|row| row.split(',').skip(3).map(|cell| cell.parse().unwrap()).collect())
        .collect();
    assert_eq!(rows.len(), 15);
    assert!(
        rows.iter().all(|row| row[0] == (100.0 * row[1]).round())
            && rows.iter().any(|row| row[0] > 120.0),
        "{log}"
    );
}

#[test]
fn a_playtest_measures_how_narrowly_bullets_pass_a_scaled_collider() {
    use avian2d::prelude::*;

    #[derive(Component)]
    struct Bullet;

    let folder = tempfile::tempdir().unwrap();
    let mut plugin = plugin(&doubling_profile("{ object = 'Target', components = ['Collider'] }"));
    let playtest = Playtest { file: folder.path().join("log.csv"), seed: Some(1), ..default() };
    plugin.settings =
        Settings { mode: Mode::Playtest, playtest: playtest.clone(), ..plugin.settings };
    let mut app = app_with(plugin);
    let at = |x, y| (Position::from_xy(x, y), Rotation::IDENTITY);
    app.world_mut().spawn((Name::new("Target"), Collider::circle(20.0), at(0.0, 0.0)));
    let fire = move |mut commands: Commands, round: Res<Round>| {
        let touching = 20.0 * round.scales["g"] as f32 + 2.0;
        for aside in [0.2, 1.0, 2.0] {
            commands.spawn((Bullet, Collider::circle(2.0), at(-200.0, aside * touching)));
        }
    };
    let fly = |mut commands: Commands,
               mut bullets: Query<(Entity, &mut Position), With<Bullet>>| {
        for (bullet, mut position) in &mut bullets {
            position.x += 9.0;
            if position.x > 200.0 {
                commands.entity(bullet).despawn();
            }
        }
    };
    let rounds = Rounds::scored_by(Score::higher("points"), || 1.0)
        .started_by(fire)
        .ended_when(|bullets: Query<&Bullet>| bullets.is_empty());
    app.declare_rounds(rounds).add_systems(Update, fly);
    run_frames(&mut app, 4 * 125);

    let log = std::fs::read_to_string(playtest.file).unwrap();
    assert_eq!(log.lines().skip(1).filter(|row| row.ends_with(",3,1.5")).count(), 3, "{log}");
}

#[test]
fn a_shipped_games_round_is_sent_as_a_message() {
    let text = "version = 1\n[field]\n[[group]]\nname = 'g'\ncurve.points = [[200, 3]]";
    let mut app = app_with(plugin(text));
    set_latency(&mut app, 100.0);
    lagfair(&mut app).begin_round();
    run_frames(&mut app, 5);
    let factor = lagfair(&mut app).scale("g", 1.0);
    lagfair(&mut app).end_round(7.0);
    app.update();
    let sent: Vec<_> = app.world_mut().resource_mut::<Messages<RoundRecorded>>().drain().collect();
    assert_eq!(sent.len(), 1);
    assert_eq!(sent[0].latency_ms, 100.0);
    assert_eq!(sent[0].score, 7.0);
    assert_eq!(sent[0].help[0].1, factor);
}
