// The points of a function are numbered in order. While its local `point` holds one, the function skips each statement
// that is not on the way there.
#include "compiler/course/resumable.h"

#include <algorithm>
#include <ranges>
#include <utility>

#include "compiler/base/diagnostics/sema.def"
#include "compiler/course/lifter.h"
#include "compiler/sema/code_checker.h"
#include "compiler/sema/walk.h"

namespace relc::course {
namespace {

/// The call of a point that is no `Ask`, or else null.
const Expr* call_in(const Stmt& stmt) {
  if (const auto* let = stmt.as<stmt::Let>()) return let->value;
  return stmt.is<stmt::Evaluate>() ? stmt.as<stmt::Evaluate>()->value : nullptr;
}

class Resumable {
 public:
  Resumable(Function& function, const ResumableSetting& setting, std::vector<Question>& questions)
      : setting_(setting),
        program_(setting.program),
        waiting_(setting.waiting),
        function_(function),
        questions_(questions),
        write_(program_, function),
        lifter_(write_, waiting_, setting.resumers, setting.diagnostics),
        at_(function.name_span) {}

  int32_t write() {
    const Block body = lifter_.block(with_own_parameters());
    taints_ = setting_.secrets.taints_in(body);
    find_points(body, {});
    frame_ = waiting_.add_frame(function_.name, cases());
    function_.body.clear();
    for (const int32_t local : hoisted_) {
      function_.locals[local].is_mutable = true;
      write_.add(lifter_.transients.contains(local) ? StmtNode{stmt::Let{local}} : stmt::Reserve{local}, at_,
                 function_.body);
    }
    point_ = write_.let(number(0), function_.body, true);
    write_.when(waiting_.is(write_, Phase::Resuming, at_), restoring(), function_.body);
    append(function_.body, guarded(body));
    if (!function_.result->is(TypeKind::Void)) leave(function_.body);
    return frame_;
  }

 private:
  struct Point {
    const Stmt* stmt;
    std::vector<int32_t> saved;
  };

  const Expr* number(Word value) { return write_.integer(value, at_); }
  const Expr* point_is(Comparison op, size_t where) {
    return write_.compare(op, point_, number(static_cast<Word>(where)), at_);
  }

  /// A parameter cannot be assigned, so each has a copy that can be restored.
  Block with_own_parameters() {
    Block body;
    Substitution copies;
    for (int32_t i = 0; i < std::ssize(function_.parameters); ++i) {
      const Local parameter = function_.locals[i];
      const int32_t copy = write_.add_local(parameter.type, false, parameter.span, parameter.name);
      write_.add(stmt::Let{copy, write_.read(i, at_)}, at_, body);
      copies[i] = write_.read(copy, at_);
    }
    append(body, substitute(write_, function_.body, copies));
    return body;
  }

  void add_reads(const Stmt& stmt, Indexes& locals) const {
    for_each_effect(program_, Block{&stmt}, [&](const Effect& effect) {
      if (const auto* read = effect.as<effect::ReadLocal>()) locals.insert(read->local);
    });
  }

  /// `later` are the locals that code after the block may read.
  void find_points(const Block& block, Indexes later) {
    std::map<size_t, Indexes> after;
    for (size_t i = block.size(); i-- > 0;) {
      if (lifter_.waits(Block{block[i]})) after[i] = later;
      add_reads(*block[i], later);
    }
    const size_t outer = scope_.size();
    for (size_t i = 0; !after.empty() && i <= after.rbegin()->first; ++i) {
      if (after.contains(i)) find_points(*block[i], std::move(after[i]));
      if (const auto* let = block[i]->as<stmt::Let>()) hoisted_.insert(scope_.emplace_back(let->local));
    }
    scope_.resize(outer);
  }

