// Chooses arguments, and runs the rule with each choice.
#include "compiler/tools/analyze/calls.h"

#include <algorithm>
#include <set>
#include <span>

#include "compiler/base/runtime_text.h"
#include "compiler/base/text.h"
#include "compiler/prove/binders.h"
#include "runtime/text/format.h"

namespace relc::analyze {
namespace {

using prove::Term;
/// A null argument may be anything.
using Arguments = std::vector<Term>;

constexpr int64_t kMostCalls = 1024;
constexpr int64_t kStepsForAllCalls = 50'000'000;
constexpr uint64_t kMostRangeValues = 32;

bool is_tried_in_full(const Type& type) {
  return type.is(TypeKind::Enum) ||
         static_cast<uint64_t>(type.high) - static_cast<uint64_t>(type.low) < kMostRangeValues;
}

/// The numbers that the gains divide by, and round.
std::vector<Word> divisors_in(const std::vector<Term>& gains) {
  std::vector<Word> divisors;
  for (const Term gain : gains) {
    contains(gain, [&](Term part) {
      const bool divides = (part.is(prove::Op::Floor) || part.is(prove::Op::Quotient)) && part.operand(1).is_number();
      if (divides) divisors.push_back(prove::narrow(part.operand(1)->constant).value_or(1));
      return false;
    });
  }
  return divisors;
}

/// `ore`, `_` or `Order(good: ore, amount: _)`. `leaves` starts with those of the argument.
std::string argument_text(const rel::Schema& schema, const Type& type, const rel::TypeInfo& info,
                          std::span<const std::optional<Word>> leaves) {
  if (std::ranges::none_of(leaves.first(type.leaves.size()), &std::optional<Word>::has_value)) return "_";
  rel::TextBuffer text;
  if (type.is_scalar()) {
    rel::write_value(text, schema, info, &*leaves[0]);
    return to_string(text);
  }
  std::vector<std::string> fields;
  for (int32_t i = 0; i < std::ssize(type.members); ++i) {
    const Member& member = type.members[i];
    const rel::TypeInfo& member_info = schema.types[rel::members_of(schema, info)[i].type];
    fields.push_back(
        concat(member.name, ": ", argument_text(schema, *member.type, member_info, leaves.subspan(member.first_leaf))));
  }
  rel::write_type(text, schema, info);
  return concat(to_string(text), '(', join(fields, ", "), ')');
}

}  // namespace

std::string call_text(const Program& program, const rel::Schema& schema, int32_t rule,
                      std::span<const std::optional<Word>> leaves) {
  const Function& written = program.as_written().functions[rule];
  std::vector<std::string> shown;
  for (int32_t i = 0; i < std::ssize(written.parameters); ++i) {
    const Type& type = *written.locals[i].type;
    shown.push_back(argument_text(schema, type, schema.types[schema.functions[rule].parameters[i].type], leaves));
    leaves = leaves.subspan(type.leaves.size());
  }
  return concat(written.name, '(', join(shown, ", "), ')');
}

/// The few are the small amounts at which rounding matters most, some larger, and those that lose nothing to rounding.
std::vector<Word> values_of(const Type& type, const std::vector<Word>& divisors) {
  std::vector<Word> values;
  if (is_tried_in_full(type)) {
    for (Word offset = 0; offset <= type.high - type.low; ++offset) values.push_back(type.low + offset);
    return values;
  }
  const auto add = [&](Word value) {
    const bool is_allowed = value >= type.low && value <= type.high && value != INT64_MIN && value != INT64_MAX;
    if (is_allowed && std::count(values.begin(), values.end(), value) == 0) values.push_back(value);
  };
  for (const Word amount : {1, 2, 3, 5, 10, 100, -1}) add(type.is(TypeKind::Fixed) ? amount * rel::kFixedOne : amount);
  if (type.is(TypeKind::Int)) std::for_each(divisors.begin(), divisors.end(), add);
  add(type.low);
  add(type.high);
  return values;
}

namespace {

class CallLister {
 public:
  CallLister(prove::Session& session, const rel::Schema& schema, const std::vector<Stock>& stocks, int32_t rule)
      : session_(session),
        schema_(schema),
        stocks_(stocks),
        rule_(rule),
        function_(session.program().functions[rule]) {}

  RuleCalls list() {
    renew_budget(session_, 1);
    std::vector<Arguments> choices = {Arguments(function_.parameters.size())};
    const std::optional<prove::Run> any = run(choices[0]);
    if (!any) return {.general = {unknown_call()}, .is_too_large = true};
    choose(choices, *any, {TypeKind::Enum, TypeKind::Bool});
    calls_.general = possible_calls(choices);
    const bool has_numbers = choose(choices, *any, {TypeKind::Int, TypeKind::Fixed});
    calls_.concrete = has_numbers ? possible_calls(choices) : calls_.general;
    return std::move(calls_);
  }

