// The C interface to players: their moves, views and payoffs, and bots that play for them.
#include "runtime/api/api.h"
#include "runtime/api/host.h"
#include "runtime/bots/bot.h"
#include "runtime/view/view_text.h"

namespace rel {

struct Seats {
  explicit Seats(Allocator allocator) : moves(allocator), view(allocator), seen(allocator), bot(allocator) {}

  SeatMoves moves;
  PlayerView view;
  SeenWords seen;
  Bot bot;
};

namespace {

/// Null, with the failure noted, for a seat that the game does not have or without memory.
Seats* seats_for(Host& host, int32_t seat) {
  if (!has_seat(host.schema, seat)) {
    host.misuse("the game has no such seat");
    return nullptr;
  }
  host.free_seats = [](Host& owner) { unmake(owner, owner.seats); };
  if (host.seats == nullptr) host.seats = make_beside<Seats>(host);
  return host.seats;
}

/// Gives the host what `write` has put in its text about a player's view.
template <typename Write>
rel_status show_seen(void* world, int32_t seat, const char** text, Write write) {
  Host& host = host_of(world);
  *text = "";
  Seats* seats = seats_for(host, seat);
  if (seats == nullptr) return REL_FAULT;
  host.take_failure();
  host.text.clear();
  const bool is_written =
      seats->view.capture(host.engine, seat) && write(host, *seats) && host.text.terminated(nullptr) != nullptr;
  if (!is_written) return host.fault(Cause::OutOfMemory);
  host.world->site = {};
  *text = host.text.terminated();
  return REL_OK;
}

}  // namespace

REL_FUNCTION void rel_api_reseed(void* world, uint64_t seed) {
  Engine& engine = host_of(world).engine;
  engine.set_counters(engine.next_id(), seed);
}

REL_FUNCTION bool rel_api_is_asking(void* world) { return is_asking(host_of(world).engine); }

REL_FUNCTION int32_t rel_api_asked(void* world) { return asked_seat(host_of(world).engine); }

REL_FUNCTION rel_status rel_api_mover(void* world, const rel_move* move, int32_t* seat) {
  Host& host = host_of(world);
  if (!is_move(host.schema, *move)) return host.misuse("the game has no such move");
  return static_cast<rel_status>(find_mover(host.engine, {move->action, move->arguments}, *seat));
}

REL_FUNCTION rel_status rel_api_seat_payoff(void* world, int32_t seat, double* payoff) {
  Host& host = host_of(world);
  if (course_of(host.schema).payoff < 0) return host.misuse("the game has no payoff");
  if (seat < 0 || seat >= seat_count(host.schema)) return host.misuse("the game has no such seat");
  return static_cast<rel_status>(find_payoff(host.engine, seat, *payoff));
}

REL_FUNCTION rel_status rel_api_seat_moves(void* world, int32_t seat, const rel_move** moves, size_t* count) {
  Host& host = host_of(world);
  *moves = nullptr;
  *count = 0;
  Seats* seats = seats_for(host, seat);
  if (seats == nullptr) return REL_FAULT;
  host.take_failure();
  return host.hand_out(seats->moves.find(host.engine, seat), seats->moves, moves, count);
}

REL_FUNCTION rel_status rel_api_view(void* world, int32_t seat, const char** json) {
  return show_seen(world, seat, json, [seat](Host& host, Seats& seats) {
    if (host.write_received_view == nullptr || !host.write_received_view(host, seat)) write_view(host.text, seats.view);
    return true;
  });
}

REL_FUNCTION rel_status rel_api_seen_output(void* world, int32_t seat, const char** lines) {
  return show_seen(world, seat, lines, [](Host& host, Seats& seats) {
    if (!seats.view.see_output(host.engine, seats.seen)) return false;
    write_seen_output(host.text, host.schema, seats.seen);
    return true;
  });
}

REL_FUNCTION rel_status rel_api_seen_move(void* world, int32_t seat, const rel_move* move, const char** text) {
  int32_t mover = kAnyone;
  *text = "";
  if (const rel_status status = rel_api_mover(world, move, &mover); status != REL_OK) return status;
  return show_seen(world, seat, text, [&](Host& host, Seats& seats) {
    if (!seats.view.see_move(host.engine, {move->action, move->arguments}, mover, seats.seen)) return false;
    write_seen_move(host.text, host.schema, move->action, seats.seen);
    return true;
  });
}

REL_FUNCTION rel_status rel_api_choose(void* world, int32_t seat, const char* bot, uint64_t seed, rel_move* move) {
  Host& host = host_of(world);
  Strategy strategy;
  host.text.clear();
  if (!parse_strategy(host.schema, bot, {}, strategy, host.text)) return host.misuse(host.text.terminated("?"));
  const rel_move* moves = nullptr;
  size_t count = 0;
  if (const rel_status status = rel_api_seat_moves(world, seat, &moves, &count); status != REL_OK) return status;
  if (count == 0) return host.fail(REL_REFUSED, REL_REQUIRED, "the player has no move");
  size_t choice = 0;
  Seats& seats = *host.seats;
  if (!seats.bot.choose(host.engine, seat, seats.moves, strategy, seed, choice))
    return host.misuse(seats.bot.error().terminated("?"));
  host.world->site = {};
  *move = moves[choice];
  return REL_OK;
}

}  // namespace rel
