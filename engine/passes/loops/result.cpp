#include "engine/passes/loops/result.h"

namespace passlab::loops {
namespace {

void writeEdges(llvm::json::OStream& json, llvm::StringRef key, std::span<const Edge> edges,
                const Names& names) {
  json.attributeArray(key, [&] {
    for (const Edge& edge : edges)
      json.value(llvm::json::Array{names(edge.from), names(edge.to)});
  });
}

std::string listEdges(std::span<const Edge> edges, const Names& names) {
  std::string list;
  for (const Edge& edge : edges)
    list += (list.empty() ? "" : ", ") + names(edge.from) + " → " + names(edge.to);
  return list.empty() ? "none" : list;
}

} // namespace

void writeJson(llvm::json::OStream& json, const Result& result, const Names& names) {
  json.object([&] {
    json.attributeArray("loops", [&] {
      for (const Loop* loop : result.tree.outerFirst())
        json.object([&] {
          json.attribute("header", names(loop->header));
          json.attribute("depth", loop->depth);
          json.attribute("parent", loop->depth > 1 ? llvm::json::Value(names(loop->parent->header))
                                                   : nullptr);
          writeNames(json, "blocks", allBlocks(*loop), names);
          writeEdges(json, "back_edges", loop->backEdges, names);
          writeEdges(json, "entry_edges", loop->entryEdges, names);
          writeEdges(json, "exit_edges", loop->exitEdges, names);
        });
    });
    json.attributeArray("irreducible", [&] {
      for (const IrreducibleRegion& region : result.irreducible)
        json.object([&] {
          writeNames(json, "blocks", region.blocks, names);
          writeNames(json, "entries", region.entries, names);
        });
    });
  });
}

void writeText(llvm::raw_ostream& out, const Result& result, const Names& names) {
  for (const Loop* loop : result.tree.outerFirst()) {
    const unsigned margin = 2 * (loop->depth - 1);
    out.indent(margin) << "loop " << names(loop->header) << ", depth " << loop->depth << "\n";
    out.indent(margin + 2) << "blocks: " << listNames(allBlocks(*loop), names) << "\n";
    out.indent(margin + 2) << "entry edges: " << listEdges(loop->entryEdges, names) << "\n";
    out.indent(margin + 2) << "back edges: " << listEdges(loop->backEdges, names) << "\n";
    out.indent(margin + 2) << "exit edges: " << listEdges(loop->exitEdges, names) << "\n";
  }
  if (result.tree.root().children.empty())
    out << "no natural loops\n";
  for (const IrreducibleRegion& region : result.irreducible)
    out << "irreducible region " << listNames(region.blocks, names) << "; entered at "
        << listNames(region.entries, names) << "\n";
}

} // namespace passlab::loops
