// A whole world as plain words, beside the schema that explains them. Dumps, saves and migration all go through one.
#pragma once

#include <stddef.h>
#include <stdint.h>

#include "runtime/engine/buffer.h"
#include "runtime/engine/course.h"
#include "runtime/engine/engine.h"
#include "runtime/engine/value.h"
#include "runtime/save/problem.h"
#include "runtime/text/text_buffer.h"

namespace rel {

struct ImageObject {
  Word id;
  int32_t type;
  size_t offset;  ///< Of its keys and fields in `WorldImage::words`.
};

/// A global, or a key or field of an object.
struct ImageVariable {
  const ImageObject* object;  ///< Null for a global.
  const VariableInfo& info;
  const TypeInfo& type;
  const Word* words;

  Part whole() const { return {&type}; }
};

struct WorldImage {
  explicit WorldImage(Allocator allocator = {}) : own_schema(allocator), words(allocator), objects(allocator) {}

  /// Copies an engine's world, and points at its schema. False without memory.
  bool capture(const Engine& engine);
  /// Puts the objects that a save's reader added in order, and checks their IDs, every reference and every `big`.
  bool seal(Problem& problem);

  /// Adds a variable's words for a save's reader to fill, given that the save has so many `scalars` left at most. Null,
  /// with no problem, if that is too few: a damaged schema cannot claim more memory than the save warrants.
  Word* add_variable(const TypeInfo& type, size_t scalars, Problem& problem);

  const ImageObject* find(Word id) const;
  /// Whether dumps and tables leave it out: it is the compiler's own, and nothing waits in it.
  bool is_idle(const ImageVariable& variable) const {
    return is_waiting_state(variable.info.name) && is_blank(*schema, variable.whole(), variable.words);
  }
  /// The globals if `object` is null.
  const List<VariableInfo>& variables_of(const ImageObject* object) const {
    return object == nullptr ? schema->globals : schema->object_types[object->type].fields;
  }
  ImageVariable variable(const ImageObject* object, const VariableInfo& info) const {
    return {object, info, schema->types[info.type],
            words.data() + (object == nullptr ? 0 : object->offset) + info.offset};
  }
  /// Calls `visit` with null, for the globals, and then with each object, for as long as it returns true.
  template <typename Visit>
  bool each_row(Visit visit) const {
    bool going = visit(static_cast<const ImageObject*>(nullptr));
    for (size_t index = 0; going && index < objects.size(); ++index) going = visit(&objects[index]);
    return going;
  }

  /// `Frog #3`.
  TextBuffer& write_name(TextBuffer& out, const ImageObject& object) const;
  /// `score` or `Frog #3.pos`.
  TextBuffer& write_name(TextBuffer& out, const ImageObject* object, const VariableInfo& info) const;
  /// A part of a variable, such as `Frog #3.stats.reach`.
  TextBuffer& write_name(TextBuffer& out, const ImageVariable& variable, Part part) const;
  /// One word of a variable, such as `Frog #3.pos[1]`.
  TextBuffer& write_name(TextBuffer& out, const ImageVariable& variable, size_t word) const;

  const Schema* schema = nullptr;
  Buffer<char> own_schema;   ///< Holds `schema` if that came from a save. It then describes the world alone.
  uint64_t spare_words = 0;  ///< How many `add_variable` may still give to what lists and unions leave unused.
  Word next_id = 1;
  uint64_t random_state = 0;
  Buffer<Word> words;           ///< The globals come first.
  Buffer<ImageObject> objects;  ///< In ID order.
};

}  // namespace rel
