//! Draws the field in perspective, from the player's turret.

use glam::{Vec2, Vec3, vec2, vec3};

use super::battle::{Battle, Pose, Tank};
use super::field::{Building, FIELD_SIDE};
use super::rules::{PLAYER, Rules, TANK_LENGTH};
use crate::live::Canvas;
use crate::live::camera::{Camera, Projection};
use crate::live::canvas::{AMBER, CORAL, CYAN, Colour, LIME, NIGHT, SIZE, VIOLET, WHITE};

const EYE_HEIGHT_M: f32 = 3.4;
const SHOT_HEIGHT_M: f32 = 1.6;
/// The ground has a grid with this many squares along each side.
const GRID_SQUARES: u8 = 20;
/// A tank is drawn if any point within this distance of it could be in view.
const TANK_CULL_RADIUS_M: f32 = 30.0;
/// Things fade into the haze with distance, and are lost in it this far away.
const HAZE_DISTANCE_M: f32 = 900.0;
/// Walls that face this way are darkest.
const SHADE_DIRECTION: Vec2 = vec2(0.8, 0.6);

const HAZE_COLOUR: Colour = Colour::rgb(0x8d6a8a);
const HIGH_SKY_COLOUR: Colour = Colour::rgb(0x151c45);
const LOW_SKY_COLOUR: Colour = Colour::rgb(0xe8946a);
const FAR_GROUND_COLOUR: Colour = Colour::rgb(0x5c4c6a);
const NEAR_GROUND_COLOUR: Colour = Colour::rgb(0x1a1d33);
const PYRAMID_COLOUR: Colour = Colour::rgb(0x62b8b0);
const BOX_COLOUR: Colour = Colour::rgb(0x6571a8);
const ENEMY_COLOURS: [Colour; 3] = [CORAL, AMBER, VIOLET];

/// The signs of a rectangle's corners, in order round it.
pub(super) const CORNERS: [Vec2; 4] = [Vec2::ONE, vec2(-1.0, 1.0), Vec2::NEG_ONE, vec2(1.0, -1.0)];

/// The upright shape of a block, whose footprint is given apart from it.
#[derive(Clone, Copy)]
struct Block {
    bottom_m: f32,
    top_m: f32,
    /// The width of the top, as a share of the width of the bottom.
    taper: f32,
}

const PYRAMID: Block = Block { bottom_m: 0.0, top_m: 16.0, taper: 0.0 };
const BOX: Block = Block { bottom_m: 0.0, top_m: 11.0, taper: 1.0 };

/// One of the blocks that make up a tank of the usual size.
struct TankPart {
    /// How far the part's centre lies ahead of the tank's.
    forward_m: f32,
    /// Half the part's length, and half its width.
    half_size: Vec2,
    block: Block,
}

const HULL: TankPart = TankPart {
    forward_m: 0.0,
    half_size: vec2(TANK_LENGTH / 2.0, 1.4),
    block: Block { bottom_m: 0.0, top_m: 1.3, taper: 0.9 },
};
const BARREL: TankPart = TankPart {
    forward_m: 2.4,
    half_size: vec2(1.8, 0.18),
    block: Block { bottom_m: 1.6, top_m: 1.95, taper: 1.0 },
};
const TURRET: TankPart = TankPart {
    forward_m: -0.3,
    half_size: vec2(1.3, 1.0),
    block: Block { bottom_m: 1.3, top_m: 2.3, taper: 0.7 },
};

/// Returns a team's colour. Team 0 is the player's.
pub(super) fn team_colour(team: usize) -> Colour {
    if team == 0 { CYAN } else { ENEMY_COLOURS[(team - 1) % ENEMY_COLOURS.len()] }
}

/// Returns the living tanks other than the player's.
pub(super) fn other_living_tanks(battle: &Battle) -> impl Iterator<Item = &Tank> {
    battle.tanks[PLAYER + 1..].iter().filter(|tank| tank.is_alive())
}

/// Converts a position on the field, and a height above it, into the camera's world.
///
/// The axes are swapped so that the camera's right is the tank's right.
fn to_world(position: Vec2, height_m: f32) -> Vec3 {
    vec3(position.y, -height_m, position.x)
}

