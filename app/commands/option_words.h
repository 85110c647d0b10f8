// The words for each option's values, on the command line, in links and in drafts alike.
#pragma once

#include "engine/passes/options.h"
#include "engine/program/input.h"
#include "engine/trace/text.h"

#include <algorithm>
#include <map>

namespace passlab {

template <class Value>
using OptionWords = std::map<std::string, Value>;

inline const OptionWords<Language> languageWords{
    {"c", Language::C}, {"c++", Language::Cpp}, {"llvm", Language::Ir}, {"dot", Language::Dot}};
inline const OptionWords<SsaForm> ssaWords{{"pruned", SsaForm::Pruned},
                                           {"minimal", SsaForm::Minimal}};
inline const OptionWords<AliasMode> aliasModeWords{{"stratified", AliasMode::Stratified},
                                                   {"steensgaard", AliasMode::Steensgaard}};
inline const OptionWords<trace::Notation> notationWords{{"llvm", trace::Notation::Llvm},
                                                        {"textbook", trace::Notation::Textbook}};
inline const OptionWords<std::string> themeWords{
    {"light", "light"}, {"dark", "dark"}, {"print", "print"}};

/// The value must have one.
template <class Value>
const std::string& wordFor(Value value, const OptionWords<Value>& words) {
  return std::ranges::find(words, value, &OptionWords<Value>::value_type::second)->first;
}

} // namespace passlab
