// Loops over ranges, arrays, objects and patterns.
#include "compiler/generate/generator.h"
#include "compiler/sema/visit.h"

namespace relc::generate {

void Generator::iterate(const Clause& clause, const Action& body) {
  const auto iteration = [&](const Value& value) {
    bind(clause.local, value);
    if (clause.filter == nullptr) return body();
    ir_.if_then(scalar(*clause.filter), body);
  };
  const auto over_rows = [&](const source::Pattern& pattern) {
    iterate_rows(pattern, [&](Node* row) {
      row->name = frame_->function->locals[clause.local].name;
      iteration({id_of(pattern.relation, row)});
    });
  };
  visit_core(
      clause.source, over_rows, [&](const source::Objects& objects) { over_rows({objects.object_type, {}}); },
      [&](const source::Range& range) { iterate_range(range, [&](Node* index) { iteration({index}); }); },
      [&](const source::Elements& elements) {
        const Type* type = elements.array->type;
        const Value source = evaluate(*elements.array);
        // Pure code sees no change to the world, and only a statement can change a `var`.
        const View array = (in_aggregate_ ? source : own(source)).array;
        ir_.count(ir_.integer(0), ir_.integer(type->length),
                  [&](Node* index) { iteration(read(element(array, type->element, index))); });
      });
}

void Generator::iterate_all(std::span<const Clause> clauses, const Action& body) {
  if (clauses.empty()) return body();
  const bool outer = std::exchange(in_aggregate_, true);
  iterate(clauses.front(), [&] { iterate_all(clauses.subspan(1), body); });
  in_aggregate_ = outer;
}

void Generator::iterate_range(const source::Range& range, const std::function<void(Node*)>& iteration) {
  Node* from = scalar(*range.first);
  Node* to = scalar(*range.end);
  if (!range.includes_end) {
    ir_.count(from, to, iteration);
  } else if (to->range.high < ir::kMaxInt) {
    ir_.count(from, ir_.binary(Op::Add, to, 1), iteration);
  } else if (from->range.low > ir::kMinInt) {
    ir_.count(ir_.binary(Op::Sub, from, 1), to, [&](Node* before) { iteration(ir_.binary(Op::Add, before, 1)); });
  } else {
    // Neither end has room to spare, so count the iterations. No program can tell 2^63 of them from more.
    ir_.if_then(ir_.test(Op::Le, from, to), [&] {
      Node* distance = ir_.binary(Op::Sub, to, from);
      Node* last = ir_.select(ir_.not_negative(distance), distance, ir_.integer(ir::kMaxInt));
      ir_.count(ir_.integer(-1), last,
                [&](Node* before) { iteration(ir_.binary(Op::Add, from, ir_.binary(Op::Add, before, 1))); });
    });
  }
}

void Generator::iterate_rows(const source::Pattern& pattern, const std::function<void(Node*)>& iteration) {
  const std::vector<Value> keys = evaluate_all(pattern.keys);
  const int32_t index = plan_.index_for(pattern);
  std::vector<Node*> wanted;
  // An index by several keys goes by their hash, so only one by a single key saves testing it.
  int32_t searched = -1;
  if (index >= 0) {
    const std::vector<int32_t>& by = plan_.table(pattern.relation).indexes[index].keys;
    for (const int32_t key : by) wanted.push_back(ir_.to_word(keys[key].scalar));
    if (by.size() == 1) searched = by[0];
  }
  const ir::Memory table = ir::table_memory(pattern.relation);
  Node* loop = index < 0 ? ir_.make(ir::ForRows{table}) : ir_.make(ir::ForMatches{table, index, wanted});
  ir_.nest(loop, [&](Node* row) {
    Node* matches = ir_.boolean(true);
    for (int32_t key = 0; key < std::ssize(keys); ++key) {
      if (key == searched || keys[key].scalar == nullptr) continue;
      Node* same = ir_.test(Op::Eq, read(field_of(pattern.relation, key, row)).scalar, keys[key].scalar);
      matches = ir_.binary(Op::And, matches, same);
    }
    if (matches->is_const(1)) return iteration(row);
    ir_.if_then(matches, [&] { iteration(row); });
  });
}

/// `make_loop` is given what generates one iteration.
void Generator::breakable_loop(const Block& body, const std::function<void(const Action&)>& make_loop) {
  ir_.block([&](Node* done) {
    done->name = "break";
    make_loop([&] {
      ir_.block([&](Node* next) {
        next->name = "continue";
        frame_->loops.push_back({done, next});
        block(body);
        frame_->loops.pop_back();
      });
    });
  });
}

void Generator::statement(const Stmt& /*stmt*/, const stmt::For& loop) {
  breakable_loop(loop.body, [&](const Action& iteration) { iterate(loop.clause, iteration); });
}

void Generator::statement(const Stmt& /*stmt*/, const stmt::Repeat& loop) {
  breakable_loop(loop.body, [&](const Action& iteration) {
    Node* iterations = scalar(*loop.count);
    const bool outer = std::exchange(in_repeat_, true);
    ir_.repeat(iterations, [&] { iteration(); });
    in_repeat_ = outer;
  });
}

}  // namespace relc::generate
