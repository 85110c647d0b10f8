// Leaving a cell in memory is always safe, and a cleverer pass than ours may promote more. A φ is
// right where pruned SSA has it, and harmless where only minimal SSA does.
#include "engine/passes/local_refs/pass.h"
#include "engine/passes/marker.h"

#include <llvm/IR/IntrinsicInst.h>

namespace passlab::local_refs {
namespace {

using Cells = std::map<std::string, std::pair<JsonPart, JsonPart>>;
/// A block and a cell.
using Phi = std::pair<std::string, std::string>;

StepQuery judging(const std::string& cell) {
  return {{"classify-use", "refuse-cell", "raise-users", "refuse-global", "second-return"},
          {{"cell", cell}}};
}

/// Whether the function hands the address to other code, or must really go to memory. No
/// cleverness within the function gets round that.
bool needsItsAddress(const llvm::Value* cell, const llvm::Function& function) {
  return cell && llvm::any_of(cell->users(), [&](const llvm::User* user) {
           const auto* use = llvm::dyn_cast<llvm::Instruction>(user);
           if (!use || use->getFunction() != &function)
             return false;
           // Only for the heap may the call be the one that frees the cell.
           const bool isPassed = llvm::isa<llvm::CallBase>(use) &&
                                 !llvm::isa<llvm::IntrinsicInst>(use) &&
                                 !llvm::isa<llvm::CallBase>(cell);
           return isPassed || llvm::isa<llvm::ReturnInst>(use) ||
                  (use->isVolatile() && llvm::getLoadStorePointerOperand(use) == cell);
         });
}

/// The `kind` of a cell at `address`, or empty if `address` is null or is not an allocation.
std::string_view getCellKind(const llvm::Value* address) {
  if (!address || !address->getType()->isPointerTy())
    return "";
  return llvm::isa<llvm::AllocaInst>(address)       ? "stack"
         : llvm::isa<llvm::GlobalVariable>(address) ? "global"
         : llvm::isa<llvm::CallBase>(address)       ? "heap"
                                                    : "";
}

Verdict judgePromotion(Marker& marker, const std::string& cell, const JsonPart& ours, bool given) {
  if (!ours)
    return getCellKind(marker.find(cell)).empty() ? Verdict::Wrong : compareProofs(false, given);
  if (given && !ours.flag() && needsItsAddress(marker.find(cell), *marker.function))
    return Verdict::Wrong;
  return compareProofs(ours.flag(), given);
}

void markCell(Marker& marker, const std::string& cell, const JsonPart& ours,
              const JsonPart& given) {
  given.allowOnly({"name", "kind", "promoted", "reason", "type", "created", "written", "read",
                   "escapes", "live_at_second_return", "stored_before_second_return"});
  const std::string kind = ours ? ours["kind"].text() : std::string(getCellKind(marker.find(cell)));
  if (kind.empty())
    return marker.record({"promoted", "cell " + cell}, nullptr, given.json(), Verdict::Wrong);
  marker.hold(
      {"promoted", "promotion of " + cell, {judging(cell)}}, ours["promoted"], given["promoted"],
      [&] { return judgePromotion(marker, cell, ours["promoted"], given["promoted"].flag()); });
  marker.hold({"kind", "kind of " + cell, {judging(cell)}}, ours["kind"], given["kind"],
              [&] { return rightIf(given["kind"].word({"stack", "heap", "global"}) == kind); });
}

std::set<Phi> phisIn(Marker& marker, const JsonPart& result) {
  std::set<Phi> phis;
  for (const auto& [block, cells] : marker.byName(result["phis"]))
    for (const std::string& cell : marker.names(cells))
      phis.emplace(block, cell);
  return phis;
}

Claim claimOf(const Phi& phi) {
  const auto& [block, cell] = phi;
  return {"phis",
          "phi for " + cell + " in " + block,
          {{{"place-phi"}, {{"join", block}, {"variable", cell}}},
           {{"skip-phi"}, {{"join", block}, {"variable", cell}}},
           {{"start-phis"}, {{"variable", cell}}},
           judging(cell)}};
}

class PhiMarker {
public:
  PhiMarker(Marker& marker, const Cells& cells) : marker_(marker), cells_(cells) {}

  void markAll() {
    const std::set<Phi> ours = phisIn(marker_, marker_.ours);
    const std::set<Phi> given = phisIn(marker_, marker_.given);
    if (marker_.given["phis"] && ours.empty() && given.empty())
      marker_.record({"phis"}, nullptr, nullptr, Verdict::Right);
    for (const Phi& phi : ours) {
      if (!marker_.given["phis"])
        marker_.leftOut(claimOf(phi), true);
      else if (given.contains(phi))
        marker_.record(claimOf(phi), true, true, Verdict::Right);
      else if (!isLeftInMemory(phi.second))
        marker_.record(claimOf(phi), true, false, judgeMissing(phi));
    }
    for (const Phi& phi : given)
      if (!ours.contains(phi))
        marker_.record(claimOf(phi), false, true, judgeExtra(phi));
    markLists();
  }

private:
  /// Marks the errors that a set of phis cannot represent.
  void markLists() {
    for (const auto& [block, cells] : marker_.byName(marker_.given["phis"])) {
      const std::vector<JsonPart> items = cells.items();
      if (items.empty() && !marker_.isBlock(block))
        marker_.record({"phis", "phis in " + block}, nullptr, cells.json(), Verdict::Wrong);
      NameSet seen;
      for (const JsonPart& item : items)
        if (const std::string cell = marker_.name(item); !seen.insert(cell).second)
          marker_.record(claimOf({block, cell}), "at most one phi", cells.json(), Verdict::Wrong);
    }
  }

