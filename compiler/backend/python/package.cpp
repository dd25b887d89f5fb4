// Writes the module that has a game's own classes. The rest of the package is the same for every game.
#include "compiler/backend/python/package.h"

#include <algorithm>
#include <map>

#include "compiler/backend/bindings/names.h"
#include "compiler/base/json.h"
#include "compiler/base/runtime_text.h"
#include "compiler/base/text.h"
#include "embedded/python_batch.h"
#include "embedded/python_environments.h"
#include "embedded/python_gym.h"
#include "embedded/python_native.h"
#include "embedded/python_runtime.h"
#include "embedded/python_values.h"
#include "runtime/engine/course.h"
#include "runtime/engine/players.h"
#include "runtime/engine/value.h"
#include "runtime/text/format.h"
#include "runtime/view/view_text.h"

namespace relc {
namespace {

using rel::ValueKind;
using Variables = rel::List<rel::VariableInfo>;

constexpr std::string_view kPythonKeywords =
    "False None True and as assert async await break class continue def del elif else except finally for from global "
    "if import in is lambda nonlocal not or pass raise return try while with yield";
/// What the module's annotations and decorators name, which nothing may hide.
constexpr std::string_view kPythonBuiltins = "int float bool str list property self annotations";
constexpr std::string_view kPackageNames =
    "World Batch Refused Fault Move Object Event RULES_HASH env gym_env gym_vector_env native values runtime batch "
    "environments gym";
/// What a member of an `IntEnum` has already.
constexpr std::string_view kEnumAttributes =
    "name value mro real imag numerator denominator conjugate bit_length bit_count to_bytes from_bytes "
    "as_integer_ratio is_integer";

constexpr std::string_view kPythonImports = R"(
from __future__ import annotations

import dataclasses as _dataclasses
import decimal as _decimal
import enum as _enum
import functools as _functools
import pathlib as _pathlib
import typing as _typing

from . import batch as _batch
from . import environments as _environments
from . import native as _native
from . import runtime as _runtime
from . import values as _values
from .runtime import Event as Event
from .runtime import Fault as Fault
from .runtime import Move as Move
from .runtime import Object as Object
from .runtime import Refused as Refused

if _typing.TYPE_CHECKING:
    from . import gym as _gym
)";

constexpr std::string_view kPythonClosing = R"(

@_functools.lru_cache(maxsize=None)
def _any_world() -> World:
    return World()


def env(*, padding: _batch.Padding = None) -> _environments.Environment:
    """The game behind PettingZoo's AEC interface."""
    return _environments.Environment(Batch(1, padding=padding, restart=False), __name__)


def gym_env(*, seat: int = 0, bot: str = "random", padding: _batch.Padding = None) -> _gym.GymEnvironment:
    """A Gymnasium environment for one seat. `bot` plays the others."""
    from .gym import GymEnvironment

    return GymEnvironment(Batch(1, padding=padding, seat=seat, bot=bot, restart=False), seat)


def gym_vector_env(
    n: int, *, seat: int = 0, bot: str = "random", threads: int = 1, padding: _batch.Padding = None
) -> _gym.GymVectorEnvironment:
    """`n` such environments, stepped by one native call."""
    from .gym import GymVectorEnvironment

    return GymVectorEnvironment(Batch(n, threads=threads, padding=padding, seat=seat, bot=bot), seat)
)";

/// Lines of a string literal, for any text.
std::string docstring(std::string_view text, std::string_view indent) {
  if (trim(text).empty()) return "";
  const auto escaped = [](std::string_view line) {
    const std::string quoted = quote_json(line);
    return quoted.substr(1, quoted.size() - 2);
  };
  return concat(indent, "\"\"\"", join(split(trim(text), '\n'), concat('\n', indent), escaped), "\"\"\"\n");
}

class PythonWriter {
 public:
  PythonWriter(const rel::Schema& schema, Features features) : schema_(schema), features_(features) {
    for (const std::string_view reserved : {kPythonKeywords, kPythonBuiltins}) reserved_.reserve(reserved);
    names_.reserve(kPackageNames);
    for (const rel::StructInfo& info : schema.object_types) kinds_.push_back(claim(names_, info.name));
    for (const rel::EnumInfo& info : schema.enums) enums_.push_back(claim(names_, info.name));
    for (const rel::StructInfo& info : schema.records) records_.push_back(claim(names_, info.name));
    for (const rel::UnionInfo& info : schema.unions)
      unions_.push_back(rel::is_waiting_state(info.name) ? "" : claim(names_, info.name));
    for (const rel::StructInfo& info : schema.events) events_.push_back(claim(names_, info.name));
    for (const rel::UnionInfo& info : schema.unions) {
      for (const rel::CaseInfo& one : info.cases) {
        if (!rel::is_waiting_state(info.name))
          cases_[&one] = claim(names_, to_chars(concat(view_of(info.name), '_', view_of(one.name))));
      }
    }
  }

