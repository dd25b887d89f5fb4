// The LLVM back end's steps, in order.
#include "compiler/backend/llvm/compile.h"

#include <llvm/IR/DiagnosticInfo.h>
#include <llvm/Object/ArchiveWriter.h>
#include <llvm/Support/ThreadPool.h>

#include "compiler/backend/llvm/dispatch.h"
#include "compiler/backend/llvm/exports.h"
#include "compiler/backend/llvm/machine.h"
#include "compiler/ir/walk.h"

namespace relc {
namespace {

/// In nodes. Each part has its own copy of the runtime's inline functions.
constexpr int64_t kPartSize = 12000;

/// For the return address, and for the red zone of a leaf.
constexpr int64_t kFrameSlack = 16;

/// Some of the functions, which become one file.
struct Part {
  std::vector<const ir::Function*> functions;  ///< Empty for all of them.
  bool is_cold = false;
  std::string file;
  std::map<std::string, int64_t> frames;  ///< The bytes of stack that each symbol takes.
};

/// The first has the cold functions, and the exports with them.
std::vector<Part> divide(const ir::Module& code, CodeForm form) {
  std::vector<Part> parts(1);
  if (!code.is_large || form != CodeForm::RulesObject) return parts;
  parts[0].is_cold = true;
  int64_t size = kPartSize;
  for (const ir::Function* function : code.functions) {
    if (!function->is_cold && size >= kPartSize) {
      parts.emplace_back();
      size = 0;
    }
    (function->is_cold ? parts.front() : parts.back()).functions.push_back(function);
    size += function->is_cold ? 0 : ir::size_of(function->body);
  }
  if (parts[0].functions.empty()) parts.erase(parts.begin());
  return parts;
}

void add_rules(const LoweredGame& game, const Target& target, const Part& part, bool has_exports,
               llvm::Module& module) {
  const Architecture architecture = target.platform->architecture;
  // So that a host's debugger, profiler and crash handler can walk through the rules.
  if (architecture != Architecture::Wasm) module.setUwtable(llvm::UWTableKind::Async);
  RuntimeLibrary runtime(target.platform->bitcode, module);
  const TranslatedFunctions functions =
      translate(game.code, module, runtime, {part.functions, game.has_lines ? &game.plan.program() : nullptr});
  for (const ir::Function* function : game.code.functions) {
    llvm::Function& translated = *functions.at(function);
    const bool has_choice = architecture == Architecture::X86 && target.cpu.empty() && target.optimise;
    if (has_choice && function->role == ir::Role::Kernel && !translated.isDeclaration())
      add_cpu_dispatch(translated, runtime, game.code.is_large);
  }
  if (has_exports) add_exports(game, functions, module, runtime);
  runtime.link_inline_functions();
}

/// LLVM tells of a frame's size only as a warning.
void measure_frames(llvm::Module& module, Part& part) {
  for (llvm::Function& function : module) {
    if (!function.isDeclaration()) function.addFnAttr("warn-stack-size", "0");
  }
  module.getContext().setDiagnosticHandlerCallBack(
      [](const llvm::DiagnosticInfo* info, void* into) {
        const auto* frame = llvm::dyn_cast<llvm::DiagnosticInfoStackSize>(info);
        if (frame != nullptr)
          static_cast<Part*>(into)->frames[frame->getFunction().getName().str()] =
              static_cast<int64_t>(frame->getStackSize());
        if (info->getSeverity() == llvm::DS_Error) llvm::report_fatal_error("LLVM could not compile the rules");
      },
      &part);
}

void find_deepest_chain(const ir::Module& code, const std::vector<Part>& parts, CompiledGame& compiled) {
  std::map<std::string, int64_t> frames;
  for (const Part& part : parts) {
    for (const auto& [symbol, bytes] : part.frames) {
      // A kernel's copies have a second dot in their names.
      int64_t& frame = frames[symbol.substr(0, symbol.find('.', symbol.find('.') + 1))];
      frame = std::max(frame, bytes);
    }
  }
  std::map<const ir::Function*, int64_t> depths;
  for (const ir::Function* function : code.functions) {
    int64_t deepest = 0;
    ir::each_node(function->body, [&](const ir::Node* node) {
      if (node->op == ir::Op::Call) deepest = std::max(deepest, depths.at(node->as<ir::Call>().callee));
      if (node->op == ir::Op::Code) deepest = std::max(deepest, depths.at(node->as<ir::Code>().function));
    });
    const int64_t depth = depths[function] = deepest + frames[symbol_of(*function)] + kFrameSlack;
    if (depth <= compiled.stack_bytes) continue;
    compiled.stack_bytes = depth;
    compiled.deepest = function->source;
  }
}

std::string compile_part(const LoweredGame& game, const Target& target, CodeForm form, Part& part, bool has_exports) {
  const Machine machine({target.platform, target.cpu, target.optimise && !part.is_cold});
  llvm::LLVMContext context;
  context.setDiscardValueNames(form != CodeForm::LlvmText);
  const std::string source(game.plan.program().sources->file(0).base_name());
  const std::unique_ptr<llvm::Module> module = machine.make_module(source, context);
  add_rules(game, target, part, has_exports, *module);
  machine.optimise(*module, game.code.is_large);

  if (form == CodeForm::LlvmText) {
    std::string text;
    llvm::raw_string_ostream(text) << *module;
    return text;
  }
  if (form == CodeForm::Assembly) return machine.emit_assembly(*module);
  measure_frames(*module, part);
  // The rest of the runtime was optimised when relc was built.
  if (form != CodeForm::RulesObject) RuntimeLibrary(target.platform->bitcode, *module).link_everything();
  return machine.emit_object(*module);
}

}  // namespace

std::string archive_of(const std::string& object) {
  const llvm::NewArchiveMember member(llvm::MemoryBufferRef(object, "rules.o"));
  const auto archive = llvm::cantFail(llvm::writeArchiveToBuffer(member, llvm::SymtabWritingMode::NormalSymtab,
                                                                 llvm::object::Archive::K_GNU,
                                                                 /*Deterministic=*/true, /*Thin=*/false));
  return archive->getBuffer().str();
}

CompiledGame compile_game(const LoweredGame& game, const Target& target, CodeForm form, unsigned threads) {
  std::vector<Part> parts = divide(game.code, form);
  const auto compile = [&](size_t index) {
    parts[index].file = compile_part(game, target, form, parts[index], index == 0);
  };
  if (parts.size() == 1) {
    compile(0);
  } else {
    llvm::DefaultThreadPool pool(llvm::hardware_concurrency(threads));
    for (size_t index = 0; index < parts.size(); ++index) pool.async(compile, index);
    pool.wait();
  }
  CompiledGame compiled;
  find_deepest_chain(game.code, parts, compiled);
  for (Part& part : parts) compiled.files.push_back(std::move(part.file));
  return compiled;
}

}  // namespace relc
