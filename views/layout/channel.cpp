#include "views/layout/channel.h"

#include <algorithm>
#include <cmath>

namespace passlab::layout {
namespace {

/// Two wires closer than this look like one.
constexpr double clearance = 3;

bool overlap(const Net& a, const Net& b) {
  return a.left < b.right + 2 * clearance && b.left < a.right + 2 * clearance;
}

/// The crossings if `upper` runs above `lower`. Running along each other counts as far worse.
int cost(const Net& upper, const Net& lower) {
  if (!overlap(upper, lower))
    return 0;
  int total = 0;
  for (const double stem : lower.stems)
    total += upper.left <= stem && stem <= upper.right ? 1 : 0;
  for (const double drop : upper.drops) {
    total += lower.left <= drop && drop <= lower.right ? 1 : 0;
    for (const double stem : lower.stems)
      total += std::abs(drop - stem) < clearance ? 1000 : 0;
  }
  return total;
}

} // namespace

void Net::reach(double x) {
  left = std::min(left, x);
  right = std::max(right, x);
}

Index assignTracks(std::vector<Net>& nets) {
  // Each net goes where it is cheapest among those before it.
  std::vector<Net*> stack;
  for (Net& net : nets) {
    if (net.right - net.left < 0.01)
      continue;
    int best = 0;
    int running = 0;
    std::size_t bestPlace = 0;
    for (std::size_t place = 0; place < stack.size(); ++place) {
      running += cost(*stack[place], net) - cost(net, *stack[place]);
      if (running <= best) {
        best = running;
        bestPlace = place + 1;
      }
    }
    stack.insert(stack.begin() + bestPlace, &net);
  }

  Index tracks = 0;
  for (std::size_t place = 0; place < stack.size(); ++place) {
    Net& net = *stack[place];
    net.track = 0;
    for (std::size_t above = 0; above < place; ++above)
      if (overlap(*stack[above], net))
        net.track = std::max(net.track, stack[above]->track + 1);
    tracks = std::max(tracks, net.track + 1);
  }
  return tracks;
}

} // namespace passlab::layout
