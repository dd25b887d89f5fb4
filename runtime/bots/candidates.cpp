// Counts the candidates of each action.
#include "runtime/bots/candidates.h"

#include "runtime/engine/lookup.h"
#include "runtime/engine/world.h"

namespace rel {

Move Candidates::work_out(uint64_t index, Word* arguments) const {
  const Action* action = actions_.data();
  for (; index >= action->count; ++action) index -= action->count;
  for (size_t parameter = 0; parameter < action->choices; ++parameter) {
    const Choice& choice = choices_[action->first_choice + parameter];
    const uint64_t rest = index < choice.count ? 0 : index / choice.count;  // The last parameter needs no division.
    const uint64_t value = choice.first + (index - rest * choice.count);
    index = rest;
    arguments[parameter] = choice.is_reference ? ids_[static_cast<size_t>(value)] : static_cast<Word>(value);
  }
  return {action->function, arguments};
}

void Candidates::recount(const Engine& world) {
  constexpr uint64_t kFew = 4096;
  const List<FunctionInfo>& functions = world.schema().functions;
  for (int32_t index = actions_.empty() ? 0 : functions.size; index < functions.size; ++index) {
    if (functions[index].kind == FunctionKind::Action && is_public(functions[index])) actions_.push({index, 0, 0, 0});
  }
  must_recount_ = false;
  count_ = 0;
  ids_.clear();
  choices_.clear();
  size_t widest = 0;
  bool overflows = false;
  const auto bounded = [&](bool fits, uint64_t value) { return (overflows |= !fits) ? 0 : value; };
  for (Action& action : actions_) {
    const List<VariableInfo>& parameters = functions[action.function].parameters;
    action = {action.function, 1, choices_.size(), static_cast<size_t>(parameters.size)};
    if (action.choices > widest) widest = action.choices;
    for (const VariableInfo& parameter : parameters) {
      const Choice choice = choice_for(world, parameter);
      choices_.push(choice);
      must_recount_ |= choice.is_reference;
      const bool are_small = (action.count | choice.count) <= UINT32_MAX;
      action.count = bounded(are_small || choice.count == 0 || action.count <= UINT64_MAX / choice.count,
                             action.count * choice.count);
    }
    count_ = bounded(count_ <= UINT64_MAX - action.count, count_ + action.count);
  }
  const size_t kept = !must_recount_ && count_ <= kFew ? static_cast<size_t>(count_) : 0;
  if (actions_.failed() || choices_.failed() || ids_.failed() || !arguments_.assign(widest * (kept + 1))) count_ = 0;
  for (size_t index = 0; index < kept && count_ != 0; ++index) {
    if (!known_.push(work_out(index, &arguments_[widest * (index + 1)]))) break;
  }
}

Candidates::Choice Candidates::choice_for(const Engine& world, const VariableInfo& parameter) {
  const TypeInfo& type = world.schema().types[parameter.type];
  if (type.kind != ValueKind::Reference) {
    const auto low = static_cast<uint64_t>(type.low.get());
    return {low, static_cast<uint64_t>(type.high.get()) - low + 1, false};
  }
  const size_t first = ids_.size();
  if (parameter.takes_none != 0) ids_.push(0);
  list_objects(world, type.declaration, ids_);
  return {first, ids_.size() - first, true};
}

}  // namespace rel
