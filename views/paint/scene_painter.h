// The one painter of diagrams, for the screen and for files alike.
#pragma once

#include "views/diagram/scene.h"
#include "views/paint/theme.h"

#include <QPainter>

namespace passlab::views {

struct Viewpoint {
  /// What lies outside it is skipped.
  QRectF visible;
  /// Far out, text that nobody could read is left out.
  double zoom = 1;
  /// Of all but the boxes, which are the only things that glide.
  double wireOpacity = 1;
  /// The arrow under the mouse, or null.
  const Arrow* lit = nullptr;
  /// Signs of what can be clicked have no place in a file.
  bool isOnScreen = false;
};

void paintScene(QPainter& painter, const Scene& scene, const Theme& theme,
                const Viewpoint& viewpoint);

// What `paintScene` consists of.
void paintArrows(QPainter& painter, const Scene& scene, const Theme& theme,
                 const Viewpoint& viewpoint);
void paintCaptions(QPainter& painter, const Scene& scene, const Theme& theme,
                   const Viewpoint& viewpoint);

} // namespace passlab::views
