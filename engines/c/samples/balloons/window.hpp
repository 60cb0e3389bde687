// Shows the game and reads the mouse with SDL. It knows nothing of Lagfair.

#ifndef BALLOONS_WINDOW_HPP
#define BALLOONS_WINDOW_HPP

#define SDL_MAIN_HANDLED
#include <SDL.h>
#include <algorithm>
#include <stdexcept>
#include <string>

#include "sky.hpp"

class Window {
  public:
    bool was_closed = false;

    Window() {
        if (SDL_Init(SDL_INIT_VIDEO) != 0 ||
            SDL_CreateWindowAndRenderer(WIDTH, HEIGHT, 0, &window_, &renderer_) != 0) {
            throw std::runtime_error(SDL_GetError());
        }
        // The system's pointer would show where the hand is, without any input delay.
        SDL_ShowCursor(SDL_DISABLE);
    }
    Window(const Window &) = delete;
    ~Window() { SDL_Quit(); }

    static double seconds() { return SDL_GetTicks64() / 1000.0; }

    Mouse read_mouse() {
        // A click can begin and end within one frame.
        bool was_pressed = false;
        for (SDL_Event event; SDL_PollEvent(&event);) {
            was_closed |= event.type == SDL_QUIT;
            was_pressed |= event.type == SDL_MOUSEBUTTONDOWN;
        }
        int x = 0;
        int y = 0;
        const bool is_held = SDL_GetMouseState(&x, &y) != 0;
        return {{static_cast<float>(x), static_cast<float>(y)}, is_held || was_pressed};
    }

    void draw(const Sky &sky, const Mouse &mouse, std::string caption) {
        std::replace(caption.begin(), caption.end(), '\n', ' ');
        const std::string title = "Balloons: " + std::to_string(sky.pops) + "   " + caption;
        if (title != SDL_GetWindowTitle(window_)) {
            SDL_SetWindowTitle(window_, title.c_str());
        }
        set_colour(SKY_COLOUR);
        SDL_RenderClear(renderer_);
        draw_balloon(sky.balloon);
        draw_crosshair(mouse.position);
        SDL_RenderPresent(renderer_);
        SDL_Delay(PAUSE_BETWEEN_FRAMES_MS);
    }

  private:
    static constexpr SDL_Color SKY_COLOUR{150, 205, 240, 255};
    static constexpr SDL_Color BALLOON_COLOUR{220, 60, 70, 255};
    static constexpr SDL_Color LINE_COLOUR{30, 40, 60, 255};
    static constexpr float STRING_LENGTH = 2.5f * DRAWN_RADIUS;
    static constexpr float CROSSHAIR_LENGTH = 22;
    static constexpr float CROSSHAIR_THICKNESS = 2;
    static constexpr Uint32 PAUSE_BETWEEN_FRAMES_MS = 8;

    void set_colour(SDL_Color colour) {
        SDL_SetRenderDrawColor(renderer_, colour.r, colour.g, colour.b, colour.a);
    }

    void draw_balloon(Point centre) {
        set_colour(LINE_COLOUR);
        SDL_RenderDrawLineF(renderer_, centre.x, centre.y, centre.x, centre.y + STRING_LENGTH);

        // SDL has no function for a circle, so this fills one with horizontal lines.
        set_colour(BALLOON_COLOUR);
        for (float offset = -DRAWN_RADIUS; offset <= DRAWN_RADIUS; offset++) {
            const float half_width = std::sqrt(DRAWN_RADIUS * DRAWN_RADIUS - offset * offset);
            const float y = centre.y + offset;
            SDL_RenderDrawLineF(renderer_, centre.x - half_width, y, centre.x + half_width, y);
        }
    }

    void draw_crosshair(Point centre) {
        set_colour(LINE_COLOUR);
        fill_rectangle(centre, CROSSHAIR_LENGTH, CROSSHAIR_THICKNESS);
        fill_rectangle(centre, CROSSHAIR_THICKNESS, CROSSHAIR_LENGTH);
    }

    void fill_rectangle(Point centre, float width, float height) {
        const SDL_FRect rectangle{centre.x - width / 2, centre.y - height / 2, width, height};
        SDL_RenderFillRectF(renderer_, &rectangle);
    }

    SDL_Window *window_ = nullptr;
    SDL_Renderer *renderer_ = nullptr;
};

#endif
