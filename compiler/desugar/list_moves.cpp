// The list of moves is plain loops over `can`, which the optimiser then treats like any others.
#include "compiler/desugar/list_moves.h"

#include <algorithm>

#include "compiler/desugar/writer.h"
#include "compiler/sema/walk.h"

namespace relc::desugaring {
namespace {

class ListWriter {
 public:
  ListWriter(Writer& write, int32_t vector, size_t widest) : write_(write), vector_(vector), widest_(widest) {}

  Block loops(int32_t function, Exprs arguments) {
    const Function& action = write_.program().functions[function];
    const Span at = action.name_span;
    Block out;
    if (arguments.size() == action.parameters.size()) {
      Exprs row = {write_.integer(function, at)};
      for (const Expr* argument : arguments) row.push_back(write_.word(argument));
      row.resize(widest_ + 1, write_.integer(0, at));
      Block add;
      write_.work(ScratchOp::Push, vector_, row, at, add);
      write_.when(write_.make(expr::Attempt{function, arguments, true, true}, write_.types().boolean(), at), add, out);
      return out;
    }
    const Local& parameter = action.locals[arguments.size()];
    const auto with = [&](const Expr* value) {
      Exprs more = arguments;
      more.push_back(value);
      return loops(function, more);
    };
    const bool is_reference = parameter.type->is(TypeKind::Reference);
    const bool takes_none = is_reference && action.parameters[arguments.size()].takes_none;
    // A `none` of its own doubles the code, but lets the loop use an index.
    int doublings = 0;
    for (size_t i = 0; i < arguments.size(); ++i)
      doublings += action.locals[i].type->is(TypeKind::Reference) && action.parameters[i].takes_none ? 1 : 0;
    if (is_reference &&
        (parameter.type->declaration == kAnyObjectType || (takes_none && doublings >= kMostDoublings))) {
      const int32_t ids = list_ids(*parameter.type, takes_none, at, out);
      const Type* integer = write_.types().integer();
      const Expr* two = write_.integer(2, at);
      const Expr* index = write_.counter(at);
      const Expr* position = write_.builtin(Builtin::WrappingMul, {index, two}, at);
      Block body;
      const Expr* id = write_.let(write_.scratch(ScratchOp::Read, ids, {position}, integer, at), body);
      append(body, with(write_.as(parameter.type, id)));
      const Expr* words = write_.scratch(ScratchOp::Size, ids, {}, integer, at);
      write_.count(index, write_.integer(0, at), write_.binary(BinaryOperator::Divide, words, two, at), body, at, out);
      return out;
    }
    if (takes_none) out = with(write_.initial(parameter.type, at));
    const int32_t local =
        write_.add_local(is_reference ? parameter.type : write_.types().integer(), false, at, parameter.name);
    const Source source = is_reference ? Source{source::Objects{parameter.type->declaration}}
                                       : source::Range{write_.integer(parameter.type->low, at),
                                                       write_.integer(parameter.type->high, at), true};
    write_.add(stmt::For{{source, local, nullptr, at}, with(write_.as(parameter.type, write_.read(local, at)))}, at,
               out);
    return out;
  }

 private:
  static constexpr int kMostDoublings = 2;

  /// Gives a scratch vector with every other word an ID that a reference can have, ascending.
  int32_t list_ids(const Type& reference, bool takes_none, Span at, Block& out) {
    const int32_t ids = write_.program().scratch_vectors++;
    write_.work(ScratchOp::Resize, ids, {write_.integer(takes_none ? 2 : 0, at)}, at, out);
    const bool is_any = reference.declaration == kAnyObjectType;
    for (int32_t type = 0; type < std::ssize(write_.program().object_types); ++type) {
      if (!is_any && type != reference.declaration) continue;
      const int32_t object = write_.add_local(write_.program().object_types[type].type, false, at);
      Block add;
      write_.work(ScratchOp::Push, ids, {write_.word(write_.read(object, at)), write_.integer(0, at)}, at, add);
      write_.add(stmt::For{{source::Objects{type}, object, nullptr, at}, add}, at, out);
    }
    if (is_any) write_.work(ScratchOp::Sort, ids, {write_.integer(2, at), write_.integer(INT64_MAX, at)}, at, out);
    return ids;
  }

