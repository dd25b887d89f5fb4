// Fuzzes the parser, the checker and the rewrites, and runs on the interpreter whatever they accept.
#include <algorithm>

#include "compiler/base/files.h"
#include "compiler/desugar/desugar.h"
#include "runtime/engine/lookup.h"
#include "runtime/engine/value.h"
#include "test/fuzz/harness.h"

namespace {

/// Only the standard library may be imported, so that no input makes the fuzzer open a file. Tables have a target.
bool imports_a_file(const std::string& text) {
  for (size_t at = text.find("from"); at != std::string::npos; at = text.find("from", at + 1)) {
    const size_t next = text.find_first_not_of(" \t\r\n", at + 4);
    if (next != std::string::npos && (text[next] == '"' || text[next] == '/')) return true;
  }
  for (size_t at = text.find("import"); at != std::string::npos; at = text.find("import", at + 1)) {
    if (!std::string_view(text).substr(at).starts_with("import \"std/")) return true;
  }
  return false;
}

/// Filling a huge array takes longer than a run may, and shows nothing new.
bool is_small(const relc::Program& program) {
  constexpr int64_t kMostWords = 1 << 16;
  int64_t words = 0;
  for (const relc::Global& global : program.globals) words += global.type->words;
  for (const relc::ObjectType& type : program.object_types) {
    for (const relc::Field& field : type.fields) words += field.type->words * 64;
  }
  return words < kMostWords;
}

void run_every_function(const relc::Program& program) {
  const relc::Interpreter interpreter(program, {.steps = relc::fuzz::kSteps});
  const rel::OwnedEngine world(interpreter.make_blank());
  if (rel::start_world(*world, 0) != rel::Status::Ok) return;
  for (int32_t index = 0; index < world->schema().functions.size; ++index) {
    const rel::FunctionInfo& function = world->schema().functions[index];
    // The others count on what their callers have set up.
    if (!rel::is_public(function) && function.kind != rel::FunctionKind::Test) continue;
    const std::vector<rel::Word> arguments(function.parameter_words, 1);
    const auto is_well_formed = [&](const rel::VariableInfo& parameter) {
      return rel::is_well_formed(world->schema(), {&world->schema().types[parameter.type]},
                                 &arguments[parameter.offset]);
    };
    if (!std::ranges::all_of(function.parameters, is_well_formed)) continue;
    const uint64_t before = world->hash();
    const rel::Status status = world->call(index, rel::CallMode::Commit, arguments.data(), nullptr);
    relc::fuzz::insist(status == rel::Status::Ok || world->hash() == before, "a failed call changes nothing");
  }
}

}  // namespace

int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  const std::string text = relc::fuzz::as_text(data, size);
  if (imports_a_file(relc::decode_text(text))) return -1;
  relc::Program program;
  if (!relc::fuzz::check_source(text, program) || !is_small(program)) return 0;
  relc::desugar(program);
  run_every_function(program);
  return 0;
}
