#include "ui/model/document.h"

#include "core/image/mask_editing.h"
#include "core/io/image_pages.h"
#include "core/io/raw/raw.h"
#include "core/noise/add_noise.h"
#include "core/support/error.h"
#include "core/workflow/stack_views.h"
#include "ui/model/paths.h"

#include <QColorSpace>
#include <QFileInfo>

#include <utility>

namespace patchlab::ui {
namespace {

Document::Source showing(Document::Source source, Image image, const Progress& progress) {
    source.fullRanges = fullRanges(image);
    source.stretchedRanges = stretchedRanges(image);
    source.needsStretch = needsStretch(image);
    for (std::size_t channel = 0; channel < std::min(source.tints.size(), source.fullRanges.size()); ++channel) {
        source.fullRanges[channel].tint = source.stretchedRanges[channel].tint = source.tints[channel];
    }
    source.picture = makePicture(std::move(image), progress);
    return source;
}

/// All frames are shown with one contrast, and a volume's first slice is often empty.
Document::Source withContrastOfTheMiddle(Document::Source source, const Progress& progress) {
    const std::vector<int> frames =
        source.stack ? source.stack->axes().pagesAlong(source.page, {AxisKind::Time, AxisKind::Depth})
                     : std::vector<int>();
    if (frames.size() < 2) {
        return source;
    }
    const Image middle = *source.stack->page(frames[frames.size() / 2], progress);
    const DisplayRanges others = stretchedRanges(middle);
    for (std::size_t channel = 0; channel < std::min(others.size(), source.stretchedRanges.size()); ++channel) {
        DisplayRange& range = source.stretchedRanges[channel];
        range = {std::min(range.black, others[channel].black), std::max(range.white, others[channel].white),
                 range.tint};
    }
    source.needsStretch = source.needsStretch && needsStretch(middle);
    return source;
}

Image fromClipboardImage(const QImage& pasted) {
    const QImage bytes = pasted.convertToFormat(QImage::Format_RGBA8888);
    const QByteArray profile = pasted.colorSpace().iccProfile();
    Image image(bytes.width(), bytes.height(), pasted.hasAlphaChannel() ? 4 : 3,
                {.sampleType = SampleType::UInt8,
                 .peak = 255,
                 .rgb = true,
                 .alpha = pasted.hasAlphaChannel(),
                 .iccProfile = {profile.begin(), profile.end()}});
    for (int y = 0; y < image.height(); ++y) {
        const uchar* row = bytes.constScanLine(y);
        for (int channel = 0; channel < image.channels(); ++channel) {
            for (int x = 0; x < image.width(); ++x) {
                image.at(x, y, channel) = row[4 * x + channel];
            }
        }
    }
    return image;
}

} // namespace

Document::Document(QObject* parent) : QObject(parent) {
    connect(&jobs_, &JobRunner::ended, this, [this] {
        opening_ = false;
        if (!jobs_.busy()) {
            pendingEdits_.clear();
            maskInMaking_ = false;
            wantedSigma_ = input_.addedSigma;
            edits_.become(settingsWith(input_.mask)); // Undoing may have been cancelled.
        }
    });
    connect(&edits_, &EditState::changed, this, &Document::optionsChanged);
    connect(&edits_, &EditState::changed, this, [this] {
        // A job that is under way may be making the mask that has just been undone.
        if (!opening_ && (edits_.settings().denoise.mask != input_.mask || maskInMaking_)) {
            remakeInput();
        }
    });
}

Document::Source Document::readSource(const QString& path, int page, const Progress& progress) {
    Source source{
        .path = QFileInfo(path).absoluteFilePath(), .name = QFileInfo(path).fileName(), .page = page, .pages = {page}};
    source.stamp = stampOf(toPath(path));
    const auto stack = std::make_shared<const Frames>(openFrames(toPath(path), source.warnings, source.stamp));
    source.tints = channelColours(*stack->page(0, progress));
    source.pageCount = stack->pageCount();
    source.stack = source.pageCount > 1 ? stack : nullptr;
    const std::shared_ptr<const Image> samples = stack->page(page, progress);
    source.raw = isRaw(*samples) ? samples : nullptr;
    return withContrastOfTheMiddle(showing(source, developed(*samples, progress), progress), progress);
}

Document::Input Document::makeInput(const Picture& source, double addedSigma, const Mask& mask,
                                    const Progress& progress) {
    if (addedSigma == 0 && !mask.any()) {
        return {.picture = source};
    }
    Image noisy = addNoise(source->image(), addedSigma, 0, progress.part(0, 0.5));
    const std::optional<Quality> quality =
        addedSigma > 0 ? std::optional(qualityOf(source->image(), noisy, progress.part(0.5, 1))) : std::nullopt;
    return {addedSigma, makePicture(withGaps(std::move(noisy), mask), progress), quality, mask};
}

void Document::open(const QString& path, double addedSigma, int page) {
    const QString file = QFileInfo(path).absoluteFilePath();
    const bool leaving = file != source_.path && !source_.path.isEmpty();
    const auto masking = [file, kept = remembered_.contains(file) ? remembered_.at(file)
                                                                  : Remembered()](const Mask&, const Image& image) {
        const Mask mask = kept.optionsFor(file).mask;
        // Another page may have another size.
        return mask.width() == image.width() && mask.height() == image.height() ? mask : Mask();
    };
    load([path, page](const Progress& progress) { return readSource(path, page, progress); }, addedSigma, masking,
         leaving ? Loss::Shoot : Loss::File);
}

QStringList Document::othersWithUnsavedStrokes() const {
    QStringList names;
    for (const auto& [path, edits] : remembered_) {
        names << (edits.painted ? QStringList{QFileInfo(path).fileName()} : QStringList());
    }
    return names;
}

DenoiseOptions Document::Remembered::optionsFor(const QString& path) const {
    DenoiseOptions suited = options;
    try {
        suited.mask = options.mask.any() && stampOf(toPath(path)) != stamp ? Mask() : options.mask;
    } catch (const Error&) {
        suited.mask = {}; // Reading it will say why.
    }
    return suited;
}

Document::OptionsByFile Document::optionsByFile() const {
    auto known = std::make_shared<std::map<QString, Remembered>>(remembered_);
    (*known)[source_.path] = {edits_.settings().denoise, painted_, source_.stamp};
    DenoiseOptions look = edits_.settings().denoise;
    look.mask = {};
    look.noiseRegion.reset();
    return [known, look](const QString& path) {
        const auto own = known->find(QFileInfo(path).absoluteFilePath());
        return own == known->end() ? look : own->second.optionsFor(path);
    };
}

void Document::copySettingsTo(const QStringList& paths) {
    for (const QString& path : paths) {
        if (path != source_.path) {
            DenoiseOptions& options = remembered_[path].options;
            const Mask own = std::exchange(options, edits_.settings().denoise).mask;
            options.mask = own;
            options.noiseRegion.reset();
        }
    }
    emit optionsChanged();
}

void Document::open(const ScenePicture& picture, const std::function<void()>& then) {
    openWith([this, picture, then](const Job& job) {
        const Progress progress = job.progress(tr("Opening"));
        const Source source = readSource(toQString(picture.path), picture.page, progress);
        job.post([this, source, then, input = makeInput(source.picture, picture.addedSigma, picture.mask, progress)] {
            adopt(source, input);
            then();
        });
    });
}

Document::Source Document::turned(const Source& before, int page, bool composite, const Progress& progress) {
    Source source = before;
    source.page = page;
    source.pages = composite ? source.stack->axes().pagesAlong(page, {AxisKind::Channel}) : std::vector{page};
    source.turned = true;
    const auto read = [&](int part) { return *source.stack->page(part, progress); };
    source = showing(source, patchlab::composite(source.pages, read), progress);
    // The frames of one channel share their contrast, or a film would flicker.
    if (source.fullRanges.size() == before.fullRanges.size() && source.pages.size() == before.pages.size() &&
        std::ranges::count(source.stack->axes().pagesAlong(before.pages.front(), {AxisKind::Time, AxisKind::Depth}),
                           source.pages.front()) > 0) {
        source.fullRanges = before.fullRanges;
        source.stretchedRanges = before.stretchedRanges;
    }
    return source;
}

void Document::turnTo(int page, bool composite) {
    // Dust lies on the sensor, so the mask stays.
    load(
        std::bind_front(&Document::turned, source_, page, composite), input_.addedSigma,
        [mask = input_.mask](const Mask&, const Image&) { return mask; }, Loss::Page);
}

void Document::paste(const QImage& image) {
    load(
        [image](const Progress& progress) {
            return showing({.name = tr("Pasted image")}, fromClipboardImage(image), progress);
        },
        0);
}

void Document::load(const Loader& loader, double addedSigma, const MaskEdit& masking, Loss loss) {
    openWith(
        [this, loader, addedSigma, masking](const Job& job) {
            const Source source = loader(job.progress(tr("Opening")));
            const Mask mask = masking ? masking({}, source.picture->image()) : Mask();
            const Input input = makeInput(source.picture, addedSigma, mask, job.progress(tr("Adding noise")));
            job.post([this, source, input] { adopt(source, input); });
        },
        loss);
}

void Document::whenAllowed(Loss loss, const std::function<void()>& proceed, std::size_t firstGuard) const {
    if (firstGuard == guards_.size()) {
        proceed();
    } else {
        guards_[firstGuard](loss, [=, this] { whenAllowed(loss, proceed, firstGuard + 1); });
    }
}

void Document::openWith(std::function<void(const Job&)> work, Loss loss) {
    whenAllowed(loss, [this, work = std::move(work)] {
        opening_ = true;
        sigmaAfterOpening_.reset();
        jobs_.start(work);
    });
}

Settings Document::settingsWith(const Mask& mask) const {
    Settings settings = edits_.settings();
    settings.denoise.mask = mask;
    return settings;
}

/// The look goes on to the next picture, and a told noise only to one of the same folder and depth.
Settings Document::settingsFor(const Source& source, const Mask& mask) const {
    const auto kindOf = [](const Source& one) {
        const Image& image = one.picture->image();
        return std::tuple(QFileInfo(one.path).path(), image.info().sampleType, image.info().peak, image.channels());
    };
    Settings settings = settingsWith(mask);
    DenoiseOptions& options = settings.denoise;
    options.noiseRegion = source.turned ? options.noiseRegion : std::nullopt;
    options.across = source.stack ? options.across : Across::Auto;
    if (!source.turned && (!hasImage() || kindOf(source) != kindOf(source_))) {
        options.sigma.reset();
        options.camera.reset();
        options.noiseProfile.reset();
    }
    return settings;
}

void Document::adopt(Source source, Input input) {
    Settings settings = settingsFor(source, input.mask);
    bool painted = source.turned && painted_;
    if (source.path != source_.path) {
        if (!source_.path.isEmpty()) {
            remembered_[source_.path] = {edits_.settings().denoise, hasUnsavedStrokes(), source_.stamp};
        }
        if (auto earlier = remembered_.extract(source.path)) {
            painted = earlier.mapped().painted && earlier.mapped().options.mask == input.mask;
            settings.denoise = std::move(earlier.mapped().options);
            settings.denoise.mask = input.mask;
        }
    }
    painted_ = painted;
    stretched_ = source.turned ? stretched_ : source.needsStretch;
    if (!source.turned || source.fullRanges != source_.fullRanges) {
        ownRanges_.clear();
    }
    opening_ = maskInMaking_ = false;
    source_ = std::move(source);
    input_ = std::move(input);
    wantedSigma_ = input_.addedSigma;
    pendingEdits_.clear();
    if (!source_.turned) {
        edits_.history().clear();
    }
    edits_.become(settings);
    emit sourceChanged();
    emit inputChanged();
    if (sigmaAfterOpening_) {
        setAddedSigma(*std::exchange(sigmaAfterOpening_, {}));
    }
}

void Document::setAddedSigma(double sigma) {
    if (opening_) {
        sigmaAfterOpening_ = sigma;
    } else if (hasImage() && (sigma != input_.addedSigma || jobs_.busy())) {
        wantedSigma_ = sigma;
        remakeInput();
    }
}

void Document::editMask(const MaskEdit& edit) {
    if (hasImage() && !opening_) {
        pendingEdits_.push_back(edit);
        remakeInput();
    }
}

void Document::loadMask(const QString& path) {
    editMask([file = toPath(path)](const Mask&, const Image& image) {
        if (ImageReader(file).pageCount() > 1) {
            throw Error("the window takes one mask for all pages; patchlab-cli takes one for each");
        }
        return readMask(file, image);
    });
}

void Document::remakeInput() {
    maskInMaking_ = edits_.settings().denoise.mask != input_.mask;
    jobs_.start([this, source = source_.picture, sigma = wantedSigma_, before = edits_.settings().denoise.mask,
                 edits = pendingEdits_](const Job& job) {
        const Progress progress = job.progress(edits.empty() ? tr("Adding noise") : tr("Masking"));
        Mask mask = before;
        for (const MaskEdit& edit : edits) {
            mask = edit(mask, source->image());
        }
        job.post([this, input = makeInput(source, sigma, mask, progress)] {
            input_ = input;
            maskInMaking_ = false;
            if (!std::exchange(pendingEdits_, {}).empty()) {
                edits_.change(settingsWith(input.mask));
            }
            emit inputChanged();
        });
    });
}

void Document::setStretched(bool stretched) {
    if (std::exchange(stretched_, stretched) != stretched) {
        ownRanges_.clear();
        emit displayChanged();
    }
}

void Document::setContrast(DisplayRange range) {
    if (range.white > range.black) {
        ownRanges_ = source_.fullRanges;
        for (DisplayRange& own : ownRanges_) {
            own = {range.black, range.white, own.tint};
        }
    }
    emit displayChanged();
}

void Document::fitContrast() {
    ownRanges_ = stretchedRanges(source_.picture->image());
    for (std::size_t channel = 0; channel < ownRanges_.size(); ++channel) {
        ownRanges_[channel].tint = source_.fullRanges[channel].tint;
    }
    emit displayChanged();
}

} // namespace patchlab::ui
