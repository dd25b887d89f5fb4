// The parts that the commands' HTML reports share. Build the rest with `tag`.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "compiler/backend/web/html.h"

namespace relc {

struct TableColumn {
  std::string heading;
  bool is_number = false;
};

/// A big number with a label under it.
struct Figure {
  std::string value;
  std::string label;
};

Html report_section(std::string_view heading, const Html& content);
Html report_card(const Html& heading, const Html& content);
Html report_figures(const std::vector<Figure>& figures);
/// Scrolls sideways when it is wider than the page.
Html report_table(const std::vector<TableColumn>& columns, const std::vector<std::vector<Html>>& rows);

/// The whole file. `style` is for the classes that this report alone needs.
std::string report_page(std::string_view title, std::string_view subtitle, const Html& content,
                        std::string_view style = {});

}  // namespace relc
