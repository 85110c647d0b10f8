// Colours for a line of C, C++ or LLVM IR.
#pragma once

#include "views/paint/theme.h"

#include <QTextLayout>

namespace passlab::views {

enum class Syntax : std::uint8_t { C, Llvm };

/// `inComment` says whether a block comment is open before the line, and then after it.
QList<QTextLayout::FormatRange> colourLine(const QString& line, Syntax syntax, const Theme& theme,
                                           bool& inComment);

} // namespace passlab::views
