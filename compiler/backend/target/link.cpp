// Runs the linker in a folder of its own.
#include "compiler/backend/target/link.h"

#include <fcntl.h>
#include <llvm/ObjCopy/ConfigManager.h>
#include <llvm/ObjCopy/ObjCopy.h>
#include <llvm/Object/ObjectFile.h>
#include <llvm/Support/Program.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cerrno>
#include <cstdlib>
#include <cstring>
#include <vector>

#include "compiler/base/text.h"

namespace relc {
namespace {

using Arguments = std::vector<std::string>;

std::string environment_or(const char* variable, std::string_view fallback) {
  const char* value = std::getenv(variable);
  return value != nullptr && *value != '\0' ? value : std::string(fallback);
}

class ScratchFolder {
 public:
  ScratchFolder() : path_(environment_or("TMPDIR", "/tmp") + "/relc-XXXXXX") {
    const std::string pattern = path_;
    if (mkdtemp(path_.data()) == nullptr) error_ = concat("cannot make ", pattern, ": ", std::strerror(errno));
  }
  ScratchFolder(const ScratchFolder&) = delete;
  ~ScratchFolder() {
    for (const std::string& file : files_) unlink(file.c_str());
    rmdir(path_.c_str());
  }

  /// Of the first thing that failed.
  const std::string& error() const { return error_; }

  std::string path_for(std::string_view name) { return files_.emplace_back(concat(path_, '/', name)); }

  std::string add(std::string_view name, std::string_view bytes) {
    std::string path = path_for(name);
    if (!error_.empty()) return path;
    if (const std::string cause = write_file(path, bytes); !cause.empty())
      error_ = concat("cannot write ", path, ": ", cause);
    return path;
  }

