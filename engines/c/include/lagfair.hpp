// Lagfair for C++17: the handles of lagfair.h as objects that free themselves. MIT OR Apache-2.0.
//
// Nothing here throws. A call that fails returns its Status, or else a result with no help in it,
// and last_error() says why.
// The rules for threads and time in lagfair.h apply. Each class has the methods that are listed for
// it in lagfair/methods.hpp, as well as those here.

#ifndef LAGFAIR_HPP
#define LAGFAIR_HPP

#include <initializer_list>

#include "lagfair/methods.hpp"

namespace lagfair {

using Status = LagfairStatus;
using Vec2 = LagfairVec2;
using Vec3 = LagfairVec3;
using Gauge = LagfairGauge;
using Ghost = LagfairGhost;
using Object = LagfairObject;
using Rule = LagfairRule;

// Returns the message of the last call that failed on this thread.
inline const char *last_error() { return lagfair_last_error(); }

// Returns the library's version, such as "0.1.0".
inline const char *version() { return lagfair_version(); }

// A valid profile, which says how much help a game gives at each latency. It converts to false if
// it could not be loaded.
class Profile : public detail::ProfileHandle {
  public:
    // Reads a profile from the text of its file.
    static Profile parse(const char *toml) { return Profile(lagfair_profile_parse, toml); }

    // Reads a profile from a file.
    static Profile load(const char *path) { return Profile(lagfair_profile_load, path); }

  private:
    template <class Function> Profile(Function create, const char *text) : Handle(create, text) {}
};

// One player's latency and help.
class Player : public detail::PlayerMethods {
  public:
    // With no profile, or one that failed to load, the player gets no help.
    Player() : PlayerMethods(lagfair_player_new, nullptr) {}
    explicit Player(const Profile &profile) : PlayerMethods(lagfair_player_new, profile.get()) {}
    explicit Player(detail::Borrowed<LagfairPlayer> borrowed) : PlayerMethods(borrowed) {}

    // Uses this latency in place of the one that was measured. Pass std::nullopt to go back to the
    // measured one.
    Status set_override(std::optional<double> latency_ms) {
        return lagfair_player_set_override(get(), latency_ms.value_or(-1));
    }

    // Returns an attribute's scaled value, or `base` if the call fails.
    double scale(const char *attribute, double base) const {
        return detail::result<double>(lagfair_player_scale, get(), attribute, base).value_or(base);
    }
    Vec3 scale(const char *attribute, Vec3 base) const {
        return detail::result<Vec3>(lagfair_player_scale_vector, get(), attribute, base)
            .value_or(base);
    }

    // Calls on_selection(component, property, rule) for each value of the object that follows the
    // profile.
    template <class Function> Status select(const Object &object, Function on_selection) const {
        auto trampoline = [](void *user, const char *component, const char *property,
                             const Rule *rule) noexcept {
            (*static_cast<Function *>(user))(component, property, rule);
        };
        return lagfair_player_select(get(), &object, trampoline, &on_selection);
    }
};

// Reads a profile again whenever its file changes.
class Watcher : public detail::WatcherMethods {
  public:
    explicit Watcher(const char *path) : WatcherMethods(lagfair_watcher_new, path) {}
};

// Receives latency from `lagfair probe` on this machine. It never blocks.
class Listener : public detail::ListenerMethods {
  public:
    // Starts listening. Port 0 means the probe's default port.
    explicit Listener(std::uint16_t port = 0) : ListenerMethods(lagfair_listener_new, port) {}

