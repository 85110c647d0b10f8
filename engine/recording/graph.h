// A diagram beside the CFG, such as the dominator tree.
#pragma once

#include "engine/recording/tracer.h"

namespace passlab {

using trace::LinkStyle;

/// The graph outlives this handle, for as long as its kind is valid. A node is a block, a value or
/// an entity from `Tracer::newEntity`; labels are anything that a tracer can show.
class Graph {
public:
  /// Takes the graph as it stands.
  Graph(Tracer trace, const GraphKind& kind) : trace_(trace) {
    if (trace) [[unlikely]]
      open(kind);
  }

  void clear() const {
    trace_.ifOn([&] { trace_.record(trace::ClearGraph{id_}); });
  }

  /// Adds a node, or gives it another label and note. Its members stay.
  template <class Key, class Label, class Note = std::string_view>
  void node(const Key& key, const Label& label, const Note& note = {}) const {
    trace_.ifOn([&] {
      trace_.record(trace::PutNode{id_, idOf(key), trace_.intern(label), trace_.intern(note)});
    });
  }
  /// Adds a line inside a node.
  template <class Key, class Member>
  void member(const Key& key, const Member& member) const {
    trace_.ifOn([&] { trace_.record(trace::AddMember{id_, idOf(key), trace_.intern(member)}); });
  }
  template <class Key>
  void remove(const Key& key) const {
    trace_.ifOn([&] { trace_.record(trace::RemoveNode{id_, idOf(key)}); });
  }

  /// Branches and arrows run downwards where they can.
  template <class From, class To, class Label = std::string_view>
  void link(const From& from, const To& to, LinkStyle style, const Label& label = {}) const {
    trace_.ifOn([&] {
      trace_.record(trace::PutLink{id_, {idOf(from), idOf(to), style}, trace_.intern(label)});
    });
  }
  template <class From, class To>
  void unlink(const From& from, const To& to, LinkStyle style) const {
    trace_.ifOn([&] { trace_.record(trace::RemoveLink{id_, {idOf(from), idOf(to), style}}); });
  }

private:
  void open(const GraphKind& kind);
  EntityId idOf(const llvm::Value* value) const { return trace_.entity(value); }
  static EntityId idOf(EntityId entity) { return entity; }

  Tracer trace_;
  trace::GraphId id_{};
};

} // namespace passlab
