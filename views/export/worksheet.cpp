#include "views/export/worksheet.h"

#include "engine/trace/judge.h"
#include "views/paint/flow.h"
#include "views/paint/scene_painter.h"
#include "views/paint/text_painter.h"

namespace passlab::views {
namespace {

/// A4, at 96 to the inch. What lies within the margins also fits on US Letter.
constexpr QSizeF paper(794, 1123);
constexpr double margin = 60;
constexpr double textWidth = paper.width() - 2 * margin;
constexpr double textHeight = 960;

constexpr Face prose{false, 14};
constexpr Face small{false, 11};
constexpr Face sourceFace{true, 12};
constexpr double lineHeight = 22;
/// Of a question, from its number.
constexpr double indent = 30;

/// Below the first, a diagram goes on over several pages. The second makes its type 4 points high.
constexpr double leastScaleOnOnePage = 0.5;
constexpr double leastScale = 0.4;
constexpr int mostDiagramPages = 6;

using Paint = std::function<void(QPainter&)>;

/// Stacks strips down the pages, never parting one.
class Galley {
public:
  Galley(const Worksheet& sheet, const Theme& theme) : sheet_(sheet), theme_(theme) {}

  double room() const { return textHeight - y_; }
  void skip(double height) { y_ += height; }

  /// `paint` has its origin at the strip's top left corner.
  void add(double height, Paint paint) {
    if (height > room()) {
      pages_.emplace_back();
      y_ = 0;
    }
    pages_.back().push_back({y_, std::move(paint)});
    y_ += height;
  }

  void addWords(const QString& words, Face face, const QColor& ink) {
    Flow flow({}, textWidth, face.pixels + 9);
    flow.addWords(words, face, ink);
    add(flow.height(), [flow](QPainter& painter) { flow.paint(painter); });
  }

  /// It starts a page unless what follows it fits too.
  void addHeading(const QString& words, double following) {
    skip(14);
    if (room() < lineHeight + 4 + following)
      y_ = textHeight;
    addWords(words, prose.bold(), theme_.ink);
    skip(4);
  }

  std::vector<Page> finish() const {
    std::vector<Page> pages;
    for (const std::vector<Strip>& strips : pages_) {
      const QString number = QString("%1 / %2").arg(pages.size() + 1).arg(pages_.size());
      const auto paint = [strips, number, title = sheet_.title,
                          ink = theme_.mutedInk](QPainter& painter) {
        for (const Strip& strip : strips) {
          painter.save();
          painter.translate(margin, margin + strip.top);
          strip.paint(painter);
          painter.restore();
        }
        const QRectF foot(margin, margin + textHeight + 8, textWidth, lineHeight);
        paintText(painter, foot.adjusted(0, 0, -60, 0), title, small, ink);
        paintText(painter, foot, number, small, ink, Qt::AlignRight);
      };
      pages.push_back(
          {.area = {{}, paper}, .paint = paint, .theme = &theme_, .scene = sheet_.diagram});
    }
    return pages;
  }

private:
  struct Strip {
    double top;
    Paint paint;
  };

