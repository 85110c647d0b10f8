#include "views/export/slide.h"

#include "views/diagram/box_contents.h"
#include "views/diagram/step_address.h"
#include "views/export/framed_diagram.h"
#include "views/paint/sentence.h"
#include "views/paint/state_card.h"
#include "views/paint/text_painter.h"

#include <cmath>
#include <ranges>

namespace passlab::views {
namespace {

/// At 96 pixels to the inch, this is PowerPoint's and Keynote's slide.
constexpr QRectF slide(0, 0, 1280, 720);
constexpr QRectF content(24, 16, 1232, 688);
constexpr double gap = 24;
constexpr double narrowestCfg = 300;
constexpr double widestCfg = 680;
constexpr double widestCfgBesideGraph = 600;

constexpr double eyebrowHeight = 40;
constexpr double labelHeight = 30;
constexpr Face eyebrowFace{false, 17, true};
constexpr Face labelFace{false, 15, true};
/// Words and tables are set as for the window, and enlarged.
constexpr double wordsScale = 1.4;
constexpr int titlePixels = 22;
constexpr int reasonPixels = 17;
constexpr double tallestTitle = 2 * (titlePixels + 9);
constexpr double tallestWords = 236;
constexpr double linesScale = 1.45;
constexpr std::size_t mostLines = 3;
constexpr double largestStateScale = 1.6;
constexpr double leastStateScale = 1.2;

/// A long chapter is planned from this many of its steps. The others shrink or scroll to fit.
constexpr std::uint32_t mostSamples = 24;

using Samples = std::vector<std::shared_ptr<const Moment>>;

Samples samplesOf(const Sheet& sheet) {
  const trace::StepRange steps = sheet.steps;
  const std::uint64_t count = std::min(steps.size(), mostSamples);
  Samples samples;
  for (std::uint64_t index = 1; index <= count; ++index)
    samples.push_back(
        std::make_shared<Moment>(sheet.replay, steps.first + index * steps.size() / count - 1));
  return samples;
}

struct MarkedLine {
  QString block;
  Row row;
};

std::vector<MarkedLine> markedLinesOf(const Scene& cfg) {
  std::vector<MarkedLine> lines;
  for (const Box& box : cfg.boxes)
    for (Row& row : cfg.rowsOf(box))
      if (row.role != Role::Plain)
        lines.push_back({joined(box.title), std::move(row)});
  return lines;
}

struct Words {
  Words(const Moment& moment, Notation notation, const Theme& theme, QSizeF room)
      : title(sentenceOf(moment, notation, theme, {room.width() / wordsScale, tallestTitle},
                         titlePixels, SentencePart::Title)),
        reason(sentenceOf(moment, notation, theme,
                          {room.width() / wordsScale,
                           (room.height() - eyebrowHeight) / wordsScale - title.height() + 0.5},
                          reasonPixels, SentencePart::Reason)) {}

  double height() const { return eyebrowHeight + wordsScale * (title.height() + reason.height()); }

