#include "engine/comparison/comparison.h"

#include <llvm/Support/FormatVariadic.h>
#include <llvm/Support/xxhash.h>

#include <numeric>

namespace passlab::comparison {

void Tally::count(Verdict verdict, bool weFound, bool llvmFound) {
  ++verdicts[static_cast<std::size_t>(verdict)];
  foundByUs += weFound ? 1 : 0;
  foundByLlvm += llvmFound ? 1 : 0;
}

Tally& Tally::operator+=(const Tally& more) {
  std::ranges::transform(verdicts, more.verdicts, verdicts.begin(), std::plus());
  foundByUs += more.foundByUs;
  foundByLlvm += more.foundByLlvm;
  return *this;
}

std::uint64_t Tally::all() const {
  return std::reduce(verdicts.begin(), verdicts.end());
}

void Section::add(Row row, bool weFound, bool llvmFound) {
  tally.count(row.verdict, weFound, llvmFound);
  rows.push_back(std::move(row));
}

std::string Section::summary() const {
  if (!skipped.empty())
    return skipped;
  if (tally.all() == 0)
    return "none here";
  return llvm::formatv("{0} in all; {1}: ours {2}, {3} {4}", tally.all(), finding, tally.foundByUs,
                       peer, tally.foundByLlvm);
}

std::uint64_t Section::unlisted(bool amongSame) const {
  const std::uint64_t same = std::ranges::count(rows, Verdict::Same, &Row::verdict);
  return amongSame ? tally[Verdict::Same] - same : tally.differences() - (rows.size() - same);
}

std::string counted(std::size_t number, const std::string& noun) {
  return std::to_string(number) + " " + noun + (number == 1 ? "" : "s");
}

Verdict verdictOn(bool weFound, bool llvmFound) {
  return weFound == llvmFound ? Verdict::Same : weFound ? Verdict::Ours : Verdict::Llvm;
}

std::string_view nameOf(Verdict verdict) {
  static constexpr std::array names{"different", "ours", "llvm", "same"};
  return names[static_cast<std::size_t>(verdict)];
}

std::uint64_t fingerprintOf(const trace::Trace& trace) {
  std::string all;
  for (const trace::Entity& entity : trace.entities)
    all += entity.llvmLabel;
  for (const trace::Text& text : trace.texts) {
    all += text.words;
    for (const trace::Mention& mention : text.mentions)
      all += trace[mention.name.spelling].llvmLabel;
  }
  return llvm::xxh3_64bits(all);
}

} // namespace passlab::comparison
