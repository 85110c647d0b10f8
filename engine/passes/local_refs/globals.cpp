#include "engine/passes/local_refs/globals.h"

#include "engine/program/names.h"

#include <llvm/ADT/MapVector.h>
#include <llvm/IR/DebugInfoMetadata.h>
#include <llvm/IR/IRBuilder.h>

namespace passlab::local_refs {
namespace {

bool isCell(const llvm::GlobalVariable& global) {
  const bool isLiteral = global.isConstant() && global.hasPrivateLinkage();
  return !global.isDeclaration() && !isLiteral && !global.hasAppendingLinkage();
}

const Obstacle* findObstacle(const llvm::GlobalVariable& global,
                             const SymbolReferences& references) {
  if (!global.hasLocalLinkage())
    return &obstacles::visible;
  if (global.isThreadLocal())
    return &obstacles::threadLocal;
  if (global.hasSection() || global.hasImplicitSection())
    return &obstacles::placed;
  if (global.hasComdat())
    return &obstacles::inComdat;
  if (references.namedInMetadata.contains(&global))
    return &obstacles::namedInMetadata;
  if (references.assembly.mentionsSymbol(global))
    return &obstacles::namedInAssembly;
  return global.hasDefinitiveInitializer() ? nullptr : &obstacles::setOutside;
}

/// Lets debuggers and later passes find the source variable in its new home.
void declareAsLocal(const llvm::GlobalVariable& global, llvm::AllocaInst& slot,
                    llvm::StoreInst& store) {
  const llvm::DIVariable* source = sourceVariable(global);
  llvm::DISubprogram* scope = slot.getFunction()->getSubprogram();
  if (!source || !scope)
    return;
  llvm::LLVMContext& context = slot.getContext();
  auto* variable = llvm::DILocalVariable::get(context, scope, source->getName(), source->getFile(),
                                              source->getLine(), source->getType(), 0,
                                              llvm::DINode::FlagZero, 0, nullptr);
  store.getParent()->insertDbgRecordBefore(
      llvm::DbgVariableRecord::createDVRDeclare(&slot, variable,
                                                llvm::DIExpression::get(context, {}),
                                                llvm::DILocation::get(context, 0, 0, scope)),
      store.getIterator());
}

} // namespace

llvm::SmallVector<llvm::User*, 8> usersThroughConstants(llvm::User& constant) {
  llvm::SmallVector<llvm::User*, 8> found;
  llvm::SmallVector<llvm::User*, 8> pending{&constant};
  llvm::SmallPtrSet<llvm::User*, 8> seen;
  while (!pending.empty())
    for (llvm::User* user : pending.pop_back_val()->users()) {
      if (llvm::isa<llvm::Instruction, llvm::GlobalValue>(user))
        found.push_back(user);
      else if (seen.insert(user).second)
        pending.push_back(user);
    }
  return found;
}

GlobalUsers::GlobalUsers(llvm::Module& module, const SymbolReferences& references) {
  llvm::DenseMap<const llvm::GlobalValue*, unsigned> places;
  for (const llvm::GlobalValue& value : module.global_values())
    places.try_emplace(&value, places.size());
  const auto comesFirst = [&](const llvm::GlobalValue* a, const llvm::GlobalValue* b) {
    return places.lookup(a) < places.lookup(b);
  };
  llvm::DenseMap<const llvm::Function*, TextOrder> orders;

  for (llvm::GlobalVariable& global : llvm::make_filter_range(module.globals(), isCell)) {
    globals_.push_back(&global);
    Users& users = users_[&global];
    users.obstacle = findObstacle(global, references);
    for (llvm::User* user : usersThroughConstants(global)) {
      if (const auto* holder = llvm::dyn_cast<llvm::GlobalValue>(user)) {
        users.holder = users.holder ? std::min(users.holder, holder, comesFirst) : holder;
        continue;
      }
      auto* instruction = llvm::cast<llvm::Instruction>(user);
      const llvm::Function* function = instruction->getFunction();
      std::vector<Use>& uses = uses_[function];
      if (uses.empty() || uses.back().global != &global) {
        uses.push_back({&global, instruction});
        users.functions.push_back(function);
      } else if (orders.try_emplace(function, *function)
                     .first->second(instruction, uses.back().first)) {
        uses.back().first = instruction;
      }
    }
    llvm::sort(users.functions, comesFirst);
    users.functions.truncate(std::min<std::size_t>(users.functions.size(), 2));
  }
}

std::span<const GlobalUsers::Use> GlobalUsers::usedBy(const llvm::Function& function) const {
  const auto found = uses_.find(&function);
  return found == uses_.end() ? std::span<const Use>() : found->second;
}

std::vector<const llvm::Function*> GlobalUsers::owners() const {
  std::vector<const llvm::Function*> owners;
  for (const llvm::GlobalVariable* global : globals_)
    if (!of(*global).areMany() && !of(*global).obstacle)
      llvm::append_range(owners, of(*global).functions);
  return owners;
}

Refusal GlobalUsers::checkOwned(const Use& use) const {
  const Users& users = of(*use.global);
  if (users.obstacle)
    return {users.obstacle, use.first};
  for (const llvm::Function* function : users.functions)
    if (function != use.first->getFunction())
      return {&obstacles::shared, use.first, function};
  if (users.holder)
    return {&obstacles::named, use.first, users.holder};
  return {};
}

llvm::StoreInst& moveInto(llvm::Function& function, llvm::GlobalVariable& global, Tracer trace) {
  llvm::BasicBlock& entry = function.getEntryBlock();
  llvm::IRBuilder<> builder(&entry, entry.begin());
  builder.SetCurrentDebugLocation({});
  const llvm::DIVariable* source = sourceVariable(global);
  llvm::AllocaInst& slot = *builder.CreateAlloca(global.getValueType(), nullptr,
                                                 source ? source->getName() : global.getName());
  llvm::StoreInst& store = *builder.CreateStore(global.getInitializer(), &slot);
  declareAsLocal(global, slot, store);
  trace.changed(&slot);
  trace.changed(&store);

  // Use by use, since the two may lie in different address spaces.
  global.removeDeadConstantUsers();
  for (llvm::Use& use : llvm::make_early_inc_range(global.uses())) {
    use.set(&slot);
    trace.changed(use.getUser());
  }
  global.setInitializer(nullptr);
  return store;
}

} // namespace passlab::local_refs
