#include "app/commands/terminal.h"

#include "system/terminal.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/Format.h>

namespace passlab {
namespace {

class JsonOutput : public llvm::raw_ostream {
public:
  JsonOutput() : raw_ostream(/*unbuffered=*/true) {}

private:
  /// The first byte of U+0080 to U+00BF, whose second byte equals the code point.
  static constexpr unsigned char c1LeadByte = 0xC2;

  void write_impl(const char* bytes, std::size_t count) override {
    for (const unsigned char byte : std::string_view(bytes, count)) {
      const bool followsLeadByte = std::exchange(isLeadBytePending_, byte == c1LeadByte);
      if (byte == 0x7F || (followsLeadByte && byte <= 0x9F))
        output_ << "\\u" << llvm::format_hex_no_prefix(byte, 4);
      else if (followsLeadByte)
        output_ << c1LeadByte << byte;
      else if (!isLeadBytePending_)
        output_ << byte;
    }
  }
  std::uint64_t current_pos() const override { return output_.tell(); }

  llvm::raw_ostream& output_ = llvm::outs();
  bool isLeadBytePending_ = false;
};

} // namespace

void writeEscapedLine(llvm::raw_ostream& stream, std::string_view line) {
  stream << os::escapeControlCharacters(line) + "\n";
}

void printError(std::string_view message) {
  std::string indentation;
  for (const llvm::StringRef line : llvm::split(llvm::StringRef(message).rtrim('\n'), '\n'))
    writeEscapedLine(llvm::errs(), std::exchange(indentation, "  ") + line.str());
}

llvm::raw_ostream& getJsonOutput() {
  static JsonOutput output;
  return output;
}

} // namespace passlab
