#include "views/paint/scene_painter.h"

#include "views/diagram/box_contents.h"
#include "views/paint/text_painter.h"

namespace passlab::views {
namespace {

constexpr double cornerRadius = 6;
/// Below these zooms a box shows only its name, and then nothing.
constexpr double leastZoomForRows = 0.4;
constexpr double leastZoomForNames = 0.14;

class BoxPainter {
public:
  BoxPainter(QPainter& painter, const Scene& scene, const Theme& theme, const Viewpoint& viewpoint)
      : painter_(painter),
        scene_(scene),
        theme_(theme),
        viewpoint_(viewpoint),
        style_{*scene.moment, scene.selection, theme} {}

  void paint(const Box& box) {
    const Relation relation = scene_.selection.relationOf(box.entity);
    const bool isTinted = box.role == Role::Plain && relation >= Relation::Descendant;
    const Tone& tone = isTinted ? theme_.selected : theme_.of(box.role);
    if (viewpoint_.zoom < leastZoomForNames) {
      painter_.fillRect(box.rect, box.role == Role::Plain && !isTinted
                                      ? mixed(tone.fill, tone.stroke, 0.45)
                                      : tone.stroke);
      return;
    }

    const bool isRound = box.shape == Shape::Pill || box.shape == Shape::Tag;
    const double radius = isRound ? box.rect.height() / 2 : cornerRadius;
    const bool isBlank = box.shape == Shape::Pill && box.role == Role::Plain && !isTinted;
    const bool hasRows = box.shape == Shape::Card && viewpoint_.zoom >= leastZoomForRows;
    paintRounded(painter_, box.rect, radius, hasRows || isBlank ? theme_.paper : tone.fill);
    if (hasRows)
      paintCard(box, tone);
    else if (box.shape == Shape::Fold && viewpoint_.zoom >= leastZoomForRows)
      paintFold(box, tone);
    else if (!isRound)
      paintNameOnly(box);
    else if (viewpoint_.zoom >= leastZoomForRows)
      paintPill(box, tone);

    QPen outline(tone.stroke, box.role == Role::Plain ? 1 : 2.2);
    if (box.role == Role::Removed)
      outline.setDashPattern({3, 2});
    paintRounded(painter_, box.rect, radius, {}, outline);
    if (box.hasHiddenNeighbours)
      paintText(painter_, QPointF(box.rect.right() + 2, box.rect.bottom() - 6), "…", faces::badge,
                theme_.mutedInk);
    if (relation == Relation::Selected || relation == Relation::Fact)
      paintRounded(painter_, box.rect.adjusted(-4, -4, 4, 4), radius + 4, {},
                   QPen(theme_.selected.stroke, 2,
                        relation == Relation::Selected ? Qt::SolidLine : Qt::DotLine));
  }

private:
  void paintCard(const Box& box, const Tone& tone) {
    const QRectF bar(box.rect.topLeft(), QSizeF(box.rect.width(), metrics::titleHeight));
    const std::vector<Row> rows = scene_.rowsOf(box);
    const bool isAllBar = box.rect.height() <= metrics::cardHeight(0);
    paintRounded(painter_, isAllBar ? box.rect : bar, cornerRadius, tone.fill);
    if (!isAllBar)
      painter_.fillRect(bar.adjusted(0, cornerRadius, 0, 0), tone.fill);

    const QRectF words =
        (isAllBar ? box.rect : bar).adjusted(metrics::sidePadding, 0, -metrics::sidePadding, 0);
    const QString title = joined(box.title);
    const double titleWidth = widthOf(title, faces::code);
    paintText(painter_, words, title, faces::code.bold(), theme_.ink);
    if (box.role == Role::Removed)
      strikeThrough(painter_, {words.left(), words.center().y()}, titleWidth, tone.ink);
    paintText(painter_, words.adjusted(titleWidth + 6, 0, 0, 0), box.badge, faces::badge, tone.ink,
              Qt::AlignRight);

    for (std::size_t index = 0; index < rows.size(); ++index)
      if (const QRectF rect = scene_.rowRect(box, index); rect.intersects(viewpoint_.visible))
        paintRow(rows[index], rect, box.role == Role::Removed);
  }

  /// As a stack of cards.
  void paintFold(const Box& box, const Tone& tone) {
    for (const double shown : {3, 6})
      paintRounded(painter_, box.rect.adjusted(0, 0, 0, -shown), cornerRadius, {},
                   QPen(tone.stroke, 1));
    const QRectF line(box.rect.left() + 4, box.rect.top() + 4, box.rect.width() - 8, 18);
    paintText(painter_, line, joined(box.title), faces::code.bold(), theme_.ink, Qt::AlignHCenter);
    paintText(painter_, line.translated(0, 17), box.badge, faces::badge, tone.ink,
              Qt::AlignHCenter);
  }

