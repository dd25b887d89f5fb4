// Statements and control flow.
#include "compiler/backend/cpp/functions.h"

#include "compiler/backend/bindings/names.h"
#include "compiler/backend/cpp/comments.h"
#include "compiler/backend/cpp/expressions.h"
#include "compiler/base/text.h"
#include "compiler/ir/walk.h"

namespace relc {
namespace {

using ir::Node;
using ir::Op;
using ir::Ty;

/// Compilers limit how deeply braces nest. A function past this is written flat, with labels.
constexpr int kMostBraces = 100;
/// In nodes. Inlined into the C interface, a small rule takes its arguments in registers.
constexpr int64_t kLargestInlinedEntry = 120;

class FunctionWriter {
 public:
  FunctionWriter(const ir::Function& function, const Program& program, bool has_lines)
      : function_(function),
        program_(program),
        has_lines_(has_lines),
        usage_(function),
        expressions_(function, usage_),
        quoter_(*program.sources),
        is_flat_(usage_.depth() > kMostBraces) {}

  std::string write() {
    if (function_.source >= 0) quote(program_.functions[function_.source].name_span);
    line(signature(), " {");
    ++indent_;
    ir::each_node(function_.body, [&](const Node* node) { declare_ahead(*node); });
    region(function_.body);
    --indent_;
    line("}");
    return std::move(out_);
  }

 private:
  /// The blocks that `break` and `continue` would leave.
  struct LoopExits {
    const Node* on_break = nullptr;
    const Node* on_continue = nullptr;
  };

  template <typename... Parts>
  void line(const Parts&... parts) {
    if (has_lines_ && span_.valid()) {
      append(out_, "#line ", program_.sources->line(span_), ' ', c_string(program_.sources->file(span_.file).path),
             '\n');
    }
    append(out_, std::string(2 * indent_, ' '), parts..., '\n');
  }

  void quote(Span span) {
    if (span.valid()) span_ = span;
    for (const std::string& comment : quoter_.quote(span)) line(comment);
  }

  std::string signature() {
    const bool is_kernel = function_.role == ir::Role::Kernel;
    const std::string parameters = join(function_.params, ", ", [&](const Node* parameter) {
      return concat(expressions_.is_const_pointer(*parameter) ? "const " : "", cpp_type(parameter->type),
                    is_kernel && parameter->type >= Ty::Words ? " REL_RESTRICT" : "",
                    usage_.is_used(*parameter) ? " " + expressions_.name(*parameter) : "");
    });
    std::string_view inlining = function_.role != ir::Role::Entry ? "REL_NEVER_INLINE " : "";
    if (function_.is_cold) inlining = "REL_COLD ";
    if (inlining.empty() && ir::size_of(function_.body) <= kLargestInlinedEntry) inlining = "REL_ALWAYS_INLINE ";
    return concat(inlining, cpp_type(function_.result), ' ', cpp_name(function_), '(', parameters, ')');
  }

  /// A buffer lasts until the function returns, and a `goto` may not pass a declaration.
  void declare_ahead(const Node& node) {
    if (node.op == Op::Buffer && usage_.is_used(node)) {
      line("Word ", expressions_.name(node), '[', std::max<int64_t>(node.as<ir::Buffer>().words, 1), "];");
    } else if (is_flat_ && usage_.is_statement(node) && (usage_.is_used(node) || node.op == Op::For)) {
      line(cpp_type(node.op == Op::For ? Ty::I64 : node.type), ' ', expressions_.name(node), " = {};");
    }
  }

  void region(const ir::Region& nodes) {
    for (const Node* node : nodes) {
      if (!usage_.is_statement(*node) || node->op == Op::Buffer) continue;
      quote(node->span);
      statement(*node);
    }
  }

  void indented(const ir::Region& nodes) {
    ++indent_;
    region(nodes);
    --indent_;
  }

  void statement(const Node& node) {
    if (node.op == Op::If) return is_flat_ ? flat_branch(node) : branch(node);
    if (ir::has_trait(node.op, ir::kLoop)) return is_flat_ ? flat_loop(node) : loop(node);
    if (node.op == Op::Block) return block(node);
    if (ir::has_trait(node.op, ir::kEnds)) return line(jump(node));
    return usage_.is_used(node) ? definition(node) : line(expressions_.action(node), ';');
  }

  void definition(const Node& node) {
    const std::string value = expressions_.expression(node);
    if (is_flat_) return line(expressions_.name(node), " = ", value, ';');
    const bool is_const = node.op != Op::Var && node.type < Ty::World;
    line(is_const ? "const " : "", cpp_type(node.type), ' ', expressions_.name(node), " = ", value, ';');
  }

