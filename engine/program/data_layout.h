// The data layout for IR that has no `target datalayout`.
//
// LLVM's default layout matches no real target: it aligns i64 to 4 bytes, so `{ i32, i64 }` has
// 12 bytes instead of 16. Passes that fold sizes and offsets with it miscompile the program.
#pragma once

#include "engine/program/notes.h"

namespace llvm {
class Module;
} // namespace llvm

namespace passlab {

/// A module's `target triple` and `target datalayout`. Either may be empty.
struct TargetStrings {
  std::string triple;
  std::string layout;
};

/// `target.layout`, or else the layout of `target.triple`. Empty if LLVM does not know that triple.
std::string getDeclaredDataLayout(const TargetStrings& target);

std::string getHostDataLayout();

/// Adds a note for each IR file that has no `target datalayout` and depends on one. Without
/// a known triple, the first file gets the host's layout, and the others get the first file's.
void noteMissingDataLayouts(const Input& compiled, Notes& notes);

/// Throws `InputError` if linking `source` into `destination` would change its sizes or offsets.
void requireCompatibleDataLayout(const llvm::Module& destination, const llvm::Module& source);

} // namespace passlab
