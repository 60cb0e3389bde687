//! Changes to an open profile, and what becomes of its text.
#![allow(clippy::unwrap_used)]

use std::fs;

use lagfair::spec::{Curve, GroupSpec, Mode};
use lagfair_editor::{
    Change, ChangeError, CurveKind, Document, DocumentError, FieldKind, GroupChange, Scope,
    TargetKind, leaves,
};
use lagfair_lab::ProfileFileError;
use proptest::prelude::*;

/// A profile with a person's own comments and layout, which changes must keep.
const HAND_WRITTEN: &str = r#"# Tuned for the demo.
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

/// Writes a profile into a new folder and opens it. The file lasts as long as the folder is kept.
fn open(text: &str) -> (tempfile::TempDir, Document) {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("p.toml"), text).unwrap();
    let document = Document::open(&folder.path().join("p.toml")).unwrap();
    (folder, document)
}

/// Applies a change to the group that is at this index now, or to the profile if there is none.
fn apply_change(document: &mut Document, group: usize, change: Change) -> Result<(), ChangeError> {
    let scope = document.group_ids().get(group).copied().map_or(Scope::Profile, Scope::Group);
    document.apply(&scope, change)
}

/// Returns the change of typing `text` into the number field at `path`. Empty text clears it.
fn set(path: &str, text: &str) -> Change {
    Change::Set { path: path.to_owned(), kind: FieldKind::Number, text: text.to_owned() }
}

/// Returns the change of dragging a curve's first point to `value` at 60 ms.
fn drag(value: f64) -> Change {
    Change::Group(GroupChange::Drag { stops: Vec::new(), index: 0, to: [60.0, value] })
}

/// Returns the change of a curve to another kind. `stops` leads to a curve inside a blend.
fn reshape(stops: &[usize], kind: CurveKind) -> Change {
    Change::Group(GroupChange::Reshape { stops: stops.to_vec(), text: kind })
}

#[test]
fn a_change_touches_only_its_own_value() {
    for text in [HAND_WRITTEN.to_owned(), HAND_WRITTEN.replace('\n', "\r\n")] {
        let (_folder, mut document) = open(&text);
        apply_change(&mut document, 0, drag(1.75)).unwrap();
        apply_change(&mut document, 1, set("/curve/linear/gain", "0.25")).unwrap();
        assert_eq!(document.text(), text.replace("1.5]", "1.75]").replace("= 0.5", "= 0.25"));
    }
}

#[test]
fn a_file_with_a_byte_order_mark_can_be_changed() {
    let (_folder, mut document) = open(&format!("\u{feff}{HAND_WRITTEN}"));
    apply_change(&mut document, 0, drag(1.75)).unwrap();
    assert_eq!(document.text(), format!("\u{feff}{}", HAND_WRITTEN.replace("1.5]", "1.75]")));
}

#[test]
fn a_removed_group_takes_only_its_own_comments_with_it() {
    let (_folder, mut document) = open(HAND_WRITTEN);
    apply_change(&mut document, 0, Change::Group(GroupChange::RemoveGroup)).unwrap();
    let from = HAND_WRITTEN.find("\n# Shots").unwrap();
    let to = HAND_WRITTEN.find("\n# Jumps").unwrap();
    assert_eq!(document.text(), [&HAND_WRITTEN[..from], &HAND_WRITTEN[to..]].concat());
}

#[test]
fn a_comment_stays_with_its_point_as_others_come_and_go() {
    let (_folder, mut document) = open(HAND_WRITTEN);
    let add = GroupChange::AddPoint { stops: Vec::new(), to: Some([90.0, 1.7]) };
    apply_change(&mut document, 0, Change::Group(add)).unwrap();
    assert_eq!(document.text(), HAND_WRITTEN.replace("playtest\n", "playtest\n  [90.0, 1.7],\n"));
    let remove = GroupChange::RemovePoint { stops: Vec::new(), index: 1 };
    apply_change(&mut document, 0, Change::Group(remove)).unwrap();
    assert_eq!(document.text(), HAND_WRITTEN);
}

