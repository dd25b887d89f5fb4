// The changes in a delta: read from one world, and checked and made in another.
#include "runtime/api/delta.h"
#include "runtime/engine/world.h"
#include "runtime/table/intrinsics.h"
#include "runtime/table/memory.h"
#include "runtime/table/patch.h"

namespace rel {
namespace {

/// The next ID must be above it.
constexpr Word kLastId = INT64_MAX - 1;

void write_global_change(World* world, const Change& change, Buffer<Word>& out) {
  const Schema& schema = *world->rules->schema;
  const TypeInfo& type = schema.types[schema.globals[change.field].type];
  const bool is_part = is_flat(schema, type);
  const Word head[] = {change.field, is_part ? change.first : 0, is_part ? change.count : type.words};
  out.append(head, 3);
  Word* words = out.extend(static_cast<size_t>(head[2]));
  if (words == nullptr) return;
  is_part ? read_global_words(world, change.field, head[1], head[2], words)
          : engine_of(world).read_global(change.field, words);
}

class ChangeReader {
 public:
  ChangeReader(World* world, Word* words, size_t count, Problem& problem)
      : world_(world),
        schema_(*world->rules->schema),
        patch_(world),
        next_(words),
        end_(words + count),
        problem_(problem),
        references_(engine_of(world).allocator()) {}

  bool apply() {
    const Word* head = take(3);
    if (head == nullptr) return misfit();
    while (next_ != end_) {
      if (!apply_one()) return false;
    }
    if (references_.failed()) return problem_.out_of_memory();
    for (const Reference& reference : references_) {
      if (!can_refer_to(*reference.type, static_cast<int32_t>(rel_type_of(world_, reference.id)))) return misfit();
    }
    if (head[0] < world_->next_id) return misfit();
    world_->next_id = head[0];
    world_->random_state = static_cast<uint64_t>(head[1]);
    note_writes_since_mark(world_);
    const bool arrives = tracked_hash(world_) == static_cast<uint64_t>(head[2]);
#ifdef FUZZING_BUILD_MODE_UNSAFE_FOR_PRODUCTION
    return arrives || head[2] == 0 || misfit();  // A forger could work the hash out, and a fuzzer cannot.
#else
    return arrives || misfit();
#endif
  }

 private:
  struct Reference {
    const TypeInfo* type;
    Word id;
  };

  bool misfit() { return problem_.invalid("the delta does not start from this world"); }

  Word* take(Word count) {
    if (count < 0 || count > end_ - next_) return nullptr;
    next_ += count;
    return next_ - count;
  }

  bool apply_one() {
    const Word kind = *take(1);
    if (kind == static_cast<Word>(ChangeKind::GlobalWritten)) return write_global();
    const Word* head = take(2);
    if (head == nullptr || head[0] < 0 || head[0] >= schema_.object_types.size) return misfit();
    const auto type = static_cast<int32_t>(head[0]);
    if (kind == static_cast<Word>(ChangeKind::Spawned)) return spawn(type, head[1]);
    const bool is_live = rel_row(world_, type, head[1], 1) >= 0;
    if (kind == static_cast<Word>(ChangeKind::Written)) return is_live ? write(type, head[1]) : misfit();
    if (kind != static_cast<Word>(ChangeKind::Erased) || world_->rules->erasable[type] == 0) return misfit();
    // An earlier erasure may have taken it along.
    return !is_live || patch_.erase(head[1]) || problem_.out_of_memory();
  }

  /// Checks a run of a value's words, which is the whole unless the type is flat.
  bool check(const TypeInfo& type, Word first, Word count, Word* words) {
    bool fits = true;
    for_each_leaf(schema_, type, [&](const Leaf& leaf) {
      const Word end = least_of<Word>(first + count, leaf.offset + leaf.count);
      for (Word at = greatest_of<Word>(first, leaf.offset); at < end; ++at) {
        const Word word = words[at - first];
        fits = fits && is_storable(leaf.scalar, word);
        if (leaf.scalar.kind == ValueKind::Reference && word != 0) references_.push({&leaf.scalar, word});
      }
    });
    if (!fits || is_flat(schema_, type)) return fits;
    if (count != type.words || !is_well_formed(schema_, {&type}, words)) return false;
    tidy(schema_, {&type}, words);
    return true;
  }

