#include "compiler/optimise/report.h"

#include <algorithm>
#include <utility>

namespace relc::optimise {

void FunctionReport::add(Remark remark) {
  if (std::ranges::find(remarks, remark) == remarks.end()) remarks.push_back(std::move(remark));
}

}  // namespace relc::optimise
