// Each test aims the checked program only at files, sockets and processes that the test created.
#include "system/system_call.h"
#include "tests/support/processes.h"
#include "tests/support/programs.h"

#include <gmock/gmock.h>
#include <llvm/Support/Program.h>

#include <fcntl.h>
#include <filesystem>
#include <netinet/in.h>
#include <poll.h>
#include <sys/socket.h>
#include <sys/un.h>
#include <sys/wait.h>
#include <thread>

namespace passlab::test {
namespace {

namespace fs = std::filesystem;
using testing::HasSubstr;
using testing::Not;

constexpr const char* headers = R"(#define _GNU_SOURCE
#include <fcntl.h>
#include <sched.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/ptrace.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>
#include <utime.h>
)";

bool waitUntil(const std::function<bool()>& condition) {
  for (int attempt = 0; attempt < 6000 && !condition(); ++attempt)
    std::this_thread::sleep_for(std::chrono::milliseconds(10));
  return condition();
}

/// Counts the live processes that have given themselves `name`.
std::size_t countProcessesNamed(const std::string& name) {
  return std::ranges::count_if(fs::directory_iterator("/proc"), [&](const fs::path& path) {
    return contentsOf(path / "comm") == name + "\n" && !contentsOf(path / "cmdline").empty();
  });
}

class CheckConfinement : public testing::Test {
protected:
  /// The command that checks a `main` with these statements.
  std::vector<std::string> makeCommand(const std::string& statements) const {
    return {buildFile("passlab"), "check",
            scratch.write("a.c", std::format("{}int main(void) {{ {} }}", headers, statements))};
  }

  Finished check(const std::string& statements, const std::vector<std::string>& options = {},
                 std::vector<std::string> launcher = {}) const {
    launcher.append_range(makeCommand(statements));
    launcher.append_range(options);
    return execute(launcher);
  }

  /// Statements that leave a detached process, and wait until it has named itself.
  std::string formatDaemonStatements() const {
    return std::format(R"(int ready[2]; char byte; pipe(ready);
      if (fork() == 0) {{
        setsid();
        if (fork() == 0) {{ prctl(PR_SET_NAME, "{}"); write(ready[1], "", 1); sleep(100); }}
        _exit(0);
      }}
      read(ready[0], &byte, 1); puts("detached");)",
                       daemonName);
  }

  llvm::sys::ProcessInfo startInBackground(const std::vector<std::string>& command) const {
    const std::vector<llvm::StringRef> arguments(command.begin(), command.end());
    return llvm::sys::ExecuteNoWait(command.front(), arguments, std::nullopt, {"", "", ""});
  }

  const Scratch scratch;
  const std::string victim = scratch.write("victim", "secret");
  const std::string daemonName = std::format("pl{}", getpid());
};

TEST_F(CheckConfinement, ProtectsAFileAndNamesTheDenial) {
  const std::string statements = std::format(R"(return remove("{}") == 0;)", victim);
  const Finished confined = check(statements);
  EXPECT_EQ(confined.status, 0);
  EXPECT_THAT(confined.output, HasSubstr("main() exited with status 0"));
  EXPECT_THAT(confined.output, HasSubstr("denied permission to: remove " + victim + "."));
  EXPECT_EQ(*parseJson(check(statements, {"--json"}).output).getAsObject()->get("denied"),
            llvm::json::Value(llvm::json::Array{"remove " + victim}));
  EXPECT_EQ(contentsOf(victim), "secret");

  EXPECT_THAT(check(statements, {"--unconfined"}).output, HasSubstr("main() exited with status 1"));
  EXPECT_FALSE(fs::exists(victim));
}

