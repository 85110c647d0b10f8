// What each command does to the path that `-o` names.
#include "system/output_batch.h"
#include "tests/support/files.h"

#include <gmock/gmock.h>

#include <sys/stat.h>

namespace passlab::test {
namespace {

namespace fs = std::filesystem;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::StartsWith;
using testing::UnorderedElementsAre;

constexpr const char* loopIr =
    "define void @f(i1 %c) {\nentry: br label %loop\nloop: br i1 %c, label %loop, label %exit\n"
    "exit: ret void\n}\n";

class OutputFiles : public testing::Test {
protected:
  OutputFiles() { scratch.write("in.ll", loopIr); }

  /// Runs `script` in the scratch directory, with the product on the PATH.
  Finished runScript(const std::string& script) const {
    return execute({"sh", "-c", "cd \"$0\" && PATH=\"$1:$PATH\" && " + script, scratch.path(""),
                    buildFile("")});
  }
  std::string readFile(const std::string& name) const { return contentsOf(scratch.path(name)); }
  std::vector<std::string> listDirectory(const std::string& name = "") const {
    std::vector<std::string> names;
    for (const fs::path& path : fs::directory_iterator(scratch.path(name)))
      names.push_back(path.filename());
    return names;
  }

  const Scratch scratch;
};

struct Writer {
  std::string name;
  /// Up to `-o`.
  std::string command;
  std::string extension;
  /// The first bytes of its output.
  std::string signature;
};

void PrintTo(const Writer& writer, std::ostream* out) {
  *out << writer.name;
}

class EachWriter : public OutputFiles, public testing::WithParamInterface<Writer> {
protected:
  std::string getName(const std::string& stem) const { return stem + GetParam().extension; }
  std::string getPath(const std::string& stem) const { return scratch.path(getName(stem)); }
  std::string getCommand(const std::string& output) const {
    return "passlab " + GetParam().command + " -o '" + output + "'";
  }
  Finished writeTo(const std::string& stem) const { return runScript(getCommand(getName(stem))); }
  auto isOutput() const { return StartsWith(GetParam().signature); }
};

INSTANTIATE_TEST_SUITE_P(
    Outputs, EachWriter,
    testing::Values(Writer{"transform", "transform in.ll", ".ll", "; ModuleID"},
                    Writer{"export", "export in.ll --format pdf", ".pdf", "%PDF"},
                    Writer{"worksheet", "worksheet in.ll --pass loops", ".pdf", "%PDF"}),
    testing::PrintToStringParamName());

TEST_P(EachWriter, WritesANameThatIsNotUtf8) {
  EXPECT_EQ(writeTo("caf\xE9").status, 0);
  EXPECT_THAT(listDirectory(), UnorderedElementsAre("in.ll", getName("caf\xE9")));
  EXPECT_THAT(contentsOf(getPath("caf\xE9")), isOutput());
}

TEST_P(EachWriter, ReplacesALinksTargetAndKeepsItsMode) {
  fs::create_directory(scratch.path("sub"));
  fs::permissions(scratch.write(getName("sub/target"), "old"), fs::perms(0600));
  fs::create_hard_link(getPath("sub/target"), getPath("hard"));
  fs::create_symlink(getName("target"), getPath("sub/link"));
  fs::create_symlink(getName("sub/link"), getPath("out"));
  EXPECT_EQ(writeTo("out").status, 0);
  EXPECT_TRUE(fs::is_symlink(getPath("out")));
  EXPECT_THAT(contentsOf(getPath("sub/target")), isOutput());
  EXPECT_EQ(fs::status(getPath("sub/target")).permissions(), fs::perms(0600));
  EXPECT_EQ(contentsOf(getPath("hard")), "old");
  EXPECT_THAT(listDirectory("sub"), UnorderedElementsAre(getName("target"), getName("link")));
}

TEST_P(EachWriter, CreatesADanglingLinksTargetUnderTheUmask) {
  fs::create_symlink(getName("target"), getPath("out"));
  EXPECT_EQ(runScript("umask 027 && " + getCommand(getName("out"))).status, 0);
  EXPECT_THAT(contentsOf(getPath("target")), isOutput());
  EXPECT_EQ(fs::status(getPath("target")).permissions(), fs::perms(0640));
}

TEST_P(EachWriter, WritesToAFifo) {
  ASSERT_EQ(mkfifo(getPath("fifo").c_str(), 0600), 0);
  const Finished run = runScript("{ timeout 100 cat " + getName("fifo") + " & } && " +
                                 getCommand(getName("fifo")) + " && wait");
  EXPECT_EQ(run.status, 0);
  EXPECT_THAT(run.output, isOutput());
  EXPECT_TRUE(fs::is_fifo(getPath("fifo")));
}

TEST_P(EachWriter, WritesToStandardOutput) {
  EXPECT_THAT(runScript(getCommand("-")).output, isOutput());
  EXPECT_THAT(listDirectory(), ElementsAre("in.ll"));
  // The same kind of link as /dev/stdout.
  fs::create_symlink("/proc/self/fd/1", scratch.path("stdout"));
  scratch.write("log", "old");
  EXPECT_EQ(runScript(getCommand("stdout") + " >> log").status, 0);
  EXPECT_THAT(readFile("log"), StartsWith("old" + GetParam().signature));
}

TEST_P(EachWriter, ReportsTheSystemsError) {
  fs::create_symlink(getName("cycle"), getPath("cycle"));
  fs::create_directory(getPath("directory"));
  for (const auto& [command, message] : std::vector<std::array<std::string, 2>>{
           {getCommand(getName("cycle")), "Too many levels of symbolic links"},
           {getCommand(getName("directory")), "Is a directory"},
           {getCommand(getName("missing/../out")), "No such file or directory"},
           {getCommand("-") + " > /dev/full", "No space left on device"}}) {
    const Finished run = runScript(command);
    EXPECT_EQ(run.status, 2) << command;
    EXPECT_THAT(run.errors, HasSubstr("cannot write it: " + message));
  }
}

TEST_P(EachWriter, RefusesALinkToASourceFile) {
  scratch.write("other.c", "int x;");
  fs::create_symlink("other.c", getPath("out"));
  EXPECT_THAT(writeTo("out").errors,
              HasSubstr("other.c: error: the output would replace this source"));
  EXPECT_EQ(readFile("other.c"), "int x;");
}

TEST_F(OutputFiles, NoSourceFileIsDestroyed) {
  for (const char* name : {"other.c", "other.HPP", "other.ll", "other.dot", "lesson.md"}) {
    scratch.write(name, "old");
    EXPECT_EQ(runScript(std::string("passlab export in.ll --format svg -o ") + name).status, 2);
    EXPECT_EQ(readFile(name), "old") << name;
  }
  scratch.write("step-001.c", "old");
  EXPECT_EQ(runScript("passlab export in.ll --all-steps --format svg -o step.c").status, 2);
  EXPECT_EQ(readFile("step-001.c"), "old");
  for (const char* command : {"passlab transform - --language llvm -o in.ll < in.ll",
                              "passlab transform in.ll -o - >> in.ll",
                              "ln in.ll hard.ll && passlab transform in.ll -o hard.ll"}) {
    EXPECT_THAT(runScript(command).errors, HasSubstr("would replace this input")) << command;
    EXPECT_EQ(readFile("in.ll"), loopIr);
  }
}

TEST_F(OutputFiles, AnEarlierOutputOfTheSameFormatIsReplaced) {
  for (const auto& [command, name] :
       std::vector<std::array<std::string, 2>>{{"transform in.ll", "out.ll"},
                                               {"transform in.ll", "out.bc"},
                                               {"export in.ll", "out.dot"},
                                               {"export in.ll --format json", "out.txt"}}) {
    scratch.write(name, "old");
    EXPECT_EQ(runScript(std::format("passlab {} -o {}", command, name)).status, 0) << name;
    EXPECT_GT(readFile(name).size(), 100U) << name;
  }
}

TEST_F(OutputFiles, StandardOutputHoldsOneDocumentAndNoSummary) {
  ASSERT_EQ(runScript("passlab export in.ll -o out.html").status, 0);
  const Finished run = runScript("passlab export in.ll --format html -o -");
  EXPECT_TRUE(run.output == readFile("out.html"));
  EXPECT_THAT(run.errors, HasSubstr("Wrote"));
  EXPECT_THAT(runScript("passlab export in.ll --format pdf --all-functions -o -").output,
              StartsWith("%PDF"));
  EXPECT_THAT(runScript("passlab export in.ll -o -").errors, HasSubstr("needs --format"));
  EXPECT_THAT(runScript("passlab export in.ll --format svg --all-steps -o -").errors,
              HasSubstr("a file for each step"));
  EXPECT_THAT(listDirectory(), UnorderedElementsAre("in.ll", "out.html"));
}

TEST_F(OutputFiles, NumberedFilesFollowTheSameRules) {
  const std::string command = "passlab export in.ll --steps 0,1 -o '\xE9/\xFF.svg'";
  ASSERT_EQ(runScript(command).status, 0);
  EXPECT_THAT(listDirectory("\xE9"), UnorderedElementsAre("\xFF-001.svg", "\xFF-002.svg"));
  const std::string expected = readFile("\xE9/\xFF-001.svg");
  fs::remove(scratch.path("\xE9/\xFF-001.svg"));
  fs::create_symlink(scratch.write("target.svg", "old"), scratch.path("\xE9/\xFF-001.svg"));
  ASSERT_EQ(runScript(command).status, 0);
  EXPECT_EQ(readFile("target.svg"), expected);
}

TEST_F(OutputFiles, AFailedWorksheetKeepsBothOldFiles) {
  scratch.write("sheet.pdf", "old sheet");
  scratch.write("key.pdf", "old key");
  const std::string command = "passlab worksheet in.ll --pass loops ";
  for (const auto& [script, message] : std::vector<std::array<std::string, 2>>{
           {"prlimit --fsize=1000 env --ignore-signal=XFSZ " + command +
                "-o sheet.pdf --key key.pdf",
            "sheet.pdf: error: cannot write it: File too large"},
           {command + "-o - --key key.pdf > /dev/full", "No space left on device"},
           {command + "-o sheet.pdf --key missing/key.pdf",
            "key.pdf: error: cannot write it: No such file"},
           {"ln -s new.pdf link.pdf && " + command + "-o new.pdf --key link.pdf; rm link.pdf",
            "the same file"}}) {
    EXPECT_THAT(runScript(script).errors, HasSubstr(message));
    EXPECT_EQ(readFile("sheet.pdf") + ", " + readFile("key.pdf"), "old sheet, old key");
    EXPECT_THAT(listDirectory(), UnorderedElementsAre("in.ll", "sheet.pdf", "key.pdf"));
  }
}

TEST_F(OutputFiles, AFailedRenameRollsBackTheEarlierOnes) {
  scratch.write("old", "old");
  // The last name is too long, which the missing directory hides until the rename.
  os::OutputBatch batch(scratch.path("sub"));
  for (const std::string& name :
       {std::string("old"), std::string("new"), "sub/" + std::string(300, 'x')})
    batch.addFile(scratch.path(name), [](const os::ByteSink& sink) { sink("new"); });
  EXPECT_THAT([&] { batch.commit(); },
              testing::ThrowsMessage<os::OutputError>(HasSubstr("name too long")));
  EXPECT_EQ(readFile("old"), "old");
  EXPECT_THAT(listDirectory(), UnorderedElementsAre("in.ll", "old"));
}

} // namespace
} // namespace passlab::test