#[test]
fn an_invalid_change_is_refused_with_its_cause() {
    let (_folder, mut document) = open(HAND_WRITTEN);
    // A formula needs a `max`, so it cannot be cleared.
    let error = apply_change(&mut document, 1, set("/max", "")).unwrap_err();
    assert!(error.to_string().contains("max"));
    let error = apply_change(&mut document, 1, set("/max", "big")).unwrap_err();
    assert!(error.to_string().contains("not a number"));
    assert_eq!(document.text(), HAND_WRITTEN);
    assert!(!document.can_undo());
}

#[test]
fn a_drag_is_undone_as_one_step() {
    let (_folder, mut document) = open(HAND_WRITTEN);
    for value in [1.6, 1.7, 1.8] {
        apply_change(&mut document, 0, drag(value)).unwrap();
    }
    document.undo();
    assert_eq!(document.text(), HAND_WRITTEN);
    document.redo();
    assert!(document.text().contains("1.8]"));
}

#[test]
fn a_change_on_disk_is_followed_if_nothing_is_unsaved_and_never_overwritten_unseen() {
    let (_folder, mut document) = open(HAND_WRITTEN);
    let edited_outside = ["2.1", "2.2"].map(|value| HAND_WRITTEN.replace("2.0", value));
    fs::write(document.path(), &edited_outside[0]).unwrap();
    document.follow_disk().unwrap();
    assert_eq!(document.text(), edited_outside[0]);

    // With an unsaved change, the file is neither loaded nor overwritten.
    apply_change(&mut document, 0, drag(1.9)).unwrap();
    fs::write(document.path(), &edited_outside[1]).unwrap();
    document.follow_disk().unwrap();
    assert!(matches!(document.save(), Err(DocumentError::ChangedOnDisk)));
    assert_eq!(fs::read_to_string(document.path()).unwrap(), edited_outside[1]);
    assert_eq!(fs::read_dir(document.path().parent().unwrap()).unwrap().count(), 1);

    // Once the user has loaded the file, they can undo that and save their own version.
    document.revert().unwrap();
    document.undo();
    document.save().unwrap();
    assert!(fs::read_to_string(document.path()).unwrap().contains("1.9]"));
}

#[test]
fn clearing_a_value_keeps_the_comments_around_it() {
    let head = "version = 1\n[[group]]\nname = 'a'\ncurve.points = [[60, 2]]\n";
    // Each row has the field to clear, and the text before and after.
    for (path, before, after) in [
        ("/max", "# Why.\nmax = 3\nmin = 1\n", "# Why.\nmin = 1\n"),
        ("/max", "min = 1\n\n# Why.\n# And why.\nmax = 3\n", "min = 1\n\n# Why.\n# And why.\n"),
        ("/max", "  max = 3  # Why.\nmin = 1\n", "  # max: Why.\nmin = 1\n"),
        ("/max", "max = 3\nmin = 1\n", "min = 1\n"),
        (
            "/targets/0/max",
            "[[group.targets]]\n# Why.\nmax = 3\nclass = 'A'\n",
            "[[group.targets]]\n# Why.\nclass = 'A'\n",
        ),
        (
            "/targets/0/max",
            "targets = [{\n  class = 'A',\n  # Why.\n  max = 3,\n}]\n",
            "targets = [{\n  class = 'A',\n  # Why.\n}]\n",
        ),
        (
            "/targets/0/max",
            "targets = [{\n  # Why.\n  max = 3,\n  class = 'A',\n}]\n",
            "targets = [{\n  # Why.\n  class = 'A',\n}]\n",
        ),
    ] {
        for line_end in ["\n", "\r\n"] {
            let (_folder, mut document) = open(&format!("{head}{before}").replace('\n', line_end));
            apply_change(&mut document, 0, set(path, "")).unwrap();
            assert_eq!(document.text(), format!("{head}{after}").replace('\n', line_end));
        }
    }
}

