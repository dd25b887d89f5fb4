// The interpreter's world: plain objects in ordered sets, and savepoints to go back to.
//
// Whatever allocates may throw `std::bad_alloc`, after which `undo` still gives the world of the savepoint. Neither
// `undo` nor `keep` allocates.
#pragma once

#include <cstdint>
#include <list>
#include <map>
#include <memory_resource>
#include <set>
#include <span>
#include <unordered_map>
#include <vector>

#include "compiler/interp/shape.h"

namespace relc::interp {

struct Object {
  Word id = 0;
  int32_t type = 0;
  bool is_erased = false;  ///< It is kept only because an undo would bring it back.
  uint64_t cascade = 0;    ///< The last cascade that reached it.
  std::pmr::vector<Word> words;
};

class Store {
 public:
  /// A position among the facts that have certain keys. Only those of the index's `KeySet` are read.
  struct Probe {
    const Word* words = nullptr;
    Word id = 0;
  };

  /// By some of the keys, then by ID.
  struct Order {
    using is_transparent = void;
    const KeySet* keys = nullptr;

    bool operator()(Probe a, Probe b) const;
    bool operator()(const Object* a, Probe b) const { return (*this)(Probe{a->words.data(), a->id}, b); }
    bool operator()(Probe a, const Object* b) const { return (*this)(a, Probe{b->words.data(), b->id}); }
    bool operator()(const Object* a, const Object* b) const { return (*this)(a, Probe{b->words.data(), b->id}); }
  };
  using Index = std::pmr::set<Object*, Order>;

  Store(const WorldShape& shape, std::pmr::memory_resource* memory);

  const WorldShape& shape() const { return shape_; }
  Word* globals() { return globals_.data(); }
  /// Null unless it is a live object's ID.
  Object* find(Word id);
  /// The live objects of a type, in ascending ID.
  const Index& objects(int32_t type) const { return indexes_[type].front(); }
  const Index& index(int32_t type, std::span<const int32_t> keys) const;
  /// The first object in the index with the probe's keys and a greater ID, or null.
  static Object* next_match(const Index& index, Probe after);
  Object* find_fact(int32_t relation, const Word* keys) const;

  /// Changes one word of the globals (`owner` 0) or of an object.
  void write(Word owner, Word& slot, Word value);
  void add(int32_t type, Word id, const Word* words);
  /// Erases a live object and all that goes with it. Returns how many objects that was.
  int64_t erase(Object& root);

  /// Starts a savepoint. Each is ended by one of the next two, innermost first.
  void save();
  void keep();
  void undo();

  Word next_id = 1;
  uint64_t random_state = 0;

 private:
  struct OldWord {
    Word owner = 0;
    Word value = 0;
  };
  /// Wrapped, or a `pmr::vector` would try to hand it an allocator.
  struct Entry {
    Index::node_type node;
  };
  struct Erasure {
    Object* object = nullptr;
    std::pmr::vector<Entry> entries;  ///< Taken out of each of its indexes.
  };
  /// It says nothing about objects that were made since: undoing just drops them.
  struct Savepoint {
    Word next_id = 0;
    uint64_t random_state = 0;
    std::pmr::map<Word*, OldWord> old_words;
    std::pmr::list<Erasure> erasures;
  };

  std::pmr::vector<Object*> cascade_from(Object& root);
  void remove(Object& object);
  void discard(Object& object);

  const WorldShape& shape_;
  std::pmr::memory_resource* memory_;
  std::pmr::vector<Word> globals_;
  std::pmr::unordered_map<Word, Object> objects_;
  std::pmr::vector<std::pmr::vector<Index>> indexes_;
  std::pmr::vector<Savepoint> savepoints_;
  uint64_t cascades_ = 0;
};

}  // namespace relc::interp
