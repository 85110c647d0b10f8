// Measures how sharp our results are beside LLVM's, on stb_image and duktape or on the given files.
// The exit status is 1 if a figure misses its target.
#include "engine/comparison/analyses.h"
#include "engine/comparison/compare.h"
#include "engine/pipeline/driver.h"
#include "tests/oracle/real_programs.h"

#include <llvm/Analysis/LazyValueInfo.h>
#include <llvm/Support/FormatVariadic.h>

namespace passlab::test {
namespace {

using comparison::Tally;
using comparison::Verdict;

/// Every row but the cells' starts from LLVM's SSA form, so that neither side has the better input.
constexpr const char* toSsa = "llvm(mem2reg)";

double percent(std::uint64_t part, std::uint64_t whole) {
  return whole == 0 ? 0 : 100.0 * part / whole;
}

class Figures {
public:
  static void count(llvm::StringRef what, std::uint64_t number) {
    llvm::outs() << llvm::formatv("  {0,-50}{1,8}\n", what, number);
  }
  static void share(llvm::StringRef what, std::uint64_t part, std::uint64_t whole) {
    llvm::outs() << llvm::formatv("  {0,-50}{1,8}{2,8:F2}%\n", what, part, percent(part, whole));
  }
  void target(llvm::StringRef what, bool isMet) {
    llvm::outs() << "    target: " << what << (isMet ? ": met\n" : ": MISSED\n");
    allMet_ &= isMet;
  }

