#include "ui/model/document.h"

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
    connect(&jobs_, &JobRunner::ended, this, [this] { opening_ = false; });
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
    return showing(source, std::move(image), progress);
}

Document::Input Document::makeInput(const Picture& source, double addedSigma, const Progress& progress) {
    if (addedSigma == 0) {
        return {.picture = source};
    }
    Picture noisy = makePicture(addNoise(source->image(), addedSigma, 0, progress.part(0, 0.5)), progress);
    const Quality quality = qualityOf(source->image(), noisy->image(), progress.part(0.5, 1));
    return {addedSigma, std::move(noisy), quality};
}

void Document::open(const QString& path, double addedSigma, int page) {
    load([path, page](const Progress& progress) { return readSource(path, page, progress); }, addedSigma);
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
    load(turn, input_.addedSigma);
}

void Document::paste(const QImage& image) {
    load(
        [image](const Progress& progress) {
            return showing({.name = tr("Pasted image")}, fromClipboardImage(image), progress);
        },
        0);
}

void Document::load(const Loader& loader, double addedSigma) {
    openWith([this, loader, addedSigma](const Job& job) {
        const Source source = loader(job.progress(tr("Opening")));
        const Input input = makeInput(source.picture, addedSigma, job.progress(tr("Adding noise")));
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
    opening_ = false;
    source_ = std::move(source);
    input_ = std::move(input);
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
        jobs_.start([this, source = source_.picture, sigma](const Job& job) {
            job.post([this, input = makeInput(source, sigma, job.progress(tr("Adding noise")))] {
                input_ = input;
                emit inputChanged();
            });
        });
    }
}

void Document::setStretched(bool stretched) {
    if (std::exchange(stretched_, stretched) != stretched) {
        emit displayChanged();
    }
}

} // namespace patchlab::ui
