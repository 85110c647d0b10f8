#include "views/layout/dot_edges.h"

#include "views/layout/dot_reader.h"

#include <format>
#include <unordered_set>
#include <utility>

namespace passlab::layout {
namespace {

/// The name that Graphviz gives to an ID token.
std::string unquote(const DotToken& token) {
  if (token.kind == DotToken::Kind::Word)
    return std::string(token.text);
  const std::string_view body = token.text.substr(1, token.text.size() - 2);
  std::string name;
  for (std::size_t index = 0; index < body.size(); ++index) {
    if (body[index] != '\\' || token.text.front() != '"')
      name += body[index];
    else if (const char escaped = body[++index]; escaped == '"')
      name += escaped;
    else if (escaped != '\n')
      name += {'\\', escaped};
  }
  return name;
}

class EdgeLister {
public:
  EdgeLister(std::span<const DotToken> tokens, std::size_t edgeLimit)
      : tokens_(tokens), edgeLimit_(edgeLimit) {}

  std::vector<EdgeIndices> list() && {
    while (!tokens_.empty()) {
      line_ = tokens_.front().line;
      if (consume("{"))
        openScope("");
      else if (scopes_.empty())
        skipToken();
      else
        readInScope();
    }
    return std::move(graphs_);
  }

private:
  /// A half-open range of `mentions_`.
  using Range = std::pair<std::size_t, std::size_t>;
  /// One side of `->`. A subgraph that is opened again by name has a range for each opening.
  struct Operand {
    std::vector<Range> ranges;
    bool isSubgraph = false;
  };
  struct Scope {
    std::string name;
    std::size_t firstMention = 0;
    Operand lastOperand;
    bool expectsHead = false;
    std::map<std::string, std::vector<Range>> namedSubgraphs;
  };

  void skipToken() { tokens_ = tokens_.subspan(1); }

  bool consume(std::string_view text) {
    const bool isNext = !tokens_.empty() && tokens_.front().isKeyword(text);
    tokens_ = tokens_.subspan(isNext ? 1 : 0);
    return isNext;
  }

  /// Joins `"a" + "b"`. Empty if no ID follows.
  std::string readId() {
    std::string id;
    while (!tokens_.empty() && tokens_.front().isId()) {
      id += unquote(tokens_.front());
      skipToken();
      if (!consume("+"))
        break;
    }
    return id;
  }

  void readInScope() {
    if (consume("}")) {
      closeScope();
    } else if (consume("subgraph")) {
      if (std::string name = readId(); consume("{"))
        openScope(std::move(name));
    } else if (consume("->") || consume("--")) {
      scopes_.back().expectsHead = true;
    } else if (consume("[")) {
      while (!tokens_.empty() && !consume("]"))
        skipToken();
    } else if (!tokens_.front().isId()) {
      skipToken();
    } else if (!consume("node") && !consume("edge") && !consume("graph")) {
      readNodesOrAttribute();
    }
  }

  /// `a:port, b` or `name = value`.
  void readNodesOrAttribute() {
    const std::size_t firstMention = mentions_.size();
    do {
      std::string id = readId();
      if (consume("=")) {
        readId();
        return;
      }
      mentions_.push_back(std::move(id));
      while (consume(":"))
        readId();
    } while (consume(","));
    addOperand({.ranges = {{firstMention, mentions_.size()}}});
  }

  void openScope(std::string name) {
    if (scopes_.empty())
      graphs_.emplace_back();
    scopes_.push_back({std::move(name), mentions_.size()});
  }

  void closeScope() {
    const std::string name = std::move(scopes_.back().name);
    const Range range{scopes_.back().firstMention, mentions_.size()};
    scopes_.pop_back();
    if (scopes_.empty())
      return;
    std::vector<Range> anonymous;
    std::vector<Range>& ranges = name.empty() ? anonymous : scopes_.back().namedSubgraphs[name];
    ranges.push_back(range);
    addOperand({.ranges = ranges, .isSubgraph = true});
  }

  /// A subgraph contains each node once; a list such as `b, b` may repeat one.
  std::vector<std::string_view> listNodes(const Operand& operand) const {
    std::vector<std::string_view> nodes;
    std::unordered_set<std::string_view> seen;
    for (const auto& [begin, end] : operand.ranges)
      for (std::size_t index = begin; index < end; ++index)
        if (!operand.isSubgraph || seen.insert(mentions_[index]).second)
          nodes.push_back(mentions_[index]);
    return nodes;
  }

  void addOperand(Operand operand) {
    Scope& scope = scopes_.back();
    if (std::exchange(scope.expectsHead, false))
      addEdges(listNodes(scope.lastOperand), listNodes(operand));
    scope.lastOperand = std::move(operand);
  }

  void addEdges(const std::vector<std::string_view>& tails,
                const std::vector<std::string_view>& heads) {
    EdgeIndices& edges = graphs_.back();
    if (const std::size_t count = edges.size() + tails.size() * heads.size(); count > edgeLimit_)
      throw DotError(std::format("the graph has {} edges up to this line, and the limit is {}",
                                 count, edgeLimit_),
                     line_);
    for (const std::string_view tail : tails)
      for (const std::string_view head : heads)
        edges.emplace(std::pair(tail, head), edges.size());
  }

  std::span<const DotToken> tokens_;
  std::size_t edgeLimit_;
  std::uint32_t line_ = 0;
  /// The name of every node, once for each time that it is written.
  std::vector<std::string> mentions_;
  /// The graph and the subgraphs that are open, outermost first.
  std::vector<Scope> scopes_;
  std::vector<EdgeIndices> graphs_;
};

} // namespace

std::vector<EdgeIndices> listWrittenEdges(std::span<const DotToken> tokens, std::size_t edgeLimit) {
  return EdgeLister(tokens, edgeLimit).list();
}

} // namespace passlab::layout
