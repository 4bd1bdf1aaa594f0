#include "ui/workspaces/denoise/noise_source.h"

#include "core/support/error.h"
#include "core/workflow/noise_profile.h"
#include "ui/model/paths.h"
#include "ui/workspaces/file_dialogs.h"
#include "ui/workspaces/parameter_controls.h"

#include <utility>

namespace patchlab::ui {

NoiseSource::NoiseSource(const Shell& shell)
    : shell_(shell), form_(new QFormLayout(this)), found_(noteLabel("noiseFound")),
      choice_(
          choiceBox("noiseSource",
                    {tr("Measured"), tr("In a plain area…"), tr("White, with given σ"), tr("Camera's constants"),
                     tr("From a profile…")},
                    tr("How the noise is known. A given one is kept only for pictures of the same folder and depth."))),
      sigma_(named(new NumberBox, "sigma", helpFor("sigma"))), gain_(named(new NumberBox, "gain", helpFor("gain"))),
      offset_(named(new NumberBox, "offset", helpFor("offset"))),
      readNoise_(named(new NumberBox, "readNoise", helpFor("read-noise"))) {
    form_->setContentsMargins(0, 0, 0, 0);
    form_->addRow(choice_);
    gain_->setValue(1);
    for (const auto& [title, box] :
         {std::pair(tr("σ"), sigma_), {tr("Gain"), gain_}, {tr("Offset"), offset_}, {tr("Read noise"), readNoise_}}) {
        form_->addRow(title, box);
        connect(box, &QDoubleSpinBox::valueChanged, this, [this] { tell(kind_); });
    }
    // Most captions take this much, and the sliders below must not jump while one is dragged.
    found_->setMinimumHeight(3 * found_->fontMetrics().lineSpacing());
    found_->setAlignment(Qt::AlignTop);
    form_->addRow(found_);
    connect(choice_, &QComboBox::activated, this, &NoiseSource::choose);
    connect(&shell.document.edits(), &EditState::changed, this, &NoiseSource::follow);
    follow();
}

void NoiseSource::choose(int kind) {
    choice_->setCurrentIndex(kind_); // Until the area or the file is there.
    if (kind == Profile) {
        askToOpen(this, tr("Load a noise profile"), {tr("Noise profiles (*.json)")},
                  [this](const QString& path) { loadProfile(path); });
    } else if (kind == PlainArea) {
        emit told(tr("Drag a box over a plain area."));
        shell_.viewport.askFor(Viewport::Shape::Box, [this](const QLine& drag) {
            const Image& image = shell_.document.source().picture->image();
            const QRect stored(0, 0, image.width(), image.height());
            const QRect box = uprightTransform(stored.size(), image.info().orientation)
                                  .mapRect(QRect::span(drag.p1(), drag.p2()) & stored);
            area_ = {box.x(), box.y(), box.width(), box.height()};
            tell(PlainArea);
        });
    } else {
        tell(static_cast<Kind>(kind));
    }
}

QRect NoiseSource::storedArea() const {
    if (kind_ != PlainArea || !area_ || !shell_.document.hasImage()) {
        return {};
    }
    const Image& image = shell_.document.source().picture->image();
    return uprightTransform({image.width(), image.height()}, image.info().orientation)
        .inverted()
        .mapRect(QRect(area_->x, area_->y, area_->width, area_->height));
}

void NoiseSource::loadProfile(const QString& path) {
    try {
        profile_ = readNoiseProfile(toPath(path));
        profilePath_ = path;
        tell(Profile);
    } catch (const Error& failure) {
        shell_.messages.showError(failure.what());
    }
}

void NoiseSource::tell(Kind kind) {
    Settings settings = shell_.document.edits().settings();
    DenoiseOptions& options = settings.denoise;
    options.noiseRegion = kind == PlainArea ? area_ : std::nullopt;
    options.noiseProfile = kind == Profile ? profile_ : std::nullopt;
    options.sigma = kind == White ? std::optional(sigma_->value()) : std::nullopt;
    options.camera = kind == Camera ? std::optional(CameraNoise{gain_->value(), offset_->value(), readNoise_->value()})
                                    : std::nullopt;
    shell_.document.edits().change(settings);
}

void NoiseSource::follow() {
    const DenoiseOptions& options = shell_.document.edits().settings().denoise;
    const std::array quiet{QSignalBlocker(sigma_), QSignalBlocker(gain_), QSignalBlocker(offset_),
                           QSignalBlocker(readNoise_)};
    area_ = options.noiseRegion;
    if (options.noiseProfile && std::exchange(profile_, options.noiseProfile) != options.noiseProfile) {
        profilePath_ = "profile.json"; // That of an earlier one is no longer known.
    }
    sigma_->setValue(options.sigma.value_or(sigma_->value()));
    if (options.camera) {
        gain_->setValue(options.camera->gain);
        offset_->setValue(options.camera->offset);
        readNoise_->setValue(options.camera->readNoise);
    }
    const std::array given{options.noiseRegion.has_value(), options.sigma.has_value(), options.camera.has_value(),
                           options.noiseProfile.has_value()};
    kind_ = static_cast<Kind>((std::ranges::find(given, true) - given.begin() + 1) % (Profile + 1));
    choice_->setCurrentIndex(kind_);
    form_->setRowVisible(sigma_, kind_ == White);
    for (NumberBox* box : {gain_, offset_, readNoise_}) {
        form_->setRowVisible(box, kind_ == Camera);
    }
}

void NoiseSource::showFound(const std::optional<Findings>& found, bool measuring) {
    if (!found) {
        found_->setText(measuring ? tr("Measuring…") : tr("Not measured yet"));
        return;
    }
    const QString sigma = QString::number(found->sigma, 'g', found->sigma < 1000 ? 3 : 5);
    QString words = QString::fromStdString(found->notice.empty() ? found->noise : found->notice);
    words.front() = words.front().toUpper();
    found_->setText(found->notice.empty() ? tr("%1, σ\u00a0=\u00a0%2").arg(words, sigma) : words);
    if (const QSignalBlocker quiet(sigma_); kind_ != White) {
        sigma_->setValue(sigma.toDouble());
    }
}

} // namespace patchlab::ui
