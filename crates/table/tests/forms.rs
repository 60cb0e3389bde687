//! Checks that untidy tables give the same data as clean ones, or else a clear error.
#![allow(clippy::unwrap_used)]

use lagfair_table::{Column, Decimal, Table, TableError, TimeUnit};
use proptest::prelude::*;

/// Reads the columns `player`, `lag_ms` and `score`, which get the indices 0, 1 and 2.
fn read_as(bytes: &[u8], decimal: Option<Decimal>) -> Result<Table, TableError> {
    let columns =
        [Column::label(["player"]), Column::number(["lag_ms"]), Column::number(["score"])];
    Table::read("log.csv", bytes, &columns, decimal)
}

/// Reads a table that must be refused, and returns the error's message.
fn error_of(text: &str) -> String {
    read_as(text.as_bytes(), None).unwrap_err().to_string()
}

#[test]
fn every_usual_form_gives_the_same_table() {
    let clean = "player,lag_ms,score\na,62.5,1200\nb,0,-3\na,125,7\n";
    let utf16 = format!("\u{feff}{clean}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    let forms: [Vec<u8>; 14] = [
        clean.into(),
        utf16,
        // Other line ends and separators.
        format!("\u{feff}{}", clean.replace('\n', "\r\n")).into(),
        clean.replace('\n', "\r").into(),
        clean.replace(',', "\t").trim_end().into(),
        clean.replace(',', " | ").into(),
        clean.replace(',', "   ").into(),
        // A title and a row of totals.
        format!("Mean score by player and lag_ms\n\n{clean}Total,187.5,1204\n").into(),
        // A spreadsheet's export with decimal commas, other capitals and a typographic minus.
        "sep=;\nPlayer;Lag (ms);SCORE;\nA;62,5;1.200;\n;;;\nb;0;\u{2212}3;\n a ;125;7;\n".into(),
        // Another order of columns, quoted cells and units.
        "score,note,player,lag_ms\n\"1,200\",\"x,\ny\",a,62.5 ms\n-3,,b,0ms\n7,,a,125 ms\n".into(),
        // A comment and a repeated header.
        "player,lag_ms,score\na,62.5,1.2e3\n# break\nplayer,lag_ms,score\nb,0,-3\na,125,+7\n"
            .into(),
        // A missing value, and a last line that was cut short.
        "player,lag_ms,score\na,62.5,1 200\nc,60,NA\nb,0,-3\na,125,7\nd,6".into(),
        // Names that are not UTF-8.
        b"player,lag_ms,score\nZo\xeb,62.5,1200\nZo\xe9,0,-3\nZo\xeb,125,7\n".into(),
        // Empty lines.
        format!("\n\n{}", clean.replace('\n', "\n\n")).into(),
    ];
    for form in forms {
        let shown = String::from_utf8_lossy(&form);
        let table = read_as(&form, None).unwrap_or_else(|error| panic!("{error} in {shown}"));
        assert_eq!(table.labels(0), [0, 1, 0], "{shown}");
        assert_eq!(table.numbers(1), [62.5, 0.0, 125.0], "{shown}");
        assert_eq!(table.numbers(2), [1200.0, -3.0, 7.0], "{shown}");
    }
}

#[test]
fn a_player_called_total_is_kept_and_a_sum_of_the_rows_is_not() {
    let rows = "player,lag_ms,score\nTotal,0,9\nTotal,50,7\na,0,8\nTotal,100,4\na,50,5\n";
    for text in [rows.to_owned(), format!("{rows}Total,200,33\n")] {
        let table = read_as(text.as_bytes(), None).unwrap();
        assert_eq!(table.numbers(2), [9.0, 7.0, 8.0, 4.0, 5.0], "{text}");
    }
}

#[test]
fn an_ambiguous_number_is_never_guessed() {
    let text = "player;lag_ms;score\na;60;1,234\n";
    assert!(error_of(text).starts_with("log.csv: line 2: `1,234` could be 1234 or 1.234"));
    assert_eq!(read_as(text.as_bytes(), Some(Decimal::Comma)).unwrap().numbers(2), [1.234]);
}

