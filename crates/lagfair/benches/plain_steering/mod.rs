//! Steering as a careful programmer would write it, one bullet at a time. The benchmark uses it as
//! a baseline, and the tests check the runtime's results against it.

use lagfair::technique::{Body, Foresight, Steering, Threats};

/// Returns the velocity to add to the player's own, to move them away from the threats.
pub fn push(steering: &Steering, player: Body<2>, threats: Threats<2>, strength: f32) -> [f32; 2] {
    let Body { position: [own_x, own_y], velocity: [wanted_x, wanted_y] } = player;
    let clearance = steering.clearance;
    let mut away_x = 0.0;
    let mut away_y = 0.0;
    for (&[x, y], &[speed_x, speed_y]) in threats.positions.iter().zip(threats.velocities) {
        let mut x = x - own_x;
        let mut y = y - own_y;
        let mut urgency = 1.0;
        if let Foresight::Predictive { horizon_s } = steering.foresight {
            // Judge the bullet by where it will be when it passes closest to the player.
            let speed_x = speed_x - wanted_x;
            let speed_y = speed_y - wanted_y;
            let squared_speed = speed_x * speed_x + speed_y * speed_y;
            let time_to_closest_s = (-(x * speed_x + y * speed_y) / squared_speed).max(0.0);
            if time_to_closest_s >= horizon_s {
                continue;
            }
            x += speed_x * time_to_closest_s;
            y += speed_y * time_to_closest_s;
            urgency = 1.0 - time_to_closest_s / horizon_s;
            // A bullet that would hit dead centre gives no direction, so pick one side.
            if x * x + y * y < 1e-4 * clearance * clearance {
                let side = 0.01 * clearance / squared_speed.sqrt();
                x -= speed_y * side;
                y += speed_x * side;
            }
        }
        if x * x + y * y < clearance * clearance {
            let weight = urgency * (1.0 / clearance - 1.0 / (x * x + y * y).sqrt());
            away_x += x * weight;
            away_y += y * weight;
        }
    }
    // Remove any part of the push that works against the player's own movement.
    let share_along_motion =
        (away_x * wanted_x + away_y * wanted_y) / (wanted_x * wanted_x + wanted_y * wanted_y);
    let away_x = away_x - wanted_x * share_along_motion.min(0.0);
    let away_y = away_y - wanted_y * share_along_motion.min(0.0);
    let length = away_x.hypot(away_y).max(1.0);
    [away_x, away_y].map(|part| part * strength * steering.top_speed / length)
}
