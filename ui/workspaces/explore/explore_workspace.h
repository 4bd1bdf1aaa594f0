#pragma once

#include "ui/model/inspector.h"
#include "ui/workspaces/explore/decay_panel.h"
#include "ui/workspaces/explore/explore_files.h"

namespace patchlab::ui {

class ExploreSettings;
class ImagePanes;
class InspectorPanel;
class SignalPanel;
class SweepDialog;
class TransferPage;

/// Learns dictionaries from the document's image or signals, and shows what they do.
class ExploreWorkspace : public Workspace {
    Q_OBJECT

public:
    explicit ExploreWorkspace(const Shell& shell);

    void run() override;
    [[nodiscard]] bool canSaveImage() const override;
    void saveImage() override;
    [[nodiscard]] const Plot* plot() const override;

    [[nodiscard]] bool hasResults() const override;
    /// Unless a lesson has chosen the panels, it is like the paper's figure: the image, the plot and each dictionary.
    [[nodiscard]] std::vector<Figure> figures() const override;
    void copyCommand() override { files_.copyCommandLines(); }

    [[nodiscard]] Scene scene() const override;
    void stage(const Scene& staged) override;

    [[nodiscard]] Numbers numbers() const override;
    [[nodiscard]] bool settling() const override;

    /// Runs, and shows a patch that has some detail.
    void demonstrate();
    void offerSweep();
    void loadDictionary();

    [[nodiscard]] RunList& runs() { return runs_; }
    [[nodiscard]] Timeline& timeline() { return timeline_; }
    [[nodiscard]] const Moment& moment() const { return moment_; }
    [[nodiscard]] const Inspector& inspector() const { return inspector_; }
    [[nodiscard]] ExploreFiles& files() { return files_; }

private:
    template <typename Setting>
    [[nodiscard]] bool differs(Setting setting) const;
    [[nodiscard]] bool learningDiffers() const;
    void markOutdated();

    RunList runs_;
    Timeline timeline_;
    Inspector inspector_;
    Moment moment_;
    SweepDialog* sweep_ = nullptr;
    std::vector<RunSettings> startedWith_;
    ExploreSettings* settings_;
    ImagePanes* panes_;
    SignalPanel* signal_;
    bool ofSignals_ = false;
    TransferPage* transfer_;
    InspectorPanel* inspectors_;
    AtomsPanel* atoms_;
    DecayPanel* decay_;
    ExploreFiles files_;
};

} // namespace patchlab::ui
