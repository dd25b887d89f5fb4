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

bool check_variable(const WorldImage& image, const ImageVariable& variable, Problem& problem) {
  if (has_members(scalar_of(*image.schema, variable.type)) &&
      !is_well_formed(*image.schema, variable.whole(), variable.words)) {
    image.write_name(problem.text << '`', variable.object, variable.info);
    return problem.invalid("` holds a `big` that is no number");
  }
  return each_scalar(*image.schema, variable.whole(), variable.words, [&](Part scalar) {
    const Word id = variable.words[scalar.position()];
    if (scalar.type->kind != ValueKind::Reference || id == 0) return true;
    const ImageObject* target = image.find(id);
    if (target != nullptr && can_refer_to(*scalar.type, target->type)) return true;
    image.write_name(problem.text << '`', variable, scalar) << "` refers to #" << id;
    if (target == nullptr) return problem.invalid(", which is not in the save");
    write_type(problem.text << ", which is not of type ", *image.schema, *scalar.type);
    return problem.invalid("");
  });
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

Word* WorldImage::add_variable(const TypeInfo& type, size_t scalars, Problem& problem) {
  const bool is_compound = has_members(scalar_of(*schema, type));
  if (words_of(type) > (is_compound ? spare_words + scalars : scalars)) return nullptr;
  if (is_compound) spare_words -= spare_words < words_of(type) ? spare_words : words_of(type);
  Word* added = words.extend(words_of(type));
  if (added == nullptr) problem.out_of_memory();
  if (added != nullptr && is_compound) write_initial(*schema, {&type}, added);
  return added;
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
    for (const VariableInfo& info : variables_of(object)) {
      if (!check_variable(*this, variable(object, info), problem)) return false;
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

TextBuffer& WorldImage::write_name(TextBuffer& out, const ImageVariable& variable, Part part) const {
  write_path(write_name(out, variable.object, variable.info), *schema, variable.whole(), part);
  return out;
}

TextBuffer& WorldImage::write_name(TextBuffer& out, const ImageVariable& variable, size_t word) const {
  return write_name(out, variable, scalar_at(*schema, variable.type, word));
}

}  // namespace rel
