#include "engine/execution/behaviour.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/FormatVariadic.h>

namespace passlab::execution {
namespace {

/// The passes may slow a program down this much before its not ending counts as a difference.
constexpr double mostSlowdown = 10;

std::string quotedLine(llvm::StringRef text, std::size_t at) {
  constexpr std::size_t most = 60;
  const std::size_t lineStart = text.take_front(at).rfind('\n') + 1;
  const llvm::StringRef rest = text.substr(std::max(lineStart, at - std::min(at, most / 2)));
  if (rest.empty())
    return "nothing";
  std::string quoted;
  llvm::raw_string_ostream(quoted).write_escaped(rest.split('\n').first.take_front(most));
  return '"' + quoted + '"';
}

/// Empty if they agree. A run that was cut short may lack the end of its text.
std::string firstDifference(std::string_view stream, const Run& before, const Run& after,
                            std::string Run::* member) {
  const std::string& a = before.*member;
  const std::string& b = after.*member;
  const std::size_t at = std::ranges::mismatch(a, b).in1 - a.begin();
  if (a == b || (at == a.size() && wasCutShort(before)) || (at == b.size() && wasCutShort(after)))
    return "";
  return llvm::formatv("Line {0} of the {1} is {2} before the passes and {3} after them.",
                       llvm::StringRef(a).take_front(at).count('\n') + 1, stream, quotedLine(a, at),
                       quotedLine(b, at));
}

} // namespace

bool differOnlyInOutputOrder(const Run& first, const Run& second) {
  const auto sortOutput = [](Run run) {
    std::ranges::sort(run.output);
    std::ranges::sort(run.errors);
    return std::tuple(run.ending, run.code, run.returned, run.output, run.errors);
  };
  return sortOutput(first) == sortOutput(second);
}

bool wasCutShort(const Run& run) {
  return run.ending != Ending::Exited && run.ending != Ending::Crashed;
}

std::string outcomeOf(const Run& run) {
  return run.returned.empty() || run.ending != Ending::Exited ? run.message
                                                              : "returned " + run.returned;
}

Comparison compare(const Run& before, const Run& after, const Limits& limits) {
  for (const std::string& difference :
       {firstDifference("output", before, after, &Run::output),
        firstDifference("error output", before, after, &Run::errors)})
    if (!difference.empty())
      return {Behaviour::Different, difference};

  const std::string endings = llvm::formatv("Before the passes it {0}; after them it {1}.",
                                            outcomeOf(before), outcomeOf(after));
  if (wasCutShort(before))
    return {Behaviour::Undecided, "It did not finish, but the output agrees as far as it goes."};
  if ((after.ending == Ending::TimeLimit && before.seconds * mostSlowdown > limits.seconds) ||
      (after.ending == Ending::NotStarted && !llvm::StringRef(after.message).contains(invalidIr)))
    return {Behaviour::Undecided, endings};
  if (before.ending != after.ending || before.code != after.code ||
      before.returned != after.returned)
    return {Behaviour::Different, endings};
  return {Behaviour::Same, std::string("The output and the ") +
                               (before.ending != Ending::Exited ? "crash"
                                : before.returned.empty()       ? "exit status"
                                                                : "result") +
                               " are the same before and after the passes."};
}

} // namespace passlab::execution
