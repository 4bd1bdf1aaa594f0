#include "ui/model/denoiser.h"

namespace patchlab::ui {
namespace {

/// Up to about this size a preview comes within seconds, and an image needs none.
constexpr QSize largestPreview(1400, 900);

Denoiser::Result denoisePart(const Picture& input, const QRect& part, const PageDenoiser& plan,
                             const DenoiseOptions& options, const Progress& progress) {
    const Region region{part.x(), part.y(), part.width(), part.height()};
    const Picture noisy =
        region == input->image().bounds() ? input : makePicture(input->image().cropped(region), progress);
    const Picture denoised = makePicture(plan.denoise(region, options, progress), progress);
    return {noisy, denoised, part.topLeft(), options.method, typicalDifference(noisy->image(), denoised->image())};
}

/// In the order in which they are shown.
std::vector<Method> previewMethods(Method chosen) {
    const bool slow = chosen == Method::Balanced || chosen == Method::Best;
    return slow ? std::vector{Method::Fast, Method::Balanced} : std::vector{chosen};
}

QRect boundsOf(const Picture& picture) {
    return {0, 0, picture->image().width(), picture->image().height()};
}

} // namespace

Denoiser::Denoiser(Document& document, QObject* parent) : QObject(parent), document_(document) {
    settled_.setSingleShot(true);
    settled_.setInterval(150);
    connect(&settled_, &QTimer::timeout, this, [this] {
        const bool covered = preview_.denoised && !outdated_ &&
                             boundsOf(preview_.denoised).translated(preview_.origin).contains(regionToPreview());
        const bool working = previewJobs_.busy() || wholeJobs_.busy();
        if (working && plan_ && !finished() && !covered && !regionToPreview().isEmpty()) {
            startPreview();
        }
    });
    connect(&document, &Document::inputChanged, this, [this] {
        // The frame before stays in view until this one is ready, so that a film does not flash.
        const bool turned = document_.source().turned && frames_ && whole_.denoised &&
                            whole_.denoised->levels().size() < 5 &&
                            whole_.denoised->image().channels() == document_.input().picture->image().channels();
        const bool sameMask = std::exchange(options_.mask, document_.input().mask) == document_.input().mask;
        forgetPlan(document_.source().turned && sameMask);
        preview_ = {};
        whole_ = turned && sameMask ? whole_ : Result();
        restart();
    });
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

void Denoiser::setOptions(DenoiseOptions options) {
    options.mask = options_.mask;
    if (options != options_) {
        if (planningOptions(std::exchange(options_, options)) != planningOptions(options)) {
            forgetPlan(false);
        }
        restart();
    }
}

void Denoiser::setVisibleRegion(const QRect& region) {
    visible_ = region;
    settled_.start();
}

void Denoiser::forgetPlan(bool sameStack) {
    const Document::Source& source = document_.source();
    plan_.reset();
    hotPixels_.reset();
    if (!source.stack || document_.input().addedSigma > 0) {
        frames_.reset();
    } else if (!sameStack || !frames_) {
        frames_ = std::make_shared<StackDenoiser>(*source.stack, planningOptions(options_));
    }
}

void Denoiser::restart() {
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
    outdated_ = false;
    emit changed();
}

void Denoiser::startPreview() {
    previewJobs_.start([this, input = document_.input().picture, source = document_.source(), frames = frames_,
                        known = plan_, options = options_, region = regionToPreview()](const Job& job) {
        const std::shared_ptr<const Image> image(input, &input->image());
        const auto plan = known    ? known
                          : frames ? std::make_shared<const PageDenoiser>(image, *source.stack, *frames, source.pages,
                                                                          job.progress(tr("Learning")))
                                   : std::make_shared<const PageDenoiser>(image, planningOptions(options),
                                                                          job.progress(tr("Learning")));
        job.post([this, plan] {
            plan_ = plan;
            emit changed();
        });
        for (const Method method : region.isEmpty() ? std::vector<Method>() : previewMethods(options.method)) {
            DenoiseOptions quicker = options;
            quicker.method = method;
            job.post([this, result = denoisePart(input, region, *plan, quicker, job.progress(tr("Previewing")))] {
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
    wholeJobs_.start([this, source = document_.source().picture, input = document_.input().picture, plan = plan_,
                      options = options_, searched = hotPixels_.has_value(),
                      measured = document_.input().addedSigma > 0](const Job& job) {
        const Progress progress = job.progress(tr("Denoising"));
        Result result = denoisePart(input, boundsOf(input), *plan, options, progress);
        if (measured) {
            result.quality = qualityOf(source->image(), result.denoised->image(), progress.silent());
        }
        job.post([this, result] { adopt(result, &Denoiser::whole_); });
        if (!searched) {
            QPolygon pixels;
            for (const auto& [x, y] : plan->findHotPixels(job.progress(tr("Looking for hot pixels")))) {
                pixels.append({x, y});
            }
            job.post([this, pixels] { hotPixels_ = pixels; });
        }
    });
}

} // namespace patchlab::ui
