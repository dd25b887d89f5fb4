// Flattens a counted loop. An index is a multiple of the counter plus something fixed, so it moves one way, and
// whatever bounds it at both ends of the loop bounds it all along.
#include <algorithm>

#include "compiler/optimise/flattener.h"
#include "compiler/optimise/linear.h"

namespace relc::optimise {
namespace {

constexpr int64_t kLongestStride = int64_t{1} << 20;
/// A shorter loop is quicker as it is.
constexpr int64_t kFewestIterations = 16;

class ArrayFlattener final : public Flattener {
 public:
  ArrayFlattener(const Unit& unit, const std::vector<Node*>& loops, Node* first, Node* end)
      : Flattener(unit, loops), first_(first) {
    once_.set_span(loops[0]->span);
    assume(once_.negation(once_.test(Op::SubOverflows, end, first)));
    flat_.iterations = once_.binary(Op::Sub, end, first);
    assume(once_.within(flat_.iterations, {kFewestIterations, INT32_MAX}));
    last_ = once_.binary(Op::Sub, end, 1);
  }

 private:
  void assume(Node* condition) {
    if (!condition->is_const(1)) once_.leave_if(once_.negation(condition), flat_.give_up);
  }

  /// How far a value moves at each iteration, if that is always the same.
  std::optional<int64_t> stride_of(Node* value) {
    if (value->type != Ty::I64) return std::nullopt;
    const matrix::Affine form = forms_.of(value);
    const auto is_fixed = [&](const auto& term) {
      return term.first == flat_.row->id || !varies(forms_.node(term.first));
    };
    const int64_t stride = form.coefficient(flat_.row->id);
    const bool is_steady =
        std::ranges::all_of(form.terms(), is_fixed) && stride >= -kLongestStride && stride <= kLongestStride;
    return is_steady ? std::optional(stride) : std::nullopt;
  }

  Node* at(Node* value, Node* counter) {
    ir::Renaming renaming;
    renaming.add(flat_.row, counter);
    for (const Node* node : flat_.slice({value})) {
      renaming.add(node, once_.append(ir::shallow_copy(unit_.function, *node, renaming)));
    }
    return renaming(value);
  }

  void assume_at_both_ends(Node* condition) {
    assume(once_.binary(Op::And, at(condition, first_), at(condition, last_)));
  }

  /// So that a steady value does not wrap on its way.
  void assume_steady(Node* value) {
    if (!varies(value) || !value->range.is_full()) return;
    assume(once_.test(Op::Eq, once_.test(Op::Le, at(value, first_), at(value, last_)),
                      once_.boolean(*stride_of(value) >= 0)));
  }

  void assume_within(Node* value, ir::Range range) {
    if (value->range.within(range)) return;
    assume(once_.binary(Op::And, once_.within(at(value, first_), range), once_.within(at(value, last_), range)));
  }

  /// Whether the iterations for which it holds are all side by side.
  bool is_convex(Node* condition, std::vector<Node*>& steady) {
    if (!varies(condition)) return true;
    if (condition->op == Op::And) return is_convex(condition->left(), steady) && is_convex(condition->right(), steady);
    const Node* test = condition->op == Op::Not ? condition->operand() : condition;
    const bool is_overflow = test != condition && ir::is_overflow_test(test->op);
    if (!is_overflow && test->op != Op::Le && test->op != Op::Lt) return false;
    if (test->op == Op::MulOverflows && varies(test->left()) && varies(test->right())) return false;
    steady.insert(steady.end(), {test->left(), test->right()});
    return stride_of(test->left()) && stride_of(test->right());
  }

  void guard(Node* condition, Span span) override {
    std::vector<Node*> steady;
    if (!varies(condition) || !is_convex(condition, steady)) return Flattener::guard(condition, span);
    for (Node* value : steady) assume_steady(value);
    assume_at_both_ends(condition);
  }

