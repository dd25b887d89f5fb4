#include "compiler/tools/explain/code_lines.h"

#include "compiler/base/text.h"
#include "compiler/ir/print.h"
#include "compiler/ir/walk.h"
#include "compiler/optimise/describe.h"

namespace relc::explain {
namespace {

class CodeLister {
 public:
  CodeLister(const StoragePlan& plan, std::vector<CodeLine>& lines)
      : plan_(plan), program_(plan.program()), lines_(lines) {}

  void list(const ir::Region& region) {
    for (const ir::Node* node : region) list_node(*node);
  }

 private:
  using Kind = CodeLine::Kind;

  std::string text(const ir::Node* value) const { return optimise::describe(*value, program_); }
  std::string table(const ir::Node& node) const { return program_.object_types[node.table()].name; }
  static std::string_view index_name(const ir::Node& loop) { return loop.name.empty() ? "_" : loop.name; }
  void add(Kind kind, const ir::Node& node, std::string line) {
    lines_.push_back({kind, depth_, std::move(line), {}, node.span});
  }

  std::string given_keys(const ir::Node& loop) const {
    const auto matches = loop.as<ir::ForMatches>();
    auto value = matches.keys.begin();
    return join(plan_.table(loop.table()).indexes[matches.index].keys, " and ", [&](int32_t key) {
      return concat(program_.object_types[loop.table()].fields[key].name, " is ", text(*value++));
    });
  }

  void guard(const ir::Node& failing, std::string condition) {
    add(Kind::Guard, failing, std::move(condition));
    lines_.back().outcome = ir::site_name(failing.site(), program_);
  }

  /// A heading with nothing under it is left out.
  void nested(const ir::Node& node, std::string heading, const ir::Region& region) {
    const size_t before = lines_.size();
    add(Kind::Control, node, std::move(heading));
    ++depth_;
    list(region);
    --depth_;
    if (lines_.size() == before + 1) lines_.pop_back();
  }

  void branch(const ir::Node& node) {
    const std::string condition = text(ir::condition_of(node));
    if (!node.body.empty() && node.body.back()->op == ir::Op::Fail && node.as<ir::If>().hints.is_rare) {
      return guard(*node.body.back(), concat("not (", condition, ")"));
    }
    const size_t before = lines_.size();
    nested(node, concat("if ", condition), node.body);
    nested(node, lines_.size() == before ? concat("if not (", condition, ")") : "else", node.otherwise);
  }

  void list_node(const ir::Node& node) {
    using ir::Op;
    switch (node.op) {
      case Op::Check: return guard(node, text(ir::condition_of(node)));
      case Op::Fail: return guard(node, "false");
      case Op::Store:
        if (node.memory.space != ir::Space::Global && node.memory.space != ir::Space::Field) return;
        return add(
            Kind::Update, node,
            concat(optimise::describe_place(ir::access_of(node), program_), " = ", text(ir::stored_value(node))));
      case Op::Spawn: return add(Kind::Update, node, concat("spawn ", table(node)));
      case Op::Insert: return add(Kind::Update, node, concat("link ", text(&node)));
      case Op::Erase: return add(Kind::Update, node, concat("erase ", text(node.as<ir::Erase>().row)));
      case Op::EraseAny: return add(Kind::Update, node, concat("erase ", text(node.as<ir::EraseAny>().id)));
      case Op::Call:
        return add(Kind::Control, node, concat("call ", program_.functions[node.as<ir::Call>().callee->source].name));
      case Op::Break:
        if (!node.target->name.empty()) add(Kind::Control, node, std::string(node.target->name));
        return;
      case Op::If: return branch(node);
      case Op::For:
        if (ir::is_fallback(node)) return;
        return nested(node,
                      concat("for ", index_name(node), " in ", text(node.as<ir::For>().first), "..",
                             text(node.as<ir::For>().end)),
                      node.body);
      case Op::FastForward:
        return nested(node, concat("repeat ", text(node.as<ir::FastForward>().iterations), ", skipping iterations"),
                      node.body);
      case Op::Bulk: {
        const auto bulk = node.as<ir::Bulk>();
        const std::string over =
            bulk.table.space == ir::Space::Table ? table(node) : concat(text(bulk.first), "..", text(bulk.end));
        return nested(node, concat("for ", index_name(node), " in ", over, ", in bulk"), node.body);
      }
      case Op::ForRows:
        if (ir::is_row_loop(node, ir::RowLoopRole::Fallback)) return;
        return nested(node, concat("for ", index_name(node), " in ", table(node)), node.body);
      case Op::ForMatches:
        return nested(node, concat("for ", index_name(node), " in ", table(node), " whose ", given_keys(node)),
                      node.body);
      case Op::Atomic:
        if (node.as<ir::Atomic>().scope == ir::Scope::Commit) break;
        return nested(node, node.as<ir::Atomic>().scope == ir::Scope::Can ? "can" : "try", node.body);
      // Values are shown where they are used.
      case RELC_ARITHMETIC_OPS:
      case RELC_UNLOWERED_ARITHMETIC_OPS:
      case RELC_MACHINE_OPS:
      case RELC_TABLE_QUERY_OPS:
      case RELC_BOOKKEEPING_OPS:
      case Op::Var:
      case Op::Get:
      case Op::Set:
      case Op::Load:
      case Op::Address:
      case Op::Output:
      case Op::Block: break;
    }
    list(node.body);
  }

  const StoragePlan& plan_;
  const Program& program_;
  std::vector<CodeLine>& lines_;
  int depth_ = 0;
};

}  // namespace

std::vector<CodeLine> code_lines(const ir::Function& function, const StoragePlan& plan) {
  std::vector<CodeLine> lines;
  CodeLister(plan, lines).list(function.body);
  return lines;
}

std::string code_line_text(const CodeLine& line) {
  const std::string margin(2 * static_cast<size_t>(line.depth), ' ');
  return line.kind == CodeLine::Kind::Guard ? concat(margin, "guard ", line.text, ", else ", line.outcome)
                                            : margin + line.text;
}

}  // namespace relc::explain
