#include "ui/workspaces/denoise/noise_source.h"

#include "core/support/error.h"
#include "core/workflow/noise_profile.h"
#include "ui/model/paths.h"
#include "ui/workspaces/file_dialogs.h"

#include <QFileInfo>

namespace patchlab::ui {

NoiseSource::NoiseSource(const Shell& shell)
    : shell_(shell), form_(new QFormLayout(this)), found_(noteLabel("noiseFound")),
      choice_(
          choiceBox("noiseSource",
                    {tr("Measured"), tr("In a plain area…"), tr("White, with given σ"), tr("Camera's constants"),
                     tr("From a profile…")},
                    tr("How the noise is known. A given one is kept only for pictures of the same folder and depth."))),
      sigma_(named(new NumberBox, "sigma", tr("The noise's standard deviation, in the image's own units."))),
      gain_(named(new NumberBox, "gain", tr("G in: variance = G·(value − O) + R², in the image's own units."))),
      offset_(named(new NumberBox, "offset", tr("O, the value of black."))),
      readNoise_(named(new NumberBox, "readNoise", tr("R, the deviation at black."))) {
    form_->setContentsMargins(0, 0, 0, 0);
    form_->addRow(choice_);
    gain_->setValue(1);
    for (const auto& [title, box] :
         {std::pair(tr("σ"), sigma_), {tr("Gain"), gain_}, {tr("Offset"), offset_}, {tr("Read noise"), readNoise_}}) {
        form_->addRow(title, box);
        connect(box, &QDoubleSpinBox::valueChanged, this, &NoiseSource::changed);
    }
    form_->addRow(found_);
    connect(choice_, &QComboBox::activated, this, &NoiseSource::choose);
    connect(&shell.document, &Document::sourceChanged, this, &NoiseSource::followSource);
    become(Measured);
}

void NoiseSource::become(Kind kind) {
    kind_ = kind;
    choice_->setCurrentIndex(kind);
    form_->setRowVisible(sigma_, kind == White);
    for (NumberBox* box : {gain_, offset_, readNoise_}) {
        form_->setRowVisible(box, kind == Camera);
    }
    emit changed();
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
            become(PlainArea);
        });
    } else {
        become(static_cast<Kind>(kind));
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
        become(Profile);
    } catch (const Error& failure) {
        shell_.messages.showError(failure.what());
    }
}

void NoiseSource::followSource() {
    const Document::Source& source = shell_.document.source();
    const Image& image = source.picture->image();
    const std::tuple series(QFileInfo(source.path).path(), image.info().sampleType, image.info().peak,
                            image.channels());
    if (const bool alike = std::exchange(series_, series) == series; !alike || (kind_ == PlainArea && !source.turned)) {
        become(Measured);
    }
}

void NoiseSource::writeTo(DenoiseOptions& options) const {
    options.noiseRegion = kind_ == PlainArea ? area_ : std::nullopt;
    options.noiseProfile = kind_ == Profile ? profile_ : std::nullopt;
    options.sigma = kind_ == White ? std::optional(sigma_->value()) : std::nullopt;
    options.camera = kind_ == Camera ? std::optional(CameraNoise{gain_->value(), offset_->value(), readNoise_->value()})
                                     : std::nullopt;
}

void NoiseSource::adopt(const DenoiseOptions& options) {
    const QSignalBlocker quiet(this);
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
    become(static_cast<Kind>((std::ranges::find(given, true) - given.begin() + 1) % (Profile + 1)));
}

void NoiseSource::showFound(const DenoisePlan* plan, bool measuring) {
    if (plan == nullptr) {
        found_->setText(measuring ? tr("Measuring…") : tr("Not measured yet"));
        return;
    }
    const QString sigma = QString::number(plan->noise.sigma, 'g', plan->noise.sigma < 1000 ? 3 : 5);
    QString words = QString::fromStdString(plan->notice.empty() ? describe(plan->noise.model) : plan->notice);
    words.front() = words.front().toUpper();
    found_->setText(plan->notice.empty() ? tr("%1, σ\u00a0=\u00a0%2").arg(words, sigma) : words);
    if (const QSignalBlocker quiet(this); kind_ != White) {
        sigma_->setValue(sigma.toDouble());
    }
}

} // namespace patchlab::ui
