//! The map, and how tanks and shots get round it. Positions are in metres from one corner.

use std::ops::Range;

use glam::Vec2;
use lagfair_players::Dice;

/// The length of a side of the paper's square field.
pub(super) const FIELD_SIDE: f32 = 800.0;
/// Like BZFlag's random maps, a field has 12 to 29 boxes, and 12 to 29 pyramids.
const BUILDINGS_OF_EACH_KIND: Range<f64> = 12.0..30.0;
const BOX_HALF_SIDE: Range<f32> = 15.0..35.0;
const PYRAMID_HALF_SIDE: f32 = 8.0;
/// A building is left out if this many tries find no room for it.
const MAX_PLACING_TRIES: usize = 100;
/// How near a tank's centre comes to a wall, whatever the tank's size.
const CLEARANCE: f32 = 3.0;
/// The least distance between two buildings. It is more than a cell and two clearances, so that no
/// cell touches two buildings.
const LANE_WIDTH: f32 = 20.0;
const CELL_SIDE: f32 = 10.0;
const CELLS_PER_ROW: usize = (FIELD_SIDE / CELL_SIDE) as usize;
/// Marks a cell that touches no building. No building has this index.
const NO_BUILDING: u8 = u8::MAX;

/// A building's footprint, which is a rectangle along the axes.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) struct Building {
    pub(super) centre: Vec2,
    pub(super) half_size: Vec2,
    pub(super) is_pyramid: bool,
}

/// The corners of a building are named by the signs of their offsets from its centre.
const CORNERS: [Vec2; 4] = [Vec2::ONE, Vec2::new(1.0, -1.0), Vec2::NEG_ONE, Vec2::new(-1.0, 1.0)];

impl Building {
    /// Returns the position of the corner whose offset from the centre has these `signs`.
    pub(super) fn corner(&self, signs: Vec2) -> Vec2 {
        self.centre + self.half_size * signs
    }

    /// Returns whether `position` lies in the footprint, when that is grown by `margin` each way.
    #[inline]
    fn contains(&self, position: Vec2, margin: Vec2) -> bool {
        (position - self.centre).abs().cmplt(self.half_size + margin).all()
    }

    /// Returns how far a ray goes before it meets the building, or infinity. This is the slab
    /// method.
    #[inline]
    fn ray_distance(&self, from: Vec2, inverse_direction: Vec2) -> f32 {
        let to_centre = (self.centre - from) * inverse_direction;
        let half_crossing = self.half_size * inverse_direction.abs();
        let entry = (to_centre - half_crossing).max_element();
        let exit = (to_centre + half_crossing).min_element();
        if entry <= exit && exit > 0.0 { entry } else { f32::INFINITY }
    }

    /// Returns the point to head for first, to get round this building by the shorter way.
    fn way_round(&self, from: Vec2, to: Vec2) -> Option<Vec2> {
        let to_centre = self.centre - from;
        // This grows with the signed angle between the centre and a corner, without trigonometry.
        let bearing = |signs: &Vec2| {
            let to_corner = self.corner(*signs) - from;
            let cosine = to_centre.dot(to_corner) / to_corner.length() / to_centre.length();
            to_centre.perp_dot(to_corner).signum() * (1.0 - cosine)
        };
        let by_bearing = |a: &Vec2, b: &Vec2| bearing(a).total_cmp(&bearing(b));
        let leftmost = CORNERS.into_iter().min_by(by_bearing)?;
        let rightmost = CORNERS.into_iter().max_by(by_bearing)?;
        let is_right_shorter =
            self.route_length(from, rightmost, to) < self.route_length(from, leftmost, to);
        Some(self.beside_corner(if is_right_shorter { rightmost } else { leftmost }))
    }

    /// Returns the point in the lane where a tank turns round a corner.
    fn beside_corner(&self, signs: Vec2) -> Vec2 {
        self.centre + (self.half_size + LANE_WIDTH / 2.0) * signs
    }

    /// Returns the length of a route that goes round one corner, and round a second if it must.
    fn route_length(&self, from: Vec2, corner: Vec2, to: Vec2) -> f32 {
        let hides_goal = |point: Vec2| {
            let (direction, distance) = (to - point).normalize_and_length();
            self.ray_distance(point, reciprocal(direction)) < distance
        };
        let first = self.beside_corner(corner);
        if !hides_goal(first) {
            return from.distance(first) + first.distance(to);
        }
        // Leaving out the second corner would make a tank turn back along the same wall.
        let mut onward = f32::MAX;
        for neighbour in [corner.perp(), -corner.perp()] {
            let second = self.beside_corner(neighbour);
            if !hides_goal(second) {
                onward = onward.min(first.distance(second) + second.distance(to));
            }
        }
        from.distance(first) + onward
    }
}

/// The first building that a ray meets.
pub(super) struct RayHit<'a> {
    building: &'a Building,
    distance: f32,
}

/// A square field with boxes and pyramids, which stop tanks and shots.
#[derive(Debug, Clone)]
pub(super) struct Field {
    pub(super) buildings: Vec<Building>,
    /// A grid, row by row, with the index of the one building that a tank in each cell could touch.
    cells: Vec<u8>,
}

impl Field {
    pub(super) fn random(dice: &mut Dice) -> Self {
        let cells = vec![NO_BUILDING; CELLS_PER_ROW * CELLS_PER_ROW];
        let mut field = Self { buildings: Vec::new(), cells };
        for is_pyramid in [false, true] {
            let count = dice.between(BUILDINGS_OF_EACH_KIND) as usize;
            for _ in 0..count {
                field.place_building(is_pyramid, dice);
            }
        }
        field
    }

