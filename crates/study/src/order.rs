//! The order in which one participant meets the conditions.

use rand::seq::SliceRandom;
use rand_pcg::Pcg64Mcg;

use crate::file::Order;

impl Order {
    /// How many participants of a group it takes to complete the square.
    pub(crate) fn rows(self, conditions: usize) -> usize {
        match self {
            Self::Shuffle => 1,
            Self::BalancedLatinSquare if conditions % 2 == 1 && conditions > 1 => 2 * conditions,
            Self::LatinSquare | Self::BalancedLatinSquare => conditions,
        }
    }

    /// Every condition once.
    pub(crate) fn row(self, row: usize, conditions: usize, dice: &mut Pcg64Mcg) -> Vec<usize> {
        // Williams' first row is 0, 1, n-1, 2, n-2 and so on. An odd square needs its mirror too.
        let first = |place: usize| match self {
            Self::BalancedLatinSquare if place % 2 == 1 => place.div_ceil(2),
            Self::BalancedLatinSquare => conditions - place / 2,
            Self::Shuffle | Self::LatinSquare => place,
        };
        let mut order: Vec<usize> =
            (0..conditions).map(|place| (first(place) + row) % conditions).collect();
        if self == Self::Shuffle {
            order.shuffle(dice);
        } else if row % self.rows(conditions) >= conditions {
            order.reverse();
        }
        order
    }
}
