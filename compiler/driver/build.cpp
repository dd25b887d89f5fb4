// Gives the lowered IR to a back end, and links what that makes.
#include "compiler/driver/build.h"

#include <algorithm>

#include "compiler/backend/cpp/file.h"
#include "compiler/backend/csharp/file.h"
#include "compiler/backend/llvm/compile.h"
#include "compiler/backend/python/package.h"
#include "compiler/backend/target/link.h"
#include "compiler/backend/wasm/module.h"
#include "compiler/backend/web/page.h"
#include "compiler/base/text.h"
#include "compiler/ir/print.h"

namespace relc {
namespace {

constexpr EmitKind kEmitKinds[] = {
    {Emit::Exe, "exe", ""},      {Emit::Lib, "lib", ".a"},     {Emit::Shared, "shared", ".so"},
    {Emit::Obj, "obj", ".o"},    {Emit::Cpp, "cpp", ".cpp"},   {Emit::Wasm, "wasm", ".wasm"},
    {Emit::Web, "web", ".html"}, {Emit::Python, "python", ""}, {Emit::CSharp, "csharp", ".cs"},
    {Emit::Ir, "ir", ""},        {Emit::Kernel, "kernel", ""}, {Emit::Llvm, "llvm", ""},
    {Emit::Asm, "asm", ""},
};

/// The runtime's own frames, with room to spare. Its deepest are those of the console and of a hash.
constexpr int64_t kRuntimeStackBytes = 24 << 10;
constexpr int64_t kSmallestThreadStack = 64 << 10;
constexpr int64_t kWasmStack = 1 << 20;

class GameBuilder {
 public:
  GameBuilder(const Program& program, const BuildOptions& options)
      : options_(options), pipeline_(program, /*with_tests=*/false), plan_(pipeline_.plan()) {}

  Build build() {
    switch (options_.emit) {
      case Emit::Exe: return link(game({}), LinkKind::Executable);
      case Emit::Lib: return with_header(archive());
      case Emit::Shared: return with_header(link(library(), LinkKind::SharedLibrary));
      case Emit::Obj: return with_header(whole_object());
      case Emit::Cpp: return with_header(one_file(cpp_file(library(), interface())));
      case Emit::Wasm: return wasm_module();
      case Emit::Web: return web_page();
      case Emit::Python: return python();
      case Emit::CSharp: return csharp();
      case Emit::Ir: return listing(*pipeline_.optimised(outside_entries(plan_.schema()), pipeline_options()));
      case Emit::Kernel: return listing(lowered());
      case Emit::Llvm: return compile(library(), CodeForm::LlvmText);
      case Emit::Asm: return compile(library(), CodeForm::Assembly);
    }
    return {};
  }

 private:
  std::string extension() const {
    if (is_windows() && options_.emit == Emit::Exe) return ".exe";
    return options_.emit == Emit::Shared ? shared_extension()
                                         : std::string(kEmitKinds[static_cast<int>(options_.emit)].extension);
  }
  bool is_windows() const { return options_.target.platform->is_windows; }
  std::string shared_extension() const { return is_windows() ? ".dll" : ".so"; }
  Interface interface() const {
    Interface described = describe_interface(plan_.schema(), options_.prefix, options_.features);
    described.stack_bytes = stack_bytes_;
    return described;
  }
  LoweredGame game(std::vector<Export> exports) {
    return {.plan = plan_,
            .code = lowered(),
            .exports = std::move(exports),
            .has_main = options_.emit == Emit::Exe,
            .has_lines = options_.has_lines};
  }
  LoweredGame library() { return game(interface().exports); }
  Build one_file(std::string bytes) const { return {{{extension(), std::move(bytes)}}}; }

  PipelineOptions pipeline_options() const {
    return {.optimise = options_.target.optimise,
            .poll = options_.features.is_interruptible,
            .is_whole_program = true,
            .tracks_changes = options_.features.tracks_changes,
            .passes = options_.passes};
  }
  Build listing(const ir::Module& module) const { return one_file(ir::print(module, plan_.program())); }

  const ir::Module& lowered() {
    code_ = pipeline_.lowered(outside_entries(plan_.schema()), pipeline_options());
    return *code_;
  }

  Build with_header(Build build) const {
    if (build.error.empty()) build.files.push_back({".h", c_header(interface())});
    return build;
  }

  Build compile(const LoweredGame& game, CodeForm form) {
    const Platform& platform = *options_.target.platform;
    if (platform.bitcode.empty()) {
      return {.error = concat("this relc was built without the runtime for ", platform.triple, "; install ",
                              platform.runtime_packages, " and build relc again")};
    }
    CompiledGame compiled = compile_game(game, options_.target, form, options_.threads);
    stack_bytes_ = rel::round_up(compiled.stack_bytes + kRuntimeStackBytes, 1024);
    const int64_t limit = platform.architecture == Architecture::Wasm ? kWasmStack : kSmallestThreadStack;
    if (stack_bytes_ > limit && !game.has_main) {
      const Function& deepest = plan_.program().functions[compiled.deepest];
      return {.error =
                  concat("the calls under `", deepest.name, "` need ", stack_bytes_ / 1024,
                         " KB of stack, and a library may take ", limit / 1024, "; make the chain of calls shorter",
                         options_.target.optimise ? "" : ", or build with -O2")};
    }
    Build build;
    for (std::string& file : compiled.files) build.files.push_back({extension(), std::move(file)});
    return build;
  }

