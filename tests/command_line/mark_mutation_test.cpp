// Property: a single mutation of our own results passes only if it is an equivalent answer.
//
// The oracle implements "What does not matter" of docs/exercises.md by normalizing both answers.
// It shares no code with the marking, and takes the start of a phi from LLVM's `LoopInfo`.
#include "engine/pipeline/pass_table.h"
#include "tests/command_line/marking_cases.h"
#include "tests/support/seeds.h"

#include <llvm/ADT/APSInt.h>

namespace passlab::test {
namespace {

using llvm::StringRef;
using llvm::json::Array;
using llvm::json::Object;
using llvm::json::Value;

constexpr const char* undefinedName = "%undefined";

bool isOneOf(StringRef key, std::initializer_list<StringRef> keys) {
  return llvm::is_contained(keys, key);
}

/// Objects whose keys are names.
bool isNameMap(StringRef key) {
  return isOneOf(key, {"idom", "frontiers", "phis", "values"});
}

/// Empty if `object` has no array under `key`.
Array getList(const Object& object, StringRef key) {
  return object.getArray(key) ? *object.getArray(key) : Array();
}

bool isEmptyValue(const Value& value) {
  return value.getAsNull() || (value.getAsArray() && value.getAsArray()->empty()) ||
         (value.getAsObject() && value.getAsObject()->empty());
}

/// Sorts lists, removes repeated names, and drops the members that state nothing.
Value normalize(const Value& node, StringRef key) {
  if (const Object* object = node.getAsObject()) {
    Object normal;
    for (const auto& [name, member] : *object)
      if (Value value = normalize(member, name.str().starts_with('%') ? key : StringRef(name));
          !isEmptyValue(value))
        normal[name.str()] = std::move(value);
    return normal;
  }
  if (key == "runs_once" && node.getAsString())
    return node.getAsString()->ltrim('@').str();
  const Array* array = node.getAsArray();
  if (!array || key.ends_with("signed"))
    return node;
  std::vector<std::string> items;
  for (const Value& item : *array)
    items.push_back(formatJson(key.ends_with("_edges") ? item : normalize(item, key)));
  std::ranges::sort(items);
  if (key != "phis" && !array->empty() && array->front().getAsString())
    items.erase(llvm::unique(items), items.end());
  return Array(items);
}

/// Alias sets, as the chain below each set that has members.
class SetChains {
public:
  explicit SetChains(const Object& result) : sets_(getList(result, "sets")) {}

  bool isEquivalentTo(const SetChains& mutant) const {
    if (!mutant.isWellFormed() || listMembers() != mutant.listMembers())
      return false;
    return llvm::all_of(listMembers(), [&](const std::string& members) {
      return haveSameChain(findSet(members), mutant, mutant.findSet(members));
    });
  }

private:
  static std::string format(const Object* set, StringRef key) {
    return formatJson(normalize(getList(*set, key), key));
  }
  static bool isEmpty(const Object* set) { return set && getList(*set, "members").empty(); }

  std::vector<const Object*> findSetsWithId(const Value* id) const {
    std::vector<const Object*> found;
    for (const Value& set : sets_)
      if (id && *set.getAsObject()->get("id") == *id)
        found.push_back(set.getAsObject());
    return found;
  }
  const Object* getBelow(const Object* set) const {
    const auto found = findSetsWithId(set->get("below"));
    return found.empty() ? nullptr : found.front();
  }
  bool isWellFormed() const {
    return llvm::all_of(sets_, [&](const Value& value) {
      const Object* set = value.getAsObject();
      return findSetsWithId(set->get("id")).size() == 1 &&
             (!set->getInteger("below") || getBelow(set));
    });
  }
  std::multiset<std::string> listMembers() const {
    std::multiset<std::string> lists;
    for (const Value& set : sets_)
      if (!isEmpty(set.getAsObject()))
        lists.insert(format(set.getAsObject(), "members"));
    return lists;
  }
  const Object* findSet(const std::string& members) const {
    return llvm::find_if(
               sets_,
               [&](const Value& set) { return format(set.getAsObject(), "members") == members; })
        ->getAsObject();
  }

