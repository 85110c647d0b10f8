#include "app/commands/commands.h"
#include "app/commands/loading.h"
#include "app/commands/source_protection.h"
#include "engine/pipeline/driver.h"
#include "system/output_batch.h"
#include "system/terminal.h"

#include <llvm/Bitcode/BitcodeWriter.h>
#include <llvm/Support/Path.h>

namespace passlab {
namespace {

class SinkStream final : public llvm::raw_ostream {
public:
  explicit SinkStream(const os::ByteSink& sink) : sink_(sink) {}
  ~SinkStream() override { flush(); }

private:
  void write_impl(const char* bytes, std::size_t size) override {
    sink_({bytes, size});
    position_ += size;
  }
  std::uint64_t current_pos() const override { return position_; }

  const os::ByteSink& sink_;
  std::uint64_t position_ = 0;
};

} // namespace

void transform(const Arguments& arguments) {
  const std::string ending = llvm::sys::path::extension(arguments.output).lower();
  if (ending != ".ll" && ending != ".bc" && !os::isStream(arguments.output))
    throw InputError(
        Diagnostic{.file = arguments.output, .message = "the output must end in .ll or .bc"});
  protectSourceFiles(arguments.files, arguments.output, "ll");

  Program program(compileAloud(readInput(arguments)));
  runPasses(program, planOf(arguments, program));
  // LLVM prints the identifier, which is the file's name, unescaped in a comment.
  program.module().setModuleIdentifier(
      os::escapeControlCharacters(program.module().getModuleIdentifier()));
  os::writeOutput(arguments.output, [&](const os::ByteSink& sink) {
    SinkStream out(sink);
    if (ending == ".bc")
      llvm::WriteBitcodeToFile(program.module(), out);
    else
      program.module().print(out, nullptr);
  });
}

} // namespace passlab