  void find_points(const Stmt& stmt, Indexes later) {
    const auto* question = stmt.as<stmt::Ask>();
    Indexes own;
    if (stmt.is<stmt::For>()) add_reads(stmt, own);
    if (question != nullptr) add_reads(*write_.statement(stmt::Ask{nullptr, question->arms}, at_), own);
    std::vector<int32_t> needed;
    for (const int32_t local : scope_) {
      if (own.contains(local)) later.insert(local);
      if (later.contains(local) && !lifter_.transients.contains(local)) needed.push_back(local);
    }
    if (question != nullptr || call_in(stmt) != nullptr) return points_.push_back({&stmt, std::move(needed)});
    for_each_block(stmt, [&](const Block& inner) { find_points(inner, later); });
  }

  std::vector<Case> cases() {
    std::vector<Case> all;
    Indexes reported;
    for (const auto& [stmt, saved] : points_) {
      Case& one = all.emplace_back();
      if (const auto* question = stmt->as<stmt::Ask>()) {
        for (const stmt::Ask::Arm& arm : question->arms)
          one.name += concat(one.name.empty() ? "" : "+", program_.functions[arm.answer].name);
      } else {
        one.name = program_.functions[callee_of(*call_in(*stmt))].name;
      }
      UniqueNames names;
      for (const int32_t index : saved) {
        const Local& local = function_.locals[index];
        one.fields.push_back({names(local.name.empty() ? "$value" : local.name), local.type});
        if (reported.insert(index).second) check_saved(index, *stmt);
      }
    }
    return all;
  }

  void check_saved(int32_t index, const Stmt& point) {
    const Local& local = function_.locals[index];
    const bool is_written = !local.name.empty() && local.name.find('$') == std::string::npos;
    const std::string name = is_written ? local.name : sema::on_one_line(program_.sources->text(local.span));
    const Span where = {point.span.file, point.span.begin,
                        point.is<stmt::Ask>() ? point.span.begin + 3 : point.span.end};
    if (local.type->has_text()) {
      setting_.diagnostics.report(diag::kTextWaits, local.span, name).label(where, "the game may wait here");
    } else if (taints_.contains(index) && (is_written || local.name.empty() || local.name.ends_with("$items"))) {
      setting_.diagnostics.report(diag::kSecretWaits, where, name, taints_.at(index))
          .label(local.span, "it is made here")
          .note("`imagine` cannot deal a local again, so a bot could profit from it");
    }
  }

  /// The member of the frame for each local that a point saves.
  Substitution slots(Rewriter& write, size_t point) const {
    const Expr* frame = waiting_.global(write, frame_, at_);
    int32_t member = waiting_.first_member(frame->type, static_cast<int32_t>(point));
    Substitution found;
    for (const int32_t local : points_[point - 1].saved) found[local] = write.member(frame, member++, at_);
    return found;
  }

  Block restoring() {
    const Expr* saved = waiting_.point_of(write_, frame_, at_);
    Block out = {write_.statement(stmt::Assign{{point_, saved}, {saved, number(0)}}, at_)};
    for (size_t point = 1; point <= points_.size(); ++point) {
      Block take;
      for (const auto& [local, slot] : slots(write_, point)) {
        write_.assign(write_.read(local, at_), slot, at_, take);
        write_.assign(slot, write_.initial(function_.locals[local].type, at_), at_, take);
      }
      if (!take.empty()) write_.when(point_is(Comparison::Equal, point), std::move(take), out);
    }
    return out;
  }

  void leave(Block& out) {
    write_.add(stmt::Return{function_.result->is(TypeKind::Void) ? nullptr : write_.initial(function_.result, at_)},
               at_, out);
  }

  Block stopping() {
    Block out;
    write_.assign(waiting_.point_of(write_, frame_, at_), number(static_cast<Word>(passed_)), at_, out);
    for (const auto& [local, slot] : slots(write_, passed_)) write_.assign(slot, write_.read(local, at_), at_, out);
    leave(out);
    return out;
  }

