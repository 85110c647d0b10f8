// LLVM's passes report no decisions, so their steps are recovered by comparison.
//
//   1. Parse the pipeline and run it, hearing of each pass as it ends.      runner
//   2. Print each recorded function that the pass could have touched.       narrator
//   3. If it differs from its listing, that difference is a step.
#include "engine/passes/llvm_pipeline/pass.h"

#include "engine/passes/context.h"
#include "engine/passes/llvm_pipeline/narrator.h"

#include <deque>

namespace passlab::llvm_pipeline {
namespace {

struct Size {
  std::size_t blocks = 0;
  std::size_t instructions = 0;
};

Size sizeOf(const llvm::Function& function) {
  return {function.size(), function.getInstructionCount()};
}

struct Result {
  Size before;
  Size after;
};

void writeJson(llvm::json::OStream& json, const Result& result, const Names&) {
  const auto& [before, after] = result;
  json.object([&] {
    json.attribute("blocks", llvm::json::Array{before.blocks, after.blocks});
    json.attribute("instructions", llvm::json::Array{before.instructions, after.instructions});
  });
}

void writeText(llvm::raw_ostream& out, const Result& result, const Names&) {
  out << "blocks: " << result.before.blocks << " → " << result.after.blocks
      << "; instructions: " << result.before.instructions << " → " << result.after.instructions
      << "\n";
}

/// Functions, by symbol.
struct ModuleResult {
  std::vector<std::string> deleted;
  std::vector<std::string> added;
};

void writeJson(llvm::json::OStream& json, const ModuleResult& result, const Names&) {
  json.object([&] {
    json.attribute("deleted", result.deleted);
    json.attribute("added", result.added);
  });
}

void writeText(llvm::raw_ostream& out, const ModuleResult& result, const Names&) {
  const auto list = [](const std::vector<std::string>& symbols) {
    return symbols.empty() ? "none" : llvm::join(symbols, ", ");
  };
  out << "functions deleted: " << list(result.deleted) << "; added: " << list(result.added) << "\n";
}

struct Original {
  FollowedFunction function;
  std::string symbol;
  Size size;
};

void report(PassContext& context, std::span<Original> originals) {
  ModuleResult whole;
  llvm::DenseSet<const llvm::Function*> survivors;
  for (Original& original : originals) {
    if (const llvm::Function* function = original.function.get()) {
      survivors.insert(function);
      context.report.add(*function, Result{original.size, sizeOf(*function)});
    } else {
      whole.deleted.push_back(original.symbol);
    }
  }
  for (const llvm::Function& function : context.module)
    if (!function.isDeclaration() && !survivors.contains(&function))
      whole.added.push_back(symbolOf(function));
  context.report.addForModule(whole);
}

/// Tells each pass to the narrators that it can concern.
class Audience {
public:
  explicit Audience(const PassContext& context) {
    for (llvm::Function* function : context.functions)
      if (const Tracer trace = context.tracer(*function))
        byFunction_[function] = &narrators_.emplace_back(*function, trace);
  }

  void hear(const FinishedPass& pass) {
    if (pass.unit == Unit::Loop || pass.unit == Unit::Function) {
      if (Narrator* narrator = byFunction_.lookup(pass.functions.front()))
        narrator->hear(pass);
      return;
    }
    for (Narrator& narrator : narrators_)
      if (const llvm::Function* successor = narrator.hear(pass))
        byFunction_[successor] = &narrator;
  }

  void conclude() { llvm::for_each(narrators_, std::mem_fn(&Narrator::conclude)); }

private:
  std::deque<Narrator> narrators_;
  /// An entry may outlive its function. That is harmless, since a narrator knows its own.
  llvm::DenseMap<const llvm::Value*, Narrator*> byFunction_;
};

} // namespace

void run(PassContext& context, std::string_view pipeline) {
  std::vector<Original> originals;
  for (llvm::Function* function : context.functions)
    originals.push_back({FollowedFunction(*function), symbolOf(*function), sizeOf(*function)});

  Audience audience(context);
  runPipeline(context.module, pipeline, [&](const FinishedPass& pass) { audience.hear(pass); });
  audience.conclude();
  report(context, originals);
}

const PassDescription pass{.name = "llvm",
                           .title = "LLVM pipeline",
                           .about =
#include "engine/passes/llvm_pipeline/about.md.inc"
                               , .transforms = true};

} // namespace passlab::llvm_pipeline
