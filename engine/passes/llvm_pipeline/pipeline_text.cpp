#include "engine/passes/llvm_pipeline/pipeline_text.h"

#include <llvm/ADT/StringExtras.h>

namespace passlab::llvm_pipeline {

std::vector<std::string> splitList(std::string_view list) {
  std::vector<std::string> items(1);
  int depth = 0;
  for (const char letter : list) {
    depth += letter == '(' ? 1 : letter == ')' ? -1 : 0;
    if (letter == ',' && depth == 0)
      items.emplace_back();
    else if (!llvm::isSpace(letter))
      items.back() += letter;
  }
  std::erase(items, "");
  return items;
}

std::string passFor(std::string_view pipeline) {
  return "llvm(" + llvm::join(splitList(pipeline), ",") + ")";
}

std::optional<std::string_view> pipelineOf(std::string_view pass) {
  llvm::StringRef inside = pass;
  if (inside.consume_front("llvm(") && inside.consume_back(")"))
    return inside;
  return std::nullopt;
}

} // namespace passlab::llvm_pipeline