    /// Adds a building at a random place, at least a lane away from the edge and from the others.
    fn place_building(&mut self, is_pyramid: bool, dice: &mut Dice) {
        let half_size = if is_pyramid {
            Vec2::splat(PYRAMID_HALF_SIDE)
        } else {
            Vec2::new(dice.between_f32(BOX_HALF_SIDE), dice.between_f32(BOX_HALF_SIDE))
        };
        let margin = half_size + LANE_WIDTH;
        for _ in 0..MAX_PLACING_TRIES {
            let centre = random_position(dice, margin);
            if !self.buildings.iter().any(|other| other.contains(centre, margin)) {
                self.add(Building { centre, half_size, is_pyramid });
                return;
            }
        }
    }

    fn add(&mut self, building: Building) {
        let reach = building.half_size + CLEARANCE;
        let first_cell = ((building.centre - reach) / CELL_SIDE).as_uvec2();
        let last_cell = ((building.centre + reach) / CELL_SIDE).as_uvec2();
        let index = self.buildings.len() as u8;
        for row in first_cell.y..=last_cell.y {
            let row = &mut self.cells[row as usize * CELLS_PER_ROW..];
            row[first_cell.x as usize..=last_cell.x as usize].fill(index);
        }
        self.buildings.push(building);
    }

    /// Returns whether a tank's centre can be at `position`.
    #[inline]
    fn is_free(&self, position: Vec2) -> bool {
        let half_side = FIELD_SIDE / 2.0;
        let is_inside = (position - half_side).abs().max_element() < half_side - CLEARANCE;
        if !is_inside {
            return false;
        }
        let cell = (position * (1.0 / CELL_SIDE)).as_uvec2();
        let index = self.cells[cell.y as usize * CELLS_PER_ROW + cell.x as usize];
        let building = self.buildings.get(usize::from(index));
        building.is_none_or(|building| !building.contains(position, Vec2::splat(CLEARANCE)))
    }

    pub(super) fn random_free_position(&self, dice: &mut Dice) -> Vec2 {
        loop {
            let position = random_position(dice, Vec2::splat(CLEARANCE));
            if self.is_free(position) {
                return position;
            }
        }
    }

    /// Returns where a tank ends up if it tries to move by `travel`. It slides along any wall.
    #[inline]
    pub(super) fn slide(&self, from: Vec2, travel: Vec2) -> Vec2 {
        for attempt in [travel, travel.with_y(0.0), travel.with_x(0.0)] {
            if self.is_free(from + attempt) {
                return from + attempt;
            }
        }
        from
    }

    /// Returns the first building within `range` along a ray. `direction` is a unit vector.
    pub(super) fn cast_ray(&self, from: Vec2, direction: Vec2, range: f32) -> Option<RayHit<'_>> {
        let inverse_direction = reciprocal(direction);
        let mut nearest = None;
        let mut nearest_distance = range;
        for building in &self.buildings {
            let distance = building.ray_distance(from, inverse_direction);
            if distance < nearest_distance {
                nearest = Some(building);
                nearest_distance = distance;
            }
        }
        nearest.map(|building| RayHit { building, distance: nearest_distance })
    }

    /// Returns how far a shot flies before a building, the field's edge or its `range` stops it.
    pub(super) fn clear_distance(&self, from: Vec2, direction: Vec2, range: f32) -> f32 {
        let edges_ahead = (direction.signum() + 1.0) * (FIELD_SIDE / 2.0);
        let to_edges = (edges_ahead - from) / direction;
        let range = range.min(to_edges.abs().min_element());
        self.cast_ray(from, direction, range).map_or(range, |hit| hit.distance)
    }

    /// Returns the first building on the straight line between two points.
    pub(super) fn building_between(&self, from: Vec2, to: Vec2) -> Option<&Building> {
        let (direction, distance) = (to - from).normalize_and_length();
        self.cast_ray(from, direction, distance).map(|hit| hit.building)
    }

    /// Returns the point to head for first, or `None` if no building lies between the two points.
    pub(super) fn waypoint(&self, from: Vec2, to: Vec2) -> Option<Vec2> {
        let waypoint = self.building_between(from, to)?.way_round(from, to)?;
        // The way to that point may be blocked too.
        match self.building_between(from, waypoint) {
            Some(building) => building.way_round(from, waypoint),
            None => Some(waypoint),
        }
    }
}

/// Returns 1 divided by each part of `direction`. The result is kept finite, since a ray along an
/// axis would otherwise multiply zero by infinity.
#[inline]
fn reciprocal(direction: Vec2) -> Vec2 {
    direction.recip().clamp(Vec2::splat(-1e9), Vec2::splat(1e9))
}

/// Draws a position that is at least `margin` from the field's edges.
fn random_position(dice: &mut Dice, margin: Vec2) -> Vec2 {
    Vec2::new(
        dice.between_f32(margin.x..FIELD_SIDE - margin.x),
        dice.between_f32(margin.y..FIELD_SIDE - margin.y),
    )
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn following_the_waypoints_joins_nearly_any_two_places() {
        let mut arrivals = 0;
        for seed in 0..200 {
            let mut dice = Dice::new(seed, 0);
            let field = Field::random(&mut dice);
            assert!((24..=58).contains(&field.buildings.len()));
            let mut position = field.random_free_position(&mut dice);
            let goal = field.random_free_position(&mut dice);
            for _ in 0..2000 {
                let toward = field.waypoint(position, goal).unwrap_or(goal) - position;
                position = field.slide(position, toward.clamp_length_max(1.0));
                assert!(
                    field.buildings.iter().all(|building| !building.contains(position, Vec2::ZERO))
                );
            }
            arrivals += u32::from(position.distance(goal) < 1.0);
        }
        // The route looks two corners ahead, which a few layouts defeat until the target moves.
        assert!(arrivals >= 190, "{arrivals}");
    }
}
