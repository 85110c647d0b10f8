// Property: our own results pass in every spelling that docs/exercises.md documents.
#include "engine/pipeline/pass_table.h"
#include "tests/command_line/marking_cases.h"

#include <llvm/Support/Regex.h>

namespace passlab::test {
namespace {

using llvm::StringRef;
using llvm::json::Array;
using llvm::json::Object;
using llvm::json::Value;

/// Rewrites one node. `key` is that of the nearest enclosing object member.
using Rewrite = std::function<void(Value& node, StringRef key)>;

void rewriteNodes(Value& node, StringRef key, const Rewrite& rewrite) {
  if (Object* object = node.getAsObject())
    for (auto& [name, member] : *object)
      rewriteNodes(member, name, rewrite);
  if (Array* array = node.getAsArray())
    for (Value& item : *array)
      rewriteNodes(item, key, rewrite);
  rewrite(node, key);
}

bool isSum(StringRef key) {
  return key == "start" || key == "step";
}

bool isInteger(StringRef text) {
  return !text.empty() && llvm::all_of(text.ltrim('-'), llvm::isDigit);
}

/// Applies `respell` to each name that is a whole string or a key, outside sums.
Rewrite respellNames(const std::function<std::string(StringRef)>& respell) {
  const auto apply = [respell](StringRef text) {
    return text.starts_with('%') || text.starts_with('@') ? respell(text) : text.str();
  };
  return [apply](Value& node, StringRef key) {
    if (node.getAsString() && !isSum(key)) {
      node = apply(*node.getAsString());
    } else if (Object* object = node.getAsObject()) {
      Object renamed;
      for (auto& [name, member] : *object)
        renamed[apply(name)] = std::move(member);
      node = std::move(renamed);
    }
  };
}

std::string removeQuotes(StringRef name) {
  std::string plain;
  for (; !name.empty(); name = name.drop_front(name.front() == '\\' ? 3 : 1))
    if (name.front() != '"')
      plain += name.front() == '\\' ? llvm::fromHex(name.substr(1, 2)) : name.take_front().str();
  return plain;
}

/// An unnamed global keeps its sigil, since a local has the same number and takes precedence.
std::string removeSigil(StringRef name) {
  return name.drop_front(name.starts_with('@') && isInteger(name.drop_front()) ? 0 : 1).str();
}

void reverseLists(Value& node, StringRef key) {
  Array* array = node.getAsArray();
  const bool isPair = key.ends_with("signed") || (key.ends_with("_edges") && array &&
                                                  !array->empty() && array->front().getAsString());
  if (array && !isPair)
    std::ranges::reverse(*array);
}

void renumberSets(Value& node, StringRef key) {
  if ((key == "id" || key == "below") && node.getAsInteger())
    node = 1000 - *node.getAsInteger();
}

void omitEmptyChainEnds(Value& node, StringRef key) {
  Array* sets = key == "sets" ? node.getAsArray() : nullptr;
  while (sets) {
    const auto end = llvm::find_if(*sets, [](Value& set) {
      return set.getAsObject()->getArray("members")->empty() && set.getAsObject()->getNull("below");
    });
    if (end == sets->end())
      return;
    const Value id = *end->getAsObject()->get("id");
    sets->erase(end);
    for (Value& set : *sets)
      if (Value& below = (*set.getAsObject())["below"]; below == id)
        below = nullptr;
  }
}

void quoteIntegers(Value& node, StringRef /*key*/) {
  if (node.getAsInteger())
    node = std::to_string(*node.getAsInteger());
}

/// `llvm::json` cannot hold every integer, so `formatAnswers` unquotes the strings tagged here.
void tagIntegers(Value& node, StringRef /*key*/) {
  if (node.getAsString() && isInteger(*node.getAsString()))
    node = "<integer>" + node.getAsString()->str();
}

std::string formatAnswers(const Value& answers) {
  std::string text = formatJson(answers);
  const llvm::Regex tagged("\"<integer>([-0-9]+)\"");
  while (tagged.match(text))
    text = tagged.sub("\\1", text);
  return text;
}

/// The entry block is the one that has a frontier but no `idom`.
Rewrite addEntryIdom(bool isSelf) {
  return [isSelf](Value& node, StringRef /*key*/) {
    Object* result = node.getAsObject();
    if (!result || !result->getObject("idom"))
      return;
    for (const auto& [block, frontier] : *result->getObject("frontiers"))
      result->getObject("idom")->try_emplace(block, isSelf ? Value(block.str()) : nullptr);
  };
}

void renameInsertedCounter(Value& node, StringRef /*key*/) {
  if (Object* loop = node.getAsObject(); loop && loop->getBoolean("inserted").value_or(false))
    (*loop)["counter"] = "%indvar";
}

/// Puts a constant in front, cancels it at the end, and drops the sigils and spaces in between.
void respellSum(Value& node, StringRef key) {
  if (!isSum(key) || !node.getAsString())
    return;
  const StringRef sum = *node.getAsString();
  std::string respelled;
  bool isQuoted = false;
  for (const auto& [index, character] : llvm::enumerate(sum)) {
    isQuoted ^= character == '"';
    const bool isSigil = (character == '%' || character == '@') && !llvm::isDigit(sum[index + 1]);
    if (isQuoted || (character != ' ' && !isSigil))
      respelled += character;
  }
  node = "7+" + respelled + "-7";
}

void prefixFunctions(Value& node, StringRef key) {
  if (key != "functions")
    return;
  Object prefixed;
  for (auto& [symbol, result] : *node.getAsObject())
    prefixed["@" + symbol.str()] = std::move(result);
  node = std::move(prefixed);
}

void wrapInDocument(Value& node, StringRef key) {
  if (key.empty())
    node = Object{{"format", 1}, {"passes", Array{node}}};
}

/// In an order in which they can also be combined.
std::vector<std::pair<std::string, Rewrite>> listSpellings() {
  return {{"reversed lists", reverseLists},
          {"renumbered sets", renumberSets},
          {"no empty sets at chain ends", omitEmptyChainEnds},
          {"entry is its own idom", addEntryIdom(true)},
          {"entry has a null idom", addEntryIdom(false)},
          {"renamed counter", renameInsertedCounter},
          {"respelled sums", respellSum},
          {"no quotes", respellNames(removeQuotes)},
          {"no sigils", respellNames(removeSigil)},
          {"integers as strings", quoteIntegers},
          {"integers as numbers", tagIntegers},
          {"functions with @", prefixFunctions},
          {"whole document", wrapInDocument}};
}

void expectEverySpellingPasses(const MarkingCase& sample) {
  const auto expectPass = [&](const Value& answers, const std::string& spelling) {
    const std::string text = formatAnswers(answers);
    EXPECT_THAT(listDifferences(sample.request, text), testing::IsEmpty())
        << sample.description << ", " << spelling << ": " << text;
  };
  expectPass(sample.answers, "unchanged");
  Value combined = sample.answers;
  for (const auto& [spelling, rewrite] : listSpellings()) {
    Value respelled = sample.answers;
    rewriteNodes(respelled, "", rewrite);
    if (respelled != sample.answers)
      expectPass(respelled, spelling);
    rewriteNodes(combined, "", rewrite);
  }
  expectPass(combined, "all combined");
}

class MarkSpelling : public testing::TestWithParam<std::string> {};

TEST_P(MarkSpelling, OurResultsPassInEveryDocumentedSpelling) {
  for (const Naming naming : {Naming::Original, Naming::Quoted, Naming::Unnamed})
    for (MarkingCase& sample : makeMarkingCases(GetParam(), naming)) {
      sample.request.required = readMarkedKeys(GetParam());
      expectEverySpellingPasses(sample);
      if (HasFailure())
        return;
    }
}

INSTANTIATE_TEST_SUITE_P(EveryPass, MarkSpelling, testing::ValuesIn(defaultPasses()));

} // namespace
} // namespace passlab::test
