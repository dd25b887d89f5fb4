// The values of number tokens.
#include <algorithm>
#include <charconv>
#include <limits>
#include <string>

#include "compiler/base/diagnostics/syntax.def"
#include "compiler/syntax/literals.h"
#include "runtime/engine/word.h"
#include "runtime/text/big_text.h"

namespace relc::syntax {
namespace {

constexpr size_t kFixedPlaces = 6;

class NumberReader {
 public:
  NumberReader(Builder& builder, Expr& literal, const Token* token)
      : builder_(builder),
        literal_(literal),
        span_(builder.span(token)),
        written_(builder.text(token)),
        plain_(written_) {
    std::erase(plain_, '_');
  }

  void read() {
    if (written_.starts_with("0x")) return read_bits(16);
    if (written_.starts_with("0b")) return read_bits(2);
    const std::string_view whole = take_digits();
    const bool has_point = take(".");
    const std::string_view places = take_digits();
    const size_t before_exponent = at_;
    if (take("eE")) {
      take("+-");
      if (take_digits().empty()) at_ = before_exponent;
    }
    const bool has_exponent = at_ > before_exponent;
    const std::string_view suffix = std::string_view(plain_).substr(at_);

    if (!suffix.empty() && suffix != "f") {
      explain_suffix(suffix);
    } else if (whole.empty()) {
      malformed().fix("write a digit before the point", span_, concat('0', written_));
    } else if (has_point && places.empty()) {
      malformed().fix("write a digit after the point", span_, concat(whole, ".0", plain_.substr(whole.size() + 1)));
    } else if (suffix == "f") {
      read_float();
    } else if (has_exponent) {
      read_big();
    } else if (has_point) {
      read_fixed(whole, places);
    } else if (!store(ExprKind::Int, whole)) {
      too_large("int").note("an `int` runs from `MIN_INT` to `MAX_INT`, which is 9223372036854775807");
    }
  }

 private:
  bool take(std::string_view letters) {
    if (at_ == plain_.size() || letters.find(plain_[at_]) == std::string_view::npos) return false;
    ++at_;
    return true;
  }

  std::string_view take_digits() {
    const size_t start = at_;
    at_ = std::min(plain_.find_first_not_of("0123456789", at_), plain_.size());
    return std::string_view(plain_).substr(start, at_ - start);
  }

  Diagnostic& malformed() { return builder_.report(diag::kMalformedNumber, span_, abridge(written_)); }
  Diagnostic& too_large(std::string_view type) {
    return builder_.report(diag::kNumberDoesNotFit, span_, abridge(written_), type);
  }

  void explain_suffix(std::string_view suffix) {
    Diagnostic& error = malformed();
    if (suffix == "F") {
      error.fix("a `float` ends in a small `f`", span_, concat(written_.substr(0, written_.size() - 1), 'f'));
    } else {
      error.note("numbers are written as `12`, `1_000`, `0xFF`, `0b101`, `0.25`, `0.25f` or `1e100`");
    }
  }

  bool store(ExprKind kind, std::string_view digits) {
    if (std::from_chars(digits.data(), digits.data() + digits.size(), literal_.value).ec != std::errc()) return false;
    literal_.kind = kind;
    return true;
  }

  void read_bits(int base) {
    uint64_t bits = 0;
    const char* end = plain_.data() + plain_.size();
    const auto [stop, error] = std::from_chars(plain_.data() + 2, end, bits, base);
    if (stop != end || error == std::errc::invalid_argument) {
      malformed().note(base == 16 ? "`0x` is followed by the digits 0 to 9 and A to F"
                                  : "`0b` is followed by 0s and 1s");
    } else if (error != std::errc()) {
      too_large("int").note("an `int` has 64 bits");
    } else {
      literal_.kind = ExprKind::Int;
      literal_.value = static_cast<int64_t>(bits);
    }
  }

  void read_fixed(std::string_view whole, std::string_view places) {
    if (places.size() > kFixedPlaces) {
      builder_.report(diag::kTooManyPlaces, span_, abridge(written_))
          .fix("round it, or make it a `float`", span_, concat(written_, 'f'));
    } else if (!store(ExprKind::Fixed, concat(whole, places, std::string(kFixedPlaces - places.size(), '0')))) {
      too_large("fixed").note("the largest `fixed` is 9223372036854.775807");
    }
  }

  void read_big() {
    rel::Big value;
    if (rel::parse_big({plain_.data(), plain_.size()}, value) != rel::Parsed::Ok) {
      too_large("big").note("a `big` has a binary exponent of at most 2^60");
      return;
    }
    literal_.kind = ExprKind::Big;
    literal_.value = value.significand;
    literal_.scale = value.scale;
  }

  void read_float() {
    float value = 0;
    if (std::from_chars(plain_.data(), plain_.data() + at_, value).ec != std::errc()) {
      too_large("float").note("a `float` that is not zero lies between 1e-45f and 3.4028235e38f");
      return;
    }
    literal_.kind = ExprKind::Float;
    literal_.value = rel::word_from_float(value);
  }

  Builder& builder_;
  Expr& literal_;
  Span span_;
  std::string_view written_;
  std::string plain_;  ///< Without underscores.
  size_t at_ = 0;
};

}  // namespace

void read_number(Builder& builder, Expr& literal, const Token* token) { NumberReader(builder, literal, token).read(); }

}  // namespace relc::syntax
