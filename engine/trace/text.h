// Entities, and text that mentions them.
//
// A trace never spells a block or a value inside a string. It mentions the entity, and the view
// spells it in the notation on show, makes it clickable and colours it by its role.
#pragma once

#include <compare>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace passlab::trace {

/// A block, value, set or tree node of one function's trace. An id is never reused.
enum class EntityId : std::uint32_t { None };

enum class EntityKind : std::uint8_t { Block, Integer, Pointer, Value, Function, Other };

enum class Notation : std::uint8_t { Llvm, Textbook };

struct Entity {
  EntityKind kind = EntityKind::Other;
  std::string llvmLabel;
  std::string textbookLabel;
  /// Its line in the user's file, from 1; 0 if it has none there.
  std::uint32_t sourceLine = 0;
  /// What took over its uses when it was erased.
  EntityId replacedBy = EntityId::None;
  /// The same value, before it got this name.
  EntityId formerly = EntityId::None;
  /// An integer's width; 0 for all else.
  std::uint32_t bits = 0;
  bool isParameter = false;

  const std::string& label(Notation notation) const {
    return notation == Notation::Llvm ? llvmLabel : textbookLabel;
  }
};

/// A reference to `entity`, written with the label of `spelling`. The two differ when the cell
/// `%n.addr` goes by its source name `n`, or when an instruction is quoted whole.
struct Name {
  EntityId entity = EntityId::None;
  EntityId spelling = EntityId::None;

  auto operator<=>(const Name&) const = default;
};

struct Mention {
  /// Where in the words the name stands.
  std::uint32_t offset = 0;
  Name name;

  bool operator==(const Mention&) const = default;
};

struct Text {
  std::string words;
  std::vector<Mention> mentions;

  Text& operator<<(std::string_view more);
  Text& operator<<(Name name);
  Text& operator<<(EntityId entity) { return *this << Name{entity, entity}; }
  Text& operator<<(const Text& more);

  bool empty() const { return words.empty() && mentions.empty(); }
  bool operator==(const Text&) const = default;
};

/// A text in its trace's pool. Equal texts have equal ids.
enum class TextId : std::uint32_t { Empty };

/// A run of spelled-out text: one name, or the words between two names.
struct Span {
  std::string text;
  EntityId entity = EntityId::None;
};

std::vector<Span> spell(const Text& text, const std::vector<Entity>& entities, Notation notation);
std::string toString(const Text& text, const std::vector<Entity>& entities, Notation notation);

} // namespace passlab::trace
