#pragma once

#include <QBoxLayout>
#include <QLabel>
#include <QPushButton>

#include <functional>

namespace patchlab::ui {

/// Errors, warnings and offers, shown in the window without blocking it.
class MessageBar : public QWidget {
    Q_OBJECT

public:
    explicit MessageBar(QWidget* parent = nullptr);

    void showError(const QString& text);
    void showWarning(const QString& text);
    /// Adds a button that runs `accept`.
    void showOffer(const QString& text, const QString& button, std::function<void()> accept);

    /// Empty while hidden.
    [[nodiscard]] QString text() const { return isHidden() ? QString() : label_->text(); }

private:
    void showIn(QRgb background, const QString& text);

    QLabel* label_;
    QPushButton* acceptButton_;
    std::function<void()> accept_;
};

} // namespace patchlab::ui
