// A graph at one step. A node that the step took away is still there, marked as removed.
#include "views/diagram/box_contents.h"
#include "views/diagram/scene.h"

namespace passlab::views {

void fillGraphScene(Scene& scene) {
  static const trace::Graph nothing;
  const Sheet& sheet = *scene.drawing.sheet;
  const Moment& moment = *scene.moment;
  const trace::Trace& trace = moment.trace();
  const auto orNothing = [](const trace::Graph* graph) -> const trace::Graph& {
    return graph ? *graph : nothing;
  };
  const trace::Graph& now = orNothing(lookUp(moment.after().graphs, *sheet.subject));
  // At a sheet's first step the graph may be another one altogether.
  const trace::Graph& before =
      moment.step() == sheet.steps.first ? now : orNothing(moment.graphBefore(*sheet.subject));

  for (layout::Index index = 0; index < sheet.nodes.size(); ++index) {
    const EntityId id = sheet.nodes[index].entity;
    const trace::Node* old = lookUp(before.nodes, id);
    const trace::Node* node = lookUp(now.nodes, id);
    if (!old && !node)
      continue;
    Role role = node ? moment.roleOf(id) : Role::Removed;
    if (role == Role::Plain && (!old || *old != *node))
      role = Role::Added;
    const trace::Node& shown = node ? *node : *old;
    scene.boxes.push_back({id, sheet.nodes[index].shape,
                           toRect(scene.drawing.geometry->nodes[index]), role,
                           titleRuns(trace[shown.label], trace, sheet.notation),
                           joined(titleRuns(trace[shown.note], trace, sheet.notation)),
                           sheet.nodes[index].hasHiddenNeighbours});
  }

  for (const auto& [link, label] : now.links) {
    const layout::Index* from = lookUp(sheet.nodeOf, link.from);
    const layout::Index* to = from ? lookUp(sheet.nodeOf, link.to) : nullptr;
    if (!to || !now.joins(link))
      continue;
    const bool isRemark = link.style == trace::LinkStyle::Remark;
    const bool isNew = !before.links.contains(link);
    scene.arrows.push_back(
        {.connection = isRemark ? layout::none : indexAt(sheet.connectionOf, {*from, *to}),
         .from = link.from,
         .to = link.to,
         .caption = stringOf(trace[label], trace, sheet.notation),
         .role = isRemark ? Role::Current
                 : isNew  ? Role::Added
                          : Role::Plain,
         .isDashed = isRemark,
         .hasHead = link.style != trace::LinkStyle::Branch});
  }
}

} // namespace passlab::views
