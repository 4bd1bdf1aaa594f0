#pragma once

#include "core/sparse/inspection.h"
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
    /// How many atoms per patch rebuild the image; none while nobody looks.
    void setRebuildAtoms(std::optional<int> atoms);

    [[nodiscard]] const Dictionary& dictionary() const { return shown_.dictionary; }
    [[nodiscard]] int sparsity() const { return shown_.sparsity; }
    [[nodiscard]] int atom() const { return atom_; }
    [[nodiscard]] const std::optional<PatchStory>& story() const { return story_; }
    [[nodiscard]] const std::optional<AtomPortrait>& portrait() const { return portrait_; }
    [[nodiscard]] const AtomUse* use() const { return use_.get(); }
    [[nodiscard]] const Picture& rebuilt() const { return rebuilt_; }
    [[nodiscard]] int rebuiltAtoms() const { return rebuiltAtoms_; }
    [[nodiscard]] bool busy() const { return useJobs_.busy() || rebuildJobs_.busy(); }

signals:
    void changed();
    void failed(const QString& cause);

private:
    void follow();
    void explain();
    void portray();
    void rebuild();

    RunList& runs_;
    Timeline& timeline_;
    Iterate shown_;
    Picture input_;
    std::optional<QPoint> pixel_;
    int atom_ = -1;
    std::optional<int> wantedAtoms_;
    std::optional<PatchStory> story_;
    std::optional<AtomPortrait> portrait_;
    std::shared_ptr<const AtomUse> use_;
    Picture rebuilt_;
    int rebuiltAtoms_ = 0;
    JobRunner useJobs_;
    JobRunner rebuildJobs_;
};

} // namespace patchlab::ui