  Writer& write_;
  int32_t vector_;
  size_t widest_;
};

/// Whether the first iteration is sure to get as far as the `ended` of the `can` that is its element.
bool starts_with_ended(const Program& program, const Function& function, const expr::Aggregate& aggregate,
                       const expr::Attempt& can) {
  const auto first_of = [](const Clause& clause) -> const expr::Literal* {
    const auto* range = clause.source.as<source::Range>();
    if (range == nullptr || clause.filter != nullptr || clause.has_options()) return nullptr;
    const auto* first = range->first->as<expr::Literal>();
    const auto* end = range->end->as<expr::Literal>();
    return first != nullptr && end != nullptr &&
                   (range->includes_end ? first->word <= end->word : first->word < end->word)
               ? first
               : nullptr;
  };
  if (!std::ranges::all_of(aggregate.clauses, first_of)) return false;
  const Function& action = program.functions[can.function];
  for (size_t i = 0; i < can.arguments.size(); ++i) {
    const Type& wanted = *action.locals[i].type;
    const auto* first = can.arguments[i]->as<expr::Literal>();
    const auto* read = can.arguments[i]->as<expr::Local>();
    if (wanted.is(TypeKind::Reference) || (first == nullptr && read == nullptr)) return false;
    const auto clause =
        read == nullptr ? aggregate.clauses.end() : std::ranges::find(aggregate.clauses, read->local, &Clause::local);
    if (clause != aggregate.clauses.end()) first = first_of(*clause);
    const bool fits = first != nullptr ? wanted.holds(first->word)
                                       : wanted.holds(function.locals[read->local].type->low) &&
                                             wanted.holds(function.locals[read->local].type->high);
    if (!fits) return false;
  }
  return true;
}

const Expr* with_one_ended_check(Writer& write, const Expr& expr) {
  const auto* aggregate = expr.as<expr::Aggregate>();
  const auto* can = aggregate != nullptr ? aggregate->element->as<expr::Attempt>() : nullptr;
  const Program& program = write.program();
  if (can == nullptr || can->skips_ended_check || program.functions[can->function].kind != FunctionKind::Action)
    return nullptr;
  if ((aggregate->aggregate != Aggregate::Any && aggregate->aggregate != Aggregate::Count) ||
      !starts_with_ended(program, write.function(), *aggregate, *can))
    return nullptr;
  expr::Aggregate going_on = *aggregate;
  going_on.element = write.remake(*aggregate->element, expr::Attempt{can->function, can->arguments, true, true});
  return write.remake(expr, expr::If{write.call(program.ended, {}, expr.at), write.initial(expr.type, expr.at),
                                     write.remake(expr, going_on)});
}

}  // namespace

void add_move_lister(Program& program) {
  size_t widest = 0;
  for (const Function& action : program.functions) {
    if (action.is_public_action()) widest = std::max(widest, action.parameters.size());
  }
  const Span at = program.functions[program.ended].name_span;
  program.move_lister = static_cast<int32_t>(program.functions.size());
  program.functions.push_back({{"list moves", "", at}, FunctionKind::Internal, true});
  Function& lister = program.functions.back();
  lister.result = program.types.integer();
  Writer write(program, lister);
  const int32_t vector = program.scratch_vectors++;
  write.work(ScratchOp::Resize, vector, {write.integer(0, at)}, at, lister.body);
  Block all;
  for (int32_t function = 0; function < program.move_lister; ++function) {
    if (program.functions[function].is_public_action())
      append(all, ListWriter(write, vector, widest).loops(function, {}));
  }
  write.when(write.negation(write.call(program.ended, {}, at)), all, lister.body);
  write.add(stmt::Return{write.integer(vector, at)}, at, lister.body);
}

void share_ended_checks(Program& program) {
  for (Function& function : program.functions) {
    Writer write(program, function);
    Replacers replacers;
    replacers.expression = [&](const Expr& expr) {
      if (const Expr* shared = with_one_ended_check(write, expr)) return shared;
      Expr copy = expr;
      return replace_parts(copy, replacers) ? write.remake(expr, std::move(copy)) : &expr;
    };
    replacers.block = [&](const Block& block) {
      Block out;
      for (const Stmt* stmt : block) {
        Stmt copy = *stmt;
        out.push_back(replace_parts(copy, replacers) ? write.statement(std::move(copy), stmt->span) : stmt);
      }
      return out;
    };
    function.body = replacers.block(function.body);
  }
}

}  // namespace relc::desugaring
