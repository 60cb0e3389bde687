//! Draws what lies over the player's view: their barrel, their sight and the radar.

use glam::{Vec2, vec2};

use super::battle::{Battle, Pose, Tank};
use super::rules::{PLAYER, RELOAD_S};
use super::view::{CORNERS, other_living_tanks, team_colour};
use crate::live::canvas::{CORAL, CYAN, MINT, NIGHT, SIZE, WHITE};
use crate::live::{Align, Canvas, hud};

const CENTRE: Vec2 = vec2(SIZE.x / 2.0, SIZE.y / 2.0);
const RADAR_CENTRE: Vec2 = vec2(SIZE.x - 106.0, SIZE.y - 106.0);
const RADAR_RADIUS_PX: f32 = 92.0;
/// A tank that is further away than this shows on the radar's rim.
const RADAR_RANGE_M: f32 = 400.0;

/// Draws the instruments of the player's tank, which is shown at `pose`.
pub(super) fn draw(canvas: &mut Canvas, battle: &Battle, pose: Pose) {
    let tank = &battle.tanks[PLAYER];
    draw_gun(canvas, tank);
    draw_radar(canvas, battle, pose);
    if let Some(left_s) = tank.respawns_in_s {
        let message = format!("Destroyed. Back in {}", left_s.ceil());
        canvas.rect(Vec2::ZERO, SIZE, 0.0, CORAL.with_opacity(0.25));
        canvas.text(CENTRE - Vec2::Y * 90.0, 34.0, Align::Center, WHITE, message);
    }
}

/// Draws the barrel, the two marks of the sight, and a bar that fills as the gun reloads.
fn draw_gun(canvas: &mut Canvas, tank: &Tank) {
    let barrel = [vec2(-9.0, 190.0), vec2(9.0, 190.0), vec2(34.0, 320.0), vec2(-34.0, 320.0)];
    canvas.polygon(barrel.map(|corner| CENTRE + corner), CYAN.blend(NIGHT, 0.55));
    let loaded = 1.0 - tank.reloads_in_s / RELOAD_S;
    let colour = if loaded >= 1.0 { MINT } else { WHITE.with_opacity(0.6) };
    canvas.line([CENTRE - Vec2::Y * 34.0, CENTRE - Vec2::Y * 14.0], 2.0, colour);
    canvas.line([CENTRE + Vec2::Y * 18.0, CENTRE + Vec2::Y * 38.0], 2.0, colour);
    hud::draw_bar(canvas, CENTRE + vec2(-40.0, 60.0), vec2(80.0, 5.0), loaded, colour);
}

/// Draws a map that is centred on the player's tank, and turns so that the tank points up.
fn draw_radar(canvas: &mut Canvas, battle: &Battle, pose: Pose) {
    let is_in_range = |position: Vec2| position.distance(pose.position) < RADAR_RANGE_M;
    let to_radar = |position: Vec2| {
        let share_of_range = ((position - pose.position) / RADAR_RANGE_M).clamp_length_max(1.0);
        let offset = share_of_range * (RADAR_RADIUS_PX - 5.0);
        RADAR_CENTRE + vec2(pose.heading.perp_dot(offset), -pose.heading.dot(offset))
    };
    canvas.disc(RADAR_CENTRE, RADAR_RADIUS_PX, NIGHT.with_opacity(0.75));
    for building in &battle.field.buildings {
        if is_in_range(building.centre) {
            let corners = CORNERS.map(|signs| to_radar(building.corner(signs)));
            canvas.polygon(corners, WHITE.with_opacity(0.2));
        }
    }
    for tank in other_living_tanks(battle) {
        canvas.disc(to_radar(tank.pose.position), 4.0, team_colour(tank.team));
    }
    let shots = battle.shots.iter().map(|shot| shot.pose.position);
    canvas.discs(shots.filter(|&position| is_in_range(position)).map(to_radar), 1.8, WHITE);
    let arrow = [vec2(0.0, -7.0), vec2(5.0, 5.0), vec2(-5.0, 5.0)];
    canvas.polygon(arrow.map(|corner| RADAR_CENTRE + corner), WHITE);
}
