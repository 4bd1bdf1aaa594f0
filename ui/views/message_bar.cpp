#include "ui/views/message_bar.h"

#include "ui/views/controls.h"

#include <utility>

namespace patchlab::ui {

MessageBar::MessageBar(QWidget* parent)
    : QWidget(parent), label_(noteLabel("message")),
      buttons_{named(new QPushButton, "acceptOffer", {}), named(new QPushButton, "acceptSecondOffer", {})} {
    label_->setForegroundRole(QPalette::WindowText);
    label_->setTextInteractionFlags(Qt::TextSelectableByMouse);
    auto* dismiss = named(new QPushButton(tr("Dismiss")), "dismiss", {});
    auto* row = new QHBoxLayout(this);
    row->setContentsMargins(12, 6, 8, 6);
    row->addWidget(label_, 1);
    for (std::size_t index = 0; index < buttons_.size(); ++index) {
        row->addWidget(buttons_.at(index));
        connect(buttons_.at(index), &QPushButton::clicked, this, [this, index] {
            hide();
            std::exchange(offers_, {}).at(index).accept();
        });
    }
    row->addWidget(dismiss);
    setAutoFillBackground(true);
    connect(dismiss, &QPushButton::clicked, this, &QWidget::hide);
    hide();
}

void MessageBar::showError(const QString& text) {
    showIn(0xf9d7d4, text);
    error_ = true;
}

void MessageBar::showWarning(const QString& text) {
    showIn(0xfbe9b7, text);
}

void MessageBar::showOffer(const QString& text, const Offer& first, const Offer& second) {
    showIn(0xd6e8f8, text);
    offers_ = {first, second};
    for (std::size_t index = 0; index < buttons_.size(); ++index) {
        buttons_.at(index)->setText(offers_.at(index).button);
        buttons_.at(index)->setVisible(offers_.at(index).accept != nullptr);
    }
}

void MessageBar::showIn(QRgb background, const QString& text) {
    QPalette colours;
    colours.setColor(QPalette::Window, background);
    colours.setColor(QPalette::WindowText, Qt::black);
    setPalette(colours);
    label_->setText(text);
    error_ = false;
    std::ranges::for_each(buttons_, &QWidget::hide);
    show();
}

} // namespace patchlab::ui
