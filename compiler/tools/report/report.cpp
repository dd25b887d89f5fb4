// The parts that the commands' HTML reports share.
#include "compiler/tools/report/report.h"

namespace relc {

Html report_section(std::string_view heading, const Html& content) {
  return tag("section", tag("h2", heading) + content) + "\n";
}

Html report_card(const Html& heading, const Html& content) {
  return tag("div.card", tag("h3", heading) + content) + "\n";
}

Html report_figures(const std::vector<Figure>& figures) {
  Html items;
  for (const Figure& figure : figures) {
    items += tag("div.figure", tag("b", figure.value) + tag("span.muted", figure.label));
  }
  return tag("div.card.row.figures", items);
}

Html report_table(const std::vector<TableColumn>& columns, const std::vector<std::vector<Html>>& rows) {
  Html head;
  for (const TableColumn& column : columns) head += tag(column.is_number ? "th.number" : "th", column.heading);
  Html body;
  for (const std::vector<Html>& row : rows) {
    Html cells;
    for (size_t i = 0; i < row.size(); ++i) cells += tag(columns[i].is_number ? "td.number" : "td", row[i]);
    body += tag("tr", cells) + "\n";
  }
  return tag("div.scroll", tag("table", tag("thead", tag("tr", head)) + tag("tbody", body)));
}

std::string report_page(std::string_view title, std::string_view subtitle, const Html& content,
                        std::string_view style) {
  return html_document(title, tag("main", tag("header", tag("h1", title) + tag("p.muted", subtitle)) + content), style);
}

}  // namespace relc
