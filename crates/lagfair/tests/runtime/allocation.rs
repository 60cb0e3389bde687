use lagfair::{Compensator, Scaler};

use crate::{HITBOX, ms, profile};

#[test]
fn no_frame_allocates() {
    let body = format!("{HITBOX}targets = [{{ attribute = 'hitbox', writes = 'relative' }}]");
    let mut player = Compensator::new(profile(&body));
    let (mut scaler, mut sizes) = (Scaler::new(), vec![1.0_f32; 1000]);
    let rule = player.profile().attribute("hitbox").unwrap();
    (0..1000).for_each(|key| scaler.bind(key, rule, &player, &mut sizes));
    player.set_variable("speed", 0.0);

    let mut largest = 0.0_f32;
    let counted = allocation_counter::measure(|| {
        for frame in 0..2000 {
            let now = ms(f64::from(frame) * 16.0);
            if frame < 1500 {
                player.sample(now, f64::from(frame / 200 * 30 + frame % 7));
            }
            player.set_variable("speed", f64::from(frame));
            player.update(now);
            sizes[frame as usize % 50] += 0.01;
            scaler.sync(&player, &mut sizes);
            largest = largest.max(player.scale("hitbox", 1.0)).max(sizes[999]);
        }
    });
    assert_eq!((counted.count_total, largest, sizes[999]), (0, 2.0, 1.0));
}
