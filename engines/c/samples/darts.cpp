// A dartboard that `lagfair edit` can tune while it runs. Usage: darts PROFILE [SECONDS]

#include <chrono>
#include <cstdlib>
#include <iostream>
#include <lagfair.hpp>
#include <thread>

constexpr double BASE_RADIUS = 10;
constexpr double LATENCY_MS = 60;
constexpr double FRAME_S = 0.02;
constexpr double DEFAULT_LENGTH_S = 2;

int main(int argc, char **argv) {
    const auto profile = lagfair::Profile::load(argc > 1 ? argv[1] : "lagfair.toml");
    if (!profile) {
        std::cerr << lagfair::last_error() << ". The game runs unscaled\n";
    }
    lagfair::Player player(profile);
    // Leave the editor out of a shipped build.
    lagfair::Editor editor("darts");

    const double length_s = argc > 2 ? std::atof(argv[2]) : DEFAULT_LENGTH_S;
    double printed_radius = 0;
    for (double now_s = 0; now_s < length_s; now_s += FRAME_S) {
        const bool editor_wants_catalogue = editor.poll(now_s, player);
        if (editor_wants_catalogue) {
            editor.add_attribute("hitbox", {BASE_RADIUS});
            editor.send_catalogue();
        }

        // A real game gets samples from its streaming host, or from `lagfair probe` through
        // lagfair::Listener::feed.
        player.sample(now_s, LATENCY_MS);
        player.update(now_s);

        const double radius = player.scale("hitbox", BASE_RADIUS);
        if (radius != printed_radius) {
            std::cout << "The radius is " << radius << std::endl;
            printed_radius = radius;
        }
        std::this_thread::sleep_for(std::chrono::duration<double>(FRAME_S));
    }
}
