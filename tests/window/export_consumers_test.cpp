// Each format, read by the program that it is meant for, with names that it could take for code.
#include "tests/window/exported.h"

#include <QJsonArray>
#include <QJsonDocument>
#include <QJsonObject>

#include <unistd.h>

namespace passlab::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

constexpr const char* hostileProgram = R"(
declare void @put([12 x i8])
define void @"</script>\5Cinput{f}"() {
"</script><!--":
  br label %"\5Cinput{x}"
"\5Cinput{x}":
  br label %"100%&'a'\22b\22`c`"
"100%&'a'\22b\22`c`":
  br label %"^^M~--,,<<$#_"
"^^M~--,,<<$#_":
  br label %"жёлтый"
"жёлтый":
  br label %"λόγος変数"
"λόγος変数":
  call void @put([12 x i8] c"</script>%&'")
  ret void
})";

struct Awkward {
  std::string name;
  std::string file;
  std::vector<std::string> labels;
};

class Consumers : public Export {
protected:
  const std::vector<Awkward> programs{
      {"punctuation",
       projectFile("tests/inputs/label-punctuation.ll"),
       {"start {here}", "say \"hi\"; ok", R"(x<y> & 50%_$#\l)", "a|b", "größe"}},
      {"hostile",
       scratch.write("hostile.ll", hostileProgram),
       {"</script><!--", R"(\input{x})", "100%&'a'\"b\"`c`", "^^M~--,,<<$#_", "жёлтый", "λόγος",
        "</script>%&'"}}};

  std::string exportAwkward(const Awkward& program, const std::string& ending,
                            Words words = {}) const {
    words.insert(words.end(), {program.file, "--notation", "textbook"});
    return exportTo(program.name + ending, words);
  }

  static void expectLabels(const Awkward& program, const std::string& text) {
    for (const std::string& label : program.labels)
      EXPECT_THAT(text, HasSubstr(label));
  }

  /// Returns the text of its pages.
  Words typeset(const std::string& tex) const {
    const Finished run = execute({"pdflatex", "-interaction=nonstopmode", "-halt-on-error",
                                  "-no-shell-escape", "-output-directory", scratch.path(""), tex});
    EXPECT_EQ(run.status, 0) << run.output;
    EXPECT_THAT(contentsOf(tex.substr(0, tex.size() - 3) + "log"),
                Not(HasSubstr("Missing character")));
    return pagesOf(tex.substr(0, tex.size() - 3) + "pdf");
  }

  /// Opens a page of these frames. `script` ends by calling `report` with what it has seen.
  QJsonArray browse(const std::string& frames, const std::string& script) const {
    const std::string page = scratch.write("course.html", "<meta charset=utf-8>" + frames + R"(
      <pre id=seen></pre><script>
      const report = seen => document.getElementById("seen").textContent =
                                 encodeURIComponent(JSON.stringify(seen));
      const pause = () => new Promise(resume => setTimeout(resume, 400));
      onload = async () => {)" + script + "};</script>");
    Words words{"chromium",
                "--headless",
                "--disable-gpu",
                "--disable-quic",
                "--no-first-run",
                "--disable-background-networking",
                "--disable-component-update",
                "--disable-sync",
                "--user-data-dir=" + scratch.path("profile"),
                "--allow-file-access-from-files",
                "--virtual-time-budget=20000",
                "--dump-dom",
                "file://" + page};
    if (geteuid() == 0)
      words.insert(words.begin() + 1, "--no-sandbox");
    const QString seen = QString::fromStdString(execute(words).output)
                             .section("id=\"seen\">", 1)
                             .section("</pre>", 0, 0);
    return QJsonDocument::fromJson(QByteArray::fromPercentEncoding(seen.toUtf8())).array();
  }

  static Words stringsOf(const QJsonArray& array) {
    Words strings;
    for (const auto& value : array)
      strings.push_back(value.toVariant().toString().toStdString());
    return strings;
  }
};

TEST_F(Consumers, AnXmlParserReadsTheSvg) {
  for (const Awkward& program : programs)
    for (const std::string view : {"cfg", "step"})
      expectLabels(program, wordsIn(QByteArray::fromStdString(
                                contentsOf(exportAwkward(program, ".svg", {"--view", view})))));
}

TEST_F(Consumers, DotRendersTheDot) {
  for (const Awkward& program : programs) {
    const Finished drawn = execute({"dot", "-Tsvg", exportAwkward(program, ".dot")});
    ASSERT_EQ(drawn.status, 0) << drawn.errors;
    expectLabels(program, wordsIn(QByteArray::fromStdString(drawn.output)));
  }
}

TEST_F(Consumers, PdftotextReadsThePdf) {
  for (const Awkward& program : programs) {
    const Words pages = pagesOf(exportAwkward(program, ".pdf"));
    ASSERT_EQ(pages.size(), 1U);
    expectLabels(program, pages[0]);
  }
}

TEST_F(Consumers, PdflatexCompilesTheTikzAlone) {
  for (const Awkward& program : programs) {
    const Words pages = typeset(exportAwkward(program, ".tex"));
    ASSERT_EQ(pages.size(), 1U);
    expectLabels(program, pages[0]);
  }
  // No font on the machine need have these letters.
  EXPECT_THAT(pagesOf(scratch.path("hostile.pdf"))[0], HasSubstr("変数"));
}

