#include "engine/passes/local_refs/result.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/IR/Instructions.h>

namespace passlab::local_refs {
namespace {

const char* nameOf(CellKind kind) {
  return kind == CellKind::Stack ? "stack" : kind == CellKind::Heap ? "heap" : "global";
}

std::string typeOf(const Cell& cell) {
  llvm::Type* type = cell.type;
  if (const auto* global = llvm::dyn_cast<llvm::GlobalVariable>(cell.address))
    type = global->getValueType();
  else if (const auto* slot = llvm::dyn_cast<llvm::AllocaInst>(cell.address))
    type = slot->getAllocatedType();
  std::string text;
  llvm::raw_string_ostream out(text);
  // LLVM would write a structure that has only a number with its address.
  if (type)
    type->print(out, false, true);
  return !type || llvm::StringRef(text).contains("%\"type 0x") ? "?" : text;
}

std::string verdictOf(const GlobalVerdict& verdict) {
  if (verdict.moved)
    return "moved";
  return verdict.obstacle ? std::string(verdict.obstacle->gist) : "unused";
}

const char* latticeValue(const Users& users) {
  return users.areMany() ? "many" : users.functions.empty() ? "none" : "one";
}

} // namespace

Result::Result(const llvm::Function& function, Names names)
    : function_(function), names_(std::move(names)) {
  for (const llvm::BasicBlock& block : function) {
    homes_[&block] = blockNames_.size();
    for (const llvm::Instruction& instruction : block)
      homes_[&instruction] = blockNames_.size();
    blockNames_.push_back(names_(&block));
  }
}

void Result::noteVerdict(const Cell& cell, const SecondReturn& secondReturn) {
  if (cell.number == cells_.size())
    cells_.push_back({.name = names_(cell.address), .kind = cell.kind});
  Entry& entry = cells_[cell.number];
  entry.type = typeOf(cell);
  entry.promoted = !cell.refusal;
  entry.escapes = cell.refusal && cell.refusal.obstacle->step.line == obstacles::escape.line;
  entry.liveAtSecondReturn = secondReturn.liveAfter != nullptr;
  entry.storedBeforeSecondReturn = secondReturn.store != nullptr;
  entry.reason = reasonFor(cell);
  if (cell.kind != CellKind::Global)
    entry.created = {blockNames_[homes_.at(cell.address)]};
  entry.written = blocksOf(cell, llvm::Instruction::Store);
  entry.read = blocksOf(cell, llvm::Instruction::Load);
}

void Result::noteDead(const Cell& cell) {
  Entry& entry = cells_[cell.number];
  entry.promoted = false;
  entry.reason = "Only dead code needed " + entry.name + " here, and that code has been removed.";
}

void Result::notePhi(const llvm::BasicBlock& block, const Cell& cell) {
  phis_[homes_.at(&block)].push_back(cell.number);
}

/// An instruction without a result goes by what it does and where.
std::string Result::spell(const llvm::Value* value) const {
  const auto* instruction = llvm::dyn_cast<llvm::Instruction>(value);
  if (!instruction || !instruction->getType()->isVoidTy())
    return names_(value);
  std::string text = std::string("the ") + instruction->getOpcodeName();
  if (const auto* call = llvm::dyn_cast<llvm::CallBase>(instruction);
      call && call->getCalledFunction())
    text += " of " + names_(call->getCalledFunction());
  return text + " in " + blockNames_[homes_.at(instruction)];
}

std::string Result::reasonFor(const Cell& cell) const {
  const std::string& name = cells_[cell.number].name;
  if (!cell.refusal)
    return name + (cell.kind == CellKind::Global
                       ? " is only read and written, by one function that runs at most once."
                       : " is only read and written, and its address never escapes.");
  std::string reason;
  for (llvm::StringRef rest = cell.refusal.obstacle->step.reason; !rest.empty();) {
    const auto [words, placeholder] = rest.split('{');
    const auto [parameter, after] = placeholder.split('}');
    reason += words;
    if (parameter == "cell")
      reason += name;
    else if (!parameter.empty())
      reason += spell(parameter == "use" ? cell.refusal.blamed : cell.refusal.other);
    rest = after;
  }
  return reason;
}

std::vector<std::string> Result::blocksOf(const Cell& cell, unsigned opcode) const {
  llvm::SmallVector<unsigned> places;
  for (const llvm::User* user : cell.address->users())
    if (const auto* access = llvm::dyn_cast<llvm::Instruction>(user))
      if (access->getOpcode() == opcode && access->getFunction() == &function_ &&
          llvm::getLoadStorePointerOperand(access) == cell.address)
        places.push_back(homes_.at(access));
  llvm::sort(places);
  places.erase(llvm::unique(places), places.end());
  std::vector<std::string> blocks;
  for (const unsigned place : places)
    blocks.push_back(blockNames_[place]);
  return blocks;
}

void writeJson(llvm::json::OStream& json, const Result& result, const Names&) {
  const auto writeCell = [&](const Result::Entry& cell) {
    json.attribute("name", cell.name);
    json.attribute("kind", nameOf(cell.kind));
    json.attribute("promoted", cell.promoted);
    json.attribute("reason", cell.reason);
    json.attribute("type", cell.type);
    json.attribute("created", cell.created);
    json.attribute("written", cell.written);
    json.attribute("read", cell.read);
    json.attribute("escapes", cell.escapes);
    json.attribute("live_at_second_return", cell.liveAtSecondReturn);
    json.attribute("stored_before_second_return", cell.storedBeforeSecondReturn);
  };
  json.object([&] {
    json.attributeArray("cells", [&] {
      for (const Result::Entry& cell : result.cells_)
        json.object([&] { writeCell(cell); });
    });
    json.attributeObject("phis", [&] {
      for (const auto& [block, cells] : result.phis_)
        json.attributeArray(result.blockNames_[block], [&] {
          for (const unsigned cell : cells)
            json.value(result.cells_[cell].name);
        });
    });
  });
}

void writeText(llvm::raw_ostream& out, const Result& result, const Names&) {
  const auto list = [](const std::vector<std::string>& blocks) {
    return blocks.empty() ? "no block" : llvm::join(blocks, ", ");
  };
  if (result.function_.hasOptNone())
    out << "marked optnone, which is ignored\n";
  if (result.cells_.empty())
    out << "no local refs\n";
  for (const Result::Entry& cell : result.cells_) {
    out << cell.name << ": " << nameOf(cell.kind) << " " << cell.type << ", "
        << (cell.promoted ? "promoted" : "not promoted. " + cell.reason) << "\n  ";
    if (!cell.created.empty())
      out << "created in " << list(cell.created) << "; ";
    out << "written in " << list(cell.written) << "; read in " << list(cell.read)
        << (cell.liveAtSecondReturn ? "; live at a second return" : "")
        << (cell.storedBeforeSecondReturn ? "; stored before a second return" : "") << "\n";
  }
  for (const auto& [block, cells] : result.phis_) {
    out << result.blockNames_[block] << ": phi for ";
    llvm::interleaveComma(cells, out, [&](unsigned cell) { out << result.cells_[cell].name; });
    out << "\n";
  }
}

void writeJson(llvm::json::OStream& json, const ModuleResult& result, const Names& names) {
  json.object([&] {
    json.attributeArray("globals", [&] {
      for (const GlobalVerdict& verdict : result.globals)
        json.object([&] {
          json.attribute("name", names(verdict.global));
          json.attribute("users", latticeValue(verdict.users));
          if (!verdict.users.areMany() && !verdict.users.functions.empty())
            json.attribute("user", symbolOf(*verdict.users.functions.front()));
          json.attribute("moved", verdict.moved);
          json.attribute("verdict", verdictOf(verdict));
        });
    });
    json.attributeArray("runs_once", [&] {
      for (const llvm::Function* function : result.functions)
        if (result.multiUse.runsAtMostOnce(*function))
          json.value(symbolOf(*function));
    });
  });
}

void writeText(llvm::raw_ostream& out, const ModuleResult& result, const Names& names) {
  const auto runsOnce = [&](const llvm::Function* function) {
    return result.multiUse.runsAtMostOnce(*function);
  };
  out << "run at most once: "
      << listNames(llvm::make_filter_range(result.functions, runsOnce), names) << "\n";
  for (const GlobalVerdict& verdict : result.globals)
    out << names(verdict.global) << ": used by "
        << (verdict.users.areMany() ? "many" : listNames(verdict.users.functions, names)) << "; "
        << (verdict.moved ? "" : "stays: ") << verdictOf(verdict) << "\n";
}

} // namespace passlab::local_refs
