#include "engine/execution/jit.h"

#include "system/process.h"

#include <llvm/ADT/SmallVectorExtras.h>
#include <llvm/ExecutionEngine/Orc/AbsoluteSymbols.h>
#include <llvm/ExecutionEngine/Orc/CompileUtils.h>
#include <llvm/ExecutionEngine/Orc/EHFrameRegistrationPlugin.h>
#include <llvm/ExecutionEngine/Orc/LLJIT.h>
#include <llvm/ExecutionEngine/Orc/ObjectLinkingLayer.h>
#include <llvm/IR/DebugInfo.h>
#include <llvm/IR/DiagnosticInfo.h>
#include <llvm/IR/DiagnosticPrinter.h>
#include <llvm/IR/Verifier.h>
#include <llvm/Support/DynamicLibrary.h>
#include <llvm/Support/TargetSelect.h>

// NOLINTBEGIN(bugprone-reserved-identifier,readability-identifier-naming): libgcc's own names.
extern "C" void* __emutls_get_address(void* control);
#ifdef __x86_64__
extern "C" int __cpu_indicator_init();
extern "C" unsigned __cpu_model[], __cpu_features2[];
#endif
// NOLINTEND(bugprone-reserved-identifier,readability-identifier-naming)

namespace passlab::execution {
namespace {

namespace orc = llvm::orc;

void require(llvm::Error error) {
  if (error)
    throw std::runtime_error(llvm::toString(std::move(error)));
}

template <class T>
T require(llvm::Expected<T> result) {
  require(result.takeError());
  return std::move(*result);
}

/// Faults in inline assembly come this way.
struct FailOnError : llvm::DiagnosticHandler {
  bool handleDiagnostics(const llvm::DiagnosticInfo& info) override {
    if (info.getSeverity() != llvm::DS_Error)
      return true;
    std::string message;
    llvm::raw_string_ostream out(message);
    llvm::DiagnosticPrinterRawOStream printer(out);
    info.print(printer);
    llvm::reportFatalUsageError(llvm::StringRef(message).split('\n').first);
  }
};

/// The C library leaves these to the linker.
void* linkerProvided(llvm::StringRef symbol) {
  static char handle = 0;
  return llvm::StringSwitch<void*>(symbol)
      .Case("__dso_handle", &handle)
      .Case("atexit", reinterpret_cast<void*>(&atexit))
      .Case("at_quick_exit", reinterpret_cast<void*>(&at_quick_exit))
      .Case("pthread_atfork", reinterpret_cast<void*>(&pthread_atfork))
#ifdef __x86_64__
      .Case("__cpu_indicator_init", reinterpret_cast<void*>(&__cpu_indicator_init))
      .Case("__cpu_model", __cpu_model)
      .Case("__cpu_features2", __cpu_features2)
#endif
      .Default(nullptr);
}

/// JIT code finds a thread-local variable `x` by `__emutls_get_address(&__emutls_v.x)`. The
/// libraries use native TLS and have no such control object, so this stands in for it.
struct LibraryThreadLocal {
  static constexpr std::size_t marker = SIZE_MAX;

  /// A real control object starts with the variable's size.
  std::size_t size = marker;
  std::string symbol;
  /// Set if no library defines `symbol`.
  const char* missingAddress;
};

const void* getThreadLocalAddress(LibraryThreadLocal* control) {
  if (control->size != LibraryThreadLocal::marker)
    return __emutls_get_address(control);
  static llvm::sys::DynamicLibrary process =
      llvm::sys::DynamicLibrary::getPermanentLibrary(nullptr);
  // For a thread-local symbol, `dlsym` returns the calling thread's instance.
  return control->missingAddress ? control->missingAddress
                                 : process.getAddressOfSymbol(control->symbol.c_str());
}

} // namespace

struct Jit::Machinery {
  std::unique_ptr<llvm::TargetMachine> target;
  std::unique_ptr<orc::LLJIT> jit;
  llvm::DenseMap<void*, llvm::Function*> callees;
  orc::SymbolMap symbols;

  void define(llvm::StringRef symbol, const void* address) {
    symbols[jit->mangleAndIntern(symbol)] = {orc::ExecutorAddr::fromPtr(address),
                                             llvm::JITSymbolFlags::Exported};
  }

