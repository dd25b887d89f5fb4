// Joins the forms of a save to migration.
#include "runtime/save/save.h"

#include "runtime/save/forms.h"
#include "runtime/save/migrate.h"

namespace rel {
namespace {

/// Enough for a save of this size whose lists were much longer than those of the rules.
uint64_t spare_words_for(size_t bytes, const Schema* rules) {
  constexpr uint64_t kLeastObjectBytes = 12;
  if (rules == nullptr) return (uint64_t{1} << 27) + uint64_t{4096} * bytes;
  uint64_t widest = 256;
  for (const StructInfo& type : rules->object_types) widest += static_cast<uint64_t>(type.words);
  return (uint64_t{1} << 25) + 2 * static_cast<uint64_t>(rules->global_words) +
         4 * (bytes / kLeastObjectBytes) * widest;
}

}  // namespace

bool save_world(const Engine& world, SaveForm form, TextBuffer& out) {
  WorldImage image(world.allocator());
  if (!image.capture(world)) return false;
  if (form == SaveForm::Binary) {
    write_binary_save(image, out);
  } else {
    write_json_save(image, form == SaveForm::Json, out);
  }
  return !out.failed();
}

bool read_save(Chars bytes, const Schema* rules, WorldImage& image, Problem& problem) {
  if (bytes.empty()) return problem.invalid("the save is empty");
  image.spare_words = spare_words_for(bytes.size, rules);
  const bool read =
      is_binary_save(bytes) ? read_binary_save(bytes, image, problem) : read_json_save(bytes, rules, image, problem);
  return read && image.seal(problem);
}

bool load_world(Chars bytes, OnLoss on_loss, Engine& world, Problem& problem) {
  WorldImage image(world.allocator());
  return read_save(bytes, &world.schema(), image, problem) && migrate_image(image, on_loss, world, problem);
}

}  // namespace rel
