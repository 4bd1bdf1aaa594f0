#pragma once

#include "core/workflow/denoise_file.h"
#include "core/workflow/lesson.h"
#include "ui/model/edit_state.h"
#include "ui/model/job_runner.h"
#include "ui/model/picture.h"

#include <QImage>

#include <map>

namespace patchlab::ui {

/// The image that the workspaces share, and the noise and the mask added to it.
class Document : public QObject {
    Q_OBJECT

public:
    /// The image as it was opened.
    struct Source {
        QString path; ///< Empty for a pasted image.
        QString name;
        int page = 0;
        int pageCount = 1;
        Picture picture;
        DisplayRanges fullRanges;
        DisplayRanges stretchedRanges;
        bool needsStretch = false;
        std::shared_ptr<const Frames> stack; ///< Null for a single page.
        std::shared_ptr<const Image> raw;    ///< The samples that the picture was developed from, if it was.
        std::vector<int> pages;              ///< Those that the picture shows: `page`, or all channels of a composite.
        std::vector<std::uint32_t> tints;    ///< Of the channels.
        Warnings warnings;
        FileStamp stamp;
        bool turned = false; ///< It is another page of the source before it.
    };

    /// What the algorithms see.
    struct Input {
        double addedSigma = 0;
        Picture picture;
        std::optional<Quality> quality; ///< Against the source, if noise was added.
        Mask mask;                      ///< Where the picture has been given gaps.
    };

    /// Each includes those before it. Going on in a shoot leaves a file, but loses none of its edits.
    enum class Loss { Page, Shoot, File, Study, Window };
    using Guard = std::function<void(Loss, const std::function<void()>& proceed)>;
    using MaskEdit = std::function<Mask(const Mask&, const Image&)>;
    /// May be called from any thread.
    using OptionsByFile = std::function<DenoiseOptions(const QString& path)>;

    explicit Document(QObject* parent = nullptr);

    /// Opening runs in the background. If it fails, the document keeps what it had. A file that was open before gets
    /// its settings and its mask back.
    void open(const QString& path, double addedSigma = 0, int page = 0);
    /// `then` is called once the picture is there, with its noise and its mask.
    void open(const ScenePicture& picture, const std::function<void()>& then);
    /// Another page of the same file, which must not have changed.
    void turnTo(int page, bool composite = false);
    void paste(const QImage& image);
    /// Runs `work`, which ends by posting `adopt`. Noise that is asked for meanwhile is added afterwards.
    void openWith(std::function<void(const Job&)> work, Loss loss = Loss::File);
    /// Before something is lost, each guard in turn may ask the user. It calls `proceed` if that may go ahead.
    void addGuard(Guard guard) { guards_.push_back(std::move(guard)); }
    void whenAllowed(Loss loss, const std::function<void()>& proceed, std::size_t firstGuard = 0) const;
    /// The mask is in a file, or was given up.
    void markKept(const Mask& mask) { painted_ = painted_ && mask != input_.mask; }
    void markPainted() { painted_ = true; }
    [[nodiscard]] bool hasUnsavedStrokes() const { return painted_ && edits_.settings().denoise.mask.any(); }
    /// The files that were left with such strokes.
    [[nodiscard]] QStringList othersWithUnsavedStrokes() const;
    /// As they are now: those that a file was left with, or else that it would open with as far as that is known.
    [[nodiscard]] OptionsByFile optionsByFile() const;
    /// Gives other files the present settings, without the mask and the plain area. They keep their own strokes.
    void copySettingsTo(const QStringList& paths);
    void setAddedSigma(double sigma);
    /// Edits run in the background, in order. One that would leave no pixel fails.
    void editMask(const MaskEdit& edit);
    void loadMask(const QString& path);
    void setStretched(bool stretched);
    /// Both last until another image is opened, or stretching is switched.
    void setContrast(DisplayRange range);
    void fitContrast();

    [[nodiscard]] bool hasImage() const { return source_.picture != nullptr; }
    [[nodiscard]] const Source& source() const { return source_; }
    [[nodiscard]] const Input& input() const { return input_; }
    /// The input follows its mask, a moment later.
    [[nodiscard]] EditState& edits() { return edits_; }
    [[nodiscard]] bool stretched() const { return stretched_; }
    [[nodiscard]] const DisplayRanges& displayRanges() const {
        return !ownRanges_.empty() ? ownRanges_ : stretched_ ? source_.stretchedRanges : source_.fullRanges;
    }
    [[nodiscard]] JobRunner& jobs() { return jobs_; }

    /// Worker-thread steps of opening.
    [[nodiscard]] static Source readSource(const QString& path, int page, const Progress& progress);
    [[nodiscard]] static Source turned(const Source& before, int page, bool composite, const Progress& progress);
    [[nodiscard]] static Input makeInput(const Picture& source, double addedSigma, const Mask& mask,
                                         const Progress& progress);
    /// Replaces the contents with what those steps made.
    void adopt(Source source, Input input);

signals:
    /// Another image or page; `inputChanged` follows.
    void sourceChanged();
    void inputChanged();
    void displayChanged();
    /// Of this file or of others.
    void optionsChanged();

private:
    struct Remembered {
        DenoiseOptions options;
        bool painted = false;
        FileStamp stamp; ///< Of the file that the mask was made for.

        /// Without the mask if the file has changed since.
        [[nodiscard]] DenoiseOptions optionsFor(const QString& path) const;
    };

    using Loader = std::function<Source(const Progress&)>;
    void load(const Loader& loader, double addedSigma, const MaskEdit& masking = {}, Loss loss = Loss::File);
    void remakeInput();
    [[nodiscard]] Settings settingsWith(const Mask& mask) const;
    [[nodiscard]] Settings settingsFor(const Source& source, const Mask& mask) const;

    Source source_;
    Input input_;
    double wantedSigma_ = 0;
    std::vector<MaskEdit> pendingEdits_;
    EditState edits_;
    std::map<QString, Remembered> remembered_; ///< By path, for all files but the open one.
    std::vector<Guard> guards_;
    bool painted_ = false;
    bool opening_ = false;
    bool maskInMaking_ = false;
    std::optional<double> sigmaAfterOpening_;
    bool stretched_ = false;
    DisplayRanges ownRanges_;
    JobRunner jobs_;
};

} // namespace patchlab::ui
