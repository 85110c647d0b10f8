// The commands that need no window. Each throws `InputError` for a fault in what it was given.
#pragma once

#include "app/commands/arguments.h"
#include "engine/pipeline/plan.h"

namespace passlab {

class Program;

void analyze(const Arguments& arguments);
void steps(const Arguments& arguments);
void compare(const Arguments& arguments);
void transform(const Arguments& arguments);
void alias(const Arguments& arguments);
void exportView(const Arguments& arguments);
void worksheet(Arguments arguments);
/// These return the exit status.
int check(const Arguments& arguments);
int mark(const Arguments& arguments);

/// The version of every JSON document.
constexpr int jsonFormat = 1;

/// If the one file is a link, the arguments that it stands for.
Arguments followLink(Arguments arguments);
Input readFiles(const Arguments& arguments);
/// Ready for `compile`, and so not for the window's process.
Input readInput(const Arguments& arguments);
/// The passes and options that the arguments ask for, on the function that they name, if any.
Plan planOf(const Arguments& arguments, const Program& program);
/// The trace of the function that the arguments name, or else of the user's first.
trace::Trace recordOneFunction(const Arguments& arguments);
/// The same, if the files have been read already.
trace::Trace recordOneFunction(const Arguments& arguments, Input input);

} // namespace passlab
