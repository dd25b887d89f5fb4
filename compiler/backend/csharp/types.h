// The C# types of a game's values, and the code that converts them to and from words.
#pragma once

#include <map>
#include <set>
#include <string>
#include <vector>

#include "compiler/backend/bindings/names.h"
#include "runtime/engine/schema.h"

namespace relc {

class CSharpTypes {
 public:
  /// `space` is the namespace that they are in.
  CSharpTypes(const rel::Schema& schema, std::string space);

  /// The full name.
  std::string name_of(int32_t type) const;
  std::string kind(int32_t index) const { return qualified(kinds_[index]); }
  std::string event(int32_t index) const { return qualified(events_[index]); }
  std::string enumeration(int32_t index) const { return qualified(enums_[index]); }
  /// One of the support types, such as `Status`.
  std::string support(std::string_view name) const;
  const std::vector<std::string>& kind_names() const { return kinds_; }
  /// Whether it holds an array or list, which a read can fill again instead of allocating.
  bool is_reusable(int32_t type) const;

  /// Statements. `part` is an expression of the type `Part`.
  std::string read(int32_t type, std::string_view part, std::string_view place);
  std::string write(int32_t type, std::string_view part, std::string_view value);
  /// Reads each of an event's values into `place`.
  std::string read_event(int32_t index, std::string_view part, std::string_view place);

  /// Every type, and the class that has each conversion that has been asked for.
  std::string declarations();

 private:
  using Variables = rel::List<rel::VariableInfo>;

  std::string qualified(std::string_view name) const;
  /// The members of a struct called `owner`.
  std::vector<std::string> field_names(const Variables& fields, const std::string& owner) const;
  std::string fields_of(const Variables& fields, const std::string& owner, std::string_view indent) const;
  std::string convert_fields(bool reads, const Variables& fields, const std::string& owner, std::string_view part,
                             std::string_view place);
  /// The union's member for each case: its constant, its factory, and with `Fields` and `As` its struct and field.
  std::vector<std::string> case_names(int32_t index) const;
  std::string union_declaration(int32_t index) const;
  std::string handle_declaration(int32_t index) const;
  void add_converters(int32_t type);
  std::string reader_body(const rel::TypeInfo& type);
  std::string writer_body(const rel::TypeInfo& type);
  std::string convert_cases(bool reads, const rel::TypeInfo& type);

  const rel::Schema& schema_;
  std::string space_;
  std::vector<std::string> kinds_, enums_, records_, unions_, events_;
  std::set<int32_t> converted_;
  std::string converters_;
};

}  // namespace relc
