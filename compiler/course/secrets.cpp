// Follows secrets through calls and locals, without regard to the order of statements.
#include "compiler/course/secrets.h"

#include <set>

#include "compiler/base/diagnostics/sema.def"
#include "compiler/sema/walk.h"

namespace relc::course {
namespace {

template <typename Map>
std::string name_in(const Map& names, const typename Map::key_type& key) {
  const auto found = names.find(key);
  return found == names.end() ? "" : found->second;
}

void keep_first(std::string& found, std::string next) {
  if (found.empty()) found = std::move(next);
}

/// Looks for a `require` that a secret can decide.
class Legality {
 public:
  Legality(const Program& program, Diagnostics& diagnostics)
      : program_(program), diagnostics_(diagnostics), secrets_(program, Hidden::Always) {}

  /// What decides a refusal: `secret`, if any; and whether there can be a refusal at all.
  struct Verdict {
    std::string secret;
    bool can_refuse = false;
    bool has_asked = false;  ///< What follows belongs to an answer.
  };

  const Verdict& of(int32_t index) {
    if (const auto known = verdicts_.find(index); known != verdicts_.end()) return known->second;
    const Function& function = program_.functions[index];
    Verdict verdict;
    scan(function.body, secrets_.taints_in(function.body), "", verdict);
    if (function.kind == FunctionKind::Action) warn(function.name, function.name_span, verdict.secret);
    return verdicts_[index] = verdict;
  }

 private:
  void warn(const std::string& move, Span at, const std::string& secret) {
    if (secret.empty()) return;
    diagnostics_.report(diag::kSecretLegality, at, move, secret)
        .note("every player sees which of their moves are legal");
  }

  /// `under` is the secret that decides whether the block runs.
  void scan(const Block& block, const Taints& taints, const std::string& under, Verdict& verdict) {
    const auto refuse = [&](const std::string& secret) {
      verdict.can_refuse = true;
      if (!verdict.has_asked) keep_first(verdict.secret, under.empty() ? secret : under);
    };
    const auto follow_call = [&](const Expr& expr) {
      const auto* call = expr.as<expr::Call>();
      if (call == nullptr || !of(call->function).can_refuse) return;
      std::string secret = of(call->function).secret;
      for (const Expr* argument : call->arguments) keep_first(secret, secrets_.read_by(*argument, taints));
      refuse(secret);
    };
    for (const Stmt* stmt : block) {
      for_each_child(*stmt, [&](const Expr& expr) { walk_expressions(expr, follow_call); });
      if (const auto* require = stmt->as<stmt::Require>()) refuse(secrets_.read_by(*require->condition, taints));
      if (const auto* question = stmt->as<stmt::Ask>()) {
        for (const stmt::Ask::Arm& arm : question->arms) {
          Verdict own{arm.guard != nullptr ? secrets_.read_by(*arm.guard, taints) : ""};
          scan(arm.body, taints, "", own);
          warn(program_.functions[arm.answer].name, arm.guard != nullptr ? arm.guard->span : arm.span, own.secret);
        }
        scan(question->otherwise, taints, under, verdict);
        verdict.has_asked = true;
        continue;
      }
      for_each_block(*stmt, [&](const Block& inner) {
        scan(inner, taints, under.empty() ? secrets_.read_by(*stmt, taints) : under, verdict);
      });
    }
  }

