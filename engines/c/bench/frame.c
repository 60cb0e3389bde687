// Measures the mean cost of a frame through the C library, while the latency steps by 80 ms every 5
// s. It compares a scaler with a loop that looks the factor up once and writes every value.

#include <lagfair.h>
#include <stdio.h>
#include <time.h>

enum { FRAMES = 36000, MAX_VALUES = 10000 };

static LagfairVec3 bases[MAX_VALUES];
static LagfairVec3 values[MAX_VALUES];

static uint8_t read_value(void *user, uint64_t key, LagfairVec3 *value) {
    (void)user;
    *value = values[key];
    return true;
}

// Setting a value in an engine costs a function call. This is never inlined, so that the plain loop
// pays for that call too.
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

// Returns the mean time of a frame in microseconds. With a null scaler, it times the plain loop.
static double frame_us(LagfairPlayer *player, LagfairScaler *scaler, int count) {
    const clock_t start = clock();
    for (int frame = 0; frame < FRAMES; frame++) {
        const double now_s = frame / 60.0;
        const double latency_ms = frame % 600 < 300 ? 120 : 40;
        lagfair_player_sample(player, now_s, latency_ms);
        lagfair_player_update(player, now_s);
        if (scaler) {
            bool targets_changed;
            lagfair_scaler_sync(scaler, player, &targets_changed);
        } else {
            write_all(player, count);
        }
    }
    return 1e6 * (double)(clock() - start) / CLOCKS_PER_SEC / FRAMES;
}

int main(void) {
    LagfairProfile *profile = NULL;
    const char *text = "version = 1\n[[group]]\nname = 'size'\ncurve.points = [[100, 2]]";
    if (lagfair_profile_parse(text, &profile) != LAGFAIR_STATUS_OK) {
        return 1;
    }
    puts("values   scaler (us)   loop (us)");
    for (int count = MAX_VALUES / 10; count <= MAX_VALUES; count *= 10) {
        LagfairPlayer *player = NULL;
        LagfairScaler *scaler = NULL;
        lagfair_player_new(profile, &player);
        lagfair_scaler_new(read_value, write_value, NULL, &scaler);
        for (int key = 0; key < count; key++) {
            bases[key] = (LagfairVec3){1, 1, 1};
            values[key] = bases[key];
            lagfair_scaler_bind_attribute(scaler, player, key, "size");
        }
        const double scaled = frame_us(player, scaler, count);
        const double looped = frame_us(player, NULL, count);
        printf("%6d %13.2f %11.2f\n", count, scaled, looped);
        lagfair_scaler_free(scaler);
        lagfair_player_free(player);
    }
    lagfair_profile_free(profile);
    return 0;
}
