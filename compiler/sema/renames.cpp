// Checks the `renamed` declarations, which carry saved data over a change of name.
#include "compiler/sema/renames.h"

#include <map>
#include <utility>

#include "compiler/base/diagnostics/sema.def"

namespace relc::sema {
namespace {

class Renames {
 public:
  explicit Renames(Session& session) : session_(session) {}

  /// Top-level names go first, since the owner of a field may be written with its old name.
  void check(size_t name_count) {
    std::vector<std::pair<SymbolId, const syntax::Decl*>> accepted;
    for (const syntax::Decl* decl : session_.module.declarations) {
      if (decl->kind != syntax::DeclKind::Renamed || decl->is_broken || decl->names.size() != name_count) continue;
      const SymbolId owner = name_count == 2 ? kNoSymbol : find_owner(decl->names[0]);
      if ((name_count == 2 || owner != kNoSymbol) && enter(owner, *decl)) accepted.emplace_back(owner, decl);
    }
    for (const auto& [owner, decl] : accepted) {
      check_target(owner, decl->names.back());
      session_.program.renames.push_back({.owner = owner == kNoSymbol ? "" : session_.symbol(owner).name,
                                          .from = std::string(old_name(*decl).text),
                                          .to = std::string(decl->names.back().text)});
    }
  }

 private:
  static const syntax::Name& old_name(const syntax::Decl& decl) { return decl.names[decl.names.size() - 2]; }

  bool has_members(SymbolId id) const {
    const SymbolKind kind = session_.symbol(id).kind;
    return kind == SymbolKind::ObjectType || kind == SymbolKind::Enum || kind == SymbolKind::Record ||
           kind == SymbolKind::Union;
  }

  SymbolId find_owner(syntax::Name name) {
    for (size_t steps = 0; steps < renamed_.size() && session_.find_declared(name) == kNoSymbol; ++steps) {
      const auto newer = renamed_.find({kNoSymbol, name.text});
      if (newer == renamed_.end()) break;
      name = newer->second->names.back();
    }
    return session_.resolve(name, "a kind, relation, record or enum", [this](SymbolId id) { return has_members(id); });
  }

  bool enter(SymbolId owner, const syntax::Decl& decl) {
    const syntax::Name& from = old_name(decl);
    if (from.text == decl.names.back().text) {
      session_.diagnostics.report(diag::kBadRename, from.span, from.text, "to itself");
      return false;
    }
    const auto [first, is_new] = renamed_.try_emplace({owner, from.text}, &decl);
    if (!is_new) {
      session_.diagnostics.report(diag::kBadRename, from.span, from.text, "twice")
          .label(old_name(*first->second).span, "first renamed here");
    }
    return is_new;
  }

  /// The new name must be that of something a save holds, unless it was renamed again.
  void check_target(SymbolId owner, const syntax::Name& to) {
    const bool is_renamed_again = renamed_.contains({owner, to.text});
    if (owner == kNoSymbol) {
      const auto is_saved = [this](SymbolId id) {
        return has_members(id) || session_.symbol(id).kind == SymbolKind::Global;
      };
      if (is_renamed_again && session_.find_declared(to, is_saved) == kNoSymbol) return;
      session_.resolve(to, "a global, kind, relation, record or enum", is_saved);
      return;
    }
    const int32_t index = session_.symbol(owner).index;
    const bool is_enum = session_.symbol(owner).kind == SymbolKind::Enum;
    const bool is_record = session_.symbol(owner).kind == SymbolKind::Record;
    Names members;
    if (session_.symbol(owner).kind == SymbolKind::Union) {
      members = session_.union_scopes[index].cases;
      for (const FieldScope& one : session_.union_scopes[index].fields)
        members.insert(one.members.begin(), one.members.end());
    } else {
      members = is_enum ? session_.enum_scopes[index].members
                        : (is_record ? session_.record_scopes : session_.object_scopes)[index].members;
    }
    const SymbolId id = find_in(members, to.text);
    if (id != kNoSymbol && session_.symbol(id).kind != SymbolKind::Function) {
      session_.note_use(id, to.span);
    } else if (id != kNoSymbol && !is_renamed_again) {
      session_.report_wrong_sort(to, id, "a field");
    } else if (!is_renamed_again) {
      session_.report_unknown_member(to, session_.symbol(owner).name, is_enum ? "member" : "field", members);
    }
  }

  Session& session_;
  std::map<std::pair<SymbolId, std::string_view>, const syntax::Decl*> renamed_;
};

}  // namespace

void check_renames(Session& session) {
  Renames renames(session);
  renames.check(2);
  renames.check(3);
}

}  // namespace relc::sema
