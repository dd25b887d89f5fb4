#include "compiler/backend/llvm/line_tables.h"

#include <llvm/IR/Module.h>

#include "compiler/base/files.h"

namespace relc {

LineTables::LineTables(llvm::Module& module, const SourceSet& sources) : sources_(sources), builder_(module) {
  module.addModuleFlag(llvm::Module::Warning, "Debug Info Version", llvm::DEBUG_METADATA_VERSION);
  module.addModuleFlag(llvm::Module::Max, "Dwarf Version", 4);
  for (int32_t index = 0; index < sources.size(); ++index) {
    const SourceFile& file = sources.file(index);
    files_.push_back(builder_.createFile(file.is_standard_library ? file.path : canonical_path(file.path), ""));
  }
  builder_.createCompileUnit(llvm::dwarf::DW_LANG_C, files_[0], "relc", /*isOptimized=*/true, "", 0);
}

llvm::DILocation* LineTables::start(llvm::Function& function, llvm::StringRef name, Span span) {
  llvm::DIFile* file = files_[span.valid() ? span.file : 0];
  const unsigned line = span.valid() ? sources_.line(span) : 0;
  function.setSubprogram(builder_.createFunction(file, name, function.getName(), file, line,
                                                 builder_.createSubroutineType(builder_.getOrCreateTypeArray({})), line,
                                                 llvm::DINode::FlagZero, llvm::DISubprogram::SPFlagDefinition));
  return llvm::DILocation::get(function.getContext(), line, 0, function.getSubprogram());
}

llvm::DILocation* LineTables::at(const llvm::Function& function, Span span) {
  llvm::DILocalScope* scope = function.getSubprogram();
  if (scope->getFile() != files_[span.file]) scope = builder_.createLexicalBlockFile(scope, files_[span.file]);
  return llvm::DILocation::get(function.getContext(), sources_.line(span), 0, scope);
}

}  // namespace relc
