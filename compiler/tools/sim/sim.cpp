// `relc sim`: its options, and where its reports go.
#include <charconv>

#include "compiler/base/text.h"
#include "compiler/tools/command.h"
#include "compiler/tools/common/input.h"
#include "compiler/tools/play/error.h"
#include "compiler/tools/sim/page.h"
#include "compiler/tools/sim/simulate.h"
#include "compiler/tools/sim/summary.h"
#include "compiler/tools/sim/variants.h"

namespace relc {

using namespace play;

namespace {

struct SimOptions {
  std::string file;
  Experiment experiment;
  bool has_runs = false;
  bool has_steps = false;
  bool has_seed = false;
  Workload workload;
  std::string setting;
  std::string shard;
  std::string part;
  std::vector<std::string> parts;
  std::string html;
  std::string csv;
  bool json = false;
  EngineChoice engine;
  std::shared_ptr<const SourceSet> sources = std::make_shared<SourceSet>();
};

bool parse_count(std::string_view text, int64_t& number) {
  const std::from_chars_result result = std::from_chars(text.begin(), text.end(), number);
  return result.ec == std::errc() && result.ptr == text.end() && number >= 0;
}

/// Batch systems count from 0 or from 1, so shard N is shard 0.
bool parse_shard(std::string_view text, Shard& shard) {
  const std::vector<std::string_view> halves = split(text, '/');
  if (halves.size() != 2 || !parse_count(halves[0], shard.index) || !parse_count(halves[1], shard.count)) return false;
  if (shard.count == 0 || shard.index > shard.count) return false;
  shard.index %= shard.count;
  return true;
}

/// Returns what is wrong with the options, if anything.
std::string check_usage(SimOptions& options) {
  if (!options.setting.empty() && options.setting.find('=') == std::string::npos) return "--set takes NAME=A,B,C";
  if (!options.parts.empty()) {
    const bool has_others = !options.shard.empty() || !options.part.empty();
    return has_others ? "--merge does not go with --shard or -o" : "";
  }
  if (options.file.empty()) return "give a FILE, or --merge";
  if (!options.shard.empty() && options.part.empty()) return "--shard needs -o PART";
  if (!options.shard.empty() && !parse_shard(options.shard, options.workload.shard)) {
    return concat("--shard takes I/N, with I from 0 to N, and not `", options.shard, '`');
  }
  const bool has_report = options.json || !options.html.empty() || !options.csv.empty();
  return !options.part.empty() && has_report ? "-o writes a part: give --json, --csv and --html to --merge" : "";
}

void write_result(const SimOptions& options, const std::string& path, const std::string& contents) {
  const std::string error = write_report(path, contents, *options.sources);
  if (!error.empty()) throw PlayError{error};
}

void write_reports(const SimOptions& options, const std::vector<Tally>& tallies) {
  write_to(stdout, options.json ? summary_json(tallies) : summary_text(tallies));
  if (!options.csv.empty()) write_result(options, options.csv, summary_csv(tallies));
  if (!options.html.empty()) write_result(options, options.html, summary_page(tallies));
}

/// The parts say all that is needed. Rules and options that are given as well must be the ones that made them.
void merge(const SimOptions& options) {
  const std::vector<Tally> tallies = merge_parts(options.parts);
  const Experiment& made = tallies.back().experiment;
  const Experiment& given = options.experiment;
  if (!options.file.empty() && (given.constant == made.constant || !given.constant.empty()) &&
      given.rules_hash != made.rules_hash) {
    throw PlayError{concat("the parts come from other rules than those in ", options.file)};
  }
  if ((options.has_runs && given.runs != made.runs) || (options.has_steps && given.steps != made.steps) ||
      (options.has_seed && given.seed != made.seed) || (!given.maximize.empty() && given.maximize != made.maximize) ||
      (!given.bots.empty() && given.bots != made.bots)) {
    throw PlayError{"the parts come from other options: " + describe(made)};
  }
  write_reports(options, tallies);
}

ExitStatus sim(SimOptions& options) {
  if (const std::string problem = check_usage(options); !problem.empty()) {
    fail_with(problem + "\nSee 'relc sim --help'.");
    return ExitStatus::Usage;
  }
  const std::vector<Variant> variants =
      options.file.empty() ? std::vector<Variant>{} : compile_variants(options.file, options.setting);
  if (!options.file.empty() && variants.empty()) return ExitStatus::Failure;
  options.workload.takes_samples = !options.html.empty() || !options.part.empty();
  std::vector<Tally> tallies;
  for (const auto& [constant, value, program] : variants) {
    options.sources = program->sources;
    const std::unique_ptr<Rules> rules = load_rules(program, options.engine.rules_options());
    Experiment& experiment = options.experiment;
    experiment.game = program->sources->file(0).base_name();
    experiment.rules_hash = rules->schema().rules_hash.get();
    experiment.constant = constant;
    experiment.value = value;
    if (!options.parts.empty()) continue;
    const Game game(*rules);
    if (tallies.empty()) warn_if_unplayable(game);
    tallies.push_back(simulate(game, experiment, options.workload));
  }
  if (!options.parts.empty()) {
    merge(options);
  } else if (options.part.empty()) {
    write_reports(options, tallies);
  } else {
    write_result(options, options.part, encode_part(options.workload.shard, std::move(tallies)));
  }
  return ExitStatus::Success;
}

}  // namespace

Command sim_command() {
  constexpr int64_t kMost = int64_t{1} << 60;
  auto options = std::make_shared<SimOptions>();
  Experiment& experiment = options->experiment;
  return {"sim", "Play many games, and report the distributions",
          options->engine.after({
              {.names = "FILE", .help = "The rules", .text = &options->file},
              {.names = "--runs",
               .help = "How many games to play (default 1000)",
               .integer = &experiment.runs,
               .value_name = "N",
               .min = 1,
               .max = kMost,
               .given = &options->has_runs},
              {.names = "--steps",
               .help = "The most steps in a game (default 1000)",
               .integer = &experiment.steps,
               .value_name = "N",
               .max = kMost,
               .given = &options->has_steps},
              {.names = "--seed",
               .help = "Decides every game",
               .bits = &experiment.seed,
               .value_name = "N",
               .given = &options->has_seed},
              {.names = "--jobs",
               .help = "How many threads to use (default: one for each core)",
               .integer = &options->workload.jobs,
               .value_name = "N",
               .min = 1},
              {.names = "--maximize",
               .help = "Pick the move that leaves this formula or global highest",
               .text = &experiment.maximize,
               .value_name = "NAME"},
              {.names = "--bot",
               .help = "How all players, or one, choose: random, greedy:NAME or mcts:N",
               .each = &experiment.bots,
               .value_name = "[SEAT:]KIND"},
              {.names = "--set",
               .help = "Compare the values of a constant",
               .text = &options->setting,
               .value_name = "NAME=A,B,C"},
              {.names = "--html", .help = "Write a page with charts", .text = &options->html, .value_name = "OUT"},
              {.names = "--csv", .help = "Write the summary as CSV", .text = &options->csv, .value_name = "OUT"},
              {.names = "--json", .help = "Print JSON", .flag = &options->json},
              {.names = "--shard", .help = "Play only share I of N", .text = &options->shard, .value_name = "I/N"},
              {.names = "-o,--output",
               .help = "Write a part for --merge, instead of a report",
               .text = &options->part,
               .value_name = "PART"},
              {.names = "--merge",
               .help = "Report on the parts that the shards wrote",
               .texts = &options->parts,
               .value_name = "PART"},
          }),
          [options] { return report_errors(options->json, [&] { return sim(*options); }); }};
}

}  // namespace relc
