#include "tests/window/scenes.h"

#include "views/diagram/box_contents.h"
#include "views/layout/layout.h"

namespace passlab::test {
namespace {

using layout::Index;
using layout::Point;

class Inspector {
public:
  explicit Inspector(const views::Drawing& drawing)
      : sheet_(*drawing.sheet), request_(sheet_.request), geometry_(*drawing.geometry) {
    for (Index node = 0; node < geometry_.nodes.size(); ++node)
      for (int band = bandOf(rectOf(node).top()); band <= bandOf(rectOf(node).bottom()); ++band)
        bands_[band].push_back(node);
  }

  std::vector<std::string> inspect() && {
    for (Index node = 0; node < geometry_.nodes.size(); ++node)
      inspectNode(node);
    std::vector<bool> seen(geometry_.wires.size());
    for (Index edge = 0; edge < request_.edges.size(); ++edge) {
      inspectEnds(edge);
      for (Index wire = edge; wire != layout::none && !seen[wire];
           wire = geometry_.wires[wire].next) {
        seen[wire] = true;
        inspectWire(wire, edge);
      }
    }
    return std::move(faults_);
  }

private:
  static int bandOf(double y) { return static_cast<int>(y / 200); }
  QRectF rectOf(Index node) const { return views::toRect(geometry_.nodes[node]); }

  std::string nameOf(Index node) const {
    return sheet_.replay->trace()[sheet_.nodes[node].entity].llvmLabel + "#" + std::to_string(node);
  }
  void blame(Index edge, const std::string& fault) {
    faults_.push_back(nameOf(request_.edges[edge].from) + " → " + nameOf(request_.edges[edge].to) +
                      " " + fault);
  }

  bool isIn(Index node, Index loop) const {
    Index around = request_.nodes[node].loop;
    while (around != layout::none && around != loop)
      around = request_.loopParents[around];
    return around == loop;
  }

  void inspectNode(Index node) {
    const QRectF rect = rectOf(node);
    for (int band = bandOf(rect.top()); band <= bandOf(rect.bottom()); ++band)
      for (const Index other : bands_[band])
        if (other < node && rectOf(other).intersects(rect))
          faults_.push_back(nameOf(node) + " overlaps " + nameOf(other));
    for (Index loop = 0; loop < geometry_.loops.size(); ++loop) {
      const QRectF area = views::toRect(geometry_.loops[loop]);
      if (isIn(node, loop) ? !area.contains(rect) : area.intersects(rect))
        faults_.push_back(nameOf(node) + " is on the wrong side of a loop's border");
    }
  }

  void inspectEnds(Index edge) {
    const auto [from, to, isLabelled] = request_.edges[edge];
    const std::vector<Point> route = geometry_.route(edge);
    const auto touches = [&](Point point, Index node) {
      return rectOf(node).adjusted(-0.1, -0.1, 0.1, 0.1).contains(point.x, point.y);
    };
    if (route.size() < 2 || !touches(route.front(), from) || !touches(route.back(), to))
      blame(edge, "does not join its ends");
  }

  void inspectWire(Index wire, Index edge) {
    const std::vector<Point>& points = geometry_.wires[wire].points;
    if (const Index next = geometry_.wires[wire].next; next != layout::none) {
      const Point start = geometry_.wires[next].points.front();
      if (std::hypot(start.x - points.back().x, start.y - points.back().y) > 0.01)
        blame(edge, "has a gap");
    }
    for (std::size_t index = 1; index < points.size(); ++index) {
      const QRectF stretch = QRectF(QPointF(points[index - 1].x, points[index - 1].y),
                                    QPointF(points[index].x, points[index].y))
                                 .normalized()
                                 .adjusted(-0.1, -0.1, 0.1, 0.1);
      for (int band = bandOf(stretch.top()); band <= bandOf(stretch.bottom()); ++band)
        for (const Index node : bands_[band])
          if (rectOf(node).adjusted(1, 1, -1, -1).intersects(stretch))
            blame(edge, "passes through " + nameOf(node));
    }
  }

  const views::Sheet& sheet_;
  const layout::Request& request_;
  const layout::Geometry& geometry_;
  /// The nodes that reach into each horizontal band.
  std::map<int, std::vector<Index>> bands_;
  std::vector<std::string> faults_;
};

} // namespace

views::Drawing drawingAt(const std::shared_ptr<const trace::Replay>& replay, trace::StepIndex step,
                         views::Subject subject, trace::Notation notation, layout::Dot& dot) {
  const auto sheet =
      std::make_shared<views::Sheet>(views::sheetAt({replay, step}, subject, notation));
  return {sheet, std::make_shared<layout::Geometry>(layOut(sheet->request, dot))};
}

std::vector<std::string> faultsOf(const views::Drawing& drawing) {
  return Inspector(drawing).inspect();
}

std::vector<std::string> overflowsOf(const views::Scene& scene) {
  using namespace views;
  std::vector<std::string> overflows;
  for (const Box& box : scene.boxes) {
    const auto check = [&](const Runs& runs, const QString& badge, double indent, Face face) {
      if (indent + widthOf(joined(runs), face) + badgeWidth(badge) > box.rect.width() - 4)
        overflows.push_back((joined(runs) + " " + badge).toStdString());
    };
    // A fold has its badge on a line of its own.
    const bool isFold = box.shape == Shape::Fold;
    check(box.title, isFold ? "" : box.badge, 4,
          box.shape == Shape::Tag ? faces::badge : faces::code);
    check({}, box.badge, 4, faces::code);
    const std::vector<Row> rows = scene.rowsOf(box);
    for (const Row& row : rows)
      check(row.runs, row.badge, rowIndent(scene), faces::code);
    if (!rows.empty() && scene.rowRect(box, rows.size() - 1).bottom() > box.rect.bottom())
      overflows.push_back("the rows of " + joined(box.title).toStdString());
  }
  return overflows;
}

} // namespace passlab::test