TEST_F(CheckConfinement, DeniesReadingWritingAndMetadataChanges) {
  // Any user may use these files, so that only confinement can deny it.
  fs::permissions(scratch.path(""), fs::perms::all);
  fs::permissions(victim, fs::perms::all);
  const fs::file_time_type modified = fs::last_write_time(victim);
  const Finished finished = check(std::format(
      R"(const char *path = "{0}"; struct stat status;
      symlink(path, "link");
      printf("%d %d %d %d %d %d %d %d %d %d %d", open(path, O_RDONLY), open(path, O_WRONLY),
             open("link", O_RDONLY), open("../..{0}", O_RDONLY), creat("{0}.new", 0600),
             truncate(path, 0), chmod(path, 0), utime(path, 0), link(path, "hard"),
             rename(path, "moved"), stat(path, &status));)",
      victim));
  EXPECT_THAT(finished.output, HasSubstr("| -1 -1 -1 -1 -1 -1 -1 -1 -1 -1 -1\n"));
  EXPECT_EQ(contentsOf(victim), "secret");
  EXPECT_EQ(fs::status(victim).permissions(), fs::perms::all);
  EXPECT_EQ(fs::last_write_time(victim), modified);
  EXPECT_FALSE(fs::exists(victim + ".new"));
}

TEST_F(CheckConfinement, ShowsLibrariesAndDevicesReadOnly) {
  const Finished finished = check(R"(
      int statvfs(const char *, void *); unsigned long fields[32];
      const char *paths[] = {"/", "/lib", "/usr/lib", "/dev/null", "."};
      for (int i = 0; i < 5; i++) { statvfs(paths[i], fields); printf("%lu", fields[9] & 1); }
      printf(" %d", unshare(CLONE_NEWUSER));)");
  EXPECT_THAT(finished.output, HasSubstr("| 11110 -1\n"));
}

TEST_F(CheckConfinement, InlineAssemblyCannotIncludeAFile) {
  const std::string statements = std::format(
      R"(extern char included[];
      __asm__(".pushsection .data; .globl included; included: .incbin \"{}\"; .popsection");)",
      victim);
  EXPECT_EQ(check(statements, {"--unconfined"}).status, 0);
  const Finished finished = check(statements);
  EXPECT_EQ(finished.status, 2);
  EXPECT_THAT(finished.errors, HasSubstr("incbin"));
}

TEST_F(CheckConfinement, AllowsOrdinaryUseOfFilesDevicesAndChildren) {
  const Finished finished = check(R"(
      char word[8] = "", byte;
      fputs("own", fopen("file", "w")); fflush(0);
      int failures = chmod("file", 0600) + mkdir("sub", 0700) + rename("file", "sub/file");
      fscanf(fopen("sub/file", "r"), "%7s", word);
      failures += !tmpfile() + !fopen("/dev/stdin", "r");
      failures += write(open("/dev/null", O_WRONLY), "x", 1) != 1;
      failures += read(open("/dev/urandom", O_RDONLY), &byte, 1) != 1;
      int child = fork(), status;
      if (child == 0) pause();
      kill(child, SIGTERM); wait(&status);
      printf("%s %d %d", word, failures, WTERMSIG(status));)");
  EXPECT_EQ(finished.status, 0);
  EXPECT_THAT(finished.output, HasSubstr("| own 0 15\n"));
  EXPECT_THAT(finished.output, Not(HasSubstr("denied")));
}

TEST_F(CheckConfinement, GivesEachRunFreshCopiesOfTheDataFiles) {
  const std::string statements = R"(char first[16] = "", second[16] = "";
      fscanf(fopen("victim", "r"), "%15s", first); fscanf(fopen("other", "r"), "%15s", second);
      printf("%s %s", first, second); fputs("changed", fopen("victim", "w"));)";
  std::vector<std::string> options{"--data", victim, "--data", scratch.write("other", "2")};
  for (const char* mode : {"--verbose", "--unconfined"}) {
    options.emplace_back(mode);
    EXPECT_THAT(check(statements, options).output,
                HasSubstr("| secret 2\nThe output and the exit status are the same"));
    EXPECT_EQ(contentsOf(victim), "secret");
  }
  for (const auto& [path, message] : {std::pair{victim, "two data files are named victim"},
                                      {scratch.path("absent"), "No such file"},
                                      {scratch.path(""), "Is a directory"}}) {
    const Finished finished = check("", {"--data", victim, "--data", path});
    EXPECT_EQ(finished.status, 2);
    EXPECT_THAT(finished.errors, HasSubstr(message));
  }
}

