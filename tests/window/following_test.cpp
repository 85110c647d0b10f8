// Following one variable through the steps of local refs, as a student does.
#include "app/window/questions.h"
#include "tests/window/user.h"
#include "views/diagram/lines.h"
#include "views/diagram/step_address.h"

namespace passlab::test {
namespace {

using testing::Contains;
using testing::ElementsAre;

class Following : public Window {
protected:
  void SetUp() override {
    open(scratch.write("gcd.c", "int gcd(int a, int b) {\n  int k = 0;\n  while (b != 0) {\n"
                                "    int t = a % b;\n    a = b;\n    b = t;\n  }\n"
                                "  return a + k;\n}\n"));
  }
  void goTo(const std::string& step) {
    playhead().seek(views::findStep(playhead().trace(), "local-refs", step));
    settle();
  }
  void select(const std::string& label) {
    const std::vector<trace::Entity>& all = playhead().trace().entities;
    playhead().select(static_cast<trace::EntityId>(
        std::ranges::find(all, label, &trace::Entity::llvmLabel) - all.begin()));
  }
  std::vector<std::string> markedLines() {
    const views::Moment& moment = *playhead().moment();
    std::vector<std::string> lines;
    for (const trace::EntityId block : moment.after().listing.order)
      for (const views::ShownLine& line : linesAt(moment, block, trace::Notation::Textbook))
        if (line.edit != views::Edit::Removed && roleOf(line, moment) != trace::Role::Plain)
          lines.push_back(moment.trace().toString(line.text, trace::Notation::Textbook));
    return lines;
  }
};

TEST_F(Following, OnlyTheLinesThatHoldAVariablesAccessesAreMarked) {
  goTo("rewrite:4");
  EXPECT_THAT(markedLines(), ElementsAre("t ← undef", "t ← a % b", "b ← t"));
}

TEST_F(Following, AVariableIsDefinedWhereverItIsAssigned) {
  goTo("start-phis:1");
  select("%a.addr");
  EXPECT_THAT(facts(), Contains("Defined in: %entry %while.body"));
}

TEST_F(Following, APhiLeadsBackToTheStepThatPlacedIt) {
  goTo("last");
  select("%a.addr.0");
  press(Qt::Key_BracketLeft, {}, 12);
  EXPECT_THAT(sentence(), testing::HasSubstr("a: φ in while.cond"));
}

TEST_F(Following, AnAssignmentThatGoesMarksItsOwnSourceLine) {
  goTo("define:3");
  EXPECT_THAT(sentence(), testing::HasSubstr("k is now 0"));
  EXPECT_EQ(editor().stepLine(), 2U);
}

TEST_F(Following, AnUnusedParameterCanHaveAnAssumption) {
  open(scratch.write("f.c", "int f(int n) { return 1; }"));
  select("%n");
  assumeRange(window.session(), playhead().selection().entity(), "1", "9");
  settle();
  EXPECT_EQ(pass(), "ranges");
}

} // namespace
} // namespace passlab::test
