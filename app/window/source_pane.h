// The editor and the listing, over any error in the source. It recompiles as the user types.
#pragma once

#include "app/window/actions.h"
#include "app/window/document.h"
#include "app/window/session.h"
#include "views/widgets/listing_view.h"
#include "views/widgets/pane.h"
#include "views/widgets/source_editor.h"

#include <QTimer>

namespace passlab {

class SourcePane : public views::Pane {
  Q_OBJECT

public:
  SourcePane(Session& session, const Actions& actions);

  void load(const Document& document);
  /// Null until a file is open.
  Document* document() { return document_ ? &*document_ : nullptr; }
  /// As saving would write it.
  SourceFile file() const;
  /// The open file now stands so on disk. Any change to the text can be undone.
  void replace(const SourceFile& file);

  views::SourceEditor& editor() { return *editor_; }
  views::ListingView& listing() { return *listing_; }
  /// Whether an edit is still waiting for a pause in the typing.
  bool isTyping() const { return pause_.isActive(); }

Q_SIGNALS:
  /// The document may have another path.
  void renamed();

private:
  void adopt(const Document& document);
  void recompile();
  void follow();
  void showNotes();
  bool isOwn(const Diagnostic& error) const;
  QString describe(const Diagnostic& diagnostic) const;

  Session& session_;
  std::optional<Document> document_;
  views::SourceEditor* editor_;
  views::ListingView* listing_;
  views::Notice* error_ = new views::Notice("error");
  views::Notice* notes_ = new views::Notice("info");
  /// The notes' words, without their lines, since those shift as the user types.
  QStringList dismissed_;
  QTimer pause_;
  /// From an edit until a trace of the edited text arrives.
  bool isAhead_ = false;
};

} // namespace passlab