  void defineThreadLocal(const llvm::GlobalVariable& declaration) {
    const llvm::StringRef symbol = declaration.getName();
    const auto missing = symbols.find(jit->mangleAndIntern(symbol));
    const char* missingAddress =
        missing == symbols.end() ? nullptr : missing->second.getAddress().toPtr<const char*>();
    define("__emutls_v." + symbol.str(),
           new LibraryThreadLocal{.symbol = symbol.str(), .missingAddress = missingAddress});
    define("__emutls_get_address", reinterpret_cast<void*>(&getThreadLocalAddress));
  }
};

Jit::Jit(llvm::Module& module) : module_(module), machinery_(*new Machinery) {
  llvm::InitializeNativeTarget();
  llvm::InitializeNativeTargetAsmPrinter();
  llvm::InitializeNativeTargetAsmParser();
  orc::JITTargetMachineBuilder host = require(orc::JITTargetMachineBuilder::detectHost());
  const llvm::Triple& wanted = module.getTargetTriple();
  if (!wanted.empty() && wanted.getArch() != host.getTargetTriple().getArch())
    throw std::runtime_error("it was compiled for " + wanted.str() + ", and this machine is " +
                             host.getTargetTriple().str());
  host.setCodeGenOptLevel(llvm::CodeGenOptLevel::None)
      .setRelocationModel(llvm::Reloc::PIC_)
      .setCodeModel(llvm::CodeModel::Small);
  host.getOptions().TrapUnreachable = true;
  machinery_.target = require(host.createTargetMachine());
  machinery_.jit = require(orc::LLJITBuilder()
                               .setJITTargetMachineBuilder(host)
                               .setPlatformSetUp(orc::setUpInactivePlatform)
                               .create());
  // Exceptions need to find the unwinding tables.
  if (auto* linker = llvm::dyn_cast<orc::ObjectLinkingLayer>(&machinery_.jit->getObjLinkingLayer()))
    linker->addPlugin(
        require(orc::EHFrameRegistrationPlugin::Create(machinery_.jit->getExecutionSession())));
  module.setTargetTriple(host.getTargetTriple());
  module.setDataLayout(machinery_.jit->getDataLayout());
  module.getContext().setDiagnosticHandler(std::make_unique<FailOnError>());
  llvm::StripDebugInfo(module);
}

llvm::Constant* Jit::pointerTo(const void* object) const {
  return llvm::ConstantExpr::getIntToPtr(
      llvm::ConstantInt::get(typeOf<std::uintptr_t>(), reinterpret_cast<std::uintptr_t>(object)),
      typeOf<void*>());
}

llvm::CallInst* Jit::callAddress(llvm::IRBuilderBase& builder, void* address, llvm::Type* result,
                                 llvm::ArrayRef<llvm::Value*> arguments) {
  llvm::Function*& callee = machinery_.callees[address];
  if (!callee) {
    const auto types = llvm::map_to_vector(arguments, [](auto* value) { return value->getType(); });
    callee = llvm::Function::Create(llvm::FunctionType::get(result, types, false),
                                    llvm::Function::ExternalLinkage, "passlab.helper", module_);
    machinery_.define(callee->getName(), address);
  }
  return builder.CreateCall(callee, arguments);
}

Executable Jit::finish(const llvm::Function& start) {
  Executable executable;
  for (llvm::GlobalValue& global : module_.global_values()) {
    if (!global.isDeclarationForLinker() || global.getName().starts_with("llvm."))
      continue;
    // The libraries lie too far away for the short references that these would allow.
    global.setVisibility(llvm::GlobalValue::DefaultVisibility);
    global.setDSOLocal(false);
    const std::string symbol = llvm::GlobalValue::dropLLVMManglingEscape(global.getName()).str();
    if (void* address = linkerProvided(symbol))
      machinery_.define(symbol, address);
    else if (!global.use_empty() && !global.hasExternalWeakLinkage() &&
             !symbol.starts_with("passlab.helper") && !os::isInStandardLibrary(symbol))
      executable.missing.push_back(symbol);
  }
  executable.missingStart =
      os::reserveInaccessible(executable.missing.size() * Executable::bytesPerMissing);
  for (const auto [index, symbol] : llvm::enumerate(executable.missing))
    machinery_.define(symbol, executable.missingStart + index * Executable::bytesPerMissing);
  for (const llvm::GlobalVariable& global : module_.globals())
    if (global.isThreadLocal() && global.isDeclarationForLinker())
      machinery_.defineThreadLocal(global);

  std::string faults;
  if (llvm::raw_string_ostream out(faults); llvm::verifyModule(module_, &out))
    throw std::runtime_error(invalidIr + faults.substr(0, faults.find('\n')));
  orc::LLJIT& jit = *machinery_.jit;
  const std::string entry = start.getName().str();
  require(jit.getMainJITDylib().define(orc::absoluteSymbols(machinery_.symbols)));
  require(jit.addObjectFile(require(orc::SimpleCompiler(*machinery_.target)(module_))));
  // The first report names the cause, where the look-up only says that it failed.
  jit.getExecutionSession().setErrorReporter([](llvm::Error error) {
    llvm::reportFatalUsageError(llvm::Twine(llvm::toString(std::move(error))));
  });
  executable.start = require(jit.lookup(entry)).toPtr<int(int, char**)>();
  return executable;
}

} // namespace passlab::execution
