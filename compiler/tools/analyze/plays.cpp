// From worlds that random play reaches, tries every two or three moves that each spend something.
#include "compiler/tools/analyze/plays.h"

#include <algorithm>
#include <cmath>
#include <set>

#include "compiler/base/runtime_text.h"
#include "compiler/driver/rules.h"
#include "compiler/interp/interpreter.h"
#include "compiler/sema/walk.h"
#include "compiler/tools/analyze/stocks.h"
#include "runtime/bots/candidates.h"
#include "runtime/bots/dice.h"
#include "runtime/engine/big.h"
#include "runtime/engine/course.h"
#include "runtime/engine/moves.h"
#include "runtime/engine/world.h"
#include "runtime/save/image.h"
#include "runtime/text/format.h"

namespace relc::analyze {
namespace {

constexpr int64_t kStepsForOneCall = 200'000;
constexpr int kLongestApproach = 400;
constexpr size_t kLongestPlay = 3;
constexpr size_t kMostFound = 6;
/// In words of the world that are copied, and moves that are tried.
constexpr int64_t kBudget = 1'000'000;
constexpr int64_t kCostOfCall = 20;
constexpr int64_t kMostSteps = 100'000'000;
constexpr uint64_t kMostCandidates = 2000;

/// A number of the world, or one of a kind summed over its objects.
struct Amount {
  long double value = 0;
  bool is_whole = true;
  bool is_flag = false;    ///< A bool or a member, which must come back to where it was.
  bool is_ledger = false;  ///< No rule reads it, so it can be neither spent nor gained.
};
using Amounts = std::map<std::string, Amount>;

/// The globals that a rule reads other than to update them.
std::set<int32_t> read_globals(const Program& program, const rel::Schema& schema) {
  std::set<int32_t> read;
  std::vector<int32_t> functions = rules_of(program, schema);
  functions.push_back(program.ended);
  std::set<int32_t> seen(functions.begin(), functions.end());
  for (size_t next = 0; next < functions.size(); ++next) {
    std::set<const Expr*> places;
    walk(program.functions[functions[next]].body,
         {.statement =
              [&](const Stmt& stmt) {
                for (const Expr* place : places_stored_by(stmt)) places.insert(&root_of(*place));
              },
          .expression =
              [&](const Expr& expr) {
                if (expr.is<expr::Global>() && !places.contains(&expr)) read.insert(expr.as<expr::Global>()->global);
                if (callee_of(expr) >= 0 && seen.insert(callee_of(expr)).second) functions.push_back(callee_of(expr));
              }});
  }
  return read;
}

long double value_of(rel::Part part, const Word* words) {
  const Word word = words[part.position()];
  if (part.type->kind == rel::ValueKind::Fixed) return static_cast<long double>(word) / rel::kFixedOne;
  if (part.type->kind == rel::ValueKind::Float) return rel::float_from_word(word);
  if (part.type->kind != rel::ValueKind::Big) return static_cast<long double>(word);
  const int64_t scale = std::clamp<int64_t>(rel::big_at(part, words).scale - rel::kBigUnitScale, -30, 30);
  return std::ldexp(static_cast<long double>(rel::double_from_word(word)), static_cast<int>(scale * 512));
}

class PlaySearch {
 public:
  PlaySearch(const Program& program, Economy& economy)
      : interpreter_(program, {.steps = kStepsForOneCall, .steps_taken = &steps_}),
        schema_(interpreter_.schema()),
        economy_(economy),
        read_(read_globals(program, schema_)) {
    size_t widest = 1;
    for (const rel::TypeInfo& type : schema_.types) widest = std::max(widest, rel::words_of(type));
    result_.resize(widest);
  }

