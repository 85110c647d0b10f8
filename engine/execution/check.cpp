// 1. Run the program as it was given, untouched.
// 2. Wherever passes make claims about a version of the IR, run that version with probes.
// 3. Run the program after the passes, counting its blocks and edges.
// 4. Before blaming a pass for anything, make sure that the program as given is well defined and
//    does the same each time.
#include "engine/execution/check.h"

#include "engine/execution/address_layout.h"
#include "engine/execution/behaviour.h"
#include "engine/execution/counters.h"
#include "engine/execution/entry.h"
#include "engine/execution/linkage.h"
#include "engine/execution/probes.h"
#include "engine/execution/undefined.h"
#include "engine/execution/verdicts.h"
#include "engine/passes/alias_sets/pass.h"
#include "engine/passes/local_refs/pass.h"
#include "engine/passes/ranges/pass.h"
#include "engine/pipeline/driver.h"

namespace passlab::execution {
namespace {

using Tracers = llvm::DenseMap<const llvm::Function*, Tracer>;

/// Values that leave memory can make frames larger, and probes do, so only the first run has the
/// usual stack.
constexpr std::uint32_t roomyStackMegabytes = 96;
/// What the monitor may add to a watched program's memory.
constexpr std::uint32_t monitorMegabytes = 512;
/// Once the first run has met the time limit, the others need not wait as long.
constexpr double shareAfterTimeLimit = 0.2;
/// The time limit of the run with only overflow probes, relative to the user's.
constexpr double overflowSearchTimeFactor = 2;

/// The claims about the IR as it stands: by the pass that made it, and by those that follow until
/// the next that changes it.
ClaimKinds kindsAt(const Pause& pause, const Options& options, bool bothAliasModes) {
  if (pause.done > 0 && !pause.passes[pause.done - 1]->transforms)
    return {};
  ClaimKinds kinds{.runsOnce = pause.done > 0 && pause.passes[pause.done - 1] == &local_refs::pass};
  for (const PassDescription* pass : pause.passes.subspan(pause.done)) {
    if (pass->transforms)
      break;
    kinds.ranges |= pass == &ranges::pass;
    if (pass == &alias_sets::pass)
      kinds.aliasModes = bothAliasModes ? std::vector{AliasMode::Stratified, AliasMode::Steensgaard}
                                        : std::vector{options.aliasMode};
  }
  return kinds;
}

/// A program, and the call that starts it.
class Runner {
public:
  Runner(const Input& compiled, const Invocation& invocation, const RunEnvironment& environment)
      : program(compiled), entry(program, invocation), environment_(environment) {}

  Run run(const Conditions& conditions,
          llvm::function_ref<void(Jit&, llvm::Function& start)> instrument = {}) const {
    return runInChild(environment_, conditions, [&] {
      Jit jit(program.module());
      llvm::Function& start = entry.addStart(jit);
      if (instrument)
        instrument(jit, start);
      return entry.compile(jit, start);
    });
  }

  Run watch(Conditions conditions, const Claims& claims, const Records& records) const {
    conditions.limits.megabytes += monitorMegabytes;
    return run(conditions,
               [&](Jit& jit, llvm::Function& start) { addProbes(jit, start, claims, records); });
  }

  Claims claims(const Options& options, const ClaimKinds& kinds, const Tracers& tracers) const {
    const std::vector<llvm::Function*> functions = definitionsIn(program.module());
    Report none(program.module(), ReportFormat::None, nullptr);
    return claimsOf({program.module(), functions, options, none, tracers}, kinds);
  }

  Program program;
  const Entry entry;

private:
  const RunEnvironment& environment_;
};

bool hasViolations(const Claims& claims, const Records& records, const Program& program) {
  Findings trial;
  judge(program, claims, records, {}, 0, trial);
  return !trial.violations.empty();
}

bool startsThreadsOrProcesses(const llvm::Module& module) {
  return llvm::any_of(module, [](const llvm::Function& function) {
    const llvm::StringRef name = function.getName();
    return llvm::is_contained({"fork", "pthread_create", "thrd_create"}, name) ||
           name.starts_with("_ZNSt6thread15_M_start_thread");
  });
}

class Checker {
public:
  Checker(const Input& compiled, const Invocation& invocation, const Sabotage& sabotage)
      : compiled_(compiled),
        invocation_(invocation),
        sabotage_(sabotage),
        environment_(loadRunEnvironment(invocation)),
        runner_(compiled, invocation, environment_),
        later_{invocation.limits, roomyStackMegabytes} {}

