#include "engine/program/clang.h"

#include "engine/program/ir_reader.h"
#include "engine/program/read_access.h"
#include "engine/program/scratch_folder.h"
#include "engine/program/user_functions.h"
#include "system/process.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/AsmParser/AsmParserContext.h>
#include <llvm/Bitcode/BitcodeWriter.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/FormatVariadic.h>
#include <llvm/Support/JSON.h>
#include <llvm/Support/Path.h>
#include <llvm/Support/Program.h>
#include <llvm/Support/Regex.h>

#include <filesystem>

namespace passlab {
namespace {

namespace fs = llvm::sys::fs;

/// Has clang read `copy` whenever it opens `path`, so that unsaved text finds its own headers.
std::string overlay(const std::string& path, const std::string& copy) {
  const llvm::json::Object file{{"type", "file"}, {"name", path}, {"external-contents", copy}};
  llvm::json::Object root{{"version", 0},
                          {"use-external-names", false},
                          {"roots", llvm::json::Array{llvm::json::Object(file)}}};
  return llvm::formatv("{0}", llvm::json::Value(std::move(root)));
}

/// What C allowed, and compilers let pass, until clang 16 and later made errors of it.
constexpr std::array oldHabits{"implicit-function-declaration",
                               "implicit-int",
                               "int-conversion",
                               "incompatible-pointer-types",
                               "incompatible-function-pointer-types",
                               "return-mismatch"};

bool isOldHabit(const Diagnostic& diagnostic) {
  return llvm::any_of(oldHabits, [&](const std::string& habit) {
    return diagnostic.message.ends_with("[-W" + habit + "]");
  });
}

constexpr const char* emitAllFlag = "-femit-all-decls";

/// `PASSLAB_CLANG` is a path, or a name to search for in `PATH`.
std::string findClang() {
  const char* variable = std::getenv("PASSLAB_CLANG");
  const std::string name = variable && *variable ? variable : PASSLAB_CLANG;
  const llvm::ErrorOr<std::string> path = llvm::sys::findProgramByName(name);
  if (!path || !fs::can_execute(*path))
    throw InputError("cannot run " + name +
                     ", which C and C++ need; install clang-22, or set PASSLAB_CLANG to its path");
  return *path;
}

/// One run of clang.
struct Attempt {
  /// Ahead of the user's own.
  std::vector<std::string> flags;
  std::vector<Diagnostic> errors;
  std::vector<Diagnostic> warnings;
};

class Clang {
public:
  Clang(const SourceFile& file, const std::vector<std::string>& flags, unsigned seconds,
        const ReadablePaths& readablePaths)
      : file_(file),
        usersFlags_(flags),
        seconds_(seconds),
        readablePaths_(readablePaths),
        copy_(scratch_.write("source", file.contents)),
        compiled_(fs::is_regular_file(file.path) && llvm::json::isUTF8(absolute(file.path))
                      ? absolute(file.path)
                      : copy_),
        overlay_(scratch_.write("overlay", overlay(compiled_, copy_))) {}

  Attempt run(std::vector<std::string> flags) const;
  /// Of the last run.
  std::string bitcode() const { return scratch_.read("bitcode"); }

private:
  static std::string absolute(const std::string& path) { return std::filesystem::absolute(path); }
  std::vector<std::string> commandFor(const std::vector<std::string>& flags) const;
  void readMessages(Attempt& attempt) const;
  std::string whyItStopped(llvm::StringRef failure) const;

