// Prints an error.
#include "compiler/tools/play/error.h"

#include "compiler/base/json.h"
#include "compiler/base/text.h"
#include "compiler/tools/common/input.h"

namespace relc::play {
namespace {

std::string error_json(const std::string& message, const Reproduction& reproduction) {
  JsonWriter json;
  json.begin_object().key("error").string(message).key("seed").raw(concat(reproduction.seed));
  json.key("script").begin_array();
  for (const std::string& line : reproduction.script) json.string(line);
  return json.end_array().end_object().text();
}

std::string error_script(const Reproduction& reproduction) {
  std::string script = concat("// relc run ", reproduction.path, " --seed=", reproduction.seed);
  for (const std::string& line : reproduction.script) append(script, '\n', line);
  return script;
}

}  // namespace

ExitStatus report_errors(bool as_json, const std::function<ExitStatus()>& body) {
  try {
    return body();
  } catch (const PlayError& error) {
    fail_with(error.message);
    if (const std::optional<Reproduction>& reproduction = error.reproduction) {
      write_to(stderr, concat("relc: note: this script reproduces it with seed ", reproduction->seed, '\n'));
      write_to(stdout, (as_json ? error_json(error.message, *reproduction) : error_script(*reproduction)) + "\n");
    }
    write_to(stderr, error.why);
    return ExitStatus::Failure;
  }
}

}  // namespace relc::play
