#include "compiler/tools/explain/remarks.h"

#include <algorithm>
#include <tuple>
#include <utility>

#include "compiler/base/text.h"

namespace relc::explain {
namespace {

using optimise::Attempt;
using optimise::Obstacle;

/// One kind of optimisation, by its name in JSON and by what is said of code that has had it.
struct Topic {
  std::string_view kind;
  std::string_view participle;
};

constexpr Topic kFused{"fused", "fused"};
constexpr Topic kVectorised{"vectorised", "vectorised"};
constexpr Topic kSearched{"searched", "searched"};
constexpr Topic kFastForward{"fast_forward", "fast-forwarded"};

WordedRemark done(Topic topic, std::string message) {
  return {topic.kind, std::string(topic.participle), true, std::move(message)};
}

WordedRemark not_done(Topic topic, std::string message) {
  return {topic.kind, concat("not ", topic.participle), false, std::move(message)};
}

std::string obstacle_text(Obstacle obstacle) {
  switch (obstacle) {
    case Obstacle::None: break;
    case Obstacle::MakesObjects: return "it makes objects";
    case Obstacle::ErasesObjects: return "it erases objects";
    case Obstacle::WritesOutput: return "it emits or prints";
    case Obstacle::DrawsRandom: return "it draws random numbers";
    case Obstacle::Call: return "it makes a call that is too large to inline";
    case Obstacle::Savepoint: return "it has a `try` or `can` that may have to undo";
    case Obstacle::EarlyExit: return "it can stop early";
    case Obstacle::InnerLoop: return "it has a loop inside";
    case Obstacle::Lookup: return "each row looks up another object";
    case Obstacle::AlwaysFails: return "it always fails";
    case Obstacle::SharedCell: return "rows share a float or an element of a local array";
    case Obstacle::OtherRowsField: return "rows reach into what other rows change";
    case Obstacle::VaryingIndex: return "it indexes an array by a value that is not constant";
    case Obstacle::LargeArrayField: return "it uses a large array field";
    case Obstacle::ScanResult: return "it takes in the results of a scan";
    case Obstacle::VaryingArray: return "each row indexes an array that is not constant";
    case Obstacle::ArrayArgument: return "it indexes an array argument";
    case Obstacle::RunningValue: return "a row depends on what earlier rows left in a global or variable";
    case Obstacle::RunningCheck: return "a check depends on what earlier rows left in a global or variable";
    case Obstacle::SlowCheck: return "a check would have to be worked out twice, and slowly";
    case Obstacle::SharedElement: return "one iteration may reach an element that another changes";
    case Obstacle::ScatteredIndex: return "an index does not go along with the counter";
    case Obstacle::WorksOnFarRows: return "a row that is far away may still have an effect, or fault";
    case Obstacle::NoFieldBounded: return "its tests bound no field";
    case Obstacle::MovesRows: return "it spawns the kind that it goes through";
    case Obstacle::SumsFloats: return "it sums floats, which round at each step";
    case Obstacle::UsesScratch: return "it sorts, searches or queues events";
    case Obstacle::ChangesVar: return "it changes a `var` parameter";
    case Obstacle::StepsAlongArray: return "each iteration is at another element of an array";
    case Obstacle::InnerFastForwards: return "the loops inside it are fast-forwarded instead";
    case Obstacle::TooShort: return "it is too short to gain";
  }
  return {};
}

struct Wording {
  const Program& program;

  WordedRemark operator()(const optimise::LoopsFused& fused) const {
    const auto line = [&](Span loop) { return concat(program.sources->line(loop)); };
    return done(kFused, concat("the loops at lines ", join(fused.loops, ", ", line), " are one pass"));
  }

  WordedRemark operator()(const optimise::MadeBulk& bulk) const {
    std::vector<std::string_view> checks;
    if (bulk.uses_bounds) checks.emplace_back("the columns' bounds rule out overflow before it starts");
    if (bulk.tests_rows) checks.emplace_back("a pass that only reads checks each row first");
    if (checks.empty()) checks.emplace_back("no row can fail");
    const std::string message = "it has no branches, and " + join(checks, ", and ");
    if (!bulk.has_scalar_work) return done(kVectorised, message);
    return not_done(kVectorised, "it divides or rounds, which vector units cannot; but " + message);
  }

  WordedRemark operator()(optimise::Sifted) const {
    return done(kVectorised, "a vector pass finishes the rows that skip its branch, and the others go one at a time");
  }

  WordedRemark operator()(optimise::LookedUp) const {
    return done({"lookup", "looked up"}, "only one row can change, so the loop is a lookup of its ID");
  }

