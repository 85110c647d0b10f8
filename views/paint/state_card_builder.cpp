#include "views/diagram/lines.h"
#include "views/paint/state_card.h"

#include <algorithm>
#include <numeric>

namespace passlab::views {
namespace {

using trace::TextId;

constexpr double margin = 12;
constexpr double lineHeight = 24;
constexpr double columnGap = 12;
constexpr std::size_t mostRows = 24;
constexpr std::size_t mostItems = 24;
constexpr Face itemFace{true, 12};

struct Item {
  const trace::Text* text;
  Edit edit = Edit::None;
};

/// A row on both sides of the step. Either is null if it does not exist there.
struct RowPair {
  const trace::Row* before;
  const trace::Row* after;

  const trace::Row& shown() const { return after ? *after : *before; }
  bool isChanged() const { return !before || !after || *before != *after; }
};

/// At most `most` of `size` things, around the one at `focus`.
std::pair<std::size_t, std::size_t> window(std::size_t size, std::size_t focus, std::size_t most) {
  if (size <= most)
    return {0, size};
  const std::size_t begin =
      focus >= size ? 0 : std::min(focus - std::min(focus, most / 2), size - most);
  return {begin, begin + most};
}

class Builder {
public:
  Builder(const Moment& moment, Notation notation, const Theme& theme, double width)
      : moment_(moment),
        trace_(moment.trace()),
        notation_(notation),
        theme_(theme),
        labelWidth_(std::clamp(0.3 * width, 80.0, 150.0)) {
    card_.width = width;
  }

  StateCard build(const Selection& selection) && {
    if (selection.entity() != EntityId::None)
      addSelection(selection);
    for (const auto& [id, table] : moment_.after().tables)
      if (!trace_[id].facts) {
        // In a table that has just been opened, nothing stands out as new.
        const trace::Table* before = moment_.tableBefore(id);
        addTable(trace_[id], before ? *before : table, table);
      }
    card_.height = card_.flows.empty() ? 0 : y_ + 6;
    return std::move(card_);
  }

private:
  Flow& addFlow(double x, double width) {
    return card_.flows.emplace_back(QPointF(x, y_), width - columnGap, lineHeight);
  }
  Flow& addLabelFlow() { return addFlow(margin, labelWidth_); }
  Flow& addValueFlow() { return addFlow(margin + labelWidth_, card_.width - margin - labelWidth_); }

  /// Moves below the flows from `first` on, which stand side by side.
  void endRow(std::size_t first, bool isChanged = false) {
    double height = lineHeight;
    for (std::size_t flow = first; flow < card_.flows.size(); ++flow)
      height = std::max(height, card_.flows[flow].height());
    if (isChanged)
      card_.changed |= QRectF(0, y_, card_.width, height);
    y_ += height;
  }

  void addRule() {
    if (!card_.flows.empty() && (card_.rules.empty() || card_.rules.back() < y_ - 8)) {
      card_.rules.push_back(y_ + 4);
      y_ += 8;
    }
  }

  void addNote(const QString& text, Face face = faces::prose) {
    addFlow(margin, card_.width - margin).addWords(text, face, theme_.mutedInk);
    endRow(card_.flows.size() - 1);
  }

  void addText(Flow& flow, const trace::Text& text, const QColor& ink,
               bool isStruck = false) const {
    for (const Run& run : runsOf(text, trace_, notation_)) {
      bool isFirst = true;
      for (const QString& word : run.text.split(' ')) {
        if (!std::exchange(isFirst, false))
          flow.addSpace(widthOf(" ", itemFace));
        if (!word.isEmpty())
          flow.add({word, itemFace, ink, run.entity, std::nullopt, isStruck});
      }
    }
  }

