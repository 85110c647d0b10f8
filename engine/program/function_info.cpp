#include "engine/program/function_info.h"

#include "engine/program/input.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Demangle/Demangle.h>

namespace passlab {
namespace {

/// Whether `title` is `name` and a parameter list. A lambda or a local class has the title of its
/// enclosing function as a prefix, as in `f(int)::$_0::operator()() const`.
bool hasQualifiedName(llvm::StringRef title, std::string_view name) {
  if (!title.consume_front(name) || !title.starts_with("("))
    return false;
  int depth = 0;
  return !title
              .drop_until([&](char character) {
                depth += character == '(' ? 1 : character == ')' ? -1 : 0;
                return depth == 0;
              })
              .contains("::");
}

/// Whether `name` is the function's name without result type, template arguments and ABI tags, and
/// with any number of its outer scopes left out.
bool hasPartialName(const std::string& symbol, std::string_view name) {
  llvm::ItaniumPartialDemangler demangler;
  if (demangler.partialDemangle(symbol.c_str()) || !demangler.isFunction())
    return false;
  const auto toString = [](char* buffer) {
    const std::unique_ptr<char, decltype(&std::free)> owner(buffer, std::free);
    return std::string(buffer ? buffer : "");
  };
  const std::string qualified =
      std::format("::{}::{}", toString(demangler.getFunctionDeclContextName(nullptr, nullptr)),
                  toString(demangler.getFunctionBaseName(nullptr, nullptr)));
  return qualified.ends_with(std::format("::{}", name));
}

/// The variants of a constructor or destructor share a title; only the first is returned.
std::vector<const FunctionInfo*>
findMatches(const std::vector<FunctionInfo>& functions,
            llvm::function_ref<bool(const FunctionInfo&)> isMatch) {
  std::vector<const FunctionInfo*> matches;
  llvm::DenseSet<llvm::StringRef> titles;
  for (const FunctionInfo& function : functions)
    if (isMatch(function) && titles.insert(function.title).second)
      matches.push_back(&function);
  return matches;
}

} // namespace

const FunctionInfo& findFunction(const std::vector<FunctionInfo>& functions,
                                 std::string_view name) {
  for (const FunctionInfo& function : functions)
    if (function.symbol == name || "@" + function.symbol == name)
      return function;

  auto matches = findMatches(functions, [&](auto& function) { return function.title == name; });
  if (matches.empty())
    matches = findMatches(functions,
                          [&](auto& function) { return hasQualifiedName(function.title, name); });
  if (matches.empty())
    matches = findMatches(functions, [&](auto& function) {
      return function.sourceLine != 0 && hasPartialName(function.symbol, name);
    });
  if (matches.size() == 1)
    return *matches.front();

  const std::string quoted = "'" + std::string(name) + "'";
  if (matches.empty())
    throw InputError("the program defines no function " + quoted);
  const auto titles = llvm::map_range(matches, [](const FunctionInfo* f) { return f->title; });
  throw InputError(quoted + " can mean " + llvm::join(titles, " or "));
}

} // namespace passlab
