// `while`, and loops with `by`, `limit`, `reversed`, `reachable` or a list, become plain `for`s.
//
// A source is taken as a run of words: numbers, indexes or IDs. To sort them, each goes in a scratch vector as the end
// of a row, whose other words are its keys in a form that compares as ints do.
#include <limits>
#include <utility>

#include "compiler/desugar/expander.h"
#include "compiler/sema/limits.h"
#include "compiler/sema/visit.h"
#include "compiler/sema/walk.h"

namespace relc::desugaring {
namespace {

constexpr Word kLargest = std::numeric_limits<Word>::max();

class LoopWriter {
 public:
  LoopWriter(Rewriter& write, const Clause& clause, Span span) : write_(write), clause_(clause), at_(span) {}

  void write(Block body, Block& out) {
    evaluate_source(body, out);
    const Expr* limit = clause_.limit != nullptr ? write_.holder.freeze(clause_.limit, out) : nullptr;
    if (!clause_.keys.empty()) {
      const auto* known = limit != nullptr ? limit->as<expr::Literal>() : nullptr;
      return known != nullptr && known->word == 1 ? take_least(std::move(body), out)
                                                  : sort(limit, std::move(body), out);
    }
    Block before_filter;
    if (limit != nullptr) {
      const Expr* left = write_.let(limit, out, true);
      write_.when(write_.compare(Comparison::LessEqual, left, number(0), at_), {write_.statement(stmt::Break{}, at_)},
                  before_filter);
      body.insert(body.begin(), write_.statement(stmt::Assign{{left}, {write_.plus(left, -1)}}, at_));
    }
    each_word(
        [&](const Expr* word) {
          append(before_filter, with_element(word, filtered(std::move(body))));
          return before_filter;
        },
        out);
  }

 private:
  using Visit = std::function<Block(const Expr* word)>;

  const Expr* number(Word value) { return write_.integer(value, at_); }
  const Type* integer() { return write_.types().integer(); }
  const Expr* minus(const Expr* value) { return write_.builtin(Builtin::WrappingMul, {value, number(-1)}, at_); }
  const Expr* read(int32_t vector, const Expr* position) {
    return write_.scratch(ScratchOp::Read, vector, {position}, integer(), at_);
  }
  const Expr* size(int32_t vector) { return write_.scratch(ScratchOp::Size, vector, {}, integer(), at_); }

  int32_t empty_vector(Block& out) {
    const int32_t vector = write_.program().scratch_vectors++;
    write_.work(ScratchOp::Resize, vector, {number(0)}, at_, out);
    return vector;
  }

  void evaluate_source(const Block& body, Block& out) {
    source_ = clause_.source;
    if (const auto* elements = source_.as<source::Elements>()) {
      Writes later(write_.program());
      later.add(body);
      if (clause_.filter != nullptr) later.add(*clause_.filter);
      for (const Expr* key : clause_.keys) later.add(*key);
      elements_ = write_.holder.hold(elements->array, later, out);
      source_ = source::Range{number(0), write_.length(elements_, at_)};
    } else if (const auto* graph = source_.as<source::Reachable>()) {
      search(*graph, out);
      source_ = source::Range{number(0), size(found_)};
    }
    replace_parts(source_, {.expression = [&](const Expr& part) { return write_.holder.freeze(&part, out); }});
  }

  /// Breadth first, with the objects that it has found as its queue.
  void search(const source::Reachable& graph, Block& out) {
    const ObjectType& relation = write_.program().object_types[graph.relation];
    const Expr* root = write_.holder.freeze(graph.root, out);
    found_ = empty_vector(out);
    empty_vector(out);
    const Expr* next = write_.counter(at_);
    Block step;
    write_.when(write_.compare(Comparison::GreaterEqual, next, size(found_), at_),
                {write_.statement(stmt::Break{}, at_)}, step);
    source::Pattern facts{graph.relation, Exprs(2)};
    facts.keys[graph.from_key] = write_.choice(write_.compare(Comparison::Less, next, number(0), at_), root,
                                               write_.as(root->type, read(found_, next)));
    const int32_t fact = write_.add_local(relation.type, false, at_);
    const int32_t to_key = 1 - graph.from_key;
    Block add;
    const Expr* target = write_.make(expr::Field{write_.read(fact, at_), to_key}, relation.fields[to_key].type, at_);
    write_.work(ScratchOp::AddNew, found_, {write_.word(target)}, at_, add);
    write_.add(stmt::For{{facts, fact, nullptr, at_}, add}, at_, step);
    write_.count(next, number(-1), number(kLargest), step, at_, out);
  }

  void each_word(const Visit& visit, Block& out) {
    const auto* range = source_.as<source::Range>();
    const Type* type = range != nullptr ? range->first->type : write_.function().locals[clause_.local].type;
    const int32_t local = write_.add_local(type, false, at_);
    const Expr* word = write_.word(write_.read(local, at_));
    if (clause_.is_reversed) {
      const Expr* last = write_.plus(write_.word(range->end), range->includes_end ? 0 : -1);
      word = write_.builtin(Builtin::WrappingAdd,
                            {write_.builtin(Builtin::WrappingAdd, {write_.word(range->first), last}, at_), minus(word)},
                            at_);
    }
    if (found_ >= 0) word = read(found_, word);
    write_.add(stmt::For{{source_, local, nullptr, clause_.span}, visit(word)}, at_, out);
  }

  /// An object that was listed ahead may have been erased since.
  Block with_element(const Expr* word, Block body, bool was_listed = false) {
    Block out;
    const Type* type = write_.function().locals[clause_.local].type;
    write_.add(
        stmt::Let{clause_.local, elements_ != nullptr ? write_.element(elements_, word, at_) : write_.as(type, word)},
        at_, out);
    if (found_ >= 0 || (was_listed && visits_objects(source_))) {
      write_.when(write_.is_some(write_.read(clause_.local, at_)), std::move(body), out);
    } else {
      append(out, body);
    }
    return out;
  }