  /// Follows both chains in lockstep, to the next set with members.
  bool haveSameChain(const Object* ours, const SetChains& mutant, const Object* theirs) const {
    if (format(ours, "marks") != format(theirs, "marks"))
      return false;
    for (std::size_t step = 0; step <= sets_.size() * sets_.size(); ++step) {
      ours = ours ? getBelow(ours) : nullptr;
      theirs = theirs ? mutant.getBelow(theirs) : nullptr;
      if ((ours && !isEmpty(ours)) || (theirs && !isEmpty(theirs)))
        return ours && theirs && format(ours, "members") == format(theirs, "members");
      if (ours && theirs && theirs->get("marks") &&
          format(ours, "marks") != format(theirs, "marks"))
        return false;
    }
    return true;
  }

  Array sets_;
};

class Oracle {
public:
  /// `function` is null for the result on the whole program.
  Oracle(llvm::Function* function, const Value& original) : original_(*original.getAsObject()) {
    if (!function)
      return;
    const Names spell(*function);
    for (const llvm::Argument& argument : function->args())
      values_[spell(&argument)] = &argument;
    for (const llvm::GlobalValue& global : function->getParent()->global_values())
      values_[spell(&global)] = &global;
    for (const llvm::BasicBlock& block : *function) {
      values_[spell(&block)] = &block;
      for (const llvm::Instruction& instruction : block)
        if (!instruction.getType()->isVoidTy())
          values_[spell(&instruction)] = &instruction;
    }
    const llvm::DominatorTree dominators(*function);
    const llvm::LoopInfo loops(dominators);
    for (const llvm::Loop* loop : loops.getLoopsInPreorder())
      if (const llvm::BasicBlock* predecessor = loop->getLoopPredecessor())
        for (const llvm::PHINode& phi : loop->getHeader()->phis())
          starts_[spell(&phi)] = spell(phi.getIncomingValueForBlock(predecessor));
  }

  std::vector<std::string> listNames() const {
    return std::views::keys(values_) | std::ranges::to<std::vector>();
  }

  bool isEquivalent(const Value& mutant) {
    if (!hasOnlyBlockKeys(*mutant.getAsObject()))
      return false;
    if (original_.get("sets"))
      return SetChains(original_).isEquivalentTo(SetChains(*mutant.getAsObject()));
    if (!normalOriginal_)
      normalOriginal_ = normalize(complete(original_), "");
    return normalize(complete(*mutant.getAsObject()), "") == *normalOriginal_;
  }

private:
  bool hasOnlyBlockKeys(const Object& result) const {
    for (const char* key : {"idom", "frontiers", "phis"})
      if (const Object* entries = result.getObject(key))
        for (const auto& [name, entry] : *entries)
          if (const auto found = values_.find(name.str());
              found == values_.end() || !llvm::isa<llvm::BasicBlock>(found->second))
            return false;
    return true;
  }

  /// Fills in what a right answer may omit or choose freely.
  Value complete(Object result) const {
    if (Object* ranges = result.getObject("values"))
      for (auto& [name, range] : *ranges)
        completeRange(*range.getAsObject(), original_.getObject("values")->getObject(name));
    if (Array* loops = result.getArray("loops"))
      for (Value& loop : *loops)
        completeLoop(*loop.getAsObject());
    return result;
  }

  static void completeRange(Object& range, const Object* original) {
    if (original && (range.get("signed") || range.get("unsigned")))
      for (const auto& [key, value] : *original)
        range.try_emplace(key, value);
  }

  void completeLoop(Object& loop) const {
    const std::string counter = loop.getString("counter").value_or("").str();
    if (!counter.empty() && !values_.contains(counter))
      loop["counter"] = "an unused name";
    if (!loop.getArray("variables"))
      return;
    for (Value& value : *loop.getArray("variables")) {
      Object& variable = *value.getAsObject();
      const std::string name = variable.getString("name").value_or("").str();
      if (variable.getString("class") == "unknown" && !variable.getString("start") &&
          starts_.contains(name))
        variable["start"] = starts_.at(name);
      if (name == counter && variable.getString("class") == "canonical")
        loop["counter"] =
            "canonical i" + std::to_string(values_.at(name)->getType()->getIntegerBitWidth());
    }
  }

