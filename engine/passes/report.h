// Collects one pass's results for `analyze`, as text or as JSON.
//
// A result type has two functions beside it:
//   void writeJson(llvm::json::OStream&, const Result&, const Names&);
//   void writeText(llvm::raw_ostream&, const Result&, const Names&);
#pragma once

#include "engine/passes/pass_report.h"
#include "engine/program/names.h"

#include <llvm/Support/JSON.h>

#include <chrono>

namespace passlab {

class Report {
public:
  using Clock = std::chrono::steady_clock;

  /// Reports on the function `only`, or on all if that is null.
  Report(const llvm::Module& module, ReportFormat format, const llvm::Function* only);

  bool isWanted() const { return format_ != ReportFormat::None; }
  bool wants(const llvm::Function& function) const {
    return isWanted() && (!only_ || only_ == &function);
  }
  /// The spellings of this moment. A pass that edits a function takes them before it starts.
  Names namesOf(const llvm::Function& function) const;

  template <class Result>
  void add(const llvm::Function& function, const Result& result) {
    if (wants(function))
      collected_.functions.push_back({symbolOf(function), render(result, &function)});
  }
  template <class Result>
  void addForModule(const Result& result) {
    if (isWanted())
      collected_.module = render(result, nullptr);
  }

  /// The time since this object was made counts as the pass's, less that spent on writing.
  PassReport finish(std::string_view pass) &&;

private:
  template <class Result>
  std::string render(const Result& result, const llvm::Function* function) {
    const Clock::time_point start = Clock::now();
    const Names names = function ? namesOf(*function) : globals_;
    std::string text;
    llvm::raw_string_ostream out(text);
    if (format_ == ReportFormat::Json) {
      llvm::json::OStream json(out);
      writeJson(json, result, names);
    } else {
      writeText(out, result, names);
    }
    started_ += Clock::now() - start;
    return text;
  }

  ReportFormat format_;
  const llvm::Function* only_;
  Names globals_;
  PassReport collected_;
  Clock::time_point started_;
};

/// Writes `"key": ["%a", "%b"]`.
template <class Values>
void writeNames(llvm::json::OStream& json, llvm::StringRef key, const Values& values,
                const Names& names) {
  json.attributeArray(key, [&] {
    for (const llvm::Value* value : values)
      json.value(names(value));
  });
}

/// `%a, %b`, or `none`.
template <class Values>
std::string listNames(const Values& values, const Names& names) {
  std::string list;
  for (const llvm::Value* value : values)
    list += (list.empty() ? "" : ", ") + names(value);
  return list.empty() ? "none" : list;
}

} // namespace passlab
