// Maps the names in a student's answers to the spelling that `analyze` prints.
#pragma once

#include "engine/program/names.h"

#include <llvm/ADT/StringMap.h>

#include <optional>

namespace passlab {

class NameResolver {
public:
  /// If `function` is null, only globals resolve.
  NameResolver(const llvm::Module& module, const llvm::Function* function)
      : module_(module), function_(function) {}

  /// The block, argument, instruction or global that `spelling` denotes, or null. The sigil and
  /// LLVM's quotes are optional, so `%"1"`, `%1` and `1` all denote a block that is named 1. If
  /// that is ambiguous, a local precedes a global, and LLVM's own spelling precedes an unquoted
  /// name.
  const llvm::Value* findValue(llvm::StringRef spelling);
  /// Like `findValue`, but ignores locals.
  const llvm::GlobalValue* findGlobal(llvm::StringRef spelling);
  /// As `analyze` prints `value`.
  std::string getSpelling(const llvm::Value& value);

private:
  /// `name` has no sigil.
  const llvm::Value* lookUpLocal(llvm::StringRef name);
  const llvm::GlobalValue* lookUpGlobal(llvm::StringRef name);
  Names& getNames();

  const llvm::Module& module_;
  const llvm::Function* function_;
  // Computed on first use, since answers may omit most functions of a large module.
  std::optional<Names> names_;
  bool hasGlobalNumbers_ = false;
  llvm::StringMap<const llvm::Value*> localsBySpelling_;
};

} // namespace passlab