#[test]
fn an_error_names_its_line_and_cause() {
    let header = "player,lag_ms,score";
    for (text, expected) in [
        (
            format!("title\r\n{header}\r\n\r\na,60,1\r\n\r\na,fast,1"),
            "line 6: `fast` in column `lag_ms` is not",
        ),
        (format!("{header},note\na,0,1,\"oops\na,0,2,x\n"), "line 2: a quotation mark"),
        (format!("{header}\na,0,1\n\"a,0,1\na,0,2\na,0,3\n\"a,0,4\n"), "line 3: a quotation mark"),
        (format!("{header}\na,60,inf\n"), "line 2: `inf`"),
        (format!("{header}\na,62,5,1\n"), "line 2: this row has 4 cells"),
        (format!("{header}\na,62.5,\"1,5\"\n"), "different decimal mark"),
        (format!("{header},score\na,1,2,3\n"), "two columns are called `score`"),
        (format!("{header}\n"), "no rows"),
        (
            "notes\nplayer,lag_ms,scores\n".to_owned(),
            "line 2: unknown column `score`: did you mean `scores`?",
        ),
        // This is how a zip file starts, and so a spreadsheet's own file.
        ("PK\x03\x04".to_owned(), "save it as CSV"),
        (String::new(), "empty"),
    ] {
        assert!(error_of(&text).contains(expected), "{}", error_of(&text));
    }
}

#[test]
fn a_file_over_the_size_limit_is_refused_without_being_read() {
    let file = tempfile::NamedTempFile::new().unwrap();
    file.as_file().set_len(lagfair_table::MAX_BYTES + 1).unwrap();
    assert!(Table::open(file.path(), &[], None).unwrap_err().cause.contains("at most 1 GiB"));
}

#[test]
fn rows_that_lack_a_value_are_counted() {
    let table = read_as(b"player,lag_ms,score\na,0,1\na,,2\n,5,2\n", None).unwrap();
    assert_eq!(
        table.omissions().unwrap(),
        "log.csv: left out 2 rows with a missing value, from line 3."
    );
}

proptest! {
    #![proptest_config(ProptestConfig {
        rng_seed: proptest::test_runner::RngSeed::Fixed(1),
        failure_persistence: None,
        ..Default::default()
    })]

    #[test]
    fn numbers_survive_any_separator_and_mark(
        values in prop::collection::vec(-1e9..1e9_f64, 1..20),
        (separator, mark) in prop::sample::select(vec![
            (",", "."), (";", ","), ("\t", ","), (" ", "."), ("|", "."),
        ]),
    ) {
        let rows: String = values.iter().map(|value| format!("a/0.5/{value}\n")).collect();
        let text =
            format!("player/lag_ms/score\n{rows}").replace('.', mark).replace('/', separator);
        let table = read_as(text.as_bytes(), None).unwrap();
        prop_assert_eq!(table.numbers(2), values);
    }

    #[test]
    fn junk_is_refused_or_gives_finite_columns_of_one_length(
        junk in "[0-9a,.;\"\r\n e\u{2212}%-]{0,60}",
    ) {
        if let Ok(table) = read_as(format!("player,lag_ms,score\na,1,2\n{junk}").as_bytes(), None) {
            prop_assert_eq!(table.labels(0).len(), table.numbers(2).len());
            prop_assert!(table.numbers(1).iter().all(|value| value.is_finite()));
        }
    }
}

#[test]
fn spellings_of_one_label_are_one_label() {
    // The first three differ only in capitals, punctuation and Unicode form. The last has no
    // accent.
    let text = "n,help\n1,Aid\u{e9}\n2,aide\u{301}.\n3,\u{ff41}ID\u{c9}\n4,aide\n";
    let table = Table::read("t", text.as_bytes(), &[Column::label(["help"])], None).unwrap();
    assert_eq!(table.labels(0), [0, 0, 0, 1]);
}

#[test]
fn a_spreadsheets_error_never_becomes_a_label() {
    let with_player = |name| format!("player,lag_ms,score\na,0,9\n{name},50,7\n");
    for error in ["#DIV/0!", "#REF!", "#NAME?", "#WERT!", "Err:502", "#####", "#\u{a1}VALOR!"] {
        let expected = format!("line 3: `{error}` in column `player` is a spreadsheet's error");
        assert!(error_of(&with_player(error)).contains(&expected), "{error}");
    }
    let players = |name| read_as(with_player(name).as_bytes(), None).unwrap().label_names(0).len();
    assert_eq!(players("#N/A"), 1);
    for name in ["#1", "#1!", "#Ada!", "NA"] {
        assert_eq!(players(name), 2, "{name}");
    }
}

