// A flaw that these rules miss does no harm by itself: the machine then works on with some definite
// value, which is one of the runs that the IR allows.
#include "engine/execution/poison.h"

#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>

#include <cfenv>

namespace passlab::execution {
namespace {

using llvm::Instruction;
using llvm::Value;
namespace intrinsic = llvm::Intrinsic;

/// Collects the conditions under which an instruction gives poison.
class Breaches {
public:
  Breaches(llvm::IRBuilderBase& builder, Instruction& instruction)
      : builder_(builder), instruction_(instruction) {}

  Value* find() {
    switch (instruction_.getOpcode()) {
    case Instruction::Add:
      overflow(intrinsic::sadd_with_overflow, intrinsic::uadd_with_overflow);
      break;
    case Instruction::Sub:
      overflow(intrinsic::ssub_with_overflow, intrinsic::usub_with_overflow);
      break;
    case Instruction::Mul:
      overflow(intrinsic::smul_with_overflow, intrinsic::umul_with_overflow);
      break;
    case Instruction::Shl:
    case Instruction::LShr:
    case Instruction::AShr:
      shift();
      break;
    case Instruction::UDiv:
    case Instruction::SDiv:
      if (instruction_.isExact())
        differs(builder_.CreateMul(&instruction_, operand(1)), operand(0));
      break;
    case Instruction::Or:
      if (llvm::cast<llvm::PossiblyDisjointInst>(instruction_).isDisjoint())
        add(builder_.CreateIsNotNull(builder_.CreateAnd(operand(0), operand(1))));
      break;
    case Instruction::ICmp:
      if (llvm::cast<llvm::ICmpInst>(instruction_).hasSameSign() &&
          operand(0)->getType()->isIntegerTy())
        add(builder_.CreateIsNeg(builder_.CreateXor(operand(0), operand(1))));
      break;
    default:
      conversion();
      annotations();
    }
    return found_;
  }

private:
  Value* operand(unsigned index) const { return instruction_.getOperand(index); }
  void add(Value* condition) { found_ = found_ ? builder_.CreateOr(found_, condition) : condition; }
  void differs(Value* a, Value* b) { add(builder_.CreateICmpNE(a, b)); }

  void overflow(intrinsic::ID whenSigned, intrinsic::ID whenUnsigned) {
    const auto test = [&](intrinsic::ID id) {
      add(builder_.CreateExtractValue(builder_.CreateBinaryIntrinsic(id, operand(0), operand(1)),
                                      1));
    };
    if (instruction_.hasNoSignedWrap())
      test(whenSigned);
    if (instruction_.hasNoUnsignedWrap())
      test(whenUnsigned);
  }

  /// A shift keeps its promise if shifting back restores the operand.
  void shift() {
    llvm::Type* type = instruction_.getType();
    Value* tooFar = builder_.CreateICmpUGE(
        operand(1), llvm::ConstantInt::get(type, type->getScalarSizeInBits()));
    add(tooFar);
    Value* amount = builder_.CreateSelect(tooFar, llvm::ConstantInt::get(type, 0), operand(1));
    Value* result = builder_.CreateFreeze(&instruction_);
    if (instruction_.getOpcode() != Instruction::Shl) {
      if (instruction_.isExact())
        differs(builder_.CreateShl(result, amount), operand(0));
      return;
    }
    if (instruction_.hasNoSignedWrap())
      differs(builder_.CreateAShr(result, amount), operand(0));
    if (instruction_.hasNoUnsignedWrap())
      differs(builder_.CreateLShr(result, amount), operand(0));
  }

