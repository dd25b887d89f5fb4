// Puts the machine and its store behind the engine interface, and evaluates constants with them.
#include "compiler/interp/interpreter.h"

#include <algorithm>
#include <memory>

#include "compiler/interp/inquiry.h"
#include "compiler/interp/machine.h"
#include "compiler/interp/tracer.h"
#include "compiler/interp/world_memory.h"
#include "compiler/schema/schema.h"
#include "runtime/engine/world_hash.h"

namespace relc {
namespace {

using interp::Object;
using interp::Store;

constexpr int64_t kStepsForAConstant = 100'000'000;

/// Whether `code` ran to its end.
template <typename Code>
bool finds_memory(Code code) {
  try {
    code();
    return true;
  } catch (const std::bad_alloc&) {
    return false;
  }
}

}  // namespace

class Interpreter::World final : public rel::Engine {
 public:
  World(const Interpreter& rules, const rel::Allocator& allocator)
      : rules_(rules),
        program_(rules.program_),
        memory_(allocator),
        store_(std::make_unique<Store>(rules.shape_, &memory_)),
        messages_{std::pmr::vector<Word>(&memory_), std::pmr::vector<Word>(&memory_)},
        output_(&memory_),
        holes_(&memory_) {
    if (rules.options_.trace)
      tracer_.emplace(program_, rules.schema(), messages_, rules.options_.trace, rules.options_.trace_focus);
  }

  const rel::Schema& schema() const override { return rules_.schema(); }
  rel::Allocator allocator() const override { return memory_.allocator; }

  rel::Status call(int32_t index, rel::CallMode mode, const Word* arguments, Word* result) override {
    const Function& function = program_.functions[index];
    messages_.output.clear();
    messages_.holes.clear();
    std::optional<interp::Inquiry> inquiry;
    if (rules_.options_.why != nullptr) inquiry.emplace(program_, schema(), *store_);
    interp::Machine machine(program_, *store_, cache_, messages_, {rules_.options_.steps, rules_.options_.interrupt},
                            tracer_ ? &*tracer_ : nullptr, rules_.options_.draws, inquiry ? &*inquiry : nullptr);
    const std::optional<interp::Failure> failure = machine.run(function, mode, arguments, result);
    if (int64_t* taken = rules_.options_.steps_taken) *taken += rules_.options_.steps - machine.meter().steps_left();
    if (function.changes_world() && mode != rel::CallMode::Dry) output_.swap(messages_.output);
    if (!failure) return rel::Status::Ok;
    site_ = site_of(program_, *failure);
    if (inquiry) *rules_.options_.why = inquiry->report(*failure);
    holes_.swap(messages_.holes);
    return rel::status_of(failure->cause);
  }

  rel::Failure failure() const override { return {site_, {holes_.data(), holes_.size()}}; }
  rel::Words output() const override { return {output_.data(), output_.size()}; }
  Word next_id() const override { return store_->next_id; }
  uint64_t random_state() const override { return store_->random_state; }

  void read_global(int32_t global, Word* out) const override {
    read_value(*program_.globals[global].type, global_words(global), out);
    rel::tidy(schema(), {&schema().types[schema().globals[global].type]}, out);
  }

  int64_t count(int32_t type) const override { return static_cast<int64_t>(store_->objects(type).size()); }

  void list(int32_t type, Word* out) const override {
    for (const Object* object : store_->objects(type)) *out++ = object->id;
  }

  int32_t type_of(Word id) const override {
    const Object* object = store_->find(id);
    return object == nullptr ? -1 : object->type;
  }

  void read_object(int32_t type, Word id, Word* out) const override {
    const Word* words = store_->find(id)->words.data();
    Word* next = out;
    for (const Field& field : program_.object_types[type].fields) {
      read_value(*field.type, words, next);
      words += field.type->words;
      next += field.type->words;
    }
    rel::tidy(schema(), schema().object_types[type].fields, out);
  }

  Word find_fact(int32_t relation, const Word* keys) const override {
    const Object* fact = store_->find_fact(relation, keys);
    return fact == nullptr ? 0 : fact->id;
  }

  uint64_t hash() const override {
    rel::WorldHash hash(next_id(), random_state());
    for_each_hashed_word(schema().globals, store_->globals(),
                         [&](int64_t position, Word word) { hash.add_global_word(position, word); });
    std::vector<Word> row;
    for_each_object([&](const Object& object) {
      row.assign(object.words.size(), 0);
      for_each_hashed_word(schema().object_types[object.type].fields, object.words.data(),
                           [&](int64_t position, Word word) { row[position] = word; });
      hash.add_object(object.type, object.id, row.data(), static_cast<int64_t>(row.size()));
    });
    return hash.finish();
  }