  const Worksheet& sheet_;
  const Theme& theme_;
  std::vector<std::vector<Strip>> pages_{1};
  double y_ = 0;
};

/// A label and a line to write on. Returns where it ends.
double paintBlank(QPainter& painter, QPointF start, const QString& label, double width,
                  const Theme& theme) {
  paintText(painter, start, label, small, theme.mutedInk);
  const double left = start.x() + (label.isEmpty() ? 0 : widthOf(label, small) + 6);
  painter.fillRect(QRectF(left, start.y() + 7, start.x() + width - left, 0.75), theme.mutedInk);
  return start.x() + width;
}

void paintBlanks(QPainter& painter, QPointF start, const trace::QuestionKind& kind,
                 const Theme& theme) {
  constexpr double gap = 22;
  if (kind.blanks.empty() && kind.choices.empty())
    paintBlank(painter, start, "", kind.form == trace::AnswerForm::Block ? 200 : textWidth - indent,
               theme);
  for (const std::string& label : kind.blanks)
    start.setX(paintBlank(painter, start, displayed(label), 200, theme) + gap);
  for (const std::string& choice : kind.choices) {
    paintRounded(painter, {start.x(), start.y() - 6, 13, 13}, 2, {}, QPen(theme.ink, 1));
    paintText(painter, start + QPointF(19, 0), displayed(choice), prose, theme.ink);
    start.rx() += 19 + widthOf(displayed(choice), prose) + gap;
  }
}

Flow flowOf(const trace::Text& text, const Worksheet& sheet, double top, Face face,
            const Theme& theme) {
  Flow flow({indent, top}, textWidth - indent, lineHeight);
  for (const Run& run :
       runsOf(text, sheet.diagram->moment->trace(), sheet.diagram->drawing.sheet->notation))
    if (run.entity == EntityId::None)
      flow.addWords(run.text, face, theme.ink);
    else
      flow.add({run.text, {true, face.pixels - 1, face.isBold}, theme.ink});
  return flow;
}

void addQuestions(Galley& galley, const Worksheet& sheet, bool withAnswers, const Theme& theme) {
  constexpr double roomToWrite = 36;
  galley.addHeading(withAnswers ? "Answers" : "Questions", 4 * lineHeight);
  int number = 0;
  for (const trace::Question& question : sheet.questions) {
    const Flow prompt = flowOf(question.prompt, sheet, 0, prose, theme);
    const Flow answer = flowOf(spellAnswer(*question.kind, question.answer), sheet, prompt.height(),
                               prose.bold(), theme);
    const QString step = QString("step %1").arg(question.step - sheet.firstStep + 1);
    const double below = withAnswers ? answer.height() : roomToWrite;
    galley.add(prompt.height() + below, [=, &theme, label = QString("%1.").arg(++number),
                                         kind = *question.kind](QPainter& painter) {
      paintText(painter, QPointF(0, lineHeight / 2), label, prose.bold(), theme.ink);
      prompt.paint(painter);
      if (withAnswers) {
        answer.paint(painter);
        paintText(painter, QRectF(-margin, prompt.height(), margin + indent - 10, lineHeight), step,
                  {false, 9}, theme.mutedInk, Qt::AlignRight);
      } else {
        paintBlanks(painter, {indent, prompt.height() + roomToWrite / 2}, kind, theme);
      }
    });
    galley.skip(8);
  }
}

void addSource(Galley& galley, const Worksheet& sheet, const Theme& theme) {
  constexpr double height = 16;
  constexpr double numberWidth = 40;
  const auto columns = static_cast<qsizetype>((textWidth - numberWidth) / widthOf("m", sourceFace));
  if (!sheet.source.empty())
    galley.addHeading("The program", height);
  int number = sheet.firstLine;
  for (const QString& line : sheet.source) {
    for (qsizetype start = 0; start == 0 || start < line.size(); start += columns)
      galley.add(height, [&theme, label = start == 0 ? QString::number(number) : "",
                          part = line.mid(start, columns)](QPainter& painter) {
        paintText(painter, QRectF(0, 0, numberWidth - 10, height), label, {true, 10},
                  theme.mutedInk, Qt::AlignRight);
        paintText(painter, QPointF(numberWidth, height / 2), part, sourceFace, theme.ink);
      });
    ++number;
  }
}

void addDiagram(Galley& galley, const Worksheet& sheet, const Theme& theme) {
  constexpr double heading = 14 + lineHeight + 4;
  constexpr double overlap = 40;
  constexpr double comfortableScale = 0.62;
  const QRectF bounds = sheet.diagram->bounds();
  const double widest = std::min(0.9, textWidth / bounds.width());
  const auto fitting = [&](double room) {
    return std::min(widest, (room - heading - 1) / bounds.height());
  };
  const double scale = fitting(galley.room()) >= std::min(widest, comfortableScale)
                           ? fitting(galley.room())
                           : std::max(fitting(textHeight), std::min(widest, leastScaleOnOnePage));
  if (scale < leastScale || scale * bounds.height() > mostDiagramPages * textHeight)
    throw ExportError("the function's diagram is too large to be read on paper; choose a smaller "
                      "--function, or --notation textbook");

  const double slice = (textHeight - heading) / scale;
  galley.addHeading("The function, as the pass receives it",
                    scale * std::min(slice, bounds.height()));
  for (double top = bounds.top();; top += slice - overlap) {
    const QRectF part = bounds & QRectF(bounds.left(), top, bounds.width(), slice);
    galley.add(scale * part.height(), [=, &theme, scene = sheet.diagram](QPainter& painter) {
      painter.translate((textWidth - scale * part.width()) / 2, 0);
      painter.scale(scale, scale);
      painter.translate(-part.topLeft());
      painter.setClipRect(part);
      paintScene(painter, *scene, theme, {part});
    });
    if (top + slice >= bounds.bottom())
      return;
  }
}

} // namespace

std::vector<Page> questionPages(const Worksheet& sheet, const Theme& theme) {
  Galley galley(sheet, theme);
  galley.addWords(sheet.title, {false, 22, true}, theme.ink);
  galley.addWords(sheet.remark, small, theme.mutedInk);
  galley.add(44, [&theme](QPainter& painter) { paintBlank(painter, {0, 30}, "Name", 360, theme); });
  addSource(galley, sheet, theme);
  addDiagram(galley, sheet, theme);
  addQuestions(galley, sheet, false, theme);
  return galley.finish();
}

std::vector<Page> keyPages(const Worksheet& sheet, const Theme& theme) {
  Galley galley(sheet, theme);
  galley.addWords("Key to " + sheet.title, {false, 22, true}, theme.ink);
  galley.addWords(sheet.fileName + " · " + sheet.remark, small, theme.mutedInk);
  addQuestions(galley, sheet, true, theme);
  return galley.finish();
}

} // namespace passlab::views
