#include "compiler/lower/kernel_writer.h"

namespace relc::lower {

void KernelWriter::fast_forward(const Node& old) {
  ir_.count(number(0), value(old.args[0]), [&](Node*) { region(old.body); });
}
void KernelWriter::trace(const Node&, Node*) {}
void KernelWriter::trace_store(const Element&, bool) {}

}  // namespace relc::lower
