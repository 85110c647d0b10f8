#include "engine/comparison/transformations.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Analysis/ScalarEvolutionExpressions.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/Support/ScopedPrinter.h>

#include <random>

namespace passlab::comparison {
namespace {

using llvm::SCEV;

/// Splits at the spaces outside quoted names.
std::vector<llvm::StringRef> wordsOf(llvm::StringRef text) {
  std::vector<llvm::StringRef> words;
  bool isQuoted = false;
  while (!text.empty()) {
    words.push_back(text.take_until([&](char letter) {
      isQuoted ^= letter == '"';
      return letter == ' ' && !isQuoted;
    }));
    text = text.substr(words.back().size() + 1);
  }
  return words;
}

class Recurrences {
public:
  Recurrences(llvm::Function& function, const llvm::TargetLibraryInfoImpl& library)
      : peer_(function, library), evolution_(peer_.evolution), names_(function) {
    names_.rememberGlobals(*function.getParent());
    for (llvm::Value& value : llvm::concat<llvm::Value>(function.args(), instructions(function)))
      if (!value.getType()->isVoidTy())
        values_[names_(&value)] = &value;
  }

  void compare(const llvm::json::Object& variable, Section& section) {
    const llvm::StringRef name = *variable.getString("name");
    auto* phi = llvm::dyn_cast_or_null<llvm::PHINode>(values_.lookup(name));
    if (!phi)
      return;
    const llvm::SCEVAddRecExpr* theirs = affineRecurrenceOf(*phi);
    const std::optional<llvm::StringRef> start = variable.getString("start");
    const std::optional<llvm::StringRef> step = variable.getString("step");
    Row row{verdictOn(step.has_value(), theirs != nullptr),
            {name.str()},
            {"not linear"},
            {"not affine"}};
    if (step)
      row.ours = {"from " + start->str() + " by " + step->str()};
    if (theirs)
      row.llvm = {"from " + llvm::to_string(*theirs->getStart()) + " by " +
                  llvm::to_string(*theirs->getOperand(1))};
    if (step && theirs &&
        !(areEqual(parseStart(*start, *phi), theirs->getStart()) &&
          areEqual(parseSum(*step, theirs->getOperand(1)->getType()), theirs->getOperand(1)))) {
      row.verdict = Verdict::Different;
      row.note = {"The two could not be shown to mean the same."};
    }
    section.add(std::move(row), step.has_value(), theirs != nullptr);
  }

private:
  const llvm::SCEVAddRecExpr* affineRecurrenceOf(llvm::PHINode& phi) {
    if (!evolution_.isSCEVable(phi.getType()))
      return nullptr;
    const auto* found = llvm::dyn_cast<llvm::SCEVAddRecExpr>(evolution_.getSCEV(&phi));
    return found && found->isAffine() && found->getLoop()->getHeader() == phi.getParent() ? found
                                                                                          : nullptr;
  }

  /// One sum can have several forms, such as -trunc(n × m) and trunc(-n × m). Where they differ,
  /// they must agree for random values of the integers in them.
  bool areEqual(const SCEV* ours, const SCEV* theirs) {
    constexpr unsigned trials = 8;
    for (unsigned trial = 0; ours && ours != theirs && trial < trials; ++trial) {
      std::mt19937_64 random(trial);
      llvm::ValueToSCEVMapTy numbers;
      for (const auto& [name, value] : values_)
        if (auto* type = llvm::dyn_cast<llvm::IntegerType>(value->getType()))
          numbers[value] =
              evolution_.getConstant(llvm::APInt(64, random()).zextOrTrunc(type->getBitWidth()));
      if (llvm::SCEVParameterRewriter::rewrite(ours, evolution_, numbers) !=
          llvm::SCEVParameterRewriter::rewrite(theirs, evolution_, numbers))
        return false;
    }
    return ours != nullptr;
  }

  const SCEV* parseStart(llvm::StringRef text, const llvm::PHINode& phi) {
    for (llvm::Value* input : phi.incoming_values())
      if (names_(input) == text)
        return evolution_.getSCEV(input);
    return phi.getType()->isIntegerTy() ? parseSum(text, phi.getType()) : nullptr;
  }

  /// `4 * %n - %m + 8`. Null if a factor is neither a number nor an integer of the function.
  const SCEV* parseSum(llvm::StringRef text, llvm::Type* type) {
    const SCEV* total = evolution_.getZero(type);
    const SCEV* product = evolution_.getOne(type);
    for (llvm::StringRef word : wordsOf(text)) {
      if (word == "+" || word == "-")
        total = evolution_.getAddExpr(total, std::exchange(product, evolution_.getOne(type)));
      if (word.consume_front("-"))
        product = evolution_.getNegativeSCEV(product);
      if (word.empty() || word == "+" || word == "*")
        continue;
      const SCEV* factor = parseFactor(word, type);
      if (!factor)
        return nullptr;
      product = evolution_.getMulExpr(product, factor);
    }
    return evolution_.getAddExpr(total, product);
  }

  const SCEV* parseFactor(llvm::StringRef word, llvm::Type* type) {
    if (llvm::APInt number; !word.getAsInteger(10, number))
      return evolution_.getConstant(number.zextOrTrunc(type->getIntegerBitWidth()));
    llvm::Value* value = values_.lookup(word);
    return value && value->getType()->isIntegerTy()
               ? evolution_.getTruncateOrSignExtend(evolution_.getSCEV(value), type)
               : nullptr;
  }

  PeerAnalyses peer_;
  llvm::ScalarEvolution& evolution_;
  Names names_;
  llvm::StringMap<llvm::Value*> values_;
};

} // namespace

Section compareRecurrences(llvm::Function& received, const llvm::json::Object& result,
                           const llvm::TargetLibraryInfoImpl& library) {
  Section section{.name = "recurrences",
                  .title = "Header phis",
                  .peer = "ScalarEvolution",
                  .finding = "linear",
                  .skipped = obstacleToEvolution(received)};
  if (!section.skipped.empty() || result.getArray("loops")->empty())
    return section;
  Recurrences recurrences(received, library);
  for (const llvm::json::Value& loop : *result.getArray("loops"))
    for (const llvm::json::Value& variable : *loop.getAsObject()->getArray("variables"))
      recurrences.compare(*variable.getAsObject(), section);
  return section;
}

} // namespace passlab::comparison
