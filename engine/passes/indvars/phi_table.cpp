#include "engine/passes/indvars/phi_table.h"

namespace passlab::indvars {
namespace {

/// "5, 8, 11, 14, …". Sums of names are long, so fewer of those are given.
Text firstValues(const Variable& variable, Tracer trace) {
  Offset value = sum(variable.start, Offset::zero(variable.step->bits()));
  const unsigned count = value.isConstant() && variable.step->isConstant() ? 4 : 3;
  Text values;
  for (unsigned iteration = 0; iteration < count; ++iteration) {
    values << trace.text(value, ", ");
    value.add(*variable.step);
  }
  return values << "…";
}

} // namespace

PhiTable::PhiTable(Tracer trace)
    : trace_(trace),
      table_(trace, "Classified phis", {"Phi", "Class", "Start", "Step", "Values"}),
      facts_(trace, "Induction", trace::Validity::UntilEdgesChange) {}

void PhiTable::add(const Variable& variable) {
  if (!trace_)
    return;
  Entry entry{trace_.text(variable.phi), variable.kind(), trace_.text(variable.start)};
  if (variable.step) {
    entry.step = trace_.text(*variable.step);
    entry.values = firstValues(variable, trace_);
  }
  show(entry);
  showFact(entry);
  trace_.badge(variable.phi, nameOf(entry.kind));
  if (const auto [place, isNew] = places_.try_emplace(variable.phi, entries_.size()); isNew)
    entries_.push_back(std::move(entry));
  else
    entries_[place->second] = std::move(entry);
}

void PhiTable::replace(const llvm::PHINode& phi, const llvm::Value* heir) {
  if (!trace_)
    return;
  Entry& entry = entries_[places_.at(&phi)];
  places_.erase(&phi);
  trace_.badge(&phi);
  if (heir) {
    entry.name = trace_.text(heir);
    showFact(entry);
  }
}

void PhiTable::showAll() const {
  table_.clear();
  for (const Entry& entry : entries_)
    show(entry);
}

void PhiTable::show(const Entry& entry) const {
  table_.set(entry.name, nameOf(entry.kind), entry.start, entry.step, entry.values);
}

void PhiTable::showFact(const Entry& entry) const {
  if (entry.kind == Class::Unknown)
    facts_.set(entry.name, "no fixed step found");
  else
    facts_.set(entry.name, nameOf(entry.kind), trace_.text("step ", entry.step), entry.values);
}

} // namespace passlab::indvars
