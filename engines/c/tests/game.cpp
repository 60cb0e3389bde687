// Tests a game's scene, input and records, through the C++ wrapper.

#include <lagfair.hpp>
#include <string>

#include "check.h"

using namespace lagfair;

// At this rate, 100 ms is exactly five frames.
constexpr double FRAMES_PER_SECOND = 50;

// A game on a virtual clock, whose one group doubles its targets at 100 ms.
struct TestGame {
    Game game;
    int frames = 0;

    explicit TestGame(const std::string &targets, bool development = false)
        : game(settings(development)) {
        set_group("curve.points = [[100, 2]]\ntargets = [{ attribute = 'help' }, " + targets + "]");
    }

    static GameSettings settings(bool development) {
        GameSettings settings{};
        settings.development = development;
        settings.probe_port = -1;
        settings.editor_port = -1;
        return settings;
    }

    // Replaces the profile with one group, called `help`, that has these keys.
    void set_group(const std::string &keys) {
        const std::string text = "version = 1\n[[group]]\nname = 'help'\n" + keys;
        CHECK(game.set_profile(Profile::parse(text.c_str())) == LAGFAIR_STATUS_OK);
    }

    void set_latency(double ms) {
        game.player().set_override(ms);
        game.player().settle();
        run_frame();
    }

    Frame begin_frame() { return game.begin_frame(frames++ / FRAMES_PER_SECOND); }

    void run_frame() { game.end_frame(begin_frame().step_s); }
};

static void values_of_each_type_are_scaled_and_restored() {
    TestGame test("{ class = 'Enemy', property = 'reach' }, { class = 'Enemy', axes = 'x' }");
    struct {
        double reach = 3;
        Vec2 size{4, 4};
        std::int32_t lives = 5;
        float corners[3] = {1, 2, 3};
        float other = 7;
    } orc;
    {
        Entity level(test.game, "Level");
        Entity entity(test.game, "Orc", "Orc, Enemy", &level);
        entity.add("reach", orc.reach);
        entity.add("size", orc.size);
        entity.add("lives", orc.lives, "help");
        entity.add("corners", orc.corners, "help");
        entity.add("other", orc.other);
        CHECK(entity.add("other", orc.other) == LAGFAIR_STATUS_BAD_ARGUMENT);
        test.set_latency(100);
        CHECK(orc.reach == 6 && orc.size.x == 8 && orc.size.y == 4);
        CHECK(orc.lives == 10 && orc.corners[2] == 6 && orc.other == 7);

        test.game.set_enabled(false);
        test.run_frame();
        CHECK(orc.reach == 3 && orc.lives == 5);
        test.game.set_enabled(true);
        test.run_frame();
        CHECK(orc.reach == 6 && orc.lives == 10);
    }
    test.run_frame();
    CHECK(orc.reach == 3 && orc.size.x == 4 && orc.lives == 5 && !test.game.take_message());
}

static void a_new_object_can_be_scaled_before_its_first_step() {
    TestGame test("");
    test.set_latency(100);
    float speed = 5;
    Entity bullet(test.game, "Bullet");
    bullet.add("speed", speed, "help");
    test.game.scale_new_objects();
    CHECK(speed == 10);
}

static void motion_is_scaled_whatever_moves_it() {
    TestGame test("");
    test.set_group(
        "curve.points = [[100, 0.5]]\ntargets = [{ object = 'Rock', property = '@motion' }]");
    Vec2 position{0, 0};
    Entity rock(test.game, "Rock");
    rock.add("position", position);
    test.set_latency(100);
    for (int frame = 0; frame < 100; frame++) {
        position.x += 2;
        test.run_frame();
    }
    CHECK(position.x >= 100 && position.x <= 102);
}

// Returns how far a rock gets in 200 frames, if the game moves it by `step` in each and its motion
// is scaled by `factor`.
template <class Number>
static double distance_moved(Number start, Number step, const char *factor) {
    TestGame test("");
    test.set_group(std::string("curve.points = [[100, ") + factor +
                   "]]\ntargets = [{ object = 'Rock', property = '@motion' }]");
    Number position[2] = {start, 0};
    Entity rock(test.game, "Rock");
    rock.add("position", position);
    test.set_latency(100);
    for (int frame = 0; frame < 200; frame++) {
        position[0] += step;
        test.run_frame();
    }
    CHECK(!test.game.take_message());
    return position[0] - start;
}

