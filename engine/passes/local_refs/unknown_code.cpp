#include "engine/passes/local_refs/unknown_code.h"

#include "engine/passes/local_refs/standard_library.h"

#include <llvm/ADT/SetVector.h>
#include <llvm/IR/InlineAsm.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>

namespace passlab::local_refs {
namespace {

using llvm::Value;

/// Appends every value that can be loaded from `address`. Returns false if that is not known,
/// because `address` is no private variable or it escapes.
bool appendStoredValues(const Value& address, llvm::SmallVectorImpl<const Value*>& values) {
  const auto* global = llvm::dyn_cast<llvm::GlobalVariable>(&address);
  if (global && global->hasLocalLinkage() && global->hasDefinitiveInitializer() &&
      !global->hasSection())
    values.push_back(global->getInitializer());
  else if (!llvm::isa<llvm::AllocaInst>(address))
    return false;
  for (const llvm::User* user : address.users()) {
    if (const auto* store = llvm::dyn_cast<llvm::StoreInst>(user);
        store && store->getValueOperand() != &address)
      values.push_back(store->getValueOperand());
    else if (!llvm::isa<llvm::LoadInst, llvm::LifetimeIntrinsic>(user))
      return false;
  }
  return true;
}

/// A `.globl` directive emits no code, and libstdc++'s <iostream> has one.
bool hasTopLevelAssemblyCode(const llvm::Module& module) {
  return llvm::any_of(llvm::split(module.getModuleInlineAsm(), '\n'), [](llvm::StringRef line) {
    return line.contains(';') || !(line.trim().empty() || line.trim().starts_with(".globl "));
  });
}

class UnknownCodeFinder {
public:
  explicit UnknownCodeFinder(const llvm::Module& module)
      : module_(module), library_(module.getTargetTriple()) {
    for (const llvm::GlobalValue& global : module.global_values()) {
      if (global.use_empty() || !isDefinedElsewhere(global))
        continue;
      if (llvm::isa<llvm::GlobalVariable>(global))
        importsVariable_ |= !isLibraryVariable(global.getName());
      else if (!isKnownFunction(global))
        unknownFunctions_.insert(&global);
    }
  }

  std::optional<UnknownCode> findFirst() {
    for (const llvm::Function& function : module_) {
      if (function.hasLocalLinkage() && function.use_empty() && !function.hasSection())
        continue;
      for (const llvm::Instruction& instruction : llvm::instructions(function))
        if (const auto* call = llvm::dyn_cast<llvm::CallBase>(&instruction))
          if (const std::optional<UnknownCode> code = checkCall(*call))
            return code;
    }
    for (const llvm::GlobalValue* function : unknownFunctions_)
      if (llvm::any_of(function->uses(), takesAddress))
        return UnknownCode{.kind = UnknownCode::ExternalAddress, .callee = function};
    if (hasTopLevelAssemblyCode(module_))
      return UnknownCode{UnknownCode::Assembly};
    return std::nullopt;
  }

private:
  static bool takesAddress(const llvm::Use& use) {
    const auto* call = llvm::dyn_cast<llvm::CallBase>(use.getUser());
    return !call || !call->isCallee(&use);
  }

  /// The linker may replace a weak definition, and an ifunc's target is chosen at load time.
  static bool isDefinedElsewhere(const llvm::GlobalValue& global) {
    return global.isDeclaration() || global.isInterposable() ||
           llvm::isa<llvm::GlobalIFunc>(global);
  }

  bool isKnownFunction(const llvm::GlobalValue& global) const {
    const auto* function = llvm::dyn_cast<llvm::Function>(&global);
    return function && function->isDeclaration() &&
           (function->isIntrinsic() || function->hasFnAttribute(llvm::Attribute::NoCallback) ||
            isCLibraryFunction(*function, library_) || isCppLibrarySymbol(function->getName()));
  }

  std::optional<UnknownCode> checkCall(const llvm::CallBase& call) {
    const Value* target = call.getCalledOperand();
    if (const auto* assembly = llvm::dyn_cast<llvm::InlineAsm>(target)) {
      if (assembly->getAsmString().trim().empty()) // A compiler barrier.
        return std::nullopt;
      return UnknownCode{UnknownCode::Assembly, call.getFunction()};
    }
    const auto* callee = llvm::dyn_cast<llvm::GlobalValue>(target);
    if (!callee || llvm::isa<llvm::GlobalVariable>(callee)) {
      if (pointsToKnownCode(target))
        return std::nullopt;
      return UnknownCode{UnknownCode::IndirectCall, call.getFunction()};
    }
    // In freestanding code, a library function's name means nothing.
    if (unknownFunctions_.contains(callee) ||
        (callee->isDeclaration() && call.getAttributes().hasFnAttr(llvm::Attribute::NoBuiltin) &&
         !call.hasFnAttr(llvm::Attribute::NoCallback)))
      return UnknownCode{UnknownCode::ExternalCall, call.getFunction(), callee};
    if (callee->isDeclaration() && hasUnknownCallback(call, callee->getName()))
      return UnknownCode{UnknownCode::LibraryCallback, call.getFunction(), callee};
    return std::nullopt;
  }

  bool hasUnknownCallback(const llvm::CallBase& call, llvm::StringRef calleeName) {
    if (const std::optional<unsigned> index = getCallbackIndex(calleeName))
      return *index >= call.arg_size() || !pointsToKnownCode(call.getArgOperand(*index));
    // An object from another module brings that module's virtual functions.
    return importsVariable_ && isCppLibrarySymbol(calleeName);
  }

  /// Traces `pointer` back through phis, selects and private variables. The search ends at the
  /// first failure, so each value in `tracedValues_` has succeeded and is visited only once.
  bool pointsToKnownCode(const Value* pointer) {
    for (llvm::SmallVector<const Value*> worklist{pointer}; !worklist.empty();) {
      const Value* value = worklist.pop_back_val();
      if (!tracedValues_.insert(value).second)
        continue;
      if (const auto* phi = llvm::dyn_cast<llvm::PHINode>(value)) {
        llvm::append_range(worklist, phi->incoming_values());
      } else if (const auto* select = llvm::dyn_cast<llvm::SelectInst>(value)) {
        worklist.append({select->getTrueValue(), select->getFalseValue()});
      } else if (const auto* load = llvm::dyn_cast<llvm::LoadInst>(value)) {
        if (tracedAddresses_.insert(load->getPointerOperand()).second &&
            !appendStoredValues(*load->getPointerOperand(), worklist))
          return false;
      } else if (const auto* function = llvm::dyn_cast<llvm::Function>(value)) {
        // The arguments of an indirect call are not checked for callbacks.
        if (unknownFunctions_.contains(function) ||
            (function->isDeclaration() && getCallbackIndex(function->getName())))
          return false;
      } else if (!llvm::isa<llvm::ConstantPointerNull, llvm::UndefValue>(value)) {
        return false;
      }
    }
    return true;
  }

  const llvm::Module& module_;
  llvm::TargetLibraryInfoImpl library_;
  llvm::SetVector<const llvm::GlobalValue*> unknownFunctions_;
  bool importsVariable_ = false;
  llvm::DenseSet<const Value*> tracedValues_;
  llvm::DenseSet<const Value*> tracedAddresses_;
};

} // namespace

std::optional<UnknownCode> findUnknownCode(const llvm::Module& module) {
  return UnknownCodeFinder(module).findFirst();
}

} // namespace passlab::local_refs
