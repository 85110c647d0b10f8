// A worksheet and its key, set on A4 pages.
#pragma once

#include "engine/trace/questions.h"
#include "views/export/export.h"

namespace passlab::views {

struct Worksheet {
  QString title;
  /// What else the answers depend on, and the seed.
  QString remark;
  /// Printed only on the key, since a name such as `irreducible.c` can state an answer.
  QString fileName;
  /// The source, from that line on; may be empty.
  QStringList source;
  int firstLine = 1;
  /// The function as the pass receives it.
  std::shared_ptr<const Scene> diagram;
  /// Their entities are those of the diagram's trace.
  std::vector<trace::Question> questions;
  /// The pass's first step, from which the key counts.
  StepIndex firstStep = 1;
};

/// Throws `ExportError` if the diagram is too large to be read on paper.
std::vector<Page> questionPages(const Worksheet& sheet, const Theme& theme);
std::vector<Page> keyPages(const Worksheet& sheet, const Theme& theme);

} // namespace passlab::views
