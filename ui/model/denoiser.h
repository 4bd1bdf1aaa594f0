#pragma once

#include "core/denoise/sketch.h"
#include "core/workflow/stack_views.h"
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
        DenoiseOptions options; ///< With the method that stood in, if one did.
        double removedDeviation = 0;
        std::optional<Quality> quality;   ///< Of a whole result, if noise was added.
        Audit audit;                      ///< Of the page with the most suspect places, if several are in view.
        std::shared_ptr<const Image> raw; ///< The samples that `denoised` was developed from, if it was.

        [[nodiscard]] QRect bounds() const;
    };

    explicit Denoiser(Document& document, QObject* parent = nullptr);

    /// Nothing is computed until this is set, so that other workspaces have the processor to themselves.
    void setActive(bool active);
    /// In stored pixels.
    void setVisibleRegion(const QRect& region);
    /// Carries on after Cancel.
    void resume();

    /// Of all the file's pages, unless noise was added to this one.
    [[nodiscard]] const Pipeline& pipeline() const { return pipeline_; }
    [[nodiscard]] const DenoiseOptions& options() const { return pipeline_.options(); }
    /// Those of the first page in view.
    [[nodiscard]] const std::optional<Findings>& findings() const { return findings_; }
    /// Empty until the first whole result is there.
    [[nodiscard]] QPolygon hotPixels() const { return hotPixels_.value_or(QPolygon()); }
    [[nodiscard]] const Result& preview() const { return preview_; }
    [[nodiscard]] const Result& whole() const { return whole_; }
    /// Whether the results stem from earlier options.
    [[nodiscard]] bool outdated() const { return outdated_; }
    /// What the result in view would become with today's options, where that can be guessed.
    [[nodiscard]] std::optional<Sketch> sketch() const;
    /// The parts of the picture that have had their last preview with these options.
    [[nodiscard]] const std::vector<Result>& tiles() const { return tiles_; }
    [[nodiscard]] bool finished() const { return whole_.denoised && !outdated_; }
    [[nodiscard]] JobRunner& previewJobs() { return previewJobs_; }
    [[nodiscard]] JobRunner& wholeJobs() { return wholeJobs_; }

signals:
    void changed();

private:
    void follow();
    void startPreview();
    void startWhole();
    void adopt(Result result, Result Denoiser::* slot);
    [[nodiscard]] QRect regionToPreview() const;

    Document& document_;
    bool active_ = false;
    bool outdated_ = false;
    QRect visible_;
    QTimer settled_;
    Picture input_;
    std::shared_ptr<const void> origin_; ///< The stack or the picture that the pipeline reads.
    Pipeline pipeline_{Frames(nullptr)};
    std::vector<int> pages_;
    std::optional<Findings> findings_;
    std::optional<QPolygon> hotPixels_;
    Result preview_;
    Result whole_;
    std::vector<Result> tiles_;
    JobRunner previewJobs_;
    JobRunner wholeJobs_;
};

} // namespace patchlab::ui
