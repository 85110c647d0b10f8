#include "views/diagram/type.h"

#include <QCache>
#include <QFontMetricsF>
#include <QTextLayout>

#include <map>

namespace passlab::views {
namespace {

struct Shaped {
  double width = 0;
  Glyphs glyphs;
};

struct Font {
  explicit Font(Face face) : font(make(face)), metrics(font) {}

  static QFont make(Face face) {
    QFont font;
    font.setFamilies(face.isCode ? QStringList{"JetBrains Mono", "DejaVu Sans Mono"}
                                 : QStringList{"Inter", "DejaVu Sans"});
    font.setStyleHint(face.isCode ? QFont::Monospace : QFont::SansSerif);
    font.setPixelSize(face.pixels);
    font.setWeight(!face.isBold ? QFont::Normal : face.isCode ? QFont::Bold : QFont::DemiBold);
    font.setHintingPreference(QFont::PreferNoHinting);
    // A ligature would show `->` or `<=` as something that the program does not say.
    if (face.isCode)
      font.setStyleStrategy(QFont::PreferNoShaping);
    return font;
  }

  QFont font;
  QFontMetricsF metrics;
  /// Code has no kerning, so its width is the sum of its letters'. Adding is far faster than
  /// shaping the twenty thousand lines of a large function.
  std::vector<double> advances;
  /// From one step to the next, most words on screen stay the same.
  QCache<QString, Shaped> shaped{1000};
};

Font& find(Face face) {
  // Never destroyed, since a font must not outlive Qt's own font database.
  thread_local auto& fonts = *new std::map<Face, Font>;
  return fonts.try_emplace(face, face).first->second;
}

const Shaped& shape(const QString& text, Font& font) {
  if (const Shaped* known = font.shaped.object(text))
    return *known;
  QTextLayout layout(text, font.font);
  layout.setCacheEnabled(true);
  QTextOption leftToRight;
  leftToRight.setTextDirection(Qt::LeftToRight);
  leftToRight.setFlags(QTextOption::IncludeTrailingSpaces);
  layout.setTextOption(leftToRight);
  layout.beginLayout();
  const QTextLine line = layout.createLine();
  layout.endLayout();
  font.shaped.insert(text, new Shaped{line.naturalTextWidth(), {line.glyphRuns(), line.ascent()}});
  return *font.shaped.object(text);
}

} // namespace

Glyphs glyphsOf(const QString& text, Face face) {
  return shape(text, find(face)).glyphs;
}

const QFont& fontOf(Face face) {
  return find(face).font;
}

double widthOf(const QString& text, Face face) {
  Font& font = find(face);
  if (!face.isCode)
    return shape(text, font).width;
  double width = 0;
  for (const QChar letter : text) {
    if (letter.unicode() > 0x7f && (letter.isSurrogate() || letter.isMark()))
      return shape(text, font).width;
    if (letter.unicode() >= font.advances.size())
      font.advances.resize(letter.unicode() + 1);
    double& advance = font.advances[letter.unicode()];
    if (advance == 0)
      advance = font.metrics.horizontalAdvance(QString(letter));
    width += advance;
  }
  return width;
}

QString elided(const QString& text, Face face, double width) {
  if (widthOf(text, face) <= width + 0.5)
    return text;
  return find(face).metrics.elidedText(text, Qt::ElideRight, width);
}

QString displayed(std::string_view text) {
  QString shown = QString::fromUtf8(text.data(), static_cast<qsizetype>(text.size()));
  for (QChar& letter : shown)
    if (letter.unicode() < 0x20 || letter.isNonCharacter())
      letter = QChar::ReplacementCharacter;
  return shown;
}

Runs runsOf(const trace::Text& text, const trace::Trace& trace, trace::Notation notation) {
  Runs runs;
  for (const trace::Span& span : spell(text, trace.entities, notation))
    runs.push_back({displayed(span.text), span.entity});
  return runs;
}

QString joined(const Runs& runs) {
  QString text;
  for (const Run& run : runs)
    text += run.text;
  return text;
}

trace::EntityId nameAt(const Runs& runs, double x) {
  for (const Run& run : runs) {
    const double width = widthOf(run.text, faces::code);
    if (0 <= x && x < width)
      return run.entity;
    x -= width;
  }
  return trace::EntityId::None;
}

std::vector<Runs> wrapped(const Runs& runs, int columns, std::size_t mostRows, int indent) {
  const QString whole = joined(runs);
  if (whole.size() <= columns)
    return {runs};

  const auto slice = [&](qsizetype begin, qsizetype end, Runs& row) {
    qsizetype offset = 0;
    for (auto run = runs.begin(); run != runs.end() && offset < end; offset += run++->text.size())
      if (const qsizetype from = std::max(begin, offset); from < offset + run->text.size())
        row.push_back({run->text.mid(from - offset, end - from), run->entity});
  };
  std::vector<Runs> rows;
  for (qsizetype begin = 0; begin < whole.size();) {
    const int margin = rows.empty() ? 0 : indent;
    qsizetype end = std::min(begin + columns - margin, whole.size());
    if (end < whole.size()) {
      const qsizetype comma = whole.lastIndexOf(", ", end - 1) + 1;
      const qsizetype gap = comma > (begin + end) / 2 ? comma : whole.lastIndexOf(' ', end);
      end = gap > begin + 8 ? gap : end - (whole[end].isLowSurrogate() ? 1 : 0);
    }
    slice(begin, end, rows.emplace_back(Runs{{QString(margin, ' ')}}));
    begin = end + (end < whole.size() && whole[end] == ' ' ? 1 : 0);
    if (begin < whole.size() && rows.size() == mostRows) {
      rows.back().push_back({" …"});
      break;
    }
  }
  return rows;
}

} // namespace passlab::views
