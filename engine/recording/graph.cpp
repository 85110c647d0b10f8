#include "engine/recording/graph.h"

#include "engine/recording/function_recorder.h"

namespace passlab {

void Graph::open(const GraphKind& kind) {
  // Edits made so far must not expire the graph that follows them.
  trace_.recorder().listing.flush();
  id_ = trace_.recorder().recorder.openGraph(kind);
}

} // namespace passlab
