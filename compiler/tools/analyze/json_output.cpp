// The report for scripts.
#include "compiler/base/json.h"
#include "compiler/tools/analyze/output.h"
#include "compiler/tools/analyze/phrases.h"

namespace relc::analyze {
namespace {

void write_amounts(JsonWriter& json, const Economy& economy, const Row& amounts, const Integer& calls = Integer(1)) {
  json.begin_object();
  for (const auto& [index, amount] : amounts) {
    const Resource& resource = economy.resources[index];
    json.key(resource.name)
        .raw(calls == 1 ? amount_text(resource, amount)
                        : amount_text({.is_fixed = true}, amount * (resource.is_fixed ? 1 : rel::kFixedOne) / calls));
  }
  json.end_object();
}

void write_conserved(JsonWriter& json, const Economy& economy, const Conserved& conserved) {
  json.begin_object().key("formula").string(formula_text(economy, conserved.weights)).key("weights").begin_object();
  for (const auto& [resource, weight] : conserved.weights)
    json.key(economy.resources[resource].name).raw(prove::decimal(weight));
  json.end_object().key("declared");
  (conserved.declared.empty() ? json.null() : json.string(conserved.declared)).end_object();
}

void write_flows(JsonWriter& json, const Economy& economy, Direction direction) {
  json.begin_array();
  for (const Flow& flow : flows_of(economy, direction)) {
    json.begin_object().key("resource").string(economy.resources[flow.resource].name);
    json.key("rule").string(flow.move->rule).key("move").string(flow.move->call);
    json.key("amount").raw(flow.size.empty() ? "null" : flow.size).end_object();
  }
  json.end_array();
}

void write_loop(JsonWriter& json, const Economy& economy, const ProfitLoop& loop) {
  json.begin_object().key("recipe").begin_array();
  for (const Step& step : loop.recipe) {
    json.begin_object().key("move").string(step.call).key("times").raw(prove::decimal(step.times * step.calls));
    write_amounts(json.key("effect"), economy, step.effect, step.calls);
    json.key("conditional").boolean(step.is_conditional);
    if (step.luck != Luck::None) json.key("luck").string(step.luck == Luck::Mean ? "mean" : "least");
    json.end_object();
  }
  write_amounts(json.end_array().key("spends"), economy, spending_of(loop));
  write_amounts(json.key("gain"), economy, loop.gain);
  if (loop.script) {
    json.key("script").begin_array();
    for (const std::string& line : *loop.script) json.string(line);
    json.end_array();
  }
  json.end_object();
}

}  // namespace

std::string economy_json(const Economy& economy) {
  JsonWriter json;
  json.begin_object().key("resources").begin_array();
  for (const Resource& resource : economy.resources) json.string(resource.name);
  json.end_array().key("conserved").begin_array();
  for (const Conserved& conserved : economy.conserved) write_conserved(json, economy, conserved);
  write_flows(json.end_array().key("sources"), economy, Direction::Source);
  write_flows(json.key("sinks"), economy, Direction::Sink);
  json.key("loops").begin_array();
  for (const ProfitLoop& loop : economy.loops) write_loop(json, economy, loop);
  json.end_array().key("more_loops").boolean(economy.may_have_more_loops).key("unmodelled").begin_array();
  for (const Gap& gap : economy.gaps)
    json.begin_object().key("rule").string(gap.rule).key("reason").string(gap.reason).end_object();
  json.end_array().key("rules").raw(concat(economy.rules)).key("plays_tried").raw(concat(economy.plays_tried));
  return json.end_object().text() + '\n';
}

}  // namespace relc::analyze