  std::string write(std::string_view library) {
    out_ =
        docstring(concat("The rules of ", view_of(schema_.files[0]), ". Written by relc: edit those, not this."), "");
    out_ += kPythonImports;
    write_library(library);
    for (int32_t index = 0; index < schema_.enums.size; ++index) write_enum(index);
    for (int32_t index = 0; index < schema_.records.size; ++index) {
      write_dataclass(records_[index], schema_.records[index].doc, schema_.records[index].fields);
    }
    for (int32_t index = 0; index < schema_.unions.size; ++index) write_union(index);
    for (int32_t index = 0; index < schema_.events.size; ++index) {
      const rel::StructInfo& info = schema_.events[index];
      write_dataclass(events_[index] + "(Event)", info.doc, info.fields);
      append(tables_, "_GAME.events.append(_values.Record(", events_[index], ", ", variables(info.fields), "))\n");
    }
    for (int32_t index = 0; index < schema_.object_types.size; ++index) write_kind(index);
    write_world();
    return concat(out_, kPythonClosing, "\n\n", codecs_, tables_);
  }

 private:
  static std::string claim(NameScope& scope, rel::Chars name) {
    return scope.claim_apart(concat(name.starts_with("_") ? "u" : "", view_of(name)));
  }

  /// An argument may be more than a result is: any sequence for a list, and any number for a fixed or a big.
  std::string annotation(const rel::TypeInfo& type, bool is_argument = false) const {
    switch (type.kind) {
      case ValueKind::Void: return "None";
      case ValueKind::Int: return "int";
      case ValueKind::Fixed: return is_argument ? "float | _decimal.Decimal" : "float";
      case ValueKind::Float: return "float";
      case ValueKind::Bool: return "bool";
      case ValueKind::Text: return "str";
      case ValueKind::Big: return is_argument ? "float | _decimal.Decimal" : "_decimal.Decimal";
      case ValueKind::Enum: return enums_[type.declaration];
      case ValueKind::Record: return records_[type.declaration];
      case ValueKind::Union: return unions_[type.declaration];
      case ValueKind::Reference: return class_of(type) + " | None";
      case ValueKind::Array:
      case ValueKind::List: break;
    }
    return concat(is_argument ? "_typing.Sequence[" : "list[", annotation(schema_.types[type.element], is_argument),
                  ']');
  }

  std::string class_of(const rel::TypeInfo& reference) const {
    return reference.declaration < 0 ? "Object" : kinds_[reference.declaration];
  }

  std::string variables(const Variables& list) {
    return concat('[',
                  join(list, ", ",
                       [&](const rel::VariableInfo& variable) {
                         const std::string type =
                             rel::is_waiting_state(variable.name) ? "_values.Codec()" : codec(variable.type);
                         return concat("_values.Variable(", quote_json(view_of(variable.name)), ", ", type, ", ",
                                       variable.offset, ')');
                       }),
                  ']');
  }

  std::string make_codec(const rel::TypeInfo& type) {
    switch (type.kind) {
      case ValueKind::Void: return "Codec()";
      case ValueKind::Int: return "Scalar()";
      case ValueKind::Fixed: return "Fixed()";
      case ValueKind::Float: return "Float()";
      case ValueKind::Bool: return "Bool()";
      case ValueKind::Big: return "Big()";
      case ValueKind::Text:
        return concat("Text([",
                      join(schema_.strings, ", ", [](const rel::String& text) { return quote_json(view_of(text)); }),
                      "])");
      case ValueKind::Enum: return concat("Member(", enums_[type.declaration], ')');
      case ValueKind::Reference: return concat("Reference(", class_of(type), ')');
      case ValueKind::Array: return concat("Array(", codec(type.element), ", ", type.length, ')');
      case ValueKind::List: return concat("List(", codec(type.element), ", ", type.length, ')');
      case ValueKind::Record:
        return concat("Record(", records_[type.declaration], ", ", variables(rel::members_of(schema_, type)), ')');
      case ValueKind::Union: break;
    }
    const auto one_case = [&](const rel::CaseInfo& one) {
      return concat(quote_json(view_of(one.name)), ": _values.Record(", cases_.at(&one), ", ", variables(one.fields),
                    ')');
    };
    return concat("Union(", unions_[type.declaration], ", {",
                  join(schema_.unions[type.declaration].cases, ", ", one_case), "})");
  }

