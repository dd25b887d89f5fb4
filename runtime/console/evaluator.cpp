// Whole lines, calls and their arguments.
#include "runtime/console/evaluator.h"

#include "runtime/engine/lookup.h"
#include "runtime/text/format.h"
#include "runtime/text/number.h"

namespace rel {

Answer Evaluator::run(TextBuffer& out) {
  if (const int32_t function = transaction_ahead(); function >= 0) {
    const bool understood = read_transaction_call(function);
    return understood && !faulted() ? commit(function, CallMode::Commit, 0, out) : report(understood, out);
  }
  Value value = {};
  const bool understood = read_value({}, value) && read_end();
  if (!understood || faulted()) return report(understood, out);
  write_value(out, schema_, value.type, stack_.data());
  out << '\n';
  return Answer::Ok;
}

Answer Evaluator::run_repeat(TextBuffer& out) {
  const char* const usage = "`:repeat` takes a count and a transaction, as in `:repeat 10 tick`";
  if (line_.at_end() || transaction_ahead() >= 0) return report(error(usage), out);
  if (!read_argument(scalar_type(ValueKind::Int))) return report(false, out);
  const int32_t function = transaction_ahead();
  if (function < 0) {
    NearestName nearest(line_.name());
    for (const FunctionInfo& candidate : schema_.functions) {
      if (is_public(candidate) && changes_world(candidate.kind)) nearest.consider(candidate.name);
    }
    nearest.write_hint(error_ << usage);
    return report(false, out);
  }
  const bool understood = read_transaction_call(function) && stack_.push(stack_[0]);
  return understood && !faulted() ? commit(function, CallMode::Repeat, 1, out) : report(understood, out);
}

int32_t Evaluator::transaction_ahead() const {
  const int32_t function = find_function(schema_, Scanner(line_).name());
  return function >= 0 && changes_world(schema_.functions[function].kind) ? function : -1;
}

bool Evaluator::read_transaction_call(int32_t function) {
  const FunctionInfo& info = schema_.functions[function];
  const Chars name = line_.name();
  if (info.is_private != 0) return error('`', name, "` is private, so only the rules can call it");
  return read_arguments(name, info.parameters, info.parameters.size) && read_end();
}

bool Evaluator::read_end() {
  line_.eat(';');
  return line_.at_end() || expected("the end of the line");
}

Answer Evaluator::commit(int32_t function, CallMode mode, size_t arguments, TextBuffer& out) {
  const TypeInfo& type = schema_.types[schema_.functions[function].result];
  Word* result = stack_.extend(words_of(type));
  if (result == nullptr) return report(false, out);
  const Status status = world_.call(function, mode, stack_.data() + arguments, result);
  if (status != Status::Ok) return answer_failure(schema_, world_.failure(), out);
  write_output(out, schema_, world_.output());
  out << "ok";
  if (type.kind != ValueKind::Void && mode == CallMode::Commit) write_value(out << ' ', schema_, type, result);
  out << '\n';
  return Answer::Ok;
}

Answer Evaluator::report(bool understood, TextBuffer& out) {
  if (is_out_of_memory_ || stack_.failed() || error_.failed()) return answer_out_of_memory(schema_, out);
  if (understood) return answer_failure(schema_, {fault_, {}}, out);
  out << "error: " << error_.view() << '\n';
  return Answer::NotUnderstood;
}

bool Evaluator::read_arguments(Chars callee, const List<VariableInfo>& parameters, int32_t count) {
  const auto wrong_count = [&] {
    error_ << '`' << callee << "` takes " << count << (count == 1 ? " argument" : " arguments");
    for (int32_t index = 0; index < count; ++index) {
      write_type(error_ << (index == 0 ? " (" : ", ") << parameters[index].name << ": ", schema_,
                 schema_.types[parameters[index].type]);
    }
    return error(count == 0 ? "" : ")");
  };
  if (!line_.eat('(')) return count == 0 || wrong_count();
  for (int32_t index = 0; index < count; ++index) {
    if (line_.peek() == ')') return wrong_count();
    if (!read_argument(schema_.types[parameters[index].type])) return false;
    if (!line_.eat(',') && line_.peek() != ')') return expected("`,` or `)`");
  }
  return line_.eat(')') || (line_.at_end() ? expected("`)`") : wrong_count());
}

bool Evaluator::read_argument(const TypeInfo& wanted) {
  if (line_.peek() == '[' && has_elements(wanted)) return read_array(wanted);
  Value value = {};
  return read_value(wanted, value) && coerce(value, wanted);
}

bool Evaluator::read_array(const TypeInfo& wanted) {
  const bool is_list = kind_of(wanted) == ValueKind::List;
  const auto wrong_length = [&] {
    return name_type("", wanted).error(is_list ? " has at most " : " has ", wanted.length, " elements");
  };
  Value array = {wanted, stack_.size()};
  if (!reset(array, wanted)) return false;
  const Part whole = {&wanted, array.at};
  const Part items = is_list ? whole.member(schema_, kListItems) : whole;
  if (is_list) write_initial(schema_, whole, stack_.data());
  line_.eat('[');
  for (int32_t index = 0; index < wanted.length; ++index) {
    if (line_.peek() == ']') return is_list ? line_.eat(']') : wrong_length();
    if (!read_into(items.element(schema_, index))) return false;
    if (is_list) ++stack_[whole.position_of(kListLength)];
    if (!line_.eat(',') && line_.peek() != ']') return expected("`,` or `]`");
  }
  return line_.eat(']') || (line_.at_end() ? expected("`]`") : wrong_length());
}

/// Reads an argument, and moves it into a part of a value that is on the stack.
bool Evaluator::read_into(Part part) {
  const size_t top = stack_.size();
  if (!read_argument(*part.type)) return false;
  write_part(schema_, part, stack_.data() + top, stack_.data());
  stack_.truncate(top);
  return true;
}

bool Evaluator::coerce(Value& value, const TypeInfo& wanted) {
  if (kind_of(wanted) == ValueKind::List && has_elements(value.type)) return coerce_to_list(value, wanted);
  if (kind_of(wanted) == ValueKind::Big && is_number(value.type) && value.type.kind != ValueKind::Float) {
    return coerce_to_big(value, wanted);
  }
  const TypeInfo* from = &value.type;
  const TypeInfo* to = &wanted;
  while (from->kind == ValueKind::Array && to->kind == ValueKind::Array && from->length == to->length) {
    from = &schema_.types[from->element];
    to = &schema_.types[to->element];
  }
  bool fits = from->kind == to->kind && from->kind != ValueKind::Array;
  if (from->kind == ValueKind::Enum || has_members(*from) ||
      (from->kind == ValueKind::Reference && from->declaration >= 0)) {
    fits = fits && (to->declaration < 0 || to->declaration == from->declaration);
  }
  if (!fits && !(is_number(*from) && is_number(*to) && to->kind != ValueKind::Bool)) {
    return name_type("expected ", wanted).name_type(", not ", value.type).error("");
  }
  for (size_t at = value.at; at < stack_.size(); ++at) {
    if (!coerce_word(*from, *to, stack_[at])) return false;
  }
  value.type = wanted;
  return true;
}

/// Ranges are left to the callee, for which a bad argument is a refusal or a fault.
bool Evaluator::coerce_word(const TypeInfo& from, const TypeInfo& to, Word& word) {
  if (to.kind == ValueKind::Reference && word != 0 && !can_refer_to(to, world_.type_of(word))) word = 0;
  if (!is_number(to)) return true;
  const Word original = word;
  if (convert_number(number_kind(from), original, number_kind(to), word) || to.kind == ValueKind::Float) return true;
  if (from.kind == ValueKind::Int) {
    note_fault(Cause::Overflow);
    return true;
  }
  write_value(error_, schema_, from, &original);
  return name_type(" does not fit ", to).error("");
}

/// The arguments are on the stack, from `value.at`.
bool Evaluator::call_pure(int32_t function, Value& value) {
  const TypeInfo& type = schema_.types[schema_.functions[function].result];
  const size_t arguments = stack_.size() - value.at;
  Word* result = stack_.extend(words_of(type));
  if (result == nullptr) return false;
  if (!faulted() && world_.call(function, CallMode::Commit, stack_.data() + value.at, result) != Status::Ok) {
    fault_ = world_.failure().site;
  }
  if (faulted()) return reset(value, type);
  tidy(schema_, {&type}, result);
  return narrow(value, {&type, arguments});
}

bool Evaluator::reset(Value& value, const TypeInfo& type) {
  value.type = type;
  stack_.truncate(value.at);
  Word* words = stack_.extend(words_of(type));
  if (words != nullptr) memset(words, 0, words_of(type) * sizeof(Word));
  return words != nullptr;
}

bool Evaluator::set(Value& value, const TypeInfo& type, Word word) {
  value.type = type;
  stack_.truncate(value.at);
  return stack_.push(word);
}

bool Evaluator::set(Value& value, const TypeInfo& type, const SplitWord* words) {
  if (!reset(value, type)) return false;
  for (size_t word = 0; word < words_of(type); ++word) stack_[value.at + word] = words[word].get();
  return true;
}

bool Evaluator::narrow(Value& value, Part part) {
  read_part(schema_, part, stack_.data() + value.at, stack_.data() + value.at);
  value.type = *part.type;
  stack_.truncate(value.at + words_of(value.type));
  return true;
}

void Evaluator::note_fault(Cause cause) {
  if (!faulted()) fault_ = Site::make(cause);
}

bool Evaluator::expected(const char* what) {
  if (line_.at_end()) return error("expected ", what, ", but the line ends");
  write_quoted(error_ << "expected " << what << " at ", line_.rest());
  return false;
}

Evaluator& Evaluator::name_type(const char* before, const TypeInfo& type) {
  write_type(error_ << before << '`', schema_, type);
  error_ << '`';
  return *this;
}

}  // namespace rel
