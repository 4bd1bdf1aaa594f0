#include "ui/views/lesson_text.h"

#include <QRegularExpression>
#include <QTextBlock>
#include <QTextDocument>
#include <QTextList>
#include <QUrl>

namespace patchlab::ui {
namespace {

/// The parser drops backslashes, so the signs that have a meaning here pass through it as characters for private use.
constexpr std::array<std::pair<char16_t, char16_t>, 4> escapedSigns{
    {{u'\\', 0xf8f0}, {u'~', 0xf8f1}, {u'^', 0xf8f2}, {u'{', 0xf8f3}}};

QString withNumbers(const QString& html, const Numbers& numbers) {
    static const QRegularExpression braced(R"(\{([\w ]{1,40})\})");
    QString result;
    qsizetype done = 0;
    for (const QRegularExpressionMatch& match : braced.globalMatch(html)) {
        if (const QString name = match.captured(1); numbers.contains(name)) {
            result += html.mid(done, match.capturedStart() - done) +
                      QString(R"(<span data-number="%1">%2</span>)").arg(name, numbers[name].toHtmlEscaped());
            done = match.capturedEnd();
        }
    }
    return result + html.mid(done);
}

QString htmlOf(const QTextFragment& fragment, const Numbers& numbers) {
    static const QRegularExpression lowered(R"(~([^~^\s]{1,40})~)");
    static const QRegularExpression raised(R"(\^([^\^<\s]{1,40})\^)");
    const QTextCharFormat format = fragment.charFormat();
    if (format.isImageFormat()) {
        return format.stringProperty(QTextFormat::ImageAltText).toHtmlEscaped();
    }
    QString html = fragment.text().toHtmlEscaped().replace(QChar::LineSeparator, "<br>");
    const bool code = format.fontFixedPitch() || format.hasProperty(QTextFormat::FontFamilies);
    if (!code) {
        html.replace(" = ", "\u00a0=\u00a0"); // An equation stays on one line.
        html = withNumbers(html.replace(lowered, R"(<sub>\1</sub>)").replace(raised, R"(<sup>\1</sup>)"), numbers);
    }
    for (const auto& [sign, standIn] : escapedSigns) {
        html.replace(QChar(standIn), (code ? QString('\\') : QString()) + QChar(sign));
    }
    for (const auto& [applies, tag] :
         {std::pair(code, "code"), {format.fontItalic(), "i"}, {format.fontWeight() > QFont::Normal, "b"}}) {
        html = applies ? QString("<%1>%2</%1>").arg(tag, html) : html;
    }
    if (const QUrl link(format.anchorHref()); link.scheme() == "https" || link.scheme() == "http") {
        html = QString(R"(<a href="%1">%2</a>)").arg(link.toString(QUrl::FullyEncoded).toHtmlEscaped(), html);
    }
    return html;
}

} // namespace

QString lessonHtml(const QString& markdown, const Numbers& numbers) {
    QString source = markdown;
    for (const auto& [sign, standIn] : escapedSigns) {
        source.replace(QString('\\') + QChar(sign), QChar(standIn));
    }
    QTextDocument document;
    document.setLayoutEnabled(false); // Laying it out would load its pictures.
    document.setMarkdown(source, QTextDocument::MarkdownNoHTML);
    QString html;
    QString openList;
    for (QTextBlock block = document.begin(); block.isValid(); block = block.next()) {
        const QTextList* list = block.textList();
        const QString kind = list == nullptr                                          ? ""
                             : list->format().style() == QTextListFormat::ListDecimal ? "ol"
                                                                                      : "ul";
        if (kind != openList) {
            html += (openList.isEmpty() ? "" : "</" + openList + '>') + (kind.isEmpty() ? "" : '<' + kind + '>');
            openList = kind;
        }
        QString contents;
        for (auto fragment = block.begin(); !fragment.atEnd(); ++fragment) {
            contents += htmlOf(fragment.fragment(), numbers);
        }
        const QString tag = list != nullptr ? "li" : block.blockFormat().headingLevel() > 0 ? "h3" : "p";
        html += contents.isEmpty() ? QString() : QString("<%1>%2</%1>").arg(tag, contents);
    }
    return html + (openList.isEmpty() ? "" : "</" + openList + '>');
}

} // namespace patchlab::ui
