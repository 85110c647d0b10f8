// What a pass is given in order to hold a student's result for one function against its own.
#pragma once

#include "engine/passes/json_part.h"
#include "engine/passes/name_resolver.h"
#include "engine/passes/options.h"

#include <set>

namespace passlab {

/// From best to worst.
enum class Verdict : std::uint8_t {
  Right,
  /// It is true, but says less than ours.
  Looser,
  /// It says more than ours, and we can neither confirm nor refute that.
  Unproven,
  Wrong,
};

std::string_view nameOf(Verdict verdict);

/// The last step of one of these kinds whose arguments name these blocks and values.
struct StepQuery {
  std::vector<std::string> kinds;
  /// A parameter, and a name as results spell it. There is at least one.
  std::vector<std::pair<std::string, std::string>> naming;
};

struct Claim {
  /// Its key in the JSON, by which an instructor can require it.
  std::string key;
  /// "idom of %b".
  std::string subject;
  /// Tried in turn. If none finds a step, the pass's result decides.
  std::vector<StepQuery> decidedBy;
  /// For a claim about the whole program: the symbol of the function whose steps decide it.
  std::string function;
};

struct Difference {
  /// A symbol; empty for the whole program.
  std::string function;
  Claim claim;
  llvm::json::Value expected = nullptr;
  llvm::json::Value found = nullptr;
  Verdict verdict = Verdict::Wrong;
};

struct Score {
  std::size_t right = 0;
  std::vector<Difference> differences;
  /// The keys that the pass can mark.
  std::set<std::string> keys;

  std::size_t count(Verdict verdict) const;
};

using NameSet = std::set<std::string>;

class Marker {
public:
  /// Our result for the same function under other options.
  using Variant = llvm::function_ref<JsonPart(const Options&)>;

  Marker(const llvm::Module& module, const llvm::Function* function, const Options& options,
         const std::set<std::string>& required, Variant variant, Score& score)
      : module(module),
        function(function),
        options(options),
        oursWith(variant),
        required_(required),
        score_(score),
        resolver_(module, function) {}

  /// As the pass received them. The function is null for the results on the whole program.
  const llvm::Module& module;
  const llvm::Function* const function;
  const Options& options;
  const Variant oursWith;
  JsonPart ours;
  /// Absent if the student says nothing of this function.
  JsonPart given;

  /// Every key that the pass's claims can have.
  void declare(const std::set<std::string>& keys) { score_.keys.insert(keys.begin(), keys.end()); }

  /// Marks one claim. `judge` is asked only if the student makes it, and not in our very words.
  void hold(Claim claim, const JsonPart& expected, const JsonPart& found,
            llvm::function_ref<Verdict()> judge);
  /// For a claim that is no single part of either document.
  void record(Claim claim, llvm::json::Value expected, llvm::json::Value found, Verdict verdict);
  /// The student does not make the claim, which matters only if it is required.
  void leftOut(Claim claim, llvm::json::Value expected);

  bool isRequired(const std::string& key) const { return required_.contains(key); }

  // These respell a name as `analyze` prints it. A name that denotes nothing is unchanged.
  std::string name(const JsonPart& answer) { return name(answer.textOrInteger()); }
  std::string name(const std::string& spelling);
  /// Empty for null.
  std::string nameOrNone(const JsonPart& answer) { return answer.isNull() ? "" : name(answer); }
  NameSet names(const JsonPart& list);
  /// An object's entries, or a list's objects by the name under `key`. Each refuses a repeat.
  std::map<std::string, JsonPart> byName(const JsonPart& object);
  std::map<std::string, JsonPart> byName(const JsonPart& list, llvm::StringRef key);

  /// The function's block, argument or instruction of that name, or the global; or null.
  const llvm::Value* find(const std::string& name) { return resolver_.findValue(name); }
  std::string getSpelling(const llvm::Value& value) { return resolver_.getSpelling(value); }
  bool isBlock(const std::string& name) {
    return llvm::isa_and_nonnull<llvm::BasicBlock>(find(name));
  }

private:
  const std::set<std::string>& required_;
  Score& score_;
  NameResolver resolver_;
};

inline Verdict rightIf(bool holds) {
  return holds ? Verdict::Right : Verdict::Wrong;
}

/// For a yes that we give only if we can prove it.
Verdict compareProofs(bool ours, bool given);

/// The first name that only one of them has; empty if they are equal.
std::string firstDifference(const NameSet& ours, const NameSet& given);

/// For each name that either has: our part and the student's, either of which may be absent.
std::map<std::string, std::pair<JsonPart, JsonPart>>
paired(const std::map<std::string, JsonPart>& ours, const std::map<std::string, JsonPart>& given);

} // namespace passlab
