// Sets are compared by their members, never by their numbers. Merging more than we do is safe.
// Merging less may be right too, unless it parts two names for one address.
#include "engine/passes/alias_sets/marks.h"
#include "engine/passes/alias_sets/pass.h"
#include "engine/passes/marker.h"

#include <deque>

namespace passlab::alias_sets {
namespace {

struct Set {
  JsonPart answer;
  NameSet members;
  const Set* below = nullptr;
};

class Partition {
public:
  /// A member that is spelled as in `reference` is taken literally. Otherwise the constant `null`
  /// would resolve to a value `%null`. `reference` is null for our own sets.
  Partition(Marker& marker, const JsonPart& list, const Partition* reference) {
    std::map<std::string, const Set*> byId;
    for (const JsonPart& item : list.items()) {
      item.allowOnly({"id", "members", "below", "marks"});
      Set& set = sets_.emplace_back(Set{item});
      for (const JsonPart& member : item["members"].items()) {
        const std::string spelling = member.textOrInteger();
        set.members.insert(!reference || reference->setOf(spelling) ? spelling
                                                                    : marker.name(spelling));
      }
      if (item["id"] && !byId.emplace(item["id"].textOrInteger(), &set).second)
        item["id"].refuse("an earlier set has this id");
      for (const std::string& member : set.members)
        if (!setOf_.emplace(member, &set).second)
          item["members"].refuse("one of these is in an earlier set too");
    }
    for (Set& set : sets_)
      if (const JsonPart below = set.answer["below"]; !below.isNull()) {
        const auto found = byId.find(below.textOrInteger());
        if (found == byId.end())
          below.refuse("no set has this id; list that set, or write null");
        set.below = found->second;
      }
  }

  const std::deque<Set>& sets() const { return sets_; }
  const Set* setOf(const std::string& pointer) const {
    const auto found = setOf_.find(pointer);
    return found == setOf_.end() ? nullptr : found->second;
  }

private:
  std::deque<Set> sets_;
  std::map<std::string, const Set*> setOf_;
};

/// The first set with members below another.
struct Contents {
  /// Null if there is none.
  const Set* set = nullptr;
  unsigned levels = 0;
};

constexpr unsigned maxChainLength = 256;

Contents contentsOf(const Set& upper) {
  Contents contents{upper.below, 1};
  for (; contents.set && contents.set->members.empty(); ++contents.levels)
    contents.set = contents.levels < maxChainLength ? contents.set->below : nullptr;
  return contents;
}

/// The set `levels` links below `set`, or null if the chain ends before it.
const Set* descendChain(const Set* set, unsigned levels) {
  for (; set && levels > 0; --levels)
    set = set->below;
  return set;
}

NameSet getMarks(const Set& set) {
  NameSet marks;
  for (const JsonPart& mark : set.answer["marks"].items())
    marks.insert(mark.text());
  return marks;
}

/// Every mark that a set of `function` can have.
NameSet getValidMarks(const llvm::Function& function) {
  NameSet marks;
  for (const Marks::Kind kind : {Marks::Global, Marks::Escaped, Marks::Unknown})
    marks.insert(Marks(kind).names().front());
  for (const llvm::Argument& argument : function.args())
    marks.insert(Marks::argument(argument.getArgNo()).names().front());
  return marks;
}

/// Only the first of a large set, since many differences may each quote it.
llvm::json::Value membersOf(const Set* set) {
  constexpr std::size_t most = 40;
  if (!set)
    return nullptr;
  llvm::json::Array members;
  for (const std::string& member : set->members) {
    members.push_back(members.size() < most ? member : "…");
    if (members.size() > most)
      break;
  }
  return members;
}

std::vector<StepQuery> uniting(const std::string& first, const std::string& second) {
  const std::vector<std::string> kinds{"merge", "cascade", "collapse", "join", "link"};
  return {{kinds, {{"both", first}, {"both", second}}},
          {kinds, {{"why", first}, {"why", second}}},
          {kinds, {{"both", second}}},
          {{"new-set", "join", "link"}, {{"pointer", second}}},
          {{"apply-summary", "mark"}, {{"cause", second}}}};
}

Claim makeBelowClaim(const std::string& pointer) {
  return {"below",
          "set below that of " + pointer,
          {{{"link"}, {{"address", pointer}}}, uniting(pointer, pointer)[3]}};
}

Claim makeMarksClaim(const std::string& pointer, const Set& own) {
  Claim claim{"marks", "marks of the set of " + pointer};
  for (const std::string& member : own.members)
    claim.decidedBy.push_back({{"mark", "new-set"}, {{"why", member}}});
  return claim;
}

class SetMarker {
public:
  explicit SetMarker(Marker& marker)
      : marker_(marker),
        ours_(marker, marker.ours["sets"], nullptr),
        given_(marker, marker.given["sets"], &ours_),
        validMarks_(getValidMarks(*marker.function)) {}

