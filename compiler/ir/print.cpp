#include "compiler/ir/print.h"

#include <unordered_map>

#include "compiler/base/text.h"
#include "compiler/ir/walk.h"
#include "runtime/text/format.h"
#include "runtime/text/number.h"

namespace relc::ir {
namespace {

/// A store is listed like the load of the same element, and then its value.
std::vector<const Node*> listed_operands(const Node& node) {
  if (node.op != Op::Store || row_of(node) == nullptr) return {node.operands().begin(), node.operands().end()};
  const auto store = node.as<Store>();
  return {store.element, store.row, store.value};
}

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
    if (node->type == Ty::Bool) return node->constant() != 0 ? "true" : "false";
    return node->type == Ty::F32 ? float_name(node->constant()) : concat(node->constant());
  }

  std::string details(const Node& node) {
    constexpr std::string_view kScopes[] = {"commit", "dry", "try", "can", "fault"};
    std::string text;
    if (node.op == Op::Atomic) append(text, " ", kScopes[static_cast<int>(node.as<Atomic>().scope)]);
    if (node.is<IntrinsicCall>()) append(text, " ", info_of(node.as<IntrinsicCall>().callee).symbol);
    if (node.op == Op::Call) append(text, " ", node.as<Call>().callee->name);
    if (node.op == Op::Code) append(text, " ", node.as<Code>().function->name);
    if (node.target != nullptr) append(text, " ", value(node.target));
    if (node.memory.space != Space::Nowhere && node.op != Op::Call)
      append(text, " ", memory_name(node.memory, program_));
    if (node.op == Op::ForMatches) append(text, " index ", node.as<ForMatches>().index, ":");
    if (node.op == Op::Buffer) append(text, " ", node.as<Buffer>().words);
    if (node.op == Op::Data) append(text, " ", node.as<Data>().index);
    if (node.op == Op::Output) text += " $output";
    if (!node.operands().empty())
      append(text, " ", join(listed_operands(node), ", ", [&](const Node* operand) { return value(operand); }));
    if (node.op == Op::Check) text += " else";
    if (node.op == Op::Check || node.op == Op::Fail) append(text, " ", site_name(node.site(), program_));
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

std::string memory_name(Memory memory, const Program& program) {
  switch (memory.space) {
    case Space::Global: return program.globals[memory.id].name;
    case Space::Field: {
      const ObjectType& type = program.object_types[memory.id];
      return concat(type.name, ".", type.fields[memory.field].name);
    }
    case Space::Table: return program.object_types[memory.id].name;
    case Space::Scratch: return concat("$scratch", memory.id);
    case Space::Found: return concat("$found", memory.id);
    case Space::Random: return "$random";
    case Space::Output: return "$output";
    case Space::Local: return concat("$array", memory.id);
    case Space::Parameter: return concat("$param", memory.id);
    case Space::Data: return concat("$data", memory.id);
    case Space::Tally: return "$tally";
    case Space::Bounds: return "$bounds";
    case Space::Holes: return "$holes";
    case Space::Variable: return concat("$variable", memory.id);
    case Space::Nowhere: break;
  }
  return {};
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
