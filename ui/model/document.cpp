#include "ui/model/document.h"

#include "core/image/mask_editing.h"
#include "core/io/image_pages.h"
#include "core/noise/add_noise.h"
#include "core/workflow/page_denoiser.h"
#include "ui/model/paths.h"

#include <QColorSpace>
#include <QFileInfo>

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
    const std::vector<int> frames = source.stack
                                        ? source.stack->axes.pagesAlong(source.page, {AxisKind::Time, AxisKind::Depth})
                                        : std::vector<int>();
    if (frames.size() < 2) {
        return source;
    }
    const Image middle = source.stack->read(frames[frames.size() / 2], progress);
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
            wantedSigma_ = input_.addedSigma;
        }
    });
}

Document::Source Document::readSource(const QString& path, int page, const Progress& progress) {
    Source source{.path = QFileInfo(path).absoluteFilePath(),
                  .name = QFileInfo(path).fileName(),
                  .page = page,
                  .stamp = stampOf(toPath(path)),
                  .pages = {page}};
    const auto stack = std::make_shared<const Stack>(openStack(toPath(path), source.warnings, source.stamp));
    Image image = stack->read(page, progress);
    source.pageCount = stack->pageCount;
    source.stack = stack->pageCount > 1 ? stack : nullptr;
    source.tints = page == 0 ? channelColours(image) : channelColours(stack->read(0, progress));
    return withContrastOfTheMiddle(showing(source, std::move(image), progress), progress);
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

void Document::open(const QString& path, double addedSigma, int page, double erasedShare) {
    load([path, page](const Progress& progress) { return readSource(path, page, progress); }, addedSigma,
         [erasedShare](const Mask& none, const Image& image) {
             return erasedShare > 0 ? erasedAtRandom(none, image, erasedShare, 0) : none;
         });
}

void Document::turnTo(int page, bool composite) {
    const auto turn = [before = source_, page, composite](const Progress& progress) {
        Source source = before;
        source.page = page;
        source.pages = composite ? source.stack->axes.pagesAlong(page, {AxisKind::Channel}) : std::vector{page};
        source.turned = true;
        source = showing(source, readPages(*source.stack, source.pages, progress), progress);
        // The frames of one channel share their contrast, or a film would flicker.
        if (source.fullRanges.size() == before.fullRanges.size() && source.pages.size() == before.pages.size() &&
            std::ranges::count(source.stack->axes.pagesAlong(before.pages.front(), {AxisKind::Time, AxisKind::Depth}),
                               source.pages.front()) > 0) {
            source.fullRanges = before.fullRanges;
            source.stretchedRanges = before.stretchedRanges;
        }
        return source;
    };
    // Dust lies on the sensor, so the mask stays.
    load(turn, input_.addedSigma, [mask = input_.mask](const Mask& none, const Image& image) {
        return mask.width() == image.width() && mask.height() == image.height() ? mask : none;
    });
}

void Document::paste(const QImage& image) {
    load(
        [image](const Progress& progress) {
            return showing({.name = tr("Pasted image")}, fromClipboardImage(image), progress);
        },
        0);
}

void Document::load(const Loader& loader, double addedSigma, const MaskEdit& masking) {
    openWith([this, loader, addedSigma, masking](const Job& job) {
        const Source source = loader(job.progress(tr("Opening")));
        const Mask mask = masking ? masking({}, source.picture->image()) : Mask();
        const Input input = makeInput(source.picture, addedSigma, mask, job.progress(tr("Adding noise")));
        job.post([this, source, input] { adopt(source, input); });
    });
}

void Document::openWith(std::function<void(const Job&)> work) {
    whenReplaceable([this, work = std::move(work)] {
        opening_ = true;
        sigmaAfterOpening_.reset();
        jobs_.start(work);
    });
}

void Document::adopt(Source source, Input input) {
    stretched_ = source.turned ? stretched_ : source.needsStretch;
    if (!source.turned || source.fullRanges != source_.fullRanges) {
        ownRanges_.clear();
    }
    opening_ = false;
    source_ = std::move(source);
    input_ = std::move(input);
    wantedSigma_ = input_.addedSigma;
    pendingEdits_.clear();
    earlierMasks_.clear();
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
    editMask([file = toPath(path)](const Mask&, const Image& image) { return maskFrom(readImage(file), image); });
}

void Document::undoMask() {
    if (canUndoMask()) {
        editMask([earlier = earlierMasks_.back()](const Mask&, const Image&) { return earlier; });
    }
}

void Document::remakeInput() {
    jobs_.start([this, source = source_.picture, sigma = wantedSigma_, before = input_.mask,
                 edits = pendingEdits_](const Job& job) {
        const Progress progress = job.progress(edits.empty() ? tr("Adding noise") : tr("Masking"));
        Mask mask = before;
        for (const MaskEdit& edit : edits) {
            mask = edit(mask, source->image());
        }
        job.post([this, input = makeInput(source, sigma, mask, progress)] {
            constexpr std::size_t mostUndos = 30;
            if (canUndoMask() && input.mask == earlierMasks_.back()) {
                earlierMasks_.pop_back();
            } else if (input.mask != input_.mask) {
                earlierMasks_.erase(earlierMasks_.begin(),
                                    earlierMasks_.begin() + (earlierMasks_.size() == mostUndos ? 1 : 0));
                earlierMasks_.push_back(input_.mask);
            }
            pendingEdits_.clear();
            input_ = input;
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