  void conversion() {
    if (llvm::isa<llvm::TruncInst>(instruction_)) {
      if (instruction_.hasNoSignedWrap())
        differs(builder_.CreateSExt(&instruction_, operand(0)->getType()), operand(0));
      if (instruction_.hasNoUnsignedWrap())
        differs(builder_.CreateZExt(&instruction_, operand(0)->getType()), operand(0));
    } else if (llvm::isa<llvm::ZExtInst>(instruction_) && instruction_.hasNonNeg()) {
      add(builder_.CreateIsNeg(operand(0)));
    } else if (llvm::isa<llvm::FPToSIInst, llvm::FPToUIInst>(instruction_)) {
      const bool isSigned = llvm::isa<llvm::FPToSIInst>(instruction_);
      const int bits = static_cast<int>(instruction_.getType()->getScalarSizeInBits());
      const double above = std::ldexp(1, isSigned ? bits - 1 : bits);
      const auto number = [&](double value) {
        return llvm::ConstantFP::get(operand(0)->getType(), value);
      };
      Value* whole = builder_.CreateUnaryIntrinsic(intrinsic::trunc, operand(0));
      add(builder_.CreateFCmpUGE(whole, number(above)));
      add(builder_.CreateFCmpOLT(whole, number(isSigned ? -above : 0)));
    }
  }

  void annotations() {
    if (const llvm::MDNode* ranges = instruction_.getMetadata(llvm::LLVMContext::MD_range))
      outside(llvm::getConstantRangeFromMetadata(*ranges));
    const auto* call = llvm::dyn_cast<llvm::CallBase>(&instruction_);
    if (!call)
      return;
    if (const std::optional<llvm::ConstantRange> range = call->getRange())
      outside(*range);
    const intrinsic::ID id = call->getIntrinsicID();
    if ((id != intrinsic::abs && id != intrinsic::ctlz && id != intrinsic::cttz) ||
        llvm::cast<llvm::Constant>(operand(1))->isNullValue())
      return;
    add(id == intrinsic::abs ? builder_.CreateIsNeg(&instruction_)
                             : builder_.CreateIsNull(operand(0)));
  }

  void outside(const llvm::ConstantRange& range) {
    if (!range.isFullSet())
      add(builder_.CreateICmpUGE(
          builder_.CreateSub(&instruction_, builder_.getInt(range.getLower())),
          builder_.getInt(range.getUpper() - range.getLower())));
  }