#[test]
fn an_optional_column_is_never_lost_to_one_cell_without_a_word() {
    let read = |rounds: [&str; 3]| {
        let text = format!("score,round\n9,{}\n7,{}\n8,{}\n", rounds[0], rounds[1], rounds[2]);
        let columns = [Column::number(["score"]), Column::number(["round"]).optional()];
        Table::read("t", text.as_bytes(), &columns, None)
    };
    assert!(read(["1", "#REF!", "3"]).unwrap_err().cause.contains("spreadsheet's error"));
    let note = read(["1", "", "3"]).unwrap().omissions().unwrap();
    assert_eq!(note, "t: line 3 has no number under `round`, so that column was not used.");
    assert_eq!(read(["heat", "semi", "final"]).unwrap().omissions(), None);
}

#[test]
fn minutes_that_a_spreadsheet_may_have_turned_into_hours_are_refused() {
    let read = |heading: &str, times: [&str; 3]| {
        let text = format!("lap,{heading}\na,{}\nb,{}\nc,{}\n", times[0], times[1], times[2]);
        let columns = [Column::number([heading]).with_times()];
        Table::read("t", text.as_bytes(), &columns, None).map(|table| table.numbers(0).to_vec())
    };
    for (heading, times) in [
        ("time", ["23:50", "25:10:00", "1:16"]),
        ("time", ["23:50", "25:10:00", "1:02:03"]),
        ("time", ["58", "01:20:00", "00:01:16.50"]),
        ("time (mm:ss)", ["00:58:00", "01:16:00", "01:20:00"]),
    ] {
        let error = read(heading, times).unwrap_err();
        assert!(error.line == Some(3) && error.cause.contains("has hours"), "{error}");
    }
    assert_eq!(read("time", ["59:50", "1:02:00", "58"]).unwrap(), [3590.0, 3720.0, 58.0]);
    assert_eq!(read("time", ["1:00:00", "2:00:00", "3:00:00"]).unwrap(), [3600.0, 7200.0, 10800.0]);
    assert!(read("time", ["1:16", "1:20", "1:1"]).unwrap_err().cause.contains("not a number"));
}

#[test]
fn summaries_are_left_out_under_their_usual_names() {
    let rows = "a,0,9\nb,100,6\nc,50,3\n";
    for summaries in [
        "Mean,50,6\nSt. Dev.,50,3\n",
        "Avg,50,6\nSTDEV.S,50,3\nSEM,29,2\nN,3,3\n",
        "Median,50,6\n",
        "Mean,50,6\n\nSD,50,3\n",
        "SD,50,3\nMean,50,6\n",
        "SD,50,3\nM,50,6\n",
        "Min,0,3\nMax,100,9\nMedian,50,6\n",
        "N,3,3\nMin,0,3\nMax,100,9\nMean,50,6\n",
        "M,50,6\nSD,50,3\nMdn,50,6\n",
        "All Average,50,6\nGrand Average,50,6\n",
    ] {
        let text = format!("player,lag_ms,score\n{rows}{summaries}");
        assert_eq!(read_as(text.as_bytes(), None).unwrap().numbers(2), [9.0, 6.0, 3.0], "{text}");
    }
    let twice = format!("player,lag_ms,score\n{rows}Mean,50,6\nSD,50,3\n").repeat(2);
    assert_eq!(read_as(twice.as_bytes(), None).unwrap().numbers(2).len(), 6);
    // Below somebody's total, Max is a person who has several rows.
    let with_max = format!("player,lag_ms,score\n{rows}Total,150,18\nMax,0,8\nMax,100,5\n");
    assert_eq!(read_as(with_max.as_bytes(), None).unwrap().numbers(2), [9.0, 6.0, 3.0, 8.0, 5.0]);
}

