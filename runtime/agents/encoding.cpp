// Lays out observations and masks from the schema.
#include "runtime/agents/encoding.h"

#include <math.h>

#include "runtime/engine/big.h"
#include "runtime/engine/players.h"

namespace rel {
namespace {

constexpr int64_t kWidestRow = 1 << 24;
constexpr bool kSeenFirst[] = {true, false};

constexpr int64_t kShortHot = 4;
constexpr float kShortHots[kShortHot][kShortHot] = {{1, 0, 0, 0}, {0, 1, 0, 0}, {0, 0, 1, 0}, {0, 0, 0, 1}};

/// Writes every float of `count` one-hots, and may write on up to `end`. A short one is a single store.
template <typename Element>
void write_hots(const Element* values, int64_t count, int64_t width, float* out, const float* end) {
  int64_t whole = width <= kShortHot ? count : 0;
  while (whole > 0 && end - out < (whole - 1) * width + kShortHot) --whole;
  int64_t at = 0;
  for (; at + 1 < whole; at += 2, out += 2 * width) {
    const float* first = kShortHots[Word{load_as(values + at)}];
    const float* second = kShortHots[Word{load_as(values + at + 1)}];
    memcpy(out, first, sizeof kShortHots[0]);
    memcpy(out + width, second, sizeof kShortHots[0]);
  }
  if (at < whole) memcpy(out, kShortHots[Word{load_as(values + at++)}], sizeof kShortHots[0]), out += width;
  if (at == count) return;
  memset(out, 0, static_cast<size_t>((count - at) * width) * sizeof(float));
  for (; at < count; ++at, out += width) out[Word{load_as(values + at)}] = 1;
}

int32_t one_hot_width(const TypeInfo& scalar) {
  return scalar.kind == ValueKind::Enum ? static_cast<int32_t>(scalar.high.get()) + 1 : 0;
}

int64_t features_of(const Schema& schema, const TypeInfo& type) {
  int64_t features = 0;
  for_each_leaf(schema, type, [&](const Leaf& leaf) {
    features += int64_t{leaf.count} * greatest_of(one_hot_width(leaf.scalar), 1);
  });
  return least_of(features, kWidestRow + 1);
}

bool is_playable(const FunctionInfo& function) {
  return function.kind == FunctionKind::Action && function.is_private == 0;
}

/// Its sign and its binary exponent, since no float could hold it.
void simplify_big(Part part, Word* words) {
  const Big number = big_at(part, words);
  const double significand = double_from_word(number.significand);
  const Word exponent = significand == 0 ? 0 : ilogb(significand) + 512 * (number.scale - kBigUnitScale);
  put_big(part, {significand > 0 ? 1 : significand < 0 ? -1 : 0, exponent}, words);
}

}  // namespace

bool Encoding::prepare(const Schema& schema, const int32_t* capacities) {
  schema_ = &schema;
  is_secret_ = has_secrets(schema);
  seats_ = seat_count(schema);
  is_all_stored_ = !is_secret_ && schema.object_types.size == 0;
  int64_t features = seats_;
  int64_t rows = 0;
  size_t widest = 1;
  for (const TypeInfo& type : schema.types) widest = greatest_of(widest, words_of(type));
  for (int32_t global = 0; global < schema.globals.size; ++global) {
    const TypeInfo& type = schema.types[schema.globals[global].type];
    if (is_waiting_state(schema.globals[global].name)) continue;
    features += features_of(schema, type);
    if (is_secret_ || !is_flat(schema, type)) {
      globals_.push({global, -1, Storage::I64, 0, 0});
      is_all_stored_ = false;
      continue;
    }
    int32_t number = schema.globals[global].first_leaf;
    for_each_leaf(schema, type, [&](const Leaf& leaf) {
      globals_.push({global, number++, storage_of(leaf.scalar), one_hot_width(leaf.scalar), leaf.count});
    });
  }
  for (const StructInfo& type : schema.object_types) {
    int64_t each = 1;
    for (const VariableInfo& field : type.fields) each += features_of(schema, schema.types[field.type]);
    rows_.push({static_cast<int32_t>(least_of(rows, kWidestRow)), *capacities, 0, 0, each});
    features += least_of(each, kWidestRow + 1) * *capacities;
    rows += *capacities++;
  }
  if (is_secret_) {
    for (int32_t function = 0; function < schema.functions.size; ++function) {
      if (is_seen_formula(schema, function))
        features += features_of(schema, schema.types[schema.functions[function].result]);
    }
  }
  features_ = features > kWidestRow ? -1 : static_cast<int32_t>(features);
  if (features_ < 0) return true;
  if (rows_.failed() || !ids_.assign(static_cast<size_t>(rows))) return false;

  int64_t columns = 0;
  for (int32_t index = 0; index < schema.functions.size; ++index) {
    const FunctionInfo& function = schema.functions[index];
    actions_.push({columns, static_cast<int32_t>(digits_.size()), function.parameters.size});
    if (!is_playable(function)) continue;
    playable_.push(index);
    columns += add_digits(function);
    widest = greatest_of(widest, static_cast<size_t>(function.parameter_words));
  }
  if (find_tick(schema) >= 0) pass_ = static_cast<int32_t>(least_of(columns++, kWidestRow));
  columns_ = columns > kWidestRow ? -1 : static_cast<int32_t>(columns);
  return !globals_.failed() && !actions_.failed() && !playable_.failed() && !digits_.failed() && read_.assign(widest) &&
         words_.assign(widest) && counts_.assign(widest);
}

int64_t Encoding::add_digits(const FunctionInfo& action) {
  Digit* digits = digits_.extend(static_cast<size_t>(action.parameters.size));
  int64_t product = 1;
  for (int32_t at = action.parameters.size; digits != nullptr && at-- > 0;) {
    const VariableInfo& parameter = action.parameters[at];
    const TypeInfo& type = schema_->types[parameter.type];
    const bool is_reference = type.kind == ValueKind::Reference;
    digits[at] = {is_reference ? &type : nullptr, is_reference ? 1 - parameter.takes_none : type.low.get(), product};
    moves_name_objects_ |= is_reference;
    product = least_of(product * choices(parameter), kWidestRow + 1);
  }
  return product;
}

int64_t Encoding::rows_for(const TypeInfo& reference) const {
  return reference.declaration < 0 ? static_cast<int64_t>(ids_.size())
                                   : rows_[static_cast<size_t>(reference.declaration)].capacity;
}

int64_t Encoding::choices(const VariableInfo& parameter) const {
  const TypeInfo& type = schema_->types[parameter.type];
  if (type.kind == ValueKind::Reference) return rows_for(type) + parameter.takes_none;
  const uint64_t span = static_cast<uint64_t>(type.high.get()) - static_cast<uint64_t>(type.low.get());
  return static_cast<int64_t>(least_of<uint64_t>(span, kWidestRow)) + 1;
}

int64_t Encoding::row_of(const TypeInfo& reference, Word id) const {
  for (size_t type = 0; id != 0 && type < rows_.size(); ++type) {
    if (!can_refer_to(reference, static_cast<int32_t>(type))) continue;
    const Rows& rows = rows_[type];
    const Word* ids = ids_.data() + rows.first;
    int32_t at = 0;
    for (int32_t high = rows.seen; at < high;) {
      const int32_t middle = at + (high - at) / 2;
      ids[middle] < id ? at = middle + 1 : high = middle;
    }
    if (at == rows.seen || ids[at] != id) {
      for (at = rows.seen; at < rows.used && ids[at] != id;) ++at;
    }
    if (at < rows.used) return (reference.declaration < 0 ? rows.first : 0) + at + 1;
  }
  return 0;
}

void Encoding::add_row(int32_t type, Word id) {
  Rows& rows = rows_[static_cast<size_t>(type)];
  ids_[static_cast<size_t>(rows.first) + static_cast<size_t>(rows.used++)] = id;
}

bool Encoding::look(World* world, int32_t seat) {
  crowded_type_ = -1;
  if (is_secret_ && !view_.capture(engine_of(world), seat)) return false;
  for (int32_t type = 0; type < world->tables; ++type) {
    Rows& rows = rows_[static_cast<size_t>(type)];
    const Table& table = table_at(world, type);
    if (table.rows - table.dead > rows.capacity) {
      crowded_type_ = type;
      return false;
    }
    rows.used = 0;
    for (const bool wants_seen : kSeenFirst) {
      for (int64_t row = 0; row < table.rows && (wants_seen || is_secret_); ++row) {
        const Word id = table.ids[row];
        if (table.live[row] != 0 && (!is_secret_ || view_.image().find(id) != nullptr) == wants_seen) add_row(type, id);
      }
      if (wants_seen) rows.seen = rows.used;
    }
  }
  return true;
}

float Encoding::number_of(const TypeInfo& scalar, Word word) const {
  if (scalar.kind == ValueKind::Float) return float_from_word(word);
  if (scalar.kind == ValueKind::Fixed)
    return static_cast<float>(static_cast<double>(word) / static_cast<double>(kFixedOne));
  return static_cast<float>(scalar.kind == ValueKind::Reference ? row_of(scalar, word) : word);
}

REL_ALWAYS_INLINE float* Encoding::write_stored(World* world, const GlobalRun& run, float* out,
                                                const float* end) const {
  const StoredLeaf& leaf = world->global_leaves[run.leaf];
  const int64_t count = run.count;
  const int64_t width = run.width;
  if (width != 0 && run.storage == Storage::U8) {
    write_hots(reinterpret_cast<const uint8_t*>(world->globals + leaf.offset), count, width, out, end);
    return out + count * width;
  }
  const TypeInfo& scalar = schema_->types[leaf.scalar];
  with_storage(run.storage, world->globals + leaf.offset, [&](auto* values) {
    if (width != 0) {
      write_hots(values, count, width, out, end);
    } else if (scalar.kind == ValueKind::Int || scalar.kind == ValueKind::Bool) {
      for (int64_t at = 0; at < count; ++at) out[at] = static_cast<float>(values[at]);
    } else {
      for (int64_t at = 0; at < count; ++at) out[at] = number_of(scalar, Word{load_as(values + at)});
    }
  });
  return out + count * greatest_of<int64_t>(width, 1);
}

float* Encoding::write_value(const TypeInfo& type, const Word* words, const bool* hidden, float* out) {
  memcpy(words_.data(), words, words_of(type) * sizeof(Word));
  memset(counts_.data(), 0, words_of(type));
  each_part(*schema_, {&type}, words, [&](Part part) {
    if (part.type->kind == ValueKind::Big) simplify_big(part, words_.data());
    if (is_scalar(*part.type)) counts_[part.position()] = hidden == nullptr || !hidden[part.position()];
    return true;
  });
  for_each_leaf(*schema_, type, [&](const Leaf& leaf) {
    const int32_t width = one_hot_width(leaf.scalar);
    for (int32_t word = leaf.offset; word < leaf.offset + leaf.count; ++word, out += greatest_of(width, 1)) {
      const auto at = static_cast<size_t>(word);
      if (counts_[at]) out[width != 0 ? words_[at] : 0] = width != 0 ? 1 : number_of(leaf.scalar, words_[at]);
    }
  });
  return out;
}

float* Encoding::write_objects(World* world, float* out) {
  for (int32_t type = 0; type < world->tables; ++type) {
    const Rows& rows = rows_[static_cast<size_t>(type)];
    const List<VariableInfo>& fields = schema_->object_types[type].fields;
    for (int32_t row = 0; row < rows.seen; ++row) {
      const Word id = ids_[static_cast<size_t>(rows.first) + static_cast<size_t>(row)];
      *out++ = 1;
      for (int32_t field = 0; field < fields.size; ++field) {
        const TypeInfo& held = schema_->types[fields[field].type];
        if (is_secret_) {
          const size_t at = view_.image().find(id)->offset + static_cast<size_t>(fields[field].offset);
          out = write_value(held, view_.image().words.data() + at, view_.hidden() + at, out);
        } else {
          read_fields(world, type, id, field, field + 1, read_.data());
          out = write_value(held, read_.data(), nullptr, out);
        }
      }
    }
    out += rows.features * (rows.capacity - rows.seen);
  }
  return out;
}

void Encoding::observe(World* world, int32_t seat, float* out) {
  float* const end = out + features_;
  if (is_all_stored_) {
    for (const GlobalRun& run : globals_) out = write_stored(world, run, out, end);
    for (int32_t each = 0; each < seats_; ++each) out[each] = each == seat ? 1 : 0;
    return;
  }
  memset(out, 0, static_cast<size_t>(features_) * sizeof(float));
  const Word* seen = view_.image().words.data();
  for (const GlobalRun& run : globals_) {
    const VariableInfo& global = schema_->globals[run.global];
    if (run.leaf >= 0) {
      out = write_stored(world, run, out, end);
    } else if (is_secret_) {
      out = write_value(schema_->types[global.type], seen + global.offset, view_.hidden() + global.offset, out);
    } else {
      engine_of(world).read_global(run.global, read_.data());
      out = write_value(schema_->types[global.type], read_.data(), nullptr, out);
    }
  }
  out = write_objects(world, out);
  for (const SeenFormula& formula : view_.formulas()) {
    const TypeInfo& type = schema_->types[schema_->functions[formula.function].result];
    out = write_value(type, seen + formula.offset, view_.hidden() + formula.offset, out);
  }
  if (seats_ > 0) out[seat] = 1;
}

void Encoding::mark(Move first, size_t count, size_t stride, uint8_t* mask) const {
  const Action& action = actions_[static_cast<size_t>(first.function)];
  const Digit* digits = digits_.data() + action.first_digit;
  const Word* const end = first.arguments + count * stride;
  if (action.digits == 1 && digits->reference == nullptr) {
    const Word least = digits->least;
    uint8_t* own = mask + action.first_column;
    for (const Word* arguments = first.arguments; arguments != end; arguments += stride) own[*arguments - least] = 1;
    return;
  }
  for (const Word* arguments = first.arguments; arguments != end; arguments += stride) {
    int64_t column = action.first_column;
    for (int32_t at = 0; at < action.digits; ++at) {
      const Word word = digits[at].reference != nullptr ? row_of(*digits[at].reference, arguments[at]) : arguments[at];
      column += (word - digits[at].least) * digits[at].stride;
    }
    mask[column] = 1;
  }
}

Move Encoding::move_at(int64_t column) {
  size_t position = 0;
  for (size_t end = playable_.size(); position + 1 < end;) {
    const size_t middle = position + (end - position) / 2;
    actions_[static_cast<size_t>(playable_[middle])].first_column <= column ? position = middle : end = middle;
  }
  const Action& action = actions_[static_cast<size_t>(playable_[position])];
  column -= action.first_column;
  for (int32_t at = 0; at < action.digits; ++at) {
    const Digit& digit = digits_.data()[action.first_digit + at];
    const int64_t steps = digit.stride == 1 ? column : column / digit.stride;
    column -= steps * digit.stride;
    Word word = digit.least + steps;
    if (digit.reference != nullptr && word != 0) {
      const int32_t type = digit.reference->declaration;
      word = ids_.data()[word - 1 + (type < 0 ? 0 : rows_[static_cast<size_t>(type)].first)];
    }
    read_[static_cast<size_t>(at)] = word;
  }
  return {playable_[position], read_.data()};
}

}  // namespace rel