  void run() {
    const World world(interpreter_.make_blank());
    if (world == nullptr || rel::start_world(*world, 0) != rel::Status::Ok) return;
    rel::Dice dice;
    const int32_t tick = rel::find_tick(schema_);
    std::set<std::vector<std::string>> tried;
    for (int step = 0; step < kLongestApproach && !is_spent() && found_.size() < kMostFound; ++step) {
      const std::vector<Call> moves = moves_in(*world);
      std::vector<std::string> texts;
      for (const Call& move : moves) texts.push_back(move.text);
      if (tried.insert(texts).second || step % 32 == 0) {
        start_ = amounts_of(*world);
        extend(*world, start_, {});
      }
      if (moves.empty() && tick < 0) return;
      if (const Call* move = moves.empty() ? nullptr : &moves[dice.below(moves.size())];
          move != nullptr && play(*world, *move))
        script_.push_back(move->text);
      if (tick >= 0 && play(*world, {tick})) script_.emplace_back(":tick");
    }
  }

 private:
  struct Call {
    int32_t function;
    std::vector<Word> arguments;
    std::string text;
    Amounts after;
  };

  bool is_spent() const { return budget_ <= 0 || steps_ > kMostSteps; }

  bool play(rel::Engine& world, const Call& call) {
    budget_ -= kCostOfCall;
    return world.call(call.function, rel::CallMode::Commit, call.arguments.data(), result_.data()) == rel::Status::Ok;
  }

  std::vector<Call> moves_in(rel::Engine& world) {
    const uint64_t candidates = candidates_.count(world);
    budget_ -= static_cast<int64_t>(std::min(candidates, kMostCandidates));
    std::vector<Call> calls;
    for (uint64_t at = 0; at < std::min(candidates, kMostCandidates) && steps_ <= kMostSteps; ++at) {
      const rel::Move move = candidates_.at(at);
      if (world.call(move.function, rel::CallMode::Dry, move.arguments, nullptr) != rel::Status::Ok) continue;
      rel::TextBuffer text;
      rel::write_call(text, schema_, move.function, move.arguments);
      calls.push_back({move.function,
                       {move.arguments, move.arguments + schema_.functions[move.function].parameter_words},
                       to_string(text)});
    }
    return calls;
  }

  Amounts amounts_of(const rel::Engine& world) {
    rel::WorldImage image;
    Amounts amounts;
    if (!image.capture(world)) return amounts;
    budget_ -= static_cast<int64_t>(image.words.size());
    image.each_row([&](const rel::ImageObject* object) {
      const std::string owner = object == nullptr ? "" : concat(view_of(schema_.object_types[object->type].name));
      if (object != nullptr) ++amounts[concat("count(", owner, ')')].value;
      for (const rel::VariableInfo& info : image.variables_of(object))
        add_variable(image.variable(object, info), owner, amounts);
      return true;
    });
    return amounts;
  }

  void add_variable(const rel::ImageVariable& variable, const std::string& owner, Amounts& amounts) const {
    int parts_of_big = 0;
    rel::each_part(schema_, variable.whole(), variable.words, [&](rel::Part part) {
      const rel::ValueKind kind = part.type->kind;
      const bool is_flag = kind == rel::ValueKind::Bool || kind == rel::ValueKind::Enum ||
                           (kind == rel::ValueKind::Int && rel::is_waiting_state(variable.info.name));
      if (parts_of_big > 0) return --parts_of_big, true;
      if (kind == rel::ValueKind::Big) parts_of_big = 2;
      if ((kind != rel::ValueKind::Big && !rel::is_number(*part.type) && !is_flag) || (is_flag && !owner.empty()))
        return true;
      rel::TextBuffer name;
      rel::write_path(name << to_chars(owner) << (owner.empty() ? "" : ".") << variable.info.name, schema_,
                      variable.whole(), part);
      Amount& amount = amounts[to_string(name)];
      amount = {amount.value + value_of(part, variable.words), is_flag || kind == rel::ValueKind::Int, is_flag,
                owner.empty() && !read_.contains(static_cast<int32_t>(&variable.info - schema_.globals.begin()))};
      return true;
    });
  }

