// Dispatch on the kind of a node. A kind with no handler is a compile error, so a handler never takes `auto`: to look
// for a few kinds, use `as` or `is`.
#pragma once

#include <cstdlib>
#include <type_traits>
#include <variant>

#include "compiler/sema/code.h"

namespace relc {

template <typename Kind>
concept Sugar = Kind::kIsSugar;
template <typename Kind>
concept Desugared = Kind::kIsDesugared;
template <typename Kind>
concept OfCourse = Kind::kIsCourse;

template <typename... Handlers>
struct Overloaded : Handlers... {
  using Handlers::operator()...;
};

/// Calls the handler that takes `node`'s kind.
template <typename Result = void, typename Node, typename... Handlers>
Result visit_node(const Node& node, Handlers... handlers) {
  return std::visit<Result>(Overloaded<Handlers...>{handlers...}, node.variant());
}

/// For the program as it was written, which has none of the kinds that `desugar` makes.
template <typename Result = void, typename Node, typename... Handlers>
Result visit_written(const Node& node, Handlers... handlers) {
  return visit_node<Result>(
      node, handlers..., [](const Desugared auto&) -> Result { std::abort(); },
      [](const OfCourse auto&) -> Result { std::abort(); });
}

/// For a desugared program, which has no sugar.
template <typename Result = void, typename Node, typename... Handlers>
Result visit_core(const Node& node, Handlers... handlers) {
  return visit_node<Result>(
      node, handlers..., [](const Sugar auto&) -> Result { std::abort(); },
      [](const OfCourse auto&) -> Result { std::abort(); });
}

}  // namespace relc
