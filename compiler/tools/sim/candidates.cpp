// Counts the candidates of each action.
#include "compiler/tools/sim/candidates.h"

#include <algorithm>

#include "compiler/tools/play/error.h"
#include "runtime/engine/world.h"

namespace relc::play {

Candidates::Candidates(const rel::Schema& schema) {
  for (int32_t index = 0; index < schema.functions.size; ++index) {
    const rel::FunctionInfo& function = schema.functions[index];
    if (function.kind != rel::FunctionKind::Action) continue;
    actions_.push_back({index, 0, {}});
    arguments_.resize(std::max<size_t>(arguments_.size(), function.parameters.size));
  }
}

rel::Move Candidates::work_out(uint64_t index) {
  const Action* action = actions_.data();
  for (; index >= action->count; ++action) index -= action->count;
  rel::Word* argument = arguments_.data();
  for (const Choice& choice : action->choices) {
    const uint64_t rest = index < choice.count ? 0 : index / choice.count;  // The last parameter needs no division.
    const uint64_t digit = index - rest * choice.count;
    index = rest;
    *argument++ = choice.is_reference ? ids_[choice.first + digit] : static_cast<rel::Word>(choice.first + digit);
  }
  return {action->function, arguments_.data()};
}

void Candidates::work_out_all() {
  known_arguments_.resize(count_ * arguments_.size());
  for (uint64_t index = 0; index < count_; ++index) {
    rel::Word* const arguments = known_arguments_.data() + index * arguments_.size();
    known_.push_back({work_out(index).function, arguments});
    std::copy(arguments_.begin(), arguments_.end(), arguments);
  }
}

void Candidates::recount(const rel::Engine& world) {
  must_recount_ = false;
  count_ = 0;
  ids_.clear();
  bool overflows = false;
  for (Action& action : actions_) {
    action.count = 1;
    action.choices.clear();
    for (const rel::VariableInfo& parameter : world.schema().functions[action.function].parameters) {
      const Choice& choice = action.choices.emplace_back(choice_for(world, parameter));
      must_recount_ |= choice.is_reference;
      overflows |= __builtin_mul_overflow(action.count, choice.count, &action.count);
    }
    overflows |= __builtin_add_overflow(count_, action.count, &count_);
  }
  if (overflows) count_ = 0;
  if (constexpr uint64_t kFew = 4096; !must_recount_ && count_ <= kFew) work_out_all();
}

Candidates::Choice Candidates::choice_for(const rel::Engine& world, const rel::VariableInfo& parameter) {
  const rel::TypeInfo& type = world.schema().types[parameter.type];
  if (type.kind != rel::ValueKind::Reference) {
    const auto low = static_cast<uint64_t>(type.low.get());
    return {low, static_cast<uint64_t>(type.high.get()) - low + 1, false};
  }
  const size_t first = ids_.size();
  if (parameter.takes_none != 0) ids_.push(0);
  rel::list_objects(world, type.declaration, ids_);
  if (ids_.failed()) throw out_of_memory_error();
  return {first, ids_.size() - first, true};
}

}  // namespace relc::play
