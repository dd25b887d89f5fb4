// `big`s as decimal text.
#pragma once

#include "runtime/engine/big.h"
#include "runtime/text/number.h"

namespace rel {

/// The fewest digits that read back the same: `12292.0` from 10^-6 up to 10^21, and otherwise `1.5e300`.
void write_big(TextBuffer& out, Big number);

/// Reads what `parse_number` does, and rounds it to nearest. One that is too small is 0.
Parsed parse_big(Chars text, Big& out);

}  // namespace rel
