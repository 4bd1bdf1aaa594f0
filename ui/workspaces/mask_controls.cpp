#include "ui/workspaces/mask_controls.h"

#include "core/image/mask_editing.h"
#include "ui/model/paths.h"
#include "ui/workspaces/file_dialogs.h"
#include "ui/workspaces/parameter_controls.h"

#include <QFileInfo>
#include <QMenu>

namespace patchlab::ui {

MaskControls::MaskControls(const Shell& shell, const QString& prefix, bool erasing)
    : shell_(shell),
      brush_(toggleButton(prefix + "Brush", tr("Brush"),
                          tr("Drag over dust or scratches, and they are filled. The right button then pans."))),
      diameter_(countBox(prefix + "BrushSize", 1, 200, tr("The brush's diameter, in the image's pixels."))) {
    QToolButton* menu = makeMenuButton(prefix + "MaskMenu");
    diameter_->setValue(7);
    diameter_->setSuffix(tr(" px"));
    auto* grid = new QGridLayout(this);
    grid->setContentsMargins(0, 0, 0, 0);
    QWidgetList controls{diameter_, brush_, menu};
    if (erasing) { // Denoise has its Undo beside the looks.
        grid->addLayout(makeErasingRow(), 0, 0, 1, 2);
        controls << undoButton(shell.document.edits());
    }
    const int columns = erasing ? 2 : 3;
    for (int cell = 0; QWidget * control : controls) {
        control->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
        grid->addWidget(control, 1 + cell / columns, cell % columns);
        ++cell;
    }
    for (QToolButton* button : findChildren<QToolButton*>()) {
        button->setAutoRaise(false);
    }
    connect(brush_, &QToolButton::toggled, this, &MaskControls::applyBrush);
    connect(diameter_, &QSpinBox::valueChanged, this, &MaskControls::applyBrush);
    connect(&shell.viewport, &Viewport::brushTaken, this,
            [this](const QObject* holder) { brush_->setChecked(holder == this); });
    connect(&shell.viewport, &Viewport::stroked, this, [this](const QPolygon& stroke) {
        if (brush_->isChecked()) {
            shell_.document.retouch([pixels = pixelsOf(stroke), diameter = diameter_->value()](DenoiseOptions& options,
                                                                                               const Image& image) {
                options.mask = painted(options.mask, image, pixels, diameter);
            });
        }
    });
    const auto refresh = [this] { setEnabled(shell_.document.hasImage()); };
    connect(&shell.document, &Document::inputChanged, this, refresh);
    refresh();
}

QLayout* MaskControls::makeErasingRow() {
    QSpinBox* share = countBox("erasedShare", 1, 99, tr("The share of the pixels to erase."));
    QToolButton* erase = toolButton("erase", tr("Erase"), tr("Erases that share of the pixels, at random."));
    share->setValue(50);
    share->setSuffix(tr("%"));
    connect(erase, &QToolButton::clicked, this, [this, share] {
        shell_.document.retouch([part = share->value() / 100.0](DenoiseOptions& options, const Image& image) {
            // Another seed each time, or nothing more would go.
            options.mask = erasedAtRandom(options.mask, image, part, options.mask.missingCount());
        });
    });
    auto* row = new QHBoxLayout;
    for (QWidget* control : std::initializer_list<QWidget*>{share, erase}) {
        control->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
        row->addWidget(control, 1);
    }
    return row;
}

QToolButton* MaskControls::makeMenuButton(const QString& name) {
    QToolButton* button =
        toolButton(name, tr("Mask…"), tr("Loads, saves or clears the mask. In its file, white means missing."));
    auto* menu = new QMenu(button);
    menu->addAction(tr("Load…"), this, [this] {
        askToOpen(this, tr("Load a mask"), {readableImagesFilter()},
                  [this](const QString& path) { shell_.document.retouch(loadingMask(path)); });
    });
    menu->addAction(tr("Save…"), this, [this] { saveMask(); });
    menu->addAction(tr("Clear"), this, [this] {
        shell_.document.retouch([](DenoiseOptions& options, const Image&) { options.mask = {}; });
    });
    connect(button, &QToolButton::clicked, menu,
            [button, menu] { menu->popup(button->mapToGlobal(button->rect().bottomLeft())); });
    return button;
}

void MaskControls::saveMask() {
    offerToSavePicture(this, shell_, tr("Save the mask"), "mask",
                       [input = shell_.document.input()] { return pictureOf(input.mask, input.picture->image()); });
}

Document::Retouch loadingMask(const QString& path) {
    return [file = toPath(path)](DenoiseOptions& options, const Image& image) {
        if (ImageReader(file).pageCount() > 1) {
            throw Error("the window takes one mask for all pages; patchlab-cli takes one for each");
        }
        options.mask = readMask(file, image);
    };
}

std::vector<std::pair<int, int>> pixelsOf(const QPolygon& stroke) {
    std::vector<std::pair<int, int>> pixels;
    std::ranges::transform(stroke, std::back_inserter(pixels), [](QPoint at) { return std::pair(at.x(), at.y()); });
    return pixels;
}

void offerToSavePicture(QWidget* parent, const Shell& shell, const QString& title, const QString& tag,
                        const std::function<Image()>& draw) {
    const QString name = QFileInfo(shell.document.source().name).completeBaseName() + '-' + tag + ".png";
    askToSave(parent, title, name, {MaskControls::tr("PNG (*.png)")}, [shell, draw](const QString& path) {
        shell.saver.save(path, [draw](const std::filesystem::path& file, const Progress& progress) {
            return writeImage(draw(), file, {.overwrite = true}, progress);
        });
    });
}

void MaskControls::applyBrush() {
    shell_.viewport.setBrush(brush_->isChecked() ? diameter_->value() : 0, this);
}

void MaskControls::hideEvent(QHideEvent* /*event*/) {
    brush_->setChecked(false);
}

} // namespace patchlab::ui
