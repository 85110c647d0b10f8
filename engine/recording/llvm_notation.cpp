// An instruction as LLVM's assembly language has it.
#include "engine/recording/notation.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/IR/CFG.h>
#include <llvm/IR/InstVisitor.h>
#include <llvm/IR/ModuleSlotTracker.h>
#include <llvm/IR/Operator.h>

namespace passlab {
namespace {

using trace::Text;

// NOLINTBEGIN(bugprone-derived-method-shadowing-base-method): that is how LLVM's visitors work.
class LlvmWriter : public llvm::InstVisitor<LlvmWriter> {
public:
  explicit LlvmWriter(Speller& speller) : speller_(speller) {}

  Text write(llvm::Instruction& instruction) && {
    if (!instruction.getType()->isVoidTy())
      text_ << value(&instruction) << " = ";
    if (const auto* call = llvm::dyn_cast<llvm::CallInst>(&instruction); call && call->isTailCall())
      text_ << (call->isMustTailCall() ? "musttail " : "tail ");
    text_ << instruction.getOpcodeName();
    writeFlags(instruction);
    visit(instruction);
    if (speller_.details())
      writeMetadata(instruction);
    return std::move(text_);
  }

  void visitInstruction(llvm::Instruction& instruction) { writeOperands(instruction.operands()); }

  void visitBinaryOperator(llvm::Instruction& binary) {
    text_ << " " << typed(binary.getOperand(0)) << ", " << value(binary.getOperand(1));
  }
  void visitCmpInst(llvm::CmpInst& comparison) {
    text_ << " " << llvm::CmpInst::getPredicateName(comparison.getPredicate());
    visitBinaryOperator(comparison);
  }
  void visitCastInst(llvm::CastInst& cast) {
    text_ << " " << typed(cast.getOperand(0)) << " to " << speller_.type(cast.getType());
  }
  void visitPHINode(llvm::PHINode& phi) {
    text_ << " " << speller_.type(phi.getType());
    llvm::ListSeparator comma(",");
    for (const auto& [input, block] : llvm::zip(phi.incoming_values(), phi.blocks()))
      text_ << llvm::StringRef(comma) << " [ " << value(input) << ", " << value(block) << " ]";
  }

  void visitAllocaInst(llvm::AllocaInst& cell) {
    text_ << " " << speller_.type(cell.getAllocatedType());
    if (cell.isArrayAllocation())
      text_ << ", " << typed(cell.getArraySize());
    writeAlignment(cell.getAlign());
  }
  void visitLoadInst(llvm::LoadInst& load) {
    text_ << " " << speller_.type(load.getType()) << ",";
    writeAccess(load, load.getOrdering(), load.getAlign());
  }
  void visitStoreInst(llvm::StoreInst& store) {
    writeAccess(store, store.getOrdering(), store.getAlign());
  }
  void visitAtomicRMWInst(llvm::AtomicRMWInst& update) {
    text_ << " " << llvm::AtomicRMWInst::getOperationName(update.getOperation());
    writeAccess(update, update.getOrdering(), update.getAlign());
  }
  void visitAtomicCmpXchgInst(llvm::AtomicCmpXchgInst& exchange) {
    writeOperands(exchange.operands());
    text_ << " " << llvm::toIRString(exchange.getSuccessOrdering()) << " "
          << llvm::toIRString(exchange.getFailureOrdering());
    writeAlignment(exchange.getAlign());
  }
  void visitFenceInst(llvm::FenceInst& fence) {
    text_ << " " << llvm::toIRString(fence.getOrdering());
  }
  void visitGetElementPtrInst(llvm::GetElementPtrInst& address) {
    text_ << " " << speller_.type(address.getSourceElementType()) << ",";
    writeOperands(address.operands());
  }

  void visitExtractValueInst(llvm::ExtractValueInst& extract) { writeIndexed(extract); }
  void visitInsertValueInst(llvm::InsertValueInst& insert) { writeIndexed(insert); }
  void visitShuffleVectorInst(llvm::ShuffleVectorInst& shuffle) {
    writeOperands(shuffle.operands());
    text_ << ", " << typed(shuffle.getShuffleMaskForBitcode());
  }
  void visitVAArgInst(llvm::VAArgInst& next) {
    text_ << " " << typed(next.getPointerOperand()) << ", " << speller_.type(next.getType());
  }
  void visitLandingPadInst(llvm::LandingPadInst& pad) {
    text_ << " " << speller_.type(pad.getType()) << (pad.isCleanup() ? " cleanup" : "");
    for (unsigned clause = 0; clause < pad.getNumClauses(); ++clause)
      text_ << (pad.isCatch(clause) ? " catch " : " filter ") << typed(pad.getClause(clause));
  }

  void visitReturnInst(llvm::ReturnInst& exit) {
    text_ << (exit.getReturnValue() ? "" : " void");
    writeOperands(exit.operands());
  }
  void visitBranchInst(llvm::BranchInst& branch) {
    if (branch.isConditional())
      text_ << " " << typed(branch.getCondition()) << ",";
    // The branch's own `successors` lists them backwards.
    writeOperands(llvm::successors(&branch));
  }
  void visitSwitchInst(llvm::SwitchInst& choice) {
    text_ << " " << typed(choice.getCondition()) << ", " << typed(choice.getDefaultDest()) << " [";
    for (const auto& arm : choice.cases())
      text_ << " " << typed(arm.getCaseValue()) << ", " << typed(arm.getCaseSuccessor());
    text_ << " ]";
  }
  void visitIndirectBrInst(llvm::IndirectBrInst& branch) {
    text_ << " " << typed(branch.getAddress()) << ", ";
    writeTargets(branch.successors());
  }

