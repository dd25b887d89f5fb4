// Writes a flattened loop as passes that can be kernels.
//
// A bulk loop cannot fail, so it needs no undo. That is shown before it starts: from the bounds on its columns where
// they are enough, and otherwise by a pass that only reads. If it cannot be shown, it gives up, and the loops run as
// they were written and find the exact failure.
#pragma once

#include <functional>

#include "compiler/ir/builder.h"
#include "compiler/ir/walk.h"
#include "compiler/optimise/flatten.h"

namespace relc::optimise {

class BulkLoop {
 public:
  /// `loop` is the first of those that were flattened.
  BulkLoop(const Unit& unit, const Node& loop, FlatLoop flat);

  const FlatLoop& flat() const { return flat_; }

  /// From here on, passes are over these rows and not over all of the table.
  void limit_to(Node* first, Node* end) {
    first_ = first;
    end_ = end;
  }

  /// Writes the prelude and the proofs, and then calls `run`. What follows is skipped, up to the end of `done`, unless
  /// it gave up. False if it never does.
  bool attempt(ir::Builder& ir, Node* done, const std::function<void()>& run);

  /// The pass that stores. `also` adds to its body, and is given the names there of the values that it `needs`.
  void update_rows(ir::Builder& ir, const std::vector<Node*>& needs = {},
                   const std::function<void(const ir::Renaming&)>& also = {});

  void report(const std::vector<Node*>& loops) const;

 private:
  void sort_guards();
  void pass(ir::Builder& ir, const std::vector<Node*>& roots, const std::function<void(const ir::Renaming&)>& finish);
  void prove(ir::Builder& ir);
  void test_every_row(ir::Builder& ir);

  const Unit& unit_;
  const Node& loop_;
  FlatLoop flat_;
  Node* first_ = nullptr;
  Node* end_ = nullptr;
  std::vector<Node*> proved_;
  std::vector<FlatLoop::Guard> tested_;
};

/// Writes the loop as batches, in each of which a kernel finishes the rows that take no rare branch. False, with
/// nothing written, if it cannot.
bool write_sifted(const Unit& unit, Node& loop, ir::Builder& ir);

}  // namespace relc::optimise
