// Takes the engine's own list of moves, or else tries every action with every list of arguments.
#include "runtime/engine/moves.h"

#include "runtime/engine/world.h"

namespace rel {
namespace {

int64_t count_objects(const Engine& engine, int32_t object_type) {
  if (object_type >= 0) return engine.count(object_type);
  int64_t count = 0;
  for (int32_t type = 0; type < engine.schema().object_types.size; ++type) count += engine.count(type);
  return count;
}

}  // namespace

MoveList::Result MoveList::find(Engine& engine) {
  count_ = 0;
  moves_.clear();
  if (!prepared_ && !prepare(engine.schema())) return Result::OutOfMemory;
  if (actions_.empty()) return Result::Ok;
  const bool are_few = are_always_few_ || are_few_enough(engine);
  const Listing listing = engine.list_moves(are_few ? INT64_MAX : static_cast<Word>(kMostCandidates));
  if (listing.result == Listing::Result::Ok) {
    if (!moves_.append(listing.rows.data, listing.rows.size)) return Result::OutOfMemory;
    count_ = listing.rows.size / trial_.size();
    return Result::Ok;
  }
  // Trying each finds the move that faults, unless there are too many to try.
  if (!are_few && listing.result != Listing::Result::Unsupported) {
    const bool is_fault = listing.result == Listing::Result::Fault;
    trial_[0] = is_fault ? kUnknownMove : listing.action;
    return is_fault ? Result::Fault : Result::TooMany;
  }
  for (const int32_t function : actions_) {
    const Result result = try_action(engine, function);
    if (result != Result::Ok) {
      count_ = 0;
      return result;
    }
  }
  return Result::Ok;
}

bool MoveList::prepare(const Schema& schema) {
  actions_.clear();
  int32_t widest = 0;
  for (int32_t index = 0; index < schema.functions.size; ++index) {
    const FunctionInfo& function = schema.functions[index];
    if (function.kind != FunctionKind::Action || function.is_private != 0) continue;
    actions_.push(index);
    if (function.parameters.size > widest) widest = function.parameters.size;
  }
  prepared_ = !actions_.failed() && domains_.assign(static_cast<size_t>(widest)) && trial_.assign(domains_.size() + 1);
  return prepared_;
}

bool MoveList::are_few_enough(const Engine& engine) {
  const Schema& schema = engine.schema();
  bool takes_objects = false;
  for (const int32_t function : actions_) {
    double candidates = 1;
    for (const VariableInfo& parameter : schema.functions[function].parameters) {
      const TypeInfo& type = schema.types[parameter.type];
      const bool is_reference = type.kind == ValueKind::Reference;
      takes_objects |= is_reference;
      candidates *=
          is_reference
              ? static_cast<double>(count_objects(engine, type.declaration) + parameter.takes_none)
              : static_cast<double>(static_cast<uint64_t>(type.high.get()) - static_cast<uint64_t>(type.low.get())) + 1;
      if (candidates > kMostCandidates) return false;
    }
  }
  are_always_few_ = !takes_objects;
  return true;
}

bool MoveList::find_domain(const Engine& engine, const VariableInfo& parameter, Domain& domain) {
  const TypeInfo& type = engine.schema().types[parameter.type];
  domain = {type.low.get(), type.high.get(), 0, type.kind == ValueKind::Reference};
  if (!domain.is_reference) return true;
  domain.first = static_cast<Word>(ids_.size());
  if (parameter.takes_none != 0 && !ids_.push(0)) return false;
  if (!list_objects(engine, type.declaration, ids_)) return false;
  domain.last = static_cast<Word>(ids_.size()) - 1;
  return true;
}

inline void MoveList::choose(size_t parameter, Word position) {
  Domain& domain = domains_[parameter];
  domain.position = position;
  trial_[parameter + 1] = domain.is_reference ? ids_[static_cast<size_t>(position)] : position;
}

MoveList::Result MoveList::try_action(Engine& engine, int32_t function) {
  trial_[0] = function;
  ids_.clear();
  size_t parameters = 0;
  uint64_t candidates = 1;
  for (const VariableInfo& parameter : engine.schema().functions[function].parameters) {
    Domain& domain = domains_[parameters];
    if (!find_domain(engine, parameter, domain)) return Result::OutOfMemory;
    if (domain.last < domain.first) return Result::Ok;
    choose(parameters++, domain.first);
    const uint64_t span = static_cast<uint64_t>(domain.last) - static_cast<uint64_t>(domain.first);
    if (candidates <= kMostCandidates) candidates *= (span < kMostCandidates ? span : kMostCandidates) + 1;
  }
  if (candidates > kMostCandidates) return Result::TooMany;

  for (;;) {
    const Status status = engine.call(function, CallMode::Dry, trial_.data() + 1, nullptr);
    if (status == Status::Fault) return Result::Fault;
    if (status == Status::Ok) {
      Word* move = moves_.extend(trial_.size());
      if (move == nullptr) return Result::OutOfMemory;
      for (size_t word = 0; word <= parameters; ++word) move[word] = trial_[word];
      ++count_;
    }
    size_t carry = parameters;
    for (; carry > 0 && domains_[carry - 1].position == domains_[carry - 1].last; --carry) {
      choose(carry - 1, domains_[carry - 1].first);
    }
    if (carry == 0) return Result::Ok;
    choose(carry - 1, domains_[carry - 1].position + 1);
  }
}

}  // namespace rel
