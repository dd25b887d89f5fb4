// Reads standard input a line at a time: on a terminal with editing, history and completion.
#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

namespace relc::repl {

struct ReaderHooks {
  /// The names that could finish the last word of the text before the cursor.
  std::function<std::vector<std::string>(std::string_view)> complete;
  /// Asked a few times a second while the user is not typing. If it says so, `interject` may print whole lines.
  std::function<bool()> has_news;
  std::function<void()> interject;
};

class LineReader {
 public:
  enum class Result : uint8_t { Line, Cancelled, End };

  virtual ~LineReader() = default;
  /// The line comes without its end. Ctrl-C cancels it.
  virtual Result read(const char* prompt, std::string& line) = 0;
};

bool is_interactive();
std::unique_ptr<LineReader> make_line_reader(ReaderHooks hooks);

}  // namespace relc::repl
