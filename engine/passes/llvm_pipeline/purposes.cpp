#include "engine/passes/llvm_pipeline/purposes.h"

#include <map>

namespace passlab::llvm_pipeline {

std::string purposeOf(std::string_view pass) {
  static const std::map<std::string_view, std::string_view> purposes{
      {"adce", "takes every instruction to be dead until something with an effect needs it"},
      {"aggressive-instcombine", "replaces larger patterns of instructions by cheaper ones"},
      {"always-inline", "copies the functions marked always_inline into their callers"},
      {"argpromotion", "passes a value in place of a pointer to it"},
      {"bdce", "removes work on bits that nothing reads"},
      {"break-crit-edges", "puts a block on each edge that leads from a branch to a join"},
      {"constraint-elimination", "decides comparisons from the conditions that dominate them"},
      {"correlated-propagation",
       "simplifies instructions by what branches imply of their operands"},
      {"dce", "removes instructions that have no use and no effect"},
      {"deadargelim", "removes parameters and results that nothing uses"},
      {"dse", "removes stores whose value is never read"},
      {"early-cse", "reuses a value that a dominating instruction has already computed"},
      {"globalopt", "simplifies globals and private functions whose every use it can see"},
      {"gvn", "numbers values to find equal ones, and removes redundant computations and loads"},
      {"indvars", "simplifies induction variables, exit tests and the values that leave a loop"},
      {"infer-alignment", "raises the alignment of loads and stores as far as it can prove"},
      {"inline", "replaces calls by copies of the functions that they call"},
      {"instcombine", "rewrites small patterns of instructions into simpler or canonical ones"},
      {"instnamer", "gives a name to each value that has none"},
      {"instsimplify", "replaces instructions by values that already exist"},
      {"ipsccp", "propagates constants across calls, along the branches that can be taken"},
      {"jump-threading", "sends an edge straight on when it decides the next branch"},
      {"lcssa", "gives each value that leaves a loop a φ at the exit"},
      {"licm", "moves code that does the same in every iteration out of the loop"},
      {"loop-deletion", "removes loops that have no effect, and back edges that are never taken"},
      {"loop-idiom", "replaces a loop by what it amounts to, such as memset"},
      {"loop-instsimplify", "replaces a loop's instructions by values that already exist"},
      {"loop-reduce", "computes addresses and counters by cheap additions"},
      {"loop-rotate", "moves a loop's test from its top to its bottom"},
      {"loop-simplify", "gives each loop a preheader, one back edge and exits of its own"},
      {"loop-simplifycfg", "folds branches and merges blocks within a loop"},
      {"loop-unroll", "repeats a loop's body, so that it goes round less often"},
      {"loop-unroll-full",
       "writes out the iterations of a short loop, or peels off its first ones"},
      {"loop-vectorize", "does several iterations of a loop at once, with vector instructions"},
      {"lower-switch", "turns each switch into a tree of branches"},
      {"mem2reg", "turns allocas that are only loaded and stored into SSA values"},
      {"memcpyopt", "removes, merges and forwards copies of memory"},
      {"mldst-motion", "merges the stores that both arms of a branch make"},
      {"newgvn", "numbers values to find equal ones, and removes redundant computations"},
      {"reassociate", "reorders sums and products, so that constants and common parts meet"},
      {"reg2mem", "turns φs, and values that cross blocks, back into memory cells"},
      {"sccp", "propagates constants along the branches that can be taken"},
      {"simple-loop-unswitch", "moves a branch whose condition never changes out of the loop"},
      {"simplifycfg", "merges blocks, removes dead ones and turns simple branches into selects"},
      {"sink", "moves instructions down into the blocks that need them"},
      {"slp-vectorizer", "packs like instructions that stand side by side into vector ones"},
      {"sroa", "splits allocas into their parts, and turns those into SSA values"},
      {"tailcallelim", "marks tail calls, and turns tail recursion into a loop"},
      {"vector-combine", "rewrites patterns of vector instructions into cheaper ones"},
  };
  const auto known = purposes.find(pass);
  return known == purposes.end() ? "This is one of LLVM's own passes."
                                 : "This pass " + std::string(known->second) + ".";
}

} // namespace passlab::llvm_pipeline
