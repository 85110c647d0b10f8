#include "engine/passes/alias_sets/explanation.h"

#include "engine/passes/alias_sets/evidence.h"
#include "engine/passes/alias_sets/phrases.h"
#include "engine/passes/alias_sets/query_steps.h"
#include "engine/recording/table.h"

namespace passlab::alias_sets {
namespace {

/// One of the two pointers of a question.
struct Side {
  const NamedPointer* named;
  /// The one that decides.
  Meaning meaning;
  SetId set;
};

class Explainer {
public:
  Explainer(const Problem& problem, const Sets& sets, Picture& picture, const NamedPointer& first,
            const NamedPointer& second)
      : problem_(problem),
        sets_(sets),
        picture_(picture),
        trace_(picture.tracer()),
        finding_(compare(sets, first, second)),
        a_{&first, finding_.first, finding_.first.setIn(sets)},
        b_{&second, finding_.second, finding_.second.setIn(sets)},
        first_(nameOf(first)),
        second_(nameOf(second)),
        causes_(trace_, "Because of") {}

  void explain() {
    trace_.chapter(steps::asking);
    causes_.set("");
    if (finding_.ground == Ground::SameValue && a_.named->name == b_.named->name)
      return trace_.step(steps::sameValue, first_, second_);
    lookUp(*a_.named);
    lookUp(*b_.named);
    switch (finding_.ground) {
    case Ground::SameValue:
      return trace_.step(steps::sameValue, first_, second_);
    case Ground::NoSet:
      return explainNoSet(a_.set == SetId::None ? a_ : b_);
    case Ground::SameSet:
      return explainSameSet();
    case Ground::UnknownMeetsMark:
    case Ground::ArgumentMeetsOutsider:
      return explainMarks();
    case Ground::Apart:
      return explainApart();
    }
  }

private:
  Text nameOf(const NamedPointer& named) const {
    const Pointer value = named.meanings.front().value;
    if (!named.isVariable)
      return trace_.text(value);
    const bool isShown =
        llvm::isa_and_present<llvm::Instruction, llvm::Argument, llvm::GlobalValue>(value);
    return isShown ? trace_.named(value, named.name) : trace_.text(named.name);
  }

  Text subjectOf(const Side& side) const {
    if (side.meaning.isContents)
      return trace_.text("the pointer in ", nameOf(*side.named));
    return trace_.text(Brief{side.meaning.value});
  }

  const Marks& marksOf(const Side& side) const { return sets_.marks(side.set); }

  void lookUp(const NamedPointer& named) {
    if (!named.isVariable)
      return;
    std::vector<Brief> values;
    for (const Meaning& meaning : named.meanings)
      if (meaning.isContents)
        trace_.step(steps::variableInMemory, nameOf(named), meaning.value);
      else if (meaning.value)
        values.push_back({meaning.value});
    const bool goesWithoutSaying =
        values.size() == 1 && values.front().pointer->getName() == named.name;
    if (!values.empty() && !goesWithoutSaying)
      trace_.step(steps::variableInValues, nameOf(named), values);
  }

  void explainNoSet(const Side& side) {
    if (!side.meaning.value)
      trace_.step(steps::valueRemoved, first_, second_, nameOf(*side.named));
    else if (!joinsASet(side.meaning.value))
      trace_.step(steps::onlyNull, first_, second_, nameOf(*side.named));
    else
      trace_.step(steps::noSet, first_, second_, subjectOf(side));
  }

  template <class... Rest>
  void present(const Evidence& evidence, const StepKind& kind, std::string_view badge,
               const Rest&... rest) {
    for (const Constraint& constraint : evidence.constraints) {
      causes_.add("", constraint);
      if (constraint.cause && constraint.rule != Rule::Global)
        trace_.badge(constraint.cause, badge);
      trace_.step(kind, sourceOf(trace_, constraint),
                  whyClause(trace_, constraint, problem_.summaries), constraint, rest...);
    }
  }

