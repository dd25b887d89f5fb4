// Makes a target machine, and runs LLVM's pipelines with it.
#include "compiler/backend/llvm/machine.h"

#include <llvm-c/Target.h>
#include <llvm/Analysis/LoopInfo.h>
#include <llvm/IR/LegacyPassManager.h>
#include <llvm/IR/Module.h>
#include <llvm/IR/Verifier.h>
#include <llvm/MC/MCSubtargetInfo.h>
#include <llvm/MC/TargetRegistry.h>
#include <llvm/Passes/PassBuilder.h>
#include <llvm/Passes/StandardInstrumentations.h>
#include <llvm/Support/CommandLine.h>
#include <llvm/Target/TargetMachine.h>
#include <llvm/TargetParser/Host.h>
#include <llvm/TargetParser/SubtargetFeature.h>
#include <llvm/TargetParser/X86TargetParser.h>

#include <mutex>

namespace relc {
namespace {

const llvm::Target& llvm_target(const Platform& platform) {
  static std::once_flag registered[3];
  std::call_once(registered[static_cast<int>(platform.architecture)], [&] {
#define RELC_REGISTER(name)           \
  LLVMInitialize##name##TargetInfo(); \
  LLVMInitialize##name##Target();     \
  LLVMInitialize##name##TargetMC();   \
  LLVMInitialize##name##AsmPrinter()
    switch (platform.architecture) {
      case Architecture::X86:
        RELC_REGISTER(X86);
        LLVMInitializeX86AsmParser();
        break;
      case Architecture::Arm:
        RELC_REGISTER(AArch64);
        LLVMInitializeAArch64AsmParser();
        break;
      case Architecture::Wasm: RELC_REGISTER(WebAssembly); break;
    }
#undef RELC_REGISTER
  });
  std::string error;
  return *llvm::TargetRegistry::lookupTarget(platform.triple, error);
}

/// LLVM has only global switches for these.
void tune_once() {
  static std::once_flag switched;
  std::call_once(switched, [] {
    // A kernel mixes bytes with floats and words, and the widest would leave the bytes' vectors mostly empty.
    llvm::cl::getRegisteredOptions()["vectorizer-maximize-bandwidth"]->addOccurrence(0, "", "true");
    // The optimiser selects where it expects a branch to be mispredicted.
    llvm::cl::getRegisteredOptions()["x86-cmov-converter"]->addOccurrence(0, "", "false");
  });
}

/// The middle end has done much of what -O2 repeats its passes for.
constexpr std::string_view kShortPipeline =
    "always-inline,globaldce,function(sroa<modify-cfg>,early-cse<memssa>,simplifycfg,instcombine<no-verify-fixpoint>,"
    "loop-mssa(loop-rotate,licm),loop(indvars,loop-idiom),loop-vectorize,jump-threading,early-cse,"
    "simplifycfg<switch-range-to-icmp>),globaldce";

/// Some of the full pipeline's passes take time in the square of a function's blocks.
constexpr size_t kMostBlocks = 4000;

/// LICM would work out the invariants of every branch ahead of a large loop, however rarely the branch is taken, and
/// spill them.
bool is_worth_running(llvm::StringRef pass, const llvm::Any& unit) {
  constexpr size_t kMostHoistedBlocks = 20;
  const auto* const* loop = llvm::any_cast<const llvm::Loop*>(&unit);
  return loop == nullptr || pass != "LICMPass" || (*loop)->getNumBlocks() <= kMostHoistedBlocks;
}

std::string cpu_of(const Target& target) {
  if (target.cpu == "native") return llvm::sys::getHostCPUName().str();
  return target.cpu.empty() ? std::string(target.platform->baseline_cpu) : target.cpu;
}

std::string features_of(const Target& target) {
  if (target.platform->architecture == Architecture::Wasm) return "+simd128,+bulk-memory,+nontrapping-fptoint";
  llvm::SubtargetFeatures features;
  if (target.cpu == "native") {
    for (const auto& feature : llvm::sys::getHostCPUFeatures()) features.AddFeature(feature.first(), feature.second);
  }
  return features.getString();
}

}  // namespace

bool knows_cpu(const Target& target) {
  if (target.cpu == "native") return target.platform == &host_platform();
  const std::string cpu = cpu_of(target);
  if (target.platform->architecture == Architecture::X86) {
    return llvm::X86::parseArchX86(cpu, /*Only64Bit=*/true) != llvm::X86::CK_None;
  }
  const std::unique_ptr<llvm::MCSubtargetInfo> info(
      llvm_target(*target.platform).createMCSubtargetInfo(target.platform->triple, "", ""));
  return info->isCPUStringValid(cpu);
}

Machine::Machine(const Target& target) {
  llvm::TargetOptions options;
  options.AllowFPOpFusion = llvm::FPOpFusion::Strict;
  options.FunctionSections = options.DataSections = true;
  options.UseInitArray = true;
  options.MCOptions.AsmVerbose = true;
  if (target.platform->is_windows) options.ExceptionModel = llvm::ExceptionHandling::WinEH;
  const bool is_wasm = target.platform->architecture == Architecture::Wasm;
  machine_.reset(
      llvm_target(*target.platform)
          .createTargetMachine(target.platform->triple, cpu_of(target), features_of(target), options,
                               is_wasm ? llvm::Reloc::Static : llvm::Reloc::PIC_, std::nullopt,
                               target.optimise ? llvm::CodeGenOptLevel::Default : llvm::CodeGenOptLevel::None));
}

Machine::~Machine() = default;

std::unique_ptr<llvm::Module> Machine::make_module(const std::string& name, llvm::LLVMContext& context) const {
  auto module = std::make_unique<llvm::Module>(name, context);
  module->setTargetTriple(machine_->getTargetTriple().str());
  module->setDataLayout(machine_->createDataLayout());
  return module;
}

void Machine::optimise(llvm::Module& module, bool is_large) const {
  if (!is_large && llvm::verifyModule(module, &llvm::errs())) llvm::report_fatal_error("relc made invalid LLVM IR");
  if (machine_->getTargetTriple().isX86()) {
    for (llvm::Function& function : module) {
      if (function.isDeclaration()) continue;
      function.addFnAttr("prefer-vector-width", "512");
      // The baseline's own tuning is for CPUs of 2003.
      if (machine_->getTargetCPU() == "x86-64") function.addFnAttr("tune-cpu", "generic");
    }
  }

  tune_once();
  size_t most_blocks = 0;
  for (const llvm::Function& function : module) most_blocks = std::max(most_blocks, function.size());
  llvm::PipelineTuningOptions tuning;
  tuning.SLPVectorization = true;
  llvm::PassInstrumentationCallbacks callbacks;
  llvm::OptNoneInstrumentation skipping(/*DebugLogging=*/false);
  skipping.registerCallbacks(callbacks);
  callbacks.registerShouldRunOptionalPassCallback(is_worth_running);
  llvm::PassBuilder passes(machine_.get(), tuning, std::nullopt, &callbacks);
  llvm::LoopAnalysisManager loops;
  llvm::FunctionAnalysisManager functions;
  llvm::CGSCCAnalysisManager components;
  llvm::ModuleAnalysisManager modules;
  passes.registerModuleAnalyses(modules);
  passes.registerCGSCCAnalyses(components);
  passes.registerFunctionAnalyses(functions);
  passes.registerLoopAnalyses(loops);
  passes.crossRegisterProxies(loops, functions, components, modules);
  llvm::ModulePassManager pipeline;
  if (machine_->getOptLevel() == llvm::CodeGenOptLevel::None) {
    pipeline = passes.buildO0DefaultPipeline(llvm::OptimizationLevel::O0);
  } else if (is_large || most_blocks > kMostBlocks) {
    llvm::cantFail(passes.parsePassPipeline(pipeline, kShortPipeline));
  } else {
    pipeline = passes.buildPerModuleDefaultPipeline(llvm::OptimizationLevel::O2);
  }
  pipeline.run(module, modules);
}

std::string Machine::emit(llvm::Module& module, bool as_text) const {
  llvm::SmallString<0> bytes;
  llvm::raw_svector_ostream stream(bytes);
  {
    llvm::legacy::PassManager passes;
    machine_->addPassesToEmitFile(passes, stream, nullptr,
                                  as_text ? llvm::CodeGenFileType::AssemblyFile : llvm::CodeGenFileType::ObjectFile);
    passes.run(module);
  }
  return std::string(bytes);
}

}  // namespace relc
