// Reads a lesson's Markdown: CommonMark with GitHub's tables, task lists and strikethrough.
#pragma once

#include <QTextDocument>

namespace passlab::views {

/// Replaces the contents of `document`. HTML comments are omitted, and other HTML stays text.
void importMarkdown(QTextDocument& document, const QString& markdown);

} // namespace passlab::views
