#include "ui/lessons/web_page.h"

#include "ui/views/theme.h"

#include <QBuffer>
#include <QCryptographicHash>
#include <QJsonDocument>
#include <QJsonObject>
#include <QResource>

namespace patchlab::ui {
namespace {

/// Without loss, since a codec's artefacts would pass for the denoiser's.
QByteArray pngOf(const Figure& figure) {
    QImage image = imageOf(figure);
    image = image.allGray() ? image.convertToFormat(QImage::Format_Grayscale8) : image;
    QBuffer buffer;
    image.save(&buffer, "PNG");
    return buffer.data();
}

QJsonObject jsonOf(const WebPage::View& view, const QString& markdown) {
    QJsonArray pictures;
    for (const WebPage::Picture& picture : view.pictures) {
        constexpr std::array kinds{"drawing", "chart", "before", "after"};
        pictures << QJsonObject{{"image", picture.image},          {"width", picture.size.width()},
                                {"height", picture.size.height()}, {"kind", kinds.at(static_cast<int>(picture.kind))},
                                {"title", picture.title},          {"reading", picture.reading}};
    }
    QJsonObject numbers;
    for (const auto& [name, value] : view.numbers.asKeyValueRange()) {
        if (markdown.contains('{' + name + '}')) {
            numbers[name] = value;
        }
    }
    return {{"pictures", pictures}, {"numbers", numbers}};
}

QJsonArray pointsOf(std::span<const float> values) {
    QJsonArray points;
    for (std::size_t index = 0; index + 1 < values.size(); index += 2) {
        points << QJsonArray{values[index], values[index + 1]};
    }
    return points;
}

QJsonObject jsonOf(const PlaneScene& plane) {
    QJsonArray colours;
    for (int atom = 0; atom < plane.atoms.atomCount(); ++atom) {
        colours << seriesColour(atom).name();
    }
    return {{"signals", pointsOf(planeSignals(plane.lines))},
            {"atoms", pointsOf(plane.atoms.values())},
            {"chances", pointsOf(planeChances(plane.atoms.atomCount()).values())},
            {"replace", plane.replace},
            {"colours", colours}};
}

QJsonObject jsonOf(const BallScene& ball) {
    const auto [from, to] = ball.line;
    return {{"line", QJsonArray{QJsonArray{from[0], from[1]}, QJsonArray{to[0], to[1]}}},
            {"power", ball.power},
            {"growth", ball.growth},
            {"colours", QJsonArray{seriesColour(0).name(), seriesColour(1).name()}}};
}

template <typename Live>
QJsonValue jsonIf(const Scene& scene) {
    return std::holds_alternative<Live>(scene) ? QJsonValue(jsonOf(std::get<Live>(scene))) : QJsonValue();
}

QString pagePart(const QString& name) {
    return QString::fromUtf8(QResource(":/page/" + name).uncompressedData());
}

} // namespace

WebPage::View WebPage::keep(const std::vector<Figure>& figures, const Numbers& numbers) {
    View view{.numbers = numbers};
    for (const Figure& figure : figures) {
        const QByteArray png = pngOf(figure);
        if (!imageIndices_.contains(png)) {
            imageIndices_[png] = static_cast<int>(images_.size());
            images_ << "data:image/png;base64," + QString::fromLatin1(png.toBase64());
        }
        view.pictures.push_back({imageIndices_[png], figure.size, figure.kind, figure.title, figure.reading});
    }
    return view;
}

void WebPage::add(const Step& step) {
    QJsonArray sliders;
    for (const Slider& slider : step.sliders) {
        QJsonArray stops;
        for (const auto& [value, view] : slider.stops) {
            stops << QJsonObject{
                {"value", value},
                {"label", slider.unit > 0 ? QString::number(value * slider.unit, 'f', 2) : QString::number(value)},
                {"view", jsonOf(view, step.markdown)}};
        }
        sliders << QJsonObject{{"title", slider.title}, {"start", slider.start}, {"stops", stops}};
    }
    steps_ << QJsonObject{{"view", jsonOf(step.view, step.markdown)},
                          {"sliders", sliders},
                          {"plane", jsonIf<PlaneScene>(step.scene)},
                          {"ball", jsonIf<BallScene>(step.scene)}};
    sections_ +=
        QString(
            R"(<section id="step-%1"><div class="words"><h2><span class="count">%1</span> %2</h2>%3</div><div class="stage"></div></section>)")
            .arg(QString::number(steps_.size()), step.title.toHtmlEscaped(),
                 lessonHtml(step.markdown, step.view.numbers)) +
        '\n';
}

QByteArray WebPage::html() const {
    const QString script = pagePart("plane.js") + pagePart("ball.js") + pagePart("page.js");
    const QByteArray allowed = QCryptographicHash::hash(script.toUtf8(), QCryptographicHash::Sha256).toBase64();
    // A bracket in the data could end its element.
    const QString data = QJsonDocument(QJsonObject{{"steps", steps_}, {"images", images_}})
                             .toJson(QJsonDocument::Compact)
                             .replace('<', R"(\u003c)");
    return pagePart("page.html")
        .arg(title_.toHtmlEscaped(), QString::fromLatin1(allowed), pagePart("page.css"), sections_, data, script)
        .toUtf8();
}

} // namespace patchlab::ui
