// Reads standard input a line at a time: on a terminal with editing, history and completion.
#include "compiler/tools/repl/line_reader.h"

#include <histedit.h>
#include <poll.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <atomic>
#include <cerrno>
#include <clocale>
#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <cwchar>

#include "compiler/base/runtime_text.h"
#include "compiler/base/text.h"
#include "compiler/tools/repl/entry.h"
#include "runtime/console/script_lines.h"

namespace relc::repl {
namespace {

class PipedLines final : public LineReader {
 public:
  Result read(const char* /*prompt*/, std::string& line) override {
    rel::TextBuffer text;
    if (!lines_.next(text)) return Result::End;
    line = to_string(text);
    if (line.ends_with('\n')) line.pop_back();
    return Result::Line;
  }

 private:
  rel::ScriptLines lines_{stdin};
};

/// While it lives, the signals that concern the terminal are noted instead of acted on. libedit's own handlers are of
/// no use here, since only its own way of reading a key finishes their work.
class TerminalSignals {
 public:
  TerminalSignals() {
    struct sigaction action{};
    action.sa_handler = [](int signal) { noted_ |= bit(signal); };
    action.sa_flags = SA_RESTART;
    for (size_t index = 0; index < kSignals.size(); ++index) sigaction(kSignals[index], &action, &before_[index]);
  }
  TerminalSignals(const TerminalSignals&) = delete;

  ~TerminalSignals() {
    for (size_t index = 0; index < kSignals.size(); ++index) sigaction(kSignals[index], &before_[index], nullptr);
  }

  static bool any() { return noted_ != 0; }
  static bool take(int signal) { return (noted_.fetch_and(~bit(signal)) & bit(signal)) != 0; }

  /// Does what Ctrl-Z would have done.
  static void suspend() {
    struct sigaction action{};
    struct sigaction noting{};
    action.sa_handler = SIG_DFL;
    sigaction(SIGTSTP, &action, &noting);
    std::raise(SIGTSTP);
    sigaction(SIGTSTP, &noting, nullptr);
  }

 private:
  static constexpr std::array kSignals = {SIGTSTP, SIGCONT, SIGWINCH};
  static uint32_t bit(int signal) { return uint32_t{1} << signal; }

  static inline std::atomic<uint32_t> noted_;
  std::array<struct sigaction, kSignals.size()> before_{};
};

/// Uses libedit directly: `llvm::LineEditor` has no way to do something while it waits for a key.
class EditedLines final : public LineReader {
 public:
  explicit EditedLines(ReaderHooks hooks) : hooks_(std::move(hooks)) {
    std::setlocale(LC_CTYPE, "C.UTF-8");
    editor_ = el_init("relc", stdin, stdout, stderr);
    history(history_, &event_, H_SETSIZE, kHistoryLines);
    history(history_, &event_, H_SETUNIQUE, 1);
    if (const char* home = std::getenv("HOME")) history_path_ = concat(home, "/.relc_history");
    history(history_, &event_, H_LOAD, history_path_.c_str());
    el_set(editor_, EL_CLIENTDATA, this);
    el_set(editor_, EL_EDITOR, "emacs");
    el_set(editor_, EL_HIST, history, history_);
    el_set(editor_, EL_PROMPT, +[](EditLine* editor) { return of(editor).prompt_; });
    el_set(editor_, EL_GETCFN, +[](EditLine* editor, wchar_t* key) { return of(editor).read_key(key); });
    // The narrow `el_set` leaks its copies of these two strings.
    el_wset(
        editor_, EL_ADDFN, L"complete", L"Finish a name", +[](EditLine* editor, int) { return of(editor).complete(); });
    el_set(editor_, EL_BIND, "\t", "complete", nullptr);
    el_set(editor_, EL_BIND, "^R", "em-inc-search-prev", nullptr);
    el_set(editor_, EL_BIND, "^W", "ed-delete-prev-word", nullptr);
    el_set(editor_, EL_BIND, "\033[3~", "ed-delete-next-char", nullptr);
    el_source(editor_, nullptr);
  }
  EditedLines(const EditedLines&) = delete;

  ~EditedLines() override {
    history(history_, &event_, H_SAVE, history_path_.c_str());
    el_end(editor_);
    history_end(history_);
  }

