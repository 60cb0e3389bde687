//! What to make of a value that the game changed after it was scaled.

use crate::Scalable;
use crate::spec::Writes;

/// An undeclared value may be rewritten this often. Each is taken as a new base, which compounds
/// if the game was adding to it, so there must be an end.
const TOLERATED_REWRITES: u8 = 2;

/// One change that the game made.
pub(super) struct Rewrite<V: Scalable> {
    pub(super) base: V::Exact,
    pub(super) written: V::Exact,
    pub(super) found: V::Exact,
}

impl<V: Scalable> Rewrite<V> {
    /// The base that the game would now hold had nothing been scaled, if it writes in this way.
    pub(super) fn new_base(&self, writes: Writes) -> V::Exact {
        // It starts from what was found, since in a script a value can change its type.
        let mut result = self.found;
        let before = self.base.as_ref().iter().zip(self.written.as_ref());
        for (part, (&base, &written)) in result.as_mut().iter_mut().zip(before) {
            let found = *part;
            *part = match writes {
                // As after `size.y = 3`: the other axes still hold scaled values.
                _ if found == written => base,
                _ if base == written => found,
                Writes::Relative => base + (found - written),
                Writes::Proportional if written != 0.0 => base * (found / written),
                Writes::Proportional | Writes::Absolute | Writes::Absent => found,
            };
        }
        result
    }

    /// Whether the game changed an axis that held something other than its base.
    pub(super) fn is_ambiguous(&self) -> bool {
        self.new_base(Writes::Absolute) != self.new_base(Writes::Relative)
    }
}

/// Evidence of how the game writes a value for which the profile declares nothing.
#[derive(Debug, Clone, Copy)]
pub(super) struct Suspicion<V: Scalable> {
    count: u8,
    base_if_relative: V::Exact,
    last_step: f64,
    moved_from_written: f64,
    moved_from_base: f64,
}

/// A decision to stop scaling a value.
pub(super) struct Verdict<V: Scalable> {
    pub(super) likely: Writes,
    pub(super) base: V::Exact,
}

impl<V: Scalable> Suspicion<V> {
    pub(super) fn new() -> Self {
        Self {
            count: 0,
            base_if_relative: V::Exact::default(),
            last_step: 0.0,
            moved_from_written: 0.0,
            moved_from_base: 0.0,
        }
    }

    pub(super) fn note(&mut self, rewrite: &Rewrite<V>) -> Option<Verdict<V>> {
        let base_if_absolute = rewrite.new_base(Writes::Absolute);
        let step = distance(rewrite.found.as_ref(), rewrite.written.as_ref());
        if self.count == 0 {
            self.base_if_relative = rewrite.base;
        }
        let as_relative = Rewrite::<V> { base: self.base_if_relative, ..*rewrite };
        self.base_if_relative = as_relative.new_base(Writes::Relative);
        let steps_are_equal =
            (step - std::mem::replace(&mut self.last_step, step)).abs() <= 1e-3 * step;
        self.moved_from_written += step;
        self.moved_from_base += distance(base_if_absolute.as_ref(), rewrite.base.as_ref());
        self.count += 1;
        if self.count <= TOLERATED_REWRITES {
            return None;
        }
        // `+=` takes equal steps, or lands near the scaled value; `=` lands near the old base.
        let adds = (steps_are_equal && self.moved_from_base > 0.0)
            || self.moved_from_written < self.moved_from_base / 2.0;
        Some(if adds {
            Verdict { likely: Writes::Relative, base: self.base_if_relative }
        } else {
            Verdict { likely: Writes::Absolute, base: base_if_absolute }
        })
    }
}

fn distance(a: &[f64], b: &[f64]) -> f64 {
    a.iter().zip(b).map(|(a, b)| (a - b).abs()).sum()
}