  std::pair<JsonPart, JsonPart> promotionsOf(const std::string& cell) const {
    const auto found = cells_.find(cell);
    return found == cells_.end()
               ? std::pair<JsonPart, JsonPart>()
               : std::pair(found->second.first["promoted"], found->second.second["promoted"]);
  }

  /// The student has said so, and the cell's own claim tells that difference.
  bool isLeftInMemory(const std::string& cell) const {
    const JsonPart given = promotionsOf(cell).second;
    return given && !given.flag();
  }

  bool isInOtherForm(const Phi& phi) {
    if (!otherForm_) {
      Options options = marker_.options;
      options.ssa = options.ssa == SsaForm::Pruned ? SsaForm::Minimal : SsaForm::Pruned;
      otherForm_ = phisIn(marker_, marker_.oursWith(options));
    }
    return otherForm_->contains(phi);
  }

  Verdict judgeMissing(const Phi& phi) {
    // A student may list only the cells that the pass promotes.
    if (marker_.given["cells"] && !cells_.at(phi.second).second)
      return Verdict::Looser;
    return marker_.options.ssa == SsaForm::Minimal && !isInOtherForm(phi) ? Verdict::Unproven
                                                                          : Verdict::Wrong;
  }

  Verdict judgeExtra(const Phi& phi) {
    const auto& [block, cell] = phi;
    if (!marker_.isBlock(block))
      return Verdict::Wrong;
    if (const JsonPart ours = promotionsOf(cell).first; !ours || !ours.flag())
      return judgePromotion(marker_, cell, ours, true);
    return marker_.options.ssa == SsaForm::Pruned && isInOtherForm(phi) ? Verdict::Looser
                                                                        : Verdict::Wrong;
  }

  Marker& marker_;
  const Cells& cells_;
  std::optional<std::set<Phi>> otherForm_;
};

void markGlobal(Marker& marker, const std::string& global, const JsonPart& ours,
                const JsonPart& given) {
  const auto claim = [&](const char* key, const std::string& words) {
    return Claim{key, words + global, {judging(global)}, ours["user"] ? ours["user"].text() : ""};
  };
  given.allowOnly({"name", "users", "user", "moved", "verdict"});
  if (!ours)
    return marker.record(claim("moved", "global "), nullptr, given.json(),
                         getCellKind(marker.find(global)) == "global" ? Verdict::Unproven
                                                                      : Verdict::Wrong);
  marker.hold(claim("moved", "moving of "), ours["moved"], given["moved"],
              [&] { return compareProofs(ours["moved"].flag(), given["moved"].flag()); });
  marker.hold(claim("users", "users of "), ours["users"], given["users"], [&] {
    const std::string users = given["users"].word({"none", "one", "many"});
    return users == "many" || ours["users"].text() == "none" ? Verdict::Looser : Verdict::Unproven;
  });
}

void markProgram(Marker& marker) {
  for (const auto& [global, verdicts] : paired(marker.byName(marker.ours["globals"], "name"),
                                               marker.byName(marker.given["globals"], "name")))
    markGlobal(marker, global, verdicts.first, verdicts.second);

  const JsonPart expected = marker.ours["runs_once"];
  const JsonPart found = marker.given["runs_once"];
  const NameSet ours = marker.names(expected);
  const NameSet given = marker.names(found);
  const std::string name = firstDifference(ours, given);
  const auto* function = llvm::dyn_cast_or_null<llvm::Function>(marker.find(name));
  marker.hold({"runs_once",
               "functions that run at most once",
               {{{"runs-once", "mark-multi-used"}, {{"function", name}}}},
               function ? symbolOf(*function) : ""},
              expected, found, [&] {
                if (name.empty())
                  return Verdict::Right;
                if (!llvm::all_of(given, [&](const auto& each) {
                      return llvm::isa_and_nonnull<llvm::Function>(marker.find(each));
                    }))
                  return Verdict::Wrong;
                return std::ranges::includes(ours, given) ? Verdict::Looser : Verdict::Unproven;
              });
}

} // namespace

void mark(Marker& marker) {
  marker.declare({"promoted", "kind", "phis", "moved", "users", "runs_once"});
  if (!marker.function)
    return markProgram(marker);
  const Cells cells = paired(marker.byName(marker.ours["cells"], "name"),
                             marker.byName(marker.given["cells"], "name"));
  for (const auto& [cell, answers] : cells)
    markCell(marker, cell, answers.first, answers.second);
  PhiMarker(marker, cells).markAll();
}

} // namespace passlab::local_refs