  void addChips(Flow& flow, const std::vector<Item>& items, const Tone& plain) const {
    const auto edited =
        std::ranges::find_if(items, [](const Item& item) { return item.edit != Edit::None; });
    const auto [begin, end] = window(items.size(), edited - items.begin(), mostItems);
    if (items.empty())
      flow.addWords("none", faces::prose, theme_.mutedInk);
    if (begin > 0)
      flow.addWords(QString("%1 more … ").arg(begin), faces::prose, theme_.mutedInk);
    for (const auto& [text, edit] : std::span(items).subspan(begin, end - begin)) {
      const EntityId entity =
          text->mentions.empty() ? EntityId::None : text->mentions[0].name.entity;
      const QString words = stringOf(*text, trace_, notation_);
      if (widthOf(words, itemFace) > card_.width - labelWidth_ - 4 * margin) {
        addText(flow, *text, edit == Edit::Added ? theme_.added.ink : theme_.ink,
                edit == Edit::Removed);
      } else {
        const Tone& tone = edit == Edit::Added     ? theme_.added
                           : edit == Edit::Removed ? theme_.current
                                                   : plain;
        // Before a number, a plus would read as its sign.
        const bool hasPlus = edit == Edit::Added && entity != EntityId::None;
        flow.add({(hasPlus ? "+ " : "") + words, itemFace, theme_.ink, entity, tone,
                  edit == Edit::Removed});
      }
      flow.addSpace(5);
    }
    if (end < items.size())
      flow.addWords(QString("… %1 more").arg(items.size() - end), faces::prose, theme_.mutedInk);
  }

  Tone blank() const { return {theme_.paper, theme_.plain.stroke}; }

  void addSelection(const Selection& selection) {
    addLabelFlow().addWords("Selected", faces::prose, theme_.mutedInk);
    addValueFlow().add({stringOf(trace::Text{} << selection.entity(), trace_, notation_),
                        faces::code.bold(), theme_.selected.ink, selection.entity()});
    endRow(0);
    for (const Fact& fact : selection.facts()) {
      std::vector<Item> items;
      items.reserve(fact.items.size());
      for (const trace::Text& text : fact.items)
        items.push_back({&text});
      addLabelFlow().addWords(displayed(fact.title), faces::prose, theme_.mutedInk);
      addChips(addValueFlow(), items,
               fact.relation == Relation::Descendant ? theme_.selected
               : fact.relation == Relation::Fact     ? Tone{theme_.paper, theme_.selected.stroke}
                                                     : blank());
      endRow(card_.flows.size() - 2);
    }
    addRule();
  }

  /// The items before the step, those that went marked so, and then those that came.
  std::vector<Item> itemsOf(RowPair row) const {
    std::span<const TextId> before = row.before ? row.before->items : std::span<const TextId>();
    std::span<const TextId> after = row.after ? row.after->items : std::span<const TextId>();
    std::vector<Item> items;
    items.reserve(before.size() + after.size());
    for (; !before.empty() && !after.empty() && before[0] == after[0]; after = after.subspan(1)) {
      items.push_back({&trace_[before[0]]});
      before = before.subspan(1);
    }
    std::unordered_map<TextId, int> unmatched;
    for (const TextId text : after)
      ++unmatched[text];
    for (const TextId text : before)
      items.push_back({&trace_[text], unmatched[text]-- > 0 ? Edit::None : Edit::Removed});
    for (const TextId text : after)
      if (unmatched[text]-- > 0)
        items.push_back({&trace_[text], Edit::Added});
    return items;
  }

  void addTable(const trace::TableKind& kind, const trace::Table& before,
                const trace::Table& after) {
    std::vector<RowPair> rows;
    for (const auto& [arrival, row] : before.rows)
      if (&before != &after && !after.find(row.key))
        rows.push_back({&row, nullptr});
    // A table that starts afresh does not keep its old rows on show.
    if (rows.size() > 2 || (rows.size() == before.rows.size() && !after.rows.empty()))
      rows.clear();
    for (const auto& [arrival, row] : after.rows)
      rows.push_back({&before == &after ? &row : before.find(row.key), &row});

    const bool isOneList =
        rows.empty() || (rows.size() == 1 && rows[0].shown().key == TextId::Empty);
    if (isOneList) {
      addLabelFlow().addWords(displayed(kind.title), faces::prose, theme_.mutedInk);
      addChips(addValueFlow(), rows.empty() ? std::vector<Item>() : itemsOf(rows[0]), blank());
      endRow(card_.flows.size() - 2, !rows.empty() && rows[0].isChanged());
      return;
    }

    const auto changed = std::ranges::find_if(rows, &RowPair::isChanged);
    const auto [begin, end] = window(rows.size(), changed - rows.begin(), mostRows);
    const auto shown = std::span(rows).subspan(begin, end - begin);
    addRule();
    addNote(displayed(kind.title), {false, 12, true});
    const std::vector<double> widths = columnWidths(kind, shown);
    addHeadings(kind, widths);
    if (begin > 0)
      addNote(QString("%1 more above").arg(begin));
    for (const RowPair& row : shown) {
      addRow(row, widths);
      addNumberLine(row, shown);
    }
    if (end < rows.size())
      addNote(QString("%1 more below").arg(rows.size() - end));
    addRule();
  }