  Result read(const char* prompt, std::string& line) override {
    prompt_ = prompt;
    was_cancelled_ = false;
    std::fflush(stdout);
    const TerminalSignals signals;
    el_resize(editor_);
    // Keys that arrive between the prompt and the first read must not be echoed by the terminal as well.
    el_set(editor_, EL_PREP_TERM, 1);
    int count = 0;
    const char* text = el_gets(editor_, &count);
    if (text == nullptr || count <= 0 || was_cancelled_) {
      std::fputc('\n', stdout);
      return was_cancelled_ ? Result::Cancelled : Result::End;
    }
    line = text;
    if (line.ends_with('\n')) line.pop_back();
    if (!trim(line).empty()) history(history_, &event_, H_ENTER, line.c_str());
    return Result::Line;
  }

 private:
  static constexpr int kHistoryLines = 1000;
  static constexpr int kIdleMilliseconds = 50;

  static EditedLines& of(EditLine* editor) {
    void* self = nullptr;
    el_get(editor, EL_CLIENTDATA, &self);
    return *static_cast<EditedLines*>(self);
  }

  /// Returns 1 for a key, 0 at the end of the input, and -1 after Ctrl-C.
  int read_key(wchar_t* key) {
    for (std::mbstate_t state{};;) {
      pollfd input{.fd = STDIN_FILENO, .events = POLLIN};
      const int ready = poll(&input, 1, kIdleMilliseconds);
      if (TerminalSignals::any()) {
        follow_terminal();
        continue;
      }
      was_cancelled_ = ready < 0 && errno == EINTR;
      if (ready < 0) return -1;
      if (ready == 0) {
        if (hooks_.has_news()) print_above(hooks_.interject);
        continue;
      }
      char byte = 0;
      if (::read(STDIN_FILENO, &byte, 1) != 1) return 0;
      const size_t length = std::mbrtowc(key, &byte, 1, &state);
      if (length <= 1) return 1;
      if (length == static_cast<size_t>(-1)) state = {};
    }
  }

  void follow_terminal() {
    const bool is_suspended = TerminalSignals::take(SIGTSTP);
    if (is_suspended) {
      el_set(editor_, EL_PREP_TERM, 0);
      TerminalSignals::suspend();
    }
    if (TerminalSignals::take(SIGCONT) || is_suspended) {
      // The shell has had the terminal meanwhile, and libedit sets it up only if it knows that it is not.
      el_set(editor_, EL_PREP_TERM, 0);
      el_set(editor_, EL_PREP_TERM, 1);
    }
    TerminalSignals::take(SIGWINCH);
    el_resize(editor_);
    std::fputs("\r\033[J", stdout);
    el_set(editor_, EL_REFRESH);
    std::fflush(stdout);
  }

  void print_above(const std::function<void()>& print) {
    std::fputc('\n', stdout);
    print();
    el_set(editor_, EL_REFRESH);
    std::fflush(stdout);
  }

  unsigned char complete() {
    const LineInfo* info = el_line(editor_);
    const std::string line(info->buffer, info->cursor);
    // Tabs that indent pasted text finish nothing.
    if (trim(line).empty()) return el_insertstr(editor_, "  ") == 0 ? CC_REFRESH : CC_ERROR;
    const std::vector<std::string> names = hooks_.complete(line);
    if (names.empty()) return CC_REFRESH_BEEP;
    const std::string& first = names.front();
    const std::string shared(first.begin(),
                             std::mismatch(first.begin(), first.end(), names.back().begin(), names.back().end()).first);
    const size_t typed = last_word(line).size();
    if (shared.size() > typed) {
      el_insertstr(editor_, shared.c_str() + typed);
    } else if (names.size() > 1) {
      print_above([&] { std::puts(join(names, "  ").c_str()); });
    }
    return CC_REFRESH;
  }

  ReaderHooks hooks_;
  EditLine* editor_ = nullptr;
  History* history_ = history_init();
  HistEvent event_{};
  std::string history_path_;
  const char* prompt_ = "";
  bool was_cancelled_ = false;
};

}  // namespace

bool is_interactive() { return isatty(STDIN_FILENO) != 0 && isatty(STDOUT_FILENO) != 0; }

std::unique_ptr<LineReader> make_line_reader(ReaderHooks hooks) {
  if (is_interactive()) return std::make_unique<EditedLines>(std::move(hooks));
  return std::make_unique<PipedLines>();
}

}  // namespace relc::repl
