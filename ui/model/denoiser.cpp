#include "ui/model/denoiser.h"

#include "core/io/raw/raw.h"

#include <QRegion>

#include <utility>

namespace patchlab::ui {
namespace {

/// Up to about this size a preview comes within seconds, and an image needs none.
constexpr QSize largestPreview(1400, 900);

QRect boundsOf(const Picture& picture) {
    return {0, 0, picture->image().width(), picture->image().height()};
}

Denoiser::Result denoisePart(const Picture& input, const QRect& part, const Pipeline& pipeline,
                             std::span<const int> pages, Method method, const Progress& progress) {
    const Region region{part.x(), part.y(), part.width(), part.height()};
    const Picture noisy =
        region == input->image().bounds() ? input : makePicture(input->image().cropped(region), progress);
    std::size_t done = 0;
    Audit audit;
    std::shared_ptr<const Image> samples;
    const bool raw = isRaw(*pipeline.frames().page(pages.front(), progress));
    const int reach = raw ? developingReach : 0;
    const QRect wider = part.adjusted(-reach, -reach, reach, reach) & boundsOf(input);
    const auto render = [&](int page) {
        DenoiseResult result = pipeline.render(page, Region{wider.x(), wider.y(), wider.width(), wider.height()},
                                               progress.step(done++, pages.size()), method);
        audit = result.audit.suspect >= audit.suspect ? result.audit : audit;
        if (!raw) {
            return std::move(result.image);
        }
        samples = std::make_shared<const Image>(std::move(result.image));
        return developed(*samples, progress)
            .cropped({part.x() - wider.x(), part.y() - wider.y(), part.width(), part.height()});
    };
    const Picture denoised = makePicture(composite(pages, render), progress);
    DenoiseOptions options = pipeline.options();
    options.method = method;
    return {noisy, denoised, part.topLeft(), options, typicalDifference(noisy->image(), denoised->image()),
            {},    audit,    samples};
}

/// What the tiles leave of the region: in rectangles, or in one around them where that is less work.
std::vector<QRect> partsLeft(const QRect& region, const std::vector<Denoiser::Result>& tiles) {
    constexpr int margins = 160; // About what the pipeline adds to a width or height.
    const auto work = [](const QRect& part) { return (part.width() + margins) * (part.height() + margins); };
    QRegion left(region);
    for (const Denoiser::Result& tile : tiles) {
        left -= tile.bounds();
    }
    return std::transform_reduce(left.begin(), left.end(), 0, std::plus{}, work) < work(left.boundingRect())
               ? std::vector(left.begin(), left.end())
               : std::vector{left.boundingRect()};
}

/// The tiles cover the region. The last one speaks for all.
Denoiser::Result joined(const Picture& input, const QRect& region, const std::vector<Denoiser::Result>& tiles,
                        const Progress& progress) {
    if (tiles.back().bounds() == region) {
        return tiles.back();
    }
    Image noisy = input->image().cropped({region.x(), region.y(), region.width(), region.height()});
    Image denoised = noisy;
    for (const Denoiser::Result& tile : tiles) {
        paste(tile.denoised->image(), tile.origin.x() - region.x(), tile.origin.y() - region.y(), denoised);
    }
    const double deviation = typicalDifference(noisy, denoised);
    return {makePicture(std::move(noisy), progress), makePicture(std::move(denoised), progress), region.topLeft(),
            tiles.back().options, deviation};
}

/// In the order in which they are shown.
std::vector<Method> previewMethods(Method chosen) {
    const bool slow = chosen == Method::Balanced || chosen == Method::Best;
    return slow ? std::vector{Method::Fast, Method::Balanced} : std::vector{chosen};
}

} // namespace

QRect Denoiser::Result::bounds() const {
    return denoised ? boundsOf(denoised).translated(origin) : QRect();
}

Denoiser::Denoiser(Document& document, QObject* parent) : QObject(parent), document_(document) {
    settled_.setSingleShot(true);
    settled_.setInterval(150);
    connect(&settled_, &QTimer::timeout, this, [this] {
        const bool working = previewJobs_.busy() || wholeJobs_.busy();
        const QRect region = working && findings_ && !finished() ? regionToPreview() : QRect();
        if (!region.isEmpty() && (outdated_ || !preview_.bounds().contains(region))) {
            startPreview();
        }
    });
    connect(&document, &Document::inputChanged, this, &Denoiser::follow);
    connect(&document.edits(), &EditState::changed, this, &Denoiser::follow);
    for (JobRunner* jobs : {&previewJobs_, &wholeJobs_}) {
        connect(jobs, &JobRunner::ended, this, &Denoiser::changed);
    }
}

void Denoiser::setActive(bool active) {
    active_ = active;
    if (active) {
        resume();
    } else {
        previewJobs_.cancel();
        wholeJobs_.cancel();
    }
}

void Denoiser::setVisibleRegion(const QRect& region) {
    visible_ = region;
    settled_.start();
}

void Denoiser::follow() {
    const Source& source = document_.source();
    const Document::Input& input = document_.input();
    DenoiseOptions wanted = document_.edits().settings().denoise;
    wanted.mask = input.mask;
    const bool newInput = std::exchange(input_, input.picture) != input.picture;
    if (!document_.hasImage() || (!newInput && wanted == options())) {
        return;
    }
    const Picture& picture = input.added.any() ? input.picture : source.picture;
    const bool stacked = source.stack && !input.added.any();
    const auto origin = stacked ? std::shared_ptr<const void>(source.stack) : picture;
    const auto samples =
        source.raw && !input.added.any() ? source.raw : std::shared_ptr<const Image>(picture, &picture->image());
    const bool sameFrames = std::exchange(origin_, origin) == origin;
    if (newInput) {
        // The frame before stays in view until this one is ready, so that a film does not flash.
        const bool playing = sameFrames && wanted == options() && whole_.denoised &&
                             whole_.denoised->levels().size() < 5 &&
                             whole_.denoised->image().channels() == input.picture->image().channels();
        preview_ = {};
        whole_ = playing ? whole_ : Result();
    }
    if (newInput || firstAffected(options(), wanted) <= StageName::Focus) {
        findings_.reset();
        hotPixels_.reset();
    }
    pages_ = stacked ? source.pages : std::vector{0};
    pipeline_ = sameFrames ? pipeline_.with(wanted) : Pipeline(stacked ? *source.stack : Frames(samples), wanted);
    tiles_.clear();
    outdated_ = preview_.denoised || whole_.denoised;
    previewJobs_.cancel();
    wholeJobs_.cancel();
    resume();
    emit changed();
}

void Denoiser::resume() {
    if (active_ && document_.hasImage() && !finished() && !previewJobs_.busy() && !wholeJobs_.busy()) {
        startPreview();
        emit changed();
    }
}

std::optional<Sketch> Denoiser::sketch() const {
    DenoiseOptions shown = (whole_.denoised ? whole_ : preview_).options;
    shown.method = options().method;
    return outdated_ ? sketchBetween(shown, options()) : std::nullopt;
}

QRect Denoiser::regionToPreview() const {
    const QRect bounds = boundsOf(document_.input().picture);
    if (document_.input().picture->image().pixelCount() <= 1ULL * largestPreview.width() * largestPreview.height()) {
        return {};
    }
    const QRect shown = visible_.intersects(bounds) ? visible_ & bounds : bounds;
    QRect region(QPoint(), shown.size().boundedTo(largestPreview));
    region.moveCenter(shown.center());
    return region & bounds;
}

void Denoiser::adopt(Result result, Result Denoiser::* slot) {
    preview_ = whole_ = {};
    this->*slot = std::move(result);
    if (whole_.denoised) {
        tiles_.clear();
    }
    outdated_ = false;
    emit changed();
}

void Denoiser::startPreview() {
    previewJobs_.start([this, input = input_, pipeline = pipeline_, pages = pages_, region = regionToPreview(),
                        done = tiles_](const Job& job) {
        job.post([this, found = pipeline.findings(pages.front(), job.progress(tr("Learning")))] {
            findings_ = found;
            emit changed();
        });
        const std::vector<QRect> parts = partsLeft(region, done);
        const std::vector<Method> methods = previewMethods(pipeline.options().method);
        for (const Method method : std::span(methods).last(region.isEmpty() ? 0 : parts.empty() ? 1 : methods.size())) {
            const Progress progress = job.progress(tr("Previewing"));
            std::vector<Result> tiles = done;
            for (std::size_t index = 0; index < parts.size(); ++index) {
                tiles.push_back(
                    denoisePart(input, parts[index], pipeline, pages, method, progress.step(index, parts.size())));
                if (method == methods.back()) {
                    job.post([this, tile = tiles.back()] { tiles_.insert(tiles_.end(), finished() ? 0 : 1, tile); });
                }
            }
            job.post([this, result = joined(input, region, tiles, progress)] {
                if (!finished()) {
                    adopt(result, &Denoiser::preview_);
                }
            });
        }
        job.post([this] { startWhole(); });
    });
}

void Denoiser::startWhole() {
    if (finished() || wholeJobs_.busy()) {
        return;
    }
    wholeJobs_.start([this, source = document_.source().picture, input = input_, pipeline = pipeline_, pages = pages_,
                      searched = hotPixels_.has_value(), measured = document_.input().added.any()](const Job& job) {
        const Progress progress = job.progress(tr("Denoising"));
        Result result = denoisePart(input, boundsOf(input), pipeline, pages, pipeline.options().method, progress);
        if (measured) {
            result.quality = qualityOf(source->image(), result.denoised->image(), progress.silent());
        }
        job.post([this, result] { adopt(result, &Denoiser::whole_); });
        if (!searched) {
            QPolygon pixels;
            for (const auto& [x, y] :
                 findHotPixels(pipeline, pages.front(), job.progress(tr("Looking for hot pixels")))) {
                pixels.append({x, y});
            }
            job.post([this, pixels] { hotPixels_ = pixels; });
        }
    });
}

} // namespace patchlab::ui
