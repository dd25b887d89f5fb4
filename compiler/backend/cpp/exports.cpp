// The bodies of the C interface.
#include "compiler/backend/cpp/exports.h"

#include "compiler/backend/cpp/expressions.h"
#include "compiler/base/text.h"

namespace relc {
namespace {

std::string forwarding_body(const Export& function) {
  std::vector<std::string> arguments;
  if (function.takes_rules) arguments.emplace_back("rel::rules::checked_rules()");
  for (const CParameter& parameter : function.parameters) arguments.push_back(parameter.name);
  auto position = arguments.begin();
  for (const int32_t constant : function.constants) position = arguments.insert(position + 1, concat(constant));
  std::string call = concat("rel::", function.target, '(', join(arguments, ", "), ')');
  if (function.result.abi == Abi::Pointer) call = concat("static_cast<", function.result.text, ">(", call, ')');
  return concat(function.result.abi == Abi::Void ? "  " : "  return ", call, ";\n");
}

/// The locals end in `_`, and start with `rel_`, which keeps them apart from the parameters.
std::string entry_body(const Export& function, const ir::Function& entry) {
  const std::string& world = function.parameters[0].name;
  const int32_t words = std::max(function.argument_words + function.result_words, 1);
  std::string body = function.needs_heap() ? concat("  rel_word* rel_words_ = rel::rel_api_words(", world, ", ", words,
                                                    ");\n  if (rel_words_ == nullptr) return REL_FAULT;\n")
                                           : concat("  rel_word rel_words_[", words, "] = {};\n");

  const size_t end = function.parameters.size() - (function.result_words > 0 ? 1 : 0);
  for (size_t i = 1; i < end; ++i) {
    const CParameter& parameter = function.parameters[i];
    const std::string place = concat("rel_words_ + ", parameter.offset, ", ", parameter.words);
    append(body, "  rel::rules::pack(", parameter.type.abi == Abi::Pointer ? "" : "&", parameter.name, ", ", place,
           ");\n");
    if (parameter.members == 0) continue;
    append(body, "  if (!rel::rules::are_members(", place, ", ", parameter.members, ")) return rel::rel_api_bad_enum(",
           world, ", ", function.function, ");\n");
  }

  const std::string result = concat("rel_words_ + ", function.argument_words);
  append(body, "  const int32_t rel_status_ = rel::rules::", cpp_name(entry), "(reinterpret_cast<rel::World*>(", world,
         "), rel_words_, ", result, ");\n");
  if (function.result_words > 0) {
    append(body, "  if (rel_status_ == REL_OK) rel::rules::unpack(", result, ", ", function.result_words, ", ",
           function.parameters[end].name, ");\n");
  }
  return body + "  return static_cast<rel_status>(rel_status_);\n";
}

}  // namespace

std::string cpp_export(const Export& function, const ir::Function* entry) {
  return concat(function.prototype(), " {\n",
                entry != nullptr ? entry_body(function, *entry) : forwarding_body(function), "}\n");
}

}  // namespace relc
