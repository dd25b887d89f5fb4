// Loops over ranges, arrays, objects and patterns.

#include "compiler/generate/generator.h"

namespace relc::generate {

void Generator::iterate(const Clause& clause, const Action& body) {
  const auto turn = [&](const Value& value) {
    bind(clause.local, value);
    if (clause.filter == nullptr) return body();
    ir_.if_then(scalar(*clause.filter), body);
  };
  switch (clause.kind) {
    case SourceKind::Objects:
    case SourceKind::Pattern:
      return iterate_rows(clause, [&](Node* row) {
        row->name = frame_->function->locals[clause.local].name;
        turn({id_of(clause.object_type, row)});
      });
    case SourceKind::Range: return iterate_range(clause, [&](Node* index) { turn({index}); });
    case SourceKind::Array: {
      const Type* type = clause.operands[0]->type;
      const Value source = evaluate(*clause.operands[0]);
      // Pure code sees no change to the world, and only a statement can change a `var`.
      const Place array = (in_aggregate_ ? source : own(source)).array;
      ir_.count(ir_.integer(0), ir_.integer(type->length),
                [&](Node* index) { turn(read(element(array, type->element, index))); });
    }
  }
}

void Generator::iterate_all(std::span<const Clause> clauses, const Action& body) {
  if (clauses.empty()) return body();
  const bool outer = std::exchange(in_aggregate_, true);
  iterate(clauses.front(), [&] { iterate_all(clauses.subspan(1), body); });
  in_aggregate_ = outer;
}

void Generator::iterate_range(const Clause& clause, const std::function<void(Node*)>& turn) {
  Node* from = scalar(*clause.operands[0]);
  Node* to = scalar(*clause.operands[1]);
  if (!clause.inclusive) {
    ir_.count(from, to, turn);
  } else if (to->range.high < ir::kMaxInt) {
    ir_.count(from, ir_.binary(Op::Add, to, 1), turn);
  } else if (from->range.low > ir::kMinInt) {
    ir_.count(ir_.binary(Op::Sub, from, 1), to, [&](Node* before) { turn(ir_.binary(Op::Add, before, 1)); });
  } else {
    // Neither end has room to spare, so count the turns. No program can tell 2^63 of them from more.
    ir_.if_then(ir_.test(Op::Le, from, to), [&] {
      Node* distance = ir_.binary(Op::Sub, to, from);
      Node* last = ir_.select(ir_.not_negative(distance), distance, ir_.integer(ir::kMaxInt));
      ir_.count(ir_.integer(-1), last,
                [&](Node* before) { turn(ir_.binary(Op::Add, from, ir_.binary(Op::Add, before, 1))); });
    });
  }
}

void Generator::iterate_rows(const Clause& clause, const std::function<void(Node*)>& turn) {
  const std::vector<Value> keys = evaluate_all(clause.operands);
  const int32_t index = plan_.index_for(clause);
  Node* loop = ir_.make(index < 0 ? Op::ForRows : Op::ForMatches, Ty::I64);
  loop->slot = {Space::Table, clause.object_type};
  // An index by several keys goes by their hash, so only one by a single key saves testing it.
  int32_t searched = -1;
  if (index >= 0) {
    const std::vector<int32_t>& by = plan_.table(clause.object_type).indexes[index].keys;
    loop->number = index;
    for (const int32_t key : by) loop->args.push_back(ir_.to_word(keys[key].scalar));
    if (by.size() == 1) searched = by[0];
  }
  ir_.nest(loop, [&](Node* row) {
    Node* matches = ir_.boolean(true);
    for (int32_t key = 0; key < std::ssize(keys); ++key) {
      if (key == searched || keys[key].scalar == nullptr) continue;
      Node* same = ir_.test(Op::Eq, read(field_of(clause.object_type, key, row)).scalar, keys[key].scalar);
      matches = ir_.binary(Op::And, matches, same);
    }
    if (matches->is_const(1)) return turn(row);
    ir_.if_then(matches, [&] { turn(row); });
  });
}

void Generator::loop_statement(const Stmt& stmt) {
  ir_.block([&](Node* done) {
    done->name = "break";
    const auto turn = [&] {
      ir_.block([&](Node* next) {
        next->name = "continue";
        frame_->loops.push_back({done, next});
        block(stmt.body);
        frame_->loops.pop_back();
      });
    };
    if (stmt.kind == StmtKind::For) return iterate(stmt.clause, turn);
    Node* turns = scalar(*stmt.values[0]);
    const bool outer = std::exchange(in_repeat_, true);
    ir_.count(ir_.integer(0), turns, [&](Node*) { turn(); })->number = ir::kRepeat;
    in_repeat_ = outer;
  });
}

}  // namespace relc::generate