    // Returns the streaming host's number for the client of the reading at `index`, among those of
    // the last poll.
    std::optional<std::uint32_t> client(size_t index) {
        return detail::result<std::uint32_t>(lagfair_listener_client, get(), index);
    }
};

// Keeps a game's own values scaled. World must have the methods `bool read(uint64_t key, Vec3 &)`
// and `void write(uint64_t key, Vec3 &)`, and must outlive the scaler.
template <class World> class Scaler : public detail::ScalerMethods {
  public:
    explicit Scaler(World &world)
        : ScalerMethods(lagfair_scaler_new, read, write, static_cast<void *>(&world)) {}

    // Starts scaling a vector by a rule that Player::select gave.
    Status bind(const Player &player, std::uint64_t key, const Rule *rule) {
        return lagfair_scaler_bind(get(), player.get(), key, rule);
    }

    // Starts scaling a vector by one of the profile's attributes.
    Status bind(const Player &player, std::uint64_t key, const char *attribute) {
        return lagfair_scaler_bind_attribute(get(), player.get(), key, attribute);
    }

    // Starts scaling a plain number by a rule. Only x is read and written.
    Status bind_number(const Player &player, std::uint64_t key, const Rule *rule) {
        return lagfair_scaler_bind_number(get(), player.get(), key, rule);
    }

  private:
    static std::uint8_t read(void *world, std::uint64_t key, Vec3 *value) noexcept {
        return static_cast<World *>(world)->read(key, *value);
    }
    static void write(void *world, std::uint64_t key, Vec3 *value) noexcept {
        static_cast<World *>(world)->write(key, *value);
    }
};

// Lets `lagfair edit` tune the running game. Leave it out of shipped builds.
class Editor : public detail::EditorMethods {
  public:
    // Starts trying to connect to the editor. Port 0 means the editor's default port.
    explicit Editor(const char *game, std::uint16_t port = 0)
        : EditorMethods(lagfair_editor_new, game, port) {}

    // Shows the editor an attribute that the game's code asks for.
    Status add_attribute(const char *name, std::initializer_list<double> base) {
        const LagfairProperty attribute{name, base.begin(), base.size(), nullptr};
        return lagfair_editor_add_attribute(get(), &attribute);
    }

    // Shows the editor an object. Add its parent first. `fix` is null, or says why the object
    // cannot be resized.
    Status add_object(const Object &object, const char *fix = nullptr) {
        return lagfair_editor_add_object(get(), &object, fix);
    }

    // Shows the editor a property of the object that was added last, or of one of its components.
    Status add_property(const char *component, const char *name, std::initializer_list<double> base,
                        const char *fix = nullptr) {
        const LagfairProperty property{name, base.begin(), base.size(), fix};
        return lagfair_editor_add_property(get(), component, &property);
    }
};

// Bullet magnetism, which bends a shot toward the target nearest to the aim.
struct Magnetism : LagfairMagnetism {
    // Returns the index of the target nearest to the aim, or std::nullopt if none attracts. `held`
    // is the index that was picked last.
    std::optional<size_t> pick(Vec3 origin, Vec3 aim, const Vec3 *targets, size_t count,
                               std::optional<size_t> held) const {
        return detail::result<size_t>(lagfair_magnetism_pick, *this, origin, aim, targets, count,
                                      held.value_or(count));
    }

    // Returns a shot's velocity after one step of bending. `offset` is the vector from the shot to
    // its target.
    Vec3 bend(Vec3 velocity, Vec3 offset, double step_ms, double strength) const {
        return detail::result<Vec3>(lagfair_magnetism_bend, *this, velocity, offset, step_ms,
                                    strength)
            .value_or(velocity);
    }
};

// Turns a hitscan shot's direction toward `goal`, by no more than `most` radians.
inline Vec3 turn_toward(Vec3 direction, Vec3 goal, float most) {
    return detail::result<Vec3>(lagfair_turn_toward, direction, goal, most).value_or(direction);
}

// Reticle friction and adhesion, which slow a reticle near a target and move it along with the
// target.
struct Reticle : LagfairReticle {
    // Returns how far the reticle should move in this frame. `input` is the movement that the
    // player asked for, `offset` is the vector from the reticle to the target, and `target_travel`
    // is how far the target moved. `friction` and `adhesion` run from 0 to 1.
    Vec3 travel(Vec3 input, Vec3 offset, Vec3 target_travel, double friction,
                double adhesion) const {
        return detail::result<Vec3>(lagfair_reticle_travel, *this, input, offset, target_travel,
                                    friction, adhesion)
            .value_or(input);
    }
};

// A bounded push away from threats, which never works against the player's input.
struct Steering : LagfairSteering {
    // Returns the velocity to add to the player's own, given `count` threats' positions and
    // velocities.
    Vec3 push(Vec3 position, Vec3 velocity, const Vec3 *positions, const Vec3 *velocities,
              size_t count, double strength) const {
        return detail::result<Vec3>(lagfair_steering_push, *this, position, velocity, positions,
                                    velocities, count, strength)
            .value_or(Vec3{});
    }
    Vec2 push(Vec2 position, Vec2 velocity, const Vec2 *positions, const Vec2 *velocities,
              size_t count, double strength) const {
        return detail::result<Vec2>(lagfair_steering_push_2d, *this, position, velocity, positions,
                                    velocities, count, strength)
            .value_or(Vec2{});
    }
};

// Coyote time and input buffering, for an action that is possible only at times.
class Grace : public detail::GraceMethods {
  public:
    Grace() : GraceMethods(lagfair_grace_new) {}
};

// Judges a press at `now_s` against a cue at `due_s`. It returns -1 for early, 0 for a hit and 1
// for late.
inline std::optional<std::int32_t> judge(double early_ms, double late_ms, double due_s,
                                         double now_s) {
    return detail::result<std::int32_t>(lagfair_window_judge, early_ms, late_ms, due_s, now_s);
}

// The recent history of a position, kept in a fixed amount of memory.
class Timeline : public detail::TimelineMethods {
  public:
    // The timeline remembers at least the last `length_ms` milliseconds.
    explicit Timeline(double length_ms) : TimelineMethods(lagfair_timeline_new, length_ms) {}
};

// Dead reckoning, which says when an object's motion must be reported again.
class Reckoning : public detail::ReckoningMethods {
  public:
    // `threshold` is the largest error in position that is not reported, and `heartbeat_ms` is the
    // longest time between reports.
    Reckoning(float threshold, double heartbeat_ms)
        : ReckoningMethods(lagfair_reckoning_new, threshold, heartbeat_ms) {}

