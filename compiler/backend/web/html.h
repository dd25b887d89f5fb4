// Builds HTML and inline SVG in which text stays text.
#pragma once

#include <initializer_list>
#include <string>
#include <string_view>

namespace relc {

/// A piece of markup. A string becomes one by being escaped, so only `raw` can let a user's text act as markup.
class Html {
 public:
  Html() = default;
  Html(std::string_view text);
  Html(const std::string& text) : Html(std::string_view(text)) {}
  Html(const char* text) : Html(std::string_view(text)) {}
  static Html raw(std::string_view markup);

  Html& operator+=(const Html& other);
  friend Html operator+(Html left, const Html& right) { return left += right; }

  bool empty() const { return markup_.empty(); }
  const std::string& markup() const { return markup_; }

 private:
  std::string markup_;
};

struct Attribute {
  Attribute(std::string_view name, std::string_view value) : name(name), value(value) {}
  /// Rounded to two places, which is enough for a coordinate.
  Attribute(std::string_view name, double value);

  std::string_view name;
  std::string value;
};

/// An element with an end tag. Classes follow the name: `tag("td.number.muted", "0")`.
Html tag(std::string_view name, const Html& content = {}, std::initializer_list<Attribute> attributes = {});

/// A whole document that needs no other file: the shared theme (theme.css lists its classes), then `style`.
std::string html_document(std::string_view title, const Html& body, std::string_view style = {});

}  // namespace relc
