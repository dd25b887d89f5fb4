// The report for a terminal.
#include "compiler/base/text.h"
#include "compiler/tools/analyze/output.h"
#include "compiler/tools/analyze/phrases.h"

namespace relc::analyze {
namespace {

std::string text_section(std::string_view heading, const std::string& lines) {
  return lines.empty() ? concat(heading, ": none\n") : concat(heading, ":\n", lines);
}

std::string conserved_lines(const Economy& economy) {
  std::string lines;
  for (const Conserved& conserved : economy.conserved) {
    append(lines, "  ", formula_text(economy, conserved.weights));
    append(lines, conserved.declared.empty() ? "" : concat("  (declared as ", conserved.declared, ')'), '\n');
  }
  return lines;
}

std::string flow_lines(const Economy& economy, Direction direction) {
  const std::vector<Flow> flows = flows_of(economy, direction);
  std::string lines;
  for (int32_t resource = 0; resource < std::ssize(economy.resources); ++resource) {
    const std::vector<std::string> phrases = flow_phrases(flows, resource, direction);
    if (!phrases.empty()) append(lines, "  ", economy.resources[resource].name, ": ", join(phrases, ", "), '\n');
  }
  return lines;
}

std::string loop_lines(const Economy& economy) {
  std::string lines;
  for (const ProfitLoop& loop : economy.loops) {
    append(lines, "  gains ", amounts_text(economy, loop.gain, Direction::Source), " each time round:\n");
    for (const Step& step : loop.recipe) {
      append(lines, "    ", step_text(step), ": ", step_amounts(economy, step, Direction::Sink), " -> ",
             step_amounts(economy, step, Direction::Source));
      append(lines, step_note(step).empty() ? "" : concat("  (", step_note(step), ')'), '\n');
    }
    if (loop.script)
      append(lines, "    ",
             loop.script->empty() ? "found by playing, in a new world"
                                  : concat(kScriptNote, "\n      ", join(*loop.script, "\n      ")),
             '\n');
  }
  if (economy.may_have_more_loops) append(lines, "  ", kMoreLoopsNote, '\n');
  if (!economy.gaps.empty()) append(lines, lines.empty() ? "  None was found. " : "  ", coverage_text(economy), '\n');
  return lines;
}

}  // namespace

std::string economy_text(const Economy& economy) {
  std::vector<std::string> sections = {text_section("Conserved", conserved_lines(economy)),
                                       text_section("Sources", flow_lines(economy, Direction::Source)),
                                       text_section("Sinks", flow_lines(economy, Direction::Sink)),
                                       text_section("Profit loops", loop_lines(economy))};
  const std::string gaps =
      join(economy.gaps, "", [](const Gap& gap) { return concat("  ", gap.rule, ": ", gap.reason, '\n'); });
  if (!gaps.empty()) sections.push_back(text_section("Not modelled in the search for loops", gaps));
  return join(sections, "\n");
}

}  // namespace relc::analyze
