// Plays scenarios on the interpreter until one changes the quantity, and then shrinks it.
#include "compiler/prove/counterexample.h"

#include <algorithm>
#include <numeric>
#include <set>
#include <utility>

#include "runtime/engine/world.h"

namespace relc::prove {
namespace {

constexpr int64_t kStepsPerPlay = 250'000;
constexpr int32_t kPlaysToFind = 400;
constexpr int32_t kPlaysToShrink = 600;
constexpr int32_t kCostOfEndlessPlay = 50;  ///< In plays, for one that uses up its steps.
constexpr int64_t kMostSearchedWords = 20'000;
constexpr size_t kShortestClearedStretch = 8;
constexpr Word kLeastIntThatNoFloatHolds = (1 << 24) + 1;

bool build_world(rel::Engine& world, const Scenario& scenario) {
  world.set_counters(scenario.objects.empty() ? 1 : scenario.objects.rbegin()->first + 1, scenario.seed);
  for (size_t i = 0; i < scenario.globals.size(); ++i)
    world.write_global(static_cast<int32_t>(i), scenario.globals[i].data());
  return std::all_of(scenario.objects.begin(), scenario.objects.end(), [&](const auto& entry) {
    return world.add_object(entry.second.type, entry.first, flattened(entry.second.fields).data());
  });
}

struct TypedWord {
  Word* word = nullptr;
  const Type* type = nullptr;
};

std::vector<TypedWord> words_of(const Program& program, Scenario& scenario) {
  std::vector<TypedWord> all;
  for_each_word(program, scenario, [&](Word& word, const Type& type) { all.push_back({&word, &type}); });
  return all;
}

}  // namespace

bool is_searchable(const Program& program, int32_t function) {
  int64_t words = 0;
  for (const Global& global : program.globals) words += global.type->words;
  for (const Local& local : program.functions[function].locals) words += local.type->words;
  for (const ObjectType& type : program.object_types) {
    for (const Field& field : type.fields) words += field.type->words;
  }
  return words <= kMostSearchedWords;
}

CounterexampleSearch::CounterexampleSearch(const Program& program)
    : program_(program), interpreter_(program, {.steps = kStepsPerPlay}) {
  std::set<Word> numbers = {-1, 7, 100};
  for (const Expr& expr : program.expressions) {
    if (expr.type == nullptr) continue;
    const auto* literal = expr.as<expr::Literal>();
    if (literal != nullptr && expr.type->is(TypeKind::Int) && literal->word > 0 && literal->word < INT32_MAX) {
      numbers.insert({literal->word, literal->word + 1});
    }
    if (expr.type->is(TypeKind::Float)) numbers.insert(kLeastIntThatNoFloatHolds);
  }
  numbers_.assign(numbers.begin(), numbers.end());
}

std::optional<Counterexample> CounterexampleSearch::find(int32_t formula, const Scenario& hint) {
  formula_ = formula;
  random_state_ = 0;
  Counterexample example{hint};
  for (plays_left_ = kPlaysToFind; plays_left_ > 0; example.scenario = variation(hint)) {
    example.change = change_in(example.scenario);
    if (example.change == 0) continue;
    shrink(example);
    return example;
  }
  return std::nullopt;
}

Word CounterexampleSearch::change_in(Scenario& scenario) {
  --plays_left_;
  repair(program_, scenario);
  const rel::OwnedEngine world(interpreter_.make_blank());
  if (!world || !build_world(*world, scenario)) return 0;
  const auto is_ok = [&](int32_t function, const Word* arguments, Word* result) {
    return world->call(function, rel::CallMode::Commit, arguments, result) == rel::Status::Ok;
  };
  Word before = 0;
  Word after = 0;
  Word change = 0;
  std::vector<Word> result(program_.functions[scenario.function].result->words);
  const bool is_played = is_ok(formula_, nullptr, &before) &&
                         is_ok(scenario.function, flattened(scenario.arguments).data(), result.data()) &&
                         is_ok(formula_, nullptr, &after);
  if (!is_played && world->failure().site.cause() == rel::Cause::Interrupted) plays_left_ -= kCostOfEndlessPlay;
  return is_played && !__builtin_sub_overflow(after, before, &change) ? change : 0;
}

size_t CounterexampleSearch::random_below(size_t count) {
  random_state_ = random_state_ * 6364136223846793005U + 1442695040888963407U;
  return (random_state_ >> 33) % count;
}

Word CounterexampleSearch::random_word(const Scenario& scenario, const Type& type) {
  if (type.is(TypeKind::Reference)) {
    std::vector<Word> ids;
    for (const auto& [id, object] : scenario.objects) {
      if (may_name(type, object.type)) ids.push_back(id);
    }
    return ids.empty() || random_below(16) == 0 ? 0 : ids[random_below(ids.size())];
  }
  if (type.is(TypeKind::Bool) || type.is(TypeKind::Enum)) return static_cast<Word>(random_below(type.high + 1));
  const Word number =
      random_below(2) == 0 ? static_cast<Word>(random_below(4)) : numbers_[random_below(numbers_.size())];
  if (type.is(TypeKind::Float)) return rel::word_from_float(static_cast<float>(number));
  return type.is(TypeKind::Fixed) && random_below(2) == 0 ? number * rel::kFixedOne : number;
}

Scenario CounterexampleSearch::variation(const Scenario& hint) {
  const bool is_near = random_below(2) == 0;
  Scenario scenario = is_near ? hint : blank_scenario(program_, hint.function);
  scenario.seed = random_below(1000);
  const auto randomise = [&](Word& word, const Type& type) { word = random_word(scenario, type); };
  const size_t types = program_.object_types.size();
  for (size_t count = std::min<size_t>(40, random_below((is_near ? 1 : 4) * types + 2)); count > 0 && types > 0;
       --count) {
    Scenario::Object object = blank_object(program_, static_cast<int32_t>(random_below(types)));
    for_each_word(program_, object, randomise);
    scenario.objects[scenario.objects.empty() ? 1 : scenario.objects.rbegin()->first + 1] = std::move(object);
  }
  for_each_word(program_, scenario, [&](Word& word, const Type& type) {
    const bool is_reference = type.is(TypeKind::Reference);
    if (is_near ? random_below(is_reference ? 12 : 4) == 0 : !is_reference || word == 0) randomise(word, type);
  });
  return scenario;
}

bool CounterexampleSearch::adopt(Counterexample& example, Scenario smaller) {
  const Word change = plays_left_ > 0 ? change_in(smaller) : 0;
  if (change != 0) example = {std::move(smaller), change};
  return change != 0;
}

void CounterexampleSearch::shrink(Counterexample& example) {
  plays_left_ = kPlaysToShrink;
  // One value can hold another up, as a balance does a price, so there is more than one pass.
  for (int pass = 0; pass < 3; ++pass) {
    for (const auto& [id, object] : std::map(example.scenario.objects)) {
      Scenario smaller = example.scenario;
      if (smaller.objects.erase(id) > 0) adopt(example, std::move(smaller));
    }
    Scenario renumbered = example.scenario;
    renumber(program_, renumbered);
    adopt(example, std::move(renumbered));
    shrink_words(example, 0, words_of(program_, example.scenario).size());
  }
}

/// Clears a long stretch in one play if it can, or a large array would use up the plays.
void CounterexampleSearch::shrink_words(Counterexample& example, size_t first, size_t end) {
  if (plays_left_ <= 0) return;
  Scenario cleared = example.scenario;
  const std::vector<TypedWord> all = words_of(program_, cleared);
  bool has_changed = false;
  for (size_t position = first; position < std::min(end, all.size()); ++position) {
    const auto& [word, type] = all[position];
    has_changed |= std::exchange(*word, type->zero()) != type->zero();
  }
  if (!has_changed) return;
  if (end - first == 1) return shrink_word(example, first);
  if (end - first >= kShortestClearedStretch && adopt(example, std::move(cleared))) return;
  shrink_words(example, first, std::midpoint(first, end));
  shrink_words(example, std::midpoint(first, end), end);
}

void CounterexampleSearch::shrink_word(Counterexample& example, size_t position) {
  const std::vector<TypedWord> all = words_of(program_, example.scenario);
  const Type& type = *all[position].type;
  Word good = *all[position].word;
  const auto works = [&](Word word) {
    Scenario smaller = example.scenario;
    const std::vector<TypedWord> words = words_of(program_, smaller);
    if (position >= words.size() || word < type.low || word > type.high) return false;
    *words[position].word = word;
    return word == good || adopt(example, std::move(smaller));
  };
  if (works(type.zero()) || type.is(TypeKind::Reference) || type.is(TypeKind::Float)) return;
  if ((type.is(TypeKind::Fixed) && works(rel::kFixedOne)) || works(1)) return;
  if (good < 0 && good != INT64_MIN && works(-good)) good = -good;
  for (Word bad = type.zero(), middle = std::midpoint(bad, good); middle != bad; middle = std::midpoint(bad, good)) {
    (works(middle) ? good : bad) = middle;
  }
}

}  // namespace relc::prove
