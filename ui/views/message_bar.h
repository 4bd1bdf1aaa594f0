#pragma once

#include <QBoxLayout>
#include <QLabel>
#include <QPushButton>

#include <array>
#include <functional>

namespace patchlab::ui {

/// Errors, warnings and offers, shown in the window without blocking it.
class MessageBar : public QWidget {
    Q_OBJECT

public:
    explicit MessageBar(QWidget* parent = nullptr);

    void showError(const QString& text);
    void showWarning(const QString& text);
    struct Offer {
        QString button;
        std::function<void()> accept;
    };
    /// Adds a button for each.
    void showOffer(const QString& text, const Offer& first, const Offer& second = {});

    [[nodiscard]] bool isError() const { return error_ && !isHidden(); }
    /// Empty while hidden.
    [[nodiscard]] QString text() const { return isHidden() ? QString() : label_->text(); }

private:
    void showIn(QRgb background, const QString& text);

    QLabel* label_;
    bool error_ = false;
    std::array<QPushButton*, 2> buttons_;
    std::array<Offer, 2> offers_;
};

} // namespace patchlab::ui
