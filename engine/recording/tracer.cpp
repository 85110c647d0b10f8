#include "engine/recording/tracer.h"

#include "engine/recording/function_recorder.h"

#include <llvm/ADT/StringExtras.h>

namespace passlab {
namespace {

/// Cuts a quotation that would swamp its sentence, between two words.
std::string shortened(std::string line) {
  constexpr std::size_t most = 72;
  if (line.size() > most)
    if (const std::size_t gap = line.find(' ', most - 12); gap != std::string::npos)
      line.replace(gap, std::string::npos, " …");
  return line;
}

/// Whether the listing lacked an edit. A textbook line may lag behind without being wrong, since
/// whether a comparison folds into its branch depends on all its uses.
bool lackedAnEdit(FunctionRecorder& on) {
  const auto llvmOnly = [&] {
    trace::Listing listing = on.listing.shown();
    for (const trace::EntityId block : listing.order) {
      trace::GapVector<trace::Line>& lines = listing.blocks[block].lines;
      for (const trace::Line& line : std::exchange(lines, {}))
        lines.append({line.id, line.llvm});
    }
    return listing;
  };
  const trace::Listing reported = llvmOnly();
  on.listing.changedAll();
  return on.listing.flush() && llvmOnly() != reported;
}

} // namespace

void Tracer::beginChapter(const ChapterKind& kind) const {
  on_->recorder.beginChapter(kind);
}

void Tracer::beginResult(std::string_view graph) const {
  if (on_)
    beginChapter({.title = "Result", .graph = std::string(graph)});
}

void Tracer::recordStep(const StepKind& kind, std::vector<trace::Argument> arguments) const {
  on_->listing.flush();
  if (on_->audit && lackedAnEdit(*on_))
    throw std::logic_error("an edit before the step " + kind.name + " was not reported");
  on_->recorder.step(kind, std::move(arguments));
  on_->budget.charge(on_->recorder.trace());
}

void Tracer::summarise(const Text& summary, bool idle) const {
  on_->recorder.summarise(
      trace::toString(summary, on_->recorder.trace().entities, trace::Notation::Textbook), idle);
}

Text Tracer::named(const llvm::Value* value, std::string_view name) const {
  return on_ ? Text{} << trace::Name{entity(value), newEntity(name)} : Text{};
}

EntityId Tracer::newEntity(std::string_view label) const {
  if (!on_)
    return EntityId::None;
  return on_->recorder.addEntity(
      {.llvmLabel = std::string(label), .textbookLabel = std::string(label)});
}

EntityId Tracer::entity(const llvm::Value* value) const {
  return on_ ? on_->entities.of(*value) : EntityId::None;
}

llvm::Value* Tracer::find(std::string_view label) const {
  return on_ ? on_->entities.find(label) : nullptr;
}

void Tracer::noteChange(const llvm::Value& value) const {
  if (const auto* block = llvm::dyn_cast<llvm::BasicBlock>(&value))
    on_->listing.changed(*block);
  else if (const auto* instruction = llvm::dyn_cast<llvm::Instruction>(&value))
    on_->listing.changed(*instruction);
}

void Tracer::changedAll() const {
  if (on_)
    on_->listing.changedAll();
}

void Tracer::setOverlay(const Overlay* overlay) const {
  if (on_)
    on_->speller.setOverlay(overlay);
}

void Tracer::record(trace::Change change) const {
  if (on_)
    on_->recorder.record(std::move(change));
}

trace::TextId Tracer::internText(Text text) const {
  return on_->recorder.intern(std::move(text));
}

void Tracer::write(Text& text, const llvm::Value* value) const {
  if (!value)
    text << "none";
  else if (value->getType()->isVoidTy())
    write(text, Quoted{llvm::cast<llvm::Instruction>(value)});
  else
    text << on_->speller.plain(*value);
}

void Tracer::write(Text& text, llvm::Type* type) const {
  text << on_->speller.type(type);
}

void Tracer::write(Text& text, const Edge& edge) const {
  text << entity(edge.from) << " → " << entity(edge.to);
}

void Tracer::write(Text& text, Quoted quoted) const {
  const llvm::Instruction& instruction = *quoted.instruction;
  const auto spelled = [&](const Text& line, trace::Notation notation) {
    return shortened(trace::toString(line, on_->recorder.trace().entities, notation));
  };
  trace::Entity quotation{
      .llvmLabel = spelled(llvmNotation(instruction, on_->speller), trace::Notation::Llvm),
      .textbookLabel =
          spelled(textbookQuotation(instruction, on_->speller), trace::Notation::Textbook)};
  text << trace::Name{entity(&instruction), on_->recorder.addEntity(std::move(quotation))};
}

void Tracer::write(Text& text, const llvm::APInt& number) {
  text << llvm::toString(number, 10, number.getBitWidth() > 1);
}

void Tracer::write(Text& text, Count count) {
  text << (count.number == 0 ? "no" : std::to_string(count.number)) << " ";
  if (count.number == 1)
    text << count.singular;
  else if (count.plural.empty())
    text << count.singular << "s";
  else
    text << count.plural;
}

} // namespace passlab
