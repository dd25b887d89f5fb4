// Plays skirmish.rel in an SDL2 window, drawn straight from the world's columns. You are blue.
//
//   relc build skirmish.rel --emit=lib -o skirmish
//   c++ -std=c++17 skirmish_sdl.cpp skirmish.a $(sdl2-config --cflags --libs) -o skirmish_sdl
//
// 1, 2 and 3 recruit a pike, an archer and a rider. Q, A and Z send the army north, to the centre and south.
// `skirmish_sdl TICKS PICTURE.bmp` lets the computer play both sides at full speed, and saves the last frame.
#include <SDL.h>

#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <string>

#include "skirmish.h"

namespace {

constexpr int kPixelsInUnit = 14;
constexpr int kWidth = 64 * kPixelsInUnit;
constexpr int kHeight = 40 * kPixelsInUnit;
constexpr Uint32 kTickMilliseconds = 50;
constexpr SDL_Color kGrass = {34, 52, 40, 255};
constexpr SDL_Color kChalk = {225, 225, 210, 255};
constexpr SDL_Color kSideColours[] = {{90, 150, 255, 255}, {255, 110, 95, 255}};

/// One scalar of each row, read in place. The rules store it in as few bytes as its range allows.
class Column : public rel_column {
 public:
  int64_t operator[](size_t row) const {
    switch (element) {
      case REL_U8: return read<uint8_t>(row);
      case REL_I8: return read<int8_t>(row);
      case REL_U16: return read<uint16_t>(row);
      case REL_I16: return read<int16_t>(row);
      case REL_U32: return read<uint32_t>(row);
      case REL_I32: return read<int32_t>(row);
      default: return read<int64_t>(row);
    }
  }

 private:
  template <typename Stored>
  Stored read(size_t row) const {
    Stored value;
    std::memcpy(&value, static_cast<const char*>(data) + row * stride, sizeof value);
    return value;
  }
};

struct Positions {
  Positions(skirmish_world* world, rel_status (*column)(skirmish_world*, size_t, rel_column*)) {
    column(world, 0, &x);
    column(world, 1, &y);
  }

  /// Calls `draw(row, point)` for each row that holds an object.
  template <typename Draw>
  void for_each(Draw draw) const {
    for (size_t row = 0; row < x.count; ++row) {
      if (x.live[row] != 0) draw(row, SDL_Point{pixels(x[row]), pixels(y[row])});
    }
  }

  static int pixels(rel_fixed units) { return static_cast<int>(units * kPixelsInUnit / REL_FIXED_ONE); }

