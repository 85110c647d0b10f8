#include "app/commands/link.h"

#include "app/commands/option_words.h"
#include "engine/pipeline/pass_table.h"

#include <llvm/ADT/StringExtras.h>

namespace passlab {
namespace {

using llvm::StringRef;

/// A `%` without two hexadecimal digits stands for itself, as in `assume=%n=1..9`.
std::string decoded(StringRef text) {
  std::string plain;
  for (std::size_t index = 0; index < text.size(); ++index) {
    auto byte = static_cast<std::uint8_t>(text[index]);
    if (byte == '%' && index + 2 < text.size() &&
        llvm::tryGetHexFromNibbles(text[index + 1], text[index + 2], byte))
      index += 2;
    if (byte == 0)
      throw InputError("a link cannot hold a zero byte");
    plain += static_cast<char>(byte);
  }
  return plain;
}

std::string encoded(StringRef text, StringRef alsoKept = "") {
  std::string safe;
  for (const char letter : text)
    safe += llvm::isAlnum(letter) || StringRef("-._~").contains(letter) || alsoKept.contains(letter)
                ? std::string(1, letter)
                : "%" + llvm::toHex(StringRef(&letter, 1));
  return safe;
}

template <class Value>
Value choice(const std::string& key, const std::string& word, const OptionWords<Value>& words) {
  if (!words.contains(word))
    throw InputError("in a link, " + key + " is one of " +
                     llvm::join(llvm::make_first_range(words), ", ") + ", not '" + word + "'");
  return words.at(word);
}

void refusePipeline(StringRef passes) {
  if (passes.contains('('))
    throw InputError("a link cannot run an LLVM pipeline, since some of them write files");
}

std::vector<std::string> passesIn(StringRef list) {
  refusePipeline(list);
  std::vector<std::string> passes;
  for (const StringRef name : llvm::split(list, ','))
    if (!name.empty())
      passes.emplace_back(findPass(name).name);
  return passes;
}

void set(Link& link, const std::string& key, StringRef written) {
  const std::string value = decoded(written);
  if (key == "function") {
    link.function = value;
  } else if (key == "passes") {
    link.passes = passesIn(value);
  } else if (key == "pass") {
    refusePipeline(value);
    link.pass = value;
  } else if (key == "step") {
    link.step = value;
  } else if (key == "view") {
    link.view = value;
  } else if (key == "ssa") {
    link.ssa = choice(key, value, ssaWords);
  } else if (key == "alias-mode") {
    link.aliasMode = choice(key, value, aliasModeWords);
  } else if (key == "notation") {
    link.notation = choice(key, value, notationWords);
  } else if (key == "theme") {
    link.theme = choice(key, value, themeWords);
  } else if (key == "assume") {
    const std::optional<Assumption> assumption = assumptionIn(value);
    if (!assumption)
      throw InputError("'" + value + "' is not of the form V=LO..HI");
    link.assumptions.push_back(*assumption);
  } else if (key == "alias") {
    const auto [first, second] = written.split(',');
    if (first.empty() || second.empty())
      throw InputError("in a link, alias takes two pointers, as in alias=p,q");
    link.aliasQuestions.push_back({.first = decoded(first), .second = decoded(second)});
  } else {
    throw InputError("a link has no key '" + key +
                     "'; its keys are function, passes, pass, step, view, ssa, alias-mode, "
                     "assume, alias, notation and theme");
  }
}

std::string addressOf(const trace::Trace& trace, trace::StepIndex step) {
  const trace::StepRange steps = trace.passOf(step).steps;
  if (step == steps.last)
    return "last";
  const std::string& kind = trace.kindOf(step).name;
  unsigned count = 0;
  for (trace::StepIndex earlier = steps.first; earlier <= step; ++earlier)
    count += trace.kindOf(earlier).name == kind ? 1 : 0;
  return kind + ":" + std::to_string(count);
}

} // namespace

std::optional<Assumption> assumptionIn(std::string_view text) {
  const std::size_t equals = text.rfind('=');
  const std::size_t dots = text.find("..", equals);
  if (equals == 0 || dots == std::string_view::npos)
    return std::nullopt;
  return Assumption{.value = std::string(text.substr(0, equals)),
                    .low = std::string(text.substr(equals + 1, dots - equals - 1)),
                    .high = std::string(text.substr(dots + 2))};
}

Link parseLink(std::string_view text) {
  const auto [file, keys] = StringRef(text).rsplit('#');
  Link link{.file = decoded(file)};
  for (const StringRef pair : llvm::split(keys, '&'))
    if (!pair.empty())
      set(link, decoded(pair.split('=').first), pair.split('=').second);
  for (AliasQuestion& question : link.aliasQuestions) {
    if (link.function.empty())
      throw InputError("in a link, alias needs the function's symbol too");
    question.function = link.function;
  }
  return link;
}

std::string toString(const Link& link) {
  std::vector<std::string> pairs;
  const auto add = [&](const std::string& key, StringRef value) {
    if (!value.empty())
      pairs.push_back(key + "=" + encoded(value, ":=@"));
  };
  add("function", link.function);
  if (link.passes)
    pairs.push_back("passes=" + encoded(llvm::join(*link.passes, ","), ","));
  if (link.ssa)
    add("ssa", wordFor(*link.ssa, ssaWords));
  if (link.aliasMode)
    add("alias-mode", wordFor(*link.aliasMode, aliasModeWords));
  for (const Assumption& assumption : link.assumptions)
    add("assume", assumption.toString());
  for (const AliasQuestion& question : link.aliasQuestions)
    pairs.push_back("alias=" + encoded(question.first, "@") + "," + encoded(question.second, "@"));
  add("pass", link.pass);
  add("step", link.step);
  add("view", link.view);
  if (link.notation)
    add("notation", wordFor(*link.notation, notationWords));
  add("theme", link.theme);
  return encoded(link.file, "/") + "#" + llvm::join(pairs, "&");
}

Link linkTo(const std::string& file, const Plan& plan, const trace::Trace& trace,
            trace::StepIndex step) {
  const std::vector<std::string> usual = defaultPasses();
  for (const trace::PassRun& earlier : llvm::drop_begin(trace.passes))
    if (earlier.steps.first <= step && !llvm::is_contained(usual, earlier.name))
      throw InputError("a link cannot lead to or past “" + earlier.title +
                       "”, since opening a link must be safe");
  const trace::PassRun& pass = trace.passOf(step);
  if (trace.findPass(pass.name) != &pass)
    throw InputError("a link can lead only into the first run of a pass");

  Link link{.file = file, .function = trace.function, .passes = plan.passes};
  std::erase_if(*link.passes,
                [&](const std::string& name) { return !llvm::is_contained(usual, name); });
  if (link.passes == usual)
    link.passes.reset();
  if (plan.options.ssa != Options().ssa)
    link.ssa = plan.options.ssa;
  if (plan.options.aliasMode != Options().aliasMode)
    link.aliasMode = plan.options.aliasMode;
  link.aliasQuestions = plan.options.aliasQuestions;
  link.assumptions = plan.options.assumptions;
  for (Assumption& assumption : link.assumptions)
    assumption.function.clear();
  if (step > 0) {
    link.pass = pass.name;
    link.step = addressOf(trace, step);
  }
  return link;
}

Plan planOf(const Link& link) {
  return {link.passes.value_or(defaultPasses()),
          {link.aliasMode.value_or(Options().aliasMode), link.ssa.value_or(Options().ssa),
           link.assumptions, link.aliasQuestions},
          link.function};
}

} // namespace passlab
