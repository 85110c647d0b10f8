#include "engine/passes/local_refs/symbol_references.h"

#include <llvm/ADT/SetVector.h>
#include <llvm/IR/DebugInfoMetadata.h>
#include <llvm/IR/InlineAsm.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Mangler.h>

namespace passlab::local_refs {
namespace {

using MetadataSet = llvm::SetVector<const llvm::Metadata*>;

/// Named metadata, attachments, and the metadata arguments of calls.
MetadataSet collectMetadataRoots(const llvm::Module& module) {
  MetadataSet roots;
  llvm::SmallVector<std::pair<unsigned, llvm::MDNode*>> attachments;
  for (const llvm::NamedMDNode& named : module.named_metadata())
    roots.insert_range(named.operands());
  for (const llvm::GlobalObject& object : module.global_objects()) {
    attachments.clear();
    object.getAllMetadata(attachments);
    roots.insert_range(llvm::make_second_range(attachments));
  }
  for (const llvm::Function& function : module)
    for (const llvm::Instruction& instruction : llvm::instructions(function)) {
      attachments.clear();
      instruction.getAllMetadataOtherThanDebugLoc(attachments);
      roots.insert_range(llvm::make_second_range(attachments));
      if (const auto* call = llvm::dyn_cast<llvm::CallBase>(&instruction))
        for (const llvm::Value* operand : call->data_ops())
          if (const auto* wrapper = llvm::dyn_cast<llvm::MetadataAsValue>(operand))
            roots.insert(wrapper->getMetadata());
    }
  return roots;
}

/// Follows tuples only, since every other kind of node is debug information.
llvm::SetVector<const llvm::Value*> collectMetadataConstants(const llvm::Module& module) {
  llvm::SetVector<const llvm::Value*> constants;
  MetadataSet nodes = collectMetadataRoots(module);
  for (std::size_t index = 0; index < nodes.size(); ++index) {
    if (const auto* wrapper = llvm::dyn_cast<llvm::ConstantAsMetadata>(nodes[index]))
      constants.insert(wrapper->getValue());
    else if (const auto* tuple = llvm::dyn_cast<llvm::MDTuple>(nodes[index]))
      for (const llvm::Metadata* operand : tuple->operands())
        if (operand)
          nodes.insert(operand);
  }
  return constants;
}

/// Whether any metadata wraps a global variable, or a constant that contains one. This is rare, and
/// far cheaper to rule out than to search for.
bool isAnyVariableUsedByMetadata(const llvm::Module& module) {
  llvm::SetVector<const llvm::Value*> constants(llvm::from_range,
                                                llvm::make_pointer_range(module.globals()));
  for (std::size_t index = 0; index < constants.size(); ++index) {
    if (constants[index]->isUsedByMetadata())
      return true;
    for (const llvm::User* user : constants[index]->users())
      if (llvm::isa<llvm::Constant>(user))
        constants.insert(user);
  }
  return false;
}

bool isIdentifierCharacter(char character) {
  return llvm::isAlnum(character) || character == '_';
}

} // namespace

AssemblyText::AssemblyText(const llvm::Module& module) : text_(module.getModuleInlineAsm()) {
  for (const llvm::Function& function : module)
    for (const llvm::Instruction& instruction : llvm::instructions(function))
      if (const auto* call = llvm::dyn_cast<llvm::CallBase>(&instruction))
        if (const auto* assembly = llvm::dyn_cast<llvm::InlineAsm>(call->getCalledOperand()))
          text_.append("\n").append(assembly->getAsmString());
}

bool AssemblyText::mentionsSymbol(const llvm::GlobalValue& global) const {
  if (text_.empty() || !global.hasName())
    return false;
  llvm::SmallString<64> buffer;
  llvm::Mangler().getNameWithPrefix(buffer, &global, false);
  const std::string_view symbol = buffer.str();
  for (std::size_t start = 0; (start = text_.find(symbol, start)) != std::string::npos; ++start)
    if ((start == 0 || !isIdentifierCharacter(text_[start - 1])) &&
        !isIdentifierCharacter(text_[start + symbol.size()]))
      return true;
  return false;
}

SymbolReferences::SymbolReferences(const llvm::Module& module) : assembly(module) {
  if (!isAnyVariableUsedByMetadata(module))
    return;
  llvm::SetVector<const llvm::Value*> constants = collectMetadataConstants(module);
  for (std::size_t index = 0; index < constants.size(); ++index) {
    if (const auto* global = llvm::dyn_cast<llvm::GlobalValue>(constants[index]))
      namedInMetadata.insert(global);
    else
      constants.insert_range(llvm::cast<llvm::Constant>(constants[index])->operand_values());
  }
}

} // namespace passlab::local_refs
