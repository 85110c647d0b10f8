// Holds claims against the records of a run.
#pragma once

#include "engine/execution/findings.h"
#include "engine/execution/records.h"
#include "engine/program/program.h"

namespace passlab::execution {

/// Appends `sentence` unless `sentences` has it.
void addUnique(std::vector<std::string>& sentences, const std::string& sentence);

/// Adds a stage to the findings, with its tallies and violations. If `undefinedExcuse` is not
/// empty, it says why the run is undefined, and no contradiction is a violation.
void judge(const Program& program, const Claims& claims, const Records& records,
           const std::string& undefinedExcuse, std::uint32_t passesDone, Findings& findings);

} // namespace passlab::execution
