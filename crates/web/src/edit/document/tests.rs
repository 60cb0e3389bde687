use std::fs;

use proptest::prelude::*;

use super::*;
use crate::edit::action::{Change, Field, Place};
use crate::edit::curves::KINDS;

const WRITTEN: &str = r#"# Tuned for the demo.
version = 1

# Shots.
[[group]]
name = "hitbox"   # invisible
curve = { points = [
  [60, 1.5],  # from the playtest
  [120, 2],
] }

# Jumps.
[[group]]
name = 'reach'
max = 3
curve.linear.gain = 0.5

[[group.targets]]
# Only the ropes.
class = "Rope"

[[level]]
name = "easy"
values = { reach = 2.0 }
"#;

fn open(text: &str) -> (tempfile::TempDir, Document) {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("p.toml"), text).unwrap();
    let document = Document::open(&folder.path().join("p.toml")).unwrap();
    (folder, document)
}

fn make(document: &mut Document, change: Change) -> Result<(), String> {
    document.edit(matches!(change, Change::Drag { .. }), |spec| change.apply(spec))
}

fn set(path: &str, text: &str) -> Change {
    Change::Set { path: path.to_owned(), kind: Field::Number, text: text.to_owned() }
}

fn drag(value: f64) -> Change {
    Change::Drag { curve: Place { group: 0, stop: None }, index: 0, to: [60.0, value] }
}

#[test]
fn a_change_touches_only_its_own_value() {
    for text in [WRITTEN.to_owned(), WRITTEN.replace('\n', "\r\n")] {
        let (_folder, mut document) = open(&text);
        make(&mut document, drag(1.75)).unwrap();
        make(&mut document, set("/group/1/curve/linear/gain", "0.25")).unwrap();
        assert_eq!(document.text(), text.replace("1.5]", "1.75]").replace("= 0.5", "= 0.25"));
    }
}

#[test]
fn a_file_that_windows_marked_as_utf_8_can_be_changed() {
    let (_folder, mut document) = open(&format!("\u{feff}{WRITTEN}"));
    make(&mut document, drag(1.75)).unwrap();
    assert!(document.text().ends_with(&WRITTEN.replace("1.5]", "1.75]")));
}

#[test]
fn a_removed_group_takes_only_its_own_comments_with_it() {
    let (_folder, mut document) = open(WRITTEN);
    make(&mut document, Change::RemoveGroup { group: 0 }).unwrap();
    let (from, to) = (WRITTEN.find("\n# Shots").unwrap(), WRITTEN.find("\n# Jumps").unwrap());
    assert_eq!(document.text(), [&WRITTEN[..from], &WRITTEN[to..]].concat());
}

#[test]
fn a_comment_stays_with_its_point_as_others_come_and_go() {
    let ((_folder, mut document), curve) = (open(WRITTEN), Place { group: 0, stop: None });
    make(&mut document, Change::AddPoint { curve, to: Some([90.0, 1.7]) }).unwrap();
    assert_eq!(document.text(), WRITTEN.replace("playtest\n", "playtest\n  [90.0, 1.7],\n"));
    make(&mut document, Change::RemovePoint { curve, index: 1 }).unwrap();
    assert_eq!(document.text(), WRITTEN);
}

#[test]
fn an_invalid_change_is_refused_with_its_cause() {
    let (_folder, mut document) = open(WRITTEN);
    assert!(make(&mut document, set("/group/1/max", "")).unwrap_err().contains("max"));
    assert!(make(&mut document, set("/group/1/max", "big")).unwrap_err().contains("not a number"));
    assert_eq!((document.text(), document.can_step()), (WRITTEN, [false; 2]));
}

#[test]
fn a_drag_is_undone_as_one_step() {
    let (_folder, mut document) = open(WRITTEN);
    [1.6, 1.7, 1.8].into_iter().for_each(|value| make(&mut document, drag(value)).unwrap());
    document.undo();
    assert_eq!(document.text(), WRITTEN);
    document.redo();
    assert!(document.text().contains("1.8]"));
}

