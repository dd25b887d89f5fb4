// Gathers what `:why` says of a failure, from the inside out, as the failure leaves each store, loop and call.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "compiler/interp/failure.h"
#include "compiler/sema/program.h"
#include "runtime/engine/schema.h"

namespace relc::interp {

class Store;

class Inquiry {
 public:
  Inquiry(const Program& program, const rel::Schema& schema, Store& store)
      : program_(program), schema_(schema), store_(store) {}

  /// The failure was caught, so a later one starts afresh.
  void forget();
  /// Whether no call has been noted yet, so that the next is the one in which it failed.
  bool is_innermost_call() const { return !has_call_; }

  void note_store(const Expr& place, Word owner);
  void note_value(const Expr& expr, const Word* words);
  void note_loop(const Local& local, const Word* words);
  void note_iteration(Span loop, int64_t iteration);
  /// `at` is where it was called.
  void note_call(const Function& function, const Word* arguments, Span at);
  void note_output(std::span<const Word> output);

  /// Lines, each indented and with its end.
  std::string report(const Failure& failure) const;

 private:
  std::string show(const Type& type, const Word* words);
  void describe_object(Word id);
  std::string place_of(Span span) const;

  const Program& program_;
  const rel::Schema& schema_;
  Store& store_;
  bool has_call_ = false;
  std::vector<std::string> values_;
  std::vector<Word> ids_;
  std::vector<std::string> objects_;
  std::vector<std::string> scopes_;
  std::optional<std::string> output_;
};

/// The largest reads of variables that lie within a span of a function, and that nothing in the span declares.
std::vector<const Expr*> reads_within(const Function& function, Span span);

}  // namespace relc::interp
