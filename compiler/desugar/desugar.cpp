// The rewrites, in order.
#include "compiler/desugar/desugar.h"

#include <utility>

#include "compiler/desugar/splitter.h"

namespace relc {
namespace {

/// Everything but the nodes, to which the copy's functions still point.
Program copy_declarations(const Program& written) {
  return {.sources = written.sources,
          .types = TypeTable(&written.types),
          .constants = written.constants,
          .enums = written.enums,
          .records = written.records,
          .globals = written.globals,
          .object_types = written.object_types,
          .events = written.events,
          .functions = written.functions,
          .texts = written.texts,
          .conservations = written.conservations,
          .renames = written.renames,
          .setup = written.setup,
          .ended = written.ended,
          .ended_text = written.ended_text,
          .check_invariants = written.check_invariants,
          .written = &written};
}

}  // namespace

std::shared_ptr<const Program> desugar(std::shared_ptr<const Program> written) {
  struct Both {
    std::shared_ptr<const Program> written;
    Program program;
  };
  const Program& source = *written;
  const auto both = std::make_shared<Both>(Both{std::move(written), copy_declarations(source)});
  desugaring::split_into_leaves(both->program);
  return {both, &both->program};
}

}  // namespace relc