#[test]
fn a_new_kind_of_curve_keeps_the_comments_of_the_old_one() {
    for curve in ["# Why.\ncurve.points = [[60, 2]]\n", "# Why.\n[group.curve.linear]\ngain = 1\n"]
    {
        let (_folder, mut document) =
            open(&format!("version = 1\n[[group]]\nname = 'a'\nmax = 3\n{curve}"));
        apply_change(&mut document, 0, reshape(&[], CurveKind::Steps)).unwrap();
        assert!(document.text().contains("# Why."), "{}", document.text());
    }
}

#[test]
fn a_change_lands_in_its_own_group_after_others_have_moved_or_renamed_it() {
    let (_folder, mut document) = open(HAND_WRITTEN);
    let [hitbox, reach] = [0, 1].map(|index| document.group_ids()[index]);
    apply_change(&mut document, 0, Change::Group(GroupChange::RemoveGroup)).unwrap();
    apply_change(&mut document, 0, Change::AddGroup).unwrap();
    apply_change(&mut document, 0, Change::Group(GroupChange::Rename { text: "grab".to_owned() }))
        .unwrap();
    document.apply(&Scope::Group(reach), set("/max", "4")).unwrap();
    let group = &document.profile().groups()[0];
    assert_eq!(group.name.as_str(), "grab");
    assert_eq!(group.max, Some(4.0));
    assert!(matches!(
        document.apply(&Scope::Group(hitbox), set("/max", "5")),
        Err(ChangeError::Gone)
    ));
}

#[test]
fn a_change_by_position_is_refused_once_its_list_has_changed() {
    let (_folder, mut document) = open(HAND_WRITTEN);
    let stale_scope = document.scopes().curve(0);
    document.apply(&stale_scope, set("/curve/points/0/0", "50")).unwrap();
    let add = Change::Group(GroupChange::AddPoint { stops: Vec::new(), to: Some([30.0, 1.2]) });
    document.apply(&stale_scope, add).unwrap();
    let refusal = document.apply(&stale_scope, set("/curve/points/0/1", "9"));
    assert!(matches!(refusal, Err(ChangeError::Rearranged)));

    // Here the list keeps its length, but its points have moved.
    let (_folder, mut document) = open(HAND_WRITTEN);
    let stale_scope = document.scopes().curve(0);
    let moved =
        HAND_WRITTEN.replace("[60, 1.5]", "[120, 2]").replace("[120, 2],\n]", "[200, 3],\n]");
    fs::write(document.path(), moved).unwrap();
    assert!(document.follow_disk().unwrap());
    let refusal = document.apply(&stale_scope, set("/curve/points/1/1", "9"));
    assert!(matches!(refusal, Err(ChangeError::Rearranged)));
}

#[test]
fn changing_a_curves_kind_twice_in_any_way_keeps_its_largest_help() {
    let pairs_of_kinds: Vec<[CurveKind; 2]> = CurveKind::ALL
        .into_iter()
        .flat_map(|first| CurveKind::ALL.map(|second| [first, second]))
        .collect();
    // Each row has a curve, the latency at which its help is largest, and its value there.
    for (curve, latency_ms, most) in [
        ("curve.points = [[150, 1], [250, 3]]", 250.0, 3.0),
        ("curve.steps = [[400, 2]]", 400.0, 2.0),
        ("curve.points = [[300, 1], [800, 0.5]]", 800.0, 0.5),
        ("mode = 'offset'\ncurve.points = [[200, 0], [300, 0.002]]", 300.0, 0.002),
        ("max = 2\ncurve.linear = { gain = 1, from_ms = 300 }", 400.0, 2.0),
        ("max = 2\ncurve.linear = { gain = 1, from_ms = 600 }", 700.0, 2.0),
        (
            "curve.blend = { variable = 'v', stops = [\
             { at = 0, curve.points = [[9, 1]] }, { at = 1, curve.points = [[200, 4]] }] }",
            200.0,
            4.0,
        ),
    ] {
        for &kinds in &pairs_of_kinds {
            let (_folder, mut document) =
                open(&format!("version = 1\n[[group]]\nname = 'a'\n{curve}"));
            for kind in kinds {
                apply_change(&mut document, 0, reshape(&[], kind)).unwrap();
            }
            let group = &document.profile().groups()[0];
            let value = leaves(group).last().unwrap().value_at(latency_ms);
            let kept = (value - group.mode.neutral()) / (most - group.mode.neutral());
            assert!((kept - 1.0).abs() < 0.02, "{curve} {kinds:?} {value}");
        }
    }
}