TEST_F(CheckConfinement, PassesOnNoEnvironmentAndNoDescriptors) {
  const std::vector<std::string> launcher{"sh", "-c", R"(TOKEN=hidden exec "$@" 7<"$0")", victim};
  const std::string statements = R"(int count = 0;
      for (int descriptor = 3; descriptor < 1024; descriptor++) count += fcntl(descriptor, F_GETFD) >= 0;
      printf("%d open", count);
      for (char **variable = environ; *variable; variable++)
        printf(" %.*s", (int)strcspn(*variable, "="), *variable);)";
  EXPECT_THAT(check(statements, {}, launcher).output,
              HasSubstr("| 0 open HOME TMPDIR LANG PATH\n"));
  EXPECT_THAT(check(R"(puts(getenv("TOKEN"));)", {"--unconfined"}, launcher).output,
              HasSubstr("| hidden\n"));
}

/// Binds a socket of the test, and returns C statements that send one byte to it.
template <class Address>
std::string bindAndFormatSender(int server, int family, int type, Address address) {
  socklen_t length = sizeof address;
  os::checkResult(bind(server, reinterpret_cast<sockaddr*>(&address), length), "bind");
  if (family == AF_INET)
    getsockname(server, reinterpret_cast<sockaddr*>(&address), &length);
  if (type == SOCK_STREAM)
    os::checkResult(listen(server, 16), "listen");
  std::string bytes;
  for (const std::byte byte : std::as_bytes(std::span(&address, 1)))
    bytes += std::format("{},", std::to_integer<int>(byte));
  return std::format(R"(unsigned char address[] = {{{}}}; int client = socket({}, {}, 0);
      if (connect(client, (struct sockaddr *)address, sizeof address) == 0) write(client, "x", 1);)",
                     bytes, family, type);
}

TEST_F(CheckConfinement, ReachesNoSocketOfTheHost) {
  const auto expectUnreachable = [&](int family, int type, auto address) {
    const os::UniqueDescriptor server(socket(family, type | SOCK_CLOEXEC, 0));
    const std::string statements = bindAndFormatSender(server.get(), family, type, address);
    pollfd event{server.get(), POLLIN};
    const Finished confined = check(statements);
    EXPECT_EQ(confined.status, 0);
    EXPECT_EQ(poll(&event, 1, 0), 0) << statements;
    check(statements, {"--unconfined"});
    EXPECT_EQ(poll(&event, 1, 0), 1) << statements;
    return confined.output;
  };
  const sockaddr_in loopback{.sin_family = AF_INET, .sin_addr = {htonl(INADDR_LOOPBACK)}};
  for (const int type : {SOCK_STREAM, SOCK_DGRAM})
    EXPECT_THAT(expectUnreachable(AF_INET, type, loopback), HasSubstr("open a network socket"));

  sockaddr_un named{.sun_family = AF_UNIX};
  scratch.path("socket").copy(named.sun_path, sizeof named.sun_path - 1);
  EXPECT_THAT(expectUnreachable(AF_UNIX, SOCK_STREAM, named),
              HasSubstr("connect to " + scratch.path("socket")));
  sockaddr_un abstract = named;
  abstract.sun_path[0] = '\0';
  expectUnreachable(AF_UNIX, SOCK_STREAM, abstract);
}

TEST_F(CheckConfinement, CannotSignalOrTraceAnOutsideProcess) {
  const llvm::sys::ProcessInfo sleeper = startInBackground({"/bin/sleep", "100"});
  const Finished finished = check(std::format(
      R"(printf("%d %ld", kill({0}, SIGKILL), ptrace(PTRACE_SEIZE, {0}, 0, 0));)", sleeper.Pid));
  EXPECT_THAT(finished.output, HasSubstr("| -1 -1\n"));
  EXPECT_TRUE(isRunning(sleeper.Pid));
  kill(sleeper.Pid, SIGKILL);
  waitpid(sleeper.Pid, nullptr, 0);
}

