// Finds a text in a trace's pool, so that equal texts get equal ids.
//
// Recording asks for every word that it shows. A table with a node for each entry would spend much
// of that time on cache misses, so this one is flat, with open addressing.
#pragma once

#include "engine/trace/text.h"

namespace passlab::trace {

class TextIndex {
public:
  /// Adds the text if it is new. The pool starts with the empty text, and grows in no other way.
  TextId intern(Text text, std::vector<Text>& pool);

private:
  struct Slot {
    std::uint32_t hash = 0;
    /// Empty in a free slot.
    TextId text = TextId::Empty;
  };

  /// The first from the hash's own on that is free or wanted.
  Slot& probe(std::uint32_t hash, auto isWanted);
  void grow();

  /// A power of two of them, at most half in use.
  std::vector<Slot> slots_ = std::vector<Slot>(64);
};

} // namespace passlab::trace
