// The C interface to marks, changes and deltas.
#include "runtime/api/api.h"
#include "runtime/api/delta.h"
#include "runtime/engine/course.h"
#include "runtime/save/save.h"
#include "runtime/view/view_text.h"

namespace rel {
namespace {

static_assert(sizeof(rel_change) == sizeof(Change) && offsetof(rel_change, id) == offsetof(Change, id));
static_assert(REL_GLOBAL_WRITTEN == static_cast<int32_t>(ChangeKind::GlobalWritten));

/// Null, with a fault noted, without memory.
Tracking* tracking_of(Host& host) {
  host.free_tracking = [](Host& owner) { unmake(owner, owner.tracking); };
  if (host.tracking == nullptr) host.tracking = make_beside<Tracking>(host);
  return host.tracking;
}

rel_status status_for(Host& host, MarkResult result) {
  switch (result) {
    case MarkResult::Ok: return REL_OK;
    case MarkResult::Unknown: return host.misuse("the world has no such mark");
    case MarkResult::Abandoned: return host.misuse("the world has gone back to before that mark");
    case MarkResult::OutOfMemory: break;
  }
  return host.fault(Cause::OutOfMemory);
}

/// Whether a player may be told all of the world but its random state.
bool hides_nothing(const Schema& schema) {
  for (const VariableInfo& global : schema.globals) {
    if (is_waiting_state(global.name)) return false;
  }
  return !has_secrets(schema);
}

bool save_for(Host& host, bool is_for_player) {
  const uint64_t random_state = host.world->random_state;
  if (is_for_player) host.world->random_state = 0;
  const bool is_saved = save_world(host.engine, SaveForm::Binary, host.text);
  host.world->random_state = random_state;
  return is_saved;
}

/// Leaves the bytes in the host's text.
rel_status write_delta(Host& host, Tracking& tracking, rel_mark since, int32_t seat) {
  const bool is_view = seat != kAnyone && !hides_nothing(host.schema);
  if (!is_view && (since == 0 || is_abandoned(host.world, since))) {
    return save_for(host, seat != kAnyone) ? REL_OK : host.fault(Cause::OutOfMemory);
  }
  Buffer<Word>& words = tracking.words;
  words.clear();
  words.push(host.schema.rules_hash.get());
  words.push(static_cast<Word>(is_view ? DeltaForm::View : DeltaForm::Changes));
  if (is_view) {
    host.take_failure();
    words.push(seat);
    if (!tracking.view.capture(host.engine, seat) || !tracking.view.append_key(words))
      return host.fault(Cause::OutOfMemory);
    host.world->site = {};
  } else {
    const MarkResult listed = list_changes(host.world, since, tracking.changes);
    if (listed != MarkResult::Ok) return status_for(host, listed);
    write_changes(host.world, tracking.changes, seat != kAnyone, words);
  }
  seal_delta(words, host.text);
  return words.failed() || host.text.failed() ? host.fault(Cause::OutOfMemory) : REL_OK;
}

/// The world cannot work the view out again, since a formula or an `unless` may read what is hidden.
bool apply_view(Host& host, Tracking& tracking, Words words, Problem& problem) {
  if (words.size == 0 || words.data[0] > INT32_MAX || words.data[0] < 0) return problem.invalid("the view has no seat");
  if (!tracking.view.read_key(host.schema, {words.data + 1, words.size - 1}, problem)) return false;
  host.text.clear();
  write_view(host.text, tracking.view);
  const size_t before = tracking.received.size();
  if (host.text.failed() || tracking.received.extend(host.text.size()) == nullptr) return problem.out_of_memory();
  tracking.received.truncate(before);
  if (!tracking.view.fill(host.engine, problem)) return false;
  tracking.received.clear();
  tracking.received.append(host.text.data(), host.text.size());
  tracking.received_seat = static_cast<int32_t>(words.data[0]);
  tracking.received_hash = tracked_hash(host.world);
  host.write_received_view = [](Host& owner, int32_t seat) {
    const Tracking& kept = *owner.tracking;
    const bool is_current = seat == kept.received_seat && tracked_hash(owner.world) == kept.received_hash;
    if (is_current) owner.text << Chars(kept.received.data(), kept.received.size());
    return is_current;
  };
  return true;
}

bool apply_delta(Host& host, Tracking& tracking, Chars bytes, Problem& problem) {
  Buffer<Word>& words = tracking.words;
  if (!open_delta(bytes, words, problem)) return false;
  if (words.size() < 2 || words[0] != host.schema.rules_hash.get())
    return problem.invalid("the delta is from other rules");
  if (words[1] == static_cast<Word>(DeltaForm::View))
    return apply_view(host, tracking, {words.data() + 2, words.size() - 2}, problem);
  if (words[1] != static_cast<Word>(DeltaForm::Changes)) return problem.invalid("the delta has an unknown form");
  return apply_changes(host.world, words.data() + 2, words.size() - 2, problem);
}

}  // namespace

REL_FUNCTION uint64_t rel_api_tracked_hash(const void* world) { return tracked_hash(host_of(world).world); }

REL_FUNCTION rel_status rel_api_mark(void* world, rel_mark* mark) {
  Host& host = host_of(world);
  *mark = add_mark(host.world);
  return *mark != 0 ? REL_OK : host.fault(Cause::OutOfMemory);
}

REL_FUNCTION rel_status rel_api_go_back(void* world, rel_mark mark) {
  Host& host = host_of(world);
  return status_for(host, go_back(host.world, mark));
}

REL_FUNCTION void rel_api_forget_marks(void* world, rel_mark before) {
  forget_marks_before(host_of(world).world, before);
}

REL_FUNCTION rel_status rel_api_changes(void* world, rel_mark since, const rel_change** changes, size_t* count) {
  Host& host = host_of(world);
  *changes = nullptr;
  *count = 0;
  Tracking* tracking = tracking_of(host);
  if (tracking == nullptr) return REL_FAULT;
  const MarkResult result = list_changes(host.world, since, tracking->changes);
  if (result != MarkResult::Ok) return status_for(host, result);
  for (const Change& change : tracking->changes) {
    if (change.type >= 0 || !is_waiting_state(host.schema.globals[change.field].name))
      tracking->changes[(*count)++] = change;
  }
  *changes = reinterpret_cast<const rel_change*>(tracking->changes.data());
  return REL_OK;
}

REL_FUNCTION rel_status rel_api_delta(void* world, rel_mark since, int32_t seat, const void** bytes, size_t* size) {
  Host& host = host_of(world);
  *bytes = nullptr;
  *size = 0;
  if (seat != kAnyone && !has_seat(host.schema, seat)) return host.misuse("the game has no such seat");
  Tracking* tracking = tracking_of(host);
  if (tracking == nullptr) return REL_FAULT;
  host.text.clear();
  if (const rel_status status = write_delta(host, *tracking, since, seat); status != REL_OK) return status;
  *bytes = host.text.data();
  *size = host.text.size();
  return REL_OK;
}

REL_FUNCTION rel_status rel_api_apply_delta(void* world, const void* bytes, size_t size) {
  const Chars delta(static_cast<const char*>(bytes), size);
  if (!is_delta(delta)) return rel_api_load(world, bytes, size, false);
  Host& host = host_of(world);
  Tracking* tracking = tracking_of(host);
  if (tracking == nullptr) return REL_FAULT;
  Problem problem(host.engine.allocator());
  return apply_delta(host, *tracking, delta, problem) ? REL_OK : refuse(host, problem);
}

}  // namespace rel