    // Takes the object's true motion, and returns true if it must be reported.
    bool update(double now_s, Vec3 position, Vec3 velocity) {
        return detail::result<bool>(lagfair_reckoning_update, get(), now_s, position, velocity)
            .value_or(true);
    }
};

// Bucket synchronisation, by which every input takes effect a constant delay after it was made.
class Buckets : public detail::BucketsMethods {
  public:
    // Inputs are released at each multiple of `length_ms`. At most `capacity` inputs can wait.
    Buckets(double length_ms, size_t capacity)
        : BucketsMethods(lagfair_buckets_new, length_ms, capacity) {}
};

// Gauges and ghosts that show players their latency. Each method returns std::nullopt while there
// is nothing to show.
struct Decorators : LagfairDecorators {
    // By default, gauges are full at 250 ms of latency and 30 ms of jitter, input takes half of a
    // round trip, and ghosts do not fade.
    Decorators() : LagfairDecorators{250, 30, 0.5, 0, 0} {}

    // Returns a gauge of the delay from an input to its result on screen.
    std::optional<Gauge> round_trip(const Player &player) const {
        return detail::result<Gauge>(lagfair_gauge_round_trip, this, player.get());
    }

    // Returns a gauge of how much the latency varies.
    std::optional<Gauge> jitter(const Player &player) const {
        return detail::result<Gauge>(lagfair_gauge_jitter, this, player.get());
    }

    // Returns a gauge of the one-way delay from the player to the game.
    std::optional<Gauge> uplink(const Player &player) const {
        return detail::result<Gauge>(lagfair_gauge_uplink, this, player.get());
    }

    // Returns a gauge of the one-way delay from the game to the player.
    std::optional<Gauge> downlink(const Player &player) const {
        return detail::result<Gauge>(lagfair_gauge_downlink, this, player.get());
    }

    // Returns a gauge of the delay from one player's action to another player's seeing it.
    std::optional<Gauge> between(const Player &actor, const Player &watcher) const {
        return detail::result<Gauge>(lagfair_gauge_between, this, actor.get(), watcher.get());
    }

    // Returns a ghost at the position that an object had in the frame which this player is now
    // reacting to.
    std::optional<Ghost> past(const Player &player, double now_s, const Timeline &timeline,
                              double strength) const {
        return detail::result<Ghost>(lagfair_ghost_past, this, player.get(), now_s, timeline.get(),
                                     strength);
    }

    // Returns a ghost at the position that an object will have when an input made now takes effect.
    std::optional<Ghost> future(const Player &player, Vec3 position, Vec3 velocity,
                                double strength) const {
        return detail::result<Ghost>(lagfair_ghost_future, this, player.get(), position, velocity,
                                     strength);
    }
};

} // namespace lagfair

#include "lagfair/game.hpp"

#endif
