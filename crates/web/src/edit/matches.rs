//! What each of a profile's targets reaches in a game, by the runtime's own rules.

use lagfair::edit::{Catalogue, Entry, Property};
use lagfair::spec::TargetSpec;
use lagfair::{Object, Profile, Selection};

use super::tree::DEEPEST;

#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub(super) struct Reach {
    /// How many values it scales.
    pub(super) count: usize,
    /// The game's advice about one that it cannot.
    pub(super) fix: Option<String>,
}

/// Remembered while the targets stay the same, as they do all through a drag.
#[derive(Debug, Default)]
pub(super) struct Matches {
    targets: Vec<TargetSpec>,
    /// In the order of [`Profile::targets`].
    pub(super) reaches: Vec<Reach>,
}

impl Matches {
    pub(super) fn update(&mut self, profile: &Profile, catalogue: &Catalogue) {
        if profile.targets().map(|(_, target)| target).eq(&self.targets) {
            return;
        }
        self.targets = profile.targets().map(|(_, target)| target.clone()).collect();
        self.reaches = vec![Reach::default(); self.targets.len()];
        for attribute in &catalogue.attributes {
            let rule = profile.attribute(&attribute.name).unwrap_or_default();
            rule.targets().for_each(|target| self.reaches[target].add(&attribute.fix));
        }
        for (index, entry) in catalogue.objects.iter().enumerate() {
            with_object(&catalogue.objects, Some(index), DEEPEST, &mut |object| {
                for selection in object.map(|object| profile.select(object)).unwrap_or_default() {
                    let Some(fix) = value_of(entry, &selection) else { continue };
                    selection.rule.targets().for_each(|target| self.reaches[target].add(fix));
                }
            });
        }
    }
}

impl Reach {
    fn add(&mut self, fix: &Option<String>) {
        match fix {
            Some(fix) => _ = self.fix.get_or_insert_with(|| fix.clone()),
            None => self.count += 1,
        }
    }
}

/// Lends `take` an entry as the runtime sees it, with up to `depth` of the objects above it.
fn with_object(
    entries: &[Entry],
    index: Option<usize>,
    depth: usize,
    take: &mut dyn FnMut(Option<&Object>),
) {
    let Some(entry) = index.filter(|_| depth > 0).map(|index| &entries[index]) else {
        return take(None);
    };
    let classes: Vec<&str> = entry.classes.iter().map(String::as_str).collect();
    let components: Vec<&str> = entry.components.iter().map(|each| each.name.as_str()).collect();
    with_object(entries, entry.parent, depth - 1, &mut |parent| {
        take(Some(&Object {
            path: &entry.path,
            classes: &classes,
            components: &components,
            parent,
        }));
    });
}

/// The selected value's fix, or `None` if the object has no such value.
fn value_of<'a>(entry: &'a Entry, selection: &Selection) -> Option<&'a Option<String>> {
    let Some(name) = selection.property else { return Some(&entry.fix) };
    let properties: &[Property] = match selection.component {
        Some(component) => &entry.components.iter().find(|each| each.name == component)?.properties,
        None => &entry.properties,
    };
    Some(&properties.iter().find(|each| each.name == name)?.fix)
}