  Findings check(const Plan& plan) && {
    findings_.call = runner_.entry.spelling();
    runPasses(runner_.program, plan, nullptr, [&](const Pause& pause) {
      if (pause.done == 0)
        runAsGiven();
      holdClaims(pause, plan.options);
    });
    if (sabotage_.ofResult)
      sabotage_.ofResult(runner_.program.module());
    const Counters counters(runner_.program.module());
    findings_.after =
        runner_.run(later_, [&](Jit& jit, llvm::Function&) { counters.instrument(jit); });
    findings_.counts = counters.read();

    if (findings_.stages.empty() || findings_.before.ending == Ending::Crashed)
      examineOriginal();
    compareRuns();
    return std::move(findings_);
  }

private:
  void runAsGiven() {
    findings_.before = runner_.run({invocation_.limits});
    if (findings_.before.ending == Ending::NotStarted)
      throw InputError(Diagnostic{.file = compiled_.files.front().path,
                                  .message = "the program " + findings_.before.message});
    if (findings_.before.ending == Ending::TimeLimit)
      later_.limits.seconds *= shareAfterTimeLimit;
    if (!findings_.before.denials.empty())
      findings_.notes.push_back("The program was confined, and was denied permission to: " +
                                llvm::join(findings_.before.denials, "; ") + ".");
  }

  void holdClaims(const Pause& pause, const Options& options) {
    ClaimKinds kinds = kindsAt(pause, options, invocation_.bothAliasModes);
    // The claims allow for a start at `main`, or at a function that others can call. Starting
    // elsewhere is a call too many only if a constructor or a destructor makes the usual one.
    const llvm::Module& module = runner_.program.module();
    if (const llvm::Function* first = module.getFunction(runner_.entry.symbol());
        first && first->hasLocalLinkage())
      kinds.runsOnce &= !module.getNamedGlobal("llvm.global_ctors") &&
                        !module.getNamedGlobal("llvm.global_dtors");
    if (!kinds.any())
      return;
    Claims claims = runner_.claims(options, kinds, pause.tracers);
    if (sabotage_.ofClaims)
      sabotage_.ofClaims(claims);
    const Records records(claims);
    const Run run = runner_.watch(later_, claims, records);
    if (hasProbeFailure(run) && (run.ending == Ending::NotStarted || !examineOriginal()))
      recordProbeFailure(run);
    else if (run.ending != findings_.before.ending)
      findings_.notes.push_back("With probes, which take time and memory, the program " +
                                run.message + ". The claims were held against what ran.");

    std::string excuse;
    if (hasViolations(claims, records, runner_.program))
      excuse = findClaimExcuse();
    else if (!undefinedIn(runner_.program, records).empty())
      examineOriginal();
    judge(runner_.program, claims, records, excuse, pause.done, findings_);
  }

  /// Whether a run with probes failed in a way that neither the first run nor a limit explains.
  bool hasProbeFailure(const Run& probed) const {
    const Ending before = findings_.before.ending;
    return probed.ending == Ending::NotStarted ||
           ((probed.ending == Ending::Crashed || probed.ending == Ending::MissingSymbol) &&
            (before == Ending::Exited || before == Ending::TimeLimit));
  }

  void recordProbeFailure(const Run& probed) {
    addUnique(findings_.failures, "With probes, the program " + probed.message + ".");
  }

  std::string findClaimExcuse() {
    const std::string cause = findUndefinedBehavior();
    return cause.empty()
               ? ""
               : "Some claims do not hold for this run, but no claim covers undefined behaviour: " +
                     cause + ".";
  }

  /// The first undefined behaviour of the program as given, or null. What a later version does is
  /// no excuse, since a pass may have brought it in.
  const Remark* examineOriginal() {
    const std::vector<Remark>& found = findings_.undefined;
    const auto hasFault = [&] { return !found.empty() && found.front().kind == "undefined"; };
    if (!probedOriginal_) {
      const Runner original(compiled_, invocation_, environment_);
      const Claims claims = original.claims({}, {}, Tracers());
      const Records records(claims);
      probedOriginal_ = original.watch(later_, claims, records);
      findings_.undefined = undefinedIn(original.program, records);
      if (!hasFault() && hasProbeFailure(*probedOriginal_))
        recordProbeFailure(*probedOriginal_);
    }
    return hasFault() ? &found.front() : nullptr;
  }

