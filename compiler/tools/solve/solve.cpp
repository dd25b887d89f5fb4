// `relc solve`: its options, and its answer as text or JSON.
#include <algorithm>
#include <array>

#include "compiler/base/json.h"
#include "compiler/base/text.h"
#include "compiler/tools/command.h"
#include "compiler/tools/common/input.h"
#include "compiler/tools/play/error.h"
#include "compiler/tools/play/layout.h"
#include "compiler/tools/solve/search.h"

namespace relc {

using namespace play;

namespace {

struct SolveOptions {
  std::string file;
  std::string goal;
  SearchOptions search;
  int64_t megabytes = 1024;
  bool json = false;
  EngineChoice engine;
};

std::string result_json(const SolveOptions& options, const SearchResult& result) {
  constexpr std::array<const char*, 4> kStopNames = {"", "goal", "depth", "memory"};
  JsonWriter json;
  json.begin_object().key("states").integer(result.states).key("by_depth").begin_array();
  for (const int64_t count : result.by_depth) json.integer(count);
  json.end_array().key("ended").integer(result.ended);
  json.key("complete").boolean(result.stop == SearchResult::Stop::Complete);
  if (result.stop != SearchResult::Stop::Complete)
    json.key("stopped").string(kStopNames[static_cast<size_t>(result.stop)]);
  if (result.stop == SearchResult::Stop::Goal) {
    json.key("path").begin_array();
    for (const std::string& step : result.path) json.string(step);
    json.end_array();
  } else if (!options.goal.empty()) {
    json.key("path").null();
  }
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

ExitStatus solve(SolveOptions& options) {
  const std::shared_ptr<const Program> program = compile_and_report(options.file);
  if (program == nullptr) return ExitStatus::Failure;
  const std::unique_ptr<Rules> rules = load_rules(program, options.engine.rules_options());
  const Game game(*rules);
  options.search.byte_limit = static_cast<size_t>(options.megabytes) << 20;
  if (!options.goal.empty()) options.search.goal = game.find_measure(options.goal, "--goal");
  warn_if_unplayable(game);
  const SearchResult result = search(game, options.search);
  if (options.json) {
    if (result.stop == SearchResult::Stop::Memory) write_to(stderr, memory_note(options, result));
    write_to(stdout, result_json(options, result));
  } else {
    write_to(stdout, concat(depth_table(result.by_depth), '\n', grouped(result.states, "state"), ", ",
                            grouped(result.ended), " ended\n", conclusion(options, result)));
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
              {.names = "--json", .help = "Print JSON", .flag = &options->json},
          }),
          [options] { return report_errors(options->json, [&] { return solve(*options); }); }};
}

}  // namespace relc