  Object original_;
  std::optional<Value> normalOriginal_;
  std::map<std::string, const llvm::Value*> values_;
  std::map<std::string, std::string> starts_;
};

/// Applies each mutation to a result in place, calls `check`, and undoes the mutation.
class Mutator {
public:
  /// `omitsClaim` is set for a mutation that only `--require` can detect.
  using Check = std::function<void(StringRef key, bool omitsClaim)>;

  Mutator(const std::set<std::string>& markedKeys, std::vector<std::string> definedNames,
          std::mt19937& random, Check check)
      : markedKeys_(markedKeys),
        definedNames_(std::move(definedNames)),
        random_(random),
        check_(std::move(check)) {}

  void mutateResult(Value& result) {
    // The names in the result are the plausible wrong answers.
    const std::string text = formatJson(result);
    for (const std::string& name : definedNames_)
      if (text.contains(formatJson(name)))
        usedNames_.push_back(name);
    mutateObject(result, "");
  }

private:
  void checkWith(Value& node, Value replacement, StringRef key, bool omitsClaim = false) {
    if (replacement == node)
      return;
    std::swap(node, replacement);
    check_(key, omitsClaim);
    std::swap(node, replacement);
  }

  std::vector<std::string> drawNames() {
    std::vector<std::string> names{undefinedName};
    std::ranges::sample(usedNames_, std::back_inserter(names), 2, random_);
    std::ranges::sample(definedNames_, std::back_inserter(names), 1, random_);
    return names;
  }

  std::vector<Value> listReplacements(const Value& node, StringRef key) {
    const std::string text = node.getAsString() ? node.getAsString()->str() : formatJson(node);
    if (node.getAsBoolean())
      return {!*node.getAsBoolean()};
    if (isOneOf(key, {"depth", "bits", "size", "signed", "unsigned"})) {
      llvm::APSInt number(llvm::APInt(256, text, 10), false);
      return {llvm::toString(number + 1, 10, true), llvm::toString(number - 1, 10, true)};
    }
    if (key == "kind")
      return {"stack", "heap", "global"};
    if (key == "users")
      return {"none", "one", "many"};
    if (key == "class")
      return {"canonical", "simple linear", "linear", "unknown"};
    if (key == "marks")
      return {"global", "escaped", "unknown", "argument 1", "argument 99"};
    if (key == "below")
      return {nullptr, 1, 2, 3, 4, 5, 6, 7, 8, 99};
    if (isOneOf(key, {"start", "step"}) && !node.getAsNull())
      return {nullptr, text + " + 1", text + " + " + drawNames().back(), undefinedName};
    std::vector<Value> names{nullptr};
    if (isOneOf(key, {"start", "step", "counter"})) {
      llvm::append_range(names, definedNames_);
      names.emplace_back(undefinedName);
      if (key != "counter")
        names.insert(names.end(), {"0", "1"});
    } else {
      llvm::append_range(names, drawNames());
    }
    return names;
  }

  void mutate(Value& node, StringRef key) {
    if (node.getAsObject())
      return mutateObject(node, key);
    if (node.getAsArray())
      return mutateList(node, key);
    if (key.ends_with("signed") && node.getAsNull())
      return checkWith(node, Array{0, 0}, key);
    const bool isIdentifier = isOneOf(key, {"header", "name", "members"});
    for (const Value& replacement : listReplacements(node, key))
      checkWith(node, replacement, key, isIdentifier && replacement != undefinedName);
  }

  void mutateList(Value& node, StringRef key) {
    const Array list = *node.getAsArray();
    const bool isPair = key.ends_with("signed") ||
                        (key.ends_with("_edges") && !list.empty() && list.front().getAsString());
    const auto checkAppended = [&](const Value& item) {
      Array longer = list;
      longer.push_back(item);
      checkWith(node, std::move(longer), key);
    };
    for (std::size_t index = 0; index < list.size(); ++index) {
      Array shorter = list;
      shorter.erase(shorter.begin() + index);
      checkWith(node, std::move(shorter), key,
                isOneOf(key, {"members", "sets", "cells", "globals", "loops", "variables"}));
      checkAppended(list[index]);
      mutate((*node.getAsArray())[index], key);
    }
    if (isPair)
      return checkWith(node, nullptr, key);
    if (isOneOf(key, {"sets", "cells", "globals", "variables"}))
      return;
    for (const Value& name : listReplacements("", key))
      if (name.getAsString())
        checkAppended(makeListItem(key, name));
  }

