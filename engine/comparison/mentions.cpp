#include "engine/comparison/mentions.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/IR/Instructions.h>

namespace passlab::comparison {
namespace {

/// The name with which `text` opens, from its `%` or `@`.
llvm::StringRef leadingName(llvm::StringRef text) {
  if (text.substr(1).starts_with('"'))
    return text.take_front(std::min(text.find('"', 2), text.size()) + 1);
  const auto isInName = [](char letter) {
    return llvm::isAlnum(letter) || llvm::StringRef("-$._").contains(letter);
  };
  return text.take_front(1 + text.substr(1).take_while(isInName).size());
}

} // namespace

// Only values that the listing shows are looked up, so the trace gets no new entity.
Mentions::Mentions(const llvm::Function& function, const Names& names, Tracer trace) {
  if (!trace)
    return;
  const auto note = [&](const llvm::Value& value) {
    if (!value.getType()->isVoidTy())
      entities_[names(&value)] = trace.entity(&value);
  };
  llvm::for_each(function.args(), note);
  for (const llvm::BasicBlock& block : function) {
    note(block);
    for (const llvm::Instruction& instruction : block) {
      note(instruction);
      if (const llvm::Value* address = llvm::getLoadStorePointerOperand(&instruction))
        if (llvm::isa<llvm::GlobalValue>(address))
          note(*address);
    }
  }
}

void Mentions::link(Row& row) const {
  if (!entities_.empty())
    for (trace::Text* text : {&row.subject, &row.ours, &row.llvm, &row.note})
      *text = linked(text->words);
}

trace::Text Mentions::linked(llvm::StringRef words) const {
  trace::Text text;
  for (std::size_t start = 0; (start = words.find_first_of("%@")) != llvm::StringRef::npos;) {
    text << words.take_front(start);
    words = words.drop_front(start);
    llvm::StringRef name = leadingName(words);
    // A full stop can end a name as well as a sentence.
    if (!entities_.contains(name))
      name.consume_back(".");
    if (const auto known = entities_.find(name); known != entities_.end())
      text << known->second;
    else
      text << name;
    words = words.drop_front(name.size());
  }
  return text << words;
}

} // namespace passlab::comparison