  bool are_free_keys(int32_t type, const Word* keys) {
    const StructInfo& info = schema_.object_types[type];
    for (int32_t key = 0; key < info.keys; ++key) {
      const TypeInfo& held = schema_.types[info.fields[key].type];
      if (held.kind == ValueKind::Reference &&
          !can_refer_to(held, static_cast<int32_t>(rel_type_of(world_, keys[key]))))
        return false;
      const int64_t column = table_at(world_, type).first_column + kFirstFieldColumn + key;
      if (info.fields[key].mark != KeyMark::Plain && rel_first(world_, column, keys[key]) >= 0) return false;
    }
    return info.keys == 0 || look_up_fact(engine_of(world_), type, keys) == 0;
  }

  bool spawn(int32_t type, Word id) {
    const StructInfo& info = schema_.object_types[type];
    Word* words = take(info.words);
    if (words == nullptr || id < world_->next_id || id > kLastId) return misfit();
    for (const VariableInfo& field : info.fields) {
      const TypeInfo& held = schema_.types[field.type];
      if (!check(held, 0, held.words, words + field.offset)) return misfit();
    }
    if (!are_free_keys(type, words)) return misfit();
    return patch_.spawn(type, id, words) || problem_.out_of_memory();
  }

  bool write(int32_t type, Word id) {
    const StructInfo& info = schema_.object_types[type];
    const Word* index = take(1);
    if (index == nullptr || *index < info.keys || *index >= info.fields.size) return misfit();
    const VariableInfo& field = info.fields[*index];
    const TypeInfo& held = schema_.types[field.type];
    Word* words = take(held.words);
    if (words == nullptr || !check(held, 0, held.words, words)) return misfit();
    return patch_.write(type, id, field.offset, held.words, words) || problem_.out_of_memory();
  }

  bool write_global() {
    const Word* head = take(3);
    if (head == nullptr || head[0] < 0 || head[0] >= schema_.globals.size) return misfit();
    const TypeInfo& type = schema_.types[schema_.globals[head[0]].type];
    Word* words = take(head[2]);
    if (words == nullptr || head[1] < 0 || head[1] > type.words - head[2] || !check(type, head[1], head[2], words))
      return misfit();
    return patch_.write_global(static_cast<int32_t>(head[0]), head[1], head[2], words) || problem_.out_of_memory();
  }

  World* world_;
  const Schema& schema_;
  Patch patch_;
  Word* next_;
  Word* end_;
  Problem& problem_;
  Buffer<Reference> references_;  ///< They may be to objects that come later.
};

}  // namespace

void write_changes(World* world, const Buffer<Change>& changes, bool is_for_player, Buffer<Word>& out) {
  const Schema& schema = *world->rules->schema;
  const uint64_t random_state = world->random_state;
  if (is_for_player) world->random_state = 0;
  const Word head[] = {world->next_id, static_cast<Word>(world->random_state), static_cast<Word>(tracked_hash(world))};
  world->random_state = random_state;
  out.append(head, 3);
  int32_t whole_global = -1;
  for (const Change& change : changes) {
    if (change.kind == ChangeKind::GlobalWritten) {
      if (change.field == whole_global) continue;
      if (!is_flat(schema, schema.types[schema.globals[change.field].type])) whole_global = change.field;
      out.push(static_cast<Word>(change.kind));
      write_global_change(world, change, out);
      continue;
    }
    const Word about[] = {static_cast<Word>(change.kind), change.type, change.id, change.field};
    const bool is_one_field = change.kind == ChangeKind::Written;
    out.append(about, is_one_field ? 4 : 3);
    if (change.kind == ChangeKind::Erased) continue;
    const StructInfo& info = schema.object_types[change.type];
    Word* words =
        out.extend(static_cast<size_t>(is_one_field ? schema.types[info.fields[change.field].type].words : info.words));
    if (words == nullptr) return;
    read_fields(world, change.type, change.id, is_one_field ? change.field : 0,
                is_one_field ? change.field + 1 : info.fields.size, words);
  }
}

bool apply_changes(World* world, Word* words, size_t count, Problem& problem) {
  if (add_mark(world) == 0) return problem.out_of_memory();
  const bool is_applied = ChangeReader(world, words, count, problem).apply();
  close_newest_mark(world, is_applied);
  return is_applied;
}

}  // namespace rel
