#include "engine/execution/verdicts.h"

#include "engine/execution/undefined.h"
#include "engine/passes/alias_sets/set_graph.h"
#include "engine/passes/ranges/spelling.h"

#include <llvm/Demangle/Demangle.h>
#include <llvm/Support/FormatVariadic.h>

namespace passlab::execution {
namespace {

// The tallies count everything, and the lists give examples.
constexpr std::size_t mostViolations = 100;
constexpr std::size_t mostPartners = 8;
constexpr std::size_t mostCautious = 8;

llvm::APInt narrow(Wide number, unsigned bits) {
  return {bits, {static_cast<std::uint64_t>(number), static_cast<std::uint64_t>(number >> 64)}};
}

/// The numbers that were seen, in the reading that the claim is shown in.
void fillSeen(ObservedRange& observed, const ranges::Range& claim, const IntegerRecord& record) {
  const unsigned bits = claim.getBitWidth();
  const bool isSigned = bits > 1 && (!claim.isSignWrappedSet() || claim.isWrappedSet());
  const auto read = [&](const std::array<Wide, 2>& kept) {
    return isSigned ? narrow(kept[1], bits) ^ llvm::APInt::getSignMask(bits)
                    : narrow(kept[0], bits);
  };
  const llvm::APInt least = read(record.least);
  const llvm::APInt greatest = read(record.greatest);
  observed.least = llvm::toString(least, 10, isSigned);
  observed.greatest = llvm::toString(greatest, 10, isSigned);
  observed.bar = {least.roundToDouble(isSigned), greatest.roundToDouble(isSigned)};
  observed.isTight = ranges::Range::getNonEmpty(least, greatest + 1) == claim;
  if (record.wasOutside)
    observed.outlier = llvm::toString(narrow(record.outlier, bits), 10, isSigned);
}

class Judge {
public:
  Judge(const Program& program, const Records& records, const std::string& undefinedExcuse,
        Findings& findings)
      : program_(program),
        records_(records),
        undefinedExcuse_(undefinedExcuse),
        findings_(findings) {
    globals_.rememberGlobals(program.module());
  }

  ObservedFunction judge(const FunctionClaims& claims, const FunctionRecord& record,
                         bool claimsRanges) {
    function_ = claims.function;
    names_ = globals_;
    names_.remember(*function_);
    ObservedFunction observed{symbolOf(*function_), record.calls};
    if (claims.runsOnce) {
      ++findings_.runsOnce.checked;
      observed.runsOnce =
          record.maxCallsPerProcess <= 1
              ? Verdict::Held
              : contradict(findings_.runsOnce, undefinedExcuse_, "runs_once", *function_,
                           llvm::formatv("{0} is claimed to run at most once, but ran {1} times",
                                         title(), record.maxCallsPerProcess));
      if (record.maxCallsPerProcess == 1 && record.calls > 1)
        addUnique(findings_.notes, "The program forks. A function that is claimed to run at most "
                                   "once may do so in each process.");
    }
    if (record.calls == 0)
      return observed;
    if (claimsRanges)
      observed.ranges = judgeRanges(claims.ranges, record);
    for (const AliasClaim& claim : claims.aliases)
      observed.aliases.push_back(judgeAliases(claims, claim, record));
    return observed;
  }

private:
  std::string title() const { return llvm::demangle(symbolOf(*function_)); }

  Verdict contradict(Tally& tally, const std::string& excuse, std::string kind,
                     const llvm::Value& subject, std::string message) {
    if (!excuse.empty()) {
      addUnique(findings_.notes, excuse);
      return Verdict::Excused;
    }
    if (tally.violated++ < mostViolations)
      findings_.violations.push_back({std::move(kind), symbolOf(*function_),
                                      program_.sourceLine(subject), std::move(message)});
    return Verdict::Violated;
  }

  /// Empty if the run kept to all that the user assumed.
  std::string brokenAssumption(const ranges::Result& claims, const FunctionRecord& record) const {
    for (const auto [claim, integer] : llvm::zip(claims, record.integers))
      if (claim.basis == ranges::Basis::Assumed && integer.wasOutside)
        return llvm::formatv("This run breaks your assumption about {0} in {1}, so the ranges that "
                             "follow from it need not hold.",
                             names_(claim.value), title());
    return "";
  }

