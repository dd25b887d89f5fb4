#include "compiler/ir/print.h"

#include <unordered_map>

#include "compiler/base/text.h"
#include "compiler/ir/walk.h"
#include "runtime/text/format.h"
#include "runtime/text/number.h"

namespace relc::ir {
namespace {

class FunctionPrinter {
 public:
  FunctionPrinter(const Program& program, std::string& out) : program_(program), out_(out) {}

  void function(const Function& function) {
    constexpr std::string_view kRoles[] = {"entry", "function", "kernel"};
    const auto param = [&](const Node* node) { return concat(value(node), ": ", name_of(node->type)); };
    append(out_, kRoles[static_cast<int>(function.role)], " ", function.name, "(", join(function.params, ", ", param),
           ") {\n");
    region(function.body, 1);
    out_ += "}\n";
  }

 private:
  std::string value(const Node* node) {
    if (!node->is_const()) {
      const size_t number = numbers_.emplace(node, numbers_.size()).first->second;
      return concat("%", node->name, node->name.empty() ? "" : ".", number);
    }
    if (node->type == Ty::Bool) return node->number != 0 ? "true" : "false";
    return node->type == Ty::F32 ? float_name(node->number) : concat(node->number);
  }

  std::string details(const Node& node) {
    constexpr std::string_view kScopes[] = {"commit", "dry", "try", "can", "fault"};
    std::string text;
    if (node.op == Op::Atomic) append(text, " ", kScopes[static_cast<int>(node.scope)]);
    if (!node.symbol.empty()) append(text, " ", node.symbol);
    if (node.callee != nullptr) append(text, " ", node.callee->name);
    if (node.target != nullptr) append(text, " ", value(node.target));
    if (node.slot.space != Space::Nowhere && node.op != Op::Call) append(text, " ", slot_name(node.slot, program_));
    if (node.op == Op::ForMatches) append(text, " index ", node.number, ":");
    if (node.op == Op::Buffer || node.op == Op::Data) append(text, " ", node.number);
    if (!node.args.empty()) append(text, " ", join(node.args, ", ", [&](const Node* arg) { return value(arg); }));
    if (node.op == Op::Check) text += " else";
    if (node.op == Op::Check || node.op == Op::Fail) append(text, " ", site_name(site_of(node), program_));
    if (is_integer(node.type) && node.type != Ty::I64) append(text, " : ", name_of(node.type));
    return text;
  }

  void region(const Region& nodes, size_t depth) {
    const std::string margin(2 * depth, ' ');
    for (const Node* node : nodes) {
      out_ += margin;
      if (node->type != Ty::Void || node->op == Op::Block) append(out_, value(node), " = ");
      append(out_, name_of(node->op), details(*node));
      if (has_trait(node->op, kControl)) {
        out_ += " {\n";
        region(node->body, depth + 1);
        if (!node->otherwise.empty()) append(out_, margin, node->op == Op::If ? "} else {\n" : "} traced {\n");
        region(node->otherwise, depth + 1);
        append(out_, margin, "}");
      }
      out_ += '\n';
    }
  }

  const Program& program_;
  std::string& out_;
  std::unordered_map<const Node*, size_t> numbers_;
};

}  // namespace

std::string print(const Function& function, const Program& program) {
  std::string out;
  FunctionPrinter(program, out).function(function);
  return out;
}

std::string print(const Module& module, const Program& program) {
  return join(module.functions, "\n", [&](const Function* function) { return print(*function, program); });
}

std::string slot_name(Slot slot, const Program& program) {
  switch (slot.space) {
    case Space::Global: return program.globals[slot.id].name;
    case Space::Field: {
      const ObjectType& type = program.object_types[slot.id];
      return concat(type.name, ".", type.fields[slot.field].name);
    }
    case Space::Table: return program.object_types[slot.id].name;
    case Space::Random: return "$random";
    case Space::Output: return "$output";
    case Space::Local: return concat("$array", slot.id);
    case Space::Parameter: return concat("$param", slot.id);
    case Space::Data: return concat("$data", slot.id);
    default: return "$tally";
  }
}

std::string site_name(rel::Site site, const Program& program) {
  const bool refuses = rel::status_of(site.cause()) == rel::Status::Refused;
  std::string text = refuses ? "refused" : rel::fault_name(site.cause());
  if (site.line() > 0) append(text, " (", program.sources->file(site.file()).base_name(), ":", site.line(), ")");
  return text;
}

std::string float_name(rel::Word bits) {
  rel::TextBuffer text{rel::Allocator{}};
  rel::write_float(text, bits);
  return concat(text.terminated(), rel::is_finite_float(bits) ? "f" : "");
}

}  // namespace relc::ir
