// Converts the values of an image's rows to the types of other rules, and notes what is lost.
#pragma once

#include <stddef.h>
#include <stdint.h>

#include "runtime/engine/buffer.h"
#include "runtime/engine/schema.h"
#include "runtime/save/image.h"
#include "runtime/text/text_buffer.h"

namespace rel {

/// What a load would lose. The first few losses are named and the rest counted.
class Losses {
 public:
  explicit Losses(Allocator allocator) : text_(allocator), unnamed_(allocator) {}

  /// Counts one, and returns where to describe it.
  TextBuffer& add();
  int64_t count() const { return count_; }
  void write(TextBuffer& out) const;
  bool failed() const { return text_.failed(); }

 private:
  static constexpr int64_t kNamed = 8;

  TextBuffer text_;
  TextBuffer unnamed_;
  int64_t count_ = 0;
};

class Converter {
 public:
  /// `fates` has, for each of the image's objects, its type under the rules, or -1 if it is dropped.
  Converter(const WorldImage& image, const Schema& rules, const Buffer<int32_t>& fates, Losses& losses)
      : image_(image),
        rules_(rules),
        fates_(fates),
        losses_(losses),
        waiting_losses_(fates.allocator()),
        row_(fates.allocator()),
        carried_(fates.allocator()),
        lost_fields_(fates.allocator()) {}

  /// Starts a row of defaults: an object type's, or for -1 the globals'. False without memory.
  bool start_row(int32_t object_type);
  /// Overwrites a variable of the row with all that fits of a saved one.
  void carry(const ImageVariable& from, const VariableInfo& to);

  bool failed() const { return lost_fields_.failed(); }

  /// What keeps the waiting calls from going on. Nothing can drop these.
  Losses& waiting_losses() { return waiting_losses_; }
  Word* row() { return row_.data(); }
  /// Whether a word of the row came from the image.
  bool was_carried(size_t word) const { return carried_[word]; }

 private:
  void carry_value(Part from, Part to);
  /// The fields of a record or of a union's case.
  struct Fields {
    Chars owner;
    const List<VariableInfo>& list;
    Part part;
  };

  void carry_elements(Part from, Part to);
  void carry_fields(const Fields& from, const Fields& to);
  void carry_case(Part from, Part to);
  bool carry_big(Part from, Part to);
  void claim(Part to);
  void lose_misfit(Part from, const TypeInfo& to);
  void lose_field(Chars owner, const VariableInfo& field);
  bool convert(const TypeInfo& from, Word value, const TypeInfo& to, Word& out) const;
  int32_t match_member(int32_t saved_enum, Word member, int32_t current_enum) const;
  int32_t fate_of(Word id) const { return fates_[static_cast<size_t>(image_.find(id) - image_.objects.data())]; }
  bool is_waiting() const { return is_waiting_state(from_->info.name); }
  TextBuffer& lose(Part from);

  const WorldImage& image_;
  const Schema& rules_;
  const Buffer<int32_t>& fates_;
  Losses& losses_;
  Losses waiting_losses_;
  Buffer<Word> row_;
  Buffer<bool> carried_;
  Buffer<const VariableInfo*> lost_fields_;  ///< The fields of saved records that have been reported as gone.
  const ImageVariable* from_ = nullptr;
};

}  // namespace rel
