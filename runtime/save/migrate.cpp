// Migration: decides which objects survive, carries every row over, and initialises new globals.
#include "runtime/save/migrate.h"

#include "runtime/engine/lookup.h"
#include "runtime/engine/world.h"
#include "runtime/save/converter.h"
#include "runtime/save/renames.h"
#include "runtime/text/format.h"

namespace rel {
namespace {

/// The keys that facts have taken. Each claim is a tag, which implies its length, and then that many words.
class KeyClaims {
 public:
  explicit KeyClaims(Allocator allocator) : claims_(allocator), buckets_(allocator) {}

  bool reserve(size_t claims) { return buckets_.assign(claims * 2 + 1); }
  bool is_taken(Word tag, Words keys) { return bucket(tag, keys) != 0; }
  bool take(Word tag, Words keys) {
    size_t& position = bucket(tag, keys);
    if (!claims_.push(tag) || !claims_.append(keys.data, keys.size)) return false;
    position = claims_.size() - keys.size;
    return true;
  }

 private:
  /// Holds the position of a claim's keys, or 0.
  size_t& bucket(Word tag, Words keys) {
    const auto mix = [](uint64_t hash) { return (hash ^ hash >> 29) * 0xBF58476D1CE4E5B9; };
    uint64_t hash = mix(static_cast<uint64_t>(tag));
    for (size_t key = 0; key < keys.size; ++key) hash = mix(hash + static_cast<uint64_t>(keys.data[key]));
    for (auto index = static_cast<size_t>((mix(hash) >> 16) % buckets_.size());;
         index = (index + 1) % buckets_.size()) {
      size_t& position = buckets_[index];
      if (position == 0) return position;
      if (claims_[position - 1] == tag && memcmp(&claims_[position], keys.data, keys.size * sizeof(Word)) == 0)
        return position;
    }
  }

  Buffer<Word> claims_;
  Buffer<size_t> buckets_;
};

class Migration {
 public:
  Migration(const WorldImage& image, Engine& blank, Problem& problem)
      : image_(image),
        saved_(*image.schema),
        rules_(blank.schema()),
        world_(blank),
        problem_(problem),
        types_(blank.allocator()),
        fates_(blank.allocator()),
        claims_(blank.allocator()),
        losses_(blank.allocator()),
        converter_(image, rules_, fates_, losses_) {}

  bool run(OnLoss on_loss) {
    world_.set_counters(image_.next_id, image_.random_state);
    if (!match_types() || !judge_facts() || !carry_objects() || !carry_globals()) return problem_.out_of_memory();
    if (!kIsPlainRuntime && converter_.waiting_losses().count() > 0) {
      converter_.waiting_losses().write(problem_.text << "the game cannot go on from where it waits: ");
      return problem_.invalid("");
    }
    if (losses_.count() > 0 && on_loss == OnLoss::Refuse) {
      if (losses_.failed() || converter_.failed()) return problem_.out_of_memory();
      problem_.status = LoadStatus::WouldLose;
      losses_.write(problem_.text << "data would be lost: ");
      return false;
    }
    for (int32_t global = 0; global < rules_.globals.size; ++global) {
      if (!initialise(global)) return false;
    }
    return true;
  }

 private:
  static constexpr int32_t kUnmatched = -2;

  NameMatcher field_matcher(int32_t saved_type, int32_t type) const {
    const StructInfo& saved = saved_.object_types[saved_type];
    const StructInfo& current = rules_.object_types[type];
    return {rules_, saved.fields, current.fields, saved.name, current.name};
  }

  /// A type or field that is gone loses nothing unless there is an object of that type.
  bool match_types() {
    if (!types_.assign(static_cast<size_t>(saved_.object_types.size), kUnmatched)) return false;
    for (const ImageObject& object : image_.objects) {
      int32_t& type = types_[static_cast<size_t>(object.type)];
      if (type == kUnmatched) type = match_type(object.type);
      if (!fates_.push(type)) return false;
    }
    return true;
  }

