// A small game that shows how to use Lagfair's editor, input delay, playtests and bot.
// With --stand-in, the bot plays a playtest in a person's place, at full speed and with no window.

#include <iostream>
#include <lagfair.hpp>

#include "window.hpp"

constexpr double ROUND_S = 20;
constexpr double FRAMES_PER_SECOND = 60;

int main(int argc, char **argv) {
    const bool has_stand_in = argc > 1 && std::string(argv[1]) == "--stand-in";
    const std::string own_command = '"' + std::string(argv[0]) + '"';

    lagfair::GameSettings settings{};
    settings.name = "Balloons";
    settings.profile_path = "lagfair.toml";
    settings.development = true; // Leave this off in a shipped build.
    settings.trial_command = own_command.c_str();
    lagfair::Game game(settings);
    game.declare_rounds("pops", ROUND_S, /*lower_is_better=*/false, /*span=*/0);

    // The profile can pick these two values by the object's name and their own.
    Sky sky;
    lagfair::Entity balloon(game, "Balloon");
    balloon.add("hit_radius", sky.hit_radius);
    balloon.add("speed", sky.speed);

    lagfair::Autopilot bot(LAGFAIR_STYLE_AIM, /*has_x_keys=*/false, /*has_y_keys=*/false);
    bot.set_bounds(0, 0, WIDTH, HEIGHT);

    std::optional<Window> window;
    if (!game.is_running_trials() && !has_stand_in) {
        window.emplace();
    }
    // This is the mouse as the game sees it, after the input delay.
    Mouse mouse;
    for (long frame_number = 0; !window || !window->was_closed; frame_number++) {
        // With no window, frames run as fast as they can, and time is counted in frames.
        const double now_s = window ? Window::seconds() : frame_number / FRAMES_PER_SECOND;
        const lagfair::Frame frame = game.begin_frame(now_s);
        while (const auto message = game.take_message()) {
            std::cerr << "Lagfair: " << *message << '\n';
        }
        if (frame.should_quit) {
            break;
        }
        if (frame.starts_round) {
            sky.restart(frame.seed);
            mouse = Mouse();
        }

        // All input goes through Lagfair's queue, which delays it by the latency being tested.
        const Mouse real_mouse = window ? window->read_mouse() : Mouse();
        if (frame.is_played_by_bot || has_stand_in) {
            bot.see_target(sky.balloon_number, sky.balloon.x, sky.balloon.y, DRAWN_RADIUS);
            if (const auto controls = bot.step(game, mouse.position.x, mouse.position.y, 0)) {
                game.push_input(
                    Mouse{{controls->pointer_x, controls->pointer_y}, controls->action});
            }
        } else {
            game.push_input(real_mouse);
        }
        while (game.pop_input(mouse)) {
            // The step is 0 while a playtest waits between rounds, and clicks must not count then.
            if (frame.step_s > 0) {
                sky.handle_mouse(mouse);
            }
        }

        sky.step(static_cast<float>(frame.step_s));
        game.set_score(sky.pops);
        game.end_frame(frame.step_s);
        if (window) {
            window->draw(sky, mouse, game.overlay());
        }
    }
}
