// What is decided once for a whole program: where values are stored, what is indexed, and what is inlined.
#pragma once

#include <cstdint>
#include <vector>

#include "compiler/plan/inlining.h"
#include "compiler/schema/block_writer.h"
#include "compiler/sema/program.h"
#include "runtime/engine/outcome.h"
#include "runtime/table/layout.h"

namespace relc {

struct FieldPlan {
  int32_t column = 0;  ///< Its first.
  rel::FieldLayout layout{};
  /// Whether every store keeps the runtime's bound on its magnitude true, so that a bulk loop can rule out overflow.
  bool bounded = false;
};

/// Finds the facts that have given values in some keys.
struct IndexPlan {
  std::vector<int32_t> keys;
  int32_t column = 0;  ///< The one key's; or for several, one that holds their hash.
};

struct TablePlan {
  int32_t first_column = 0;
  int64_t key_shape = 0;
  bool erasable = false;
  bool replaces = false;       ///< Whether a `link` can erase a fact: a key is unique.
  std::vector<int32_t> reach;  ///< If erasable, the tables that erasing one of its objects can erase from.
  std::vector<FieldPlan> fields;
  std::vector<IndexPlan> indexes;
};

struct GlobalPlan {
  int64_t offset = 0;
  int64_t bytes = 0;
  rel::Storage storage = rel::Storage::I64;
  bool is_small = false;  ///< Kept by each savepoint rather than journaled.
};

class StoragePlan {
 public:
  /// `program` is desugared. Without `with_tests`, no `test` may be compiled, and what only they need costs nothing.
  StoragePlan(const Program& program, bool with_tests);

  const Program& program() const { return program_; }
  const DataBlock& schema_block() const { return schema_; }
  const rel::Schema& schema() const { return schema_.root<rel::Schema>(); }
  /// For `rel::Rules`.
  const std::vector<uint8_t>& indexes() const { return indexes_; }
  const std::vector<uint8_t>& erasable() const { return erasable_; }

  const TablePlan& table(int32_t index) const { return tables_[index]; }
  const FieldPlan& field(int32_t table, int32_t index) const { return tables_[table].fields[index]; }
  const GlobalPlan& global(int32_t index) const { return globals_[index]; }
  int32_t column_count() const { return column_count_; }
  int64_t global_bytes() const { return global_bytes_; }
  bool erases_anything() const { return erases_anything_; }

  /// Which of its table's indexes finds a pattern's matches, or -1 if every row is to be looked at.
  int32_t index_for(const source::Pattern& pattern) const;
  const Inlining& inlining() const { return inlining_; }

  /// Whether `ended` is slow enough that an action should not work it out again after the moves have been listed.
  bool remembers_ended() const { return remembers_ended_; }
  /// An invalid span gives a site with no location.
  rel::Site site(rel::Cause cause, Span span, int32_t text = 0) const;

 private:
  void lay_out_globals();
  void lay_out_columns();
  void add_index(int32_t table, std::vector<int32_t> keys);
  void index_own_keys(int32_t table);
  void study(const Function& function);
  void mark_erasable(int32_t table);
  void follow_cascades();
  void mark_bounded_fields(const stmt::For& loop);

  const Program& program_;
  DataBlock schema_;
  Inlining inlining_;
  std::vector<TablePlan> tables_;
  std::vector<GlobalPlan> globals_;
  std::vector<uint8_t> indexes_;
  std::vector<uint8_t> erasable_;
  int32_t column_count_ = 0;
  int64_t global_bytes_ = 0;
  bool erases_anything_ = false;
  bool remembers_ended_ = false;
};

}  // namespace relc