/// Something that stands on the field or flies over it.
enum Object<'a> {
    Building(&'a Building),
    Tank(&'a Tank),
    Shot { position: Vec2, owner: &'a Tank },
}

impl Object<'_> {
    fn position(&self) -> Vec2 {
        match self {
            Self::Building(building) => building.centre,
            Self::Tank(tank) => tank.pose.position,
            Self::Shot { position, .. } => *position,
        }
    }
}

/// The battle at one moment, as the player sees it.
pub(super) struct View<'a> {
    battle: &'a Battle,
    rules: &'a Rules,
    /// The time since the last tick. Everything is moved on by this much, so that motion is smooth.
    since_tick_s: f32,
    pose: Pose,
    camera: Camera,
}

impl<'a> View<'a> {
    /// Creates the view from a tank that is turning at `turn_rate` radians a second.
    pub(super) fn new(
        battle: &'a Battle,
        rules: &'a Rules,
        since_tick_s: f32,
        turn_rate: f32,
    ) -> Self {
        let tank = &battle.tanks[PLAYER];
        let moving_s = if tank.is_alive() { since_tick_s } else { 0.0 };
        let position = tank.pose.position + tank.velocity * moving_s;
        let heading = Vec2::from_angle(turn_rate * moving_s).rotate(tank.pose.heading);
        let camera = Camera::new(to_world(position, EYE_HEIGHT_M), to_world(heading, 0.0));
        Self { battle, rules, since_tick_s, pose: Pose { position, heading }, camera }
    }

    /// Returns the pose at which the player's tank is shown.
    pub(super) fn pose(&self) -> Pose {
        self.pose
    }

    /// Returns where a position on the field shows, at the height at which shots fly.
    pub(super) fn project(&self, position: Vec2) -> Option<Projection> {
        self.camera.project(to_world(position, SHOT_HEIGHT_M))
    }

    /// Returns where the nearest enemy ahead shows, even if a building hides it.
    pub(super) fn nearest_enemy_on_canvas(&self) -> Option<Vec2> {
        let nearest = self
            .battle
            .enemies_of(self.battle.tanks[PLAYER].team)
            .map(|(_, tank)| self.shown_position(tank))
            .filter(|&position| self.may_see(position, 0.0))
            .min_by(|a, b| self.distance_to(*a).total_cmp(&self.distance_to(*b)))?;
        self.project(nearest).map(|shown| shown.position)
    }

    /// Draws the world. A ring marks where each tank will be after `reckoning_s`, unless that is 0.
    pub(super) fn draw(&self, canvas: &mut Canvas, reckoning_s: f32, hitboxes: bool) {
        self.draw_ground(canvas);
        for object in self.back_to_front() {
            match object {
                Object::Building(building) => self.draw_building(canvas, building),
                Object::Tank(tank) => self.draw_tank(canvas, tank, reckoning_s, hitboxes),
                Object::Shot { position, owner } => {
                    self.draw_shot(canvas, position, owner, hitboxes)
                }
            }
        }
    }

    fn shown_position(&self, tank: &Tank) -> Vec2 {
        tank.pose.position + tank.velocity * self.since_tick_s
    }

    fn distance_to(&self, position: Vec2) -> f32 {
        position.distance(self.pose.position)
    }

    fn may_see(&self, position: Vec2, radius_m: f32) -> bool {
        self.camera.may_see(to_world(position, 0.0), radius_m)
    }

