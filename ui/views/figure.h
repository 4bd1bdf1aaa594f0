#pragma once

#include <QPainter>

#include <functional>

namespace patchlab::ui {

/// What a view shows, ready to be drawn anywhere: in a file of its own, beside others, or on a web page. It may refer
/// to its view, so it is used at once.
struct Figure {
    enum class Kind {
        Drawing, ///< Keeps its shape.
        Chart,   ///< Fills any rectangle.
        Before,  ///< Pictures, whose `size` is in their own pixels.
        After,
    };

    QString title;
    QSize size; ///< At which it reads well in the print font.
    Kind kind = Kind::Drawing;
    std::function<void(QPainter&, const QRectF&)> paint; ///< For white paper.
    QString reading;                                     ///< One plain line that says what it shows.
    QByteArray csv;                                      ///< Its values, if it has any.

    [[nodiscard]] bool isPicture() const { return kind >= Kind::Before; }
};

/// A view that can be exported.
class Printable {
public:
    virtual ~Printable() = default;
    /// None while it shows nothing.
    [[nodiscard]] virtual std::vector<Figure> figures() const = 0;
};

/// For a view whose `draw` paints it at any size and in any palette.
[[nodiscard]] Figure chartFigure(const QString& title, QSize size,
                                 std::function<void(QPainter&, QSize, const QPalette&)> draw);

/// What a figure is made for. Its type is 7 points or more in a column, and 18 or more on a slide.
enum class FigureSize { Page, Slide, Column };

/// The size that the user last chose.
[[nodiscard]] FigureSize figureSize();
void setFigureSize(FigureSize size);
[[nodiscard]] QSize plotSize();

/// On white. Several are lettered from (a). `format` is "pdf", "svg" or "png", or "csv" for the first's values.
[[nodiscard]] QByteArray exportFigures(const std::vector<Figure>& figures, const QString& format);

/// One alone, for a screen.
[[nodiscard]] QImage imageOf(const Figure& figure);

} // namespace patchlab::ui
