// The operations of the rules that C++ has no safe operator for. This file is pasted into emitted C++.
#pragma once

#include <stdint.h>

#include "runtime/engine/outcome.h"
#include "runtime/table/linkage.h"

// For a function that is not worth the compiler's time. GCC would give one with options of its own the default ones for
// floats too.
#if REL_EXTENSIONS && defined(__clang__)
#define REL_COLD __attribute__((noinline, optnone))
#elif REL_EXTENSIONS
#define REL_COLD __attribute__((noinline, cold))
#else
#define REL_COLD
#endif

namespace rel::rules {

constexpr int32_t kOk = static_cast<int32_t>(Status::Ok);
constexpr int32_t kRefused = static_cast<int32_t>(Status::Refused);
constexpr int32_t kFault = static_cast<int32_t>(Status::Fault);

constexpr int64_t site(Cause cause, int32_t file, int32_t line, int32_t text = 0) {
  return static_cast<int64_t>(Site::make(cause, file, line, text).bits);
}

/// Stops deduction, so that an operation works on 64 bits unless it names another type.
template <typename T>
struct OperandOf {
  using Type = T;
};
template <typename T>
using Operand = typename OperandOf<T>::Type;

/// A narrow operand is widened to 32 bits, since C++ would promote a narrow unsigned type to a signed one.
REL_ALWAYS_INLINE uint64_t as_unsigned(int64_t value) { return static_cast<uint64_t>(value); }
REL_ALWAYS_INLINE uint32_t as_unsigned(int32_t value) { return static_cast<uint32_t>(value); }

// `add`, `sub` and `mul` wrap. Where the rules could overflow, a check stands beside them.

template <typename T = int64_t>
REL_ALWAYS_INLINE T add(Operand<T> a, Operand<T> b) {
  return static_cast<T>(as_unsigned(a) + as_unsigned(b));
}
template <typename T = int64_t>
REL_ALWAYS_INLINE T sub(Operand<T> a, Operand<T> b) {
  return static_cast<T>(as_unsigned(a) - as_unsigned(b));
}
template <typename T = int64_t>
REL_ALWAYS_INLINE T mul(Operand<T> a, Operand<T> b) {
  return static_cast<T>(as_unsigned(a) * as_unsigned(b));
}

template <typename T = int64_t>
REL_ALWAYS_INLINE T div(Operand<T> a, Operand<T> b) {
  return static_cast<T>(a / b);
}
template <typename T = int64_t>
REL_ALWAYS_INLINE T rem(Operand<T> a, Operand<T> b) {
  return static_cast<T>(a % b);
}
template <typename T = int64_t>
REL_ALWAYS_INLINE T least(Operand<T> a, Operand<T> b) {
  return b < a ? b : a;
}
template <typename T = int64_t>
REL_ALWAYS_INLINE T most(Operand<T> a, Operand<T> b) {
  return b > a ? b : a;
}

/// Meant to have no branch.
template <typename T = int64_t>
REL_ALWAYS_INLINE T choose(bool condition, Operand<T> a, Operand<T> b) {
#if REL_EXTENSIONS && defined(__clang__)
  if (__builtin_unpredictable(condition)) return a;
  return b;
#else
  return condition ? a : b;
#endif
}
#if !defined(__clang__)
template <>
REL_ALWAYS_INLINE int64_t choose<int64_t>(bool condition, int64_t a, int64_t b) {
  return b ^ ((a ^ b) & -int64_t{condition});
}
#endif

REL_ALWAYS_INLINE int64_t shl(int64_t a, int64_t b) { return static_cast<int64_t>(as_unsigned(a) << (b & 63)); }
REL_ALWAYS_INLINE int64_t shr(int64_t a, int64_t b) { return a >> (b & 63); }
REL_ALWAYS_INLINE int64_t shr_unsigned(int64_t a, int64_t b) {
  return static_cast<int64_t>(as_unsigned(a) >> (b & 63));
}

REL_ALWAYS_INLINE bool add_overflows(int64_t a, int64_t b) {
#if REL_EXTENSIONS
  return __builtin_add_overflow(a, b, &a);
#else
  return ((add(a, b) ^ a) & (add(a, b) ^ b)) < 0;
#endif
}
REL_ALWAYS_INLINE bool sub_overflows(int64_t a, int64_t b) {
#if REL_EXTENSIONS
  return __builtin_sub_overflow(a, b, &a);
#else
  return ((a ^ b) & (a ^ sub(a, b))) < 0;
#endif
}

template <typename T>
REL_ALWAYS_INLINE T load(const void* array, int64_t index) {
  return static_cast<const T*>(array)[index];
}
template <typename T, typename Value>
REL_ALWAYS_INLINE void store(void* array, int64_t index, Value value) {
  static_cast<T*>(array)[index] = static_cast<T>(value);
}
REL_ALWAYS_INLINE void* offset(void* address, int64_t bytes) { return static_cast<char*>(address) + bytes; }

// Between a host's C values and words.

template <typename T>
void pack(const T* values, Word* words, int32_t count) {
  for (int32_t i = 0; i < count; ++i) words[i] = static_cast<Word>(values[i]);
}
inline void pack(const float* values, Word* words, int32_t count) {
  for (int32_t i = 0; i < count; ++i) words[i] = word_from_float(values[i]);
}

template <typename T>
void unpack(const Word* words, int32_t count, T* values) {
  for (int32_t i = 0; values != nullptr && i < count; ++i) values[i] = static_cast<T>(words[i]);
}
inline void unpack(const Word* words, int32_t count, float* values) {
  for (int32_t i = 0; values != nullptr && i < count; ++i) values[i] = float_from_word(words[i]);
}

inline bool are_members(const Word* words, int32_t count, Word members) {
  for (int32_t i = 0; i < count; ++i) {
    if (words[i] < 0 || words[i] >= members) return false;
  }
  return true;
}

}  // namespace rel::rules
