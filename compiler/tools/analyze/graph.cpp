// Lays the graph out in three lanes, and writes it as SVG.
#include "compiler/tools/analyze/graph.h"

#include <algorithm>
#include <set>

#include "compiler/base/text.h"
#include "compiler/tools/analyze/phrases.h"

namespace relc::analyze {
namespace {

constexpr size_t kMostDrawnMoves = 60;
constexpr int kLetterWidth = 8;
constexpr int kBoxHeight = 28;
constexpr int kRowGap = 14;
constexpr int kPortPitch = 14;
constexpr int kColumnGap = 210;
constexpr int kTopMargin = 34;

struct Box {
  int top = 0;
  int height = kBoxHeight;

  int middle() const { return top + height / 2; }
  /// Where arrow `index` of `count` meets it.
  int port(size_t index, size_t count) const {
    return top + height * static_cast<int>(2 * index + 1) / static_cast<int>(2 * count);
  }
};

struct Lane {
  int left = 0;
  int width = 0;

  void fit(std::string_view label) { width = std::max(width, 24 + kLetterWidth * static_cast<int>(label.size())); }
  int right() const { return left + width; }
};

/// The resources on one side of the moves.
struct Side {
  Direction direction = Direction::Source;
  Lane lane;
  std::map<const Move*, std::vector<Flow>> flows;
  std::map<int32_t, Box> boxes;
};

class Drawing {
 public:
  explicit Drawing(const Economy& economy) : economy_(economy) {
    pick_moves();
    for (Side* side : {&spent_, &made_}) {
      for (const Flow& flow : flows_of(economy, side->direction)) {
        if (std::count(moves_.begin(), moves_.end(), flow.move) > 0) side->flows[flow.move].push_back(flow);
      }
    }
    lay_out_moves();
    lay_out_resources(spent_);
    lay_out_resources(made_);
    middle_.left = spent_.lane.right() + kColumnGap;
    made_.lane.left = middle_.right() + kColumnGap;
  }

  Html html() {
    Html shapes = heading(spent_.lane, "spends") + heading(middle_, "move") + heading(made_.lane, "makes");
    for (const bool in_loop : {false, true}) {
      for (const Move* move : moves_) {
        if (looping_.contains(move) == in_loop)
          shapes += tag(in_loop ? "g.flow.looping" : "g.flow", move_shapes(*move));
      }
    }
    for (const Side* side : {&spent_, &made_}) {
      for (const auto& [resource, box] : side->boxes) {
        shapes += tag("g.resource", labelled(side->lane, box, economy_.resources[resource].name, kBoxHeight / 2.0));
      }
    }
    const int width = made_.lane.right() + 4;
    Html graph = tag("div.scroll", tag("svg.economy", shapes,
                                       {{"viewBox", concat("-2 0 ", width, ' ', height_)},
                                        {"width", static_cast<double>(width)},
                                        {"role", "img"},
                                        {"aria-label", "What each move spends and makes"}}));
    const size_t hidden = economy_.moves.size() - moves_.size();
    if (hidden > 0)
      graph += tag("p.muted", concat("Not drawn: ", counted(static_cast<int64_t>(hidden), "more move"), '.'));
    return graph;
  }

 private:
  void pick_moves() {
    for (const Move& move : economy_.moves) {
      moves_.push_back(&move);
      for (const ProfitLoop& loop : economy_.loops) {
        const auto is_it = [&](const Step& step) { return step.move == move.call; };
        if (std::any_of(loop.recipe.begin(), loop.recipe.end(), is_it)) looping_.insert(&move);
      }
    }
    if (moves_.size() <= kMostDrawnMoves) return;
    const auto order = [&](const Move* move) { return std::pair(!looping_.contains(move), move); };
    std::sort(moves_.begin(), moves_.end(), [&](const Move* a, const Move* b) { return order(a) < order(b); });
    moves_.resize(kMostDrawnMoves);
  }

