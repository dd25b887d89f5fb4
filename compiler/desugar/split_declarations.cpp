// Gives each leaf of a constant, global, field, parameter or local a declaration of its own.
#include <deque>
#include <utility>

#include "compiler/desugar/splitter.h"
#include "compiler/sema/walk.h"

namespace relc::desugaring {
namespace {

/// Replaces each of `declarations` by its leaves, which `adapt(copy, whole, leaf)` finishes. Gives their first indexes.
template <typename Declared, typename Adapt>
std::vector<int32_t> split_each(std::vector<Declared>& declarations, Adapt adapt) {
  std::vector<int32_t> firsts;
  for (Declared& whole : std::exchange(declarations, {})) {
    firsts.push_back(static_cast<int32_t>(declarations.size()));
    if (!whole.type->is_compound()) {
      declarations.push_back(std::move(whole));
      continue;
    }
    for (const Leaf& leaf : whole.type->leaves) {
      declarations.push_back({{whole.name + leaf.path, whole.doc, whole.name_span}, leaf.type});
      adapt(declarations.back(), whole, leaf);
      if constexpr (requires { whole.subscripts; }) {
        for (const size_t position : leaf.subscripts)
          declarations.back().subscripts.push_back(leaf.path.size() - position);
      }
    }
  }
  return firsts;
}

/// An enum's field holds one value for each member, and a plain constant holds one.
void take_words(Constant& part, const Constant& whole, const Leaf& leaf) {
  for (int64_t start = 0; start < std::ssize(whole.value); start += whole.type->words) {
    const std::span<const Word> words = words_of(leaf, whole.value.data() + start);
    part.value.insert(part.value.end(), words.begin(), words.end());
  }
}

void take_default(Field& part, const Field& whole, const Leaf& leaf) {
  if (has_window(leaf)) {
    const Leaf& length = whole.type->leaves[leaf.list];
    part.starts_unused = (whole.initial.empty() ? length.initial[0] : whole.initial[length.offset]) == 0;
    if (part.starts_unused) return;
  }
  if (!whole.initial.empty()) {
    const std::span<const Word> words = words_of(leaf, whole.initial.data());
    part.initial.assign(words.begin(), words.end());
  } else if (leaf.initial != leaf.type->leaves[0].initial) {
    while (std::ssize(part.initial) < leaf.count()) {
      part.initial.insert(part.initial.end(), leaf.initial.begin(), leaf.initial.end());
    }
  }
}

FirstLeaves split_declarations(Program& program) {
  FirstLeaves firsts;
  for (const Function& function : program.as_written().functions) {
    walk_expressions(function.body, [&](const Expr& expr) {
      const auto* edit = expr.as<expr::ListEdit>();
      if (edit != nullptr && edit->edit == Edit::Remove) firsts.rings.insert(edit->place->type->length);
    });
  }
  firsts.constants = split_each(program.constants, take_words);
  firsts.globals = split_each(
      program.globals, [](Global& part, const Global& whole, const Leaf&) { part.initialiser = whole.initialiser; });
  for (Enum& one : program.enums) firsts.enum_fields.push_back(split_each(one.fields, take_words));
  for (ObjectType& one : program.object_types) firsts.object_fields.push_back(split_each(one.fields, take_default));
  for (Event& one : program.events) split_each(one.fields, [](Field&, const Field&, const Leaf&) {});
  return firsts;
}

}  // namespace

Splitter::Splitter(Program& program, Function& function, const FirstLeaves& first_leaves)
    : program_(program), first_leaves_(first_leaves), write_(program, function), holder_(write_) {
  const std::vector<Local> locals = std::exchange(function.locals, {});
  const std::vector<Parameter> parameters = std::exchange(function.parameters, {});
  const auto split = [&](const Local& whole) {
    Exprs reads;
    for (const Leaf& leaf : whole.type->leaves) {
      const std::string name = whole.name.empty() ? "" : whole.name + leaf.path;
      reads.push_back(write_.read(write_.add_local(leaf.type, whole.is_mutable, whole.span, name), whole.span));
    }
    return reads;
  };
  for (const Local& local : locals) written_types_.push_back(local.type);
  for (size_t i = 0; i < parameters.size(); ++i) {
    locals_.push_back(split(locals[i]));
    function.parameters.resize(function.locals.size(), parameters[i]);
  }
  if (function.result->is_compound()) {
    results_ = split({"result", function.result, true, function.name_span});
    function.parameters.resize(function.locals.size(), {.passing = Passing::Result});
    function.result = program.types.void_type();
  }
  for (size_t i = parameters.size(); i < locals.size(); ++i) locals_.push_back(split(locals[i]));
}

void split_into_leaves(Program& program) {
  const FirstLeaves first_leaves = split_declarations(program);
  std::deque<Splitter> splitters;
  for (Function& function : program.functions) splitters.emplace_back(program, function, first_leaves);
  for (Function& function : program.functions) {
    function.body = splitters.front().block(function.body);
    splitters.pop_front();
  }
}

}  // namespace relc::desugaring
