#include "runtime/table/trace_fit.h"

namespace rel {
namespace {

uint64_t distance_between(Word low, Word high) { return static_cast<uint64_t>(high) - static_cast<uint64_t>(low); }

/// A saturated reach may stand for more, so it is never within any room.
bool is_within(uint64_t reach, uint64_t room) { return reach <= room && reach != UINT64_MAX; }

bool stays_a_word(const Polynomial& value, uint64_t cycles) {
  const Reach reach = value.reach(cycles);
  return is_within(reach.up, distance_between(value.now(), INT64_MAX)) &&
         is_within(reach.down, distance_between(INT64_MIN, value.now()));
}

bool keeps_order(Polynomial a, const Polynomial& b, uint64_t cycles) {
  if (!a.subtract_changes(b)) return false;
  const Reach gain = a.reach(cycles);
  if (a.now() == b.now()) return gain.up == 0 && gain.down == 0;
  return a.now() < b.now() ? gain.up < distance_between(a.now(), b.now())
                           : gain.down < distance_between(b.now(), a.now());
}

}  // namespace

Word shape_of_note(const TracedNote& note) {
  switch (kind_of_note(note)) {
    case TraceNote::Compare: return (note.a < note.b ? 1 : 0) - (note.a > note.b ? 1 : 0);
    case TraceNote::Product: return 0;
    case TraceNote::Pin:
    case TraceNote::Spoil:
    case TraceNote::Store:
    case TraceNote::Settle: break;
  }
  return note.a;
}

TraceFit::TraceFit(const Trace& trace, int64_t period, int degree) : degree_(degree) {
  const auto end_of_cycle = [&](int64_t back) {
    const int64_t iterations = static_cast<int64_t>(trace.iterations.size) - back * period;
    return iterations == 0 ? 0 : trace.iterations.data[iterations - 1].end;
  };
  length_ = end_of_cycle(0) - end_of_cycle(1);
  latest_ = trace.notes.data + end_of_cycle(1);
  for (int back = 1; back < degree + 2; ++back) is_regular_ &= end_of_cycle(back) - end_of_cycle(back + 1) == length_;
}

bool TraceFit::fit(size_t index, Polynomial& a, Polynomial& b) const {
  Word as[kHighestDegree + 2] = {};
  Word bs[kHighestDegree + 2] = {};
  const TracedNote* note = latest_ + index;
  for (int back = 0; back < degree_ + 2; ++back) {
    const TracedNote& earlier = *(note - static_cast<size_t>(back) * length_);
    if (earlier.kind != note->kind || shape_of_note(earlier) != shape_of_note(*note)) return false;
    as[back] = earlier.a;
    bs[back] = earlier.b;
  }
  return a.fit(as, degree_) && b.fit(bs, degree_);
}

bool TraceFit::holds(int64_t& work) const {
  Polynomial a;
  Polynomial b;
  for (size_t index = 0; is_regular_ && index < length_; ++index) {
    ++work;
    if (!fit(index, a, b)) return false;
    const TraceNote kind = kind_of_note(latest_[index]);
    if (kind == TraceNote::Product && a.degree() + b.degree() > degree_) return false;
    if (kind == TraceNote::Settle && b.degree() > 0) return false;
  }
  return is_regular_;
}

uint64_t TraceFit::safe_cycles(uint64_t least, uint64_t most) const {
  Polynomial a;
  Polynomial b;
  for (size_t index = 0; index < length_; ++index) {
    fit(index, a, b);
    if (a.degree() == 0 && b.degree() == 0) continue;
    const bool compares = kind_of_note(latest_[index]) == TraceNote::Compare;
    const auto is_safe = [&](uint64_t cycles) {
      return stays_a_word(a, cycles) && stays_a_word(b, cycles) && (!compares || keeps_order(a, b, cycles));
    };
    if (is_safe(most)) continue;
    if (!is_safe(least)) return 0;
    uint64_t safe = least;
    while (most - safe > 1) {
      const uint64_t middle = safe + (most - safe) / 2;
      (is_safe(middle) ? safe : most) = middle;
    }
    most = safe;
  }
  return most;
}

void TraceFit::skip(uint64_t cycles) const {
  Polynomial address;
  Polynomial value;
  for (size_t index = 0; index < length_; ++index) {
    const TracedNote& note = latest_[index];
    if (kind_of_note(note) < TraceNote::Store) continue;
    fit(index, address, value);
    store_word(storage_of_note(note), address_of_note(note), 0, value.after(cycles));
  }
}

}  // namespace rel
