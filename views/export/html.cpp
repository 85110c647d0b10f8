// One web page for many steps. Most of a step's marks were in the step before, so each mark is
// written once, where it first appears, and a frame lists its marks by number. `player.html` puts
// them on show.
#include "views/export/export.h"
#include "views/export/svg.h"

#include <QJsonArray>
#include <QJsonDocument>
#include <QJsonObject>
#include <QResource>

namespace passlab::views {
namespace {

/// Numbers things in the order in which they first come.
class Pool {
public:
  int numberOf(const QJsonArray& thing) {
    const QByteArray key = QJsonDocument(thing).toJson(QJsonDocument::Compact);
    if (const auto known = numbers_.constFind(key); known != numbers_.cend())
      return *known;
    // To forget is only to write something twice, and it keeps memory from growing.
    if (constexpr qsizetype mostKnown = 100'000; numbers_.size() == mostKnown)
      numbers_.clear();
    numbers_.insert(key, count_);
    fresh_.append(thing);
    return count_++;
  }

  /// Those that have come since the last call.
  QJsonArray takeFresh() { return std::exchange(fresh_, {}); }

private:
  QHash<QByteArray, int> numbers_;
  int count_ = 0;
  QJsonArray fresh_;
};

QJsonArray toJson(const QRectF& rect) {
  const QRect whole = rect.toRect();
  return {whole.x(), whole.y(), whole.width(), whole.height()};
}

/// Where the step's first subject is on a diagram's page, for the player to scroll to.
QRectF focusOf(const Page& page) {
  for (const EntityId subject : page.moment().subjects())
    if (const QRectF place = page.scene->placeOf(subject); !place.isNull())
      return place.translated(-page.area.topLeft());
  return {};
}

class Frames {
public:
  QByteArray jsonOf(const Page& page) {
    QJsonArray layers;
    for (const auto painted = layersOf(page); const Layer& layer : *painted) {
      QJsonArray entry{QString(transformOf(layer)), runsOf(layer)};
      if (!layer.clip.isNull())
        entry.append(toJson(layer.clip));
      layers.append(entry);
    }
    QJsonArray panels;
    for (const QRectF& panel : page.panels)
      panels.append(toJson(panel));

    QJsonObject frame = addressOf(page.moment());
    frame["title"] = page.title();
    frame["reason"] = page.reason();
    frame["size"] = toJson(QRectF({}, page.area.size()));
    frame["panels"] = panels;
    if (const QRectF focus = page.isSlide() ? QRectF() : focusOf(page); !focus.isNull())
      frame["focus"] = toJson(focus);
    frame["layers"] = layers;
    frame["styles"] = styles_.takeFresh();
    frame["marks"] = marks_.takeFresh();
    // With no `<`, nothing in it can end the element that holds it.
    return QJsonDocument(frame).toJson(QJsonDocument::Compact).replace('<', "\\u003c");
  }

private:
  /// A style is a tag, its fixed attributes, and the names of the others. A mark is a style's
  /// number, the values of those others, and then any text.
  int numberOf(const Element& element) {
    QJsonObject look;
    for (const auto& [name, value] : element.look)
      look[name] = QString(value);
    QJsonArray names;
    QJsonArray mark;
    for (const auto& [name, value] : element.place) {
      names.append(name);
      mark.append(QString(value));
    }
    mark.prepend(styles_.numberOf({element.tag, look, names}));
    if (!element.text.isEmpty())
      mark.append(element.text);
    return marks_.numberOf(mark);
  }

  /// The first number and the length of each run of consecutive numbers.
  QJsonArray runsOf(const Layer& layer) {
    std::vector<std::pair<int, int>> runs;
    for (const Mark& mark : layer.marks)
      if (const int number = numberOf(elementOf(mark));
          !runs.empty() && runs.back().first + runs.back().second == number)
        ++runs.back().second;
      else
        runs.emplace_back(number, 1);
    QJsonArray flat;
    for (const auto& [first, length] : runs)
      flat << first << length;
    return flat;
  }

  /// As `--pass` and `--step` name it.
  QJsonObject addressOf(const Moment& moment) {
    const trace::Trace& trace = moment.trace();
    const trace::PassRun& pass = trace.passOf(moment.step());
    if (counted_ <= pass.steps.first) {
      kinds_.clear();
      counted_ = pass.steps.first;
    }
    for (; counted_ <= moment.step(); ++counted_)
      ++kinds_[trace.kindOf(counted_).name];
    const std::string& kind = trace.kindOf(moment.step()).name;
    return {{"pass", displayed(pass.name)},
            {"number", static_cast<int>(moment.step() - pass.steps.first + 1)},
            {"kind", displayed(kind + ":" + std::to_string(kinds_[kind]))},
            {"chapter", displayed(pass.title + " · " + trace.chapterOf(moment.step()).kind.title)}};
  }

  Pool styles_;
  Pool marks_;
  /// How many steps of each kind the present pass has before the step `counted_`.
  std::map<std::string, int> kinds_;
  StepIndex counted_ = 0;
};

QByteArray headFor(QByteArray head, const Page& first) {
  const Theme& theme = *first.theme;
  for (const auto& [name, colour] :
       {std::pair("$paper", theme.paper), std::pair("$chrome", theme.chrome),
        std::pair("$rule", theme.rule), std::pair("$ink", theme.ink),
        std::pair("$muted", theme.mutedInk), std::pair("$accent", theme.current.stroke)})
    head.replace(name, colour.name().toLatin1());
  return head.replace("$title", first.function().toHtmlEscaped().toUtf8());
}

} // namespace

void writeHtml(QIODevice& device, const Pages& pages) {
  const QByteArray player = QResource(":/player.html").uncompressedData();
  const QByteArray slot = "$frames";
  const qsizetype split = player.indexOf(slot);

  Frames frames;
  bool isFirst = true;
  pages([&](const Page& page) {
    device.write(std::exchange(isFirst, false) ? headFor(player.first(split), page) : ",\n");
    device.write(frames.jsonOf(page));
  });
  device.write(player.sliced(split + slot.size()));
}

} // namespace passlab::views