  Value makeListItem(StringRef key, const Value& name) {
    if (key.ends_with("_edges"))
      return Array{name, drawNames().back()};
    if (key == "loops")
      return Object{{"header", name}};
    if (key == "irreducible")
      return Object{{"blocks", Array{name}}};
    return name;
  }

  void mutateObject(Value& node, StringRef key) {
    const Object object = *node.getAsObject();
    const bool hasNameKeys = isNameMap(key);
    // `Object` is a hash table, and the draws must not depend on its order.
    for (const auto* member : llvm::json::sortedElements(object)) {
      const std::string name = member->first.str();
      const StringRef memberKey = !hasNameKeys ? StringRef(name) : key == "values" ? "range" : key;
      if (!hasNameKeys && key != "range" && !markedKeys_.contains(name) &&
          !isOneOf(name, {"sets", "cells", "globals", "loops", "variables", "header", "name"}))
        continue;
      Object without = object;
      without.erase(name);
      checkWith(node, Object(without), hasNameKeys ? key : memberKey, true);
      for (const std::string& other : hasNameKeys ? drawNames() : std::vector<std::string>())
        if (Object renamed = without; renamed.try_emplace(other, member->second).second)
          checkWith(node, std::move(renamed), key, other != undefinedName);
      mutate(*node.getAsObject()->get(name), memberKey);
    }
  }

  const std::set<std::string>& markedKeys_;
  std::vector<std::string> definedNames_;
  std::vector<std::string> usedNames_;
  std::mt19937& random_;
  Check check_;
};

class MarkMutation : public testing::TestWithParam<std::string> {
protected:
  void checkMutants(MarkingCase& sample, Value& result, llvm::Function* function,
                    std::mt19937& random) {
    Oracle oracle(function, result);
    Mutator(markedKeys, oracle.listNames(), random, [&](StringRef key, bool omitsClaim) {
      if (HasFailure())
        return;
      sample.request.required = omitsClaim ? markedKeys : std::set<std::string>();
      const auto differences = listDifferences(sample.request, formatJson(sample.answers));
      const bool isEquivalent = oracle.isEquivalent(result);
      // An omission can leave an equivalent answer that claims nothing, which is refused.
      const bool claimsNothing = omitsClaim && !differences.empty() &&
                                 differences.front().ends_with("there is no result to mark");
      EXPECT_EQ(differences.empty(), isEquivalent && !claimsNothing)
          << sample.description << ", mutated " << key.str() << ": " << formatJson(result) << "\n"
          << llvm::join(differences, "; ");
      ++(isEquivalent ? equivalentCount : rejectedCounts[key.str()]);
    }).mutateResult(result);
  }

  const std::set<std::string> markedKeys = readMarkedKeys(GetParam());
  std::map<std::string, unsigned> rejectedCounts;
  unsigned equivalentCount = 0;
};

TEST_P(MarkMutation, OnlyAnEquivalentAnswerPasses) {
  std::vector<MarkingCase> samples = makeMarkingCases(GetParam(), Naming::Original);
  forEachSeed(1, 1, [&](unsigned seed) {
    std::mt19937 random(seed);
    for (MarkingCase& sample : samples) {
      const Program program(sample.request.input);
      Object& entry = *sample.answers.getAsObject();
      for (llvm::Function* function : definitionsIn(program.module()))
        checkMutants(sample, *entry.getObject("functions")->get(symbolOf(*function)), function,
                     random);
      if (Value* module = entry.get("module"))
        checkMutants(sample, *module, nullptr, random);
    }
  });
  ASSERT_FALSE(markedKeys.empty());
  for (const std::string& key : markedKeys)
    EXPECT_GT(rejectedCounts[key], 0U) << key;
  RecordProperty("rejected",
                 std::ranges::fold_left(std::views::values(rejectedCounts), 0, std::plus()));
  RecordProperty("equivalent", static_cast<int>(equivalentCount));
}

INSTANTIATE_TEST_SUITE_P(EveryPass, MarkMutation, testing::ValuesIn(defaultPasses()));

} // namespace
} // namespace passlab::test
