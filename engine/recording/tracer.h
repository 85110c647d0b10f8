// How a pass reports its decisions.
//
// A tracer is a handle, cheap to copy. A default one is off: every call on it then costs one
// branch and builds no string, so the same code runs recorded and unrecorded.
//
// Wherever a tracer or a traced container takes something to show, that can be:
//   - a block, value or global, by pointer; an instruction without a result is quoted whole;
//   - a string, an integer, an `APInt` (read as signed), a type, an `Edge` or a `Text`;
//   - `Count{3, "block"}` or `Quoted{instruction}`;
//   - a range of any of these, which reads "a, b and c";
//   - a function returning any of these, which is called only while recording;
//   - any type with a function `Text describe(Tracer, const T&)` beside it.
#pragma once

#include "engine/program/flow_graph.h"
#include "engine/trace/trace.h"

#include <llvm/ADT/APInt.h>

#include <ranges>

namespace passlab {

struct FunctionRecorder;
class Overlay;

using trace::ChapterKind;
using trace::EntityId;
using trace::GraphKind;
using trace::StepKind;
using trace::Text;

/// "1 block", "3 blocks", "no blocks".
struct Count {
  std::size_t number = 0;
  std::string_view singular;
  /// Needed only if it is not the singular with an s.
  std::string_view plural = {};
};

/// An instruction written out whole, not by its name.
struct Quoted {
  const llvm::Instruction* instruction = nullptr;
};

class Tracer {
public:
  Tracer() = default;
  explicit Tracer(FunctionRecorder& recorder) : on_(&recorder) {}

  explicit operator bool() const { return on_ != nullptr; }

  /// The kind must outlive the run. A chapter that gets no step is left out.
  void chapter(const ChapterKind& kind) const {
    if (on_)
      beginChapter(kind);
  }
  /// One decision, with an argument for each parameter of its kind. The step claims every change
  /// since the step before, so it comes after the edits that it explains.
  template <class... Arguments>
  void step(const StepKind& kind, const Arguments&... arguments) const {
    ifOn([&] { recordStep(kind, {argument(arguments)...}); });
  }

  /// Opens the chapter that ends every pass, showing the graph of that name.
  void beginResult(std::string_view graph = {}) const;
  /// What came of the pass, in a few words for the outline: "3 of 3 promoted".
  template <class... Parts>
  void summary(const Parts&... parts) const {
    if (on_)
      summarise(text(parts...), false);
  }
  /// In place of a summary: why the pass had nothing to do.
  void idle(std::string_view why) const {
    if (on_)
      summarise(text(why), true);
  }

  /// The parts, joined. Take a value's text before erasing it, for the step that comes after.
  template <class... Parts>
  Text text(const Parts&... parts) const {
    Text joined;
    ifOn([&] { (append(joined, parts), ...); });
    return joined;
  }
  /// A mention of `value` under another name, such as its source variable's.
  Text named(const llvm::Value* value, std::string_view name) const;
  /// An entity that is no part of the IR, such as a set.
  EntityId newEntity(std::string_view label) const;
  EntityId entity(const llvm::Value* value) const;
  /// The living value that the listing labels so, or null.
  llvm::Value* find(std::string_view label) const;

  /// A few words on a block, an instruction or an edge, until the chapter ends. None removes it.
  template <class... Parts>
  void badge(const llvm::Value* value, const Parts&... parts) const {
    ifOn([&] { record(trace::SetBadge{entity(value), intern(parts...)}); });
  }
  template <class... Parts>
  void badge(const Edge& edge, const Parts&... parts) const {
    ifOn([&] { record(trace::SetEdgeBadge{idOf(edge), intern(parts...)}); });
  }
  void clearBadges() const { record(trace::ClearBadges{}); }

  /// Until it is found, a concealed loop is drawn with neither its region nor its dashes.
  void concealLoops(bool concealed) const { record(trace::ConcealLoops{concealed}); }
  void revealLoop(Block header) const {
    if (on_)
      record(trace::RevealLoop{entity(header)});
  }
  void revealBackEdge(const Edge& edge) const {
    if (on_)
      record(trace::RevealBackEdge{idOf(edge)});
  }

  /// Reports an instruction or block that is new, moved or edited. Erasing one, or replacing all
  /// its uses, needs no report.
  void changed(const llvm::Value* value) const {
    if (on_) [[unlikely]]
      noteChange(*value);
  }
  /// After LLVM's own code has edited the function.
  void changedAll() const;
  /// Null ends it. Report the instructions that then read differently.
  void setOverlay(const Overlay* overlay) const;

  // For traced containers.
  /// The work stays out of the caller's code, so that the caller is left with just the branch.
  void ifOn(const auto& work) const {
    if (on_) [[unlikely]]
      outOfLine(work);
  }
  void record(trace::Change change) const;
  template <class... Parts>
  trace::TextId intern(const Parts&... parts) const {
    return internText(text(parts...));
  }
  /// Only while recording.
  FunctionRecorder& recorder() const { return *on_; }

private:
  LLVM_ATTRIBUTE_NOINLINE static void outOfLine(const auto& work) { work(); }
  void beginChapter(const ChapterKind& kind) const;
  void recordStep(const StepKind& kind, std::vector<trace::Argument> arguments) const;
  void summarise(const Text& summary, bool idle) const;
  void noteChange(const llvm::Value& value) const;
  trace::TextId internText(Text text) const;
  trace::EdgeId idOf(const Edge& edge) const { return {entity(edge.from), edge.index}; }

  trace::Argument argument(const Edge& edge) const { return {intern(edge), idOf(edge)}; }
  template <class T>
  trace::Argument argument(const T& shown) const {
    return {intern(shown)};
  }

  void write(Text& text, const llvm::Value* value) const;
  void write(Text& text, llvm::Type* type) const;
  void write(Text& text, const Edge& edge) const;
  void write(Text& text, Quoted quoted) const;
  static void write(Text& text, const llvm::APInt& number);
  static void write(Text& text, Count count);

  template <class T>
  void append(Text& text, const T& shown) const {
    if constexpr (requires { describe(*this, shown); })
      text << describe(*this, shown);
    else if constexpr (std::is_integral_v<T>)
      text << std::to_string(shown);
    else if constexpr (requires { text << shown; })
      text << shown;
    else if constexpr (requires { write(text, shown); })
      write(text, shown);
    else if constexpr (std::is_invocable_v<T>)
      append(text, shown());
    else
      appendList(text, shown);
  }

  /// A sentence names only the first few of a long list.
  template <class Range>
  void appendList(Text& text, const Range& items) const {
    constexpr std::size_t most = 6;
    const std::size_t size = std::distance(std::begin(items), std::end(items));
    std::size_t done = 0;
    for (const auto& item : items) {
      if (done == most - 1 && size > most) {
        text << " and " << std::to_string(size - done) << " more";
        return;
      }
      text << (done == 0 ? "" : done + 1 == size ? " and " : ", ");
      append(text, item);
      ++done;
    }
  }

  FunctionRecorder* on_ = nullptr;
};

} // namespace passlab
