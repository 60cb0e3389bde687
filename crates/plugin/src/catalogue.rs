//! A scene as the editor lists it.

use std::collections::VecDeque;
use std::hash::Hash;

use lagfair::edit::{Catalogue, Entry, Property};

use crate::bindings::{DEEPEST, path_under};
use crate::{Bindings, GAME_SPEED, Members, Scene};

/// The game waits while it is listed. Objects nearest the top come first.
const MOST_OBJECTS: usize = 20_000;

impl<Id: Copy + Eq + Hash, Key: Clone + Eq + Hash> Bindings<Id, Key> {
    /// Everything in `scene` that a profile could scale, at its base value.
    pub fn catalogue(&self, scene: &mut impl Scene<Id = Id, Key = Key>) -> Catalogue {
        let mut objects: Vec<Entry> = Vec::new();
        let mut waiting: VecDeque<_> =
            scene.children(None).into_iter().map(|id| (id, None::<usize>, 1)).collect();
        while let Some((id, parent, depth)) = waiting.pop_front() {
            if objects.len() == MOST_OBJECTS {
                break;
            }
            let Some(description) = scene.describe(id).filter(|_| !scene.is_machinery(id)) else {
                continue;
            };
            if depth < DEEPEST {
                let children = scene.children(Some(id)).into_iter();
                waiting.extend(children.map(|child| (child, Some(objects.len()), depth + 1)));
            }
            let Members { mut properties, mut components } = scene.members(id);
            self.unscale(id, None, &mut properties, scene);
            for component in &mut components {
                self.unscale(id, Some(&component.name), &mut component.properties, scene);
            }
            let above = parent.map_or("", |parent| &objects[parent].path);
            objects.push(Entry {
                path: path_under(above, &description.name),
                parent,
                classes: description.classes.to_vec(),
                components,
                properties,
                fix: scene.size(id, None, false).err(),
            });
        }
        let speed = scene.game_speed();
        let speed = self.base(&speed).or_else(|| scene.read(&speed)).map(|speed| Property {
            name: GAME_SPEED.to_owned(),
            value: speed.as_ref().to_vec(),
            fix: None,
        });
        Catalogue { attributes: speed.into_iter().collect(), objects }
    }

    fn unscale(
        &self,
        id: Id,
        component: Option<&str>,
        properties: &mut [Property],
        scene: &mut impl Scene<Id = Id, Key = Key>,
    ) {
        for property in properties.iter_mut().filter(|_| self.holds(id)) {
            let key = scene.property(id, component, &property.name).ok();
            if let Some(base) = key.and_then(|key| self.base(&key)) {
                property.value = base.as_ref().to_vec();
            }
        }
    }
}
