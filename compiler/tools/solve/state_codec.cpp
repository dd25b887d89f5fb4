// A state is the generator, each type's count (and IDs, if they matter), the globals, and then the objects.
#include "compiler/tools/solve/state_codec.h"

#include <algorithm>

#include "runtime/engine/lookup.h"

namespace relc::play {

using rel::Word;

StateCodec::StateCodec(const rel::Schema& schema, uint64_t usual_random_state, bool keeps_ids)
    : schema_(schema),
      usual_random_state_(usual_random_state),
      keeps_ids_(keeps_ids || schema.reveals_ids != 0),
      starts_(schema.object_types.size + 1) {
  int32_t widest = schema.global_words;
  for (const rel::VariableInfo& global : schema.globals) {
    Packers& leaves = globals_.emplace_back();
    rel::for_each_leaf(schema, schema.types[global.type],
                       [&](const rel::Leaf& leaf) { leaves.push_back(packer_of(leaf)); });
  }
  for (const rel::StructInfo& type : schema.object_types) {
    Packers& leaves = fields_.emplace_back();
    rel::for_each_leaf(schema, type.fields, [&](const rel::Leaf& leaf) { leaves.push_back(packer_of(leaf)); });
    widest = std::max(widest, type.words);
  }
  row_.resize(widest);
}

StateCodec::Packer StateCodec::packer_of(const rel::Leaf& leaf) {
  const rel::TypeInfo& scalar = leaf.scalar;
  if (scalar.kind == rel::ValueKind::Float) return {Packing::Float, 32, 0, leaf.count};
  if (scalar.kind == rel::ValueKind::Reference) return {Packing::Reference, 0, 0, leaf.count};
  const auto low = static_cast<uint64_t>(scalar.low.get());
  const int width = std::bit_width(static_cast<uint64_t>(scalar.high.get()) - low);
  return {width <= 32 ? Packing::Range : Packing::Wide, width, low, leaf.count};
}

const std::vector<uint64_t>& StateCodec::encode(const rel::Engine& world) {
  BitWriter out(state_);
  out.put_small(world.random_state() ^ usual_random_state_);
  list_objects(world, out);
  for (int32_t global = 0; global < schema_.globals.size; ++global) {
    world.read_global(global, row_.data());
    put_row(world, globals_[global], out);
  }
  for (int32_t type = 0; type < schema_.object_types.size; ++type) {
    for (size_t object = starts_[type]; object < starts_[type + 1]; ++object) {
      world.read_object(type, ids_[object], row_.data());
      put_row(world, fields_[type], out);
    }
  }
  out.finish();
  return state_;
}

bool StateCodec::decode(const uint64_t* state, rel::Engine& blank) {
  BitReader in(state);
  const uint64_t random_state = in.take_small() ^ usual_random_state_;
  take_objects(in);
  blank.set_counters(static_cast<Word>(last_number_) + 1, random_state);
  for (int32_t global = 0; global < schema_.globals.size; ++global) {
    take_row(globals_[global], in);
    blank.write_global(global, row_.data());
  }
  for (int32_t type = 0; type < schema_.object_types.size; ++type) {
    for (size_t object = starts_[type]; object < starts_[type + 1]; ++object) {
      take_row(fields_[type], in);
      if (!blank.add_object(type, ids_[object], row_.data())) return false;
    }
  }
  return true;
}

void StateCodec::list_objects(const rel::Engine& world, BitWriter& out) {
  for (int32_t type = 0; type < schema_.object_types.size; ++type) {
    const auto count = static_cast<size_t>(world.count(type));
    out.put_small(count);
    starts_[type + 1] = starts_[type] + count;
    ids_.resize(std::max(ids_.size(), starts_[type + 1]));
    world.list(type, ids_.data() + starts_[type]);
  }
  last_number_ = starts_.back();
  if (!keeps_ids_) return;
  last_number_ = static_cast<uint64_t>(world.next_id() - 1);
  out.put_small(last_number_);
  for (size_t object = 0; object < starts_.back(); ++object) out.put(ids_[object], std::bit_width(last_number_));
}

void StateCodec::take_objects(BitReader& in) {
  for (int32_t type = 0; type < schema_.object_types.size; ++type) starts_[type + 1] = starts_[type] + in.take_small();
  last_number_ = keeps_ids_ ? in.take_small() : starts_.back();
  ids_.resize(starts_.back());
  for (size_t object = 0; object < ids_.size(); ++object) {
    ids_[object] = static_cast<Word>(keeps_ids_ ? in.take(std::bit_width(last_number_)) : object + 1);
  }
}

uint64_t StateCodec::number_of(const rel::Engine& world, Word id) const {
  if (id == 0 || keeps_ids_) return id;
  const int32_t type = world.type_of(id);
  return std::lower_bound(ids_.data() + starts_[type], ids_.data() + starts_[type + 1], id) - ids_.data() + 1;
}

inline void StateCodec::put_row(const rel::Engine& world, const Packers& leaves, BitWriter& out) const {
  const Word* words = row_.data();
  for (const Packer& leaf : leaves) {
    const Word* const end = words + leaf.words;
    switch (leaf.packing) {
      case Packing::Range:
        for (; words != end; ++words) out.put(static_cast<uint64_t>(*words) - leaf.low, leaf.width);
        break;
      case Packing::Wide:
        // The sign goes to the lowest bit, so that small negative numbers are small too.
        for (; words != end; ++words) out.put_small(static_cast<uint64_t>(*words) << 1 ^ (*words >> 63));
        break;
      case Packing::Float:
        for (; words != end; ++words) out.put(rel::canonical_float(*words), leaf.width);
        break;
      case Packing::Reference:
        for (; words != end; ++words) out.put(number_of(world, *words), std::bit_width(last_number_));
        break;
    }
  }
}

void StateCodec::take_row(const Packers& leaves, BitReader& in) {
  Word* words = row_.data();
  for (const Packer& leaf : leaves) {
    const int width = leaf.packing == Packing::Reference ? std::bit_width(last_number_) : leaf.width;
    for (Word* const end = words + leaf.words; words != end; ++words) {
      if (leaf.packing == Packing::Wide) {
        const uint64_t folded = in.take_small();
        *words = static_cast<Word>(folded >> 1 ^ (0 - (folded & 1)));
      } else {
        *words = static_cast<Word>(in.take(width) + leaf.low);
      }
    }
  }
}

}  // namespace relc::play
