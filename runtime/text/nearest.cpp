// Edit distance between names.
#include "runtime/text/nearest.h"

namespace rel {
namespace {

constexpr size_t kEditCost = 16;
constexpr size_t kCaseCost = 1;
constexpr size_t kComparedLength = 64;

size_t least(size_t a, size_t b) { return a < b ? a : b; }

size_t change_cost(char a, char b) {
  if (a == b) return 0;
  return to_lower(a) == to_lower(b) ? kCaseCost : kEditCost;
}

size_t edit_cost(Chars a, Chars b) {
  a = a.first(least(a.size, kComparedLength));
  b = b.first(least(b.size, kComparedLength));
  size_t rows[3][kComparedLength + 1] = {};
  for (size_t i = 0; i <= a.size; ++i) {
    size_t* row = rows[i % 3];
    const size_t* previous = rows[(i + 2) % 3];
    const size_t* before_previous = rows[(i + 1) % 3];
    for (size_t j = 0; j <= b.size; ++j) {
      row[j] = (i + j) * kEditCost;
      if (i == 0 || j == 0) continue;
      row[j] = least(least(previous[j], row[j - 1]) + kEditCost, previous[j - 1] + change_cost(a[i - 1], b[j - 1]));
      if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1]) {
        row[j] = least(row[j], before_previous[j - 2] + kEditCost);
      }
    }
  }
  return rows[a.size % 3][b.size];
}

}  // namespace

void NearestName::consider(Chars candidate) {
  if (candidate.empty()) return;
  const size_t cost = edit_cost(wanted_, candidate);
  if (cost >= cost_) return;
  cost_ = cost;
  nearest_ = candidate;
}

bool NearestName::is_close() const {
  const size_t edits = cost_ / kEditCost;
  return edits < wanted_.size && edits <= (least(wanted_.size, kComparedLength) + 1) / 3;
}

void NearestName::write_hint(TextBuffer& out) const {
  if (is_close()) {
    out << "; did you mean `" << nearest_ << "`?";
  } else if (!nearest_.empty()) {
    out << "; the nearest name is `" << nearest_ << '`';
  }
}

}  // namespace rel
