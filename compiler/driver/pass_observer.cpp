#include "compiler/driver/pass_observer.h"

#include <algorithm>
#include <stdexcept>

#include "compiler/base/text.h"
#include "compiler/ir/print.h"
#include "compiler/ir/verify.h"

namespace relc {

void verify_after(std::string_view pass, const ir::Function& function, IrForm form) {
  const std::string fault = ir::verify(function, form == IrForm::Lowered);
  if (!fault.empty())
    throw std::logic_error(concat("the IR of ", function.name, " is wrong after ", pass, ": ", fault));
}

void PassObserver::after(std::string_view pass, const ir::Function& function) const {
  print_after(pass, function);
  if (options_.verify) verify_after(pass, function, IrForm::Structured);
}

void PassObserver::print_after(std::string_view pass, const ir::Function& function) const {
  const auto asks = [&](const std::string& name) { return name == pass || name == kEveryPass; };
  if (std::ranges::any_of(options_.print_after, asks)) {
    options_.print(concat("// after ", pass, "\n", ir::print(function, program_)));
  }
}

}  // namespace relc
