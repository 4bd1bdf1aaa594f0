#pragma once

#include "core/sparse/inspection.h"
#include "core/sparse/signal_rows.h"
#include "ui/model/timeline.h"

#include <QPoint>

namespace patchlab::ui {

/// The questions that the user has asked of the dictionary in view, and their answers. These follow the timeline and
/// the selected run.
class Inspector : public QObject {
    Q_OBJECT

public:
    static constexpr int maxPatchSteps = 8;

    Inspector(Document& document, RunList& runs, Timeline& timeline);

    void choosePixel(QPoint pixel);
    /// −1 for none.
    void chooseAtom(int atom);
    /// The atom under the pointer, or −1. While there is one, it is portrayed in place of the chosen one.
    void hover(int atom);
    /// Whether anybody looks at the chosen atom's update.
    void setUpdateWanted(bool wanted);
    /// How many atoms per patch rebuild the image; none while nobody looks.
    void setRebuildAtoms(std::optional<int> atoms);
    /// Whether signals of a square length are drawn as pictures.
    void setAsPictures(bool pictures);

    [[nodiscard]] bool ofSignals() const { return document_.source().window > 0; }
    /// Whether signals or atoms of this length are drawn as curves.
    [[nodiscard]] bool curves(int length) const;
    [[nodiscard]] const std::optional<SignalUse>& signalUse() const { return signalUse_; }
    [[nodiscard]] const Picture& input() const { return input_; }
    [[nodiscard]] const Dictionary& dictionary() const { return shown_.dictionary; }
    [[nodiscard]] int sparsity() const { return shown_.sparsity; }
    [[nodiscard]] int atom() const { return atom_; }
    [[nodiscard]] int hovered() const { return hovered_; }
    [[nodiscard]] int portrayed() const { return hovered_ >= 0 ? hovered_ : atom_; }
    [[nodiscard]] int iteration() const { return shown_.iteration; }
    [[nodiscard]] std::optional<QPoint> pixel() const { return pixel_; }
    [[nodiscard]] const std::shared_ptr<const AtomUpdate>& update() const { return update_; }
    /// Why there is none, if it is not just being computed.
    [[nodiscard]] const QString& updateObstacle() const { return updateObstacle_; }
    [[nodiscard]] const std::optional<PatchStory>& story() const { return story_; }
    [[nodiscard]] const std::optional<AtomPortrait>& portrait() const { return portrait_; }
    [[nodiscard]] const AtomUse* use() const { return use_.get(); }
    [[nodiscard]] const Picture& rebuilt() const { return rebuilt_; }
    [[nodiscard]] int rebuiltAtoms() const { return rebuiltAtoms_; }
    [[nodiscard]] bool busy() const { return useJobs_.busy() || rebuildJobs_.busy() || updateJobs_.busy(); }

signals:
    void changed();
    void failed(const QString& cause);

private:
    void follow();
    void explain();
    void portray();
    void rebuild();
    void traceUpdate();

    const Document& document_;
    RunList& runs_;
    Timeline& timeline_;
    Iterate shown_;
    Picture input_;
    std::optional<QPoint> pixel_;
    int atom_ = -1;
    int hovered_ = -1;
    bool updateWanted_ = false;
    std::shared_ptr<const AtomUpdate> update_;
    QString updateObstacle_;
    std::optional<int> wantedAtoms_;
    std::optional<PatchStory> story_;
    std::optional<AtomPortrait> portrait_;
    std::shared_ptr<const AtomUse> use_;
    std::optional<SignalUse> signalUse_;
    bool asPictures_ = false;
    Picture rebuilt_;
    int rebuiltAtoms_ = 0;
    JobRunner useJobs_;
    JobRunner rebuildJobs_;
    JobRunner updateJobs_;
};

} // namespace patchlab::ui
