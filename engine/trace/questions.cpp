#include "engine/trace/questions.h"

#include "engine/trace/quantities.h"
#include "engine/trace/wording.h"

#include <algorithm>
#include <random>
#include <unordered_set>

namespace passlab::trace {
namespace {

using Wording = std::string QuestionKind::*;

/// A step that asks a question.
struct Asker {
  StepIndex step = 0;
  const QuestionKind* kind = nullptr;
};

/// Equal for two texts that say the same of the same entities, however those are spelled.
std::string keyOf(const Text& text) {
  std::string key = text.words;
  for (const Mention& mention : text.mentions)
    key += "\n" + std::to_string(static_cast<std::uint32_t>(mention.name.entity));
  return key;
}

/// The steps of a range, gathered by the question that they ask.
class Groups {
public:
  Groups(const Trace& trace, StepRange steps, Wording wording) : trace_(trace), wording_(wording) {
    for (StepIndex step = steps.first; step <= steps.last; ++step)
      for (const QuestionKind& kind : trace.kindOf(step).questions)
        if (!(kind.*wording).empty())
          groups_[keyFor({step, &kind})].push_back({step, &kind});
  }

  std::span<const Asker> like(Asker asker) const { return groups_.at(keyFor(asker)); }
  const std::map<std::string, std::vector<Asker>>& all() const { return groups_; }

private:
  std::string keyFor(Asker asker) const {
    return keyOf(filledIn(asker.kind->*wording_, trace_, asker.step));
  }