  std::vector<ObservedRange> judgeRanges(const ranges::Result& claims,
                                         const FunctionRecord& record) {
    const std::string assumption = brokenAssumption(claims, record);
    std::vector<ObservedRange> all;
    for (const auto [claim, integer] : llvm::zip(claims, record.integers)) {
      ObservedRange& observed = all.emplace_back(names_(claim.value));
      observed.claimed = ranges::inBrief(claim.range);
      observed.claimedBars = ranges::barsOf(claim.range);
      if (integer.firstFlaw != 0)
        observed.undefined = describeOrigin(program_, records_, integer.firstFlaw);
      if (!integer.wasSeen)
        continue;
      fillSeen(observed, claim.range, integer);
      // The full range claims nothing.
      findings_.ranges.checked += claim.range.isFullSet() ? 0 : 1;
      observed.verdict = Verdict::Held;
      if (integer.wasOutside)
        observed.verdict = contradict(
            findings_.ranges,
            claim.basis != ranges::Basis::Proved && !assumption.empty() ? assumption
                                                                        : undefinedExcuse_,
            "range", *claim.value,
            llvm::formatv("{0} in {1} is claimed to be {2}, but was {3}", observed.name, title(),
                          ranges::inWords(claim.range), observed.outlier));
    }
    return all;
  }

  ObservedAliases judgeAliases(const FunctionClaims& claims, const AliasClaim& claim,
                               const FunctionRecord& record) {
    ObservedAliases observed{claim.mode};
    std::vector<std::uint32_t> used;
    for (const auto [place, address] : llvm::enumerate(claims.addresses)) {
      observed.names.push_back(names_(address));
      const alias_sets::SetId set = claim.setOf[place];
      observed.sets.push_back(!record.used(place)              ? ""
                              : set == alias_sets::SetId::None ? "no set"
                                                               : alias_sets::labelOf(set));
      if (record.used(place))
        used.push_back(place);
    }
    std::vector<std::size_t> partners(claims.addresses.size());
    for (const auto [count, later] : llvm::enumerate(used))
      for (const std::uint32_t earlier : llvm::ArrayRef(used).take_front(count)) {
        const bool isApart = claim.areApart(earlier, later);
        observed.apartCount += isApart ? 1 : 0;
        if (!record.shared(later, earlier)) {
          if (!isApart && observed.cautiousCount++ < mostCautious)
            observed.cautious.push_back({earlier, later});
          continue;
        }
        ++observed.sharedCount;
        const AddressPair pair{earlier, later,
                               isApart ? contradictApart(claims, claim, earlier, later)
                                       : Verdict::Held};
        if (std::min(partners[earlier]++, partners[later]++) < mostPartners ||
            (isApart && findings_.aliases.violated <= mostViolations))
          observed.shared.push_back(pair);
      }
    findings_.aliases.checked += observed.apartCount;
    return observed;
  }

  Verdict contradictApart(const FunctionClaims& claims, const AliasClaim& claim, std::size_t first,
                          std::size_t second) {
    return contradict(
        findings_.aliases, undefinedExcuse_, "alias", *claims.addresses[second],
        llvm::formatv("{0} and {1} in {2} are claimed not to alias ({3} sets), but led into the "
                      "same allocation",
                      names_(claims.addresses[first]), names_(claims.addresses[second]), title(),
                      claim.mode == AliasMode::Stratified ? "stratified" : "Steensgaard"));
  }

  const Program& program_;
  const Records& records_;
  const std::string& undefinedExcuse_;
  Findings& findings_;
  Names globals_;
  Names names_;
  const llvm::Function* function_ = nullptr;
};

} // namespace

void addUnique(std::vector<std::string>& sentences, const std::string& sentence) {
  if (!llvm::is_contained(sentences, sentence))
    sentences.push_back(sentence);
}

void judge(const Program& program, const Claims& claims, const Records& records,
           const std::string& undefinedExcuse, std::uint32_t passesDone, Findings& findings) {
  Judge judge(program, records, undefinedExcuse, findings);
  Stage stage{passesDone};
  for (const auto [own, record] : llvm::zip(claims.functions, records.functions()))
    stage.functions.push_back(judge.judge(own, record, claims.kinds.ranges));
  findings.stages.push_back(std::move(stage));
}

} // namespace passlab::execution
