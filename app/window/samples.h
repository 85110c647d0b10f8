// The programs that come with PassLab. They are compiled into the executable.
#pragma once

#include "engine/program/input.h"
#include "views/widgets/start_page.h"

namespace passlab {

/// One for each pass, with the programs of its folder, the shortest first.
std::vector<views::PassCard> passCards();
/// By the path on its link.
SourceFile readSample(const QString& path);

} // namespace passlab
