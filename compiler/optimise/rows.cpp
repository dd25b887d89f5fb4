#include "compiler/optimise/rows.h"

namespace relc::optimise {

const Field* RowFacts::key_read_by(const Node& node) const {
  if (node.op != Op::Load || node.slot.space != Space::Field) return nullptr;
  const ObjectType& type = unit_.plan.program().object_types[node.slot.id];
  return node.slot.field < type.keys ? &type.fields[node.slot.field] : nullptr;
}

void RowFacts::note(Node& node) {
  if (node.op == Op::IdOf || key_read_by(node) != nullptr) {
    stamps_[&node] = {facts_.erasures(node.slot.id), facts_.moves(node.slot.id)};
  }
  if (node.op != Op::Row) return;
  // For as long as a fact lives, so do its keys.
  const Field* key = key_read_by(*node.args[0]);
  const bool is_live = key != nullptr && key->type->is(TypeKind::Reference) && is_still_live(*node.args[0]);
  node.number = is_live ? ir::kLiveId : 0;
  if (is_live && key->type->declaration == node.slot.id) node.range.low = 0;
}

bool RowFacts::is_in_place(const Node& id) const {
  const auto stamp = stamps_.find(&id);
  const bool is_pinned = ir::has_trait(id.args[0]->op, ir::kLoop);
  return stamp != stamps_.end() && (is_pinned || stamp->second.moves == facts_.moves(id.slot.id));
}

bool RowFacts::is_still_live(const Node& read) const {
  const auto stamp = stamps_.find(&read);
  return stamp != stamps_.end() && stamp->second.erasures == facts_.erasures(read.slot.id);
}

}  // namespace relc::optimise