  const SourceFile& file_;
  const std::vector<std::string>& usersFlags_;
  unsigned seconds_;
  const ReadablePaths& readablePaths_;
  /// Declared before `scratch_`, so that a signal ends the process only after that is removed.
  os::Uninterrupted deferredSignals_;
  ScratchFolder scratch_;
  std::string copy_;
  /// The name under which clang sees the user's file.
  std::string compiled_;
  std::string overlay_;
};

std::vector<std::string> Clang::commandFor(const std::vector<std::string>& flags) const {
  // clang-format off
  std::vector<std::string> words{
      findClang(), "-c", "-emit-llvm", "-O0", "-Xclang", "-disable-O0-optnone",
      "-fno-discard-value-names", "-g",
      "-Xclang", "-fno-diagnostics-use-presumed-location", "-fno-crash-diagnostics",
      // The copy's own name differs from run to run, and must not reach `__FILE__`.
      "-ffile-prefix-map=" + copy_ + "=source", "-ivfsoverlay", overlay_};
  // clang-format on
  // The overlay can name no path that is not UTF-8, but the headers still lie beside the file.
  if (compiled_ == copy_ && fs::is_regular_file(file_.path))
    words.push_back("-iquote" + llvm::sys::path::parent_path(absolute(file_.path)).str());
  llvm::append_range(words, flags);
  llvm::append_range(words, usersFlags_);
  // After the user's flags, to override them: `readMessages` parses this format.
  words.insert(words.end(), {"-fdiagnostics-color=never", "-fdiagnostics-format=clang",
                             "-fmessage-length=0", "-fno-caret-diagnostics", "-fshow-column",
                             "-fshow-source-location", "-fdiagnostics-show-option"});
  if (disablesDebugInfo(usersFlags_))
    words.emplace_back("-gline-tables-only");
  words.insert(words.end(), {"-o", scratch_.path("bitcode"), "-x",
                             file_.language == Language::C ? "c" : "c++", compiled_});
  return words;
}

Attempt Clang::run(std::vector<std::string> flags) const {
  const std::vector<std::string> words = commandFor(flags);
  const std::string messages = scratch_.write("messages", "");
  std::string failure;
  bool didNotStart = false;
  llvm::sys::ProcessInfo process;
  if (isRestricted(readablePaths_))
    process.Pid = spawnRestrictedCompiler(words, messages, *readablePaths_);
  else
    process = llvm::sys::ExecuteNoWait(
        words.front(), std::vector<llvm::StringRef>(words.begin(), words.end()), std::nullopt,
        {"", "", messages}, limits::compileMegabytes, &failure, &didNotStart);
  os::Uninterrupted::killOnSignal(process.Pid);
  const int status = didNotStart ? -1 : llvm::sys::Wait(process, seconds_, &failure).ReturnCode;
  os::Uninterrupted::killOnSignal(0);
  if (status == -1)
    throw InputError("cannot run " + words.front() + ": " + failure);
  if (status < 0)
    throw InputError(Diagnostic{.file = file_.path, .message = whyItStopped(failure)});
  Attempt attempt{std::move(flags)};
  readMessages(attempt);
  throwIfReadDenied(readablePaths_, attempt.errors);
  if (status == 0)
    attempt.errors.clear();
  else if (attempt.errors.empty())
    attempt.errors.push_back(
        {.file = file_.path, .message = "clang failed: " + scratch_.read("messages")});
  return attempt;
}

std::string Clang::whyItStopped(llvm::StringRef failure) const {
  if (failure.contains("timed out"))
    return llvm::formatv("compiling takes more than {0} s, which is the limit", seconds_);
  if (llvm::StringRef(scratch_.read("messages")).contains("out of memory"))
    return llvm::formatv("compiling takes more than {0} MB, which is the limit",
                         limits::compileMegabytes);
  return ("clang stopped (" + failure +
          "); if it does so again, look for code that is nested thousands deep")
      .str();
}

void Clang::readMessages(Attempt& attempt) const {
  const llvm::Regex located(
      "^(.+):([0-9]+):([0-9]+):(\\{.*\\}:)? (fatal error|error|warning): (.*)$");
  const std::string output = scratch_.read("messages");
  for (const llvm::StringRef line : llvm::split(output, '\n')) {
    llvm::SmallVector<llvm::StringRef> parts;
    if (located.match(line, &parts)) {
      Diagnostic found{.file = parts[1] == compiled_ ? file_.path : parts[1].str(),
                       .message = parts[6].str()};
      llvm::to_integer(parts[2], found.line);
      llvm::to_integer(parts[3], found.column);
      (parts[5] == "warning" ? attempt.warnings : attempt.errors).push_back(std::move(found));
    } else if (line.contains("error: ") && attempt.errors.empty()) {
      attempt.errors.push_back({.file = file_.path, .message = line.split("error: ").second.str()});
    }
  }
}

/// The dialect in which the file has the fewest errors. If it has none, that run was the last.
/// The newer standard goes before the old habits, by which `auto half = 0.5` would be an `int`.
Attempt bestAttempt(const Clang& clang, Language language, bool hasStandard, bool emitsAll) {
  const auto run = [&](std::vector<std::string> flags) {
    if (emitsAll)
      flags.emplace_back(emitAllFlag);
    return clang.run(std::move(flags));
  };
  Attempt best = run({});
  const bool hasOldHabits = language == Language::C && llvm::any_of(best.errors, isOldHabit);
  const auto consider = [&](std::vector<std::string> flags) {
    if (best.errors.empty())
      return;
    if (Attempt other = run(std::move(flags)); other.errors.size() < best.errors.size())
      best = std::move(other);
  };
  if (!hasStandard)
    consider({language == Language::C ? "-std=gnu23" : "-std=gnu++23"});
  if (hasOldHabits) {
    std::vector<std::string> lenience;
    lenience.reserve(oldHabits.size());
    for (const std::string habit : oldHabits)
      lenience.push_back("-Wno-error=" + habit);
    consider(std::move(lenience));
  }
  return best;
}

std::unique_ptr<llvm::Module> parseOutput(const Clang& clang, const SourceFile& file,
                                          llvm::LLVMContext& context) {
  llvm::AsmParserContext locations;
  return readIr({file.path, file.language, clang.bitcode()}, context, locations);
}

/// Compiles C++ again if the last run omitted a function. The standard library has thousands of
/// inline functions, so emitting them all is too slow to do every time.
void emitUncalledFunctions(const Clang& clang, const SourceFile& file, Attempt& attempt) {
  llvm::LLVMContext context;
  if (!mayLackFunctions(*parseOutput(clang, file, context), file))
    return;
  attempt.flags.emplace_back(emitAllFlag);
  attempt = clang.run(attempt.flags);
}

/// An unused function may be one that clang cannot generate code for, such as a wrapper of
/// intrinsics for another CPU. That must not keep the rest of the file from loading.
void retryWithoutUncalledFunctions(const Clang& clang, Attempt& attempt, Notes& notes) {
  std::vector<std::string> flags = attempt.flags;
  if (std::erase(flags, emitAllFlag) == 0)
    return;
  Attempt retry = clang.run(std::move(flags));
  if (!retry.errors.empty())
    return;
  notes.push_back(attempt.errors.front());
  notes.back().message.insert(0, "uncalled static and inline functions are omitted, since one "
                                 "does not compile: ");
  attempt = std::move(retry);
}

/// The last run's bitcode, in which the functions `names` may be defined by other files too.
std::string makeDefinitionsMergeable(const Clang& clang, const SourceFile& file,
                                     const std::vector<std::string>& names) {
  llvm::LLVMContext context;
  const std::unique_ptr<llvm::Module> module = parseOutput(clang, file, context);
  for (const std::string& name : names)
    if (llvm::Function* function = module->getFunction(name);
        function && !function->isDeclaration() && function->hasExternalLinkage())
      function->setLinkage(llvm::GlobalValue::WeakODRLinkage);
  std::string bitcode;
  llvm::raw_string_ostream out(bitcode);
  llvm::WriteBitcodeToFile(*module, out, /*ShouldPreserveUseListOrder=*/true);
  return bitcode;
}

} // namespace

bool disablesDebugInfo(const std::vector<std::string>& flags) {
  for (const std::string& flag : llvm::reverse(flags))
    if (flag.starts_with("-g"))
      return flag == "-g0" || flag == "-ggdb0";
  return false;
}

std::string compileToBitcode(const SourceFile& file, const std::vector<std::string>& flags,
                             Notes& notes, unsigned seconds, const ReadablePaths& readablePaths) {
  SourceFile source = file;
  const std::vector<std::string> inlineFunctions = file.language == Language::C
                                                       ? removeInlineSpecifiers(source.contents)
                                                       : std::vector<std::string>();
  const Clang clang(source, flags, seconds, readablePaths);
  const bool hasStandard = llvm::any_of(flags, [](llvm::StringRef flag) {
    return flag.ltrim('-').starts_with("std=") || flag == "-ansi";
  });
  // In C, emitting the headers' functions costs less than finding out whether it is necessary.
  const bool emitsAll = file.language == Language::C || predictUncalledFunctions(file.contents);
  Attempt attempt = bestAttempt(clang, file.language, hasStandard, emitsAll);
  if (attempt.errors.empty() && !emitsAll)
    emitUncalledFunctions(clang, file, attempt);
  if (!attempt.errors.empty())
    retryWithoutUncalledFunctions(clang, attempt, notes);
  if (!attempt.errors.empty())
    throw InputError(std::move(attempt.errors));
  for (Diagnostic& habit : llvm::make_filter_range(attempt.warnings, isOldHabit)) {
    const llvm::StringRef what = llvm::StringRef(habit.message).rsplit(" [-W").first;
    habit.message = "accepted as old C: " + what.split("; ISO C").first.str();
    notes.push_back(std::move(habit));
  }
  return inlineFunctions.empty() ? clang.bitcode()
                                 : makeDefinitionsMergeable(clang, file, inlineFunctions);
}

} // namespace passlab
