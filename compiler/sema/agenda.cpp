// Orders work that depends on other work, without recursion.
#include "compiler/sema/agenda.h"

#include <numeric>
#include <utility>

#include "compiler/base/diagnostics/sema.def"

namespace relc::sema {

Task Agenda::add(std::string name, std::function<void()> work, std::string_view advice) {
  tasks_.push_back({.name = std::move(name), .work = std::move(work), .advice = advice});
  return static_cast<Task>(tasks_.size() - 1);
}

bool Agenda::need(Task task, Span where) {
  const State state = tasks_[task].state;
  if (state == State::New || state == State::PutOff) path_.back().needs.push_back({task, where});
  if (state == State::Started) report_cycle({task, where});
  return state == State::Succeeded;
}

void Agenda::run_all(const Attempt& attempt) {
  std::vector<Task> round(tasks_.size());
  std::iota(round.begin(), round.end(), 0);
  for (; !round.empty(); round = std::exchange(put_off_, {}), most_tries_ *= 2) {
    for (const Task task : round) tasks_[task].state = State::New;
    for (const Task task : round) {
      start(task);
      while (!path_.empty()) advance(attempt);
    }
  }
}

void Agenda::start(Task task) {
  Entry& entry = tasks_[task];
  if (entry.state == State::PutOff) put_off_path();
  if (entry.state != State::New) return;
  entry.state = State::Started;
  entry.step = path_.size();
  path_.push_back({.task = task});
}

void Agenda::advance(const Attempt& attempt) {
  Step& step = path_.back();
  if (step.next_need < step.needs.size()) {
    start(step.needs[step.next_need++].task);
    return;
  }
  if (++step.tries > most_tries_) {
    put_off_path();
    return;
  }
  step.needs.clear();
  step.next_need = 0;
  Entry& entry = tasks_[step.task];
  const bool succeeded = attempt(entry.work);
  if (is_waiting()) return;
  entry.state = succeeded ? State::Succeeded : State::Failed;
  path_.pop_back();
}

void Agenda::put_off_path() {
  for (const Step& step : path_) {
    tasks_[step.task].state = State::PutOff;
    put_off_.push_back(step.task);
  }
  path_.clear();
}

void Agenda::report_cycle(const Need& closing) {
  const Entry& first = tasks_[closing.task];
  if (first.is_in_cycle || tasks_[path_.back().task].is_in_cycle) return;

  // One declaration has several tasks, and only the links between declarations are of interest.
  std::vector<Need> links;
  std::string_view advice;
  for (size_t i = first.step; i < path_.size(); ++i) {
    const Step& step = path_[i];
    Entry& entry = tasks_[step.task];
    entry.is_in_cycle = true;
    if (advice.empty()) advice = entry.advice;
    const Need& link = i + 1 < path_.size() ? step.needs[step.next_need - 1] : closing;
    if (tasks_[link.task].name != entry.name) links.push_back(link);
  }
  if (links.empty()) links.push_back(closing);

  constexpr size_t kLinksShown = 8;
  std::string route = first.name;
  std::vector<Label> labels;
  for (size_t i = 0; i < links.size(); ++i) {
    if (i == kLinksShown && i + 1 < links.size()) append(route, " -> (", links.size() - i - 1, " more)");
    if (i >= kLinksShown && i + 1 < links.size()) continue;
    const std::string& user = i == 0 ? first.name : tasks_[links[i - 1].task].name;
    const std::string& used = tasks_[links[i].task].name;
    append(route, " -> ", used);
    if (links[i].where.valid()) labels.push_back({links[i].where, concat('`', user, "` uses `", used, '`')});
  }
  Diagnostic& cycle = diagnostics_.report(diag::kCycle, labels.empty() ? Span{} : labels[0].span, first.name, route);
  cycle.labels = std::move(labels);
  cycle.help(
      std::string(advice.empty() ? "Rel has no recursion, so that every call ends; to repeat, use a loop" : advice));
}

}  // namespace relc::sema
