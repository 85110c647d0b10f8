// One pass over the words finds what is used but never defined. Complete IR costs no more than
// that. LLVM's parser can declare missing globals and ignore missing attributes, but it tells
// nobody, and it stops at missing comdats and at debug records, so those are blanked out here.
#include "engine/program/ir_repair.h"

#include "engine/program/ir_reader.h"
#include "engine/program/ir_words.h"
#include "engine/program/limits.h"
#include "engine/program/names.h"

#include <llvm/AsmParser/AsmParserContext.h>

namespace passlab {
namespace {

using llvm::StringRef;
using Words = llvm::SmallVector<StringRef, 16>;

bool isNumbered(StringRef word, char sigil) {
  return word.size() > 1 && word[0] == sigil && llvm::isDigit(word[1]);
}

/// Without its sigil and any quotes.
StringRef bare(StringRef name) {
  return name.drop_front().trim('"');
}

Words wordsOf(StringRef line) {
  Words all;
  IrWords words(line);
  for (StringRef word; !(word = words.next()).empty();)
    all.push_back(word);
  return all;
}

/// "a, b, c and 4 more"
std::string listed(const std::vector<std::string>& items) {
  constexpr std::size_t most = 4;
  const llvm::ArrayRef<std::string> all = items;
  if (all.size() > most)
    return llvm::join(all.take_front(most - 1), ", ") + " and " +
           std::to_string(all.size() - most + 1) + " more";
  return all.size() == 1 ? all[0] : llvm::join(all.drop_back(), ", ") + " and " + all.back();
}

/// The names of one kind, such as globals.
class Namespace {
public:
  void define(StringRef name) { names_[bare(name)].isDefined = true; }
  void use(StringRef name) {
    if (Entry& entry = names_[bare(name)]; entry.firstUse.empty())
      entry.firstUse = name;
  }
  bool defines(StringRef bareName) const { return names_.lookup(bareName).isDefined; }

  /// The first use of each, in the order of the text.
  std::vector<StringRef> missing() const {
    std::vector<StringRef> uses;
    for (const auto& [name, entry] : names_)
      if (!entry.isDefined)
        uses.push_back(entry.firstUse);
    std::ranges::sort(uses, {}, &StringRef::data);
    return uses;
  }

private:
  struct Entry {
    StringRef firstUse;
    bool isDefined = false;
  };
  llvm::DenseMap<StringRef, Entry> names_;
};

struct Survey {
  Namespace globals, attributes, metadata, comdats;
  std::vector<StringRef> hardSpaces;
  bool usesComdats = false;
  /// `)(` never stands in IR, but it does after a demangled name.
  bool mayLackQuotes = false;
  /// Values without any number can account for a gap, which only the parser can tell.
  bool mayHaveGaps = false;