  WordedRemark operator()(optimise::Scanned scanned) const {
    return done({"scan", "scanned"}, concat("the matches of every object are folded in one scan of `",
                                            program.object_types[scanned.relation].name, "`"));
  }

  WordedRemark operator()(const optimise::Searched& searched) const {
    return done(kSearched, concat("an index on ", join(searched.columns, ", "),
                                  " finds the rows that can pass, where that is quicker than a scan",
                                  searched.is_renewed ? "; it is asked again after each row that does" : ""));
  }

  WordedRemark operator()(optimise::Joined joined) const {
    return done(kSearched, concat("the facts of `", program.object_types[joined.relation].name,
                                  "` give the rows that can pass, where that is quicker than a scan"));
  }

  WordedRemark operator()(const optimise::Reused& reused) const {
    return done({"reused", "reused"},
                concat("this is worked out once for ", reused.keys.empty() ? "" : "each value of ",
                       join(reused.keys, ", "), reused.keys.empty() ? "" : " in ", "the loop around it"));
  }

  WordedRemark operator()(const optimise::PrefixShared& shared) const {
    return done(
        {"hoist_guard", "hoisted"},
        concat("moves are listed with the first changes made once, ahead of the loop over `", shared.argument, '`'));
  }

  WordedRemark operator()(const optimise::Narrowed& narrowed) const {
    return done({"narrowed", "narrowed"},
                concat("the loop", narrowed.counter.empty() ? "" : concat(" over `", narrowed.counter, '`'),
                       " runs only between the bounds that its tests give"));
  }

  WordedRemark operator()(const optimise::Tabulated& table) const {
    return done({"tabulated", "tabulated"},
                concat("a table", table.keys.empty() ? "" : " by ", join(table.keys, ", "), " leaves ", table.percent,
                       "% of the values of ", table.argument.empty() ? "an argument" : concat('`', table.argument, '`'),
                       " to try"));
  }

  WordedRemark operator()(optimise::PassesForEveryArgument /*unused*/) const {
    return done({"proved", "proved"}, "no list of arguments makes this fault, so listing moves need not run it");
  }

  WordedRemark operator()(optimise::Unrolled unrolled) const {
    return done({"unrolled", "unrolled"}, concat("a loop is written out ", unrolled.iterations, " times"));
  }

  WordedRemark operator()(const optimise::FastForwarded& skipped) const {
    return done(
        kFastForward,
        concat("iterations are skipped by powers of its matrix while each slot grows as a polynomial or goes round a "
               "short cycle, and run step by step while one does not",
               skipped.is_row_by_row ? "; in a long run each object jumps by itself" : "",
               skipped.power.empty() ? "" : "; to the power n, it gives ", join(skipped.power, ", ")));
  }

  WordedRemark operator()(const optimise::GuardHoisted& hoisted) const {
    return done({"hoist_guard", "hoisted"},
                hoisted.argument.empty()
                    ? "the guard is tested ahead of a loop over an argument"
                    : concat("moves are listed with this guard ahead of the loop over `", hoisted.argument, '`'));
  }

  WordedRemark operator()(optimise::HoistingStopped) const {
    return not_done({"hoist_guard", "hoisted"},
                    "guards from here on are tested for each list of arguments: this may fault, or cannot be followed "
                    "until the last is known");
  }

  WordedRemark operator()(optimise::ReducedToGuards) const {
    return done({"guards_only", "reduced"}, "`can` is reduced to its guards");
  }

  WordedRemark operator()(optimise::Declined declined) const {
    const std::string reason = obstacle_text(declined.obstacle);
    switch (declined.attempt) {
      case Attempt::Fuse: return not_done(kFused, reason);
      case Attempt::Vectorise: return not_done(kVectorised, reason);
      case Attempt::Search: return not_done(kSearched, reason);
      case Attempt::FastForward: return not_done(kFastForward, reason + ", so it runs step by step");
    }
    return {};
  }
};

}  // namespace

std::vector<WordedRemark> word_remarks(const Program& program, const std::vector<optimise::Remark>& remarks) {
  std::vector<WordedRemark> worded;
  for (const optimise::Remark& remark : remarks) {
    worded.push_back(std::visit(Wording{program}, remark.finding));
    worded.back().span = remark.span;
    worded.back().cause = remark.cause;
  }
  std::ranges::sort(worded, {}, [](const WordedRemark& remark) {
    return std::tie(remark.span.file, remark.span.begin, remark.kind, remark.message);
  });
  return worded;
}

}  // namespace relc::explain
