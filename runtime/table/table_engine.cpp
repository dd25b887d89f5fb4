// The `Engine` of compiled rules.
#include "runtime/table/table_engine.h"

#include <new>

#include "runtime/table/rows.h"

namespace rel {
namespace {

class TableEngine final : public Engine {
 public:
  explicit TableEngine(World* world) : world_(world) {}
  World* world() const { return world_; }

  const Schema& schema() const override { return *world_->rules->schema; }

  Allocator allocator() const override {
    return {[](void* user, size_t size) { return allocate_in(static_cast<World*>(user), size); },
            [](void* user, void* block, size_t size) { release_in(static_cast<World*>(user), block, size); }, world_};
  }

  Status call(int32_t function, CallMode mode, const Word* arguments, Word* result) override {
    const Rules& rules = *world_->rules;
    const Entry entry = rules.entry(rules.context, function, static_cast<int32_t>(mode));
    return static_cast<Status>(entry(world_, arguments, result));
  }
  Failure failure() const override { return {world_->site, {world_->holes.data, world_->holes.size}}; }
  Words output() const override { return {world_->output.data, world_->output.size}; }

  Listing list_moves(Word most_tries) override {
    Word result = -1;
    if (call(schema().ended, CallMode::Moves, &most_tries, &result) != Status::Ok) {
      const bool is_past_limit = world_->site.bits == Site::make(Cause::Runaway).bits;
      return {is_past_limit ? Listing::Result::TooMany : Listing::Result::Fault, {}, static_cast<int32_t>(result)};
    }
    const Words rows = {world_->vectors.data[result].data, world_->vectors.data[result].size};
    world_->goes_on = rows.size != 0;
    return {Listing::Result::Ok, rows};
  }

  Word next_id() const override { return world_->next_id; }
  uint64_t random_state() const override { return world_->random_state; }
  void read_global(int32_t global, Word* out) const override {
    Word* next = out;
    for_each_global_word(world_, global, [&](const TypeInfo& /*scalar*/, Word word) { *next++ = word; });
    const TypeInfo& type = schema().types[schema().globals[global].type];
    if (has_list(type)) tidy(schema(), {&type}, out);
  }
  int64_t count(int32_t object_type) const override { return rel_count(world_, object_type); }
  void list(int32_t object_type, Word* out) const override {
    const Table& table = table_at(world_, object_type);
    for (int64_t row = 0; row < table.rows; ++row) {
      if (table.live[row] != 0) *out++ = table.ids[row];
    }
  }
  int32_t type_of(Word id) const override { return static_cast<int32_t>(rel_type_of(world_, id)); }
  void read_object(int32_t object_type, Word id, Word* out) const override {
    read_fields(world_, object_type, id, 0, schema().object_types[object_type].fields.size, out);
  }
  Word find_fact(int32_t relation, const Word* keys) const override {
    const Table& table = table_at(world_, relation);
    const int64_t row =
        rel_find(world_, relation, key_column(table, 0), table.keys, key_shape(schema(), relation), keys);
    return row < 0 ? 0 : table.ids[row];
  }
  uint64_t hash() const override { return hash_world(world_); }

  Engine* make_blank() const override {
    World* blank =
        make_world(*world_->rules, {world_->allocator, world_->memory_cap, world_->interrupt, world_->threads});
    return blank != nullptr ? blank->engine : nullptr;
  }
  void destroy() override {
    World* world = world_;
    release_in(world, this, sizeof *this);
    release_world(world);
  }
  bool copy_from(const Engine& other) override { return copy_world(world_, world_of(other)); }

  void set_counters(Word next_id, uint64_t random_state) override {
    world_->goes_on = false;
    world_->next_id = next_id;
    world_->random_state = random_state;
  }
  void write_global(int32_t global, const Word* value) override {
    world_->goes_on = false;
    store_global(world_, global, value);
  }
  bool add_object(int32_t object_type, Word id, const Word* fields) override {
    Table& table = table_at(world_, object_type);
    const int64_t row = table.rows;
    if (!grow_rows(world_, table, row + 1) || !append_fact(world_, table, id, fields)) return false;
    fields += table.keys;
    for (int32_t number = key_column(table, table.keys); number < table.first_column + table.value_columns; ++number) {
      const Column& column = column_at(world_, number);
      for (int32_t i = 0; i < column.width; ++i, ++fields) {
        store_word(column.storage, column.values.data, row * column.width + i, *fields);
        rel_widen_bound(world_, number, *fields);
      }
    }
    return true;
  }

 private:
  World* world_;
};

}  // namespace

World* make_world(const Rules& rules, const WorldOptions& options) {
  World* world = allocate_world(rules, options);
  if (world == nullptr) return nullptr;
  void* memory = allocate_in(world, sizeof(TableEngine));
  if (memory == nullptr) {
    release_world(world);
    return nullptr;
  }
  world->engine = new (memory) TableEngine(world);
  return world;
}

void set_interrupt(World* world, bool is_raised) { rel_set_interrupt(world, is_raised ? 1 : 0); }

Engine& engine_of(World* world) { return *world->engine; }
World* world_of(const Engine& engine) { return static_cast<const TableEngine&>(engine).world(); }

}  // namespace rel
