//! Fuzzes calibrating a profile from a folder of logs. Form feeds divide the input into a `--where`
//! test, the profile's text, and the tables.
#![no_main]

use std::fs;

use lagfair_lab::{LogFile, LogOptions, ProfileFile, ScaleColumns, calibrate_rounds};

/// Each table is named like a copy of the first, so that the rules for copies apply.
const FILE_NAMES: [&str; 3] = ["a.csv", "a (1).csv", "a (2).csv"];

libfuzzer_sys::fuzz_target!(|text: &str| {
    let mut parts = text.split('\u{c}');
    let filter = parts.next().and_then(|test| test.parse().ok());
    let Some(Ok(profile)) = parts.next().map(|text| ProfileFile::parse(text.to_owned())) else {
        return;
    };
    let folder = tempfile::tempdir().expect("there is a folder for it");
    for (name, table) in FILE_NAMES.into_iter().zip(parts) {
        fs::write(folder.path().join(name), table).expect("there is room");
    }
    let mut log = LogFile {
        paths: vec![folder.path().to_owned()],
        latency_column: "ms".into(),
        player_column: "p".into(),
        ..Default::default()
    };
    log.reading.filters.extend(filter);
    log.reading.missing_codes.push("-1".to_owned());

    let Ok(rounds) = log.read("y", ScaleColumns::Groups(profile.profile())) else { return };
    if let Ok(calibration) = calibrate_rounds(rounds, &LogOptions { profile, ..Default::default() })
    {
        lagfair_fuzz::check_calibration(&calibration);
    }
});