 private:
  std::optional<prove::Run> run(const Arguments& arguments) {
    std::optional<prove::Run> direct = session_.run(rule_, prove::kDirect, arguments);
    return direct ? direct : session_.run(rule_, prove::kModular, arguments);
  }

  /// Multiplies `choices` by the values of each parameter of these kinds that a gain depends on. False if there is
  /// none.
  bool choose(std::vector<Arguments>& choices, const prove::Run& any, const std::set<TypeKind>& kinds) {
    bool has_chosen = false;
    const std::vector<Word> divisors = divisors_in(any.gains);
    for (size_t i = 0; i < any.arguments.size(); ++i) {
      const Type& type = *function_.locals[i].type;
      if (!kinds.contains(type.kind) || !matters(any, i)) continue;
      const std::vector<Word> values = values_of(type, divisors);
      const int64_t calls = std::ssize(choices) * std::ssize(values);
      if (calls > kMostCalls || calls * any.steps > kStepsForAllCalls) continue;
      has_chosen = true;
      calls_.is_sampled = calls_.is_sampled || !is_tried_in_full(type);
      calls_.rounds = !divisors.empty();
      for (const Arguments& choice : std::exchange(choices, {})) {
        for (const Word value : values) choices.emplace_back(choice)[i] = session_.terms().number(value);
      }
    }
    return has_chosen;
  }

  /// A fact's key reaches a gain by way of the facts, so an enum matters whenever a gain is not constant.
  bool matters(const prove::Run& any, size_t parameter) const {
    const bool is_enum = function_.locals[parameter].type->is(TypeKind::Enum);
    const auto is_argument = [&](Term part) { return part == any.arguments[parameter]; };
    for (size_t i = 0; i < stocks_.size(); ++i) {
      if (stocks_[i].role == StockRole::Attribute || any.gains[i].is_number()) continue;
      if (is_enum || contains(any.gains[i], is_argument)) return true;
    }
    return false;
  }

  std::vector<Call> possible_calls(const std::vector<Arguments>& choices) {
    renew_budget(session_, choices.size());
    std::vector<Call> calls;
    for (const Arguments& arguments : choices) {
      std::optional<prove::Run> call = run(arguments);
      if (!call) {
        calls.push_back(unknown_call());
      } else if (session_.is_possible(call->assumptions)) {
        calls.push_back(
            {text_of(arguments), text_of(without_numbers(arguments)), call->assumptions, std::move(call->gains)});
      }
    }
    return calls;
  }

  Call unknown_call() {
    prove::Terms& terms = session_.terms();
    const std::string text = text_of(Arguments(function_.parameters.size()));
    Call call{text, text, terms.truth(true)};
    for (const prove::Quantity& quantity : session_.quantities()) {
      call.gains.push_back(session_.may_change(rule_, quantity) ? terms.new_symbol({}) : terms.number(0));
    }
    return call;
  }

  Arguments without_numbers(Arguments arguments) const {
    for (size_t i = 0; i < arguments.size(); ++i) {
      if (is_amount(*function_.locals[i].type)) arguments[i] = Term();
    }
    return arguments;
  }

  std::string text_of(const Arguments& arguments) const {
    std::vector<std::optional<Word>> leaves;
    for (const Term argument : arguments)
      leaves.push_back(argument.is_null() ? std::nullopt : prove::narrow(argument->constant));
    return call_text(session_.program(), schema_, rule_, leaves);
  }

  prove::Session& session_;
  const rel::Schema& schema_;
  const std::vector<Stock>& stocks_;
  int32_t rule_;
  const Function& function_;
  RuleCalls calls_;
};

}  // namespace

void renew_budget(prove::Session& session, size_t calls) {
  // Many rules that are too hard must not add up to minutes. Easy ones still fit the smaller share.
  constexpr int64_t kWorkAtFullShare = 12'000'000;
  const int64_t share = session.solver().work() < kWorkAtFullShare ? 3'000'000 : 200'000;
  session.solver().set_budget({.each = 150'000, .all = share + 40'000 * static_cast<int64_t>(calls)});
}

RuleCalls calls_of(prove::Session& session, const rel::Schema& schema, const std::vector<Stock>& stocks, int32_t rule) {
  return CallLister(session, schema, stocks, rule).list();
}

}  // namespace relc::analyze