  const Trace& trace_;
  Wording wording_;
  std::map<std::string, std::vector<Asker>> groups_;
};

std::vector<Text> answerOf(const Trace& trace, Asker asker) {
  std::vector<Text> parts;
  parts.reserve(asker.kind->answer.size());
  for (const std::string& pattern : asker.kind->answer)
    parts.push_back(filledIn(pattern, trace, asker.step));
  return parts;
}

/// A random order in which the sorts of question and answer take turns, and within each sort the
/// kinds of step. Otherwise a hundred easy cases would crowd out the one hard one.
std::vector<Asker> inTurns(const Trace& trace, std::vector<Asker> askers, std::uint32_t seed) {
  struct Ticket {
    std::size_t turn;
    std::uint32_t lot;
    Asker asker;
  };
  // The standard fixes this generator's numbers, but not what std::shuffle makes of them.
  std::mt19937 random(seed);
  std::vector<Ticket> tickets;
  tickets.reserve(askers.size());
  for (const Asker& asker : askers)
    tickets.push_back({0, static_cast<std::uint32_t>(random()), asker});
  const auto sort = [&] {
    std::ranges::sort(tickets, {}, [](const Ticket& ticket) {
      return std::tuple(ticket.turn, ticket.lot, ticket.asker.step);
    });
  };

  sort();
  std::map<std::uint32_t, std::size_t> ofKind;
  for (Ticket& ticket : tickets)
    ticket.turn = ofKind[trace.steps[ticket.asker.step].kind]++;
  sort();
  std::map<std::pair<AnswerForm, std::vector<std::string>>, std::size_t> ofSort;
  for (Ticket& ticket : tickets)
    ticket.turn = ofSort[{ticket.asker.kind->form, ticket.asker.kind->answer}]++;
  sort();
  std::ranges::transform(tickets, askers.begin(), &Ticket::asker);
  return askers;
}

/// `complete` may turn a question down. Each try can cost a pass over the function, so they are
/// limited.
template <class Complete>
std::vector<Question> drawFrom(const Trace& trace, std::vector<Asker> askers, Draw draw,
                               Complete complete) {
  std::vector<Question> questions;
  std::size_t tries = 8 * draw.most;
  for (const Asker& asker : inTurns(trace, std::move(askers), draw.seed)) {
    if (questions.size() == draw.most || tries-- == 0)
      break;
    if (std::optional<Question> question = complete(asker))
      questions.push_back(*std::move(question));
  }
  std::ranges::sort(questions, {}, [](const Question& question) {
    return std::pair(question.step, question.kind);
  });
  return questions;
}

bool asksAtStep(const StepKind& kind) {
  return std::ranges::any_of(kind.questions,
                             [](const QuestionKind& question) { return !question.prompt.empty(); });
}

StepIndex startOfLeadUp(const Trace& trace, Asker asker) {
  StepIndex first = asker.step;
  for (const StepIndex start = trace.chapterOf(first).steps.first; first > start; --first)
    if (const StepKind& before = trace.kindOf(first - 1);
        asksAtStep(before) || std::ranges::count(asker.kind->leadUp, before.name) == 0)
      break;
  return first;
}

bool isList(AnswerForm form) {
  return form == AnswerForm::Blocks || form == AnswerForm::Values;
}

/// Arguments included, in the order in which the trace met them.
std::vector<EntityId> valuesIn(const Trace& trace, const Listing& listing) {
  std::set<EntityId> values;
  for (const auto& [id, block] : listing.blocks)
    for (const Line& line : block.lines)
      for (const Mention& mention : trace[line.llvm].mentions)
        if (const EntityKind kind = trace[mention.name.entity].kind;
            kind != EntityKind::Block && kind != EntityKind::Function)
          values.insert(mention.name.entity);
  return {values.begin(), values.end()};
}

std::vector<EntityId> candidatesFor(const Replay& replay, const Question& question) {
  const State state = replay.stateAt(question.firstHidden - 1);
  if (question.kind->form == AnswerForm::Block || question.kind->form == AnswerForm::Blocks)
    return state.listing.order;
  if (question.kind->form == AnswerForm::Values)
    return valuesIn(replay.trace(), state.listing);
  std::vector<EntityId> nodes;
  if (const Graph* graph = graphOf(replay.trace(), question.step, state))
    for (const auto& [id, node] : graph->nodes)
      nodes.push_back(id);
  return nodes;
}

/// One step may state several ranges, ahead of the steps that conclude each.
bool wasToldBefore(const Trace& trace, const Question& question) {
  const EntityId subject = firstNamed(question.prompt);
  const auto tells = [&](const Argument& argument) {
    const Text& text = trace[argument.text];
    return std::ranges::any_of(text.mentions, [&](const Mention& mention) {
      return mention.name.entity == subject &&
             text.words.substr(mention.offset).starts_with(" is " + question.answer[0].words);
    });
  };
  for (StepIndex step = trace.passOf(question.step).steps.first; step < question.firstHidden;
       ++step)
    if (std::ranges::any_of(trace.steps[step].arguments, tells))
      return true;
  return false;
}

/// Whether it can be answered at all, and has not been answered for the student.
bool isFair(const Replay& replay, Question& question) {
  switch (question.kind->form) {
  case AnswerForm::Choice:
  case AnswerForm::Sum:
    return true;
  case AnswerForm::Range:
    return bitsIn(question.prompt, replay.trace()) <= mostRangeBits &&
           !wasToldBefore(replay.trace(), question);
  default:
    question.candidates = candidatesFor(replay, question);
    return question.candidates.size() > question.answer.size() &&
           std::ranges::all_of(question.answer, [&](const Text& part) {
             return std::ranges::count(question.candidates, firstNamed(part)) > 0;
           });
  }
}

std::unordered_set<EntityId> entitiesIn(const Trace& trace, const Listing& listing,
                                        Notation notation) {
  std::unordered_set<EntityId> entities;
  for (const auto& [id, block] : listing.blocks) {
    entities.insert(id);
    for (const Line& line : block.lines)
      for (const Mention& mention :
           trace[notation == Notation::Llvm ? line.llvm : line.textbook].mentions)
        entities.insert(mention.name.entity);
  }
  return entities;
}

/// Without `member` itself, if the question names it.
std::optional<std::vector<Text>> fellowsOf(const Trace& trace, const Graph* graph, Asker asker) {
  if (!graph)
    return std::nullopt;
  const Text member = answerOf(trace, asker).front();
  const bool isGiven = asker.kind->printed.find(asker.kind->answer.front()) != std::string::npos;
  for (const auto& [id, node] : graph->nodes) {
    if (std::ranges::none_of(node.members, [&](TextId each) { return trace[each] == member; }))
      continue;
    std::vector<Text> fellows;
    for (const TextId each : node.members)
      if (!isGiven || trace[each] != member)
        fellows.push_back(trace[each]);
    return fellows;
  }
  return std::nullopt;
}

std::vector<Text> allAnswersOf(const Trace& trace, std::span<const Asker> askers) {
  std::map<EntityId, Text> blocks;
  for (const Asker& asker : askers)
    for (const Text& part : answerOf(trace, asker))
      blocks.try_emplace(firstNamed(part), part);
  std::vector<Text> parts;
  parts.reserve(blocks.size());
  for (const auto& [block, text] : blocks)
    parts.push_back(text);
  return parts;
}

std::vector<EntityId> getMentionedEntities(const Text& text) {
  std::vector<EntityId> entities;
  entities.reserve(text.mentions.size());
  for (const Mention& mention : text.mentions)
    entities.push_back(mention.name.entity);
  return entities;
}

/// Whether asking `question` reveals the answer to `choice`. A question that cannot be answered
/// with "none" presupposes a decision on its subject: only a promoted cell has a reaching
/// definition, and only an exit edge leaves a number of loops.
bool revealsChoice(const Question& question, const Question& choice) {
  const AnswerForm form = question.kind->form;
  if (choice.kind->form != AnswerForm::Choice || !question.kind->choices.empty() ||
      (form != AnswerForm::Block && form != AnswerForm::Sum))
    return false;
  const std::vector<EntityId> subject = getMentionedEntities(choice.prompt);
  return std::ranges::starts_with(getMentionedEntities(question.prompt), subject);
}

} // namespace

std::vector<Question> questionsAtSteps(const Replay& replay, const PassRun& pass, Draw draw) {
  const Trace& trace = replay.trace();
  const Groups prompts(trace, pass.steps, &QuestionKind::prompt);
  const Groups outcomes(trace, pass.steps, &QuestionKind::printed);
  std::vector<Asker> askers;
  for (const auto& [key, group] : prompts.all())
    askers.insert(askers.end(), group.begin(), group.end());

  std::set<StepIndex> listsAsked;
  return drawFrom(trace, std::move(askers), draw, [&](Asker asker) -> std::optional<Question> {
    const AnswerForm form = asker.kind->form;
    // The answer to one question about a list would also do for the next.
    if (isList(form) && !listsAsked.insert(prompts.like(asker).front().step).second)
      return std::nullopt;
    Question question{asker.kind, asker.step, startOfLeadUp(trace, asker),
                      filledIn(asker.kind->prompt, trace, asker.step), answerOf(trace, asker)};
    if (isList(form) || form == AnswerForm::NodePair) {
      for (const Asker& later : prompts.like(asker))
        if (later.step > asker.step && trace.chapterOf(asker.step).steps.contains(later.step))
          question.laterAnswers.push_back(answerOf(trace, later));
    } else if (asker.kind->isRevisable && !asker.kind->printed.empty() &&
               outcomes.like(asker).back().step > asker.step) {
      question.laterAnswers.push_back(answerOf(trace, outcomes.like(asker).back()));
    }
    return isFair(replay, question) ? std::optional(std::move(question)) : std::nullopt;
  });
}

std::vector<Question> questionsOnPaper(const Replay& replay, const PassRun& pass, Draw draw,
                                       Notation notation) {
  constexpr std::size_t longestList = 12;
  const Trace& trace = replay.trace();
  const Groups groups(trace, pass.steps, &QuestionKind::printed);
  std::vector<Asker> askers;
  for (const auto& [key, group] : groups.all())
    askers.push_back(group.back());

  const auto printed = entitiesIn(trace, replay.stateAt(pass.steps.first - 1).listing, notation);
  const auto isPrinted = [&](const Text& part) {
    return std::ranges::all_of(part.mentions, [&](const Mention& mention) {
      return printed.contains(mention.name.entity);
    });
  };
  const State end = replay.stateAt(pass.steps.last);
  std::vector<Question> drawn;
  const auto complete = [&](Asker asker) -> std::optional<Question> {
    std::optional answer = asker.kind->form == AnswerForm::NodeMembers
                               ? fellowsOf(trace, graphOf(trace, asker.step, end), asker)
                           : isList(asker.kind->form) ? allAnswersOf(trace, groups.like(asker))
                                                      : answerOf(trace, asker);
    Text prompt = filledIn(asker.kind->printed, trace, asker.step);
    if (!answer || answer->size() > longestList || !isPrinted(prompt) ||
        !std::ranges::all_of(*answer, isPrinted))
      return std::nullopt;
    Question question{asker.kind, asker.step, pass.steps.first, std::move(prompt),
                      *std::move(answer)};
    if (std::ranges::any_of(drawn, [&](const Question& other) {
          return revealsChoice(question, other) || revealsChoice(other, question);
        }))
      return std::nullopt;
    return drawn.emplace_back(std::move(question));
  };
  std::vector<Question> questions = drawFrom(trace, std::move(askers), draw, complete);
  // The order of the steps would reveal answers: all refused cells precede the promoted ones.
  std::ranges::sort(questions, {}, [](const Question& question) {
    return std::pair(question.prompt.words, getMentionedEntities(question.prompt));
  });
  return questions;
}

const Graph* graphOf(const Trace& trace, StepIndex step, const State& state) {
  const std::string& own = trace.kindOf(step).graph;
  const auto id = trace.findGraph(own.empty() ? trace.chapterOf(step).kind.graph : own);
  return id && state.graphs.contains(*id) ? &state.graphs.at(*id) : nullptr;
}

EntityId firstNamed(const Text& text) {
  return text.mentions.empty() ? EntityId::None : text.mentions.front().name.entity;
}

Text listed(std::span<const Text> items) {
  Text list{items.empty() ? "none" : ""};
  for (std::size_t index = 0; index < items.size(); ++index)
    list << (index == 0 ? "" : index + 1 == items.size() ? " and " : ", ") << items[index];
  return list;
}

} // namespace passlab::trace
