// Joins the forms of a save to migration.
#include "runtime/save/save.h"

#include "runtime/save/forms.h"
#include "runtime/save/migrate.h"

namespace rel {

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
  const bool read =
      is_binary_save(bytes) ? read_binary_save(bytes, image, problem) : read_json_save(bytes, rules, image, problem);
  return read && image.seal(problem);
}

bool load_world(Chars bytes, OnLoss on_loss, Engine& world, Problem& problem) {
  WorldImage image(world.allocator());
  return read_save(bytes, &world.schema(), image, problem) && migrate_image(image, on_loss, world, problem);
}

}  // namespace rel
