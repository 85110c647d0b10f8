// Lessons as files, and where their links lead.
#pragma once

#include "app/commands/link.h"
#include "views/diagram/sheet.h"
#include "views/widgets/start_page.h"

namespace passlab {

/// By its ending.
bool isLesson(const QString& path);
/// Its Markdown, from UTF-8, or UTF-16 or UTF-32 with a byte-order mark. Throws `InputError`.
QString readLesson(const QString& path);
/// The lessons that come with PassLab, in order. Each goes by its first heading.
std::vector<views::SampleLink> course();

/// With the path of the program or lesson that it names. Throws `InputError` for anything but a
/// file that lies relative to the lesson.
Link linkIn(const QString& lesson, const QString& address);

/// Where a link ends up in a trace.
struct Landing {
  trace::StepIndex step = 0;
  views::Subject graph;
  /// Empty unless the trace lacks what the link names, so that this is only the nearest moment.
  QString staleness;
};
Landing landingOf(const Link& link, const trace::Trace& trace);

} // namespace passlab