  /// "signed overflow at line 7", if one lies beyond the point that the full probes reached; or
  /// empty. Call `examineOriginal` first.
  const std::string& searchForOverflow() {
    if (lateOverflow_)
      return *lateOverflow_;
    if (!wasCutShort(*probedOriginal_))
      return lateOverflow_.emplace();
    const Runner original(compiled_, invocation_, environment_);
    const Records records(original.claims({}, {}, Tracers()));
    const os::SharedArray<Origin> origin;
    Conditions conditions = later_;
    conditions.limits.seconds = invocation_.limits.seconds * overflowSearchTimeFactor;
    original.run(conditions, [&](Jit& jit, llvm::Function&) {
      addOverflowProbes(jit, records, origin.front());
    });
    if (origin.front() == 0)
      return lateOverflow_.emplace();
    const Remark remark = describePoison(original.program, records, origin.front());
    if (!std::ranges::contains(findings_.undefined, remark.message, &Remark::message))
      findings_.undefined.push_back(remark);
    return lateOverflow_.emplace(remark.message);
  }

  /// The undefined behaviour of the program as given, in words; or empty.
  std::string findUndefinedBehavior() {
    const Remark* fault = examineOriginal();
    return fault ? fault->message : searchForOverflow();
  }

  /// Whether the program as given behaves differently when only its addresses, or the time, change.
  bool variesWithoutPasses() const {
    const auto differs = [&](const Run& run) {
      return compare(findings_.before, run, later_.limits).behaviour == Behaviour::Different;
    };
    // Probes move every object.
    if (probedOriginal_->ending == Ending::Exited && differs(*probedOriginal_))
      return true;
    const Runner original(compiled_, invocation_, environment_);
    return std::ranges::any_of(std::views::iota(1U, layoutVariantCount + 1), [&](unsigned variant) {
      return differs(original.run(later_, [&](Jit& jit, llvm::Function& start) {
        varyAddressLayout(jit, start, variant);
      }));
    });
  }

  /// Why a difference between the two runs says nothing about the passes; or empty.
  std::string excuseForDifference() {
    if (const std::string cause = findUndefinedBehavior(); !cause.empty())
      return "The program's behaviour is undefined, so both are allowed: " + cause + ".";
    const Run& before = findings_.before;
    if (before.ending == Ending::Crashed && os::isMemoryFault(before.code))
      return "A program that crashes so has no defined behaviour to keep.";
    if (startsThreadsOrProcesses(runner_.program.module()) &&
        differOnlyInOutputOrder(before, findings_.after))
      return "The runs cannot be compared: only the order of the output differs, and the program "
             "has several threads or processes.";
    if (countObservableNewExpressions(runner_.program.module()) <
        countObservableNewExpressions(Program(compiled_).module()))
      return "The runs cannot be compared: the program replaces operator new, and the passes "
             "omitted the allocation of a new-expression, as C++ allows.";
    if (variesWithoutPasses())
      return "The runs cannot be compared: it differs from run to run without the passes too, as "
             "a program does that uses the time or an address.";
    if (compare(before, runner_.run(later_), later_.limits).behaviour == Behaviour::Different)
      return "";
    findings_.failures.emplace_back("The difference after the passes could not be reproduced.");
    return "The runs cannot be compared: a second run after the passes, without block counters, "
           "did not differ.";
  }

  void compareRuns() {
    auto [behaviour, reason] = compare(findings_.before, findings_.after, later_.limits);
    if (behaviour == Behaviour::Different) {
      if (const std::string excuse = excuseForDifference(); excuse.empty()) {
        findings_.violations.push_back({"behaviour", runner_.entry.symbol(), 0, reason});
      } else {
        behaviour = Behaviour::Undecided;
        reason += " " + excuse;
      }
    }
    if (behaviour == Behaviour::Undecided && findings_.after.ending == Ending::NotStarted)
      findings_.failures.push_back("After the passes, the program " + findings_.after.message +
                                   ".");
    findings_.behaviour = behaviour;
    findings_.comparison = reason;
  }

  const Input& compiled_;
  const Invocation& invocation_;
  const Sabotage& sabotage_;
  const RunEnvironment environment_;
  Runner runner_;
  /// For all runs but the first.
  Conditions later_;
  Findings findings_;
  /// Of the program as given. Each is made at most once, and only if it is needed.
  std::optional<Run> probedOriginal_;
  std::optional<std::string> lateOverflow_;
};

} // namespace

Findings check(const Input& compiled, const Plan& plan, const Invocation& invocation,
               const Sabotage& sabotage) {
  return Checker(compiled, invocation, sabotage).check(plan);
}

} // namespace passlab::execution
