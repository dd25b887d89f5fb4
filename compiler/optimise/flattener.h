// Flattens loops whose iterations share nothing but totals.
#pragma once

#include "compiler/optimise/linearizer.h"

namespace relc::optimise {

class Flattener : public Linearizer {
 public:
  Flattener(const Unit& unit, const std::vector<Node*>& loops) : Linearizer(unit, loops) {}

  FlatLoop run();

 protected:
  Node* read(const Node& old) override;
  void write(const Node& old) override;
  Node* value(const Node& old) override;
  void stop_at(const Node& old) override;

  /// Called once the body has been followed, and before the cells get their last values.
  virtual void finish_path() {}

  /// The key of the cell that a load or store of something that the loops change is about; or none, with an obstacle.
  virtual std::optional<Key> cell_of(const Node& access);

  static Ty type_of_access(const Node& access);

 private:
  bool is_own_field(const Node& access) const;
  Obstacle why_not_a_cell(const Node& access, bool is_own) const;
  FlatLoop::Cell new_cell(const Node& access, Key key, bool is_own);
  Node* gain_of(Node* value, const FlatLoop::Cell& total);
  void find_gain(FlatLoop::Cell& total);
  void finish_cell(FlatLoop::Cell cell, Node* value, Node* live);

  std::unordered_map<const Node*, Node*> gains_;
};

}  // namespace relc::optimise