    /// Returns the objects that could be in view, furthest first, for the painter's algorithm.
    fn back_to_front(&self) -> Vec<Object<'a>> {
        let mut objects = Vec::new();
        for building in &self.battle.field.buildings {
            if self.may_see(building.centre, building.half_size.length()) {
                objects.push(Object::Building(building));
            }
        }
        for tank in other_living_tanks(self.battle) {
            if self.may_see(tank.pose.position, TANK_CULL_RADIUS_M) {
                objects.push(Object::Tank(tank));
            }
        }
        for shot in &self.battle.shots {
            let owner = &self.battle.tanks[shot.owner];
            let travel = shot.pose.heading * owner.spec.shot_speed * self.since_tick_s;
            objects.push(Object::Shot { position: shot.pose.position + travel, owner });
        }
        let distance = |object: &Object| self.distance_to(object.position());
        objects.sort_by(|a, b| distance(b).total_cmp(&distance(a)));
        objects
    }

    /// Draws the sky, the ground and its grid, with a bright line round the field's edge.
    fn draw_ground(&self, canvas: &mut Canvas) {
        let horizon_y = SIZE.y / 2.0;
        canvas.gradient(0.0, horizon_y, HIGH_SKY_COLOUR, LOW_SKY_COLOUR);
        canvas.gradient(horizon_y, SIZE.y, FAR_GROUND_COLOUR, NEAR_GROUND_COLOUR);
        for line in 0..=GRID_SQUARES {
            let offset = f32::from(line) * FIELD_SIDE / f32::from(GRID_SQUARES);
            let is_edge = line == 0 || line == GRID_SQUARES;
            let stroke = if is_edge { 3.0 } else { 1.0 };
            let colour = if is_edge { AMBER } else { WHITE.with_opacity(0.1) };
            let along_y = [vec2(offset, 0.0), vec2(offset, FIELD_SIDE)];
            let along_x = [vec2(0.0, offset), vec2(FIELD_SIDE, offset)];
            for ends in [along_y, along_x] {
                self.camera.line(canvas, &ends.map(|end| to_world(end, 0.0)), stroke, colour);
            }
        }
    }

    /// Draws those faces of a block that are turned toward the player.
    fn draw_block(&self, canvas: &mut Canvas, footprint: [Vec2; 4], block: Block, colour: Colour) {
        let centre = footprint[0].midpoint(footprint[2]);
        let floor = footprint.map(|corner| to_world(corner, block.bottom_m));
        let roof = footprint.map(|corner| to_world(centre.lerp(corner, block.taper), block.top_m));
        let haze = self.distance_to(centre) / HAZE_DISTANCE_M;
        for from in 0..footprint.len() {
            let to = (from + 1) % footprint.len();
            let outward = (footprint[from].midpoint(footprint[to]) - centre).normalize_or_zero();
            if outward.dot(self.pose.position - footprint[from]) > 0.0 {
                let shade = 0.3 + 0.25 * outward.dot(SHADE_DIRECTION);
                let wall = [floor[from], floor[to], roof[to], roof[from]];
                self.camera.polygon(
                    canvas,
                    &wall,
                    colour.blend(NIGHT, shade).blend(HAZE_COLOUR, haze),
                );
            }
        }
        if block.top_m < EYE_HEIGHT_M {
            self.camera.polygon(canvas, &roof, colour.blend(HAZE_COLOUR, haze));
        }
    }

    fn draw_building(&self, canvas: &mut Canvas, building: &Building) {
        let footprint = CORNERS.map(|signs| building.corner(signs));
        if building.is_pyramid {
            self.draw_block(canvas, footprint, PYRAMID, PYRAMID_COLOUR);
        } else {
            self.draw_block(canvas, footprint, BOX, BOX_COLOUR);
        }
    }

    fn draw_tank(&self, canvas: &mut Canvas, tank: &Tank, reckoning_s: f32, hitboxes: bool) {
        let position = self.shown_position(tank);
        let colour = team_colour(tank.team);
        for part in [HULL, BARREL, TURRET] {
            let footprint = CORNERS.map(|signs| {
                let offset = Vec2::X * part.forward_m + part.half_size * signs;
                position + tank.pose.heading.rotate(offset) * self.rules.tank_size
            });
            self.draw_block(canvas, footprint, part.block, colour);
        }

        // An arrow above the tank keeps it easy to find when it is far away.
        let Some(Projection { position: centre, px_per_unit }) = self.project(position) else {
            return;
        };
        let tip = centre - Vec2::Y * (6.0 + 1.5 * px_per_unit);
        canvas.polygon([tip, tip + vec2(-6.0, -9.0), tip + vec2(6.0, -9.0)], colour);

        if reckoning_s > 0.0
            && let Some(future) = self.project(position + tank.velocity * reckoning_s)
        {
            let radius = (2.0 * future.px_per_unit).max(5.0);
            canvas.ring(future.position, radius, 2.0, colour.with_opacity(0.7));
        }
        if hitboxes {
            let reach_m = tank.spec.hit_radius + self.battle.tanks[PLAYER].spec.shot_radius;
            let half_size = vec2(reach_m, SHOT_HEIGHT_M) * px_per_unit;
            canvas.outline(centre - half_size, 2.0 * half_size, 1.5, LIME);
        }
    }

    /// Draws a shot as a white core in a glow of its team's colour.
    fn draw_shot(&self, canvas: &mut Canvas, position: Vec2, owner: &Tank, hitboxes: bool) {
        let Some(Projection { position: centre, px_per_unit }) = self.project(position) else {
            return;
        };
        let glow = team_colour(owner.team).with_opacity(0.45);
        canvas.disc(centre, (1.2 * px_per_unit).clamp(5.0, 60.0), glow);
        canvas.disc(centre, (0.5 * px_per_unit).clamp(2.0, 25.0), WHITE);
        if hitboxes {
            canvas.ring(centre, owner.spec.shot_radius * px_per_unit, 1.5, LIME);
        }
    }
}
