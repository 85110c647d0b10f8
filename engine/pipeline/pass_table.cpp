#include "engine/pipeline/pass_table.h"

#include "engine/passes/alias_sets/pass.h"
#include "engine/passes/dominators/pass.h"
#include "engine/passes/indvars/pass.h"
#include "engine/passes/llvm_pipeline/pass.h"
#include "engine/passes/llvm_pipeline/pipeline_text.h"
#include "engine/passes/local_refs/pass.h"
#include "engine/passes/loops/pass.h"
#include "engine/passes/ranges/pass.h"
#include "engine/program/input.h"

#include <llvm/ADT/StringExtras.h>

namespace passlab {

std::span<const PassDescription* const> passTable() {
  static constexpr std::array table{&dominators::pass, &local_refs::pass, &loops::pass,
                                    &alias_sets::pass, &ranges::pass,     &indvars::pass};
  return table;
}

std::vector<std::string> defaultPasses() {
  std::vector<std::string> names;
  for (const PassDescription* pass : passTable())
    names.emplace_back(pass->name);
  return names;
}

const PassDescription& findPass(std::string_view name) {
  for (const PassDescription* pass : passTable())
    if (pass->name == name)
      return *pass;
  if (llvm_pipeline::pipelineOf(name))
    return llvm_pipeline::pass;
  throw InputError("there is no pass '" + std::string(name) + "'; the passes are " +
                   llvm::join(defaultPasses(), ", ") + " and llvm(PIPELINE)");
}

std::string titleOfPass(std::string_view name) {
  return std::string(llvm_pipeline::pipelineOf(name) ? name : findPass(name).title);
}

} // namespace passlab
