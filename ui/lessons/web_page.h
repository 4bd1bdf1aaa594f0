#pragma once

#include "core/workflow/lesson.h"
#include "ui/views/figure.h"
#include "ui/views/lesson_text.h"

#include <QHash>
#include <QJsonArray>

namespace patchlab::ui {

/// Collects a lesson's steps as they were shown, and writes them as one HTML file. The script and the style are in
/// `resources/page`.
class WebPage {
public:
    struct Picture {
        int image = 0; ///< Among the page's.
        QSize size;
        Figure::Kind kind = Figure::Kind::Drawing;
        QString title;
        QString reading;
    };
    /// All that a step shows at one moment.
    struct View {
        std::vector<Picture> pictures;
        Numbers numbers;
    };
    /// Its views were taken with all other sliders at their starts.
    struct Slider {
        QString title;
        int start = 0;
        double unit = 0; ///< Zero for whole numbers.
        std::vector<std::pair<int, View>> stops;
    };
    struct Step {
        QString title;
        QString markdown;
        View view;
        std::vector<Slider> sliders;
        Scene scene; ///< The page computes the plane and the ball itself.
    };

    explicit WebPage(QString title) : title_(std::move(title)) {}

    /// Draws the figures now. Equal ones are stored once.
    [[nodiscard]] View keep(const std::vector<Figure>& figures, const Numbers& numbers);
    void add(const Step& step);
    [[nodiscard]] QByteArray html() const;

private:
    QString title_;
    QString sections_;
    QJsonArray steps_;
    QJsonArray images_;
    QHash<QByteArray, int> imageIndices_;
};

} // namespace patchlab::ui
