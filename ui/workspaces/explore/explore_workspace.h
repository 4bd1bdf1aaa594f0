#pragma once

#include "ui/model/inspector.h"
#include "ui/workspaces/explore/explore_files.h"

namespace patchlab::ui {

class ExploreSettings;
class ImagePanes;
class InspectorPanel;

/// Learns dictionaries from the document's image and shows what they do.
class ExploreWorkspace : public Workspace {
    Q_OBJECT

public:
    explicit ExploreWorkspace(const Shell& shell);

    void run() override;
    [[nodiscard]] bool canSaveImage() const override;
    void saveImage() override;
    [[nodiscard]] const Plot* plot() const override;

    [[nodiscard]] bool hasDictionary() const;
    void loadDictionary();

    [[nodiscard]] RunList& runs() { return runs_; }
    [[nodiscard]] const Timeline& timeline() const { return timeline_; }
    [[nodiscard]] const Inspector& inspector() const { return inspector_; }
    [[nodiscard]] ExploreFiles& files() { return files_; }

private:
    void markOutdated();

    RunList runs_;
    Timeline timeline_;
    Inspector inspector_;
    std::vector<RunSettings> startedWith_;
    ExploreSettings* settings_;
    ImagePanes* panes_;
    InspectorPanel* inspectors_;
    AtomsPanel* atoms_;
    DecayPanel* decay_;
    ExploreFiles files_;
};

} // namespace patchlab::ui
