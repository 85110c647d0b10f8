#include "engine/passes/dominators/result.h"

namespace passlab::dominators {

void writeJson(llvm::json::OStream& json, const Result& result, const Names& names) {
  const auto isUnreachable = [&](Block block) { return !result.tree.isReachable(block); };
  json.object([&] {
    json.attributeObject("idom", [&] {
      for (const Block block : result.cfg.blocks())
        if (const Block idom = result.tree.immediateDominator(block))
          json.attribute(names(block), names(idom));
    });
    json.attributeObject("frontiers", [&] {
      for (const Block block : result.cfg.blocks())
        if (!isUnreachable(block))
          writeNames(json, names(block), result.frontiers[block], names);
    });
    writeNames(json, "unreachable", llvm::make_filter_range(result.cfg.blocks(), isUnreachable),
               names);
  });
}

void writeText(llvm::raw_ostream& out, const Result& result, const Names& names) {
  for (const Block block : result.cfg.blocks()) {
    out << names(block) << ": ";
    if (!result.tree.isReachable(block))
      out << "unreachable\n";
    else if (const Block idom = result.tree.immediateDominator(block))
      out << "idom " << names(idom) << "; frontier " << listNames(result.frontiers[block], names)
          << "\n";
    else
      out << "the root\n";
  }
}

} // namespace passlab::dominators
