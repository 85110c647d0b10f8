// Real programs, built before and after the passes, must write the same bytes.
#include "engine/pipeline/pass_table.h"
#include "tests/oracle/real_programs.h"
#include "tests/support/programs.h"

#include <gmock/gmock.h>
#include <llvm/Bitcode/BitcodeWriter.h>
#include <llvm/IR/Verifier.h>

namespace passlab::test {
namespace {

std::string driver(const std::string& name) {
  return projectFile("tests/oracle/drivers/" + name);
}

/// Returns the path of the executable.
std::string build(const Scratch& folder, const std::string& name, const std::string& bitcode) {
  const Finished built = execute({llvmTool("clang"), "-O0", "-w", "-o", folder.path(name),
                                  folder.write(name + ".bc", bitcode), "-lz", "-lm"});
  if (built.status != 0)
    throw std::runtime_error(name + " does not build: " + built.errors);
  return folder.path(name);
}

class BeforeAndAfter {
public:
  explicit BeforeAndAfter(const Input& input)
      : before_(build(folder_, "before", input.files.at(0).contents)) {
    Program program(input);
    const unsigned instructions = program.module().getInstructionCount();
    runPasses(program, {defaultPasses()});
    EXPECT_LT(program.module().getInstructionCount(), instructions);
    EXPECT_FALSE(llvm::verifyModule(program.module(), &llvm::errs()));
    std::string bitcode;
    llvm::raw_string_ostream out(bitcode);
    llvm::WriteBitcodeToFile(program.module(), out);
    after_ = build(folder_, "after", bitcode);
  }

  /// Expects both to do the same, and returns what that was.
  Finished run(const std::string& input, std::vector<std::string> words = {}) const {
    words.insert(words.begin(), before_);
    Finished before = execute(words, input);
    words.front() = after_;
    const Finished after = execute(words, input);
    EXPECT_EQ(after.status, before.status);
    // Not `EXPECT_EQ`, which would print them.
    EXPECT_TRUE(after.output == before.output);
    return before;
  }

private:
  Scratch folder_;
  std::string before_;
  std::string after_;
};

TEST(SameBytes, Minigzip) {
  const BeforeAndAfter minigzip(compileC(zlibExample("minigzip.c"), {"-DHAVE_UNISTD_H"}));
  const std::string text = contentsOf(stbFile("stb_image.h"));
  for (const char* option : {"-1", "-9", "-h"}) {
    const std::string packed = minigzip.run(text, {option}).output;
    EXPECT_LT(packed.size(), text.size());
    EXPECT_TRUE(minigzip.run(packed, {"-d"}).output == text);
    const std::string damaged = std::string(packed).erase(packed.size() / 2, 100) + text;
    EXPECT_NE(minigzip.run(damaged, {"-d"}).status, 0);
  }
}

TEST(SameBytes, StbImage) {
  const Input painter = compileC(driver("paint.c"), {"-include", stbFile("stb_image_write.h"),
                                                     "-DSTB_IMAGE_WRITE_IMPLEMENTATION"});
  const BeforeAndAfter paint(painter);
  const BeforeAndAfter decode(compileC(
      driver("decode.c"), {"-include", stbFile("stb_image.h"), "-DSTB_IMAGE_IMPLEMENTATION"}));

  const std::string pixels = paint.run("", {"raw"}).output;
  ASSERT_FALSE(pixels.empty());
  for (const std::string format : {"png", "bmp", "tga", "jpg", "hdr"}) {
    SCOPED_TRACE(format);
    const std::string image = paint.run("", {format}).output;
    const std::string decoded = decode.run(image, {"3"}).output;
    EXPECT_EQ(decoded.size(), pixels.size());
    EXPECT_TRUE(decoded == pixels || format == "jpg" || format == "hdr");
    for (const int channels : {1, 2, 4})
      EXPECT_EQ(decode.run(image, {std::to_string(channels)}).output.size(),
                pixels.size() / 3 * channels);
    EXPECT_EQ(decode.run(image.substr(0, 2), {"3"}).status, 1);
  }
}

TEST(SameBytes, Duktape) {
  const BeforeAndAfter duktape(
      compileC(driver("run_script.c"), {"-include", duktapeFile("duktape.c")}));
  const Finished script = duktape.run(contentsOf(driver("script.js")));
  EXPECT_EQ(script.status, 0) << script.output;
  EXPECT_THAT(script.output,
              testing::AllOf(testing::StartsWith("primes 168\n"), testing::EndsWith("done\n")));
  // An error unwinds with `longjmp`.
  const Finished broken = duktape.run("print(1); null.field;");
  EXPECT_EQ(broken.status, 1);
  EXPECT_THAT(broken.output, testing::StartsWith("1\nTypeError"));
}

} // namespace
} // namespace passlab::test
