// Tables in the state pane, and facts that a selection brings up.
#pragma once

#include "engine/recording/tracer.h"

namespace passlab {

/// Rows of items, by key. Keys and items are anything that a tracer can show.
class Rows {
public:
  /// Sets a row's items, one for each column after the key's.
  template <class Key, class... Items>
  void set(const Key& key, const Items&... items) const {
    trace_.ifOn(
        [&] { trace_.record(trace::SetRow{id_, trace_.intern(key), {trace_.intern(items)...}}); });
  }
  template <class Key, class Range>
  void setList(const Key& key, const Range& items) const {
    if (!trace_) [[likely]]
      return;
    trace::SetRow row{id_, trace_.intern(key)};
    for (const auto& item : items)
      row.items.push_back(trace_.intern(item));
    trace_.record(std::move(row));
  }
  template <class Key, class Item>
  void add(const Key& key, const Item& item) const {
    trace_.ifOn(
        [&] { trace_.record(trace::AddItem{id_, trace_.intern(key), trace_.intern(item)}); });
  }
  /// Removes the last item that reads so.
  template <class Key, class Item>
  void remove(const Key& key, const Item& item) const {
    trace_.ifOn(
        [&] { trace_.record(trace::RemoveItem{id_, trace_.intern(key), trace_.intern(item)}); });
  }
  /// Draws stretches of a number line under the row. A table's rows share one scale.
  template <class Key>
  void setBars(const Key& key, std::vector<trace::Interval> bars) const {
    trace_.ifOn([&] { trace_.record(trace::SetBars{id_, trace_.intern(key), std::move(bars)}); });
  }
  template <class Key>
  void erase(const Key& key) const {
    trace_.ifOn([&] { trace_.record(trace::RemoveRow{id_, trace_.intern(key)}); });
  }
  void clear() const {
    trace_.ifOn([&] { trace_.record(trace::OpenTable{id_}); });
  }

protected:
  explicit Rows(Tracer trace) : trace_(trace) {}

  Tracer trace_;
  trace::TableId id_{};
};

/// On show for as long as it lives. A row with the key "" stands beside the title itself.
class Table : public Rows {
public:
  Table(Tracer trace, std::string_view title, std::initializer_list<std::string_view> columns = {})
      : Rows(trace) {
    if (trace) [[unlikely]]
      open(title, columns);
  }
  Table(const Table&) = delete;
  Table& operator=(const Table&) = delete;
  ~Table() {
    trace_.ifOn([&] { trace_.record(trace::CloseTable{id_}); });
  }

private:
  void open(std::string_view title, std::initializer_list<std::string_view> columns);
};

/// What is known of each block or value, keyed by it: "Frontier", "Range". The rows outlive this
/// object, until they are no longer valid or later facts take the same title.
class Facts : public Rows {
public:
  Facts(Tracer trace, std::string_view title, trace::Validity validity);
};

} // namespace passlab