#[test]
fn a_formula_in_one_stop_does_not_cap_the_others() {
    let stops = "[{ at = 0, curve.points = [[200, 2]] }, { at = 1, curve.points = [[200, 4]] }]";
    let (_folder, mut document) = open(&format!(
        "version = 1\n[[group]]\nname = 'a'\ncurve.blend = {{ variable = 'v', stops = {stops} }}"
    ));
    apply_change(&mut document, 0, reshape(&[0], CurveKind::Linear)).unwrap();
    let values: Vec<f64> =
        leaves(&document.profile().groups()[0]).iter().map(|leaf| leaf.value_at(200.0)).collect();
    assert_eq!(values, [2.0, 4.0]);
}

#[test]
fn a_level_follows_its_groups_mode_and_direction() {
    let (_folder, mut document) = open(HAND_WRITTEN);
    // Returns the level's value for the group, and the group's own value at its limit.
    let values = |document: &Document| {
        let group = &document.profile().groups()[1];
        [document.profile().spec().levels[0].values["reach"], group.value_at(1000.0, &|_| None)]
    };
    apply_change(&mut document, 1, Change::Group(GroupChange::SetMode { text: Mode::Offset }))
        .unwrap();
    assert_eq!(values(&document), [1.0, 2.0]);
    document.undo();
    apply_change(&mut document, 1, Change::Group(GroupChange::Reverse)).unwrap();
    assert_eq!(values(&document), [0.5, 0.333]);
}

#[test]
fn a_reversed_formula_gives_the_reciprocal_at_every_latency() {
    for curve in ["power = { gain = 0.9, exponent = 1.2 }", "linear = { gain = 0.3, from_ms = 40 }"]
    {
        let (_folder, mut document) =
            open(&format!("version = 1\n[[group]]\nname = 'a'\nmax = 4\ncurve.{curve}"));
        let before = document.profile().groups()[0].clone();
        apply_change(&mut document, 0, Change::Group(GroupChange::Reverse)).unwrap();
        for ms in (10..1000).step_by(10).map(f64::from) {
            let product = before.value_at(ms, &|_| None)
                * document.profile().groups()[0].value_at(ms, &|_| None);
            assert!((product - 1.0).abs() < 0.07, "{curve} {ms} {product}");
        }
    }
}

#[test]
fn comments_stay_with_a_value_whose_key_is_renamed() {
    let text = HAND_WRITTEN
        .replace("values = { reach = 2.0 }", "[level.values]\nreach = 2.0 # far\nhitbox = 1.5");
    let (_folder, mut document) = open(&text);
    apply_change(&mut document, 0, reshape(&[], CurveKind::Steps)).unwrap();
    apply_change(&mut document, 1, Change::Group(GroupChange::Rename { text: "grab".to_owned() }))
        .unwrap();
    let expected =
        text.replace("points", "steps").replace("reach =", "grab =").replace("'reach'", "\"grab\"");
    assert_eq!(document.text(), expected);
}

#[test]
fn a_calibrated_point_does_not_inherit_the_comment_of_another_latency() {
    let (_folder, mut document) = open(HAND_WRITTEN);
    let calibrated = GroupSpec::new("hitbox", Curve::Points(vec![[100.0, 1.3], [200.0, 1.6]]));
    document.adopt(&[calibrated]).unwrap();
    assert!(document.text().contains("[\n  # was [60, 1.5]: from the playtest\n  [100.0, 1.3],\n"));
    assert!(document.text().contains("# invisible"));
}

