// "Unknown" is always safe, and a cleverer pass than ours may find more steps. Starts and steps
// are compared as sums, so their spelling does not matter.
#include "engine/passes/indvars/pass.h"
#include "engine/passes/indvars/sum_marking.h"
#include "engine/trace/quantities.h"

#include <llvm/IR/Dominators.h>

namespace passlab::indvars {
namespace {

using Variables = std::map<std::string, std::pair<JsonPart, JsonPart>>;

/// Each is a special case of the next.
const std::vector<std::string> classes{"canonical", "simple linear", "linear", "unknown"};

unsigned bitsOf(const llvm::Value* phi, const llvm::Module& module) {
  if (!phi || !phi->getType()->isIntOrPtrTy())
    return trace::mostRangeBits;
  return phi->getType()->isPointerTy()
             ? module.getDataLayout().getIndexTypeSizeInBits(phi->getType())
             : phi->getType()->getIntegerBitWidth();
}

Verdict compareClasses(const std::string& ours, const std::string& given) {
  if (std::ranges::find(classes, given) > std::ranges::find(classes, ours))
    return Verdict::Looser;
  // Only where we know the start and the step as constants can we be sure of the class.
  return ours == "simple linear" ? Verdict::Wrong : Verdict::Unproven;
}

/// The one value that `phi` receives from outside its loop, or null if there are several.
const llvm::Value* findStart(const llvm::PHINode& phi, const llvm::DominatorTree& dominators) {
  const llvm::Value* start = nullptr;
  for (const auto& [value, source] : llvm::zip_equal(phi.incoming_values(), phi.blocks())) {
    if (dominators.dominates(phi.getParent(), source))
      continue;
    if (start && start != value)
      return nullptr;
    start = value;
  }
  return start;
}

/// Our results omit the start of a phi of unknown class, but a student may state it.
void markOmittedStart(Marker& marker, Claim claim, const llvm::PHINode& phi, const JsonPart& given,
                      const llvm::DominatorTree& dominators) {
  const llvm::Value* start = findStart(phi, dominators);
  if (!start)
    return marker.record(std::move(claim), nullptr, given.json(), Verdict::Unproven);
  const auto* integer = llvm::dyn_cast<llvm::ConstantInt>(start);
  const std::string expected =
      integer ? llvm::toString(integer->getValue(), 10, true) : marker.getSpelling(*start);
  marker.record(std::move(claim), expected, given.json(),
                compareSums(marker, bitsOf(&phi, marker.module), expected, given));
}

void markVariable(Marker& marker, const std::string& name, const JsonPart& ours,
                  const JsonPart& given, const llvm::DominatorTree& dominators) {
  const std::vector<StepQuery> classifying{{{"classify"}, {{"phi", name}}}};
  if (!ours)
    return marker.record({"class", "variable " + name, classifying}, nullptr, given.json(),
                         Verdict::Wrong);
  marker.hold({"class", "class of " + name, classifying}, ours["class"], given["class"],
              [&] { return compareClasses(ours["class"].text(), given["class"].word(classes)); });
  const auto* phi = llvm::dyn_cast_or_null<llvm::PHINode>(marker.find(name));
  for (const char* key : {"start", "step"}) {
    Claim claim{key, key + (" of " + name), classifying};
    if (claim.key == "start" && ours[key].isNull()) {
      if (phi && !given[key].isNull())
        markOmittedStart(marker, std::move(claim), *phi, given[key], dominators);
      continue;
    }
    marker.hold(std::move(claim), ours[key], given[key], [&] {
      if (ours[key].isNull())
        return judgeUnknownSum(marker, given[key]);
      if (given[key].isNull())
        return Verdict::Looser;
      return compareSums(marker, bitsOf(phi, marker.module), ours[key].text(), given[key]);
    });
  }
}

/// `given` lists the inserted counter among the variables. It counts 0, 1, 2 by definition.
void markInsertedCounter(Marker& marker, const std::string& counter, const JsonPart& given) {
  if (given["class"] && given["class"].word(classes) != classes.front())
    marker.record({"class", "class of " + counter}, classes.front(), given["class"].json(),
                  Verdict::Looser);
  for (const auto& [key, expected] : {std::pair("start", "0"), std::pair("step", "1")}) {
    if (!given[key])
      continue;
    const Verdict verdict = given[key].isNull()
                                ? Verdict::Looser
                                : compareSums(marker, trace::mostRangeBits, expected, given[key]);
    if (verdict != Verdict::Right)
      marker.record({key, key + (" of " + counter)}, expected, given[key].json(), verdict);
  }
}

/// A new counter may have any unused name, and any canonical phi that is wide enough will do.
Verdict judgeCounter(Marker& marker, const Variables& variables, const JsonPart& ours,
                     const JsonPart& given) {
  const std::string counter = marker.nameOrNone(given["counter"]);
  if (counter.empty())
    return compareProofs(!ours["counter"].isNull(), false);
  const bool isNew = !marker.find(counter);
  if (given["inserted"] && given["inserted"].flag() != isNew)
    return Verdict::Wrong;
  if (isNew)
    return ours["counter"].isNull()  ? Verdict::Unproven
           : ours["inserted"].flag() ? Verdict::Right
                                     : Verdict::Looser;
  const auto reused = variables.find(counter);
  if (reused == variables.end() || !reused->second.first)
    return Verdict::Wrong;
  const std::string kind = reused->second.first["class"].text();
  if (kind != "canonical")
    return kind == "simple linear" ? Verdict::Wrong : Verdict::Unproven;
  const unsigned bits = bitsOf(marker.find(counter), marker.module);
  // A narrow counter is harmless in a loop that ends before it wraps.
  return std::ranges::all_of(variables,
                             [&](const auto& variable) {
                               return variable.second.first["step"].isNull() ||
                                      bitsOf(marker.find(variable.first), marker.module) <= bits;
                             })
             ? Verdict::Right
             : Verdict::Unproven;
}

void markLoop(Marker& marker, const std::string& header, const JsonPart& ours,
              const JsonPart& given, const llvm::DominatorTree& dominators) {
  given.allowOnly({"header", "skipped", "counter", "inserted", "variables"});
  const Variables variables =
      paired(marker.byName(ours["variables"], "name"), marker.byName(given["variables"], "name"));
  const std::string counter = marker.nameOrNone(given["counter"]);
  for (const auto& [phi, answers] : variables) {
    answers.second.allowOnly({"name", "class", "start", "step"});
    if (!answers.first && phi == counter && !marker.find(counter))
      markInsertedCounter(marker, counter, answers.second);
    else
      markVariable(marker, phi, answers.first, answers.second, dominators);
  }

  const std::vector<StepQuery> choosing{
      {{"choose-counter"}, {{"counter", marker.nameOrNone(ours["counter"])}}},
      {{"skip", "visit"}, {{"header", header}}}};
  marker.hold({"counter", "counter of the loop of " + header, choosing}, ours["counter"],
              given["counter"], [&] { return judgeCounter(marker, variables, ours, given); });
  marker.hold({"inserted", "insertion of a counter in " + header, choosing}, ours["inserted"],
              given["inserted"], [&] {
                const bool hasNone = given["counter"] && counter.empty();
                return given["inserted"].flag()
                           ? (ours["counter"].isNull() ? Verdict::Unproven : Verdict::Looser)
                           : (hasNone ? Verdict::Looser : Verdict::Unproven);
              });
}

} // namespace

void mark(Marker& marker) {
  marker.declare({"class", "start", "step", "counter", "inserted"});
  const auto loops = paired(marker.byName(marker.ours["loops"], "header"),
                            marker.byName(marker.given["loops"], "header"));
  if (marker.given["loops"] && loops.empty())
    marker.record({"counter"}, nullptr, nullptr, Verdict::Right);
  const llvm::DominatorTree dominators(const_cast<llvm::Function&>(*marker.function));
  for (const auto& [header, loop] : loops)
    if (loop.first)
      markLoop(marker, header, loop.first, loop.second, dominators);
    else
      marker.record({"counter", "loop of " + header}, nullptr, loop.second.json(), Verdict::Wrong);
}

} // namespace passlab::indvars
