// A pass as the rest of the product knows it. Plain values, without LLVM.
#pragma once

#include "engine/trace/kinds.h"

#include <string_view>

namespace passlab {

class Marker;
class PassContext;
struct Options;
namespace trace {
struct Guess;
struct Text;
} // namespace trace

struct PassDescription {
  /// As `--passes` takes it.
  std::string_view name;
  std::string_view title;
  /// What the pass answers, for its card on the start page.
  std::string_view question;
  /// One page of Markdown.
  std::string_view about;
  /// The graph that it builds, or null.
  const trace::GraphKind* diagram = nullptr;
  /// An earlier pass that often leaves this one with nothing to do.
  std::string_view worksBestWithout;
  /// An earlier pass without which this one finds little in compiled C. A worksheet runs it too.
  std::string_view worksBestAfter;
  bool transforms = false;
  /// What it does to one function depends on no other. If it comes last, a recording of one
  /// function then leaves the others alone.
  bool isLocal = false;
  /// Which of its variants the options choose, in a few words. Null if it has only one.
  std::string_view (*variant)(const Options&) = nullptr;
  /// Ends the trace of each of the context's functions with a result chapter.
  void (*run)(PassContext&) = nullptr;
  /// Why the blocks or nodes that a student picked are wrong. If it is null or gives no text, the
  /// step's own reason has to do.
  trace::Text (*whyNot)(const trace::Guess&) = nullptr;
  /// Holds a student's results against ours. If it is null, `mark` refuses them.
  void (*mark)(Marker&) = nullptr;
};

} // namespace passlab
