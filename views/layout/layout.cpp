#include "views/layout/layout.h"

#include "views/layout/limit.h"
#include "views/layout/routing.h"

#include <ranges>

namespace passlab::layout {

Geometry layOut(const Request& request, Dot& dot) {
  if (const auto why = whyTooLarge(request))
    throw TooLargeError(*why);
  const Regions regions = cutIntoRegions(request);
  Draft draft{.rects = std::vector<Rect>(regions.order.size()),
              .wires = std::vector<Wire>(regions.wireCount),
              .exits = std::vector<std::vector<Exit>>(regions.order.size()),
              .portX = std::vector<double>(regions.wireCount)};
  for (std::size_t node = 0; node < request.nodes.size(); ++node)
    draft.rects[node] = {0, 0, request.nodes[node].width, request.nodes[node].height};

  for (const Region& region : std::views::reverse(regions.outerFirst)) {
    Layers layers = layersOf(region, regions, request, draft);
    dot.place(layers);
    route(region, std::move(layers), request, draft);
  }

  for (const Region& region : regions.outerFirst)
    for (const Item item : region.items) {
      draft.rects[item].x += draft.rects[region.id].x;
      draft.rects[item].y += draft.rects[region.id].y;
    }
  for (std::size_t wire = 0; wire < draft.wires.size(); ++wire)
    for (Point& point : draft.wires[wire].points) {
      point.x += draft.rects[draft.homes[wire]].x;
      point.y += draft.rects[draft.homes[wire]].y;
    }

  const Rect whole = draft.rects[regions.outerFirst.front().id];
  const auto firstLoop = draft.rects.begin() + request.nodes.size();
  return {.width = whole.width,
          .height = whole.height,
          .nodes = {draft.rects.begin(), firstLoop},
          .loops = {firstLoop, firstLoop + request.loopParents.size()},
          .wires = std::move(draft.wires)};
}

} // namespace passlab::layout
