//! Checks the errors for mistakes in a study's file.

use lagfair_study::{Error, StudyFileError};

use crate::{LATENCY, try_study};

#[test]
fn each_error_names_its_place_and_cause() {
    // These give a study whose second level, or whose only question, has these keys.
    let level = |keys: &str| {
        format!("[[factor]]\nname = 'help'\nlevels = [{{ name = 'a' }}, {{ {keys} }}]")
    };
    let question = |keys: &str| format!("{LATENCY}[[question]]\ntext = 't'\n{keys}");
    for (body, expected) in [
        (String::new(), &["[[factor]]"][..]),
        (format!("repeats = 99999999999\n{LATENCY}"), &["at most 2000 rounds"]),
        (level("name = 'b', profle = 'x'"), &["line 7", "profle"]),
        (level("profile = 'double'"), &["factor `help`: level 2", "`name`"]),
        (level("name = 'A'"), &["`A` is used twice"]),
        (level("name = 'b', profile = 'triple'"), &["help b", "triple"]),
        (level("name = 'b', latency_ms = nan"), &["help b", "`latency_ms` must be"]),
        (level("name = 'b', scales.hitbox = 99"), &["hitbox must be from 1 to 16"]),
        (
            level(
                "name = 'b', \
                 offer = [{ name = 'round_s', text = '', min = 0, max = 9, default = 1 }]",
            ),
            &["offer `round_s`", "from 1"],
        ),
        ("[[factor]]\nname = 'target_sped'\nlevels = [1]".to_owned(), &["target_speed"]),
        (question("name = 'score'\nkind = 'text'"), &["column `score`"]),
        (question("name = '=cmd'\nkind = 'text'"), &["`=cmd`", "a letter"]),
        (question("name = 'q'\nkind = 'single'"), &["question `q`", "`choices`"]),
        (question("name = 'q'\nkind = 'likert'\nrepeats = [2]"), &["question `q`", "from 1 to 1"]),
        (question("name = 'q'\nkind = 'likert'\nlevels = ['61']"), &["question `q`", "61"]),
    ] {
        let message = try_study(&body).unwrap_err().to_string();
        assert!(expected.iter().all(|part| message.contains(part)), "{body}\n{message}");
    }
}

#[test]
fn a_caller_can_tell_which_mistake_it_was() {
    let error = try_study(&format!("[practice]\nlatency_ms = -1\n{LATENCY}")).unwrap_err();
    let Error::StudyFile(StudyFileError::In { part, cause }) = error else { panic!("{error}") };
    assert_eq!(part, "[practice]");
    assert!(matches!(*cause, StudyFileError::OutOfRange { key: "latency_ms", .. }));
}
