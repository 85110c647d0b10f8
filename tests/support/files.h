// Where tests find their programs, and how they run others.
#pragma once

#include <string>
#include <vector>

namespace passlab::test {

/// A path from the top of the project, such as "tests/pitfalls/loops/irreducible.ll".
std::string projectFile(const std::string& path);
std::string buildFile(const std::string& path);
/// Such as "clang" or "opt".
std::string llvmTool(const std::string& name);
/// The C, C++ and IR files in and below a folder of the project, sorted, as paths from its top.
std::vector<std::string> programsIn(const std::string& folder);
std::string contentsOf(const std::string& path);

/// A folder that goes with this object.
class Scratch {
public:
  Scratch();
  Scratch(const Scratch&) = delete;
  Scratch& operator=(const Scratch&) = delete;
  ~Scratch();

  std::string path(const std::string& name) const { return folder_ + "/" + name; }
  /// Returns the file's path.
  std::string write(const std::string& name, const std::string& contents) const;

private:
  std::string folder_;
};

struct Finished {
  /// Negative if it crashed or ran out of time.
  int status = 0;
  std::string output;
  std::string errors;
};

/// The first word is the program: a path, or a name to look up.
Finished execute(const std::vector<std::string>& words, const std::string& input = "");
/// Runs the product's command line.
Finished passlab(std::vector<std::string> words, const std::string& input = "");

} // namespace passlab::test