  Column x;
  Column y;
};

void fill(SDL_Renderer* renderer, SDL_Color colour, SDL_Point middle, int width, int height) {
  const SDL_Rect box = {middle.x - width / 2, middle.y - height / 2, width, height};
  SDL_SetRenderDrawColor(renderer, colour.r, colour.g, colour.b, colour.a);
  SDL_RenderFillRect(renderer, &box);
}

void draw(SDL_Renderer* renderer, skirmish_world* world) {
  fill(renderer, kGrass, {kWidth / 2, kHeight / 2}, kWidth, kHeight);

  constexpr int kColumns = 16;
  constexpr int kCell = kWidth / kColumns;
  int64_t walls[kColumns * 10];
  skirmish_get_walls(world, walls);
  for (int cell = 0; cell < kColumns * 10; ++cell) {
    const SDL_Point middle = {cell % kColumns * kCell + kCell / 2, cell / kColumns * kCell + kCell / 2};
    if (walls[cell] != 0) fill(renderer, kChalk, middle, kCell, kCell);
  }

  Column grip;
  skirmish_column_Flag_grip(world, &grip);
  Positions(world, skirmish_column_Flag_pos).for_each([&](size_t row, SDL_Point at) {
    const int size = static_cast<int>(std::abs(grip[row]));
    fill(renderer, kChalk, at, 44, 44);
    fill(renderer, kSideColours[grip[row] < 0 ? skirmish_Side_red : skirmish_Side_blue], at, size, size);
  });

  Column side;
  Column role;
  Column health;
  skirmish_column_Unit_side(world, &side);
  skirmish_column_Unit_role(world, &role);
  skirmish_column_Unit_health(world, &health);
  Positions(world, skirmish_column_Unit_pos).for_each([&](size_t row, SDL_Point at) {
    const int width = role[row] == skirmish_Role_rider ? 20 : 10;
    const int height = role[row] == skirmish_Role_pike ? 20 : 10;
    fill(renderer, kGrass, at, width + 2, height + 2);
    fill(renderer, kSideColours[side[row]], at, width, height);
    fill(renderer, kChalk, {at.x, at.y - 14}, static_cast<int>(health[row] / 4), 2);
  });

  Positions(world, skirmish_column_Arrow_pos).for_each([&](size_t, SDL_Point at) { fill(renderer, kChalk, at, 3, 3); });
}

std::string score_line(skirmish_world* world) {
  int64_t points[2];
  int64_t gold[2];
  skirmish_get_points(world, points);
  skirmish_get_gold(world, gold);
  return "blue " + std::to_string(points[skirmish_Side_blue]) + ", red " + std::to_string(points[skirmish_Side_red]) +
         "; " + std::to_string(gold[skirmish_Side_blue]) + " gold";
}

/// A refusal changes nothing, so the computer need not count its gold.
void play_for(skirmish_world* world, skirmish_Side side) {
  int64_t clock = 0;
  skirmish_get_clock(world, &clock);
  skirmish_do_recruit(world, side, static_cast<skirmish_Role>((clock / 150 + side) % 3));
  skirmish_do_order(world, side, static_cast<skirmish_Post>((clock / (300 + 50 * side) + 1) % 3));
}

void press(skirmish_world* world, SDL_Keycode key) {
  switch (key) {
    case SDLK_1: skirmish_do_recruit(world, skirmish_Side_blue, skirmish_Role_pike); break;
    case SDLK_2: skirmish_do_recruit(world, skirmish_Side_blue, skirmish_Role_archer); break;
    case SDLK_3: skirmish_do_recruit(world, skirmish_Side_blue, skirmish_Role_rider); break;
    case SDLK_q: skirmish_do_order(world, skirmish_Side_blue, skirmish_Post_north); break;
    case SDLK_a: skirmish_do_order(world, skirmish_Side_blue, skirmish_Post_centre); break;
    case SDLK_z: skirmish_do_order(world, skirmish_Side_blue, skirmish_Post_south); break;
    default: break;
  }
}

void play(SDL_Window* window, SDL_Renderer* renderer, skirmish_world* world) {
  for (Uint64 due = SDL_GetTicks64();; SDL_Delay(5)) {
    for (SDL_Event event; SDL_PollEvent(&event) != 0;) {
      if (event.type == SDL_QUIT) return;
      if (event.type == SDL_KEYDOWN) press(world, event.key.keysym.sym);
    }
    if (SDL_GetTicks64() < due) continue;
    due += kTickMilliseconds;
    play_for(world, skirmish_Side_red);
    const bool goes_on = skirmish_do_tick(world) == REL_OK;
    SDL_SetWindowTitle(
        window,
        (score_line(world) + "; " + (goes_on ? "keys 1 2 3, Q A Z" : skirmish_world_error(world)->message)).c_str());
    draw(renderer, world);
    SDL_RenderPresent(renderer);
  }
}

bool demonstrate(SDL_Renderer* renderer, skirmish_world* world, long ticks, const char* picture) {
  for (long tick = 0; tick < ticks; ++tick) {
    play_for(world, skirmish_Side_blue);
    play_for(world, skirmish_Side_red);
    skirmish_do_tick(world);
  }
  draw(renderer, world);
  std::printf("%s; %zu units\n", score_line(world).c_str(), skirmish_count_Unit(world));
  SDL_Surface* frame = SDL_CreateRGBSurfaceWithFormat(0, kWidth, kHeight, 24, SDL_PIXELFORMAT_BGR24);
  const bool saved = frame != nullptr &&
                     SDL_RenderReadPixels(renderer, nullptr, SDL_PIXELFORMAT_BGR24, frame->pixels, frame->pitch) == 0 &&
                     SDL_SaveBMP(frame, picture) == 0;
  SDL_FreeSurface(frame);
  return saved;
}

}  // namespace

int main(int argc, char** argv) {
  if (argc != 1 && argc != 3) {
    std::fputs("usage: skirmish_sdl [TICKS PICTURE.bmp]\n", stderr);
    return 2;
  }
  SDL_Window* window = nullptr;
  SDL_Renderer* renderer = nullptr;
  skirmish_world* world = skirmish_world_new(0);
  bool ok = world != nullptr && SDL_Init(SDL_INIT_VIDEO) == 0 &&
            SDL_CreateWindowAndRenderer(kWidth, kHeight, 0, &window, &renderer) == 0;
  if (ok && argc == 3) ok = demonstrate(renderer, world, std::strtol(argv[1], nullptr, 10), argv[2]);
  if (ok && argc == 1) play(window, renderer, world);
  if (!ok) std::fprintf(stderr, "skirmish_sdl: %s\n", world == nullptr ? "no memory for a world" : SDL_GetError());
  skirmish_world_free(world);
  SDL_Quit();
  return ok ? 0 : 1;
}