  /// With the `Let` of each hoisted local made an assignment.
  const Stmt* assigning(const Stmt& stmt) {
    Stmt copy = stmt;
    replace_parts(copy, assignments_);
    const auto* let = copy.as<stmt::Let>();
    if (let == nullptr || !hoisted_.contains(let->local)) return write_.statement(std::move(copy), stmt.span);
    const Expr* value =
        let->value != nullptr ? let->value : write_.initial(function_.locals[let->local].type, stmt.span);
    return write_.statement(stmt::Assign{{write_.read(let->local, stmt.span)}, {value}}, stmt.span);
  }

  Block guarded(const Block& block) {
    Block out;
    Block skipped;
    for (const Stmt* stmt : block) {
      if (!lifter_.waits(Block{stmt})) {
        skipped.push_back(assigning(*stmt));
        continue;
      }
      if (!skipped.empty()) write_.when(point_is(Comparison::Equal, 0), std::exchange(skipped, {}), out);
      Block way = on_the_way(*stmt);
      write_.when(point_is(Comparison::LessEqual, passed_), std::move(way), out);
    }
    append(out, skipped);
    return out;
  }

  Block on_the_way(const Stmt& stmt) {
    if (stmt.is<stmt::Ask>() || call_in(stmt) != nullptr) {
      ++passed_;
      return stmt.is<stmt::Ask>() ? ask(stmt) : call(stmt);
    }
    if (const auto* branch = stmt.as<stmt::If>()) {
      stmt::If made{nullptr, guarded(branch->then)};
      made.condition = write_.choice(point_is(Comparison::Equal, 0), assignments_.expression(*branch->condition),
                                     point_is(Comparison::LessEqual, passed_));
      made.otherwise = guarded(branch->otherwise);
      return {write_.statement(std::move(made), stmt.span)};
    }
    Stmt copy = stmt;
    replace_parts(copy, {assignments_.expression, [&](const Block& inner) { return guarded(inner); }});
    return {write_.statement(std::move(copy), stmt.span)};
  }

  Block call(const Stmt& stmt) {
    const Expr* written = call_in(stmt);
    Stmt resuming = stmt;
    replace_parts(resuming, {[&](const Expr&) {
                    return resumption(write_, setting_.resumers.at(callee_of(*written)), written->at);
                  }});
    Block out;
    write_.when(point_is(Comparison::Equal, 0), {assigning(stmt)}, out,
                {write_.statement(stmt::Assign{{point_}, {number(0)}}, at_), assigning(resuming)});
    write_.when(waiting_.is(write_, Phase::Stopping, at_), stopping(), out);
    return out;
  }

  Block ask(const Stmt& stmt) {
    const stmt::Ask& question = *stmt.as<stmt::Ask>();
    const Span at = stmt.span;
    Exprs offers;
    for (const stmt::Ask::Arm& arm : question.arms) {
      offers.push_back(can_pass(arm, {}));
      questions_.push_back({arm.answer, frame_, static_cast<int32_t>(passed_), add_guard(arm), arm.refusal,
                            arm.guard != nullptr ? arm.guard->span : arm.span});
    }
    Block open;
    Block answered;
    if (question.player != nullptr) {
      const Expr* asked = waiting_.global(write_, program_.course.asked, at);
      write_.assign(asked, question.player, at, open);
      write_.assign(asked, write_.initial(program_.course.players, at), at, answered);
    }
    waiting_.enter(write_, Phase::Stopping, at, open);
    append(open, stopping());
    waiting_.enter(write_, Phase::Running, at, answered);
    const Expr* answer = write_.scratch(ScratchOp::Read, waiting_.answer_vector(), {number(0)}, point_->type, at);
    write_.add(stmt::Assign{{point_, lifter_.answers.at(&stmt)}, {number(0), answer}}, at, answered);
    const Expr* has_answer = offers.empty() ? write_.truth(false, at) : write_.join(false, offers);
    Block out;
    write_.when(point_is(Comparison::Equal, 0), {write_.statement(stmt::If{has_answer, std::move(open)}, at)}, out,
                std::move(answered));
    return out;
  }

