// An instruction as three-address code: `sum₁ ← sum₀ + i₀`. An operator that reads its operands
// as unsigned carries a `u`.
#include "engine/recording/notation.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/IR/CFG.h>
#include <llvm/IR/GetElementPtrTypeIterator.h>
#include <llvm/IR/InstVisitor.h>

namespace passlab {
namespace {

using llvm::CmpInst;
using llvm::Instruction;
using trace::Text;

// clang-format off
const char* signOf(const llvm::BinaryOperator& binary) {
  switch (binary.getOpcode()) {
  case Instruction::Add:  case Instruction::FAdd: return "+";
  case Instruction::Sub:  case Instruction::FSub: return "-";
  case Instruction::Mul:  case Instruction::FMul: return "*";
  case Instruction::SDiv: case Instruction::FDiv: return "/";
  case Instruction::SRem: case Instruction::FRem: return "%";
  case Instruction::UDiv: return "/u";
  case Instruction::URem: return "%u";
  case Instruction::Shl:  return "<<";
  case Instruction::AShr: return ">>";
  case Instruction::LShr: return ">>u";
  case Instruction::And:  return "&";
  case Instruction::Or:   return "|";
  default:                return "^";
  }
}

llvm::StringRef signOf(const CmpInst& comparison) {
  switch (comparison.getPredicate()) {
  case CmpInst::ICMP_EQ:  case CmpInst::FCMP_OEQ: return "=";
  case CmpInst::ICMP_NE:  case CmpInst::FCMP_UNE: return "≠";
  case CmpInst::ICMP_SLT: case CmpInst::FCMP_OLT: return "<";
  case CmpInst::ICMP_SLE: case CmpInst::FCMP_OLE: return "≤";
  case CmpInst::ICMP_SGT: case CmpInst::FCMP_OGT: return ">";
  case CmpInst::ICMP_SGE: case CmpInst::FCMP_OGE: return "≥";
  case CmpInst::ICMP_ULT: return "<u";
  case CmpInst::ICMP_ULE: return "≤u";
  case CmpInst::ICMP_UGT: return ">u";
  case CmpInst::ICMP_UGE: return "≥u";
  default:                return CmpInst::getPredicateName(comparison.getPredicate());
  }
}
// clang-format on

bool isFoldedIntoBranch(const llvm::Value& value) {
  const auto* comparison = llvm::dyn_cast<CmpInst>(&value);
  return comparison && comparison->hasOneUse() &&
         comparison->user_back() == comparison->getNextNode() &&
         llvm::isa<llvm::BranchInst>(comparison->user_back());
}

// NOLINTBEGIN(bugprone-derived-method-shadowing-base-method): that is how LLVM's visitors work.
/// Writes what stands to the right of the arrow.
class TextbookWriter : public llvm::InstVisitor<TextbookWriter, Text> {
public:
  explicit TextbookWriter(Speller& speller) : speller_(speller) {}

  Text value(const llvm::Value* value) {
    if (const auto* real = llvm::dyn_cast<llvm::ConstantFP>(value)) {
      llvm::SmallString<24> digits;
      real->getValueAPF().toString(digits);
      return Text{digits.str().str()};
    }
    return speller_.operand(value, trace::Notation::Textbook);
  }

  Text visitInstruction(Instruction& instruction) {
    Text text{instruction.getOpcodeName()};
    return instruction.getNumOperands() == 0 ? text : text << " " << list(instruction.operands());
  }

  Text visitBinaryOperator(llvm::BinaryOperator& binary) { return infix(binary, signOf(binary)); }
  Text visitCmpInst(CmpInst& comparison) { return infix(comparison, signOf(comparison)); }
  Text visitUnaryOperator(Instruction& minus) { return Text{"-"} << value(minus.getOperand(0)); }
  Text visitCastInst(llvm::CastInst& cast) {
    return visitInstruction(cast) << " to " << speller_.type(cast.getType());
  }
  Text visitSelectInst(llvm::SelectInst& select) {
    return value(select.getCondition())
           << " ? " << value(select.getTrueValue()) << " : " << value(select.getFalseValue());
  }
  Text visitPHINode(llvm::PHINode& phi) {
    Text text{"φ("};
    llvm::ListSeparator comma;
    for (const auto& [input, block] : llvm::zip(phi.incoming_values(), phi.blocks()))
      text << llvm::StringRef(comma) << value(block) << ": " << value(input);
    return text << ")";
  }

