#include "views/export/svg.h"

#include "views/export/export.h"

#include <QXmlStreamWriter>

namespace passlab::views {
namespace {

constexpr PathSyntax svgPath{"M%", "L%", "C% % %", " "};

/// After our own fonts come others that are no wider, for readers that ignore `textLength`.
constexpr const char* codeFonts = "JetBrains Mono, DejaVu Sans Mono, Menlo, Consolas, monospace";
constexpr const char* proseFonts = "Inter, Helvetica, Arial, Liberation Sans, sans-serif";

QByteArray paintOf(const QColor& colour) {
  return colour.isValid() ? colour.name().toLatin1() : "none";
}

Attributes placeOf(const QRectF& rect) {
  return {{"x", decimal(rect.x())},
          {"y", decimal(rect.y())},
          {"width", decimal(rect.width())},
          {"height", decimal(rect.height())}};
}

Element figureElement(const Figure& figure) {
  Element element{figure.radius ? "rect" : "path", {{"fill", paintOf(figure.fill)}}};
  if (figure.radius)
    element.place = placeOf(figure.path.controlPointRect());
  else
    element.place = {{"d", pathText(figure.path, svgPath)}};
  if (figure.radius > 0)
    element.look.emplace_back("rx", decimal(*figure.radius));
  if (figure.stroke.isValid()) {
    element.look.emplace_back("stroke", paintOf(figure.stroke));
    element.look.emplace_back("stroke-width", decimal(figure.strokeWidth));
  }
  QByteArrayList dashes;
  std::ranges::transform(figure.dashes, std::back_inserter(dashes), decimal);
  if (!dashes.empty())
    element.look.emplace_back("stroke-dasharray", dashes.join(' '));
  return element;
}

Element labelElement(const Label& label) {
  // With its length given, text stays in its box whichever font stands in.
  Element element{"text",
                  {{"font-family", label.face.isCode ? codeFonts : proseFonts},
                   {"font-size", decimal(label.face.pixels)},
                   {"fill", paintOf(label.ink)},
                   {"lengthAdjust", "spacingAndGlyphs"}},
                  {{"x", decimal(label.start.x())},
                   {"y", decimal(label.start.y())},
                   {"textLength", decimal(label.width)}},
                  label.text};
  if (label.face.isBold)
    element.look.emplace_back("font-weight", label.face.isCode ? "700" : "600");
  return element;
}

void open(QXmlStreamWriter& xml, const char* tag, const Attributes& attributes) {
  xml.writeStartElement(tag);
  for (const auto& [name, value] : attributes)
    xml.writeAttribute(name, value);
}

void write(QXmlStreamWriter& xml, Element element) {
  // Most text is code, and inherits its fonts from the root.
  std::ranges::copy_if(element.look, std::back_inserter(element.place),
                       [](const auto& attribute) { return attribute.second != codeFonts; });
  if (element.text != element.text.simplified())
    element.place.emplace_back("xml:space", "preserve");
  open(xml, element.tag, element.place);
  if (!element.text.isEmpty())
    xml.writeCharacters(element.text);
  xml.writeEndElement();
}

void write(QXmlStreamWriter& xml, const Layer& layer, const QByteArray& id) {
  if (!layer.clip.isNull()) {
    open(xml, "clipPath", {{"id", id}});
    write(xml, {"rect", {}, placeOf(layer.clip)});
    xml.writeEndElement();
    open(xml, "g", {{"clip-path", "url(#" + id + ")"}});
  }
  open(xml, "g", {{"transform", transformOf(layer)}});
  for (const Mark& mark : layer.marks)
    write(xml, elementOf(mark));
  xml.writeEndElement();
  if (!layer.clip.isNull())
    xml.writeEndElement();
}

} // namespace

Element elementOf(const Mark& mark) {
  const auto* figure = std::get_if<Figure>(&mark);
  return figure ? figureElement(*figure) : labelElement(std::get<Label>(mark));
}

QByteArray transformOf(const Layer& layer) {
  return "translate(" + decimal(layer.transform.dx()) + " " + decimal(layer.transform.dy()) +
         ") scale(" + QByteArray::number(layer.transform.m11(), 'g', 5) + ")";
}

QByteArray renderSvg(const Page& page) {
  const QByteArray width = decimal(page.area.width());
  const QByteArray height = decimal(page.area.height());
  // Writing to bytes would encode every piece by itself, which is slow.
  QString text;
  QXmlStreamWriter xml(&text);
  xml.setAutoFormatting(true);
  xml.setAutoFormattingIndent(0);
  xml.writeStartDocument();
  // A ligature would show `->` or `<=` as something that the program does not say.
  open(xml, "svg",
       {{"xmlns", "http://www.w3.org/2000/svg"},
        {"width", width},
        {"height", height},
        {"viewBox", "0 0 " + width + " " + height},
        {"font-family", codeFonts},
        {"stroke-linejoin", "round"},
        {"style", "font-variant-ligatures: none"}});
  xml.writeTextElement("title", page.function());
  xml.writeTextElement("desc", page.title() + ". " + page.reason());
  write(xml, {"rect", {{"fill", paintOf(page.theme->paper)}}, placeOf({{}, page.area.size()})});
  int count = 0;
  for (const auto layers = layersOf(page); const Layer& layer : *layers)
    write(xml, layer, "clip" + QByteArray::number(++count));
  xml.writeEndDocument();
  return text.toUtf8();
}

} // namespace passlab::views
