#pragma once

#include <QCheckBox>
#include <QComboBox>
#include <QFormLayout>
#include <QLabel>
#include <QPushButton>
#include <QSlider>
#include <QSpinBox>
#include <QToolButton>
#include <functional>

namespace patchlab::ui {

// Every control has a name, by which tests and screen readers find it, and a tooltip.

template <typename Widget>
Widget* named(Widget* widget, const QString& name, const QString& tooltip) {
    widget->setObjectName(name);
    widget->setAccessibleDescription(tooltip);
    widget->setToolTip(tooltip.isEmpty() ? tooltip : "<p>" + tooltip.toHtmlEscaped() + "</p>"); // Rich text wraps.
    return widget;
}

/// Never reads its text as markup, so it can show file names.
[[nodiscard]] QLabel* plainLabel(const QString& text = {});
/// Plain, quiet and wrapping.
[[nodiscard]] QLabel* noteLabel(const QString& name, const QString& text = {});
[[nodiscard]] QLabel* headingLabel(const QString& text);

[[nodiscard]] QSpinBox* countBox(const QString& name, int lowest, int highest, const QString& tooltip);
[[nodiscard]] QComboBox* choiceBox(const QString& name, const QStringList& choices, const QString& tooltip);
[[nodiscard]] QCheckBox* checkBox(const QString& name, const QString& text, const QString& tooltip);
[[nodiscard]] QSlider* sliderOf(const QString& name, int lowest, int highest, const QString& tooltip);
[[nodiscard]] QPushButton* pushButton(const QString& name, const QString& text, const QString& tooltip);
[[nodiscard]] QToolButton* toolButton(const QString& name, const QString& text, const QString& tooltip);
[[nodiscard]] QToolButton* toggleButton(const QString& name, const QString& text, const QString& tooltip);
/// The one button that a workspace is about.
[[nodiscard]] QPushButton* primaryButton(const QString& name, const QString& text, const QString& tooltip);

/// Takes any non-negative number, in as few digits as it needs: σ may be 0.0001 or 6425.
class NumberBox : public QDoubleSpinBox {
    Q_OBJECT

public:
    NumberBox();
    [[nodiscard]] QString textFromValue(double value) const override;
    [[nodiscard]] QSize sizeHint() const override { return minimumSizeHint(); }
    [[nodiscard]] QSize minimumSizeHint() const override;
};

/// A scrolling column of settings, with buttons that stay in view below it.
class Sidebar : public QWidget {
public:
    explicit Sidebar(QWidget* parent = nullptr);

    [[nodiscard]] QFormLayout& form() { return *form_; }
    void addHeading(const QString& text);
    /// A form that stays folded away until it is asked for.
    QFormLayout& addFolded(const QString& name, const QString& title, const QString& tooltip);
    QFormLayout& addAdvanced();
    void addFooter(QWidget* widget);
    /// Calls `handler` whenever one of the settings added so far changes.
    void onAnyChange(const std::function<void()>& handler);

private:
    QFormLayout* form_;
};

} // namespace patchlab::ui
