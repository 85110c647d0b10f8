#include "engine/program/user_functions.h"

#include "engine/program/names.h"
#include "engine/program/source_scan.h"

#include <llvm/IR/DebugInfo.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/Linker/Linker.h>
#include <llvm/Support/Path.h>

#include <filesystem>

namespace passlab {
namespace {

bool isSameFile(const llvm::DIFile& a, const llvm::DIFile& b) {
  const auto pathOf = [](const llvm::DIFile& file) {
    return std::filesystem::path(file.getDirectory().str()).append(file.getFilename().str());
  };
  // clang gives a relative name a folder in one place and none in another.
  return a.getFilename() == b.getFilename() ||
         (llvm::sys::path::filename(a.getFilename()) ==
              llvm::sys::path::filename(b.getFilename()) &&
          pathOf(a).lexically_normal() == pathOf(b).lexically_normal());
}

/// The line of the definition in `source`; 0 if a header defines it or the compiler generated it.
std::uint32_t getDefinitionLine(const llvm::Function& function, const llvm::DIFile& source,
                                const LineMarks& marks) {
  const llvm::DISubprogram* subprogram = function.getSubprogram();
  if (!subprogram || function.isDeclaration() || subprogram->isArtificial())
    return 0;
  return getLineInSource(source, marks, subprogram->getFile(), subprogram->getLine());
}

/// The token before the parameter list; empty if there is none.
llvm::StringRef getName(const FunctionDefinition& definition) {
  const auto* name = std::ranges::adjacent_find(definition.signature, [](auto token, auto next) {
    return next == "(" && token != "(" && token != "__attribute__";
  });
  return name == definition.signature.end() ? "" : *name;
}

bool isRoot(const llvm::GlobalValue& global, const llvm::DIFile& source, const LineMarks& marks) {
  if (global.isDeclaration())
    return false;
  if (!global.isDiscardableIfUnused())
    return true;
  if (const auto* function = llvm::dyn_cast<llvm::Function>(&global))
    return getDefinitionLine(*function, source, marks) != 0;
  // A static local belongs to its function, even if that never reads it.
  const llvm::DIVariable* variable = sourceVariable(global);
  return variable && llvm::isa_and_present<llvm::DILocalScope>(variable->getScope()) &&
         getLineInSource(source, marks, variable->getFile(), variable->getLine()) != 0;
}

llvm::DenseSet<const llvm::Constant*>
findReachableConstants(std::vector<const llvm::Constant*> worklist) {
  llvm::DenseSet<const llvm::Constant*> reachable(llvm::from_range, worklist);
  const auto visitOperands = [&](const llvm::User& user) {
    for (const llvm::Value* operand : user.operand_values()) {
      if (const auto* address = llvm::dyn_cast_if_present<llvm::BlockAddress>(operand))
        operand = address->getFunction();
      const auto* constant = llvm::dyn_cast_if_present<llvm::Constant>(operand);
      if (constant && !llvm::isa<llvm::ConstantData>(constant) && reachable.insert(constant).second)
        worklist.push_back(constant);
    }
  };
  while (!worklist.empty()) {
    const llvm::Constant* constant = worklist.back();
    worklist.pop_back();
    visitOperands(*constant);
    if (const auto* function = llvm::dyn_cast<llvm::Function>(constant))
      llvm::for_each(llvm::instructions(function), visitOperands);
  }
  return reachable;
}

} // namespace

std::uint32_t getLineInSource(const llvm::DIFile& source, const LineMarks& marks,
                              const llvm::DIFile* file, unsigned line) {
  if (!file)
    return 0;
  if (const std::uint32_t marked = marks.ownLine(file->getFilename(), line))
    return marked;
  return isSameFile(source, *file) ? line : 0;
}

const llvm::DIFile* getSourceFile(const llvm::Module& module) {
  const auto units = module.debug_compile_units();
  return units.empty() ? nullptr : (*units.begin())->getFile();
}

bool predictUncalledFunctions(const std::string& source) {
  const SourceScan scan = scanSource(source);
  return !scan.isComplete || llvm::any_of(scan.definitions, [&](const auto& definition) {
    const auto has = [&](const char* token) {
      return llvm::is_contained(definition.signature, token);
    };
    return (definition.isInClass || has("static") || has("inline")) && !has("operator") &&
           !has("override") && scan.tokenCounts.lookup(getName(definition)) == 1;
  });
}

bool mayLackFunctions(const llvm::Module& module, const SourceFile& file) {
  const SourceScan scan = scanSource(file.contents);
  const llvm::DIFile* source = getSourceFile(module);
  if (!scan.isComplete || !source)
    return true;
  // One name per line, since a template or a destructor has several functions for one definition.
  std::map<std::uint32_t, llvm::StringRef> namesByLine;
  for (const llvm::Function& function : module)
    if (const std::uint32_t line = getDefinitionLine(function, *source, file.lineMarks))
      namesByLine.emplace(line, function.getSubprogram()->getName().ltrim('~'));
  for (const FunctionDefinition& definition : scan.definitions) {
    const auto emitted = namesByLine.lower_bound(definition.firstLine);
    if (emitted == namesByLine.end() || emitted->first > definition.bodyLine)
      return true;
    const llvm::StringRef name = emitted->second.take_while(
        [](char character) { return character == '_' || !llvm::isPunct(character); });
    if (!llvm::is_contained(definition.signature, name.split(' ').first))
      return true;
    namesByLine.erase(emitted);
  }
  return false;
}

std::vector<std::string> removeInlineSpecifiers(std::string& source) {
  std::vector<std::string> names;
  if (!source.contains("inline"))
    return names;
  for (const FunctionDefinition& definition : scanSource(source).definitions) {
    const auto& signature = definition.signature;
    const auto* keyword =
        llvm::find_if(signature, [](llvm::StringRef token) { return token.trim('_') == "inline"; });
    if (keyword == signature.end() || llvm::is_contained(signature, "static") ||
        llvm::is_contained(signature, "extern"))
      continue;
    names.push_back(getName(definition).str());
    std::fill_n(source.begin() + (keyword->data() - source.data()), keyword->size(), ' ');
  }
  return names;
}

void eraseUnusedGlobals(llvm::Module& module, const llvm::DIFile& source, const LineMarks& marks) {
  std::vector<const llvm::Constant*> roots;
  for (const llvm::GlobalValue& global : module.global_values())
    if (isRoot(global, source, marks))
      roots.push_back(&global);
  const auto reachable = findReachableConstants(std::move(roots));
  std::vector<llvm::GlobalValue*> unused;
  for (llvm::GlobalValue& global : module.global_values())
    if (!reachable.contains(&global))
      unused.push_back(&global);
  // They may refer to one another, so all references go before the first is erased.
  for (llvm::GlobalValue* global : unused)
    if (auto* function = llvm::dyn_cast<llvm::Function>(global))
      function->dropAllReferences();
    else
      global->dropAllReferences();
  for (llvm::GlobalValue* global : unused) {
    global->removeDeadConstantUsers();
    global->eraseFromParent();
  }
  // The passes would take an erased initializer for a use of the globals that it names.
  for (const llvm::GlobalValue& global : module.global_values())
    global.removeDeadConstantUsers();
}

bool linkAllFunctions(llvm::Module& destination, std::unique_ptr<llvm::Module> source) {
  // The linker copies a discardable function only if an exported symbol refers to it.
  constexpr const char* tableName = "passlab.linked.functions";
  std::vector<llvm::Constant*> functions;
  for (llvm::Function& function : source->getFunctionDefs())
    if (function.isDiscardableIfUnused())
      functions.push_back(&function);
  llvm::Constant* table = llvm::ConstantStruct::getAnon(source->getContext(), functions);
  source->insertGlobalVariable(new llvm::GlobalVariable(
      table->getType(), true, llvm::GlobalValue::ExternalLinkage, table, tableName));
  if (llvm::Linker::linkModules(destination, std::move(source)))
    return false;
  destination.getNamedGlobal(tableName)->eraseFromParent();
  for (const llvm::Function& function : destination)
    function.removeDeadConstantUsers();
  return true;
}

} // namespace passlab
