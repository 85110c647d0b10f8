#include "engine/program/plain_text.h"

#include <llvm/BinaryFormat/Magic.h>
#include <llvm/Support/ConvertUTF.h>

namespace passlab {
namespace {

using namespace std::string_view_literals;

[[noreturn]] void refuse(const SourceFile& file, std::string why) {
  throw InputError(Diagnostic{.file = file.path, .message = std::move(why)});
}

void decode(SourceFile& file) {
  const std::string_view bytes = file.contents;
  const llvm::ArrayRef<char> units(bytes.data(), bytes.size());
  std::string text;
  if (bytes.starts_with("\xFF\xFE\0\0"sv) || bytes.starts_with("\0\0\xFE\xFF"sv)) {
    if (bytes.size() % 4 != 0 || !llvm::convertUTF32ToUTF8String(units, text))
      refuse(file, "the file starts as UTF-32 but is damaged; save it again as UTF-8");
  } else if (llvm::hasUTF16ByteOrderMark(units)) {
    if (bytes.size() % 2 != 0 || !llvm::convertUTF16ToUTF8String(units, text))
      refuse(file, "the file starts as UTF-16 but is damaged; save it again as UTF-8");
  } else {
    return;
  }
  file.contents = std::move(text);
}

} // namespace

bool isBitcode(std::string_view contents) {
  return llvm::identify_magic(contents) == llvm::file_magic::bitcode;
}

void makePlain(SourceFile& file) {
  decode(file);
  std::string& text = file.contents;
  if (text.starts_with("\xEF\xBB\xBF"))
    text.erase(0, 3);
  // DOS marks the end of a file so.
  if (text.ends_with('\x1A'))
    text.pop_back();
  if (std::string_view(text).substr(0, 16).find('\0') != std::string_view::npos)
    refuse(file, "the file is not text: it is binary, or UTF-16 without a byte-order mark; if it "
                 "is a program's source, save it again as UTF-8");
  for (std::size_t at = text.find('\r'); at != std::string::npos; at = text.find('\r', at + 1))
    if (text[at + 1] != '\n')
      text[at] = '\n';
}

} // namespace passlab