  Block filtered(Block body) {
    if (clause_.filter == nullptr) return body;
    return {write_.statement(stmt::If{clause_.filter, std::move(body)}, at_)};
  }

  /// The bits of a float or double as an int that is in the same order. Both zeros are 0.
  const Expr* rank(const Expr* bits, Word magnitude_mask, const Expr* is_negative) {
    const Expr* magnitude = write_.binary(BinaryOperator::BitAnd, bits, number(magnitude_mask), at_);
    return write_.choice(is_negative, minus(magnitude), magnitude);
  }

  Exprs key_words(Block& out) {
    Exprs words;
    for (const Expr* written : clause_.keys) {
      const Expr* key = write_.holder.freeze(written, out);
      if (key->type->is(TypeKind::Big)) {
        const Expr* bits = write_.member(key, rel::kBigSignificand, at_);
        const Expr* is_negative = write_.compare(Comparison::Less, bits, number(0), at_);
        words.push_back(rank(write_.member(key, rel::kBigScale, at_), kLargest, is_negative));
        words.push_back(rank(bits, kLargest, is_negative));
      } else if (key->type->is(TypeKind::Float)) {
        const Expr* ordered = rank(write_.word(key), INT32_MAX,
                                   write_.compare(Comparison::Greater, write_.word(key), number(INT32_MAX), at_));
        words.push_back(write_.choice(write_.compare(Comparison::Equal, key, key, at_), ordered, number(kLargest)));
      } else {
        words.push_back(write_.word(key));
      }
    }
    for (const Expr*& word : words) word = write_.holder.freeze(word, out);
    return words;
  }

  void sort(const Expr* limit, Block body, Block& out) {
    const int32_t rows = empty_vector(out);
    int64_t width = 0;
    each_word(
        [&](const Expr* word) {
          Block add;
          Exprs row = key_words(add);
          row.push_back(word);
          width = std::ssize(row);
          write_.work(ScratchOp::Push, rows, row, at_, add);
          return with_element(word, filtered(add));
        },
        out);
    write_.work(ScratchOp::Sort, rows, {number(width), limit != nullptr ? limit : number(kLargest)}, at_, out);
    const Expr* count = write_.binary(BinaryOperator::Divide, size(rows), number(width), at_);
    if (limit != nullptr) count = write_.builtin(Builtin::Min, {count, limit}, at_);
    const Expr* row = write_.counter(at_);
    const Expr* word =
        read(rows, write_.plus(write_.builtin(Builtin::WrappingMul, {row, number(width)}, at_), width - 1));
    write_.count(row, number(0), count, with_element(word, std::move(body), true), at_, out);
  }

  /// `by … limit 1` needs only a scan.
  void take_least(Block body, Block& out) {
    const Expr* count = write_.let(number(0), out, true);
    const Expr* chosen = write_.variable(integer(), at_, out);
    Block scan;
    each_word(
        [&](const Expr* word) {
          Block consider;
          const Exprs keys = key_words(consider);
          stmt::Assign keep{{count, chosen}, {number(1), word}};
          const Expr* is_less = nullptr;
          for (size_t i = keys.size(); i-- > 0;) {
            const Expr* best = keep.places.emplace_back(write_.variable(integer(), at_, out));
            keep.values.push_back(keys[i]);
            const Expr* here = write_.compare(Comparison::Less, keys[i], best, at_);
            is_less = is_less == nullptr
                          ? here
                          : write_.choice(write_.compare(Comparison::Equal, keys[i], best, at_), is_less, here);
          }
          const Expr* is_first = write_.compare(Comparison::Equal, count, number(0), at_);
          write_.when(write_.binary(BinaryOperator::BitOr, is_first, is_less, at_), {write_.statement(keep, at_)},
                      consider);
          return with_element(word, filtered(consider));
        },
        scan);
    append(out, scan);
    write_.count(write_.counter(at_), number(0), count, with_element(chosen, std::move(body), true), at_, out);
  }

  Rewriter& write_;
  const Clause& clause_;
  Span at_;
  Source source_;                   ///< Of the words. Evaluating it again changes nothing.
  const Expr* elements_ = nullptr;  ///< What the words index, if anything.
  int32_t found_ = -1;              ///< The vector of a search, which `source_` then counts through.
};

}  // namespace

bool is_plain(const Clause& clause) {
  const auto* elements = clause.source.as<source::Elements>();
  return !clause.has_options() && !clause.source.is<source::Reachable>() &&
         (elements == nullptr || !elements->array->type->has_list);
}

void expand_loop(Rewriter& write, const Clause& clause, Block body, Span span, Block& out) {
  LoopWriter(write, clause, span).write(std::move(body), out);
}

void expand_while(Rewriter& write, const stmt::While& loop, Span span, Block& out) {
  const Expr* started = write.counter(span);
  Block body;
  write.when(write.negation(loop.condition), {write.statement(stmt::Break{}, span)}, body);
  write.check(write.compare(Comparison::Less, started, write.integer(kMaxIterations, span), span), rel::Cause::Runaway,
              span, body);
  append(body, loop.body);
  write.count(started, write.integer(0, span), write.integer(kLargest, span), std::move(body), span, out);
}

Block nested_loops(Writer& write, std::span<const Clause> clauses, Block body) {
  for (size_t i = clauses.size(); i-- > 0;)
    body = {write.statement(stmt::For{clauses[i], std::move(body)}, clauses[i].span)};
  return body;
}

}  // namespace relc::desugaring
