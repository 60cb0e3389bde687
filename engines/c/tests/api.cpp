// Tests the C++ wrapper. Run it from engines/golden, which has the vectors that every binding must
// reproduce.

#include <lagfair.hpp>
#include <string>
#include <vector>

#include "check.h"

using namespace lagfair;

static void the_golden_vectors_are_reproduced() {
    Player player(Profile::load("profile.toml"));
    FILE *file = fopen("vectors.csv", "r");
    int rows = 0;
    for (double row[COLUMNS]; read_row(file, row); rows++) {
        player.update(row[TIME_MS] / 1000);
        player.sample(row[TIME_MS] / 1000, row[SAMPLE_MS]);
        const double assist = player.strength("assist");
        const Vec2 threat_position{50, 10};
        const Vec2 threat_velocity{-200, 0};
        const double actual[COLUMNS] = {
            row[TIME_MS],
            row[SAMPLE_MS],
            player.latency_ms().value_or(-1),
            player.scale("hitbox", 10),
            player.scale("speed", Vec3{8, 8, 8}).z,
            player.rewind_ms("warp_ms", 90),
            Magnetism{{0.3f, 100, 3, 0}}.bend({10, 0, 0}, {5, 5, 0}, 100, assist).y,
            Reticle{{20, 60}}.travel({4, 0, 0}, {30, 0, 0}, {1, 2, 0}, assist, assist).x,
            Steering{{40, 200, 500}}
                .push(Vec2{0, 0}, Vec2{10, 0}, &threat_position, &threat_velocity, 1, assist)
                .y,
            Decorators()
                .future(player, {1, 0, 0}, {100, 0, 0}, assist)
                .value_or(Ghost{})
                .position.x,
        };
        check_row(row, actual);
    }
    CHECK(rows == GOLDEN_ROWS);
    fclose(file);
}

struct Sizes {
    std::vector<Vec3> all{{1, 1, 1}};

    bool read(uint64_t key, Vec3 &value) {
        value = all[key];
        return true;
    }
    void write(uint64_t key, Vec3 &value) { all[key] = value; }
};

static void a_scaler_abandons_a_value_that_the_game_keeps_adding_to() {
    Player player(
        Profile::parse("version = 1\n[[group]]\nname = 'a'\ncurve.points = [[100, 2]]\n"
                       "targets = [{ object = 'Level', children = 'all', axes = 'xz' }]"));
    player.set_override(100);
    player.settle();
    Sizes sizes;
    Scaler<Sizes> scaler(sizes);
    const Object level{"Level", nullptr, 0, nullptr, 0, nullptr};
    const Object ledge{"Level/Ledge", nullptr, 0, nullptr, 0, &level};
    player.select(
        ledge, [&](const char *, const char *, const Rule *rule) { scaler.bind(player, 0, rule); });
    CHECK(sizes.all[0].x == 2 && sizes.all[0].y == 1 && !scaler.take_abandoned());
    for (int frame = 0; frame < 3; frame++) {
        sizes.all[0].x += 1;
        CHECK(!scaler.sync(player));
    }
    const std::string earlier_error = last_error();
    CHECK(scaler.take_abandoned() == 0u && last_error() == earlier_error);
    CHECK(std::string(scaler.abandoned_message()).find("relative") != std::string::npos);
    CHECK(sizes.all[0].x == 4 && sizes.all[0].z == 1);

    Object own_parent = level;
    own_parent.parent = &own_parent;
    CHECK(player.select(own_parent, [](auto, auto, auto) { CHECK(false); }) ==
          LAGFAIR_STATUS_BAD_ARGUMENT);
}

struct Number {
    float value = 10;

    bool read(uint64_t, Vec3 &out) {
        out.x = value;
        return true;
    }
    void write(uint64_t, Vec3 &in) { value = in.x; }
};

static void a_plain_number_follows_an_offset_however_it_is_bound() {
    for (const bool as_number : {false, true}) {
        Player player(Profile::parse(
            "version = 1\n[[group]]\nname = 'a'\nmode = 'offset'\ncurve.points = [[100, 5]]"));
        player.set_override(100);
        player.settle();
        Number number;
        Scaler<Number> scaler(number);
        if (as_number) {
            scaler.bind_number_attribute(player, 0, "a");
        } else {
            scaler.bind(player, 0, "a");
        }
        for (int frame = 0; frame < 10; frame++) {
            scaler.sync(player);
            CHECK(number.value == 15 && !scaler.take_abandoned());
        }
    }
}

static void a_scaler_takes_the_factor_of_whichever_player_it_is_given() {
    const auto profile = Profile::parse(
        "version = 1\npersonal = {}\n[[group]]\nname = 'a'\ncurve.points = [[100, 2]]");
    Player nearby(profile);
    Player distant(profile);
    nearby.set_override(50);
    distant.set_override(100);
    nearby.settle();
    distant.settle();
    Number number;
    Scaler<Number> scaler(number);
    scaler.bind_number_attribute(nearby, 0, "a");
    scaler.sync(distant);
    CHECK(nearby.revision() == distant.revision() && number.value == 20);

    distant.set_personal_share(0.5);
    CHECK(distant.personal_share() == 0.5 && std::string(version()) == "0.1.0");
}

static void a_missing_profile_changes_nothing() {
    const auto profile = Profile::load("missing.toml");
    CHECK(!profile && std::string(last_error()).find("missing.toml") == 0);
    Player player(profile);
    player.set_override(100);
    player.settle();
    CHECK(player.scale("hitbox", 3) == 3 && Decorators().uplink(player)->ms == 50);
}

static void a_source_that_only_reports_changes_keeps_its_help() {
    Player player(Profile::parse("version = 1\n[[group]]\nname = 'a'\ncurve.points = [[100, 2]]"));
    player.set_source(-1, true);
    player.sample(0, 20);
    player.sample(0.01, 100);
    player.update(600);
    CHECK(player.scale("a", 3) == 6);
}

static void coyote_time_allows_one_late_press() {
    Grace jump;
    jump.set_possible(1, true, 0);
    jump.set_possible(2, false, 0);
    CHECK(jump.press(2.05, 100) && !jump.press(2.06, 100));
}

static void a_timeline_interpolates_between_its_positions() {
    Timeline past(500);
    past.record(1, {0, 0, 0});
    past.record(1.25, {10, 0, 0});
    CHECK(past.rewound(1.25, 125)->x == 5 && !past.rewound(1.25, 400));
}

static void dead_reckoning_does_not_report_predictable_motion() {
    Reckoning reckoning(1, 5000);
    CHECK(reckoning.update(0, {0, 0, 0}, {1, 0, 0}) && !reckoning.update(2, {2, 0, 0}, {1, 0, 0}));
}

static void magnetism_picks_the_target_nearest_to_the_aim() {
    const Vec3 targets[] = {{5, 5, 0}, {5, 1, 0}};
    CHECK(
        (Magnetism{{0.3f, 100, 3, 0}}.pick({0, 0, 0}, {1, 0, 0}, targets, 2, std::nullopt) == 1u));
}

int main() {
    the_golden_vectors_are_reproduced();
    a_scaler_abandons_a_value_that_the_game_keeps_adding_to();
    a_plain_number_follows_an_offset_however_it_is_bound();
    a_scaler_takes_the_factor_of_whichever_player_it_is_given();
    a_missing_profile_changes_nothing();
    a_source_that_only_reports_changes_keeps_its_help();
    coyote_time_allows_one_late_press();
    a_timeline_interpolates_between_its_positions();
    dead_reckoning_does_not_report_predictable_motion();
    magnetism_picks_the_target_nearest_to_the_aim();
}
