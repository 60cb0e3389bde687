// Gives a C++ game the features of the engine plugins. MIT OR Apache-2.0.
//
// Include lagfair.hpp, which includes this file.

#ifndef LAGFAIR_GAME_HPP
#define LAGFAIR_GAME_HPP

#include <type_traits>

namespace lagfair {

using GameSettings = LagfairGameSettings;
using Frame = LagfairFrame;
using Controls = LagfairControls;

// Scales a game's objects, delays its input, and runs its playtests and a bot's trials.
class Game : public detail::GameMethods {
  public:
    // If the profile cannot be loaded, the game runs unscaled, and take_message() says why.
    explicit Game(const GameSettings &settings)
        : GameMethods(lagfair_game_new, &settings),
          player_(detail::Borrowed<LagfairPlayer>{
              detail::result<LagfairPlayer *>(lagfair_game_player, get()).value_or(nullptr)}),
          alive_(std::make_shared<LagfairGame *>(get())) {}

    // The local player, for samples, manual levels and techniques. The game updates it.
    Player &player() { return player_; }

    // Returns an attribute's scaled value. The editor lists every attribute that is asked for here.
    double scale(const char *attribute, double base) const {
        return detail::result<double>(lagfair_game_scale, get(), attribute, base).value_or(base);
    }

    // Queues an input event, to be delayed. Every event must be of the same type.
    template <class Event> Status push_input(const Event &event) {
        static_assert(std::is_trivially_copyable_v<Event>, "an event must be plain data");
        static_assert(sizeof event <= LAGFAIR_MAX_INPUT_BYTES, "this event is too large");
        return lagfair_game_push_input(get(), &event, sizeof event);
    }

    // Takes the next event whose delay has passed. If there is none, it returns false and leaves
    // `event` unchanged.
    template <class Event> bool pop_input(Event &event) {
        static_assert(std::is_trivially_copyable_v<Event>, "an event must be plain data");
        return lagfair_game_pop_input(get(), &event, sizeof event) == LAGFAIR_STATUS_OK;
    }

  private:
    friend class Entity;
    Player player_;
    // Entities hold weak pointers to this, so that they do not call a game that has been destroyed.
    std::shared_ptr<LagfairGame *> alive_;
};

// One of a game's objects, whose values the profile can pick. Declare it after those values, so
// that its destructor restores them while they still exist. It keeps their addresses, so it can be
// neither copied nor moved.
class Entity {
  public:
    // `classes` is a comma-separated list of the names that a target's `class` may match.
    Entity(Game &game, const char *name, const char *classes = nullptr,
           const Entity *parent = nullptr)
        : game_(game.alive_),
          id_(detail::result<std::uint64_t>(lagfair_game_add_object, game.get(),
                                            parent ? parent->id_ : 0, name, classes)
                  .value_or(0)) {}
    Entity(const Entity &) = delete;
    Entity &operator=(const Entity &) = delete;
    ~Entity() {
        if (const auto game = game_.lock()) {
            lagfair_game_remove_object(*game, id_);
        }
    }

    // Returns the object's id in the game, or 0 if it could not be added.
    std::uint64_t id() const { return id_; }

    // Adds a float, a double, an int32_t, or a vector of two or three of them. If `attribute` is
    // given, the value is scaled by that attribute, and needs no target in the profile.
    template <class T> Status add(const char *name, T &value, const char *attribute = nullptr) {
        if constexpr (std::is_arithmetic_v<T>) {
            return add_parts(name, &value, 1, attribute);
        } else {
            using Part = std::remove_reference_t<decltype(first_part(value, 0))>;
            static_assert(sizeof value == 2 * sizeof(Part) || sizeof value == 3 * sizeof(Part),
                          "a vector must be two or three numbers, and nothing else");
            return add_parts(name, &first_part(value, 0), sizeof value / sizeof(Part), attribute);
        }
    }

    // Adds a value that is stored as `count` consecutive numbers. If it belongs to one of the
    // object's components, `component` names that component.
    template <class Part>
    Status add_parts(const char *name, Part *first, size_t count, const char *attribute = nullptr,
                     const char *component = nullptr) {
        LagfairValue value{};
        value.name = name;
        value.component = component;
        value.attribute = attribute;
        value.number_type = number_type(first);
        value.count = count;
        value.address = first;
        const auto game = game_.lock();
        return lagfair_game_add_value(game ? *game : nullptr, id_, &value);
    }

  private:
    static std::int32_t number_type(float *) { return LAGFAIR_NUMBER_TYPE_FLOAT; }
    static std::int32_t number_type(double *) { return LAGFAIR_NUMBER_TYPE_DOUBLE; }
    static std::int32_t number_type(std::int32_t *) { return LAGFAIR_NUMBER_TYPE_INT; }

    // Returns a vector's first number, which is `x`, `X` or element 0. Callers pass 0, which
    // matches `int` better than `long`, so a named member is preferred where a type has both.
    template <class T> static auto first_part(T &value, int) -> decltype((value.x)) {
        return value.x;
    }
    template <class T> static auto first_part(T &value, int) -> decltype((value.X)) {
        return value.X;
    }
    template <class T> static auto first_part(T &value, long) -> decltype(value[0]) {
        return value[0];
    }

    std::weak_ptr<LagfairGame *> game_;
    std::uint64_t id_;
};

// A ready-made bot. Positions are on one plane, with y pointing down.
class Autopilot : public detail::AutopilotMethods {
  public:
    // The flags say whether the game has keys to move along each axis.
    explicit Autopilot(LagfairStyle style, bool has_x_keys = true, bool has_y_keys = true)
        : AutopilotMethods(lagfair_autopilot_new, static_cast<std::int32_t>(style), has_x_keys,
                           has_y_keys) {}
};

} // namespace lagfair

#endif
