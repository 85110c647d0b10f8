#include "tests/support/shown.h"

#include <stdexcept>

namespace passlab::test {

std::vector<std::string> stringsOf(const llvm::json::Value& array) {
  std::vector<std::string> strings;
  for (const llvm::json::Value& item : *array.getAsArray())
    strings.push_back(item.getAsString().value().str());
  return strings;
}

Lists Shown::rows(const std::string& title) const {
  for (const auto& [id, table] : state_.tables) {
    if (trace_[id].title != title)
      continue;
    Lists lists;
    for (const auto& [arrival, row] : table.rows)
      lists[spelled(row.key)] = spelled(row.items);
    return lists;
  }
  throw std::runtime_error("no table is called " + title);
}

Lists Shown::members(const std::string& graph) const {
  Lists lists;
  for (const auto& [id, node] : graphNamed(graph).nodes)
    lists[trace_[id].llvmLabel] = spelled(node.members);
  return lists;
}

std::map<std::string, std::string> Shown::notes(const std::string& graph) const {
  std::map<std::string, std::string> found;
  for (const auto& [id, node] : graphNamed(graph).nodes)
    found[trace_[id].llvmLabel] = spelled(node.note);
  return found;
}

std::map<std::string, std::string> Shown::parents(const std::string& graph) const {
  std::map<std::string, std::string> found;
  for (const auto& [link, label] : graphNamed(graph).links)
    if (!found.emplace(trace_[link.to].llvmLabel, trace_[link.from].llvmLabel).second)
      throw std::runtime_error(trace_[link.to].llvmLabel + " has two parents in " + graph);
  return found;
}

std::vector<std::string> Shown::spelled(const std::vector<trace::TextId>& texts) const {
  std::vector<std::string> strings;
  strings.reserve(texts.size());
  for (const trace::TextId text : texts)
    strings.push_back(spelled(text));
  return strings;
}

std::string canonicalListing(const trace::Trace& trace, const trace::State& state) {
  std::map<std::string, std::size_t> numbers;
  const auto spelled = [&](const trace::Text& text) {
    std::string line;
    for (const trace::Span& span : spell(text, trace.entities, trace::Notation::Llvm)) {
      const bool isNumbered = span.entity != trace::EntityId::None && llvm::isDigit(span.text[1]);
      line += isNumbered
                  ? "%" + std::to_string(numbers.emplace(span.text, numbers.size()).first->second)
                  : span.text;
    }
    return line + "\n";
  };
  std::string listing;
  for (const trace::EntityId id : state.listing.order) {
    const trace::Block& block = state.listing.blocks.at(id);
    listing += spelled(trace::Text{} << id);
    for (const trace::Line& line : block.lines)
      listing += spelled(trace[line.llvm]);
    for (const trace::Successor& successor : block.successors)
      listing += spelled(trace::Text{"to "} << successor.block << trace[successor.label]);
    for (const trace::EntityId loop : {block.nesting.innermost, block.nesting.outer})
      listing += loop == trace::EntityId::None ? "" : spelled(trace::Text{"in "} << loop);
  }
  return listing;
}

} // namespace passlab::test
