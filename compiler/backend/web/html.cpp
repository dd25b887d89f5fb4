// Builds HTML and inline SVG in which text stays text.
#include "compiler/backend/web/html.h"

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>

#include "compiler/base/text.h"
#include "embedded/theme_css.h"

namespace relc {

Html::Html(std::string_view text) : markup_(escape_html(text)) {}

Html Html::raw(std::string_view markup) {
  Html html;
  html.markup_ = markup;
  return html;
}

Html& Html::operator+=(const Html& other) {
  markup_ += other.markup_;
  return *this;
}

Attribute::Attribute(std::string_view name, double value) : name(name) {
  std::array<char, 32> digits{};
  this->value.assign(digits.data(), std::to_chars(digits.begin(), digits.end(), std::round(value * 100) / 100).ptr);
}

Html tag(std::string_view name, const Html& content, std::initializer_list<Attribute> attributes) {
  const size_t dot = name.find('.');
  const std::string element(name.substr(0, dot));
  std::string start = "<" + element;
  if (dot != std::string_view::npos) {
    std::string classes(name.substr(dot + 1));
    std::replace(classes.begin(), classes.end(), '.', ' ');
    start += " class=\"" + classes + '"';
  }
  for (const Attribute& attribute : attributes) {
    start += " " + std::string(attribute.name) + "=\"" + escape_html(attribute.value) + '"';
  }
  return Html::raw(start + ">" + content.markup() + "</" + element + ">");
}

std::string html_document(std::string_view title, const Html& body, std::string_view style) {
  // The empty icon stops a browser from asking the server for one.
  const Html head = Html::raw(
                        "<meta charset=\"utf-8\">\n"
                        "<meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n"
                        "<link rel=\"icon\" href=\"data:,\">\n") +
                    tag("title", title) + tag("style", Html::raw(embedded::theme_css()) + Html::raw(style));
  return "<!doctype html>\n" + tag("html", tag("head", head) + "\n" + tag("body", body), {{"lang", "en"}}).markup() +
         "\n";
}

}  // namespace relc