#[test]
fn a_change_on_disk_is_followed_if_nothing_is_unsaved_and_never_overwritten_unseen() {
    let (_folder, mut document) = open(WRITTEN);
    let theirs = ["2.1", "2.2"].map(|value| WRITTEN.replace("2.0", value));
    fs::write(document.path(), &theirs[0]).unwrap();
    document.follow_disk().unwrap();
    assert_eq!(document.text(), theirs[0]);

    make(&mut document, drag(1.9)).unwrap();
    fs::write(document.path(), &theirs[1]).unwrap();
    document.follow_disk().unwrap();
    assert!(matches!(document.save(), Err(DocumentError::ChangedOnDisk)));
    assert_eq!(fs::read_to_string(document.path()).unwrap(), theirs[1]);
    assert_eq!(fs::read_dir(document.path().parent().unwrap()).unwrap().count(), 1);

    document.revert().unwrap();
    document.undo();
    document.save().unwrap();
    assert!(fs::read_to_string(document.path()).unwrap().contains("1.9]"));
}

fn change() -> impl Strategy<Value = Change> {
    let (group, index) = (|| 0..3_usize, || 0..5_usize);
    let curve = move || {
        (group(), prop::option::weighted(0.3, 0..2_usize))
            .prop_map(|(group, stop)| Place { group, stop })
    };
    let point = || (-50.0..400.0, -1.0..4.0).prop_map(<[f64; 2]>::from);
    let word = |words: &'static [&str]| prop::sample::select(words).prop_map(str::to_owned);
    prop_oneof![
        Just(Change::AddGroup),
        group().prop_map(|group| Change::RemoveGroup { group }),
        group().prop_map(|group| Change::AddTarget { group }),
        (group(), index()).prop_map(|(group, target)| Change::RemoveTarget { group, target }),
        (group(), 0..2_usize, word(&["object", "class", "attribute"]))
            .prop_map(|(group, target, text)| Change::Retarget { group, target, text }),
        (group(), "\\PC{1,6}").prop_map(|(group, text)| Change::Rename { group, text }),
        (group(), word(&["factor", "offset"]))
            .prop_map(|(group, text)| Change::SetMode { group, text }),
        (curve(), word(&KINDS)).prop_map(|(curve, text)| Change::Reshape { curve, text }),
        (curve(), prop::option::of(point())).prop_map(|(curve, to)| Change::AddPoint { curve, to }),
        (curve(), index()).prop_map(|(curve, index)| Change::RemovePoint { curve, index }),
        (curve(), index(), point()).prop_map(|(curve, index, to)| Change::Drag {
            curve,
            index,
            to
        }),
        word(&["/personal", "/group/0/smoothing"]).prop_map(|path| Change::ToggleTable { path }),
        (
            word(&[
                "/latency/spike_ms",
                "/personal/rate",
                "/group/0/smoothing/rise_ms",
                "/group/0/targets/0/max"
            ]),
            word(&["", "1"])
        )
            .prop_map(|(path, text)| set(&path, &text)),
    ]
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 400, rng_seed: proptest::test_runner::RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

    #[test]
    fn every_valid_change_can_be_written_and_undone(
        changes in prop::collection::vec(change(), 1..25),
        text in prop::sample::select(vec![WRITTEN, "version = 1\n", "version = 1\ngroup = [{ name = 'a', curve.steps = [[9, 2]] }]\n"]),
    ) {
        let (_folder, mut document) = open(text);
        for change in changes {
            let made = make(&mut document, change.clone());
            prop_assert!(!made.is_err_and(|cause| cause.contains("layout")), "{change:?}\n{}", document.text());
            prop_assert_eq!(document.text().contains("# Tuned"), text == WRITTEN);
        }
        (0..25).for_each(|_| document.undo());
        prop_assert_eq!(document.text(), text);
    }
}
