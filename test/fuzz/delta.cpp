// Fuzzes deltas. Random bytes would never pass the checksum, so the input is taken as edits to a real delta's words.
#include <vector>

#include "compiler/base/runtime_text.h"
#include "runtime/api/api.h"
#include "runtime/api/delta.h"
#include "runtime/save/save.h"
#include "test/fuzz/harness.h"

namespace {

using rel::Word;
using relc::fuzz::insist;

std::string save_of(const rel::Engine& world) {
  rel::TextBuffer bytes;
  insist(rel::save_world(world, rel::SaveForm::Binary, bytes), "a world can be saved");
  return relc::to_string(bytes);
}

/// The words of a delta that spawns a copy of each object of a kind, writes every field and global, and erases one.
std::vector<Word> changes_to(const rel::Engine& world) {
  rel::WorldImage image;
  insist(image.capture(world), "a world can be read");
  const rel::Schema& schema = world.schema();
  std::vector<Word> words = {schema.rules_hash.get(), static_cast<Word>(rel::DeltaForm::Changes), image.next_id + 100,
                             0, 0};
  const auto add = [&](std::initializer_list<Word> head, size_t offset, int32_t count) {
    words.insert(words.end(), head);
    words.insert(words.end(), image.words.data() + offset, image.words.data() + offset + count);
  };
  for (const rel::ImageObject& object : image.objects) {
    const rel::StructInfo& type = schema.object_types[object.type];
    if (type.keys == 0) add({Word{REL_SPAWNED}, object.type, image.next_id++}, object.offset, type.words);
    for (int32_t field = type.keys; field < type.fields.size; ++field) {
      add({Word{REL_WRITTEN}, object.type, object.id, field}, object.offset + type.fields[field].offset,
          schema.types[type.fields[field].type].words);
    }
  }
  for (int32_t global = 0; global < schema.globals.size; ++global) {
    const int32_t count = schema.types[schema.globals[global].type].words;
    add({Word{REL_GLOBAL_WRITTEN}, global, 0, count}, schema.globals[global].offset, count);
  }
  return words;
}

std::vector<Word> view_of(rel::Engine& world) {
  rel::PlayerView view;
  rel::Buffer<Word> key;
  insist(view.capture(world, 0) && view.append_key(key), "a world can be seen");
  std::vector<Word> words = {world.schema().rules_hash.get(), static_cast<Word>(rel::DeltaForm::View), 0};
  words.insert(words.end(), key.begin(), key.end());
  return words;
}

/// Each edit is a place, a way and a number.
void edit(std::vector<Word>& words, const uint8_t* data, size_t size) {
  for (; size >= 4 && !words.empty(); data += 4, size -= 4) {
    const auto at = words.begin() + static_cast<int64_t>((data[0] | size_t{data[1]} << 8) % words.size());
    const Word number = static_cast<Word>(static_cast<uint64_t>(data[3] - 8) << (data[2] / 4));
    if (data[2] % 4 == 0) words.insert(at, number);
    if (data[2] % 4 == 1) words.erase(at);
    if (data[2] % 4 >= 2) *at = number;
  }
}

void apply_and_check(void* world, std::string_view bytes) {
  rel::Engine& engine = rel::host_of(world).engine;
  const uint64_t before = engine.hash();
  if (rel::rel_api_apply_delta(world, bytes.data(), bytes.size()) != REL_OK) {
    insist(*rel::rel_api_error(world)->message != '\0', "a refused delta names its cause");
    insist(engine.hash() == before, "a refused delta leaves the world alone");
  }
  insist(rel::rel_api_tracked_hash(world) == engine.hash(), "the kept hash is the whole one");
  const std::string save = save_of(engine);
  const uint64_t after = engine.hash();
  insist(rel::rel_api_load(world, save.data(), save.size(), false) == REL_OK && engine.hash() == after,
         "the world is one that a save can hold");
}

}  // namespace

int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  static const rel::OwnedEngine kStart(relc::fuzz::new_world());
  static const std::string kSave = save_of(*kStart);
  void* world = rel::make_hosted_world(relc::fuzz::table_rules(), {});
  insist(rel::rel_api_load(world, kSave.data(), kSave.size(), false) == REL_OK, "the start loads");
  apply_and_check(world, relc::fuzz::as_text(data, size));
  for (std::vector<Word> words : {changes_to(*kStart), view_of(*kStart)}) {
    edit(words, data, size);
    rel::Buffer<Word> edited;
    rel::TextBuffer bytes;
    edited.append(words.data(), words.size());
    rel::seal_delta(edited, bytes);
    apply_and_check(world, relc::view_of(bytes.view()));
  }
  rel::rel_api_free(world);
  return 0;
}
