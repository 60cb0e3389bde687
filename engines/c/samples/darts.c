// A dartboard that grows with the player's latency. Usage: darts PROFILE

#include <lagfair.h>
#include <stdio.h>

#define BASE_RADIUS 10.0
#define LATENCY_MS 60.0
#define FRAMES_PER_SECOND 60.0
// Help rises gradually, so the game runs for three seconds before it prints the result.
#define FRAME_COUNT 180

int main(int argc, char **argv) {
    const char *path = argc > 1 ? argv[1] : "lagfair.toml";
    LagfairProfile *profile = NULL;
    if (lagfair_profile_load(path, &profile) != LAGFAIR_STATUS_OK) {
        fprintf(stderr, "%s. The game runs unscaled\n", lagfair_last_error());
    }

    // A null profile gives no help. The player keeps its own copy, so the profile can be freed.
    LagfairPlayer *player = NULL;
    lagfair_player_new(profile, &player);
    lagfair_profile_free(profile);

    double radius = BASE_RADIUS;
    for (int frame = 0; frame < FRAME_COUNT; frame++) {
        const double now_s = frame / FRAMES_PER_SECOND;
        // A real game adds a sample whenever its streaming host reports one.
        lagfair_player_sample(player, now_s, LATENCY_MS);
        // It updates the player once a frame, and then asks for the scaled values.
        lagfair_player_update(player, now_s);
        lagfair_player_scale(player, "hitbox", BASE_RADIUS, &radius);
    }
    printf("At %g ms the radius is %g\n", LATENCY_MS, radius);
    lagfair_player_free(player);
    return 0;
}