  /// The name of a type's codec, which is made when it is first wanted.
  std::string codec(int32_t type) {
    std::string name = concat("_TYPE_", type);
    if (has_codec_.insert(type).second) {
      const std::string made = make_codec(schema_.types[type]);
      append(codecs_, name, ": _values.Codec = _values.", made, '\n');
    }
    return name;
  }

  void write_library(std::string_view library) {
    constexpr std::string_view kLetters = "vbilzfp";
    append(out_, "\n_API = _native.load(\n    _pathlib.Path(__file__).with_name(", quote_json(library), "),\n    {\n");
    for (const Export& function : python_exports(schema_, features_)) {
      std::string letters(1, kLetters[static_cast<size_t>(function.result.abi)]);
      for (const CParameter& parameter : function.parameters)
        letters += kLetters[static_cast<size_t>(parameter.type.abi)];
      std::string_view name = function.name;
      name.remove_prefix(name.starts_with("game_world_") ? std::string_view("game_world_").size() : name.find('_') + 1);
      append(out_, "        \"", name, "\": (\"", function.name, "\", \"", letters, "\"),\n");
    }
    std::vector<std::string> seats;
    for (int32_t seat = 0; seat < rel::seat_count(schema_); ++seat) {
      rel::TextBuffer name;
      rel::write_seat(name, schema_, seat);
      seats.push_back(quote_json(to_string(name)));
    }
    append(out_, "    },\n)\n_GAME = _runtime.Game(_API, [", join(seats, ", "), "])\n\nRULES_HASH = 0x",
           to_string(rel::TextBuffer().hex(schema_.rules_hash.get())),
           "\n\"\"\"Changes with the rules, and not with comments or tests: for a handshake.\"\"\"\n"
           "if _API.rules_hash() % 2**64 != RULES_HASH:\n"
           "    raise ImportError(\"the package's library was built from other rules\")\n");
  }

  void begin_class(std::string_view head, std::string_view doc, std::string_view decorator = "") {
    append(out_, "\n\n", decorator, "class ", head, ":\n",
           docstring(trim(doc).empty() ? head.substr(0, head.find('(')) : doc, "    "));
  }

  void write_method(std::string_view head, std::string_view result, std::string_view doc, std::string_view body,
                    bool is_property = false) {
    append(out_, is_property ? "\n    @property" : "", "\n    def ", head, " -> ", result, ":\n",
           docstring(doc, "        "));
    if (result == "None") return append(out_, "        ", body, '\n');
    append(out_, "        _result: ", result, " = ", body, "\n        return _result\n");
  }

  void write_enum(int32_t index) {
    const rel::EnumInfo& info = schema_.enums[index];
    begin_class(enums_[index] + "(_enum.IntEnum)", "");
    NameScope members(&names_);
    members.reserve(kEnumAttributes);
    out_ += '\n';
    for (int32_t at = 0; at < info.members.size; ++at)
      append(out_, "    ", claim(members, info.members[at]), " = ", at, '\n');
    for (int32_t at = 0; at < info.fields.size; ++at) {
      const rel::VariableInfo& field = info.fields[at];
      write_method(
          claim(members, field.name) + "(self)", annotation(schema_.types[field.type]), view_of(field.doc),
          concat("_any_world()._read(", codec(field.type), ", \"read_member\", ", index, ", ", at, ", self.value)"),
          true);
    }
  }

  void write_dataclass(const std::string& head, rel::Chars doc, const Variables& fields) {
    begin_class(head, view_of(doc), "@_dataclasses.dataclass(frozen=True)\n");
    NameScope scope(&names_);
    if (fields.size > 0) out_ += '\n';
    for (const rel::VariableInfo& field : fields) {
      append(out_, "    ", claim(scope, field.name), ": ", annotation(schema_.types[field.type]), '\n',
             docstring(view_of(field.doc), "    "));
    }
  }