  static std::vector<std::string> objects_of(Build compiled) {
    std::vector<std::string> objects;
    for (BuiltFile& file : compiled.files) objects.push_back(std::move(file.bytes));
    return objects;
  }

  /// It must need no other program. But a linker can take the runtime ready made, which saves seconds.
  Build whole_object() {
    const LoweredGame whole = library();
    if (can_merge_with_runtime(*options_.target.platform)) {
      Build parts = compile(whole, CodeForm::RulesObject);
      if (!parts.error.empty()) return parts;
      std::vector<std::string> exports;
      for (const Export& function : whole.exports) exports.push_back(function.name);
      FileContents merged = merge_with_runtime(objects_of(std::move(parts)), *options_.target.platform, exports);
      if (merged.ok()) return one_file(std::move(merged.text));
    }
    return compile(whole, CodeForm::WholeObject);
  }

  Build archive() {
    Build build = whole_object();
    if (build.error.empty()) build.files[0].bytes = archive_of(build.files[0].bytes);
    return build;
  }

  Build link(LoweredGame game, LinkKind kind) {
    game.is_dll = is_windows() && kind == LinkKind::SharedLibrary;
    Build compiled = compile(game, CodeForm::RulesObject);
    if (!compiled.error.empty()) return compiled;
    FileContents linked = link_game(objects_of(std::move(compiled)), *options_.target.platform, kind,
                                    options_.name + (game.is_dll ? ".dll" : ".exe"));
    if (!linked.ok()) return {.error = std::move(linked.error)};
    return {{{extension(), std::move(linked.text), kind != LinkKind::WasmModule}}};
  }

  Build python() {
    Build linked = link(game(python_exports(plan_.schema(), options_.features)), LinkKind::SharedLibrary);
    if (!linked.error.empty()) return linked;
    const std::string library = "librules" + shared_extension();
    Build build;
    for (PackageFile& file : python_package(plan_.schema(), options_.features, library)) {
      build.files.push_back({'/' + file.name, std::move(file.text)});
    }
    build.files.push_back({'/' + library, std::move(linked.files[0].bytes), true});
    build.files.push_back(
        {.extension = "pyproject.toml", .bytes = python_project(options_.name, library), .is_beside = true});
    return build;
  }

  /// Mono and .NET both look for these names.
  Build csharp() {
    Build linked =
        link(game(csharp_exports(plan_.schema(), options_.prefix, options_.features)), LinkKind::SharedLibrary);
    if (!linked.error.empty()) return linked;
    Build build = one_file(csharp_file(plan_.schema(), options_.prefix, options_.name, options_.features));
    build.files.push_back({concat(is_windows() ? "" : "lib", options_.name, shared_extension()),
                           std::move(linked.files[0].bytes), true, true});
    return build;
  }

  Build wasm_module() {
    const rel::Schema& schema = plan_.schema();
    const bool has_console = options_.with_console || options_.emit == Emit::Web;
    const auto is_plain = [](const rel::TypeInfo& type) { return type.kind <= rel::ValueKind::Array; };
    if (!has_console && schema.course.size == 0 && schema.unions.size == 0 &&
        std::ranges::all_of(schema.types, is_plain)) {
      options_.target.platform = &plain_wasm_platform();
    }
    Build build = link(game(wasm_exports(schema, has_console, options_.features)), LinkKind::WasmModule);
    if (!build.error.empty()) return build;
    if (options_.target.optimise) build.files[0].bytes = shrink_wasm(std::move(build.files[0].bytes));
    const std::string declarations = typescript_declarations(plan_.schema());
    build.files.push_back({".mjs", es_module(plan_.schema(), options_.name + ".wasm")});
    build.files.push_back({".d.ts", declarations});
    // The name under which newer versions of TypeScript look for the types of a .mjs file.
    build.files.push_back({".d.mts", declarations});
    return build;
  }

  Build web_page() {
    Build module = wasm_module();
    if (!module.error.empty()) return module;
    return one_file(playable_page(pipeline_.written(), module.files[0].bytes, module.files[1].bytes));
  }

  BuildOptions options_;
  Pipeline pipeline_;
  const StoragePlan& plan_;
  std::unique_ptr<ir::Module> code_;
  int64_t stack_bytes_ = 0;
};

}  // namespace

std::span<const EmitKind> emit_kinds() { return kEmitKinds; }

Build build_game(const Program& program, const BuildOptions& options) { return GameBuilder(program, options).build(); }

}  // namespace relc
