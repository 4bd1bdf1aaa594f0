#include "ui/workspaces/denoise/strength_brush.h"

#include "core/image/mask_editing.h"
#include "ui/model/paths.h"
#include "ui/workspaces/file_dialogs.h"
#include "ui/workspaces/mask_controls.h"

#include <QMenu>

namespace patchlab::ui {

StrengthBrush::StrengthBrush(const Shell& shell)
    : shell_(shell),
      spare_(toggleButton("spareBrush", tr("Spare"),
                          tr("Drag over what is to keep its texture, such as a face. The right button then pans."))),
      clean_(
          toggleButton("cleanBrush", tr("Clean"),
                       tr("Drag over what is to be denoised in full. As the first stroke, it spares all the rest."))),
      diameter_(countBox("strengthBrushSize", 2, 2000, tr("The brush's diameter, in the image's pixels."))),
      left_(countBox("spareShare", 0, 95, tr("The share of the strength that Spare leaves."))) {
    diameter_->setValue(120);
    diameter_->setSingleStep(10);
    diameter_->setSuffix(tr(" px"));
    left_->setSingleStep(5);
    left_->setPrefix(tr("leave "));
    left_->setSuffix(tr("%"));
    auto* grid = new QGridLayout(this);
    grid->setContentsMargins(0, 0, 0, 0);
    constexpr int columns = 6;
    for (int row = 0;
         const QWidgetList& controls : {QWidgetList{spare_, clean_, makeMenuButton()}, {diameter_, left_}}) {
        for (int column = 0, span = columns / static_cast<int>(controls.size()); QWidget * control : controls) {
            control->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
            grid->addWidget(control, row, std::exchange(column, column + span), 1, span);
        }
        ++row;
    }
    for (QToolButton* button : findChildren<QToolButton*>()) {
        button->setAutoRaise(false);
    }
    for (const auto& [one, other] : {std::pair(spare_, clean_), {clean_, spare_}}) {
        connect(one, &QToolButton::toggled, this, [this, rival = other](bool chosen) {
            rival->setChecked(rival->isChecked() && !chosen);
            applyBrush();
            emit toggled();
        });
    }
    connect(diameter_, &QSpinBox::valueChanged, this, &StrengthBrush::applyBrush);
    connect(&shell.viewport, &Viewport::brushTaken, this, [this](const QObject* holder) {
        if (holder != this) {
            putDown();
        }
    });
    connect(&shell.viewport, &Viewport::stroked, this, [this](const QPolygon& stroke) {
        if (inHand()) {
            shell_.document.retouch([pixels = pixelsOf(stroke), diameter = diameter_->value(),
                                     share = clean_->isChecked() ? 1 : left_->value() / 100.0](DenoiseOptions& options,
                                                                                               const Image& image) {
                options.strengthMap = painted(options.strengthMap, image, pixels, diameter, share);
            });
        }
    });
    setEnabled(false);
    connect(&shell.document, &Document::inputChanged, this, [this] { setEnabled(true); });
}

QToolButton* StrengthBrush::makeMenuButton() {
    QToolButton* button =
        toolButton("strengthMenu", tr("Map…"),
                   tr("Loads, saves, inverts or clears these strokes. In their file, black is spared."));
    auto* menu = new QMenu(button);
    Document& document = shell_.document;
    menu->addAction(tr("Load…"), this, [this, &document] {
        askToOpen(this, tr("Load a strength map"), {readableImagesFilter()}, [&document](const QString& path) {
            document.retouch([path](DenoiseOptions& options, const Image& image) {
                options.strengthMap = strengthMapFrom(readImage(toPath(path)), image);
            });
        });
    });
    menu->addAction(tr("Save…"), this, [this, &document] {
        offerToSavePicture(this, shell_, tr("Save the strength map"), "strength",
                           [map = document.edits().settings().denoise.strengthMap,
                            picture = document.source().picture] { return pictureOf(map, picture->image()); });
    });
    menu->addAction(tr("Invert"), this, [&document] {
        document.retouch([](DenoiseOptions& options, const Image& image) {
            options.strengthMap = inverted(options.strengthMap, image);
        });
    });
    menu->addAction(tr("Clear"), this, [&document] {
        document.retouch([](DenoiseOptions& options, const Image&) { options.strengthMap = {}; });
    });
    connect(button, &QToolButton::clicked, menu,
            [button, menu] { menu->popup(button->mapToGlobal(button->rect().bottomLeft())); });
    return button;
}

void StrengthBrush::applyBrush() {
    shell_.viewport.setBrush(inHand() ? diameter_->value() : 0, this);
}

void StrengthBrush::putDown() {
    spare_->setChecked(false);
    clean_->setChecked(false);
}

void StrengthBrush::hideEvent(QHideEvent* /*event*/) {
    putDown();
}

} // namespace patchlab::ui