 private:
  std::string path_;
  std::string error_;
  std::vector<std::string> files_;
};

/// Returns 0 and sets `succeeded`, or the reason why the program did not start.
int run_program(const Arguments& arguments, const std::string& log, bool& succeeded) {
  std::vector<char*> pointers;
  for (const std::string& argument : arguments) pointers.push_back(const_cast<char*>(argument.c_str()));
  pointers.push_back(nullptr);

  posix_spawn_file_actions_t redirections;
  posix_spawn_file_actions_init(&redirections);
  posix_spawn_file_actions_addopen(&redirections, STDOUT_FILENO, log.c_str(), O_WRONLY | O_CREAT, 0600);
  posix_spawn_file_actions_adddup2(&redirections, STDOUT_FILENO, STDERR_FILENO);
  pid_t child = 0;
  const int error = posix_spawnp(&child, pointers[0], &redirections, nullptr, pointers.data(), environ);
  posix_spawn_file_actions_destroy(&redirections);
  if (error != 0) return error;

  int status = 0;
  while (waitpid(child, &status, 0) < 0 && errno == EINTR) continue;
  succeeded = WIFEXITED(status) && WEXITSTATUS(status) == 0;
  return 0;
}

struct Linker {
  Arguments command;
  std::string_view package;
  const char* variable;  ///< Names another program.
};

Linker find_linker(const Platform& platform) {
  Linker linker{{std::string(platform.linker)}, platform.linker_package, "RELC_CROSS_CC"};
  if (&platform == &host_platform()) linker = {{"cc"}, "gcc", "CC"};
  if (platform.architecture == Architecture::Wasm) linker.variable = "RELC_WASM_LD";

  // As in make, the variable may hold a launcher or flags too.
  const std::string chosen = environment_or(linker.variable, "");
  if (!trim(chosen).empty()) linker.command.clear();
  for (const std::string_view word : split(trim(chosen), ' ')) {
    if (!word.empty()) linker.command.emplace_back(word);
  }
  return linker;
}

struct WasmLibrary {
  const char* path;
  const char* package;
};
constexpr WasmLibrary kWasmLibraries[] = {{RELC_WASM_LIBC, "wasi-libc"},
                                          {RELC_WASM_BUILTINS, "libclang-rt-19-dev-wasm32"}};

std::string missing_wasm_library() {
  for (const WasmLibrary& library : kWasmLibraries) {
    if (access(library.path, R_OK) != 0)
      return concat("cannot find ", library.path, "; install the package ", library.package);
  }
  return "";
}

void add_inputs(const std::vector<std::string>& objects, const Platform& platform, ScratchFolder& folder,
                Arguments& command) {
  for (size_t i = 0; i < objects.size(); ++i) command.push_back(folder.add(concat("rules", i, ".o"), objects[i]));
  command.push_back(folder.add("runtime.o", platform.object));
}

/// Makes hidden symbols local, and drops the imports that only discarded sections used.
FileContents with_symbols_tidied(const std::string& bytes) {
  namespace objcopy = llvm::objcopy;
  auto object = llvm::object::ObjectFile::createObjectFile(llvm::MemoryBufferRef(bytes, "merged.o"));
  if (!object) return {.error = llvm::toString(object.takeError())};
  objcopy::ConfigManager config;
  config.ELF.LocalizeHidden = true;
  for (const llvm::object::SymbolRef& symbol : (*object)->symbols()) {
    if ((llvm::cantFail(symbol.getFlags()) & llvm::object::SymbolRef::SF_Undefined) == 0) continue;
    llvm::cantFail(config.Common.UnneededSymbolsToRemove.addMatcher(objcopy::NameOrPattern::create(
        llvm::cantFail(symbol.getName()), objcopy::MatchStyle::Literal, [](llvm::Error error) { return error; })));
  }
  FileContents tidied;
  llvm::raw_string_ostream out(tidied.text);
  if (llvm::Error error = objcopy::executeObjcopyOnBinary(config, **object, out))
    return {.error = llvm::toString(std::move(error))};
  return tidied;
}

Arguments linker_flags(LinkKind kind) {
  switch (kind) {
    case LinkKind::Executable: return {"-Wl,--gc-sections"};
    case LinkKind::SharedLibrary: return {"-shared", "-Wl,--gc-sections"};
    case LinkKind::WasmModule: break;
  }
  Arguments flags = {"--no-entry", "--export-dynamic",      "--export=calloc", "--export=free", "--strip-all",
                     "-O2",        "--compress-relocations"};
  // Without this the module is a command, whose every export ends by flushing standard output.
  flags.emplace_back("--export=__wasm_call_ctors");
  // With the stack first, running off its end traps instead of overwriting data.
  flags.insert(flags.end(), {"--stack-first", "-z", "stack-size=1048576"});
  for (const WasmLibrary& library : kWasmLibraries) flags.emplace_back(library.path);
  return flags;
}

}  // namespace

FileContents link_game(const std::vector<std::string>& objects, const Platform& platform, LinkKind kind,
                       std::string_view name) {
  if (kind == LinkKind::WasmModule) {
    if (std::string error = missing_wasm_library(); !error.empty()) return {.error = std::move(error)};
  }
  ScratchFolder folder;
  const Linker linker = find_linker(platform);
  // A DLL holds its own name, which its hosts then look for.
  const std::string output = folder.path_for(platform.is_windows ? std::string(name) : "linked");
  Arguments command = linker.command;
  command.insert(command.end(), {"-o", output});
  add_inputs(objects, platform, folder, command);
  if (platform.is_windows)
    command.insert(command.end(), {"-static", "-Wl,--no-insert-timestamp,--disable-auto-image-base"});
  for (std::string& flag : linker_flags(kind)) command.push_back(std::move(flag));
  if (!folder.error().empty()) return {.error = folder.error()};

  const std::string log = folder.path_for("log");
  bool succeeded = false;
  if (const int error = run_program(command, log, succeeded); error != 0) {
    return {.error = concat("cannot run the linker `", command[0], "`: ", std::strerror(error),
                            "; install the package ", linker.package, ", or name another in $", linker.variable)};
  }
  FileContents linked = read_file(output);
  if (succeeded && linked.ok()) return linked;
  return {.error = std::string(trim(concat("the linker `", command[0], "` failed\n", read_file(log).text)))};
}

bool can_merge_with_runtime(const Platform& platform) {
  return &platform == &host_platform() && llvm::sys::findProgramByName("ld");
}

FileContents merge_with_runtime(const std::vector<std::string>& objects, const Platform& platform,
                                const std::vector<std::string>& exports) {
  ScratchFolder folder;
  const std::string output = folder.path_for("merged.o");
  // A section group that stayed one would be merged with another game's.
  Arguments command = {"ld", "-r", "--gc-sections", "--force-group-allocation", "-o", output};
  command.push_back('@' +
                    folder.add("roots", join(exports, "\n", [](const std::string& name) { return "-u " + name; })));
  add_inputs(objects, platform, folder, command);
  bool succeeded = false;
  if (folder.error().empty()) run_program(command, folder.path_for("log"), succeeded);
  return succeeded ? with_symbols_tidied(read_file(output).text) : FileContents{.error = "`ld -r` failed"};
}

std::string shrink_wasm(std::string module) {
  ScratchFolder folder;
  const std::string output = folder.path_for("shrunk");
  const Arguments command = {"wasm-opt",
                             "-Oz",
                             "--low-memory-unused",
                             "--enable-simd",
                             "--enable-bulk-memory",
                             "--enable-nontrapping-float-to-int",
                             "--enable-sign-ext",
                             "--enable-mutable-globals",
                             "-o",
                             output,
                             folder.add("linked", module)};
  bool succeeded = false;
  if (folder.error().empty()) run_program(command, folder.path_for("log"), succeeded);
  FileContents shrunk = read_file(output);
  return succeeded && shrunk.ok() ? std::move(shrunk.text) : std::move(module);
}

}  // namespace relc