  Namespace* namespaceOf(StringRef word) {
    return word[0] == '@'          ? &globals
           : word[0] == '$'        ? &comdats
           : isNumbered(word, '#') ? &attributes
           : isNumbered(word, '!') ? &metadata
                                   : nullptr;
  }
};

/// Follows the numbers that a function gives to its unnamed arguments, blocks and values.
class Numbering {
public:
  /// Says whether `word` takes a number that may not be the next one.
  bool skips(StringRef before, StringRef word, StringRef after, unsigned depth) {
    if (word == "define") {
      *this = {};
      isInHeading_ = true;
    } else if (isInHeading_ && depth == 1 && before == "{" && isPastName_) {
      isInHeading_ = false;
      next_ += after == ":" ? 0 : 1;
    }
    isPastName_ |= word[0] == '@';
    const bool isValue = isNumbered(word, '%') && (isInHeading_ || after == "=");
    unsigned number = 0;
    if (depth != 1 || !(isValue || after == ":") ||
        word.drop_front(isValue ? 1 : 0).getAsInteger(10, number))
      return false;
    return std::exchange(next_, number + 1) < number;
  }

private:
  unsigned next_ = 0;
  bool isInHeading_ = false;
  bool isPastName_ = false;
};

Survey surveyOf(const SourceFile& file) {
  Survey survey;
  Numbering numbering;
  IrWords words(file.contents);
  bool awaitsName = false;
  unsigned depth = 0;
  for (StringRef before, word = words.next(), after; !word.empty(); before = word, word = after) {
    after = words.next();
    survey.mayHaveGaps |= numbering.skips(before, word, after, depth);
    if (Namespace* names = survey.namespaceOf(word)) {
      if (after == "=" || (word[0] == '@' && std::exchange(awaitsName, false)))
        names->define(word);
      else
        names->use(word);
    } else if (word.size() > 1) {
      awaitsName |= (word == "define" || word == "declare") && after != ":";
      survey.usesComdats |= word == "comdat";
    } else if (StringRef("([{<").contains(word[0])) {
      if (++depth > limits::nesting)
        throw InputError(about(file, word, tooDeeplyNested()));
    } else if (StringRef(")]}>").contains(word[0])) {
      depth -= depth > 0 ? 1 : 0;
      survey.mayLackQuotes |= word == ")" && (after == "(" || after == "const");
    } else if (word == "\xC2" && after == "\xA0") {
      survey.hardSpaces.emplace_back(word.data(), 2);
    }
  }
  return survey;
}

/// The length of a demangled name that opens `text` and is followed by its function's arguments,
/// as in `Shape::area(int) const(ptr %this)`; or 0.
std::size_t demangledLength(StringRef text) {
  std::size_t length = 0;
  int depth = 0;
  for (std::size_t at = 0; at < text.size() && !StringRef("\"@;").contains(text[at]); ++at) {
    depth += text[at] == '(' ? 1 : text[at] == ')' ? -1 : 0;
    StringRef rest = text.substr(at + 1);
    if (text[at] != ')' || depth != 0)
      continue;
    rest.consume_front(" const");
    if (rest.starts_with("("))
      length = text.size() - rest.size();
  }
  return length;
}

class Repairs {
public:
  Repairs(SourceFile& file, Notes& notes) : file_(file), notes_(notes) {}

  void run() {
    Survey survey = surveyOf(file_);
    if (survey.mayLackQuotes && quoteDemangledNames())
      survey = surveyOf(file_);
    if (!survey.hardSpaces.empty())
      note(survey.hardSpaces.front(), "no-break spaces, as web pages have them, count as spaces");
    std::vector<StringRef> globals = survey.globals.missing();
    // LLVM knows its intrinsics, and cannot declare a global that has no name.
    std::erase_if(globals, [](StringRef name) {
      return bare(name).starts_with("llvm.") || isNumbered(name, '@');
    });
    noteMissing(globals, "declaration of", "taken as unknown");
    noteMissing(survey.attributes.missing(), "attributes", "taken as empty");
    const std::vector<StringRef> metadata = survey.metadata.missing();
    noteMissing(metadata, "metadata", "left out");

    blanks_ = survey.hardSpaces;
    if (!metadata.empty())
      dropMetadata(metadata);
    if (survey.usesComdats)
      dropMissingComdats(survey.comdats);
    for (const StringRef part : blanks_)
      std::fill_n(&file_.contents[part.data() - file_.contents.data()], part.size(), ' ');
    if (survey.mayHaveGaps)
      announceNumbers();
  }

private:
  auto lines() const { return llvm::split(file_.contents, '\n'); }

  void note(StringRef part, std::string message) {
    notes_.push_back(about(file_, part, std::move(message)));
  }

  void noteMissing(const std::vector<StringRef>& uses, StringRef what, StringRef remedy) {
    if (!uses.empty())
      note(uses.front(),
           llvm::formatv("missing {0} {1}: {2}", what, listed({uses.begin(), uses.end()}), remedy));
  }

  bool quoteDemangledNames() {
    std::string text;
    const std::size_t earlierNotes = notes_.size();
    for (const StringRef line : lines()) {
      const Words words = wordsOf(line);
      const auto* name = llvm::find_if(words, [](StringRef word) { return word[0] == '@'; });
      const StringRef rest = name == words.end() ? "" : line.substr(name->data() + 1 - line.data());
      const std::size_t length = demangledLength(rest);
      if (length == 0) {
        text += line.str() + "\n";
        continue;
      }
      text += (line.drop_back(rest.size()) + "\"" + rest.take_front(length) + "\"" +
               rest.drop_front(length) + "\n")
                  .str();
      if (notes_.size() == earlierNotes)
        note(*name, "demangled names such as @" + rest.take_front(length).str() +
                        " are read as if they stood in quotes");
    }
    if (notes_.size() == earlierNotes)
      return false;
    file_.contents = std::move(text);
    return true;
  }

