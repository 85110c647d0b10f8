#include "engine/passes/name_resolver.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/IR/ValueSymbolTable.h>

namespace passlab {
namespace {

/// Removes LLVM's quotes and decodes its `\\` and `\XX` escapes. An unquoted `name` is unchanged.
std::string unquoteName(llvm::StringRef name) {
  if (name.size() < 2 || !name.starts_with('"') || !name.ends_with('"'))
    return name.str();
  std::string decoded;
  for (llvm::StringRef rest = name.drop_front().drop_back(); !rest.empty();) {
    auto byte = static_cast<std::uint8_t>(rest.front());
    const bool isHexEscape =
        byte == '\\' && rest.size() >= 3 && llvm::tryGetHexFromNibbles(rest[1], rest[2], byte);
    rest = rest.drop_front(isHexEscape ? 3 : rest.starts_with("\\\\") ? 2 : 1);
    decoded += static_cast<char>(byte);
  }
  return decoded;
}

} // namespace

// A name can itself start with a sigil, so the whole of `spelling` is tried last.
const llvm::Value* NameResolver::findValue(llvm::StringRef spelling) {
  const llvm::Value* value = spelling.starts_with('%')   ? lookUpLocal(spelling.drop_front())
                             : spelling.starts_with('@') ? lookUpGlobal(spelling.drop_front())
                                                         : nullptr;
  value = value ? value : lookUpLocal(spelling);
  return value ? value : lookUpGlobal(spelling);
}

const llvm::GlobalValue* NameResolver::findGlobal(llvm::StringRef spelling) {
  const llvm::GlobalValue* global = lookUpGlobal(spelling);
  return global || !spelling.starts_with('@') ? global : lookUpGlobal(spelling.drop_front());
}

std::string NameResolver::getSpelling(const llvm::Value& value) {
  if (llvm::isa<llvm::GlobalValue>(value) && !value.hasName() &&
      !std::exchange(hasGlobalNumbers_, true))
    getNames().rememberGlobals(module_);
  return getNames()(&value);
}

const llvm::Value* NameResolver::lookUpLocal(llvm::StringRef name) {
  if (!function_)
    return nullptr;
  if (localsBySpelling_.empty()) {
    for (const llvm::Argument& argument : function_->args())
      localsBySpelling_[getSpelling(argument)] = &argument;
    for (const llvm::BasicBlock& block : *function_) {
      localsBySpelling_[getSpelling(block)] = &block;
      for (const llvm::Instruction& instruction : block)
        if (!instruction.getType()->isVoidTy())
          localsBySpelling_[getSpelling(instruction)] = &instruction;
    }
  }
  const llvm::Value* value = localsBySpelling_.lookup("%" + name.str());
  return value ? value : function_->getValueSymbolTable()->lookup(unquoteName(name));
}

const llvm::GlobalValue* NameResolver::lookUpGlobal(llvm::StringRef name) {
  if (!name.empty() && llvm::all_of(name, llvm::isDigit))
    for (const llvm::GlobalValue& global : module_.global_values())
      if (!global.hasName() && getSpelling(global) == "@" + name.str())
        return &global;
  return module_.getNamedValue(unquoteName(name));
}

Names& NameResolver::getNames() {
  if (!names_)
    names_ = function_ ? Names(*function_) : Names();
  return *names_;
}

} // namespace passlab
