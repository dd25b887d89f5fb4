// A view that comes from another world, as a client is sent it.
#include "runtime/engine/players.h"
#include "runtime/save/migrate.h"
#include "runtime/view/view.h"

namespace rel {

bool PlayerView::read_key(const Schema& schema, Words key, Problem& problem) {
  bool is_sound = true;
  const auto take = [&]() -> Word {
    is_sound = is_sound && key.size > 0;
    if (!is_sound) return 0;
    --key.size;
    return *key.data++;
  };
  const auto add = [&](const TypeInfo& type, bool is_sent) {
    is_sound = is_sound && (!is_sent || words_of(type) <= key.size);
    Word* words = is_sound ? image_.words.extend(words_of(type)) : nullptr;
    bool* hidden = is_sound ? hidden_.extend(words_of(type)) : nullptr;
    if (words == nullptr || hidden == nullptr) return;
    for_each_leaf(schema, type, [&](const Leaf& leaf) {
      for (int32_t at = leaf.offset; at < leaf.offset + leaf.count; ++at) {
        words[at] = is_sent ? take() : 0;
        hidden[at] = !is_sent || (words[at] == 0 && take() != 0);
        is_sound = is_sound && (hidden[at] || is_storable(leaf.scalar, words[at]));
      }
    });
    is_sound = is_sound && is_well_formed(schema, {&type}, words);
  };
  image_.schema = &schema;
  image_.words.clear();
  image_.objects.clear();
  hidden_.clear();
  formulas_.clear();
  const Word asked = take();
  is_sound = is_sound && asked >= kAnyone && asked < seat_count(schema);
  asked_ = static_cast<int32_t>(asked);
  Word objects = take();
  for (const VariableInfo& global : schema.globals) add(schema.types[global.type], !is_waiting_state(global.name));
  for (Word last = 0; is_sound && objects > 0; --objects) {
    const Word id = take();
    const Word type = take();
    is_sound = is_sound && id > last && id < INT64_MAX && type >= 0 && type < schema.object_types.size;
    if (!is_sound) break;
    image_.objects.push({last = id, static_cast<int32_t>(type), image_.words.size()});
    for (const VariableInfo& field : schema.object_types[type].fields) add(schema.types[field.type], true);
  }
  for (int32_t function = 0; function < schema.functions.size; ++function) {
    if (!is_seen_formula(schema, function)) continue;
    formulas_.push({function, image_.words.size()});
    add(schema.types[schema.functions[function].result], true);
  }
  if (image_.words.failed() || image_.objects.failed() || hidden_.failed() || formulas_.failed()) {
    return problem.out_of_memory();
  }
  return (is_sound && key.size == 0) || problem.invalid("the view does not fit the rules");
}

bool PlayerView::fill(Engine& world, Problem& problem) const {
  const Schema& schema = *image_.schema;
  WorldImage whole(world.allocator());
  whole.schema = &schema;
  if (!whole.words.append(image_.words.data(), image_.words.size()) ||
      !whole.objects.append(image_.objects.data(), image_.objects.size())) {
    return problem.out_of_memory();
  }
  if (!whole.objects.empty()) whole.next_id = whole.objects.back().id + 1;
  whole.each_row([&](const ImageObject* object) {
    const size_t row = object == nullptr ? 0 : object->offset;
    for_each_leaf(schema, whole.variables_of(object), [&](const Leaf& leaf) {
      const size_t first = row + static_cast<size_t>(leaf.offset);
      for (size_t at = first; at < first + static_cast<size_t>(leaf.count); ++at) {
        if (hidden_[at]) whole.words[at] = zero_of(leaf.scalar);
      }
    });
    tidy(schema, whole.variables_of(object), whole.words.data() + row);
    return true;
  });
  return whole.seal(problem) && migrate_image(whole, OnLoss::Refuse, world, problem);
}

}  // namespace rel
