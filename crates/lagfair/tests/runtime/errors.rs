//! Checks the errors for mistakes in a profile.

use lagfair::Profile;
use proptest::prelude::*;

use crate::{HITBOX, seeded_cases};

/// The first three lines of a profile. Whatever a test appends starts at line 4.
const GROUP_START: &str = "version = 1\n[[group]]\nname = 'a'\n";

#[test]
fn an_error_names_its_line_and_cause() {
    let good = "curve.points = [[0, 1]]\n";
    // Each row has the rest of the profile, the line of its mistake, and part of the message.
    let errors = [
        ("cruve.points = [[0, 1]]".to_owned(), 4, "unknown key `cruve`: did you mean `curve`?"),
        ("curve.pionts = [[0, 1]]".to_owned(), 4, "did you mean `points`?"),
        ("curve.power = { gain = 1, exponnet = 2 }".to_owned(), 4, "did you mean `exponent`?"),
        ("curve.points = [\n[0, 1],\n[90, 2],\n[60, 3]]".to_owned(), 7, "60 ms comes after 90 ms"),
        ("curve.points = [[0, nan]]".to_owned(), 4, "this is NaN"),
        ("curve.points = [[0, -1]]".to_owned(), 4, "this is -1"),
        ("curve.points = [[0, 1, 5]]".to_owned(), 4, "[ms, value]"),
        ("curve.points = []".to_owned(), 4, "at least one"),
        ("curve.linear = { gain = 1 }".to_owned(), 4, "needs a `max`"),
        ("curve.bezier = [[0, 1], [9, 1]]".to_owned(), 4, "two handles"),
        ("curve.bezier = [[0, 1], [99, 1], [5, 2], [9, 2]]".to_owned(), 4, "between its anchors"),
        (format!("{good}max = 0.5"), 5, "`max` must be from 1"),
        (format!("{good}mode = 'Offset'"), 5, "did you mean `offset`?"),
        (format!("{good}targets = [{{ property = 'x' }}]"), 5, "needs an `attribute`"),
        (format!("{good}targets = [{{ attribute = 'x', class = 'y' }}]"), 5, "`class` does not go"),
        (format!("{good}targets = [{{ object = 'a[' }}]"), 5, "bad pattern"),
        (format!("{good}targets = [{{ object = 'a', children = 'any' }}]"), 5, "\"all\" or a list"),
        (format!("{good}[[group]]\nname = 'a'\n{good}"), 6, "`a` is used twice"),
        (
            format!("{good}[[group]]\nname = 'b'\n{good}targets = [{{ attribute = 'a' }}]"),
            8,
            "already",
        ),
        (format!("{good}[[level]]\nname = 'x'\nvalues.b = 2"), 7, "unknown group `b`"),
        (format!("{good}[latency]\ntimeout_ms = -1"), 6, "`timeout_ms` must be"),
    ];
    for (mistake, line, cause) in errors {
        let error =
            Profile::from_toml(&format!("{GROUP_START}{mistake}")).expect_err(&mistake).to_string();
        assert!(error.starts_with(&format!("line {line},")), "{error}");
        assert!(error.contains(cause), "{error}");
    }
}

#[test]
fn a_newer_version_is_reported_rather_than_its_unknown_keys() {
    let error = Profile::from_toml("version = 2\nnovelty = true").unwrap_err();
    assert!(error.message.contains("version 2 profile"), "{error}");
}

#[test]
fn huge_and_deeply_nested_text_is_refused() {
    assert!(Profile::from_toml(&" ".repeat(5 << 20)).unwrap_err().message.contains("4 MiB"));
    assert!(Profile::from_toml(&format!("version = {}", "[".repeat(100_000))).is_err());
}

#[test]
fn a_byte_order_mark_and_windows_line_ends_are_accepted() {
    let text = format!("\u{feff}version = 1{HITBOX}").replace('\n', "\r\n");
    assert_eq!(Profile::from_toml(&text).unwrap().groups()[0].name, "hitbox");
}

proptest! {
    #![proptest_config(seeded_cases(500))]

    #[test]
    fn a_damaged_profile_loads_or_gives_an_error_with_a_location(
        at in 0..80_usize,
        cut in 0..6_usize,
        junk in "\\PC{0,4}",
    ) {
        let mut text = format!("version = 1{HITBOX}");
        text.replace_range(at..at + cut, &junk);
        if let Err(error) = Profile::from_toml(&text) {
            prop_assert!(error.location.is_some(), "{error}");
            prop_assert!(error.excerpt(&text).is_some(), "{error}");
        }
    }
}

#[test]
fn a_quoted_key_and_a_key_of_a_target_get_suggestions() {
    for (mistake, suggestion) in [
        ("'cruve'.points = [[0, 1]]", "`curve`?"),
        ("curve.points = [[0, 1]]\ntargets = [{ atribute = 'x' }]", "`attribute`?"),
        ("curve.points = [[0, 1]]\ntargets = [{ class = 'x', writes = 'relatve' }]", "`relative`?"),
    ] {
        let error = Profile::from_toml(&format!("{GROUP_START}{mistake}")).unwrap_err();
        assert!(error.message.ends_with(suggestion), "{error}");
    }
}

#[test]
fn with_two_mistakes_the_message_is_about_the_line_that_it_names() {
    let error = Profile::from_toml("version = 1\nzzz = 1\naaa = 1").unwrap_err();
    let key = if error.location.as_ref().unwrap().line == 2 { "`zzz`" } else { "`aaa`" };
    assert!(error.message.contains(key), "{error}");
}

#[test]
fn an_excerpt_underlines_the_mistake_and_cuts_a_long_line_short() {
    let text = format!("{GROUP_START}cruve.points = [{}]", "[0, 1], ".repeat(500));
    let error = Profile::from_toml(&text).unwrap_err();
    let excerpt = error.excerpt(&text).unwrap();
    assert!(excerpt.contains("4 | cruve.points"), "{excerpt}");
    assert!(excerpt.contains("| ^^^^^"), "{excerpt}");
    assert!(excerpt.len() < 400, "{excerpt}");
    assert!(!excerpt.contains("error"), "{excerpt}");
    assert_eq!(error.excerpt("another text"), None);
}
