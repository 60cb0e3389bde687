// A dartboard that `lagfair edit` can tune while it runs. Usage: darts PROFILE [SECONDS]

#include <chrono>
#include <cstdlib>
#include <iostream>
#include <lagfair.hpp>
#include <thread>

int main(int argc, char **argv) {
    const auto profile = lagfair::Profile::load(argc > 1 ? argv[1] : "lagfair.toml");
    if (!profile) {
        std::cerr << lagfair::last_error() << ". The game runs unscaled\n";
    }
    lagfair::Player player(profile);
    lagfair::Editor editor("darts"); // in development builds only

    const double length_s = argc > 2 ? std::atof(argv[2]) : 2;
    double shown = 0;
    for (double now_s = 0; now_s < length_s; now_s += 0.02) {
        if (editor.poll(now_s, player)) {
            editor.add_attribute("hitbox", {10});
            editor.send_catalogue();
        }
        player.sample(now_s, 60); // or lagfair::Listener::feed, with `lagfair probe`
        player.update(now_s);
        if (const double radius = player.scale("hitbox", 10); radius != shown) {
            std::cout << "The radius is " << (shown = radius) << std::endl;
        }
        std::this_thread::sleep_for(std::chrono::milliseconds(20));
    }
}
