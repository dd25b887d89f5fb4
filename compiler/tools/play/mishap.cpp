// Prints a mishap.
#include "compiler/tools/play/mishap.h"

#include "compiler/base/json.h"
#include "compiler/base/text.h"
#include "compiler/tools/common/input.h"

namespace relc::play {
namespace {

std::string mishap_json(const std::string& message, const Reproduction& reproduction) {
  JsonWriter json;
  json.begin_object().key("error").string(message).key("seed").raw(concat(reproduction.seed));
  json.key("script").begin_array();
  for (const std::string& line : reproduction.script) json.string(line);
  return json.end_array().end_object().text();
}

std::string mishap_script(const Reproduction& reproduction) {
  std::string script = concat("// relc run ", reproduction.path, " --seed=", reproduction.seed);
  for (const std::string& line : reproduction.script) append(script, '\n', line);
  return script;
}

}  // namespace

ExitStatus report_mishaps(bool as_json, const std::function<ExitStatus()>& body) {
  try {
    return body();
  } catch (const Mishap& mishap) {
    fail_with(mishap.message);
    if (const std::optional<Reproduction>& reproduction = mishap.reproduction) {
      write_to(stderr, concat("relc: note: this script reproduces it with seed ", reproduction->seed, '\n'));
      write_to(stdout, (as_json ? mishap_json(mishap.message, *reproduction) : mishap_script(*reproduction)) + "\n");
    }
    return ExitStatus::Failure;
  }
}

}  // namespace relc::play