  void lay_out_moves() {
    for (const Move* move : moves_) {
      const auto ports = static_cast<int>(std::max(spent_.flows[move].size(), made_.flows[move].size()));
      const Box& box = move_boxes_[move] = {height_, std::max(kBoxHeight, ports * kPortPitch)};
      height_ += box.height + kRowGap;
      middle_.fit(move->call);
    }
  }

  /// Each resource sits level with the middle of its moves, as far as those above it allow, which keeps crossings few.
  void lay_out_resources(Side& side) {
    std::map<int32_t, std::pair<int, int>> levels;
    for (const auto& [move, flows] : side.flows) {
      for (const Flow& flow : flows) {
        levels[flow.resource].first += move_boxes_[move].middle();
        ++levels[flow.resource].second;
      }
    }
    std::set<std::pair<int, int32_t>> wishes;
    for (const auto& [resource, level] : levels) wishes.emplace(level.first / level.second - kBoxHeight / 2, resource);
    int free_from = kTopMargin;
    side.lane.fit("spends");
    for (const auto& [top, resource] : wishes) {
      side.boxes[resource].top = std::max(top, free_from);
      free_from = side.boxes[resource].top + kBoxHeight + kRowGap;
      side.lane.fit(economy_.resources[resource].name);
    }
    height_ = std::max(height_, free_from);
    const auto is_higher = [&](const Flow& a, const Flow& b) {
      return side.boxes[a.resource].top < side.boxes[b.resource].top;
    };
    for (auto& [move, flows] : side.flows) std::sort(flows.begin(), flows.end(), is_higher);
  }

  static Html text(std::string_view name, const Html& content, double x, double y) {
    return tag(name, content, {{"x", x}, {"y", y}});
  }
  static Html heading(const Lane& lane, const Html& title) {
    return text("text.muted", title, lane.left + lane.width / 2.0, 14);
  }

  static Html labelled(const Lane& lane, const Box& box, const Html& label, double radius) {
    const Html outline = tag("rect", {},
                             {{"x", 1.0 * lane.left},
                              {"y", 1.0 * box.top},
                              {"width", 1.0 * lane.width},
                              {"height", 1.0 * box.height},
                              {"rx", radius}});
    return outline + text("text.mono", label, lane.left + lane.width / 2.0, box.middle());
  }

  static Html arrow(int x0, int y0, int x1, int y1, bool varies) {
    const int bend = (x0 + x1) / 2;
    const std::string curve = concat('M', x0, ' ', y0, 'C', bend, ' ', y0, ' ', bend, ' ', y1, ' ', x1 - 8, ' ', y1);
    return tag(varies ? "path.edge.varies" : "path.edge", {}, {{"d", curve}}) +
           tag("path.head", {}, {{"d", concat('M', x1, ' ', y1, "l-9 -4v8z")}});
  }

  Html move_shapes(const Move& move) {
    const Box& box = move_boxes_[&move];
    Html shapes;
    for (Side* side : {&spent_, &made_}) {
      const std::vector<Flow>& flows = side->flows[&move];
      for (size_t i = 0; i < flows.size(); ++i) {
        const int port = box.port(i, flows.size());
        const int level = side->boxes[flows[i].resource].middle();
        const bool varies = flows[i].size.empty();
        const bool is_in = side == &spent_;
        shapes += is_in ? arrow(spent_.lane.right(), level, middle_.left, port, varies)
                        : arrow(middle_.right(), port, made_.lane.left, level, varies);
        if (!varies)
          shapes += text(is_in ? "text.amount.in" : "text.amount", flows[i].size,
                         is_in ? middle_.left - 16 : middle_.right() + 10, port);
      }
    }
    return shapes + labelled(middle_, box, move.call, 4);
  }

  const Economy& economy_;
  std::vector<const Move*> moves_;
  std::set<const Move*> looping_;
  std::map<const Move*, Box> move_boxes_;
  Side spent_{Direction::Sink};
  Lane middle_;
  Side made_{Direction::Source};
  int height_ = kTopMargin;
};

}  // namespace

Html economy_graph(const Economy& economy) { return Drawing(economy).html(); }

}  // namespace relc::analyze