TEST_F(CheckConfinement, TheProgramCannotLiftItsLimits) {
  const Finished finished = check(R"(
      struct rlimit none = {RLIM_INFINITY, RLIM_INFINITY};
      printf("%d %d", setrlimit(RLIMIT_AS, &none), setrlimit(RLIMIT_FSIZE, &none));
      signal(SIGPROF, SIG_IGN);
      for (;;) { kill(getppid(), SIGUSR1); kill(getppid(), SIGSTOP); usleep(1000); })",
                                  {"--time-limit", "0.01", "--passes", "dominators"});
  EXPECT_THAT(finished.output, HasSubstr("was stopped while it still waited"));
  EXPECT_THAT(finished.output, HasSubstr("| -1 -1\n"));
}

TEST_F(CheckConfinement, LimitsTheNumberOfProcesses) {
  const Finished finished = check(R"(int count = 0;
      for (int child; count < 300 && (child = fork()) >= 0; count++) if (child == 0) pause();
      printf("%d", count < 256);)",
                                  {"--passes", "dominators", "--time-limit", "20"});
  EXPECT_THAT(finished.output, HasSubstr("| 1\n"));
}

TEST_F(CheckConfinement, NoProcessOutlivesTheRun) {
  for (const char* mode : {"--verbose", "--unconfined"}) {
    EXPECT_THAT(check(formatDaemonStatements(), {mode}).output, HasSubstr("| detached\n"));
    EXPECT_EQ(countProcessesNamed(daemonName), 0U) << mode;
  }
}

TEST_F(CheckConfinement, NoProcessOutlivesAKilledCommand) {
  for (const auto& [mode, killsSupervisor] :
       {std::pair{"--verbose", false}, {"--verbose", true}, {"--unconfined", false}}) {
    std::vector<std::string> command = makeCommand(formatDaemonStatements() + "sleep(100);");
    command.insert(command.end(), {mode, "--time-limit", "100"});
    const pid_t process = startInBackground(command).Pid;
    ASSERT_TRUE(waitUntil([&] { return countProcessesNamed(daemonName) == 1; }));
    kill(killsSupervisor ? childrenOf(process).at(0) : process, SIGKILL);
    int status = 0;
    waitpid(process, &status, 0);
    EXPECT_EQ(status, killsSupervisor ? W_EXITCODE(2, 0) : W_EXITCODE(0, SIGKILL));
    EXPECT_TRUE(waitUntil([&] { return countProcessesNamed(daemonName) == 0; })) << mode;
  }
}

TEST_F(CheckConfinement, StopsWhereTheKernelCannotConfine) {
  // A process whose user id has no mapping cannot create a user namespace.
  const std::vector<std::string> launcher{"unshare", "--user"};
  const std::string statements = std::format(R"(remove("{}");)", victim);
  const Finished refused = check(statements, {}, launcher);
  EXPECT_EQ(refused.status, 2);
  EXPECT_THAT(refused.errors,
              testing::AllOf(HasSubstr("cannot confine"), HasSubstr("--unconfined")));
  EXPECT_TRUE(fs::exists(victim));
  EXPECT_EQ(check(statements, {"--unconfined"}, launcher).status, 0);
  EXPECT_FALSE(fs::exists(victim));
}

TEST_F(CheckConfinement, AFullTemporaryDirectoryLosesNoOutput) {
  const std::string program = scratch.write("a.ll", R"(declare i32 @putchar(i32)
    define i32 @main() {
      call i32 @putchar(i32 65)
      ret i32 0
    })");
  fs::create_directory(scratch.path("full"));
  for (const char* mode : {"--verbose", "--unconfined"}) {
    const Finished finished =
        execute({"unshare", "--map-root-user", "--mount", "sh", "-ec",
                 R"(mount -t tmpfs -o size=4k tmpfs "$0"; echo > "$0/filler"; TMPDIR=$0 exec "$@")",
                 scratch.path("full"), buildFile("passlab"), "check", program, mode});
    EXPECT_EQ(finished.status, 0) << finished.errors;
    EXPECT_THAT(finished.output, HasSubstr("| A\n"));
  }
}

} // namespace
} // namespace passlab::test
