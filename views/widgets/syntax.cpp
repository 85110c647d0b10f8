#include "views/widgets/syntax.h"

#include <QRegularExpression>

namespace passlab::views {
namespace {

/// The groups are a comment, a literal and a keyword. Names match too, so that nothing matches
/// inside them.
const QRegularExpression& tokensOf(Syntax syntax) {
  static const QRegularExpression c(
      R"((//.*|/\*.*?(?:\*/|$))|("(?:\\.|[^"\\])*"?|'(?:\\.|[^'\\])+'|\b\d[\w.]*)|)"
      R"((^\s*#\s*\w+|\b(?:auto|bool|break|case|catch|char|class|const|constexpr|continue|default|)"
      R"(delete|do|double|else|enum|extern|false|float|for|goto|if|inline|int|long|namespace|new|)"
      R"(nullptr|operator|private|public|restrict|return|short|signed|sizeof|static|struct|switch|)"
      R"(template|this|throw|true|try|typedef|typename|union|unsigned|using|virtual|void|volatile|)"
      R"(while)\b)|\w+)");
  static const QRegularExpression llvm(
      R"((;.*)|[%@!#](?:[-\w.$]+|"[^"]*")|^[-\w.$]+:|("[^"]*"?|-?\b\d[\w.]*)|(\b[a-z_]\w*))");
  return syntax == Syntax::C ? c : llvm;
}

} // namespace

QList<QTextLayout::FormatRange> colourLine(const QString& line, Syntax syntax, const Theme& theme,
                                           bool& inComment) {
  QList<QTextLayout::FormatRange> ranges;
  const auto add = [&](qsizetype start, qsizetype length, const QColor& colour) {
    ranges.push_back({static_cast<int>(start), static_cast<int>(length)});
    ranges.back().format.setForeground(colour);
  };
  qsizetype start = 0;
  if (inComment) {
    const qsizetype end = line.indexOf("*/");
    inComment = end < 0;
    start = inComment ? line.size() : end + 2;
    add(0, start, theme.mutedInk);
  }
  const std::array colours{theme.mutedInk, theme.literal, theme.keyword};
  for (const QRegularExpressionMatch& token : tokensOf(syntax).globalMatch(line, start))
    if (const int group = token.lastCapturedIndex(); group > 0) {
      add(token.capturedStart(), token.capturedLength(), colours[group - 1]);
      inComment = token.capturedView().startsWith(u"/*") && !token.capturedView().endsWith(u"*/");
    }
  return ranges;
}

} // namespace passlab::views
