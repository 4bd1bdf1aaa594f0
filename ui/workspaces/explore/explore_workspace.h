#pragma once

#include "ui/model/timeline.h"
#include "ui/workspaces/workspace.h"

namespace patchlab::ui {

class AtomsPanel;
class DecayPanel;
class ExploreSettings;
class ImagePanes;

/// Learns dictionaries from the document's image and shows what they do.
class ExploreWorkspace : public Workspace {
    Q_OBJECT

public:
    explicit ExploreWorkspace(const Shell& shell);

    void run() override;
    [[nodiscard]] bool canSaveImage() const override;
    void saveImage() override;

    [[nodiscard]] bool hasDictionary() const;
    void loadDictionary();
    void saveDictionary();

    [[nodiscard]] RunList& runs() { return runs_; }

private:
    void markOutdated();

    RunList runs_;
    Timeline timeline_;
    std::vector<RunSettings> startedWith_;
    ExploreSettings* settings_;
    ImagePanes* panes_;
    AtomsPanel* atoms_;
    DecayPanel* decay_;
};

} // namespace patchlab::ui