  void visitCallBase(llvm::CallBase& call) {
    const llvm::AttributeList attributes = call.getAttributes();
    writeAttributes(attributes.getRetAttrs());
    llvm::FunctionType* signature = call.getFunctionType();
    text_ << " " << speller_.type(signature->isVarArg() ? signature : call.getType()) << " "
          << value(call.getCalledOperand()) << "(";
    for (const auto& [index, argument] : llvm::enumerate(call.args())) {
      text_ << (index > 0 ? ", " : "") << speller_.type(argument->getType());
      writeAttributes(attributes.getParamAttrs(index));
      text_ << " " << value(argument);
    }
    text_ << ")";
    writeAttributes(attributes.getFnAttrs());
    if (const auto* invoke = llvm::dyn_cast<llvm::InvokeInst>(&call)) {
      text_ << " to " << typed(invoke->getNormalDest()) << " unwind "
            << typed(invoke->getUnwindDest());
    } else if (const auto* jump = llvm::dyn_cast<llvm::CallBrInst>(&call)) {
      text_ << " to " << typed(jump->getDefaultDest()) << " ";
      writeTargets(jump->getIndirectDests());
    }
  }

private:
  Text value(const llvm::Value* value) { return speller_.operand(value, trace::Notation::Llvm); }
  Text typed(const llvm::Value* operand) {
    return Text{speller_.type(operand->getType())} << " " << value(operand);
  }

  void writeOperands(const auto& operands) {
    llvm::ListSeparator comma(",");
    for (const llvm::Value* operand : operands)
      text_ << llvm::StringRef(comma) << " " << typed(operand);
  }

  void writeTargets(const auto& blocks) {
    text_ << "[";
    llvm::ListSeparator comma;
    for (const llvm::BasicBlock* block : blocks)
      text_ << llvm::StringRef(comma) << typed(block);
    text_ << "]";
  }

  void writeIndexed(const auto& instruction) {
    writeOperands(instruction.operands());
    for (const unsigned index : instruction.indices())
      text_ << ", " << std::to_string(index);
  }

  void writeAccess(llvm::Instruction& access, llvm::AtomicOrdering ordering, llvm::Align align) {
    writeOperands(access.operands());
    if (access.isAtomic())
      text_ << " " << llvm::toIRString(ordering);
    writeAlignment(align);
  }

  void writeFlags(const llvm::Instruction& instruction) {
    const auto flag = [&](bool isSet, const char* word) { text_ << (isSet ? word : ""); };
    flag(llvm::isa<llvm::LoadInst, llvm::StoreInst>(instruction) && instruction.isAtomic(),
         " atomic");
    flag(!llvm::isa<llvm::CallBase>(instruction) && instruction.isVolatile(), " volatile");
    if (llvm::isa<llvm::OverflowingBinaryOperator, llvm::TruncInst>(instruction)) {
      flag(instruction.hasNoUnsignedWrap(), " nuw");
      flag(instruction.hasNoSignedWrap(), " nsw");
    } else if (const auto* address = llvm::dyn_cast<llvm::GetElementPtrInst>(&instruction)) {
      flag(address->hasNoUnsignedSignedWrap(), address->isInBounds() ? " inbounds" : " nusw");
      flag(address->hasNoUnsignedWrap(), " nuw");
    } else if (const auto* either = llvm::dyn_cast<llvm::PossiblyDisjointInst>(&instruction)) {
      flag(either->isDisjoint(), " disjoint");
    } else if (const auto* comparison = llvm::dyn_cast<llvm::ICmpInst>(&instruction)) {
      flag(comparison->hasSameSign(), " samesign");
    } else if (llvm::isa<llvm::FPMathOperator>(instruction)) {
      llvm::raw_string_ostream(text_.words) << instruction.getFastMathFlags();
    }
    flag(llvm::isa<llvm::PossiblyExactOperator>(instruction) && instruction.isExact(), " exact");
    flag(llvm::isa<llvm::PossiblyNonNegInst>(instruction) && instruction.hasNonNeg(), " nneg");
  }

  void writeAlignment(llvm::Align align) {
    if (speller_.details())
      text_ << ", align " << std::to_string(align.value());
  }

  void writeAttributes(llvm::AttributeSet attributes) {
    if (speller_.details() && attributes.hasAttributes())
      text_ << " " << attributes.getAsString();
  }

  void writeMetadata(const llvm::Instruction& instruction) {
    llvm::SmallVector<std::pair<unsigned, llvm::MDNode*>> attachments;
    llvm::SmallVector<llvm::StringRef, 64> kinds;
    instruction.getAllMetadata(attachments);
    instruction.getContext().getMDKindNames(kinds);
    for (const auto& [kind, node] : attachments) {
      std::string number;
      llvm::raw_string_ostream out(number);
      node->printAsOperand(out, *speller_.details());
      // A node made since loading has no number yet.
      text_ << ", !" << kinds[kind] << " " << (number.starts_with("<") ? "!?" : number);
    }
  }

  Speller& speller_;
  Text text_;
};
// NOLINTEND(bugprone-derived-method-shadowing-base-method)

} // namespace

Text llvmNotation(const llvm::Instruction& instruction, Speller& speller) {
  if (speller.overlay())
    if (std::optional<Text> line = speller.overlay()->line(instruction, trace::Notation::Llvm))
      return *std::move(line);
  return LlvmWriter(speller).write(const_cast<llvm::Instruction&>(instruction));
}

} // namespace passlab
