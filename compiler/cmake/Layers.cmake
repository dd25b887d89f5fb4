# The folders, lowest first. A file may include only its own layer and earlier ones.
set(RELC_LAYERS
  runtime/engine runtime/text runtime/table runtime/save runtime/view runtime/bots runtime/console runtime/api
  runtime/agents runtime/start
  compiler/base compiler/syntax compiler/sema compiler/schema compiler/interp compiler/desugar compiler/course
  compiler/ir compiler/matrix
  compiler/plan compiler/generate compiler/optimise compiler/lower
  compiler/prove compiler/backend compiler/driver compiler/tools)