  void write_union(int32_t index) {
    const rel::UnionInfo& info = schema_.unions[index];
    if (unions_[index].empty()) return;
    begin_class(unions_[index], view_of(info.doc));
    out_ += '\n';
    NameScope scope(&names_);
    // A case's fields are attributes of the same objects.
    for (const rel::CaseInfo& one : info.cases) {
      for (const rel::VariableInfo& field : one.fields) scope.reserve(view_of(field.name));
    }
    for (const rel::CaseInfo& one : info.cases) {
      const std::string name = claim(scope, one.name);
      append(out_, "    ", name, ": _typing.ClassVar[_typing.Type[", cases_.at(&one), "]]\n");
      append(tables_, unions_[index], '.', name, " = ", cases_.at(&one), '\n');
    }
    for (const rel::CaseInfo& one : info.cases)
      write_dataclass(concat(cases_.at(&one), '(', unions_[index], ')'), one.doc, one.fields);
  }

  std::string doc_of(const rel::FunctionInfo& function) const {
    rel::TextBuffer signature;
    rel::write_signature(signature, schema_, function);
    return function.doc.size > 0 ? concat(view_of(function.doc)) : to_string(signature);
  }

  void describe_function(int32_t index) {
    const rel::FunctionInfo& function = schema_.functions[index];
    append(tables_, "_GAME.functions[", index, "] = _runtime.Function(", variables(function.parameters), ", ",
           codec(function.result), ")\n");
  }

  void write_kind(int32_t index) {
    const rel::StructInfo& info = schema_.object_types[index];
    begin_class(kinds_[index] + "(Object)", view_of(info.doc));
    append(out_, "\n    _type = ", index, '\n');
    NameScope scope(&names_);
    scope.reserve("id");
    for (int32_t at = 0; at < info.fields.size; ++at) {
      const rel::VariableInfo& field = info.fields[at];
      const rel::TypeInfo& type = schema_.types[field.type];
      const bool is_never_none = at < info.keys && type.kind == ValueKind::Reference;
      write_method(claim(scope, field.name) + "(self)", is_never_none ? class_of(type) : annotation(type),
                   view_of(field.doc), concat("self._field(", at, ')'), true);
    }
    for (int32_t at = 0; at < schema_.functions.size; ++at) {
      const rel::FunctionInfo& function = schema_.functions[at];
      if (!rel::is_public(function) || function.owner != index) continue;
      describe_function(at);
      write_method(claim(scope, function.name) + "(self)", annotation(schema_.types[function.result]), doc_of(function),
                   concat("self._world._call(", at, ", self)"), true);
    }
    append(tables_, "_GAME.kinds.append(_runtime.Kind(", kinds_[index], ", ", info.keys, ", ", variables(info.fields),
           "))\n");
  }

  /// `how` is the world's method that makes the call.
  void write_calls(NameScope& scope, bool changes, std::string_view how) {
    for (int32_t index = 0; index < schema_.functions.size; ++index) {
      const rel::FunctionInfo& function = schema_.functions[index];
      if (!rel::is_public(function) || function.owner >= 0 || rel::changes_world(function.kind) != changes) continue;
      NameScope locals(&names_);
      std::string declared;
      std::string passed;
      for (const rel::VariableInfo& parameter : function.parameters) {
        const std::string name = claim(locals, parameter.name);
        append(declared, ", ", name, ": ", annotation(schema_.types[parameter.type], /*is_argument=*/true));
        append(passed, ", ", name);
      }
      std::string result = how == "_can" ? "bool" : annotation(schema_.types[function.result]);
      if (how == "_call") describe_function(index);
      if (how == "_repeat") {
        const std::string times = locals.claim_apart("times");
        append(declared, ", ", times, ": int");
        passed.insert(0, ", " + times);
        result = "None";
      }
      write_method(concat(claim(scope, function.name), "(self", declared, ')'), result, doc_of(function),
                   concat("self._world.", how, '(', index, passed, ')'));
    }
  }

  void write_reads(NameScope& scope) {
    write_calls(scope, /*changes=*/false, "_call");
    const auto write_all = [&](const Variables& list, auto body) {
      for (int32_t index = 0; index < list.size; ++index) {
        if (!rel::is_public(list[index])) continue;
        write_method(claim(scope, list[index].name) + "(self)", annotation(schema_.types[list[index].type]),
                     view_of(list[index].doc), body(index));
      }
    };
    write_all(schema_.globals, [](int32_t index) { return concat("self._world._global(", index, ')'); });
    write_all(schema_.constants, [&](int32_t index) {
      return concat("self._world._read(", codec(schema_.constants[index].type), ", \"read_constant\", ", index, ')');
    });
    append(tables_, "_GAME.globals = ", variables(schema_.globals), '\n');
  }