  Text visitAllocaInst(llvm::AllocaInst& cell) {
    Text text{"cell " + speller_.type(cell.getAllocatedType())};
    return cell.isArrayAllocation() ? text << " × " << value(cell.getArraySize()) : text;
  }
  Text visitLoadInst(llvm::LoadInst& load) {
    return Text{load.isVolatile() ? "volatile *" : "*"} << value(load.getPointerOperand());
  }
  Text visitStoreInst(llvm::StoreInst& store) {
    return Text{store.isVolatile() ? "volatile *" : "*"} << value(store.getPointerOperand())
                                                         << " ← " << value(store.getValueOperand());
  }
  /// `&a[i]` or `&p->f2`. As in C, the address of an array also names the array.
  Text visitGetElementPtrInst(llvm::GetElementPtrInst& address) {
    // The pointer's type is not on show, so `&p[4]` could be taken for four of something larger.
    if (address.getNumIndices() == 1 && address.getSourceElementType()->isIntegerTy(8)) {
      const auto* offset = llvm::dyn_cast<llvm::ConstantInt>(address.getOperand(1));
      return infix(address, "+") << (offset && offset->isOne() ? " byte" : " bytes");
    }
    Text text = Text{"&"} << value(address.getPointerOperand());
    auto index = llvm::gep_type_begin(address);
    const char* fieldSign = ".f";
    if (address.getNumIndices() > 1 && isZero(index.getOperand())) {
      ++index;
      fieldSign = "->f";
    }
    for (; index != llvm::gep_type_end(address); ++index, fieldSign = ".f") {
      if (index.isStruct())
        text << fieldSign << value(index.getOperand());
      else
        text << "[" << value(index.getOperand()) << "]";
    }
    return text;
  }
  Text visitExtractValueInst(llvm::ExtractValueInst& extract) {
    return value(extract.getAggregateOperand()) << fields(extract.getIndices());
  }
  Text visitInsertValueInst(llvm::InsertValueInst& insert) {
    return value(insert.getAggregateOperand()) << " with " << fields(insert.getIndices()) << " = "
                                               << value(insert.getInsertedValueOperand());
  }
  Text visitAtomicRMWInst(llvm::AtomicRMWInst& update) {
    return Text{"atomic "} << llvm::AtomicRMWInst::getOperationName(update.getOperation()) << " "
                           << list(update.operands());
  }
  Text visitShuffleVectorInst(llvm::ShuffleVectorInst& shuffle) {
    return visitInstruction(shuffle) << ", " << value(shuffle.getShuffleMaskForBitcode());
  }
  Text visitCallBase(llvm::CallBase& call) {
    return value(call.getCalledOperand()) << "(" << list(call.args()) << ")";
  }

  Text visitReturnInst(llvm::ReturnInst& exit) {
    return exit.getReturnValue() ? Text{"return "} << value(exit.getReturnValue()) : Text{"return"};
  }
  Text visitBranchInst(llvm::BranchInst& branch) {
    if (branch.isUnconditional())
      return {};
    llvm::Value* condition = branch.getCondition();
    return Text{"if "} << (isFoldedIntoBranch(*condition) ? visit(llvm::cast<CmpInst>(condition))
                                                          : value(condition));
  }
  Text visitSwitchInst(llvm::SwitchInst& choice) {
    return Text{"switch "} << value(choice.getCondition());
  }
  Text visitIndirectBrInst(llvm::IndirectBrInst& branch) {
    return Text{"goto *"} << value(branch.getAddress());
  }

private:
  static bool isZero(const llvm::Value* value) {
    const auto* constant = llvm::dyn_cast<llvm::Constant>(value);
    return constant && constant->isNullValue();
  }

  static std::string fields(llvm::ArrayRef<unsigned> indices) {
    std::string path;
    for (const unsigned index : indices)
      path += ".f" + std::to_string(index);
    return path;
  }

  Text infix(const Instruction& instruction, llvm::StringRef sign) {
    return value(instruction.getOperand(0))
           << " " << sign << " " << value(instruction.getOperand(1));
  }

  Text list(const auto& operands) {
    Text text;
    llvm::ListSeparator comma;
    for (const llvm::Value* operand : operands)
      text << llvm::StringRef(comma) << value(operand);
    return text;
  }

  Speller& speller_;
};
// NOLINTEND(bugprone-derived-method-shadowing-base-method)

Text statement(const Instruction& instruction, Speller& speller) {
  TextbookWriter writer(speller);
  Text computation = writer.visit(const_cast<Instruction&>(instruction));
  if (instruction.getType()->isVoidTy())
    return computation;
  return writer.value(&instruction) << " ← " << computation;
}

} // namespace

Text textbookNotation(const Instruction& instruction, Speller& speller) {
  if (speller.overlay())
    if (std::optional<Text> line = speller.overlay()->line(instruction, trace::Notation::Textbook))
      return *std::move(line);
  return isFoldedIntoBranch(instruction) ? Text{} : statement(instruction, speller);
}

Text textbookQuotation(const Instruction& instruction, Speller& speller) {
  Text line = textbookNotation(instruction, speller);
  if (line.empty())
    line = statement(instruction, speller);
  return line.empty() ? textbookJump(instruction, speller) : line;
}

Text textbookJump(const Instruction& instruction, Speller& speller) {
  const unsigned count = instruction.isTerminator() ? instruction.getNumSuccessors() : 0;
  const auto target = [&](unsigned index) {
    return speller.plain(*instruction.getSuccessor(index));
  };
  if (count == 0)
    return {};
  if (llvm::isa<llvm::BranchInst>(instruction))
    return count == 1 ? Text{"goto "} << target(0)
                      : Text{" goto "} << target(0) << " else " << target(1);
  Text text{" goto "};
  for (unsigned index = 0; index < count; ++index) {
    const std::string label = edgeLabel(instruction, index);
    text << (index > 0 ? ", " : "") << (label.empty() ? "" : label + ": ") << target(index);
  }
  return text;
}

} // namespace passlab
