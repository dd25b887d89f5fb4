// What one player sees of a world, of a call's output, and of a move.
#pragma once

#include <stddef.h>
#include <stdint.h>

#include "runtime/engine/players.h"
#include "runtime/save/image.h"

namespace rel {

/// Words in their usual layout. Those that are hidden are 0, whatever their type.
struct SeenWords {
  explicit SeenWords(Allocator allocator = {}) : words(allocator), hidden(allocator) {}

  Buffer<Word> words;
  Buffer<bool> hidden;  ///< One for each word.
};

/// A formula that is in a view.
struct SeenFormula {
  int32_t function;
  size_t offset;  ///< Of its value in the view's words. It is hidden if the formula faults.
};

bool is_seen_formula(const Schema& schema, int32_t function);

/// Keep one and use it again, for any world of the same rules. Each function that gives a bool gives false without
/// memory. In a game with no players, the seat is 0.
class PlayerView {
 public:
  explicit PlayerView(Allocator allocator = {})
      : image_(allocator), hidden_(allocator), formulas_(allocator), arguments_(allocator) {}

  bool capture(Engine& world, int32_t seat);

  /// The globals and the objects that are seen. Its next ID and random state are 0.
  const WorldImage& image() const { return image_; }
  /// One for each of the image's words.
  const bool* hidden() const { return hidden_.data(); }
  const Buffer<SeenFormula>& formulas() const { return formulas_; }
  /// As `asked_seat`.
  int32_t asked() const { return asked_; }

  /// Appends words that are the same for two views just if the views are.
  bool append_key(Buffer<Word>& out) const;
  /// Becomes the view that has this key, which may be damaged. References are left to `fill`.
  bool read_key(const Schema& schema, Words key, Problem& problem);
  /// Makes a world that holds what is seen, and initial values for the rest.
  bool fill(Engine& world, Problem& problem) const;

  // These two take the world that was captured, unchanged since.

  /// What the player sees of the world's `output()`, in the same form.
  bool see_output(Engine& world, SeenWords& out);
  /// What the player sees of the arguments of a move that `mover`, a seat or `kAnyone`, is about to make.
  bool see_move(Engine& world, Move move, int32_t mover, SeenWords& out);

 private:
  /// The words and marks of some variables.
  struct Row {
    const List<VariableInfo>& variables;
    Word* words;
    bool* hidden;
  };

  bool is_shown(Engine& world, int32_t unless, Word index);
  void drop_unseen_objects(Engine& world);
  void hide_secrets(Engine& world, SecretHolder holder, int32_t owner, Words leading, const Row& row);
  void hide(Part part, const Row& row) const;
  bool looks_like_none(const Engine& world, const TypeInfo& reference, Word id) const;
  void hide_references(const Engine& world, const TypeInfo& type, Word* words) const;
  bool add_formulas(Engine& world);

  WorldImage image_;
  Buffer<bool> hidden_;
  Buffer<SeenFormula> formulas_;
  Buffer<Word> arguments_;  ///< For the next `unless`, which takes the viewer and an index last.
  int32_t seat_ = 0;
  int32_t asked_ = kAnyone;
  bool hides_objects_ = false;
};

}  // namespace rel
