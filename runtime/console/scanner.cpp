// The console's scanner.
#include "runtime/console/scanner.h"

namespace rel {

Chars Scanner::rest() {
  for (;;) {
    if (is_space(rest_[0])) {
      take(1);
    } else if (rest_.starts_with("//")) {
      take(rest_.size);
    } else if (rest_.starts_with("/*")) {
      size_t end = 2;
      while (end < rest_.size && !rest_.from(end).starts_with("*/")) ++end;
      if (end == rest_.size) return rest_;
      take(end + 2);
    } else {
      return rest_;
    }
  }
}

Chars Scanner::take(size_t count) {
  const Chars taken = rest_.first(count);
  rest_ = rest_.from(count);
  return taken;
}

bool Scanner::eat(char sign) { return peek() == sign && !take(1).empty(); }

Chars Scanner::name() {
  if (!is_name_start(peek())) return {};
  size_t size = 0;
  while (is_name_part(rest_[size])) ++size;
  return take(size);
}

Chars Scanner::digits() {
  if (!is_digit(peek())) return {};
  size_t size = 0;
  while (is_digit(rest_[size]) || rest_[size] == '_') ++size;
  return take(size);
}

Chars Scanner::number() {
  if (!is_digit(peek())) return {};
  const auto clings = [&](size_t at) {
    const bool is_exponent_sign = (rest_[at] == '-' || rest_[at] == '+') && to_lower(rest_[at - 1]) == 'e';
    return is_name_part(rest_[at]) || ((rest_[at] == '.' || is_exponent_sign) && is_digit(rest_[at + 1]));
  };
  size_t size = 1;
  while (clings(size)) ++size;
  return take(size);
}

}  // namespace rel
