//! Tests `Bindings`, which follows an engine's scene and keeps its selected values scaled.

use std::sync::LazyLock;

use lagfair::{Compensator, Profile, UnknownName, World};
use lagfair_plugin::{
    Bindings, Description, Members, Place, Precision, ScaleError, Scene, Size, Value,
};
use proptest::prelude::*;

const NAMES: [&str; 3] = ["Rock", "Body", "Enemy"];
const GROUP: &str = "
[[group]]
name = 'size'
curve.points = [[100, 2.0]]
targets = [{ object = 'Enemy' }, { object = 'Body' }, { object = 'Rock', property = 'mass' }]
";

/// An object of a [`Tree`]. One that is named `Body` passes its size down to its children.
#[derive(Clone)]
struct Object {
    name: &'static str,
    place: Place<usize>,
    value: Value,
}

impl Object {
    /// Creates an object whose value is 1.
    fn new(name: &'static str, place: Place<usize>) -> Self {
        Self { name, place, value: Value::single([1.0]) }
    }
}

/// A scene of plain data. An object's index is both its id and the key of its one value.
#[derive(Default)]
struct Tree {
    objects: Vec<Object>,
}

impl Tree {
    fn new(objects: impl Into<Vec<Object>>) -> Self {
        Self { objects: objects.into() }
    }
}

impl World<usize, Value> for Tree {
    fn read(&self, key: &usize) -> Option<Value> {
        self.objects.get(*key).map(|object| object.value)
    }

    fn write(&mut self, key: &usize, value: Value) -> Value {
        self.objects[*key].value = value;
        value
    }
}

impl Scene for Tree {
    type Id = usize;
    type Key = usize;

    fn place(&self, id: usize) -> Place<usize> {
        self.objects[id].place
    }

    fn children(&mut self, parent: Option<usize>) -> Vec<usize> {
        let place = parent.map_or(Place::Top, Place::Under);
        (0..self.objects.len()).filter(|&id| self.objects[id].place == place).collect()
    }

    fn describe(&mut self, id: usize) -> Option<Description> {
        Some(Description { name: self.objects[id].name.to_owned(), ..Default::default() })
    }

    fn members(&mut self, _: usize) -> Members {
        Members::default()
    }

    fn property(&mut self, _: usize, _: Option<&str>, name: &str) -> Result<usize, ScaleError> {
        Err(UnknownName::new("property", name, []).into())
    }

    fn size(&mut self, id: usize, _: Option<&str>, _: bool) -> Result<Size<usize>, ScaleError> {
        let passes_down = self.objects[id].name == "Body";
        Ok(Size { keys: if passes_down { vec![] } else { vec![id] }, passes_down })
    }

    fn game_speed(&self) -> usize {
        usize::MAX
    }

    fn label(&self, key: &usize) -> String {
        key.to_string()
    }

    fn release(&mut self, _: &usize) {}
}

/// Returns a player whose factor has settled at 1 + ms / 100.
fn player_at(latency_ms: f64) -> Compensator {
    static PROFILE: LazyLock<Profile> = LazyLock::new(|| crate::profile(GROUP));
    let mut player = Compensator::new(PROFILE.clone());
    player.set_override(Some(latency_ms));
    player.settle();
    player
}

/// Selects and scales the whole tree for a player at 100 ms, where the factor is 2.
fn bind_all(tree: &mut Tree) -> Bindings<usize, usize> {
    let mut bindings = Bindings::default();
    bindings.follow(None, &player_at(100.0));
    bindings.sync(tree);
    bindings
}

/// Returns each object's present value.
fn values(tree: &Tree) -> Vec<f64> {
    tree.objects.iter().map(|object| object.value.parts()[0]).collect()
}