  bool allMet() const { return allMet_; }

private:
  bool allMet_ = true;
};

/// Of the last section of each function. Prints the rows with the verdict `shown`.
Tally tallyOf(const Input& input, const Plan& plan, Verdict shown) {
  Program program(input);
  Tally all;
  for (const comparison::Comparison& each : comparison::compareWithLlvm(program, plan)) {
    const comparison::Section& section = each.sections.back();
    all += section.tally;
    if (!section.skipped.empty())
      llvm::outs() << "  " << each.function << ": " << section.skipped << "\n";
    for (const comparison::Row& row : section.rows)
      if (row.verdict == shown)
        llvm::outs() << llvm::formatv("  {0}: {1}: {2}, against {3}. {4}\n", each.function,
                                      row.subject.words, row.ours.words, row.llvm.words,
                                      row.note.words);
  }
  return all;
}

void measureCells(const Input& input, Figures& figures) {
  const Tally cells = tallyOf(input, {{"local-refs"}}, Verdict::Llvm);
  Figures::count("cells", cells.all());
  Figures::count("  promoted by mem2reg", cells.foundByLlvm);
  Figures::count("  promoted by us", cells.foundByUs);
  Figures::count("  by us alone", cells[Verdict::Ours]);
  Figures::count("  by mem2reg alone", cells[Verdict::Llvm]);
  figures.target("all that mem2reg promotes", cells[Verdict::Llvm] == 0);
  figures.target("and more", cells[Verdict::Ours] > 0);
}

void measureAliases(const Input& input, double leastShare, Figures& figures) {
  const auto pairsIn = [&](AliasMode mode) {
    return tallyOf(input, {{toSsa, "alias-sets"}, {mode}}, Verdict::Different);
  };
  const Tally stratified = pairsIn(AliasMode::Stratified);
  const Tally steensgaard = pairsIn(AliasMode::Steensgaard);
  const std::uint64_t pairs = stratified.all();
  Figures::count("pairs of addresses", pairs);
  Figures::share("  no alias, BasicAA", stratified.foundByLlvm, pairs);
  Figures::share("  no alias, stratified", stratified.foundByUs, pairs);
  Figures::share("    where BasicAA says may alias", stratified[Verdict::Ours], pairs);
  Figures::share("  no alias, Steensgaard", steensgaard.foundByUs, pairs);
  Figures::share("    where BasicAA says may alias", steensgaard[Verdict::Ours], pairs);
  if (leastShare > 0)
    figures.target(llvm::formatv("stratified above {0:F1}%", leastShare).str(),
                   percent(stratified.foundByUs, pairs) > leastShare);
  figures.target("none that BasicAA finds to overlap",
                 stratified[Verdict::Different] + steensgaard[Verdict::Different] == 0);
}

struct RangeTallies {
  /// Each beside `ScalarEvolution` alone.
  Tally ours;
  Tally withLazyValues;
};

void tallyRanges(llvm::Function& function, const llvm::TargetLibraryInfoImpl& library,
                 RangeTallies& tallies) {
  comparison::PeerAnalyses peer(function, library);
  llvm::LazyValueInfo lazyValues(&peer.assumptions, &function.getDataLayout());
  for (comparison::RangePair& pair : comparison::pairRanges(function, peer)) {
    // Truth values are left out: they are many, and nearly all can go either way.
    if (!peer.loops.getLoopFor(pair.value->getParent()) || pair.value->getType()->isIntegerTy(1))
      continue;
    const auto count = [&](Tally& tally) {
      tally.count(pair.verdict(), !pair.ours.isFullSet(), !pair.theirs.isFullSet());
    };
    count(tallies.ours);
    pair.ours =
        pair.theirs.intersectWith(lazyValues.getConstantRange(pair.value, pair.value, true));
    count(tallies.withLazyValues);
  }
}

void measureRanges(const Input& input, Figures& figures) {
  Program program(input);
  runPasses(program, {{toSsa}});
  const llvm::TargetLibraryInfoImpl library(program.module().getTargetTriple());
  RangeTallies tallies;
  for (llvm::Function& function : program.module()) {
    if (function.isDeclaration())
      continue;
    if (const std::string why = comparison::obstacleToEvolution(function); why.empty())
      tallyRanges(function, library, tallies);
    else
      llvm::outs() << "  " << symbolOf(function) << ": " << why << "\n";
  }
  const auto& [ours, lazy] = tallies;
  Figures::count("integers in loops", ours.all());
  Figures::share("  bounded by ScalarEvolution", ours.foundByLlvm, ours.all());
  Figures::share("  bounded by us", ours.foundByUs, ours.all());
  Figures::share("  ours looser than ScalarEvolution's", ours[Verdict::Llvm], ours.all());
  Figures::share("  ours tighter", ours[Verdict::Ours], ours.all());
  Figures::share("  made tighter by LazyValueInfo", lazy[Verdict::Ours], ours.all());
  figures.target("looser under 0.5%", percent(ours[Verdict::Llvm], ours.all()) < 0.5);
  figures.target("tighter more often than LazyValueInfo",
                 ours[Verdict::Ours] > lazy[Verdict::Ours]);
}

void measurePhis(const Input& input, Figures& figures) {
  const Tally phis = tallyOf(input, {{toSsa, "indvars"}}, Verdict::Llvm);
  Figures::count("header phis that ScalarEvolution finds affine", phis.foundByLlvm);
  Figures::share("  unknown to us", phis[Verdict::Llvm], phis.foundByLlvm);
  Figures::count("header phis that we alone find linear", phis[Verdict::Ours]);
  figures.target("unknown under 2%", percent(phis[Verdict::Llvm], phis.foundByLlvm) < 2);
  figures.target("no other start or step", phis[Verdict::Different] == 0);
}

/// `leastNoAlias` is the share of LLVM 15's `cfl-steens-aa`, which LLVM 22 no longer has.
void measure(const std::string& name, const Input& input, double leastNoAlias, Figures& figures) {
  llvm::outs() << name << "\n";
  measureCells(input, figures);
  measureAliases(input, leastNoAlias, figures);
  measureRanges(input, figures);
  measurePhis(input, figures);
}

bool measureAll(std::span<char*> paths) {
  Figures figures;
  for (const char* path : paths)
    measure(path, compile({{readSourceFile(path)}}), 0, figures);
  if (paths.empty()) {
    measure("stb_image", compileC(stbFile("stb_image.h"), {"-DSTB_IMAGE_IMPLEMENTATION"}), 15.7,
            figures);
    measure("duktape", compileC(duktapeFile("duktape.c")), 17.7, figures);
  }
  return figures.allMet();
}

} // namespace
} // namespace passlab::test

int main(int count, char** words) {
  try {
    return passlab::test::measureAll({words + 1, words + count}) ? 0 : 1;
  } catch (const std::runtime_error& error) {
    llvm::errs() << error.what() << "\n";
    return 2;
  }
}