  int32_t match_type(int32_t saved_type) {
    const StructInfo& saved = saved_.object_types[saved_type];
    const int32_t type = NameMatcher(rules_, saved_.object_types, rules_.object_types)(saved_type);
    if (type < 0) {
      losses_.add() << "the type `" << saved.name << "` is gone";
      return type;
    }
    const NameMatcher match = field_matcher(saved_type, type);
    for (int32_t field = 0; field < saved.fields.size; ++field) {
      if (match(field) < 0)
        losses_.add() << "the field `" << saved.name << '.' << saved.fields[field].name << "` is gone";
    }
    return type;
  }

  /// Carries the saved fields that land among the first `variables` of the new type.
  bool carry_object(const ImageObject& object, int32_t type, int32_t variables) {
    if (!converter_.start_row(type)) return false;
    const NameMatcher match = field_matcher(object.type, type);
    const List<VariableInfo>& fields = image_.variables_of(&object);
    for (int32_t field = 0; field < fields.size; ++field) {
      const int32_t target = match(field);
      if (target < 0 || target >= variables) continue;
      converter_.carry(image_.variable(&object, fields[field]), rules_.object_types[type].fields[target]);
    }
    return true;
  }

  /// Calls `visit(tag, keys, variable)` for each claim of the fact in the converter's row: first all its keys, with no
  /// variable, and then each unique key. Stops when that returns false.
  template <typename Visit>
  bool each_claim(int32_t type, Visit visit) {
    const StructInfo& relation = rules_.object_types[type];
    const Word tag = Word{type} << 32;
    bool going = visit(tag, Words{converter_.row(), static_cast<size_t>(relation.keys)}, nullptr);
    for (int32_t key = 0; going && key < relation.keys; ++key) {
      const VariableInfo& variable = relation.fields[key];
      if (variable.mark != KeyMark::Plain) going = visit(tag + key + 1, Words{converter_.row() + key, 1}, &variable);
    }
    return going;
  }

  /// A fact is younger than its keys, so one pass in ID order sees every cascade through.
  bool judge_facts() {
    size_t claims = 0;
    for (const int32_t type : fates_) {
      const int32_t keys = type < 0 ? 0 : rules_.object_types[type].keys;
      claims += keys == 0 ? 0 : static_cast<size_t>(keys) + 1;
    }
    if (!claims_.reserve(claims)) return false;
    for (size_t index = 0; index < fates_.size(); ++index) {
      const int32_t type = fates_[index];
      if (type < 0 || rules_.object_types[type].keys == 0) continue;
      const int64_t before = losses_.count();
      if (!carry_object(image_.objects[index], type, rules_.object_types[type].keys)) return false;
      if (losses_.count() != before || !has_sound_keys(image_.objects[index], type)) {
        fates_[index] = -1;
      } else if (!each_claim(type,
                             [&](Word tag, Words keys, const VariableInfo*) { return claims_.take(tag, keys); })) {
        return false;
      }
    }
    return true;
  }

  bool has_sound_keys(const ImageObject& fact, int32_t type) {
    const auto lose_fact = [&]() -> TextBuffer& { return image_.write_name(losses_.add() << '`', fact) << "` has "; };
    const StructInfo& relation = rules_.object_types[type];
    for (int32_t key = 0; key < relation.keys; ++key) {
      const Word value = converter_.row()[key];
      if (rules_.types[relation.fields[key].type].kind != ValueKind::Reference) continue;
      if (value != 0 && value < fact.id) continue;
      lose_fact() << (value == 0 ? "none" : "an object no older than itself") << " for its key `"
                  << relation.fields[key].name << '`';
      return false;
    }
    return each_claim(type, [&](Word tag, Words keys, const VariableInfo* unique) {
      if (!claims_.is_taken(tag, keys)) return true;
      TextBuffer& text = lose_fact() << "the same ";
      (unique == nullptr ? text << "keys" : text << "unique key `" << unique->name << '`') << " as an earlier fact";
      return false;
    });
  }

  bool carry_objects() {
    for (size_t index = 0; index < fates_.size(); ++index) {
      const ImageObject& object = image_.objects[index];
      const int32_t type = fates_[index];
      if (type < 0) continue;
      if (!carry_object(object, type, INT32_MAX) || !world_.add_object(type, object.id, converter_.row())) return false;
    }
    return true;
  }

