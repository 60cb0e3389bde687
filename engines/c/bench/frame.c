// The mean cost of a frame through the C library, while the latency steps by 80 ms every 5 s: with
// a scaler, and with a loop that looks the factor up once and writes every value.

#include <lagfair.h>
#include <stdio.h>
#include <time.h>

enum { FRAMES = 36000, MOST_VALUES = 10000 };

static LagfairVec3 bases[MOST_VALUES], values[MOST_VALUES];

static uint8_t read_value(void *user, uint64_t key, LagfairVec3 *value) {
    (void)user;
    *value = values[key];
    return true;
}

// An engine's setter is a call, which the loop below must make too.
__attribute__((noinline)) static void write_value(void *user, uint64_t key, LagfairVec3 *value) {
    (void)user;
    values[key] = *value;
}

static void write_all(const LagfairPlayer *player, int count) {
    double factor = 1;
    lagfair_player_scale(player, "size", 1, &factor);
    for (int key = 0; key < count; key++) {
        LagfairVec3 size = {bases[key].x * (float)factor, bases[key].y * (float)factor,
                            bases[key].z * (float)factor};
        write_value(NULL, key, &size);
    }
}

static double frame_us(LagfairPlayer *player, LagfairScaler *scaler, int count) {
    const clock_t start = clock();
    for (int frame = 0; frame < FRAMES; frame++) {
        bool changed;
        lagfair_player_sample(player, frame / 60.0, frame % 600 < 300 ? 120 : 40);
        lagfair_player_update(player, frame / 60.0);
        if (scaler) {
            lagfair_scaler_sync(scaler, player, &changed);
        } else {
            write_all(player, count);
        }
    }
    return 1e6 * (double)(clock() - start) / CLOCKS_PER_SEC / FRAMES;
}

int main(void) {
    LagfairProfile *profile = NULL;
    const char *text = "version = 1\n[[group]]\nname = 'size'\ncurve.points = [[100, 2]]";
    if (lagfair_profile_parse(text, &profile) != LAGFAIR_STATUS_OK)
        return 1;
    puts("values   scaler (us)   loop (us)");
    for (int count = MOST_VALUES / 10; count <= MOST_VALUES; count *= 10) {
        LagfairPlayer *player = NULL;
        LagfairScaler *scaler = NULL;
        lagfair_player_new(profile, &player);
        lagfair_scaler_new(read_value, write_value, NULL, &scaler);
        for (int key = 0; key < count; key++) {
            bases[key] = values[key] = (LagfairVec3){1, 1, 1};
            lagfair_scaler_bind_attribute(scaler, player, key, "size");
        }
        const double scaled = frame_us(player, scaler, count);
        printf("%6d %13.2f %11.2f\n", count, scaled, frame_us(player, NULL, count));
        lagfair_scaler_free(scaler);
        lagfair_player_free(player);
    }
    lagfair_profile_free(profile);
    return 0;
}
