#include "engine/execution/linkage.h"

#include "engine/program/allocators.h"
#include "system/process.h"

#include <llvm/Analysis/TargetLibraryInfo.h>
#include <llvm/Demangle/Demangle.h>

#include <format>

namespace passlab::execution {
namespace {

using llvm::StringRef;

/// The default of each first operator calls the second with its first argument: [new.delete].
constexpr auto defaultForwarding = std::to_array<std::pair<StringRef, StringRef>>(
    {{"_Znam", "_Znwm"}, {"_ZdlPvm", "_ZdlPv"}, {"_ZdaPv", "_ZdlPv"}, {"_ZdaPvm", "_ZdaPv"}});

/// Parts of the mangled names of those libstdc++ functions that pass no heap memory to or from
/// their caller: stream output, number input, container links, and throwing.
constexpr std::array allocationFreeNameParts{
    "_ZNSo",        "_ZStlsI",         "_ZSt4endl",     "_ZSt5flush",   "__ostream_insert",
    "_ZNSirs",      "8ios_base4Init",  "_ZNSaI",        "_ZNSt6chrono", "_Rb_tree_",
    "_Hash_bytes",  "_List_node_base", "_Prime_rehash", "__throw_",     "__glibcxx_assert_fail",
    "St9terminate", "St9exception",    "St9bad_alloc",  "_Zdl",         "_Zda"};

/// The C library functions whose result the caller frees.
constexpr std::array allocatingCFunctions{
    "malloc",   "calloc",    "realloc",  "reallocarray", "aligned_alloc", "posix_memalign",
    "memalign", "strdup",    "strndup",  "getline",      "getdelim",      "__getdelim",
    "asprintf", "vasprintf", "realpath", "scandir",      "open_memstream"};

bool isExportedDefinition(const llvm::Function* function) {
  return function && !function->isDeclarationForLinker() && !function->hasLocalLinkage();
}

/// Null unless the module replaces a global `operator new` or `operator delete`.
const llvm::Function* findReplacedOperator(const llvm::Module& module) {
  const llvm::TargetLibraryInfoImpl library(module.getTargetTriple());
  const auto found = llvm::find_if(module, [&](const llvm::Function& function) {
    const Allocator::Family family = allocatorNamed(function.getName()).family;
    llvm::LibFunc known{};
    return (family == Allocator::New || family == Allocator::NewArray) &&
           isExportedDefinition(&function) && library.getLibFunc(function, known);
  });
  return found == module.end() ? nullptr : &*found;
}

/// The replacement that the library's default of `name` would end up calling, or null.
llvm::Function* findForwardingTarget(llvm::Module& module, StringRef name) {
  const auto* entry =
      std::ranges::find(defaultForwarding, name, &std::pair<StringRef, StringRef>::first);
  if (entry == defaultForwarding.end())
    return nullptr;
  llvm::Function* target = module.getFunction(entry->second);
  return isExportedDefinition(target) ? target : findForwardingTarget(module, entry->second);
}

void defineForwardingOperators(llvm::Module& module) {
  for (llvm::Function& function : module) {
    llvm::Function* target = findForwardingTarget(module, function.getName());
    if (!target || !function.isDeclaration() || function.arg_empty())
      continue;
    llvm::IRBuilder<> builder(llvm::BasicBlock::Create(module.getContext(), "", &function));
    llvm::Value* result = builder.CreateCall(
        llvm::FunctionType::get(function.getReturnType(), {function.getArg(0)->getType()}, false),
        target, {function.getArg(0)});
    builder.CreateRet(result->getType()->isVoidTy() ? nullptr : result);
  }
}

void rejectLibraryUse(const llvm::Function& replacement,
                      llvm::function_ref<bool(StringRef name)> usesAllocator) {
  for (const llvm::Function& function : *replacement.getParent())
    if (function.isDeclarationForLinker() && !function.use_empty() &&
        usesAllocator(function.getName()) && os::isInStandardLibrary(function.getName().str()))
      throw std::runtime_error(std::format(
          "it replaces {}, but the JIT cannot make the library's {} call the replacement",
          llvm::demangle(replacement.getName()), llvm::demangle(function.getName())));
}

} // namespace

void lowerIfuncs(llvm::Module& module, llvm::IRBuilderBase& builder) {
  llvm::PointerType* pointer = builder.getPtrTy();
  // A variadic thunk forwards all argument registers, whatever the callee's real type.
  llvm::FunctionType* thunkType = llvm::FunctionType::get(builder.getVoidTy(), true);
  for (llvm::GlobalIFunc& ifunc : llvm::make_early_inc_range(module.ifuncs())) {
    auto* target = new llvm::GlobalVariable(module, pointer, false, llvm::Function::PrivateLinkage,
                                            llvm::ConstantPointerNull::get(pointer));
    builder.CreateStore(
        builder.CreateCall(llvm::FunctionType::get(pointer, false), ifunc.getResolver()), target);

    llvm::Function* stub =
        llvm::Function::Create(thunkType, llvm::Function::InternalLinkage, "", module);
    stub->addFnAttr("thunk");
    llvm::IRBuilder<> body(llvm::BasicBlock::Create(module.getContext(), "", stub));
    body.CreateCall(thunkType, body.CreateLoad(pointer, target))
        ->setTailCallKind(llvm::CallInst::TCK_MustTail);
    body.CreateRetVoid();
    stub->takeName(&ifunc);
    ifunc.replaceAllUsesWith(stub);
    ifunc.eraseFromParent();
  }
}

std::size_t countObservableNewExpressions(const llvm::Module& module) {
  if (!findReplacedOperator(module))
    return 0;
  std::size_t count = 0;
  for (const llvm::Function& function : module)
    if (allocatorNamed(function.getName()).makesFreshMemory())
      count += llvm::count_if(function.users(), [](const llvm::User* user) {
        const auto* call = llvm::dyn_cast<llvm::CallBase>(user);
        return call && call->hasFnAttr(llvm::Attribute::Builtin);
      });
  return count;
}

void bindReplacedAllocators(llvm::Module& module) {
  if (const llvm::Function* replacement = findReplacedOperator(module)) {
    defineForwardingOperators(module);
    rejectLibraryUse(*replacement, [](StringRef name) {
      return name.starts_with("_Z") && llvm::none_of(allocationFreeNameParts, [&](StringRef part) {
               return name.contains(part);
             });
    });
  }
  if (const llvm::Function* replacement = module.getFunction("free");
      isExportedDefinition(replacement))
    rejectLibraryUse(*replacement,
                     [](StringRef name) { return llvm::is_contained(allocatingCFunctions, name); });
}

} // namespace passlab::execution