  void explainSameSet() {
    if (a_.meaning == b_.meaning)
      return trace_.step(steps::sharedValue, subjectOf(a_), first_, second_);
    const Evidence evidence = evidenceFor(problem_, [&](const Sets& sets) {
      return compare(sets, a_.meaning.setIn(sets), b_.meaning.setIn(sets)) == Ground::SameSet;
    });
    present(evidence, steps::evidenceOfJoin, "joins them", picture_.name(a_.set));

    // One instruction, such as a phi, can cause several constraints.
    const auto earlier = llvm::make_filter_range(evidence.constraints, [&](const Constraint& one) {
      return one.cause != evidence.constraints.back().cause;
    });
    llvm::SmallPtrSet<const llvm::Value*, 8> causes;
    for (const Constraint& constraint : earlier)
      causes.insert(constraint.cause);
    Text others;
    if (!evidence.isComplete)
      others = trace_.text(", at the end of a long trail");
    else if (causes.size() == 1)
      others = trace_.text(", together with ", sourceOf(trace_, *earlier.begin()));
    else if (causes.size() > 1)
      others = trace_.text(", together with ", Count{causes.size(), "earlier instruction"});
    trace_.step(steps::sameSet, sourceOf(trace_, evidence.constraints.back()), first_, second_,
                picture_.name(a_.set), subjectOf(a_), subjectOf(b_), others);
  }

  /// Presents how the side's set came by the mark, and returns where the mark started.
  Text traceMark(const Side& side, const Marks& mark) {
    const Evidence evidence = evidenceFor(problem_, [&](const Sets& sets) {
      const SetId set = side.meaning.setIn(sets);
      return set != SetId::None && sets.marks(set).includes(mark);
    });
    present(evidence, steps::evidenceOfMark, "leads to a mark", picture_.name(side.set), mark);
    const auto origin = llvm::find_if(evidence.constraints, [&](const Constraint& constraint) {
      if (constraint.rule != Rule::Call)
        return !markOf(constraint).empty();
      const Summary& summary = summaryFor(constraint, problem_.summaries);
      return summary.refusal != Refusal::None ||
             llvm::any_of(summary.sets, [](const Summary::Set& set) { return !set.marks.empty(); });
    });
    if (!evidence.isComplete || origin == evidence.constraints.end())
      return trace_.text("a trail that ends in ", sourceOf(trace_, evidence.constraints.back()));
    const bool isInherited = origin->rule != Rule::Call && !markOf(*origin).includes(mark);
    return trace_.text(isInherited ? "its place below a set marked by " : "",
                       sourceOf(trace_, *origin));
  }

  void explainMarks() {
    const bool byUnknown = finding_.ground == Ground::UnknownMeetsMark;
    if (byUnknown ? !marksOf(a_).has(Marks::Unknown) : !marksOf(a_).hasArgument())
      std::swap(a_, b_);
    // Arguments come first among marks, and global next.
    const auto decisiveMark = [&](const Side& side) {
      return marksOf(side).has(Marks::Unknown) ? Marks::Unknown : marksOf(side).each().front();
    };
    const Marks markA = decisiveMark(a_);
    const Marks markB = decisiveMark(b_);
    const Text originA = traceMark(a_, markA);
    const Text originB = traceMark(b_, markB);
    trace_.step(byUnknown ? steps::unknownMeetsMark : steps::argumentMeetsOutsider, first_, second_,
                picture_.name(a_.set), subjectOf(a_), markA, originA, picture_.name(b_.set),
                subjectOf(b_), markB, originB);
  }

  std::vector<Text> setsOf(const NamedPointer& named) {
    std::vector<Text> names;
    for (const Meaning& meaning : named.meanings)
      if (Text name = picture_.name(meaning.setIn(sets_)); !llvm::is_contained(names, name))
        names.push_back(std::move(name));
    return names;
  }

  void explainApart() {
    const std::vector<Text> setsA = setsOf(*a_.named);
    const std::vector<Text> setsB = setsOf(*b_.named);
    if (setsA.size() > 1 || setsB.size() > 1)
      return trace_.step(steps::apartEverywhere, first_, second_, setsA, setsB);

    if (!marksOf(a_).empty() && (marksOf(b_).empty() || marksOf(b_).hasArgument()))
      std::swap(a_, b_);
    const StepKind& kind = marksOf(a_).empty()         ? steps::apartUnmarked
                           : marksOf(a_).hasArgument() ? steps::apartFromArgument
                                                       : steps::apartKnown;
    trace_.step(kind, first_, second_, picture_.name(a_.set), subjectOf(a_), marksOf(a_),
                picture_.name(b_.set), subjectOf(b_), marksOf(b_));
  }

  const Problem& problem_;
  const Sets& sets_;
  Picture& picture_;
  Tracer trace_;
  Finding finding_;
  /// In the order that the reason takes them.
  Side a_;
  Side b_;
  /// In the order of the question.
  Text first_;
  Text second_;
  Table causes_;
};

} // namespace

void explain(const Problem& problem, const Sets& sets, Picture& picture, const NamedPointer& first,
             const NamedPointer& second) {
  Explainer(problem, sets, picture, first, second).explain();
}

} // namespace passlab::alias_sets
