#include "engine/trace/text.h"

namespace passlab::trace {

Text& Text::operator<<(std::string_view more) {
  words += more;
  return *this;
}

Text& Text::operator<<(Name name) {
  mentions.push_back({static_cast<std::uint32_t>(words.size()), name});
  return *this;
}

Text& Text::operator<<(const Text& more) {
  for (const Mention& mention : more.mentions)
    mentions.push_back({static_cast<std::uint32_t>(words.size() + mention.offset), mention.name});
  words += more.words;
  return *this;
}

std::vector<Span> spell(const Text& text, const std::vector<Entity>& entities, Notation notation) {
  std::vector<Span> spans;
  std::size_t done = 0;
  for (const auto& [offset, name] : text.mentions) {
    if (offset > done)
      spans.push_back({text.words.substr(done, offset - done)});
    done = offset;
    const Entity& spelling = entities[static_cast<std::size_t>(name.spelling)];
    spans.push_back({spelling.label(notation), name.entity});
  }
  if (done < text.words.size())
    spans.push_back({text.words.substr(done)});
  return spans;
}

std::string toString(const Text& text, const std::vector<Entity>& entities, Notation notation) {
  std::string result;
  result.reserve(text.words.size() + 12 * text.mentions.size());
  std::size_t done = 0;
  for (const auto& [offset, name] : text.mentions) {
    result.append(text.words, done, offset - done);
    result += entities[static_cast<std::size_t>(name.spelling)].label(notation);
    done = offset;
  }
  result.append(text.words, done);
  return result;
}

} // namespace passlab::trace
