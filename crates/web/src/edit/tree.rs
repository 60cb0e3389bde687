//! A game's catalogue as rows to search and pick from.

use std::collections::BTreeMap;

use lagfair::edit::{Catalogue, Entry, Property};
use lagfair::spec::TargetSpec;

use crate::plot::number;

/// Deeper objects are listed at this depth.
pub(super) const DEEPEST: usize = 64;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Kind {
    Attribute,
    Class,
    Object,
    Component,
    Property,
}

impl Kind {
    pub(super) const ALL: [Self; 5] =
        [Self::Attribute, Self::Class, Self::Object, Self::Component, Self::Property];

    pub(super) fn name(self) -> &'static str {
        ["attribute", "class", "object", "component", "property"][self as usize]
    }
}

#[derive(Debug, Clone)]
pub(super) struct Node {
    pub(super) kind: Kind,
    pub(super) name: String,
    /// Its value, class or number of instances.
    pub(super) detail: String,
    pub(super) fix: Option<String>,
    pub(super) parent: Option<usize>,
    pub(super) depth: usize,
    /// The whole way to it, as a search shows it.
    pub(super) path: String,
    searched: String,
}

/// Each node comes straight before those below it.
#[derive(Debug, Default)]
pub(super) struct Tree {
    pub(super) catalogue: Catalogue,
    pub(super) nodes: Vec<Node>,
}

pub(super) fn numbers(values: &[f64]) -> String {
    values.iter().take(4).map(|&value| number(value)).collect::<Vec<_>>().join(", ")
}

/// Each class that is some object's own, with its first object and the number that it would pick.
fn classes(objects: &[Entry]) -> BTreeMap<&str, (&Entry, usize)> {
    let mut classes = BTreeMap::new();
    for (entry, class) in objects.iter().filter_map(|each| Some((each, each.classes.first()?))) {
        classes.entry(class.as_str()).or_insert((entry, 0));
    }
    for class in objects.iter().flat_map(|entry| &entry.classes) {
        classes.entry(class).and_modify(|(_, count)| *count += 1);
    }
    // One that has a single object of its own name, as a resource does, would be listed twice.
    classes
        .retain(|class, (first, count)| *count > 1 || first.path.strip_prefix('/') != Some(class));
    classes
}

impl Tree {
    pub(super) fn new(mut catalogue: Catalogue) -> Self {
        for (index, entry) in catalogue.objects.iter_mut().enumerate() {
            entry.parent.take_if(|parent| *parent >= index);
        }
        let mut tree = Self::default();
        catalogue.attributes.iter().for_each(|each| tree.add_value(Kind::Attribute, each, None));
        for (class, (first, count)) in classes(&catalogue.objects) {
            let node = tree.add(
                Kind::Class,
                class,
                class.to_owned(),
                format!("all {count}"),
                &first.fix,
                None,
            );
            tree.add_members(first, node);
        }
        tree.add_objects(&catalogue.objects);
        Self { catalogue, ..tree }
    }

    pub(super) fn has_rows_of(&self, other: &Self) -> bool {
        self.nodes
            .iter()
            .map(|node| (node.kind, &node.path))
            .eq(other.nodes.iter().map(|node| (node.kind, &node.path)))
    }

    pub(super) fn has_children(&self, index: usize) -> bool {
        self.nodes.get(index + 1).is_some_and(|next| next.parent == Some(index))
    }

    /// The nodes of a kind whose path or class holds every word. Those with one in their own name come
    /// first, or else an object's many parts would bury the next object.
    pub(super) fn search(&self, words: &str, kind: Option<Kind>) -> Vec<usize> {
        let words: Vec<String> = words.split_whitespace().map(str::to_lowercase).collect();
        let found = |node: &Node| {
            kind.is_none_or(|kind| kind == node.kind)
                && words.iter().all(|word| node.searched.contains(word))
        };
        let mut all: Vec<_> =
            (0..self.nodes.len()).filter(|&index| found(&self.nodes[index])).collect();
        all.sort_by_cached_key(|&index| {
            let name = self.nodes[index].name.to_lowercase();
            !words.iter().any(|word| name.contains(word))
        });
        all
    }

    /// The nodes that have only open ones above them.
    pub(super) fn unfolded(&self, is_open: impl Fn(usize) -> bool) -> Vec<usize> {
        let mut shows = vec![false; self.nodes.len()];
        for (index, node) in self.nodes.iter().enumerate() {
            shows[index] = node.parent.is_none_or(|parent| shows[parent] && is_open(parent));
        }
        (0..shows.len()).filter(|&index| shows[index]).collect()
    }

    /// The target that picks this node and no other.
    pub(super) fn target(&self, index: usize) -> TargetSpec {
        let Node { kind, name, path, parent, .. } = self.nodes[index].clone();
        let above = || parent.map(|parent| self.target(parent)).unwrap_or_default();
        match kind {
            Kind::Attribute => TargetSpec { attribute: Some(name), ..Default::default() },
            Kind::Class => TargetSpec { class: Some(name), ..Default::default() },
            Kind::Object => {
                TargetSpec { object: Some(glob::Pattern::escape(&path)), ..Default::default() }
            }
            Kind::Component => {
                TargetSpec { components: vec![glob::Pattern::escape(&name)], ..above() }
            }
            Kind::Property => TargetSpec { property: Some(name), ..above() },
        }
    }

    fn add_objects(&mut self, objects: &[Entry]) {
        let mut children = vec![Vec::new(); objects.len() + 1];
        for (index, entry) in objects.iter().enumerate().rev() {
            children[entry.parent.unwrap_or(objects.len())].push(index);
        }
        let mut waiting: Vec<_> =
            children[objects.len()].iter().map(|&index| (index, None)).collect();
        while let Some((index, parent)) = waiting.pop() {
            let Entry { path, classes, fix, .. } = &objects[index];
            let (name, class) = (
                path.rsplit('/').next().unwrap_or_default(),
                classes.first().cloned().unwrap_or_default(),
            );
            let node = self.add(Kind::Object, name, path.clone(), class, fix, parent);
            self.add_members(&objects[index], node);
            waiting.extend(children[index].iter().map(|&child| (child, Some(node))));
        }
    }

    fn add_members(&mut self, entry: &Entry, node: usize) {
        entry.properties.iter().for_each(|each| self.add_value(Kind::Property, each, Some(node)));
        for component in &entry.components {
            let path = format!("{} : {}", self.nodes[node].path, component.name);
            let holder =
                self.add(Kind::Component, &component.name, path, String::new(), &None, Some(node));
            component
                .properties
                .iter()
                .for_each(|each| self.add_value(Kind::Property, each, Some(holder)));
        }
    }

    fn add_value(
        &mut self,
        kind: Kind,
        Property { name, value, fix }: &Property,
        parent: Option<usize>,
    ) {
        let path =
            parent.map_or(name.clone(), |parent| format!("{} . {name}", self.nodes[parent].path));
        self.add(kind, name, path, numbers(value), fix, parent);
    }

    fn add(
        &mut self,
        kind: Kind,
        name: &str,
        path: String,
        detail: String,
        fix: &Option<String>,
        parent: Option<usize>,
    ) -> usize {
        let searched = if kind == Kind::Object { format!("{path} {detail}") } else { path.clone() }
            .to_lowercase();
        let depth = parent.map_or(0, |parent| DEEPEST.min(self.nodes[parent].depth + 1));
        self.nodes.push(Node {
            kind,
            name: name.to_owned(),
            detail,
            fix: fix.clone(),
            parent,
            depth,
            path,
            searched,
        });
        self.nodes.len() - 1
    }
}
