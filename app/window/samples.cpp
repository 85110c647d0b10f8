#include "app/window/samples.h"

#include "engine/pipeline/pass_table.h"
#include "views/diagram/type.h"

#include <QDir>
#include <QResource>

namespace passlab {

std::vector<views::PassCard> passCards() {
  std::vector<views::PassCard> cards;
  for (const PassDescription* pass : passTable()) {
    views::PassCard card{std::string(pass->name), views::displayed(pass->title),
                         views::displayed(pass->question)};
    const QDir folder(":/samples/" + views::displayed(pass->name));
    for (const QFileInfo& file : folder.entryInfoList(QDir::Files, QDir::Size | QDir::Reversed)) {
      // The first line is a comment that says what the program shows.
      const QString text = QString::fromStdString(readSample(file.filePath()).contents);
      card.samples.push_back(
          {file.filePath(), file.fileName(), text.section('\n', 0, 0).section(' ', 1)});
    }
    cards.push_back(std::move(card));
  }
  return cards;
}

SourceFile readSample(const QString& path) {
  const std::string name = QFileInfo(path).fileName().toStdString();
  return {name, languageOf(name).value(), QResource(path).uncompressedData().toStdString()};
}

} // namespace passlab