  /// The missing nodes, and all that refer to one.
  llvm::DenseSet<StringRef> incompleteNodes(std::vector<StringRef> pending) const {
    llvm::DenseMap<StringRef, std::vector<StringRef>> users;
    for (const StringRef line : lines())
      if (const Words words = wordsOf(line); !words.empty() && isNumbered(words[0], '!'))
        for (const StringRef word : llvm::drop_begin(words))
          if (isNumbered(word, '!'))
            users[word].push_back(words[0]);
    llvm::DenseSet<StringRef> incomplete;
    while (!pending.empty()) {
      const StringRef node = pending.back();
      pending.pop_back();
      if (incomplete.insert(node).second)
        llvm::append_range(pending, users[node]);
    }
    return incomplete;
  }

  void dropMetadata(const std::vector<StringRef>& missing) {
    const llvm::DenseSet<StringRef> incomplete = incompleteNodes(missing);
    for (const StringRef line : lines()) {
      const Words words = wordsOf(line);
      const bool isOnlyMetadata =
          !words.empty() && (words[0][0] == '!' || words[0].starts_with("#dbg_") ||
                             line.contains("@llvm.dbg.") || line.contains(".noalias.scope.decl("));
      for (std::size_t at = 0; at < words.size(); ++at) {
        if (!incomplete.contains(words[at]))
          continue;
        if (isOnlyMetadata) {
          blanks_.push_back(line);
          break;
        }
        // An attachment, such as `, !tbaa !5`.
        if (at >= 2 && words[at - 1][0] == '!')
          blanks_.insert(blanks_.end(), &words[words[at - 2] == "," ? at - 2 : at - 1],
                         &words[at] + 1);
      }
    }
  }

  /// A bare `comdat` means the one that has the global's own name.
  void dropMissingComdats(const Namespace& comdats) {
    const std::size_t earlierBlanks = blanks_.size();
    for (const StringRef line : lines()) {
      const Words words = wordsOf(line);
      const auto* global = llvm::find_if(words, [](StringRef word) { return word[0] == '@'; });
      const auto* use = std::find(global, words.end(), "comdat");
      if (use == words.end())
        continue;
      const bool isNamed = words.end() - use >= 4 && use[1] == "(";
      if (!comdats.defines(bare(isNamed ? use[2] : *global)))
        blanks_.insert(blanks_.end(), use[-1] == "," ? use - 1 : use, use + (isNamed ? 4 : 1));
    }
    if (blanks_.size() > earlierBlanks)
      note(blanks_[earlierBlanks], "missing comdats, which only a linker needs: left out");
  }

  void announceNumbers() {
    llvm::LLVMContext context;
    llvm::AsmParserContext places;
    const std::unique_ptr<llvm::Module> module = readIr(file_, context, places);
    const std::vector<StringRef> text(lines().begin(), lines().end());
    std::vector<std::string> changes;
    StringRef first;
    for (const llvm::Function& function : *module) {
      const Names names(function);
      const auto compare = [&](const llvm::Value& value, std::optional<llvm::FileLocRange> place) {
        if (!place || value.hasName())
          return;
        const StringRef typed = IrWords(text[place->Start.Line].substr(place->Start.Col)).next();
        const std::string spelled = (llvm::isa<llvm::BasicBlock>(value) ? "%" : "") + typed.str();
        if (!isNumbered(spelled, '%') || spelled == names(&value))
          return;
        changes.push_back(spelled + " as " + names(&value));
        first = first.empty() ? typed : first;
      };
      for (const llvm::BasicBlock& block : function) {
        compare(block, places.getBlockLocation(&block));
        for (const llvm::Instruction& instruction : block)
          compare(instruction, places.getInstructionLocation(&instruction));
      }
    }
    if (!changes.empty())
      note(first, "LLVM numbers values without gaps, and so shows " + listed(changes));
  }

  SourceFile& file_;
  Notes& notes_;
  /// Parts of the text that are to become spaces.
  std::vector<StringRef> blanks_;
};

} // namespace

void repairIr(SourceFile& file, Notes& notes) {
  Notes found;
  Repairs(file, found).run();
  std::ranges::sort(found, {},
                    [](const Diagnostic& note) { return std::pair(note.line, note.column); });
  llvm::append_range(notes, found);
}

} // namespace passlab
