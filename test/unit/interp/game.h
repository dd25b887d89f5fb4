// A program on the interpreter, with an allocator that counts and can be made to fail.
#pragma once

#include <gtest/gtest.h>

#include <algorithm>
#include <string>

#include "compiler/base/render.h"
#include "compiler/base/runtime_text.h"
#include "compiler/interp/interpreter.h"
#include "runtime/console/console.h"

namespace relc::interp_test {

inline std::unique_ptr<Program> checked(const std::string& text) {
  auto program = std::make_unique<Program>();
  Diagnostics diagnostics;
  const syntax::Module module = syntax::load("game.rel", diagnostics, {.overlay = {{"game.rel", text}}});
  check(module, evaluate_constant, *program, diagnostics);
  if (diagnostics.has_errors()) throw std::runtime_error(render(diagnostics, *module.sources));
  return program;
}

struct Memory {
  size_t used = 0;
  size_t peak = 0;
  int64_t allocations_left = -1;  ///< Negative for no limit.

  rel::Allocator allocator() {
    return {.allocate = [](void* user, size_t size) -> void* {
              Memory& memory = *static_cast<Memory*>(user);
              if (memory.allocations_left == 0) return nullptr;
              --memory.allocations_left;
              memory.peak = std::max(memory.peak, memory.used += size);
              return malloc(size);
            },
            .release =
                [](void* user, void* block, size_t size) {
                  static_cast<Memory*>(user)->used -= size;
                  free(block);
                },
            .user = this};
  }
};

struct Game {
  explicit Game(const std::string& text, InterpreterOptions options = {})
      : program(checked(text)), rules(*program, std::move(options)), world(rules.make_blank(memory.allocator())) {
    EXPECT_EQ(rel::start_world(*world, 0), rel::Status::Ok);
  }

  std::string say(std::string_view line) const {
    rel::TextBuffer out;
    rel::Console(*world).run(to_chars(line), out);
    return std::string(trim(to_string(out)));
  }

  Memory memory;
  std::unique_ptr<Program> program;
  Interpreter rules;
  rel::OwnedEngine world;
};

}  // namespace relc::interp_test
