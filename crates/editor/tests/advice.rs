//! What the editor advises: the groups that it starts, and its warnings of too much help.
#![allow(clippy::unwrap_used)]

use lagfair::Profile;
use lagfair::edit::{Catalogue, Property};
use lagfair::spec::{GroupSpec, Mode};
use lagfair::trial::Attribute;
use lagfair_editor::{Document, Excess, Finding, Reference, Tree, makes_harder};

/// Returns a profile with one group, which has these keys besides its name.
fn profile(group: &str) -> Profile {
    Profile::from_toml(&format!("version = 1\n[[group]]\nname = 'a'\n{group}")).unwrap()
}

/// Compares the user's `own` group with a calibrated one, which gave parity up to `reach_ms`.
/// `base` is the base value that the group scales, if that is known.
fn compare(calibrated: &str, reach_ms: f64, own: &str, base: Option<f64>) -> Option<Finding> {
    let reference = Reference::new(String::new(), String::new(), profile(calibrated), reach_ms);
    reference.compare(&profile(own).groups()[0], base)
}

/// Unwraps a finding that must be of too much help.
fn excess(finding: Option<Finding>) -> Excess {
    match finding {
        Some(Finding::TooGenerous(excess)) => excess,
        other => panic!("{other:?}"),
    }
}

/// A calibrated curve that doubles a value at 250 ms.
const CALIBRATED: &str = "curve.points = [[250, 2]]";
/// A reach so far that it never limits a comparison.
const ANY_LATENCY: f64 = 1e9;

#[test]
fn nothing_is_claimed_where_the_calibration_ends_or_runs_out_of_help() {
    let later = "curve.points = [[250, 2], [500, 6]]";
    assert_eq!(compare(CALIBRATED, ANY_LATENCY, later, None), None);
    assert_eq!(
        compare("max = 2\ncurve.points = [[250, 2], [500, 2]]", ANY_LATENCY, later, None),
        None
    );
    let generous_past_100 = "curve.points = [[100, 1.4], [250, 3]]";
    assert_eq!(compare(CALIBRATED, 100.0, generous_past_100, None), None);
    assert_eq!(excess(compare(CALIBRATED, ANY_LATENCY, generous_past_100, None)).latency_ms, 250.0);
}

#[test]
fn a_generous_stop_is_found_at_any_depth_and_named() {
    let inner = "{ variable = 'size', stops = [\
                 { at = 1, curve.points = [[250, 2]] }, { at = 2, curve.points = [[250, 5]] }] }";
    let own = format!(
        "curve.blend = {{ variable = 'speed', stops = [\
         {{ at = 0, curve.points = [[250, 1]] }}, {{ at = 9, curve.blend = {inner} }}] }}"
    );
    let found = excess(compare(CALIBRATED, ANY_LATENCY, &own, None));
    assert_eq!(found.variables, [("speed".to_owned(), 9.0), ("size".to_owned(), 2.0)]);
    assert_eq!(found.own, 5.0);
    assert_eq!(found.calibrated, 2.0);
    assert_eq!(compare(&own, ANY_LATENCY, &own, None), None);
    assert_eq!(excess(compare(&own, ANY_LATENCY, CALIBRATED, None)).calibrated, 1.0);
}

#[test]
fn a_group_in_the_other_mode_is_compared_through_the_base_value() {
    let offset = |most: f64| format!("mode = 'offset'\ncurve.points = [[250, {most}]]");
    // Doubling a base value of 120 is the same as adding 120.
    assert_eq!(compare(CALIBRATED, ANY_LATENCY, &offset(120.0), Some(120.0)), None);
    assert_eq!(
        excess(compare(CALIBRATED, ANY_LATENCY, &offset(200.0), Some(120.0))).calibrated,
        120.0
    );
    assert_eq!(excess(compare(&offset(0.5), ANY_LATENCY, CALIBRATED, Some(0.0))).calibrated, 1.5);
    assert_eq!(
        compare(CALIBRATED, ANY_LATENCY, &offset(200.0), None),
        Some(Finding::CannotCompare)
    );
}

#[test]
fn generosity_follows_the_direction_in_which_a_value_helps() {
    for calibrated in ["curve.points = [[250, 0.8]]", "min = 0.4\ncurve.points = [[250, 1]]"] {
        assert_eq!(
            excess(compare(calibrated, ANY_LATENCY, "curve.points = [[250, 0.5]]", None)).own,
            0.5
        );
        assert_eq!(compare(calibrated, ANY_LATENCY, CALIBRATED, None), None);
    }
}

/// Returns the groups that the editor starts when all of a game's attributes are picked. Each
/// attribute is given as its name and its base value.
fn groups_for(attributes: &[(&str, f64)], declared: &[Attribute]) -> Vec<GroupSpec> {
    let attributes = attributes.iter().map(|&(name, base)| Property {
        name: name.to_owned(),
        value: vec![base],
        fix: None,
    });
    let catalogue = Catalogue { attributes: attributes.collect(), objects: Vec::new() };
    let tree = Tree::new(catalogue, declared.to_vec());
    let mut document = Document::open("no such profile.toml".as_ref()).unwrap();
    let picks = (0..tree.nodes.len()).map(|node| tree.pick(node)).collect();
    document.add_picks(picks, None).unwrap();
    document.profile().groups().to_vec()
}

#[test]
fn new_groups_help_within_what_the_game_declares() {
    let declared = [
        Attribute::smaller("flap", 0.67),
        Attribute::larger("gap", 2.4),
        Attribute::offset("friction", 0.3),
        Attribute::offset("warp_ms", 500.0),
    ];
    let groups = groups_for(
        &[("flap", 270.0), ("gap", 100.0), ("friction", 0.0), ("warp_ms", 0.0)],
        &declared,
    );
    let at_250: Vec<f64> = groups.iter().map(|group| group.value_at(250.0, &|_| None)).collect();
    assert_eq!(at_250, [0.67, 2.0, 0.3, 250.0]);
    for (group, attribute) in groups.iter().zip(&declared) {
        assert_eq!(group.mode, attribute.mode());
        assert!(!makes_harder(group, attribute));
    }
    assert!(makes_harder(&groups[1], &declared[0]));
}

#[test]
fn without_a_declaration_the_attributes_name_and_base_value_choose_its_group() {
    let groups = groups_for(
        &[
            ("hitbox", 2.0),
            ("Gravity", 9.8),
            ("reach", 1.0),
            ("magnetism", 0.0),
            ("enemy_speed", 3.0),
        ],
        &[],
    );
    let summary = |group: &GroupSpec| {
        (group.mode, group.value_at(250.0, &|_| None), group.effective_targets().len())
    };
    let summaries: Vec<_> = groups.iter().map(summary).collect();
    // `hitbox` and `reach` grow, gravity and the enemy's speed shrink, and a base value of zero can
    // only be helped by an offset.
    assert_eq!(summaries, [(Mode::Factor, 2.0, 2), (Mode::Factor, 0.5, 2), (Mode::Offset, 0.5, 1)]);
}