  void markAll() {
    for (const Set& set : given_.sets())
      markMerges(set);
    for (const Set& set : ours_.sets())
      markSplits(set);
    for (const Set& set : given_.sets())
      markProperties(set);
  }

private:
  void markMerges(const Set& set) {
    const std::string* first = nullptr;
    bool isMerged = false;
    for (const std::string& pointer : set.members) {
      const Set* own = ours_.setOf(pointer);
      if (!own) {
        // We give no set to a pointer that nothing needs one for, such as an unused global.
        const llvm::Value* value = marker_.find(pointer);
        const bool isPointer = pointer == "null" || (value && value->getType()->isPointerTy());
        marker_.record({"members", "set of " + pointer}, nullptr, pointer,
                       isPointer ? Verdict::Looser : Verdict::Wrong);
        differing_.insert(&set);
      } else if (!first) {
        first = &pointer;
      } else if (own != ours_.setOf(*first) && !std::exchange(isMerged, true)) {
        marker_.record({"members", "set of " + pointer, uniting(*first, pointer)}, membersOf(own),
                       membersOf(&set), Verdict::Looser);
        differing_.insert(&set);
      }
    }
  }

  void markSplits(const Set& own) {
    std::vector<std::string> listed;
    for (const std::string& pointer : own.members)
      if (given_.setOf(pointer))
        listed.push_back(pointer);
      else
        marker_.leftOut({"members", "set of " + pointer, uniting(pointer, pointer)}, pointer);
    if (listed.empty() && !own.members.empty()) {
      marker_.leftOut(makeBelowClaim(*own.members.begin()), membersOf(contentsOf(own).set));
      marker_.leftOut(makeMarksClaim(*own.members.begin(), own), own.answer["marks"].json());
    }
    const auto apart = std::ranges::find_if(listed, [&](const std::string& pointer) {
      return given_.setOf(pointer) != given_.setOf(listed.front());
    });
    if (apart == listed.end())
      return;
    for (const std::string& pointer : listed)
      differing_.insert(given_.setOf(pointer));
    marker_.record({"members", "set of " + *apart, uniting(listed.front(), *apart)},
                   membersOf(&own), membersOf(given_.setOf(*apart)),
                   partsOneAddress(listed) ? Verdict::Wrong : Verdict::Unproven);
  }

  /// Two marked sets may alias all the same.
  bool partsOneAddress(const std::vector<std::string>& pointers) const {
    std::map<const llvm::Value*, const Set*> homes;
    return std::ranges::any_of(pointers, [&](const std::string& pointer) {
      const llvm::Value* value = marker_.find(pointer);
      const Set* set = given_.setOf(pointer);
      const Set* other =
          value ? homes.try_emplace(value->stripPointerCasts(), set).first->second : set;
      return other != set &&
             (set->answer["marks"].items().empty() || other->answer["marks"].items().empty());
    });
  }

