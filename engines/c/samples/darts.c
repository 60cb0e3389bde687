// A dartboard that grows with the player's latency. Usage: darts PROFILE

#include <lagfair.h>
#include <stdio.h>

int main(int argc, char **argv) {
    LagfairProfile *profile = NULL;
    if (lagfair_profile_load(argc > 1 ? argv[1] : "lagfair.toml", &profile) != LAGFAIR_STATUS_OK) {
        fprintf(stderr, "%s. The game runs unscaled\n", lagfair_last_error());
    }
    LagfairPlayer *player = NULL;
    lagfair_player_new(profile, &player);
    lagfair_profile_free(profile);

    double radius = 10;
    for (int frame = 0; frame < 180; frame++) {
        const double now_s = frame / 60.0;
        lagfair_player_sample(player, now_s, 60); // whenever the streaming host reports one
        lagfair_player_update(player, now_s);     // once a frame
        lagfair_player_scale(player, "hitbox", 10, &radius);
    }
    printf("At 60 ms the radius is %g\n", radius);
    lagfair_player_free(player);
    return 0;
}
