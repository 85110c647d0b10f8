#include "views/widgets/markdown.h"

#include <QTextCursor>

namespace passlab::views {
namespace {

/// Qt's GitHub dialect has this flag, which underlines `_emphasis_`. It has no public name.
constexpr int underlineFeature = 0x4000;
constexpr auto dialect = QTextDocument::MarkdownFeatures::fromInt(
    QTextDocument::MarkdownDialectGitHub & ~underlineFeature);

constexpr QStringView commentOpener = u"<!--";
constexpr QStringView commentCloser = u"-->";

/// The offsets of each `<!--` that CommonMark takes for HTML, as opposed to code or text.
///
/// Qt does not expose its parser, so a copy of `markdown` is rendered with HTML enabled. In that
/// copy each `<!--` is followed by its offset, and other tags are disabled. The offsets that are
/// not rendered are those of comments.
std::vector<qsizetype> findCommentOffsets(const QString& markdown) {
  const auto formatTag = [](qsizetype offset) { return QString("\uE000%1\uE001").arg(offset); };
  std::vector<qsizetype> offsets;
  QString probe;
  for (qsizetype offset = 0; offset < markdown.size(); ++offset)
    if (QStringView(markdown).sliced(offset).startsWith(commentOpener)) {
      probe += commentOpener.toString() + formatTag(offsets.emplace_back(offset));
      offset += commentOpener.size() - 1;
    } else {
      probe += markdown[offset] == '<' || markdown[offset] == '/' ? QChar('?') : markdown[offset];
    }
  if (offsets.empty())
    return offsets;
  QTextDocument document;
  QTextCursor(&document).beginEditBlock();
  document.setMarkdown(probe, dialect);
  const QString rendered = document.toPlainText();
  std::erase_if(offsets, [&](qsizetype offset) { return rendered.contains(formatTag(offset)); });
  return offsets;
}

/// A comment that is not closed extends to the end.
QString removeComments(const QString& markdown) {
  QString result;
  qsizetype position = 0;
  for (const qsizetype offset : findCommentOffsets(markdown)) {
    if (offset < position)
      continue;
    result += markdown.sliced(position, offset - position);
    // The closer may overlap the opener, as in `<!-->`.
    const qsizetype closer = markdown.indexOf(commentCloser, offset + 2);
    position = closer < 0 ? markdown.size() : closer + commentCloser.size();
  }
  return result + markdown.sliced(position);
}

} // namespace

// Qt either interprets all HTML or shows all of it, so the comments are removed beforehand.
void importMarkdown(QTextDocument& document, const QString& markdown) {
  document.setMarkdown(removeComments(markdown), dialect | QTextDocument::MarkdownNoHTML);
}

} // namespace passlab::views
