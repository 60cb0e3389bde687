// Tests the C interface. Run it from engines/golden, which has the vectors that every binding must
// reproduce.

#include <lagfair.h>
#include <string.h>

#include "check.h"

#define OK(call) CHECK((call) == LAGFAIR_STATUS_OK)
#define NOTHING(call) CHECK((call) == LAGFAIR_STATUS_NOTHING)
// Checks that a call fails, with an error message that contains `name`.
#define REFUSED(call, name)                                                                        \
    CHECK((call) == LAGFAIR_STATUS_BAD_ARGUMENT && strstr(lagfair_last_error(), name))
#define VEC(x, y) ((LagfairVec3){x, y, 0})

static void the_golden_vectors_are_reproduced(LagfairPlayer *player) {
    FILE *file = fopen("vectors.csv", "r");
    int rows = 0;
    for (double row[COLUMNS]; read_row(file, row); rows++) {
        // A latency of -1 stands for none, and a negative sample for a frame without one.
        double actual[COLUMNS] = {row[TIME_MS], row[SAMPLE_MS], -1};
        const double now_s = row[TIME_MS] / 1000;
        OK(lagfair_player_update(player, now_s));
        if (row[SAMPLE_MS] >= 0) {
            OK(lagfair_player_sample(player, now_s, row[SAMPLE_MS]));
        }
        CHECK(lagfair_player_latency(player, &actual[LATENCY_MS]) >= 0);
        OK(lagfair_player_scale(player, "hitbox", 10, &actual[HITBOX]));
        OK(lagfair_player_scale(player, "speed", 8, &actual[SPEED]));
        OK(lagfair_player_rewind(player, "warp_ms", 90, &actual[REWIND_MS]));

        double assist;
        OK(lagfair_player_strength(player, "assist", &assist));
        LagfairVec3 bent;
        LagfairVec3 travel;
        LagfairVec3 push;
        LagfairGhost ghost = {VEC(0, 0), 0};
        OK(lagfair_magnetism_bend((LagfairMagnetism){0.3f, 100, 3, 0}, VEC(10, 0), VEC(5, 5), 100,
                                  assist, &bent));
        OK(lagfair_reticle_travel((LagfairReticle){20, 60}, VEC(4, 0), VEC(30, 0), VEC(1, 2),
                                  assist, assist, &travel));
        OK(lagfair_steering_push((LagfairSteering){40, 200, 500}, VEC(0, 0), VEC(10, 0),
                                 &VEC(50, 10), &VEC(-200, 0), 1, assist, &push));
        CHECK(lagfair_ghost_future(NULL, player, VEC(1, 0), VEC(100, 0), assist, &ghost) >= 0);
        actual[BEND_Y] = bent.y;
        actual[TRAVEL_X] = travel.x;
        actual[PUSH_Y] = push.y;
        actual[GHOST_X] = ghost.position.x;
        check_row(row, actual);
    }
    CHECK(rows == GOLDEN_ROWS);
    fclose(file);
}

static void a_bad_argument_is_named_and_changes_nothing(LagfairPlayer *player) {
    double out = 7;
    LagfairProfile *profile = NULL;
    LagfairBuckets *buckets = NULL;
    LagfairVec3 push;
    REFUSED(lagfair_player_scale(NULL, "hitbox", 1, &out), "player");
    REFUSED(lagfair_player_scale(player, NULL, 1, &out), "attribute");
    REFUSED(lagfair_player_scale(player, "\xff", 1, &out), "UTF-8");
    REFUSED(lagfair_player_scale(player, "hitbox", NAN, &out), "base");
    REFUSED(lagfair_player_scale(player, "hitbox", 1, NULL), "out");
    REFUSED(lagfair_player_update(player, -1), "now_s");
    REFUSED(lagfair_player_update(player, 1e300), "now_s");
    REFUSED(lagfair_player_sample(player, 9, INFINITY), "round_trip_ms");
    REFUSED(lagfair_player_set_level(player, "easy"), "easy");
    REFUSED(lagfair_buckets_new(10, SIZE_MAX, &buckets), "capacity");
    REFUSED(lagfair_steering_push((LagfairSteering){1, 1, 1}, VEC(0, 0), VEC(0, 0), NULL, NULL, 1,
                                  1, &push),
            "positions");
    REFUSED(lagfair_steering_push((LagfairSteering){1, 1, 1}, VEC(0, 0), VEC(0, 0), &push, &push,
                                  SIZE_MAX, 1, &push),
            "count");
    LagfairObject own_parent = {"a", NULL, 0, NULL, 0, &own_parent};
    REFUSED(lagfair_player_select(player, &own_parent, NULL, NULL), "on_selection");
    CHECK(lagfair_profile_parse("version = 1\n[[grup]]", &profile) == LAGFAIR_STATUS_BAD_PROFILE);
    CHECK(strstr(lagfair_last_error(), "line 2"));
    CHECK(out == 7 && !profile && !buckets);
    lagfair_player_free(NULL);
}

static void buckets_hold_inputs_and_a_window_judges_presses(void) {
    LagfairBuckets *buckets;
    uint64_t input;
    OK(lagfair_buckets_new(100, 1, &buckets));
    OK(lagfair_buckets_hold(buckets, 1, 50, 42));
    CHECK(lagfair_buckets_hold(buckets, 1, 50, 43) == LAGFAIR_STATUS_FULL);
    NOTHING(lagfair_buckets_pop(buckets, 1.09, &input));
    OK(lagfair_buckets_pop(buckets, 1.11, &input));
    CHECK(input == 42);
    lagfair_buckets_free(buckets);

    int32_t verdict;
    OK(lagfair_window_judge(20, 20, 1, 1.03, &verdict));
    CHECK(verdict == 1);
}

int main(void) {
    LagfairProfile *profile;
    LagfairPlayer *player;
    OK(lagfair_profile_load("profile.toml", &profile));
    OK(lagfair_player_new(profile, &player));
    lagfair_profile_free(profile);
    the_golden_vectors_are_reproduced(player);
    a_bad_argument_is_named_and_changes_nothing(player);
    buckets_hold_inputs_and_a_window_judges_presses();
    lagfair_player_free(player);
    return 0;
}