  rel::Engine* make_blank() const override { return rules_.make_blank(memory_.allocator); }
  void destroy() override { delete this; }

  bool copy_from(const rel::Engine& other) override {
    const auto& original = static_cast<const World&>(other);
    return finds_memory([&] {
      auto copy = std::make_unique<Store>(rules_.shape_, &memory_);
      copy->next_id = original.next_id();
      copy->random_state = original.random_state();
      std::copy_n(original.store_->globals(), rules_.shape_.globals.initial.size(), copy->globals());
      original.for_each_object([&](const Object& object) { copy->add(object.type, object.id, object.words.data()); });
      store_ = std::move(copy);
    });
  }

  void set_counters(Word next_id, uint64_t random_state) override {
    store_->next_id = next_id;
    store_->random_state = random_state;
  }

  void write_global(int32_t global, const Word* value) override {
    std::copy_n(value, program_.globals[global].type->words, global_words(global));
  }

  bool add_object(int32_t type, Word id, const Word* fields) override {
    return finds_memory([&] { store_->add(type, id, fields); });
  }

 private:
  Word* global_words(int32_t global) const { return store_->globals() + rules_.shape_.globals.offsets[global]; }

  /// A reference to an erased object is `none`.
  Word visible_word(bool is_reference, Word word) const {
    return is_reference && store_->find(word) == nullptr ? 0 : word;
  }

  template <typename Visit>
  void for_each_hashed_word(const rel::List<rel::VariableInfo>& variables, const Word* words, Visit visit) const {
    const auto visit_run = [&](const rel::TypeInfo& scalar, size_t from, size_t to, int32_t count) {
      for (const Word word : std::span(words + from, count)) {
        visit(static_cast<int64_t>(to++), scalar.kind == rel::ValueKind::Float
                                              ? rel::canonical_float(word)
                                              : visible_word(scalar.kind == rel::ValueKind::Reference, word));
      }
    };
    for (const rel::VariableInfo& variable : variables) {
      const rel::Part whole = rel::part_of(schema(), variable);
      rel::for_each_hashed_run(schema(), whole, whole, [&](size_t position) { return words[position]; }, visit_run);
    }
  }

  void read_value(const Type& type, const Word* words, Word* out) const {
    for (const Leaf& leaf : type.leaves) {
      for (const Word word : words_of(leaf, words)) *out++ = visible_word(leaf.scalar()->is(TypeKind::Reference), word);
    }
  }

  template <typename Visit>
  void for_each_object(Visit visit) const {
    for (size_t type = 0; type < program_.object_types.size(); ++type) {
      for (const Object* object : store_->objects(static_cast<int32_t>(type))) visit(*object);
    }
  }

  const Interpreter& rules_;
  const Program& program_;
  interp::WorldMemory memory_;
  std::unique_ptr<Store> store_;
  interp::CodeCache cache_;
  interp::Messages messages_;  ///< Of the call under way.
  std::optional<interp::Tracer> tracer_;
  std::pmr::vector<Word> output_;
  std::pmr::vector<Word> holes_;
  rel::Site site_;
};

Interpreter::Interpreter(const Program& program, InterpreterOptions options)
    : program_(program),
      options_(std::move(options)),
      schema_(build_schema(program)),
      shape_(interp::shape_of(program)) {}

rel::Engine* Interpreter::make_blank(const rel::Allocator& allocator) const {
  rel::Engine* world = nullptr;
  finds_memory([&] { world = new World(*this, allocator); });
  return world;
}

ConstantValue evaluate_constant(const Program& program, const Function& function) {
  return evaluate_constant_within(kStepsForAConstant, program, function);
}

ConstantValue evaluate_constant_within(int64_t steps, const Program& program, const Function& function) {
  const interp::WorldShape nothing;
  Store store(nothing, std::pmr::new_delete_resource());
  interp::CodeCache cache;
  interp::Messages messages;
  interp::Machine machine(program, store, cache, messages, {steps, nullptr}, nullptr);
  ConstantValue value{.words = std::vector<Word>(function.result->words)};
  if (const auto failure = machine.run(function, rel::CallMode::Commit, nullptr, value.words.data())) {
    value.cause = failure->cause;
    value.at = failure->at;
  }
  return value;
}

}  // namespace relc