  /// What has changed by more than rounding would, ledgers aside.
  static Amounts difference(const Amounts& from, const Amounts& to) {
    Amounts changes = to;
    for (const auto& [name, amount] : from) {
      Amount& change =
          changes.try_emplace(name, Amount{0, amount.is_whole, amount.is_flag, amount.is_ledger}).first->second;
      change.value -= amount.value;
      if (!change.is_whole && std::abs(change.value) < std::max(std::abs(amount.value) * 1e-12L, 5e-7L))
        change.value = 0;
    }
    std::erase_if(changes, [](const auto& change) { return change.second.value == 0 || change.second.is_ledger; });
    return changes;
  }

  static bool spends(const Amounts& changes) {
    return std::ranges::any_of(changes,
                               [](const auto& change) { return change.second.value < 0 && !change.second.is_flag; });
  }

  void extend(rel::Engine& world, const Amounts& before, std::vector<Call> play_so_far) {
    for (Call& move : moves_in(world)) {
      const World next(world.make_blank());
      if (is_spent() || found_.size() == kMostFound) return;
      if (next == nullptr || !next->copy_from(world) || !play(*next, move) ||
          next->random_state() != world.random_state())
        continue;
      move.after = amounts_of(*next);
      if (!spends(difference(before, move.after))) continue;
      ++economy_.plays_tried;
      play_so_far.push_back(move);
      const Amounts gain = difference(start_, move.after);
      if (!gain.empty() && !spends(gain) &&
          std::ranges::none_of(gain, [](const auto& change) { return change.second.is_flag; })) {
        report(play_so_far);
      } else if (play_so_far.size() < kLongestPlay && !gain.empty()) {
        extend(*next, move.after, play_so_far);
      }
      play_so_far.pop_back();
    }
  }

  Row row_of(const Amounts& changes) {
    Row row;
    for (const auto& [name, change] : changes) {
      if (change.is_flag) continue;
      auto resource = std::ranges::find(economy_.resources, name, &Resource::name);
      if (resource == economy_.resources.end())
        resource = economy_.resources.insert(resource, {name, !change.is_whole});
      int exponent = 0;
      const long double fraction =
          std::frexp(std::round(change.value * (resource->is_fixed ? rel::kFixedOne : 1)), &exponent);
      Integer amount(static_cast<int64_t>(std::ldexp(fraction, std::min(exponent, 62))));
      for (; exponent > 62; --exponent) amount *= 2;
      if (amount != 0) row[static_cast<int32_t>(resource - economy_.resources.begin())] = amount;
    }
    return row;
  }

  /// One for each set of rules, and none that the matrices could have found.
  void report(const std::vector<Call>& calls) {
    std::set<std::string> rules;
    for (const Call& call : calls) rules.emplace(view_of(schema_.functions[call.function].name));
    const bool has_gap = std::ranges::any_of(economy_.gaps, [&](const Gap& gap) { return rules.contains(gap.rule); });
    const auto is_part = [&](const std::set<std::string>& earlier) { return std::ranges::includes(rules, earlier); };
    if (!has_gap || std::ranges::any_of(found_, is_part)) return;
    found_.push_back(rules);
    ProfitLoop loop{.gain = row_of(difference(start_, calls.back().after)), .script = script_};
    const Amounts* before = &start_;
    for (const Call& call : calls) {
      loop.recipe.push_back({call.text, call.text, Integer(1), row_of(difference(*before, call.after))});
      before = &call.after;
    }
    economy_.loops.push_back(std::move(loop));
  }

  int64_t steps_ = 0;
  Interpreter interpreter_;
  const rel::Schema& schema_;
  Economy& economy_;
  std::set<int32_t> read_;
  rel::Candidates candidates_;
  std::vector<Word> result_;
  int64_t budget_ = kBudget;
  Amounts start_;
  std::vector<std::string> script_;
  std::vector<std::set<std::string>> found_;
};

}  // namespace

void search_plays(const Program& written, Economy& economy) { PlaySearch(written, economy).run(); }

}  // namespace relc::analyze
