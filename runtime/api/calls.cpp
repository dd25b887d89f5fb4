// The C interface to calls by index, moves, output and the console.
#include "runtime/api/api.h"
#include "runtime/api/host.h"
#include "runtime/engine/lookup.h"
#include "runtime/engine/value.h"
#include "runtime/text/big_text.h"
#include "runtime/text/format.h"

namespace rel {
namespace {

static_assert(REL_REPEAT == static_cast<int32_t>(CallMode::Repeat));

/// Compiled rules check numbers and references, and trust the other kinds of word.
bool are_well_formed(const Schema& schema, const FunctionInfo& function, const Word* arguments) {
  for (const VariableInfo& parameter : function.parameters) {
    const TypeInfo& type = schema.types[parameter.type];
    if (type.kind == ValueKind::Int) continue;
    const Word* words = arguments + parameter.offset;
    if (type.kind == ValueKind::Enum ? !in_range(type, *words) : !is_well_formed(schema, {&type}, words)) return false;
  }
  return true;
}

bool takes_members(const Schema& schema, const FunctionInfo& function) {
  if (kIsPlainRuntime || function.kind == FunctionKind::Action) return false;
  for (const VariableInfo& parameter : function.parameters) {
    if (has_members(scalar_of(schema, schema.types[parameter.type]))) return true;
  }
  return false;
}

bool is_public_call(const Schema& schema, int32_t function) {
  return has_index(schema.functions, function) && is_public(schema.functions[function]);
}

}  // namespace

bool is_move(const Schema& schema, const rel_move& move) {
  return is_public_call(schema, move.action) && schema.functions[move.action].kind == FunctionKind::Action &&
         are_well_formed(schema, schema.functions[move.action], move.arguments);
}

REL_FUNCTION void rel_api_write_big(const rel_word* words, char* text) {
  TextBuffer digits;
  write_big(digits, {words[0], words[1]});
  const char* written = digits.terminated("?");
  memcpy(text, written, strlen(written) + 1);
}

REL_FUNCTION bool rel_api_read_big(const char* text, rel_word* words) {
  Big number;
  if (parse_big(text, number) != Parsed::Ok) return false;
  words[0] = number.significand;
  words[1] = number.scale;
  return true;
}

REL_FUNCTION rel_status rel_api_bad_enum(void* world, int32_t function) {
  Host& host = host_of(world);
  if (!changes_world(host.schema.functions[function].kind)) return host.fault(Cause::OutOfRange);
  return host.fail(REL_REFUSED, REL_BAD_ARGUMENT, "an argument is not a member of its enum");
}

REL_FUNCTION rel_word* rel_api_words(void* world, size_t count) {
  Host& host = host_of(world);
  host.words.clear();
  Word* words = host.words.extend(count);
  if (words == nullptr) host.fault(Cause::OutOfMemory);
  return words;
}

REL_FUNCTION rel_status rel_api_call(void* world, int32_t function, rel_mode mode, const rel_word* arguments,
                                     rel_word* result) {
  Host& host = host_of(world);
  if (!is_public_call(host.schema, function)) return host.misuse("the game has no such call");
  const FunctionInfo& info = host.schema.functions[function];
  if (mode < REL_COMMIT || mode > (changes_world(info.kind) ? REL_REPEAT : REL_COMMIT)) {
    return host.misuse("the call does not have that mode");
  }
  if (!are_well_formed(host.schema, info, arguments)) return rel_api_bad_enum(world, function);
  const size_t result_words = words_of(host.schema.types[info.result]);
  if (takes_members(host.schema, info)) {
    host.arguments.clear();
    if (!host.arguments.append(arguments, static_cast<size_t>(info.parameter_words) + (mode == REL_REPEAT ? 1 : 0))) {
      return host.fault(Cause::OutOfMemory);
    }
    tidy(host.schema, info.parameters, host.arguments.data());
    arguments = host.arguments.data();
  }
  if (result == nullptr && result_words != 0) {
    result = rel_api_words(world, result_words);
    if (result == nullptr) return REL_FAULT;
  }
  return static_cast<rel_status>(host.engine.call(function, static_cast<CallMode>(mode), arguments, result));
}

REL_FUNCTION rel_status rel_api_moves(void* world, const rel_move** moves, size_t* count) {
  Host& host = host_of(world);
  *moves = nullptr;
  *count = 0;
  host.take_failure();  // The refusals of the moves that are tried must not replace it.
  return host.hand_out(host.move_list.find(host.engine), host.move_list, moves, count);
}

REL_FUNCTION rel_status rel_api_play(void* world, const rel_move* move) {
  const Host& host = host_of(world);
  const bool is_action =
      is_public_call(host.schema, move->action) && host.schema.functions[move->action].kind == FunctionKind::Action;
  if (!is_action) return rel_api_call(world, move->action, REL_COMMIT, move->arguments, nullptr);
  // An action has no result, and fails on any word that is not a value. Only its message then needs correcting.
  const Status status = host.engine.call(move->action, CallMode::Commit, move->arguments, nullptr);
  if (status != Status::Ok && !is_move(host.schema, *move)) return rel_api_bad_enum(world, move->action);
  return static_cast<rel_status>(status);
}

REL_FUNCTION const char* rel_api_move_text(void* world, const rel_move* move) {
  Host& host = host_of(world);
  if (!is_public_call(host.schema, move->action) ||
      !are_well_formed(host.schema, host.schema.functions[move->action], move->arguments)) {
    return "?";
  }
  host.text.clear();
  write_call(host.text, host.schema, move->action, move->arguments);
  return host.text.terminated("?");
}

REL_FUNCTION bool rel_api_next_output(void* world, size_t* cursor, rel_output* output) {
  const Host& host = host_of(world);
  const Words words = host.engine.output();
  if (*cursor >= words.size) return false;
  const Word tag = words.data[*cursor];
  *output = {is_event_tag(tag) ? index_of_tag(tag) : REL_PRINTED, words.data + *cursor + 1,
             output_item_words(host.schema, tag)};
  *cursor += 1 + output->size;
  return true;
}

REL_FUNCTION const char* rel_api_output_text(void* world, const rel_output* output) {
  Host& host = host_of(world);
  host.text.clear();
  write_output_item(host.text, host.schema, output->values - 1);
  return host.text.terminated("?");
}

REL_FUNCTION void rel_api_track_changes(void* world, bool on) { record_changes(host_of(world).world, on); }

REL_FUNCTION size_t rel_api_spawned(void* world, rel_id* ids, size_t capacity) {
  return static_cast<size_t>(list_spawned(host_of(world).world, ids, clamp_capacity(capacity)));
}

REL_FUNCTION size_t rel_api_erased(void* world, rel_id* ids, size_t capacity) {
  return static_cast<size_t>(list_erased(host_of(world).world, ids, clamp_capacity(capacity)));
}

REL_FUNCTION rel_status rel_api_console(void* world, const char* line, const char** answer) {
  Host& host = host_of(world);
  host.text.clear();
  const Answer outcome = host.console.run(line, host.text);
  *answer = host.text.terminated(outcome == Answer::Ok ? "?\n" : "fault: out of memory\n");
  if (outcome == Answer::Refused) return REL_REFUSED;
  return is_failure(outcome) ? REL_FAULT : REL_OK;
}

}  // namespace rel