  /// Away from the edges of a grid, an index that wraps round or is clamped is just the index.
  Node* value(const Node& old) override {
    const bool may_be_edge = old.op == Op::FloorMod || old.op == Op::Min || old.op == Op::Max;
    if (!may_be_edge || !old.right()->is_const() || !indexes_.contains(&old)) return Flattener::value(old);
    Node* index = values_(old.left());
    const int64_t limit = old.right()->constant();
    if (!varies(index) || !stride_of(index) || (old.op == Op::FloorMod && limit <= 0)) return Flattener::value(old);
    assume_steady(index);
    assume_within(index, old.op == Op::FloorMod ? ir::Range{0, limit - 1}
                         : old.op == Op::Min    ? ir::Range{ir::kMinInt, limit}
                                                : ir::Range{limit, ir::kMaxInt});
    return index;
  }

  static bool is_of_array(const Node& access) {
    return access.target == nullptr && (access.memory.space == Space::Global || access.memory.space == Space::Local ||
                                        access.memory.space == Space::Data);
  }

  /// The index of an access that moves along its array, in the one shape that a kernel takes; or null.
  Node* moving_index(const Node& access) {
    Node* index = is_of_array(access) ? values_(ir::element_of(access)) : nullptr;
    const std::optional<int64_t> stride = index != nullptr ? stride_of(index) : std::nullopt;
    if (!stride || *stride == 0) return nullptr;
    Node*& known = indexes_by_form_[forms_.of(index)];
    if (known == nullptr) {
      known = binary(Op::Add, binary(Op::Mul, flat_.row, each_.integer(*stride)),
                     forms_.evaluate(once_, forms_.of(index), flat_.row));
    }
    if (bounded_.emplace(access.memory, known).second) assume_within(known, {0, words_in(access.memory) - 1});
    return known;
  }

  Node* load_along(const Node& access, Node* index) {
    ir::Range range = access.op == Op::Load ? access.declared : ir::Range{};
    if (access.memory.space == Space::Global) {
      const Type* held = unit_.plan.program().globals[access.memory.id].type->innermost();
      range = {held->low, held->high};
    }
    Node* load = each_.load(type_of_access(access), access.memory, index, nullptr, range);
    flat_.varying.insert(load);
    return load;
  }

  Node* read(const Node& old) override {
    Node* index = effects_.writes.contains(old.memory) ? nullptr : moving_index(old);
    return index != nullptr ? load_along(old, index) : Flattener::read(old);
  }

  /// Two indexes into an array that changes must never meet, even at different iterations.
  bool stay_apart(Node* a, Node* b) {
    matrix::Affine gap = forms_.of(a);
    gap.add(forms_.of(b), -1);
    return gap.terms().empty() && gap.constant() % *stride_of(a) != 0;
  }

  std::optional<Key> cell_of(const Node& access) override {
    Node* index = moving_index(access);
    const Key key{access.memory, index != nullptr ? -1 - index->id : 0};
    for (const auto& [other, cell] : cells_) {
      if (access.target != nullptr || other.first != access.memory || other == key) continue;
      if (index == nullptr ? cell.index == nullptr : cell.index != nullptr && stay_apart(index, cell.index)) continue;
      refuse(Obstacle::SharedElement, access.span);
      return std::nullopt;
    }
    if (index == nullptr) return Flattener::cell_of(access);
    if (!cells_.contains(key)) {
      cells_[key] = {.memory = access.memory, .index = index, .before = load_along(access, index), .span = access.span};
    }
    return key;
  }

  /// The nodes that go into an index.
  std::set<const Node*> find_indexes() const {
    std::set<const Node*> found;
    const std::function<void(const Node*)> add = [&](const Node* node) {
      if (!ir::has_trait(node->op, ir::kPure) || !found.insert(node).second) return;
      for (const Node* operand : node->operands()) add(operand);
    };
    ir::each_node(loops_[0]->body, [&](const Node* node) {
      if (ir::is_access(*node) && node->memory.space != Space::Data) add(ir::element_of(*node));
    });
    return found;
  }

  Node* first_;
  Node* last_ = nullptr;
  LinearForms forms_;
  std::set<const Node*> indexes_ = find_indexes();
  std::map<matrix::Affine, Node*> indexes_by_form_;
  std::set<std::pair<ir::Memory, const Node*>> bounded_;
};

}  // namespace

FlatLoop flatten_along_arrays(const Unit& unit, Node& loop, Node* first, Node* end) {
  const std::vector<Node*> loops = {&loop};
  return ArrayFlattener(unit, loops, first, end).run();
}

}  // namespace relc::optimise