/// Draws any change to a group, valid or not.
fn group_change() -> impl Strategy<Value = GroupChange> {
    let index = || 0..5_usize;
    let stops = || prop_oneof![3 => Just(Vec::new()), 1 => prop::collection::vec(0..2_usize, 1..3)];
    let point = || (-50.0..400.0, -1.0..4.0).prop_map(<[f64; 2]>::from);
    let target_kind =
        prop::sample::select(&[TargetKind::Object, TargetKind::Class, TargetKind::Attribute]);
    prop_oneof![
        prop::sample::select(vec![
            GroupChange::RemoveGroup,
            GroupChange::AddTarget,
            GroupChange::Reverse
        ]),
        index().prop_map(|target| GroupChange::RemoveTarget { target }),
        (0..2_usize, target_kind).prop_map(|(target, text)| GroupChange::Retarget { target, text }),
        "\\PC{1,6}".prop_map(|text| GroupChange::Rename { text }),
        prop::sample::select(&[Mode::Factor, Mode::Offset])
            .prop_map(|text| GroupChange::SetMode { text }),
        (stops(), prop::sample::select(&CurveKind::ALL))
            .prop_map(|(stops, text)| GroupChange::Reshape { stops, text }),
        (stops(), prop::option::of(point()))
            .prop_map(|(stops, to)| GroupChange::AddPoint { stops, to }),
        (stops(), index()).prop_map(|(stops, index)| GroupChange::RemovePoint { stops, index }),
        (stops(), index(), point()).prop_map(|(stops, index, to)| GroupChange::Drag {
            stops,
            index,
            to
        }),
    ]
}

/// Draws any change to a profile, valid or not.
fn change() -> impl Strategy<Value = Change> {
    let word = |words: &'static [&str]| prop::sample::select(words).prop_map(str::to_owned);
    let paths = &[
        "/latency/spike_ms",
        "/personal/rate",
        "/smoothing/rise_ms",
        "/targets/0/max",
        "/max",
        "/level/0/latency_ms",
    ];
    let list_change = prop::sample::select(vec![
        Change::AddGroup,
        Change::AddLevel,
        Change::RemoveLevel { level: 0 },
    ]);
    let level_value = (word(&["reach", "hitbox", "group"]), word(&["", "1.5"]))
        .prop_map(|(group, text)| Change::SetLevelValue { level: 0, group, text });
    let table = word(&["/personal", "/smoothing"]).prop_map(|path| Change::ToggleTable { path });
    let field = (word(paths), word(&["", "1"])).prop_map(|(path, text)| set(&path, &text));
    prop_oneof![
        6 => group_change().prop_map(Change::Group),
        2 => list_change,
        1 => level_value,
        1 => table,
        2 => field,
    ]
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 400,
        rng_seed: proptest::test_runner::RngSeed::Fixed(1),
        failure_persistence: None,
        ..Default::default()
    })]

    #[test]
    fn every_valid_change_can_be_written_and_undone(
        changes in prop::collection::vec((0..3_usize, change()), 1..25),
        text in prop::sample::select(vec![
            HAND_WRITTEN,
            "version = 1\n",
            "version = 1\ngroup = [{ name = 'a', curve.steps = [[9, 2]] }]\n",
        ]),
    ) {
        let (_folder, mut document) = open(text);
        for (group, change) in changes {
            let result = apply_change(&mut document, group, change.clone());
            // A change may be refused as invalid, but never because the file's layout is in the
            // way.
            let is_layout_error =
                matches!(result, Err(ChangeError::File(ProfileFileError::Layout)));
            prop_assert!(!is_layout_error, "{change:?}\n{}", document.text());
            prop_assert_eq!(document.text().contains("# Tuned"), text == HAND_WRITTEN);
        }
        for _ in 0..25 {
            document.undo();
        }
        prop_assert_eq!(document.text(), text);
    }
}
