#include "ui/model/source.h"

#include "core/io/raw/raw.h"
#include "core/io/signal_file.h"
#include "core/workflow/stack_views.h"
#include "ui/model/paths.h"

#include <QColorSpace>
#include <QFileInfo>

namespace patchlab::ui {
namespace {

Source showing(Source source, Image image, const Progress& progress) {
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
Source withContrastOfTheMiddle(Source source, const Progress& progress) {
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

PictureKind PictureKind::of(const QString& path, const Image& samples) {
    return {QFileInfo(path).absolutePath(), samples.info().sampleType, samples.info().peak, samples.channels()};
}

Source readSource(const QString& path, int page, const Progress& progress) {
    Source source{
        .path = QFileInfo(path).absoluteFilePath(), .name = QFileInfo(path).fileName(), .page = page, .pages = {page}};
    source.stamp = stampOf(toPath(path));
    if (isSignalFile(toPath(path))) {
        constexpr int usualWindow = 64;
        const SignalMatrix rows = readSignals(toPath(path), source.warnings);
        const bool recordings = needsWindow(rows, toPath(path)) || rows.view().count() == 1;
        source.window = recordings ? std::min(usualWindow, rows.dimension) : rows.dimension;
        Image image = imageOf(rows, source.warnings);
        return showing(source, std::move(image), progress);
    }
    const auto stack = std::make_shared<const Frames>(openFrames(toPath(path), source.warnings, source.stamp));
    source.tints = channelColours(*stack->page(0, progress));
    source.pageCount = stack->pageCount();
    source.stack = source.pageCount > 1 ? stack : nullptr;
    const std::shared_ptr<const Image> samples = stack->page(page, progress);
    source.kind = PictureKind::of(path, *samples);
    source.raw = isRaw(*samples) ? samples : nullptr;
    return withContrastOfTheMiddle(showing(source, developed(*samples, progress), progress), progress);
}

Source turnedTo(const Source& before, int page, bool composite, const Progress& progress) {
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

Source pastedSource(const QImage& image, const Progress& progress) {
    return showing({.name = QObject::tr("Pasted image")}, fromClipboardImage(image), progress);
}

} // namespace patchlab::ui
