// Lays out `:table`, `:column` and `:help`.
#include "runtime/console/views.h"

#include "runtime/engine/lookup.h"
#include "runtime/text/format.h"

namespace rel {
namespace {

/// Takes cells that end in a tab or a line end, and lines their columns up.
bool write_aligned(TextBuffer& out, const TextBuffer& cells) {
  constexpr size_t kWidestPadded = 40;
  constexpr size_t kGap = 2;
  Buffer<size_t> widths(cells.allocator());
  const auto each_cell = [&](auto visit) {
    size_t column = 0;
    for (size_t start = 0, at = 0; at < cells.size(); ++at) {
      if (cells[at] != '\t' && cells[at] != '\n') continue;
      if (column == widths.size() && !widths.push(0)) return false;
      visit(cells.view().first(at).from(start), widths[column], cells[at] == '\n');
      column = cells[at] == '\n' ? 0 : column + 1;
      start = at + 1;
    }
    return true;
  };
  const auto measure = [](Chars cell, size_t& width, bool) {
    if (cell.size > width && cell.size <= kWidestPadded) width = cell.size;
  };
  const auto write = [&](Chars cell, size_t width, bool is_last) {
    is_last ? out << cell << '\n' : (out << cell).repeat(' ', (width > cell.size ? width - cell.size : 0) + kGap);
  };
  return !cells.failed() && each_cell(measure) && each_cell(write);
}

bool write_type_table(TextBuffer& out, const WorldImage& image, int32_t type) {
  const StructInfo& info = image.schema->object_types[type];
  TextBuffer cells(image.words.allocator());
  cells << "  id";
  for (const VariableInfo& field : info.fields) cells << '\t' << field.name;
  int64_t count = 0;
  for (const ImageObject& object : image.objects) {
    if (object.type != type) continue;
    ++count;
    cells << "\n  #" << object.id;
    for (const VariableInfo& field : info.fields) {
      const ImageVariable variable = image.variable(&object, field);
      write_value(cells << '\t', *image.schema, variable.type, variable.words);
    }
  }
  out << info.name << " (" << count << ")\n";
  return count == 0 || write_aligned(out, cells << '\n');
}

void write_scalars(TextBuffer& cells, const WorldImage& image, const ImageVariable& variable) {
  if (image.is_idle(variable)) return;
  each_scalar(*image.schema, variable.whole(), variable.words, [&](Part scalar) {
    const TypeInfo number = scalar_type(is_number(*scalar.type) ? number_kind(*scalar.type) : ValueKind::Int);
    write_value(cells, *image.schema, number, variable.words + scalar.position());
    image.write_name(cells << '\t', variable, scalar) << '\n';
    return true;
  });
}

void write_doc_comment(TextBuffer& out, Chars doc) {
  bool at_start = true;
  for (const char c : doc) {
    if (at_start && c != '\n') out << "      ";
    out << c;
    at_start = c == '\n';
  }
  if (!at_start) out << '\n';
}

/// A heading, which is written before the first item if there is one.
class HelpSection {
 public:
  HelpSection(TextBuffer& out, const Schema& schema, const char* heading)
      : out_(out), schema_(schema), heading_(heading) {}

  void add_value(Chars name, int32_t type, Chars doc) {
    write_type(start_item() << name << ": ", schema_, schema_.types[type]);
    write_doc_comment(out_ << '\n', doc);
  }
  void add_functions(FunctionKind first, FunctionKind last) {
    for (const FunctionInfo& function : schema_.functions) {
      if (!is_public(function) || function.owner >= 0 || function.kind < first || function.kind > last) continue;
      if (function.kind == FunctionKind::Fn || changes_world(function.kind)) {
        write_signature(start_item(), schema_, function);
        write_doc_comment(out_ << '\n', function.doc);
      } else {
        add_value(function.name, function.result, function.doc);
      }
    }
  }

 private:
  TextBuffer& start_item() {
    if (heading_ != nullptr) out_ << heading_ << ":\n";
    heading_ = nullptr;
    return out_ << "  ";
  }

  TextBuffer& out_;
  const Schema& schema_;
  const char* heading_;
};

}  // namespace

bool write_tables(TextBuffer& out, const WorldImage& image) {
  TextBuffer cells(image.words.allocator());
  for (const VariableInfo& global : image.schema->globals) {
    const ImageVariable variable = image.variable(nullptr, global);
    if (image.is_idle(variable)) continue;
    write_value(cells << "  " << global.name << '\t', *image.schema, variable.type, variable.words);
    cells << '\n';
  }
  bool written = write_aligned(out << "globals\n", cells);
  for (int32_t type = 0; written && type < image.schema->object_types.size; ++type) {
    written = write_type_table(out, image, type);
  }
  return written;
}

bool write_state_vector(TextBuffer& out, const WorldImage& image) {
  TextBuffer cells(image.words.allocator());
  image.each_row([&](const ImageObject* object) {
    if (object != nullptr) {
      image.write_name(cells << object->id << '\t', *object) << ".id\n";
      image.write_name(cells << object->type + 1 << '\t', *object) << " type\n";
    }
    for (const VariableInfo& info : image.variables_of(object))
      write_scalars(cells, image, image.variable(object, info));
    return !cells.failed();
  });
  return write_aligned(out, cells << "1\tconstant\n");
}

void write_game_help(TextBuffer& out, const Schema& schema) {
  HelpSection(out, schema, "Actions").add_functions(FunctionKind::Action, FunctionKind::Action);
  HelpSection(out, schema, "Transactions").add_functions(FunctionKind::Transaction, FunctionKind::Transaction);
  HelpSection(out, schema, "Functions").add_functions(FunctionKind::Fn, FunctionKind::Fn);
  HelpSection values(out, schema, "Values");
  for (const VariableInfo& global : schema.globals) {
    if (!is_waiting_state(global.name)) values.add_value(global.name, global.type, global.doc);
  }
  values.add_functions(FunctionKind::Formula, FunctionKind::Conserved);
}

}  // namespace rel