  /// Whether the arm's `where` passes some arguments that start with those in `chosen`. They are tried in the order of
  /// moves.
  const Expr* can_pass(const stmt::Ask::Arm& arm, Substitution chosen) {
    const Span at = arm.span;
    const size_t position = chosen.size();
    if (position == arm.parameters.size())
      return arm.guard == nullptr ? write_.truth(true, at) : substitute(write_, *arm.guard, chosen);
    const Type* type = function_.locals[arm.parameters[position]].type;
    const auto with = [&](const Expr* value) {
      chosen[arm.parameters[position]] = value;
      return can_pass(arm, chosen);
    };
    const auto any_of = [&](Source source, const Type* own) {
      const int32_t local = write_.add_local(own, false, at);
      const Expr* passes = with(write_.as(type, write_.read(local, at)));
      return write_.make(expr::Aggregate{Aggregate::Any, {{std::move(source), local, nullptr, at}}, passes},
                         passes->type, at);
    };
    if (!type->is(TypeKind::Reference))
      return any_of(source::Range{number(type->low), number(type->high), true}, point_->type);
    Exprs ways = {program_.functions[arm.answer].parameters[position].takes_none ? with(write_.initial(type, at))
                                                                                 : write_.truth(false, at)};
    for (int32_t kind = 0; kind < std::ssize(program_.object_types); ++kind) {
      if (type->declaration == kind || type->declaration == kAnyObjectType)
        ways.push_back(any_of(source::Objects{kind}, program_.object_types[kind].type));
    }
    return write_.join(false, ways);
  }

  /// The arm's `where` as a function of the answer's arguments, which reads the other locals from the frame.
  int32_t add_guard(const stmt::Ask::Arm& arm) {
    if (arm.guard == nullptr) return -1;
    const int32_t index = add_helper(program_, FunctionKind::Internal, program_.functions[arm.answer].name,
                                     arm.guard->span, program_.types.boolean());
    Function& guard = program_.functions[index];
    Rewriter write(program_, guard);
    // The locals that it declares itself come after the arm's parameters, so those can take the first places.
    guard.locals = function_.locals;
    guard.parameters.resize(arm.parameters.size());
    Substitution reads = slots(write, passed_);
    for (int32_t i = 0; i < std::ssize(arm.parameters); ++i) {
      guard.locals[i] = function_.locals[arm.parameters[i]];
      guard.locals[i].is_mutable = false;
      reads[arm.parameters[i]] = write.read(i, arm.span);
    }
    write.add(stmt::Return{substitute(write, *arm.guard, reads)}, arm.guard->span, guard.body);
    return index;
  }

  const ResumableSetting& setting_;
  Program& program_;
  Waiting& waiting_;
  Function& function_;
  std::vector<Question>& questions_;
  Rewriter write_;
  Lifter lifter_;
  Span at_;
  Taints taints_;
  std::vector<int32_t> scope_;
  Indexes hoisted_;  ///< The locals that are declared at the top, since their own `Let` may be skipped.
  std::vector<Point> points_;
  size_t passed_ = 0;  ///< How many points have been written.
  int32_t frame_ = -1;
  const Expr* point_ = nullptr;
  const Replacers assignments_ = {[this](const Expr& expr) {
                                    Expr copy = expr;
                                    return replace_parts(copy, assignments_) ? write_.remake(expr, std::move(copy))
                                                                             : &expr;
                                  },
                                  [this](const Block& block) {
                                    Block out;
                                    for (const Stmt* stmt : block) out.push_back(assigning(*stmt));
                                    return out;
                                  }};
};

}  // namespace

int32_t make_resumable(int32_t function, const ResumableSetting& setting, std::vector<Question>& questions) {
  return Resumable(setting.program.functions[function], setting, questions).write();
}

}  // namespace relc::course
