use std::collections::BTreeMap;
use std::sync::Mutex;

use lagfair::edit::Property;

/// A game that builds its attributes' names as it goes must not fill memory with them.
const MOST: usize = 1000;

/// The attributes that a game's code has asked for, each with its first base value.
#[derive(Debug, Default)]
pub(crate) struct Asked {
    bases: Mutex<BTreeMap<String, Vec<f64>>>,
    counted: usize,
}

impl Asked {
    pub(crate) fn note(&self, attribute: &str, base: &[f64]) {
        if let Ok(mut bases) = self.bases.try_lock()
            && bases.len() < MOST
            && !bases.contains_key(attribute)
        {
            bases.insert(attribute.to_owned(), base.to_vec());
        }
    }

    /// Whether there are more than at the last call.
    pub(crate) fn has_grown(&mut self) -> bool {
        let count = self.bases.get_mut().map_or(0, |bases| bases.len());
        std::mem::replace(&mut self.counted, count) != count
    }

    pub(crate) fn list(&mut self) -> Vec<Property> {
        let property = |(name, base): (&String, &Vec<f64>)| Property {
            name: name.clone(),
            value: base.clone(),
            fix: None,
        };
        self.bases.get_mut().map(|bases| bases.iter().map(property).collect()).unwrap_or_default()
    }
}
