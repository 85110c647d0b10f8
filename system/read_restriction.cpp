#include "system/read_restriction.h"

#include "system/system_call.h"

#include <fcntl.h>
#include <linux/landlock.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/syscall.h>

namespace passlab::os {
namespace {

UniqueDescriptor createRuleset(const std::vector<std::string>& readablePaths) {
  const landlock_ruleset_attr handled{.handled_access_fs = LANDLOCK_ACCESS_FS_READ_FILE};
  UniqueDescriptor ruleset(
      checkResult(syscall(SYS_landlock_create_ruleset, &handled, sizeof handled, 0),
                  "landlock_create_ruleset"));
  for (const std::string& path : readablePaths) {
    const UniqueDescriptor root(open(path.c_str(), O_PATH | O_CLOEXEC));
    if (root.get() < 0)
      continue;
    const landlock_path_beneath_attr rule{LANDLOCK_ACCESS_FS_READ_FILE, root.get()};
    checkResult(syscall(SYS_landlock_add_rule, ruleset.get(), LANDLOCK_RULE_PATH_BENEATH, &rule, 0),
                "landlock_add_rule");
  }
  return ruleset;
}

} // namespace

bool canRestrictReads() {
  return syscall(SYS_landlock_create_ruleset, nullptr, 0, LANDLOCK_CREATE_RULESET_VERSION) > 0;
}

int spawnRestricted(const RestrictedCommand& command) {
  constexpr int cannotExecute = 126;
  const UniqueDescriptor ruleset = createRuleset(command.readablePaths);
  const UniqueDescriptor null(checkResult(open("/dev/null", O_RDWR | O_CLOEXEC), "/dev/null"));
  const UniqueDescriptor errors(
      checkResult(open(command.errorFile.c_str(), O_WRONLY | O_CLOEXEC), command.errorFile));
  const rlim_t memoryBytes = rlim_t{command.memoryMegabytes} << 20;
  rlimit memory{};
  checkResult(getrlimit(RLIMIT_DATA, &memory), "getrlimit");
  memory.rlim_cur = std::min(memory.rlim_cur, memoryBytes);
  std::vector<char*> arguments;
  arguments.reserve(command.arguments.size() + 1);
  for (const std::string& argument : command.arguments)
    arguments.push_back(const_cast<char*>(argument.c_str()));
  arguments.push_back(nullptr);

  if (const pid_t child = checkResult(fork(), "fork"); child != 0)
    return child;
  if (dup2(null.get(), STDIN_FILENO) >= 0 && dup2(null.get(), STDOUT_FILENO) >= 0 &&
      dup2(errors.get(), STDERR_FILENO) >= 0 && setrlimit(RLIMIT_DATA, &memory) == 0 &&
      prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) == 0 &&
      syscall(SYS_landlock_restrict_self, ruleset.get(), 0) == 0)
    execv(arguments.front(), arguments.data());
  _exit(cannotExecute);
}

} // namespace passlab::os
