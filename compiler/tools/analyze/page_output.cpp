// The report as one HTML file.
#include "compiler/base/text.h"
#include "compiler/tools/analyze/graph.h"
#include "compiler/tools/analyze/output.h"
#include "compiler/tools/analyze/phrases.h"
#include "compiler/tools/report/report.h"
#include "embedded/analyze_css.h"

namespace relc::analyze {
namespace {

using TableRows = std::vector<std::vector<Html>>;

Html code(const Html& text) { return tag("code", text); }

Figure figure(size_t count, const char* one, const char* many) { return {concat(count), count == 1 ? one : many}; }

Html table_card(const std::vector<TableColumn>& columns, const TableRows& rows) {
  return tag("div.card", rows.empty() ? tag("p.muted", "None.") : report_table(columns, rows));
}

Html loop_cards(const Economy& economy) {
  Html cards;
  for (const ProfitLoop& loop : economy.loops) {
    TableRows rows;
    for (const Step& step : loop.recipe) {
      const Html note = !step_note(step).empty() ? Html(" ") + tag("span.badge.warn", step_note(step)) : Html();
      rows.push_back({code(step_text(step)) + note, step_amounts(economy, step, Direction::Sink),
                      step_amounts(economy, step, Direction::Source)});
    }
    const Html script = loop.script && !loop.script->empty()
                            ? tag("details", tag("summary", kScriptNote) + tag("pre", join(*loop.script, "\n")))
                            : Html();
    const std::string gain = concat("Gains ", amounts_text(economy, loop.gain, Direction::Source), " each time round");
    cards += report_card(tag("span.bad", gain), report_table({{"Step"}, {"Spends"}, {"Makes"}}, rows) + script);
  }
  if (!economy.gaps.empty())
    cards += tag("p.muted", concat(cards.empty() ? "None was found. " : "", coverage_text(economy)));
  if (economy.may_have_more_loops) cards += tag("p.muted", kMoreLoopsNote);
  return cards.empty() ? table_card({}, {}) : cards;
}

Html conserved_card(const Economy& economy) {
  TableRows rows;
  for (const Conserved& conserved : economy.conserved) {
    rows.push_back({code(formula_text(economy, conserved.weights)),
                    conserved.declared.empty() ? tag("span.muted", "not declared") : code(conserved.declared)});
  }
  return table_card({{"No rule changes"}, {"Declared as"}}, rows);
}

Html flows_card(const Economy& economy) {
  TableRows rows;
  for (const Resource& resource : economy.resources) rows.push_back({code(resource.name)});
  for (const Direction direction : {Direction::Source, Direction::Sink}) {
    const std::vector<Flow> flows = flows_of(economy, direction);
    for (int32_t resource = 0; resource < std::ssize(rows); ++resource) {
      Html cell;
      for (const std::string& phrase : flow_phrases(flows, resource, direction)) cell += tag("div", code(phrase));
      rows[resource].push_back(cell.empty() ? tag("span.muted", "none") : cell);
    }
  }
  return table_card({{"Resource"}, {"Sources"}, {"Sinks"}}, rows);
}

Html gaps_card(const Economy& economy) {
  TableRows rows;
  for (const Gap& gap : economy.gaps) rows.push_back({code(gap.rule), gap.reason});
  return table_card({{"Rule"}, {"Why"}}, rows);
}

}  // namespace

std::string economy_page(const Economy& economy, std::string_view file_name) {
  Html content = report_figures({figure(economy.loops.size(), "profit loop", "profit loops"),
                                 figure(economy.conserved.size(), "conserved quantity", "conserved quantities"),
                                 figure(economy.resources.size(), "resource", "resources"),
                                 figure(economy.moves.size(), "move", "moves")});
  if (!economy.moves.empty()) {
    const Html legend = tag("p.muted", "Red moves are in a profit loop. A dashed arrow is an amount that varies.");
    content += report_section("The economy", tag("div.card", economy_graph(economy) + legend));
  }
  content += report_section("Profit loops", loop_cards(economy));
  if (!economy.gaps.empty()) content += report_section("Not modelled in the search for loops", gaps_card(economy));
  content += report_section("Conserved", conserved_card(economy));
  content += report_section("Sources and sinks", flows_card(economy));
  return report_page(file_name, "What the rules make, spend and keep", content, embedded::analyze_css());
}

}  // namespace relc::analyze
