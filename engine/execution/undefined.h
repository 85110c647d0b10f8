// Puts a watched run's poison and undefined behaviour into words.
#pragma once

#include "engine/execution/findings.h"
#include "engine/execution/records.h"
#include "engine/program/program.h"

namespace passlab::execution {

/// "signed overflow at line 7"
std::string describeOrigin(const Program& program, const Records& records, Origin origin);

/// A remark of the kind `poison`, at the instruction that `origin` names.
Remark describePoison(const Program& program, const Records& records, Origin origin);

/// The undefined behaviour in the order of its happening, and then the poison that led to none.
std::vector<Remark> undefinedIn(const Program& program, const Records& records);

} // namespace passlab::execution