  /// Marks `below` and `marks` against each of our sets that shares a member with `set`.
  void markProperties(const Set& set) {
    if (!set.members.empty() && !differing_.contains(&set))
      marker_.record({"members"}, nullptr, nullptr, Verdict::Right);
    std::set<const Set*> compared;
    for (const std::string& pointer : set.members)
      if (const Set* own = ours_.setOf(pointer); own && compared.insert(own).second) {
        markBelow(pointer, set, *own);
        markMarks(pointer, set, *own);
        markEmptySetsBelow(pointer, set, *own);
      }
  }

  /// If the members of a set differ, only a verdict worse than looser adds information.
  void recordProperty(Claim claim, llvm::json::Value expected, llvm::json::Value found,
                      Verdict verdict, bool haveSameMembers) {
    if (haveSameMembers || verdict > Verdict::Looser)
      marker_.record(std::move(claim), std::move(expected), std::move(found), verdict);
  }

  void markBelow(const std::string& pointer, const Set& set, const Set& own) {
    const Contents ours = contentsOf(own);
    const Contents given = contentsOf(set);
    if (!set.answer["below"])
      return marker_.leftOut(makeBelowClaim(pointer), membersOf(ours.set));
    // Merging can shorten a chain, so the student's chain is followed as far as ours reaches.
    const Set* target = ours.set ? descendChain(&set, ours.levels) : nullptr;
    const bool haveSameMembers = !differing_.contains(&set) && !differing_.contains(given.set);
    Verdict verdict = compareProofs(!ours.set, !given.set);
    if (ours.set && given.set)
      verdict = rightIf(target && (!haveSameMembers || target == given.set) &&
                        llvm::any_of(target->members, [&](const std::string& member) {
                          return ours.set->members.contains(member);
                        }));
    recordProperty(makeBelowClaim(pointer), membersOf(ours.set), membersOf(given.set), verdict,
                   haveSameMembers);
  }

  Verdict judgeMarks(const Set& set, const Set& own) const {
    const NameSet ours = getMarks(own);
    const NameSet given = getMarks(set);
    if (ours == given)
      return Verdict::Right;
    if (!std::ranges::includes(validMarks_, given))
      return Verdict::Wrong;
    return std::ranges::includes(given, ours) ? Verdict::Looser : Verdict::Unproven;
  }

  void markMarks(const std::string& pointer, const Set& set, const Set& own) {
    if (!set.answer["marks"])
      return marker_.leftOut(makeMarksClaim(pointer, own), own.answer["marks"].json());
    recordProperty(makeMarksClaim(pointer, own), own.answer["marks"].json(),
                   set.answer["marks"].json(), judgeMarks(set, own), !differing_.contains(&set));
  }

  /// A set without members is optional, so its marks are recorded only if they differ.
  void markEmptySetsBelow(const std::string& pointer, const Set& set, const Set& own) {
    for (const Set *given = set.below, *ours = own.below;
         given && ours && given->members.empty() && comparedEmptySets_.emplace(given, ours).second;
         given = given->below, ours = ours->below)
      if (given->answer["marks"])
        if (const Verdict verdict = judgeMarks(*given, *ours); verdict != Verdict::Right)
          recordProperty({"marks", "marks of a set without members below that of " + pointer,
                          makeBelowClaim(pointer).decidedBy},
                         ours->answer["marks"].json(), given->answer["marks"].json(), verdict,
                         !differing_.contains(&set));
  }

  Marker& marker_;
  Partition ours_;
  Partition given_;
  NameSet validMarks_;
  /// Pairs of a student's set and ours, so that a cyclic or shared chain is compared once.
  std::set<std::pair<const Set*, const Set*>> comparedEmptySets_;
  /// The student's sets that are not one of ours, or a part of one.
  std::set<const Set*> differing_;
};

} // namespace

void mark(Marker& marker) {
  marker.declare({"members", "below", "marks"});
  if (marker.given["sets"] && marker.given["sets"] == marker.ours["sets"] &&
      marker.ours["sets"].items().empty())
    marker.record({"members"}, nullptr, nullptr, Verdict::Right);
  SetMarker(marker).markAll();
}

} // namespace passlab::alias_sets
