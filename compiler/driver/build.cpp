// Gives the lowered IR to a back end, and links what that makes.
#include "compiler/driver/build.h"

#include <algorithm>

#include "compiler/backend/cpp/file.h"
#include "compiler/backend/llvm/compile.h"
#include "compiler/backend/target/link.h"
#include "compiler/backend/wasm/module.h"
#include "compiler/backend/web/page.h"
#include "compiler/base/text.h"
#include "compiler/ir/print.h"

namespace relc {
namespace {

constexpr EmitKind kEmitKinds[] = {
    {Emit::Exe, "exe", ""},      {Emit::Lib, "lib", ".a"},   {Emit::Shared, "shared", ".so"},
    {Emit::Obj, "obj", ".o"},    {Emit::Cpp, "cpp", ".cpp"}, {Emit::Wasm, "wasm", ".wasm"},
    {Emit::Web, "web", ".html"}, {Emit::Ir, "ir", ""},       {Emit::Kernel, "kernel", ""},
    {Emit::Llvm, "llvm", ""},    {Emit::Asm, "asm", ""},
};

class GameBuilder {
 public:
  GameBuilder(const Program& program, const BuildOptions& options)
      : options_(options), pipeline_(program, /*with_tests=*/false), plan_(pipeline_.plan()) {}

  Build build() {
    switch (options_.emit) {
      case Emit::Exe: return link({plan_, lowered(), {}, /*has_main=*/true}, LinkKind::Executable);
      case Emit::Lib: return with_header(compile(library(), CodeForm::Archive));
      case Emit::Shared: return with_header(link(library(), LinkKind::SharedLibrary));
      case Emit::Obj: return with_header(compile(library(), CodeForm::WholeObject));
      case Emit::Cpp: return with_header(one_file(cpp_file(library(), c_header(interface()))));
      case Emit::Wasm: return wasm_module();
      case Emit::Web: return web_page();
      case Emit::Ir: return listing(*pipeline_.optimised(outside_entries(plan_.schema()), pipeline_options()));
      case Emit::Kernel: return listing(lowered());
      case Emit::Llvm: return compile(library(), CodeForm::LlvmText);
      case Emit::Asm: return compile(library(), CodeForm::Assembly);
    }
    return {};
  }

 private:
  std::string_view extension() const { return kEmitKinds[static_cast<int>(options_.emit)].extension; }
  Interface interface() const { return describe_interface(plan_.schema(), options_.prefix); }
  LoweredGame library() { return {plan_, lowered(), interface().exports}; }
  Build one_file(std::string bytes) const { return {{{extension(), std::move(bytes)}}}; }

  PipelineOptions pipeline_options() const { return {.optimise = options_.target.optimise, .passes = options_.passes}; }
  Build listing(const ir::Module& module) const { return one_file(ir::print(module, plan_.program())); }

  const ir::Module& lowered() {
    code_ = pipeline_.lowered(outside_entries(plan_.schema()), pipeline_options());
    return *code_;
  }

  Build with_header(Build build) const {
    if (build.error.empty()) build.files.push_back({".h", c_header(interface())});
    return build;
  }

  Build compile(const LoweredGame& game, CodeForm form) const {
    const Platform& platform = *options_.target.platform;
    if (platform.bitcode.empty()) {
      return {.error = concat("this relc was built without the runtime for ", platform.triple, "; install ",
                              platform.runtime_packages, " and build relc again")};
    }
    return one_file(compile_game(game, options_.target, form));
  }

  Build link(const LoweredGame& game, LinkKind kind) const {
    Build object = compile(game, CodeForm::RulesObject);
    if (!object.error.empty()) return object;
    FileContents linked = link_game(object.files[0].bytes, *options_.target.platform, kind);
    if (!linked.ok()) return {.error = std::move(linked.error)};
    return {{{extension(), std::move(linked.text), kind != LinkKind::WasmModule}}};
  }

  Build wasm_module() {
    const rel::Schema& schema = plan_.schema();
    const bool has_console = options_.with_console || options_.emit == Emit::Web;
    const auto is_plain = [](const rel::TypeInfo& type) { return type.kind <= rel::ValueKind::Array; };
    if (!has_console && schema.course.size == 0 && schema.unions.size == 0 &&
        std::ranges::all_of(schema.types, is_plain)) {
      options_.target.platform = &plain_wasm_platform();
    }
    Build build = link({plan_, lowered(), wasm_exports(schema, has_console)}, LinkKind::WasmModule);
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
};

}  // namespace

std::span<const EmitKind> emit_kinds() { return kEmitKinds; }

Build build_game(const Program& program, const BuildOptions& options) { return GameBuilder(program, options).build(); }

}  // namespace relc
