// Which files clang reads for a program that a lesson opens.
#include "engine/program/read_access.h"
#include "tests/support/programs.h"

namespace passlab::test {
namespace {

class ReadAccess : public testing::Test {
protected:
  ReadAccess() {
    std::filesystem::create_directories(scratch.path("lesson/include"));
    std::filesystem::create_directory(scratch.path("lesson-other"));
    scratch.write("lesson-other/outside.h", "/* outside */\n");
    scratch.write("lesson/include/inside.h", "enum { inside = 1 };\n");
    scratch.write("lesson/nested.h", "#include \"../lesson-other/outside.h\"\n");
    std::filesystem::create_symlink(outside, scratch.path("lesson/link.h"));
    std::filesystem::create_directory_symlink("../lesson-other", scratch.path("lesson/linked"));
  }

  /// The path that compiling is denied, or empty if it succeeds.
  std::string findDeniedPath(const std::string& name, const std::string& prologue,
                             std::vector<std::string> allowed = {}) {
    allowed.push_back(resolvePath(scratch.path("lesson")));
    const std::string path =
        scratch.write("lesson/" + name, prologue + "\nint f(void) { return 0; }\n");
    try {
      compile({{readSourceFile(path)}, {}, allowed});
      return "";
    } catch (const ReadDenied& denied) {
      return denied.path();
    }
  }

  const Scratch scratch;
  const std::string outside = resolvePath(scratch.path("")) + "/lesson-other/outside.h";
};

TEST_F(ReadAccess, SystemHeadersAndTheLessonsOwnAreReadable) {
  EXPECT_EQ(findDeniedPath(
                "f.c", "#include <stdio.h>\n#include <stdint.h>\n#include \"include/inside.h\"\n"
                       "char bytes[] = {\n#embed \"include/inside.h\"\n};"),
            "");
  EXPECT_EQ(findDeniedPath("f.cpp", "#include <cstdlib>\n#include <utility>"), "");
}

TEST_F(ReadAccess, AnOutsideFileIsReadOnlyOnceAllowed) {
  for (const std::string& prologue : std::vector<std::string>{
           "#include \"../lesson-other/outside.h\"", "#include \"" + outside + "\"",
           "#include <../../../../../../../.." + outside + ">", "#include \"link.h\"",
           "#include \"linked/outside.h\"", "#include \"nested.h\"",
           "#define NAME \"link.h\"\n#include NAME", "#import \"link.h\"",
           "char bytes[] = {\n#embed \"../lesson-other/outside.h\"\n};",
           "char bytes[] = {\n#embed \"" + outside + "\"\n};",
           R"(asm(".incbin \")" + outside + R"(\"");)",
           R"(asm(".include \")" + outside + R"(\"");)"}) {
    EXPECT_EQ(findDeniedPath("f.c", prologue), outside) << prologue;
    EXPECT_EQ(findDeniedPath("f.c", prologue, {outside}), "") << prologue;
  }
  EXPECT_EQ(findDeniedPath("f.c", "#include \"link.h\"", {rootDirectory}), "");
}

TEST_F(ReadAccess, AMissingFileIsAnOrdinaryError) {
  EXPECT_THAT([&] { findDeniedPath("f.c", "#include \"../gone.h\""); },
              testing::ThrowsMessage<InputError>(testing::HasSubstr("file not found")));
}

} // namespace
} // namespace passlab::test
