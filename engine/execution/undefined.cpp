#include "engine/execution/undefined.h"

#include "engine/execution/poison.h"

#include <llvm/Demangle/Demangle.h>

namespace passlab::execution {
namespace {

constexpr std::size_t mostRemarks = 24;

std::string placeOf(const Program& program, const llvm::Instruction& instruction) {
  if (const std::uint32_t line = program.sourceLine(instruction))
    return " at line " + std::to_string(line);
  return " in " + llvm::demangle(symbolOf(*instruction.getFunction()));
}

/// "the call of strcpy", or "a call" if it is indirect.
std::string describeCall(const llvm::Instruction& instruction) {
  const auto* call = llvm::dyn_cast<llvm::CallBase>(&instruction);
  return call && call->getCalledFunction()
             ? "the call of " + llvm::demangle(symbolOf(*call->getCalledFunction()))
             : "a call";
}

std::string useBy(const llvm::Instruction& instruction) {
  if (llvm::isa<llvm::ReturnInst>(instruction))
    return "is returned";
  if (llvm::isa<llvm::CallBase>(instruction))
    return "reaches " + describeCall(instruction);
  if (instruction.isTerminator())
    return "decides a branch";
  return instruction.isIntDivRem() ? "is a divisor" : "reaches a memory access";
}

std::string whatHappened(FaultKind kind, const llvm::Instruction& instruction) {
  switch (kind) {
  case FaultKind::DivisionByZero:
    return "division by zero";
  case FaultKind::DivisionOverflow:
    return "signed overflow in a division";
  case FaultKind::NullPointer:
    return "an access through a null pointer";
  case FaultKind::OutOfBounds:
    return "an access outside its object";
  case FaultKind::UseAfterEnd:
    return "an access to an object that was freed, or whose function has returned,";
  case FaultKind::BadFree:
    return "freeing something that is no living heap object";
  case FaultKind::LibraryOverflow:
    return "a write past the end of an object by " + describeCall(instruction);
  case FaultKind::FloatingPointEnvironment:
    return "use of the floating-point environment, without #pragma STDC FENV_ACCESS ON, by " +
           describeCall(instruction);
  default:
    return "reaching a place that is marked as unreachable";
  }
}

Remark remarkAt(const Program& program, const llvm::Instruction& instruction, std::string kind,
                std::string message) {
  return {std::move(kind), symbolOf(*instruction.getFunction()), program.sourceLine(instruction),
          std::move(message)};
}

Remark describeFault(const Program& program, const Records& records, const Fault& fault) {
  if (fault.kind != FaultKind::UsesFlawedValue) {
    const llvm::Instruction& at = records.instructionAt(fault.site);
    return remarkAt(program, at, "undefined", whatHappened(fault.kind, at) + placeOf(program, at));
  }
  std::string use = "is the result of the run";
  if (fault.site != resultOfRun)
    use = useBy(records.instructionAt(fault.site)) +
          placeOf(program, records.instructionAt(fault.site));
  return remarkAt(program, records.instructionAt(siteOf(fault.origin)), "undefined",
                  describeOrigin(program, records, fault.origin) + ", whose value " + use);
}

} // namespace

std::string describeOrigin(const Program& program, const Records& records, Origin origin) {
  const llvm::Instruction& instruction = records.instructionAt(siteOf(origin));
  const std::string place = placeOf(program, instruction);
  switch (flawOf(origin)) {
  case Flaw::BrokenPromise:
    return brokenPromiseOf(instruction) + place;
  case Flaw::PoisonOperand:
    return "the constant poison" + place;
  case Flaw::UndefOperand:
    return "an uninitialised value" + place;
  default:
    return "a read of uninitialised memory" + place;
  }
}

Remark describePoison(const Program& program, const Records& records, Origin origin) {
  return remarkAt(program, records.instructionAt(siteOf(origin)), "poison",
                  describeOrigin(program, records, origin));
}

std::vector<Remark> undefinedIn(const Program& program, const Records& records) {
  std::vector<Remark> remarks;
  llvm::DenseSet<Origin> told;
  const Faults& faults = records.faults();
  for (const Fault& fault : llvm::ArrayRef(faults.first).take_front(faults.count))
    if (fault.origin == 0 || told.insert(fault.origin).second)
      remarks.push_back(describeFault(program, records, fault));

  for (const FunctionRecord& function : records.functions())
    for (const IntegerRecord& integer : function.integers)
      if (const Origin origin = integer.firstFlaw;
          origin != 0 && flawOf(origin) == Flaw::BrokenPromise && remarks.size() < mostRemarks &&
          told.insert(origin).second)
        remarks.push_back(describePoison(program, records, origin));
  return remarks;
}

} // namespace passlab::execution
