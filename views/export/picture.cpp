#include "views/export/picture.h"

#include <QPaintEngine>

#include <array>
#include <charconv>
#include <cmath>

namespace passlab::views {
namespace {

/// Qt hands an engine its rounded rectangles as paths.
std::optional<double> radiusOf(const QPainterPath& path) {
  constexpr int elementsOfRounded = 17;
  if (path.elementCount() != elementsOfRounded)
    return std::nullopt;
  const QRectF rect = path.controlPointRect();
  const double radius = path.elementAt(0).y - rect.top();
  QPainterPath rounded;
  rounded.addRoundedRect(rect, radius, radius);
  for (int index = 0; index < elementsOfRounded; ++index)
    if ((QPointF(rounded.elementAt(index)) - path.elementAt(index)).manhattanLength() > 1)
      return std::nullopt;
  return radius;
}

/// Sentences are painted word by word, but should be selected and searched as lines.
bool join(Label& first, const Label& second) {
  if (first.face != second.face || first.ink != second.ink || first.start.y() != second.start.y() ||
      first.text.isRightToLeft() || second.text.isRightToLeft())
    return false;
  const double gap = second.start.x() - first.start.x() - first.width;
  const bool touches = std::abs(gap) < 0.5;
  if (!touches && std::abs(gap - widthOf(" ", first.face)) > 0.5)
    return false;
  first.text += touches ? second.text : " " + second.text;
  first.width += gap + second.width;
  return true;
}

class Recorder final : public QPaintEngine, public QPaintDevice {
public:
  Recorder() : QPaintEngine(AllFeatures) {}

  std::vector<Layer> take() { return std::move(layers_); }

  QPaintEngine* paintEngine() const override { return const_cast<Recorder*>(this); }
  bool begin(QPaintDevice* /*device*/) override { return true; }
  bool end() override { return true; }
  Type type() const override { return User; }
  void updateState(const QPaintEngineState& /*state*/) override {}
  void drawPixmap(const QRectF& /*to*/, const QPixmap& /*pixmap*/,
                  const QRectF& /*from*/) override {
    throw std::logic_error("an exported page holds no bitmaps");
  }

  void drawPath(const QPainterPath& path) override { add(path, radiusOf(path), true); }

  using QPaintEngine::drawRects;
  void drawRects(const QRectF* rects, int count) override {
    for (const QRectF& rect : std::span(rects, count)) {
      QPainterPath path;
      path.addRect(rect);
      add(path, 0, true);
    }
  }

  using QPaintEngine::drawPolygon;
  void drawPolygon(const QPointF* points, int count, PolygonDrawMode mode) override {
    QPainterPath path;
    path.addPolygon(QList<QPointF>(points, points + count));
    if (mode != PolylineMode)
      path.closeSubpath();
    add(path, std::nullopt, mode != PolylineMode);
  }

  void drawTextItem(const QPointF& start, const QTextItem& item) override {
    const QFont& font = painter()->font();
    Label label{
        start, item.width(), item.text(),
        Face{font.styleHint() == QFont::Monospace, font.pixelSize(), font.weight() > QFont::Normal},
        painter()->pen().color()};
    std::vector<Mark>& marks = layer().marks;
    Label* last = marks.empty() ? nullptr : std::get_if<Label>(&marks.back());
    if (!(last && join(*last, label)) && !label.text.trimmed().isEmpty())
      marks.emplace_back(std::move(label));
  }

protected:
  int metric(PaintDeviceMetric metric) const override {
    return metric == PdmDevicePixelRatio            ? 1
           : metric == PdmDevicePixelRatioScaled    ? static_cast<int>(devicePixelRatioFScale())
           : metric == PdmDpiX || metric == PdmDpiY ? dotsPerInch_
                                                    : 1 << 24;
  }

private:
  Layer& layer() {
    const QTransform& transform = painter()->worldTransform();
    const QRectF clip =
        painter()->hasClipping() ? transform.mapRect(painter()->clipBoundingRect()) : QRectF();
    if (layers_.empty() || layers_.back().transform != transform || layers_.back().clip != clip)
      layers_.push_back({transform, clip});
    return layers_.back();
  }

  void add(const QPainterPath& path, std::optional<double> radius, bool isFilled) {
    Figure figure{path, radius};
    if (isFilled && painter()->brush().style() != Qt::NoBrush)
      figure.fill = painter()->brush().color();
    if (const QPen& pen = painter()->pen(); pen.style() != Qt::NoPen) {
      figure.stroke = pen.color();
      figure.strokeWidth = pen.widthF();
      // A square cap lengthens each dash, and the formats have only flat ones.
      double cap = pen.capStyle() == Qt::FlatCap ? 0 : 1;
      for (const double length : pen.dashPattern())
        figure.dashes << (length + std::exchange(cap, -cap)) * pen.widthF();
    }
    layer().marks.emplace_back(std::move(figure));
  }

  /// A bitmap's, so that text is measured as on the screen.
  const int dotsPerInch_ = QImage(1, 1, QImage::Format_RGB32).logicalDpiX();
  std::vector<Layer> layers_;
};

QRectF extentOf(const Mark& mark) {
  if (const auto* figure = std::get_if<Figure>(&mark))
    return figure->path.controlPointRect().adjusted(-1, -1, 1, 1);
  const auto& label = std::get<Label>(mark);
  return {label.start.x(), label.start.y() - label.face.pixels, label.width,
          1.25 * label.face.pixels};
}

std::vector<Layer> record(const Page& page) {
  Recorder recorder;
  QPainter painter(&recorder);
  paintPage(painter, page);
  return recorder.take();
}

} // namespace

std::shared_ptr<const std::vector<Layer>> layersOf(const Page& page) {
  return page.layers ? page.layers : std::make_shared<std::vector<Layer>>(record(page));
}

Page cropped(Page page) {
  constexpr double margin = 8;
  if (page.isSlide())
    return page;
  std::vector<Layer> layers = record(page);
  QRectF drawn;
  for (const Layer& layer : layers)
    for (const Mark& mark : layer.marks)
      drawn |= layer.transform.mapRect(extentOf(mark));
  const QPointF origin = page.area.topLeft();
  page.area = drawn.translated(origin).adjusted(-margin, -margin, margin, margin).toAlignedRect();
  const QPointF shift = origin - page.area.topLeft();
  for (Layer& layer : layers) {
    layer.transform *= QTransform::fromTranslate(shift.x(), shift.y());
    layer.clip.translate(shift);
  }
  page.layers = std::make_shared<std::vector<Layer>>(std::move(layers));
  return page;
}

QByteArray decimal(double number) {
  // Adding zero turns -0 into 0.
  const double rounded = std::round(number * 100) / 100 + 0.0;
  std::array<char, 32> digits{};
  const char* end =
      std::to_chars(digits.begin(), digits.end(), rounded, std::chars_format::fixed).ptr;
  return {digits.data(), end - digits.data()};
}

QByteArray pathText(const QPainterPath& path, const PathSyntax& syntax) {
  QByteArray text;
  for (int index = 0; index < path.elementCount();) {
    const QPainterPath::Element start = path.elementAt(index);
    for (const char* letter = start.isMoveTo()   ? syntax.move
                              : start.isLineTo() ? syntax.line
                                                 : syntax.curve;
         *letter; ++letter)
      if (*letter == '%') {
        const QPointF point = path.elementAt(index++);
        text += decimal(point.x()) + syntax.comma + decimal(point.y());
      } else {
        text += *letter;
      }
  }
  return text;
}

} // namespace passlab::views
