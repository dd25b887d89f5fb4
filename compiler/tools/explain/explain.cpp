#include "compiler/tools/explain/explain.h"

#include <algorithm>

#include "compiler/base/json.h"
#include "compiler/base/text.h"
#include "compiler/sema/type_name.h"
#include "compiler/tools/explain/matrix_text.h"

namespace relc::explain {
namespace {

void write_location(JsonWriter& json, const Program& program, Span span) {
  if (!span.valid()) return;
  json.key("file")
      .string(program.sources->file(span.file).base_name())
      .key("line")
      .integer(program.sources->line(span));
}

void write_matrix(JsonWriter& json, const Program& program, const optimise::Product& product,
                  const optimise::ShownMatrix& matrix) {
  json.begin_object();
  write_location(json, program, matrix.span);
  json.key("rows").begin_array();
  for (int32_t entry = 0; entry < product.slots; ++entry) {
    const optimise::ShownMatrix::Row row = row_at(product, matrix, entry);
    if (row.coefficients.empty()) {
      json.null();
      continue;
    }
    json.begin_array();
    for (const int64_t coefficient : row.coefficients) json.integer(coefficient);
    json.end_array();
  }
  json.end_array().end_object();
}

void write_products(JsonWriter& json, const Program& program, const Explanation& explanation) {
  json.key("matrices").begin_array();
  for (const optimise::Product& product : explanation.products) {
    json.begin_object().key("column").begin_array();
    for (const std::string& entry : product.entries) json.string(entry);
    json.end_array().key("steps").begin_array();
    for (const optimise::ShownMatrix& step : product.steps) write_matrix(json, program, product, step);
    json.end_array().key("product");
    write_matrix(json, program, product, product.product);
    json.end_object();
  }
  json.end_array();
}

void write_code(JsonWriter& json, const Program& program, const Explanation& explanation) {
  for (const CodeLine::Kind kind : {CodeLine::Kind::Guard, CodeLine::Kind::Update}) {
    json.key(kind == CodeLine::Kind::Guard ? "guards" : "updates").begin_array();
    for (const CodeLine& line : explanation.code) {
      if (line.kind != kind) continue;
      json.begin_object().key("text").string(line.text);
      if (kind == CodeLine::Kind::Guard) json.key("else").string(line.outcome);
      write_location(json, program, line.span);
      json.end_object();
    }
    json.end_array();
  }
}

void write_remarks(JsonWriter& json, const Program& program, const Explanation& explanation) {
  json.key("remarks").begin_array();
  for (const WordedRemark& remark : explanation.remarks) {
    json.begin_object().key("kind").string(remark.kind);
    json.key("applied").boolean(remark.applied).key("message").string(remark.message);
    write_location(json, program, remark.span);
    if (remark.cause.valid()) {
      write_location(json.key("cause").begin_object(), program, remark.cause);
      json.end_object();
    }
    json.end_object();
  }
  json.end_array();
}

}  // namespace

Explained explain_rules(const Program& program, std::string_view name, const PassOptions& passes) {
  std::vector<int32_t> functions = name.empty() ? transactions_of(program) : std::vector<int32_t>{};
  std::vector<std::string_view> names;
  for (int32_t index = 0; index < std::ssize(program.functions); ++index) {
    const Function& function = program.functions[index];
    if (function.kind > FunctionKind::Action || function.owner >= 0) continue;
    names.push_back(function.name);
    if (function.name == name) functions.push_back(index);
  }
  if (!name.empty() && functions.empty()) {
    const std::string_view nearest = nearest_name(name, names);
    return {.error = concat("there is no transaction, function or formula `", name, "`",
                            nearest.empty() ? "" : concat("; did you mean `", nearest, "`?"))};
  }
  const Pipeline pipeline(program, /*with_tests=*/false);
  Explained explained;
  for (size_t next = 0; next < functions.size(); ++next) {
    for (const int32_t callee :
         explained.explanations.emplace_back(explain_function(pipeline, functions[next], passes)).callees) {
      const bool is_new = std::count(functions.begin(), functions.end(), callee) == 0;
      if (is_new && program.functions[callee].changes_world()) functions.push_back(callee);
    }
  }
  return explained;
}

std::string remark_text(const Program& program, const WordedRemark& remark) {
  return remark.cause.valid() ? concat(remark.message, " (", line_text(program, remark.cause), ")") : remark.message;
}

std::string explanation_text(const Program& program, const Explained& explained) {
  if (explained.explanations.empty()) return "there are no transactions to explain\n";
  return join(explained.explanations, "\n", [&](const Explanation& explanation) {
    std::string text = concat(signature(program, program.functions[explanation.function]), "\n",
                              matrices_text(program, explanation), "  code:\n");
    for (const CodeLine& line : explanation.code) append(text, "    ", code_line_text(line), "\n");
    if (explanation.code.empty()) text += "    no guards and no updates\n";
    append(text, "  undo: ", join(explanation.undo, "; "), "\n");
    for (const WordedRemark& remark : explanation.remarks) {
      append(text, "  ", line_text(program, remark.span), ": ", remark.title, ": ", remark_text(program, remark), "\n");
    }
    return text;
  });
}

std::string explanation_json(const Program& program, const Explained& explained) {
  JsonWriter json;
  json.begin_object().key("transactions").begin_array();
  for (const Explanation& explanation : explained.explanations) {
    const Function& function = program.functions[explanation.function];
    json.begin_object().key("name").string(function.name);
    write_location(json, program, function.name_span);
    write_products(json, program, explanation);
    write_code(json, program, explanation);
    json.key("undo").string(join(explanation.undo, "; "));
    write_remarks(json, program, explanation);
    json.end_object();
  }
  return json.end_array().end_object().text() + "\n";
}

}  // namespace relc::explain
