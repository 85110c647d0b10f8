#include "engine/passes/indvars/result.h"

namespace passlab::indvars {
namespace {

llvm::json::Value orNull(const std::string& text) {
  return text.empty() ? llvm::json::Value(nullptr) : text;
}

void writeLoop(llvm::json::OStream& json, const LoopResult& loop) {
  json.attribute("header", loop.header);
  json.attribute("skipped", loop.skipped);
  json.attribute("counter", orNull(loop.counter));
  json.attribute("inserted", loop.inserted);
  json.attributeArray("variables", [&] {
    for (const VariableResult& variable : loop.variables)
      json.object([&] {
        json.attribute("name", variable.name);
        json.attribute("class", llvm::StringRef(nameOf(variable.kind)));
        json.attribute("start", orNull(variable.start));
        json.attribute("step", orNull(variable.step));
      });
  });
}

} // namespace

VariableResult spell(const Variable& variable, const Names& names) {
  if (!variable.step)
    return {names(variable.phi)};
  const auto spelled = [&](const Offset& offset) {
    return offset.spell([&](const llvm::Value* value) { return Text{names(value)}; }, "*").words;
  };
  return {names(variable.phi), variable.kind(),
          spelled(sum(variable.start, Offset::zero(variable.step->bits()))),
          spelled(*variable.step)};
}

void writeJson(llvm::json::OStream& json, const Result& result, const Names&) {
  json.object([&] {
    json.attributeArray("loops", [&] {
      for (const LoopResult& loop : result.loops)
        json.object([&] { writeLoop(json, loop); });
    });
    json.attribute("irreducible_regions", result.irreducibleRegions);
    json.attribute("counters_inserted", result.countersInserted);
    json.attribute("variables_removed", result.variablesRemoved);
    json.attribute("changed", result.changed);
  });
}

void writeText(llvm::raw_ostream& out, const Result& result, const Names&) {
  for (const LoopResult& loop : result.loops) {
    out << "loop " << loop.header << ": ";
    if (loop.skipped)
      out << "skipped, since it cannot be given a preheader and one latch\n";
    else if (loop.counter.empty())
      out << "no linear phi\n";
    else
      out << "counter " << loop.counter << (loop.inserted ? ", inserted\n" : ", reused\n");
    for (const VariableResult& variable : loop.variables) {
      out << "  " << variable.name << ": " << nameOf(variable.kind);
      if (variable.kind != Class::Unknown)
        out << ", start " << variable.start << ", step " << variable.step;
      out << "\n";
    }
  }
  if (result.irreducibleRegions > 0)
    out << "irreducible regions, which have no header to count in: " << result.irreducibleRegions
        << "\n";
  if (result.loops.empty())
    out << "no natural loops\n";
  else if (result.changed)
    out << "counters inserted: " << result.countersInserted
        << "; variables removed: " << result.variablesRemoved << "\n";
  else
    out << "nothing changed\n";
}

} // namespace passlab::indvars
