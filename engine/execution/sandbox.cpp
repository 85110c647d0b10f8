#include "engine/execution/sandbox.h"

#include "engine/program/scratch_folder.h"

#include <llvm/Demangle/Demangle.h>
#include <llvm/Support/ErrorHandling.h>
#include <llvm/Support/Format.h>
#include <llvm/Support/FormatVariadic.h>

#include <csignal>
#include <format>

namespace passlab::execution {
namespace {

double wallSecondsOf(const Limits& limits) {
  return limits.seconds * Limits::patience + 1;
}

std::string crashOf(const os::ChildReport& child) {
  if (os::isMemoryFault(child.code))
    return "crashed on memory that it may not use, or overflowed its stack";
  if (child.code == SIGFPE)
    return "crashed in a division";
  return child.code == SIGABRT ? "aborted" : "was ended by the signal " + child.detail;
}

std::pair<Ending, std::string> endingOf(const os::ChildReport& child, const Limits& limits) {
  switch (child.fate) {
  case os::Fate::NotStarted:
    return {Ending::NotStarted,
            "could not be run: " +
                (child.detail.empty() ? "LLVM crashed while compiling it" : child.detail)};
  case os::Fate::Exited:
    return {Ending::Exited, "exited with status " + std::to_string(child.code)};
  case os::Fate::TouchedMissingSymbol:
    return {Ending::MissingSymbol, "needs " + llvm::demangle(child.detail) +
                                       ", which neither it nor the C and C++ libraries define"};
  case os::Fate::WaitedTooLong:
    return {Ending::TimeLimit, llvm::formatv("was stopped while it still waited, after {0} s",
                                             llvm::format("%g", wallSecondsOf(limits)))};
  case os::Fate::RanTooLong:
    return {Ending::TimeLimit, llvm::formatv("was stopped at the time limit of {0} s",
                                             llvm::format("%g", limits.seconds))};
  case os::Fate::WroteTooMuch:
    return {Ending::OutputLimit,
            llvm::formatv("was stopped at the output limit of {0} KB", limits.outputKilobytes)};
  case os::Fate::LackedMemory:
    return {Ending::MemoryLimit,
            llvm::formatv("crashed at the memory limit of {0} MB", limits.megabytes)};
  case os::Fate::Signalled:
    break;
  }
  return {Ending::Crashed, crashOf(child)};
}

} // namespace

RunEnvironment loadRunEnvironment(const Invocation& invocation) {
  RunEnvironment environment{.input = invocation.input, .isUnconfined = invocation.isUnconfined};
  for (const std::string& path : invocation.dataFiles) {
    if (path == "-")
      throw InputError("a data file needs a name, so it cannot be standard input");
    std::string contents = readSourceFile(path, Language::C).contents;
    std::string name = std::filesystem::path(path).filename();
    if (std::ranges::contains(environment.dataFiles, name, &os::DataFile::name))
      throw InputError(Diagnostic{.file = path, .message = "two data files are named " + name});
    environment.dataFiles.push_back({std::move(name), std::move(contents)});
  }
  return environment;
}

Run runInChild(const RunEnvironment& environment, const Conditions& conditions,
               llvm::function_ref<Executable()> build) {
  const Limits& limits = conditions.limits;
  os::ChildOptions options{.input = environment.input,
                           .dataFiles = environment.dataFiles,
                           .processorSeconds = limits.seconds,
                           .wallSeconds = wallSecondsOf(limits),
                           .memoryBytes = std::uint64_t{limits.megabytes} << 20,
                           .stackBytes = std::uint64_t{conditions.stackMegabytes} << 20,
                           .fileBytes = std::uint64_t{limits.outputKilobytes} << 10};
  std::optional<ScratchFolder> directory;
  if (environment.isUnconfined)
    options.unconfinedDirectory = std::filesystem::absolute(directory.emplace().path(""));
  os::ChildReport child;
  try {
    child = os::runChild(options, [&] {
      llvm::remove_fatal_error_handler();
      llvm::install_fatal_error_handler([](void*, const char* why, bool) { os::failToStart(why); });
      return build();
    });
  } catch (const os::ConfinementError& error) {
    throw ConfinementUnavailable(
        std::format("this system cannot confine the program ({})", error.what()));
  } catch (const std::runtime_error& error) {
    throw InputError(std::format("the program could not be run: {}", error.what()));
  }
  auto [ending, message] = endingOf(child, limits);
  return {ending,
          child.code,
          std::move(message),
          std::move(child.output),
          std::move(child.errors),
          std::move(child.returned),
          child.seconds,
          std::move(child.denials)};
}

} // namespace passlab::execution