static void motion_is_exact_in_whole_numbers_and_far_from_the_origin() {
    CHECK(distance_moved<std::int32_t>(7, 1, "0.98") == 196);
    CHECK(distance_moved<std::int32_t>(7, 1, "0.3") == 60);
    CHECK(distance_moved<std::int32_t>(7, 5, "0.5") == 500);
    CHECK(fabs(distance_moved<double>(1e7, 0.1, "0.7") - 14) < 1e-3);
}

static void a_shared_value_is_scaled_once_while_anything_lists_it() {
    TestGame test("{ class = 'Orc', property = 'reach' }");
    float reach = 1;
    std::optional<Entity> orcs[3];
    for (auto &orc : orcs) {
        orc.emplace(test.game, "Orc", "Orc").add("reach", reach);
    }
    test.run_frame();
    test.set_latency(100);
    for (auto &orc : orcs) {
        for (int frame = 0; frame < 10; frame++) {
            test.run_frame();
            CHECK(reach == 2);
        }
        orc.reset();
    }
    CHECK(reach == 1 && !test.game.take_message());
}

static void each_player_scales_their_own_objects() {
    TestGame test("");
    float own = 10;
    float guests = 10;
    Entity home(test.game, "Home");
    Entity away(test.game, "Away");
    home.add("reach", own, "help");
    away.add("reach", guests, "help");
    Player guest;
    guest.set_override(100);
    for (int frame = 0; frame < 200; frame++) {
        const Frame started = test.begin_frame();
        test.game.update_player(away.id(), guest, -1);
        test.game.end_frame(started.step_s);
    }
    CHECK(own == 10 && guests == 20);
}

static void input_is_delayed_only_in_development() {
    for (const bool development : {false, true}) {
        TestGame test("", development);
        test.game.set_input_delay(100);
        int received = -1;
        for (int frame = 0; frame <= 50; frame++) {
            const Frame started = test.begin_frame();
            test.game.push_input(frame);
            while (test.game.pop_input(received)) {
                // Only the last event matters.
            }
            test.game.end_frame(started.step_s);
        }
        CHECK(received == (development ? 45 : 50));
    }
}

static void a_round_of_ordinary_play_is_recorded() {
    TestGame test("");
    test.set_group("curve.points = [[100, 2]]\n[field]");
    test.set_latency(100);
    test.game.begin_round();
    for (int frame = 0; frame < 100; frame++) {
        test.run_frame();
    }
    test.game.end_round(12);
    const std::string record = test.game.take_record().value_or("");
    CHECK(record.find("\"score\":12") != std::string::npos && !test.game.take_record());
}

static void a_mistyped_value_is_named_in_the_log() {
    TestGame test("{ object = 'Orc', property = 'raech' }");
    float reach = 1;
    Entity orc(test.game, "Orc");
    orc.add("reach", reach);
    test.run_frame();
    const std::string message = test.game.take_message().value_or("");
    CHECK(message.find("raech") != std::string::npos && message.find("reach") != std::string::npos);
}

static void an_entity_may_outlive_its_game() {
    std::optional<TestGame> test(std::in_place, "");
    float reach = 1;
    Entity orc(test->game, "Orc");
    test.reset();
    CHECK(orc.add("reach", reach) == LAGFAIR_STATUS_BAD_ARGUMENT);
}

int main() {
    values_of_each_type_are_scaled_and_restored();
    a_new_object_can_be_scaled_before_its_first_step();
    motion_is_scaled_whatever_moves_it();
    motion_is_exact_in_whole_numbers_and_far_from_the_origin();
    a_shared_value_is_scaled_once_while_anything_lists_it();
    each_player_scales_their_own_objects();
    input_is_delayed_only_in_development();
    a_round_of_ordinary_play_is_recorded();
    a_mistyped_value_is_named_in_the_log();
    an_entity_may_outlive_its_game();
}
