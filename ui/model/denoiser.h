#pragma once

#include "core/workflow/page_denoiser.h"
#include "ui/model/document.h"

#include <QPolygon>
#include <QRect>
#include <QTimer>

namespace patchlab::ui {

/// Keeps a denoised version of the document's image up to date: first the part in view, then all of it.
class Denoiser : public QObject {
    Q_OBJECT

public:
    struct Result {
        Picture noisy; ///< The same region of the input.
        Picture denoised;
        QPoint origin;
        Method method = Method::Balanced;
        double removedDeviation = 0;
        std::optional<Quality> quality; ///< Of a whole result, if noise was added.
    };

    explicit Denoiser(Document& document, QObject* parent = nullptr);

    /// Nothing is computed until this is set, so that other workspaces have the processor to themselves.
    void setActive(bool active);
    /// The mask is always the document's.
    void setOptions(DenoiseOptions options);
    /// In stored pixels.
    void setVisibleRegion(const QRect& region);
    /// Carries on after Cancel.
    void resume();

    [[nodiscard]] const DenoiseOptions& options() const { return options_; }
    [[nodiscard]] const DenoisePlan* plan() const { return plan_ ? &plan_->plan() : nullptr; }
    /// Empty until the first whole result is there.
    [[nodiscard]] QPolygon hotPixels() const { return hotPixels_.value_or(QPolygon()); }
    /// Null unless the image is a page of a stack, with no noise added.
    [[nodiscard]] const std::shared_ptr<StackDenoiser>& stackDenoiser() const { return frames_; }
    [[nodiscard]] const Result& preview() const { return preview_; }
    [[nodiscard]] const Result& whole() const { return whole_; }
    /// Whether the results stem from earlier options.
    [[nodiscard]] bool outdated() const { return outdated_; }
    [[nodiscard]] bool finished() const { return whole_.denoised && !outdated_; }
    [[nodiscard]] JobRunner& previewJobs() { return previewJobs_; }
    [[nodiscard]] JobRunner& wholeJobs() { return wholeJobs_; }

signals:
    void changed();

private:
    void forgetPlan(bool sameStack);
    void restart();
    void startPreview();
    void startWhole();
    void adopt(Result result, Result Denoiser::* slot);
    [[nodiscard]] QRect regionToPreview() const;

    Document& document_;
    DenoiseOptions options_;
    bool active_ = false;
    bool outdated_ = false;
    QRect visible_;
    QTimer settled_;
    std::shared_ptr<StackDenoiser> frames_;
    std::shared_ptr<const PageDenoiser> plan_;
    std::optional<QPolygon> hotPixels_;
    Result preview_;
    Result whole_;
    JobRunner previewJobs_;
    JobRunner wholeJobs_;
};

} // namespace patchlab::ui