  llvm::IRBuilderBase& builder_;
  Instruction& instruction_;
  Value* found_ = nullptr;
};

/// Whether the result has proper bits even if this operand is all undefined. That is how a
/// bit-field is first written.
bool masksUndef(const Instruction& instruction) {
  if (instruction.getOpcode() == Instruction::Or)
    return true;
  if (instruction.getOpcode() != Instruction::And)
    return false;
  const auto* mask = llvm::dyn_cast<llvm::ConstantInt>(instruction.getOperand(1));
  return !mask || mask->isZero() ||
         llvm::any_of(instruction.users(), llvm::IsaPred<llvm::StoreInst>);
}

/// Whether a pass may fold, move or delete floating-point arithmetic somewhere in `module`.
bool assumesDefaultFloatEnvironment(const llvm::Module& module) {
  return llvm::any_of(module, [](const llvm::Function& function) {
    return !function.hasFnAttribute(llvm::Attribute::StrictFP) &&
           llvm::any_of(llvm::instructions(function), [](const Instruction& instruction) {
             return instruction.getType()->isFPOrFPVectorTy();
           });
  });
}

/// An `i1` that is true if `call` sets a mode or tests a status flag; null if it cannot. C leaves
/// that undefined unless FENV_ACCESS is on (C23 7.6.1).
Value* emitFloatEnvironmentTest(llvm::IRBuilderBase& builder, const llvm::CallBase& call) {
  static constexpr std::array accessors{
      "fetestexcept", "fegetexceptflag",   "feenableexcept",       "fesetenv",
      "feupdateenv",  "llvm.set.rounding", "llvm.x86.sse.ldmxcsr", "llvm.x86.sse.stmxcsr",
      "fesetround"};
  const llvm::Function* callee = call.getCalledFunction();
  if (!callee || !callee->isDeclaration() || !llvm::is_contained(accessors, callee->getName()) ||
      !assumesDefaultFloatEnvironment(*callee->getParent()))
    return nullptr;
  static_assert(FE_TONEAREST == 0);
  const bool setsRounding = callee->getName() == "fesetround" && call.arg_size() == 1 &&
                            call.getArgOperand(0)->getType()->isIntegerTy();
  return setsRounding ? builder.CreateIsNotNull(call.getArgOperand(0)) : builder.getTrue();
}

} // namespace

Value* breaksPromise(llvm::IRBuilderBase& builder, Instruction& instruction) {
  return instruction.getType()->isIntegerTy() ? Breaches(builder, instruction).find() : nullptr;
}

std::string brokenPromiseOf(const Instruction& instruction) {
  const std::string opcode = instruction.getOpcodeName();
  if (instruction.isShift())
    return instruction.hasPoisonGeneratingFlags() ? "a shift that loses bits or goes too far"
                                                  : "a shift by the type's width or more";
  if (llvm::isa<llvm::OverflowingBinaryOperator, llvm::TruncInst>(instruction))
    return !instruction.hasNoUnsignedWrap() ? "signed overflow"
           : instruction.hasNoSignedWrap()  ? "overflow"
                                            : "unsigned overflow";
  if (llvm::isa<llvm::FPToSIInst, llvm::FPToUIInst>(instruction))
    return "converting a number that the integer type cannot hold";
  if (llvm::isa<llvm::CallBase, llvm::LoadInst>(instruction))
    return "a value outside the range that its " + opcode + " allows";
  return "the " + opcode + " that breaks the promise of its flag";
}

Spread spreadOf(const llvm::Use& operand) {
  const auto& user = *llvm::cast<Instruction>(operand.getUser());
  if (!llvm::propagatesPoison(operand))
    return Spread::Nothing;
  return masksUndef(user) ? Spread::PoisonOnly : Spread::PoisonAndUndef;
}

bool mustBeProper(const llvm::Use& operand) {
  const auto* user = llvm::cast<Instruction>(operand.getUser());
  if (llvm::isa<llvm::StoreInst>(user))
    return operand.getOperandNo() == llvm::StoreInst::getPointerOperandIndex();
  return llvm::mustTriggerUB(user, llvm::SmallPtrSet<const Value*, 1>{operand.get()});
}

llvm::SmallVector<std::pair<FaultKind, Value*>, 2> faultsOf(llvm::IRBuilderBase& builder,
                                                            Instruction& instruction) {
  if (llvm::isa<llvm::UnreachableInst>(instruction))
    return {{FaultKind::Unreachable, builder.getTrue()}};
  if (llvm::isa<llvm::AssumeInst>(instruction))
    return {{FaultKind::Unreachable, builder.CreateNot(instruction.getOperand(0))}};
  if (const auto* call = llvm::dyn_cast<llvm::CallBase>(&instruction))
    if (Value* isAccess = emitFloatEnvironmentTest(builder, *call))
      return {{FaultKind::FloatingPointEnvironment, isAccess}};
  if (!instruction.isIntDivRem() || !instruction.getType()->isIntegerTy())
    return {};
  Value* divisor = instruction.getOperand(1);
  llvm::SmallVector<std::pair<FaultKind, Value*>, 2> faults{
      {FaultKind::DivisionByZero, builder.CreateIsNull(divisor)}};
  if (instruction.getOpcode() == Instruction::SDiv ||
      instruction.getOpcode() == Instruction::SRem) {
    const unsigned bits = instruction.getType()->getIntegerBitWidth();
    Value* isLeast = builder.CreateICmpEQ(instruction.getOperand(0),
                                          builder.getInt(llvm::APInt::getSignedMinValue(bits)));
    Value* isMinusOne =
        builder.CreateICmpEQ(divisor, builder.getInt(llvm::APInt::getAllOnes(bits)));
    faults.emplace_back(FaultKind::DivisionOverflow, builder.CreateAnd(isLeast, isMinusOne));
  }
  return faults;
}

void dropPromises(Instruction& instruction) {
  if (instruction.getType()->isIntegerTy())
    instruction.dropPoisonGeneratingAnnotations();
}

} // namespace passlab::execution
