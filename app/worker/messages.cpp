#include "app/worker/messages.h"

#include "views/layout/limit.h"

#include <cereal/archives/binary.hpp>
#include <cereal/types/array.hpp>
#include <cereal/types/map.hpp>
#include <cereal/types/optional.hpp>
#include <cereal/types/string.hpp>
#include <cereal/types/variant.hpp>
#include <cereal/types/vector.hpp>

#include <sstream>

// A structured binding must name every member, so a list that falls behind its type does not
// compile.
// NOLINTBEGIN(bugprone-macro-parentheses)
#define MEMBERS(Type, ...)                                                                         \
  template <class Archive>                                                                         \
  void serialize(Archive& archive, Type& whole) {                                                  \
    auto& [__VA_ARGS__] = whole;                                                                   \
    archive(__VA_ARGS__);                                                                          \
  }
// NOLINTEND(bugprone-macro-parentheses)

namespace passlab::trace {

MEMBERS(Entity, kind, llvmLabel, textbookLabel, sourceLine, replacedBy, formerly, bits, isParameter)
MEMBERS(Name, entity, spelling)
MEMBERS(Mention, offset, name)
MEMBERS(Text, words, mentions)
MEMBERS(Parameter, name, role)
MEMBERS(QuestionKind, prompt, printed, form, answer, choices, blanks, leadUp, hiddenTables,
        isRevisable)
MEMBERS(StepKind, name, parameters, title, reason, line, graph, questions)
MEMBERS(ChapterKind, title, pseudocode, graph)
MEMBERS(GraphKind, name, title, whenEmpty, descendants, validity)
MEMBERS(TableKind, title, columns, facts)
MEMBERS(EdgeId, from, index)
MEMBERS(Line, id, llvm, textbook, jump)
MEMBERS(Successor, block, label)
MEMBERS(Nesting, innermost, outer)
MEMBERS(Interval, low, high)
MEMBERS(LinkId, from, to, style)
MEMBERS(Argument, text, edge)
MEMBERS(Step, kind, arguments, changesEnd)
MEMBERS(StepRange, first, last)
MEMBERS(Chapter, kind, steps)
MEMBERS(PassRun, name, title, summary, idle, steps)
MEMBERS(Trace, function, entities, texts, kinds, tables, graphs, changes, steps, chapters, passes)

// Most changes are a few numbers, which go as they lie in memory.
template <class Archive, class Plain>
  requires std::is_constructible_v<Change, Plain> && std::is_trivially_copyable_v<Plain>
void serialize(Archive& archive, Plain& change) {
  archive(cereal::binary_data(&change, sizeof change));
}
MEMBERS(SetSuccessors, block, successors)
MEMBERS(SetRow, table, key, items)
MEMBERS(SetBars, table, key, bars)

} // namespace passlab::trace

namespace passlab::layout {

MEMBERS(Node, width, height, loop, fansOut)
MEMBERS(Edge, from, to, labelled)
MEMBERS(Request, nodes, edges, loopParents, slanting)
MEMBERS(Point, x, y)
MEMBERS(Rect, x, y, width, height)
MEMBERS(Wire, points, next)
MEMBERS(Geometry, width, height, nodes, loops, wires)

} // namespace passlab::layout

namespace passlab::comparison {

MEMBERS(Row, verdict, subject, ours, llvm, note)
MEMBERS(Tally, verdicts, foundByUs, foundByLlvm)
MEMBERS(Section, name, title, peer, finding, skipped, tally, rows)
MEMBERS(Comparison, function, sections, fingerprint)

} // namespace passlab::comparison

namespace passlab::execution {

MEMBERS(Limits, seconds, megabytes, outputKilobytes)
MEMBERS(Invocation, function, arguments, input, limits, bothAliasModes, dataFiles, isUnconfined)
MEMBERS(Run, ending, code, message, output, errors, returned, seconds, denials)
MEMBERS(Tally, checked, violated)
MEMBERS(ObservedRange, name, verdict, claimed, claimedBars, least, greatest, bar, outlier,
        undefined, isTight)
MEMBERS(AddressPair, first, second, verdict)
MEMBERS(ObservedAliases, mode, names, sets, shared, cautious, sharedCount, cautiousCount,
        apartCount)
MEMBERS(ObservedFunction, symbol, calls, runsOnce, ranges, aliases)
MEMBERS(Stage, passesDone, functions)
MEMBERS(EdgeCount, to, count)
MEMBERS(BlockCount, name, count, edges)
MEMBERS(FunctionCounts, symbol, blocks)
MEMBERS(Remark, kind, function, line, message)
MEMBERS(Findings, call, before, after, behaviour, comparison, stages, counts, ranges, aliases,
        runsOnce, violations, undefined, notes, failures)

} // namespace passlab::execution

namespace passlab {

MEMBERS(LineMarks, starts)
MEMBERS(SourceFile, path, language, contents, lineMarks)
MEMBERS(Input, files, compilerFlags, readablePaths)
MEMBERS(Diagnostic, file, line, column, message)
MEMBERS(FunctionInfo, symbol, title, sourceLine, blocks)
MEMBERS(Assumption, function, value, low, high)
MEMBERS(AliasQuestion, function, first, second)
MEMBERS(Options, aliasMode, ssa, assumptions, aliasQuestions)
MEMBERS(Recording, skippedPasses, details, audit, resultsOnly, excludedSymbols)
MEMBERS(Plan, passes, options, function, recording, report)
MEMBERS(EngineRequest, input, reading, plan, functionLine, findings)
MEMBERS(CheckRequest, input, plan, invocation, inputFile)
MEMBERS(CheckReply, findings, errors, isConfinementUnavailable)
MEMBERS(EngineReply, functions, trace, errors, notes, deniedPath)
MEMBERS(ComparisonRequest, input, reading, plan)
MEMBERS(ComparisonReply, comparison, error)

template <class Message>
std::string encode(const Message& message) {
  std::ostringstream bytes;
  cereal::BinaryOutputArchive{bytes}(message);
  return std::move(bytes).str();
}

template <class Message>
Message decode(std::string bytes) {
  std::istringstream stream(std::move(bytes));
  Message message;
  cereal::BinaryInputArchive{stream}(message);
  return message;
}

template std::string encode(const WorkerRequest&);
template std::string encode(const EngineReply&);
template std::string encode(const ComparisonReply&);
template std::string encode(const CheckReply&);
template std::string encode(const layout::Outcome&);
template WorkerRequest decode(std::string);
template EngineReply decode(std::string);
template ComparisonReply decode(std::string);
template CheckReply decode(std::string);
template layout::Outcome decode(std::string);

} // namespace passlab