  void paintRow(const Row& row, const QRectF& rect, bool isInRemovedBox) {
    paintLineMarks(painter_, rect, rect.left() + 7, row.role, row.edit, row.isSelected, theme_);
    paintCode(painter_, {rect.left() + rowIndent(scene_), rect.center().y()}, row.runs, style_,
              row.role == Role::Removed || isInRemovedBox);
    paintText(painter_, rect.adjusted(0, 0, -metrics::sidePadding, 0), row.badge, faces::badge,
              row.role == Role::Plain ? theme_.literal : theme_.of(row.role).ink, Qt::AlignRight);
  }

  void paintNameOnly(const Box& box) {
    const QString title = joined(box.title);
    const QRectF shown = box.rect.intersected(viewpoint_.visible);
    const double fitting =
        faces::code.pixels * (box.rect.width() - 12) / std::max(1.0, widthOf(title, faces::code));
    // Few sizes, since each is a font to load.
    const int pixels = 4 * static_cast<int>(std::min({fitting, box.rect.height() - 4, 40.0}) / 4);
    if (pixels * viewpoint_.zoom >= 4)
      paintText(painter_, QRectF(box.rect.left(), shown.top(), box.rect.width(), shown.height()),
                title, {true, pixels, true}, theme_.ink, Qt::AlignHCenter);
  }

  void paintPill(const Box& box, const Tone& tone) {
    const QString title = joined(box.title);
    if (box.shape == Shape::Tag) {
      paintText(painter_, box.rect, title, faces::badge, tone.ink, Qt::AlignHCenter);
      return;
    }
    const double titleWidth = widthOf(title, faces::code);
    const QPointF start(box.rect.center().x() - (titleWidth + badgeWidth(box.badge)) / 2,
                        box.rect.center().y());
    paintCode(painter_, start, box.title, style_, box.role == Role::Removed);
    paintText(painter_, start + QPointF(titleWidth + metrics::badgeGap, 0), box.badge, faces::badge,
              box.role == Role::Plain ? theme_.literal : tone.ink);
  }

  QPainter& painter_;
  const Scene& scene_;
  const Theme& theme_;
  const Viewpoint& viewpoint_;
  CodeStyle style_;
};

void paintLoops(QPainter& painter, const Scene& scene, const Theme& theme,
                const Viewpoint& viewpoint) {
  // While the loops are being found, a loop's depth is not known yet.
  const bool knowsDepth = !scene.moment->after().loopsConcealed;
  // Qt fills a rounded shape slowly, even the part that is far out of sight.
  const QRectF near = viewpoint.visible.adjusted(-40, -40, 40, 40);
  for (const LoopArea& loop : scene.loops) {
    if (!loop.rect.intersects(viewpoint.visible))
      continue;
    const double shade = knowsDepth && loop.depth % 2 == 0 ? 0.35 : 0;
    paintRounded(painter, loop.rect.intersected(near), 10,
                 mixed(theme.loop.fill, theme.loop.stroke, shade), QPen(theme.loop.stroke, 1));
    if (viewpoint.zoom >= leastZoomForRows)
      paintText(painter, loop.rect.topLeft() + QPointF(8, 12),
                (viewpoint.isOnScreen ? "▾ " : "") +
                    (knowsDepth ? QString("loop · depth %1").arg(loop.depth) : "loop"),
                faces::badge, theme.loop.ink);
  }
}

} // namespace

void paintScene(QPainter& painter, const Scene& scene, const Theme& theme,
                const Viewpoint& viewpoint) {
  painter.save();
  painter.setRenderHint(QPainter::Antialiasing, viewpoint.zoom >= leastZoomForNames);
  painter.setOpacity(viewpoint.wireOpacity);
  paintLoops(painter, scene, theme, viewpoint);
  paintArrows(painter, scene, theme, viewpoint);

  painter.setOpacity(1);
  BoxPainter boxPainter(painter, scene, theme, viewpoint);
  const QRectF near = viewpoint.visible.adjusted(-8, -8, 8, 8);
  for (const Box& box : scene.boxes)
    if (box.rect.intersects(near))
      boxPainter.paint(box);

  painter.setOpacity(viewpoint.wireOpacity);
  if (viewpoint.zoom >= leastZoomForRows)
    paintCaptions(painter, scene, theme, viewpoint);
  painter.restore();
}

} // namespace passlab::views