TEST_F(Consumers, PdflatexCompilesTheTikzWithinADocument) {
  const std::string picture = exportTo("phi.tex", {sumEven, "--pass", "local-refs", "--step",
                                                   "place-phi:1", "--notation", "textbook"});
  const Words pages = typeset(
      scratch.write("notes.tex", R"(\documentclass{article}\usepackage{tikz}\begin{document}First
        \resizebox{!}{8cm}{\input{)" +
                                     picture + R"(}} and last\end{document})"));
  EXPECT_THAT(pages, ElementsAre(AllOf(HasSubstr("First"), HasSubstr("for.cond"), HasSubstr("φ"),
                                       HasSubstr("←"), HasSubstr("and last"))));
}

TEST_F(Consumers, PdflatexCompilesAnOverlayForEachStep) {
  for (const auto& [program, view] :
       {std::pair(programs[0], "cfg"), std::pair(programs[1], "step")}) {
    const std::string tex =
        exportAwkward(program, ".tex", {"--view", view, "--from", "0", "--to", "3"});
    EXPECT_THAT(contentsOf(tex), AllOf(HasSubstr("{beamer}"), HasSubstr("\\only<3>")));
    const Words pages = typeset(tex);
    ASSERT_EQ(pages.size(), 4U);
    for (const std::string& page : pages)
      expectLabels(program, page);
    EXPECT_THAT(pages[2], AllOf(HasSubstr("#2"), Not(HasSubstr("#3"))));
  }
}

TEST_F(Consumers, ChromiumStepsThroughThePage) {
  const std::string page = exportTo("steps.html", {sumEven, "--view", "step"});
  const QJsonArray steps =
      QJsonDocument::fromJson(passlab({"steps", sumEven, "--json"}).output.c_str())["steps"]
          .toArray();
  const auto numberOf = [&](const char* key, const char* value) {
    const auto found = std::find_if(steps.begin(), steps.end(),
                                    [&](const QJsonValue& step) { return step[key] == value; });
    // The page starts with the program as loaded.
    return std::to_string(found - steps.begin() + 2);
  };
  const QJsonArray seen = browse(R"(<iframe width=960 height=600 src=steps.html></iframe>
      <iframe width=380 height=700 src="steps.html#pass=local-refs&step=place-phi:1"></iframe>)",
                                 R"(
      const [desk, phone] = [frames[0], frames[1]];
      const part = (id, page = desk) => page.document.getElementById(id);
      const seen = [];
      const note = page => seen.push(parseInt(part("count", page).textContent));
      const press = key => desk.document.body.dispatchEvent(
          new desk.KeyboardEvent("keydown", {key, bubbles: true}));
      note();
      for (const key of ["ArrowRight", "ArrowRight", "ArrowLeft", "End", "Home"]) { press(key); note(); }
      part("next").click(); note();
      part("slider").value = 4; part("slider").dispatchEvent(new desk.Event("input")); note();
      part("back").click(); note();
      await pause();
      seen.push(desk.location.hash, /#3/.test(part("stage").textContent),
                /#4/.test(part("stage").textContent));
      desk.location.hash = "pass=loops"; await pause(); note();
      note(phone);
      seen.push(part("stage", phone).children.length >= 3,
                part("stage", phone).scrollWidth <= 380 && phone.document.body.scrollWidth <= 380);
      report(seen);)");
  EXPECT_THAT(stringsOf(seen),
              ElementsAre("1", "2", "3", "2", std::to_string(steps.size() + 1), "1", "2", "5", "4",
                          "#pass=dominators&step=3", "true", "false", numberOf("pass", "loops"),
                          numberOf("kind", "place-phi"), "true", "true"));
  EXPECT_LT(contentsOf(page).size() * 200 / steps.size(), 1'000'000U);
}

TEST_F(Consumers, ChromiumShowsNamesAsTextAndScrollsToTheStep) {
  std::string frames;
  for (const Awkward& program : programs)
    frames += "<iframe height=400 src='" + exportAwkward(program, ".html") + "'></iframe>";
  const Words seen = stringsOf(browse(frames, R"(
      const pages = [frames[0].document, frames[1].document];
      for (const page of pages) page.getElementById("next").click();
      const part = id => pages[1].getElementById(id);
      const seen = [...pages.map(page => page.getElementById("stage").textContent),
                    part("title").textContent, pages[1].title, pages[1].scripts.length];
      const top = part("stage").scrollTop;
      for (let block = 1; block < 6; block++) part("next").click();
      report([...seen, part("stage").scrollTop - top]);)"));
  ASSERT_EQ(seen.size(), 6U);
  expectLabels(programs[0], seen[0]);
  expectLabels(programs[1], seen[1]);
  EXPECT_THAT(seen[2], HasSubstr("</script><!--"));
  EXPECT_THAT(seen[3], HasSubstr(R"(</script>\input{f})"));
  EXPECT_EQ(seen[4], "2");
  EXPECT_GT(std::stod(seen[5]), 100);
}

} // namespace
} // namespace passlab::test
