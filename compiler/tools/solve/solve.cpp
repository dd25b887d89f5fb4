// `relc solve`: its options, and its answer as text or JSON.
#include <llvm/Support/FormatVariadic.h>

#include <algorithm>
#include <array>
#include <cmath>

#include "compiler/base/json.h"
#include "compiler/base/text.h"
#include "compiler/tools/command.h"
#include "compiler/tools/common/input.h"
#include "compiler/tools/play/error.h"
#include "compiler/tools/play/layout.h"
#include "compiler/tools/solve/search.h"
#include "compiler/tools/solve/values.h"
#include "runtime/engine/players.h"

namespace relc {

using namespace play;

namespace {

struct SolveOptions {
  std::string file;
  std::string goal;
  SearchOptions search;
  int64_t megabytes = 1024;
  bool json = false;
  bool chance = false;
  bool value = false;
  int64_t iterations = 1000;
  EngineChoice engine;
};

struct Solution {
  SearchResult search;
  bool covers_one_seed = false;
  std::optional<double> chance_of_goal;
  GameValue value;
};

/// To twelve digits, which leaves out the noise of summing.
double tidied(double number) {
  return std::abs(number) < 1e-12 ? 0 : std::stod(llvm::formatv("{0:e11}", number).str());
}

std::string result_json(const SolveOptions& options, const Game& game, const Solution& solution) {
  const SearchResult& result = solution.search;
  constexpr std::array<const char*, 4> kStopNames = {"", "goal", "depth", "memory"};
  JsonWriter json;
  json.begin_object().key("states").integer(result.states).key("by_depth").begin_array();
  for (const int64_t count : result.by_depth) json.integer(count);
  json.end_array().key("ended").integer(result.ended);
  json.key("complete").boolean(result.stop == SearchResult::Stop::Complete);
  if (result.stop != SearchResult::Stop::Complete)
    json.key("stopped").string(kStopNames[static_cast<size_t>(result.stop)]);
  if (result.stop == SearchResult::Stop::Goal || solution.chance_of_goal > 0) {
    json.key("path").begin_array();
    for (const std::string& step : result.path) json.string(step);
    json.end_array();
  } else if (!options.goal.empty()) {
    json.key("path").null();
  }
  if (solution.covers_one_seed) json.key("seed").raw(concat(options.search.seed));
  if (solution.chance_of_goal) json.key("probability").real(tidied(*solution.chance_of_goal));
  if (!solution.value.payoffs.empty()) {
    json.key("value").begin_object();
    for (size_t seat = 0; seat < game.seats.size(); ++seat)
      json.key(game.seats[seat]).real(tidied(solution.value.payoffs[seat]));
    json.end_object();
  }
  if (solution.value.exploitability) json.key("exploitability").real(tidied(*solution.value.exploitability));
  return json.end_object().text() + "\n";
}

std::string depth_table(const std::vector<int64_t>& by_depth) {
  constexpr size_t kRowsAtEachEnd = 20;
  std::vector<std::vector<std::string>> rows = {{"depth", "new states"}};
  for (size_t depth = 0; depth < by_depth.size(); ++depth) {
    if (depth == kRowsAtEachEnd && by_depth.size() > 2 * kRowsAtEachEnd) {
      rows.push_back({"...", "..."});
      depth = by_depth.size() - kRowsAtEachEnd;
    }
    rows.push_back({concat(depth), grouped(by_depth[depth])});
  }
  return aligned(rows);
}

std::string memory_note(const SolveOptions& options, const SearchResult& result) {
  return concat("Stopped for lack of memory, at about depth ", std::max<size_t>(result.by_depth.size(), 1) - 1,
                ". The limit is --memory=", options.megabytes, ", in megabytes.\n");
}

std::string conclusion(const SolveOptions& options, const SearchResult& result) {
  switch (result.stop) {
    case SearchResult::Stop::Complete:
      return concat("That is every reachable state",
                    options.goal.empty() ? "" : ", and in none is " + options.goal + " true", ".\n");
    case SearchResult::Stop::Depth:
      return concat("Stopped at depth ", options.search.depth,
                    options.goal.empty() ? "" : " without reaching " + options.goal, ".\n");
    case SearchResult::Stop::Memory: return memory_note(options, result);
    case SearchResult::Stop::Goal: break;
  }
  std::string text = concat("Reached ", options.goal, " in ", grouped(static_cast<int64_t>(result.path.size()), "step"),
                            result.path.empty() ? ".\n" : ":\n");
  for (const std::string& step : result.path) append(text, "  ", step, '\n');
  return text;
}

std::string findings(const SolveOptions& options, const Game& game, const Solution& solution) {
  const auto number = [](double value) { return JsonWriter().real(tidied(value)).text(); };
  SearchResult search = solution.search;
  const bool is_complete = search.stop == SearchResult::Stop::Complete;
  if (solution.chance_of_goal > 0) search.stop = SearchResult::Stop::Goal;
  std::string text = conclusion(options, search);
  if (solution.covers_one_seed)
    append(text, "The game draws random numbers, and this covers seed ", options.search.seed,
           " alone. --chance follows every draw.\n");
  if (solution.chance_of_goal > 0) {
    append(text, "With the best moves, its probability is ", is_complete ? "" : "at least ",
           number(*solution.chance_of_goal), ".\n");
  }
  for (size_t seat = 0; seat < solution.value.payoffs.size(); ++seat)
    append(text, "Value for ", game.seats[seat], ": ", number(solution.value.payoffs[seat]), '\n');
  if (solution.value.exploitability) {
    append(text, "Exploitability after ", grouped(options.iterations, "iteration"), ": ",
           number(*solution.value.exploitability), '\n');
  }
  return text;
}

Solution follow_chances(const SolveOptions& options, const Game& game, EveryDraw& draws) {
  const bool has_secrets = rel::has_secrets(game.schema);
  if (options.value && rel::course_of(game.schema).payoff < 0)
    throw PlayError{"--value needs `players` and a `payoff`"};
  if (options.value && has_secrets && game.seats.size() != 2)
    throw PlayError{"--value needs two players in a game with secrets"};
  if (options.value && options.search.goal) throw PlayError{"--value does not go with --goal"};
  const GameGraph graph = explore_chances(game, options.search, draws, options.value);
  Solution solution{graph.found};
  if (options.search.goal) solution.chance_of_goal = best_chance_of_goal(graph);
  if (!options.value) return solution;
  if (graph.found.stop != SearchResult::Stop::Complete) {
    throw PlayError{concat("--value needs every state, and the search stopped at the limit of ",
                           graph.found.stop == SearchResult::Stop::Depth ? "--depth" : "--memory")};
  }
  solution.value =
      has_secrets ? value_by_regret(graph, options.iterations, options.search.byte_limit) : value_by_induction(graph);
  return solution;
}

ExitStatus solve(SolveOptions& options) {
  const std::shared_ptr<const Program> program = compile_and_report(options.file);
  if (program == nullptr) return ExitStatus::Failure;
  const bool has_draws = draws_random_numbers(*program);
  const bool follows_chances = options.chance || options.value;
  EveryDraw draws;
  RulesOptions engine = options.engine.rules_options();
  if (has_draws && follows_chances) engine.draws = &draws;
  const std::unique_ptr<Rules> rules = load_rules(program, engine);
  const Game game(*rules);
  options.search.byte_limit = static_cast<size_t>(options.megabytes) << 20;
  if (!options.goal.empty()) options.search.goal = game.find_measure(options.goal, "--goal");
  warn_if_unplayable(game);
  const Solution solution =
      follows_chances ? follow_chances(options, game, draws) : Solution{search(game, options.search), has_draws};
  const SearchResult& result = solution.search;
  if (options.json) {
    if (result.stop == SearchResult::Stop::Memory) write_to(stderr, memory_note(options, result));
    write_to(stdout, result_json(options, game, solution));
  } else {
    write_to(stdout, concat(depth_table(result.by_depth), '\n', grouped(result.states, "state"), ", ",
                            grouped(result.ended), " ended\n", findings(options, game, solution)));
  }
  return ExitStatus::Success;
}

}  // namespace

Command solve_command() {
  auto options = std::make_shared<SolveOptions>();
  return {"solve", "Explore every reachable world",
          options->engine.after({
              {.names = "FILE", .help = "The rules", .text = &options->file, .required = true},
              {.names = "--goal",
               .help = "Find a shortest path to a world where this formula is true",
               .text = &options->goal,
               .value_name = "NAME"},
              {.names = "--depth",
               .help = "Take at most so many steps",
               .integer = &options->search.depth,
               .value_name = "N"},
              {.names = "--memory",
               .help = "Stop when the states take so many megabytes (default 1024)",
               .integer = &options->megabytes,
               .value_name = "MB",
               .min = 1,
               .max = 1 << 30},
              {.names = "--seed", .help = "The world's seed", .bits = &options->search.seed, .value_name = "N"},
              {.names = "--chance", .help = "Follow every way that each draw can fall", .flag = &options->chance},
              {.names = "--value", .help = "Find each player's payoff under best play", .flag = &options->value},
              {.names = "--iterations",
               .help = "For --value in a game with secrets (default 1000)",
               .integer = &options->iterations,
               .value_name = "N",
               .min = 1},
              {.names = "--json", .help = "Print JSON", .flag = &options->json},
          }),
          [options] { return report_errors(options->json, [&] { return solve(*options); }); }};
}

}  // namespace relc
