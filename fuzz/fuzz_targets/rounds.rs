//! Tables of people's play, through both calibrations and the report.
#![no_main]

use std::io::Write;

use lagfair_analysis::{Analysis, Columns, Data};
use lagfair_fuzz::check_calibration;
use lagfair_lab::{Log, LogOptions, calibrate_misses, calibrate_rounds};

libfuzzer_sys::fuzz_target!(|table: &[u8]| {
    let mut file = tempfile::NamedTempFile::new().expect("there is a folder for it");
    file.write_all(table).expect("there is room");
    let log = Log {
        path: file.path().to_owned(),
        table: None,
        latency_column: "ms".into(),
        player_column: "p".into(),
        order_column: None,
        local_latency_ms: 0.0,
        decimal: None,
    };
    let options = LogOptions { attribute: "size".into(), ..Default::default() };
    let found = [
        calibrate_rounds(&log, "y", "x", &Default::default(), &options),
        calibrate_misses(&log, "miss", 5.0, &options),
    ];
    found.iter().flatten().for_each(check_calibration);

    let columns = Columns {
        player: "p".into(),
        score: "y".into(),
        by: vec!["ms".into(), "x".into()],
        ratings: Vec::new(),
        shot: None,
        decimal: None,
    };
    let analysis = Data::from_table(file.path(), &columns).map(|data| Analysis::new(data, 0.95));
    if let Ok(Ok(analysis)) = analysis {
        let has_own = String::from_utf8_lossy(table).contains("NaN");
        assert!(has_own || !analysis.report().html.contains("NaN"));
    }
});
