// Leaves out of a copy of the world all that one player may not see.
#include "runtime/view/view.h"

#include "runtime/text/format.h"

namespace rel {
namespace {

bool is_listed(const List<int32_t>& list, int32_t number) {
  for (const int32_t item : list) {
    if (item == number) return true;
  }
  return false;
}

/// The mark on the whole objects of a type, or null.
const SecretInfo* secret_of_type(const Schema& schema, int32_t type) {
  for (const SecretInfo& secret : course_of(schema).secrets) {
    if (secret.holder == SecretHolder::Object && secret.owner == type && secret.variable < 0) return &secret;
  }
  return nullptr;
}

/// `depth` ends the search among relations that have one another as keys.
bool may_be_unseen(const Schema& schema, int32_t type, int32_t depth) {
  if (type < 0 || depth == 0 || secret_of_type(schema, type) != nullptr) return true;
  const StructInfo& info = schema.object_types[type];
  for (int32_t key = 0; key < info.keys; ++key) {
    const TypeInfo& target = schema.types[info.fields[key].type];
    if (target.kind != ValueKind::Reference || target.declaration == type) continue;
    if (may_be_unseen(schema, target.declaration, depth - 1)) return true;
  }
  return false;
}

}  // namespace

bool PlayerView::capture(Engine& world, int32_t seat) {
  if (!image_.capture(world)) return false;
  const Schema& schema = world.schema();
  image_.next_id = 0;
  image_.random_state = 0;
  seat_ = seat;
  asked_ = asked_seat(world);
  arguments_.clear();
  drop_unseen_objects(world);
  if (!add_formulas(world)) return false;
  image_.each_row([&](const ImageObject* object) {
    const size_t offset = object == nullptr ? 0 : object->offset;
    const Row row = {image_.variables_of(object), image_.words.data() + offset, hidden_.data() + offset};
    if (object == nullptr) {
      hide_secrets(world, SecretHolder::Globals, -1, {}, row);
    } else {
      hide_secrets(world, SecretHolder::Object, object->type, {&object->id, 1}, row);
    }
    return true;
  });
  for (const VariableInfo& global : schema.globals) {
    if (is_waiting_state(global.name))
      hide(part_of(schema, global), {schema.globals, image_.words.data(), hidden_.data()});
  }
  return !arguments_.failed();
}

/// `arguments_` holds the values that come before the viewer.
bool PlayerView::is_shown(Engine& world, int32_t unless, Word index) {
  if (unless < 0) return false;
  const size_t leading = arguments_.size();
  Word holds = 0;
  const bool is_ok = arguments_.push(player_in(world.schema(), seat_)) && arguments_.push(index) &&
                     world.call(unless, CallMode::Commit, arguments_.data(), &holds) == Status::Ok;
  arguments_.truncate(leading);
  return is_ok && holds != 0;
}

/// A fact is younger than its keys, so one pass in ID order does it. Meanwhile an unseen object has the type -1.
void PlayerView::drop_unseen_objects(Engine& world) {
  const Schema& schema = world.schema();
  hides_objects_ = false;
  for (const SecretInfo& secret : course_of(schema).secrets) hides_objects_ = hides_objects_ || secret.variable < 0;
  if (!hides_objects_) return;
  for (ImageObject& object : image_.objects) {
    const SecretInfo* secret = secret_of_type(schema, object.type);
    arguments_.truncate(0);
    bool is_seen = secret == nullptr || (arguments_.push(object.id) && is_shown(world, secret->unless, 0));
    const StructInfo& info = schema.object_types[object.type];
    for (int32_t key = 0; is_seen && key < info.keys; ++key) {
      const ImageVariable variable = image_.variable(&object, info.fields[key]);
      is_seen = variable.type.kind != ValueKind::Reference || image_.find(*variable.words)->type >= 0;
    }
    if (is_seen) continue;
    memset(image_.words.data() + object.offset, 0, static_cast<size_t>(info.words) * sizeof(Word));
    object.type = -1;
  }
  size_t kept = 0;
  for (const ImageObject& object : image_.objects) {
    if (object.type >= 0) image_.objects[kept++] = object;
  }
  image_.objects.truncate(kept);
}

bool is_seen_formula(const Schema& schema, int32_t function) {
  const FunctionInfo& info = schema.functions[function];
  return (info.kind == FunctionKind::Formula || info.kind == FunctionKind::Conserved) && is_public(info) &&
         info.owner < 0 && !is_listed(course_of(schema).unseen_formulas, function);
}

/// Puts their values after the objects' words, and starts the marks.
bool PlayerView::add_formulas(Engine& world) {
  const Schema& schema = world.schema();
  formulas_.clear();
  if (!hidden_.assign(image_.words.size())) return false;
  for (int32_t index = 0; index < schema.functions.size; ++index) {
    if (!is_seen_formula(schema, index)) continue;
    const TypeInfo& type = schema.types[schema.functions[index].result];
    if (!formulas_.push({index, image_.words.size()})) return false;
    Word* value = image_.words.extend(words_of(type));
    bool* marks = hidden_.extend(words_of(type));
    if (value == nullptr || marks == nullptr) return false;
    const bool faults = world.call(index, CallMode::Commit, nullptr, value) != Status::Ok;
    faults ? static_cast<void>(memset(value, 0, words_of(type) * sizeof(Word))) : tidy(schema, {&type}, value);
    memset(marks, faults ? 1 : 0, words_of(type));
    hide_references(world, type, value);
  }
  return true;
}

/// `leading` is what each `unless` takes first. It is copied, since it may be the row itself.
void PlayerView::hide_secrets(Engine& world, SecretHolder holder, int32_t owner, Words leading, const Row& row) {
  const Schema& schema = world.schema();
  if (!has_secrets(schema)) return;
  arguments_.truncate(0);
  if (!arguments_.append(leading.data, leading.size)) return;
  for (const SecretInfo& secret : course_of(schema).secrets) {
    if (secret.holder != holder || secret.owner != owner || secret.variable < 0) continue;
    const Part whole = part_of(schema, row.variables[secret.variable]);
    if (!has_elements(*whole.type)) {
      if (!is_shown(world, secret.unless, 0)) hide(whole, row);
      continue;
    }
    const Elements elements(schema, whole, row.words);
    for (int32_t index = 0; index < elements.size(); ++index) {
      if (!is_shown(world, secret.unless, index)) hide(elements[index], row);
    }
  }
  for (const VariableInfo& variable : row.variables) {
    hide_references(world, schema.types[variable.type], row.words + variable.offset);
  }
}

void PlayerView::hide(Part part, const Row& row) const {
  for_each_leaf(*image_.schema, *part.type, [&](const Leaf& leaf) {
    memset(row.words + part.position(leaf), 0, static_cast<size_t>(leaf.count) * sizeof(Word));
    memset(row.hidden + part.position(leaf), 1, static_cast<size_t>(leaf.count));
  });
}

/// Output keeps the IDs of erased objects. No `unless` can be asked about one, so only its type can clear it.
bool PlayerView::looks_like_none(const Engine& world, const TypeInfo& reference, Word id) const {
  if (id == 0 || image_.find(id) != nullptr) return false;
  constexpr int32_t kDeepestKeys = 8;
  return world.type_of(id) >= 0 || may_be_unseen(world.schema(), reference.declaration, kDeepestKeys);
}

void PlayerView::hide_references(const Engine& world, const TypeInfo& type, Word* words) const {
  if (!hides_objects_) return;
  for_each_leaf(world.schema(), type, [&](const Leaf& leaf) {
    if (leaf.scalar.kind != ValueKind::Reference) return;
    for (Word *id = words + leaf.offset, *end = id + leaf.count; id != end; ++id) {
      if (looks_like_none(world, leaf.scalar, *id)) *id = 0;
    }
  });
}

bool PlayerView::append_key(Buffer<Word>& out) const {
  const Schema& schema = *image_.schema;
  const auto add = [&](const TypeInfo& type, size_t offset) {
    for_each_leaf(schema, type, [&](const Leaf& leaf) {
      for (int32_t word = leaf.offset; word < leaf.offset + leaf.count; ++word) {
        const size_t at = offset + static_cast<size_t>(word);
        const Word value = image_.words[at];
        out.push(leaf.scalar.kind == ValueKind::Float ? canonical_float(value) : value);
        if (value == 0) out.push(hidden_[at] ? 1 : 0);
      }
    });
  };
  out.push(asked_);
  out.push(static_cast<Word>(image_.objects.size()));
  image_.each_row([&](const ImageObject* object) {
    if (object != nullptr) {
      out.push(object->id);
      out.push(object->type);
    }
    for (const VariableInfo& variable : image_.variables_of(object)) {
      if (is_waiting_state(variable.name)) continue;
      add(schema.types[variable.type], (object == nullptr ? 0 : object->offset) + static_cast<size_t>(variable.offset));
    }
    return true;
  });
  for (const SeenFormula& formula : formulas_)
    add(schema.types[schema.functions[formula.function].result], formula.offset);
  return !out.failed();
}

bool PlayerView::see_output(Engine& world, SeenWords& out) {
  const Schema& schema = world.schema();
  const Words output = world.output();
  out.words.clear();
  for (size_t at = 0, words = 0; at < output.size; at += words) {
    const Word tag = output.data[at];
    words = 1 + output_item_words(schema, tag);
    if (is_event_tag(tag) || !has_secrets(schema) || is_listed(course_of(schema).public_texts, index_of_tag(tag))) {
      out.words.append(output.data + at, words);
    }
  }
  if (out.words.failed() || !out.hidden.assign(out.words.size())) return false;
  for (size_t at = 0; at < out.words.size(); at += 1 + output_item_words(schema, out.words[at])) {
    const int32_t index = index_of_tag(out.words[at]);
    Word* values = out.words.data() + at + 1;
    if (is_event_tag(out.words[at])) {
      const StructInfo& event = schema.events[index];
      tidy(schema, event.fields, values);
      hide_secrets(world, SecretHolder::Event, index, {values, static_cast<size_t>(event.words)},
                   {event.fields, values, out.hidden.data() + at + 1});
      continue;
    }
    for (const int32_t hole : schema.texts[index].holes) {
      tidy(schema, {&schema.types[hole]}, values);
      hide_references(world, schema.types[hole], values);
      values += schema.types[hole].words;
    }
  }
  return !arguments_.failed();
}

bool PlayerView::see_move(Engine& world, Move move, int32_t mover, SeenWords& out) {
  const FunctionInfo& action = world.schema().functions[move.function];
  const auto words = static_cast<size_t>(action.parameter_words);
  out.words.clear();
  if (!out.words.append(move.arguments, words) || !out.hidden.assign(words)) return false;
  if (mover == seat_) return true;
  hide_secrets(world, SecretHolder::Move, move.function, {move.arguments, words},
               {action.parameters, out.words.data(), out.hidden.data()});
  return !arguments_.failed();
}

}  // namespace rel
