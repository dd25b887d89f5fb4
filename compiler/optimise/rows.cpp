#include "compiler/optimise/rows.h"

namespace relc::optimise {

const Field* KnownRows::key_read_by(const Node& node) const {
  if (node.op != Op::Load || node.memory.space != Space::Field) return nullptr;
  const ObjectType& type = unit_.plan.program().object_types[node.table()];
  return node.memory.field < type.keys ? &type.fields[node.memory.field] : nullptr;
}

void KnownRows::note(Node& node) {
  if (node.op == Op::IdOf || key_read_by(node) != nullptr) {
    stamps_[&node] = {known_.erasures(node.table()), known_.moves(node.table())};
  }
  if (node.op != Op::Row) return;
  // For as long as a fact lives, so do its keys.
  const Node& id = *node.as<ir::Row>().id;
  const Field* key = key_read_by(id);
  const bool is_live = key != nullptr && key->type->is(TypeKind::Reference) && is_still_live(id);
  node.set(&ir::Row::is_known_live, is_live);
  if (is_live && key->type->declaration == node.table()) node.range.low = 0;
}

bool KnownRows::is_in_place(const Node& id) const {
  const auto stamp = stamps_.find(&id);
  const bool is_pinned = ir::has_trait(id.as<ir::IdOf>().row->op, ir::kLoop);
  return stamp != stamps_.end() && (is_pinned || stamp->second.moves == known_.moves(id.table()));
}

bool KnownRows::is_still_live(const Node& read) const {
  const auto stamp = stamps_.find(&read);
  return stamp != stamps_.end() && stamp->second.erasures == known_.erasures(read.table());
}

}  // namespace relc::optimise