  Flow title;
  Flow reason;
};

/// Than beside tables of that height. Only a graph that keeps its size all chapter has a say.
bool isLargerAbove(const Scene& graph, const QRectF& room, double tables) {
  const Sheet& sheet = *graph.drawing.sheet;
  const trace::Trace& trace = graph.moment->trace();
  if (sheet.nodes.empty())
    return false;
  if (!sheet.isWhole || sheet.steps.size() != trace.chapterOf(sheet.steps.first).steps.size())
    return false;
  const auto widthIn = [&](double width, double height) {
    return graph.bounds().size().scaled(width, height - labelHeight, Qt::KeepAspectRatio).width();
  };
  return widthIn(room.width(), room.height() - tables) >
         widthIn(room.width() / 2 - gap, room.height());
}

/// Shares the room under the words between the graph and the tables.
void planBelowWords(SlidePlan& plan, QRectF room, const Scene* graph, bool isLarge,
                    const std::function<double(double width)>& cardHeight) {
  const auto needed = [&](double width, double scale) {
    const double height = cardHeight(width / scale);
    return height == 0 ? 0 : labelHeight + scale * height;
  };
  const double stacked = needed(room.width(), leastStateScale + 0.2);
  if (stacked == 0) {
    plan.graph = graph ? room : QRectF();
    return;
  }
  plan.state = room;
  // A small function's trees are tall, and a large one's wide.
  const double least = needed(room.width(), leastStateScale);
  if (graph && (stacked <= 0.36 * room.height() || isLarge)) {
    plan.state.setTop(room.bottom() - std::ceil(std::min(stacked, room.height() / 2)));
    plan.graph = room.adjusted(0, 0, 0, -plan.state.height());
  } else if (graph && isLargerAbove(*graph, room, least)) {
    plan.state.setTop(room.bottom() - std::ceil(least));
    plan.graph = room.adjusted(0, 0, 0, -plan.state.height());
  } else if (graph) {
    plan.state.setLeft(std::round(room.center().x()));
    plan.graph = room.adjusted(0, 0, -plan.state.width() - gap, 0);
  }
  // A narrow card breaks its names.
  constexpr double narrowestCard = 290;
  plan.stateScale = std::clamp(plan.state.width() / narrowestCard, 1.0, largestStateScale);
  while (plan.stateScale > leastStateScale + 0.01 &&
         needed(plan.state.width(), plan.stateScale) > plan.state.height())
    plan.stateScale -= 0.1;
}

void paintWords(QPainter& painter, const QRectF& room, const Page& page) {
  const Theme& theme = *page.theme;
  const Moment& moment = page.moment();
  const trace::PassRun& pass = moment.trace().passOf(moment.step());
  const QString chapter = displayed(moment.trace().chapterOf(moment.step()).kind.title);
  const QString count =
      pass.name.empty()
          ? ""
          : QString("%1 of %2").arg(moment.step() - pass.steps.first + 1).arg(pass.steps.size());
  const QRectF eyebrow(room.topLeft(), QSizeF(room.width(), eyebrowHeight));
  const Face countFace{false, eyebrowFace.pixels};
  paintText(painter, eyebrow.adjusted(0, 0, -widthOf(count, countFace) - gap, 0),
            pass.name.empty() ? chapter : displayed(pass.title) + " · " + chapter, eyebrowFace,
            theme.current.ink);
  paintText(painter, eyebrow, count, countFace, theme.mutedInk, Qt::AlignRight);

  const Words words(moment, page.scene->drawing.sheet->notation, theme, room.size());
  painter.save();
  painter.translate(eyebrow.bottomLeft());
  painter.scale(wordsScale, wordsScale);
  words.title.paint(painter);
  painter.translate(0, words.title.height());
  words.reason.paint(painter);
  painter.restore();
}

/// Returns the room under it.
QRectF paintLabel(QPainter& painter, const QRectF& room, const QString& label, const QString& note,
                  const Theme& theme) {
  const QRectF line(room.left(), room.top() + 4, room.width(), labelHeight - 4);
  painter.fillRect(QRectF(room.topLeft(), QSizeF(room.width(), 1)), theme.rule);
  paintText(painter, line, label, labelFace, theme.mutedInk);
  paintText(painter, line, note, {false, labelFace.pixels}, theme.mutedInk, Qt::AlignRight);
  return room.adjusted(0, labelHeight, 0, 0);
}

void paintLines(QPainter& painter, const QRectF& place, const Scene& cfg, const Theme& theme) {
  std::vector<MarkedLine> lines = markedLinesOf(cfg);
  const std::size_t fitting = std::lround((place.height() - labelHeight) / linesScale) /
                              static_cast<std::size_t>(metrics::rowHeight);
  const QString note = lines.empty()            ? "none"
                       : lines.size() > fitting ? QString("and %1 more").arg(lines.size() - fitting)
                                                : "";
  const QRectF room = paintLabel(painter, place, "Marked lines", note, theme);
  lines.resize(std::min(lines.size(), fitting));

  const auto widthOfLine = [](const MarkedLine& line) {
    return metrics::rowIndent + widthOf(joined(line.row.runs), faces::code) +
           badgeWidth(line.row.badge) + badgeWidth("in " + line.block) + metrics::sidePadding;
  };
  double scale = linesScale;
  for (const MarkedLine& line : lines)
    scale = std::min(scale, room.width() / widthOfLine(line));
  painter.save();
  painter.translate(room.topLeft());
  painter.scale(scale, scale);
  QRectF rect(0, 0, room.width() / scale, metrics::rowHeight);
  for (const auto& [block, row] : lines) {
    paintLineMarks(painter, rect, 7, row.role, row.edit, false, theme);
    const QPointF start(metrics::rowIndent, rect.center().y());
    paintCode(painter, start, row.runs, {*cfg.moment, cfg.selection, theme},
              row.role == Role::Removed);
    paintText(painter,
              start + QPointF(widthOf(joined(row.runs), faces::code) + metrics::badgeGap, 0),
              row.badge, faces::badge, theme.of(row.role).ink);
    paintText(painter, rect.adjusted(0, 0, -metrics::sidePadding, 0), "in " + block, faces::badge,
              theme.mutedInk, Qt::AlignRight);
    rect.translate(0, metrics::rowHeight);
  }
  painter.restore();
}

/// Leaves only the whole rows that fit `height`, around those that changed. Returns their top.
double keepWhatFits(StateCard& card, double height) {
  double top = 0;
  if (const double needed = std::min(card.changed.bottom(), card.changed.top() + height);
      needed > height) {
    top = card.changed.top();
    for (const Flow& flow : card.flows)
      if (flow.top() >= needed - height)
        top = std::min(top, flow.top());
  }
  const auto isOutside = [&](double from, double to) { return from < top || to > top + height; };
  std::erase_if(card.flows,
                [&](const Flow& flow) { return isOutside(flow.top(), flow.top() + 1); });
  for (Flow& flow : card.flows)
    flow.cutAt(top + height);
  std::erase_if(card.rules, [&](double y) { return isOutside(y, y); });
  std::erase_if(card.bands,
                [&](const QRectF& band) { return isOutside(band.top(), band.bottom()); });
  std::erase_if(card.numberLines, [&](const NumberLine& line) {
    return isOutside(line.rect.top(), line.rect.bottom());
  });
  return top;
}

void paintState(QPainter& painter, const SlidePlan& plan, const Page& page) {
  double scale = plan.stateScale;
  StateCard card;
  double height = 0;
  // What changed must show, even if it is somewhere in a long list.
  for (;; scale -= 0.1) {
    card = stateCardOf(page.moment(), page.scene->selection, page.scene->drawing.sheet->notation,
                       *page.theme, plan.state.width() / scale);
    height = (plan.state.height() - labelHeight) / scale;
    if (card.changed.height() <= height || scale < 0.95)
      break;
  }
  const double top = keepWhatFits(card, height);
  // The card ends with some empty room.
  const bool hasMore = card.height - 14 > top + height;
  const char* note =
      top > 0 ? (hasMore ? "more above and below" : "more above") : (hasMore ? "more below" : "");
  const QRectF room = paintLabel(painter, plan.state, "State", note, *page.theme);
  painter.save();
  painter.translate(room.topLeft());
  painter.scale(scale, scale);
  painter.translate(0, -top);
  card.paint(painter, *page.theme);
  painter.restore();
}

} // namespace

Subject graphOnSlide(const Moment& moment) {
  const trace::Trace& trace = moment.trace();
  const trace::Chapter& chapter = trace.chapterOf(moment.step());
  bool hasGraph = !chapter.kind.graph.empty();
  for (StepIndex step = chapter.steps.first; !hasGraph && step <= chapter.steps.last; ++step)
    hasGraph = !trace.kindOf(step).graph.empty();
  return hasGraph ? graphFor(trace, moment.step()) : std::nullopt;
}

SlidePlan planSlides(const Scene& cfg, const Scene* graph, Framing framing) {
  SlidePlan plan{framing, content};
  const bool withGraph = graph != nullptr;
  const QSizeF most(withGraph ? widestCfgBesideGraph : widestCfg, content.height());
  plan.cfg.setWidth(std::ceil(std::max(narrowestCfg, widthFor(cfg, most, framing))));
  QRectF right = content.adjusted(plan.cfg.width() + gap, 0, 0, 0);
  const auto takeFromTop = [&](double height) {
    const QRectF taken(right.topLeft(), QSizeF(right.width(), std::ceil(height)));
    right.setTop(taken.bottom() + 12);
    return taken;
  };
  const Samples samples = samplesOf(*cfg.drawing.sheet);
  const auto largest = [&](const auto& measure) {
    return std::ranges::max(samples | std::views::transform(measure));
  };

  // Colours take no room, so any theme will do.
  const Theme& theme = themes().front();
  const Notation notation = cfg.drawing.sheet->notation;
  plan.words = takeFromTop(largest([&](const auto& sample) {
    return Words(*sample, notation, theme, {right.width(), tallestWords}).height();
  }));
  if (isHardToRead(cfg, plan.cfg.size(), framing))
    if (const std::size_t lines = largest(
            [&](const auto& sample) { return markedLinesOf(sceneOf(cfg.drawing, sample)).size(); }))
      plan.lines =
          takeFromTop(labelHeight + linesScale * metrics::rowHeight * std::min(lines, mostLines));
  planBelowWords(plan, right, graph, !isShownWhole(cfg, plan.cfg.size(), Framing::Automatic),
                 [&](double width) {
                   return largest([&](const auto& sample) {
                     return stateCardOf(*sample, {}, notation, theme, width).height;
                   });
                 });
  return plan;
}

Page slidePage(const SlidePlan& plan, std::shared_ptr<const Scene> cfg,
               std::shared_ptr<const Scene> graph, const Theme& theme) {
  Page page{.area = slide, .theme = &theme, .scene = std::move(cfg)};
  for (const QRectF& panel : {plan.words, plan.lines, plan.cfg, plan.graph, plan.state})
    if (!panel.isNull())
      page.panels.push_back(panel);
  page.paint = [plan, bare = page, graph = std::move(graph)](QPainter& painter) {
    paintWords(painter, plan.words, bare);
    paintFramed(painter, plan.cfg, *bare.scene, plan.framing, *bare.theme);
    if (!plan.lines.isNull())
      paintLines(painter, plan.lines, *bare.scene, *bare.theme);
    if (graph && !plan.graph.isNull()) {
      const QString title = displayed(bare.moment().trace()[*graph->drawing.sheet->subject].title);
      paintFramed(painter, paintLabel(painter, plan.graph, title, "", *bare.theme), *graph,
                  plan.framing == Framing::Whole ? Framing::Whole : Framing::Automatic,
                  *bare.theme);
    }
    if (!plan.state.isNull())
      paintState(painter, plan, bare);
  };
  return page;
}

} // namespace passlab::views
