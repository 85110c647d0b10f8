// TikZ pictures, alone or as the overlays of Beamer frames.
//
// Text is set in Latin Modern and stretched to the width that it has on screen. pdflatex has no
// font for most of Unicode, so other letters are drawn as outlines. PDF's /ActualText says which
// letters those are, and so they can still be selected, searched and copied.
#include "views/export/export.h"
#include "views/export/picture.h"

#include <set>

namespace passlab::views {
namespace {

constexpr PathSyntax tikzPath{" (%)", " -- (%)", " .. controls (%) and (%) .. (%)", ","};
constexpr PathSyntax pdfPath{"% m\n", "% l\n", "% % % c\n", " "};

constexpr double pointsPerPixel = 0.75;
/// TeX's lengths end at 16,383 points.
constexpr double longestSide = 8000;

/// Of pdflatex's five million words of memory, the packages leave a little more than this. A mark
/// takes about 270. A byte of text takes one, but Beamer keeps several copies of a frame.
constexpr std::size_t freeWords = 2'500'000;
constexpr std::size_t wordsOfMark = 270;
constexpr std::size_t copiesInBeamer = 10;

/// Beamer's page for 16:9, and the room on it between a title and a caption.
constexpr QSizeF beamerPage(455.24, 256.07);
constexpr QSizeF beamerRoom(400, 172);
/// Beamer reads a whole frame again for each of its overlays.
constexpr int mostOverlays = 20;
constexpr qsizetype mostFrameBytes = 150'000;

constexpr const char* macros = R"(% Needs the Latin Modern fonts.
\def\passlabcode#1{\fontsize{11.43}{12}\usefont{T1}{lmtt}{#1}{n}}%
\def\passlabprose#1{\fontsize{11}{12}\usefont{T1}{lmss}{#1}{n}}%
% (x,y){width}{size}{colour}{font}{text}
\def\passlabtext(#1,#2)#3#4#5#6#7{\pgftext[left,base,at=\pgfpointxy{#1}{#2}]{%
  \resizebox{#3pt}{#4pt}{\rule{0pt}{10pt}\smash{\color{#5}\frenchspacing#6#7}}}}%
\def\passlabpdf{\csname pgfsys@invoke\endcsname}%
% Letters that TeX lacks: {width}{the letters in UTF-16}{their outlines}
\def\passlabletters#1#2#3{\resizebox{0.09\dimexpr#1em\relax}{!}{%
  \passlabpdf{q #3 f Q /Span<</ActualText<FEFF#2>>>BDC 3 Tr}%
  \resizebox{#1pt}{\height}{x}\passlabpdf{0 Tr EMC}}}%
)";

bool isInLatinModern(QChar letter) {
  return letter.unicode() < 0x7f ||
         (0xc0 <= letter.unicode() && letter.unicode() <= 0xff && letter.isLetter());
}

QByteArray outlined(const QString& letters, Face face) {
  // Taken from large type, whose curves are not rounded to pixels, for type of 10 points.
  face.pixels = 100;
  QPainterPath path;
  path.addText(0, 0, fontOf(face), letters);
  QByteArray units;
  for (const QChar letter : letters)
    units += QByteArray::number(letter.unicode(), 16).rightJustified(4, '0');
  return "\\passlabletters{" + decimal(std::max(0.5, widthOf(letters, face) / 10)) + "}{" + units +
         "}{0 0 m\n" + pathText(QTransform::fromScale(0.1, -0.1).map(path), pdfPath) + "}";
}

/// `before` is the letter before it; a space at the start.
QByteArray escaped(QChar letter, QChar before) {
  static const std::map<QChar, QByteArray> named{
      {'\\', "backslash"},   {'~', "asciitilde"}, {'^', "asciicircum"},
      {'<', "less"},         {'>', "greater"},    {'|', "bar"},
      {'\'', "quotesingle"}, {'`', "asciigrave"}, {'"', "quotedbl"}};
  if (const QByteArray* name = lookUp(named, letter))
    return "\\text" + *name + "{}";
  const QByteArray plain = QString(letter).toUtf8();
  if (QStringView(u"#$%&_{}").contains(letter))
    return "\\" + plain;
  // Two of these in a row would become one.
  return letter == before && QStringView(u" -,").contains(letter) ? "{}" + plain : plain;
}

QByteArray texOf(const QString& text, Face face) {
  const auto isSet = [&](qsizetype index) {
    return isInLatinModern(text[index]) && !(index + 1 < text.size() && text[index + 1].isMark());
  };
  QByteArray tex;
  for (qsizetype start = 0, end = 1; start < text.size(); start = end++)
    if (isSet(start)) {
      tex += escaped(text[start], start == 0 ? ' ' : text[start - 1]);
    } else {
      while (end < text.size() && !isSet(end))
        ++end;
      tex += outlined(text.sliced(start, end - start), face);
    }
  return tex;
}

QByteArray point(QPointF at) {
  return "(" + decimal(at.x()) + "," + decimal(at.y()) + ")";
}

QByteArray rectangle(const QRectF& rect) {
  return " " + point(rect.topLeft()) + " rectangle " + point(rect.bottomRight());
}

QByteArray hexOf(const QColor& colour) {
  return colour.name().sliced(1).toUpper().toLatin1();
}

class TikzPicture {
public:
  /// `unit` is the points for each of the page's pixels. TeX will hold `copies` of its text.
  TikzPicture(const Page& page, double unit, std::size_t copies) {
    const QRectF paper({}, page.area.size() * unit);
    body_ = "\\useasboundingbox" + rectangle(paper) + ";\n\\fill[" + nameOf(page.theme->paper) +
            "]" + rectangle(paper) + ";\n";
    std::size_t marks = 0;
    for (const auto layers = layersOf(page); const Layer& layer : *layers) {
      marks += layer.marks.size();
      add(layer, QTransform::fromScale(unit, unit));
    }
    if (marks * wordsOfMark + copies * body_.size() > freeWords)
      throw ExportError("a picture of " + std::to_string(marks) +
                        " shapes and labels is too large for TeX; fold it, or export a PDF");
  }

  QByteArray text() const {
    QByteArray text = "\\begin{tikzpicture}[x=1pt,y=-1pt,line join=round]\n";
    for (const QByteArray& colour : colours_)
      text += "\\definecolor{c" + colour + "}{HTML}{" + colour + "}\n";
    return text + body_ + "\\end{tikzpicture}";
  }

private:
  QByteArray nameOf(const QColor& colour) { return "c" + *colours_.insert(hexOf(colour)).first; }

  void add(const Layer& layer, const QTransform& toPoints) {
    if (!layer.clip.isNull())
      body_ += "\\begin{scope}\\clip" + rectangle(toPoints.mapRect(layer.clip)) + ";\n";
    for (const Mark& mark : layer.marks)
      std::visit([&](const auto& each) { add(each, layer.transform * toPoints); }, mark);
    if (!layer.clip.isNull())
      body_ += "\\end{scope}\n";
  }

  void add(const Figure& figure, const QTransform& transform) {
    const auto length = [&](double pixels) { return decimal(pixels * transform.m11()) + "pt"; };
    QByteArrayList options;
    if (figure.fill.isValid())
      options << "fill=" + nameOf(figure.fill);
    if (figure.stroke.isValid())
      options << "draw=" + nameOf(figure.stroke) << "line width=" + length(figure.strokeWidth);
    if (figure.dashes.size() >= 2)
      options << "dash pattern=on " + length(figure.dashes[0]) + " off " + length(figure.dashes[1]);
    if (figure.radius > 0)
      options << "rounded corners=" + length(*figure.radius);
    const QPainterPath path = transform.map(figure.path);
    body_ += "\\path[" + options.join(',') + "]" +
             (figure.radius ? rectangle(path.controlPointRect()) : pathText(path, tikzPath)) +
             ";\n";
  }

  void add(const Label& label, const QTransform& transform) {
    const auto length = [&](double pixels) {
      return "{" + decimal(std::max(0.01, pixels * transform.m11())) + "}";
    };
    const char* font = label.face.isCode ? (label.face.isBold ? "code{b}" : "code{m}")
                                         : (label.face.isBold ? "prose{bx}" : "prose{m}");
    body_ += "\\passlabtext" + point(transform.map(label.start)) + length(label.width) +
             length(label.face.pixels) + "{" + nameOf(label.ink) + "}{\\passlab" + font + "}{" +
             texOf(label.text, label.face) + "}\n";
  }

  std::set<QByteArray> colours_;
  QByteArray body_;
};

double fitting(const QSizeF& size, const QSizeF& room) {
  return std::min(room.width() / size.width(), room.height() / size.height());
}

QByteArray beamerPreamble(const Theme& theme) {
  return R"(% Drawn by PassLab. To use frames in your own talk, copy the definitions below with them.
\documentclass[aspectratio=169]{beamer}
\usepackage[T1]{fontenc}
\usepackage{lmodern,tikz}
\setbeamertemplate{navigation symbols}{}
\definecolor{paper}{HTML}{)" +
         hexOf(theme.paper) + "}\\definecolor{ink}{HTML}{" + hexOf(theme.ink) + R"(}
\setbeamercolor{normal text}{fg=ink,bg=paper}\setbeamercolor{frametitle}{fg=ink}
)" + macros +
         "\\begin{document}\n";
}

QByteArray frameStart(const Page& page) {
  if (page.isSlide())
    return "\\begin{frame}[plain,b]\n";
  const trace::Trace& trace = page.moment().trace();
  const StepIndex step = page.moment().step();
  const QString pass = displayed(trace.passOf(step).title);
  const QString chapter = displayed(trace.chapterOf(step).kind.title);
  return "\\begin{frame}[t]{" +
         texOf(pass == chapter ? pass : pass + ": " + chapter, faces::prose) + "}\n";
}

QByteArray overlayOf(const Page& page) {
  if (page.isSlide())
    return "\\vbox to 0pt{\\vss\\hbox to\\linewidth{\\hss" +
           TikzPicture(page, fitting(page.area.size(), beamerPage), copiesInBeamer).text() +
           "\\hss}}";
  const double unit = std::min(pointsPerPixel, fitting(page.area.size(), beamerRoom));
  return "\\vbox to " + decimal(beamerRoom.height()) + "pt{\\hbox to\\linewidth{\\hss" +
         TikzPicture(page, unit, copiesInBeamer).text() +
         "\\hss}\\vss}\\smallskip\\par\n{\\footnotesize\\textbf{" +
         texOf(page.title() + ".", faces::prose.bold()) + "} " +
         texOf(page.reason(), faces::prose) + "\\par}";
}

} // namespace

QByteArray renderTikz(const Page& page) {
  const double unit =
      std::min(pointsPerPixel, fitting(page.area.size(), {longestSide, longestSide}));
  const QSizeF size = page.area.size() * unit;
  return R"(% Drawn by PassLab. Compile it alone, or \input it in a document that loads tikz.
\ifdefined\tikzpicture\def\passlabend{}\else
  \documentclass{article}
  \usepackage[papersize={)" +
         decimal(size.width()) + "pt," + decimal(size.height() + 0.1) + R"(pt},margin=0pt]{geometry}
  \usepackage{tikz}
  \pagestyle{empty}\topskip=0pt\parindent=0pt
  \def\passlabend{\end{document}}
  \begin{document}
\fi
)" + macros +
         TikzPicture(page, unit, 1).text() + "%\n\\passlabend\n";
}

void writeBeamer(QIODevice& device, const Pages& pages) {
  std::optional<trace::StepRange> chapter;
  int overlays = 0;
  qsizetype bytes = 0;
  pages([&](const Page& page) {
    const trace::StepRange steps = page.moment().trace().chapterOf(page.moment().step()).steps;
    const QByteArray overlay = overlayOf(page);
    bytes += overlay.size();
    if (chapter != steps || overlays == mostOverlays || bytes > mostFrameBytes) {
      device.write(chapter ? "\\end{frame}\n" : beamerPreamble(*page.theme));
      device.write(frameStart(page));
      chapter = steps;
      overlays = 0;
      bytes = overlay.size();
    }
    device.write("\\only<" + QByteArray::number(++overlays) + ">{" + overlay + "}%\n");
  });
  device.write("\\end{frame}\n\\end{document}\n");
}

} // namespace passlab::views
