//! What several targets share.

use lagfair::{Compensator, Profile};
use lagfair_lab::Calibration;
use lagfair_study::file::StudyFile;
use lagfair_study::{Materials, Study};

/// No profile may hand a game a value that is not finite.
pub fn check_profile(profile: Profile) {
    let mut player = Compensator::new(profile);
    for latency_ms in [1e-9, 60.0, 10_000.0] {
        player.set_override(Some(latency_ms));
        player.settle();
        assert!(player.factors().all(|(_, value)| value.is_finite()));
    }
}

/// Whatever a calibration was given, its files can be written and its profile used.
pub fn check_calibration(calibration: &Calibration) {
    check_profile(Profile::from_toml(&calibration.profile_text()).expect("its profile opens"));
    assert!(calibration.report_html().contains("<svg"));
    assert!(calibration.rows.iter().all(|row| row.compensated.is_finite()));
}

/// A study of a reference game, in which every profile and technique gives no help.
pub fn study(text: &str) -> Option<Study> {
    let file = StudyFile::from_toml(text).ok()?;
    let greeting = lagfair_games::by_name(file.game.as_deref()?).ok()?.greeting().clone();
    let (profiles, techniques, traces) = Default::default();
    let mut materials = Materials { greeting, profiles, techniques, traces };
    let group = &materials.greeting.attributes[0];
    let flat = format!("version = 1\n[[group]]\nname = '{}'\ncurve.points = [[9, 1]]", group.name);
    for condition in file.conditions() {
        materials.profiles.extend(condition.profile.clone().map(|name| (name, flat.clone())));
        materials.techniques.extend(condition.technique.clone().map(|name| (name, flat.clone())));
        materials.traces.extend(condition.trace.clone().map(|name| (name, Default::default())));
    }
    Study::new(text.to_owned(), materials).ok()
}
