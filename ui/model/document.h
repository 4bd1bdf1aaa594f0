#pragma once

#include "core/workflow/lesson.h"
#include "ui/model/added_damage.h"
#include "ui/model/edit_state.h"
#include "ui/model/job_runner.h"
#include "ui/model/shoot.h"
#include "ui/model/source.h"

namespace patchlab::ui {

/// The image that the workspaces share, and the noise, the blur and the mask added to it.
class Document : public QObject {
    Q_OBJECT

public:
    /// What the algorithms see.
    struct Input {
        AddedDamage added;
        Picture picture;
        std::optional<Quality> quality; ///< Against the source, if noise or blur was added.
        Mask mask;                      ///< Where the picture has been given gaps.
    };

    /// Each includes those before it.
    enum class Loss { Page, File, Study, Window };
    using Guard = std::function<void(Loss, const std::function<void()>& proceed)>;
    /// Changes the mask or the strength map.
    using Retouch = std::function<void(DenoiseOptions&, const Image&)>;
    /// May be called from any thread.
    using OptionsByFile = std::function<DenoiseOptions(const QString& path)>;

    explicit Document(QObject* parent = nullptr);

    /// Opening runs in the background. If it fails, the document keeps what it had. A file that was open before gets
    /// its settings and its strokes back.
    void open(const QString& path, AddedDamage added = {}, int page = 0, const std::function<void()>& then = {});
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
    /// Only a pasted picture can have some, as the shoot keeps all others.
    [[nodiscard]] bool hasUnsavedStrokes() const;
    /// The present strokes are in a file, or were given up.
    void markKept() { kept_ = true; }
    /// As they are now: those that a file was left with, or else that it would open with.
    [[nodiscard]] OptionsByFile optionsByFile();
    /// Gives other files the present settings. They keep their own strokes and plain area.
    void copySettingsTo(const QStringList& paths);
    void setAdded(AddedDamage added);
    /// Runs in the background, in order. One that would leave no pixel fails.
    void retouch(const Retouch& edit);
    [[nodiscard]] bool retouching() const { return !pendingEdits_.empty(); }
    void setStretched(bool stretched);
    /// Both last until another image is opened, or stretching is switched.
    void setContrast(DisplayRange range);
    void fitContrast();

    [[nodiscard]] bool hasImage() const { return source_.picture != nullptr; }
    [[nodiscard]] const Source& source() const { return source_; }
    [[nodiscard]] const Input& input() const { return input_; }
    /// The input follows its mask, a moment later.
    [[nodiscard]] EditState& edits() { return edits_; }
    [[nodiscard]] Shoot& shoot() { return shoot_; }
    [[nodiscard]] bool stretched() const { return stretched_; }
    [[nodiscard]] const DisplayRanges& displayRanges() const {
        return !ownRanges_.empty() ? ownRanges_ : stretched_ ? source_.stretchedRanges : source_.fullRanges;
    }
    [[nodiscard]] JobRunner& jobs() { return jobs_; }

    /// Runs in a worker thread.
    [[nodiscard]] static Input makeInput(const Picture& source, AddedDamage added, const Mask& mask,
                                         const Progress& progress);
    /// Replaces the contents. `stored` may hold the picture's own options, unpacked ahead of time.
    void adopt(Source source, Input input, const std::pair<DenoiseOptions, PackedOptions>& stored = {});

signals:
    /// Another image or page has been asked for.
    void opening();
    /// Another image or page; `inputChanged` follows.
    void sourceChanged();
    void inputChanged();
    void displayChanged();

private:
    void remakeInput();
    void remember(const EditHistory& history);
    void resumeEdits(const PictureKind& before, const std::pair<DenoiseOptions, PackedOptions>& stored);

    Source source_;
    Input input_;
    AddedDamage wanted_;
    std::vector<Retouch> pendingEdits_;
    std::function<void(const Job&)> openingAfterEdits_;
    EditState edits_;
    Shoot shoot_;
    std::vector<Guard> guards_;
    bool kept_ = false;
    bool opening_ = false;
    bool maskInMaking_ = false;
    std::optional<AddedDamage> addedAfterOpening_;
    bool stretched_ = false;
    DisplayRanges ownRanges_;
    JobRunner jobs_;
};

} // namespace patchlab::ui
