#include "ui/views/message_bar.h"

#include "ui/views/controls.h"

#include <utility>

namespace patchlab::ui {

MessageBar::MessageBar(QWidget* parent)
    : QWidget(parent), label_(noteLabel("message")), acceptButton_(named(new QPushButton, "acceptOffer", {})) {
    label_->setForegroundRole(QPalette::WindowText);
    label_->setTextInteractionFlags(Qt::TextSelectableByMouse);
    auto* dismiss = named(new QPushButton(tr("Dismiss")), "dismiss", {});
    auto* row = new QHBoxLayout(this);
    row->setContentsMargins(12, 6, 8, 6);
    row->addWidget(label_, 1);
    row->addWidget(acceptButton_);
    row->addWidget(dismiss);
    setAutoFillBackground(true);
    connect(dismiss, &QPushButton::clicked, this, &QWidget::hide);
    connect(acceptButton_, &QPushButton::clicked, this, [this] {
        hide();
        std::exchange(accept_, {})();
    });
    hide();
}

void MessageBar::showError(const QString& text) {
    showIn(0xf9d7d4, text);
}

void MessageBar::showWarning(const QString& text) {
    showIn(0xfbe9b7, text);
}

void MessageBar::showOffer(const QString& text, const QString& button, std::function<void()> accept) {
    showIn(0xd6e8f8, text);
    accept_ = std::move(accept);
    acceptButton_->setText(button);
    acceptButton_->show();
}

void MessageBar::showIn(QRgb background, const QString& text) {
    QPalette colours;
    colours.setColor(QPalette::Window, background);
    colours.setColor(QPalette::WindowText, Qt::black);
    setPalette(colours);
    label_->setText(text);
    acceptButton_->hide();
    show();
}

} // namespace patchlab::ui
