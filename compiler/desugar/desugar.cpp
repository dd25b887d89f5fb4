// The rewrites, in order.
#include "compiler/desugar/desugar.h"

#include "compiler/desugar/expander.h"
#include "compiler/desugar/list_moves.h"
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
          .unions = written.unions,
          .globals = written.globals,
          .object_types = written.object_types,
          .events = written.events,
          .functions = written.functions,
          .texts = written.texts,
          .conservations = written.conservations,
          .renames = written.renames,
          .strings = written.strings,
          .course = written.course,
          .scratch_vectors = written.scratch_vectors,
          .setup = written.setup,
          .ended = written.ended,
          .ended_text = written.ended_text,
          .check_invariants = written.check_invariants,
          .written = &written};
}

}  // namespace

std::unique_ptr<const Program> desugar(const Program& written) {
  auto program = std::make_unique<Program>(copy_declarations(written));
  desugaring::share_ended_checks(*program);
  desugaring::add_move_lister(*program);
  desugaring::expand_sugar(*program);
  desugaring::split_into_leaves(*program);
  return program;
}

}  // namespace relc
