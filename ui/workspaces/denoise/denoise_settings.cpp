#include "ui/workspaces/denoise/denoise_settings.h"

#include "ui/workspaces/image_section.h"
#include "ui/workspaces/mask_controls.h"
#include "ui/workspaces/method_box.h"

#include <QInputDialog>
#include <QMenu>
#include <QRegularExpressionValidator>
#include <QSettings>

namespace patchlab::ui {
namespace {

constexpr std::array<std::optional<SampleType>, 4> savedTypes{
    {{}, SampleType::UInt8, SampleType::UInt16, SampleType::Float}};

/// A look is all that does not depend on one camera or picture.
QVariantMap lookOf(const DenoiseOptions& options) {
    return {{"method", static_cast<int>(options.method)},     {"strength", options.strength},
            {"colourStrength", options.colourStrength},       {"keepGrain", options.keepGrain},
            {"channels", static_cast<int>(options.channels)}, {"hotPixels", options.hotPixels}};
}

DenoiseOptions withLook(DenoiseOptions options, const QVariantMap& look) {
    options.method = static_cast<Method>(look["method"].toInt());
    options.strength = look["strength"].toDouble();
    options.colourStrength = look["colourStrength"].toDouble();
    options.keepGrain = look["keepGrain"].toDouble();
    options.channels = static_cast<Channels>(look["channels"].toInt());
    options.hotPixels = look["hotPixels"].toBool();
    return options;
}

} // namespace

DenoiseSettings::DenoiseSettings(const Shell& shell, QWidget* findings)
    : noise_(new NoiseSource(shell)), method_(methodBox()),
      channels_(choiceBox("channels", {tr("Automatic"), tr("Colours"), tr("Separate")},
                          tr("Separate treats unrelated stains that were saved as RGB one by one."))),
      across_(
          choiceBox("across", {tr("As the file says"), tr("Stay apart"), tr("Help each other")},
                    tr("Whether neighbouring pages help: if the file names them as time or depth, never, or always."))),
      type_(choiceBox("sampleType", {tr("As the input"), tr("8-bit"), tr("16-bit"), tr("Float")},
                      tr("The sample type of saved files."))),
      hotPixels_(checkBox("hotPixels", tr("Mend hot pixels"),
                          tr("Fills stuck, dead and salt-and-pepper pixels. Stars and other real spots stay."))),
      quality_(countBox("quality", 1, 100, tr("How faithful a saved JPEG is. Higher makes larger files."))),
      suffix_(named(new QLineEdit, "suffix", tr("Added to the names of saved files."))),
      undo_(toolButton("undoSetting", tr("Undo"), tr("Takes back the last change of a setting (Ctrl+Z)."))),
      redo_(toolButton("redoSetting", tr("Redo"), tr("Makes it again (Ctrl+Shift+Z)."))) {
    addImageSection(*this, shell.document, [&activity = shell.activity] { return activity.busy(); });
    form().addRow(tr("Pages"), across_);
    form().setRowVisible(across_, false);
    QLabel* unnamed = noteLabel("unnamedPages");
    unnamed->setText(tr("If these pages are frames of one scene, let them help each other."));
    form().addRow(unnamed);
    form().setRowVisible(unnamed, false);
    addHeading(tr("Noise"));
    form().addRow(noise_);
    addHeading(tr("Look"));
    form().addRow(tr("Method"), method_);
    const DenoiseOptions usual;
    strength_ = addSlider(
        tr("Strength"), "strength", usual.strength, 2, 10,
        tr("Scales the noise that is assumed. Less keeps more grain, more smooths more, and 0 changes nothing."));
    colourStrength_ = addSlider(tr("Colour"), "colourStrength", usual.colourStrength, 3, 10,
                                tr("Scales the colour noise, on top of the strength."));
    grain_ = addSlider(tr("Grain"), "keepGrain", usual.keepGrain, 1, 1,
                       tr("The share of the brightness noise that is put back."));
    form().addRow(makeHistoryRow());
    addHeading(tr("Repair"));
    form().addRow(hotPixels_);
    form().addRow(findings);
    form().addRow(new MaskControls(shell, "denoise", false));
    addAdvancedRows();

    connect(noise_, &NoiseSource::changed, this, &DenoiseSettings::note);
    connect(hotPixels_, &QCheckBox::toggled, this, &DenoiseSettings::note);
    for (QComboBox* box : {method_, channels_, across_}) {
        connect(box, &QComboBox::currentIndexChanged, this, &DenoiseSettings::note);
    }
    connect(&shell.document, &Document::sourceChanged, this, [this, unnamed, &document = shell.document] {
        const std::shared_ptr<const Stack>& stack = document.source().stack;
        form().setRowVisible(
            unnamed,
            stack && stack->axes.pagesAlong(0, {AxisKind::Time, AxisKind::Depth, AxisKind::Channel}).size() < 2);
        form().setRowVisible(across_, document.source().pageCount > 1);
        if (!document.source().turned) { // Undoing must not bring back another picture's noise.
            history_ = {options().denoise};
            travel(-position_);
        }
    });
    travel(0);
}

QDoubleSpinBox* DenoiseSettings::addSlider(const QString& title, const QString& name, double usual, double sliderEnd,
                                           double highest, const QString& tooltip) {
    constexpr double stepsPerUnit = 20;
    QSlider* slider = sliderOf(name + "Slider", 0, qRound(sliderEnd * stepsPerUnit), tooltip);
    auto* box = named(new QDoubleSpinBox, name, tooltip);
    box->setRange(0, highest);
    box->setSingleStep(1 / stepsPerUnit);
    box->setKeyboardTracking(false);
    box->setButtonSymbols(QAbstractSpinBox::NoButtons);
    box->setFixedWidth(box->fontMetrics().horizontalAdvance("10.000"));
    box->setValue(usual);
    slider->setValue(qRound(usual * stepsPerUnit));
    connect(slider, &QSlider::valueChanged, box, [box](int steps) { box->setValue(steps / stepsPerUnit); });
    connect(slider, &QSlider::sliderReleased, this, &DenoiseSettings::note);
    connect(box, &QDoubleSpinBox::valueChanged, this, [this, slider](double value) {
        const QSignalBlocker quiet(slider);
        slider->setValue(qRound(value * stepsPerUnit));
        slider->isSliderDown() ? emit changed() : note(); // A whole drag is one step to undo.
    });
    auto* row = new QHBoxLayout;
    row->addWidget(slider, 1);
    row->addWidget(box);
    form().addRow(title, row);
    return box;
}

QLayout* DenoiseSettings::makeHistoryRow() {
    QToolButton* looks =
        toolButton("looks", tr("Looks…"), tr("Keeps these settings under a name, or brings some back."));
    undo_->setShortcut(QKeySequence::Undo);
    redo_->setShortcut(tr("Ctrl+Shift+Z"));
    auto* row = new QHBoxLayout;
    for (QToolButton* button : {looks, undo_, redo_}) {
        button->setAutoRaise(false);
        button->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
        row->addWidget(button, 1);
    }
    connect(looks, &QToolButton::clicked, this, [this, looks] { offerLooks(looks); });
    connect(undo_, &QToolButton::clicked, this, [this] { travel(-1); });
    connect(redo_, &QToolButton::clicked, this, [this] { travel(1); });
    return row;
}

void DenoiseSettings::addAdvancedRows() {
    QFormLayout& advanced = addAdvanced();
    advanced.addRow(tr("Channels"), channels_);
    advanced.addRow(tr("Save as"), type_);
    advanced.addRow(tr("JPEG quality"), quality_);
    advanced.addRow(tr("Suffix"), suffix_);
    quality_->setValue(SaveOptions().quality);
    suffix_->setValidator(new QRegularExpressionValidator(QRegularExpression(R"([^/\\]*)"), suffix_));
}

void DenoiseSettings::offerLooks(QWidget* below) {
    auto* menu = new QMenu(this);
    menu->setAttribute(Qt::WA_DeleteOnClose);
    const auto offer = [this, menu](QString name, const QVariantMap& look) {
        menu->addAction(name.replace("&", "&&"), this, [this, look] {
            adopt(withLook(options().denoise, look));
            note();
        });
    };
    offer(tr("Defaults"), lookOf({}));
    const QVariantMap looks = QSettings().value("looks").toMap();
    for (const auto& [name, look] : looks.asKeyValueRange()) {
        offer(name, look.toMap());
    }
    menu->addSeparator();
    menu->addAction(tr("Keep this look…"), this, [this] {
        auto* dialog = new QInputDialog(this);
        dialog->setAttribute(Qt::WA_DeleteOnClose);
        dialog->setWindowTitle(tr("Keep this look"));
        dialog->setLabelText(tr("Name"));
        connect(dialog, &QInputDialog::textValueSelected, this, [this](const QString& name) {
            QVariantMap kept = QSettings().value("looks").toMap();
            kept[name.simplified().isEmpty() ? tr("Unnamed") : name.simplified()] = lookOf(options().denoise);
            QSettings().setValue("looks", kept);
        });
        dialog->open();
    });
    menu->popup(below->mapToGlobal(below->rect().bottomLeft()));
}

BatchOptions DenoiseSettings::options() const {
    BatchOptions options{
        .denoise = {.method = chosenMethod(*method_),
                    .strength = strength_->value(),
                    .colourStrength = colourStrength_->value(),
                    .keepGrain = grain_->value(),
                    .channels = static_cast<Channels>(channels_->currentIndex()),
                    .across = across_->isHidden() ? Across::Auto : static_cast<Across>(across_->currentIndex()),
                    .hotPixels = hotPixels_->isChecked()},
        .save = {.quality = quality_->value(), .sampleType = savedTypes.at(type_->currentIndex())}};
    noise_->writeTo(options.denoise);
    return options;
}

void DenoiseSettings::adopt(const DenoiseOptions& options) {
    adopting_ = true;
    noise_->adopt(options);
    chooseMethod(*method_, options.method);
    strength_->setValue(options.strength);
    colourStrength_->setValue(options.colourStrength);
    grain_->setValue(options.keepGrain);
    channels_->setCurrentIndex(static_cast<int>(options.channels));
    across_->setCurrentIndex(static_cast<int>(options.across));
    hotPixels_->setChecked(options.hotPixels);
    adopting_ = false;
}

void DenoiseSettings::note() {
    if (!adopting_ && options().denoise != history_[position_]) {
        history_.resize(position_ + 1);
        history_.push_back(options().denoise);
        ++position_;
    }
    if (!adopting_) {
        undo_->setEnabled(position_ > 0);
        redo_->setEnabled(position_ + 1 < std::ssize(history_));
        emit changed();
    }
}

void DenoiseSettings::travel(int steps) {
    position_ += steps;
    adopt(history_.at(position_));
    note();
}

} // namespace patchlab::ui
