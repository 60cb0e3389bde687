//! Checks which objects a profile's targets select, and which target wins when several match.

use lagfair::{Object, Scaler};

use crate::player_at;

/// Applies groups, each given as its factor and its targets, to this scene:
///
/// ```text
/// Level
///   Bat         (an Enemy and a Body, with a Collider and a Mesh)
///   Boss        (the same)
///     Head
///       Eye
///     Tail
/// ```
///
/// Returns the name and the factor of each selected value, such as `Bat.speed 2`.
fn scaled(groups: &[(f64, &str)]) -> Vec<String> {
    let body = groups.iter().map(|(factor, targets)| {
        format!(
            "[[group]]\nname = '{factor}'\ncurve.steps = [[0, {factor}]]\ntargets = [{targets}]\n"
        )
    });
    let player = player_at(&body.collect::<String>(), 50.0);
    let level = Object { path: "Level", ..Default::default() };
    let enemy = |path| Object {
        path,
        classes: &["Enemy", "Body"],
        components: &["Collider", "Mesh"],
        parent: Some(&level),
    };
    let bat = enemy("Level/Bat");
    let boss = enemy("Level/Boss");
    let part = |path| Object { path, parent: Some(&boss), ..Default::default() };
    let head = part("Level/Boss/Head");
    let tail = part("Level/Boss/Tail");
    let eye = Object { path: "Level/Boss/Head/Eye", parent: Some(&head), ..Default::default() };

    let mut found = Vec::new();
    for object in [level, bat, boss, head, tail, eye] {
        for selection in player.profile().select(&object) {
            let mut values = vec![1.0];
            Scaler::new().bind(0, selection.rule, &player, &mut values).unwrap();
            let name = object.path.rsplit('/').next();
            let parts: Vec<_> =
                [name, selection.component, selection.property].into_iter().flatten().collect();
            found.push(format!("{} {}", parts.join("."), values[0]));
        }
    }
    found
}

#[test]
fn a_pattern_matches_a_name_anywhere_or_a_whole_path() {
    assert_eq!(scaled(&[(2.0, "{ object = 'B*' }")]), ["Bat 2", "Boss 2"]);
    assert_eq!(scaled(&[(2.0, "{ object = 'Level/*/Head' }")]), ["Head 2"]);
    assert_eq!(scaled(&[(2.0, "{ object = 'Level/**/Eye' }")]), ["Eye 2"]);
    assert!(scaled(&[(2.0, "{ object = 'Level/*/Eye' }")]).is_empty());
}

#[test]
fn a_class_picks_every_instance_and_a_path_narrows_it() {
    assert_eq!(
        scaled(&[(2.0, "{ class = 'Body', property = 'speed' }")]),
        ["Bat.speed 2", "Boss.speed 2"]
    );
    assert_eq!(scaled(&[(2.0, "{ class = 'Enemy', object = '?at' }")]), ["Bat 2"]);
}

#[test]
fn resizing_an_object_overrides_its_children_descendants_and_components() {
    let below = "{ object = 'Boss', children = 'all' }, { object = 'Eye' }, \
                 { object = 'Boss', components = ['*'] }";
    assert_eq!(scaled(&[(3.0, below), (2.0, "{ object = 'Boss' }")]), ["Boss 2"]);
}

#[test]
fn resizing_an_object_leaves_other_properties_below_it_alone() {
    let groups = [(2.0, "{ object = 'Boss' }"), (3.0, "{ object = 'Eye', property = 'range' }")];
    assert_eq!(scaled(&groups), ["Boss 2", "Eye.range 3"]);
}

#[test]
fn all_children_overrides_chosen_children() {
    let chosen = (3.0, "{ object = 'Boss', children = ['Head'] }");
    assert_eq!(scaled(&[chosen]), ["Head 3"]);
    assert_eq!(
        scaled(&[chosen, (2.0, "{ class = 'Enemy', children = 'all' }")]),
        ["Head 2", "Tail 2"]
    );
}

#[test]
fn an_instance_overrides_its_class_and_then_the_first_target_wins() {
    let groups =
        [(2.0, "{ class = 'Enemy' }"), (3.0, "{ object = 'Boss' }"), (4.0, "{ object = 'Bos?' }")];
    assert_eq!(scaled(&groups), ["Bat 2", "Boss 3"]);
}

#[test]
fn a_component_can_grow_without_its_siblings() {
    let targets = "{ object = 'Bat', components = ['Collider'] }, \
                   { object = 'Boss', components = ['Coll*'], property = 'radius' }";
    assert_eq!(scaled(&[(2.0, targets)]), ["Bat.Collider 2", "Boss.Collider.radius 2"]);
}
