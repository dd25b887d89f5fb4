// Reads a console line that is a call or a value, and evaluates it on the way.
#pragma once

#include <stddef.h>
#include <stdint.h>

#include "runtime/console/console.h"
#include "runtime/console/scanner.h"
#include "runtime/engine/buffer.h"
#include "runtime/engine/engine.h"
#include "runtime/engine/value.h"
#include "runtime/text/nearest.h"
#include "runtime/text/text_buffer.h"

namespace rel {

/// Values are words on a stack. A fault is only noted, and zeros stand in from there on, so that a line which is not
/// understood is an error wherever its mistake is. Nothing changes the world until the whole line has been read.
class Evaluator {
 public:
  Evaluator(Engine& world, Chars line)
      : world_(world), schema_(world.schema()), line_(line), stack_(world.allocator()), error_(world.allocator()) {}

  /// Each appends the answer.
  Answer run(TextBuffer& out);
  /// The line is what follows `:repeat`.
  Answer run_repeat(TextBuffer& out);
  /// Calls a transaction with the words of the stack from `arguments` on.
  Answer commit(int32_t function, CallMode mode, size_t arguments, TextBuffer& out);

 private:
  struct Value {
    TypeInfo type;
    size_t at;  ///< Its words run from here to the top of the stack.
  };
  static constexpr int kDeepest = 256;

  // Each function that reads returns false after an error, or when memory has run out.

  // evaluator.cpp: lines, calls and arguments.
  int32_t transaction_ahead() const;
  bool read_transaction_call(int32_t function);
  bool read_end();
  Answer report(bool understood, TextBuffer& out);
  bool read_arguments(Chars callee, const List<VariableInfo>& parameters, int32_t count);
  bool read_argument(const TypeInfo& wanted);
  bool read_array(const TypeInfo& wanted);
  bool read_into(Part part);
  bool coerce(Value& value, const TypeInfo& wanted);
  bool coerce_word(const TypeInfo& from, const TypeInfo& to, Word& word);
  bool call_pure(int32_t function, Value& value);

  // operands.cpp: literals and names.
  bool read_value(const TypeInfo& hint, Value& value);
  bool read_operand(const TypeInfo& hint, Value& value);
  bool read_number(const TypeInfo& hint, Value& value);
  bool read_id(Value& value);
  bool read_named(Chars name, const TypeInfo& hint, Value& value);
  bool read_function(int32_t function, Value& value);
  bool read_fact(int32_t relation, Value& value);
  bool read_qualified_member(int32_t enumeration, Value& value);
  bool read_built_in(Chars name, const TypeInfo& hint, Value& value);
  bool unknown_name(Chars name, const TypeInfo& hint);
  bool is_member_of(const TypeInfo& type, Chars name) const;
  TypeInfo enum_type(int32_t enumeration) const;

  // literals.cpp: records, unions and bigs.
  bool read_record(int32_t record, const TypeInfo& hint, Value& value);
  bool read_qualified_case(int32_t declaration, const TypeInfo& hint, Value& value);
  bool read_case(const TypeInfo& type, int32_t which, const TypeInfo& hint, Value& value);
  int32_t find_case(const TypeInfo& type, Chars name) const;
  bool read_big(Chars text, bool is_negative, const TypeInfo& type, Value& value);
  bool coerce_to_big(Value& value, const TypeInfo& wanted);
  bool coerce_to_list(Value& value, const TypeInfo& wanted);
  bool read_fields(Chars owner, const List<VariableInfo>& fields, Part part);
  bool read_field_name(Chars owner, const List<VariableInfo>& fields, int32_t& field);
  void fault_if_out_of_range(const Value& value);
  const TypeInfo& declared_type(ValueKind kind, int32_t declaration) const;

  // selectors.cpp: `.field` and `[index]`.
  bool read_field(Value& value);
  bool read_object_field(Chars name, Value& value);
  bool read_enum_field(Chars name, Value& value);
  bool read_record_field(Chars name, Value& value);
  bool read_index(Value& value);
  TypeInfo index_hint(const TypeInfo& array) const;
  int32_t type_with_field(Chars name) const;
  bool no_field(const TypeInfo& type, Chars name, const NearestName& nearest);

  /// Each replaces the words of `value`: with zeros, one word, some of a schema's words, or a part of its own.
  bool reset(Value& value, const TypeInfo& type);
  bool set(Value& value, const TypeInfo& type, Word word);
  bool set(Value& value, const TypeInfo& type, const SplitWord* words);
  bool narrow(Value& value, Part part);

  bool faulted() const { return fault_.cause() != Cause::Ok; }
  void note_fault(Cause cause);
  bool run_out_of_memory() {
    is_out_of_memory_ = true;
    return false;
  }
  template <typename... Pieces>
  bool error(Pieces... pieces) {
    (error_ << ... << pieces);
    return false;
  }
  bool expected(const char* what);
  Evaluator& name_type(const char* before, const TypeInfo& type);

  Engine& world_;
  const Schema& schema_;
  Scanner line_;
  Buffer<Word> stack_;
  TextBuffer error_;
  Site fault_;
  int depth_ = 0;
  bool is_out_of_memory_ = false;
};

}  // namespace rel