  std::string jump(const Node& node) {
    if (node.op == Op::Return)
      return node.operands().empty() ? "return;" : concat("return ", result(*node.as<ir::Return>().result), ';');
    if (node.target == exits_.on_break) return "break;";
    if (node.target == exits_.on_continue) return "continue;";
    labelled_.insert(node.target);
    return concat("goto ", expressions_.name(*node.target), ';');
  }

  std::string result(const Node& value) {
    constexpr const char* kStatuses[] = {"kOk", "kRefused", "kFault"};
    const bool is_status = value.is_const() && value.type == Ty::I32 && value.constant() >= 0 && value.constant() <= 2;
    return is_status && function_.role != ir::Role::Kernel ? kStatuses[value.constant()] : expressions_.value(value);
  }

  void branch(const Node& node) {
    std::string condition = expressions_.value(*ir::condition_of(node));
    if (node.as<ir::If>().hints.is_rare) condition = concat("REL_UNLIKELY(", condition, ')');
    if (node.otherwise.empty() && node.body.size() == 1 && ir::has_trait(node.body[0]->op, ir::kEnds)) {
      return line("if (", condition, ") ", jump(*node.body[0]));
    }
    line("if (", condition, ") {");
    indented(node.body);
    if (!node.otherwise.empty()) {
      line("} else {");
      indented(node.otherwise);
    }
    line("}");
  }

  void loop(const Node& node) {
    if (node.op == Op::Loop) {
      line("for (;;) {");
    } else {
      const std::string& index = expressions_.name(node);
      line("for (int64_t ", index, " = ", expressions_.value(*node.as<ir::For>().first), "; ", index, " < ",
           expressions_.value(*node.as<ir::For>().end), "; ++", index, ") {");
    }
    const bool ends_its_block = innermost_block_ != nullptr && innermost_block_->body.back() == &node;
    const LoopExits outer = std::exchange(
        exits_, {ends_its_block ? innermost_block_ : nullptr, node.body.empty() ? nullptr : node.body.back()});
    indented(node.body);
    exits_ = outer;
    line("}");
  }

  void block(const Node& node) {
    const Node* outer = std::exchange(innermost_block_, &node);
    if (!is_flat_ && needs_label(node, node.body, exits_)) {
      line("{");
      indented(node.body);
      line("}");
    } else {
      region(node.body);
    }
    innermost_block_ = outer;
    if (labelled_.contains(&node)) line(expressions_.name(node), ":;");
  }

  /// Whether some `Break` in `nodes` can leave `block` only by `goto`.
  static bool needs_label(const Node& block, const ir::Region& nodes, LoopExits exits) {
    for (const Node* node : nodes) {
      if (node->op == Op::Break && node->target == &block && exits.on_break != &block && exits.on_continue != &block) {
        return true;
      }
      const bool is_loop = ir::has_trait(node->op, ir::kLoop);
      const LoopExits inner = is_loop ? LoopExits{block.body.back() == node ? &block : nullptr} : exits;
      if (needs_label(block, node->body, inner) || needs_label(block, node->otherwise, inner)) return true;
    }
    return false;
  }

  void flat_branch(const Node& node) {
    line("if (!", expressions_.operand(*ir::condition_of(node)), ") goto else_of_", node.id, "_;");
    region(node.body);
    line("goto end_of_", node.id, "_;");
    line("else_of_", node.id, "_:;");
    region(node.otherwise);
    line("end_of_", node.id, "_:;");
  }

  void flat_loop(const Node& node) {
    const bool counts = node.op == Op::For;
    const std::string& index = expressions_.name(node);
    if (counts) line(index, " = ", expressions_.value(*node.as<ir::For>().first), ';');
    line("top_of_", node.id, "_:;");
    if (counts)
      line("if (", index, " >= ", expressions_.value(*node.as<ir::For>().end), ") goto end_of_", node.id, "_;");
    region(node.body);
    if (counts) line("++", index, ';');
    line("goto top_of_", node.id, "_;");
    if (counts) line("end_of_", node.id, "_:;");
  }

  const ir::Function& function_;
  const Program& program_;
  bool has_lines_;
  Span span_;
  Usage usage_;
  Expressions expressions_;
  SourceQuoter quoter_;
  bool is_flat_;
  std::string out_;
  size_t indent_ = 0;
  LoopExits exits_;
  const Node* innermost_block_ = nullptr;
  std::set<const Node*> labelled_;
};

}  // namespace

std::string cpp_function(const ir::Function& function, const Program& program, bool has_lines) {
  return FunctionWriter(function, program, has_lines).write();
}

}  // namespace relc