#[test]
fn people_whose_names_look_like_summaries_keep_their_rows() {
    for (rows, scores) in [
        // The total includes Max's row, so that row is data.
        ("a,0,9\nb,100,6\nMax,50,3\nTotal,150,18\n", &[9.0, 6.0, 3.0][..]),
        // M's row equals the mean by chance.
        ("a,0,9\nb,100,3\nM,50,6\nN,0,2\n", &[9.0, 3.0, 6.0, 2.0]),
        ("a,0,9\nMax,100,3\nMean,50,6\nMin,0,3\nMax,100,9\nRange,100,6\n", &[9.0, 3.0]),
        (
            "a,0,9\nMax,0,3\nM,0,6\nSD,0,4.2\na,50,5\nMax,50,1\nM,50,3\nSD,0,2.8\n",
            &[9.0, 3.0, 5.0, 1.0],
        ),
        (
            "a,0,9\na,50,3\na Mean,25,6\na SD,35,4\nMin,0,5\nMin,50,1\nMin Mean,25,3\n",
            &[9.0, 3.0, 5.0, 1.0],
        ),
        ("a,50,9\nb,50,3\nMean,50,6\nSD,50,4.2\na,0,5\n", &[9.0, 3.0, 5.0]),
        ("Mean,50,6\nSD,71,4\na,0,9\nN,100,3\n", &[9.0, 3.0]),
        ("Max,0,9\na,100,6\nMax,50,3\nMean,50,6\n", &[9.0, 6.0, 3.0]),
    ] {
        let table = read_as(format!("player,lag_ms,score\n{rows}").as_bytes(), None).unwrap();
        assert_eq!(table.numbers(2), scores, "{rows}");
        assert_eq!(table.omissions(), None, "{rows}");
    }
    assert!(error_of("player,lag_ms,score\na,0,9\nMax,50,lots\n").contains("line 3"));
}

#[test]
fn wins_by_max_and_losses_by_min_are_not_taken_for_summaries() {
    // In the first of these turns, the two rows equal the maximum and the minimum by chance.
    let turn = |[max, min]: [u8; 2]| format!("a,50,1\nb,50,0\nMax,50,{max}\nMin,50,{min}\n");
    let turns = [[1, 0], [0, 0], [1, 1], [0, 1]].map(turn).concat();
    let table = read_as(format!("player,lag_ms,score\n{turns}").as_bytes(), None).unwrap();
    assert_eq!(table.numbers(2).len(), 16);
}

#[test]
fn a_last_row_that_is_left_out_for_its_name_alone_is_reported() {
    let omissions = |last_row: &str| {
        let text = format!("player,lag_ms,score\na,0,9\nb,100,8\nc,20,1\n{last_row}\n");
        let table = read_as(text.as_bytes(), None).unwrap();
        assert_eq!(table.numbers(2), [9.0, 8.0, 1.0]);
        table.omissions()
    };
    assert_eq!(omissions("Median,20,8"), None);
    for last_row in ["Median,100,2", "Below Average,100,2"] {
        assert!(omissions(last_row).unwrap().contains("left out line 5"), "{last_row}");
    }
}

#[test]
fn a_time_with_two_fields_is_read_as_its_heading_says() {
    for (heading, seconds) in [("Time (h:mm)", 4560.0), ("Time (mm:ss)", 76.0), ("Time", 76.0)] {
        let text = format!("player,{heading}\na,1:16\nb,0:01:05\n");
        let columns = [Column::number([heading]).with_times()];
        let table = Table::read("log.csv", text.as_bytes(), &columns, None).unwrap();
        assert_eq!(table.numbers(0), [seconds, 65.0], "{heading}");
    }
}

#[test]
fn a_unit_is_found_in_its_usual_spellings_and_only_where_it_is_meant() {
    let ms = |length_ms| Some(TimeUnit::Milliseconds(length_ms));
    for (heading, unit) in [
        ("Ping (second)", ms(1000.0)),
        ("Lag (microsec)", ms(1e-3)),
        ("Lag [\u{b5}sec]", ms(1e-3)),
        ("rtt_us_mean", ms(1e-3)),
        ("rtt_nsec", ms(1e-6)),
        ("RTT (ms) 1 s avg", ms(1.0)),
        ("Lag (frame)", Some(TimeUnit::Frames)),
        ("frame_latency", None),
        ("second_ping", None),
        ("ping_us_east", None),
        ("rtt_min", None),
    ] {
        assert_eq!(TimeUnit::of_heading(heading), unit, "{heading}");
    }
    assert_eq!(TimeUnit::of_timestamp_heading("Time (hrs)"), ms(3_600_000.0));
}

#[test]
fn an_empty_column_is_named_in_the_error() {
    let error = read_as(&b"player,lag_ms,score\na,1,\nb,2,\n"[..], None).unwrap_err();
    assert!(error.cause.contains("under `score`"), "{error}");
}

#[test]
fn a_table_with_too_many_lines_is_refused() {
    let text = format!("player,lag_ms,score\na,1,2{}a,1,2\n", "\n".repeat(20_000_000));
    assert!(read_as(text.as_bytes(), None).unwrap_err().cause.contains("at most 20000000 lines"));
}