  bool carry_globals() {
    if (!converter_.start_row(-1)) return false;
    const NameMatcher match(rules_, saved_.globals, rules_.globals);
    for (int32_t global = 0; global < saved_.globals.size; ++global) {
      const int32_t target = match(global);
      const ImageVariable variable = image_.variable(nullptr, saved_.globals[global]);
      if (image_.is_idle(variable)) continue;
      if (target >= 0) {
        converter_.carry(variable, rules_.globals[target]);
      } else if (!is_waiting_state(variable.info.name)) {
        losses_.add() << "the global `" << variable.info.name << "` is gone";
      } else if (variable.type.kind == ValueKind::Union) {
        converter_.waiting_losses().add()
            << '`' << Chars(variable.info.name).from(sizeof kWaitingPrefix - 1) << "` no longer asks";
      }
    }
    if (!kIsPlainRuntime && find_named(rules_.globals, kWaitingFlow) >= 0 &&
        find_named(saved_.globals, kWaitingFlow) < 0) {
      converter_.waiting_losses().add() << "it was saved without a `flow`";
    }
    for (int32_t global = 0; global < rules_.globals.size; ++global) {
      world_.write_global(global, converter_.row() + rules_.globals[global].offset);
    }
    return true;
  }

  /// Calls `visit(word)` for each word of a global that the save did not give, and that is not a reference.
  template <typename Visit>
  void for_each_new_word(const VariableInfo& global, Visit visit) const {
    for_each_leaf(rules_, rules_.types[global.type], [&](const Leaf& leaf) {
      for (int32_t word = leaf.offset; word < leaf.offset + leaf.count; ++word) {
        const bool is_new = !converter_.was_carried(static_cast<size_t>(global.offset) + static_cast<size_t>(word));
        if (is_new && leaf.scalar.kind != ValueKind::Reference) visit(static_cast<size_t>(word));
      }
    });
  }

  bool initialise(int32_t global) {
    const VariableInfo& variable = rules_.globals[global];
    if (variable.initialiser < 0) return true;
    bool has_saved_word = false;
    for (size_t word = 0; word < words_of(rules_.types[variable.type]); ++word) {
      has_saved_word = has_saved_word || converter_.was_carried(static_cast<size_t>(variable.offset) + word);
    }
    if (!has_saved_word) return run_initialiser(world_, variable);
    bool has_new_word = false;
    for_each_new_word(variable, [&](size_t) { has_new_word = true; });
    return !has_new_word || initialise_new_parts(global);
  }

  bool run_initialiser(Engine& engine, const VariableInfo& global) {
    if (engine.call(global.initialiser, CallMode::Commit, nullptr, nullptr) == Status::Ok) return true;
    if (engine.failure().site.cause() == Cause::OutOfMemory) return problem_.out_of_memory();
    write_failure(problem_.text << "the initialiser of `" << global.name << "` failed: ", rules_, engine.failure());
    return problem_.invalid("");
  }

  /// The initialiser runs in a copy, because all that it does besides giving values was done when the game began.
  bool initialise_new_parts(int32_t global) {
    const VariableInfo& variable = rules_.globals[global];
    const OwnedEngine copy(world_.make_blank());
    Buffer<Word> value(world_.allocator());
    if (!copy || !copy->copy_from(world_) || !value.assign(words_of(rules_.types[variable.type]))) {
      return problem_.out_of_memory();
    }
    if (!run_initialiser(*copy, variable)) return false;
    copy->read_global(global, value.data());
    Word* row = converter_.row() + variable.offset;
    for_each_new_word(variable, [&](size_t word) { row[word] = value[word]; });
    world_.write_global(global, row);
    return true;
  }

  const WorldImage& image_;
  const Schema& saved_;
  const Schema& rules_;
  Engine& world_;
  Problem& problem_;
  Buffer<int32_t> types_;  ///< The rules' type for each saved one.
  Buffer<int32_t> fates_;
  KeyClaims claims_;
  Losses losses_;
  Converter converter_;
};

}  // namespace

bool migrate_image(const WorldImage& image, OnLoss on_loss, Engine& world, Problem& problem) {
  const OwnedEngine fresh(world.make_blank());
  if (!fresh) return problem.out_of_memory();
  return Migration(image, *fresh, problem).run(on_loss) && (world.copy_from(*fresh) || problem.out_of_memory());
}

}  // namespace rel
