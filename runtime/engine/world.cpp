// Finding and listing a world's objects.
#include "runtime/engine/world.h"

#include "runtime/engine/lookup.h"
#include "runtime/engine/sort.h"

namespace rel {

Word look_up_fact(const Engine& engine, int32_t relation, const Word* keys) {
  const StructInfo& info = engine.schema().object_types[relation];
  for (int32_t key = 0; key < info.keys; ++key) {
    const TypeInfo& type = engine.schema().types[info.fields[key].type];
    if (type.kind == ValueKind::Reference ? keys[key] <= 0 : !in_range(type, keys[key])) return 0;
  }
  return engine.find_fact(relation, keys);
}

bool list_objects(const Engine& engine, int32_t object_type, Buffer<Word>& out) {
  const size_t start = out.size();
  const int32_t end = object_type < 0 ? engine.schema().object_types.size : object_type + 1;
  for (int32_t type = object_type < 0 ? 0 : object_type; type < end; ++type) {
    Word* ids = out.extend(static_cast<size_t>(engine.count(type)));
    if (ids == nullptr) return false;
    engine.list(type, ids);
  }
  if (object_type < 0) sort(out.data() + start, out.size() - start, [](Word a, Word b) { return a < b; });
  return true;
}

}  // namespace rel