  void write_world() {
    struct Group {
      std::string_view name, type, how, doc;
    };
    constexpr Group kGroups[] = {
        {"do", "_Do", "_call",
         "Runs a transaction or action. It raises `Refused` or `Fault`, and the world is then as it was."},
        {"can", "_Can", "_can", "Whether a transaction or action would be ok. It changes nothing."},
        {"repeat", "_Repeat", "_repeat", "Runs a transaction so many times, as one."},
        {"get", "_Get", "", "Reads a global, constant, formula or fn."}};
    for (const Group& group : kGroups) {
      begin_class(concat(group.type, "(_runtime.Rules)"), group.doc);
      NameScope scope(&names_);
      group.how.empty() ? write_reads(scope) : write_calls(scope, /*changes=*/true, group.how);
    }
    std::vector<std::string_view> bases;
    if (features_.tracks_changes) bases.emplace_back("_runtime.TrackedWorld");
    if (features_.is_interruptible) bases.emplace_back("_runtime.InterruptibleWorld");
    if (bases.empty()) bases.emplace_back("_runtime.World");
    begin_class(concat("World(", join(bases, ", "), ')'), "One game. `seed` decides its random draws.");
    out_ += "\n    _game = _GAME\n";
    for (const Group& group : kGroups)
      write_method(concat(group.name, "(self)"), group.type, group.doc, concat(group.type, "(self)"), true);
    out_ += "\n\nclass Batch(_batch.Batch[World]):\n    __doc__ = _batch.Batch.__doc__\n    _world_class = World\n";
    if (features_.is_interruptible)
      write_method("interrupt(self)", "None", "From another thread, makes the running step raise `Fault`.",
                   "self._interrupt()");
  }

  const rel::Schema& schema_;
  Features features_;
  NameScope reserved_;
  NameScope names_{&reserved_};
  std::vector<std::string> kinds_, enums_, records_, unions_, events_;
  std::map<const rel::CaseInfo*, std::string> cases_;
  std::set<int32_t> has_codec_;
  std::string out_;
  std::string codecs_;  ///< These two come after every class.
  std::string tables_;
};

}  // namespace

bool is_python_name(std::string_view name) {
  return !name.empty() && rel::is_name_start(name[0]) && std::ranges::all_of(name, rel::is_name_part) &&
         std::ranges::count(split(kPythonKeywords, ' '), name) == 0;
}

std::vector<Export> python_exports(const rel::Schema& schema, Features features) {
  std::vector<Export> exports = generic_exports("game", features);
  std::ranges::move(agent_exports("game"), std::back_inserter(exports));
  if (has_kind(schema, ValueKind::Big)) std::ranges::move(big_exports("game"), std::back_inserter(exports));
  return exports;
}

std::vector<PackageFile> python_package(const rel::Schema& schema, Features features, std::string_view library) {
  return {{"__init__.py", PythonWriter(schema, features).write(library)},
          {"native.py", concat(embedded::python_native())},
          {"values.py", concat(embedded::python_values())},
          {"runtime.py", concat(embedded::python_runtime())},
          {"batch.py", concat(embedded::python_batch())},
          {"environments.py", concat(embedded::python_environments())},
          {"gym.py", concat(embedded::python_gym())},
          {"py.typed", ""}};
}

std::string python_project(std::string_view name, std::string_view library) {
  // A project's name cannot start or end with an underscore.
  const std::string project = concat(name.starts_with('_') ? "game" : "", name, name.ends_with('_') ? "game" : "");
  return concat(kPythonProjectMark,
                "\n[build-system]\nrequires = [\"setuptools>=61\"]\nbuild-backend = \"setuptools.build_meta\"\n\n",
                "[project]\nname = \"", project,
                "\"\nversion = \"0\"\nrequires-python = \">=3.9\"\ndependencies = [\"numpy\"]\n",
                "optional-dependencies = { gym = [\"gymnasium>=1.1\"] }\n\n[tool.setuptools]\npackages = [\"", name,
                "\"]\npackage-data = { ", name, " = [\"py.typed\", \"", library, "\"] }\n");
}

}  // namespace relc
