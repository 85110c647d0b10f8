#include "views/layout/dot_reader.h"

#include "views/layout/cgraph.h"
#include "views/layout/dot_edges.h"

#include <algorithm>
#include <format>
#include <ranges>
#include <unordered_map>
#include <utility>

namespace passlab::layout {
namespace {

/// cgraph's parser is global, and its callbacks carry nothing of ours.
struct Reading {
  std::string_view text;
  /// How much of it the parser has had: by now, and when it first complained.
  std::size_t fed = 0;
  std::size_t fedAtComplaint = 0;
  std::string complaints;
  /// cgraph forgets a name that starts with `%` when the graph is complete.
  std::unordered_map<const void*, std::string> names;
} reading;

int noteComplaint(char* words) {
  if (reading.complaints.empty())
    reading.fedAtComplaint = reading.fed;
  reading.complaints += words;
  return 0;
}

void noteName(void* /*state*/, int kind, void* object) {
  if (kind == AGNODE)
    reading.names[object] = agnameof(object);
}

/// A little at a time: the parser may drop what it has read beyond a graph, and how far it has
/// read tells the line of an error.
int feed(void* /*channel*/, char* buffer, int size) {
  const std::string_view rest = reading.text.substr(reading.fed);
  const std::size_t end = std::min(rest.find_first_of("}\n"), rest.size());
  const std::size_t count = rest.copy(buffer, std::min<std::size_t>(size, end + 1));
  reading.fed += count;
  return static_cast<int>(count);
}

std::string attribute(void* object, std::string name) {
  const char* value = agget(object, name.data());
  return value ? value : "";
}

/// The edges out of `node` in the order of the text. Removes them from `written`.
std::vector<Agedge_t*> listOutEdges(Agraph_t* graph, Agnode_t* node, EdgeIndices& written) {
  std::vector<std::pair<std::size_t, Agedge_t*>> indexed;
  for (Agedge_t* edge = agfstout(graph, node); edge; edge = agnxtout(graph, edge))
    indexed.emplace_back(std::size_t{AGSEQ(edge)}, edge);
  // Parallel edges are created in the order of the text.
  std::ranges::sort(indexed);
  for (auto& [index, edge] : indexed) {
    const std::pair names(reading.names.at(node), reading.names.at(aghead(edge)));
    if (const auto first = written.lower_bound(names);
        first != written.end() && first->first == names)
      index = written.extract(first).mapped();
  }
  std::ranges::sort(indexed);
  return indexed | std::views::values | std::ranges::to<std::vector>();
}

ParsedGraph valueOf(Agraph_t* graph, EdgeIndices& written) {
  const std::string name = agnameof(graph);
  ParsedGraph parsed{name.starts_with('%') ? "" : name, agisdirected(graph) != 0,
                     attribute(graph, "root")};
  std::unordered_map<const Agnode_t*, std::size_t> places;
  for (Agnode_t* node = agfstnode(graph); node; node = agnxtnode(graph, node))
    places.emplace(node, places.size());
  for (Agnode_t* node = agfstnode(graph); node; node = agnxtnode(graph, node)) {
    parsed.nodes.push_back({reading.names.at(node)});
    for (Agedge_t* edge : listOutEdges(graph, node, written))
      parsed.nodes.back().edges.push_back({places.at(aghead(edge)), attribute(edge, "label")});
  }
  return parsed;
}

/// From "Error: syntax error in line 3 near '->'", whose count starts anew with each graph.
DotError errorRead() {
  std::string message = reading.complaints;
  const bool isWarning = message.starts_with("Warning: ");
  if (isWarning || message.starts_with("Error: "))
    message.erase(0, message.find(' ') + 1);
  message.erase(std::min(message.find('\n'), message.size()));
  constexpr std::string_view ofInput = " of input";
  if (const std::size_t index = message.find(ofInput); index != std::string::npos)
    message.erase(index, ofInput.size());
  constexpr std::string_view inLine = " in line ";
  if (const std::size_t place = message.find(inLine); place != std::string::npos)
    message.erase(place, message.find_first_not_of("0123456789", place + inLine.size()) - place);
  if (isWarning && message.contains("badly delimited"))
    message += "; put that name or value in double quotes";
  const std::string_view before = reading.text.substr(0, reading.fedAtComplaint - 1);
  return {message, 1U + static_cast<unsigned>(std::ranges::count(before, '\n'))};
}

/// Rejects what Graphviz would misread without a warning.
void checkToken(const DotToken& token) {
  const std::string_view text = token.text;
  // Graphviz takes it for the end of the input.
  if (text == "@")
    throw DotError("syntax error near '@'; put a name that contains it in double quotes",
                   token.line);
  if (text == "<->" || text == "<-->")
    throw DotError(std::format("'{}' is no edge operator; write A -> B and B -> A", text),
                   token.line);
  // `B.1` would be the nodes `B` and `.1`, and `B-1` the nodes `B` and `-1`.
  const bool isNumber = std::string_view("0123456789.-").contains(text.front());
  if (token.kind == DotToken::Kind::Word &&
      (text.substr(1).contains('-') || (!isNumber && text.contains('.'))))
    throw DotError(
        std::format("'{0}' is not one name in DOT, since it contains '.' or '-'; write \"{0}\"",
                    text),
        token.line);
}

} // namespace

std::vector<ParsedGraph> readDot(const std::string& text, std::size_t edgeLimit) {
  // The parser would stop there, without a word.
  if (text.find('\0') != std::string::npos)
    throw DotError("a graph must be text in UTF-8, but this has a zero byte", 0);
  const std::vector<DotToken> tokens = tokenizeDot(text);
  std::ranges::for_each(tokens, checkToken);
  std::vector<EdgeIndices> written = listWrittenEdges(tokens, edgeLimit);

  Agiddisc_t ids = AgIdDisc;
  ids.idregister = noteName;
  Agiodisc_t source = AgIoDisc;
  source.afread = feed;
  Agdisc_t discipline = AgDefaultDisc;
  discipline.id = &ids;
  discipline.io = &source;

  reading = {text};
  const agusererrf usualHandler = agseterrf(noteComplaint);
  const agerrlevel_t usualLevel = agseterr(AGWARN);
  std::vector<ParsedGraph> graphs;
  while (const OwnedGraph graph{agread(&reading, &discipline), agclose}) {
    written.resize(std::max(written.size(), graphs.size() + 1));
    graphs.push_back(valueOf(graph.get(), written[graphs.size()]));
  }
  agseterr(usualLevel);
  agseterrf(usualHandler);
  agreseterrors();
  if (!reading.complaints.empty())
    throw errorRead();
  return graphs;
}

} // namespace passlab::layout
