#include "engine/passes/ranges/result.h"

#include <llvm/ADT/StringExtras.h>

namespace passlab::ranges {
namespace {

std::string sizeOf(const Range& range) {
  const unsigned bits = range.getBitWidth();
  return llvm::toString(range.isFullSet() ? llvm::APInt::getOneBitSet(bits + 1, bits)
                                          : range.getUpper() - range.getLower(),
                        10, false);
}

/// The least and the greatest of a range that is not empty.
std::pair<std::string, std::string> boundsOf(const Range& range, bool isSigned) {
  return {llvm::toString(isSigned ? range.getSignedMin() : range.getUnsignedMin(), 10, isSigned),
          llvm::toString(isSigned ? range.getSignedMax() : range.getUnsignedMax(), 10, isSigned)};
}

llvm::json::Value boundsAsJson(const Range& range, bool isSigned) {
  if (range.isEmptySet())
    return nullptr;
  const auto [low, high] = boundsOf(range, isSigned);
  return llvm::json::Array{low, high};
}

/// A range that wraps under this reading has two parts.
std::string boundsAsText(const Range& range, bool isSigned) {
  const auto [low, high] = boundsOf(range, isSigned);
  if (isSigned ? range.isSignWrappedSet() : range.isWrappedSet())
    return low + ".." + llvm::toString(range.getUpper() - 1, 10, isSigned) + " and " +
           llvm::toString(range.getLower(), 10, isSigned) + ".." + high;
  return low + ".." + high;
}

} // namespace

void writeJson(llvm::json::OStream& json, const Result& result, const Names& names) {
  json.object([&] {
    json.attributeObject("values", [&] {
      for (const ValueRange& entry : result)
        json.attributeObject(names(entry.value), [&] {
          json.attribute("bits", entry.range.getBitWidth());
          json.attribute("size", sizeOf(entry.range));
          json.attribute("unsigned", boundsAsJson(entry.range, false));
          json.attribute("signed", boundsAsJson(entry.range, true));
          if (entry.basis != Basis::Proved)
            json.attribute("assumption", entry.basis == Basis::Assumed ? "supplied" : "follows");
        });
    });
  });
}

void writeText(llvm::raw_ostream& out, const Result& result, const Names& names) {
  for (const auto& [value, range, basis] : result) {
    out << names(value) << ": i" << range.getBitWidth() << ", ";
    if (range.isFullSet() || range.isEmptySet())
      out << (range.isFullSet() ? "full" : "empty");
    else
      out << "signed " << boundsAsText(range, true) << ", unsigned " << boundsAsText(range, false);
    if (basis != Basis::Proved)
      out << (basis == Basis::Assumed ? " (assumed)" : " (follows from an assumption)");
    out << "\n";
  }
  if (result.empty())
    out << "no integers\n";
}

} // namespace passlab::ranges
