use godot::prelude::*;

use crate::scene::live;

/// Something of a node that a declaration names.
#[derive(Clone)]
pub enum Member {
    Signal(InstanceId, StringName),
    Method(InstanceId, StringName),
    Property(InstanceId, StringName),
}

impl Member {
    pub fn of(node: &Gd<Node>, name: &StringName) -> Option<Self> {
        // In the editor a node has only its script's exported variables, so the script is asked too.
        let of_script =
            node.get_script().map(|script| script.get_script_property_list()).unwrap_or_default();
        let is_named = |property: VarDictionary| {
            property.get("name").is_some_and(|found| found.stringify() == GString::from(name))
        };
        let kind = match () {
            () if node.has_signal(name) => Self::Signal,
            () if node.has_method(name) => Self::Method,
            () if of_script.iter_shared().any(is_named) || !node.get(name).is_nil() => {
                Self::Property
            }
            () => return None,
        };
        Some(kind(node.instance_id(), name.clone()))
    }

    /// Calls a method or reads a property. `None` for a signal, or once the node is gone.
    pub fn evaluate(&self) -> Option<Variant> {
        match self {
            Self::Method(node, name) => Some(live::<Node>(*node)?.call(name, &[])),
            Self::Property(node, name) => Some(live::<Node>(*node)?.get(name)),
            Self::Signal(..) => None,
        }
    }

    /// A signal's node, while it lives, and its name.
    pub fn signal(&self) -> Option<(Gd<Node>, &StringName)> {
        let Self::Signal(node, name) = self else { return None };
        Some((live(*node)?, name))
    }
}
