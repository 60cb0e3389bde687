//! The components that a profile can name, worked out once for each archetype.

use std::sync::Arc;

use bevy::ecs::archetype::ArchetypeId;
use bevy::ecs::component::{ComponentId, ComponentInfo};
use bevy::ecs::resource::IsResource;
use bevy::platform::collections::HashMap;
use bevy::prelude::*;
use bevy::reflect::TypeRegistry;

use super::physics::{COLLIDER, is_collider};

/// What a game sets of the engine's own. The rest is worked out from these, or is its machinery.
const ENGINES_SETTINGS: [&str; 11] = [
    COLLIDER,
    "Transform",
    "AngularDamping",
    "Friction",
    "Gravity",
    "GravityScale",
    "LinearDamping",
    "Mass",
    "MaxAngularSpeed",
    "MaxLinearSpeed",
    "Restitution",
];

#[derive(Default)]
pub(super) struct Kinds(HashMap<ArchetypeId, Option<Arc<Kind>>>);

pub(super) struct Kind {
    /// The game's own come first.
    pub(super) parts: Vec<Part>,
    pub(super) names: Arc<[String]>,
    /// Its name, if it is a resource.
    pub(super) resource: Option<&'static str>,
}

pub(super) struct Part {
    pub(super) name: &'static str,
    pub(super) type_path: &'static str,
    pub(super) reflect: Option<ReflectComponent>,
    pub(super) mutable: bool,
}

impl Part {
    fn of(info: &ComponentInfo, registry: &TypeRegistry) -> Option<Self> {
        if is_collider(info.type_id()?) {
            return Some(Self { name: COLLIDER, type_path: "avian", reflect: None, mutable: true });
        }
        let registration = registry.get(info.type_id()?)?;
        let paths = registration.type_info().type_path_table();
        let reflect = registration.data::<ReflectComponent>().cloned();
        Some(Self {
            name: paths.short_path(),
            type_path: paths.path(),
            reflect,
            mutable: info.mutable(),
        })
    }

    pub(super) fn is_games(&self) -> bool {
        !self.type_path.starts_with("bevy_") && !self.type_path.starts_with("avian")
    }

    /// Whether it alone makes an entity something that a profile can pick.
    fn makes_an_object(&self) -> bool {
        !self.type_path.starts_with("bevy_") || self.name == "Transform"
    }

    /// The engine's other numbers can be scaled too, but would bury the game's in the editor.
    pub(super) fn is_listed(&self) -> bool {
        self.is_games() || ENGINES_SETTINGS.contains(&self.name)
    }
}

/// Whether an entity needs another look when it gains or loses this component.
pub(crate) fn is_worth_watching(world: &World, component: ComponentId) -> bool {
    let (info, registry) =
        (world.components().get_info(component), world.resource::<AppTypeRegistry>().read());
    info.and_then(|info| Part::of(info, &registry)).is_some_and(|part| part.makes_an_object())
}

impl Kinds {
    /// `None` for the engine's machinery: observers, systems and its own resources.
    pub(super) fn of(&mut self, world: &World, entity: Entity) -> Option<Arc<Kind>> {
        let entity = world.get_entity(entity).ok()?;
        let work_out = || {
            let registry = world.resource::<AppTypeRegistry>().read();
            let infos = entity
                .archetype()
                .iter_components()
                .filter_map(|id| world.components().get_info(id));
            let mut parts: Vec<_> = infos.filter_map(|info| Part::of(info, &registry)).collect();
            parts.sort_by_key(|part| {
                (!part.is_games(), !part.is_listed(), !part.makes_an_object(), part.name)
            });
            let resource = match entity.contains::<IsResource>() {
                true => Some(parts.first().filter(|part| part.makes_an_object())?.name),
                false => None,
            };
            let can_be_picked = entity.contains::<Name>()
                || entity.contains::<Children>()
                || parts.iter().any(Part::makes_an_object);
            let names = parts.iter().map(|part| part.name.to_owned()).collect();
            can_be_picked.then(|| Arc::new(Kind { parts, names, resource }))
        };
        self.0.entry(entity.archetype().id()).or_insert_with(work_out).clone()
    }
}
