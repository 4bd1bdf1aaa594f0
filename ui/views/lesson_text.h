#pragma once

#include <QMap>
#include <QString>

namespace patchlab::ui {

/// What is on screen, by the names that a lesson's text puts in braces.
using Numbers = QMap<QString, QString>;

/// A step's Markdown as HTML, for the window and for web pages. `x~k~` is a subscript and `x^2^` a superscript.
/// The result has only paragraphs, headings, lists, emphasis and links to the web: HTML in the text stays text, and
/// nothing is loaded. Each number stands in a span whose `data-number` is its name.
[[nodiscard]] QString lessonHtml(const QString& markdown, const Numbers& numbers);

} // namespace patchlab::ui
