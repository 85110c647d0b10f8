#include "engine/passes/alias_sets/named_pointer.h"

#include "engine/program/names.h"

#include <llvm/BinaryFormat/Dwarf.h>
#include <llvm/IR/DebugInfo.h>
#include <llvm/IR/InstIterator.h>

namespace passlab::alias_sets {
namespace {

enum class Shape : std::uint8_t { Pointer, Array, Other };

Shape shapeOf(const llvm::DIType* type) {
  using namespace llvm::dwarf;
  while (const auto* derived = llvm::dyn_cast_or_null<llvm::DIDerivedType>(type)) {
    if (llvm::is_contained({DW_TAG_pointer_type, DW_TAG_reference_type,
                            DW_TAG_rvalue_reference_type, DW_TAG_ptr_to_member_type},
                           derived->getTag()))
      return derived->getTag() == DW_TAG_ptr_to_member_type ? Shape::Other : Shape::Pointer;
    type = derived->getBaseType();
  }
  return type && type->getTag() == DW_TAG_array_type ? Shape::Array : Shape::Other;
}

/// Gathers what the debug information says of all the variables with one name.
class Variable {
public:
  Variable(const llvm::Function& function, std::string name) : name_(std::move(name)) {
    for (const llvm::Instruction& instruction : llvm::instructions(function))
      for (const llvm::DbgVariableRecord& record :
           llvm::filterDbgVars(instruction.getDbgRecordRange()))
        if (record.getVariable()->getName() == name_ && !record.getDebugLoc().getInlinedAt())
          addRecord(record);
    // As in C, a local hides a global.
    if (!exists_)
      addGlobals(function);
  }

  bool exists() const { return exists_; }
  bool isPointer() const { return isPointer_; }
  /// Where a variable that is no pointer lives, or null.
  Pointer cell() const { return cell_; }

  NamedPointer pointer() && {
    if (meanings_.empty())
      meanings_.push_back({nothing_});
    const bool isExact =
        isExact_ && meanings_.size() == 1 && meanings_[0].value && !meanings_[0].isContents;
    return {std::move(name_), true, std::move(meanings_), isExact};
  }

private:
  void addGlobals(const llvm::Function& function) {
    for (const llvm::GlobalVariable& global : function.getParent()->globals()) {
      const llvm::DIVariable* variable = sourceVariable(global);
      if (!variable || variable->getName() != name_)
        continue;
      const auto* scope = llvm::dyn_cast_or_null<llvm::DILocalScope>(variable->getScope());
      if (!scope || scope->getSubprogram() == function.getSubprogram())
        addCell(&global, shapeOf(variable->getType()));
    }
  }

  void addRecord(const llvm::DbgVariableRecord& record) {
    const Shape shape = shapeOf(record.getVariable()->getType());
    const llvm::DIExpression& expression = *record.getExpression();
    const llvm::Value* location = record.hasArgList() ? nullptr : record.getVariableLocationOp(0);
    const bool isPlain = expression.getNumElements() == 0;
    if (record.isAddressOfVariable())
      return addCell(isPlain ? location : nullptr, shape);
    if (expression.isDeref())
      return addCell(location, shape);
    if (record.isDbgAssign() && !record.isKillAddress())
      return addCell(record.getAddress(), shape);

    exists_ = true;
    if (shape != Shape::Pointer)
      return;
    isPointer_ = true;
    // Poison stands for a value that was deleted, and `undef` for one not yet assigned.
    if (isPlain && llvm::isa_and_present<llvm::ConstantData>(location) &&
        !llvm::isa<llvm::PoisonValue>(location)) {
      nothing_ = location;
      isExact_ = isExact_ && llvm::isa<llvm::UndefValue>(location);
      return;
    }
    isExact_ = isExact_ && isPlain;
    add(isPlain || isOffset(expression) ? location : nullptr, false);
  }

  /// What is left of a deleted GEP. The result lies in the set of its base.
  static bool isOffset(const llvm::DIExpression& expression) {
    const llvm::ArrayRef<std::uint64_t> parts = expression.getElements();
    return parts.size() == 3 && parts[0] == llvm::dwarf::DW_OP_plus_uconst &&
           parts[2] == llvm::dwarf::DW_OP_stack_value;
  }

  /// An array's name stands for its address.
  void addCell(Pointer cell, Shape shape) {
    exists_ = true;
    if (shape == Shape::Other) {
      cell_ = cell;
      return;
    }
    isPointer_ = true;
    add(cell, shape == Shape::Pointer);
  }

  void add(Pointer value, bool isContents) {
    const Meaning meaning = value && joinsASet(value) ? Meaning{value, isContents} : Meaning{};
    if (!llvm::is_contained(meanings_, meaning))
      meanings_.push_back(meaning);
  }

  std::string name_;
  std::vector<Meaning> meanings_;
  /// A null or undefined value that it is given.
  Pointer nothing_ = nullptr;
  Pointer cell_ = nullptr;
  bool exists_ = false;
  bool isPointer_ = false;
  bool isExact_ = true;
};

std::variant<NamedPointer, BadName> findVariable(const llvm::Function& function,
                                                 const std::string& name, FindValue findValue) {
  Variable variable(function, name);
  if (variable.isPointer())
    return std::move(variable).pointer();
  if (variable.exists()) {
    std::string message =
        "the variable " + name + " in " + symbolOf(function) + " is not a pointer";
    if (variable.cell() && variable.cell()->hasName())
      message += "; its address is " + Names()(variable.cell());
    return BadName{message, true};
  }
  std::string message = symbolOf(function) + " has no variable '" + name + "'";
  const std::string spelling = (findValue("%" + name) ? "%" : "@") + name;
  if (findValue(spelling))
    message += "; for the IR value, write " + spelling;
  return BadName{message};
}

} // namespace

SetId Meaning::setIn(const Sets& sets) const {
  const SetId set = value ? sets.find(value) : SetId::None;
  return isContents && set != SetId::None ? sets.below(set) : set;
}

std::variant<NamedPointer, BadName> findPointer(const llvm::Function& function,
                                                const std::string& name, FindValue findValue) {
  if (!name.starts_with('%') && !name.starts_with('@'))
    return findVariable(function, name, findValue);
  const llvm::Value* value = findValue(name);
  if (!value)
    return BadName{symbolOf(function) + " has no value " + name + " when the alias pass runs"};
  if (!holdsPointers(value->getType()))
    return BadName{name + " in " + symbolOf(function) + " is not a pointer", true};
  return NamedPointer{name, false, {{value}}, true};
}

Finding compare(const Sets& sets, const NamedPointer& first, const NamedPointer& second) {
  Finding finding{Ground::Apart, first.meanings.front(), second.meanings.front()};
  if (first.name == second.name ||
      (first.isExact && second.isExact && finding.first == finding.second))
    return {Ground::SameValue, finding.first, finding.second};

  // Of several grounds, the one that says most about the program.
  const auto rank = [](Ground ground) {
    return ground == Ground::Apart     ? 0
           : ground == Ground::NoSet   ? 1
           : ground == Ground::SameSet ? 3
                                       : 2;
  };
  for (const Meaning& a : first.meanings)
    for (const Meaning& b : second.meanings)
      if (const Ground ground = compare(sets, a.setIn(sets), b.setIn(sets));
          rank(ground) > rank(finding.ground))
        finding = {ground, a, b};
  return finding;
}

} // namespace passlab::alias_sets
