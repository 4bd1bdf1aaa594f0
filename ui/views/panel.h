#pragma once

#include "ui/views/figure.h"

#include <QBoxLayout>
#include <QLabel>

namespace patchlab::ui {

/// A card with a title and tools above its contents.
class Panel : public QWidget, public Printable {
    Q_OBJECT

public:
    explicit Panel(const QString& title, QWidget* parent = nullptr);

    /// Adds to the header, after the title or at the far end.
    void addLeadingTool(QWidget* tool);
    void addTool(QWidget* tool);
    /// A tool that stays when the others are hidden.
    void addControl(QWidget* control);
    void addContents(QWidget* contents, int stretch = 1);
    /// Lets it be exported, and be chosen for a lesson's step. `title` tells people which it is.
    void offerAs(const QString& name, const QString& title);
    /// Gives it the whole window, or brings the other panels back.
    void setEnlarged(bool alone);
    /// Its tools are hidden, as in a lesson.
    void setBare(bool bare);
    /// Stands in for the tools of a panel that has no title of its own.
    void setBareTitle(const QString& title);
    /// Says that the settings have changed since the contents were computed.
    void setOutdated(bool outdated);

    /// Of the views in it that are shown.
    [[nodiscard]] std::vector<Figure> figures() const override;

signals:
    /// The user wants this panel alone, or all of them back.
    void enlarged(bool alone);
    void exportWanted();

protected:
    void paintEvent(QPaintEvent* event) override;

private:
    QHBoxLayout* header_;
    QLabel* bareTitle_;
    QWidget* leading_;
    QLabel* outdated_;
    QWidget* trailing_;
    int ownTools_ = 1;
};

/// Widgets with this property are hidden while their workspace is bare.
inline constexpr const char* toolProperty = "tool";

inline QWidget* asTool(QWidget* widget) {
    widget->setProperty(toolProperty, true);
    return widget;
}

/// The widgets that a lesson's step can show or point at have this property, with their title.
inline constexpr const char* partProperty = "part";

/// What one notch of such a slider is worth, if that is not 1.
inline constexpr const char* unitProperty = "unit";

template <typename Widget>
Widget* asPart(Widget* widget, const QString& title) {
    widget->setProperty(partProperty, title);
    return widget;
}

} // namespace patchlab::ui
