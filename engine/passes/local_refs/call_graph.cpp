#include "engine/passes/local_refs/call_graph.h"

#include "engine/passes/local_refs/steps.h"
#include "engine/recording/graph.h"
#include "engine/recording/table.h"

#include <llvm/ADT/MapVector.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/InstrTypes.h>

namespace passlab::local_refs {
namespace {

using llvm::Function;

/// Functions, each with its number of call sites.
using Neighbours = llvm::SmallVector<std::pair<const Function*, unsigned>, 0>;

/// In the order of the module, since the order of a function's uses depends on how the file was
/// read.
Neighbours callersOf(const Function& function, const MultiUse& multiUse) {
  llvm::MapVector<const Function*, unsigned> sites;
  for (const llvm::Use& use : function.uses())
    if (const auto* call = llvm::dyn_cast<llvm::CallBase>(use.getUser());
        call && call->isCallee(&use))
      ++sites[call->getFunction()];
  Neighbours callers = sites.takeVector();
  llvm::sort(callers, [&](const auto& a, const auto& b) {
    return multiUse.of(*a.first).place < multiUse.of(*b.first).place;
  });
  return callers;
}

Neighbours calleesOf(const Function& function) {
  llvm::MapVector<const Function*, unsigned> sites;
  for (const llvm::Instruction& instruction : llvm::instructions(function))
    if (const auto* call = llvm::dyn_cast<llvm::CallBase>(&instruction))
      if (const auto* callee = llvm::dyn_cast<Function>(call->getCalledOperand()))
        if (!callee->isDeclaration())
          ++sites[callee];
  return sites.takeVector();
}

/// The function, and then each caller that the verdict before rests on, up to a few.
llvm::SmallVector<const Function*> chainOfCallers(const Function& function,
                                                  const MultiUse& multiUse) {
  constexpr std::size_t longest = 5;
  llvm::SmallVector<const Function*> chain{&function};
  for (Usage usage = multiUse.of(function); chain.size() < longest;
       usage = multiUse.of(*chain.back())) {
    if (usage.cause != Cause::SingleSite && usage.cause != Cause::MultiUsedCaller)
      break;
    chain.push_back(usage.caller);
  }
  return chain;
}

std::string_view howOften(const Usage& usage) {
  return usage.runsAtMostOnce() ? "at most once" : "multi-used";
}

const StepKind& getReentryStep(UnknownCode::Kind kind) {
  // clang-format off
  switch (kind) {
  case UnknownCode::ExternalCall:    return steps::externalCall;
  case UnknownCode::ExternalAddress: return steps::externalAddress;
  case UnknownCode::IndirectCall:    return steps::indirectCall;
  case UnknownCode::LibraryCallback: return steps::libraryCallback;
  case UnknownCode::Assembly:        break;
  }
  // clang-format on
  return steps::assemblyCode;
}

const StepKind& stepFor(const Function& function, const Usage& usage) {
  // clang-format off
  switch (usage.cause) {
  case Cause::Uncalled:          return steps::uncalled;
  case Cause::ProgramStart:      return steps::programStart;
  case Cause::SingleSite:        return steps::singleSite;
  case Cause::Visible:           return steps::visible;
  case Cause::Reentrant:         return getReentryStep(usage.unknownCode->kind);
  case Cause::AddressTaken:      return steps::addressTaken;
  case Cause::NamedInAssembly:   return steps::namedInAssembly;
  case Cause::InSection:         return steps::inSection;
  case Cause::Recursive:         return steps::recursive;
  case Cause::InCycle:           return steps::inCycle;
  case Cause::AfterSecondReturn: return steps::afterSecondReturn;
  case Cause::MultiUsedCaller:   return steps::multiUsedCaller;
  case Cause::ManySites:         break;
  }
  // clang-format on
  // Where one of the sites is its own, that is the more telling reason.
  if (llvm::is_contained(llvm::make_first_range(calleesOf(function)), &function))
    return steps::recursive;
  return function.getName() == "main" ? steps::restarted : steps::manySites;
}

} // namespace

const GraphKind callGraph{.name = "call-graph",
                          .title = "Call graph",
                          .whenEmpty = "The function's callers and callees appear here when local "
                                       "refs counts the calls."};

void showCallGraph(const Function& function, const MultiUse& multiUse, Tracer trace) {
  if (!trace)
    return;
  const Graph picture(trace, callGraph);
  picture.clear();
  const auto draw = [&](const Function* node) {
    picture.node(node, node, howOften(multiUse.of(*node)));
  };
  const auto drawSide = [&](const Neighbours& side, std::string_view noun, const auto& link) {
    constexpr std::size_t most = 6;
    const std::size_t shown = side.size() > most ? most - 1 : side.size();
    for (const auto& [neighbour, sites] : llvm::ArrayRef(side).take_front(shown)) {
      draw(neighbour);
      link(neighbour, trace.text(Count{sites, "call"}));
    }
    if (shown < side.size()) {
      const EntityId rest = trace.newEntity(noun);
      picture.node(rest, trace.text(side.size() - shown, " more ", noun));
      link(rest, Text{});
    }
  };

  const auto chain = chainOfCallers(function, multiUse);
  llvm::for_each(chain, draw);
  for (const auto& [callee, caller] : llvm::zip(chain, llvm::drop_begin(chain)))
    picture.link(caller, callee, LinkStyle::Arrow, Count{1, "call"});
  drawSide(callersOf(function, multiUse), "callers", [&](const auto& caller, const Text& label) {
    picture.link(caller, &function, LinkStyle::Arrow, label);
  });
  drawSide(calleesOf(function), "callees", [&](const auto& callee, const Text& label) {
    picture.link(&function, callee, LinkStyle::Arrow, label);
  });
}

void explainRuns(const Function& function, const MultiUse& multiUse, Tracer trace) {
  if (!trace)
    return;
  trace.chapter(steps::counting);
  const Graph picture(trace, callGraph);
  const Table table(trace, "Calls", {"Function", "Sites", "Runs"});
  const auto chain = chainOfCallers(function, multiUse);
  for (const Function* undecided : chain)
    picture.node(undecided, undecided, "?");
  for (const Function* link : llvm::reverse(chain)) {
    const Usage usage = multiUse.of(*link);
    picture.node(link, link, howOften(usage));
    table.set(link, usage.sites, howOften(usage));
    const llvm::GlobalValue* other =
        usage.unknownCode ? usage.unknownCode->callee : usage.returnsTwice;
    trace.step(stepFor(*link, usage), link,
               usage.unknownCode ? usage.unknownCode->caller : usage.caller,
               Count{usage.sites, "place"}, other ? trace.text(other) : Text{"an indirect call"});
  }
}

} // namespace passlab::local_refs
