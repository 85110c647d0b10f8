#include "views/widgets/lesson_view.h"

#include "views/diagram/type.h"
#include "views/widgets/look.h"
#include "views/widgets/markdown.h"

#include <QAbstractTextDocumentLayout>
#include <QImageReader>
#include <QMouseEvent>
#include <QScrollBar>
#include <QTextBlock>
#include <QTextTable>

namespace passlab::views {
namespace {

/// The property of a picture's format that holds it as it was read.
constexpr int wholePicture = QTextFormat::UserProperty;

/// A stretch of text in one format. Unlike a fragment, it outlasts changes to the document.
struct Stretch {
  QTextCursor cursor;
  QTextCharFormat format;
};

std::vector<Stretch> stretchesOf(const QTextBlock& block) {
  std::vector<Stretch> stretches;
  for (auto part = block.begin(); !part.atEnd(); ++part) {
    QTextCursor cursor(block);
    cursor.setPosition(part.fragment().position());
    cursor.setPosition(cursor.position() + part.fragment().length(), QTextCursor::KeepAnchor);
    stretches.push_back({cursor, part.fragment().charFormat()});
  }
  return stretches;
}

std::vector<Stretch> findPictures(const QTextDocument& document) {
  std::vector<Stretch> pictures;
  for (QTextBlock block = document.begin(); block.isValid(); block = block.next())
    for (const Stretch& stretch : stretchesOf(block))
      if (stretch.format.isImageFormat())
        pictures.push_back(stretch);
  return pictures;
}

/// Nothing unless `picture` has the relative address of a PNG, JPEG or GIF file.
std::optional<QFileInfo> findPictureFile(const Stretch& picture, const QDir& directory) {
  const QUrl address(picture.format.toImageFormat().name());
  QFileInfo file(directory, address.path());
  if (!address.isRelative() || !address.authority().isEmpty() ||
      QDir::isAbsolutePath(address.path()) || !file.isFile() ||
      !QStringList{"png", "jpg", "jpeg", "gif"}.contains(file.suffix().toLower()))
    return std::nullopt;
  return file;
}

/// Left alone, Qt would read whatever file the page names.
void placePicture(Stretch picture, const QDir& folder, const PictureFilter& isReadable) {
  constexpr QSize largest(1600, 1600);
  QTextDocument& document = *picture.cursor.document();
  const QUrl address(picture.format.toImageFormat().name());
  const std::optional<QFileInfo> file = findPictureFile(picture, folder);
  if (!file || !isReadable(file->filePath())) {
    const QString reason =
        file ? "Outside the lesson's directory" : "No local PNG, JPEG or GIF file";
    picture.cursor.insertText("[" + reason + ": " + address.toString() + "]", {});
    return;
  }
  QImageReader reader(file->filePath(), file->suffix().toLower().toLatin1());
  reader.setAutoDetectImageFormat(false);
  reader.setScaledSize(reader.size().scaled(largest.boundedTo(reader.size()), Qt::KeepAspectRatio));
  const QImage image = reader.read();
  if (image.isNull()) {
    picture.cursor.insertText("[" + address.toString() + ": " + reader.errorString() + "]", {});
    return;
  }
  document.addResource(QTextDocument::ImageResource, address, image);
  picture.format.setProperty(wholePicture, image);
  picture.cursor.setCharFormat(picture.format);
}

void dress(const QTextBlock& block, const Theme& theme) {
  QTextBlockFormat shape = block.blockFormat();
  const int level = shape.headingLevel();
  const bool isListing = shape.hasProperty(QTextFormat::BlockCodeLanguage);
  const int pixels = scaled(level == 1 ? 19 : level > 1 ? 15 : 14);
  shape.setTopMargin(level > 1 ? scaled(14) : 0);
  const bool listingGoesOn =
      isListing && block.next().blockFormat().hasProperty(QTextFormat::BlockCodeLanguage);
  shape.setBottomMargin(listingGoesOn ? 0 : scaled(block.textList() ? 4 : 9));
  shape.setLineHeight(scaled(3), QTextBlockFormat::LineDistanceHeight);
  shape.setNonBreakableLines(false);
  if (isListing)
    shape.setLeftMargin(scaled(16));
  QTextCursor(block).setBlockFormat(shape);

  for (auto& [cursor, format] : stretchesOf(block)) {
    const bool isCode = isListing || format.fontFixedPitch();
    const QFont& font = fontOf(
        {isCode, pixels - (isCode ? 1 : 0), level > 0 || format.fontWeight() >= QFont::Bold});
    format.clearProperty(QTextFormat::FontSizeAdjustment);
    format.clearProperty(QTextFormat::FontPointSize);
    format.setFont(font, QTextCharFormat::FontPropertiesSpecifiedOnly);
    if (format.isAnchor()) {
      format.setForeground(theme.added.ink);
      format.setFontUnderline(true);
      // It may give an exercise away.
      format.setToolTip({});
    }
    cursor.setCharFormat(format);
  }
}

void dress(QTextTable& table, const Theme& theme) {
  QTextTableFormat format = table.format();
  format.setBorderCollapse(true);
  format.setBorder(1);
  format.setBorderStyle(QTextFrameFormat::BorderStyle_Solid);
  format.setBorderBrush(theme.rule);
  format.setCellPadding(scaled(5));
  format.setTopMargin(scaled(6));
  format.setBottomMargin(scaled(12));
  table.setFormat(format);
}

std::vector<Anchor> anchorsOf(const QTextDocument& document) {
  std::vector<Anchor> anchors;
  for (QTextBlock block = document.begin(); block.isValid(); block = block.next())
    for (const auto& [cursor, format] : stretchesOf(block)) {
      if (!format.isAnchor())
        continue;
      if (anchors.empty() || anchors.back().end != cursor.selectionStart() ||
          anchors.back().address != format.anchorHref())
        anchors.push_back({cursor.selectionStart(), 0, format.anchorHref(), format.toolTip()});
      anchors.back().end = cursor.selectionEnd();
    }
  return anchors;
}

} // namespace

std::vector<Anchor> anchorsIn(const QString& markdown) {
  QTextDocument document;
  QTextCursor(&document).beginEditBlock();
  importMarkdown(document, markdown);
  return anchorsOf(document);
}

QStringList listPictureFiles(const QString& markdown, const QDir& directory) {
  QTextDocument document;
  QTextCursor(&document).beginEditBlock();
  importMarkdown(document, markdown);
  QStringList paths;
  for (const Stretch& picture : findPictures(document))
    if (const std::optional<QFileInfo> file = findPictureFile(picture, directory))
      paths << file->filePath();
  return paths;
}

LessonView::LessonView(Playhead& playhead) : playhead_(playhead) {
  setFrameShape(QFrame::NoFrame);
  setTextInteractionFlags(Qt::TextSelectableByMouse);
  setContextMenuPolicy(Qt::NoContextMenu);
  viewport()->setMouseTracking(true);
  connect(&playhead, &Playhead::changed, this, [this] {
    if (look_ != std::pair(&playhead_.theme(), typeScale()))
      typeset();
  });
}

void LessonView::load(const QString& markdown, const QDir& folder, PictureFilter isReadable) {
  isReadable_ = std::move(isReadable);
  markdown_ = markdown;
  folder_ = folder;
  chosen_ = -1;
  typeset();
  verticalScrollBar()->setValue(0);
}

void LessonView::typeset() {
  look_ = {&playhead_.theme(), typeScale()};
  // Apart from the widget, nothing is laid out and so no picture is read.
  auto* page = new QTextDocument(this);
  page->setUndoRedoEnabled(false);
  page->setDefaultFont(fontOf({false, scaled(14)}));
  // Otherwise Qt goes over a whole paragraph again for each piece that it adds.
  QTextCursor editing(page);
  editing.beginEditBlock();
  importMarkdown(*page, markdown_);
  for (const Stretch& picture : findPictures(*page))
    placePicture(picture, folder_, isReadable_);
  anchors_ = anchorsOf(*page);
  for (QTextBlock block = page->begin(); block.isValid(); block = block.next())
    dress(block, playhead_.theme());
  editing.endEditBlock();
  for (QTextFrame* frame : page->rootFrame()->childFrames())
    if (auto* table = qobject_cast<QTextTable*>(frame))
      dress(*table, playhead_.theme());
  page->setIndentWidth(scaled(22));
  page->setDocumentMargin(scaled(14));

  const int reading = cursorForPosition({0, 0}).position();
  setExtraSelections({});
  const QPointer<QTextDocument> previous = document();
  setDocument(page);
  delete previous;
  fitPictures();
  markChosen();
  verticalScrollBar()->setValue(
      qRound(page->documentLayout()->blockBoundingRect(page->findBlock(reading)).top()));
}

void LessonView::fitPictures() {
  const double room = viewport()->width() - 2 * document()->documentMargin();
  for (QTextBlock block = document()->begin(); block.isValid(); block = block.next())
    for (auto& [cursor, format] : stretchesOf(block))
      if (QTextImageFormat picture = format.toImageFormat(); picture.isValid()) {
        const auto whole = picture.property(wholePicture).value<QImage>();
        const int width = std::clamp(qRound(room), 1, whole.width());
        if (picture.width() == width)
          continue;
        // Qt would shrink it by dropping pixels, which breaks up the letters in it.
        document()->addResource(
            QTextDocument::ImageResource, picture.name(),
            whole.scaledToWidth(qRound(width * devicePixelRatioF()), Qt::SmoothTransformation));
        picture.setWidth(width);
        cursor.setCharFormat(picture);
      }
}

void LessonView::moveByLink(int direction) {
  const int next = chosen_ + direction;
  if (next < 0 || next >= std::ssize(anchors_))
    return;
  // No further than shows its paragraph and what comes next, so that no unread text scrolls away.
  const QRectF paragraph =
      document()->documentLayout()->blockBoundingRect(document()->findBlock(anchors_[next].start));
  QScrollBar& bar = *verticalScrollBar();
  bar.setValue(
      std::min(std::max(bar.value(), qRound(paragraph.bottom() - 0.7 * viewport()->height())),
               qRound(paragraph.top())));
  choose(next);
}

void LessonView::choose(int anchor) {
  chosen_ = anchor;
  markChosen();
  // A copy, since the link may lead to another page.
  Q_EMIT linkChosen(QString(anchors_[anchor].address));
}

void LessonView::markChosen() {
  if (chosen_ < 0)
    return;
  ExtraSelection mark{QTextCursor(document())};
  mark.cursor.setPosition(anchors_[chosen_].start);
  mark.cursor.setPosition(anchors_[chosen_].end, QTextCursor::KeepAnchor);
  mark.format.setBackground(playhead_.theme().current.fill);
  setExtraSelections({mark});
  setAccessibleDescription(mark.cursor.block().text());
}

int LessonView::anchorIndexAt(QPoint point) const {
  const QString address = anchorAt(point);
  const int position = cursorForPosition(point).position();
  const auto found = std::ranges::find_if(anchors_, [&](const Anchor& anchor) {
    return anchor.address == address && anchor.start <= position && position <= anchor.end;
  });
  return found == anchors_.end() ? -1 : static_cast<int>(found - anchors_.begin());
}

void LessonView::resizeEvent(QResizeEvent* event) {
  QTextEdit::resizeEvent(event);
  fitPictures();
}

void LessonView::mouseMoveEvent(QMouseEvent* event) {
  QTextEdit::mouseMoveEvent(event);
  viewport()->setCursor(anchorIndexAt(event->pos()) < 0 ? Qt::ArrowCursor : Qt::PointingHandCursor);
}

void LessonView::mouseReleaseEvent(QMouseEvent* event) {
  QTextEdit::mouseReleaseEvent(event);
  if (const int anchor = anchorIndexAt(event->pos());
      anchor >= 0 && event->button() == Qt::LeftButton && !textCursor().hasSelection())
    choose(anchor);
}

} // namespace passlab::views
