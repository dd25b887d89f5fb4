// Tells what a call does as it happens, whether or not it is undone later.
#pragma once

#include <span>
#include <string>
#include <unordered_map>
#include <vector>

#include "compiler/interp/interpreter.h"
#include "compiler/interp/machine.h"
#include "runtime/text/text_buffer.h"

namespace relc::interp {

/// The failure as an engine reports it.
rel::Site site_of(const Program& program, const Failure& failure);

/// Whether a trace can be narrowed to this.
bool can_focus_on(const rel::Schema& schema, std::string_view focus);

class Tracer {
 public:
  Tracer(const Program& program, const rel::Schema& schema, const Messages& messages, const TraceSink& sink,
         std::string focus);

  /// How many calls are under way.
  size_t depth() const { return calls_.size(); }
  /// Says that the next call is named by a `try` or `can`.
  void attempts(const expr::Attempt& call) { verb_ = call.is_dry_run ? "can " : "try "; }
  void entered(const Function& function, const Word* arguments, Span at);
  void left(const Word* result);
  /// Shows the calls that the failure ends, which are all but the outermost `depth`.
  void failed(const Failure& failure, size_t depth);
  void undone();

  void wrote(const Place& place, const Object* owner, const Word* old, const Word* value, Span at);
  void made(const Object& object, Span at);
  void erased(Word id, int32_t type, int64_t others, Span at);
  /// `entry` is one event or printed line, as in `rel::Engine::output`.
  void sent(std::span<const Word> entry, Span at);

 private:
  struct Call {
    int32_t function = 0;
    std::string text;  ///< Empty for a function that the program did not write.
    Span at;
    std::string heading;    ///< Its line, until that is shown.
    bool is_focus = false;  ///< All that it does is shown.
  };

  /// Whether the line that is being written is to be shown. If it is, the calls around it are shown first.
  bool is_wanted(bool touches_focus);
  bool names_focus(const rel::List<rel::VariableInfo>& variables, const Word* words) const;

  const rel::TypeInfo& write_path(const Expr& place, int64_t index, int32_t root);
  void flush(Span at = {});

  const Program& program_;
  const rel::Schema& schema_;
  const Messages& messages_;
  const TraceSink& sink_;
  std::string focus_;
  Word focus_id_ = -1;
  bool ended_shown_call_ = false;  ///< Whether the last call to end was shown.
  std::unordered_map<const Function*, int32_t> indexes_;
  std::vector<Call> calls_;
  size_t shown_calls_ = 0;
  const char* verb_ = "call ";
  rel::TextBuffer line_;
};

}  // namespace relc::interp