proptest! {
    #![proptest_config(crate::seeded())]

    #[test]
    fn after_any_spawns_moves_and_renames_the_scene_is_as_if_selected_afresh(
        // Each change is a name, a parent, the object to change, and whether a sync follows.
        changes in prop::collection::vec(
            (0..3_usize, any::<prop::sample::Index>(), 0..40_usize, any::<bool>()),
            1..80,
        ),
    ) {
        let mut tree = Tree::default();
        let mut bindings = bind_all(&mut tree);
        for (name, parent, id, syncs) in changes {
            // An id past the end spawns an object. A parent always has a lower id, so no loop can
            // form.
            let id = id.min(tree.objects.len());
            let place = parent.index(id + 1).checked_sub(1).map_or(Place::Top, Place::Under);
            if id == tree.objects.len() {
                tree.objects.push(Object::new(NAMES[name], place));
                bindings.mark(id);
            } else {
                tree.objects[id].name = NAMES[name];
                tree.objects[id].place = place;
                bindings.mark_with_descendants(id);
            }
            if syncs {
                bindings.sync(&mut tree);
            }
        }
        bindings.sync(&mut tree);
        let incremental = values(&tree);
        bindings.restore_all(&mut tree);
        prop_assert!(values(&tree).iter().all(|&number| number == 1.0));
        bind_all(&mut tree);
        prop_assert_eq!(incremental, values(&tree));
    }
}

#[test]
fn a_players_own_objects_follow_that_player_until_they_leave() {
    let mut tree = Tree::new([
        Object::new("Rock", Place::Top),
        Object::new("Enemy", Place::Under(0)),
        Object::new("Enemy", Place::Top),
    ]);
    let mut bindings = bind_all(&mut tree);
    // Everything under the rock now belongs to a second player, whose factor is 1.5.
    bindings.follow(Some(0), &player_at(50.0));
    bindings.sync(&mut tree);
    assert_eq!(values(&tree), [1.0, 1.5, 2.0]);
    bindings.unfollow(0, &mut tree);
    tree.objects[2].place = Place::Gone;
    bindings.mark(2);
    bindings.sync(&mut tree);
    assert_eq!(values(&tree), vec![1.0, 2.0, 1.0]);
    assert_eq!(bindings.count(), 1);
}

#[test]
fn a_target_that_cannot_be_scaled_is_reported_once() {
    let mut tree = Tree::new(vec![Object::new("Rock", Place::Top); 50]);
    assert_eq!(
        bind_all(&mut tree).take_notices(),
        ["/Rock is not scaled: unknown property `mass`: there are none"]
    );
}

#[test]
fn a_target_that_matches_nothing_is_reported_with_the_most_similar_name() {
    let mut tree = Tree::new(["Enemyy", "Body", "Rock"].map(|name| Object::new(name, Place::Top)));
    let mut bindings = bind_all(&mut tree);
    let _ = bindings.take_notices();
    for seconds in 0..10 {
        bindings.review(std::time::Duration::from_secs(seconds), None, &mut tree);
    }
    let notices = bindings.take_notices();
    assert_eq!(notices.len(), 1, "{notices:?}");
    assert!(notices[0].contains("matched nothing"), "{notices:?}");
    assert!(notices[0].contains("`Enemyy`"), "{notices:?}");
}

#[test]
fn a_saved_file_is_reported_if_it_holds_a_scaled_value_but_not_for_a_base_value() {
    let folder = tempfile::tempdir().unwrap();
    let value = Value::single([12.3456]);
    let mut tree = Tree::new([Object { value, ..Object::new("Enemy", Place::Top) }]);
    let mut bindings = bind_all(&mut tree);
    std::fs::write(folder.path().join("fine.json"), r#"{"size": 12.3456}"#).unwrap();
    std::fs::write(folder.path().join("slot1.json"), r#"{"size": 24.6912}"#).unwrap();
    bindings.check_saves(folder.path(), &tree);
    let notices = bindings.take_notices();
    assert_eq!(notices.len(), 1, "{notices:?}");
    assert!(notices[0].contains("slot1.json"), "{notices:?}");
}

#[test]
fn a_value_that_turns_from_whole_to_fractional_is_not_rounded() {
    let value = Value::new([3], Precision::Whole);
    let mut tree = Tree::new([Object { value, ..Object::new("Enemy", Place::Top) }]);
    let mut bindings = bind_all(&mut tree);
    tree.objects[0].value = Value::new([0.3], Precision::Double);
    bindings.sync(&mut tree);
    assert_eq!(values(&tree), [0.6]);
}
