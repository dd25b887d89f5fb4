// Declares the hidden globals and functions.
#include "compiler/course/waiting.h"

#include <algorithm>
#include <utility>

#include "compiler/base/text.h"
#include "compiler/sema/walk.h"

namespace relc::course {
namespace {

constexpr Span kNowhere = {.file = 0};

Replacers substituting(Rewriter& write, const Substitution& locals) {
  return {[&](const Expr& part) { return substitute(write, part, locals); },
          [&](const Block& part) { return substitute(write, part, locals); }};
}

}  // namespace

std::string UniqueNames::operator()(const std::string& name) {
  const int uses = ++uses_[name];
  std::string unique = uses == 1 ? name : concat(name, '$', uses);
  std::ranges::replace(unique, ' ', '$');
  return unique;
}

Waiting::Waiting(Program& program, bool has_questions) : program_(program) {
  program.course.answer_vector = program.scratch_vectors++;
  if (!has_questions) return;
  program.course.is_asking = add_global("$phase", program.types.range(0, static_cast<int64_t>(Phase::Resuming)));
  if (program.course.players != nullptr) program.course.asked = add_global("$asked", program.course.players);
}

int32_t Waiting::add_global(const std::string& name, const Type* type) {
  program_.globals.push_back({{rel::kWaitingPrefix + name, "", kNowhere}, type});
  return static_cast<int32_t>(program_.globals.size() - 1);
}

const Type* Waiting::add_union(const std::string& name, const std::vector<Case>& cases) {
  Union declared{{rel::kWaitingPrefix + name, "", kNowhere}};
  std::vector<Member> members;
  for (const Case& one : cases) {
    declared.cases.push_back({{one.name, "", kNowhere}, static_cast<int32_t>(members.size()) + 1});
    for (const Member& field : one.fields) {
      declared.cases.back().fields.push_back({field.name, "", kNowhere});
      members.push_back({concat(one.name, '.', field.name), field.type});
    }
  }
  declared.type =
      program_.types.union_of(static_cast<int32_t>(program_.unions.size()), std::ssize(cases), std::move(members));
  return program_.unions.emplace_back(std::move(declared)).type;
}

int32_t Waiting::add_frame(const std::string& name, std::vector<Case> points) {
  points.insert(points.begin(), {"idle"});
  UniqueNames names;
  for (Case& point : points) point.name = names(point.name);
  const std::string unique = frame_names_(name);
  return add_global(unique, add_union(unique + "$frame", points));
}

const Expr* Waiting::global(Rewriter& write, int32_t index, Span at) const {
  return write.make(expr::Global{index}, program_.globals[index].type, at);
}

const Expr* Waiting::is(Rewriter& write, Phase phase, Span at) const {
  if (!has_questions()) return write.truth(phase == Phase::Running, at);
  return write.compare(Comparison::Equal, global(write, program_.course.is_asking, at),
                       write.integer(static_cast<Word>(phase), at), at);
}

void Waiting::enter(Rewriter& write, Phase phase, Span at, Block& out) const {
  write.assign(global(write, program_.course.is_asking, at), write.integer(static_cast<Word>(phase), at), at, out);
}

int32_t add_copy(Program& program, int32_t original) {
  Function& copy = program.functions.emplace_back(program.functions[original]);
  copy.body.clear();
  copy.locals.resize(copy.parameters.size());
  copy.is_private = copy.is_wrapper = true;
  copy.mover = rel::kAnyone;
  copy.copy_of = original;
  return static_cast<int32_t>(program.functions.size() - 1);
}

int32_t add_helper(Program& program, FunctionKind kind, const std::string& name, Span at, const Type* result) {
  program.functions.push_back({{name, "", at}, kind, true});
  Function& helper = program.functions.back();
  helper.result = result;
  helper.span = at;
  helper.is_wrapper = true;
  return static_cast<int32_t>(program.functions.size() - 1);
}

const Expr* resumption(Rewriter& write, int32_t function, Span at) {
  const Function& callee = write.program().functions[function];
  Exprs arguments;
  for (size_t i = 0; i < callee.parameters.size(); ++i) arguments.push_back(write.initial(callee.locals[i].type, at));
  return write.call(function, std::move(arguments), at);
}

const Expr* substitute(Rewriter& write, const Expr& expr, const Substitution& locals) {
  if (const auto* read = expr.as<expr::Local>()) {
    const auto found = locals.find(read->local);
    return found == locals.end() ? &expr : write.moved_to(*found->second, expr);
  }
  Expr copy = expr;
  return replace_parts(copy, substituting(write, locals)) ? write.remake(expr, std::move(copy)) : &expr;
}

Block substitute(Rewriter& write, const Block& block, const Substitution& locals) {
  Block out;
  for (const Stmt* stmt : block) {
    Stmt copy = *stmt;
    out.push_back(replace_parts(copy, substituting(write, locals)) ? write.statement(std::move(copy), stmt->span)
                                                                   : stmt);
  }
  return out;
}

}  // namespace relc::course