  const Program& program_;
  Diagnostics& diagnostics_;
  Secrets secrets_;
  std::map<int32_t, Verdict> verdicts_;
};

}  // namespace

Secrets::Secrets(const Program& program, Hidden hidden) : program_(program), functions_(program.functions.size()) {
  for (const rel::SecretInfo& secret : program.course.secrets) {
    if (hidden == Hidden::Always && secret.unless >= 0) continue;
    if (secret.holder == rel::SecretHolder::Globals) globals_[secret.variable] = program.globals[secret.variable].name;
    if (secret.holder != rel::SecretHolder::Object) continue;
    const ObjectType& type = program.object_types[secret.owner];
    if (secret.variable < 0) {
      object_types_[secret.owner] = type.name;
    } else {
      fields_[{secret.owner, secret.variable}] = concat(type.name, '.', type.fields[secret.variable].name);
    }
  }
  // A fact with an unseen key is unseen.
  for (size_t known = 0; known != object_types_.size();) {
    known = object_types_.size();
    for (int32_t index = 0; index < std::ssize(program.object_types); ++index) {
      const ObjectType& type = program.object_types[index];
      for (const Field& key : std::span(type.fields).first(type.keys)) {
        const std::string secret = key.type->is(TypeKind::Reference) ? of_objects(key.type->declaration) : "";
        if (!secret.empty()) object_types_.emplace(index, secret);
      }
    }
  }
  for (int32_t function = 0; function < std::ssize(functions_); ++function) read_by(function);
}

std::string Secrets::of_objects(int32_t object_type) const {
  if (object_type != kAnyObjectType) return name_in(object_types_, object_type);
  return object_types_.empty() ? "" : object_types_.begin()->second;
}

std::string Secrets::read_by(int32_t function) {
  if (program_.course.secrets.empty()) return "";
  if (function >= std::ssize(functions_))
    return program_.functions[function].copy_of < 0 ? "" : read_by(program_.functions[function].copy_of);
  if (!functions_[function]) {
    std::string found;
    walk_statements(program_.functions[function].body, [&](const Stmt& stmt) { keep_first(found, read_by(stmt, {})); });
    functions_[function] = found;
  }
  return *functions_[function];
}

std::string Secrets::read_by(const Effect& effect, const Taints& taints) {
  if (const auto* local = effect.as<effect::ReadLocal>()) return name_in(taints, local->local);
  if (const auto* global = effect.as<effect::ReadGlobal>()) return name_in(globals_, global->global);
  if (const auto* field = effect.as<effect::ReadField>()) return name_in(fields_, {field->object_type, field->field});
  if (const auto* objects = effect.as<effect::VisitObjects>()) return of_objects(objects->object_type);
  const auto* call = effect.as<effect::Call>();
  return call != nullptr && call->function != program_.ended ? read_by(call->function) : "";
}

std::string Secrets::read_by(const Expr& expr, const Taints& taints) {
  std::string found;
  std::set<const Expr*> measured;
  walk_expressions(expr, [&](const Expr& part) {
    const auto* length = part.as<expr::RecordField>();
    if (length != nullptr && length->record->type->is(TypeKind::List) &&
        root_of(part).is<expr::Local, expr::Global, expr::Field>()) {
      measured.insert(&root_of(part));
    }
    if (measured.contains(&part)) return;
    for_each_own_effect(program_, part, [&](const Effect& effect) { keep_first(found, read_by(effect, taints)); });
    for (const Leaf& leaf : part.type->leaves) {
      if (leaf.scalar()->is(TypeKind::Reference) && !part.is<expr::Literal>())
        keep_first(found, of_objects(leaf.scalar()->declaration));
    }
  });
  return found;
}

std::string Secrets::read_by(const Stmt& stmt, const Taints& taints) {
  std::string found;
  for_each_own_effect(program_, stmt, [&](const Effect& effect) { keep_first(found, read_by(effect, taints)); });
  for_each_child(stmt, [&](const Expr& expr) { keep_first(found, read_by(expr, taints)); });
  return found;
}

Taints Secrets::taints_in(const Block& body) {
  Taints taints;
  if (program_.course.secrets.empty()) return taints;
  const auto spread = [&](const Stmt& stmt) {
    const std::string secret = read_by(stmt, taints);
    if (secret.empty()) return;
    const EffectVisitor taint = [&](const Effect& effect) {
      if (const auto* write = effect.as<effect::WriteLocal>()) taints.emplace(write->local, secret);
    };
    for_each_own_effect(program_, stmt, taint);
    for_each_child(stmt, [&](const Expr& expr) { for_each_effect(program_, expr, taint); });
    if (const auto* let = stmt.as<stmt::Let>()) taints.emplace(let->local, secret);
    if (const auto* loop = stmt.as<stmt::For>()) taints.emplace(loop->clause.local, secret);
    if (const auto* match = stmt.as<stmt::Match>()) {
      for (const stmt::Match::Arm& arm : match->arms) {
        for (const Binding& binding : arm.test.alternatives[0].bindings) taints.emplace(binding.local, secret);
      }
    }
  };
  for (size_t known = SIZE_MAX; std::exchange(known, taints.size()) != taints.size();) walk_statements(body, spread);
  return taints;
}

void find_unseen_formulas(Program& program, Secrets& secrets) {
  for (int32_t index = 0; index < std::ssize(program.functions); ++index) {
    const Function& function = program.functions[index];
    const bool is_formula = function.kind == FunctionKind::Formula || function.kind == FunctionKind::Invariant ||
                            function.kind == FunctionKind::Conserved;
    if (is_formula && index != program.ended && !function.is_public && !secrets.read_by(index).empty()) {
      program.course.unseen_formulas.push_back(index);
    }
  }
}

void warn_of_secret_legality(const Program& program, Diagnostics& diagnostics) {
  if (program.course.secrets.empty()) return;
  Legality legality(program, diagnostics);
  for (int32_t function = 0; function < std::ssize(program.functions); ++function) legality.of(function);
}

}  // namespace relc::course
