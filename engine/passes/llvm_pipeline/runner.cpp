#include "engine/passes/llvm_pipeline/runner.h"

#include "engine/passes/llvm_pipeline/pipeline_text.h"
#include "engine/program/input.h"
#include "system/last_words.h"

#include <llvm/IR/DiagnosticInfo.h>
#include <llvm/IR/DiagnosticPrinter.h>
#include <llvm/IR/Verifier.h>
#include <llvm/MC/TargetRegistry.h>
#include <llvm/Passes/PassBuilder.h>
#include <llvm/Support/TargetSelect.h>
#include <llvm/Target/TargetMachine.h>

#include <mutex>

namespace passlab::llvm_pipeline {
namespace {

/// The source of the costs that unrolling and vectorising go by. Null for an unknown target.
std::unique_ptr<llvm::TargetMachine> machineFor(const llvm::Triple& triple) {
  static std::once_flag once;
  std::call_once(once, [] {
    llvm::InitializeAllTargets();
    llvm::InitializeAllTargetMCs();
  });
  std::string unknown;
  const llvm::Target* target = llvm::TargetRegistry::lookupTarget(triple, unknown);
  return std::unique_ptr<llvm::TargetMachine>(
      target ? target->createTargetMachine(triple, "", "", {}, std::nullopt) : nullptr);
}

/// Keeps the first error that a pass reports while this lives.
class ReportedError {
public:
  explicit ReportedError(llvm::LLVMContext& context)
      : context_(context), earlier_(context.getDiagnosticHandler()) {
    context.setDiagnosticHandler(std::make_unique<llvm::DiagnosticHandler>());
    context.setDiagnosticHandlerCallBack(keep, &message_);
  }
  ~ReportedError() { context_.setDiagnosticHandler(std::move(earlier_)); }

  const std::string& message() const { return message_; }

private:
  static void keep(const llvm::DiagnosticInfo* info, void* place) {
    std::string& message = *static_cast<std::string*>(place);
    if (info->getSeverity() == llvm::DS_Error && message.empty()) {
      llvm::raw_string_ostream out(message);
      llvm::DiagnosticPrinterRawOStream printer(out);
      info->print(printer);
    }
  }

  llvm::LLVMContext& context_;
  std::unique_ptr<llvm::DiagnosticHandler> earlier_;
  std::string message_;
};

void noteUnit(FinishedPass& pass, const llvm::Any& unit) {
  if (const auto* loop = llvm::any_cast<const llvm::Loop*>(&unit)) {
    pass.unit = Unit::Loop;
    pass.header = (*loop)->getHeader();
    pass.functions.emplace_back((*loop)->getHeader()->getParent());
  } else if (const auto* function = llvm::any_cast<const llvm::Function*>(&unit)) {
    pass.unit = Unit::Function;
    pass.functions.emplace_back(const_cast<llvm::Function*>(*function));
  } else if (const auto* cycle = llvm::any_cast<const llvm::LazyCallGraph::SCC*>(&unit)) {
    pass.unit = Unit::CallCycle;
    for (const llvm::LazyCallGraph::Node& node : **cycle)
      pass.functions.emplace_back(&node.getFunction());
  }
}

/// LLVM says nothing of a unit that a pass has destroyed, so each is noted beforehand.
class Progress {
public:
  Progress(os::LastWords& lastWords, Listener listener)
      : lastWords_(lastWords), listener_(listener) {
    callbacks.registerBeforeNonSkippedPassCallback(
        [this](llvm::StringRef type, const llvm::Any& unit) { begin(type, unit); });
    callbacks.registerAfterPassCallback(
        [this](llvm::StringRef, const llvm::Any&, const llvm::PreservedAnalyses& kept) {
          end(!kept.areAllPreserved());
        });
    callbacks.registerAfterPassInvalidatedCallback(
        [this](llvm::StringRef, const llvm::PreservedAnalyses&) { end(true); });
  }

  llvm::PassInstrumentationCallbacks callbacks;

private:
  void begin(llvm::StringRef type, const llvm::Any& unit) {
    static const std::vector<llvm::StringRef> managers{
        "PassManager", "PassAdaptor", "DevirtSCCRepeatedPass", "ModuleInlinerWrapperPass"};
    const llvm::StringRef name = callbacks.getPassNameForClassName(type);
    FinishedPass& pass = running_.emplace_back();
    pass.name = name.empty() ? type : name;
    pass.isManager = llvm::isSpecialPass(type, managers);
    if (listener_)
      noteUnit(pass, unit);
    lastWords_.enter(pass.isManager ? "" : pass.name);
  }

  void end(bool admitsChange) {
    running_.back().admitsChange = admitsChange;
    if (listener_)
      listener_(running_.back());
    running_.pop_back();
    lastWords_.enter({});
  }

  os::LastWords& lastWords_;
  Listener listener_;
  std::vector<FinishedPass> running_;
};

/// Each item is parsed alone. Given the whole list, LLVM takes every item to be of the first one's
/// kind, and so refuses `licm,gvn` and aborts on `gvn,licm`.
llvm::Error parse(llvm::PassBuilder& builder, llvm::ModulePassManager& passes,
                  std::string_view pipeline) {
  const std::vector<std::string> items = splitList(pipeline);
  if (items.empty())
    return llvm::createStringError("name some of LLVM's passes, as in llvm(licm,gvn)");
  for (const std::string& item : items)
    if (llvm::Error error = builder.parsePassPipeline(passes, item))
      return error;
  return llvm::Error::success();
}

llvm::Error parseAndRun(llvm::Module& module, std::string_view pipeline, Progress& progress) {
  const std::unique_ptr<llvm::TargetMachine> machine = machineFor(module.getTargetTriple());
  llvm::PassBuilder builder(machine.get(), {}, std::nullopt, &progress.callbacks);
  llvm::LoopAnalysisManager loops;
  llvm::FunctionAnalysisManager functions;
  llvm::CGSCCAnalysisManager cycles;
  llvm::ModuleAnalysisManager modules;
  builder.registerModuleAnalyses(modules);
  builder.registerCGSCCAnalyses(cycles);
  builder.registerFunctionAnalyses(functions);
  builder.registerLoopAnalyses(loops);
  builder.crossRegisterProxies(loops, functions, cycles, modules);

  llvm::ModulePassManager passes;
  if (llvm::Error error = parse(builder, passes, pipeline))
    return error;
  // Some passes look for the mark themselves, so it is not enough to have the managers ignore it.
  for (llvm::Function& function : module)
    function.removeFnAttr(llvm::Attribute::OptimizeNone);
  passes.run(module, modules);
  return llvm::Error::success();
}

} // namespace

void runPipeline(llvm::Module& module, std::string_view pipeline, Listener listener) {
  // Exactly as it is listed, since the window finds the pipeline at fault by this name.
  const std::string name = "llvm(" + std::string(pipeline) + ")";
  os::LastWords lastWords(name);
  Progress progress(lastWords, listener);
  const ReportedError reported(module.getContext());
  if (llvm::Error error = parseAndRun(module, pipeline, progress))
    throw InputError(name + ": " + llvm::toString(std::move(error)));
  if (!reported.message().empty())
    throw InputError(name + ": " + reported.message());

  std::string faults;
  llvm::raw_string_ostream out(faults);
  if (llvm::verifyModule(module, &out))
    throw InputError(name + ": it leaves invalid IR: " + faults.substr(0, faults.find('\n')));
}

} // namespace passlab::llvm_pipeline
