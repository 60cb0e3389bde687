use crate::Scalable;
use crate::spec::Mode;

/// What to do to a base value right now: on each axis, a factor or an offset.
///
/// Take one from [`Compensator::adjustment`](crate::Compensator::adjustment) to scale many values
/// without looking the attribute up for each.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Adjustment {
    axes: [Change; 3],
    /// What a plain number gets, having no axis of its own.
    scalar: Change,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) struct Change {
    factor: f64,
    offset: f64,
}

impl Change {
    // Adding negative zero leaves every float as it was, to the bit.
    const NONE: Self = Self { factor: 1.0, offset: -0.0 };

    #[inline]
    pub(crate) fn new(mode: Mode, value: f64) -> Self {
        match mode {
            Mode::Factor => Self { factor: value, ..Self::NONE },
            Mode::Offset => Self { offset: value, ..Self::NONE },
        }
    }
}

impl Adjustment {
    /// Leaves every value as it is.
    pub const NONE: Self = Self { axes: [Change::NONE; 3], scalar: Change::NONE };

    #[inline]
    pub(crate) fn by_axis([x, y, z]: [Option<Change>; 3]) -> Self {
        let or_none = |change: Option<Change>| change.unwrap_or(Change::NONE);
        Self { axes: [or_none(x), or_none(y), or_none(z)], scalar: or_none(x.or(y).or(z)) }
    }

    /// The factor on a plain number: 1 where the group works by offset.
    pub fn factor(&self) -> f64 {
        self.scalar.factor
    }

    /// The offset on a plain number: 0 where the group works by factor.
    pub fn offset(&self) -> f64 {
        self.scalar.offset + 0.0
    }

    /// The effective value for `base`.
    #[inline]
    pub fn apply<V: Scalable>(&self, base: V) -> V {
        V::from_exact(self.apply_exact::<V>(base.to_exact()))
    }

    #[inline]
    pub(crate) fn apply_exact<V: Scalable>(&self, mut exact: V::Exact) -> V::Exact {
        let components = exact.as_mut();
        let changes = if components.len() == 1 { &[self.scalar; 3] } else { &self.axes };
        for (component, change) in components.iter_mut().zip(changes) {
            *component = *component * change.factor + change.offset;
        }
        exact
    }
}
