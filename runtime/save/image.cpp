// Captures, checks and names the parts of a world image.
#include "runtime/save/image.h"

#include "runtime/engine/lookup.h"
#include "runtime/engine/sort.h"
#include "runtime/engine/world.h"
#include "runtime/text/format.h"

namespace rel {
namespace {

void sort_by_id(Buffer<ImageObject>& objects) {
  sort(objects.data(), objects.size(), [](const ImageObject& a, const ImageObject& b) { return a.id < b.id; });
}

bool check_references(const WorldImage& image, const ImageSlot& slot, Problem& problem) {
  const TypeInfo& scalar = scalar_of(*image.schema, slot.type);
  if (scalar.kind != ValueKind::Reference) return true;
  for (size_t word = 0; word < words_of(slot.type); ++word) {
    const Word id = slot.words[word];
    const ImageObject* target = image.find(id);
    if (id == 0 || (target != nullptr && can_refer_to(scalar, target->type))) continue;
    image.write_name(problem.text << '`', slot, word) << "` refers to #" << id;
    if (target == nullptr) return problem.invalid(", which is not in the save");
    write_type(problem.text << ", which is not of type ", *image.schema, scalar);
    return problem.invalid("");
  }
  return true;
}

}  // namespace

bool WorldImage::capture(const Engine& engine) {
  schema = &engine.schema();
  next_id = engine.next_id();
  random_state = engine.random_state();
  words.clear();
  objects.clear();
  if (words.extend(static_cast<size_t>(schema->global_words)) == nullptr) return false;
  for (int32_t global = 0; global < schema->globals.size; ++global) {
    engine.read_global(global, words.data() + schema->globals[global].offset);
  }
  Buffer<Word> ids(words.allocator());
  for (int32_t type = 0; type < schema->object_types.size; ++type) {
    ids.clear();
    if (!list_objects(engine, type, ids)) return false;
    for (const Word id : ids) {
      if (!objects.push({id, type, words.size()})) return false;
      Word* fields = words.extend(static_cast<size_t>(schema->object_types[type].words));
      if (fields == nullptr) return false;
      engine.read_object(type, id, fields);
    }
  }
  sort_by_id(objects);
  return true;
}

bool WorldImage::seal(Problem& problem) {
  if (next_id < 1) return problem.invalid("`next_id` is ", next_id, ", but IDs start at 1");
  sort_by_id(objects);
  Word previous = 0;
  for (const ImageObject& object : objects) {
    if (object.id < 1) return problem.invalid("an object has the ID ", object.id, ", but IDs start at 1");
    if (object.id >= next_id) return problem.invalid("#", object.id, " is not below `next_id`, which is ", next_id);
    if (object.id == previous) return problem.invalid("two objects have the ID ", object.id);
    previous = object.id;
  }
  return each_row([&](const ImageObject* object) {
    for (const VariableInfo& info : slots_of(object)) {
      if (!check_references(*this, slot(object, info), problem)) return false;
    }
    return true;
  });
}

const ImageObject* WorldImage::find(Word id) const {
  size_t low = 0;
  for (size_t high = objects.size(); low < high;) {
    const size_t middle = low + (high - low) / 2;
    if (objects[middle].id < id) {
      low = middle + 1;
    } else {
      high = middle;
    }
  }
  return low < objects.size() && objects[low].id == id ? &objects[low] : nullptr;
}

TextBuffer& WorldImage::write_name(TextBuffer& out, const ImageObject& object) const {
  return out << schema->object_types[object.type].name << " #" << object.id;
}

TextBuffer& WorldImage::write_name(TextBuffer& out, const ImageObject* object, const VariableInfo& info) const {
  if (object != nullptr) write_name(out, *object) << '.';
  return out << info.name;
}

TextBuffer& WorldImage::write_name(TextBuffer& out, const ImageSlot& slot, size_t word) const {
  write_subscripts(write_name(out, slot.object, slot.info), *schema, slot.type, word);
  return out;
}

}  // namespace rel
