// The search keeps only each state and its parent. A path's steps are found again by playing from the start, which
// also gives them the IDs that a real game has.
#include "compiler/tools/solve/search.h"

#include <algorithm>

#include "compiler/base/text.h"
#include "compiler/tools/play/layout.h"
#include "compiler/tools/play/play.h"
#include "compiler/tools/play/progress.h"
#include "compiler/tools/solve/state_codec.h"
#include "compiler/tools/solve/state_store.h"

namespace relc::play {
namespace {

using Stop = SearchResult::Stop;

/// Takes each possible step from `here` in `next`, and calls `visit(move)` until that returns false.
template <typename Visit>
void for_each_step(const Game& game, Play& here, Play& next, Visit visit) {
  if (here.ended()) return;
  const rel::MoveList& moves = here.moves();
  for (size_t index = 0; index < moves.size(); ++index) {
    next.copy_from(here);
    if (next.step(moves[index]) && !visit(moves[index])) return;
  }
  if (moves.size() != 0) return;
  next.copy_from(here);
  if (next.tick()) visit(rel::Move{game.tick, nullptr});
}

/// Two plays with transcripts, for going over a path again.
struct Replay {
  explicit Replay(const Game& game) : here(game, &here_transcript), next(game, &next_transcript) {}

  Reproduction here_transcript;
  Reproduction next_transcript;
  Play here;
  Play next;
};

class Search {
 public:
  Search(const Game& game, const SearchOptions& options, uint64_t random_state)
      : game_(game),
        options_(options),
        codec_(game.schema, random_state),
        store_(options.byte_limit),
        here_(game),
        next_(game) {}

  SearchResult run(Play& first) {
    admit(first);
    try {
      while (result_.stop == Stop::Complete && offset_ != store_.end()) explore_layer();
    } catch (const PlayError&) {
      fail_again_with_script();
      throw;
    }
    if (result_.stop == Stop::Goal) {
      Replay replay(game_);
      result_.path = retrace(last_added_, replay);
    }
    return std::move(result_);
  }

 private:
  /// The states from `offset_` on are one layer.
  void explore_layer() {
    if (depth_ == options_.depth) {
      result_.stop = layer_goes_on_ ? Stop::Depth : Stop::Complete;
      offset_ = store_.end();
      return;
    }
    const int64_t layer_size = result_.by_depth.back();
    ++depth_;
    layer_goes_on_ = false;
    for (int64_t done = 0; done < layer_size && result_.stop == Stop::Complete; ++done) {
      if (++explored_ % 64 == 0 && progress_.is_due()) show_progress(done, layer_size);
      here_.clear();
      if (!codec_.decode(store_.state(offset_).data(), here_.world())) throw out_of_memory_error();
      for_each_step(game_, here_, next_, [&](rel::Move) { return admit(next_); });
      offset_ = store_.after(offset_);
    }
  }

  /// Returns whether the search goes on.
  bool admit(Play& play) {
    const StateStore::Offset offset = store_.end();
    const StateStore::Added added = store_.add(codec_.encode(play.world()), offset_);
    if (added == StateStore::Added::Full) result_.stop = Stop::Memory;
    if (added != StateStore::Added::New) return added == StateStore::Added::Known;
    last_added_ = offset;
    ++result_.states;
    result_.by_depth.resize(depth_ + 1);
    ++result_.by_depth.back();
    const bool has_ended = play.ended();
    result_.ended += has_ended ? 1 : 0;
    layer_goes_on_ |= !has_ended;
    if (is_goal(play)) result_.stop = Stop::Goal;
    return result_.stop == Stop::Complete;
  }

  bool is_goal(Play& play) const { return options_.goal && play.read(*options_.goal) != 0; }

  /// Plays `replay.here` from a new world to a stored state, and returns the steps.
  std::vector<std::string> retrace(StateStore::Offset target, Replay& replay) {
    std::vector<StateStore::Offset> offsets;
    for (; target != 0; target = store_.parent(target)) offsets.push_back(target);
    std::reverse(offsets.begin(), offsets.end());
    std::vector<std::string> steps;
    std::vector<std::string> script;
    replay.here.start(options_.seed);
    for (const StateStore::Offset offset : offsets) {
      const StateStore::State wanted = store_.state(offset);
      for_each_step(game_, replay.here, replay.next, [&](rel::Move move) {
        const std::vector<uint64_t>& state = codec_.encode(replay.next.world());
        if (!std::equal(state.begin(), state.end(), wanted.begin(), wanted.end())) return true;
        steps.push_back(replay.next.describe(move));
        return false;
      });
      // The script is kept apart until the end, so that trying a step does not copy it.
      for (std::string& line : replay.next_transcript.script) script.push_back(std::move(line));
      replay.next_transcript.script.clear();
      replay.here.copy_from(replay.next);
    }
    replay.here_transcript.script = std::move(script);
    return steps;
  }

  void fail_again_with_script() {
    Replay replay(game_);
    retrace(offset_, replay);
    for_each_step(game_, replay.here, replay.next, [&](rel::Move) {
      replay.next.ended();
      is_goal(replay.next);
      return true;
    });
  }

  void show_progress(int64_t done, int64_t layer_size) {
    progress_.show(
        done, layer_size,
        concat("of depth ", depth_, ", ", grouped(result_.states), " states, ", store_.bytes() >> 20, " MB"));
  }

  const Game& game_;
  const SearchOptions& options_;
  StateCodec codec_;
  StateStore store_;
  Play here_;
  Play next_;
  Progress progress_;
  SearchResult result_;
  int64_t depth_ = 0;  ///< Of the states being added.
  int64_t explored_ = 0;
  bool layer_goes_on_ = false;     ///< Whether one of those has not ended.
  StateStore::Offset offset_ = 0;  ///< The state being explored.
  StateStore::Offset last_added_ = 0;
};

}  // namespace

SearchResult search(const Game& game, const SearchOptions& options) {
  Reproduction transcript;
  Play first(game, &transcript);
  first.start(options.seed);
  return Search(game, options, first.world().random_state()).run(first);
}

}  // namespace relc::play
