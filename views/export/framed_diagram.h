// A diagram in a given room on a slide: whole, or else the part that the step is about, with a
// map that shows where that part lies.
#pragma once

#include "views/export/slide.h"

namespace passlab::views {

bool isShownWhole(const Scene& scene, QSizeF room, Framing framing);
/// How much of the room's width it needs, at any step of its chapter.
double widthFor(const Scene& scene, QSizeF room, Framing framing);

/// Whether its lines will be too small for the back of a room.
bool isHardToRead(const Scene& scene, QSizeF room, Framing framing);

void paintFramed(QPainter& painter, const QRectF& room, const Scene& scene, Framing framing,
                 const Theme& theme);

} // namespace passlab::views
