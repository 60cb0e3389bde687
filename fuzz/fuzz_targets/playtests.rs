//! Fuzzes resuming a playtest from the log that an earlier one left.
#![no_main]

#[path = "../../crates/plugin/src/log_file.rs"]
mod log_file;
#[expect(dead_code, reason = "only the planner reads whole rounds")]
#[path = "../../crates/plugin/src/rounds/playtest_log.rs"]
mod playtest_log;

use std::fs;

use playtest_log::PlaytestLog;

libfuzzer_sys::fuzz_target!(|contents: &[u8]| {
    let file = tempfile::NamedTempFile::new().expect("there is a folder for it");
    fs::write(&file, contents).expect("there is room");
    let groups = ["size".to_owned()];
    if let Ok((mut log, earlier)) = PlaytestLog::open(file.path(), "a".to_owned(), &groups) {
        assert!(earlier.iter().all(|round| round.score.is_finite()));
        let scales = [("size".to_owned(), 1.5)].into();
        log.add(50.0, 7.0, &scales, Default::default()).expect("there is room");
    }
    let afterwards = fs::read(&file).expect("the file is still there");
    assert!(afterwards.starts_with(contents));
});
