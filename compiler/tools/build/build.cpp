// `relc build`: compiles a game ahead of time.
#include "compiler/driver/build.h"

#include <algorithm>

#include <filesystem>
#include "compiler/backend/bindings/names.h"
#include "compiler/backend/llvm/machine.h"
#include "compiler/backend/python/package.h"
#include "compiler/base/files.h"
#include "compiler/base/text.h"
#include "compiler/tools/build/depfile.h"
#include "compiler/tools/build/outputs.h"
#include "compiler/tools/common/input.h"
#include "compiler/tools/explain/matrix_text.h"
#include "runtime/text/file.h"

namespace relc {
namespace {

/// The matrices are read off the optimised IR, so this kind of output is in all else like `--emit=ir`.
constexpr EmitKind kMatrices = {Emit::Ir, "matrix", ""};

struct BuildArguments {
  std::string source;
  std::string output;
  std::string emit = "exe";
  std::string level = "2";
  std::string cpu;
  std::string target;
  std::string prefix;
  std::string depfile;
  bool console = false;
  bool has_lines = false;
  Features features;
  int64_t jobs = 0;
  PassChoice passes;
};

ExitStatus wrong_usage(std::string_view message) {
  fail_with(message);
  return ExitStatus::Usage;
}

std::string_view file_name(std::string_view path) { return path.substr(path.find_last_of('/') + 1); }

std::string_view stem_of(std::string_view path) {
  const std::string_view name = file_name(path);
  const size_t dot = name.find_last_of('.');
  return dot == 0 ? name : name.substr(0, dot);
}

/// What each file's extension is added to. `-o game.a` is as good as `-o game`.
std::string output_stem(const BuildArguments& arguments, const EmitKind& kind, const Target& target) {
  std::string stem = arguments.output;
  if (stem.empty() || stem.ends_with('/')) return concat(stem, stem_of(arguments.source));
  const std::string_view on_windows = kind.emit == Emit::Exe ? ".exe" : kind.emit == Emit::Shared ? ".dll" : "";
  const std::string_view extension = target.platform->is_windows && !on_windows.empty() ? on_windows : kind.extension;
  if (stem.ends_with(extension)) stem.resize(stem.size() - extension.size());
  return stem;
}

/// Returns what is wrong with the arguments, or an empty string.
std::string choose_target(const BuildArguments& arguments, const EmitKind& kind, Target& target) {
  const Platform& wasm = platform_of(Architecture::Wasm);
  const bool needs_wasm = kind.emit == Emit::Wasm || kind.emit == Emit::Web;
  target = {needs_wasm ? &wasm : &host_platform(), arguments.cpu, arguments.level == "2"};
  if (!arguments.target.empty()) target.platform = find_platform(arguments.target);
  if (target.platform == nullptr) {
    return concat("there is no target `", arguments.target,
                  "`; relc has x86_64-linux-gnu, aarch64-linux-gnu, x86_64-windows-gnu and wasm32, and --emit=cpp "
                  "serves any other");
  }
  if (needs_wasm != (target.platform == &wasm) && !kind.is_listing() && kind.emit != Emit::Cpp) {
    return concat("--emit=", kind.name, " does not go with --target=", arguments.target,
                  needs_wasm ? "" : "; use --emit=wasm");
  }
  if (target.cpu.empty() || knows_cpu(target)) return "";
  return concat("--cpu=", target.cpu, " is not a CPU of ", target.platform->triple);
}

/// Returns what is wrong with putting a Python package here, or an empty string.
std::string check_package(const std::string& stem) {
  const std::string_view name = file_name(stem);
  if (!is_python_name(name)) return concat("Python cannot import `", name, "`; name the package with -o DIR/NAME");
  const std::string project = concat(stem.substr(0, stem.size() - name.size()), "pyproject.toml");
  const FileContents old = read_file(project);
  if (!old.ok() || old.text.starts_with(kPythonProjectMark)) return "";
  return concat('`', project,
                "` is not relc's, and would be replaced; give the package a folder of its own with -o DIR/NAME");
}

ExitStatus write_build(Build build, const BuildArguments& arguments, const std::string& stem,
                       const SourceSet& sources) {
  std::vector<OutputFile> files;
  for (BuiltFile& file : build.files) {
    const std::string_view start =
        std::string_view(stem).substr(0, stem.size() - (file.is_beside ? file_name(stem).size() : 0));
    files.push_back({concat(start, file.extension), std::move(file.bytes), file.is_executable});
  }
  if (rel::is_stream(arguments.output.c_str())) {
    files.resize(1);
    files[0].path = arguments.output;
  }
  if (!arguments.depfile.empty()) {
    files.push_back({arguments.depfile, dependency_rule(arguments.depfile, files[0].path, sources)});
  }
  const std::string error = write_outputs(files, sources);
  return error.empty() ? ExitStatus::Success : fail_with(error);
}

ExitStatus build(const BuildArguments& arguments) {
  const bool lists_matrices = arguments.emit == kMatrices.name;
  const EmitKind& kind = lists_matrices ? kMatrices : *std::ranges::find(emit_kinds(), arguments.emit, &EmitKind::name);
  BuildOptions options = {.emit = kind.emit,
                          .prefix = arguments.prefix,
                          .with_console = arguments.console,
                          .has_lines = arguments.has_lines,
                          .features = arguments.features,
                          .threads = static_cast<unsigned>(arguments.jobs),
                          .passes = arguments.passes.options()};
  if (const std::string wrong = choose_target(arguments, kind, options.target); !wrong.empty()) {
    return wrong_usage(wrong);
  }
  const std::string stem = output_stem(arguments, kind, options.target);
  options.name = file_name(stem);
  if (options.prefix.empty()) options.prefix = prefix_from_stem(stem_of(arguments.source));
  if (!is_valid_prefix(options.prefix)) {
    return wrong_usage(concat("--prefix=", options.prefix,
                              " cannot start a game's C names; try --prefix=", prefix_from_stem(options.prefix)));
  }
  if (arguments.output == "-" && !kind.is_listing()) {
    return wrong_usage(concat("--emit=", kind.name, " writes files, not standard output"));
  }
  if (const std::string wrong = kind.emit == Emit::Python ? check_package(stem) : ""; !wrong.empty())
    return wrong_usage(wrong);

  const std::shared_ptr<const Program> program = compile_and_report(arguments.source);
  if (program == nullptr) return ExitStatus::Failure;
  Build built =
      lists_matrices ? Build{{{"", explain::matrix_listing(*program, options.passes)}}} : build_game(*program, options);
  if (!built.error.empty()) return fail_with(built.error);
  if (std::error_code error; kind.emit == Emit::Python && !std::filesystem::create_directories(stem, error) && error) {
    return fail_with(concat("cannot make the folder `", stem, "`: ", error.message()));
  }
  if (kind.is_listing() && (arguments.output.empty() || arguments.output == "-")) {
    write_to(stdout, built.files[0].bytes);
    return ExitStatus::Success;
  }
  return write_build(std::move(built), arguments, stem, *program->sources);
}

}  // namespace

Command build_command() {
  auto arguments = std::make_shared<BuildArguments>();
  std::vector<std::string> kinds;
  for (const EmitKind& kind : emit_kinds()) kinds.emplace_back(kind.name);
  kinds.emplace_back(kMatrices.name);
  return {
      "build", "Compile rules ahead of time",
      arguments->passes.after(
          {{.names = "FILE", .help = "The rules", .text = &arguments->source, .required = true},
           {.names = "-o,--output",
            .help = "Where to write; by default the source's stem",
            .text = &arguments->output,
            .value_name = "OUT"},
           {.names = "--emit",
            .help = "What to make; by default exe",
            .text = &arguments->emit,
            .value_name = "KIND",
            .choices = kinds},
           {.names = "-O",
            .help = "How far to optimise; by default 2",
            .text = &arguments->level,
            .value_name = "LEVEL",
            .choices = {"0", "2"}},
           {.names = "--cpu",
            .help = "Build for this CPU alone: native, or one of LLVM's names",
            .text = &arguments->cpu,
            .value_name = "NAME"},
           {.names = "--target",
            .help = "Build for another platform, such as aarch64-linux-gnu",
            .text = &arguments->target,
            .value_name = "TRIPLE"},
           {.names = "--prefix",
            .help = "What the C names start with; by default the source's stem",
            .text = &arguments->prefix,
            .value_name = "NAME"},
           {.names = "--console", .help = "With --emit=wasm, include the console", .flag = &arguments->console},
           {.names = "-g", .help = "Tell debuggers and profilers of the source's lines", .flag = &arguments->has_lines},
           {.names = "--track",
            .help = "Give the interface marks, and the changes since one",
            .flag = &arguments->features.tracks_changes},
           {.names = "--interruptible",
            .help = "Let another thread stop a call",
            .flag = &arguments->features.is_interruptible},
           {.names = "-j,--jobs",
            .help = "The threads to compile on; by default one for each core",
            .integer = &arguments->jobs,
            .value_name = "N",
            .min = 1,
            .max = 1024},
           {.names = "--depfile",
            .help = "Also write a make rule that lists the source files",
            .text = &arguments->depfile,
            .value_name = "FILE"}}),
      [arguments] { return build(*arguments); }};
}

}  // namespace relc
