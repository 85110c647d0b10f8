// Runs `passlab export`, and reads its files with programs that did not write them.
#pragma once

#include "tests/support/files.h"

#include <QDomDocument>
#include <gmock/gmock.h>

namespace passlab::test {

class Export : public testing::Test {
protected:
  using Words = std::vector<std::string>;

  /// Expects it to work. Returns the path of `name` in the scratch folder.
  std::string exportTo(const std::string& name, Words words) const {
    words.insert(words.begin(), {"export", "--quiet", "-o", scratch.path(name)});
    const Finished run = passlab(words);
    EXPECT_EQ(run.status, 0);
    EXPECT_EQ(run.errors + run.output, "");
    return scratch.path(name);
  }

  QByteArray exported(const std::string& ending, const Words& words) const {
    return QByteArray::fromStdString(contentsOf(exportTo("out" + ending, words)));
  }

  static QDomElement parsed(const QByteArray& svg) {
    QDomDocument document;
    EXPECT_TRUE(document.setContent(svg));
    return document.documentElement();
  }

  static std::string wordsIn(const QByteArray& svg) { return parsed(svg).text().toStdString(); }

  /// The text of each page, with single spaces between its words.
  static Words pagesOf(const std::string& pdf) {
    const Finished read = execute({"pdftotext", "-raw", pdf, "-"});
    EXPECT_EQ(read.errors, "");
    Words pages;
    for (const QString& page : QString::fromStdString(read.output).split('\f'))
      pages.push_back(page.simplified().toStdString());
    pages.pop_back();
    return pages;
  }

  /// Hidden ones too.
  Words filesIn(const std::string& folder) const {
    Words names;
    for (const QString& name :
         QDir(scratch.path(folder).c_str())
             .entryList(QDir::AllEntries | QDir::Hidden | QDir::NoDotAndDotDot, QDir::Name))
      names.push_back(name.toStdString());
    return names;
  }

  const std::string sumEven = projectFile("samples/local-refs/sum_even.c");
  const Scratch scratch;
};

} // namespace passlab::test
