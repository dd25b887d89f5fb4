// The C interface to globals, objects, facts and columns.
#include "runtime/api/api.h"
#include "runtime/api/host.h"
#include "runtime/engine/lookup.h"
#include "runtime/engine/world.h"

namespace rel {
namespace {

static_assert(REL_F32 == static_cast<int32_t>(Storage::F32));

/// Hands `read` space for a value's words, and gives the host what it wrote there as C values.
template <typename Read>
rel_status read_as_c_values(Host& host, const TypeInfo& type, void* out, Read read) {
  constexpr size_t kWordsOnStack = 16;
  Word small[kWordsOnStack];
  Word* words = words_of(type) <= kWordsOnStack ? small : rel_api_words(host.world, words_of(type));
  if (words == nullptr) return REL_FAULT;
  if (!read(words)) return host.fault(Cause::None);
  const ValueKind kind = scalar_of(host.schema, type).kind;
  for (size_t index = 0; out != nullptr && index < words_of(type); ++index) {
    if (kind == ValueKind::Bool) {
      static_cast<bool*>(out)[index] = words[index] != 0;
    } else if (kind == ValueKind::Float || kind == ValueKind::Enum) {
      store_as(static_cast<uint32_t*>(out) + index, words[index]);
    } else {
      store_as(static_cast<Word*>(out) + index, words[index]);
    }
  }
  return REL_OK;
}

void copy_value(const Schema& schema, const VariableInfo& variable, int32_t which, Word* out) {
  const int64_t words = schema.types[variable.type].words;
  for (int64_t word = 0; word < words; ++word) out[word] = variable.value[which * words + word].get();
}

bool has_member(const Schema& schema, int32_t type, int32_t member) {
  return has_index(schema.enums[type].members, member);
}

::rel_column column_of(const ColumnView& view) {
  return {view.data, static_cast<rel_element>(view.storage), view.stride, static_cast<size_t>(view.rows), view.live,
          view.ids};
}

bool is_relation_index(const Schema& schema, int32_t type) {
  return has_index(schema.object_types, type) && schema.object_types[type].keys > 0;
}

}  // namespace

REL_FUNCTION int32_t rel_api_type_of(void* world, rel_id id) { return id > 0 ? host_of(world).engine.type_of(id) : -1; }

REL_FUNCTION size_t rel_api_count(void* world, int32_t type) {
  const Host& host = host_of(world);
  return has_index(host.schema.object_types, type) ? static_cast<size_t>(host.engine.count(type)) : 0;
}

REL_FUNCTION size_t rel_api_list(void* world, int32_t type, rel_id* ids, size_t capacity) {
  const size_t count = rel_api_count(world, type);
  if (count == 0) return 0;
  const ColumnView view = view_column(host_of(world).world, type, -1);
  for (int64_t row = 0; row < view.rows && capacity > 0; ++row) {
    if (view.live[row] == 0) continue;
    *ids++ = view.ids[row];
    --capacity;
  }
  return count;
}

REL_FUNCTION rel_id rel_api_find(void* world, int32_t relation, const rel_word* keys) {
  const Host& host = host_of(world);
  return is_relation_index(host.schema, relation) ? look_up_fact(host.engine, relation, keys) : 0;
}

REL_FUNCTION size_t rel_api_match(void* world, int32_t relation, const rel_word* keys, const uint8_t* given,
                                  rel_id* ids, size_t capacity) {
  const Host& host = host_of(world);
  if (!is_relation_index(host.schema, relation)) return 0;
  return static_cast<size_t>(list_matches(host.world, relation, keys, given, ids, clamp_capacity(capacity)));
}

REL_FUNCTION rel_status rel_api_read_global(void* world, int32_t global, rel_word* out) {
  Host& host = host_of(world);
  if (!has_index(host.schema.globals, global)) return host.misuse("the game has no such global");
  host.engine.read_global(global, out);
  return REL_OK;
}

REL_FUNCTION rel_status rel_api_read_object(void* world, int32_t type, rel_id id, rel_word* out) {
  Host& host = host_of(world);
  if (!has_index(host.schema.object_types, type)) return host.misuse("the game has no such type");
  const bool found = read_fields(host.world, type, id, 0, host.schema.object_types[type].fields.size, out);
  return found ? REL_OK : host.fault(Cause::None);
}

REL_FUNCTION rel_status rel_api_read_field(void* world, int32_t type, int32_t field, rel_id id, rel_word* out) {
  Host& host = host_of(world);
  if (!has_index(host.schema.object_types, type) || !has_index(host.schema.object_types[type].fields, field)) {
    return host.misuse("the game has no such field");
  }
  const bool found = read_fields(host.world, type, id, field, field + 1, out);
  return found ? REL_OK : host.fault(Cause::None);
}

REL_FUNCTION rel_status rel_api_column(void* world, int32_t type, int32_t word, ::rel_column* out) {
  Host& host = host_of(world);
  if (!has_index(host.schema.object_types, type) || word < -1 || word >= host.schema.object_types[type].words) {
    return host.misuse("the game has no such column");
  }
  *out = column_of(view_column(host.world, type, word));
  return REL_OK;
}

REL_FUNCTION rel_status rel_api_global_column(void* world, int32_t global, int32_t leaf, ::rel_column* out) {
  Host& host = host_of(world);
  if (!has_index(host.schema.globals, global) || leaf < 0 ||
      leaf >= host.schema.types[host.schema.globals[global].type].leaves) {
    return host.misuse("the game has no such column");
  }
  *out = column_of(view_global(host.world, global, leaf));
  return REL_OK;
}

REL_FUNCTION rel_status rel_api_read_constant(void* world, int32_t constant, rel_word* out) {
  Host& host = host_of(world);
  if (!has_index(host.schema.constants, constant)) return host.misuse("the game has no such constant");
  copy_value(host.schema, host.schema.constants[constant], 0, out);
  return REL_OK;
}

REL_FUNCTION rel_status rel_api_read_member(void* world, int32_t type, int32_t field, int32_t member, rel_word* out) {
  Host& host = host_of(world);
  if (!has_index(host.schema.enums, type) || !has_index(host.schema.enums[type].fields, field)) {
    return host.misuse("the game has no such field");
  }
  if (!has_member(host.schema, type, member)) return host.fault(Cause::OutOfRange);
  copy_value(host.schema, host.schema.enums[type].fields[field], member, out);
  return REL_OK;
}

REL_FUNCTION rel_status rel_api_get_constant(void* world, int32_t constant, void* out) {
  Host& host = host_of(world);
  return read_as_c_values(host, host.schema.types[host.schema.constants[constant].type], out,
                          [&](Word* words) { return rel_api_read_constant(world, constant, words) == REL_OK; });
}

REL_FUNCTION rel_status rel_api_get_member(void* world, int32_t type, int32_t field, int32_t member, void* out) {
  Host& host = host_of(world);
  if (!has_member(host.schema, type, member)) return host.fault(Cause::OutOfRange);
  return read_as_c_values(host, host.schema.types[host.schema.enums[type].fields[field].type], out, [&](Word* words) {
    return rel_api_read_member(world, type, field, member, words) == REL_OK;
  });
}

REL_FUNCTION rel_status rel_api_element_column(void* world, int32_t type, int32_t first, int32_t count, size_t element,
                                               ::rel_column* out) {
  if (element >= static_cast<size_t>(count)) return host_of(world).fault(Cause::OutOfRange);
  return rel_api_column(world, type, first + static_cast<int32_t>(element), out);
}

REL_FUNCTION rel_status rel_api_get_global(void* world, int32_t global, void* out) {
  Host& host = host_of(world);
  return read_as_c_values(host, host.schema.types[host.schema.globals[global].type], out, [&](Word* words) {
    host.engine.read_global(global, words);
    return true;
  });
}

REL_FUNCTION rel_status rel_api_get_field(void* world, int32_t type, int32_t field, rel_id id, void* out) {
  Host& host = host_of(world);
  const VariableInfo& info = host.schema.object_types[type].fields[field];
  const TypeInfo& value = host.schema.types[info.type];
  return read_as_c_values(host, value, out,
                          [&](Word* words) { return read_fields(host.world, type, id, field, field + 1, words); });
}

}  // namespace rel