  /// Empty for a table of lists.
  std::vector<double> columnWidths(const trace::TableKind& kind,
                                   std::span<const RowPair> rows) const {
    std::vector<double> widths;
    widths.reserve(kind.columns.size());
    for (const std::string& heading : kind.columns)
      widths.push_back(widthOf(displayed(heading), faces::badge));
    for (const RowPair& row : rows)
      for (std::size_t column = 0; column < widths.size(); ++column)
        widths[column] = std::max(
            widths[column],
            widthOf(stringOf(trace_[cellOf(&row.shown(), column)], trace_, notation_), itemFace));
    for (double& width : widths)
      width += columnGap + 1;

    // The widest columns give way until all fit; then all share what is spare.
    const double room = card_.width - margin;
    const auto total = [&] { return std::accumulate(widths.begin(), widths.end(), 0.0); };
    while (!widths.empty() && total() > room) {
      double& widest = *std::ranges::max_element(widths);
      widest -= std::max(4.0, (widest - room) / 2);
    }
    if (!widths.empty())
      widths[0] += std::clamp(labelWidth_ - widths[0], 0.0, (room - total()) / widths.size());
    const double spare = room - total();
    for (std::size_t column = 1; column < widths.size(); ++column)
      widths[column] += spare / (widths.size() - 1);
    return widths;
  }

  static TextId cellOf(const trace::Row* row, std::size_t column) {
    if (!row || column > row->items.size())
      return TextId::Empty;
    return column == 0 ? row->key : row->items[column - 1];
  }

  void addHeadings(const trace::TableKind& kind, const std::vector<double>& widths) {
    double x = margin;
    for (std::size_t column = 0; column < widths.size(); x += widths[column++])
      addFlow(x, widths[column])
          .add({displayed(kind.columns[column]), {false, 11}, theme_.mutedInk});
    y_ += widths.empty() ? 0 : lineHeight - 4;
  }

  void addRow(RowPair row, const std::vector<double>& widths) {
    const std::size_t first = card_.flows.size();
    addText(addFlow(margin, widths.empty() ? labelWidth_ : widths[0]), trace_[row.shown().key],
            row.before ? theme_.ink : theme_.added.ink, !row.after);
    if (widths.empty())
      addChips(addValueFlow(), itemsOf(row), blank());
    double x = margin;
    for (std::size_t column = 1; column < widths.size(); ++column) {
      Flow& flow = addFlow(x += widths[column - 1], widths[column]);
      const TextId old = cellOf(row.before, column);
      const TextId now = cellOf(row.after, column);
      if (old != now && old != TextId::Empty) {
        addText(flow, trace_[old], theme_.mutedInk, true);
        flow.addWords(now == TextId::Empty ? "" : " → ", itemFace, theme_.mutedInk);
      }
      addText(flow, trace_[now], old == now ? theme_.ink : theme_.added.ink);
    }
    if (row.isChanged())
      card_.bands.emplace_back(0, y_, card_.width, 0);
    endRow(first, row.isChanged());
    if (row.isChanged())
      card_.bands.back().setBottom(y_);
  }

  void addNumberLine(const RowPair& row, std::span<const RowPair> rows) {
    if (row.shown().bars.empty())
      return;
    NumberLine line{.scale = row.shown().bars.front(),
                    .bars = row.shown().bars,
                    .role = row.isChanged() ? Role::Added : Role::Plain};
    for (const RowPair& other : rows)
      for (const trace::Interval& bar : other.shown().bars) {
        line.scale = {std::min(line.scale.low, bar.low), std::max(line.scale.high, bar.high)};
        line.showsScale = &other == &row;
      }
    const double height = line.showsScale ? 28 : 12;
    line.rect = {margin + 4, y_, card_.width - 2 * margin - 8, height};
    if (row.isChanged())
      card_.changed |= line.rect;
    card_.numberLines.push_back(std::move(line));
    y_ += height;
  }

  const Moment& moment_;
  const trace::Trace& trace_;
  Notation notation_;
  const Theme& theme_;
  double labelWidth_;
  StateCard card_;
  double y_ = 6;
};

} // namespace

StateCard stateCardOf(const Moment& moment, const Selection& selection, Notation notation,
                      const Theme& theme, double width) {
  return Builder(moment, notation, theme, std::max(width, 200.0)).build(selection);
}

} // namespace passlab::views
