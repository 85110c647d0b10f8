#include "engine/trace/judge.h"

#include "engine/trace/quantities.h"
#include "engine/trace/wording.h"

#include <algorithm>

namespace passlab::trace {
namespace {

class Judge {
public:
  Judge(const Replay& replay, const Question& question, const Reply& reply)
      : replay_(replay),
        trace_(replay.trace()),
        question_(question),
        kind_(*question.kind),
        reply_(reply),
        bits_(bitsIn(question.prompt, trace_)) {}

  Judgement decide(WhyNot whyNot) const {
    if (const std::string fault = faultInForm(); !fault.empty())
      return {Judgement::Unreadable, {fault}};
    if (matches(question_.answer))
      return {Judgement::Right};
    if (kind_.form == AnswerForm::NodePair
            ? areUnitedLater()
            : std::ranges::any_of(question_.laterAnswers,
                                  [&](const std::vector<Text>& later) { return matches(later); }))
      return {Judgement::Right, Text{"The pass comes to that later. This step gives "}
                                    << spellAnswer(kind_, question_.answer) << "."};
    if (kind_.form == AnswerForm::Range)
      return {Judgement::Wrong, whyNotRange() << working()};
    if (kind_.form == AnswerForm::Sum && !isChoice() && !expectsChoice())
      return {Judgement::Wrong, whyNotSums()};
    return {Judgement::Wrong, whyNotPicked(whyNot)};
  }

private:
  bool isChoice() const {
    return reply_.words.size() == 1 && std::ranges::count(kind_.choices, reply_.words[0]) > 0;
  }
  bool expectsChoice() const {
    return std::ranges::count(kind_.choices, question_.answer[0].words) > 0;
  }
  std::string spelled(const Text& text, Notation notation = Notation::Llvm) const {
    return toString(text, trace_.entities, notation);
  }

  std::string faultInForm() const {
    if (!question_.candidates.empty())
      return reply_.picked.size() == question_.answer.size() ? "" : "Pick from the diagram.";
    if (isChoice())
      return "";
    if (kind_.blanks.empty() || reply_.words.size() != kind_.blanks.size())
      return "Choose one of the answers.";
    if (kind_.form == AnswerForm::Range && !readRange(reply_.words[0], bits_))
      return "Type a range that fits in " + std::to_string(bits_) +
             " bits: LOW..HIGH, one number, or “anything but” one of those.";
    for (std::size_t blank = 0; kind_.form == AnswerForm::Sum && blank < kind_.blanks.size();
         ++blank)
      if (!readSum(reply_.words[blank], bits_))
        return "For the " + kind_.blanks[blank] + ", type a number or a sum such as 2*n - 1.";
    return "";
  }

  bool matches(const std::vector<Text>& answer) const {
    if (!question_.candidates.empty())
      return std::ranges::is_permutation(reply_.picked, namedIn(answer));
    if (kind_.form == AnswerForm::Range) {
      const auto given = readRange(reply_.words[0], bits_);
      const auto expected = readRange(answer[0].words, bits_);
      return expected && !given->missingFrom(*expected) && !expected->missingFrom(*given);
    }
    return std::ranges::equal(reply_.words, answer,
                              [&](const std::string& given, const Text& part) {
                                return isChoice() ? given == spelled(part) : isSameSum(given, part);
                              });
  }

  static std::vector<EntityId> namedIn(const std::vector<Text>& parts) {
    std::vector<EntityId> entities(parts.size());
    std::ranges::transform(parts, entities.begin(), firstNamed);
    return entities;
  }

  bool isSameSum(const std::string& given, const Text& expected) const {
    const std::optional<Sum> sum = readSum(given, bits_);
    const std::string textbook = spelled(expected, Notation::Textbook);
    return sum == readSum(spelled(expected), bits_) || sum == readSum(textbook, bits_) ||
           sum == readSum(textbook, bits_, "_");
  }

  bool areUnitedLater() const {
    std::multimap<EntityId, EntityId> partners;
    const auto unite = [&](const std::vector<Text>& pair) {
      partners.emplace(firstNamed(pair[0]), firstNamed(pair[1]));
      partners.emplace(firstNamed(pair[1]), firstNamed(pair[0]));
    };
    unite(question_.answer);
    std::ranges::for_each(question_.laterAnswers, unite);
    std::unordered_set united{reply_.picked[0]};
    for (std::vector pending{reply_.picked[0]}; !pending.empty();) {
      auto [partner, end] = partners.equal_range(pending.back());
      for (pending.pop_back(); partner != end; ++partner)
        if (united.insert(partner->second).second)
          pending.push_back(partner->second);
    }
    return reply_.picked[0] != reply_.picked[1] && united.contains(reply_.picked[1]);
  }

  Text whyNotRange() const {
    const WrappingRange given = *readRange(reply_.words[0], bits_);
    const WrappingRange expected = readRange(question_.answer[0].words, bits_).value();
    const std::string yours = "“" + reply_.words[0] + "”";
    const std::string ours = "“" + question_.answer[0].words + "”";
    if (const std::optional<Wide> lacking = expected.missingFrom(given))
      return {yours + " leaves out " + toString(*lacking) + ", which the pass cannot rule out. " +
              "It finds " + ours + "."};
    return {yours + " is safe but too wide: the pass rules out " +
            toString(*given.missingFrom(expected)) + ", for one, and finds " + ours + "."};
  }

  /// A step may only conclude what the one before it has worked out.
  Text working() const {
    const StepIndex before = question_.step - 1;
    const auto isAnswer = [&](const Argument& argument) {
      return trace_[argument.text] == question_.answer[0];
    };
    if (before < question_.firstHidden ||
        std::ranges::none_of(trace_.steps[before].arguments, isAnswer))
      return {};
    return Text{" "} << reasonOf(trace_, before);
  }

  Text whyNotSums() const {
    Text remark;
    for (std::size_t blank = 0; blank < kind_.blanks.size(); ++blank) {
      remark << (blank == 0 ? "The " : " The ") << kind_.blanks[blank] << " is "
             << question_.answer[blank];
      if (isSameSum(reply_.words[blank], question_.answer[blank]))
        remark << ", as you said.";
      else
        remark << ", not " << reply_.words[blank] << ".";
    }
    return remark;
  }

  Text whyNotPicked(WhyNot whyNot) const {
    if (whyNot && !reply_.picked.empty()) {
      const State state = replay_.stateAt(question_.firstHidden - 1);
      if (Text remark = whyNot({trace_, question_, state, reply_.picked}); !remark.empty())
        return remark;
    }
    return Text{"The answer is "} << spellAnswer(kind_, question_.answer)
                                  << ", for the reason that this step gives.";
  }

  const Replay& replay_;
  const Trace& trace_;
  const Question& question_;
  const QuestionKind& kind_;
  const Reply& reply_;
  unsigned bits_;
};

} // namespace

Judgement judge(const Replay& replay, const Question& question, const Reply& reply, WhyNot whyNot) {
  return Judge(replay, question, reply).decide(whyNot);
}

Text spellAnswer(const QuestionKind& kind, std::span<const Text> parts) {
  if (parts.size() == 1 && std::ranges::count(kind.choices, parts[0].words) > 0)
    return {"“" + parts[0].words + "”"};
  if (kind.blanks.size() < 2)
    return listed(parts);
  std::vector<Text> labelled;
  labelled.reserve(parts.size());
  for (std::size_t blank = 0; blank < parts.size(); ++blank)
    labelled.push_back(Text{kind.blanks[blank] + " "} << parts[blank]);
  return listed(labelled);
}

} // namespace passlab::trace
