use std::collections::{HashMap, HashSet};
use std::hash::Hash;

use crate::Place;

/// The objects that need another look.
#[derive(Debug)]
pub(super) struct Marks<Id> {
    marked: Vec<Id>,
    with_descendants: HashSet<Id>,
}

/// The marked objects and the way down to each, so that no object is described twice.
pub(super) struct Routes<Id> {
    pub(super) below: HashMap<Option<Id>, Vec<Id>>,
    pub(super) with_descendants: HashSet<Id>,
    pub(super) gone: Vec<Id>,
}

impl<Id> Default for Marks<Id> {
    fn default() -> Self {
        Self { marked: Vec::new(), with_descendants: HashSet::new() }
    }
}

impl<Id: Copy + Eq + Hash> Marks<Id> {
    pub(super) fn is_empty(&self) -> bool {
        self.marked.is_empty()
    }

    pub(super) fn one(&mut self, id: Id) {
        self.marked.push(id);
    }

    pub(super) fn with_descendants(&mut self, id: Id) {
        self.marked.push(id);
        self.with_descendants.insert(id);
    }

    pub(super) fn take_routes(&mut self, place: impl Fn(Id) -> Place<Id>) -> Routes<Id> {
        let with_descendants = std::mem::take(&mut self.with_descendants);
        let mut routes = Routes { below: HashMap::new(), with_descendants, gone: Vec::new() };
        let mut seen = HashSet::new();
        for marked in self.marked.drain(..) {
            let mut next = Some(marked);
            while let Some(id) = next.filter(|id| seen.insert(*id)) {
                next = match place(id) {
                    Place::Under(parent) => Some(parent),
                    Place::Top => None,
                    Place::Gone => {
                        routes.gone.push(id);
                        break;
                    }
                };
                routes.below.entry(next).or_default().push(id);
            }
        }
        routes
    }
}
