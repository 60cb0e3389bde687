// The game's rules, which know nothing of Lagfair: click as many balloons as you can.

#ifndef BALLOONS_SKY_HPP
#define BALLOONS_SKY_HPP

#include <cmath>
#include <cstdint>
#include <random>

constexpr float WIDTH = 800;
constexpr float HEIGHT = 600;
constexpr float DRAWN_RADIUS = 24;
constexpr float MAX_LEAN_RADIANS = 0.8f;

struct Point {
    float x;
    float y;
};

struct Mouse {
    Point position{WIDTH / 2, HEIGHT / 2};
    bool is_down = false;
};

class Sky {
  public:
    // How near to a balloon's centre a click must be.
    float hit_radius = DRAWN_RADIUS;
    // The balloon's speed, in pixels per second.
    float speed = 140;

    Point balloon{};
    // Counts the balloons, so that a bot can tell a new one from the last.
    std::uint64_t balloon_number = 0;
    int pops = 0;

    Sky() { restart(std::random_device()()); }

    void restart(std::uint32_t seed) {
        random_.seed(seed);
        pops = 0;
        was_down_ = false;
        launch();
    }

    // Pops the balloon if the mouse has just been clicked on it.
    void handle_mouse(const Mouse &mouse) {
        const bool clicked = mouse.is_down && !was_down_;
        was_down_ = mouse.is_down;
        if (clicked &&
            std::hypot(mouse.position.x - balloon.x, mouse.position.y - balloon.y) <= hit_radius) {
            pops++;
            launch();
        }
    }

    void step(float seconds) {
        balloon.x += heading_.x * speed * seconds;
        balloon.y += heading_.y * speed * seconds;
        if (balloon.x < 0 || balloon.x > WIDTH || balloon.y < 0 || balloon.y > HEIGHT) {
            launch();
        }
    }

  private:
    // The standard library's distributions differ between compilers. This one does not, so a seed
    // gives the same round everywhere.
    float random_between(float low, float high) {
        constexpr int STEPS = 10000;
        return low + (high - low) * static_cast<float>(random_() % STEPS) / STEPS;
    }

    // Starts a new balloon in the lower half of the window, heading roughly upwards.
    void launch() {
        balloon_number++;
        balloon = {random_between(0.2f * WIDTH, 0.8f * WIDTH),
                   random_between(0.5f * HEIGHT, 0.9f * HEIGHT)};
        const float lean = random_between(-MAX_LEAN_RADIANS, MAX_LEAN_RADIANS);
        heading_ = {std::sin(lean), -std::cos(lean)};
    }

    std::mt19937 random_;
    Point heading_{};
    bool was_down_ = false;
};

#endif
